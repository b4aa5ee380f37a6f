//! Constants, and the expressions that are left of them in LLVM 21.

use num_bigint::BigInt;

use super::Lowering;
use crate::formats::llvm::keywords;
use crate::formats::llvm::lexer::{Key, LlvmToken, plain};
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Cause, Constant, FloatFormat, Scalar, Type, Word};

/// A constant's digits are turned into a number in time that grows with their square.
const MOST_DIGITS: usize = 20_000;

impl Lowering<'_> {
    pub(super) fn typed_constant(&mut self) -> Lowered<(Type, Constant)> {
        let ty = self.ty()?;
        let constant = self.nested(|it| it.constant(&ty))?;
        Ok((ty, constant))
    }

    pub(super) fn constant(&mut self, ty: &Type) -> Lowered<Constant> {
        let first = self.parser.lexer.take();
        Ok(match (first.kind, first.word()) {
            (LlvmToken::Global, _) => self.global(first)?.into(),
            (LlvmToken::Mark(b'<'), _) if self.parser.lexer.eat(b'{') => {
                let fields = self.parts(b'}')?;
                self.parser.lexer.expect(b'>')?;
                fields
            }
            (LlvmToken::Mark(b'<'), _) => self.parts(b'>')?,
            (LlvmToken::Mark(b'['), _) => self.parts(b']')?,
            (LlvmToken::Mark(b'{'), _) => self.parts(b'}')?,
            (_, "zeroinitializer" | "null" | "false" | "none") => Constant::ZERO,
            (_, "true") => Word::plain(1).into(),
            (_, "undef") => Constant::Filled(Word::tainted(self.site, Cause::UndefinedConstant)),
            (_, "poison") => Constant::Filled(Word::tainted(self.site, Cause::PoisonConstant)),
            (_, "c") => match Key::new(self.parser.lexer.take().text()) {
                Key::Name(bytes) => Constant::Bytes(bytes.into_owned()),
                Key::Number(_) => return Err(Unsupported::ILL_TYPED),
            },
            (_, "dso_local_equivalent" | "no_cfi") => self.nested(|it| it.constant(ty))?,
            (_, "splat") => {
                let (_, lane) = self.in_parentheses(Self::typed_constant)?;
                Constant::Parts(vec![lane; ty.words().min(1 << 16) as usize])
            }
            (_, "blockaddress") => self.in_parentheses(|it| {
                let function = plain(it.parser.lexer.take().name());
                it.parser.lexer.expect(b',')?;
                let block = it.parser.lexer.take().key();
                Ok(it.block_address(function, block))
            })?,
            (_, opcode) if keywords::opcode(opcode).is_some() => {
                self.expression(opcode, ty)?.into()
            }
            _ => number(first.text(), ty).ok_or_else(|| Unsupported::named(first.text()))?,
        })
    }

    fn in_parentheses<T>(&mut self, read: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.parser.lexer.expect(b'(')?;
        let inside = read(self)?;
        self.parser.lexer.expect(b')')?;
        Ok(inside)
    }

    fn parts(&mut self, close: u8) -> Lowered<Constant> {
        let mut parts = Vec::new();
        while self.parser.list_goes_on(close, parts.is_empty())? {
            parts.push(self.typed_constant()?.1);
        }
        Ok(Constant::Parts(parts))
    }

    /// A scalar of one word, and its width.
    fn constant_word(&mut self) -> Lowered<(Word, u32)> {
        match self.typed_constant()? {
            (Type::Scalar(scalar), constant) if scalar.words() == 1 => {
                Ok((constant.word().unwrap_or_default(), scalar.bits()))
            }
            _ => Err(WIDE_EXPRESSION),
        }
    }

    fn expression(&mut self, opcode: &str, ty: &Type) -> Lowered<Word> {
        let &Type::Scalar(scalar @ (Scalar::Integer(..=64) | Scalar::Pointer(_))) = ty else {
            return Err(WIDE_EXPRESSION);
        };
        self.flags();
        if self.parser.lexer.eat_word("inrange") {
            self.parser.lexer.skip();
        }
        let word = self.in_parentheses(|it| match opcode {
            "getelementptr" => it.constant_address(),
            "bitcast" | "addrspacecast" | "inttoptr" | "ptrtoint" | "ptrtoaddr" | "trunc"
            | "zext" => {
                let (word, _) = it.constant_word()?;
                it.parser.lexer.expect_word("to")?;
                it.ty()?;
                Ok(if opcode.ends_with("cast") {
                    word
                } else {
                    Word { mark: word.mark.spread(), ..word }
                })
            }
            _ => {
                let (Word { bits: left, .. }, _) = it.constant_word()?;
                it.parser.lexer.expect(b',')?;
                let (Word { bits: right, .. }, _) = it.constant_word()?;
                Ok(Word::plain(match opcode {
                    "add" => left.wrapping_add(right),
                    "sub" => left.wrapping_sub(right),
                    "mul" => left.wrapping_mul(right),
                    "xor" => left ^ right,
                    _ => return Err(Unsupported::named(opcode)),
                }))
            }
        })?;
        Ok(Word { bits: word.bits & u64::MAX >> (64 - scalar.bits()), ..word })
    }

    fn constant_address(&mut self) -> Lowered<Word> {
        let mut walk = self.start_walk()?;
        let (mut address, _) = self.constant_word()?;
        while self.parser.lexer.eat(b',') {
            self.parser.lexer.eat_word("inrange");
            let (index, bits) = self.constant_word()?;
            let index = crate::ir::meaning::signed(index.bits.into(), bits) as i64;
            address.bits = address.bits.wrapping_add_signed(self.walk_constant(&mut walk, index)?);
        }
        Ok(address)
    }
}

const WIDE_EXPRESSION: Unsupported =
    Unsupported(std::borrow::Cow::Borrowed("a constant expression that is wider than an address"));

fn number(text: &str, ty: &Type) -> Option<Constant> {
    let Type::Scalar(scalar) = *ty else { return None };
    let hexadecimal = |digits: &str| BigInt::parse_bytes(digits.as_bytes(), 16);
    let bits = match scalar {
        _ if text.len() > MOST_DIGITS => return None,
        Scalar::Float(format) => float(text, format)?.into(),
        _ if let Some(("u" | "s", digits)) = text.split_once("0x") => hexadecimal(digits)?,
        _ => text.parse::<BigInt>().ok()?,
    };
    Some(Constant::integer(bits, scalar.bits()))
}

/// The bits of a float. Sixteen digits without a letter are a double's, whatever the type.
fn float(text: &str, format: FloatFormat) -> Option<u128> {
    let bits = |digits| u128::from_str_radix(digits, 16).ok();
    match text.split_once("0x") {
        Some(("f", digits)) => bits(digits),
        Some(("", digits)) => match digits.split_at_checked(1)? {
            ("K" | "H" | "R", digits) => bits(digits),
            // The low half is written first.
            ("L", digits) => Some(bits(digits)?.rotate_left(64)),
            _ => Some(format.round(f64::from_bits(bits(digits)?.try_into().ok()?))),
        },
        _ => Some(format.round(text.replace("qnan", "nan").parse().ok()?)),
    }
}
