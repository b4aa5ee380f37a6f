//! The edits that may get a call inlined.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;
use cutaway_core::text::Span;
use cutaway_core::workspace::Language;
use rustc_hash::FxHashMap;

use super::decision::{Decision, Wording};
use crate::edit::{self, Edit};
use crate::evidence::Evidence;
use crate::names::callee_name;
use crate::syntax::{Node, NodeKind};
use crate::trial::Candidate;

const GROWS: &str = "The program may grow.";

/// The functions of the user's files.
pub struct Definitions<'a> {
    /// By the file and the line of their names.
    by_line: FxHashMap<(usize, u32), Vec<Node<'a>>>,
    /// With the declarations that have no body, in source order.
    by_symbol: FxHashMap<&'a str, Vec<Node<'a>>>,
}

impl<'a> Definitions<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        let (mut by_line, mut by_symbol) =
            <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
        for function in evidence.syntax.functions() {
            let Some(name) = function.name_span() else { continue };
            let file = function.extent().file;
            let line = evidence.sources().files[file].lines.position(name.start).0;
            by_line.entry((file, line)).or_default().push(function);
        }
        for function in evidence.syntax.nodes().filter(|it| it.kind() == NodeKind::Function) {
            by_symbol.entry(function.symbol()).or_default().push(function);
        }
        Self { by_line, by_symbol }
    }

    /// Where a function of the output is written, unless a macro writes its name.
    fn of(&self, symbol: &str, evidence: &Evidence) -> Option<Node<'a>> {
        let at = evidence.output.function(symbol)?.defined_at?;
        let name = callee_name(symbol).replace("<…>", "");
        let name = name.trim_end_matches("::");
        let on_line = self.by_line.get(&(at.file, evidence.sources().line(at)))?;
        let is_named = |it: &&Node| {
            let own = it.name().split('<').next();
            it.symbol() == symbol || name.rsplit("::").next() == own
        };
        let named = Vec::from_iter(on_line.iter().filter(is_named));
        let exact = named.iter().find(|it| it.symbol() == symbol);
        exact.or(named.first().filter(|_| named.len() == 1)).map(|&&it| it)
    }
}

/// The edits for a call, in tiers. `written` is the call in the source, if it is the user's own.
pub fn candidates(
    decision: Decision,
    wording: &Wording,
    written: Option<Node>,
    definitions: &Definitions,
) -> Vec<Vec<Candidate>> {
    let &Wording { call, evidence, globals } = wording;
    let symbol = call.symbol().unwrap_or_default();
    let (callee, is_rust) =
        (definitions.of(symbol, evidence), evidence.language() == Language::Rust);
    let here = written.filter(|_| !is_rust).and_then(always_inline_here);
    let level = |level: &str| {
        let flag = if is_rust { format!("-Copt-level={level}") } else { format!("-O{level}") };
        Candidate {
            title: sentence!["Compile with ", Sentence::code(&flag)],
            promise: "This changes how the whole file is optimised.".into(),
            patch: edit::flags(&[&flag]),
        }
    };
    let higher = (evidence.optimisation_level() != "3").then(|| level("3"));
    let tiers = match decision {
        Decision::TooCostly { .. } if is_rust => {
            let hint = callee.filter(|_| !globals.has(symbol, "inlinehint"));
            let always = callee.and_then(|it| rust_attribute(it, "#[inline(always)]"));
            vec![vec![hint.and_then(|it| rust_attribute(it, "#[inline]"))], vec![always, higher]]
        }
        Decision::TooCostly { .. } => {
            let is_internal = globals.has(symbol, "internal");
            let is_shared = is_internal || globals.has(symbol, "linkonce_odr");
            // In C, `inline` alone takes away the function's external definition.
            let can_hint = is_internal || evidence.language() == Language::Cpp;
            let hint = callee.filter(|_| can_hint && !globals.has(symbol, "inlinehint"));
            let private = callee.filter(|_| !is_shared).and_then(|it| make_static(it, definitions));
            let narrow = vec![hint.and_then(|it| make_inline(it, is_shared)), private, here];
            vec![narrow, vec![callee.and_then(always_inline), higher]]
        }
        Decision::NotOptimised => vec![vec![Some(level("2"))]],
        _ if decision.is_noinline() && wording.forbidding_flag().is_some() => vec![vec![here]],
        _ if decision.is_noinline() => vec![vec![callee.and_then(remove_noinline)], vec![here]],
        _ => Vec::new(),
    };
    tiers.into_iter().map(|tier| tier.into_iter().flatten().collect()).collect()
}

fn marking(function: Node, marker: &str, promise: &str, edit: Edit) -> Option<Candidate> {
    Some(Candidate {
        title: sentence!["Mark ", Sentence::code(function.name()), " as ", Sentence::code(marker)],
        promise: promise.into(),
        patch: edit.finish()?,
    })
}

