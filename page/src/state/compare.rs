//! Side B of the Compare view: what it is, and how far it has come.

use cutaway_core::session::passes::{Compared, ComparisonPlan};
use cutaway_core::workspace::{Extra, ModuleId, Variant, Want};

use super::{ComparisonKey, Limit, Missing, Outcome, State};
use crate::shared::Shared;

impl State {
    /// Whether B is anything else than A.
    pub fn has_side_b(&self) -> bool {
        self.variant().is_some()
    }

    /// How the two pipelines line up, once the worker has B.
    pub fn comparison(&self) -> Outcome<Shared<ComparisonPlan>> {
        let wanted = self.comparison_key()?;
        match self.held().and_then(|held| held.comparison.as_ref()) {
            Some((key, plan)) if *key == wanted => {
                plan.clone().map_err(|why| Missing::Failed(format!("B cannot be compared: {why}")))
            }
            _ => Err(Missing::Pending),
        }
    }

    /// Both pictures. The last ones stay while the next are on their way.
    pub fn compared(&self) -> Option<&Compared> {
        Option::as_ref(self.screen.answers.compared.as_deref()?)
    }

    /// Where the pipelines part, or what keeps them from being compared.
    pub fn comparison_verdict(&self) -> String {
        let timeline = self.timeline_of_b().map(|extra| self.document.extra(&extra).map(drop));
        match (self.comparison(), timeline) {
            (Err(Missing::Failed(reason)), _) => format!("{reason}."),
            (Err(Missing::Pending), _) => "Compiling B…".into(),
            (_, Some(Err(Missing::Failed(reason)))) => format!("B's passes are missing: {reason}."),
            (_, Some(theirs)) if theirs.clone().and(self.timeline()) == Err(Missing::Pending) => {
                "Looking for where the pipelines part…".into()
            }
            (Ok(plan), _) if !plan.verdict.is_empty() => plan.verdict.clone(),
            _ => "Only the results are compared, as not both sides have passes.".into(),
        }
    }

    /// The command that made what is shown of B.
    pub fn command_of_b(&self) -> Option<String> {
        let extra = match self.compared()?.line {
            Some(_) => self.timeline_of_b(),
            None => self.module_of_b(),
        };
        Some(self.document.extra(&extra?).ok()?.command.clone())
    }

    pub(crate) fn module_of_b(&self) -> Option<Extra> {
        Some(Extra { want: Want::Module(self.module_id()), variant: Some(self.variant()?) })
    }

    pub(crate) fn timeline_of_b(&self) -> Option<Extra> {
        let module = self.document.extra(&self.module_of_b()?).ok()?;
        let function = self.held()?.counterpart.clone()?;
        let want = Want::Timeline { module: self.module_id(), function, machine: false };
        let both_have_passes = module.capabilities.timeline && self.has_timeline();
        both_have_passes.then(|| Extra { want, variant: self.variant() })
    }

    /// What the worker should hold as B.
    pub(crate) fn comparison_key(&self) -> Outcome<ComparisonKey> {
        let same = "B is just like A. Give it other flags, another compiler or another source";
        let module = match self.document.extra(&self.module_of_b().ok_or(same)?) {
            _ if self.limit() != Limit::Everything => Err(self.setback_reason().into()),
            outcome => outcome,
        };
        let module = module.map_err(|missing| match missing {
            Missing::Failed(reason) => Missing::Failed(format!("B was not made: {reason}")),
            Missing::Pending => Missing::Pending,
        })?;
        let timeline = self.timeline_of_b().and_then(|extra| self.document.extra(&extra).ok());
        Ok(ComparisonKey { module, timeline })
    }

    fn module_id(&self) -> ModuleId {
        self.document.output().map(ModuleId::of).unwrap_or_default()
    }

    fn variant(&self) -> Option<Variant> {
        let (input, settings) = (&self.document.input, self.settings());
        let ours = self.document.drawn_compilation().map(|it| it.compiler.id.as_str());
        let compiler = settings.compiler_of_b().filter(|&id| Some(id) != ours);
        let flags = settings.flags_of_b().unwrap_or(&input.flags);
        let differs =
            compiler.is_some() || flags.trim() != input.flags.trim() || input.has_variants();
        differs.then(|| Variant { compiler: compiler.map(Into::into), flags: flags.to_owned() })
    }
}
