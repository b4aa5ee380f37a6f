//! The rules of structure that all three formats share.
//!
//! Each block ends in its one terminator, each use is dominated by its definition, and each edge
//! gives its target's arguments and phis their values. Types are not checked, nor the rules of any
//! one operation. An operation that the format does not know is taken to be valid.

use super::Dominance;
use crate::ir::meaning::{Destination, Traits};
use crate::ir::{Block, Code, Definition, Edge, Function, Op, Value};

/// A broken rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The block does not end in a terminator.
    NoTerminator(Block),
    /// The terminator is not the last of its block.
    EarlyTerminator(Op),
    /// The operation takes a value whose definition has been erased.
    Undefined(Op, Value),
    /// The operation takes a value that is not defined on every path to it.
    NotDominated(Op, Value),
    /// The edge leads to a block that is not in its region.
    NoTarget(Edge),
    /// The edge leads to its region's entry.
    IntoEntry(Edge),
    /// The edge passes more or fewer values than its target has arguments.
    ArgumentCount(Edge),
    /// The operation leaves its region with fewer values than are expected there.
    YieldCount(Op),
    /// The phi comes after an operation that is none.
    LatePhi(Op),
    /// The phi has no value for this predecessor.
    PhiLacks(Op, Block),
    /// The phi has a value for this block, which is no predecessor.
    PhiNonPredecessor(Op, Block),
}

/// Every broken rule in the function, in the order of its regions.
pub fn verify(function: &Function) -> Vec<Fault> {
    let code = &*function.code;
    let mut verifier = Verifier { code, dominance: Dominance::new(code), faults: Vec::new() };
    for region in code.ir.nested_regions(function.op) {
        code.ir.blocks(region).for_each(|block| verifier.block(block));
    }
    verifier.faults
}

struct Verifier<'a> {
    code: &'a Code,
    dominance: Dominance<'a>,
    faults: Vec<Fault>,
}

impl<'a> Verifier<'a> {
    fn require(&mut self, holds: bool, fault: Fault) {
        if !holds && self.faults.last() != Some(&fault) {
            self.faults.push(fault);
        }
    }

    fn block(&mut self, block: Block) {
        let Code { ir, meaning, .. } = self.code;
        let mut may_be_phi = true;
        for op in ir.ops(block) {
            if let Some(incoming) = self.code.phi(op) {
                self.require(may_be_phi, Fault::LatePhi(op));
                self.phi(op, block, incoming);
            } else {
                may_be_phi = false;
                ir.all_uses_by(op).for_each(|place| self.used(op, ir.used(place), op));
            }
            let is_last = ir.next_op(op).is_none();
            self.require(is_last || !self.code.is_terminator(op), Fault::EarlyTerminator(op));
            ir.edges(op).iter().for_each(|&edge| self.edge(op, block, edge));
            self.yields(op);
        }
        let is_foreign = |op| meaning.traits[op].contains(Traits::FOREIGN);
        let is_free = |owner| is_foreign(owner) || meaning.traits[owner].contains(Traits::GRAPH);
        let ends =
            ir.terminator(block).is_some_and(|op| self.code.is_terminator(op) || is_foreign(op));
        self.require(ends || ir.parent_op(block).is_some_and(is_free), Fault::NoTerminator(block));
    }

    /// Checks a value that `user` takes, and that has to be there by the time of `at`.
    fn used(&mut self, user: Op, value: Value, at: Op) {
        let ir = &self.code.ir;
        let exists = match ir.definition(value) {
            Definition::Result(op) => ir.block_of(op).is_some(),
            Definition::Argument(block) => ir.arguments(block).contains(&value),
            Definition::Outside => true,
        };
        self.require(exists, Fault::Undefined(user, value));
        // A phi may take the result of the very terminator that leads to it.
        let comes_along = user != at && ir.defining_op(value) == Some(at);
        let is_there = !exists || comes_along || self.dominance.is_available(value, at);
        self.require(is_there, Fault::NotDominated(user, value));
    }

