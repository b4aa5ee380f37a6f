//! The instructions that compute a value.

use super::Lowering;
use super::function::Body;
use crate::formats::llvm::keywords;
use crate::formats::llvm::lexer::LlvmToken;
use crate::program::action::{Action, Flags, FloatOp, IntegerOp, Sign};
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Cause, Operand, Type};

impl Lowering<'_> {
    /// Reads the words that qualify an operation.
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while keywords::is_flag(self.parser.lexer.word()) {
            flags |= match self.parser.lexer.take().text() {
                "nsw" => Flags::NO_SIGNED_WRAP,
                "nuw" => Flags::NO_UNSIGNED_WRAP,
                "exact" => Flags::EXACT,
                "disjoint" => Flags::DISJOINT,
                "nneg" => Flags::NON_NEGATIVE,
                "samesign" => Flags::SAME_SIGN,
                "inbounds" => Flags::IN_BOUNDS,
                "nnan" => Flags::NO_NANS,
                "ninf" => Flags::NO_INFINITIES,
                "fast" => Flags::NO_NANS | Flags::NO_INFINITIES,
                _ => Flags::empty(),
            };
        }
        flags
    }
}

pub fn integer_op(opcode: &str) -> Option<IntegerOp> {
    Some(match opcode {
        "add" => IntegerOp::ADD,
        "sub" => IntegerOp::SUBTRACT,
        "mul" => IntegerOp::MULTIPLY,
        "shl" => IntegerOp::SHIFT_LEFT,
        "sdiv" => IntegerOp::Divide(Sign::Signed),
        "udiv" => IntegerOp::Divide(Sign::Unsigned),
        "srem" => IntegerOp::Remainder(Sign::Signed),
        "urem" => IntegerOp::Remainder(Sign::Unsigned),
        "ashr" => IntegerOp::ShiftRight(Sign::Signed),
        "lshr" => IntegerOp::ShiftRight(Sign::Unsigned),
        "and" => IntegerOp::And,
        "or" => IntegerOp::Or,
        "xor" => IntegerOp::Xor,
        "smin" | "min" => IntegerOp::Minimum(Sign::Signed),
        "umin" => IntegerOp::Minimum(Sign::Unsigned),
        "smax" | "max" => IntegerOp::Maximum(Sign::Signed),
        "umax" => IntegerOp::Maximum(Sign::Unsigned),
        _ => return None,
    })
}

pub fn float_op(opcode: &str) -> Option<FloatOp> {
    Some(match opcode {
        "fadd" => FloatOp::Add,
        "fsub" => FloatOp::Subtract,
        "fmul" => FloatOp::Multiply,
        "fdiv" => FloatOp::Divide,
        "frem" => FloatOp::Remainder,
        "fmin" | "minnum" | "minimumnum" => FloatOp::MinimumNumber,
        "fmax" | "maxnum" | "maximumnum" => FloatOp::MaximumNumber,
        "fminimum" | "minimum" => FloatOp::Minimum,
        "fmaximum" | "maximum" => FloatOp::Maximum,
        _ => return None,
    })
}

impl Body<'_, '_> {
    /// Lowers what follows the opcode of an instruction that is no terminator or phi.
    pub fn instruction(&mut self, opcode: &str) -> Lowered {
        if opcode == "call" {
            return self.call(None);
        }
        let flags = self.module.flags();
        match opcode {
            "alloca" => self.alloca(),
            "load" => self.load(),
            "store" => self.store(),
            "getelementptr" => self.address(flags),
            "atomicrmw" => self.update(),
            "cmpxchg" => self.exchange(),
            "va_arg" => self.variable_argument(),
            "fence" => self.module.builder.fresh(Type::void()),
            "landingpad" => self.landing_pad(),
            "icmp" => {
                let op = IntegerOp::comparison(self.lexer().take().text())
                    .ok_or(Unsupported::ILL_TYPED)?;
                let [left, right] = self.pair()?;
                self.module.builder.integer(op, flags, &left, &right)
            }
            "fcmp" => {
                let op = FloatOp::comparison(self.lexer().take().text())
                    .ok_or(Unsupported::ILL_TYPED)?;
                let [left, right] = self.pair()?;
                self.module.builder.float(op, flags, &[&left, &right])
            }
            _ if let Some(op) = integer_op(opcode) => {
                let [left, right] = self.pair()?;
                self.module.builder.integer(op, flags, &left, &right)
            }
            _ if let Some(op) = float_op(opcode) => {
                let [left, right] = self.pair()?;
                self.module.builder.float(op, flags, &[&left, &right])
            }
            _ => {
                let first = self.operand().map_err(|it| {
                    if keywords::opcode(opcode).is_some() { it } else { Unsupported::named(opcode) }
                })?;
                self.with_operand(opcode, flags, &first)
            }
        }
    }

