//! The languages that the editor can hold.

use serde::{Deserialize, Serialize};

use crate::formats::Format;

/// How the names of GLSL files end: with the language, or with a stage's id.
const GLSL_EXTENSIONS: &[&str] = &[
    "glsl", "vert", "frag", "comp", "geom", "tesc", "tese", "task", "mesh", "rgen", "rint",
    "rahit", "rchit", "rmiss", "rcall",
];

/// What the source is written in. Links hold its [`id`](Self::id), which therefore never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum Language {
    /// C.
    C,
    /// C++.
    Cpp,
    /// CUDA C++.
    Cuda,
    /// HIP C++.
    Hip,
    /// Rust.
    Rust,
    /// GLSL, for Vulkan or OpenGL.
    Glsl,
    /// HLSL.
    Hlsl,
    /// WGSL.
    Wgsl,
    /// OpenCL C.
    OpenCl,
    /// A clang command line, a log or a database of them, or what clang's driver printed.
    Command,
    /// LLVM IR, as text or bitcode.
    Llvm,
    /// SPIR-V, as a binary, its words written out, or assembly.
    Spirv,
    /// MLIR, in any dialect.
    Mlir,
    /// Assembly, or what `objdump -d` prints.
    Assembly,
}

struct About {
    id: &'static str,
    label: &'static str,
    file_name: &'static str,
    extensions: &'static [&'static str],
    compiled: bool,
}

impl Language {
    /// Every language, in the order of a menu.
    pub const ALL: &[Self] = &[
        Self::C,
        Self::Cpp,
        Self::Cuda,
        Self::Hip,
        Self::Rust,
        Self::Glsl,
        Self::Hlsl,
        Self::Wgsl,
        Self::OpenCl,
        Self::Command,
        Self::Llvm,
        Self::Spirv,
        Self::Mlir,
        Self::Assembly,
    ];

    fn about(self) -> About {
        let source = |id, label, file_name, extensions| About {
            id,
            label,
            file_name,
            extensions,
            compiled: true,
        };
        let read = |id, label, file_name, extensions| About {
            compiled: false,
            ..source(id, label, file_name, extensions)
        };
        match self {
            Self::C => source("c", "C", "example.c", &["c", "h", "i"]),
            Self::Cpp => {
                source("c++", "C++", "example.cpp", &["cpp", "cc", "cxx", "hpp", "ii", "C", "c++"])
            }
            Self::Cuda => source("cuda", "CUDA", "example.cu", &["cu", "cuh"]),
            Self::Hip => source("hip", "HIP", "example.hip", &["hip"]),
            Self::Glsl => source("glsl", "GLSL", "example.glsl", GLSL_EXTENSIONS),
            Self::Hlsl => source("hlsl", "HLSL", "example.hlsl", &["hlsl", "fx"]),
            Self::Wgsl => source("wgsl", "WGSL", "example.wgsl", &["wgsl"]),
            Self::OpenCl => source("opencl", "OpenCL C", "example.cl", &["cl"]),
            Self::Rust => source("rust", "Rust", "example.rs", &["rs"]),
            Self::Command => read("clang-command", "Command line", "command.txt", &[]),
            Self::Llvm => read("llvm", "LLVM IR", "example.ll", &["ll", "bc"]),
            Self::Spirv => read("spirv", "SPIR-V", "example.spvasm", &["spvasm", "spv"]),
            Self::Mlir => read("mlir", "MLIR", "example.mlir", &["mlir"]),
            Self::Assembly => read("assembly", "Assembly", "example.s", &["s", "S", "asm", "ptx"]),
        }
    }

    /// Its name in links and in the API.
    pub fn id(self) -> &'static str {
        self.about().id
    }

    /// Its name for people.
    pub fn label(self) -> &'static str {
        self.about().label
    }

    /// The name of a new file.
    pub fn file_name(self) -> &'static str {
        self.about().file_name
    }

    /// How the names of its files end, without the dot.
    pub fn extensions(self) -> &'static [&'static str] {
        self.about().extensions
    }

    /// Whether there is nothing to show until a compiler has run. The others are read as they are.
    pub fn needs_compiler(self) -> bool {
        self.about().compiled
    }

    /// Whether the flags for this language also mean something for `other`.
    pub fn shares_flags_with(self, other: Self) -> bool {
        let families: [&[Self]; 2] =
            [&[Self::C, Self::Cpp, Self::Cuda, Self::Hip, Self::OpenCl], &[Self::Glsl, Self::Hlsl]];
        families.iter().any(|family| family.contains(&self) && family.contains(&other))
    }

    /// The language with this [`id`](Self::id).
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|language| language.id() == id)
    }

    /// The language that a module of this format is written in.
    pub fn of_format(format: Format) -> Option<Self> {
        match format {
            Format::Llvm => Some(Self::Llvm),
            Format::Spirv => Some(Self::Spirv),
            Format::Mlir => Some(Self::Mlir),
            Format::Assembly => Some(Self::Assembly),
            Format::Unknown => None,
        }
    }

    /// The language that a file of this name is usually written in.
    pub fn of_file(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        Self::ALL.iter().copied().find(|language| language.extensions().contains(&extension))
    }

    /// Whether its IR is SPIR-V.
    pub fn gives_spirv(self) -> bool {
        matches!(self, Self::Glsl | Self::Hlsl | Self::Wgsl | Self::OpenCl | Self::Spirv)
    }
}

impl From<Language> for &str {
    fn from(language: Language) -> Self {
        language.id()
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        Self::from_id(&id).ok_or_else(|| format!("this release has no language `{id}`"))
    }
}

#[cfg(feature = "openapi")]
impl utoipa::PartialSchema for Language {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let ids = Self::ALL.iter().map(|language| language.id());
        let string =
            utoipa::openapi::ObjectBuilder::new().schema_type(utoipa::openapi::Type::String);
        string.enum_values(Some(ids)).into()
    }
}

#[cfg(feature = "openapi")]
impl utoipa::ToSchema for Language {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_an_id_of_its_own() {
        for &language in Language::ALL {
            assert_eq!(Language::from_id(language.id()), Some(language));
        }
    }

    #[test]
    fn a_file_is_known_by_its_last_extension() {
        assert_eq!(Language::of_file("a.c.cu"), Some(Language::Cuda));
        assert_eq!(Language::of_file("Makefile"), None);
    }
}
