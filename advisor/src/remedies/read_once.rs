//! Reads what a loop reads again and again into local variables, once, before the loop.

use cutaway_core::advice::Sentence;
use cutaway_core::ir::Op;
use cutaway_core::sentence;
use cutaway_core::workspace::Language;

use super::aliasing::overlapping_call;
use crate::edit::Edit;
use crate::names::Names;
use crate::program::IrLoop;
use crate::reloads::Reload;
use crate::syntax::{Node, NodeKind};
use crate::trial::Candidate;

/// One expression that gets a variable.
struct Hoisted<'a> {
    /// The first of `uses`.
    object: Node<'a>,
    /// The places in the loop at which the variable is to stand.
    uses: Vec<Node<'a>>,
    /// What the variable is set to, and the name that would suit it.
    value: String,
    stem: String,
}

pub fn candidate<'a>(
    names: Names<'a>,
    statement: Node<'a>,
    reloads: &[Reload],
) -> Option<Candidate> {
    let parts = statement.loop_parts()?;
    let mut all: Vec<Hoisted> = Vec::new();
    for reload in reloads.iter().filter(|reload| may_be_promised(names, reload)) {
        let object = names.object(reload.load).filter(|&it| statement.contains(it));
        let is_inlined = names.function.frame(reload.load).is_some_and(|frame| frame.is_call);
        let found = match object {
            Some(call) if is_inlined => of_container(statement, call).unwrap_or_default(),
            object => Vec::from_iter(object.and_then(|it| of_object(statement, it))),
        };
        for hoisted in found {
            if all.iter().all(|known| known.value != hoisted.value) {
                all.push(hoisted);
            }
        }
    }
    // What is only a part of another, as `s->a` is of `s->a->n`, is left to that.
    let wholes = Vec::from_iter(all.iter().flat_map(|it| it.uses.clone()));
    for hoisted in &mut all {
        hoisted
            .uses
            .retain(|&part| !wholes.iter().any(|&whole| whole != part && whole.contains(part)));
    }
    all.retain(|it| !it.uses.is_empty());
    all.sort_by_key(|it| it.uses[0].start());

    // The condition is evaluated at least once, so what it goes through is valid before the loop.
    let is_tested = |object: Node| {
        let tested = parts
            .condition
            .into_iter()
            .flat_map(Node::descendants)
            .filter(|&it| is_unconditional(it, statement));
        let pointer = object.pointer().filter(|it| it.is_pointer() && it.kind() != NodeKind::This);
        let Some(pointer) = pointer else { return object.subscript().is_none() };
        let is_through = |it: Node| {
            it.kind() == NodeKind::Member && it.pointer().is_some_and(|it| it.is_same_as(pointer))
        };
        tested.into_iter().any(|it| {
            it.is_same_as(object) || (object.kind() == NodeKind::Member && is_through(it))
        })
    };
    let leaves = parts.body.descendants().any(|it| it.kind() == NodeKind::Jump);
    all.retain(|it| {
        is_tested(it.object)
            || (!leaves && it.uses.iter().any(|&it| is_unconditional(it, statement)))
    });
    let untested = Vec::from_iter(
        all.iter().filter(|it| !is_tested(it.object)).map(|it| Sentence::code(&it.value)),
    );

    let (mut edit, mut declarations, mut taken) = (Edit::at(statement), Vec::new(), Vec::new());
    for hoisted in &all {
        let name = fresh_name(&hoisted.stem, statement, &taken);
        declarations.push(declaration(hoisted, &name)?);
        hoisted.uses.iter().for_each(|it| edit.replace(it.extent().span, &name));
        taken.push(name);
    }
    edit.insert_before(statement, Some(&declarations).filter(|it| !it.is_empty())?)?;
    let values = Sentence::list(all.iter().map(|it| Sentence::code(&it.value)));
    let validity = match untested.is_empty() {
        true => Sentence::default(),
        false => sentence![
            ", and that ",
            Sentence::list(untested),
            " can be read even if the loop does not run"
        ],
    };
    Some(Candidate {
        title: sentence!["Read ", &values, " once, before the loop"],
        promise: sentence![
            "You promise that the loop leaves ",
            values,
            " unchanged",
            validity,
            "."
        ],
        patch: edit.finish()?,
    })
}

