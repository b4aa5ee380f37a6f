//! Calls: their syntax, and what attributes say of them.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::attributes::{Attributes, Before, Flags};
use super::function::{Instruction, Reader};
use super::globals::{Global, Header};
use super::keywords::Form;
use super::lexer::{LlvmToken, Parse};
use super::types::{Composite, Type};
use crate::ir::meaning::{
    Argument, Call, Captures, Effect, Footprint, ModRef, Object, ObjectKind, Origin, Role,
};
use crate::ir::{Condition, Value};

/// A call while it is being understood.
pub(super) struct CallSite {
    pub call: Call,
    pub result_type: Type,
    pub argument_types: SmallVec<[Type; 6]>,
    pub origin: Origin,
    /// Those of the call and of its callee together.
    pub attributes: Attributes,
    pub result: Attributes,
}

impl CallSite {
    pub fn argument(&self, index: usize) -> Option<Value> {
        self.call.arguments.get(index).map(|argument| argument.value)
    }

    /// Takes in the attributes of the argument at `index`.
    fn qualify(&mut self, index: usize, attributes: &Attributes) {
        let Some(argument) = self.call.arguments.get_mut(index) else { return };
        argument.access &= attributes.footprint.any();
        argument.captures = argument.captures.intersect(attributes.captures);
        if attributes.has(Flags::BY_VALUE) {
            argument.copied = true;
            argument.access &= ModRef::READ;
            argument.captures = Captures::NEVER;
        }
        if attributes.has(Flags::RETURNED) && matches!(self.result_type, Type::Pointer(_)) {
            self.origin = Origin::Copy(argument.value);
        }
        if attributes.has(Flags::ALLOCATED_POINTER)
            && let Ok(index) = index.try_into()
        {
            self.call.role = Role::Free(index);
        }
    }

    fn inherit(&mut self, callee: &Header) {
        self.attributes.add(&callee.attributes);
        self.result.add(&callee.result);
        for (index, parameter) in callee.parameters.iter().enumerate() {
            self.qualify(index, &parameter.attributes);
        }
    }
}

