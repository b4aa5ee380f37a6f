//! The integer arithmetic of `arith`, `index` and `llvm`, as far as addresses and conditions are
//! made of it.

use super::{Describer, Operation, promises, types};
use crate::formats::mlir::lexer::Cursor;
use crate::formats::mlir::syntax::Syntax;
use crate::ir::meaning::{Arithmetic, Cast, Effect, NoWrap, Origin, Predicate, Shape, signed};

impl<'a> Describer<'a> {
    /// Records where the result of an operation without effects comes from.
    pub(super) fn compute(&mut self, operation: Operation<'a>, verb: &str) -> Option<Effect> {
        if let Some((result, origin)) =
            self.ir.result(operation.op).zip(self.formula(operation, verb))
        {
            let shape = match self.types(operation).last() {
                Some(written) => types::shape(written),
                None if operation.name.starts_with("index.") => Shape::Integer(64),
                None if boolean(operation.syntax.name().ahead()).is_some() => Shape::Integer(1),
                None => Shape::Other,
            };
            if let Origin::Compare(..) = origin {
                if let Shape::Integer(_) = shape {
                    self.meaning.shapes[result] = Shape::Integer(1);
                    self.meaning.origins[result] = origin;
                }
                return Some(Effect::None);
            }
            self.meaning.shapes[result] = shape;
            self.meaning.origins[result] = self.fitted(origin, shape);
        }
        Some(Effect::None)
    }

    fn formula(&self, Operation { op, syntax, .. }: Operation<'a>, verb: &str) -> Option<Origin> {
        let operand = |index| self.operand(op, index);
        Some(match verb {
            "constant" | "mlir.constant" => Origin::Integer(constant(syntax)?.into()),
            "cmpi" => Origin::Compare(predicate(syntax)?, operand(0)?, operand(1)?),
            "select" => Origin::Select(operand(0)?, operand(1)?, operand(2)?),
            "extsi" | "sext" | "index_cast" | "casts" => {
                Origin::Cast(Cast::SignExtend, operand(0)?)
            }
            "extui" | "zext" | "index_castui" | "castu" => {
                Origin::Cast(Cast::ZeroExtend { non_negative: false }, operand(0)?)
            }
            "trunci" | "trunc" => Origin::Cast(Cast::Truncate, operand(0)?),
            _ => Origin::Arithmetic(arithmetic(verb)?, operand(0)?, operand(1)?, no_wrap(syntax)),
        })
    }

    /// The value of a formula, in a result of this shape.
    fn fitted(&self, origin: Origin, shape: Shape) -> Origin {
        match (origin, shape) {
            (Origin::Cast(cast, from), Shape::Integer(bits)) => match self.meaning.shapes[from] {
                Shape::Integer(before) if before == bits => Origin::Copy(from),
                Shape::Integer(before) if before > bits => Origin::Cast(Cast::Truncate, from),
                Shape::Integer(_) => Origin::Cast(cast, from),
                _ => Origin::Opaque,
            },
            (Origin::Integer(constant), Shape::Integer(bits)) => {
                Origin::Integer(signed(constant, bits))
            }
            (origin @ Origin::Select(..), _) | (origin, Shape::Integer(_)) => origin,
            _ => Origin::Opaque,
        }
    }
}

fn constant(syntax: Syntax<'_>) -> Option<i64> {
    let mut at = syntax.name().ahead();
    if syntax.is_generic() {
        at = syntax.attribute("value")?;
    } else if at.at(b'{') {
        at.skip();
    }
    at.eat(b'(');
    boolean(at).or_else(|| at.integer())
}

fn boolean(at: Cursor<'_>) -> Option<i64> {
    at.written().parse::<bool>().ok().map(i64::from)
}

/// What `arith.cmpi` asks. Its generic form has the place of the word in this list.
fn predicate(syntax: Syntax<'_>) -> Option<Predicate> {
    const WORDS: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
    let word = match syntax.is_generic() {
        true => *WORDS.get(usize::try_from(syntax.attribute("predicate")?.integer()?).ok()?)?,
        false => *WORDS.iter().find(|&&word| word == syntax.name().ahead().written())?,
    };
    Some(Predicate {
        less: word == "ne" || word.contains('l'),
        equal: word == "eq" || (word != "ne" && word.ends_with('e')),
        greater: word == "ne" || word.contains('g'),
        signed: word.starts_with('s'),
    })
}

fn arithmetic(verb: &str) -> Option<Arithmetic> {
    Some(match verb {
        "addi" | "add" => Arithmetic::Add,
        "subi" | "sub" => Arithmetic::Subtract,
        "muli" | "mul" => Arithmetic::Multiply,
        "shli" | "shl" => Arithmetic::ShiftLeft,
        "andi" | "and" => Arithmetic::And,
        "ori" | "or" => Arithmetic::Or,
        "remui" | "remu" | "urem" => Arithmetic::RemainderUnsigned,
        "divui" | "divu" | "udiv" => Arithmetic::DivideUnsigned,
        "remsi" | "rems" | "srem" => Arithmetic::RemainderSigned,
        "divsi" | "divs" | "sdiv" => Arithmetic::DivideSigned,
        "shrui" | "shru" | "lshr" => Arithmetic::ShiftRightUnsigned,
        "shrsi" | "shrs" | "ashr" => Arithmetic::ShiftRightSigned,
        "xori" | "xor" => Arithmetic::Xor,
        _ => return None,
    })
}

fn no_wrap(syntax: Syntax<'_>) -> NoWrap {
    let flags = [("nsw", NoWrap::SIGNED), ("nuw", NoWrap::UNSIGNED)];
    flags.into_iter().filter(|flag| promises(syntax, flag.0)).map(|flag| flag.1).collect()
}
