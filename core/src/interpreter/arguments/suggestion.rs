//! Sensible arguments, and a sensible launch.
//!
//! Every integer is the same small `n`, and every array has room for an `n` by `n` matrix. Its
//! elements are below `n`, so that they can be indices. Each suggestion names its types, so it means
//! the same for another version of the function.

use super::shapes::{Pointee, Shapes};
use crate::interpreter::gpu::Launch;
use crate::program::{Kernel, Program, Scalar, Space, Type};

const SIZE: u64 = 8;
const ELEMENTS: [u8; 7] = [3, 1, 4, 1, 5, 2, 6];
const TEXT: &str = "The quick brown fox jumps over the lazy dog, and then over its kennel.";
/// A larger array is written as a pattern that repeats.
const MOST_WORDS: u32 = 16;

/// The launch of a kernel, with this block or else one that fits its arrays in shared memory.
pub fn launch(program: &Program, block: Option<[u32; 3]>) -> Option<Launch> {
    let kernel = program.entry.kernel?;
    let block = kernel.block.or(block).unwrap_or_else(|| likely_block(program, kernel));
    Some(Launch { block, grid: [1; 3], index: [0; 3], warp_size: kernel.warp_size })
}

fn likely_block(program: &Program, Kernel { warp_size, is_flat, .. }: Kernel) -> [u32; 3] {
    use crate::program::action::{Action, Position};
    let has_rows = !is_flat
        && program
            .code
            .values()
            .any(|it| matches!(it.action, Action::Position { position: Position::Thread(1), .. }));
    let shared = program.globals.values().filter(|global| global.space == Space::Shared);
    let lengths = shared.filter_map(|global| match &global.ty {
        Type::Sequence { element, count, .. } => {
            Some((*count, matches!(**element, Type::Sequence { .. })))
        }
        _ => None,
    });
    let (most, usual) =
        if has_rows { (32, 16) } else { (Launch::MOST_THREADS.into(), 2 * warp_size) };
    let side = |(count, is_nested): (u64, bool)| {
        if has_rows && !is_nested { count.isqrt() } else { count }
    };
    let fitting = lengths.map(side).filter(|side| (2..=most).contains(side));
    // Padding makes a side a little longer than a power of two.
    let side = fitting.max().map_or(usual, |side| 1 << side.ilog2());
    [side, if has_rows { side } else { 1 }, 1]
}

/// The text of an argument for each parameter of the first function.
pub fn suggest(program: &Program, launch: Option<&Launch>) -> Vec<String> {
    let (size, length) =
        match launch.map(|launch| (u64::from(launch.block[0]), u64::from(launch.threads()))) {
            // There is room for each thread to be the width of two warps from the next.
            Some((width, threads)) => {
                (width, (width * width).clamp(threads * 2, threads * 64).max(SIZE * SIZE))
            }
            None => (SIZE, SIZE * SIZE),
        };
    let (writer, shapes) = (Writer { size, length }, Shapes::infer(program));
    let is_main = super::takes_command_line(program);
    let parameters = super::parameters(program).iter().enumerate();
    let suggest = |(index, parameter): (usize, &crate::program::Operand)| match (
        is_main,
        index,
        parameter.ty.lane(),
    ) {
        (true, 0, Some(Scalar::Integer(_))) => "1".to_owned(),
        (true, 1, Some(Scalar::Pointer(_))) => r#"ptr["program", null]"#.to_owned(),
        _ => writer.value(&parameter.ty, shapes.pointee(index).as_ref(), None),
    };
    parameters.map(suggest).collect()
}

struct Writer {
    size: u64,
    length: u64,
}

impl Writer {
    /// `place` is the value's index, if it is in an array.
    fn value(&self, ty: &Type, pointee: Option<&Pointee>, place: Option<usize>) -> String {
        let element = place.map(|place| u64::from(ELEMENTS[place % ELEMENTS.len()]));
        let parts = |place: &dyn Fn(usize) -> Option<usize>| {
            let parts =
                (0..).map_while(|index| Some(self.value(ty.part(index)?.1, None, place(index))));
            Vec::from_iter(parts).join(", ")
        };
        match ty {
            Type::Scalar(Scalar::Integer(1)) => "true".to_owned(),
            Type::Scalar(Scalar::Integer(bits)) => {
                element.unwrap_or(self.size).min((1 << bits.min(&32)) - 1).to_string()
            }
            Type::Scalar(Scalar::Float(_)) => element.unwrap_or(2).to_string(),
            Type::Scalar(Scalar::Pointer(_)) => {
                pointee.map_or_else(|| "null".to_owned(), |it| self.object(it))
            }
            Type::Sequence { element, count, .. } if ty.words() > MOST_WORDS => {
                let length = if element.words() == 1 { ELEMENTS.len() } else { 1 };
                let each = |index| self.value(element, None, Some(index));
                let pattern = Vec::from_iter((0..length).map(each)).join(", ");
                format!("[{pattern}; {count}]")
            }
            Type::Sequence { .. } => {
                format!("[{}]", parts(&|index| Some(place.unwrap_or(0) + index)))
            }
            Type::Record { .. } => {
                format!("{{{}}}", parts(&|index| place.map(|place| place + index)))
            }
        }
    }

    fn object(&self, pointee: &Pointee) -> String {
        let (element, count) = match (&pointee.element, pointee.is_array) {
            (Type::Scalar(Scalar::Integer(8)), true)
                if self.length <= TEXT.len() as u64 && !pointee.is_declared =>
            {
                return format!("{TEXT:?}");
            }
            (element, is_array) => {
                (element, pointee.length.unwrap_or(if is_array { self.length } else { 1 }))
            }
        };
        let each = |place: usize| match element {
            Type::Record { .. } if !pointee.is_declared => {
                self.fields(pointee, pointee.is_array.then_some(place))
            }
            Type::Record { fields, bytes } if !pointee.is_array => {
                let mut fields = fields.to_vec();
                if let Some((_, Type::Sequence { count: count @ 0, .. })) = fields.last_mut() {
                    *count = self.length;
                }
                self.value(&Type::Record { fields: fields.into(), bytes: *bytes }, None, None)
            }
            _ => self.value(element, None, pointee.is_array.then_some(place)),
        };
        match element {
            Type::Record { .. } if !pointee.is_array => each(0),
            Type::Scalar(scalar) => format!(
                "{}[{}; {count}]",
                scalar.name(),
                Vec::from_iter((0..ELEMENTS.len().min(count as usize)).map(each)).join(", ")
            ),
            _ => format!(
                "[{}; {count}]",
                Vec::from_iter((0..2.min(count as usize)).map(each)).join(", ")
            ),
        }
    }

    fn fields(&self, pointee: &Pointee, place: Option<usize>) -> String {
        let (element, mut fields, mut end) = (&pointee.element, Vec::new(), 0);
        element.for_each_scalar(0, &mut |offset, scalar| {
            let value = self.value(
                &scalar.into(),
                pointee.behind(offset),
                place.map(|it| it + fields.len()),
            );
            fields.push(format!("{offset}: {} {value}", scalar.name()));
            end = offset + scalar.bytes();
        });
        fields.extend(
            (end < element.bytes() || fields.is_empty())
                .then(|| format!("{}: end", element.bytes())),
        );
        format!("{{{}}}", fields.join(", "))
    }
}
