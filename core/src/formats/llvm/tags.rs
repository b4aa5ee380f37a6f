//! `!tbaa`, `!alias.scope` and `!noalias`, turned into alias tags.
//!
//! Type metadata has had three forms. In the oldest, a tag is a type: `!{!"int", !parent}`. In the
//! usual one, a tag is `!{!base, !accessed, i64 offset}` and a type lists its fields, a scalar's one
//! field being its parent. In the newest, a type starts with its parent and sizes are added.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::metadata::{Node, NodeId, Operand};
use super::parser::{MAX_NESTING, Parser};
use crate::ir::meaning::{AccessTag, AccessType, Scope, ScopeList, TagId, TagTable, TypeId};

/// What makes two type nodes the same node, however they are numbered.
type TypeContent = (Rc<str>, Option<TypeId>, Vec<(u64, TypeId)>);

/// The module's tag table, and which node gave each entry.
#[derive(Default)]
pub(super) struct TagReader {
    pub table: Rc<TagTable>,
    types: FxHashMap<NodeId, Option<TypeId>>,
    types_by_content: FxHashMap<TypeContent, TypeId>,
    accesses: FxHashMap<NodeId, Option<TagId>>,
    scope_lists: FxHashMap<NodeId, ScopeList>,
}

impl TagReader {
    fn table(&mut self) -> &mut TagTable {
        Rc::make_mut(&mut self.table)
    }
}

impl Parser<'_> {
    /// The tag of a `!tbaa` node, unless it is malformed or a part of it is missing.
    pub fn access_tag(&mut self, id: NodeId) -> Option<TagId> {
        if let Some(&tag) = self.tables.tags.accesses.get(&id) {
            return tag;
        }
        let tag = self.read_access_tag(id).map(|tag| self.tables.tags.table().accesses.push(tag));
        self.tables.tags.accesses.insert(id, tag);
        tag
    }

    fn read_access_tag(&mut self, id: NodeId) -> Option<AccessTag> {
        let node = self.node(id);
        let is_set = |index| node.get(index).integer::<i64>().is_some_and(|flag| flag & 1 == 1);
        let Some(base) = node.get(0).node().filter(|_| node.len() >= 3) else {
            let ty = self.access_type(id, 0)?;
            return Some(AccessTag { base: ty, accessed: ty, offset: 0, immutable: is_set(2) });
        };
        Some(AccessTag {
            base: self.access_type(base, 0)?,
            accessed: self.access_type(node.get(1).node()?, 0)?,
            offset: node.get(2).integer()?,
            immutable: is_set(if has_sizes(&self.node(base)) { 4 } else { 3 }),
        })
    }

    fn access_type(&mut self, id: NodeId, depth: u32) -> Option<TypeId> {
        if let Some(&ty) = self.tables.tags.types.get(&id) {
            return ty;
        }
        self.tables.tags.types.insert(id, None);
        let node = self.node(id);
        let content = (depth < MAX_NESTING).then(|| self.type_content(&node, depth + 1))??;
        let tags = &mut self.tables.tags;
        let is_unique = node.distinct || content.0.is_empty();
        let known = tags.types_by_content.get(&content).copied().filter(|_| !is_unique);
        let ty = known.unwrap_or_else(|| {
            let (name, parent, fields) = content.clone();
            let ty = tags.table().types.push(AccessType { name, parent, fields });
            tags.types_by_content.insert(content, ty);
            ty
        });
        tags.types.insert(id, Some(ty));
        Some(ty)
    }

    fn type_content(&mut self, node: &Node<'_>, depth: u32) -> Option<TypeContent> {
        let (name, parent, first_field, step) =
            if has_sizes(node) { (2, 0, 3, 3) } else { (0, 1, 1, 2) };
        let mut fields = Vec::new();
        for index in (first_field..node.len()).step_by(step) {
            let Some(field) = node.get(index).node() else { break };
            fields.push((
                node.get(index + 1).integer().unwrap_or(0),
                self.access_type(field, depth)?,
            ));
        }
        let parent = match node.get(parent).node() {
            Some(parent) => Some(self.access_type(parent, depth)?),
            None => None,
        };
        Some((node.get(name).string().unwrap_or_default().into(), parent, fields))
    }

    /// The scopes that an `!alias.scope` or `!noalias` node lists.
    pub fn scope_list(&mut self, id: NodeId) -> ScopeList {
        if let Some(&list) = self.tables.tags.scope_lists.get(&id) {
            return list;
        }
        let scope = |operand: Operand<'_>| {
            let id = operand.node()?;
            let node = self.node(id);
            let name = node.get(2).string().or_else(|| node.get(0).string()).unwrap_or_default();
            Some(Scope { id: id.0, domain: node.get(1).node()?.0, name: name.into() })
        };
        let scopes = self.node(id).operands().filter_map(scope).collect();
        let list = self.tables.tags.table().scope_lists.push(scopes);
        self.tables.tags.scope_lists.insert(id, list);
        list
    }
}

fn has_sizes(ty: &Node<'_>) -> bool {
    ty.len() >= 3 && ty.get(0).node().is_some()
}
