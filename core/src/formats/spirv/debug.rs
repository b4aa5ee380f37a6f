//! Where instructions come from: `OpLine`, the debug instruction sets, and embedded source.
//!
//! The sets agree on their instructions' names and nearly on their operands. Where the older ones
//! have a literal number, the non-semantic one has the id of a constant.

use std::rc::Rc;

use spirv::Op as Opcode;

use super::function::Function;
use super::grammar::OperandKind;
use super::ids::Id;
use super::instruction::{Instruction, Operand, bytes_of};
use super::program::{At, MAX_CHAIN, Program};
use crate::ir::SourcePosition;

/// An instruction of a debug set.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    /// Such as `DebugScope`.
    pub name: &'static str,
    instruction: &'a Instruction,
}

impl<'a> Record<'a> {
    /// `instruction`, if it is one.
    pub fn of(instruction: &'a Instruction) -> Option<Self> {
        let (set, entry) = instruction.extended()?;
        set.contains("DebugInfo").then_some(Self { name: entry.name, instruction })
    }

    /// The one that defines `id`.
    pub fn defining(program: &'a Program, id: Id) -> Option<Self> {
        Self::of(program.definition(id)?)
    }

    fn operand(self, index: usize) -> Option<Operand<'a>> {
        self.instruction.in_operands().nth(2 + index)
    }

    /// Its own operand at `index`, as an id.
    pub fn id(self, index: usize) -> Option<Id> {
        self.operand(index).map(Operand::word)
    }

    fn number(self, program: &Program, index: usize) -> Option<u32> {
        let operand = self.operand(index)?;
        if operand.kind == OperandKind::Id {
            return program.integer(operand.word()).map(|number| number as u32);
        }
        Some(operand.word())
    }

    /// What a function or a variable is called in the source.
    pub fn source_name(self, program: &Program) -> Option<String> {
        program.definition(self.id(0)?)?.string()
    }

    /// The operand that names its file, if it is a scope or a variable.
    fn source(self) -> Option<Id> {
        match self.name {
            "DebugLexicalBlock" | "DebugLexicalBlockDiscriminator" => self.id(0),
            _ => self.id(2),
        }
    }
}

/// Whether it only says something about the instructions around it.
pub fn is_annotation(instruction: &Instruction) -> bool {
    instruction.is(Opcode::Line)
        || instruction.is(Opcode::NoLine)
        || Record::of(instruction).is_some()
}

/// The debug instructions that are in force at some instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attached {
    /// Its `OpLine` or `DebugLine`.
    pub line: Option<At>,
    /// Its lexical scope.
    pub scope: Option<Id>,
    /// The `DebugInlinedAt` of the call that brought it here.
    pub inlined_at: Option<Id>,
}

impl Attached {
    /// What is in force at each instruction of a function. Nothing outlasts its block.
    pub fn throughout<'a>(
        program: &'a Program,
        function: Function<'a>,
    ) -> impl Iterator<Item = (At, Self)> {
        let before = function.range().start.checked_sub(1);
        let line = before.filter(|&at| program.instructions()[at].is(Opcode::Line));
        let mut attached = Self { line, ..Self::default() };
        function.instructions().map(move |(at, instruction)| {
            attached.follow(at, instruction);
            let here = attached;
            if instruction.is_terminator() {
                attached = Self::default();
            }
            (at, here)
        })
    }

    /// What is in force at one instruction of a function.
    pub fn at(program: &Program, at: At) -> Option<Self> {
        Self::throughout(program, program.function_at(at)?).find(|it| it.0 == at).map(|it| it.1)
    }

    fn follow(&mut self, at: At, instruction: &Instruction) {
        let record = Record::of(instruction);
        let id = |index| record?.id(index);
        match record.map_or(instruction.name(), |record| record.name) {
            "OpLine" | "DebugLine" => self.line = Some(at),
            "OpNoLine" | "DebugNoLine" => self.line = None,
            "DebugScope" | "DebugNoScope" => (self.scope, self.inlined_at) = (id(0), id(1)),
            _ => {}
        }
    }

    /// The place in the source, then each call that it was inlined through.
    pub fn positions(self, program: &Program) -> Vec<SourcePosition> {
        let own = self.line.and_then(|at| line_position(program, &program.instructions()[at]));
        let Some(own) = own.filter(|own| own.line > 0) else { return Vec::new() };
        let first = self.inlined_at.and_then(|id| Record::defining(program, id));
        let calls = std::iter::successors(first, |call| Record::defining(program, call.id(2)?));
        let calls = calls.take(MAX_CHAIN).filter_map(|call| {
            let file = file_name(program, Record::defining(program, call.id(1)?)?.source()?);
            Some(SourcePosition { file, line: call.number(program, 0)?, column: 0 })
        });
        std::iter::once(own).chain(calls).collect()
    }
}

