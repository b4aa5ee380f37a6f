//! The client API whose rules a module has to follow, as far as the module shows it.

use std::fmt;

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op as Opcode};

use super::instruction::{Instruction, string_of};
use super::program::Program;

/// naga's registered number, which it writes as the whole of the generator's word.
const NAGA: u32 = 28;

/// The rules that a module is validated by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Environment {
    /// Those of SPIR-V alone: for a kernel, a library, or a shader for OpenGL or WebGPU.
    Universal,
    /// Vulkan's as well.
    Vulkan,
}

impl Environment {
    /// A shader is taken to be for Vulkan, unless something in it is only for OpenGL.
    pub fn of(program: &Program) -> Self {
        let globals = program.globals();
        let declares = |capability: Capability| {
            globals
                .iter()
                .any(|it| it.is(Opcode::Capability) && it.in_words() == [capability as u32])
        };
        let is_program = globals.iter().any(|it| it.is(Opcode::EntryPoint))
            && !declares(Capability::Linkage)
            && !declares(Capability::Kernel);
        let is_for_opengl = declares(Capability::AtomicStorage) || globals.iter().any(shows_opengl);
        // naga gives every array a stride. Vulkan forbids that in a workgroup, but SPIR-V does not.
        let is_for_webgpu = program.binary().header.generator == NAGA;
        if is_program && !is_for_opengl && !is_for_webgpu { Self::Vulkan } else { Self::Universal }
    }
}

/// glslang names the client in `OpModuleProcessed` or, for SPIR-V 1.0, at the top of the source.
fn shows_opengl(instruction: &Instruction) -> bool {
    const LOWER_LEFT: u32 = ExecutionMode::OriginLowerLeft as u32;
    const BUILT_IN: u32 = Decoration::BuiltIn as u32;
    const VERTEX_ID: u32 = BuiltIn::VertexId as u32;
    match (instruction.opcode(), instruction.in_words()) {
        (Some(Opcode::ExecutionMode), [_, LOWER_LEFT]) => true,
        (Some(Opcode::Decorate), [_, BUILT_IN, VERTEX_ID]) => true,
        (Some(Opcode::ModuleProcessed), step) => string_of(step).starts_with("client opengl"),
        (Some(Opcode::Source), [_, _, _, source @ ..]) => {
            string_of(source).contains("// OpModuleProcessed client opengl")
        }
        _ => false,
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Universal => "universal SPIR-V",
            Self::Vulkan => "Vulkan 1.4",
        })
    }
}
