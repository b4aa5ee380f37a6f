use std::collections::BTreeSet;
use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::formats::Module;
use crate::formats::mlir::MlirModule;
use crate::ir::{Block, Code, Condition, Ir, Name, Op, Value};
use crate::text::Span;

const TEXT: &str = "func.func @f(%c: i1, %x: i32) {
  %a = t.a %x
  t.outer {
    t.inner { %b = t.b %a }
    t.c
  }
  cf.cond_br %c, ^left(%a : i32), ^left(%x : i32)
^left(%y: i32):
  %d = t.a %y
  cf.br ^exit(%d, %y : i32, i32)
^exit(%p: i32, %q: i32):
  return %q : i32
}";

fn read() -> (Code, [Block; 3]) {
    let function = MlirModule::open(TEXT.to_owned()).function(0).unwrap();
    let blocks: Vec<Block> = function.code.ir.blocks(function.body).collect();
    (Code::clone(&function.code), blocks.try_into().unwrap())
}

fn find(ir: &Ir, block: Block, name: &str) -> Op {
    ir.nested_ops(block).into_iter().find(|&op| ir.op_name(op) == name).unwrap()
}

#[test]
fn two_edges_from_one_block_are_not_one_predecessor() {
    let (Code { ir, .. }, [entry, left, exit]) = read();
    assert_eq!(
        [entry, left, exit].map(|block| ir.single_predecessor(block)),
        [None, None, Some(left)]
    );
    assert!(ir.edges_into(left).map(|edge| ir.successor_index(edge)).eq([Some(0), Some(1)]));
}

#[test]
fn a_nested_operation_has_an_ancestor_in_the_blocks_around_it() {
    let (Code { ir, .. }, [entry, left, _]) = read();
    let inner = find(&ir, entry, "t.b");
    assert_eq!(ir.ancestor_in(entry, inner), Some(find(&ir, entry, "t.outer")));
    assert_eq!(ir.ancestor_in(left, inner), None);
}

#[test]
fn a_walk_is_post_order_and_survives_erasing() {
    let (Code { mut ir, .. }, [entry, ..]) = read();
    let (doomed, mut seen) = (find(&ir, entry, "t.c"), Vec::new());
    let end = ir.walk(entry, |ir, op| {
        seen.push(ir.op_name(op).to_owned());
        [op, doomed].into_iter().for_each(|each| ir.erase_op(each));
        if ir.op_name(op) == "t.outer" { ControlFlow::Break(op) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(seen, ["t.a", "t.b", "t.inner", "t.outer"]);
    assert!(end.is_break() && ir.ops(entry).count() == 1);
}

#[test]
fn a_range_ends_before_its_end() {
    let (Code { mut ir, .. }, [entry, ..]) = read();
    let mut count = 0;
    let _ = ir.walk_range::<()>(find(&ir, entry, "t.outer"), ir.terminator(entry), |_, _| {
        count += 1;
        ControlFlow::Continue(())
    });
    assert_eq!(count, 4);
}

#[test]
fn dropping_references_and_uses() {
    let (mut code, [entry, left, exit]) = read();
    code.ir.drop_defined_value_uses(entry);
    assert!(code.ir.arguments(entry).iter().all(|&value| code.ir.uses(value).next().is_none()));
    code.ir.drop_references(left);
    assert_eq!(code.ir.predecessors(exit).count(), 0);
    assert_eq!(code.display_block(left).to_string(), "^left(%y):\n  %d = t.a\n  cf.br\n");
}

/// The blocks that are in the function, at any depth, and their operations.
fn contents(ir: &Ir, root: Op) -> (Vec<Block>, Vec<Op>) {
    let blocks: Vec<_> = ir.nested_regions(root).flat_map(|region| ir.blocks(region)).collect();
    let ops = blocks.iter().flat_map(|&block| ir.ops(block)).collect();
    (blocks, ops)
}

fn edit(ir: &mut Ir, root: Op, (kind, a, b): (u8, usize, usize)) -> Option<()> {
    let (blocks, ops) = contents(ir, root);
    let values: Vec<Value> = ir.values().collect();
    let (block, other) = (*blocks.get(a % blocks.len().max(1))?, blocks[b % blocks.len()]);
    let (op, value) = (ops.get(b % ops.len().max(1)).copied(), values[b % values.len()]);
    let is_inside = |ir: &Ir, block, op| {
        ir.parent_op(block).is_some_and(|parent| ir.ancestors(parent).any(|each| each == op))
    };
    let spot = ir.ops(block).nth(a % 3);
    match kind {
        0..3 => {
            let new = ir.new_op("t.new", Span::default());
            ir.add_operand(new, value);
            let edge = ir.add_edge(new, other, Condition::Always);
            ir.add_edge_argument(edge, value);
            ir.place_op(new, block, spot);
        }
        3 | 4 if !is_inside(ir, block, op?) => ir.place_op(op?, block, spot),
        5 => ir.erase_nested(op?),
        6 => _ = ir.split_block(op?),
        7 if ir.region_of(block) == ir.region_of(other) => ir.place_block_before(block, other),
        8 => ir.erase_block(block),
        9 => ir.clear_block(block),
        10 => _ = ir.append_argument(block, Name::None, |_, _| Some(value)),
        11 => _ = ir.erase_argument(block, b % 2, a % 2 == 0),
        12 => ir.drop_references(block),
        13 => ir.drop_defined_value_uses(block),
        14 => ir.retarget(*ir.edges(op?).first()?, block),
        _ => ir.replace_uses(values[a % values.len()], value),
    }
    Some(())
}

/// Compares the lists that the IR keeps with what a walk over all of it finds.
fn assert_consistent(ir: &Ir, root: Op) {
    let (blocks, ops) = contents(ir, root);
    for &block in &blocks {
        let inside: Vec<Op> = ir.ops(block).collect();
        assert!(ir.ops(block).rev().eq(inside.iter().rev().copied()));
        assert!(inside.iter().all(|&op| ir.block_of(op) == Some(block)));
        assert!(inside.windows(2).all(|pair| ir.precedes(pair[0], pair[1])));
    }
    let taken = ops.iter().flat_map(|&op| ir.all_uses_by(op).map(move |at| (ir.used(at), at, op)));
    let listed =
        ir.values().flat_map(|value| ir.uses(value).map(move |at| (value, at, ir.user(at))));
    assert_eq!(taken.collect::<BTreeSet<_>>(), listed.collect());
    let leaving = ops.iter().flat_map(|&op| ir.edges(op)).map(|&edge| (ir.target(edge), edge));
    let entering = ir.blocks.keys().flat_map(|to| ir.edges_into(to).map(move |edge| (to, edge)));
    assert_eq!(leaving.collect::<BTreeSet<_>>(), entering.collect());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_edits_keep_use_lists_and_order_consistent(
        edits in prop::collection::vec((0..16_u8, 0..1000_usize, 0..1000_usize), 1..40),
    ) {
        let (Code { mut ir, .. }, [entry, ..]) = read();
        let root = ir.parent_op(entry).unwrap();
        for each in edits {
            edit(&mut ir, root, each);
            assert_consistent(&ir, root);
        }
    }
}
