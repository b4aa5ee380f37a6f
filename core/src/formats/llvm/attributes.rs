//! Attributes of functions, calls, parameters and results.
//!
//! An attribute only ever promises something, so one that we do not know is safely passed over.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::keywords;
use super::lexer::{Lexer, LlvmToken, Parse};
use super::parser::Parser;
use super::types::Type;
use crate::ir::meaning::{Captures, Footprint, ModRef, Promises, Shape};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Flags: u16 {
        const NO_ALIAS = 1;
        const BY_VALUE = 1 << 1;
        const RETURNED = 1 << 2;
        const RETURNS_TWICE = 1 << 3;
        const NO_UNWIND = 1 << 4;
        const WILL_RETURN = 1 << 5;
        const BUILTIN = 1 << 6;
        const NO_BUILTIN = 1 << 7;
        const NO_BUILTINS_INSIDE = 1 << 8;
        const NULL_IS_VALID = 1 << 9;
        const FREES = 1 << 10;
        const ALLOCATED_POINTER = 1 << 11;
        const KERNEL = 1 << 12;
        const NO_RETURN = 1 << 13;
    }
}

/// The attributes of one thing, as far as they bear on memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attributes {
    pub flags: Flags,
    /// What a function may do. Of a parameter, what may be done through it, for every kind.
    pub footprint: Footprint,
    pub captures: Captures,
    pub promises: Promises,
    /// The size of the object that a parameter such as `byval` or `sret` points to.
    pub pointee_bytes: Option<u64>,
    pub align: u32,
    /// The arguments whose product is the size of what a function allocates.
    pub size_arguments: [Option<u8>; 2],
    /// Equal for two equal sets of attributes.
    pub digest: u64,
}

impl Attributes {
    pub const NONE: Self = Self {
        flags: Flags::empty(),
        footprint: Footprint::ANY,
        captures: Captures::ANYWHERE,
        promises: Promises {
            readable: 0,
            holds: Shape::Other,
            from_host: false,
            non_null: false,
            range: None,
        },
        pointee_bytes: None,
        align: 1,
        size_arguments: [None; 2],
        digest: 0,
    };

    pub fn has(&self, flag: Flags) -> bool {
        self.flags.intersects(flag)
    }

    /// Adds what `other` promises.
    pub fn add(&mut self, other: &Self) {
        self.flags |= other.flags;
        self.limit(other.footprint);
        self.captures = self.captures.intersect(other.captures);
        self.promises.readable = self.promises.readable.max(other.promises.readable);
        self.promises.non_null |= other.promises.non_null;
        self.promises.range = self.promises.range.or(other.promises.range);
        if self.size_arguments[0].is_none() {
            self.size_arguments = other.size_arguments;
        }
        self.digest = self.digest.wrapping_add(other.digest);
    }

    fn limit(&mut self, footprint: Footprint) {
        self.footprint = self.footprint.intersect(footprint);
    }
}

/// Where attributes stand, which decides what ends them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Before {
    Type,
    Value,
    /// The next statement, or the rest of a header.
    Anything,
}

