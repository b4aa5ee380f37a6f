//! What the first function's pointers point to, judged by how they are used.
//!
//! Each register is given the first place that it is seen to point to: an object, and an offset in
//! it. That is followed through copies, phis, stack slots and calls, without regard to order. An
//! object's shape is then the scalars that are read or written in it. This is a guess that only
//! fills in arguments, so it may be wrong.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::program::action::Action;
use crate::program::{JumpId, Operand, Program, Register, RoutineId, Scalar, Space, Type};

/// A pointer is seldom followed through more backward steps than this.
const ROUNDS: usize = 4;
/// How far pointers inside objects are followed.
const DEPTH: u32 = 3;
/// The most fields of a struct that are filled in.
const MOST_FIELDS: usize = 32;

/// What a pointer points to.
#[derive(Clone, Debug)]
pub struct Pointee {
    pub element: Type,
    pub is_array: bool,
    /// The format states the type.
    pub is_declared: bool,
    /// The number of elements, if the format states that too.
    pub length: Option<u64>,
    /// What the pointers in an element point to, by their offsets.
    pub inner: Vec<(u64, Pointee)>,
}

impl Pointee {
    pub fn behind(&self, offset: u64) -> Option<&Self> {
        self.inner.iter().find(|inner| inner.0 == offset).map(|inner| &inner.1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    object: usize,
    offset: i64,
}

#[derive(Default)]
struct Usage {
    scalars: BTreeMap<i64, Scalar>,
    /// Where the pointer at each offset points.
    pointers: BTreeMap<i64, Place>,
    /// The least distance by which an address in it is stepped.
    stride: Option<u64>,
    /// The library is given it.
    is_passed_on: bool,
}

pub struct Shapes<'a> {
    program: &'a Program,
    /// The first are those of the parameters.
    objects: Vec<Usage>,
    places: FxHashMap<(RoutineId, Register), Place>,
}

impl<'a> Shapes<'a> {
    pub fn infer(program: &'a Program) -> Self {
        let mut shapes = Self { program, objects: Vec::new(), places: FxHashMap::default() };
        let parameters = super::parameters(program);
        let has_pointer =
            parameters.iter().any(|it| matches!(it.ty, Type::Scalar(Scalar::Pointer(_))));
        let Some(entry) = program.entry.routine.filter(|_| has_pointer) else { return shapes };
        for parameter in parameters {
            let place = shapes.new_object();
            shapes.places.insert((entry, parameter.at), place);
        }
        for _ in 0..ROUNDS {
            program.code.values().for_each(|it| shapes.follow(it.routine, &it.action));
            program.jumps.keys().for_each(|jump| shapes.follow_jump(jump));
        }
        shapes
    }

    fn new_object(&mut self) -> Place {
        self.objects.push(Usage::default());
        Place { object: self.objects.len() - 1, offset: 0 }
    }

    fn place(&self, routine: RoutineId, register: Register) -> Option<Place> {
        self.places.get(&(routine, register)).copied()
    }

    /// A register that may hold two places of one object steps through it.
    fn assign(&mut self, to: (RoutineId, Register), place: Option<Place>) {
        let Some(place) = place else { return };
        let first = *self.places.entry(to).or_insert(place);
        self.meet(first, place);
    }

    fn meet(&mut self, first: Place, second: Place) {
        if first.object == second.object {
            self.step(first.object, first.offset.abs_diff(second.offset));
        }
    }

    fn step(&mut self, object: usize, distance: u64) {
        let stride = &mut self.objects[object].stride;
        if distance > 0 {
            *stride = Some(stride.map_or(distance, |known| known.min(distance)));
        }
    }

    fn follow_jump(&mut self, jump: JumpId) {
        let jump = &self.program.jumps[jump];
        let Some(routine) = self.program.routine_at(jump.from) else { return };
        jump.moves
            .iter()
            .for_each(|&(to, from)| self.assign((routine, to), self.place(routine, from)));
    }

