//! What is said of SPIR-V alone: an instruction's words, function cards and the module's overview.
//!
//! Any instruction can be selected, by its span, also one that is no operation of the function on
//! screen: a type, a decoration, a line of another function.

mod card;
mod instruction;
mod operands;
mod overview;
mod types;

pub use self::overview::overview;
use super::panel::{Item, Piece, Prose, Section, code, commas, line};
use crate::analysis::Cfg;
use crate::analysis::constructs::{Construct, ConstructKind, constructs};
use crate::formats::Module;
use crate::formats::spirv::SpirvModule;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::program::{At, Program};
use crate::prose;
use crate::text::Span;
use crate::view::function::FunctionState;
use crate::view::selection::Target;

/// The longest list that is written out.
const LISTED: usize = 24;
/// The most rows that a table has.
const ROWS: usize = 500;

/// Adds to the sections that any format has for a selection. For nothing, or for an instruction
/// that is not in the graph, it replaces them.
pub fn inspect(
    module: &SpirvModule,
    function: &FunctionState,
    selected: Option<Span>,
    sections: &mut Vec<Section>,
) {
    let describer = SpirvDescriber { module };
    let Some((span, at)) = selected.and_then(|span| Some((span, module.instruction_at(span)?)))
    else {
        let header = module.instruction_at(function.function.code.ir.op_span(function.function.op));
        let function = header.and_then(|at| module.program().function_at(at));
        sections.splice(
            ..sections.len().min(1),
            function.into_iter().flat_map(|it| describer.card(it)),
        );
        return sections.retain(|section| !section.items.is_empty());
    };
    match function.target(span) {
        Some(target) => {
            sections.push(Section::new("Constructs", describer.constructs(function, target)))
        }
        None => {
            let text = shorten(span.of(module.text()), 400);
            let selected = [line(code(&*text)), Item::Term(text.to_string())];
            *sections = vec![Section::new("Selected", selected)];
            let function = module.program().function_at(at).filter(|it| it.range().start == at);
            sections.extend(function.into_iter().flat_map(|it| describer.card(it)));
            sections.push(Section::new("Uses", describer.uses(at)));
        }
    }
    sections.extend(describer.instruction(at));
    sections.retain(|section| !section.items.is_empty());
}

/// Puts a module into words.
#[derive(Clone, Copy)]
struct SpirvDescriber<'a> {
    module: &'a SpirvModule,
}

impl<'a> SpirvDescriber<'a> {
    fn program(self) -> &'a Program {
        self.module.program()
    }

    /// An id, which leads to its definition.
    fn id(self, id: Id) -> Piece {
        match self.program().defined_at(id) {
            Some(at) => Piece::Anchor(self.module.span(at), self.module.written(id)),
            None => code(self.module.written(id)),
        }
    }

    /// An instruction, which leads to itself.
    fn whole(self, at: At) -> Piece {
        let span = self.module.span(at);
        Piece::Anchor(span, shorten(span.of(self.module.text()), 90))
    }

    /// Some of an instruction's in-operands, which lead to it.
    fn operands(self, at: At, skip: usize, take: usize) -> Piece {
        let outs = usize::from(self.program().instructions()[at].result().is_some());
        let words = self.module.written_operands(at).skip(outs + skip).take(take);
        let words: Vec<_> = words.map(|(_, word)| word).collect();
        Piece::Anchor(self.module.span(at), shorten(&words.join(" "), 90))
    }

    /// A decoration, without what it is on.
    fn decoration(self, at: At) -> Piece {
        let is_member = self.program().instructions()[at].name().starts_with("OpMember");
        self.operands(at, 1 + usize::from(is_member), usize::MAX)
    }

    /// The constructs that a block, or an operation's block, is in or ends.
    fn constructs(self, function: &FunctionState, target: Target) -> Vec<Item> {
        let (code, ir) = (&function.function.code, &function.function.code.ir);
        let block = match target {
            Target::Block(block) => Some(block),
            Target::Op(op) => {
                ir.block_of(op).filter(|_| function.notes.merges.iter().any(|it| it.op == op))
            }
        };
        let cfg = Cfg::new(ir, function.function.body);
        let Some(node) = block.and_then(|block| cfg.node(block)) else { return Vec::new() };
        let anchor = |block| Piece::Anchor(ir.block_span(block), code.block_name(block).into());
        let tell = |it: &Construct| {
            let (kind, first, merge) = (it.kind.name(), it.nodes[0], it.declared.merge);
            let ending = match (it.kind, it.declared.continues) {
                (ConstructKind::Continue, _) => Prose::default(),
                (_, Some(next)) => {
                    prose![", which continues at ", anchor(next), " and merges at ", anchor(merge)]
                }
                (_, None) => prose![", which merges at ", anchor(merge)],
            };
            let first_block = anchor(cfg.block(first));
            Some(line(if first == node {
                prose![format!("It starts a {kind} construct"), ending, "."]
            } else if it.nodes.contains(&node) {
                prose![format!("It is in the {kind} construct of "), first_block, ending, "."]
            } else if block == Some(merge) && it.kind != ConstructKind::Continue {
                prose![format!("The {kind} construct of "), first_block, " merges here."]
            } else {
                return None;
            }))
        };
        constructs(ir, &cfg, &function.notes.merges).iter().rev().filter_map(tell).collect()
    }
}

fn table(headings: &[&str], mut rows: impl Iterator<Item = Vec<Prose>>) -> Item {
    let mut shown: Vec<_> = rows.by_ref().take(ROWS).collect();
    shown.extend(rows.next().map(|_| vec!["and more".into()]));
    Item::Table(headings.iter().map(|&heading| heading.into()).collect(), shown)
}

/// Pieces with commas between them.
fn joined(pieces: impl Iterator<Item = Piece>) -> Prose {
    commas(pieces, 4 * LISTED)
}

/// The start of a text's first line.
fn shorten(text: &str, bytes: usize) -> String {
    let kept = text[..text.floor_char_boundary(bytes)].lines().next().unwrap_or_default();
    if kept.len() < text.len() { format!("{kept}…") } else { kept.into() }
}
