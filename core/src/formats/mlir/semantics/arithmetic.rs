//! `arith`, `math`, `index` and `ub`. Each operation takes scalars, or vectors lane by lane.

use super::types::{Datum, INDEX, dimensions};
use super::{Lowering, Operation, UNREADABLE, literals};
use crate::formats::mlir::lexer::Cursor;
use crate::formats::mlir::syntax::Syntax;
use crate::program::action::Sign::{Signed, Unsigned};
use crate::program::action::{Flags, FloatOp, Growing, IntegerOp, Relation};
use crate::program::builder::{Combiner, Lowered, Unsupported};
use crate::program::{Cause, Operand, Scalar, Type};

/// The predicates, in the order of their numbers in the generic form.
const INTEGER_PREDICATES: [&str; 10] =
    ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
    "une", "uno", "true",
];
/// The same for the kinds of `memref.atomic_rmw` and `affine.parallel`.
const KINDS: [&str; 15] = [
    "addf", "addi", "assign", "maximumf", "maxs", "maxu", "minimumf", "mins", "minu", "mulf",
    "muli", "ori", "andi", "maxnumf", "minnumf",
];

fn integer_op(verb: &str) -> Option<IntegerOp> {
    Some(match verb {
        "addi" | "add" => IntegerOp::ADD,
        "subi" | "sub" => IntegerOp::SUBTRACT,
        "muli" | "mul" => IntegerOp::MULTIPLY,
        "divsi" | "divs" => IntegerOp::Divide(Signed),
        "divui" | "divu" => IntegerOp::Divide(Unsigned),
        "remsi" | "rems" => IntegerOp::Remainder(Signed),
        "remui" | "remu" => IntegerOp::Remainder(Unsigned),
        "shli" | "shl" => IntegerOp::SHIFT_LEFT,
        "shrsi" | "shrs" => IntegerOp::ShiftRight(Signed),
        "shrui" | "shru" => IntegerOp::ShiftRight(Unsigned),
        "minsi" | "mins" => IntegerOp::Minimum(Signed),
        "minui" | "minu" => IntegerOp::Minimum(Unsigned),
        "maxsi" | "maxs" => IntegerOp::Maximum(Signed),
        "maxui" | "maxu" => IntegerOp::Maximum(Unsigned),
        "andi" | "and" => IntegerOp::And,
        "ori" | "or" => IntegerOp::Or,
        "xori" | "xor" => IntegerOp::Xor,
        "absi" => IntegerOp::Absolute,
        "ctpop" => IntegerOp::CountOnes,
        "ctlz" => IntegerOp::LeadingZeros,
        "cttz" => IntegerOp::TrailingZeros,
        _ => return None,
    })
}

fn float_op(verb: &str) -> Option<FloatOp> {
    // The classes are as for `llvm.is.fpclass`.
    Some(match verb {
        "addf" => FloatOp::Add,
        "subf" => FloatOp::Subtract,
        "mulf" => FloatOp::Multiply,
        "divf" => FloatOp::Divide,
        "remf" => FloatOp::Remainder,
        "negf" => FloatOp::Negate,
        "absf" => FloatOp::Absolute,
        "minimumf" => FloatOp::Minimum,
        "maximumf" => FloatOp::Maximum,
        "minnumf" => FloatOp::MinimumNumber,
        "maxnumf" => FloatOp::MaximumNumber,
        "isnan" => FloatOp::Compare(Relation::UNORDERED),
        "isinf" => FloatOp::Classify(0x204),
        "isfinite" => FloatOp::Classify(0x1f8),
        "isnormal" => FloatOp::Classify(0x108),
        "powf" => FloatOp::named("pow")?,
        _ => FloatOp::named(verb)?,
    })
}

