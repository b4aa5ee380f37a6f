//! Who takes the address of what, from the relocations that the linker kept.
//!
//! In finished wasm an address is a number like any other. Only these say which code can come by a
//! table, a text or a function pointer.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result};
use wasmparser::{
    DataKind, KnownCustom, Linking, Name, Operator, Parser, Payload, RelocationType, SymbolInfo,
};

/// The linker's sections, which no browser needs.
pub const SECTIONS: [&str; 3] = ["linking", "reloc.CODE", "reloc.DATA"];

/// Something that has an address.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Object<'a> {
    Function(&'a str),
    /// By its bytes of memory.
    Data(Range<usize>),
}

/// A section's place in the file, and its relocations: each a place in the section, and a symbol.
#[derive(Default)]
struct Section {
    start: usize,
    relocations: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Addresses<'a> {
    code: Section,
    data: Section,
    names: HashMap<u32, &'a str>,
    /// Each function's place in the file.
    bodies: HashMap<&'a str, Range<usize>>,
    /// Each data segment's address, and its place in the file.
    segments: Vec<(usize, Range<usize>)>,
    symbols: Vec<SymbolInfo<'a>>,
}

impl<'a> Addresses<'a> {
    pub fn read(wasm: &'a [u8]) -> Result<Self> {
        let (mut all, mut bodies) = (Self::default(), Vec::new());
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::CodeSectionStart { range, .. } => all.code.start = range.start,
                Payload::CodeSectionEntry(body) => bodies.push(body.range()),
                Payload::DataSection(segments) => {
                    all.data.start = segments.range().start;
                    for segment in segments {
                        all.segments.push(place_of(segment?)?);
                    }
                }
                Payload::CustomSection(section) => all.take(section.name(), section.as_known())?,
                _ => {}
            }
        }
        // Imports come first, and have no body.
        let last = *all.names.keys().max().context("the functions have no names")?;
        let names =
            (0..=last).rev().map(|index| all.names.get(&index).copied().unwrap_or_default());
        all.bodies = names.zip(bodies.into_iter().rev()).collect();
        anyhow::ensure!(!all.code.relocations.is_empty(), "the linker kept no relocations");
        Ok(all)
    }

    fn take(&mut self, name: &str, section: KnownCustom<'a>) -> Result<()> {
        match section {
            KnownCustom::Name(parts) => {
                for part in parts {
                    let Name::Function(names) = part? else { continue };
                    for naming in names {
                        self.names.extend([naming.map(|it| (it.index, it.name))?]);
                    }
                }
            }
            KnownCustom::Linking(parts) => {
                for part in parts.subsections() {
                    let Linking::SymbolTable(symbols) = part? else { continue };
                    self.symbols = symbols.into_iter().collect::<Result<_, _>>()?;
                }
            }
            KnownCustom::Reloc(relocations) if SECTIONS.contains(&name) => {
                let section = if name.ends_with("CODE") { &mut self.code } else { &mut self.data };
                for entry in relocations.entries() {
                    let entry = entry?;
                    let is_symbol = entry.ty != RelocationType::TypeIndexLeb;
                    let relocation = (entry.offset as usize, entry.index as usize);
                    section.relocations.extend(is_symbol.then_some(relocation));
                }
                section.relocations.sort_unstable();
            }
            _ => {}
        }
        Ok(())
    }

    /// Every function that the linker made.
    pub fn functions(&self) -> impl Iterator<Item = &'a str> {
        self.bodies.keys().copied()
    }

    /// Every piece of data that has a symbol.
    pub fn all_data(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.symbols.len()).filter_map(|symbol| match self.object(symbol)? {
            Object::Data(bytes) => Some(bytes),
            Object::Function(_) => None,
        })
    }

    /// What a function calls or takes the address of, or what data points to.
    pub fn named_by(&self, object: &Object<'a>) -> Vec<Object<'a>> {
        let (section, place) = match object {
            Object::Function(name) => (&self.code, self.bodies.get(name).cloned()),
            Object::Data(bytes) => (&self.data, self.place_in_file(bytes)),
        };
        let Some(place) = place else { return Vec::new() };
        let before = |end| section.relocations.partition_point(|it| section.start + it.0 < end);
        let within = &section.relocations[before(place.start)..before(place.end)];
        within.iter().filter_map(|&(_, symbol)| self.object(symbol)).collect()
    }

    fn object(&self, symbol: usize) -> Option<Object<'a>> {
        match self.symbols.get(symbol)? {
            SymbolInfo::Func { index, .. } => Some(Object::Function(self.names.get(index)?)),
            SymbolInfo::Data { symbol: Some(defined), .. } => {
                let start = self.segments.get(defined.index as usize)?.0 + defined.offset as usize;
                Some(Object::Data(start..start + defined.size as usize))
            }
            _ => None,
        }
    }

    fn place_in_file(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let (address, place) =
            self.segments.iter().rfind(|(address, _)| *address <= bytes.start)?;
        let start = place.start + bytes.start - address;
        Some(start..start + bytes.len())
    }
}

fn place_of(segment: wasmparser::Data<'_>) -> Result<(usize, Range<usize>)> {
    if let DataKind::Active { offset_expr, .. } = segment.kind
        && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
    {
        return Ok((value as usize, segment.range.end - segment.data.len()..segment.range.end));
    }
    anyhow::bail!("a data segment has no fixed address")
}