    /// Two operands, with one type before them.
    fn pair(&mut self) -> Lowered<[Operand; 2]> {
        let left = self.operand()?;
        self.lexer().expect(b',')?;
        let right = self.value(left.ty.clone())?;
        Ok([left, right])
    }

    fn with_operand(&mut self, opcode: &str, flags: Flags, first: &Operand) -> Lowered {
        match opcode {
            "fneg" => self.module.builder.float(FloatOp::Negate, flags, &[first]),
            "freeze" => self.module.builder.freeze(first),
            "select" => {
                let (yes, no) = (self.next_operand()?, self.next_operand()?);
                self.module.builder.select(first, &yes, &no)
            }
            "extractelement" => {
                let index = self.next_operand()?;
                self.module.builder.extract(first, &index)
            }
            "insertelement" => {
                let (element, index) = (self.next_operand()?, self.next_operand()?);
                self.module.builder.insert(first, &element, &index)
            }
            "shufflevector" => self.shuffle(first),
            "extractvalue" => self.part_of(first),
            "insertvalue" => {
                let (value, result) = (self.next_operand()?, self.module.builder.copy(first)?);
                let part = self.part_of(&result)?;
                self.module.builder.assign(&part, &value).and(Ok(result))
            }
            _ if self.lexer().eat_word("to") => self.cast(opcode, flags, first),
            _ => Err(Unsupported::named(opcode)),
        }
    }

    fn cast(&mut self, opcode: &str, flags: Flags, value: &Operand) -> Lowered {
        let (ty, builder) = (self.module.ty()?, &mut self.module.builder);
        let sign = match opcode {
            "bitcast" => return builder.bitcast(value, ty),
            // Every address space is a part of one, whose addresses are small.
            "addrspacecast" => return builder.compose(ty, std::slice::from_ref(value)),
            "sext" | "sitofp" | "fptosi" => Sign::Signed,
            _ => Sign::Unsigned,
        };
        builder.convert(sign, flags, value, ty.lane().ok_or(Unsupported::ILL_TYPED)?)
    }

    /// The part of an aggregate at the indices that follow.
    fn part_of(&mut self, aggregate: &Operand) -> Lowered {
        let mut part = aggregate.clone();
        while self.lexer().eat(b',') && self.lexer().kind == LlvmToken::Number {
            part = part.part(self.lexer().number()?).ok_or(Unsupported::ILL_TYPED)?;
        }
        Ok(part)
    }

    fn shuffle(&mut self, first: &Operand) -> Lowered {
        let (second, mask) = (self.next_operand()?, self.next_operand()?);
        let (builder, lanes) = (&mut self.module.builder, [first.parts(), second.parts()].concat());
        let lane = first.ty.lane().ok_or(Unsupported::ILL_TYPED)?;
        let none = builder.tainted(lane, Cause::PoisonConstant)?;
        let choose = |index: &Operand| {
            let index = builder.known(index).filter(|it| !it.mark.is_tainted());
            index.and_then(|index| lanes.get(index.bits as usize)).unwrap_or(&none).clone()
        };
        let chosen = Vec::from_iter(mask.parts().iter().map(choose));
        builder.compose(mask.ty.with_lane(lane), &chosen)
    }

    fn landing_pad(&mut self) -> Lowered {
        let (ty, mut types) = (self.module.ty()?, Vec::new());
        let cleans_up = self.lexer().eat_word("cleanup");
        loop {
            if self.lexer().eat_word("catch") {
                types.push(self.operand()?.single()?);
            } else if self.lexer().eat_word("filter") {
                // An empty list of allowed types is what `noexcept` and Rust have. It catches all.
                let allowed = self.operand()?;
                if allowed.ty.words() > 0 {
                    return Err(Unsupported("an exception specification".into()));
                }
                types.push(self.module.builder.number(self.module.builder.pointer_type(), 0)?.at);
            } else {
                break;
            }
        }
        let result = self.module.builder.fresh(ty)?;
        if result.ty.words() != 2 {
            return Err(Unsupported::ILL_TYPED);
        }
        self.module.builder.emit(Action::LandingPad {
            to: result.at,
            types: types.into(),
            cleans_up,
        });
        Ok(result)
    }
}
