//! The types of objects that have none, such as those of `malloc`, judged by how a run uses them.

use std::collections::BTreeMap;

use crate::interpreter::{Object, Origin, Replay};
use crate::program::action::Action;
use crate::program::{Scalar, Site, Type};

/// So many operations are watched, from the start of the run.
const WATCHED: u32 = 1 << 15;
/// So many bytes are watched, from the start of each object.
const WIDEST: u64 = 256;

/// The scalar that is loaded or stored at each offset.
type Fields = BTreeMap<u64, Scalar>;

/// The fields of the objects that each instruction makes.
#[derive(Default)]
pub struct Layouts(BTreeMap<Site, Fields>);

impl Layouts {
    /// Watches the start of a run.
    pub fn of(replay: &mut Replay) -> Self {
        let (mut machine, mut layouts) = (replay.seek(0).clone(), Self::default());
        let lanes = machine.block().map_or(1, |block| block.launch.warp_size);
        while machine.step() < WATCHED / lanes && machine.advance() {
            for access in machine.accesses().iter().filter(|it| it.offset + it.bytes <= WIDEST) {
                if let Origin::Made(site) = machine.memory()[access.object].origin
                    && let Action::Load { value, .. } | Action::Store { value, .. } =
                        &machine.program().code[access.site].action
                {
                    let fields = layouts.0.entry(site).or_default();
                    value.ty.for_each_scalar(access.offset, &mut |offset, scalar| {
                        note(fields, offset, scalar)
                    });
                }
            }
        }
        layouts
    }

    /// The type of which an object seems to hold one or many.
    pub(super) fn element(&self, object: &Object) -> Option<Type> {
        let Origin::Made(site) = object.origin else { return None };
        let fields = self.0.get(&site)?;
        let mut strides =
            (1..=object.bytes.min(WIDEST)).filter(|&it| object.bytes.is_multiple_of(it));
        strides.find_map(|stride| repeating(fields, stride, object.bytes))
    }
}

/// A wide access may only be copying several fields, so a narrower one takes its place.
fn note(fields: &mut Fields, offset: u64, scalar: Scalar) {
    let overlaps =
        |at: u64, other: Scalar| at < offset + scalar.bytes() && offset < at + other.bytes();
    if !fields.iter().any(|(&at, &other)| overlaps(at, other) && other.bytes() <= scalar.bytes()) {
        fields.retain(|&at, &mut other| !overlaps(at, other));
        fields.insert(offset, scalar);
    }
}

/// The element of an object of `bytes`, if its fields come again at every `stride`.
fn repeating(fields: &Fields, stride: u64, bytes: u64) -> Option<Type> {
    let inside = Vec::from_iter(fields.iter().filter(|&(at, it)| at + it.bytes() <= bytes));
    let mut folded = Fields::new();
    for &(offset, &scalar) in &inside {
        if *folded.entry(offset % stride).or_insert(scalar) != scalar {
            return None;
        }
    }
    let limits = folded.keys().skip(1).chain([&stride]);
    if folded.iter().zip(limits).any(|((at, scalar), &limit)| at + scalar.bytes() > limit) {
        return None;
    }
    let (_, &first) = folded.first_key_value()?;
    if first.bytes() == stride {
        return Some(first.into());
    }
    let is_seen_twice = folded.len() < inside.len();
    let fields = folded.into_iter().map(|(offset, scalar)| (offset, scalar.into())).collect();
    (is_seen_twice || stride == bytes).then_some(Type::Record { fields, bytes: stride })
}
