//! What the objects hold after a step, and which of their elements it read and wrote.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::StepContext;
use crate::interpreter::{Access, Object, Origin};
use crate::program::action::Action;
use crate::program::{Definition, ObjectId, Operand, Scalar, Space, Type};
use crate::text::Span;

/// The most objects that are shown.
const MOST_OBJECTS: usize = 24;
/// The most elements of one object that are shown.
const WINDOW: u64 = 32;
/// A struct of more words than this is shown as numbers.
const WIDEST_ELEMENT: u32 = 32;

/// The objects that matter most to a step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryPanel {
    /// The arguments first, and then by rising address.
    pub objects: Vec<ObjectRows>,
    /// The number of live objects that are not among them.
    pub omitted: usize,
}

/// Some elements of one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectRows {
    /// What it is called.
    pub name: String,
    /// Its type, its length and where it lives.
    pub about: String,
    /// Whether it has only one element.
    pub is_single: bool,
    /// Each row, with the index of its first element.
    pub rows: Vec<(u64, Vec<MemoryCell>)>,
}

/// One element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryCell {
    /// Its value.
    pub text: String,
    /// What the step did with it.
    pub touch: Option<Touch>,
}

/// What a step did with some memory. Of both, the later one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Touch {
    /// It read it.
    Read,
    /// It wrote it.
    Written,
}

/// Which part of an object the call on screen is at, and as what it uses that.
#[derive(Clone, Copy, Default)]
struct Usage {
    offset: u64,
    scalar: Option<Scalar>,
}

impl StepContext<'_> {
    pub(super) fn memory(&self) -> MemoryPanel {
        let (usages, accesses) = (self.usages(), self.after.accesses());
        let own =
            |id| accesses.iter().rfind(|it| it.object == id && it.thread == self.stops.thread);
        let has_contents = |object: &Object| {
            object.bytes > 0 && !matches!(object.space, Space::Code(_) | Space::External)
        };
        let urgency = |id: ObjectId, object: &Object| match (object.origin, object.space) {
            _ if own(id).is_some() => Some(0),
            (Origin::Argument(_), _) | (_, Space::Shared) => Some(1),
            _ if usages.contains_key(&id) => Some(2),
            (_, Space::Global | Space::Heap) => Some(3),
            _ => None,
        };
        let live = || self.after.memory().live().filter(|(_, object)| has_contents(object));
        let mut shown = Vec::from_iter(
            live().filter_map(|(id, object)| Some((urgency(id, object)?, id, object))),
        );
        shown.sort_by_key(|&(urgency, ..)| urgency);
        shown.truncate(MOST_OBJECTS);
        shown.sort_by_key(|(_, _, object)| {
            (!matches!(object.origin, Origin::Argument(_)), object.address)
        });
        let rows = |&(_, id, _): &(u8, ObjectId, &Object)| {
            let usage = usages.get(&id).copied().unwrap_or_default();
            self.object_rows(
                id,
                Usage { offset: own(id).map_or(usage.offset, |it| it.offset), ..usage },
            )
        };
        MemoryPanel {
            objects: shown.iter().map(rows).collect(),
            omitted: live().count() - shown.len(),
        }
    }

    /// The objects that the values of the call on screen point to.
    fn usages(&self) -> BTreeMap<ObjectId, Usage> {
        let mut usages = BTreeMap::new();
        let Some(activation) = self.activation() else { return usages };
        let mut note = |at, scalar| {
            let operand = Operand { at, ty: Scalar::Pointer(64).into() };
            let register =
                Definition { span: Span::default(), name: String::new(), operand, came_by: None };
            if let Some(&[pointer]) = activation.value(&register)
                && pointer.mark.object().is_some()
                && let Ok((id, offset)) = self.after.memory().resolve(pointer)
            {
                usages.insert(id, Usage { offset: offset.max(0) as u64, scalar });
            }
        };
        self.definitions().iter().for_each(|definition| note(definition.operand.at, None));
        for instruction in
            self.program().code.values().filter(|it| it.routine == activation.routine)
        {
            if let Action::Load { pointer, value, .. } | Action::Store { pointer, value, .. } =
                &instruction.action
            {
                note(*pointer, value.ty.lane());
            }
        }
        usages
    }

    fn object_rows(&self, id: ObjectId, usage: Usage) -> ObjectRows {
        let object = &self.after.memory()[id];
        let (element, stride) = element_of(object, usage.scalar);
        let length = object.bytes.div_ceil(stride);
        let first = (usage.offset / stride).min(length - 1) / WINDOW * WINDOW;
        let cell = |index: u64| {
            let (start, end) = (index * stride, index * stride + element.bytes());
            let is_here =
                |it: &&Access| it.object == id && it.offset < end && start < it.offset + it.bytes;
            let touches = self.after.accesses().iter().filter(is_here);
            let touch =
                touches.map(|it| if it.writes { Touch::Written } else { Touch::Read }).max();
            Some(MemoryCell {
                text: self.after.write_value(&element, &object.value(start, &element)?),
                touch,
            })
        };
        let cells = Vec::from_iter((first..first + WINDOW).map_while(cell));
        let columns = match cells.iter().map(|cell| cell.text.len()).max() {
            Some(..=3) => 8,
            Some(4..=8) => 4,
            Some(9..=16) => 2,
            _ => 1,
        };
        let name =
            if let Type::Scalar(scalar) = element { scalar.name() } else { "struct".to_owned() };
        let shape = if length == 1 { name } else { format!("{length} × {name}") };
        ObjectRows {
            name: self.after.object_name(id),
            about: format!("{shape}, {}", home(object)),
            is_single: length == 1,
            rows: (first..)
                .step_by(columns)
                .zip(cells.chunks(columns).map(<[_]>::to_vec))
                .collect(),
        }
    }
}

/// The type of an object's cells, and the distance between them. Where the object does not say, it
/// is as the function uses it.
pub(super) fn element_of(object: &Object, used_as: Option<Scalar>) -> (Type, u64) {
    let mut declared = object.element.as_ref().map(|ty| (ty, ty.bytes()));
    while let Some((Type::Sequence { element, stride, .. }, _)) = declared {
        declared = Some((element, *stride));
    }
    let is_plain_bytes = |ty: &Type| *ty == Scalar::Integer(8).into() && used_as.is_some();
    match declared {
        Some((ty, stride)) if stride > 0 && ty.words() <= WIDEST_ELEMENT && !is_plain_bytes(ty) => {
            (ty.clone(), stride)
        }
        _ => {
            let usual = Scalar::Integer(if object.bytes.is_multiple_of(4) { 32 } else { 8 });
            let scalar =
                used_as.filter(|it| (1..=object.bytes).contains(&it.bytes())).unwrap_or(usual);
            (scalar.into(), scalar.bytes())
        }
    }
}

fn home(object: &Object) -> &'static str {
    match (object.origin, object.space) {
        (Origin::Argument(_), _) => "argument",
        (_, Space::Stack) => "stack",
        (_, Space::Heap) => "heap",
        (_, Space::Shared) => "shared",
        (_, Space::Constant) => "constant",
        (_, Space::Global | Space::External | Space::Code(_)) => "global",
    }
}
