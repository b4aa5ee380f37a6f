//! The function on screen.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::formats::Module;
use crate::heat::Heat;
use crate::ir::{Function, Notes, Op, SourcePosition};
use crate::text::{Diagnostic, Span};
use crate::view::case_labels::CaseLabels;
use crate::view::memory_cache::Memory;
use crate::view::register_cache::Registers;
use crate::view::selection::Target;

/// How many problems are shown. A text of the wrong kind has one on every line.
pub const MAX_PROBLEMS: usize = 200;

/// One function, with all that has been worked out about it.
pub struct FunctionState {
    /// Its place among the module's symbols.
    pub index: usize,
    /// Its code.
    pub function: Function,
    /// What helps to read it.
    pub notes: Notes,
    /// What a reader or a tool finds wrong. One about a block or an operation has just its span.
    pub problems: Vec<Diagnostic>,
    /// Where its time goes, once a profile or LLVM's estimate has come.
    pub heat: Option<Heat>,
    /// Its memory dependences, as far as they have been asked for.
    pub(super) memory: RefCell<Option<Memory>>,
    /// In assembly, what its instructions do with registers, once that has been asked for.
    pub(super) registers: OnceCell<Option<Registers>>,
    /// The name of the file in the editor, if the module was compiled from one.
    pub(crate) source: Option<String>,
    /// What its source calls the cases of switches.
    pub(crate) case_labels: Rc<CaseLabels>,
    /// The place of each direct call among those of the notes, once one has been looked for.
    calls: OnceCell<FxHashMap<Op, usize>>,
    /// Its blocks and operations, at any depth, in the order in which they are written.
    targets: Vec<Target>,
    /// The first of them at each span, once one has been looked for.
    by_span: OnceCell<FxHashMap<Span, Target>>,
}

impl FunctionState {
    /// Reads the function at `index` of a module, which was compiled from the file `source`.
    pub fn read(module: &dyn Module, index: usize, source: Option<&str>) -> Option<Self> {
        let function = module.function(index)?;
        let mut state = Self {
            index,
            problems: Vec::new(),
            notes: module.notes(&function),
            heat: None,
            memory: RefCell::default(),
            registers: OnceCell::new(),
            source: source.map(str::to_owned),
            case_labels: Rc::default(),
            calls: OnceCell::new(),
            targets: targets_of(&function),
            by_span: OnceCell::new(),
            function,
        };
        let said = state.function.code.diagnostics.iter().chain(module.diagnostics());
        let placed = |said: &Diagnostic| Diagnostic {
            span: state.span_around(said.span.start).unwrap_or(said.span),
            ..said.clone()
        };
        state.problems = said.take(MAX_PROBLEMS).map(placed).collect();
        Some(state)
    }

    /// What is written at exactly this span.
    pub fn target(&self, span: Span) -> Option<Target> {
        let index = || self.targets.iter().rev().map(|&it| (self.span(it), it)).collect();
        self.by_span.get_or_init(index).get(&span).copied()
    }

    /// The span of the innermost operation or label that is written around this offset.
    pub fn span_around(&self, offset: u32) -> Option<Span> {
        self.targets.iter().map(|&target| self.span(target)).rfind(|span| span.contains(offset))
    }

    /// The name of the function that an operation calls directly.
    pub fn callee(&self, op: Op) -> Option<&str> {
        let index = || self.notes.calls.iter().map(|call| call.0).zip(0..).collect();
        Some(&self.notes.calls[*self.calls.get_or_init(index).get(&op)?].1)
    }

    /// Where something is written.
    pub fn span(&self, target: Target) -> Span {
        target.span(&self.function.code.ir)
    }

    /// Its blocks and operations, at any depth, in the order in which they are written.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// Its operations, at any depth, in the order in which they are written.
    pub fn ops(&self) -> impl Iterator<Item = Op> {
        self.targets.iter().filter_map(|target| target.op())
    }

    /// Where an operation is in the editor's file: its own place, or the call that inlined it.
    pub fn source_position(&self, op: Op) -> Option<&SourcePosition> {
        let mut positions = self.notes.positions.get(&op)?.iter();
        positions.find(|at| at.line > 0 && is_source(self.source.as_deref(), &at.file))
    }

    /// The operations that come from a line of the editor's file, each with its column.
    pub fn ops_of_line(&self, line: u32) -> impl Iterator<Item = (Op, u32)> {
        self.ops().filter_map(move |op| {
            self.source_position(op).filter(|at| at.line == line).map(|at| (op, at.column))
        })
    }
}

/// Whether a path of the debug information names `source`, the file in the editor. A relative path
/// is the end of an absolute one, since a compiler may add its folder or a prefix map may.
pub fn is_source(source: Option<&str>, path: &str) -> bool {
    let Some(source) = source.filter(|source| base_name(source) == base_name(path)) else {
        return false;
    };
    let (source, path) = (direct_path(source), direct_path(path));
    let ends_with = |absolute: &str, relative: &str| {
        let folder = absolute.strip_suffix(relative);
        is_absolute(absolute) && folder.is_some_and(|folder| folder.ends_with(['/', '\\']))
    };
    source == path || ends_with(&source, &path) || (ends_with(&path, &source) && !is_library(&path))
}

/// Whether two tools mean one file, though only one of them may give its whole path.
pub fn is_same_file(one: &str, other: &str) -> bool {
    is_source(Some(one), other) || is_source(Some(other), one)
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..2) == Some(":")
}

/// The standard libraries have a `string.h`, a `vec.rs` and a `lib.rs` of their own.
fn is_library(path: &str) -> bool {
    ["/usr/include/", "/usr/lib/", "/rust"].iter().any(|folder| path.starts_with(folder))
        || path.contains("/rustlib/")
}

/// A path without its steps of `.`, and without those of `..` that follow a folder's name.
pub fn direct_path(path: &str) -> Cow<'_, str> {
    if !path.contains("./") {
        return path.into();
    }
    let mut steps = Vec::new();
    for step in path.split('/').filter(|&step| step != ".") {
        match steps.last() {
            Some(&last) if step == ".." && !["..", ""].contains(&last) => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/").into()
}

/// A path without its folders.
pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn targets_of(function: &Function) -> Vec<Target> {
    let ir = &function.code.ir;
    let mut targets = Vec::new();
    let mut pending: Vec<_> = ir.blocks(function.body).rev().map(Target::Block).collect();
    while let Some(target) = pending.pop() {
        targets.push(target);
        match target {
            Target::Block(block) => pending.extend(ir.ops(block).rev().map(Target::Op)),
            Target::Op(op) => {
                let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
                pending.extend(blocks.rev().map(Target::Block));
            }
        }
    }
    targets
}

#[cfg(test)]
mod tests {
    use super::is_source;

    #[test]
    fn files_are_told_apart_by_path() {
        for (source, path, expected) in [
            ("a/util.c", "./a/util.c", true),
            ("a/util.h", "b/../a/util.h", true),
            ("a/util.c", "/mapped/a/util.c", true),
            ("/work/a/util.c", "a/util.c", true),
            ("a/util.c", "b/util.c", false),
            ("util.c", "b/util.c", false),
            ("a/util.c", "/mapped/data/util.c", false),
            ("string.h", "/usr/include/string.h", false),
            ("string.h", "$TOOLCHAIN/include/string.h", false),
            ("lib.rs", "/rustc/0a1b/library/core/src/lib.rs", false),
        ] {
            assert_eq!(is_source(Some(source), path), expected, "{source} and {path}");
        }
    }
}