    fn follow(&mut self, routine: RoutineId, action: &Action) {
        match *action {
            Action::Copy { to, from, words } => {
                for word in 0..words.min(MOST_FIELDS as u32) {
                    self.assign((routine, to + word), self.place(routine, from + word));
                }
            }
            Action::Freeze { to, from, .. } | Action::Select { to, options: [from, _], .. } => {
                self.assign((routine, to), self.place(routine, from));
            }
            Action::Allocate { to, .. } if self.place(routine, to).is_none() => {
                let place = self.new_object();
                self.assign((routine, to), Some(place));
            }
            Action::Offset(offset) if let Some(base) = self.place(routine, offset.base) => {
                self.step(base.object, offset.stride.unsigned_abs());
                let place = Place { offset: base.offset.wrapping_add(offset.bytes), ..base };
                self.assign((routine, offset.to), Some(place));
            }
            Action::Load { pointer, ref value, .. }
                if let Some(place) = self.place(routine, pointer) =>
            {
                if self.touch(place, value) {
                    let known = self.objects[place.object].pointers.get(&place.offset).copied();
                    let target = known.unwrap_or_else(|| self.new_object());
                    self.objects[place.object].pointers.insert(place.offset, target);
                    self.assign((routine, value.at), Some(target));
                }
            }
            Action::Store { pointer, ref value, .. }
                if let Some(place) = self.place(routine, pointer) =>
            {
                if self.touch(place, value)
                    && let Some(target) = self.place(routine, value.at)
                {
                    let first =
                        *self.objects[place.object].pointers.entry(place.offset).or_insert(target);
                    self.meet(first, target);
                }
            }
            Action::Call(ref call) => {
                let callee = self.callee(routine, call.callee);
                for (index, argument) in call.arguments.iter().enumerate() {
                    let Some(place) = self.place(routine, argument.value.at) else { continue };
                    match callee.and_then(|(id, parameters)| Some((id, parameters.get(index)?.at)))
                    {
                        Some(parameter) => self.assign(parameter, Some(place)),
                        None => self.objects[place.object].is_passed_on = true,
                    }
                }
            }
            _ => {}
        }
    }

    /// The function that a constant points to, and its parameters, if the module defines it.
    fn callee(&self, caller: RoutineId, pointer: Register) -> Option<(RoutineId, &'a [Operand])> {
        let program = self.program;
        let word = program.routines[caller].body.as_ref()?.registers.get(pointer as usize)?;
        let Space::Code(callee) = program.globals.get(word.mark.object()?)?.space else {
            return None;
        };
        Some((callee, &program.routines[callee].body.as_ref()?.parameters[..]))
    }

    /// Notes an access, and says whether it is of one pointer.
    fn touch(&mut self, place: Place, value: &Operand) -> bool {
        let scalars = &mut self.objects[place.object].scalars;
        value.ty.for_each_scalar(0, &mut |offset, scalar| {
            scalars.entry(place.offset.wrapping_add(offset as i64)).or_insert(scalar);
        });
        matches!(value.ty, Type::Scalar(Scalar::Pointer(_)))
    }

    /// What the parameter at an index points to, unless it is never used so.
    pub fn pointee(&self, index: usize) -> Option<Pointee> {
        if let Some(parameter) = self.program.entry.parameters.get(index)
            && let Some(element) = parameter.pointee.clone()
        {
            return Some(Pointee {
                element,
                is_array: parameter.is_array,
                is_declared: true,
                length: parameter.length,
                inner: Vec::new(),
            });
        }
        self.describe(index, DEPTH)
    }

    fn describe(&self, object: usize, depth: u32) -> Option<Pointee> {
        let usage = self.objects.get(object)?;
        let array = |scalar: Scalar, inner| Pointee {
            element: scalar.into(),
            is_array: true,
            is_declared: false,
            length: None,
            inner,
        };
        let Some(&first) = usage.scalars.values().next() else {
            return usage.is_passed_on.then(|| array(Scalar::Integer(8), Vec::new()));
        };
        let is_uniform = usage.scalars.values().all(|&scalar| scalar == first);
        if is_uniform && !matches!(first, Scalar::Pointer(_)) {
            return Some(array(first, Vec::new()));
        }
        let stride = usage.stride.filter(|&stride| stride >= first.bytes());
        let wrapped =
            |offset: i64| stride.map_or(offset, |it| offset.rem_euclid(it as i64)).try_into().ok();
        let fields: BTreeMap<u64, _> = usage
            .scalars
            .iter()
            .rev()
            .filter_map(|(&offset, &scalar)| Some((wrapped(offset)?, (offset, scalar))))
            .collect();
        let (mut kept, mut inner, mut end) = (Vec::new(), Vec::new(), 0);
        for (offset, (seen_at, scalar)) in fields.into_iter().take(MOST_FIELDS) {
            if offset < end {
                continue;
            }
            let target = usage.pointers.get(&seen_at).filter(|_| depth > 0);
            inner.extend(
                target.and_then(|it| self.describe(it.object, depth - 1)).map(|it| (offset, it)),
            );
            kept.push((offset, scalar.into()));
            end = offset + scalar.bytes();
        }
        let bytes = stride.unwrap_or(0).max(end);
        let element = Type::Record { fields: kept.into(), bytes };
        Some(Pointee {
            element,
            is_array: stride.is_some(),
            is_declared: false,
            length: None,
            inner,
        })
    }
}