/// The same for a call in the loop's condition that only reads, such as `strlen(s)`.
pub fn call(names: Names, statement: Node, ir_loop: IrLoop, op: Op) -> Option<Candidate> {
    let (function, condition) = (names.function, statement.loop_parts()?.condition?);
    let call = names.syntax.call_at(function.frame(op).filter(|it| !it.is_call)?.point)?;
    let read = Vec::from_iter(function.ir().operands(op).map(|it| names.root(it)));
    let is_harmless = |writer| {
        let access = function.body().effect(writer).access();
        access.is_some_and(|it| !read.contains(&names.root(it.location.pointer)))
    };
    let mut writers = ir_loop.ops().filter(|&it| function.body().effect(it).mod_ref().writes());
    let is_plain =
        |it: Node| is_steady(it, statement) && it.pointee().and_then(overlapping_call).is_none();
    let is_bound = condition.contains(call) && is_unconditional(call, statement);
    if !is_bound || !writers.all(is_harmless) || !call.children().skip(1).all(is_plain) {
        return None;
    }
    let hoisted = hoisted(vec![call], call.one_line(), "bound".into())?;
    let (name, value) = (fresh_name(&hoisted.stem, statement, &[]), Sentence::code(&hoisted.value));
    let mut edit = Edit::at(statement);
    edit.insert_before(statement, &[declaration(&hoisted, &name)?])?;
    edit.replace(call.extent().span, &name);
    Some(Candidate {
        title: sentence!["Call ", &value, " once, before the loop"],
        promise: sentence!["You promise that the loop leaves ", value, " unchanged."],
        patch: edit.finish()?,
    })
}

/// Whether nothing suggests that the loop really changes what a load reads.
fn may_be_promised(names: Names, reload: &Reload) -> bool {
    let body = names.function.body();
    let root = |op| body.effect(op).access().map(|it| names.root(it.location.pointer));
    let is_member = names.object(reload.load).is_some_and(|it| it.kind() == NodeKind::Member);
    let is_harmless = |&(writer, _): &(_, _)| {
        body.effect(writer).call().is_none() && (root(writer) != root(reload.load) || is_member)
    };
    reload.writers.iter().all(is_harmless)
}

fn of_object<'a>(statement: Node<'a>, object: Node<'a>) -> Option<Hoisted<'a>> {
    let uses = same_in(statement, object);
    let is_scalar = !object.plain_ty().contains(['[', '(']);
    if !is_scalar || !is_steady(object, statement) || !uses.iter().all(|it| it.is_only_read()) {
        return None;
    }
    let stem = match object.kind() {
        NodeKind::Member | NodeKind::Name => object.name().to_owned(),
        _ => format!("{}_value", object.pointer()?.name()),
    };
    hoisted(uses, object.one_line(), stem)
}

/// A container gives `v.size()`, and `v.data()` for each `v[i]`.
fn of_container<'a>(statement: Node<'a>, call: Node<'a>) -> Option<Vec<Hoisted<'a>>> {
    let method = call.child(0)?.bare();
    let container = call.subscript().map(|it| it.0).or(method.child(0))?.bare();
    let is_looked_at = |it: &Node| {
        it.user().is_some_and(|user| {
            user.subscript().is_some() || ["size", "length", "data", "empty"].contains(&user.name())
        })
    };
    let all = same_in(statement, container);
    if !container.is_contiguous()
        || !is_steady(container, statement)
        || !all.iter().all(is_looked_at)
    {
        return None;
    }
    let (text, name) = (container.one_line(), container.name());
    let is_simple = matches!(container.kind(), NodeKind::Name | NodeKind::Member);
    let indexed =
        all.iter().copied().filter(|it| is_simple && it.user().and_then(Node::subscript).is_some());
    let methods =
        all.iter().filter_map(|it| it.user()).filter(|it| ["size", "length"].contains(&it.name()));
    let size = hoisted(
        methods.filter_map(Node::user).collect(),
        format!("{text}.size()"),
        format!("{name}_size"),
    );
    let data = hoisted(indexed.collect(), format!("{text}.data()"), format!("{name}_data"));
    Some(size.into_iter().chain(data).collect())
}

