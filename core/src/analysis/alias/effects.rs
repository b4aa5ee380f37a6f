//! What an operation may do to a location, and what one call may do to the memory of another.

use smallvec::{SmallVec, smallvec};

use super::{Aliasing, Analysis, Cause, Touch};
use crate::analysis::Body;
use crate::ir::meaning::{
    Access, Call, Effect, Footprint, Location, ModRef, ObjectKind, Ordering, Origin, Role, Shape,
    Size,
};
use crate::ir::{Op, Value};

/// How many objects a pointer may choose between and still be known to point to constants.
const MAX_CHOICES: usize = 8;

impl Aliasing<'_> {
    /// What `op` may do to `location`.
    pub fn touch(&mut self, op: Op, location: &Location) -> Touch {
        let spared = self.unordered_space(op, location.pointer);
        let touch = match self.body.effect(op) {
            Effect::Fence(_) if let Some(space) = spared => Touch::none(Cause::OrdersOthers(space)),
            effect if let Some(access) = spared.and(effect.access()) => {
                self.access(access, access.ordering, effect.mod_ref(), location)
            }
            Effect::None | Effect::Return => return Touch::none(Cause::Pure),
            Effect::Unknown => return Touch::new(ModRef::all(), Cause::NotUnderstood),
            Effect::Load(access) => {
                return self.access(access, Ordering::Unordered, ModRef::READ, location);
            }
            Effect::Update(access) => {
                return self.access(access, Ordering::Monotonic, ModRef::all(), location);
            }
            Effect::Store(access) if access.ordering > Ordering::Unordered => {
                return Touch::new(ModRef::all(), Cause::Orders(access.ordering));
            }
            Effect::Store(access) => {
                self.access(access, Ordering::Unordered, ModRef::WRITE, location)
            }
            Effect::Advance(access) => {
                self.access(access, Ordering::Unordered, ModRef::all(), location)
            }
            Effect::Fence(ordering) => Touch::new(ModRef::all(), Cause::Orders(*ordering)),
            Effect::Handler => Touch::new(ModRef::all(), Cause::Handler),
            Effect::Call(call) => self.call(op, call, location),
        };
        if touch.access.is_empty() {
            return touch;
        }
        match touch.access & self.possible(location) {
            access if access.is_empty() => Touch::none(Cause::Constant),
            access => Touch { access, ..touch },
        }
    }

    /// The space that `pointer` is in, if `op` is a fence or an atomic that orders only others.
    pub fn unordered_space(&self, op: Op, pointer: Value) -> Option<u32> {
        let ordered = self.body.meaning.ordered_spaces.get(&op)?;
        let Shape::Pointer(space) = self.body.shape(pointer) else { return None };
        (!ordered.contains(&space)).then_some(space)
    }

    /// Why `fence` has no bearing on `call`, if all that the call touches is in other spaces.
    pub fn spares(&self, fence: Op, call: &Call) -> Option<Touch> {
        if !call.footprint.elsewhere().is_empty() {
            return None;
        }
        let touched = call.arguments.iter().filter(|argument| !argument.access.is_empty());
        let spaces = touched.map(|argument| self.unordered_space(fence, argument.value));
        let space = spaces.reduce(Option::and)??;
        Some(Touch::none(Cause::OrdersOthers(space)))
    }

    /// An access that is ordered more strongly than `weak` may let another thread do anything.
    fn access(
        &mut self,
        access: &Access,
        weak: Ordering,
        does: ModRef,
        location: &Location,
    ) -> Touch {
        if access.ordering > weak {
            return Touch::new(ModRef::all(), Cause::Orders(access.ordering));
        }
        let verdict = self.alias(&access.location, location);
        Touch::new(if verdict.is_no() { ModRef::empty() } else { does }, Cause::Access(verdict))
    }

    /// The accesses to `location` that can matter. None matter if it is constant for ever, and only
    /// reads can happen if it is constant while the function runs.
    pub fn possible(&mut self, location: &Location) -> ModRef {
        if self.is_immutable(location.tags) || self.is_in_constant_space(location.pointer) {
            return ModRef::empty();
        }
        let root = self.root(location.pointer);
        let may_be_constant = match self.body.origin(root) {
            Origin::Object(object) => object.constant,
            origin => matches!(origin, Origin::Select(..) | Origin::Phi(_)),
        };
        if !may_be_constant || !self.uses(Analysis::Basic) {
            return ModRef::all();
        }
        let mut possible = ModRef::empty();
        let mut work: SmallVec<[Value; MAX_CHOICES]> = smallvec![location.pointer];
        let mut seen = SmallVec::<[Value; MAX_CHOICES]>::new();
        for _ in 0..MAX_CHOICES {
            let Some(root) = work.pop().map(|pointer| self.root(pointer)) else { break };
            match self.body.origin(root) {
                _ if seen.contains(&root) => {}
                Origin::Object(object) if object.constant && object.kind == ObjectKind::Global => {}
                Origin::Object(object) if object.constant => possible |= ModRef::READ,
                Origin::Select(_, a, b) => work.extend([*a, *b]),
                Origin::Phi(incoming) if incoming.len() <= MAX_CHOICES => {
                    work.extend(incoming.iter().map(|entry| entry.1))
                }
                _ => return ModRef::all(),
            }
            seen.push(root);
        }
        if work.is_empty() { possible } else { ModRef::all() }
    }

    /// The memory that a call may touch, as far as the analyses that take part can tell.
    pub fn footprint(&self, call: &Call) -> Footprint {
        if self.is_immutable(call.tags) { Footprint::NONE } else { call.footprint }
    }

    fn call(&mut self, op: Op, call: &Call, location: &Location) -> Touch {
        if let Some(reason) = self.apart_by_tags(call.tags, location.tags) {
            return Touch::none(Cause::Tagged(reason));
        }
        let root = self.root(location.pointer);
        match self.body.object(root).map(|object| object.kind) {
            Some(ObjectKind::Stack | ObjectKind::DynamicStack) if call.tail => {
                return Touch::none(Cause::TailCall);
            }
            Some(ObjectKind::DynamicStack) if call.role == Role::RestoreStack => {
                return Touch::new(ModRef::WRITE, Cause::RestoresStack);
            }
            _ => {}
        }
        let footprint = self.footprint(call);
        let mut touch = self.without_arguments(op, call, footprint, root);
        for (argument, access) in pointer_arguments(self.body, call) {
            let access = access & footprint.arguments;
            if touch.access.contains(access) {
                continue;
            }
            let verdict = self.alias(&argument, location);
            if !verdict.is_no() {
                touch =
                    Touch::new(touch.access | access, Cause::Argument(argument.pointer, verdict));
            }
        }
        match call.role {
            _ if touch.access != ModRef::all() => touch,
            Role::InvariantStart(_) => Touch { access: ModRef::READ, ..touch },
            Role::Allocate if let Some(result) = self.body.ir.result(op) => {
                let is_new = self.alias(&Location::new(result, Size::Anywhere), location).is_no();
                if is_new { Touch::none(Cause::Allocates) } else { touch }
            }
            _ => touch,
        }
    }

    /// What a call may do to the object at `root` without being given a pointer to it.
    fn without_arguments(
        &mut self,
        op: Op,
        call: &Call,
        footprint: Footprint,
        root: Value,
    ) -> Touch {
        let access = footprint.other | footprint.errno;
        if access.is_empty() {
            return Touch::none(match footprint {
                Footprint::NONE => Cause::Pure,
                _ if footprint.arguments.is_empty() => Cause::Hidden,
                _ => Cause::OtherArguments,
            });
        }
        // When `setjmp` returns again, anything but the stack may have changed since.
        let is_private = self.body.object(root).is_some_and(|object| {
            object.is_local() && (object.is_on_stack() || !call.returns_twice)
        });
        if !is_private || !self.uses(Analysis::Basic) || self.body.defining_op(root) == Some(op) {
            return Touch::new(access, Cause::Shared(root));
        }
        match self.escaped(root, Some(op), false) {
            None => Touch::none(Cause::Private(root)),
            Some((how, ModRef::READ)) => Touch::new(ModRef::READ, Cause::Escaped(root, how)),
            Some((how, _)) => Touch::new(access, Cause::Escaped(root, how)),
        }
    }

    /// Whether two calls may touch the same memory, with at least one of them writing it.
    pub fn conflict(&mut self, first: (Op, &Call), second: (Op, &Call)) -> Touch {
        if let Some(reason) = self.apart_by_tags(first.1.tags, second.1.tags) {
            return Touch::none(Cause::Tagged(reason));
        }
        let footprints = [first.1, second.1].map(|call| self.footprint(call));
        let writes = |call: &Call, footprint: Footprint| {
            footprint.any().writes() && call.role != Role::Guard
        };
        if footprints.contains(&Footprint::NONE) {
            return Touch::none(Cause::Pure);
        }
        let both_guard = first.1.role == Role::Guard && second.1.role == Role::Guard;
        if !writes(first.1, footprints[0]) && !writes(second.1, footprints[1]) && !both_guard {
            return Touch::none(Cause::BothRead);
        }
        let limit = footprints[0].any();
        let (limited, other, is_first) =
            match footprints.map(|footprint| footprint.elsewhere().is_empty()) {
                [_, true] => (second.1, first.0, false),
                [true, _] => (first.1, second.0, true),
                _ => return Touch::new(limit, Cause::Unlimited),
            };
        for (location, access) in pointer_arguments(self.body, limited) {
            let touch = self.touch(other, &location);
            let (mine, theirs) =
                if is_first { (access, touch.access) } else { (touch.access, access) };
            let mine = if is_first { mine } else { mine & limit };
            let clashes = mine.writes() && !theirs.is_empty() || mine.reads() && theirs.writes();
            if clashes && mine.intersects(limit) {
                return Touch { access: mine & limit, ..touch };
            }
        }
        Touch::none(Cause::OtherArguments)
    }
}

/// What a call is given a pointer to, and what it may do there.
fn pointer_arguments(body: Body<'_>, call: &Call) -> impl Iterator<Item = (Location, ModRef)> {
    let pointers =
        call.arguments.iter().filter(move |it| matches!(body.shape(it.value), Shape::Pointer(_)));
    pointers.map(|it| (Location { pointer: it.value, size: it.size, tags: call.tags }, it.access))
}
