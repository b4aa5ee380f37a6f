//! What the inspector says of the selection, and which lines it lights in the editors.

use serde::{Deserialize, Serialize};

use super::{Document, Request, Session, Subject};
use crate::ir::{Block, Code, Op};
use crate::prose;
use crate::text::Span;
use crate::view::names::demangle;
use crate::view::panel::{Item, Piece, Prose, Section, code};
use crate::view::selection::{Selection, Target};

/// How many of a block's neighbours are named.
const NAMED: usize = 24;

/// Asks about the selection.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inspect {
    /// What is selected.
    pub selection: Selection,
}

/// All that the page shows of a selection, apart from the graph.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inspection {
    /// What the inspector says.
    pub sections: Vec<Section>,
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
        let (Some(document), Some(subject)) = (&session.document, &mut session.subject) else {
            return Inspection::default();
        };
        let targets: Vec<_> = self.selection.spans().filter_map(|it| subject.target(it)).collect();
        let sections = match targets.first() {
            Some(&Target::Op(op)) => vec![describe_op(subject, op)],
            Some(&Target::Block(block)) => describe_block(&subject.function.code, block),
            None => describe_function(document, subject),
        };
        Inspection { sections, ..self.lines(document, subject, &targets) }
    }
}

impl Inspect {
    fn lines(&self, document: &Document, subject: &Subject, targets: &[Target]) -> Inspection {
        let line_of = |span: Span| document.lines().position(span.start).0;
        let positions = targets.iter().filter_map(|target| subject.source_position(target.op()?));
        let source_lines: Vec<_> = positions.map(|at| at.line).collect();
        let echoes: Vec<_> = (source_lines.iter().take(1))
            .flat_map(|&line| subject.ops_of_line(line))
            .map(|(op, _)| subject.span(Target::Op(op)))
            .filter(|&span| self.selection.spans().all(|selected| selected != span))
            .collect();
        Inspection {
            sections: Vec::new(),
            source_lines,
            ir_lines: targets.iter().map(|&target| line_of(subject.span(target))).collect(),
            echo_lines: echoes.iter().copied().map(line_of).collect(),
            echoes,
        }
    }
}

fn describe_op(subject: &Subject, op: Op) -> Section {
    let text = subject.function.code.op_text(op);
    let has_regions = !subject.function.code.ir.regions(op).is_empty();
    let head = if has_regions { text.lines().next().unwrap_or(text) } else { text };
    let mut items = vec![Item::Line(code(head).into())];
    let positions = subject.notes.positions.get(&op).into_iter().flatten().filter(|at| at.line > 0);
    let places: Vec<_> = positions.map(|at| format!("{}:{}", at.file, at.line)).collect();
    if !places.is_empty() {
        items.push(Item::Aside(format!("From {}", places.join(", inlined at ")).into()));
    }
    Section::new("Selected", items)
}

fn describe_block(code: &Code, block: Block) -> Vec<Section> {
    let name = Piece::Code(code.block_name(block).to_owned());
    let size = match code.ir.ops(block).count() {
        1 => ", with 1 operation.".to_owned(),
        count => format!(", with {count} operations."),
    };
    let neighbours = [
        ("Comes from", name_blocks(code, code.ir.predecessors(block).collect())),
        ("Goes to", name_blocks(code, code.ir.successors(block).collect())),
    ];
    let neighbours = neighbours.into_iter().filter(|(_, names)| !names.0.is_empty());
    std::iter::once(Section::new("Selected", [Item::Line(prose!["Block ", name, size])]))
        .chain(neighbours.map(|(title, names)| Section::new(title, [Item::Line(names)])))
        .collect()
}

fn name_blocks(code: &Code, mut blocks: Vec<Block>) -> Prose {
    blocks.dedup();
    let anchor = |&block| Piece::Anchor(code.ir.block_span(block), code.block_name(block).into());
    let named = blocks.iter().take(NAMED).flat_map(|block| [", ".into(), anchor(block)]).skip(1);
    let more = (blocks.len() > NAMED).then(|| format!(" and {} more", blocks.len() - NAMED).into());
    Prose(named.chain(more).collect())
}

fn describe_function(document: &Document, subject: &Subject) -> Vec<Section> {
    let symbol = document.module.symbols().get(subject.index).map_or("", |symbol| &symbol.name);
    let label = demangle(symbol);
    let mangled = (label != symbol).then(|| Item::Aside(code(symbol).into()));
    let hints = [
        "Select a row of the graph, a line of the IR or a line of the source.",
        "A load, a store or a call shows what it depends on, and why.",
    ];
    vec![
        Section::new("Function", [Item::Line(code(label).into())].into_iter().chain(mangled)),
        Section::new("Nothing is selected", hints.map(|hint| Item::Aside(hint.into()))),
    ]
}
