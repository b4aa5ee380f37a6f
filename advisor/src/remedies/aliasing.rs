//! Edits that tell the compiler that two accesses never overlap.

use cutaway_core::advice::Sentence;
use cutaway_core::ir::Op;
use cutaway_core::sentence;
use cutaway_core::workspace::Language;

use super::read_once;
use crate::edit::Edit;
use crate::names::Names;
use crate::reloads::Reload;
use crate::sources::Extent;
use crate::syntax::{Node, NodeKind};
use crate::trial::Candidate;

/// How many parameters are tried on their own.
const MAX_SINGLES: usize = 3;

/// The tiers of edits that part these pairs of accesses in a loop. Where the file itself shows that
/// such a promise would be false, there is no edit, and `remarks` says why.
pub fn candidates(
    names: Names,
    statement: Option<Node>,
    pairs: &[[Op; 2]],
    reloads: &[Reload],
    remarks: &mut Vec<Sentence>,
) -> Vec<Vec<Candidate>> {
    let pointers = pairs.iter().flatten().filter_map(|&op| names.object(op)?.pointer());
    let mut pointers = Vec::from_iter(pointers.map(Node::origin));
    if let Some((pointer, call)) = pointers.iter().find_map(|&it| Some((it, overlapping_call(it)?)))
    {
        let line = call.syntax.sources.line(call.start());
        remarks.push(sentence![
            "The call ", call.quoted(), format!(" on line {line} gives "), Sentence::code(pointer.name()),
            " memory that the function also reaches in another way. So the overlap may be real, and \
             no promise against it is offered.",
        ]);
        return Vec::new();
    }
    // The one that is in the most pairs comes first.
    let counted = pointers.clone();
    pointers.sort_by_cached_key(|it| {
        (
            std::cmp::Reverse(counted.iter().filter(|other| other.is_same_as(*it)).count()),
            it.one_line(),
        )
    });
    pointers.dedup_by(|a, b| a.is_same_as(*b));
    let function = statement.and_then(Node::function);
    let parameters = pointers.iter().filter_map(|it| parameter(*it)).filter(|it| !it.is_restrict());
    let parameters =
        Vec::from_iter(parameters.filter(|it| function.is_none_or(|own| it.parent() == Some(own))));

    let once = statement.and_then(|statement| read_once::candidate(names, statement, reloads));
    let singles = parameters.iter().take(MAX_SINGLES).filter_map(|&it| restrict(&[it], &pointers));
    let all = restrict(&parameters, &pointers);
    let both = all.as_ref().zip(once.as_ref()).map(|(all, once)| once.and(all));
    let all = all.filter(|_| parameters.len() > 1);
    let is_member = |it: &Node| it.descendants().any(|it| it.kind() == NodeKind::This);
    let object = function.filter(|_| pointers.iter().any(is_member)).and_then(restrict_this);
    let wider = all.into_iter().chain(object).collect();
    vec![once.into_iter().chain(singles).collect(), wider, Vec::from_iter(both)]
}

/// The parameter that a name refers to, if that is a pointer or a reference.
fn parameter(name: Node) -> Option<Node> {
    name.declaration()
        .filter(|it| it.kind() == NodeKind::Parameter && (it.is_pointer() || it.is_reference()))
}

/// A call in the file whose argument for this parameter points into the same object as another
/// argument, or into a global that the function uses.
pub fn overlapping_call(name: Node) -> Option<Node> {
    let parameter = if name.is_declaration() { name } else { parameter(name.origin())? };
    let function = parameter.parent()?;
    let place = function.parameters().position(|it| it == parameter)?;
    let is_call = |call: &Node| {
        call.kind() == NodeKind::Call
            && call.child(0).is_some_and(|it| it.bare().name() == function.name())
    };
    name.syntax.nodes().filter(is_call).find(|call| {
        let object = |(argument, parameter): (Node<'_>, Node)| {
            let is_shared = parameter.is_pointer() || parameter.is_reference();
            argument.pointee().filter(|_| is_shared).map(|it| it.origin().one_line())
        };
        let objects =
            Vec::from_iter(call.children().skip(1).zip(function.parameters()).map(object));
        let Some(Some(own)) = objects.get(place) else { return false };
        let is_global = |it: &Node| {
            it.kind() == NodeKind::Name && it.declaration().is_none_or(|it| !it.is_local())
        };
        objects.iter().flatten().filter(|&it| it == own).count() > 1
            || function.descendants().filter(is_global).any(|it| it.name() == own)
    })
}