/// Reads a name, or the number that stands for one of these.
fn enumerant<'a>(mut at: Cursor<'a>, names: &[&'static str]) -> &'a str {
    let numbered = at.integer().and_then(|number| names.get(usize::try_from(number).ok()?));
    numbered.copied().unwrap_or_else(|| at.written().trim_matches(['"', '_']))
}

/// The kind of reduction or of atomic update that is written at the cursor.
pub fn combiner(at: Cursor<'_>, like: &Type) -> Lowered<Combiner> {
    let name = enumerant(at, &KINDS);
    let op = match (name, like.lane()) {
        ("assign", _) => Some(Combiner::Replace),
        ("add", Some(Scalar::Float(_))) => Some(Combiner::Float(FloatOp::Add)),
        ("mul", Some(Scalar::Float(_))) => Some(Combiner::Float(FloatOp::Multiply)),
        _ => integer_op(name).map(Combiner::Integer).or(float_op(name).map(Combiner::Float)),
    };
    op.ok_or_else(|| Unsupported::named(name))
}

fn flags(syntax: Syntax<'_>) -> Flags {
    let known = [
        ("nsw", Flags::NO_SIGNED_WRAP),
        ("nuw", Flags::NO_UNSIGNED_WRAP),
        ("exact", Flags::EXACT),
        ("isExact", Flags::EXACT),
        ("nnan", Flags::NO_NANS),
        ("ninf", Flags::NO_INFINITIES),
        ("fast", Flags::NO_NANS | Flags::NO_INFINITIES),
    ];
    known.into_iter().filter(|(word, _)| syntax.has(word)).map(|(_, flag)| flag).collect()
}

fn predicate<'a>(operation: &Operation<'a>, names: &[&'static str]) -> Lowered<&'a str> {
    let at = match operation.name {
        _ if !operation.syntax.is_generic() => operation.syntax.name().ahead(),
        "index.cmp" => operation.syntax.after("cmp_predicate").ok_or(UNREADABLE)?,
        _ => operation.attribute("predicate")?,
    };
    Ok(enumerant(at, names))
}

impl<'a> Lowering<'a> {
    pub(super) fn arithmetic(&mut self, operation: &Operation<'a>) -> Lowered<Vec<Datum>> {
        let builder = &mut self.builder;
        let results = match (operation.verb(), &operation.rest(0)[..]) {
            ("select", [condition, yes, no]) => {
                return Ok(vec![operation.input(1)?.with(builder.select(condition, yes, no)?)]);
            }
            ("addui_extended", [a, b]) => {
                let carry = IntegerOp::Overflows(Growing::Add, Unsigned);
                vec![builder.plain(IntegerOp::ADD, a, b)?, builder.plain(carry, a, b)?]
            }
            ("mulsi_extended", [a, b]) => builder.wide_product(Signed, a, b)?.into(),
            ("mului_extended", [a, b]) => builder.wide_product(Unsigned, a, b)?.into(),
            (_, operands) => vec![self.compute(operation, operands)?],
        };
        Ok(results.into_iter().map(Datum::from).collect())
    }

    fn compute(&mut self, operation: &Operation<'a>, operands: &[Operand]) -> Lowered {
        let (builder, flags) = (&mut self.builder, flags(operation.syntax));
        match (operation.verb(), operands) {
            ("constant" | "bool.constant", []) => self.constant(operation),
            ("sizeof", []) => builder.number(INDEX, INDEX.bits().into()),
            ("poison", []) => {
                let ty = self.result_type(operation)?.plain()?;
                self.builder.tainted(ty, Cause::PoisonConstant)
            }
            ("cmpi" | "cmp", [a, b]) => {
                let op = IntegerOp::comparison(predicate(operation, &INTEGER_PREDICATES)?);
                builder.plain(op.ok_or(UNREADABLE)?, a, b)
            }
            ("cmpf", [a, b]) => {
                let op = FloatOp::comparison(predicate(operation, &FLOAT_PREDICATES)?);
                builder.float(op.ok_or(UNREADABLE)?, flags, &[a, b])
            }
            ("ceildivsi" | "ceildivs", [a, b]) => builder.rounded_quotient(Signed, true, a, b),
            ("ceildivui" | "ceildivu", [a, b]) => builder.rounded_quotient(Unsigned, true, a, b),
            ("floordivsi" | "floordivs", [a, b]) => builder.rounded_quotient(Signed, false, a, b),
            ("fpowi", [base, exponent]) => {
                let exponent = builder.convert(
                    Signed,
                    Flags::empty(),
                    exponent,
                    base.ty.lane().ok_or(Unsupported::ILL_TYPED)?,
                )?;
                builder.float(FloatOp::named("pow").ok_or(UNREADABLE)?, flags, &[base, &exponent])
            }
            (verb, [a] | [a, _]) if let Some(op) = integer_op(verb) => {
                builder.integer(op, flags, a, operands.last().unwrap_or(a))
            }
            (verb, [_, ..]) if let Some(op) = float_op(verb) => {
                builder.float(op, flags, &Vec::from_iter(operands))
            }
            (_, [value]) => self.cast(operation, value, flags),
            _ => Err(operation.unknown()),
        }
    }

    fn cast(&mut self, operation: &Operation<'a>, value: &Operand, flags: Flags) -> Lowered {
        let sign = match operation.verb() {
            "extsi" | "sitofp" | "fptosi" | "index_cast" | "casts" | "trunci" | "extf"
            | "truncf" | "bitcast" => Signed,
            "extui" | "uitofp" | "fptoui" | "index_castui" | "castu" => Unsigned,
            _ => return Err(operation.unknown()),
        };
        let modes = ["downward", "upward", "toward_zero", "to_nearest_away", "roundingmode"];
        if modes.iter().any(|mode| operation.syntax.has(mode)) {
            return Err(Unsupported("a rounding mode".into()));
        }
        let ty = match self.output_element(operation.op) {
            Some(element) => element,
            None => self.result_type(operation)?.plain()?,
        };
        match operation.verb() {
            "bitcast" => self.builder.bitcast(value, ty),
            _ => self.builder.convert(sign, flags, value, ty.lane().ok_or(Unsupported::ILL_TYPED)?),
        }
    }

    fn constant(&mut self, operation: &Operation<'a>) -> Lowered {
        let mut at = operation.syntax.name().ahead();
        if operation.syntax.is_generic() {
            at = operation.attribute("value")?;
        } else if at.at(b'{') {
            at.skip();
        }
        at.eat(b'(');
        let mut at = self.aliases.follow(at);
        let ty = match (at.written(), operation.name) {
            // The only constant that is implied is the 1 of `linalg.reciprocal`.
            _ if let Some(element) = self.output_element(operation.op) => {
                return self.builder.number(element, 1);
            }
            ("true" | "false", _) => Scalar::BOOL.into(),
            (_, "index.constant") => INDEX.into(),
            _ => self.result_type(operation)?.plain()?,
        };
        let lane = ty.lane().ok_or(Unsupported::ILL_TYPED)?;
        if ty == lane.into() && at.written() != "dense" {
            return self.builder.constant(ty, &literals::scalar(&mut at, lane)?);
        }
        let count = dimensions(&ty).into_iter().fold(1, u64::saturating_mul);
        let flat = self
            .builder
            .constant(Type::sequence(lane, count), &literals::elements(at, lane, count)?)?;
        Ok(Operand { ty, ..flat })
    }
}
