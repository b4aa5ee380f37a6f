//! The assembly of the module on screen: where it comes from, and what is shown of it.

use cutaway_core::formats::assembly::Syntax;
use cutaway_core::session::Inspection;
use cutaway_core::session::assembly::{AssemblyText, Tie, Tied};
use cutaway_core::view::graph::Picture;
use cutaway_core::workspace::{Extra, Language, ModuleId, Output, View, Want};

use super::{Limit, Missing, Outcome, State, Switch};
use crate::shared::Shared;

/// The assembly that the worker holds beside its module.
pub(crate) struct HeldAssembly {
    pub output: Shared<Output>,
    /// Why it cannot be shown, as a phrase.
    pub failure: Option<String>,
    /// What it was last tied to, with the serial number of the function of IR.
    pub tie: Option<((u32, Tie), Tied)>,
}

impl State {
    /// What the user may take the assembly to be of, and it is not.
    pub fn assembly_caveat(&self) -> Option<&'static str> {
        if self.screen.function.as_ref()?.stop.is_some() {
            return Some("This is the assembly after all the passes, not that of this step.");
        }
        if self.assembly_text().is_ok_and(|text| !text.has_function) {
            return Some("The assembly has no function of this name. This is the whole file.");
        }
        self.screen.is_edited().then_some("This is the assembly of the source, without your edits.")
    }

    /// The assembly that a compiler makes of the module that is looked at, if it makes any.
    pub fn assembly(&self) -> Option<Outcome<Shared<Output>>> {
        Some(self.document.extra(&self.assembly_extra()?))
    }

    /// What the Assembly view lists. It stays while the next is on its way.
    pub fn assembly_text(&self) -> Outcome<&AssemblyText> {
        if let Some(Err(failure @ Missing::Failed(_))) = self.tied() {
            return Err(failure);
        }
        let listed = self.screen.answers.assembly.as_deref().ok_or(Missing::Pending)?;
        listed.as_ref().map_err(Missing::because)
    }

    /// Whether the Assembly view draws the function, and does not list it.
    pub fn draws_assembly(&self) -> bool {
        self.settings().is_on(&Switch::ASSEMBLY_GRAPH)
            && self.assembly_text().is_ok_and(|text| text.has_function)
    }

    /// Whether the user can choose Intel's syntax. Flags that have chosen it leave no choice.
    pub fn offers_intel(&self) -> bool {
        let syntax = match self.view() {
            View::Compare => self.assembly_diff().ok().map(|diff| diff.syntax),
            _ => self.assembly_text().ok().map(|text| text.syntax),
        };
        let is_on = self.settings().is_on(&Switch::INTEL);
        self.can_make_assembly()
            && (syntax == Some(Syntax::Att) || (is_on && syntax != Some(Syntax::Standard)))
    }

    /// What is said of the selection that the view on screen shows.
    pub fn shown_inspection(&self) -> Option<&Shared<Inspection>> {
        self.screen.answers.instruction.as_ref().or(self.screen.answers.inspection.as_ref())
    }

    /// The pictures that mean something for the code on screen.
    pub fn pictures(&self) -> Vec<Picture> {
        let is_beside_ir = self.view() == View::Assembly && self.assembly_extra().is_some();
        let applies = |picture: &Picture| match picture {
            Picture::DataFlow => !is_beside_ir && !self.is_machine_code(),
            Picture::Calls => !is_beside_ir,
            _ => true,
        };
        Picture::ALL.into_iter().map(|(picture, ..)| picture).filter(applies).collect()
    }

    /// The picture that the graph shows.
    pub fn picture(&self) -> Picture {
        Some(self.settings().picture())
            .filter(|it| self.pictures().contains(it))
            .unwrap_or_default()
    }

    /// Whether the function that is looked at is machine code.
    pub(crate) fn is_machine_code(&self) -> bool {
        self.held().and_then(|held| held.function.as_ref()).is_some_and(|it| it.is_machine_code)
    }

    /// Whether the compiler's output, or the user's own text, is assembly already.
    pub(crate) fn is_own_assembly(&self) -> bool {
        self.document.input.language == Language::Assembly || self.capabilities().assembly_only
    }

    /// Whether a compiler can be asked for the module's assembly, or a link has brought it.
    pub(crate) fn can_make_assembly(&self) -> bool {
        let input = &self.document.input;
        if input.needs_compiler() {
            return self.capabilities().assembly;
        }
        let is_assembly = |want: &Want| matches!(want, Want::Assembly(_) | Want::IntelAssembly(_));
        let is_brought =
            self.document.extras.iter().any(|(it, made)| is_assembly(&it.want) && made.is_ok());
        let has_llc = self.site.compilers_for(input.language).any(|it| it.capabilities.assembly);
        let is_log = self.screen.opened().is_some_and(|module| module.is_log);
        input.language == Language::Llvm && !is_log && (has_llc || is_brought)
    }

    /// The extra with the module's assembly, unless the module itself is that.
    pub(crate) fn assembly_extra(&self) -> Option<Extra> {
        let is_intel = self.settings().is_on(&Switch::INTEL);
        let has_module = self.document.output().is_some() || !self.document.input.needs_compiler();
        let is_needed =
            has_module && self.can_make_assembly() && (is_intel || !self.is_own_assembly());
        is_needed.then(|| Extra::new(self.assembly_want()))
    }

    pub(crate) fn assembly_want(&self) -> Want {
        let module = self.document.output().map(ModuleId::of).unwrap_or_default();
        match self.settings().is_on(&Switch::INTEL) {
            true => Want::IntelAssembly(module),
            false => Want::Assembly(module),
        }
    }

    /// What the worker should hold beside its module, if anything.
    pub(crate) fn wanted_assembly(&self) -> Option<Outcome<Shared<Output>>> {
        let made = self.assembly().filter(|_| self.view() == View::Assembly)?;
        Some(if self.limit() == Limit::Everything {
            made
        } else {
            Err(self.setback_reason().into())
        })
    }

    /// What that assembly should be tied to.
    pub(crate) fn wanted_tie(&self) -> (u32, Tie) {
        let function = self.held().and_then(|held| held.function.as_ref());
        let tie =
            Tie { selection: self.held_selection(), instruction: self.settings().instruction() };
        (function.map_or(0, |function| function.serial), tie)
    }

    /// The assembly beside the module, once the worker holds it and it is in step with the position.
    pub(crate) fn tied(&self) -> Option<Outcome<Tied>> {
        Some(self.wanted_assembly()?.and_then(|output| {
            let held = self.held().and_then(|held| held.assembly.as_ref());
            match held.filter(|held| held.output == output).ok_or(Missing::Pending)? {
                HeldAssembly { failure: Some(reason), .. } => Err(Missing::because(reason)),
                HeldAssembly { tie: Some((to, tied)), .. } if *to == self.wanted_tie() => Ok(*tied),
                _ => Err(Missing::Pending),
            }
        }))
    }
}
