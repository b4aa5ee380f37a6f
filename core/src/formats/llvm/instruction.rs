//! Instructions that compute a value, and what may follow any instruction.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::function::{Instruction, Reader};
use super::keywords::{self, Form};
use super::lexer::{LlvmToken, Parse};
use super::types::{Composite, Type};
use crate::ir::meaning::{
    Arithmetic, Cast, Effect, Index, NoWrap, Offset, Origin, Predicate, Promises, Tags,
};

/// The words after an opcode that say more of the operation.
#[derive(Clone, Copy, Default)]
pub(super) struct OperationFlags {
    no_wrap: NoWrap,
    disjoint: bool,
    non_negative: bool,
}

/// The alignment and the metadata after an instruction's operands.
#[derive(Default)]
pub(super) struct Trailer {
    pub align: Option<u32>,
    pub space: Option<u32>,
    pub tags: Tags,
    pub invariant: bool,
    pub grouped: bool,
    pub promises: Promises,
}

impl Reader<'_> {
    /// Reads from the opcode on. A call of a debug intrinsic gives nothing.
    pub fn instruction(&mut self, name: &'static str, form: Form) -> Parse<Option<Instruction>> {
        let marker = self.parser.lexer.take().text();
        if marker != name {
            self.parser.lexer.expect_word("call")?;
        }
        let flags = self.operation_flags();
        let instruction = match form {
            Form::Call | Form::Invoke | Form::CallBranch => {
                return self.call(form, matches!(marker, "tail" | "musttail"));
            }
            Form::Load => return self.load().map(Some),
            Form::Store => return self.store().map(Some),
            Form::Alloca => return self.alloca().map(Some),
            Form::Update | Form::Exchange => return self.update(form).map(Some),
            Form::Fence => self.fence()?,
            Form::VaArg => self.va_arg()?,
            Form::Binary(arithmetic) => self.binary(arithmetic, flags)?,
            Form::Compare => self.compare()?,
            Form::Cast => self.cast(name, flags)?,
            Form::Address => self.address(flags)?,
            Form::Select => self.select()?,
            Form::Phi => self.phi()?,
            Form::Operands => self.plain_operands(name)?,
            Form::ExtractValue | Form::InsertValue => self.aggregate_part(form)?,
            Form::Return => self.ret()?,
            Form::Branch => self.branch()?,
            Form::Switch => self.switch()?,
            Form::IndirectBranch => self.indirect_branch()?,
            Form::Resume => {
                self.typed_operand().map(|_| Instruction::doing(Type::Void, Effect::None))?
            }
            Form::Unreachable => Instruction::doing(Type::Void, Effect::None),
            Form::LandingPad => self.landing_pad()?,
            Form::Pad => self.pad(name)?,
            Form::PadExit => self.pad_exit(name)?,
        };
        if self.parser.lexer.at(b',') {
            self.trailer()?;
        }
        Ok(Some(instruction))
    }

    pub fn operation_flags(&mut self) -> OperationFlags {
        let mut flags = OperationFlags::default();
        while keywords::is_flag(self.parser.lexer.word()) {
            match self.parser.lexer.take().text() {
                "nuw" => flags.no_wrap |= NoWrap::UNSIGNED,
                "nsw" | "nusw" => flags.no_wrap |= NoWrap::SIGNED,
                "inbounds" => flags.no_wrap |= NoWrap::SIGNED | NoWrap::IN_BOUNDS,
                "exact" => flags.no_wrap |= NoWrap::EXACT,
                "disjoint" => flags.disjoint = true,
                "nneg" => flags.non_negative = true,
                _ => {}
            }
        }
        flags
    }

    /// Takes a comma, unless it starts the trailer.
    pub fn more_operands(&mut self) -> bool {
        if !self.parser.lexer.at(b',') {
            return false;
        }
        let next = self.parser.lexer.peek();
        let more =
            next.kind != LlvmToken::Metadata && !matches!(next.word(), "align" | "addrspace");
        if more {
            self.parser.lexer = next;
        }
        more
    }

    pub fn trailer(&mut self) -> Parse<Trailer> {
        let parser = &mut self.parser;
        let mut trailer = Trailer::default();
        while parser.lexer.eat(b',') {
            if parser.lexer.eat_word("align") {
                trailer.align = Some(parser.alignment()?);
                continue;
            } else if parser.lexer.word() == "addrspace" {
                trailer.space = parser.address_space()?;
                continue;
            } else if parser.lexer.kind != LlvmToken::Metadata {
                return Err(parser.lexer.expected("`align` or metadata"));
            }
            let kind = parser.lexer.take().name();
            let reference = parser.lexer;
            if !matches!(reference.kind, LlvmToken::Metadata | LlvmToken::Mark(b'!')) {
                return Err(reference.expected("a metadata node"));
            }
            match (kind, parser.metadata_operand().node()) {
                ("tbaa", Some(node)) => trailer.tags.access = parser.access_tag(node).into(),
                ("alias.scope", Some(node)) => trailer.tags.scopes = parser.scope_list(node).into(),
                ("noalias", Some(node)) => trailer.tags.apart_from = parser.scope_list(node).into(),
                ("tbaa" | "alias.scope" | "noalias", None) => {
                    parser.flag(
                        reference,
                        "is not defined here, so this alias information is not used",
                    );
                }
                ("invariant.load", _) => trailer.invariant = true,
                ("invariant.group", _) => trailer.grouped = true,
                ("nonnull", _) => trailer.promises.non_null = true,
                ("dereferenceable" | "dereferenceable_or_null", Some(node)) => {
                    trailer.promises.readable = parser.node(node).get(0).integer().unwrap_or(0);
                }
                ("range", Some(node)) => {
                    let bounds = parser.node(node);
                    let last = bounds.get(bounds.len().saturating_sub(1));
                    trailer.promises.range = bounds.get(0).integer().zip(last.integer());
                }
                _ => {}
            }
        }
        Ok(trailer)
    }

    fn binary(
        &mut self,
        arithmetic: Option<Arithmetic>,
        flags: OperationFlags,
    ) -> Parse<Instruction> {
        let (ty, left) = self.typed_operand()?;
        self.parser.lexer.expect(b',')?;
        let right = self.operand(ty)?;
        let origin = match (ty, arithmetic) {
            (Type::Integer(_), Some(arithmetic)) => {
                let arithmetic = if flags.disjoint { Arithmetic::OrDisjoint } else { arithmetic };
                Origin::Arithmetic(arithmetic, left, right, flags.no_wrap)
            }
            _ => Origin::Opaque,
        };
        Ok(Instruction::pure(ty, origin))
    }

    fn compare(&mut self) -> Parse<Instruction> {
        if self.parser.lexer.kind != LlvmToken::Word
            || Type::named(self.parser.lexer.text()).is_some()
        {
            return Err(self.parser.lexer.expected("a predicate, such as `eq`"));
        }
        let word = self.parser.lexer.take().text();
        let (ty, left) = self.typed_operand()?;
        self.parser.lexer.expect(b',')?;
        let right = self.operand(ty)?;
        let predicate = Predicate {
            less: word == "ne" || word.contains('l'),
            equal: word == "eq" || word.len() == 3 && word.ends_with('e'),
            greater: word == "ne" || word.contains('g'),
            signed: word.starts_with('s'),
        };
        Ok(match ty {
            Type::Integer(_) | Type::Pointer(_) => {
                Instruction::pure(Type::Integer(1), Origin::Compare(predicate, left, right))
            }
            Type::Float(_) => Instruction::pure(Type::Integer(1), Origin::Opaque),
            _ => Instruction::pure(Type::Opaque, Origin::Opaque),
        })
    }

    pub fn cast(&mut self, name: &str, flags: OperationFlags) -> Parse<Instruction> {
        let (from, value) = self.typed_operand()?;
        self.parser.lexer.expect_word("to")?;
        let to = self.parser.ty()?;
        let cast = match (name, from, to) {
            (_, Type::Pointer(_), Type::Pointer(_)) => Cast::Pointer,
            (_, Type::Pointer(_), Type::Integer(_)) => Cast::ToInteger,
            (_, Type::Integer(_), Type::Pointer(_)) => Cast::ToPointer,
            ("zext", Type::Integer(_), Type::Integer(_)) => {
                Cast::ZeroExtend { non_negative: flags.non_negative }
            }
            ("sext", Type::Integer(_), Type::Integer(_)) => Cast::SignExtend,
            ("trunc", Type::Integer(_), Type::Integer(_)) => Cast::Truncate,
            _ => return Ok(Instruction::pure(to, Origin::Opaque)),
        };
        Ok(Instruction::pure(to, Origin::Cast(cast, value)))
    }

    /// `getelementptr`, with its walk through the type turned into bytes and strides.
    pub fn address(&mut self, flags: OperationFlags) -> Parse<Instruction> {
        let source = self.parser.ty()?;
        self.parser.lexer.expect(b',')?;
        let (mut result, base) = self.typed_operand()?;
        let mut offset = Offset { no_wrap: flags.no_wrap, ..Offset::new(base, 0) };
        let (mut within, mut is_known, mut form) = (None, true, FxHasher::default());
        source.hash(&mut form);
        while self.more_operands() {
            self.parser.lexer.eat_word("inrange");
            let (index_type, value) = self.typed_operand()?;
            let types = &self.parser.tables.types;
            if types.is_vector(index_type) {
                result = index_type;
            }
            let constant = self.integer(value).map(|number| number as i64);
            let position = constant.unwrap_or(0) as usize;
            let part = within.map_or(source, |whole| types.part(whole, position));
            let in_struct = within
                .filter(|&whole| matches!(types.composite(whole), Some(Composite::Struct { .. })));
            match (
                in_struct.map(|whole| types.field_offset(whole, position)),
                types.stride(part),
                constant,
            ) {
                (Some(Some(bytes)), ..) => {
                    offset.bytes = offset.bytes.wrapping_add(bytes as i64);
                    offset.field = true;
                }
                (_, _, Some(0)) => {}
                (None, Some(stride), Some(count)) => {
                    offset.bytes = offset.bytes.wrapping_add(count.wrapping_mul(stride as i64))
                }
                (None, Some(stride), None) => {
                    offset.indices.push(Index { value, stride: stride as i64 })
                }
                _ => is_known = false,
            }
            within = Some(part);
            (index_type, in_struct.map(|_| position)).hash(&mut form);
        }
        offset.form = form.finish();
        Ok(match result {
            Type::Pointer(_) if is_known => {
                Instruction::pure(result, Origin::Offset(Box::new(offset)))
            }
            Type::Pointer(_) => Instruction::pure(result, Origin::Within(base)),
            _ => Instruction::pure(Type::Opaque, Origin::Opaque),
        })
    }

    fn select(&mut self) -> Parse<Instruction> {
        let (_, condition) = self.typed_operand()?;
        self.parser.lexer.expect(b',')?;
        let (ty, if_true) = self.typed_operand()?;
        self.parser.lexer.expect(b',')?;
        let (_, if_false) = self.typed_operand()?;
        Ok(Instruction::pure(ty, Origin::Select(condition, if_true, if_false)))
    }

    fn phi(&mut self) -> Parse<Instruction> {
        let ty = self.parser.ty()?;
        let mut incoming = SmallVec::<[_; 4]>::new();
        while self.parser.lexer.eat(b'[') {
            let value = self.operand(ty)?;
            self.parser.lexer.expect(b',')?;
            incoming.push((self.block()?, value));
            self.parser.lexer.expect(b']')?;
            self.more_operands();
        }
        Ok(Instruction::pure(ty, Origin::Phi(incoming.as_slice().into())))
    }

    fn plain_operands(&mut self, name: &str) -> Parse<Instruction> {
        let (ty, _) = self.typed_operand()?;
        while self.more_operands() {
            self.typed_operand()?;
        }
        Ok(match name {
            "extractelement" => {
                Instruction::pure(self.parser.tables.types.part(ty, 0), Origin::Foreign)
            }
            _ => Instruction::pure(ty, Origin::Opaque),
        })
    }

    fn aggregate_part(&mut self, form: Form) -> Parse<Instruction> {
        let (whole, _) = self.typed_operand()?;
        if form == Form::InsertValue {
            self.parser.lexer.expect(b',')?;
            self.typed_operand()?;
        }
        let mut part = whole;
        while self.more_operands() {
            part = self.parser.tables.types.part(part, self.parser.lexer.number()?);
        }
        Ok(match form {
            Form::InsertValue => Instruction::pure(whole, Origin::Opaque),
            _ => Instruction::pure(part, Origin::Foreign),
        })
    }
}
