//! The classes of the user's files: which derive from which, and where `final` can go.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::Edit;
use crate::syntax::{Node, NodeKind, Syntax};
use crate::trial::Candidate;

/// Classes go by their own names, without their namespaces and their templates' arguments.
pub struct Classes<'a> {
    by_name: FxHashMap<&'a str, Vec<Node<'a>>>,
    by_base: FxHashMap<String, Vec<Node<'a>>>,
    /// The declaration of each method in its class, by the symbol that its definition has too.
    methods: FxHashMap<&'a str, Node<'a>>,
}

/// `Shape` of `const geo::Shape<int> *`.
pub fn class_name(ty: &str) -> String {
    let mut depth = 0;
    let outside = String::from_iter(ty.chars().filter(|&it| {
        depth += i32::from(it == '<') - i32::from(it == '>');
        depth == 0 && it != '>'
    }));
    let mut words = outside.rsplit(|it: char| !it.is_alphanumeric() && it != '_');
    let name = words.find(|word| !["", "const", "volatile", "__restrict"].contains(word));
    name.unwrap_or_default().to_owned()
}

impl<'a> Classes<'a> {
    pub fn new(syntax: &'a Syntax) -> Self {
        let (by_name, by_base, methods) = Default::default();
        let mut classes = Self { by_name, by_base, methods };
        let is_defined = |it: &Node| it.kind() == NodeKind::Record && it.child(0).is_some();
        for class in syntax.nodes().filter(is_defined) {
            classes.by_name.entry(class.name()).or_default().push(class);
            for child in class.children() {
                if child.class() == "Base" {
                    classes.by_base.entry(class_name(child.plain_ty())).or_default().push(class);
                } else if child.kind() == NodeKind::Function && !child.symbol().is_empty() {
                    classes.methods.insert(child.symbol(), child);
                }
            }
        }
        classes
    }

    /// The class of this name, unless several are written.
    pub fn named(&self, name: &str) -> Option<Node<'a>> {
        let all = self.by_name.get(name)?;
        all.last().copied().filter(|last| all.iter().all(|it| it.extent() == last.extent()))
    }

    /// The declaration in its class of the method that a member names.
    pub fn method(&self, member: Node) -> Option<Node<'a>> {
        self.methods.get(member.declaration()?.symbol()).copied()
    }

    /// Those that derive from a class, directly or not.
    pub fn derived(&self, name: &str) -> Vec<Node<'a>> {
        let (mut found, mut seen) = (Vec::<Node>::new(), FxHashSet::default());
        for next in 0.. {
            let base = if next == 0 { Some(name) } else { found.get(next - 1).map(|it| it.name()) };
            let Some(base) = base else { break };
            let direct = self.by_base.get(base).into_iter().flatten();
            found.extend(direct.filter(|class| seen.insert(class.extent())));
        }
        found
    }

    /// The methods that override one, in the classes that derive from the class of this name.
    pub fn overriders(&self, method: Node, name: &str) -> Vec<Node<'a>> {
        let signature = |it: Node<'_>| {
            let qualifiers = it.ty().rsplit(')').next().unwrap_or_default();
            let parameters = Vec::from_iter(it.parameters().map(|it| it.plain_ty().to_owned()));
            (parameters, qualifiers.contains("const"))
        };
        let overrides = |it: &Node| {
            it.kind() == NodeKind::Function
                && it.name() == method.name()
                && signature(*it) == signature(method)
        };
        self.derived(name)
            .into_iter()
            .filter_map(|class| class.children().find(overrides))
            .collect()
    }

    pub fn final_method(&self, method: Node) -> Option<Candidate> {
        let class = method.parent()?;
        if method.is_pure_virtual() || !self.overriders(method, class.name()).is_empty() {
            return None;
        }
        let mut edit = Edit::at(method);
        let name = method.name_span()?;
        let end = match method.function_body() {
            Some(body) if body.starts_in_macro() => return None,
            Some(body) => edit.end_of_code(name.end, body.start().offset),
            None => {
                let marker = method.children().find(|it| it.class() == "OverrideAttr");
                marker.map_or(0, |it| it.extent().span.end).max(method.extent().span.end)
            }
        };
        edit.insert(end, " final");
        let name = Sentence::code(method.qualified_name());
        Some(Candidate {
            title: sentence!["Mark ", &name, " as ", Sentence::code("final")],
            promise: sentence!["No class in any other file overrides ", name, "."],
            patch: edit.finish()?,
        })
    }

    pub fn final_class(&self, class: Node) -> Option<Candidate> {
        if !self.derived(class.name()).is_empty() || class.children().any(Node::is_pure_virtual) {
            return None;
        }
        let mut edit = Edit::at(class);
        edit.insert(class.name_span()?.end, " final");
        let name = Sentence::code(class.name());
        Some(Candidate {
            title: sentence!["Mark the class ", &name, " as ", Sentence::code("final")],
            promise: sentence!["No class in any other file derives from ", name, "."],
            patch: edit.finish()?,
        })
    }
}