fn line_position(program: &Program, instruction: &Instruction) -> Option<SourcePosition> {
    let (file, line, column) = match Record::of(instruction) {
        Some(it) => (it.id(0)?, it.number(program, 1)?, it.number(program, 3)?),
        None => (instruction.input(0)?, instruction.input(1)?, instruction.input(2)?),
    };
    Some(SourcePosition { file: file_name(program, file), line, column })
}

/// The name in an `OpString`, or in the one that a `DebugSource` refers to.
fn file_name(program: &Program, id: Id) -> Rc<str> {
    let string = Record::defining(program, id).and_then(|source| source.id(0)).unwrap_or(id);
    program.definition(string).and_then(Instruction::string).unwrap_or_default().into()
}

/// Where a function starts in the source: by its `DebugFunction`, or else by its first line.
pub fn function_position(program: &Program, function: Function<'_>) -> Option<SourcePosition> {
    let mut own = function.instructions().filter_map(|(_, it)| Record::of(it));
    let mut global = program.globals().iter().filter_map(Record::of);
    let described = match own.find(|it| it.name == "DebugFunctionDefinition") {
        Some(definition) => definition.id(0).and_then(|id| Record::defining(program, id)),
        None => global.find(|it| it.name == "DebugFunction" && it.id(9) == Some(function.id())),
    };
    let position = described.and_then(|it| {
        let (line, column) = (it.number(program, 3)?, it.number(program, 4)?);
        Some(SourcePosition { file: file_name(program, it.source()?), line, column })
    });
    let first_line = |(_, attached): (At, Attached)| attached.positions(program).into_iter().next();
    position.or_else(|| Attached::throughout(program, function).find_map(first_line))
}

/// A `DebugDeclare` or a `DebugValue`.
#[derive(Clone, Debug)]
pub struct Binding {
    /// Where it is.
    pub at: At,
    /// What the source calls the variable.
    pub name: String,
    /// The id that stands for the variable.
    pub id: Id,
    /// The id is the variable's address, and not its value.
    pub is_address: bool,
}

/// What the debug information says that a function's ids are in the source.
pub fn bindings<'a>(program: &'a Program, function: Function<'a>) -> impl Iterator<Item = Binding> {
    function.instructions().filter_map(|(at, instruction)| {
        let record = Record::of(instruction)?;
        let is_address = record.name == "DebugDeclare";
        // With indexes, a value is only a part of the variable.
        if !(is_address || record.name == "DebugValue" && record.id(3).is_none()) {
            return None;
        }
        let name = Record::defining(program, record.id(0)?)?.source_name(program)?;
        Some(Binding { at, name, id: record.id(1)?, is_address })
    })
}

/// The source files that the module holds, each as its name and its text.
pub fn embedded_sources(program: &Program) -> Vec<(String, String)> {
    let mut files: Vec<(Rc<str>, Vec<u8>)> = Vec::new();
    for instruction in program.globals() {
        let record = Record::of(instruction);
        let string = |index| program.definition(record?.id(index)?);
        let (file, holder) = match record.map_or(instruction.name(), |record| record.name) {
            "OpSource" => (instruction.input(2), Some(instruction)),
            "OpSourceContinued" => (None, Some(instruction)),
            "DebugSource" => (instruction.result(), string(1)),
            "DebugSourceContinued" => (None, string(0)),
            _ => continue,
        };
        let text =
            holder.and_then(|it| it.operands().find(|each| each.kind == OperandKind::String));
        let Some(text) = text else { continue };
        files.extend(file.map(|file| (file_name(program, file), Vec::new())));
        // A long text is cut between any two bytes, even inside a character.
        if let Some((_, bytes)) = files.last_mut() {
            bytes.extend(bytes_of(text.words));
        }
    }
    let files = files.iter().filter(|(_, bytes)| !bytes.is_empty());
    files.map(|(name, bytes)| (name.to_string(), without_preamble(bytes))).collect()
}

/// glslang may put its settings before the source, and then restarts the count of lines.
fn without_preamble(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let parts = text.split_once("#line 1\n").filter(|_| text.starts_with("// OpModuleProcessed"));
    parts.map_or(&*text, |(_, source)| source).to_owned()
}
