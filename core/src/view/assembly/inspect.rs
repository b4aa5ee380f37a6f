//! What the inspector says of an instruction: what it does, and where its registers lead.

use super::registers::{Chain, Registers};
use super::spills::SpillKind;
use crate::formats::assembly::AssemblyModule;
use crate::ir::Op;
use crate::machine::reaching::Relation;
use crate::machine::{AccessKind, Machine};
use crate::prose;
use crate::text::Span;
use crate::view::graph::FunctionContext;
use crate::view::panel::{Item, Piece, Prose, Section, code, count, folded, line};
use crate::view::selection::Selection;

/// How many definitions or uses of one register are listed before the rest are folded away.
const LISTED: usize = 6;

/// Adds to the sections that any operation has, of which the first says what is selected.
pub fn instruction(context: FunctionContext, selection: Selection, sections: &mut Vec<Section>) {
    let Some(op) = selection.first.and_then(|span| context.op_at(span)) else { return };
    let is_edge = selection.second.is_some_and(|second| {
        context
            .ir()
            .edges(op)
            .iter()
            .any(|&it| context.ir().block_span(context.ir().target(it)) == second)
    });
    let Some(selected) = sections.first_mut().filter(|_| !is_edge) else { return };
    // The glossary is of IR, whose `add` and `ret` are not these.
    selected.items.retain(|item| !matches!(item, Item::Term(_)));
    let span = context.ir().op_span(op);
    let machine = Registers::of(context).and_then(|registers| registers.machine);
    if let Some(module) = context.module.downcast::<AssemblyModule>().filter(|_| !span.is_empty()) {
        let unknown = "Cutaway does not know what this instruction does with registers.";
        let said = match machine.and_then(|it| it.semantics(&module.words(span))) {
            Some(semantics) => line(semantics.sentence),
            None => Item::Aside(unknown.into()),
        };
        let spill = SpillKind::of(module, span).map(|kind| line(kind.sentence()));
        selected.items.splice(1..1, [said].into_iter().chain(spill));
    }

    let Some(registers) = Registers::of(context) else { return };
    let chains = registers.chains(op, selection.second);
    let mut items = Vec::from_iter(chains.iter().flat_map(|chain| describe(context, span, chain)));
    if items.is_empty() {
        return;
    }
    if selection.second.is_some_and(|second| registers.operand(op, second).is_some()) {
        items.push(Item::Aside(Piece::Anchor(span, "Show all of its registers".into()).into()));
    }
    if machine == Some(Machine::Amdgpu) {
        let lanes = " has turned off keep the values that they had before a write.";
        items.push(Item::Aside(prose!["The lanes that ", code("exec"), lanes]));
    }
    sections.insert(1, Section::new("Registers", items));
}

fn describe(context: FunctionContext, instruction: Span, chain: &Chain) -> Vec<Item> {
    let Chain { access, ends, includes_entry } = chain;
    let name = match access.span {
        Some(span) => Piece::Operand(instruction, span, access.name.clone()),
        None => code(&access.name),
    };
    let verb = match access.kind {
        AccessKind::Read => "Reads ",
        AccessKind::MayRead => "May pass on ",
        AccessKind::Write => "Writes ",
        AccessKind::MayWrite => "May write ",
        AccessKind::Clobber => "May change ",
    };
    let rest = match (access.kind.is_read(), ends.len(), includes_entry) {
        (true, 0, true) => ", as it was when the function was entered.".to_owned(),
        (true, 0, false) => ". No path from the entry leads here.".to_owned(),
        (true, _, true) => ", as it was when the function was entered, or from:".to_owned(),
        (true, _, false) => ", from:".to_owned(),
        (false, 0, _) => ", which nothing here reads.".to_owned(),
        (false, uses, _) => format!(", with {}:", count(uses, "use")),
    };
    let end = |&(op, relation): &(Op, Relation)| [Item::Aside(reached(context, op, relation))];
    let mut items = vec![line(prose![verb, name, rest])];
    items.extend(folded(ends.iter().map(end), LISTED));
    items
}

fn reached(context: FunctionContext, op: Op, relation: Relation) -> Prose {
    let remark = match relation {
        Relation::Does(AccessKind::Read | AccessKind::Write) => "",
        Relation::Does(AccessKind::MayRead) => ", if the signature says so",
        Relation::Does(AccessKind::MayWrite) => ", which may write it",
        Relation::Does(AccessKind::Clobber) => ", which may change it",
        Relation::Unknown => ", which is not known; the search ends there",
    };
    let text = context.line(op, false).text().to_owned();
    prose![Piece::Anchor(context.ir().op_span(op), text), remark]
}
