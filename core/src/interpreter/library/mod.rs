//! The functions that a module may call without defining them: the part of C's library that
//! exercises use, and the runtimes of C++ and Rust.
//!
//! They reach memory only as the program's own instructions do, so `strcpy` past the end of an array
//! is found like any other bad store.

mod characters;
mod heap;
mod numbers;
mod printf;
mod runtime;
mod searching;
mod streams;
mod strings;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;

use self::numbers::Random;
use self::searching::Search;
use super::ending::{Done, Fault, Outcome, Use};
use super::execute::{Executor, Marked};
use super::floats;
use super::integers::sign_extended;
use super::memory::Cell;
use super::thread::Caller;
use super::unwinding::Exception;
use crate::program::action::{Argument, Call, Flags, FloatOp};
use crate::program::{FloatFormat, Mark, Operand, Program, RoutineId, Scalar, Type, Word};

type Function = fn(&mut Invocation) -> Done<Reply>;

#[derive(Clone, Copy, Default)]
enum Binding {
    #[default]
    Missing,
    Maths(FloatOp),
    Function(Function),
}

/// What the library keeps between calls.
#[derive(Clone)]
pub(super) struct Library {
    bindings: Rc<SecondaryMap<RoutineId, Binding>>,
    /// The standard output, and the standard error.
    pub output: [Vec<u8>; 2],
    /// What is called at the end, last first, each with its argument.
    pub exit_handlers: Vec<(RoutineId, Word)>,
    pub exceptions: Vec<Exception>,
    /// The exception that is on its way to a handler.
    pub unwinding: Word,
    /// The exceptions whose handlers are running, innermost last.
    handled: Vec<Word>,
    /// The sorts and searches that wait for a comparison, innermost last.
    searches: Vec<Search>,
    /// The objects that the library has made for itself, by name.
    statics: Vec<(&'static str, Word)>,
    random: Random,
    /// Where `strtok` goes on.
    token: Word,
}

impl Library {
    pub fn new(program: &Program) -> Self {
        let mut bindings = SecondaryMap::new();
        for (id, routine) in program.routines.iter().filter(|(_, it)| it.body.is_none()) {
            bindings[id] = bind(&routine.name);
        }
        let (output, exit_handlers, exceptions, unwinding, handled, searches, statics, token) =
            Default::default();
        let (bindings, random) = (Rc::new(bindings), Random::new(1));
        Self {
            bindings,
            output,
            exit_handlers,
            exceptions,
            unwinding,
            handled,
            searches,
            statics,
            random,
            token,
        }
    }

    pub fn exception(&mut self, object: Word) -> Option<&mut Exception> {
        self.exceptions.iter_mut().rfind(|exception| exception.object.bits == object.bits)
    }
}

pub(super) use self::streams::standard_stream;

fn bind(symbol: &str) -> Binding {
    let name = symbol.trim_start_matches(['\u{1}']).trim_start_matches("__isoc23_");
    let tables = [
        strings::find,
        streams::find,
        heap::find,
        numbers::find,
        characters::find,
        searching::find,
        runtime::find,
    ];
    match tables.iter().find_map(|find| find(name)) {
        Some(function) => Binding::Function(function),
        None => maths(name).map_or(Binding::Missing, Binding::Maths),
    }
}

/// The operation of a function such as `sinf`, also under the names that GPUs have for it.
fn maths(name: &str) -> Option<FloatOp> {
    let prefixes = ["__nv_fast_", "__nv_", "__ocml_native_", "__ocml_"];
    let name = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let stems = ["", "f", "l", "_f16", "_f32", "_f64"].map(|suffix| name.strip_suffix(suffix));
    stems.into_iter().flatten().find_map(FloatOp::named)
}

/// What a function of the library does next.
enum Reply {
    Return(Word),
    /// Calls the program, and is then called again with the answer.
    CallBack(RoutineId, [Word; 2]),
    Throw(Word),
}

const NOTHING: Done<Reply> = Ok(Reply::Return(Word::plain(0)));

fn number(number: impl TryInto<i64>) -> Done<Reply> {
    Ok(Reply::Return(Word::plain(number.try_into().unwrap_or(-1) as u64)))
}

/// So many bytes further in the same object.
fn after(pointer: Word, bytes: u64) -> Word {
    Word { bits: pointer.bits.wrapping_add(bytes), ..pointer }
}

impl<'a> Executor<'a> {
    pub(super) fn call_library(
        &mut self,
        routine: RoutineId,
        call: &'a Call,
        answer: Option<Word>,
    ) -> Done {
        let symbol = &self.program.routines[routine].name;
        let function = match self.world.library.bindings[routine] {
            Binding::Missing => return Err(Outcome::Missing(symbol.clone()).into()),
            Binding::Maths(op) => return self.call_maths(op, call),
            Binding::Function(function) => function,
        };
        let mut invocation =
            Invocation { machine: self, symbol, arguments: &call.arguments, answer };
        match function(&mut invocation)? {
            Reply::Return(word) => {
                if let Type::Scalar(scalar) = call.result.ty {
                    let bits = word.bits & u64::MAX >> 64_u32.saturating_sub(scalar.bits());
                    self.thread.words_mut(call.result.at, scalar.words()).fill(Word::plain(0));
                    self.thread.set(call.result.at, Word { bits, ..word });
                }
                Ok(())
            }
            Reply::CallBack(routine, arguments) => {
                self.call_back(routine, &arguments, Caller::Library)
            }
            Reply::Throw(exception) => self.throw(exception, Some(call)),
        }
    }

