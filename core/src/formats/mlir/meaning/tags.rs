//! The `llvm` dialect's `tbaa`, `alias_scopes` and `noalias_scopes`, turned into alias tags.
//!
//! Attributes that are alike are one attribute, whether an alias names them or they are spelled out
//! at each use. So a type is known by its content, and a scope and a domain by their `id`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::formats::mlir::lexer::{Cursor, MlirToken, bare};
use crate::formats::mlir::syntax::{Aliases, Syntax};
use crate::ir::meaning::{AccessTag, AccessType, Scope, ScopeList, TagId, TagTable, Tags, TypeId};

/// How deep types may nest. Two aliases could name each other.
const MAX_DEPTH: usize = 64;

/// A type's name, and its fields with their offsets.
type TypeContent<'a> = (&'a str, Vec<(u64, TypeId)>);

/// One function's tag table, as far as it has been read.
pub struct TagReader<'a> {
    aliases: Aliases<'a>,
    table: TagTable,
    /// The types, by where they are written and by their content.
    types_at: FxHashMap<u32, Option<TypeId>>,
    types: FxHashMap<TypeContent<'a>, TypeId>,
    accesses: FxHashMap<AccessTag, TagId>,
    scope_lists: FxHashMap<&'a str, ScopeList>,
    /// A number for the `id` of each scope and domain.
    ids: FxHashMap<&'a str, u32>,
}

impl<'a> TagReader<'a> {
    pub fn new(aliases: Aliases<'a>) -> Self {
        let (table, types_at, types, accesses, scope_lists, ids) = Default::default();
        Self { aliases, table, types_at, types, accesses, scope_lists, ids }
    }

    pub fn finish(self) -> Rc<TagTable> {
        Rc::new(self.table)
    }

    /// An operation's tags. What is malformed is left out, and so promises nothing.
    pub fn tags(&mut self, syntax: Syntax<'a>) -> Tags {
        let mut scopes =
            |name| syntax.attribute(name).and_then(|list| self.scope_list(list)).into();
        Tags {
            scopes: scopes("alias_scopes"),
            apart_from: scopes("noalias_scopes"),
            access: syntax.attribute("tbaa").and_then(|list| self.access(list)).into(),
        }
    }

    /// As when it is translated to LLVM IR, an access with several tags has none.
    fn access(&mut self, list: Cursor<'a>) -> Option<TagId> {
        let [tag] = self.elements(list)[..] else { return None };
        let tag = AccessTag {
            base: self.access_type(self.parameter(tag, "base_type")?, 0)?,
            accessed: self.access_type(self.parameter(tag, "access_type")?, 0)?,
            offset: self.parameter(tag, "offset")?.integer()?.try_into().ok()?,
            immutable: self.parameter(tag, "constant").is_some_and(|at| at.written() == "true"),
        };
        Some(*self.accesses.entry(tag).or_insert_with(|| self.table.accesses.push(tag)))
    }

    fn access_type(&mut self, at: Cursor<'a>, depth: usize) -> Option<TypeId> {
        let at = self.aliases.follow(at);
        let start = at.token.span.start;
        if let Some(&known) = self.types_at.get(&start) {
            return known;
        }
        self.types_at.insert(start, None);
        if depth >= MAX_DEPTH || !(at.at(b'<') || at.written().starts_with("#llvm.tbaa")) {
            return None;
        }
        let name = self.parameter(at, "id").map_or("", |id| bare(id.written()));
        let mut fields = Vec::new();
        for member in self.parameter(at, "members").map(|it| self.elements(it)).unwrap_or_default()
        {
            let [field, mut offset] = self.elements(member)[..] else { return None };
            fields.push((offset.integer()?.try_into().ok()?, self.access_type(field, depth + 1)?));
        }
        let id = *self.types.entry((name, fields)).or_insert_with_key(|(_, fields)| {
            // A scalar's one member is its parent.
            let parent = fields.first().map(|field| field.1);
            self.table.types.push(AccessType { name: name.into(), parent, fields: fields.clone() })
        });
        self.types_at.insert(start, Some(id));
        Some(id)
    }

    fn scope_list(&mut self, list: Cursor<'a>) -> Option<ScopeList> {
        let mut ahead = list;
        let written = ahead.skip_named();
        if let Some(&known) = self.scope_lists.get(written) {
            return Some(known);
        }
        let scopes = self.elements(list).into_iter().map(|scope| self.scope(scope));
        let scopes = scopes.collect::<Option<_>>()?;
        Some(*self.scope_lists.entry(written).or_insert(self.table.scope_lists.push(scopes)))
    }

    fn scope(&mut self, scope: Cursor<'a>) -> Option<Scope> {
        let name = self.parameter(scope, "description").map_or("", |words| bare(words.written()));
        let domain = self.id(self.parameter(scope, "domain")?)?;
        Some(Scope { id: self.id(scope)?, domain, name: name.into() })
    }

    /// An `id` is a string, or `distinct[7]<>`.
    fn id(&mut self, attribute: Cursor<'a>) -> Option<u32> {
        let mut id = self.aliases.follow(self.parameter(attribute, "id")?);
        id.eat_word("distinct");
        let next = self.ids.len() as u32;
        Some(*self.ids.entry(id.skip_named()).or_insert(next))
    }

    /// The value of one of the parameters in `#llvm.name<key = value, …>`.
    fn parameter(&self, attribute: Cursor<'a>, key: &str) -> Option<Cursor<'a>> {
        let value = |mut at: Cursor<'a>| (at.eat_word(key) && at.eat(b'=')).then_some(at);
        self.elements(attribute).into_iter().find_map(value)
    }

    /// Where each element of a list in brackets starts. An attribute's name may stand before it.
    fn elements(&self, list: Cursor<'a>) -> Vec<Cursor<'a>> {
        let mut at = self.aliases.follow(list);
        at.eat_kind(MlirToken::Hash);
        let mut elements = Vec::new();
        if at.eat(b'<') || at.eat(b'[') || at.eat(b'{') {
            while !matches!(at.kind(), MlirToken::End | MlirToken::Mark(b'>' | b']' | b'}')) {
                if elements.is_empty() || at.previous.is(b',') {
                    elements.push(at);
                }
                at.skip();
            }
        }
        elements
    }
}
