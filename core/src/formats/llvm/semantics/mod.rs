//! What LLVM IR does when it runs, as its language reference says.
//!
//! The reader has already found each function's blocks, edges and operations. Here each operation's
//! text is read once more, for its exact types. What cannot be lowered stops only a run that reaches it.

mod calls;
mod constants;
mod function;
mod globals;
mod gpu;
mod instructions;
mod intrinsics;
mod memory;
mod types;

use rustc_hash::FxHashMap;

use super::LlvmModule;
use super::lexer::{Key, Lexer};
use super::parser::{Parser, Tables};
use super::types::Type as LlvmType;
use crate::program::builder::{Builder, Unsupported};
use crate::program::{Abi, Entry, Kernel, Program, Site, Type, Word};
use crate::text::Diagnostic;

impl From<Box<Diagnostic>> for Unsupported {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self(format!("text that it cannot read ({})", diagnostic.message).into())
    }
}

struct Lowering<'a> {
    module: &'a LlvmModule,
    parser: Parser<'a>,
    builder: Builder,
    triple: &'a str,
    types: FxHashMap<LlvmType, Type>,
    /// The address of each global that has been mentioned.
    globals: FxHashMap<Key<'a>, Word>,
    /// What has been mentioned, and is yet to be lowered.
    pending: Vec<globals::Pending>,
    /// The number that stands for the address of each block, by its function's name and its own.
    block_addresses: FxHashMap<(String, Key<'a>), u64>,
    /// The first instruction of the operation at hand.
    site: Site,
    /// Whether something asks which thread it is, or waits for others.
    has_threads: bool,
}

/// The program that starts at the function at `index` among the module's symbols.
pub(super) fn lower(module: &LlvmModule, index: usize) -> Option<Program> {
    let symbol = module.outline.symbols.get(index)?;
    let definitions = &module.outline.modules[module.outline.homes[index]];
    let mut tables = Tables::new(definitions);
    let triple = definitions.triple.as_deref().unwrap_or_default();
    let abi = abi(triple, tables.types.target.pointer(0).0);
    let parser = Parser::new(&module.text, Lexer::new(&module.text, 0), definitions, &mut tables);
    let (types, globals, block_addresses, site) = Default::default();
    let (builder, pending) = (Builder::new(abi), Vec::new());
    let mut lowering = Lowering {
        module,
        parser,
        builder,
        triple,
        types,
        globals,
        pending,
        block_addresses,
        site,
        has_threads: false,
    };
    let (routine, address) = lowering.builder.routine(&symbol.name);
    lowering.globals.insert(Key::Name(symbol.name.as_bytes().into()), address);
    let parameters = lowering.function(routine, index);
    let constructors = lowering.constructors();
    while let Some(pending) = lowering.pending.pop() {
        lowering.define(pending);
    }
    let is_kernel =
        symbol.span.of(&module.text).split('@').next().is_some_and(|it| it.contains("_kernel "));
    let warp_size = lowering.warp_size(symbol.span);
    let kernel = (is_kernel || lowering.has_threads).then_some(Kernel {
        block: None,
        is_flat: false,
        warp_size,
    });
    let is_little_endian =
        !definitions.data_layout.as_deref().is_some_and(|it| it.starts_with('E'));
    let entry = Entry { routine: Some(routine), parameters, constructors, kernel };
    Some(match is_little_endian {
        true => lowering.builder.finish(entry),
        false => Builder::refusal(
            &symbol.name,
            symbol.span,
            Unsupported("a module for a big-endian machine".into()),
        ),
    })
}

fn abi(triple: &str, pointer_bits: u32) -> Abi {
    let is_plain = triple.contains("windows");
    let argument_pointer = match triple.split('-').next() {
        Some("x86_64") if !is_plain => Some(8),
        Some("aarch64") if !is_plain && !triple.contains("apple") => Some(0),
        _ => None,
    };
    let pointer_bits = pointer_bits.clamp(32, 64);
    let argument_slot = if triple.starts_with("nvptx") { 4 } else { (pointer_bits / 8).into() };
    let is_tolerant =
        ["x86", "i386", "i686", "aarch64", "arm64"].iter().any(|it| triple.starts_with(it));
    let tolerated_alignment = if is_tolerant { 8 } else { 0 };
    Abi { pointer_bits, argument_slot, argument_pointer, tolerated_alignment }
}
