//! Which value a name stands for.
//!
//! A name is seen in the region that defines it and in all that is nested there. It may be used
//! before it is defined, as happens in graphs and across blocks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Parser, ResultGroup, lookahead};
use crate::formats::mlir::lexer::{Cursor, MlirToken};
use crate::ir::meaning::Traits;
use crate::ir::{Name, Op, Value};
use crate::text::{Diagnostic, Span};

/// A name, and the number of the result in its group.
type Key<'a> = (&'a str, u32);

pub struct Names<'a> {
    /// The values in sight, each with the depth of its region.
    visible: FxHashMap<Key<'a>, (Value, usize)>,
    /// Each definition, with the one that it hides, to be undone when its region ends.
    log: Vec<(Key<'a>, Option<(Value, usize)>)>,
    /// The values that are used and not yet defined.
    awaited: FxHashMap<Key<'a>, Value>,
    /// The text that is read, and every name that is a result somewhere in it, once that is asked.
    whole: Span,
    results: Option<FxHashSet<&'a str>>,
    /// How many more results groups may declare. `%x:4000000000` is short to write.
    allowance: u32,
}

impl Names<'_> {
    pub fn new(whole: Span) -> Self {
        Self {
            visible: FxHashMap::default(),
            log: Vec::new(),
            awaited: FxHashMap::default(),
            whole,
            results: None,
            allowance: whole.range().len() as u32 + 1024,
        }
    }

    pub fn reserve(&mut self, names: usize) {
        self.visible.reserve(names);
        self.log.reserve(names);
    }

    pub fn open_scope(&self) -> usize {
        self.log.len()
    }

    pub fn close_scope(&mut self, scope: usize) {
        for (key, hidden) in self.log.drain(scope..).rev() {
            match hidden {
                Some(hidden) => self.visible.insert(key, hidden),
                None => self.visible.remove(&key),
            };
        }
    }
}

fn key(written: &str) -> Key<'_> {
    match written.bytes().position(|byte| byte == b'#') {
        Some(mark) => (&written[..mark], written[mark + 1..].parse().unwrap_or(u32::MAX)),
        None => (written, 0),
    }
}

impl<'a> Parser<'a> {
    /// The value that the operand written at `span` stands for.
    pub(super) fn operand(&mut self, span: Span) -> Value {
        let key = key(span.of(self.text));
        let value = match self.names.visible.get(&key) {
            Some(&(value, _)) => value,
            None => {
                let ir = &mut self.out.ir;
                *self.names.awaited.entry(key).or_insert_with(|| ir.new_value(Name::Written(span)))
            }
        };
        self.out.operands.push((span.start, value));
        value
    }

    pub(super) fn is_in_sight(&self, span: Span) -> bool {
        self.names.visible.contains_key(&key(span.of(self.text)))
    }

    /// Whether some line, anywhere, starts with this name as a result.
    pub(super) fn is_ever_a_result(&mut self, span: Span) -> bool {
        let (text, whole) = (self.text, self.names.whole);
        let results = self.names.results.get_or_insert_with(|| {
            let mut results = FxHashSet::default();
            let mut cursor = Cursor::new(text, whole);
            while cursor.kind() != MlirToken::End {
                if !cursor.previous.is(b',') {
                    lookahead::results(cursor, |(name, _)| _ = results.insert(name.of(text)));
                }
                cursor.skip_line();
            }
            results
        });
        results.contains(key(span.of(text)).0)
    }

    /// Makes the value with this `number` in the group that is named at `span`.
    pub(super) fn define(&mut self, span: Span, number: u32, name: Name) -> Value {
        let key = (span.of(self.text), number);
        let awaited = &mut self.names.awaited;
        let awaited = if awaited.is_empty() { None } else { awaited.remove(&key) };
        let value = awaited.unwrap_or_else(|| self.out.ir.new_value(Name::None));
        self.out.ir.set_value_name(value, name);
        let hidden = self.names.visible.insert(key, (value, self.frame.depth));
        if number == 0 && hidden.is_some_and(|(_, depth)| depth >= self.frame.floor) {
            let message = format!("`{}` is defined twice", key.0);
            self.out.diagnostics.push(Diagnostic::warning(span, message));
        }
        self.names.log.push((key, hidden));
        value
    }

    /// Gives `op` its named results or, if it names none, `count` results without names.
    pub(super) fn define_results(&mut self, op: Op, groups: &[ResultGroup], count: usize) {
        for &(span, size) in groups {
            let Some(allowance) = self.names.allowance.checked_sub(size) else {
                return self.error(span, "this group has more results than the text has bytes");
            };
            self.names.allowance = allowance;
            for number in 0..size {
                let name = match size {
                    1 => Name::Written(span),
                    _ => Name::Implied(format!("{}#{number}", span.of(self.text)).into()),
                };
                let value = self.define(span, number, name);
                self.out.ir.add_result(op, value);
            }
        }
        for _ in 0..if groups.is_empty() { count } else { 0 } {
            let value = self.out.ir.new_value(Name::None);
            self.out.ir.add_result(op, value);
        }
    }

    /// Ends the outermost scope, and reports the names that nothing defined.
    ///
    /// A name in an operation whose syntax is only inferred may be no operand at all.
    pub(super) fn forget_names(&mut self) {
        self.names.close_scope(0);
        let mut undefined: Vec<Value> = self.names.awaited.drain().map(|each| each.1).collect();
        undefined.sort();
        let ir = &self.out.ir;
        for value in undefined {
            let is_sure = |place| !self.out.traits[ir.user(place)].contains(Traits::INFERRED);
            if let Name::Written(span) = *ir.value_name(value)
                && ir.uses(value).any(is_sure)
            {
                let message = format!("nothing in sight defines `{}`", span.of(self.text));
                self.out.diagnostics.push(Diagnostic::warning(span, message));
            }
        }
    }
}
