//! A module at a glance: its logical sections, entry points, interface and descriptor bindings.

use spirv::{Decoration, Op as Opcode, StorageClass};

use super::card::badges;
use super::{SpirvDescriber, joined, line, table};
use crate::formats::spirv::SpirvModule;
use crate::formats::spirv::disassemble::{generator_name, version_name};
use crate::formats::spirv::grammar::enumerant;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::program::At;
use crate::prose;
use crate::view::panel::{Item, Piece, Prose, Section, code};

/// The sections of a module, in the order that the specification demands.
const SECTIONS: [&str; 12] = [
    "Capabilities",
    "Extensions",
    "Imported instruction sets",
    "Memory model",
    "Entry points",
    "Execution modes",
    "Source and strings",
    "Names",
    "Annotations",
    "Types, constants and global variables",
    "Function declarations",
    "Function definitions",
];

/// The sections of the Module view.
pub fn overview(module: &SpirvModule) -> Vec<Section> {
    SpirvDescriber { module }.overview()
}

impl SpirvDescriber<'_> {
    fn overview(self) -> Vec<Section> {
        let functions = self.program().functions().map(|function| {
            let signature = function.function_type().map(|id| self.spelled(id));
            let signature = signature.map(Prose::from).unwrap_or_default();
            let blocks = function.blocks().count().to_string();
            vec![self.id(function.id()).into(), signature, blocks.into(), badges(function)]
        });
        let (bound, others): (Vec<_>, Vec<_>) = (self.program().globals().iter())
            .filter_map(|it| it.result().filter(|_| it.is_variable()))
            .partition(|&id| self.program().has(id, Decoration::Binding));
        let others = others.into_iter().map(|id| self.variable(id));
        let tables = [
            (
                "Entry points",
                table(&["Name", "Stage", "Function", "Modes", "Interface"], self.entry_points()),
            ),
            (
                "Descriptor bindings",
                table(
                    &["Set", "Binding", "Descriptor", "Variable", "Type", "Decorations"],
                    self.bindings(bound),
                ),
            ),
            (
                "Interface and other global variables",
                table(&["Storage class", "Variable", "Type", "Decorations"], others),
            ),
            ("Functions", table(&["Function", "Type", "Blocks", "Kind"], functions)),
            (
                "Logical layout",
                table(&["Section", "Instructions", "Words", "Starts with"], self.layout()),
            ),
        ];
        let tables = tables
            .into_iter()
            .filter(|it| !matches!(&it.1, Item::Table(_, rows) if rows.is_empty()));
        let tables = tables.map(|(title, table)| Section::new(title, [table]));
        [Section::new("Module", self.header())].into_iter().chain(tables).collect()
    }

    fn header(self) -> Vec<Item> {
        let binary = self.program().binary();
        let (version, bound) = (version_name(binary.header), binary.header.bound);
        let size = format!(", {} words, ids below {bound}", binary.to_words().len());
        let each = |opcode, operands| {
            let stated = self.globals(opcode).map(|at| self.operands(at, 0, operands));
            joined(stated)
        };
        let facts = [
            (
                "Generator",
                if binary.header.generator == 0 {
                    Prose::default()
                } else {
                    generator_name(binary.header).into()
                },
            ),
            ("Source", each(Opcode::Source, 2)),
            ("Memory model", each(Opcode::MemoryModel, 2)),
            ("Capabilities", each(Opcode::Capability, 1)),
            ("Extensions", each(Opcode::Extension, 1)),
            ("Imports", each(Opcode::ExtInstImport, 1)),
        ];
        let facts = facts.into_iter().filter(|it| !it.1.0.is_empty());
        let facts = table(&[], facts.map(|(what, fact)| vec![what.into(), fact]));
        vec![line(prose![Piece::Strong(format!("SPIR-V {version}")), size]), facts]
    }

    /// Where the instructions with this opcode are, outside functions.
    fn globals(self, opcode: Opcode) -> impl Iterator<Item = At> {
        let all = self.program().globals().iter().enumerate();
        all.filter(move |(_, it)| it.is(opcode)).map(|(at, _)| at)
    }

    fn entry_points(self) -> impl Iterator<Item = Vec<Prose>> {
        let instructions = self.program().instructions();
        self.globals(Opcode::EntryPoint).map(move |at| {
            let (entry, function) = (&instructions[at], instructions[at].input(1));
            let modes =
                self.globals(Opcode::ExecutionMode).chain(self.globals(Opcode::ExecutionModeId));
            let modes = modes.filter(|&mode| instructions[mode].input(0) == function);
            vec![
                Piece::Anchor(self.module.span(at), entry.string().unwrap_or_default()).into(),
                enumerant("ExecutionModel", entry.input(0).unwrap_or_default()).into(),
                self.id(function.unwrap_or_default()).into(),
                joined(modes.map(|mode| self.operands(mode, 1, usize::MAX))),
                joined(entry.in_ids().skip(1).map(|id| self.id(id))),
            ]
        })
    }

    /// A global variable's storage class, name, type and decorations.
    fn variable(self, id: Id) -> Vec<Prose> {
        let program = self.program();
        let pointer = program.type_of(id);
        let held = pointer.and_then(|it| it.input(1)).or_else(|| program.definition(id)?.input(1));
        let is_place = |it| matches!(it, Some(Decoration::DescriptorSet | Decoration::Binding));
        let decorations = program.decorations(id).filter(|it| !is_place(it.decoration));
        vec![
            enumerant("StorageClass", program.storage_class(id).unwrap_or_default()).into(),
            self.id(id).into(),
            held.map(|held| code(super::types::spell(self.module, held)).into())
                .unwrap_or_default(),
            joined(decorations.map(|it| self.decoration(it.at))),
        ]
    }

    fn bindings(self, mut variables: Vec<Id>) -> impl Iterator<Item = Vec<Prose>> {
        let place = move |id| {
            [Decoration::DescriptorSet, Decoration::Binding]
                .map(|which| self.program().decoration(id, which).and_then(|it| it.value))
        };
        variables.sort_by_key(|&id| place(id));
        variables.into_iter().map(move |id| {
            let numbers =
                place(id).map(|number| number.map(|it| it.to_string()).unwrap_or_default());
            let head = numbers.into_iter().chain([self.descriptor(id).unwrap_or_default().into()]);
            head.map(Prose::from).chain(self.variable(id).into_iter().skip(1)).collect()
        })
    }

    /// The type of descriptor that Vulkan binds to a variable.
    fn descriptor(self, id: Id) -> Option<&'static str> {
        let program = self.program();
        let held = program.element_type(program.definition(id)?.result_type()?)?;
        let is_buffer_block =
            held.result().is_some_and(|it| program.has(it, Decoration::BufferBlock));
        let image = (held.input(1).and_then(spirv::Dim::from_u32), held.input(5) == Some(2));
        Some(match (StorageClass::from_u32(program.storage_class(id)?)?, held.opcode()?) {
            (StorageClass::Uniform, _) if !is_buffer_block => "uniform buffer",
            (StorageClass::Uniform | StorageClass::StorageBuffer, _) => "storage buffer",
            (_, Opcode::TypeSampler) => "sampler",
            (_, Opcode::TypeSampledImage) => "combined image sampler",
            (_, Opcode::TypeAccelerationStructureKHR) => "acceleration structure",
            (_, Opcode::TypeImage) => match image {
                (Some(spirv::Dim::DimSubpassData), _) => "input attachment",
                (Some(spirv::Dim::DimBuffer), true) => "storage texel buffer",
                (Some(spirv::Dim::DimBuffer), false) => "uniform texel buffer",
                (_, true) => "storage image",
                (_, false) => "sampled image",
            },
            _ => return None,
        })
    }

    fn layout(self) -> impl Iterator<Item = Vec<Prose>> {
        let program = self.program();
        let globals = program.globals().iter().map(section_of).zip(0..);
        let functions = program.functions().flat_map(|function| {
            let section = SECTIONS.len() - if function.is_declaration() { 2 } else { 1 };
            function.range().map(move |at| (section, at))
        });
        // The first instruction of each section, and how many instructions and words it has.
        let mut sections = [None; SECTIONS.len()];
        for (section, at) in globals.chain(functions) {
            let (_, instructions, words) = sections[section].get_or_insert((at, 0, 0));
            *instructions += 1;
            *words += program.instructions()[at].words().len();
        }
        SECTIONS.into_iter().zip(sections).filter_map(move |(name, section)| {
            let (first, instructions, words): (At, usize, usize) = section?;
            let counts = [instructions, words].map(|count| Prose::from(count.to_string()));
            Some(
                [name.into()].into_iter().chain(counts).chain([self.whole(first).into()]).collect(),
            )
        })
    }
}

/// The place in [`SECTIONS`] of an instruction that is outside the functions.
fn section_of(instruction: &Instruction) -> usize {
    match instruction.name().trim_start_matches("Op") {
        "Capability" => 0,
        "Extension" => 1,
        "ExtInstImport" => 2,
        "MemoryModel" => 3,
        "EntryPoint" => 4,
        "ExecutionMode" | "ExecutionModeId" => 5,
        "String" | "Source" | "SourceContinued" | "SourceExtension" => 6,
        "Name" | "MemberName" | "ModuleProcessed" => 7,
        _ if instruction.is_decoration() => 8,
        _ => 9,
    }
}
