//! The friendly names that `spirv-dis` gives to ids.
//!
//! An id takes the first name that the module suggests for it: an `OpName`, a built-in, or what a
//! type or a constant is. A name that is taken gets `_0`, `_1` and so on. All others keep their
//! numbers.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration, FPEncoding, Op as Opcode};

use super::grammar::{OperandKind, enumerant};
use super::ids::{Id, IdMap};
use super::instruction::{Instruction, bytes_of};
use super::number::write_decimal;

/// Names are made of names, and could double in length at each step.
const LONGEST: usize = 4096;

/// What ids are called, without the `%`. With no entry, an id is called by its number.
pub struct Names {
    /// `None` for an id that has claimed its own number.
    names: IdMap<Option<Rc<str>>>,
    /// Each name in use, with the next suffix to try for it.
    taken: FxHashMap<Rc<str>, u32>,
    /// Some name is a number, and may be in the way of the id with that number.
    has_numbers: bool,
}

impl Names {
    /// Every id is called by its number.
    pub fn raw() -> Self {
        Self { names: IdMap::new(0), taken: FxHashMap::default(), has_numbers: false }
    }

    /// Friendly names for a module's ids.
    pub fn friendly(instructions: &[Instruction]) -> Self {
        let mut names = Self { names: IdMap::new(instructions.len() * 2), ..Self::raw() };
        for instruction in instructions {
            let names_another = instruction.is(Opcode::Name) || instruction.is(Opcode::Decorate);
            let id = if names_another { instruction.input(0) } else { instruction.result() };
            let Some(id) = id.filter(|&id| names.names.get(id).is_none()) else { continue };
            match names.suggestion(instruction).filter(|name| name.len() <= LONGEST) {
                Some(name) => names.give(id, name),
                None if names_another => {}
                None if names.has_numbers => names.give(id, id.to_string()),
                None => names.names.insert(id, None),
            }
        }
        names
    }

    /// Writes the name of `id`.
    pub fn write(&self, id: Id, out: &mut String) {
        match self.names.get(id) {
            Some(Some(name)) => out.push_str(name),
            _ => write_decimal(id.into(), out),
        }
    }

    fn of(&self, id: Id) -> String {
        let mut name = String::new();
        self.write(id, &mut name);
        name
    }

    fn give(&mut self, id: Id, suggestion: String) {
        let mut name = suggestion.clone();
        let first = self.taken.get(name.as_str()).copied().unwrap_or_default();
        let mut suffix = first;
        while self.is_taken(&name) {
            name = format!("{suggestion}_{suffix}");
            suffix += 1;
        }
        if suffix != first {
            self.taken.insert(suggestion.into(), suffix);
        }
        self.has_numbers |= name.parse::<Id>().is_ok();
        let name = Rc::<str>::from(name);
        self.taken.insert(name.clone(), 0);
        self.names.insert(id, Some(name));
    }

    fn is_taken(&self, name: &str) -> bool {
        let is_claimed = |id| self.names.get(id) == Some(&None) && !name.starts_with('0');
        self.taken.contains_key(name) || name.parse().is_ok_and(is_claimed)
    }

