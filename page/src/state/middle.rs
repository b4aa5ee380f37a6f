//! What the middle pane and the bars around it show.

use cutaway_core::view::keep;
use cutaway_core::view::panel::count;
use cutaway_core::workspace::{Identity, Input, Language, Output, OutputKind, View, Want};

use super::{Asked, Freshness, Provenance, State, sentence};

/// What the page is waiting for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Work {
    Compiling,
    TryingFixes,
    Running,
    /// The server has said to ask again later.
    Queueing,
    Fetching,
    Reading,
    Analysing,
    Interpreting,
}

/// What an empty view offers to do next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offer {
    Nothing,
    Examples,
    /// To do again what was cancelled.
    Retry,
    /// To keep the functions that the compiler has dropped.
    Keep,
    /// To change to the default compiler, which is built on LLVM.
    Llvm,
}

impl State {
    pub fn offers(&self, view: View) -> bool {
        let can_be_made = match view {
            View::Loops => self.capabilities().remarks,
            View::Assembly => self.can_make_assembly() || self.is_own_assembly(),
            // The editor has that text already.
            View::Ir => self.document.input.language != Language::Assembly,
            View::Run => self.offers_run(),
            _ => true,
        };
        can_be_made && view.applies_to(self.document.input.language)
    }

    /// The view on screen.
    pub fn view(&self) -> View {
        let choices = self.document.position.view.into_iter().chain([View::Graph]);
        choices.into_iter().find(|&view| self.offers(view)).unwrap_or(View::Driver)
    }

    /// Whether that view has what it needs in order to show anything.
    pub fn is_view_ready(&self) -> bool {
        match self.view() {
            _ if self.missing_llvm().is_some() => false,
            View::Run => true,
            View::Driver => self.driver.is_some(),
            View::Module | View::Ir | View::Assembly => self.screen.opened().is_some(),
            View::Loops => self.document.output().is_some() || self.shows_project_loops(),
            View::Graph | View::Diff | View::Compare => self.screen.function.is_some(),
        }
    }

