//! A call through a vtable: C++'s virtual methods, and Rust's `dyn`.

use cutaway_core::advice::{Phrase, Sentence};
use cutaway_core::ir::Value;
use cutaway_core::ir::meaning::{Effect, Origin};
use cutaway_core::sentence;
use cutaway_core::text::Span;
use cutaway_core::workspace::Language;
use rustc_hash::FxHashMap;

use super::classes::{Classes, class_name};
use super::survivors::Call;
use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::globals::Globals;
use crate::names::callee_name;
use crate::operations::some_of;
use crate::program::IrFunction;
use crate::syntax::{Node, NodeKind};
use crate::trial::Candidate;

/// What the module and the source know of virtual methods.
pub struct Methods<'a> {
    classes: Classes<'a>,
    /// The full names of those in the module's vtables, by their own names.
    in_tables: FxHashMap<String, Vec<String>>,
    /// Rust's methods that implement those of traits, by their names.
    implemented: FxHashMap<&'a str, Vec<Node<'a>>>,
}

pub struct Dispatch<'a> {
    /// The vtable's address and the bytes from there to the slot, if the IR still shows them.
    pub slot: Option<(Value, i64)>,
    /// The method, as the call names it.
    member: Option<Node<'a>>,
    /// The object, or the pointer to it.
    object: Option<Node<'a>>,
    is_rust: bool,
}

impl<'a> Methods<'a> {
    pub fn new(evidence: &'a Evidence, globals: &Globals) -> Self {
        let is_table = |it: &&&str| it.starts_with("_ZTV") || it.starts_with("vtable.");
        let held =
            globals.variables.iter().filter(is_table).flat_map(|it| globals.functions_in(it));
        let mut names = Vec::from_iter(held.map(callee_name));
        names.sort();
        names.dedup();
        let mut in_tables = FxHashMap::<_, Vec<_>>::default();
        for name in names {
            let own = name.rsplit("::").next().unwrap_or_default().to_owned();
            in_tables.entry(own).or_default().push(name);
        }
        let mut implemented = FxHashMap::<_, Vec<_>>::default();
        let traits = evidence.syntax.nodes().filter(|it| it.class() == "Base");
        for block in
            traits.filter_map(Node::parent).filter(|_| evidence.language() == Language::Rust)
        {
            for method in block.children().filter(|it| it.kind() == NodeKind::Function) {
                implemented.entry(method.name()).or_default().push(method);
            }
        }
        Self { classes: Classes::new(&evidence.syntax), in_tables, implemented }
    }
}

/// The address that a value is loaded from, as a base and a constant.
fn loaded_from(function: &IrFunction, value: Value) -> Option<(Value, i64, bool)> {
    let load = function.ir().defining_op(value)?;
    let Effect::Load(access) = function.body().effect(load) else { return None };
    match function.body().origin(access.location.pointer) {
        Origin::Offset(offset) if !offset.indices.is_empty() => None,
        Origin::Offset(offset) => Some((offset.base, offset.bytes, access.invariant)),
        _ => Some((access.location.pointer, 0, access.invariant)),
    }
}

impl<'a> Dispatch<'a> {
    /// How a call is dispatched, unless it goes through a plain pointer.
    pub fn of(call: Call, written: Option<Node<'a>>, evidence: &'a Evidence) -> Option<Self> {
        let (function, is_rust) = (call.function, evidence.language() == Language::Rust);
        let written = written.filter(|_| !call.is_in_library());
        let callee = written.and_then(|it| it.child(0)).map(Node::bare);
        let member = callee.filter(|callee| {
            // A field that holds a pointer is called as `(a.f)()` in Rust.
            let is_method = match is_rust {
                true => written.and_then(|it| it.child(0)) == Some(*callee),
                false => written.is_some_and(|it| it.class() == "CXXMemberCallExpr"),
            };
            callee.kind() == NodeKind::Member && is_method
        });
        // clang names what it loads from an object, and rustc says that a vtable never changes.
        let slot = loaded_from(function, call.pointer()?).filter(|&(table, _, is_invariant)| {
            let is_named = function.code().value_name(table).starts_with("%vtable");
            if is_rust { is_invariant } else { is_named || member.is_some() }
        });
        if evidence.language() == Language::C || (slot.is_none() && member.is_none()) {
            return None;
        }
        let deleted = || {
            let point = function.frame(call.op).filter(|frame| !frame.is_call)?.point;
            evidence.syntax.around(point).into_iter().rfind(|it| it.class() == "CXXDeleteExpr")
        };
        let (member, object) = match written.filter(|it| it.class() == "CXXOperatorCallExpr") {
            Some(operator) => (callee, operator.child(1)),
            None => (member, member.or_else(deleted).and_then(|it| it.child(0))),
        };
        let object = object.map(Node::bare);
        Some(Self { slot: slot.map(|it| (it.0, it.1)), member, object, is_rust })
    }