/// Marks a method's object, in each of its declarations. The qualifier has to be able to end their heads.
fn restrict_this(method: Node) -> Option<Candidate> {
    if method.class() != "CXXMethodDecl" || method.function().is_some() {
        return None;
    }
    let is_same =
        |it: &Node| *it == method || (!it.symbol().is_empty() && it.symbol() == method.symbol());
    let mut edit = Edit::at(method);
    for declaration in method.syntax.nodes().filter(is_same) {
        let Extent { file, span } = declaration.extent();
        let body = declaration.function_body().map_or(span.end, |it| it.start().offset);
        if file != method.extent().file {
            return None;
        }
        let end = edit.end_of_code(span.start, body);
        let head = declaration.text().get(..(end - span.start) as usize)?;
        if !head.trim_end_matches("const").trim_end().ends_with(')') || head.contains("noexcept") {
            return None;
        }
        edit.insert(end, " __restrict");
    }
    Some(Candidate {
        title: sentence!["Mark ", Sentence::code("this"), " as restrict"],
        promise: sentence![
            "You promise that the object overlaps nothing that ",
            Sentence::code(method.name()),
            " reaches in another way, unless both are only read."
        ],
        patch: edit.finish()?,
    })
}

/// Marks parameters of one function as `restrict`. The promise names the `others` as examples.
pub fn restrict(parameters: &[Node], others: &[Node]) -> Option<Candidate> {
    let first = *parameters.first()?;
    let (mut edit, sources) = (Edit::at(first), &first.syntax.sources);
    let text = &sources.files[first.extent().file].text;
    let keyword = if sources.language == Language::C && !text.contains("__restrict") {
        "restrict"
    } else {
        "__restrict"
    };
    for parameter in parameters {
        let name = parameter.name_span().filter(|it| it.of(text) == parameter.name())?;
        let after = edit.next_token(name.end);
        if !text[after as usize..].starts_with('[') {
            edit.insert(name.start, &format!("{keyword} "));
        } else if sources.language == Language::C {
            let is_empty = text[edit.next_token(after + 1) as usize..].starts_with(']');
            edit.insert(after + 1, &format!("{keyword}{}", if is_empty { "" } else { " " }));
        } else {
            return None;
        }
    }
    let names = Sentence::list(parameters.iter().map(|it| Sentence::code(it.name())));
    // The names in an inlined function mean nothing here.
    let is_other = |it: &&Node| {
        it.function() == first.parent()
            && parameters.iter().all(|own| own.identity() != it.identity())
    };
    let others = Vec::from_iter(
        others.iter().filter(is_other).take(3).map(|it| Sentence::code(it.one_line())),
    );
    let function = Sentence::code(first.parent()?.name());
    let overlap = match (parameters.len(), others.is_empty()) {
        (1, true) => " overlaps nothing".into(),
        (1, false) => {
            let each = Sentence::from_iter(others.into_iter().map(|it| sentence![it, ", "]));
            sentence![" never overlaps ", each, "or anything else"]
        }
        _ => " never overlap each other, or anything else".into(),
    };
    Some(Candidate {
        title: sentence!["Mark ", &names, " as restrict"],
        promise: sentence![
            "You promise that ",
            names,
            overlap,
            " that ",
            function,
            " reaches in another way, unless both are only read."
        ],
        patch: edit.finish()?,
    })
}
