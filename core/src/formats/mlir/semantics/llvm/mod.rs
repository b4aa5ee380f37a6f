//! The common operations of the `llvm` dialect, and the casts that stand between it and the others
//! while a module is being converted.

mod globals;
pub mod types;

use super::maps::{Map, Term};
use super::memref::View;
use super::types::{Datum, MlirType};
use super::{Lowering, Operation, UNREADABLE};
use crate::formats::mlir::syntax::integers;
use crate::program::action::{
    Action, Allocation, Flags, FloatOp, Growing, IntegerOp, Manner, Sign,
};
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Cause, Constant, Operand, Space, Type};

/// The operations that do what one of `arith` or `math` does, where that has another name.
const EQUIVALENTS: [(&str, &str); 42] = [
    ("sdiv", "arith.divsi"),
    ("udiv", "arith.divui"),
    ("srem", "arith.remsi"),
    ("urem", "arith.remui"),
    ("lshr", "arith.shrui"),
    ("ashr", "arith.shrsi"),
    ("fadd", "arith.addf"),
    ("fsub", "arith.subf"),
    ("fmul", "arith.mulf"),
    ("fdiv", "arith.divf"),
    ("frem", "arith.remf"),
    ("fneg", "arith.negf"),
    ("icmp", "arith.cmpi"),
    ("fcmp", "arith.cmpf"),
    ("sext", "arith.extsi"),
    ("zext", "arith.extui"),
    ("trunc", "arith.trunci"),
    ("fpext", "arith.extf"),
    ("fptrunc", "arith.truncf"),
    ("ptrtoint", "arith.extui"),
    ("inttoptr", "arith.extui"),
    ("addrspacecast", "arith.bitcast"),
    ("mlir.poison", "ub.poison"),
    ("intr.smin", "arith.minsi"),
    ("intr.smax", "arith.maxsi"),
    ("intr.umin", "arith.minui"),
    ("intr.umax", "arith.maxui"),
    ("intr.abs", "math.absi"),
    ("intr.minimum", "arith.minimumf"),
    ("intr.maximum", "arith.maximumf"),
    ("intr.minnum", "arith.minnumf"),
    ("intr.maxnum", "arith.maxnumf"),
    ("intr.fmuladd", "math.fma"),
    ("intr.powi", "math.fpowi"),
    ("intr.memcpy", "memcpy"),
    ("intr.memmove", "memmove"),
    ("intr.memset", "memset"),
    ("mlir.constant", "arith.constant"),
    ("call", "func.call"),
    ("br", "cf.br"),
    ("cond_br", "cf.cond_br"),
    ("switch", "cf.switch"),
];

/// The name under which another dialect has an operation of this one, or else its own.
pub fn equivalent(name: &str) -> &str {
    let Some(verb) = name.strip_prefix("llvm.") else { return name };
    let known = EQUIVALENTS.iter().find(|pair| pair.0 == verb).map(|pair| pair.1);
    known.unwrap_or(if verb.starts_with("intr.") { verb } else { name })
}

/// In a list of constant indices, this stands for the next operand.
const DYNAMIC: i64 = i32::MIN as i64;

impl<'a> Lowering<'a> {
    pub(super) fn llvm(&mut self, operation: &Operation<'a>) -> Lowered<Vec<Datum>> {
        let (mut operands, syntax) = (operation.rest(0), operation.syntax);
        // Custom syntax has the new part before the whole.
        if operation.verb().starts_with("insert") && !syntax.is_generic() && operands.len() >= 2 {
            operands.swap(0, 1);
        }
        let builder = &mut self.builder;
        let result = match (operation.verb(), &operands[..]) {
            ("store", [value, pointer]) => {
                return builder.store(pointer, value, Manner::default()).map(|()| Vec::new());
            }
            ("intr.stackrestore", [token]) => {
                builder.emit(Action::RestoreStack { from: token.single()? });
                return Ok(Vec::new());
            }
            ("intr.stacksave", []) => {
                let token = builder.fresh(builder.pointer_type())?;
                builder.emit(Action::SaveStack { to: token.at });
                token
            }
            (verb @ ("intr.lifetime.start" | "intr.lifetime.end"), [pointer]) => {
                builder.emit(Action::Lifetime {
                    pointer: pointer.single()?,
                    starts: verb.ends_with("start"),
                });
                return Ok(Vec::new());
            }
            ("intr.is.fpclass", [value]) => {
                let classes = operation.attribute("bit")?.integer().ok_or(UNREADABLE)?;
                builder.float(FloatOp::Classify(classes as u16), Flags::empty(), &[value])?
            }
            (verb, [left, right]) if let Some((op, sign)) = checked(verb) => {
                let parts = [
                    builder.plain(IntegerOp::Wrapping(op), left, right)?,
                    builder.plain(IntegerOp::Overflows(op, sign), left, right)?,
                ];
                let ty = self.result_type(operation)?.plain()?;
                self.builder.compose(ty, &parts)?
            }
            ("freeze", [value]) => builder.freeze(value)?,
            ("extractvalue", [whole]) => member(operation, whole)?,
            ("insertvalue", [whole, part]) => {
                let result = builder.copy(whole)?;
                builder.assign(&member(operation, &result)?, part).map(|()| result)?
            }
            ("extractelement", [vector, index]) => builder.extract(vector, index)?,
            ("insertelement", [vector, element, index]) => {
                builder.insert(vector, element, index)?
            }
            ("shufflevector", [first, second]) => self.shuffle(operation, first, second)?,
            ("mlir.addressof", []) => self.address_of(operation, 0)?,
            ("alloca", [count]) => {
                let written = syntax
                    .attribute("elem_type")
                    .or_else(|| syntax.after("x"))
                    .ok_or(UNREADABLE)?;
                let element = super::types::read(written, self.aliases)?.plain()?;
                let (stride, align) = (types::stride(&element), types::alignment(&element) as u32);
                self.builder.allocate(
                    Allocation { space: Space::Stack, element, stride, align },
                    Some(count),
                )?
            }
            ("getelementptr", [base, dynamic @ ..]) => {
                self.element_address(operation, base, dynamic)?
            }
            (verb @ ("load" | "mlir.zero" | "mlir.undef"), _) => {
                let ty = self.result_type(operation)?.plain()?;
                match verb {
                    "load" => {
                        self.builder.load(&operation.input(0)?.operand, ty, Manner::default())?
                    }
                    "mlir.zero" => self.builder.constant(ty, &Constant::ZERO)?,
                    _ => self.builder.tainted(ty, Cause::UndefinedConstant)?,
                }
            }
            _ => return self.as_equivalent(operation),
        };
        Ok(vec![result.into()])
    }

