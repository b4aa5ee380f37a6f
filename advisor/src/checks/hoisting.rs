//! Edits that make one check before a loop do for those of all its iterations.
//!
//! The loop has to count up by one and run to its end, and each access has to happen in every
//! iteration. Then the new check fails only where one of the old ones would have.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;
use cutaway_core::text::Span;

use super::access::{Access, is_rust, method, number, operand};
use super::counter::Counter;
use super::stretch::{Stretch, has_word, is_pure, is_unconditional, path, runs_through};
use crate::edit::Edit;
use crate::program::Program;
use crate::syntax::{Node, NodeKind};
use crate::trial::Candidate;

/// The most lines that an edit adds.
const MAX_LINES: usize = 8;

/// The most variables and fields that a loop may name. Each access is compared with all of them.
const MAX_USES: usize = 512;

/// A loop that is sure to give its counter every value, unless it panics.
pub struct Counted<'a> {
    statement: Node<'a>,
    body: Node<'a>,
    stretch: Stretch<'a>,
    counter: Counter<'a>,
}

/// An access whose index is the counter, plus an offset that stays the same.
#[derive(Clone, Copy)]
pub struct Strided<'a> {
    pub access: Access<'a>,
    offset: Option<Node<'a>>,
}

impl Strided<'_> {
    /// Its container, as it can stand before a bracket.
    fn base(&self) -> String {
        let base = self.access.base.one_line();
        if base.starts_with('*') { format!("({base})") } else { base }
    }

    /// Equal for those that reach the same elements.
    fn key(&self) -> (String, Option<String>) {
        (self.access.base.one_line(), self.offset.map(Node::one_line))
    }
}

