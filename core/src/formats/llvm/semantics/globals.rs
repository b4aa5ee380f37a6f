//! Globals. Each gets its address when it is first mentioned, and its contents later.

use cranelift_entity::EntityRef;

use super::Lowering;
use crate::formats::llvm::lexer::{Key, Lexer, LlvmToken, plain};
use crate::formats::llvm::outline::starts_entity;
use crate::formats::llvm::types::Type as LlvmType;
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Cause, Constant, RoutineId, Site, Space, Type, Word};

/// The address space of a block's shared memory, for NVPTX, AMDGPU and SPIR.
const SHARED_SPACE: u32 = 3;
/// What an `extern __shared__` array gets, since a launch does not say.
const DYNAMIC_SHARED_BYTES: u64 = 48 << 10;

pub enum Pending {
    /// With its place among the module's symbols.
    Function(RoutineId, usize),
    /// With the offset of its initialiser.
    Variable(Word, Type, usize),
}

impl<'a> Lowering<'a> {
    /// The address of `@name`.
    pub(super) fn global(&mut self, name: Lexer<'a>) -> Lowered<Word> {
        if let Some(&known) = self.globals.get(&name.key()) {
            return Ok(known);
        }
        let address = match self.parser.definitions.globals.get(&name.key()) {
            Some(&offset) => self.at(offset as usize, |it| it.declare(name))?,
            None => self.builder.routine(&plain(name.name())).1,
        };
        self.globals.insert(name.key(), address);
        Ok(address)
    }

    /// Reads something at another offset, and comes back.
    pub(super) fn at<T>(
        &mut self,
        offset: usize,
        read: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let there = Lexer::new(self.parser.text, offset);
        let here = std::mem::replace(&mut self.parser.lexer, there);
        let result = self.nested(read);
        self.parser.lexer = here;
        result
    }

    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.parser.descend()?;
        let result = read(self);
        self.parser.depth -= 1;
        result
    }

    fn declare(&mut self, name: Lexer<'a>) -> Lowered<Word> {
        let first = self.parser.lexer;
        if let "define" | "declare" = first.word() {
            let (routine, address) = self.builder.routine(&plain(name.name()));
            let symbols = &self.module.outline.symbols;
            let index = symbols.binary_search_by_key(&first.start, |it| it.span.start as usize);
            self.pending.extend(index.map(|index| Pending::Function(routine, index)));
            return Ok(address);
        }
        let mut space = 0;
        while !matches!(self.parser.lexer.word(), "global" | "constant" | "alias" | "ifunc" | "") {
            match self.parser.address_space()? {
                Some(number) => space = number,
                None => self.parser.lexer.advance(),
            }
            self.parser.lexer.skip_parentheses();
        }
        let (kind, written) = (self.parser.lexer.take().word(), self.parser.ty()?);
        let is_declared = matches!(first.word(), "external" | "extern_weak");
        let is_gpu = ["nvptx", "amdgcn", "spir"].iter().any(|it| self.triple.starts_with(it));
        let (space, ty) = match kind {
            "alias" => return self.aliased(),
            "ifunc" | "" => return Err(Unsupported::named(name.text())),
            _ if is_gpu && space == SHARED_SPACE => {
                (Space::Shared, self.shared_type(written, is_declared)?)
            }
            _ if is_declared => {
                (Space::External, self.lower_type(written).unwrap_or_else(|_| Type::void()))
            }
            "constant" => (Space::Constant, self.lower_type(written)?),
            _ => (Space::Global, self.lower_type(written)?),
        };
        let (initialiser, align) = (self.parser.lexer.start, self.trailing_alignment());
        let span = self.parser.lexer.span_from(first.start);
        let address =
            self.builder.global(format!("@{}", plain(name.name())), span, space, ty.clone(), align);
        if space == Space::Shared {
            self.builder.initialise(address, unwritten(address));
        } else if !is_declared {
            self.pending.push(Pending::Variable(address, ty, initialiser));
        }
        Ok(address)
    }

    fn aliased(&mut self) -> Lowered<Word> {
        self.parser.lexer.expect(b',')?;
        let (_, constant) = self.typed_constant()?;
        constant.word().ok_or(Unsupported::ILL_TYPED)
    }

    fn shared_type(&mut self, written: LlvmType, is_declared: bool) -> Lowered<Type> {
        Ok(match self.lower_type(written)? {
            Type::Sequence { element, stride, count: 0 } if is_declared => {
                Type::Sequence { element, stride, count: DYNAMIC_SHARED_BYTES / stride.max(1) }
            }
            ty => ty,
        })
    }

    /// Passes the rest of a variable's definition, and gives its alignment.
    fn trailing_alignment(&mut self) -> u32 {
        let mut align = 1;
        while !self.parser.lexer.starts_line() && !starts_entity(self.parser.lexer) {
            if self.parser.lexer.eat_word("align") {
                align = self.parser.alignment().unwrap_or(1);
            } else {
                self.parser.lexer.skip();
            }
        }
        align
    }

    pub(super) fn define(&mut self, pending: Pending) {
        match pending {
            Pending::Function(routine, index) => _ = self.function(routine, index),
            Pending::Variable(address, ty, initialiser) => {
                match self.at(initialiser, |it| it.constant(&ty)) {
                    Ok(Constant::Filled(word)) if word.mark.is_tainted() => {
                        self.builder.initialise(address, unwritten(address));
                    }
                    Ok(contents) => self.builder.initialise(address, contents),
                    Err(_) => self.builder.withhold(address),
                }
            }
        }
    }

    /// The functions that `@llvm.global_ctors` lists, by priority.
    pub(super) fn constructors(&mut self) -> Vec<RoutineId> {
        let list = self.parser.definitions.globals.get(&Key::new("llvm.global_ctors"));
        let Some(&offset) = list else { return Vec::new() };
        let mut lexer = Lexer::new(self.parser.text, offset as usize);
        let (mut constructors, mut priority) = (Vec::new(), None);
        while !lexer.starts_line() {
            match lexer.kind {
                LlvmToken::Number => priority = lexer.text().parse::<u32>().ok(),
                LlvmToken::Global if let Some(priority) = priority.take() => {
                    let is_declared = self.global(lexer).is_ok();
                    constructors.extend(
                        is_declared
                            .then(|| (priority, self.builder.routine(&plain(lexer.name())).0)),
                    );
                }
                _ => {}
            }
            lexer.advance();
        }
        constructors.sort_by_key(|constructor| constructor.0);
        constructors.into_iter().map(|constructor| constructor.1).collect()
    }

    /// The number that stands for the address of a block.
    pub(super) fn block_address(&mut self, function: String, block: Key<'a>) -> Constant {
        let next = self.block_addresses.len() as u64 + 1;
        Constant::integer(*self.block_addresses.entry((function, block)).or_insert(next), 64)
    }
}

/// The contents of a global that starts without any.
fn unwritten(global: Word) -> Constant {
    let place = Site::new(global.mark.object().map_or(0, EntityRef::index));
    Constant::Filled(Word::tainted(place, Cause::UninitialisedGlobal))
}