    fn as_equivalent(&mut self, operation: &Operation<'a>) -> Lowered<Vec<Datum>> {
        let renamed = Operation {
            name: equivalent(operation.name),
            inputs: operation.inputs.clone(),
            ..*operation
        };
        match renamed.name {
            "func.call" if operation.syntax.first_symbol().is_none() => {
                self.control(&Operation { name: "func.call_indirect", ..renamed })
            }
            "func.call" => self.control(&renamed),
            name @ ("memcpy" | "memmove" | "memset") => {
                self.builder.call_named(name, &operation.rest(0), Type::void()).map(|_| Vec::new())
            }
            _ => self.arithmetic(&renamed),
        }
    }

    fn element_address(
        &mut self,
        operation: &Operation<'a>,
        base: &Operand,
        mut dynamic: &[Operand],
    ) -> Lowered {
        let syntax = operation.syntax;
        let (ty, map) = match syntax.attribute("elem_type") {
            Some(ty) => (
                super::types::read(ty, self.aliases)?,
                Map::with_holes(operation.attribute("rawConstantIndices")?, DYNAMIC),
            ),
            None => (
                self.result_type(operation)?,
                Map::inline(&mut syntax.find(|at| at.at(b'[')).ok_or(UNREADABLE)?)?,
            ),
        };
        let element = ty.plain()?;
        let mut ty =
            Type::Sequence { stride: types::stride(&element), element: element.into(), count: 0 };
        let flags = if syntax.find(|at| at.written().starts_with("inbounds")).is_some() {
            Flags::IN_BOUNDS
        } else {
            Flags::empty()
        };
        let mut address = base.clone();
        for (index, terms) in map.apply(&mut self.builder, &mut dynamic)?.iter().zip(&map.results) {
            (address, ty) = match (&ty, &terms[..]) {
                (Type::Sequence { element, stride, .. }, _) => (
                    self.builder.offset(&address, Some((index, *stride)), 0, flags)?,
                    Type::clone(element),
                ),
                (_, &[Term::Constant(field)])
                    if let Some((offset, field)) = ty.part(field as usize) =>
                {
                    (
                        self.builder.offset(&address, None, offset.cast_signed(), flags)?,
                        field.clone(),
                    )
                }
                _ => return Err(Unsupported::ILL_TYPED),
            };
        }
        Ok(address)
    }

    /// `builtin.unrealized_conversion_cast`, between a type and what it is converted to.
    pub(super) fn conversion_cast(&mut self, operation: &Operation<'a>) -> Lowered<Datum> {
        let [source] = &operation.inputs[..] else { return Err(operation.unknown()) };
        let (target, builder) = (self.result_type(operation)?, &mut self.builder);
        match (target, &source.memref) {
            (MlirType::Plain(ty), None) if ty == source.operand.ty => Ok(source.clone()),
            (MlirType::Plain(ty), Some(memref))
                if ty.words() == memref.descriptor().words() + 1 =>
            {
                let view = source.view()?;
                let base = view.base(builder)?;
                Ok(builder
                    .compose(
                        ty,
                        &[vec![base.clone(), base, view.offset], view.sizes, view.strides].concat(),
                    )?
                    .into())
            }
            (MlirType::MemRef(ty), None)
                if let [_, base, offset, lists @ ..] = &source.operand.parts()[..] =>
            {
                let [sizes, strides] =
                    [0, 1].map(|index| lists.get(index).map(Operand::parts).unwrap_or_default());
                let first =
                    builder.offset(base, Some((offset, ty.element.bytes())), 0, Flags::empty())?;
                View { ty, first, offset: offset.clone(), sizes, strides }.into_datum(builder)
            }
            _ => Err(operation.unknown()),
        }
    }
}

/// What an intrinsic such as `intr.sadd.with.overflow` computes.
fn checked(verb: &str) -> Option<(Growing, Sign)> {
    let (sign, op) =
        verb.strip_prefix("intr.")?.strip_suffix(".with.overflow")?.split_at_checked(1)?;
    let op = match op {
        "add" => Growing::Add,
        "sub" => Growing::Subtract,
        "mul" => Growing::Multiply,
        _ => return None,
    };
    Some((op, if sign == "s" { Sign::Signed } else { Sign::Unsigned }))
}

/// The part of a struct or an array that an operation's position names.
fn member(operation: &Operation<'_>, whole: &Operand) -> Lowered {
    let list =
        operation.syntax.attribute("position").or_else(|| operation.syntax.find(|at| at.at(b'[')));
    let part = |whole: Operand, index: i64| whole.part(index.try_into().ok()?);
    integers(list.ok_or(UNREADABLE)?)
        .into_iter()
        .try_fold(whole.clone(), part)
        .ok_or(Unsupported::ILL_TYPED)
}
