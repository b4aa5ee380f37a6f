//! Cutaway's own checks of an edited module, and the question that goes to the real tool.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::faults::{self, LISTED};
use super::history::Changes;
use super::verdict::{Report, Trial};
use crate::analysis::verify;
use crate::formats::Module;
use crate::prose;
use crate::protocol::Compiler;
use crate::session::{Request, Session};
use crate::text::Diagnostic;
use crate::view::format;
use crate::view::function::FunctionState;
use crate::view::graph::FunctionContext;
use crate::view::names::demangle;
use crate::view::panel::{Piece, Prose, code};
use crate::workspace::{CompileRequest, File, Input, Language, Want};

/// Asks what is known of the whole edited text. There is no reply if nothing is edited.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verify {
    /// The server's compilers, if there is a server.
    pub compilers: Vec<Compiler>,
    /// The id of the one that the user chose. It verifies the text, if it takes the module's format.
    pub chosen: Option<String>,
}

impl Request for Verify {
    type Reply = Option<Report>;

    fn answer(self, session: &mut Session) -> Option<Report> {
        let (context, edited) = session.edited()?;
        Some(report(&self, context, edited?.changes.as_ref()?, session.serial()))
    }
}

fn report(request: &Verify, shown: FunctionContext, changes: &Changes, serial: u32) -> Report {
    let (module, original) = (shown.module, &*changes.original);
    let mut report = Report {
        serial,
        verifier: module.conventions().verifier.unwrap_or("its own tool").into(),
        functions: module.symbols().len(),
        faults: Vec::new(),
        has_unread_parts: false,
        trial: request.trial(module, original),
    };
    let mut doubtful = changes.doubtful.get_or_init(|| doubtful_functions(module)).clone();
    doubtful.sort_by_key(|&index| index != shown.state.index);
    for index in doubtful {
        if report.faults.len() >= LISTED {
            break;
        }
        let Some(function) = FunctionState::read(module, index, None) else { continue };
        let before = original.function(index);
        let before = before.as_ref().map_or(&[][..], |function| &function.code.diagnostics);
        let said = report.sift(&function.function.code.diagnostics, before);
        let found = faults::sentences(FunctionContext { module, state: &function }).chain(said);
        if index == shown.state.index {
            report.faults.extend(found);
        } else {
            let name = &module.symbols()[index].name;
            report.faults.extend(found.map(|fault| elsewhere(name, fault)));
        }
    }
    let outside = report.sift(module.diagnostics(), original.diagnostics());
    report.faults.extend(outside);
    report.faults.truncate(LISTED);
    report
}

fn doubtful_functions(module: &dyn Module) -> Vec<usize> {
    let is_doubtful = |&index: &usize| {
        let function = module.function(index);
        function.is_some_and(|it| !it.code.diagnostics.is_empty() || !verify(&it).is_empty())
    };
    (0..module.symbols().len()).filter(is_doubtful).collect()
}

/// A fault in a function that is not on screen, where nothing can be selected.
fn elsewhere(symbol: &str, fault: Prose) -> Prose {
    let pieces = fault.0.into_iter().map(|piece| match piece {
        Piece::Anchor(_, words) => Piece::Code(words),
        other => other,
    });
    prose!["In ", code(demangle(symbol)), ": ", Prose(pieces.collect())]
}

fn capitalised(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Report {
    /// The faults among what a reader says: its errors, and the warnings that the edits brought.
    /// An older warning is noted as a part that was not understood.
    fn sift(&mut self, now: &[Diagnostic], before: &[Diagnostic]) -> Vec<Prose> {
        let before: FxHashSet<&str> = before.iter().map(|it| &*it.message).collect();
        let is_fault = |it: &&Diagnostic| it.is_error() || !before.contains(&*it.message);
        let (faults, old): (Vec<_>, Vec<_>) = now.iter().partition(is_fault);
        self.has_unread_parts |= !old.is_empty();
        faults.into_iter().take(LISTED).map(|it| capitalised(&it.message).into()).collect()
    }
}

impl Verify {
    fn trial(&self, edited: &dyn Module, original: &dyn Module) -> Option<Trial> {
        let language = Language::of_format(edited.format())?;
        let able = self.compilers.iter().filter(|it| it.languages.contains(&language));
        let judge = able.min_by_key(|it| Some(&it.identity.id) != self.chosen.as_ref())?;
        let question = |stem, module| {
            let (files, compiler) =
                (vec![file(stem, module, language)], Some(judge.identity.id.clone()));
            let input = Input { files, compiler, ..Input::new(language, "", "") };
            CompileRequest::new(input, Want::Verify)
        };
        Some(Trial { edited: question("edited", edited), unedited: question("unedited", original) })
    }
}

/// A module as its tool takes it.
fn file(stem: &str, module: &dyn Module, language: Language) -> File {
    if let Some(file) = format::of(module).file_for_verifier(stem) {
        return file;
    }
    let extension = language.extensions().first().unwrap_or(&"txt");
    // No tool reads a byte-order mark, or the fences of a pasted code block. Lines stay in place.
    let lines = module.text().trim_start_matches('\u{feff}').split_inclusive('\n');
    let lines = lines.map(|line| if line.trim_start().starts_with("```") { "\n" } else { line });
    File::new(format!("{stem}.{extension}"), lines.collect::<String>())
}