    fn phi(&mut self, op: Op, block: Block, incoming: &[(Block, Value)]) {
        let ir = &self.code.ir;
        let mut listed: Vec<Block> = incoming.iter().map(|entry| entry.0).collect();
        let mut predecessors: Vec<Block> = ir.predecessors(block).collect();
        listed.sort();
        predecessors.sort();
        for &from in &predecessors {
            self.require(listed.binary_search(&from).is_ok(), Fault::PhiLacks(op, from));
        }
        for &(from, value) in incoming {
            match ir.terminator(from).filter(|_| predecessors.binary_search(&from).is_ok()) {
                Some(end) => self.used(op, value, end),
                None => self.require(false, Fault::PhiNonPredecessor(op, from)),
            }
        }
    }

    fn edge(&mut self, op: Op, block: Block, edge: Edge) {
        let Code { ir, meaning, .. } = self.code;
        let target = ir.target(edge);
        self.require(ir.region_of(target) == ir.region_of(block), Fault::NoTarget(edge));
        self.require(!ir.is_entry(target), Fault::IntoEntry(edge));
        let fits = ir.edge_arguments(edge).len() == ir.arguments(target).len();
        let is_unsure = meaning.traits[op].contains(Traits::FOREIGN) || ir.is_entry(target);
        self.require(fits || is_unsure, Fault::ArgumentCount(edge));
    }

    /// Checks that what leaves `owner`'s regions gives all of its results.
    fn yields(&mut self, owner: Op) {
        let Code { ir, meaning, .. } = self.code;
        let flow = meaning.flows.get(&owner).filter(|flow| flow.yields);
        let jumps = flow.into_iter().flat_map(|flow| &flow.jumps);
        for exit in jumps.filter(|jump| jump.to == Destination::After && jump.from != owner) {
            self.require(
                exit.passes.len() == ir.results(owner).len(),
                Fault::YieldCount(exit.from),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    fn function(text: &str) -> Function {
        crate::formats::open(text.into()).unwrap().function(0).unwrap()
    }

    /// Compares the kinds of the faults.
    #[track_caller]
    fn check(function: &Function, expected: &[&str]) {
        let faults: Vec<String> = verify(function).iter().map(|each| format!("{each:?}")).collect();
        let kinds: Vec<&str> = faults.iter().filter_map(|each| each.split('(').next()).collect();
        assert_eq!(kinds, expected);
    }

    #[test]
    fn dominance_reaches_into_regions_and_graphs_have_no_order() {
        let with = |body: &str| function(&format!("func.func @f(%c: i1) {{\n{body}\nreturn }}"));
        check(&with("%a = arith.andi %c, %c\nscf.if %c { scf.if %a {} }"), &[]);
        check(&with("scf.if %c { scf.if %a {} }\n%a = arith.andi %c, %c"), &["NotDominated"]);
        check(&with("%a = scf.execute_region { scf.yield %a }"), &["NotDominated"]);
        check(&with("my.graph {\n%a = my.not %b\n%b = my.not %a\n}"), &[]);
        check(
            &with("cf.cond_br %c, ^a, ^b\n^a:\n%v = my.v\ncf.br ^b\n^b:\nmy.use %v"),
            &["NotDominated"],
        );
    }

    #[test]
    fn terminators_and_what_they_pass() {
        check(&function("func.func @f() { %a = arith.constant 1 : i32 }"), &["NoTerminator"]);
        check(&function("func.func @f() { return\n return }"), &["EarlyTerminator"]);
        check(&function("func.func @f() { cf.br ^a\n^a(%x: i1):\nreturn }"), &["ArgumentCount"]);
        check(&function("func.func @f() { ^a:\ncf.br ^a }"), &["IntoEntry"]);
    }

    #[test]
    fn phis_and_erased_definitions() {
        let text = "define i32 @f(i1 %c) {
            a: %x = add i32 1, 2
               br i1 %c, label %b, label %j
            b: br label %j
            j: %p = phi i32 [ %x, %a ], [ 0, %b ]
               unreachable
            }";
        check(&function(text), &[]);
        check(&function(&text.replace("0, %b", "0, %j")), &["PhiLacks", "PhiNonPredecessor"]);
        let mut erased = function(text);
        let ir = &mut Rc::make_mut(&mut erased.code).ir;
        let first = ir.children(erased.op).next().unwrap();
        ir.erase_op(first);
        check(&erased, &["Undefined"]);
    }
}