impl Reader<'_> {
    /// `call`, `invoke` and `callbr`. A call of a debug intrinsic gives nothing.
    pub fn call(&mut self, form: Form, tail: bool) -> Parse<Option<Instruction>> {
        let result = self.parser.attributes(Before::Type)?;
        let ty = self.parser.ty()?;
        let result_type = match self.parser.tables.types.composite(ty) {
            Some(&Composite::Function { result }) => result,
            _ => ty,
        };
        let name = self.parser.lexer;
        if name.kind == LlvmToken::Global && name.name().starts_with("llvm.dbg.") {
            self.parser.lexer.advance();
            self.parser.lexer.skip_parentheses();
            self.parser.attributes(Before::Anything)?;
            return self.trailer().map(|_| None);
        }
        let mut site = CallSite {
            call: Call { tail, form: result.digest, ..Call::default() },
            result_type,
            argument_types: SmallVec::new(),
            origin: Origin::Foreign,
            attributes: Attributes::NONE,
            result,
        };
        if name.word() == "asm" {
            self.inline_assembly(&mut site)?;
        } else {
            site.call.callee = Some(self.operand(Type::Pointer(0))?);
        }
        self.arguments(&mut site)?;
        let written = self.parser.attributes(Before::Anything)?;
        site.call.form = FxBuildHasher.hash_one((site.call.form, written.digest, tail));

        let global = if name.kind == LlvmToken::Global { self.parser.global(name)? } else { None };
        let header = match global.as_deref() {
            Some(Global::Function(header)) => Some(header),
            _ => None,
        };
        site.attributes.flags |= written.flags;
        site.attributes.size_arguments = written.size_arguments;
        header.inspect(|header| site.inherit(header));
        site.call.footprint = site.call.footprint.intersect(site.attributes.footprint);
        if !site.attributes.has(Flags::FREES) {
            site.call.role = Role::Ordinary;
        }
        if name.kind == LlvmToken::Global {
            match name.name().strip_prefix("llvm.") {
                Some(intrinsic) => self.intrinsic(intrinsic, &mut site),
                None if header.is_some_and(|header| header.is_private) => {}
                None => self.library_function(name.name(), &mut site),
            }
        }
        self.operand_bundles(&mut site)?;
        site.call.footprint = site.call.footprint.intersect(written.footprint);
        self.call_edges(form)?;
        self.finish_call(site).map(Some)
    }

    fn inline_assembly(&mut self, site: &mut CallSite) -> Parse<()> {
        let lexer = &mut self.parser.lexer;
        let start = lexer.start;
        let mut has_side_effects = false;
        while lexer.kind == LlvmToken::Word {
            has_side_effects |= lexer.take().text() == "sideeffect";
        }
        lexer.advance();
        lexer.expect(b',')?;
        let constraints = lexer.take().text();
        site.call.form ^= FxBuildHasher.hash_one(lexer.span_from(start).of(self.parser.text));
        // PTX has no hidden operands: assembly that touches memory has to say so.
        let touches_memory =
            has_side_effects || constraints.contains("{memory}") || constraints.contains('*');
        if self.parser.tables.types.target.is_nvptx && !touches_memory {
            site.call.footprint = Footprint::NONE;
        }
        Ok(())
    }

    fn arguments(&mut self, site: &mut CallSite) -> Parse<()> {
        self.parser.lexer.expect(b'(')?;
        let mut is_first = true;
        while self.parser.list_goes_on(b')', std::mem::take(&mut is_first))? {
            if self.parser.lexer.eat_word("...") {
                continue;
            }
            let ty = self.parser.ty()?;
            if ty == Type::Metadata {
                self.skip_metadata_argument(site);
                continue;
            }
            let attributes = self.parser.attributes(Before::Value)?;
            site.call.arguments.push(Argument::new(self.operand(ty)?));
            site.argument_types.push(ty);
            site.qualify(site.argument_types.len() - 1, &attributes);
            site.call.form = site.call.form.rotate_left(7) ^ attributes.digest;
        }
        Ok(())
    }

    fn skip_metadata_argument(&mut self, site: &mut CallSite) {
        let lexer = &mut self.parser.lexer;
        let start = lexer.start;
        while !lexer.at(b',') && lexer.nesting() >= 0 && lexer.kind != LlvmToken::End {
            lexer.skip();
        }
        site.call.form ^= FxBuildHasher.hash_one(lexer.span_from(start).of(self.parser.text));
    }

    /// `[ "deopt"(i32 1), … ]`. Most bundles let the callee do more than its own attributes say.
    fn operand_bundles(&mut self, site: &mut CallSite) -> Parse<()> {
        if !self.parser.lexer.at(b'[') || self.parser.lexer.peek().kind != LlvmToken::String {
            return Ok(());
        }
        let mut is_first = self.parser.lexer.eat(b'[');
        while self.parser.list_goes_on(b']', std::mem::take(&mut is_first))? {
            let tag = self.parser.lexer.take().text().trim_matches('"');
            let access = match tag {
                _ if site.call.role == Role::Assume => ModRef::empty(),
                "ptrauth" | "kcfi" | "convergencectrl" => ModRef::empty(),
                "deopt" | "funclet" => ModRef::READ,
                _ => ModRef::all(),
            };
            site.call.footprint = site.call.footprint.union(Footprint::everywhere(access));
            self.parser.lexer.expect(b'(')?;
            let before = self.operands.len();
            while self.parser.list_goes_on(b')', self.operands.len() == before)? {
                let mut argument = Argument::new(self.typed_operand()?.1);
                if tag == "deopt" || site.call.role == Role::Assume {
                    (argument.access, argument.captures) = (access, Captures::NEVER);
                }
                site.call.arguments.push(argument);
            }
            if tag == "separate_storage"
                && let [a, b] = self.operands[before..]
            {
                site.call.separate.push([a, b]);
            }
        }
        Ok(())
    }

    fn call_edges(&mut self, form: Form) -> Parse<()> {
        if form == Form::Call {
            return Ok(());
        }
        self.parser.lexer.expect_word("to")?;
        self.edge(Condition::Return)?;
        if form == Form::CallBranch {
            return self.edge_list();
        }
        self.parser.lexer.expect_word("unwind")?;
        self.edge(Condition::Unwind)
    }

    fn finish_call(&mut self, site: CallSite) -> Parse<Instruction> {
        let size = self.allocated_size(&site);
        let CallSite { mut call, result_type: ty, mut origin, attributes, result, .. } = site;
        let trailer = self.trailer()?;
        call.tags = trailer.tags;
        call.returns_twice = attributes.has(Flags::RETURNS_TWICE);
        call.completes = attributes.flags.contains(Flags::NO_UNWIND | Flags::WILL_RETURN);
        call.tail &= !call.arguments.iter().any(|argument| argument.copied);
        // A call that only reads, and has neither a result nor a way to fail, can tell nobody.
        if call.completes && ty == Type::Void && !call.footprint.any().writes() {
            call.arguments.iter_mut().for_each(|argument| argument.captures = Captures::NEVER);
        }
        if result.has(Flags::NO_ALIAS) {
            origin = Origin::Object(Object::new(ObjectKind::Heap, size));
        }
        let mut promises = result.promises;
        promises.range = promises.range.or(trailer.promises.range);
        Ok(Instruction { ty, origin, effect: Effect::Call(Box::new(call)), promises })
    }

    fn allocated_size(&self, site: &CallSite) -> Option<u64> {
        let [first, second] = site.attributes.size_arguments;
        let factor = |index: u8| self.length(site, index.into());
        factor(first?)?.checked_mul(second.map_or(Some(1), factor)?)
    }

    /// The argument at `index`, if it is a constant that can be a length.
    pub fn length(&self, site: &CallSite, index: usize) -> Option<u64> {
        self.integer(site.argument(index)?)?.try_into().ok()
    }
}
