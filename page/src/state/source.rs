//! What the left pane shows: the user's files, and what is wrong with them.

use cutaway_core::session::Pane;
use cutaway_core::view::problem::{self, Problem};
use cutaway_core::workspace::{Encoding, File, Input, Language, View};

use super::State;
use super::lines::LineMap;
use crate::shared::Shared;

/// Tells the editor when its text has been replaced by other means than typing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SourceVersion {
    /// Rises with each workspace that is loaded.
    pub workspace: u32,
    /// Rises when a file of the same workspace gets another text.
    pub revision: u32,
    /// Rises when a fix is applied or undone, which the editor's own undo can take back.
    pub patch: u32,
}

/// A reason, with a capital and a full stop.
pub fn sentence(reason: &str) -> String {
    let mut sentence = format!("{}.", reason.trim_end_matches('.'));
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

impl State {
    /// The names on the tabs. Files that take turns as the first are sorted, so that tabs stay put.
    pub fn file_names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.document.input.files.iter().map(|it| it.name.clone()));
        if self.next_first_file().is_some() {
            names.sort();
        }
        names
    }

    /// A file that could take the place of the first.
    pub fn next_first_file(&self) -> Option<&File> {
        self.document.input.files[1..].iter().find(|file| self.own_language(file).is_some())
    }

    /// The language of a file that is a program of its own: no other file uses it, and it is not
    /// compiled together with the first.
    pub(crate) fn own_language(&self, file: &File) -> Option<Language> {
        let input = &self.document.input;
        let unnamed = Some(input.language).filter(|current| !current.needs_compiler());
        let own = Language::of_source(&file.name, &file.text).or(unnamed)?;
        let is_part = || {
            input.units().contains(&file.name.as_str())
                || input.files.iter().any(|it| it.uses(file))
        };
        let is_apart = !file.is_header() && file.original().is_none();
        (is_apart && !(own.needs_compiler() && is_part())).then_some(own)
    }

    /// Whether the file in the editor is not text, so that the editor holds its listing.
    pub fn is_binary(&self) -> bool {
        self.document.edited_file().encoding != Encoding::Utf8
    }

    /// What the editor holds.
    pub fn source_text(&self) -> &str {
        match self.is_binary() {
            true => self.screen.answers.unedited.as_deref().map_or("", String::as_str),
            false => &self.document.edited_file().text,
        }
    }

    /// Which of the module's texts the editor holds, if its lines are those of one.
    pub fn source_pane(&self) -> Option<Pane> {
        let file = self.document.edited_file();
        if file.original().is_some() {
            return None;
        }
        if !self.is_binary() && self.document.input.needs_compiler() {
            return Some(Pane::Source);
        }
        let (module, function) = (self.screen.opened()?, self.screen.function.as_ref());
        let is_module = file.name == self.document.first_file().name
            && (self.is_binary() || module.verbatim)
            && !module.edited
            && function.is_none_or(|function| function.stop.is_none());
        is_module.then_some(Pane::Ir)
    }

    /// The editor's lines that the selection is on, and those of what shares its source line.
    pub fn source_marks(&self) -> [Vec<u32>; 2] {
        match self.source_pane() {
            _ if self.view() == View::Loops
                || (self.is_loop_header_selected() && self.step_line(Pane::Source).is_none()) =>
            {
                let start = self.subject().and_then(|it| self.line_in_editor(it.position()?));
                [Vec::from_iter(start), Vec::new()]
            }
            Some(Pane::Source) => {
                let [lines, _] = self.marks(Pane::Source);
                let map = self.lines_since_compile();
                [lines.into_iter().filter_map(|line| map?.map(line)).collect(), Vec::new()]
            }
            pane => pane.map(|pane| self.marks(pane)).unwrap_or_default(),
        }
    }

    /// A block has no line of its own, but a loop's header stands for its loop.
    fn is_loop_header_selected(&self) -> bool {
        let inspection = self.screen.inspection();
        inspection.is_some_and(|it| it.source_lines.is_empty()) && self.subject().is_some()
    }

    /// The same for a text as the module knows it.
    pub fn marks(&self, pane: Pane) -> [Vec<u32>; 2] {
        let [selected, echoes] = self.selection_marks(pane);
        match self.step_line(pane) {
            Some(line) => [vec![line], selected],
            None => [selected, echoes],
        }
    }

    /// The line that a run of the interpreter is at. It takes the place of the selection's.
    fn step_line(&self, pane: Pane) -> Option<u32> {
        let step = self.placed_step()?;
        if pane == Pane::Source { step.source_line } else { step.ir_line }
    }

    fn selection_marks(&self, pane: Pane) -> [Vec<u32>; 2] {
        let instruction = self.shown_inspection().filter(|it| !it.source_lines.is_empty());
        match (self.screen.inspection(), pane) {
            (Some(it), Pane::Source) => {
                [instruction.map_or(it, |it| it).source_lines.clone(), Vec::new()]
            }
            (Some(it), Pane::Ir) => [it.ir_lines.clone(), it.echo_lines.clone()],
            (None, _) => Default::default(),
        }
    }

    /// The line that was compiled, for one of the editor's.
    pub(crate) fn compiled_line(&self, line: u32) -> Option<u32> {
        self.lines_since_compile()?.reversed().map(line)
    }

    /// From the lines that the picture is of to those in the editor.
    pub(super) fn lines_since_compile(&self) -> Option<LineMap> {
        if !self.is_stale() {
            return Some(LineMap::IDENTITY);
        }
        self.lines_since(self.document.drawable.as_ref()?.input.as_ref()?)
    }

    /// From the lines of the editor's file in an earlier input to those in the editor.
    pub(super) fn lines_since(&self, earlier: &Shared<Input>) -> Option<LineMap> {
        if *earlier == self.document.input {
            return Some(LineMap::IDENTITY);
        }
        let file = self.document.edited_file();
        Some(LineMap::between(&earlier.file(&file.name)?.text, &file.text))
    }

    /// The list under the editor. Those that have a line are underlined in it too.
    pub fn source_problems(&self) -> Vec<Problem> {
        if let Some(compilation) = &self.document.compilation
            && self.document.input.needs_compiler()
        {
            let (file, messages) = (self.document.edited_file(), compilation.diagnostics.iter());
            let problems = messages.map(|message| Problem::compiled(message, &file.name));
            return problems.take(problem::MOST).collect();
        }
        let mut problems = self.reader_problems();
        if self.source_pane() != Some(Pane::Ir) {
            problems.iter_mut().for_each(|problem| problem.line = 0);
        }
        problems
    }

    /// What the reader found wrong in the module, and in the function on screen.
    pub fn reader_problems(&self) -> Vec<Problem> {
        let mut problems = self.screen.opened().map(|it| it.problems.clone()).unwrap_or_default();
        for problem in self.screen.function.iter().flat_map(|function| &function.problems) {
            if !problems.contains(problem) {
                problems.push(problem.clone());
            }
        }
        problems
    }

    /// The name and the text of the source inside the user's file.
    pub fn embedded_source(&self) -> Option<&(String, String)> {
        let is_read_as_written = !self.document.input.language.needs_compiler();
        self.screen.opened()?.embedded_source.as_ref().filter(|_| is_read_as_written)
    }

    /// Whether flags mean anything. For IR they are a pipeline, if the server has a tool to run it.
    pub fn takes_flags(&self) -> bool {
        let input = &self.document.input;
        input.language.needs_compiler()
            || !input.flags.is_empty()
            || (input.language != Language::Command && self.site.can_compile(input.language))
    }
}