    fn call_maths(&mut self, op: FloatOp, call: &Call) -> Done {
        let (Type::Scalar(Scalar::Float(format)), Some(last)) =
            (&call.result.ty, call.arguments.last())
        else {
            return Err(MISUSED.into());
        };
        let operand = |index: usize| {
            let Operand { at, ty } = &call.arguments.get(index).unwrap_or(last).value;
            match *ty {
                Type::Scalar(Scalar::Float(own)) if own == *format => {
                    Ok(self.read(*at, own.bits()))
                }
                Type::Scalar(Scalar::Integer(bits @ ..=64)) => {
                    let Word { bits: word, mark } = self.thread.word(*at);
                    Ok(Marked {
                        number: format.round(sign_extended(word, bits) as f64) as i128,
                        mark,
                    })
                }
                _ => Err(MISUSED),
            }
        };
        let result =
            floats::compute(op, Flags::empty(), *format, [operand(0)?, operand(1)?, operand(2)?])?;
        self.write(call.result.at, format.bits(), result);
        Ok(())
    }
}

const MISUSED: Fault = Fault::Other("its arguments do not fit the function that it calls");

/// One call of a function of the library.
struct Invocation<'call, 'a> {
    machine: &'call mut Executor<'a>,
    symbol: &'a str,
    arguments: &'a [Argument],
    /// What the function that it called back has returned.
    answer: Option<Word>,
}

impl Invocation<'_, '_> {
    fn library(&mut self) -> &mut Library {
        &mut self.machine.world.library
    }

    fn pointer_type(&self) -> Scalar {
        Scalar::Pointer(self.machine.program.abi.pointer_bits)
    }

    /// An argument as it is, which may be poison.
    fn word(&self, index: usize) -> Done<Word> {
        let value = self.arguments.get(index).map(|argument| &argument.value);
        Ok(self.machine.thread.word(value.filter(|it| it.ty.words() > 0).ok_or(MISUSED)?.at))
    }

    fn unsigned(&self, index: usize) -> Done<u64> {
        Use::Argument.of(self.word(index)?)
    }

    fn signed(&self, index: usize) -> Done<i64> {
        let word = self.unsigned(index)?;
        let bits = self.arguments[index].value.ty.lane().map_or(64, Scalar::bits);
        Ok(sign_extended(word, bits.min(64)))
    }

    /// An argument that is a float or a double.
    fn float(&self, index: usize) -> Done<(f64, FloatFormat)> {
        let word = self.unsigned(index)?;
        match self.arguments[index].value.ty {
            Type::Scalar(Scalar::Float(format)) if format.bits() <= 64 => {
                Ok((format.to_f64(word.into()), format))
            }
            _ => Err(Outcome::Unsupported(format!("`{}` of this type", self.symbol)).into()),
        }
    }

    fn byte(&mut self, pointer: Word, index: u64) -> Done<u8> {
        self.machine.spend(1)?;
        let word = self.machine.load_word(after(pointer, index), Scalar::Integer(8))?;
        Ok(Use::Argument.of(word)? as u8)
    }

    /// The bytes before the first 0, or the first `most` of them.
    fn text_at(&mut self, pointer: Word, most: u64) -> Done<Vec<u8>> {
        let mut text = Vec::new();
        for index in 0..most {
            match self.byte(pointer, index)? {
                0 => break,
                byte => text.push(byte),
            }
        }
        Ok(text)
    }

    /// An argument that is a string.
    fn text(&mut self, index: usize) -> Done<Vec<u8>> {
        self.text_at(self.word(index)?, u64::MAX)
    }

    /// Writes `length` bytes: some text, and then zeros.
    fn put(&mut self, pointer: Word, text: &[u8], length: u64) -> Done {
        let cell = |index| Cell {
            byte: text.get(index).copied().unwrap_or(0),
            mark: Mark::PLAIN,
            written: 0,
        };
        self.machine.write_cells(pointer, length, cell)
    }

    /// Writes some text and a 0.
    fn put_text(&mut self, pointer: Word, text: &[u8]) -> Done {
        self.put(pointer, text, text.len() as u64 + 1)
    }

    /// An object of the library's own, which is made when it is first wanted.
    fn own_object(
        &mut self,
        name: &'static str,
        make: impl FnOnce(&mut Self) -> Done<Word>,
    ) -> Done<Word> {
        if let Some(&(_, known)) = self.library().statics.iter().find(|it| it.0 == name) {
            return Ok(known);
        }
        let made = make(self)?;
        self.library().statics.push((name, made));
        Ok(made)
    }
}
