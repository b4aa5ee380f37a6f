//! Functions, their parameters, and calls.

use std::rc::Rc;

use super::memref::View;
use super::types::{self, Datum, INDEX, MemRefType, MlirType, POINTER};
use super::{FUNCTIONS, Lowering, Operation, UNREADABLE, literals};
use crate::formats::mlir::lexer::{Cursor, MlirToken};
use crate::ir::{Name, Op, Value};
use crate::program::action::{Argument, IntegerOp, Stop};
use crate::program::builder::Lowered;
use crate::program::{Operand, Parameter, RoutineId, Type};
use crate::text::{Span, quoted};

/// The size that is suggested for a dynamic dimension. It is the number suggested for an integer.
const SUGGESTED_SIZE: i64 = 8;

impl<'a> Lowering<'a> {
    /// Lowers the function that a run starts at, and describes what the user gives it.
    pub(super) fn first_function(&mut self, routine: RoutineId, op: Op) -> Vec<Parameter> {
        let mut described = Vec::new();
        self.function(routine, op, |this, name, ty| match ty {
            MlirType::MemRef(ty) => this.given_memref(name, ty, &mut described),
            _ => {
                let parameter = this.parameter(name, ty)?;
                described.push(Parameter { name: name.to_owned(), ..Parameter::default() });
                Ok(parameter)
            }
        });
        described
    }

    pub(super) fn function(
        &mut self,
        routine: RoutineId,
        op: Op,
        mut parameter: impl FnMut(&mut Self, &str, MlirType) -> Lowered<Datum>,
    ) {
        let (code, ir) = (self.code, &self.code.ir);
        let Some((body, entry)) = ir.regions(op).first().and_then(|&it| Some((it, ir.entry(it)?)))
        else {
            return;
        };
        (self.values, self.labels, self.inboxes) = Default::default();
        self.builder
            .start_function(routine, Span { end: ir.region_span(body).start, ..ir.op_span(op) });
        for &value in ir.arguments(entry) {
            let name = code.value_name(value);
            match self.declared_type(value).and_then(|ty| parameter(self, name, ty)) {
                Ok(datum) => {
                    self.builder.show(ir.block_span(entry), name, &datum.shown());
                    self.values.insert(value, datum);
                }
                Err(unsupported) => return self.builder.unsupported(unsupported),
            }
        }
        let label = self.label(entry);
        self.builder.enter(label);
        self.builder.start_block(label);
        self.blocks(body, &mut |this, exit| {
            let result = match &exit.rest(0)[..] {
                [only] => only.clone(),
                all => {
                    this.builder.compose(Type::record(all.iter().map(|it| it.ty.clone())), all)?
                }
            };
            this.builder.ret(Some(result));
            Ok(())
        });
    }

    pub(super) fn takes_memref(&self, function: Op) -> bool {
        let ir = &self.code.ir;
        let entries = ir.regions(function).iter().filter_map(|&body| ir.entry(body));
        let mut parameters = entries.flat_map(|entry| ir.arguments(entry));
        parameters.any(|&it| matches!(self.declared_type(it), Ok(MlirType::MemRef(_))))
    }

    /// The type in `%argument: type`.
    fn declared_type(&self, argument: Value) -> Lowered<MlirType> {
        let Name::Written(name) = *self.code.ir.value_name(argument) else {
            return Err(UNREADABLE);
        };
        let colon =
            Cursor::new(self.aliases.text, Span::new(name.end as usize, self.aliases.text.len()));
        types::read(colon.ahead(), self.aliases)
    }

    pub(super) fn parameter(&mut self, _name: &str, ty: MlirType) -> Lowered<Datum> {
        let (ty, memref) = ty.split()?;
        Ok(Datum { operand: self.builder.parameter(ty)?, memref })
    }