    fn class(&self) -> Option<String> {
        self.object.filter(|_| !self.is_rust).map(|it| class_name(it.plain_ty()))
    }

    /// The headline and the summary.
    pub fn verdict(&self, subject: Sentence) -> (Sentence, Sentence) {
        let method = match (self.member, self.class()) {
            (Some(member), Some(class)) => Sentence::code(format!("{class}::{}", member.name())),
            (Some(member), None) => Sentence::code(member.name()),
            (None, Some(class)) => Sentence::code(format!("{class}::~{class}")),
            (None, None) => "a method".into(),
        };
        let (kind, because) = match self.is_rust {
            true => {
                ("dyn", sentence![" calls ", &method, " of a ", Sentence::code("dyn"), " object"])
            }
            false => ("virtual", sentence![" is a virtual call of ", &method]),
        };
        let unknown = ", and the compiler does not know the object's type.";
        (sentence![subject, because, unknown], sentence![method, format!(": {kind}")])
    }

    /// Which methods it may reach.
    pub fn targets(&self, methods: &Methods) -> Option<Sentence> {
        let member = self.member?;
        let linked = |it: &Node| {
            let position = it.syntax.sources.position(it.start());
            Sentence(vec![Phrase::Source(it.qualified_name(), position)])
        };
        if let Some(all) = methods.implemented.get(member.name()) {
            return Some(sentence![
                "The trait methods of that name in this file are ",
                some_of(all.iter().map(linked)),
                ". The compiler has to allow for other types too.",
            ]);
        }
        if let Some((method, class)) = methods.classes.method(member).zip(self.class()) {
            let mut all = [vec![method], methods.classes.overriders(method, &class)].concat();
            all.retain(|it| !it.is_pure_virtual());
            return Some(match all[..] {
                [] => "No class in this file implements it.".into(),
                _ => sentence![
                    "In this file it can reach ",
                    some_of(all.iter().map(linked)),
                    ". The compiler has to allow for classes in other files too.",
                ],
            });
        }
        Some(match methods.in_tables.get(member.name()) {
            Some(names) => sentence![
                "Of that name, this module's vtables hold ",
                some_of(names.iter().map(Sentence::code)),
                ". The compiler has to allow for other types too.",
            ],
            None => "No vtable in this module holds a method of that name.".into(),
        })
    }

    /// The edits of the source that may tell the compiler the target.
    pub fn candidates(&self, Methods { classes, .. }: &Methods) -> Vec<Candidate> {
        let method = self.member.and_then(|it| classes.final_method(classes.method(it)?));
        let class = self.class().and_then(|it| classes.final_class(classes.named(&it)?));
        let generic = self.object.filter(|_| self.is_rust).and_then(make_generic);
        [method, class, generic].into_iter().flatten().collect()
    }
}

/// `&dyn Trait` becomes `&impl Trait`, where the object is a parameter.
fn make_generic(object: Node) -> Option<Candidate> {
    let parameter = object.function()?.parameters().find(|it| it.name() == object.text())?;
    let at = parameter.start().offset as usize + parameter.text().find("dyn ")?;
    let mut edit = Edit::at(parameter);
    edit.replace(Span::new(at, at + "dyn".len()), "impl");
    let [name, generic, dynamic] = [parameter.name(), "impl", "dyn"].map(Sentence::code);
    Some(Candidate {
        title: sentence!["Take ", name, " as ", generic, " in place of ", dynamic],
        promise: "Every caller knows the object's type. The function is compiled once for each."
            .into(),
        patch: edit.finish()?,
    })
}