fn inline_attribute(function: Node<'_>) -> Option<Node<'_>> {
    let is_inline = |it: &Node| it.class() == "Attribute" && it.name().starts_with("inline");
    function.children().find(|it| is_inline(it) || it.class() == "NoInlineAttr")
}

fn rust_attribute(function: Node, attribute: &str) -> Option<Candidate> {
    let mut edit = Edit::at(function);
    let visibility = function.children().find(|it| it.class() == "Visibility");
    match inline_attribute(function) {
        Some(old) => edit.replace(old.extent().span, attribute),
        None => edit.attribute_at(visibility.unwrap_or(function).start().offset, attribute),
    }
    marking(function, attribute, &format!("This holds for every call of it. {GROWS}"), edit)
}

/// Where a specifier can go in a function's declaration.
fn specifiers(function: Node) -> Option<u32> {
    let is_lambda = function.ancestors().any(|it| it.class() == "LambdaExpr");
    let is_plain = !is_lambda && !function.text().starts_with("template");
    function.name_span().filter(|_| is_plain).map(|_| function.start().offset)
}

fn make_inline(function: Node, is_shared: bool) -> Option<Candidate> {
    let mut edit = Edit::at(function);
    let skipped = if function.text().starts_with("static ") { "static ".len() } else { 0 };
    edit.insert(specifiers(function)? + skipped as u32, "inline ");
    let promise = match is_shared {
        true => format!("This raises the threshold for every call of it. {GROWS}"),
        false => "Every other file that calls it has its definition too, as from a header.".into(),
    };
    marking(function, "inline", &promise, edit)
}

/// The inliner favours the last call of a function that it can then delete.
fn make_static(function: Node, definitions: &Definitions) -> Option<Candidate> {
    let all = definitions.by_symbol.get(function.symbol())?;
    // A header's declaration is there for other files.
    let is_own =
        |it: &Node| it.class() == "FunctionDecl" && it.extent().file == 0 && it.is_written();
    if !all.iter().all(is_own) {
        return None;
    }
    let mut edit = Edit::at(function);
    for &declaration in all {
        edit.insert(specifiers(declaration)?, "static ");
    }
    marking(function, "static", "No other file uses it.", edit)
}

fn always_inline(function: Node) -> Option<Candidate> {
    let mut edit = Edit::at(function);
    edit.insert(specifiers(function)?, "__attribute__((always_inline)) ");
    marking(function, "always_inline", &format!("Every call of it is inlined. {GROWS}"), edit)
}

/// The attribute goes on a statement, and not on a declaration. It holds for all calls in that.
fn always_inline_here(call: Node) -> Option<Candidate> {
    let is_statement = |node: &Node| {
        node.parent().is_some_and(|parent| match parent.kind() {
            NodeKind::Block => true,
            NodeKind::If => parent.child(0) != Some(*node),
            _ if ["CaseStmt", "DefaultStmt", "LabelStmt"].contains(&parent.class()) => true,
            _ => parent.loop_parts().is_some_and(|parts| parts.body == *node),
        })
    };
    let statement = call.ancestors().find(is_statement)?;
    let is_simple = statement.kind() == NodeKind::Jump || !statement.class().ends_with("Stmt");
    if !is_simple || statement.starts_in_macro() {
        return None;
    }
    let attribute = "[[clang::always_inline]]";
    let mut edit = Edit::at(statement);
    edit.insert(statement.start().offset, &format!("{attribute} "));
    Some(Candidate {
        title: sentence!["Put ", Sentence::code(attribute), " on this statement"],
        promise: format!("It holds for every call in the statement, and only in clang. {GROWS}")
            .into(),
        patch: edit.finish()?,
    })
}

fn remove_noinline(function: Node) -> Option<Candidate> {
    let attribute = inline_attribute(function).filter(|it| it.is_written())?;
    let mut edit = Edit::at(attribute);
    let Span { start, end } = attribute.extent().span;
    let text = &function.syntax.sources.files[attribute.extent().file].text;
    let (before, after) =
        (text.get(..start as usize)?.trim_end(), text.get(end as usize..)?.trim_start());
    let around = |opening: &str, closing: &str| {
        let (before, after) = (before.strip_suffix(opening)?, after.strip_prefix(closing)?);
        Some(Span::new(before.len(), text.len() - after.len()))
    };
    let span = match attribute.class() {
        "Attribute" => attribute.extent().span,
        _ => (around("__attribute__((", "))").or(around("[[", "]]")))
            .or_else(|| Some(Span { start, ..around("", ",")? }))
            .or_else(|| around(",", ""))?,
    };
    edit.remove(span);
    let marker = if attribute.class() == "Attribute" { attribute.text() } else { "noinline" };
    Some(Candidate {
        title: sentence![
            "Remove ",
            Sentence::code(marker),
            " from ",
            Sentence::code(function.name())
        ],
        promise: "Nothing depends on its staying a function of its own, as a profile or a \
            benchmark may."
            .into(),
        patch: edit.finish()?,
    })
}