    /// A user gives a memref as an array. Its length gives the first dynamic size of a contiguous
    /// memref, and each other one is a parameter after it.
    fn given_memref(
        &mut self,
        name: &str,
        ty: Rc<MemRefType>,
        described: &mut Vec<Parameter>,
    ) -> Lowered<Datum> {
        let builder = &mut self.builder;
        let base = builder.parameter(POINTER.into())?;
        let (pointee, length) = (Some(ty.element.clone()), suggested_length(&ty));
        described.push(Parameter { name: name.to_owned(), pointee, is_array: true, length });
        let measured = ty.sizes.iter().position(Option::is_none).filter(|_| ty.is_contiguous);
        let mut sizes = Vec::new();
        for (dimension, &size) in ty.sizes.iter().enumerate() {
            if size.is_none() && measured != Some(dimension) {
                described.push(Parameter {
                    name: format!("dim({name}, {dimension})"),
                    ..Parameter::default()
                });
                sizes.push(builder.parameter(INDEX.into())?);
            } else {
                sizes.push(builder.number(INDEX, size.unwrap_or(1))?);
            }
        }
        if let Some(dimension) = measured {
            let element = builder.number(INDEX, ty.element.bytes().cast_signed())?;
            let slice = sizes.iter().try_fold(element, |bytes, size| {
                builder.plain(IntegerOp::MULTIPLY, &bytes, size)
            })?;
            sizes[dimension] = builder.elements_from(&base, &slice)?;
        }
        View::over(builder, ty, &base, sizes)?.into_datum(builder)
    }

    /// `func` and `cf`, but for their terminators.
    pub(super) fn control(&mut self, operation: &Operation<'a>) -> Lowered<Vec<Datum>> {
        let symbol = operation.syntax.first_symbol().ok_or(UNREADABLE);
        match operation.name {
            "func.constant" => Ok(vec![self.function_address(symbol?)?.into()]),
            "func.call" => {
                let name = symbol?;
                if self.definition(name).is_none()
                    && self.runner_utility(name, &operation.inputs)?
                {
                    return Ok(Vec::new());
                }
                let callee = self.function_address(name)?;
                self.call(operation, &callee, 0)
            }
            "func.call_indirect" => self.call(operation, &operation.input(0)?.operand, 1),
            "cf.assert" => {
                let message = operation
                    .syntax
                    .find(|at| at.kind() == MlirToken::String)
                    .map(literals::string);
                let how = format!("the assertion {} fails", quoted(&message.unwrap_or_default()));
                self.builder.ensure(&operation.input(0)?.operand, Stop::Abort(how))?;
                Ok(Vec::new())
            }
            _ => Err(operation.unknown()),
        }
    }

    /// The function of this name, if it has a body.
    fn definition(&self, name: &str) -> Option<Op> {
        let (ir, op) = (&self.code.ir, self.symbol(name)?);
        let has_body = ir.regions(op).iter().any(|&region| ir.entry(region).is_some());
        Some(op).filter(|_| has_body && FUNCTIONS.contains(&ir.op_name(op)))
    }

    pub(super) fn function_address(&mut self, name: &str) -> Lowered {
        let address = match self.definition(name) {
            Some(op) if let Some(&known) = self.addresses.get(&op) => known,
            Some(op) => {
                let (routine, address) = self.builder.private_routine(name);
                self.pending.push((routine, op));
                self.addresses.insert(op, address);
                address
            }
            None => self.builder.routine(name).1,
        };
        self.builder.constant(POINTER, &address.into())
    }

    fn call(
        &mut self,
        operation: &Operation<'a>,
        callee: &Operand,
        first: usize,
    ) -> Lowered<Vec<Datum>> {
        let (written, count) =
            (operation.syntax.signature().types, self.code.ir.results(operation.op).len());
        let results = written[written.len().saturating_sub(count)..]
            .iter()
            .map(|&at| types::read(at, self.aliases)?.split());
        let (types, memrefs): (Vec<_>, Vec<_>) = results.collect::<Lowered<_>>()?;
        let arguments = operation.rest(first).into_iter().map(Argument::from).collect();
        let results = match &types[..] {
            [only] => vec![self.builder.call(callee, arguments, only.clone(), None)?],
            _ => self.builder.call(callee, arguments, Type::record(types), None)?.parts(),
        };
        Ok(results
            .into_iter()
            .zip(memrefs)
            .map(|(operand, memref)| Datum { operand, memref })
            .collect())
    }
}

/// The elements that a memref reaches. A plain list of any length leaves that to the interpreter.
fn suggested_length(ty: &MemRefType) -> Option<u64> {
    if ty.is_contiguous && ty.sizes == [None] {
        return None;
    }
    let (mut last, mut row) = (ty.offset.unwrap_or(0), 1_i64);
    for (size, stride) in ty.sizes.iter().zip(&ty.strides).rev() {
        let (size, stride) = (size.unwrap_or(SUGGESTED_SIZE), stride.unwrap_or(row));
        last = last.saturating_add((size - 1).max(0).saturating_mul(stride.max(0)));
        row = size.saturating_mul(stride);
    }
    Some(last.saturating_add(1).clamp(1, u32::MAX.into()).unsigned_abs())
}
