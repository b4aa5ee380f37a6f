//! Telling pointers apart by the objects that they point into.

use super::assumes::Assumes;
use super::{Alias, Aliasing, Place, Reason, Verdict};
use crate::ir::meaning::{Cast, Object, ObjectKind, Origin, Size, Storage};
use crate::ir::{Op, Value};

impl Aliasing<'_> {
    pub(super) fn basic(&mut self, mut a: Place, mut b: Place) -> Verdict {
        if a.size.upper_bound() == Some(0) || b.size.upper_bound() == Some(0) {
            return Verdict::no(Reason::Empty);
        }
        // Most comparisons end here. In LLVM IR, no declaration says more of two strangers.
        let roots = [self.root(a.pointer), self.root(b.pointer)];
        if self.body.meaning.mirrors_llvm && self.are_strangers(roots) {
            let apart = self.assumed_separate(roots);
            return apart.map_or(Verdict::may(Reason::Unrelated(roots[0], roots[1])), Verdict::no);
        }
        let body = self.body;
        (a.pointer, b.pointer) = (body.strip(a.pointer), body.strip(b.pointer));
        for pointer in [a.pointer, b.pointer] {
            if let Origin::Undefined = body.origin(pointer) {
                return Verdict::no(Reason::Invalid(pointer));
            }
        }
        if self.same_value(a.pointer, b.pointer) {
            return Verdict::new(Alias::Must, Reason::SameAddress);
        }
        let roots = [self.root(a.pointer), self.root(b.pointer)];
        let by_objects = self.by_objects([a, b], roots);
        if by_objects.decides() || self.are_strangers(roots) {
            return by_objects;
        }
        // If either access may lie before its pointer, only their objects can part them, and it
        // is as good to let both start at their pointers and have no end.
        if a.size == Size::Anywhere || b.size == Size::Anywhere {
            (a.size, b.size) = (Size::Onward, Size::Onward);
        }
        let by_structure = self.assuming_apart(a, b, |this| this.by_structure(a, b, roots));
        match by_structure {
            Some(verdict) if verdict.decides() => verdict,
            _ if self.covers_object([a, b], roots) => {
                Verdict::new(Alias::Partial, Reason::WholeObject(roots[0]))
            }
            _ if by_objects.reason.relates_objects() => by_objects,
            _ => by_structure.unwrap_or(by_objects),
        }
    }

    /// Whether two roots are different, and nothing is known of where either points. No offset from
    /// them can then tell anything.
    #[inline(always)]
    fn are_strangers(&self, [a, b]: [Value; 2]) -> bool {
        let is_unknown = |root| match self.body.origin(root) {
            Origin::Foreign | Origin::Opaque | Origin::Cast(Cast::ToPointer, _) => true,
            Origin::Object(object) => object.kind == ObjectKind::Argument && !object.distinct,
            _ => false,
        };
        a != b && is_unknown(a) && is_unknown(b) && self.body.meaning.machine.spaces.is_empty()
    }

    /// Whether two pointers are computed from different values that are not followed further. They
    /// may then overlap, but are never sure to.
    pub fn have_different_starts(&mut self, [a, b]: [Value; 2]) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        let is_start = |root| matches!(self.body.origin(root), Origin::Foreign | Origin::Object(_));
        a != b && is_start(a) && is_start(b)
    }

    /// Takes apart whichever pointer is an offset, a phi or a select, until that gives an answer.
    fn by_structure(&mut self, a: Place, b: Place, roots: [Value; 2]) -> Option<Verdict> {
        let body = self.body;
        let ordered = |is_it: fn(&Origin) -> bool| {
            [(a, b), (b, a)].into_iter().find(|(first, _)| is_it(body.origin(first.pointer)))
        };
        let mut last = None;
        if let Some((first, second)) =
            ordered(|origin| matches!(origin, Origin::Offset(_) | Origin::Within(_)))
        {
            last = Some(self.by_offsets(first, second, roots));
        }
        if !last.is_some_and(Verdict::decides)
            && let Some((phi, other)) = ordered(|origin| matches!(origin, Origin::Phi(_)))
        {
            last = Some(self.through_phi(phi, other));
        }
        if !last.is_some_and(Verdict::decides)
            && let Some((select, other)) = ordered(|origin| matches!(origin, Origin::Select(..)))
        {
            last = Some(self.through_select(select, other));
        }
        last
    }

    fn by_objects(&mut self, places: [Place; 2], roots: [Value; 2]) -> Verdict {
        if let Some(&null) = roots.iter().find(|&&root| self.is_invalid_null(root)) {
            return Verdict::no(Reason::Invalid(null));
        }
        let mut verdict = Verdict::may(Reason::UnknownDistance(roots[0]));
        if roots[0] != roots[1] {
            verdict = self.different_roots(roots[0], roots[1]);
            if verdict.decides() {
                return verdict;
            }
        }
        let too_small =
            self.too_small(roots[0], places[1]).or_else(|| self.too_small(roots[1], places[0]));
        too_small.or_else(|| self.assumed_separate(roots)).map_or(verdict, Verdict::no)
    }

    fn is_invalid_null(&self, pointer: Value) -> bool {
        matches!(self.body.origin(pointer), Origin::Null)
            && self.body.space(pointer) == Some(0)
            && !self.body.meaning.machine.null_is_valid
    }

    fn different_roots(&mut self, a: Value, b: Value) -> Verdict {
        let body = self.body;
        let is = |root, what: fn(Object) -> bool| body.object(root).is_some_and(what);
        if let Some(reason) = self.shared_storage(a, b) {
            return Verdict::may(reason);
        }
        if let Some(verdict) = self.by_declarations(a, b) {
            return verdict;
        }
        if is(a, |object| object.distinct) && is(b, |object| object.distinct) {
            return Verdict::no(Reason::DistinctObjects(a, b));
        }
        let mut verdict = Verdict::may(Reason::Unrelated(a, b));
        for (object, source) in [(a, b), (b, a)] {
            if !is(object, Object::is_local) {
                continue;
            }
            if is(source, |object| object.kind == ObjectKind::Argument) {
                return Verdict::no(Reason::LocalAndArgument { local: object, argument: source });
            }
            if self.knows_only_what_escaped(source) {
                match self.escaped(object, body.defining_op(source), true) {
                    None => return Verdict::no(Reason::NotEscaped { object, source }),
                    Some((how, _)) => verdict.reason = Reason::Escaped { object, source, how },
                }
            }
        }
        verdict
    }

    /// How two declarations may stand for the same memory.
    fn shared_storage(&self, a: Value, b: Value) -> Option<Reason> {
        let others = self.body.storage(b);
        let is_shared = |storage: &&Storage| others.iter().any(|other| storage.meets(*other));
        Some(match *self.body.storage(a).iter().find(is_shared)? {
            Storage::Bound(binding) => Reason::SameBinding(a, b, binding),
            Storage::Aliased => Reason::BothAliased(a, b),
            Storage::Global(_) => Reason::GlobalAlias(a, b),
            Storage::Passed(_) => Reason::SameArgument(a, b),
            Storage::Descriptors => Reason::Descriptors(a),
        })
    }

    /// What a shader's declarations say of two objects that its caller provides.
    fn by_declarations(&self, a: Value, b: Value) -> Option<Verdict> {
        if !self.body.meaning.machine.declared_aliasing {
            return None;
        }
        let provided = |root| self.body.object(root).filter(|object| !object.is_on_stack());
        let (first, second) = (provided(a)?, provided(b)?);
        Some(match self.apart_by_space(a, b) {
            Some(reason) => Verdict::no(reason),
            None if first.distinct || second.distinct => Verdict::no(Reason::NotAliased(a, b)),
            None => Verdict::may(Reason::BothAliased(a, b)),
        })
    }

    /// Whether `source` can point to a local object only if that has escaped.
    fn knows_only_what_escaped(&self, source: Value) -> bool {
        let call = self.body.defining_op(source).and_then(|op| self.body.effect(op).call());
        let mut arguments = call.iter().flat_map(|call| &call.arguments);
        matches!(self.body.origin(source), Origin::Foreign | Origin::Cast(Cast::ToPointer, _))
            && arguments
                .all(|argument| argument.captures.elsewhere.contains(argument.captures.in_result))
    }

    /// Whether `object` has fewer bytes than the pointer of `other` is known to be good for.
    fn too_small(&self, object: Value, other: Place) -> Option<Reason> {
        let Object { size, align, .. } =
            self.body.object(object).filter(|object| object.distinct)?;
        let size = size?;
        let promises = self.body.promises(other.pointer);
        let may_be_null = self.body.meaning.machine.null_is_valid && !promises.non_null;
        let needed = other.size.lower_bound().max(if may_be_null { 0 } else { promises.readable });
        let padded = size.checked_next_multiple_of(align.into())?;
        (padded < needed).then_some(Reason::TooSmall { object, size, needed })
    }

    fn covers_object(&self, places: [Place; 2], roots: [Value; 2]) -> bool {
        let [Size::Exact(a), Size::Exact(b)] = places.map(|place| place.size) else { return false };
        let size = self.body.object(roots[0]).and_then(|object| object.size);
        roots[0] == roots[1] && (size == Some(a) || size == Some(b))
    }

    /// Whether the program has stated, by the time that one of them exists, that the two roots are
    /// in separate allocations.
    fn assumed_separate(&mut self, roots: [Value; 2]) -> Option<Reason> {
        let body = self.body;
        let is_known_at = |assume: Op, root| match body.defining_op(root) {
            Some(op) if body.dominates(assume, op) => true,
            Some(op) => body.ir.block_of(op) == body.ir.block_of(assume),
            None => body.node_of(assume) == Some(0),
        };
        let assumes = self.memo.assumes.get_or_insert_with(|| Assumes::new(body));
        let is_stated = assumes.separations(roots).iter().any(|&assume| {
            self.memo.steps += 1;
            roots.iter().any(|&root| is_known_at(assume, root))
        });
        is_stated.then_some(Reason::Assumed(roots[0], roots[1]))
    }
}
