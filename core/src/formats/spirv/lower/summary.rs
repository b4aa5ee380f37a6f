//! What a call may do, from the body of its callee. A module holds its whole call graph, and
//! shaders cannot recurse, so this is usually exact about which variables are touched.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{FunctionControl, Op as Opcode, StorageClass};

use super::action::{Action, MemoryTarget, image_variable};
use crate::formats::spirv::function::Function;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::layout::{Layouts, Place, Qualifiers};
use crate::formats::spirv::program::Program;
use crate::ir::meaning::ModRef;

/// Calls that are nested deeper than this may do anything.
const MAX_DEPTH: usize = 64;
/// Past this many variables, a function counts as touching all.
const MAX_TARGETS: usize = 64;

/// What a function does to memory that outlives it.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Through each of its parameters.
    pub parameters: Vec<ModRef>,
    /// To global variables and images.
    pub globals: Vec<(MemoryTarget, ModRef)>,
    /// Through pointers that could not be traced, and which may be its parameters.
    pub untraced: ModRef,
    /// It orders memory, or runs other shaders: any memory that others can see may change.
    pub synchronises: bool,
    /// It may keep or return a pointer that it is given.
    pub leaks: bool,
    /// The qualifiers of all its accesses together.
    pub qualifiers: Qualifiers,
    /// What it gives depends on when it runs, or on which other invocations run with it.
    pub unrepeatable: bool,
}

impl Summary {
    /// A function of which only this is known.
    fn opaque(untraced: ModRef) -> Self {
        Self { untraced, leaks: true, ..Self::default() }
    }

    /// What it may do through the parameter at `index`.
    pub fn parameter(&self, index: usize) -> ModRef {
        self.parameters.get(index).copied().unwrap_or_default() | self.untraced
    }
}

/// The summary of each function that has been asked for.
#[derive(Debug, Default)]
pub struct Summaries(RefCell<FxHashMap<Id, Rc<Summary>>>);

impl Summaries {
    pub fn of(&self, program: &Program, layouts: &Layouts, function: Id) -> Rc<Summary> {
        self.nested(program, layouts, function, 0)
    }

    fn nested(&self, program: &Program, layouts: &Layouts, id: Id, depth: usize) -> Rc<Summary> {
        if let Some(known) = self.0.borrow().get(&id) {
            return known.clone();
        }
        let unknown = Rc::new(Summary::opaque(ModRef::all()));
        let Some(function) = program.function(id).filter(|_| depth < MAX_DEPTH) else {
            return unknown;
        };
        // A recursive call finds this in place of the answer.
        self.0.borrow_mut().insert(id, unknown);
        let summary = Rc::new(if function.is_declaration() {
            promised(function.control())
        } else {
            let callee = |callee| self.nested(program, layouts, callee, depth + 1);
            Survey::of(program, layouts, function, &callee)
        });
        self.0.borrow_mut().insert(id, summary.clone());
        summary
    }
}

fn promised(control: FunctionControl) -> Summary {
    Summary::opaque(if control.contains(FunctionControl::CONST) {
        ModRef::empty()
    } else if control.contains(FunctionControl::PURE) {
        ModRef::READ
    } else {
        ModRef::all()
    })
}

/// Goes through one function's body.
struct Survey<'a> {
    program: &'a Program,
    layouts: &'a Layouts,
    parameters: Vec<Id>,
    /// The base addresses whose qualifiers have been taken.
    bases: FxHashSet<Id>,
    summary: Summary,
}

impl<'a> Survey<'a> {
    fn of(
        program: &'a Program,
        layouts: &'a Layouts,
        function: Function<'a>,
        callee: &dyn Fn(Id) -> Rc<Summary>,
    ) -> Summary {
        let parameters: Vec<Id> = function.parameters().collect();
        let summary =
            Summary { parameters: vec![ModRef::empty(); parameters.len()], ..Summary::default() };
        let mut survey =
            Self { program, layouts, parameters, bases: FxHashSet::default(), summary };
        let body = function.blocks().flat_map(|block| &program.instructions()[block][1..]);
        body.for_each(|instruction| survey.visit(instruction, callee));
        survey.summary
    }

