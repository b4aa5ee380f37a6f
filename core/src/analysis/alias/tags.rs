//! Telling accesses apart by what their producer says of them: source types and scopes.

use rustc_hash::FxHashSet;

use super::{Aliasing, Analysis, Reason};
use crate::ir::meaning::{AccessTag, Scope, TagId, TagTable, Tags, TypeId};

impl Aliasing<'_> {
    pub(super) fn apart_by_tags(&mut self, a: Tags, b: Tags) -> Option<Reason> {
        let table = &*self.body.meaning.tags;
        let mut by_scopes = |inside: Tags, outside: Tags| {
            let (scopes, apart_from) = (inside.scopes.expand()?, outside.apart_from.expand()?);
            let is_excluded =
                self.memo.excluded_scopes.entry((apart_from, scopes)).or_insert_with(|| {
                    excludes(&table.scope_lists[apart_from], &table.scope_lists[scopes])
                });
            is_excluded.then_some(Reason::Scopes(scopes))
        };
        let by_scopes =
            by_scopes(a, b).or_else(|| by_scopes(b, a)).filter(|_| self.uses(Analysis::Scopes));
        by_scopes.or_else(|| {
            let (a, b) = (a.access.expand()?, b.access.expand()?);
            if a == b || !self.uses(Analysis::Types) {
                return None;
            }
            *self.memo.apart_types.entry((a, b)).or_insert_with(|| by_types(table, a, b))
        })
    }

    /// Whether an access's type says that its memory never changes.
    pub(super) fn is_immutable(&self, tags: Tags) -> bool {
        let table = &self.body.meaning.tags;
        self.uses(Analysis::Types)
            && tags.access.expand().is_some_and(|tag| table.accesses[tag].immutable)
    }
}

/// Whether there is a domain in which an access has scopes, and all of them are ruled out.
fn excludes(apart_from: &[Scope], scopes: &[Scope]) -> bool {
    let excluded: FxHashSet<u32> = apart_from.iter().map(|scope| scope.id).collect();
    let left = scopes.iter().filter(|scope| !excluded.contains(&scope.id));
    let open_domains: FxHashSet<u32> = left.map(|scope| scope.domain).collect();
    scopes.iter().any(|scope| !open_domains.contains(&scope.domain))
}

/// Two typed accesses overlap only if one may be to a part of what the other is within.
fn by_types(table: &TagTable, a: TagId, b: TagId) -> Option<Reason> {
    let (first, second) = (table.accesses[a], table.accesses[b]);
    let ancestors = |ty| std::iter::successors(Some(ty), |&ty: &TypeId| table.types[ty].parent);
    // Types of different languages have no common ancestor, so they may alias.
    let common = ancestors(first.accessed)
        .find(|&ty| ancestors(second.accessed).any(|other| other == ty))?;
    match is_part(table, second, first, common).or_else(|| is_part(table, first, second, common)) {
        Some(true) => None,
        Some(false) => Some(Reason::Fields(a, b)),
        None => Some(Reason::Types(a, b)),
    }
}

/// Walks from the base type of `whole` down to the member that it accesses. If the base type of
/// `part` is on that way, says whether the two then go on to the same member.
fn is_part(table: &TagTable, part: AccessTag, whole: AccessTag, common: TypeId) -> Option<bool> {
    if whole.base == whole.accessed && whole.base == common {
        return Some(true);
    }
    let (mut ty, mut offset) = (whole.base, whole.offset);
    while ty != part.base {
        if ty == whole.accessed {
            return holds(table, ty, part.base).then_some(true);
        }
        let fields = &table.types[ty].fields;
        let (start, field) = *fields[..fields.partition_point(|field| field.0 <= offset)].last()?;
        (ty, offset) = (field, offset.wrapping_sub(start));
    }
    Some(offset == part.offset || ty == whole.accessed || part.base == part.accessed)
}

/// Whether `inner` is a field of `outer`, at any depth.
fn holds(table: &TagTable, outer: TypeId, inner: TypeId) -> bool {
    let mut ty = outer;
    while let [(_, only)] = *table.types[ty].fields {
        if only == inner {
            return true;
        }
        ty = only;
    }
    let (mut work, mut seen) = (Vec::new(), FxHashSet::default());
    let mut next = Some(ty);
    while let Some(ty) = next {
        work.extend(
            table.types[ty].fields.iter().map(|field| field.1).filter(|&field| seen.insert(field)),
        );
        next = work.pop();
    }
    seen.contains(&inner)
}