    fn suggestion(&self, instruction: &Instruction) -> Option<String> {
        const BUILT_IN: u32 = Decoration::BuiltIn as u32;
        let class = |class| enumerant("StorageClass", class);
        Some(match (instruction.opcode()?, instruction.in_words()) {
            (Opcode::Name, [_, name @ ..]) => identifier(bytes_of(name)),
            (Opcode::Decorate, &[_, BUILT_IN, built_in]) => built_in_name(built_in)?,
            (Opcode::TypeVoid, _) => "void".into(),
            (Opcode::TypeBool, _) => "bool".into(),
            (Opcode::TypeInt, &[width, signed]) => integer_name(width, signed != 0),
            (Opcode::TypeFloat, &[width, ref encoding @ ..]) => float_name(width, encoding.first()),
            (Opcode::TypeVector, &[of, count]) => format!("v{count}{}", self.of(of)),
            (Opcode::TypeMatrix, &[of, count]) => format!("mat{count}{}", self.of(of)),
            (Opcode::TypeArray, &[of, length]) => {
                format!("_arr_{}_{}", self.of(of), self.of(length))
            }
            (Opcode::TypeRuntimeArray, &[of]) => format!("_runtimearr_{}", self.of(of)),
            (Opcode::TypeNodePayloadArrayAMDX, &[of]) => format!("_payloadarr_{}", self.of(of)),
            (Opcode::TypePointer, &[space, to]) => format!("_ptr_{}_{}", class(space), self.of(to)),
            (Opcode::TypeUntypedPointerKHR, &[space]) => format!("_ptr_{}", class(space)),
            (Opcode::TypePipe, &[access]) => {
                format!("Pipe{}", enumerant("AccessQualifier", access))
            }
            (Opcode::TypeOpaque, name) => format!("Opaque_{}", identifier(bytes_of(name))),
            (Opcode::TypeStruct, _) => format!("_struct_{}", instruction.result()?),
            (
                Opcode::TypeEvent
                | Opcode::TypeDeviceEvent
                | Opcode::TypeReserveId
                | Opcode::TypeQueue
                | Opcode::TypePipeStorage
                | Opcode::TypeNamedBarrier,
                _,
            ) => instruction.name().trim_start_matches("OpType").into(),
            (Opcode::ConstantTrue, _) => "true".into(),
            (Opcode::ConstantFalse, _) => "false".into(),
            (Opcode::Constant, words) => {
                let OperandKind::Number(number) = instruction.in_operands().next()?.kind else {
                    return None;
                };
                let mut name = self.of(instruction.result_type()?) + "_";
                number.write(&words[..number.words()], &mut name);
                identifier(name.replace('-', "n").bytes())
            }
            _ => return None,
        })
    }
}

fn identifier(bytes: impl Iterator<Item = u8>) -> String {
    let character = |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' };
    let name: String = bytes.map(character).collect();
    if name.is_empty() { "_".into() } else { name }
}

/// OpenCL C's name for an integer type.
pub fn integer_name(width: u32, signed: bool) -> String {
    let name = match width {
        8 => "char",
        16 => "short",
        32 => "int",
        64 => "long",
        _ => return format!("{}{width}", if signed { 'i' } else { 'u' }),
    };
    format!("{}{name}", if signed { "" } else { "u" })
}

/// A name for a floating-point type.
pub fn float_name(width: u32, encoding: Option<&u32>) -> String {
    match (width, encoding.copied().and_then(FPEncoding::from_u32)) {
        (_, Some(FPEncoding::BFloat16KHR)) => "bfloat16".into(),
        (_, Some(FPEncoding::Float8E4M3EXT)) => "fp8e4m3".into(),
        (_, Some(FPEncoding::Float8E5M2EXT)) => "fp8e5m2".into(),
        (16, _) => "half".into(),
        (32, _) => "float".into(),
        (64, _) => "double".into(),
        _ => format!("fp{width}"),
    }
}

/// The built-ins of SPIR-V 1.0 have names: GLSL's, or else their own. So have a few later ones.
fn built_in_name(value: u32) -> Option<String> {
    let within = |first: BuiltIn, last: BuiltIn| (first as u32..=last as u32).contains(&value);
    let name = enumerant("BuiltIn", BuiltIn::from_u32(value)? as u32);
    if within(BuiltIn::WorkDim, BuiltIn::SubgroupLocalInvocationId) {
        Some(name)
    } else if within(BuiltIn::SubgroupEqMask, BuiltIn::SubgroupLtMask) {
        Some(name + "KHR")
    } else if value <= BuiltIn::InstanceIndex as u32 || value == BuiltIn::BaseInstance as u32 {
        Some(format!("gl_{}", name.replace("Id", "ID").replace("Workgroup", "WorkGroup")))
    } else {
        None
    }
}
