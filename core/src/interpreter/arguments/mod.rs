//! The arguments of the first function: the text in which a user gives them, and sensible ones.
//!
//! | Text | Is |
//! | --- | --- |
//! | `-3`, `0x10`, `2.5`, `true`, `null`, `poison`, `undef` | A scalar |
//! | `[1, 2, 3]`, `{1, 2.5}` | A vector, an array or a struct that is passed by value |
//! | `[1, 2, 3]`, `f32[1, 2, 3]` | For a pointer, a new array. Without a type, it is as the function uses it |
//! | `[0; 64]`, `[1, 2; 64]`, `[0..64]` | The same, with 64 elements that repeat or count up |
//! | `"text"` | For a pointer, a new string that ends in 0 |
//! | `{0: i32 5, 8: ptr [1, 2]}` | For a pointer, a new struct with a field at each offset |
//! | `{5, [1, 2; 64]}` | The same, where the format states the struct's type |
//! | `@1`, `@1+4` | The pointer that is the first argument, or so many bytes after it |

mod shapes;
mod suggestion;
mod syntax;

use self::shapes::Shapes;
pub use self::suggestion::{launch, suggest};
use super::Limits;
use crate::program::{Constant, Operand, Program, Type};

/// An argument that has been read.
#[derive(Clone, Debug)]
pub(super) enum Argument {
    Value(Constant),
    Parts(Vec<Argument>),
    /// A pointer to a new object, whose elements are those of `pattern` over and over.
    Object {
        element: Type,
        count: u64,
        pattern: Vec<Argument>,
    },
    /// A pointer so many bytes after an earlier argument.
    Into {
        argument: usize,
        bytes: u64,
    },
}

/// Why a run cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArgumentError {
    /// There are too many or too few.
    #[error("the function takes {required} arguments, and was given {given}")]
    Count {
        /// The number of parameters.
        required: usize,
        /// The number of arguments.
        given: usize,
    },
    /// One cannot be read.
    #[error("argument {}, column {column}: expected {expected}", index + 1)]
    Syntax {
        /// Its place, from 0.
        index: usize,
        /// The place in its text, from 1.
        column: usize,
        /// What could be there.
        expected: &'static str,
    },
    /// The launch has no thread, or too many.
    #[error("a block has from 1 to {} threads", super::gpu::Launch::MOST_THREADS)]
    Block,
}

/// The first function's parameters.
pub fn parameters(program: &Program) -> &[Operand] {
    let body = program.entry.routine.and_then(|it| program.routines[it].body.as_ref());
    body.map_or(&[], |body| &body.parameters)
}

/// What the parameter at an index is called.
pub fn parameter_name(program: &Program, index: usize) -> String {
    let named = program.entry.parameters.get(index).map(|parameter| parameter.name.clone());
    named.unwrap_or_else(|| format!("@{}", index + 1))
}

/// Whether the first function is a C program's `main`, whose parameters are `argc` and `argv`.
pub fn takes_command_line(program: &Program) -> bool {
    let entry = &program.entry;
    entry.routine.is_some_and(|it| program.routines[it].name == "main")
        && entry.kernel.is_none()
        && entry.parameters.iter().all(|it| it.pointee.is_none())
}

/// The texts of `argc` and `argv`, for a program with this name and these arguments.
pub fn of_program(name: &str, arguments: &[String]) -> Vec<String> {
    let words = std::iter::once(name).chain(arguments.iter().map(String::as_str));
    let words = Vec::from_iter(words.map(|word| serde_json::Value::from(word).to_string()));
    vec![words.len().to_string(), format!("ptr[{}, null]", words.join(", "))]
}

/// The sizes along three axes, from a text such as `256`, `32,8` or `4x4x4`.
pub fn dimensions(text: &str) -> Option<[u32; 3]> {
    let mut sizes =
        text.split([',', 'x', '×']).map(|size| size.trim().parse().ok().filter(|&it| it > 0));
    let [x, y, z] = [(); 3].map(|()| sizes.next().unwrap_or(Some(1)));
    Some([x?, y?, z?]).filter(|_| sizes.next().is_none())
}

pub(super) fn read(
    program: &Program,
    texts: &[String],
    limits: Limits,
) -> Result<Vec<Argument>, ArgumentError> {
    let (parameters, shapes) = (parameters(program), Shapes::infer(program));
    if parameters.len() != texts.len() {
        return Err(ArgumentError::Count { required: parameters.len(), given: texts.len() });
    }
    let read = |(index, (parameter, text)): (usize, (&Operand, &String))| {
        let mut reader = syntax::Reader::new(text, index, program.abi.pointer_bits, limits.memory);
        reader.whole(&parameter.ty, shapes.pointee(index).as_ref())
    };
    parameters.iter().zip(texts).enumerate().map(read).collect()
}
