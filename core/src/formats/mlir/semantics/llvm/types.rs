//! Pointers, arrays and structs, laid out as on a machine with 64 bits.

use std::rc::Rc;

use crate::formats::mlir::lexer::{Cursor, MlirToken};
use crate::formats::mlir::semantics::UNREADABLE;
use crate::formats::mlir::semantics::types::{POINTER, element};
use crate::formats::mlir::syntax::Aliases;
use crate::program::Type;
use crate::program::builder::{Lowered, Unsupported};

/// The most types that one may be made of.
const MOST_PARTS: u32 = 256;

/// The type at the cursor, of this dialect or a plain one.
pub fn read<'a>(at: Cursor<'a>, aliases: Aliases<'a>) -> Lowered<Type> {
    Reader { aliases, parts: 0 }.read(at)
}

/// A vector is aligned as its elements are.
pub fn alignment(ty: &Type) -> u64 {
    match ty {
        Type::Scalar(scalar) => scalar.bytes().next_power_of_two().min(16),
        Type::Sequence { element, .. } => alignment(element),
        Type::Record { fields, bytes } => {
            let own =
                Vec::from_iter(fields.iter().map(|(offset, field)| (*offset, alignment(field))));
            let greatest = own.iter().map(|field| field.1).max().unwrap_or(1);
            let is_packed =
                bytes % greatest != 0 || own.iter().any(|(offset, own)| offset % own != 0);
            if is_packed { 1 } else { greatest }
        }
    }
}

/// The distance between two in an array.
pub fn stride(ty: &Type) -> u64 {
    match ty {
        Type::Scalar(_) => aligned(ty.bytes(), alignment(ty)),
        _ => ty.bytes(),
    }
}

fn aligned(offset: u64, alignment: u64) -> u64 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
}

struct Reader<'a> {
    aliases: Aliases<'a>,
    parts: u32,
}

impl<'a> Reader<'a> {
    fn read(&mut self, at: Cursor<'a>) -> Lowered<Type> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return Err(Unsupported("a type with so many parts".into()));
        }
        let at = self.aliases.follow(at);
        let mut inside = at.ahead().ahead();
        match at.written().trim_start_matches("!llvm.") {
            "ptr" => Ok(POINTER.into()),
            "array" => {
                let count = inside
                    .integer()
                    .and_then(|it| it.try_into().ok())
                    .filter(|_| inside.eat_word("x"));
                let element = Some(self.read(inside)?).filter(|element| element.words() > 0);
                let (count, element) = count.zip(element).ok_or(UNREADABLE)?;
                Ok(Type::Sequence { stride: stride(&element), element: Rc::new(element), count })
            }
            "struct" => self.fields(inside),
            _ => element(at, self.aliases),
        }
    }

    /// Reads `"name", packed (…)`, of which only the list has to be there.
    fn fields(&mut self, mut at: Cursor<'a>) -> Lowered<Type> {
        _ = at.eat_kind(MlirToken::String) && at.eat(b',');
        let is_packed = at.eat_word("packed");
        if !at.eat(b'(') {
            return Err(UNREADABLE);
        }
        let (mut fields, mut end, mut greatest) = (Vec::new(), 0, 1);
        while !at.eat(b')') {
            let field = self.read(at)?;
            let own = if is_packed { 1 } else { alignment(&field) };
            let offset = aligned(end, own);
            (end, greatest) = (offset.saturating_add(stride(&field)), own.max(greatest));
            fields.push((offset, field));
            at.skip_named();
            at.eat(b',');
        }
        Ok(Type::Record { fields: fields.into(), bytes: aligned(end, greatest) })
    }
}
