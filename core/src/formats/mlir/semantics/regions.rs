//! The operations with regions, but for counted loops.
//!
//! Their jumps are the edges that the Graph view draws: from the operation and from each terminator,
//! to a region's entry or to what follows the operation.

use super::blocks::Way;
use super::types::{Datum, INDEX};
use super::{Lowering, Operation, UNREADABLE};
use crate::formats::mlir::meaning::switch_cases;
use crate::ir::{Op, Region};
use crate::program::action::{Action, Manner};
use crate::program::builder::{Label, Lowered, Unsupported};

impl<'a> Lowering<'a> {
    pub(super) fn nested(&mut self, operation: &Operation<'a>) -> Lowered<()> {
        let (regions, after) = (self.code.ir.regions(operation.op), self.label_after(operation.op));
        match (operation.name, regions) {
            (
                "scf.for" | "affine.for" | "scf.parallel" | "affine.parallel" | "scf.forall",
                &[body],
            ) => {
                self.counted_loop(operation, body, after)?;
            }
            ("scf.while", &[before, body]) => self.while_loop(operation, [before, body], after)?,
            ("scf.if" | "affine.if", _) => self.conditional(operation, regions, after)?,
            ("scf.index_switch", _) => {
                let (cases, mut ways) =
                    (switch_cases(operation.syntax, &self.code.ir, regions), Vec::new());
                for (case, &region) in cases.into_iter().zip(regions) {
                    ways.push((case, self.way_into(region, Vec::new())?));
                }
                self.switch(&operation.input(0)?.operand, ways)?;
                regions.iter().try_for_each(|&region| self.arm(region, after))?;
            }
            ("scf.execute_region", &[body]) => {
                self.way_into(body, Vec::new()).and_then(|way| self.jump(way))?;
                self.arm(body, after)?;
            }
            ("memref.alloca_scope", &[body]) => self.stack_scope(body, after)?,
            ("memref.generic_atomic_rmw", &[body]) => self.atomic_region(operation, body, after)?,
            _ => return Err(operation.unknown()),
        }
        self.go_on_after(operation.op, after)
    }

    /// What follows an operation is a piece of its own block.
    pub(super) fn label_after(&mut self, op: Op) -> Label {
        let ir = &self.code.ir;
        self.builder.label(ir.block_of(op).map(|block| ir.block_span(block)))
    }

    pub(super) fn go_on_after(&mut self, op: Op, after: Label) -> Lowered<()> {
        let ir = &self.code.ir;
        self.arrive(after, ir.op_span(op), ir.results(op)).map(drop)
    }

    /// A region that passes what it yields to a label.
    pub(super) fn arm(&mut self, region: Region, label: Label) -> Lowered<()> {
        self.region(region, &mut |this, exit| this.jump(Way { label, values: exit.inputs.clone() }))
    }

    fn conditional(
        &mut self,
        operation: &Operation<'a>,
        regions: &[Region],
        after: Label,
    ) -> Lowered<()> {
        let condition = match operation.name {
            "affine.if" => self.is_in_set(operation)?,
            _ => operation.input(0)?.operand.clone(),
        };
        let arms = [0, 1].map(|index| {
            regions.get(index).copied().filter(|&it| self.code.ir.entry(it).is_some())
        });
        let [yes, no] = arms.map(|arm| match arm {
            Some(region) => self.way_into(region, Vec::new()),
            None => Ok(Way { label: after, values: Vec::new() }),
        });
        self.branch(&condition, &yes?, &no?)?;
        arms.into_iter().flatten().try_for_each(|region| self.arm(region, after))
    }

    fn while_loop(
        &mut self,
        operation: &Operation<'a>,
        [before, body]: [Region; 2],
        after: Label,
    ) -> Lowered<()> {
        let first = self.way_into(before, operation.inputs.clone())?;
        let again = first.label;
        self.jump(first)?;
        self.region(before, &mut |this, exit| {
            let (condition, values) = exit.inputs.split_first().ok_or(UNREADABLE)?;
            let onward = this.way_into(body, values.to_vec())?;
            this.branch(&condition.operand, &onward, &Way { label: after, values: values.to_vec() })
        })?;
        // If nothing leads into the body, nothing leads past it either.
        self.arm(body, again)
    }

    fn stack_scope(&mut self, body: Region, after: Label) -> Lowered<()> {
        let token = self.builder.fresh(INDEX)?.at;
        self.builder.emit(Action::SaveStack { to: token });
        self.way_into(body, Vec::new()).and_then(|way| self.jump(way))?;
        self.region(body, &mut |this, exit| {
            this.builder.emit(Action::RestoreStack { from: token });
            this.jump(Way { label: after, values: exit.inputs.clone() })
        })
    }

    /// It gives the value that was there before, as its lowering to LLVM does.
    fn atomic_region(
        &mut self,
        operation: &Operation<'a>,
        body: Region,
        after: Label,
    ) -> Lowered<()> {
        let view = operation.input(0)?.view()?;
        let address = view.address(&mut self.builder, &operation.rest(1))?;
        let old =
            Datum::from(self.builder.load(&address, view.ty.element.clone(), Manner::default())?);
        self.way_into(body, vec![old.clone()]).and_then(|way| self.jump(way))?;
        self.region(body, &mut |this, exit| {
            let new = exit
                .inputs
                .first()
                .filter(|new| new.has_type_of(&old))
                .ok_or(Unsupported::ILL_TYPED)?;
            this.builder.store(&address, &new.operand, Manner::default())?;
            this.jump(Way { label: after, values: vec![old.clone()] })
        })
    }
}
