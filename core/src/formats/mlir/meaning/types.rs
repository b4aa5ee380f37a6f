//! Sizes and strides, from types as they are written. Pointers and `index` have 64 bits.

use crate::formats::mlir::lexer::{Cursor, MlirToken};
use crate::formats::mlir::syntax::{Aliases, Shaped};
use crate::ir::meaning::Shape;

/// How many types may be visited to size one. Aliases can make a short type huge.
const MAX_PARTS: u32 = 200;

pub fn shape(at: Cursor<'_>) -> Shape {
    match at.written() {
        "memref" | "!llvm.ptr" | "!spirv.ptr" => Shape::Pointer(0),
        "index" => Shape::Integer(64),
        word => match word.trim_start_matches(['s', 'u']).strip_prefix('i').map(str::parse) {
            Some(Ok(bits @ 1..=128)) => Shape::Integer(bits),
            _ => Shape::Other,
        },
    }
}

/// Where a memref's elements are, from its first one.
pub struct Layout {
    pub sizes: Vec<Option<i64>>,
    /// The bytes from one element to the next in each dimension, where that is known.
    pub strides: Vec<Option<i64>>,
    /// The bytes of one element. A type that is not known is taken to be as large as a pointer.
    pub element: u64,
    /// Those of them that an access touches.
    pub stored: u64,
    pub holds_scalars: bool,
    pub is_row_major: bool,
}

impl Layout {
    pub fn of<'a>(at: Cursor<'a>, aliases: Aliases<'a>) -> Option<Self> {
        let Shaped { sizes, element: mut after } = Shaped::read(at, "memref")?;
        let extent = Extent::of(after, aliases).unwrap_or(Extent::scalar(8));
        after.skip_named();
        let written = after.eat(b',').then(|| aliases.follow(after));
        let mut strides = match written.map(|at| (at.written(), at)) {
            Some(("strided", at)) => written_strides(at.ahead().ahead().ahead()),
            Some(("affine_map", _)) => Vec::new(),
            _ => row_major(&sizes),
        };
        let is_row_major =
            !written.is_some_and(|at| matches!(at.written(), "strided" | "affine_map"));
        strides.resize(sizes.len(), None);
        let bytes = i64::try_from(extent.size).ok()?;
        for stride in &mut strides {
            *stride = stride.and_then(|stride| stride.checked_mul(bytes));
        }
        let holds_scalars = extent.element.is_none();
        Some(Self {
            sizes,
            strides,
            element: extent.size,
            stored: extent.stored,
            holds_scalars,
            is_row_major,
        })
    }

    /// The bytes from the start of a box of these sizes, in the innermost dimensions, to its end.
    pub fn reach(&self, sizes: &[Option<i64>]) -> Option<u64> {
        let mut steps = sizes.iter().rev().zip(self.strides.iter().rev());
        steps.try_fold(self.element, |bytes, (&size, &stride)| {
            let steps = u64::try_from(size?.checked_sub(1)?).ok()?;
            let step = if steps == 0 { 0 } else { u64::try_from(stride?).ok()? };
            bytes.checked_add(steps.checked_mul(step)?)
        })
    }
}

fn row_major(sizes: &[Option<i64>]) -> Vec<Option<i64>> {
    let mut strides = vec![Some(1_i64); sizes.len()];
    for inner in (1..sizes.len()).rev() {
        strides[inner - 1] = strides[inner].zip(sizes[inner]).and_then(|(a, b)| a.checked_mul(b));
    }
    strides
}

fn written_strides(mut at: Cursor<'_>) -> Vec<Option<i64>> {
    let mut strides = Vec::new();
    loop {
        strides.push(if at.eat(b'?') { None } else { at.integer() });
        if !at.eat(b',') {
            return strides;
        }
    }
}

/// The room that a type takes in memory.
#[derive(Clone, Default)]
pub struct Extent<'a> {
    /// In an array, with its padding.
    pub size: u64,
    /// What a load or a store of it touches.
    pub stored: u64,
    align: u64,
    /// A struct's fields, with their offsets.
    pub fields: Vec<(u64, Cursor<'a>)>,
    /// An array's or a vector's elements.
    pub element: Option<Cursor<'a>>,
}

impl<'a> Extent<'a> {
    pub fn of(at: Cursor<'a>, aliases: Aliases<'a>) -> Option<Self> {
        let mut parts_left = MAX_PARTS;
        Self::within(at, aliases, &mut parts_left)
    }

    /// What a pointer to `element` is indexed as.
    pub fn array_of(element: Cursor<'a>) -> Self {
        Self { element: Some(element), ..Self::default() }
    }

    fn within(at: Cursor<'a>, aliases: Aliases<'a>, budget: &mut u32) -> Option<Self> {
        *budget = budget.checked_sub(1)?;
        let at = aliases.follow(at);
        let mut inside = at.ahead().ahead();
        match at.written().trim_start_matches("!llvm.") {
            "ptr" => Some(Self::scalar(8)),
            "complex" => Self::within(inside, aliases, budget)?.times(2, inside),
            "array" => {
                let count = u64::try_from(inside.integer()?).ok()?;
                inside.eat_word("x");
                Self::within(inside, aliases, budget)?.times(count, inside)
            }
            "vector" => {
                let vector = Shaped::read(at, "vector")?;
                // One of several dimensions is an array of vectors of the last.
                let lanes = vector.sizes.last().map_or(Some(1), |lanes| *lanes)?.unsigned_abs();
                let bits = lanes.checked_mul(bits(aliases.follow(vector.element).written())?)?;
                let row = Self { element: Some(vector.element), ..Self::scalar(bits.div_ceil(8)) };
                match vector.count()?.checked_div(lanes)? {
                    1 => Some(row),
                    rows => row.times(rows, vector.element),
                }
            }
            "struct" => Self::of_struct(inside, aliases, budget),
            word => Some(Self::scalar(bits(word)?.div_ceil(8))),
        }
    }

    fn scalar(bytes: u64) -> Self {
        let size = bytes.next_power_of_two();
        Self { size, stored: bytes, align: size, ..Self::default() }
    }

    fn times(self, count: u64, element: Cursor<'a>) -> Option<Self> {
        let size = self.size.checked_mul(count)?;
        Some(Self { size, stored: size, align: self.align, ..Self::array_of(element) })
    }

    /// Reads `"name", packed (fields)`, of which only the fields must be there.
    fn of_struct(mut at: Cursor<'a>, aliases: Aliases<'a>, budget: &mut u32) -> Option<Self> {
        if at.eat_kind(MlirToken::String) {
            at.eat(b',');
        }
        let packed = at.eat_word("packed");
        if !at.eat(b'(') {
            return None;
        }
        let mut whole = Self { align: 1, ..Self::default() };
        while !at.at(b')') {
            let field = Self::within(at, aliases, budget)?;
            let align = if packed { 1 } else { field.align };
            let offset = whole.size.checked_next_multiple_of(align)?;
            whole.fields.push((offset, at));
            (whole.size, whole.align) = (offset.checked_add(field.size)?, whole.align.max(align));
            at.skip_named();
            at.eat(b',');
        }
        whole.size = whole.size.checked_next_multiple_of(whole.align)?;
        Some(Self { stored: whole.size, ..whole })
    }
}

/// The width of an integer or floating-point type.
fn bits(word: &str) -> Option<u64> {
    if word == "index" {
        return Some(64);
    }
    let width = word.trim_start_matches(['s', 'u', 'b', 't']).strip_prefix(['i', 'f'])?;
    width.split('E').next()?.parse::<u32>().ok().map(u64::from)
}
