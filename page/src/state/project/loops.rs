//! The loops of the whole project, as far as its units have been surveyed.

use std::collections::BTreeMap;

use cutaway_core::advice::{Survey, SurveyedLoop};
use cutaway_core::heat::Profile;
use cutaway_core::protocol::project::{SurveyRequest, SurveyedUnit};
use cutaway_core::view::advice::table;
use cutaway_core::view::heat::{HotFunction, LoopLines, Ranking, UnitCode};
use cutaway_core::workspace::{File, Position, Subject, View};

use super::{Destination, Target};
use crate::shared::Shared;
use crate::state::{Freshness, State, Switch};

#[derive(Default)]
pub(crate) struct ProjectSurvey {
    pub units: BTreeMap<String, SurveyedUnit>,
    /// The hottest first.
    pub loops: Shared<Vec<ProjectLoop>>,
    /// What the loops are ordered by, and what came of that if it is a profile.
    pub heat: SurveyHeat,
    pub ranking: Option<Result<Ranking, String>>,
    pub status: SurveyStatus,
    /// What to ask next, and how many times the page has asked.
    pub request: SurveyRequest,
    pub round: u32,
    /// Whether the screen needed it after the last event.
    pub is_wanted: bool,
}

#[derive(Default, PartialEq)]
pub(crate) enum SurveyHeat {
    #[default]
    Estimate,
    Samples(Shared<Profile>),
    /// A `.profdata`, which the server reads for each unit.
    Counters(Shared<File>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum SurveyStatus {
    #[default]
    Starting,
    Running {
        done: usize,
        total: usize,
    },
    Finished,
    Cancelled,
    Failed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProjectLoop {
    /// The unit in which it has its verdict.
    pub unit: String,
    pub surveyed: SurveyedLoop,
    /// Its share of the profile, or else of the estimate for all the loops, from 0 to 1.
    pub share: f64,
}

impl ProjectLoop {
    pub fn destination(&self) -> Destination {
        let Position { file, line, column } = self.surveyed.position.clone();
        Destination { file, unit: Some(self.unit.clone()), target: Target::Loop { line, column } }
    }
}

impl ProjectSurvey {
    pub fn set_heat(&mut self, heat: SurveyHeat) {
        if self.heat == heat {
            return;
        }
        self.heat = heat;
        if matches!(self.heat, SurveyHeat::Counters(_)) {
            // The server may have the counts already, and sends only what comes after `after`.
            self.units.values_mut().for_each(|unit| unit.counts = None);
            self.request.after = 0;
            self.recheck();
        }
        self.rank_loops();
    }

    /// The profile of the units that have come, if there is one.
    fn profile(&self) -> Option<Result<Shared<Profile>, String>> {
        let name = match &self.heat {
            SurveyHeat::Estimate => return None,
            SurveyHeat::Samples(profile) => return Some(Ok(profile.clone())),
            SurveyHeat::Counters(file) => &file.name,
        };
        let outcomes =
            || self.units.values().filter_map(|it| Some((&it.name, it.counts.as_ref()?)));
        let failure = outcomes().find_map(|(unit, outcome)| {
            Some(format!("{name} was not read for {unit}: {}.", outcome.as_ref().err()?))
        });
        let counts = outcomes().flat_map(|(_, outcome)| outcome).filter(|it| it.name == *name);
        if counts.clone().next().is_none() {
            return Some(Err(failure.unwrap_or_else(|| format!("Reading {name}…"))));
        }
        let profile = Profile::of_units(name, counts);
        Some(Ok(Profile { caveat: failure.or(profile.caveat), ..profile }.into()))
    }

    /// Orders the loops of the units that have come: by the profile, and else by their estimates.
    pub fn rank_loops(&mut self) {
        let surveys = Vec::from_iter(self.units.values().map(|it| (&*it.name, &it.survey)));
        let lines = Vec::from_iter(surveys.iter().map(|(_, survey)| LoopLines::of_survey(survey)));
        let code = surveys.iter().zip(&lines);
        let code = Vec::from_iter(
            code.map(|((_, it), loops)| UnitCode { footprints: &it.footprints, loops }),
        );
        let ranking = self.profile().map(|profile| Ok(Ranking::measured(&*profile?, &code)));
        let measured = ranking.iter().flatten().next().map(|ranking| ranking.by_position(&code));

        let merged = Survey::merged_loops(surveys);
        let total = merged.iter().map(|(_, it)| it.weight as f64).sum::<f64>().max(1.0);
        let mut ranked = Vec::from_iter(merged.into_iter().map(|(unit, surveyed)| ProjectLoop {
            unit: unit.to_owned(),
            share: match &measured {
                Some(shares) => shares.get(&surveyed.position).copied().unwrap_or(0.0),
                None => surveyed.weight as f64 / total,
            },
            surveyed,
        }));
        ranked.sort_by(|a, b| {
            b.share.total_cmp(&a.share).then(b.surveyed.weight.cmp(&a.surveyed.weight))
        });
        (self.loops, self.ranking) = (ranked.into(), ranking);
    }

    /// Where one of the ranking's functions is.
    pub fn destination_of(&self, function: &HotFunction) -> Option<Destination> {
        let unit = self.units.values().nth(function.unit)?;
        let defined = unit.survey.functions.iter().find(|it| it.host == function.symbol)?;
        let target = Target::Function { host: defined.host.clone(), line: defined.line };
        Some(Destination { file: defined.file.clone(), unit: Some(unit.name.clone()), target })
    }

    /// Has the server look for files that have changed, unless the user has cancelled.
    pub fn recheck(&mut self) {
        self.request.recheck = true;
        self.request.counters = match &self.heat {
            SurveyHeat::Counters(file) => Some(File::clone(file)),
            _ => None,
        };
        if self.status == SurveyStatus::Finished {
            self.status = SurveyStatus::Starting;
        }
    }
}

impl State {
    /// Whether the Loops view is on screen, and lists the whole project.
    pub fn shows_project_loops(&self) -> bool {
        self.has_project()
            && self.view() == View::Loops
            && self.settings().is_on(&Switch::PROJECT_LOOPS)
    }

    /// Whether it is on screen, and lists the loops of the document.
    pub fn shows_own_loops(&self) -> bool {
        self.view() == View::Loops && !self.shows_project_loops()
    }

    pub fn project_loops(&self) -> Shared<Vec<ProjectLoop>> {
        self.project.survey.loops.clone()
    }

    pub fn survey_status(&self) -> &SurveyStatus {
        &self.project.survey.status
    }

    /// How many units have been surveyed.
    pub fn count_surveyed(&self) -> usize {
        self.project.survey.units.len()
    }

    /// The units that did not compile, each with the reason.
    pub fn failed_units(&self) -> Vec<(String, String)> {
        let units = self.project.survey.units.values();
        units.filter_map(|unit| Some((unit.name.clone(), unit.failure.clone()?))).collect()
    }

    pub fn project_headline(&self) -> String {
        let loops = &self.project.survey.loops;
        match self.survey_status() {
            status if loops.is_empty() && *status != SurveyStatus::Finished => {
                "No loops so far.".into()
            }
            _ => table::tally(
                loops.iter().filter(|it| it.surveyed.verdict.is_vectorized()).count(),
                loops.len(),
            ),
        }
    }

    /// Where the selected one of the project's loops is.
    pub fn selected_project_loop(&self) -> Option<Position> {
        let (subject, chosen) = (self.subject(), self.project.chosen_loop.clone());
        let is_chosen =
            self.project.awaits_loop || subject.is_none() || subject == self.chosen_subject();
        chosen.filter(|_| is_chosen).or_else(|| subject?.position().cloned())
    }

    /// The loop that was chosen among the project's, while its unit's report has no answer for it.
    pub fn unexplained_loop(&self) -> Option<&SurveyedLoop> {
        let chosen = self.project.chosen_loop.as_ref().filter(|_| self.subject().is_none())?;
        let mut loops = self.project.survey.loops.iter().map(|it| &it.surveyed);
        loops.find(|surveyed| surveyed.position == *chosen)
    }

    /// Whether the answer for that loop is still to come.
    pub fn awaits_loop(&self) -> bool {
        self.project.awaits_loop
    }

    /// The loop of the present report that the chosen one is, or is in.
    pub(crate) fn chosen_subject(&self) -> Option<Subject> {
        let report = self.report().ok().filter(|_| self.document.freshness == Freshness::Fresh)?;
        Some(table::loop_at(&report, self.project.chosen_loop.as_ref()?)?.answer.subject.clone())
    }
}
