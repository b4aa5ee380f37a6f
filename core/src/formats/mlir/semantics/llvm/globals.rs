//! What `llvm.mlir.addressof` gives.

use crate::formats::mlir::lexer::MlirToken;
use crate::formats::mlir::meaning::symbol;
use crate::formats::mlir::semantics::types::{self, POINTER, dimensions};
use crate::formats::mlir::semantics::{Lowering, Operation, UNREADABLE, literals};
use crate::ir::Op;
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Constant, Scalar, Space, Type, Word};

/// How many aliases may lead to a global.
const MOST_ALIASES: u32 = 4;
/// The most operations that compute one.
const MOST_OPERATIONS: usize = 8;

impl<'a> Lowering<'a> {
    /// `depth` is the number of aliases that have led here.
    pub(super) fn address_of(&mut self, operation: &Operation<'a>, depth: u32) -> Lowered {
        let name = operation.syntax.first_symbol().ok_or(UNREADABLE)?;
        let Some(op) = self.symbol(name) else { return self.function_address(name) };
        let address = match self.code.ir.op_name(op) {
            "llvm.mlir.alias" => return self.aliasee(op, depth),
            "llvm.mlir.global" if let Some(&known) = self.addresses.get(&op) => known,
            "llvm.mlir.global" => self.define_llvm_global(op, name)?,
            _ => return self.function_address(name),
        };
        self.builder.constant(POINTER, &address.into())
    }

    fn aliasee(&mut self, alias: Op, depth: u32) -> Lowered {
        for op in
            self.code.ir.children(alias).take(MOST_OPERATIONS).filter(|_| depth < MOST_ALIASES)
        {
            let operation = self.read(op)?;
            let results = match operation.name {
                "llvm.return" => return Ok(operation.input(0)?.operand.clone()),
                "llvm.mlir.addressof" => vec![self.address_of(&operation, depth + 1)?.into()],
                _ => self.llvm(&operation)?,
            };
            self.values.extend(self.code.ir.results(op).iter().copied().zip(results));
        }
        Err(Unsupported("an alias that takes so many steps to follow".into()))
    }

    fn define_llvm_global(&mut self, op: Op, name: &str) -> Lowered<Word> {
        if self.code.ir.children(op).next().is_some() {
            return Err(Unsupported("a global that a region initialises".into()));
        }
        let syntax = self.syntax(op);
        let written = match syntax.is_generic() {
            true => syntax.attribute("value"),
            false => syntax
                .find(|at| at.previous.kind == MlirToken::Symbol)
                .map(|at| at.ahead())
                .filter(|at| !at.at(b')')),
        };
        let (ty, contents) = match written.map(|at| self.aliases.follow(at)) {
            Some(at) if at.kind() == MlirToken::String => {
                let bytes = symbol(at.written());
                (
                    Type::sequence(Scalar::Integer(8), bytes.len() as u64),
                    Some(Constant::Bytes(bytes)),
                )
            }
            written => {
                let ty =
                    syntax.attribute("global_type").or(syntax.signature().types.last().copied());
                let ty = types::read(ty.ok_or(UNREADABLE)?, self.aliases)?.plain()?;
                match written {
                    Some(at) => {
                        let (lane, count) = (
                            ty.lane().ok_or(UNREADABLE)?,
                            dimensions(&ty).into_iter().fold(1, u64::saturating_mul),
                        );
                        (Type::sequence(lane, count), Some(literals::elements(at, lane, count)?))
                    }
                    None => (ty, None),
                }
            }
        };
        let space = if syntax.has("constant") { Space::Constant } else { Space::Global };
        let address =
            self.builder.global(format!("@{name}"), self.code.ir.op_span(op), space, ty, 1);
        match contents {
            Some(contents) => self.builder.initialise(address, contents),
            None if syntax.has("internal") || syntax.has("private") => {
                self.builder.leave_unwritten(address)
            }
            None => self.builder.withhold(address),
        }
        self.addresses.insert(op, address);
        Ok(address)
    }
}