impl Parser<'_> {
    pub fn attributes(&mut self, before: Before) -> Parse<Attributes> {
        let mut attributes = Attributes::NONE;
        loop {
            let Lexer { kind, start, .. } = self.lexer;
            match kind {
                LlvmToken::Hash if let Some(number) = self.lexer.numbered() => {
                    attributes.add(&self.attribute_group(number)?);
                    continue;
                }
                LlvmToken::String => {
                    if self.lexer.take().text() == "\"no-builtins\"" {
                        attributes.flags |= Flags::NO_BUILTINS_INSIDE;
                    }
                    if self.lexer.eat(b'=') {
                        self.lexer.advance();
                    }
                }
                LlvmToken::Word if self.attribute(&mut attributes, before)? => {}
                _ => return Ok(attributes),
            }
            let digest = FxBuildHasher.hash_one(self.lexer.span_from(start).of(self.text));
            attributes.digest = attributes.digest.wrapping_add(digest);
        }
    }

    fn attribute_group(&mut self, number: u32) -> Parse<Attributes> {
        let name = self.lexer.take();
        let Some(&offset) = self.definitions.attribute_groups.get(&number) else {
            self.flag(name, "is not defined here, so nothing is assumed of those attributes");
            return Ok(Attributes { digest: number.into(), ..Attributes::NONE });
        };
        if let Some(group) = self.tables.attribute_groups.get(&offset) {
            return Ok(*group);
        }
        self.tables.attribute_groups.insert(offset, Attributes::NONE);
        let group = self.elsewhere(offset, |parser| {
            parser.lexer.expect(b'{')?;
            parser.attributes(Before::Value)
        })?;
        self.tables.attribute_groups.insert(offset, group);
        Ok(group)
    }

    /// Reads the word at hand into `into`, unless it is no attribute.
    fn attribute(&mut self, into: &mut Attributes, before: Before) -> Parse<bool> {
        let word = self.lexer.text();
        let ends_them = word != "noundef"
            && match before {
                Before::Type => Type::named(word).is_some(),
                Before::Value => keywords::starts_constant(word),
                Before::Anything => {
                    keywords::opcode(word).is_some()
                        || keywords::ends_attributes(word)
                        || self.lexer.starts_line() && !keywords::is_attribute(word)
                }
            };
        if ends_them {
            return Ok(false);
        }
        let token = self.lexer.take();
        let (none, both) = (Footprint::NONE, ModRef::all());
        match word {
            "noundef" => {}
            "nonnull" => into.promises.non_null = true,
            "align" if self.lexer.kind == LlvmToken::Number => into.align = self.alignment()?,
            "dereferenceable" | "dereferenceable_or_null" => {
                into.promises.readable = self.in_parentheses(|parser| parser.lexer.number())?;
                into.promises.non_null |= word == "dereferenceable";
            }
            "nocapture" => into.captures = Captures::NEVER,
            "captures" => into.captures = self.in_parentheses(Self::captures)?,
            "readnone" => into.limit(none),
            "readonly" => into.limit(Footprint::everywhere(ModRef::READ)),
            "writeonly" => into.limit(Footprint::everywhere(ModRef::WRITE)),
            "argmemonly" => into.limit(Footprint::through_arguments(both)),
            "inaccessiblememonly" => into.limit(Footprint { hidden: both, ..none }),
            "inaccessiblemem_or_argmemonly" => {
                into.limit(Footprint { hidden: both, arguments: both, ..none })
            }
            "memory" => into.limit(self.in_parentheses(Self::footprint)?),
            "range" => into.promises.range = self.in_parentheses(Self::range)?,
            "allocsize" => into.size_arguments = self.in_parentheses(Self::size_arguments)?,
            "allockind" => {
                let kinds = self.in_parentheses(|parser| Ok(parser.lexer.take().text()))?;
                into.flags.set(Flags::FREES, kinds.contains("free"));
            }
            "byval" | "sret" | "byref" | "inalloca" | "preallocated" => {
                into.flags.set(Flags::BY_VALUE, word == "byval");
                if self.lexer.at(b'(') {
                    let pointee = self.in_parentheses(Self::ty)?;
                    into.pointee_bytes = self.tables.types.stride(pointee);
                }
            }
            _ => {
                match flag_named(word) {
                    Some(flag) => into.flags |= flag,
                    None if keywords::is_attribute(word) => {}
                    None => self.flag(
                        token,
                        "is not an attribute that Cutaway knows, so it promises nothing",
                    ),
                }
                self.skip_attribute_value(word);
            }
        }
        Ok(true)
    }

    fn skip_attribute_value(&mut self, word: &str) {
        if self.lexer.eat(b'=') || word == "cc" {
            self.lexer.advance();
        }
        self.lexer.skip_parentheses();
    }

    /// An alignment. The largest that LLVM allows does not fit, and half of it is as good.
    pub fn alignment(&mut self) -> Parse<u32> {
        Ok(self.lexer.number::<u64>()?.clamp(1, 1 << 31) as u32)
    }

    fn in_parentheses<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.lexer.expect(b'(')?;
        let inside = read(self)?;
        self.lexer.expect(b')')?;
        Ok(inside)
    }

    /// The inside of `memory(read, argmem: readwrite)`.
    fn footprint(&mut self) -> Parse<Footprint> {
        let mut footprint = Footprint::NONE;
        loop {
            let kind = (self.lexer.kind == LlvmToken::Label).then(|| self.lexer.take().name());
            let access = match self.lexer.word() {
                "none" => ModRef::empty(),
                "read" => ModRef::READ,
                "write" => ModRef::WRITE,
                "readwrite" => ModRef::all(),
                _ => return Err(self.lexer.expected("`none`, `read`, `write` or `readwrite`")),
            };
            match kind {
                None => footprint = Footprint::everywhere(access),
                Some("argmem") => footprint.arguments = access,
                Some("inaccessiblemem") => footprint.hidden = access,
                Some("errnomem") => footprint.errno = access,
                Some(kind) if kind.starts_with("target_mem") => footprint.hidden |= access,
                Some(_) => footprint.other |= access,
            }
            self.lexer.advance();
            if !self.lexer.eat(b',') {
                return Ok(footprint);
            }
        }
    }

    /// The inside of `captures(address, ret: provenance)`. An address alone reaches no memory.
    fn captures(&mut self) -> Parse<Captures> {
        let (mut elsewhere, mut in_result) = (ModRef::empty(), None);
        loop {
            if self.lexer.kind == LlvmToken::Label {
                self.lexer.advance();
                in_result = Some(ModRef::empty());
            }
            *in_result.as_mut().unwrap_or(&mut elsewhere) |= match self.lexer.take().word() {
                "none" | "address" | "address_is_null" => ModRef::empty(),
                "read_provenance" => ModRef::READ,
                _ => ModRef::all(),
            };
            if !self.lexer.eat(b',') {
                return Ok(Captures { in_result: in_result.unwrap_or(elsewhere), elsewhere });
            }
        }
    }

    fn range(&mut self) -> Parse<Option<(i64, i64)>> {
        self.ty()?;
        let low = self.lexer.take().text().parse().ok();
        self.lexer.expect(b',')?;
        Ok(low.zip(self.lexer.take().text().parse().ok()))
    }

    fn size_arguments(&mut self) -> Parse<[Option<u8>; 2]> {
        let first = self.lexer.take().text().parse().ok();
        let second = if self.lexer.eat(b',') { Some(self.lexer.number()?) } else { None };
        Ok([first, second])
    }
}

fn flag_named(word: &str) -> Option<Flags> {
    Some(match word {
        "noalias" => Flags::NO_ALIAS,
        "returned" => Flags::RETURNED,
        "returns_twice" => Flags::RETURNS_TWICE,
        "nounwind" => Flags::NO_UNWIND,
        "willreturn" => Flags::WILL_RETURN,
        "noreturn" => Flags::NO_RETURN,
        "builtin" => Flags::BUILTIN,
        "nobuiltin" => Flags::NO_BUILTIN,
        "null_pointer_is_valid" => Flags::NULL_IS_VALID,
        "allocptr" => Flags::ALLOCATED_POINTER,
        "amdgpu_kernel" => Flags::KERNEL,
        _ => return None,
    })
}
