//! The profile and LLVM's estimates, and the heat that follows from them.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Request, Session};
use crate::formats::Module;
use crate::heat::{Estimates, Profile, percent};
use crate::overlays::{ToolAnswers, ToolQuery};
use crate::view::graph::FunctionContext;
use crate::view::heat::{self, LoopLines, Ranking, UnitCode};
use crate::workspace::{
    CompileRequest, Input, Language, ReportKey, ToolAnalysis, ToolReport, Want,
};

/// What a session has been given for its module.
#[derive(Default)]
pub(super) struct HeatSources {
    profile: Option<Profile>,
    /// Each function's share of it, by its symbol.
    pub shares: FxHashMap<String, f64>,
    estimate: Option<ToolReport>,
    /// The serial of the function that has its heat from these.
    applied_to: Option<u32>,
    /// What there is to say of the profile, for that function.
    pub notes: Vec<String>,
}

/// Gives the session a profile, or takes it away. It holds until another module is opened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetProfile(pub Option<Profile>);

impl Request for SetProfile {
    /// The part of it that is about the module, which is what a link holds.
    type Reply = Option<Profile>;

    fn answer(self, session: &mut Session) -> Option<Profile> {
        let estimate = session.heat.estimate.take();
        session.heat = HeatSources { estimate, ..HeatSources::default() };
        let (profile, module) = (self.0?, session.whole_module()?);
        let footprints = heat::footprints(module, &Estimates::default(), &[]);
        let ranking =
            Ranking::measured(&profile, &[UnitCode { footprints: &footprints, loops: &[] }]);
        session.heat.shares =
            ranking.functions.into_iter().map(|it| (it.symbol, it.share)).collect();
        Some(heat::excerpt(session.heat.profile.insert(profile), &footprints))
    }
}

/// Gives the session LLVM's estimate for a function, or takes it away.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetEstimate(pub Option<ToolReport>);

impl Request for SetEstimate {
    /// Whether the function on screen now has another heat.
    type Reply = bool;

    fn answer(self, session: &mut Session) -> bool {
        let heat = |session: &mut Session| {
            session.apply_heat();
            session.function.as_ref().and_then(|function| function.heat.clone())
        };
        let before = heat(session);
        (session.heat.estimate, session.heat.applied_to) = (self.0, None);
        heat(session) != before
    }
}

/// Ranks the module's functions and its report's loops, by the profile or else by LLVM's estimate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rank {
    /// What real tools have reported.
    pub reports: Vec<ToolReport>,
    /// The reports that could not be had, each with the reason.
    pub failures: Vec<(ReportKey, String)>,
    /// The languages that the server has a tool for.
    pub languages: Vec<Language>,
}

/// What [`Rank`] found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranked {
    /// The figures, or a sentence that says why there are none yet.
    pub ranking: Result<Ranking, String>,
    /// How to get the estimate.
    pub query: Option<ToolQuery>,
}

impl Request for Rank {
    type Reply = Ranked;

    fn answer(self, session: &mut Session) -> Ranked {
        let analysis = ToolAnalysis::BlockFrequency;
        let (_, language) = analysis.tool();
        let is_read = |module: &&dyn Module| Language::of_format(module.format()) == Some(language);
        let Some(module) = session.whole_module().filter(is_read) else {
            return Ranked { ranking: Err("Heat is shown only for LLVM IR.".into()), query: None };
        };
        let digest = ReportKey::digest(module.text());
        let key = ReportKey { analysis, function: digest, module: Some(digest) };
        let Self { reports, failures, languages } = &self;
        let answers = ToolAnswers { reports, failures, languages };
        let report = answers.report(&key);
        let ranking = match (&session.heat.profile, report) {
            (None, None) => Err(answers.why_missing(&key).plain()),
            (profile, report) => {
                let estimates = report.map(|it| Estimates::read(&it.text)).unwrap_or_default();
                let loops = Vec::from_iter(
                    session.report.iter().flat_map(|it| &it.loops).map(LoopLines::of),
                );
                let footprints = heat::footprints(module, &estimates, &loops);
                let units = [UnitCode { footprints: &footprints, loops: &loops }];
                Ok(match profile {
                    Some(profile) => Ranking::measured(profile, &units),
                    None => Ranking::estimated(&units),
                })
            }
        };
        let input = Input::new(language, module.text().as_str(), "");
        let request = CompileRequest::new(input, Want::Analysis(analysis));
        Ranked { ranking, query: Some(ToolQuery { key, request }) }
    }
}

impl Session {
    /// Gives the function on screen its heat, unless it has that already.
    pub fn apply_heat(&mut self) {
        let (Some(document), Some(state)) = (&self.document, &mut self.function) else { return };
        let (sources, module) = (&mut self.heat, &*document.module);
        if sources.applied_to.replace(self.serial) == Some(self.serial) {
            return;
        }
        let cache = self.overlays.of_version(self.serial);
        let is_its_own = |report: &&ToolReport| {
            report.key.serves(&cache.key(report.key.analysis, FunctionContext { module, state }))
        };
        let symbol = &module.symbols()[state.index].name;
        let report = sources.estimate.as_ref().filter(is_its_own);
        let frequencies =
            report.and_then(|it| Estimates::read(&it.text).of(symbol, &state.function));
        let mut measured = None;
        sources.notes.clear();
        if let Some(profile) = &sources.profile {
            let fit;
            (measured, fit) = heat::measure(module, state, profile, frequencies.as_ref());
            sources.notes.push(match measured {
                Some(_) => format!(
                    "The function has {} of {}.",
                    percent(profile.share(fit.matched)),
                    profile.name
                ),
                None => format!("{} has nothing on the lines of this function.", profile.name),
            });
            sources.notes.extend(fit.caveats(profile));
        }
        state.heat = measured.or_else(|| Some(frequencies?.heat(&state.function)));
    }

    /// The module at the end of its timeline.
    fn whole_module(&self) -> Option<&dyn Module> {
        Some(&*self.passes.parked.as_ref().or(self.document.as_ref())?.module)
    }
}
