//! What debug instructions, merge instructions and branch weights tell a person about a function.

use rustc_hash::FxHashMap;
use spirv::Op as Opcode;

use crate::formats::spirv::SpirvModule;
use crate::formats::spirv::debug::{self, Attached};
use crate::formats::spirv::function::Function;
use crate::formats::spirv::ids::Id;
use crate::ir::{self, Block, Merge, Notes, Op, Value};

/// The notes of `lowered`, which was made from `source`.
pub fn read(module: &SpirvModule, source: Function<'_>, lowered: &ir::Function) -> Notes {
    let (program, ir) = (&module.program, &lowered.code.ir);
    let id_at = |span| program.instructions()[module.instruction_at(span)?].result();
    let labelled = |block| Some((id_at(ir.block_span(block))?, block));
    let blocks: FxHashMap<Id, Block> = ir.blocks(lowered.body).filter_map(labelled).collect();
    let ops = ir.blocks(lowered.body).flat_map(|block| ir.ops(block));
    let ops: FxHashMap<_, Op> = ops.map(|op| (ir.op_span(op), op)).collect();
    let parameters = ir.entry(lowered.body).map_or(&[][..], |entry| ir.arguments(entry));
    let mut values: FxHashMap<Id, Value> = source.parameters().zip(parameters.to_vec()).collect();

    let mut notes = Notes::default();
    for (at, attached) in Attached::throughout(program, source) {
        let Some(&op) = ops.get(&module.spans[at]) else { continue };
        let instruction = &program.instructions()[at];
        values.extend(instruction.result().zip(ir.result(op)));
        let positions = attached.positions(program);
        notes.positions.extend((!positions.is_empty()).then_some((op, positions)));
        match (instruction.opcode(), instruction.in_words()) {
            (Some(Opcode::FunctionCall), &[callee, ..]) => {
                notes.calls.extend(module.symbol_name(callee).map(|name| (op, name)));
            }
            (Some(Opcode::BranchConditional), &[_, _, _, yes, no]) if yes != no => {
                notes.likely.extend(ir.edges(op).get(usize::from(no > yes)));
            }
            (Some(Opcode::SelectionMerge | Opcode::LoopMerge), &[merge, second, ..]) => {
                let continues = blocks.get(&second).filter(|_| instruction.is(Opcode::LoopMerge));
                let merge = blocks.get(&merge).copied();
                notes.merges.extend(merge.map(|merge| Merge {
                    op,
                    merge,
                    continues: continues.copied(),
                }));
            }
            _ => {}
        }
    }
    for binding in debug::bindings(program, source) {
        let names = if binding.is_address { &mut notes.addresses } else { &mut notes.variables };
        names.extend(values.get(&binding.id).map(|&value| (value, binding.name)));
    }
    notes
}