    fn visit(&mut self, instruction: &Instruction, callee: &dyn Fn(Id) -> Rc<Summary>) {
        self.summary.leaks |= leaks_pointer(self.program, instruction);
        self.summary.unrepeatable |= is_unrepeatable(instruction);
        match Action::of(self.program, instruction) {
            Action::None => {}
            Action::Single(it) => {
                self.summary.synchronises |= it.semantics.is_some_and(|it| it.ordering().is_some());
                self.summary.qualifiers |= it.qualifiers;
                self.touch(MemoryTarget::Pointer(it.pointer), it.how);
            }
            Action::Compound(it) => {
                self.summary.synchronises |= !it.elsewhere.is_empty();
                self.summary.qualifiers |= it.qualifiers;
                it.images.iter().for_each(|&image| self.take_qualifiers(image));
                it.touches.iter().for_each(|&(target, how)| self.touch(target, how));
            }
            Action::Barrier(_) => self.summary.synchronises = true,
            Action::Call(id, arguments) => self.call(&callee(id), arguments),
            Action::Unknown => self.call(&Summary::opaque(ModRef::all()), &[]),
        }
    }

    fn call(&mut self, callee: &Summary, arguments: &[Id]) {
        self.summary.untraced |= callee.untraced;
        self.summary.synchronises |= callee.synchronises;
        self.summary.leaks |= callee.leaks;
        self.summary.qualifiers |= callee.qualifiers;
        self.summary.unrepeatable |= callee.unrepeatable;
        let passed =
            arguments.iter().map(|&id| MemoryTarget::Pointer(id)).zip(callee.parameters.clone());
        let touches = passed.chain(callee.globals.iter().copied());
        touches.filter(|it| !it.1.is_empty()).for_each(|(target, how)| self.touch(target, how));
    }

    fn touch(&mut self, target: MemoryTarget, how: ModRef) {
        let MemoryTarget::Pointer(pointer) = target else { return self.touch_global(target, how) };
        let base = self.program.base_address(pointer);
        self.take_qualifiers(base);
        let is_in = |id, class: StorageClass| self.program.storage_class(id) == Some(class as u32);
        if is_in(pointer, StorageClass::Image) {
            self.touch_global(MemoryTarget::Texels(image_variable(self.program, base)), how);
        } else if let Some(index) = self.parameters.iter().position(|&each| each == base) {
            self.summary.parameters[index] |= how;
        } else if !self.program.definition(base).is_some_and(Instruction::is_variable) {
            self.summary.untraced |= how;
        } else if !is_in(base, StorageClass::Function) {
            self.touch_global(MemoryTarget::Pointer(base), how);
        }
    }

    /// Takes the qualifiers of any part of an object for those of the part that is accessed.
    fn take_qualifiers(&mut self, base: Id) {
        if self.bases.insert(base) {
            self.summary.qualifiers |= self.layouts.qualifiers(Place::declared(self.program, base));
        }
    }

    fn touch_global(&mut self, target: MemoryTarget, how: ModRef) {
        let globals = &mut self.summary.globals;
        match globals.iter().position(|it| it.0 == target) {
            Some(index) => globals[index].1 |= how,
            None if globals.len() < MAX_TARGETS => globals.push((target, how)),
            None => self.summary.untraced |= how,
        }
    }
}

/// Whether its result depends on more than its operands and memory: on a clock, or on which
/// invocations are active.
fn is_unrepeatable(instruction: &Instruction) -> bool {
    let name = instruction.extended().map_or(instruction.name(), |(_, entry)| entry.name);
    ["Group", "Subgroup", "Invocation", "Clock", "TimeAMD"].iter().any(|word| name.contains(word))
}

/// Whether it puts a pointer where it can no longer be traced.
fn leaks_pointer(program: &Program, instruction: &Instruction) -> bool {
    let is_pointer = |id| program.storage_class(id).is_some();
    let mut ids = instruction.in_ids();
    match instruction.opcode() {
        Some(Opcode::Bitcast) => {
            ids.any(is_pointer) && !instruction.result().is_some_and(is_pointer)
        }
        Some(Opcode::Store) => ids.skip(1).any(is_pointer),
        _ if instruction.is_atomic() => ids.skip(1).any(is_pointer),
        Some(
            Opcode::ReturnValue
            | Opcode::ConvertPtrToU
            | Opcode::CompositeConstruct
            | Opcode::CompositeInsert
            | Opcode::Variable,
        ) => ids.any(is_pointer),
        _ => false,
    }
}