impl<'a> Counted<'a> {
    /// The loop, or why its checks cannot be made before it.
    pub fn of(statement: Node<'a>, output: &Program) -> Result<Self, &'static str> {
        let (counter, parts) = (Counter::of(statement).zip(statement.loop_parts()))
            .ok_or("this is not a plain for loop that counts up by one")?;
        if !runs_through(statement, output) {
            return Err("the loop has a jump or a call, and so may not reach its last index");
        }
        let stretch = Stretch::new(&[parts.body]);
        if stretch.uses.len() > MAX_USES {
            return Err("the loop is too long");
        }
        let first_use = stretch.uses_of(&[counter.name]).next();
        // Rust computes the end once.
        let keeps_end = is_rust(statement) || stretch.keeps_value(counter.bound);
        if !keeps_end || first_use.is_some_and(|it| !stretch.keeps_value(it)) {
            return Err("the loop may change its counter or its bound");
        }
        Ok(Self { statement, body: parts.body, stretch, counter })
    }

    /// How an access moves with the counter, or why its check cannot be made before the loop.
    pub fn strided(&self, access: Access<'a>) -> Result<Strided<'a>, &'static str> {
        let is_counter = |it: Node| it.kind() == NodeKind::Name && it.name() == self.counter.name;
        let is_offset = |it: Node| {
            !has_word(it.text(), self.counter.name) && is_pure(it) && self.stretch.keeps_value(it)
        };
        let is_sum = access.index.kind() == NodeKind::Binary && access.index.name() == "+";
        let offset = match Vec::from_iter(access.index.children().map(Node::bare))[..] {
            _ if is_counter(access.index) => None,
            [a, b] if is_sum && is_counter(b) && is_offset(a) => Some(a),
            [a, b] if is_sum && is_counter(a) && is_offset(b) => Some(b),
            _ => return Err("the index is not the loop's counter, or that plus a fixed amount"),
        };
        if !is_unconditional(access.node, self.body) {
            return Err("not every iteration makes this access");
        }
        if !access.node.is_written() || !self.stretch.keeps_length(access.base) {
            return Err("the container may not be the same in every iteration");
        }
        Ok(Strided { access, offset })
    }

    /// The edits that take the checks of these accesses out of the loop, the narrowest first.
    pub fn candidates(&self, all: &[Strided]) -> Vec<Candidate> {
        let mut distinct = all.to_vec();
        distinct.sort_by_cached_key(Strided::key);
        distinct.dedup_by_key(|it| it.key());
        let candidates = match is_rust(self.statement) {
            _ if distinct.len() > MAX_LINES => Vec::new(),
            true => vec![
                self.slices(all, &distinct),
                self.assertions(&distinct),
                self.zipped(all, &distinct),
            ],
            false => vec![self.size_tests(&distinct)],
        };
        candidates.into_iter().flatten().collect()
    }

    fn slices(&self, all: &[Strided], distinct: &[Strided]) -> Option<Candidate> {
        let (mut edit, mut lines) = (Edit::at(self.statement), Vec::new());
        let (end, mut taken) = (&self.counter.end, Vec::new());
        for strided in distinct {
            let (base, offset) = (strided.base(), strided.key().1);
            let same = Vec::from_iter(all.iter().filter(|it| it.key() == strided.key()));
            let uses = Vec::from_iter(self.stretch.uses_of(&path(strided.access.base)?));
            let borrow = if uses.iter().any(|&it| is_changed(it)) { "&mut " } else { "&" };

            let can_shadow = offset.is_none()
                && uses.len() == same.len()
                && self.is_last_use(strided.access.base);
            let name =
                if can_shadow { base.clone() } else { self.fresh(strided.access, "part", &taken)? };
            let onward = offset.map_or(String::new(), |offset| format!("[{offset}..]"));
            lines.push(format!("let {name} = {borrow}{base}{onward}[..{end}];"));
            for Strided { access, .. } in same.into_iter().filter(|_| !can_shadow) {
                edit.replace(access.node.extent().span, &format!("{name}[{}]", self.counter.name));
            }
            taken.push(name);
        }
        // A loop that never runs may have any end, and any offset.
        let offsets = || distinct.iter().filter_map(|it| it.offset);
        match self.counter.start {
            None if offsets().next().is_none() => edit.insert_before(self.statement, &lines)?,
            None => edit.put_in_if(self.statement, &format!("{end} > 0"), &lines),
            Some(_) if offsets().any(|it| number(it).is_none()) => return None,
            Some(start) => {
                edit.put_in_if(self.statement, &format!("{} < {end}", operand(start)), &lines);
            }
        }
        Some(Candidate {
            title: sentence!["Slice ", containers(distinct), " before the loop"],
            promise: PANICS_EARLIER.into(),
            patch: edit.finish()?,
        })
    }

    /// LLVM does not tie the counter of `enumerate` to a length, so that loop takes its elements from `zip`.
    fn zipped(&self, all: &[Strided], distinct: &[Strided]) -> Option<Candidate> {
        let range = self.statement.loop_parts()?.range?.bare();
        let (elements, _) = method(range).filter(|it| it.1 == "enumerate")?;
        let keeps_counter = self.stretch.uses_of(&[self.counter.name]).count() > all.len();
        let (mut pattern, mut iterator) = match keeps_counter {
            true => (self.statement.name().to_owned(), range.text().to_owned()),
            false => {
                let element = self.statement.name().split_once(',')?.1.strip_suffix(')')?;
                (element.trim().to_owned(), elements.text().to_owned())
            }
        };
        let (mut edit, mut lines, mut taken) = (Edit::at(self.statement), Vec::new(), Vec::new());
        for strided in distinct {
            let same = Vec::from_iter(all.iter().filter(|it| it.key() == strided.key()));
            let uses = Vec::from_iter(self.stretch.uses_of(&path(strided.access.base)?));
            if strided.offset.is_some() || uses.len() > same.len() {
                return None;
            }
            let borrow = if uses.into_iter().any(is_changed) { "&mut " } else { "&" };
            let [part, item] = ["part", "item"].map(|it| self.fresh(strided.access, it, &taken));
            let (part, item, base) = (part?, item?, strided.base());
            lines.push(format!("let {part} = {borrow}{base}[..{}];", self.counter.end));
            for Strided { access: Access { node, .. }, .. } in same {
                let is_whole = |it: Node| {
                    it.kind() == NodeKind::Member || it.subscript().is_some_and(|it| it.0 == *node)
                };
                let element = if node.parent().is_some_and(is_whole) {
                    item.clone()
                } else {
                    format!("*{item}")
                };
                edit.replace(node.extent().span, &element);
            }
            (pattern, iterator) =
                (format!("({pattern}, {item})"), format!("{iterator}.zip({part})"));
            taken.extend([part, item]);
        }
        edit.insert_before(self.statement, &lines)?;
        edit.replace(self.statement.name_span()?, &pattern);
        edit.replace(range.extent().span, &iterator);
        Some(Candidate {
            title: sentence!["Zip ", containers(distinct), " into the loop"],
            promise: PANICS_EARLIER.into(),
            patch: edit.finish()?,
        })
    }

    /// Whether nothing after the loop, nor its range, could see a new variable of this name.
    fn is_last_use(&self, base: Node) -> bool {
        let Some(block) = self.statement.parent() else { return false };
        let span = Span { start: self.statement.extent().span.end, end: block.extent().span.end };
        let after = span.of(&base.syntax.sources.files[base.extent().file].text);
        let hides = |node: Node| node.class() == "Macro" && has_word(node.text(), base.name());
        base.kind() == NodeKind::Name
            && !base.name().contains(|it: char| it.is_uppercase() || it == ':')
            && base.name() != "self"
            && !has_word(after, base.name())
            && !self.statement.child(0).is_some_and(|range| has_word(range.text(), base.name()))
            && !self.body.descendants().any(hides)
    }

    fn fresh(&self, access: Access, word: &str, taken: &[String]) -> Option<String> {
        let stem = path(access.base)?.last()?.rsplit(':').next()?.to_lowercase();
        let stem = if stem.starts_with(char::is_alphabetic) { stem + "_" } else { String::new() };
        let function = self.statement.function()?.text();
        let numbered = (2..).map(|number| format!("{stem}{word}{number}"));
        let mut names = [format!("{stem}{word}")].into_iter().chain(numbered);
        names.find(|name| !has_word(function, name) && !taken.contains(name))
    }

    fn assertions(&self, distinct: &[Strided]) -> Option<Candidate> {
        let Counter { start, end, .. } = &self.counter;
        if start.is_some() || distinct.iter().any(|it| it.offset.is_some()) {
            return None;
        }
        let lines = distinct.iter().map(|it| format!("assert!({end} <= {});", it.access.length()));
        let mut edit = Edit::at(self.statement);
        edit.insert_before(self.statement, &Vec::from_iter(lines))?;
        Some(Candidate {
            title: sentence!["Assert the length of ", containers(distinct), " before the loop"],
            promise: PANICS_EARLIER.into(),
            patch: edit.finish()?,
        })
    }

    /// A container that is too short fails its own check, at the index that is one past its end.
    fn size_tests(&self, distinct: &[Strided]) -> Option<Candidate> {
        let Counter { start, end, bound, .. } = &self.counter;
        // The counter's type may change the value of a start that is no literal.
        let start = start.map_or(Some(0), number)?;
        let exceeds = match (bound.plain_ty().contains("unsigned"), start) {
            (true, 0) => end.clone(),
            (true, _) => format!("{end} > {start} && {end}"),
            (false, _) => format!("{end} > {start} && std::size_t({end})"),
        };
        let line = |it: &Strided| {
            let size = it.access.length();
            let past = it.access.with_index(&size).filter(|_| it.offset.is_none())?;
            Some(format!("if ({exceeds} > {size}) (void){past};"))
        };
        let mut edit = Edit::at(self.statement);
        edit.insert_before(
            self.statement,
            &Option::<Vec<_>>::from_iter(distinct.iter().map(line))?,
        )?;
        Some(Candidate {
            title: sentence!["Check the size of ", containers(distinct), " before the loop"],
            promise: "If an index is out of bounds, the check now fails before the first \
                iteration, and not part of the way through."
                .into(),
            patch: edit.finish()?,
        })
    }
}

const PANICS_EARLIER: &str = "If an index is out of bounds, the panic now comes before the first \
    iteration, with another message. Nothing panics that did not before.";

fn containers(distinct: &[Strided]) -> Sentence {
    let mut names = Vec::from_iter(distinct.iter().map(|it| it.access.base.one_line()));
    names.dedup();
    Sentence::list(names.into_iter().map(Sentence::code))
}

/// Whether an element of a container is assigned to or borrowed mutably, at one of its uses.
fn is_changed(container: Node) -> bool {
    let is_part = |user: &Node| matches!(user.kind(), NodeKind::Subscript | NodeKind::Member);
    let holder =
        |node: &Node<'_>| node.user().is_some_and(|it| it.child(0).map(Node::bare) == Some(*node));
    let mut node = container;
    while let Some(user) = node.user().filter(|_| holder(&node)) {
        if !is_part(&user) {
            return user.kind() == NodeKind::Assignment || user.name() == "&mut";
        }
        node = user;
    }
    false
}
