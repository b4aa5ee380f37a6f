//! What the inspector says of the selection, and which lines it lights in the editors.

use serde::{Deserialize, Serialize};

use super::{Document, Request, Session};
use crate::analysis::alias::Switches;
use crate::prose;
use crate::text::Span;
use crate::view::advice::operations::FunctionAnswers;
use crate::view::advice::{card, summary};
use crate::view::assembly;
use crate::view::format;
use crate::view::function::FunctionState;
use crate::view::graph::{FunctionContext, inspect};
use crate::view::memory;
use crate::view::names::Demangler;
use crate::view::panel::{Item, Piece, Prose, Section, code};
use crate::view::problem;
use crate::view::selection::{Selection, Target};
use crate::workspace::Subject;

/// Asks about the selection.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inspect {
    /// What is selected.
    pub selection: Selection,
    /// The alias analyses that its memory dependences rest on.
    pub aliasing: Switches,
}

/// All that the page shows of a selection, apart from the graph.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inspection {
    /// What the inspector says.
    pub sections: Vec<Section>,
    /// What the compiler's report has an answer for.
    pub subject: Option<Subject>,
    /// The verdict on the loop around the selection, unless that loop is the subject.
    pub enclosing_loop: Option<Prose>,
    /// Whether some of that is about memory.
    pub about_memory: bool,
    /// The lines of the source that the selection comes from.
    pub source_lines: Vec<u32>,
    /// The lines of the IR on which it starts.
    pub ir_lines: Vec<u32>,
    /// The other operations that come from the same source line.
    pub echoes: Vec<Span>,
    /// The lines of the IR on which those start.
    pub echo_lines: Vec<u32>,
}

impl Request for Inspect {
    type Reply = Inspection;

    fn answer(self, session: &mut Session) -> Inspection {
        let (Some(document), Some(function)) = (&session.document, &session.function) else {
            return Inspection::default();
        };
        let mut inspection = self.inspection(document, function);
        let context = FunctionContext { module: &*document.module, state: function };
        let after_the_first = inspection.sections.len().min(1);
        let problems = problem::section(context, self.selection.first);
        let inlined = document.inlined_section(function, self.selection.first);
        if let Some(answers) = session.answers() {
            inspection
                .add_answers(&answers, self.selection.first.and_then(|it| function.target(it)));
        }
        inspection.sections.splice(after_the_first..after_the_first, problems);
        inspection.sections.extend(inlined);
        inspection
    }
}

impl Inspection {
    fn add_answers(&mut self, answers: &FunctionAnswers, selected: Option<Target>) {
        let Some(target) = selected else {
            let after_the_name = self.sections.len().min(1);
            self.sections.splice(after_the_name..after_the_name, summary::sections(answers));
            return;
        };
        self.subject = answers.about(target).map(|answer| answer.subject.clone());
        if let Some(around) = answers.loop_around(target)
            && let subject @ Subject::At { position, .. } = &around.answer.subject
            && self.subject.as_ref() != Some(subject)
        {
            let link =
                Piece::Subject(subject.clone(), format!("the loop at line {}", position.line));
            self.enclosing_loop = Some(prose!["In ", link, ": ", card::in_brief(around)]);
        }
    }
}

impl Inspect {
    fn inspection(&self, document: &Document, function: &FunctionState) -> Inspection {
        let view = format::of(&*document.module);
        let targets: Vec<_> = self.selection.spans().filter_map(|it| function.target(it)).collect();
        let Some(first) = self.selection.first.filter(|_| !targets.is_empty()) else {
            let mut sections = describe_function(document, function);
            view.inspect(function, self.selection.first, &mut sections);
            let selected = self.selection.first.and_then(|span| view.instruction_span(span));
            let ir_lines =
                selected.iter().map(|it| document.lines().position(it.start).0).collect();
            return Inspection { sections, ir_lines, ..Inspection::default() };
        };
        let context = FunctionContext { module: &*document.module, state: function };
        let mut sections = inspect::sections(context, first, self.selection.second);
        if document.module.conventions().is_machine_code {
            assembly::inspect::instruction(context, self.selection, &mut sections);
            return Inspection { sections, ..self.lines(document, function, &targets) };
        }
        let dependences = memory::explain(context, self.aliasing, self.selection);
        let about_memory = !dependences.is_empty();
        if let Some(selected) = sections.first_mut() {
            selected.items.splice(1..1, memory::summary(context, self.aliasing, first));
            sections.splice(1..1, dependences);
        }
        view.inspect(function, Some(first), &mut sections);
        Inspection { sections, about_memory, ..self.lines(document, function, &targets) }
    }

    fn lines(
        &self,
        document: &Document,
        function: &FunctionState,
        targets: &[Target],
    ) -> Inspection {
        let line_of = |span: Span| document.lines().position(span.start).0;
        let positions = targets.iter().filter_map(|target| function.source_position(target.op()?));
        let source_lines: Vec<_> = positions.map(|at| at.line).collect();
        let echoes: Vec<_> = (source_lines.iter().take(1))
            .flat_map(|&line| function.ops_of_line(line))
            .map(|(op, _)| function.span(Target::Op(op)))
            .filter(|&span| self.selection.spans().all(|selected| selected != span))
            .collect();
        Inspection {
            source_lines,
            ir_lines: targets.iter().map(|&target| line_of(function.span(target))).collect(),
            echo_lines: echoes.iter().copied().map(line_of).collect(),
            echoes,
            ..Inspection::default()
        }
    }
}

fn describe_function(document: &Document, function: &FunctionState) -> Vec<Section> {
    let symbol = document.module.symbols().get(function.index).map_or("", |symbol| &symbol.name);
    let label = Demangler::of(document.module.text()).label(symbol);
    let mangled = (label != symbol).then(|| Item::Aside(code(symbol).into()));
    let hints = match document.module.conventions().is_machine_code {
        true => [
            "Select an instruction, one of its registers, or a line of the source.",
            "An instruction shows where its values come from and go.",
        ],
        false => [
            "Select a row of the graph, a line of the IR or a line of the source.",
            "A load, a store or a call shows what it depends on, and why.",
        ],
    };
    vec![
        Section::new("Function", [Item::Line(code(label).into())].into_iter().chain(mangled)),
        Section::new("Nothing is selected", hints.map(|hint| Item::Aside(hint.into()))),
    ]
}