    /// What the view on screen would show, if the compiler were built on LLVM.
    fn missing_llvm(&self) -> Option<&'static str> {
        match self.view() {
            _ if !self.capabilities().assembly_only => None,
            View::Driver => Some("The Driver view shows the steps of clang's driver"),
            View::Ir => Some("The IR view shows LLVM IR"),
            View::Diff => Some("The Diff view shows what LLVM's passes change"),
            _ => None,
        }
    }

    /// The first compiler for the language that is built on LLVM.
    pub fn llvm_compiler(&self) -> Option<Identity> {
        let mut compilers = self.site.compilers_for(self.document.input.language);
        let found = compilers.find(|it| !it.capabilities.assembly_only);
        found.filter(|_| self.can_compile()).map(|compiler| compiler.identity.clone())
    }

    /// Whether the picture is of an earlier input than the present one.
    pub fn is_stale(&self) -> bool {
        let document = &self.document;
        let is_from_before_flags = document.drawable.is_none() && document.input.needs_compiler();
        document.is_stale() || (is_from_before_flags && self.screen.module.is_some())
    }

    /// What the compiler printed in place of IR.
    pub fn printed(&self) -> Option<&Output> {
        self.document.drawn_compilation()?.printed()
    }

    pub fn work(&self) -> Option<Work> {
        let resources = &self.resources;
        match &self.worker.asked {
            Some((_, Asked::Open(..))) => Some(Work::Reading),
            Some((_, Asked::Details(asked))) if asked.run.is_some() => Some(Work::Interpreting),
            Some(_) => Some(Work::Analysing),
            None if resources.runs.pending().next().is_some() => Some(Work::Running),
            None if resources.is_queueing() => Some(Work::Queueing),
            None if self.is_only_trying_fixes() => Some(Work::TryingFixes),
            None if resources.is_compiling() => Some(Work::Compiling),
            None => resources.is_fetching().then_some(Work::Fetching),
        }
    }

    fn is_only_trying_fixes(&self) -> bool {
        let mut wants = self.resources.compiles.pending().map(|request| &request.want).peekable();
        wants.peek().is_some() && wants.all(|want| matches!(want, Want::Fixes { .. }))
    }

    /// Whether anything on screen has yet to come.
    pub fn is_busy(&self) -> bool {
        self.awaits_picture() || self.work().is_some()
    }

    /// Whether the picture itself is awaited, and not only what goes with it.
    pub fn awaits_picture(&self) -> bool {
        self.worker.asked.is_some() || self.document.freshness.is_compiling() || self.is_opening()
    }

    /// What the view says of itself in the status bar.
    pub fn status(&self) -> Option<String> {
        if !self.is_view_ready() {
            return Some(format!("{}, as the compiler printed it", self.printed()?.label));
        }
        Some(match self.view() {
            View::Driver => self.driver.as_ref()?.drawn.summary(),
            View::Graph => self.screen.answers.scene.as_ref()?.summary.clone(),
            View::Ir => count(self.screen.opened()?.functions, "function"),
            View::Loops if self.shows_project_loops() => {
                let (loops, units) = (self.project_loops().len(), self.count_surveyed());
                format!("{} in {}", count(loops, "loop"), count(units, "unit"))
            }
            View::Loops => count(self.latest_report().ok()?.loops.len(), "loop"),
            View::Diff => {
                let is_at_stop = self.screen.function.as_ref()?.stop.is_some();
                let passes = if is_at_stop { "this pass" } else { "all the passes" };
                format!("What {passes} changed, apart from renumbering")
            }
            View::Compare if self.compares_assembly() => self.assembly_diff().ok()?.summary.clone(),
            View::Compare => self.compared()?.summary.clone(),
            View::Assembly => self.screen.answers.scene.as_ref()?.summary.clone(),
            View::Module | View::Run => return None,
        })
    }

    /// Why the user may want to compile, and the label of the button that would.
    pub fn recompile_offer(&self) -> Option<(String, String)> {
        let (maker, present) = (&self.document.settled_compilation()?.compiler, self.compilers());
        let same = present.iter().find(|&compiler| compiler == maker);
        let action = format!("Recompile with {}", same.or(present.first())?.name);
        let name = &maker.name;
        let text = match self.document.provenance {
            Provenance::Foreign => format!(
                "These outputs were not made by this server. The link says that {name} made them."
            ),
            Provenance::Stored if same.is_none() => {
                format!("These outputs were made by {name}, which this server no longer has.")
            }
            _ => return None,
        };
        Some((text, action))
    }

    /// The input as it would be with the functions of the editor's file kept, if that can be done.
    pub fn with_functions_kept(&self) -> Option<Input> {
        let kept = || keep::functions(&self.document.input, &self.document.edited_file().name);
        let is_clang = self.can_compile() && !self.capabilities().assembly_only;
        is_clang.then(kept).flatten()
    }

    /// Why the view has nothing to show.
    pub fn emptiness(&self) -> (String, Offer) {
        if let Some(shown) = self.missing_llvm() {
            let name = self.compiler_word();
            let others = "Graph, Loops, Compare and Assembly work with it";
            return (format!("{shown}, and {name} is not built on LLVM. {others}."), Offer::Llvm);
        }
        let document = &self.document;
        let is_blank = document.input.files.iter().all(|file| file.text.trim().is_empty());
        let was_cancelled = self.worker.setback.as_ref().is_some_and(|it| it.was_cancelled);
        let lacks_ir = (document.drawn_compilation())
            .is_some_and(|compilation| compilation.outputs_of(OutputKind::Ir).next().is_none());
        let (words, offer) = match (&document.freshness, &self.screen.module) {
            _ if is_blank => {
                ("There is nothing here yet. Type code, paste IR or drop a file.", Offer::Examples)
            }
            (Freshness::Compiling(_), _) => ("Compiling…", Offer::Nothing),
            (_, Some(Ok(_))) if was_cancelled => {
                ("The analysis was cancelled. Choose a smaller function above, or:", Offer::Retry)
            }
            _ if was_cancelled => {
                ("The analysis was cancelled. Your text is as you left it.", Offer::Retry)
            }
            (Freshness::Failed, None) if self.is_binary() => {
                ("This file cannot be read. The reason is under the source.", Offer::Nothing)
            }
            (Freshness::Failed, None) => {
                ("This does not compile. Fix the errors that are under the source.", Offer::Nothing)
            }
            (Freshness::Refused(reason), None) => {
                let advice = " IR that you paste, open or drop needs no compiler.";
                return (sentence(reason) + advice, Offer::Examples);
            }
            (_, Some(Err(reason))) => {
                let words =
                    format!("This cannot be read: {reason}. Change it, or open another file.");
                return (words, Offer::Examples);
            }
            (_, Some(Ok(module))) if module.functions > 0 => {
                ("Choose a function above.", Offer::Nothing)
            }
            (_, Some(Ok(_))) if self.with_functions_kept().is_some() => (
                "The compiler's output has no function with a body. It leaves out the inline and \
                 static functions that nothing calls, and a method that is defined inside its \
                 class is inline.",
                Offer::Keep,
            ),
            (_, Some(Ok(_))) if self.capabilities().assembly_only => (
                "The compiler's output has no function. GCC leaves out what nothing calls, unless \
                 it has -fkeep-inline-functions and -fkeep-static-functions. A template has code \
                 only where it is used.",
                Offer::Nothing,
            ),
            (_, Some(Ok(_))) if document.input.needs_compiler() => (
                "The compiler's output has no function with a body. A template or a generic \
                 function has code only where it is used, so call it from a plain function.",
                Offer::Examples,
            ),
            (_, Some(Ok(_))) => {
                ("There is no function with a body here. Paste or drop some IR.", Offer::Examples)
            }
            (_, None) if lacks_ir => (
                "The compiler made no IR with these flags. Take out the one that stops it early, \
                 such as -fsyntax-only.",
                Offer::Nothing,
            ),
            (_, None) => ("Reading…", Offer::Nothing),
        };
        (words.to_owned(), offer)
    }
}