fn hoisted<'a>(mut uses: Vec<Node<'a>>, value: String, stem: String) -> Option<Hoisted<'a>> {
    let object = *uses.first()?;
    let is_plain = |node: &Node| {
        node.descendants().all(|it| it.is_written() || it.kind() == NodeKind::Literal)
            && node.is_written()
    };
    if !uses.iter().all(is_plain) || value.contains("//") {
        return None;
    }
    uses.dedup_by_key(|it| it.extent());
    Some(Hoisted { object, uses, value, stem })
}

/// The expressions in a loop that are the same as this one.
fn same_in<'a>(statement: Node<'a>, object: Node<'a>) -> Vec<Node<'a>> {
    statement
        .descendants()
        .filter(|it| it.kind() == object.kind() && it.is_same_as(object))
        .collect()
}

/// Whether the loop neither declares nor assigns any part of an expression.
fn is_steady(object: Node, statement: Node) -> bool {
    let is_steady_part = |part: Node| {
        let is_assigned =
            statement.descendants().filter_map(Node::target).any(|it| it.is_same_as(part));
        let is_declared = part.kind() == NodeKind::Name
            && part.declaration().is_some_and(|it| statement.contains(it));
        let is_lent = part.is_pointer()
            && matches!(part.kind(), NodeKind::Name | NodeKind::Member)
            && same_in(statement, part.bare())
                .iter()
                .any(|it| !it.is_only_read() && it.kind() != NodeKind::This);
        !(is_assigned || is_declared || is_lent)
    };
    object.is_pure() && object.descendants().all(is_steady_part)
}

/// Whether an expression is evaluated whenever the part of the loop that it is in is.
fn is_unconditional(node: Node, statement: Node) -> bool {
    let mut inside = node.ancestors().take_while(|&it| it != statement);
    inside.all(|child| {
        let Some(parent) = child.parent().filter(|&it| it != statement) else { return true };
        let chooses =
            matches!(parent.kind(), NodeKind::If | NodeKind::Switch | NodeKind::Conditional)
                || ["&&", "||"].contains(&parent.name());
        parent.loop_parts().is_none() && (!chooses || parent.child(0) == Some(child))
    })
}

/// A name that means nothing yet in the function. That of a member is free, if it is always qualified.
fn fresh_name(stem: &str, statement: Node, taken: &[String]) -> String {
    let text = &statement.syntax.sources.files[statement.extent().file].text;
    let function = statement.function().unwrap_or(statement);
    let is_free = |name: &String| {
        let is_meant = |it: Node| {
            it.name() == name && (it.kind() != NodeKind::Member || it.one_line() == *name)
        };
        !taken.contains(name)
            && !function.descendants().any(is_meant)
            && !text.contains(&format!("define {name}"))
    };
    let stem = stem.trim_matches('_');
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    [stem.to_owned(), format!("local_{stem}")]
        .into_iter()
        .chain(numbered)
        .find(is_free)
        .unwrap_or_default()
}

fn declaration(hoisted: &Hoisted, name: &str) -> Option<String> {
    let Hoisted { object, value, .. } = hoisted;
    if object.syntax.sources.language == Language::Cpp {
        return Some(format!("auto {name} = {value};"));
    }
    // The value's type has none of the object's qualifiers.
    let ty = object.user().filter(|it| it.kind() == NodeKind::Read).unwrap_or(*object).ty();
    Some(format!("{ty}{}{name} = {value};", if ty.ends_with('*') { "" } else { " " }))
}
