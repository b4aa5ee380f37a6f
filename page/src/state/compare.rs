//! Side B of the Compare view: what it is, and how far it has come.

use cutaway_core::session::assembly::AssemblyDiff;
use cutaway_core::session::passes::{Compared, ComparisonPlan, ReportOfB};
use cutaway_core::view::outcomes::{Coverage, Outcomes, SourcePair};
use cutaway_core::view::panel::Prose;
use cutaway_core::workspace::{Extra, File, Language, ModuleId, Output, Variant, Want};

use super::{ComparisonKey, Limit, Missing, Outcome, State, Switch};
use crate::protocol::CompareAssembly;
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

    /// Whether the user can choose between comparing the IR and comparing the assembly.
    pub fn offers_assembly_diff(&self) -> bool {
        self.has_side_b() && self.can_make_assembly() && !self.lacks_ir()
    }

    /// Whether the sides' assembly is compared.
    pub fn compares_assembly(&self) -> bool {
        let is_chosen =
            self.settings().is_on(&Switch::COMPARE_ASSEMBLY) && self.offers_assembly_diff();
        is_chosen || (self.has_side_b() && self.lacks_ir())
    }

    /// How the sides' assembly differs. It stays while the next is on its way.
    pub fn assembly_diff(&self) -> Outcome<&AssemblyDiff> {
        if let Err(failure @ Missing::Failed(_)) = self.assembly_of_sides() {
            return Err(failure);
        }
        let answer = self.screen.answers.assembly_diff.as_deref().ok_or(Missing::Pending)?;
        answer.as_ref().map_err(|(side, error)| of_side(*side, Missing::because(error)))
    }

    /// Whether one side has nothing but assembly.
    fn lacks_ir(&self) -> bool {
        self.is_own_assembly() || self.is_b_assembly()
    }

    fn is_b_assembly(&self) -> bool {
        let module = self.module_of_b().and_then(|extra| self.document.extra(&extra).ok());
        self.document.input.language == Language::Assembly
            || module.is_some_and(|module| module.capabilities.assembly_only)
    }

    /// The extra that holds B's assembly, which may be its module.
    pub(crate) fn assembly_of_b(&self) -> Option<Extra> {
        let is_remade = self.can_make_assembly() && self.settings().is_on(&Switch::INTEL);
        if self.is_b_assembly() && !is_remade {
            return self.module_of_b();
        }
        Some(Extra { want: self.assembly_want(), variant: Some(self.variant()?) })
    }

    pub(crate) fn assembly_of_sides(&self) -> Outcome<CompareAssembly> {
        let a = self.assembly().transpose().map_err(|missing| of_side(0, missing))?;
        let b = self.document.extra(&self.assembly_of_b().ok_or(Missing::Pending)?);
        Ok(CompareAssembly(a, b.map_err(|missing| of_side(1, missing))?))
    }

    /// What came out otherwise, once both sides have their reports.
    pub fn outcomes(&self) -> Option<&Outcomes> {
        Option::as_ref(self.screen.answers.outcomes.as_deref()?)
    }

    /// The outcome in a sentence or two, or that it is on its way. It is empty if there will be none.
    pub fn comparison_headline(&self) -> Prose {
        if let Some(outcomes) = self.outcomes() {
            return outcomes.headline.clone();
        }
        let theirs = self.report_of_b().map(|extra| self.document.extra(&extra).map(drop));
        match (self.comparison().and(self.report()), theirs) {
            (Ok(_), Some(Err(Missing::Pending))) if self.has_answers() => {
                "Comparing the outcomes…".into()
            }
            _ => Prose::default(),
        }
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
        let extra = match self.compares_assembly() {
            true => self.assembly_of_b(),
            false if self.compared()?.line.is_some() => self.timeline_of_b(),
            false => self.module_of_b(),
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

    pub(crate) fn report_of_b(&self) -> Option<Extra> {
        let module = self.document.extra(&self.module_of_b()?).ok()?;
        let want = self.report_extra().filter(|_| module.capabilities.remarks)?.want;
        Some(Extra { want, variant: self.variant() })
    }

    /// B's report as the worker takes it, unless it is damaged.
    pub(crate) fn read_report_of_b(&self, output: &Output) -> Option<ReportOfB> {
        let input = &self.document.input;
        let pair = |file: &File| {
            let variant = input.file(&File::variant_name(&file.name));
            let texts = variant.map(|variant| [file.text.clone(), variant.text.clone()]);
            SourcePair { name: file.name.clone(), texts }
        };
        let sources =
            input.files.iter().filter(|file| file.original().is_none()).map(pair).collect();
        let report = serde_json::from_str(&output.text).ok()?;
        let module = self.document.extra(&self.module_of_b()?).ok()?;
        let coverage = match self.has_answers() {
            _ if (self.capabilities() | module.capabilities).assembly_only => Coverage::Loops,
            true => Coverage::LoopsAndOperations,
            false => Coverage::Remarks,
        };
        Some(ReportOfB { report, sources, coverage })
    }

    fn has_answers(&self) -> bool {
        matches!(self.document.input.language, Language::C | Language::Cpp | Language::Rust)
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
        let report = self.report_of_b().and_then(|extra| self.document.extra(&extra).ok());
        Ok(ComparisonKey { module, timeline, report })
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

fn of_side(side: usize, missing: Missing) -> Missing {
    match missing {
        Missing::Failed(reason) => {
            Missing::Failed(format!("{} has no assembly: {reason}", ["A", "B"][side]))
        }
        Missing::Pending => Missing::Pending,
    }
}
