//! What the objects hold after a step, and which of their elements it read and wrote.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Layouts, StepContext};
use crate::interpreter::{Access, Object, Origin};
use crate::program::action::Action;
use crate::program::{Definition, ObjectId, Operand, Scalar, Space, Type};
use crate::text::Span;

/// The most objects that are shown.
const MOST_OBJECTS: usize = 24;
/// The most elements of one object that are shown, and of one that has been expanded.
const WINDOW: u64 = 32;
const EXPANDED_WINDOW: u64 = 1024;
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
    /// Whether it has been expanded, if it has too many elements to be shown whole without that.
    pub is_expanded: Option<bool>,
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
    pub(super) fn memory(&self, layouts: &Layouts, expanded: Option<&str>) -> MemoryPanel {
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
        let rows = |&(_, id, object): &(u8, ObjectId, &Object)| {
            let usage = usages.get(&id).copied().unwrap_or_default();
            let used_as = layouts.element(object).or(usage.scalar.map(Type::from));
            self.object_rows(id, own(id).map_or(usage.offset, |it| it.offset), used_as, expanded)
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

    fn object_rows(
        &self,
        id: ObjectId,
        offset: u64,
        used_as: Option<Type>,
        expanded: Option<&str>,
    ) -> ObjectRows {
        let object = &self.after.memory()[id];
        let (name, (element, stride)) = (self.after.object_name(id), element_of(object, used_as));
        let is_expanded = expanded == Some(&name);
        let window = if is_expanded { EXPANDED_WINDOW } else { WINDOW };
        let length = object.bytes.div_ceil(stride);
        let first = (offset / stride).min(length - 1) / window * window;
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
        let cells = Vec::from_iter((first..first + window).map_while(cell));
        let columns = match cells.iter().map(|cell| cell.text.len()).max() {
            Some(..=3) => 8,
            Some(4..=8) => 4,
            Some(9..=16) => 2,
            _ => 1,
        };
        let ty =
            if let Type::Scalar(scalar) = element { scalar.name() } else { "struct".to_owned() };
        let shape = if length == 1 { ty } else { format!("{length} × {ty}") };
        ObjectRows {
            name,
            about: format!("{shape}, {}", home(object)),
            is_single: length == 1,
            is_expanded: (length > WINDOW).then_some(is_expanded),
            rows: (first..)
                .step_by(columns)
                .zip(cells.chunks(columns).map(<[_]>::to_vec))
                .collect(),
        }
    }
}

/// The type of an object's cells, and the distance between them. Where the object does not say, it
/// is as the run uses it.
pub(super) fn element_of(object: &Object, used_as: Option<Type>) -> (Type, u64) {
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
            let fits = |ty: &Type| {
                (1..=object.bytes).contains(&ty.bytes()) && ty.words() <= WIDEST_ELEMENT
            };
            let element = used_as.filter(fits).unwrap_or(usual.into());
            let stride = element.bytes();
            (element, stride)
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
