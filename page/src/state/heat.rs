//! The profile that the user has loaded, and the order that heat gives the loops.

use cutaway_core::heat::Profile;
use cutaway_core::view::heat::Ranking;
use cutaway_core::workspace::{Compilation, File};

use super::{Missing, Outcome, State, Switch};
use crate::shared::Shared;

/// It belongs to the page and not to a document, so it stays from one file of a project to the next.
pub(crate) struct LoadedProfile {
    pub name: String,
    pub source: ProfileSource,
    pub profile: Outcome<Shared<Profile>>,
}

pub(crate) enum ProfileSource {
    /// What `perf` printed, until the worker has read it.
    Text(Option<Shared<File>>),
    /// A `.profdata`, and the answer in which the compiler last said what it means.
    Counters(Shared<File>, Option<Shared<Compilation>>),
}

impl State {
    /// The profile that heat goes by: the loaded one, or else the one that came with a link.
    pub(crate) fn profile(&self) -> Option<Shared<Profile>> {
        match &self.loaded_profile {
            Some(loaded) => loaded.profile.clone().ok(),
            None => self.document.profile.clone(),
        }
    }

    pub fn profile_name(&self) -> Option<String> {
        let linked = || self.document.profile.as_ref().map(|profile| profile.name.clone());
        self.loaded_profile.as_ref().map(|loaded| loaded.name.clone()).or_else(linked)
    }

    /// Whether the Loops view has the hottest loop first. With a profile, it starts so.
    pub fn heat_switch(&self) -> Switch {
        Switch::loops_by_heat(self.profile_name().is_some())
    }

    pub(crate) fn wants_ranking(&self) -> bool {
        self.profile().is_some() || self.settings().is_on(&self.heat_switch())
    }

    /// The heat of the Loops view's functions and loops, or a sentence that says why there is none.
    pub fn ranking(&self) -> Option<Result<&Ranking, String>> {
        if self.shows_project_loops()
            && let Some(ranking) = &self.project.survey.ranking
        {
            return Some(ranking.as_ref().map_err(String::clone));
        }
        match self.loaded_profile.as_ref().map(|loaded| (&loaded.name, &loaded.profile)) {
            Some((name, Err(Missing::Pending))) => Some(Err(format!("Reading {name}…"))),
            Some((name, Err(Missing::Failed(why)))) => {
                Some(Err(format!("{name} was not read: {why}.")))
            }
            _ if self.shows_project_loops() => None,
            _ => {
                Some(self.screen.answers.ranking.as_ref()?.ranking.as_ref().map_err(String::clone))
            }
        }
    }

    /// The share of each loop of the report, if they have been ranked.
    pub fn heat_of_loops(&self) -> Vec<f64> {
        let shares = self.ranking().and_then(Result::ok).and_then(|ranking| ranking.loops.first());
        let fits = |shares: &&Vec<f64>| {
            self.latest_report().is_ok_and(|it| it.loops.len() == shares.len())
        };
        shares.filter(fits).cloned().unwrap_or_default()
    }

    /// The loop in each row of the table, by its place in the report.
    pub fn order_of_loops(&self) -> Vec<usize> {
        let (report, shares) = (self.latest_report(), self.heat_of_loops());
        let mut order = Vec::from_iter(0..report.map_or(0, |report| report.loops.len()));
        if !shares.is_empty() && self.settings().is_on(&self.heat_switch()) {
            order.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        }
        order
    }
}
