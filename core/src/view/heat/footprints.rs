//! From IR to the lines that it has code from.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::advice::{SourceLoop, Survey};
use crate::formats::{Module, Symbol};
use crate::heat::{Estimates, Footprint, Frequencies, Part};
use crate::ir::{Block, Function, Notes, Op, SourcePosition};
use crate::view::function::{direct_path, is_source};
use crate::view::names::short_name;
use crate::workspace::Position;

/// Where a loop is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopLines {
    /// Its start.
    pub start: Position,
    /// The line on which it ends.
    pub last_line: u32,
}

impl LoopLines {
    /// Those of a loop of a report.
    pub fn of(source_loop: &SourceLoop) -> Self {
        let nowhere = Position { file: String::new(), line: 0, column: 0 };
        let start = source_loop.answer.subject.position().cloned().unwrap_or(nowhere);
        Self { start, last_line: source_loop.last_line }
    }

    /// Those of each loop of a survey.
    pub fn of_survey(survey: &Survey) -> Vec<Self> {
        let loops = survey.loops.iter();
        loops.map(|it| Self { start: it.position.clone(), last_line: it.last_line }).collect()
    }

    /// Which of some loops is the innermost around a place. Of the loops that start on its line,
    /// that is the last one to start before its column, and else the first.
    pub(super) fn innermost(
        loops: &[Self],
        is_file: impl Fn(&str) -> bool,
        (line, column): (u32, u32),
    ) -> Option<usize> {
        let around = loops.iter().enumerate().filter(|(_, it)| {
            (it.start.line..=it.last_line.max(it.start.line)).contains(&line)
                && is_file(&it.start.file)
        });
        let lateness = |Position { line: first, column: start, .. }: &Position| {
            let has_started = (*first, *start) <= (line, column);
            (*first, has_started, if has_started { *start } else { u32::MAX - start })
        };
        around.max_by_key(|(_, it)| lateness(&it.start)).map(|(number, _)| number)
    }
}

/// The [`footprint`] of each function of a module.
pub fn footprints(
    module: &dyn Module,
    estimates: &Estimates,
    loops: &[LoopLines],
) -> Vec<Footprint> {
    let of_symbol = |(index, symbol): (usize, &Symbol)| {
        let function = module.function(index)?;
        Some(footprint(&symbol.name, &function, &module.notes(&function), estimates, loops))
    };
    module.symbols().iter().enumerate().filter_map(of_symbol).collect()
}

/// Where a function's code comes from. Its parts are told apart by the source's loops.
pub fn footprint(
    symbol: &str,
    function: &Function,
    notes: &Notes,
    estimates: &Estimates,
    loops: &[LoopLines],
) -> Footprint {
    let mut known = FxHashMap::<SourcePosition, Option<usize>>::default();
    let mut loop_at = |at: &SourcePosition| {
        let is_file = |file: &str| is_source(Some(file), &at.file);
        let find = || LoopLines::innermost(loops, is_file, (at.line, at.column));
        *known.entry(at.clone()).or_insert_with(find)
    };
    let frequencies = estimates.of(symbol, function);
    let mut builder = Builder::new(symbol, notes, frequencies.as_ref());
    builder.add_all(function, |_, stack| ((), stack.iter().find_map(&mut loop_at), Vec::new()));
    builder.finish().0
}

/// Gathers a function's operations into parts. Those with different keys are kept apart.
pub(super) struct Builder<'a, Key> {
    footprint: Footprint,
    notes: &'a Notes,
    frequencies: Option<&'a Frequencies>,
    /// By the key, and the part without its lines and its weight.
    parts: BTreeMap<(Key, Part), (BTreeSet<u32>, f64)>,
}

impl<'a, Key: Ord> Builder<'a, Key> {
    pub fn new(symbol: &str, notes: &'a Notes, frequencies: Option<&'a Frequencies>) -> Self {
        let (label, name) = (short_name(symbol).into_owned(), name_of_symbol(symbol));
        let footprint = Footprint { symbol: symbol.to_owned(), label, name, parts: Vec::new() };
        Self { footprint, notes, frequencies, parts: BTreeMap::new() }
    }

    /// `classify` gives an operation's key, its [`Part::within`] and its [`Part::calls`].
    pub fn add_all(
        &mut self,
        function: &Function,
        mut classify: impl FnMut(Block, &[SourcePosition]) -> (Key, Option<usize>, Vec<u32>),
    ) {
        let ir = &function.code.ir;
        for block in ir.blocks(function.body) {
            let runs =
                self.frequencies.and_then(|it| it.blocks.get(&block).copied()).unwrap_or(1.0);
            for op in ir.ops(block) {
                let Some(stack @ [own, ..]) = self.notes.positions.get(&op).map(Vec::as_slice)
                else {
                    continue;
                };
                let (key, within, calls) = classify(block, stack);
                let (function, file) = (self.function_of(op), direct_path(&own.file).into_owned());
                let part = Part { function, file, calls, within, ..Part::default() };
                let (lines, weight) = self.parts.entry((key, part)).or_default();
                lines.insert(own.line);
                *weight += runs * Part::CALLS;
            }
        }
    }

    fn function_of(&self, op: Op) -> String {
        match self.notes.inlined_through.get(&op) {
            Some(&call) => without_qualifiers(&self.notes.inlined_calls[call].callee),
            None => self.footprint.name.clone(),
        }
    }

    /// The footprint, and the key of each of its parts.
    pub fn finish(self) -> (Footprint, Vec<Key>) {
        let part = |((key, part), (lines, weight)): ((Key, Part), (BTreeSet<u32>, f64))| {
            (key, Part { lines: Vec::from_iter(lines), weight: weight.ceil() as u64, ..part })
        };
        let (keys, parts) = self.parts.into_iter().map(part).unzip();
        (Footprint { parts, ..self.footprint }, keys)
    }
}

/// The [`bare_name`] of the function with a symbol.
pub(super) fn name_of_symbol(symbol: &str) -> String {
    bare_name(&short_name(without_suffix(symbol)))
}

/// What is left of a function's name in any spelling of it.
pub(super) fn bare_name(name: &str) -> String {
    without_qualifiers(without_suffix(name))
}

/// Compilers name a function's clones and parts `f.cold` and `f.isra.0`.
fn without_suffix(name: &str) -> &str {
    if name.contains(['$', ' ']) { name } else { name.split(['.', '@']).next().unwrap_or(name) }
}

/// `push`, from `std::stack<int>::push(int) const` or from `Stack<T>::push::h0123456789abcdef`.
fn without_qualifiers(name: &str) -> String {
    if name.split("::").any(|part| part.strip_prefix("operator").is_some_and(is_sign)) {
        return "operator".to_owned();
    }
    let (mut plain, mut depth) = (String::new(), 0_usize);
    for character in name.chars() {
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    let is_hash = |part: &str| {
        part.len() == 17 && u64::from_str_radix(part.trim_start_matches('h'), 16).is_ok()
    };
    let last =
        plain.rsplit("::").find(|part| !part.is_empty() && !is_hash(part)).unwrap_or_default();
    last.split_whitespace().rfind(|word| *word != "const").unwrap_or_default().to_owned()
}

fn is_sign(rest: &str) -> bool {
    !rest.starts_with(|first: char| first.is_alphanumeric() || first == '_')
}
