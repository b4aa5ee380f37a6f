//! Telling SPIR-V from other input, in each of the forms that it comes in.

use std::borrow::Cow;

use super::assemble::assemble;
use super::binary::Binary;
use super::dump;
use super::surroundings::{assembly_in, is_assembly};
use crate::text::{Diagnostic, Span};

/// A module, in the form in which it came.
#[derive(Debug)]
pub enum Input<'a> {
    /// A binary file, or its words written out as numbers.
    Words(Binary),
    /// Assembly, without the colour codes and the prose that came with it.
    Text(Cow<'a, str>),
}

impl<'a> Input<'a> {
    /// What `bytes` are, if they are SPIR-V.
    pub fn recognise(bytes: &'a [u8]) -> Option<Self> {
        Self::in_binary(bytes).or_else(|| Self::in_text(str::from_utf8(bytes).ok()?))
    }

    /// The module, if `bytes` are a binary one.
    pub fn in_binary(bytes: &[u8]) -> Option<Self> {
        Binary::from_bytes(bytes).map(Self::Words)
    }

    /// The module, if `text` is assembly or a dump of words.
    pub fn in_text(text: &'a str) -> Option<Self> {
        if is_assembly(text) {
            Some(Self::Text(assembly_in(text)))
        } else {
            dump::read(text).map(Self::Words)
        }
    }
}

/// Assembly text, read as instructions.
#[derive(Debug)]
pub struct Parsed {
    /// The instructions that have no fault.
    pub binary: Binary,
    /// Where each of them is written.
    pub spans: Vec<Span>,
    /// The faults of the others.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads assembly text.
pub fn parse(text: &str) -> Parsed {
    let assembly = assemble(text);
    let binary = Binary::from_words(&assembly.words);
    // Raw words can divide into instructions in another way than the text does.
    let span_at = |offset| {
        let before = assembly.places.partition_point(|place| place.0 <= offset);
        assembly.places[..before].last().map(|place| place.1).unwrap_or_default()
    };
    let spans = binary.offsets().map(span_at).collect();
    let fault = binary.fault.as_ref();
    let fault = fault.map(|fault| Diagnostic::error(span_at(fault.offset), fault.to_string()));
    let diagnostics = assembly.diagnostics.into_iter().chain(fault).collect();
    Parsed { binary, spans, diagnostics }
}
