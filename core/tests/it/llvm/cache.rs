//! Remembered answers are the answers of a fresh analysis, whatever was asked or edited before.

use std::rc::Rc;

use cutaway_core::analysis::memdep::{Dependence, Dependences, Invalidated, MemoryDependence};
use cutaway_core::analysis::{Body, Cfg};
use cutaway_core::ir::meaning::Origin;
use cutaway_core::ir::{Block, Code, Op, Value};

use super::random::{self, Dice};

struct Editor {
    code: Code,
    cfg: Cfg,
    analysis: MemoryDependence,
}

impl Editor {
    fn new(text: &str) -> Self {
        let function = super::open(text).function(0).unwrap();
        assert_eq!(function.code.diagnostics, []);
        let cfg = Cfg::new(&function.code.ir, function.body);
        Self {
            code: Rc::unwrap_or_clone(function.code),
            cfg,
            analysis: MemoryDependence::default(),
        }
    }

    fn queries(&self) -> Vec<Op> {
        Dependences::queries(Body::new(&self.code.ir, &self.code.meaning, &self.cfg)).collect()
    }

    /// The findings of the analysis that remembers, which must be those of a new one.
    fn ask(&mut self, op: Op) -> Vec<(Block, Dependence, Option<Value>)> {
        let body = Body::new(&self.code.ir, &self.code.meaning, &self.cfg);
        let [remembered, fresh] =
            [&mut self.analysis, &mut MemoryDependence::default()].map(|analysis| {
                let findings = analysis.on(body).of(op).findings.into_iter();
                // An address that translation made up has a number that depends on what came before.
                findings
                    .map(|each| {
                        (each.block, each.dependence, each.address.filter(|&it| body.has(it)))
                    })
                    .collect::<Vec<_>>()
            });
        assert_eq!(remembered, fresh, "of `{}` in\n{}", self.code.op_text(op), self.code.text);
        remembered
    }

    fn erase(&mut self, op: Op) -> Invalidated {
        self.analysis.erase(&mut self.code.ir, &self.code.meaning, &self.cfg, op)
    }

    /// The operations that nothing depends on for a value.
    fn erasable(&self) -> Vec<Op> {
        let ir = &self.code.ir;
        let ops = self.cfg.blocks().iter().flat_map(|&block| ir.ops(block).rev().skip(1));
        let is_free = |&value: &Value| {
            ir.uses(value).next().is_none()
                && !matches!(self.code.meaning.origins[value], Origin::Phi(_))
        };
        ops.filter(|&op| ir.results(op).iter().all(is_free)).collect()
    }

    fn sink(&mut self, op: Op) {
        let block = self.code.ir.block_of(op).unwrap();
        self.code.ir.place_op(op, block, self.code.ir.terminator(block));
        self.analysis
            .invalidate_block(Body::new(&self.code.ir, &self.code.meaning, &self.cfg), block);
    }
}

#[test]
fn after_any_edits_and_in_any_order() {
    let mut resumed = 0;
    for seed in 0..300 {
        let (mut editor, mut dice) = (Editor::new(&random::module(seed..seed + 1)), Dice(!seed));
        for _ in 0..80 {
            let (queries, erasable) = (editor.queries(), editor.erasable());
            if queries.is_empty() || erasable.is_empty() {
                break;
            }
            let (query, victim) =
                (queries[dice.below(queries.len())], erasable[dice.below(erasable.len())]);
            match dice.below(32) {
                0..4 if let Invalidated::Dirty(dirty) = editor.erase(victim) => {
                    resumed += dirty.len()
                }
                0..4 => {}
                4 => editor.sink(victim),
                5 if let Some(access) = editor.code.meaning.effects[query].access() => {
                    editor.analysis.invalidate_pointer(access.location.pointer);
                }
                _ => _ = editor.ask(query),
            }
        }
    }
    assert!(resumed > 500, "only {resumed} scans were left dirty, so the test shows little");
}

#[test]
fn a_dirty_scan_resumes_where_it_stopped() {
    let passed = "store i32 0, ptr %other\n".repeat(20);
    let mut editor = Editor::new(&format!(
        "define void @f(ptr %p, ptr noalias %other) {{
           store i32 1, ptr %p\n store i32 2, ptr %p\n {passed} load i32, ptr %p\n ret void }}"
    ));
    let [first, second, .., load] = editor.queries()[..] else { panic!() };
    assert_eq!(editor.ask(load)[0].1, Dependence::Def(second));
    editor.ask(load);
    assert_eq!(editor.analysis.examined(), 21);

    assert!(matches!(editor.erase(second), Invalidated::Dirty(dirty) if dirty.len() == 1));
    assert_eq!(editor.ask(load)[0].1, Dependence::Def(first));
    assert_eq!(editor.analysis.examined(), 22);

    editor.analysis.invalidate_predecessors();
    editor.ask(load);
    assert_eq!(editor.analysis.examined(), 43);
}

#[test]
fn erasing_can_bring_a_store_within_the_scan_limit() {
    let padding = "add i32 1, 1\n".repeat(99);
    let mut editor = Editor::new(&format!(
        "define void @f(ptr %p) {{ store i32 1, ptr %p\n {padding} load i32, ptr %p\n ret void }}"
    ));
    let [store, load] = editor.queries()[..] else { panic!() };
    assert_eq!(editor.ask(load)[0].1, Dependence::Unknown);
    editor.erase(editor.code.ir.next_op(store).unwrap());
    assert_eq!(editor.ask(load)[0].1, Dependence::Def(store));
}

#[test]
fn erasing_an_escape_changes_answers_elsewhere() {
    let mut editor = Editor::new(
        "define void @f() {
           %v = alloca i32\n call void @keep(ptr %v)\n store i32 1, ptr %v\n call void @any()
           load i32, ptr %v\n ret void }",
    );
    let [keep, store, any, load] = editor.queries()[..] else { panic!() };
    assert_eq!(editor.ask(load)[0].1, Dependence::Clobber(any));
    assert_eq!(editor.erase(keep), Invalidated::Everything);
    assert_eq!(editor.ask(load)[0].1, Dependence::Def(store));
}
