//! The types of file that the driver knows, and the phases that each goes through.

/// A stage on the way from source to program, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Source to preprocessed source.
    Preprocess,
    /// A header or a module interface to its binary form.
    Precompile,
    /// Source to LLVM IR.
    Compile,
    /// LLVM IR to assembly.
    Backend,
    /// Assembly to an object file.
    Assemble,
    /// Object files to a program or a library.
    Link,
}

use Phase::{Assemble, Backend, Compile, Link, Precompile, Preprocess};

const SOURCE: &[Phase] = &[Preprocess, Compile, Backend, Assemble, Link];
const EXPANDED: &[Phase] = &[Compile, Backend, Assemble, Link];
const HEADER: &[Phase] = &[Preprocess, Precompile];
const EXPANDED_HEADER: &[Phase] = &[Precompile];
const MODULE: &[Phase] = &[Preprocess, Precompile, Compile, Backend, Assemble, Link];
const EXPANDED_MODULE: &[Phase] = &[Precompile, Compile, Backend, Assemble, Link];
const ASSEMBLY: &[Phase] = &[Assemble, Link];
const RAW_ASSEMBLY: &[Phase] = &[Preprocess, Assemble, Link];
const LINKED: &[Phase] = &[Link];

struct Facts {
    name: &'static str,
    suffix: &'static str,
    extensions: &'static str,
    phases: &'static [Phase],
    preprocessed: Option<FileType>,
}

/// Each row: the name that clang prints, the suffix of such an output, the extensions that mean
/// such an input, its phases, and what the preprocessor makes of it.
macro_rules! file_types {
    ($($type:ident $name:literal $suffix:literal $extensions:literal $phases:ident $(-> $to:ident)?;)*) => {
        /// What a file holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FileType { $(#[doc = concat!("Printed as `", $name, "`.")] $type),* }

        const ALL: &[FileType] = &[$(FileType::$type),*];
        const FACTS: &[Facts] = &[$(Facts {
            name: $name,
            suffix: $suffix,
            extensions: $extensions,
            phases: $phases,
            preprocessed: file_types!(@to $($to)?),
        }),*];
    };
    (@to) => { None };
    (@to $to:ident) => { Some(FileType::$to) };
}

file_types! {
    C "c" "c" "c" SOURCE -> ExpandedC;
    ExpandedC "cpp-output" "i" "i" EXPANDED;
    Cxx "c++" "cpp" "C cc CC cp cpp CPP c++ C++ cxx CXX" SOURCE -> ExpandedCxx;
    ExpandedCxx "c++-cpp-output" "ii" "ii" EXPANDED;
    ObjC "objective-c" "m" "m" SOURCE -> ExpandedObjC;
    ExpandedObjC "objective-c-cpp-output" "mi" "mi" EXPANDED;
    ObjCxx "objective-c++" "mm" "M mm" SOURCE -> ExpandedObjCxx;
    ExpandedObjCxx "objective-c++-cpp-output" "mii" "mii" EXPANDED;
    OpenCl "cl" "cl" "cl" SOURCE -> ExpandedOpenCl;
    ExpandedOpenCl "cl-cpp-output" "cli" "cli" EXPANDED;
    OpenClCxx "clcpp" "clcpp" "clcpp" SOURCE -> ExpandedOpenClCxx;
    ExpandedOpenClCxx "clcpp-cpp-output" "clii" "clii" EXPANDED;
    Cuda "cuda" "cu" "cu" SOURCE -> ExpandedCuda;
    ExpandedCuda "cuda-cpp-output" "cui" "cui" EXPANDED;
    Hip "hip" "hip" "hip" SOURCE -> ExpandedHip;
    ExpandedHip "hip-cpp-output" "hipi" "hipi" EXPANDED;
    Hlsl "hlsl" "hlsl" "hlsl" SOURCE -> ExpandedCxx;
    Fortran "f95" "f" "F F03 F08 F90 F95 fpp FPP" SOURCE -> ExpandedFortran;
    ExpandedFortran "f95-cpp-input" "i" "f f03 f08 f90 f95 for FOR" SOURCE -> ExpandedFortran;
    Ada "ada" "adb" "adb ads" EXPANDED;
    Java "java" "java" "" EXPANDED;
    CHeader "c-header" "h" "h" HEADER -> ExpandedCHeader;
    ExpandedCHeader "c-header-cpp-output" "i" "" EXPANDED_HEADER;
    OpenClHeader "cl-header" "h" "" HEADER -> ExpandedCHeader;
    CxxHeader "c++-header" "hh" "H hh hpp hxx" HEADER -> ExpandedCxxHeader;
    ExpandedCxxHeader "c++-header-cpp-output" "ii" "" EXPANDED_HEADER;
    ObjCHeader "objective-c-header" "h" "" HEADER -> ExpandedObjCHeader;
    ExpandedObjCHeader "objective-c-header-cpp-output" "mi" "" EXPANDED_HEADER;
    ObjCxxHeader "objective-c++-header" "h" "" HEADER -> ExpandedObjCxxHeader;
    ExpandedObjCxxHeader "objective-c++-header-cpp-output" "mii" "" EXPANDED_HEADER;
    UnitHeader "c++-header-unit-header" "hh" "" HEADER -> ExpandedUnitHeader;
    SystemUnitHeader "c++-system-header" "hh" "" HEADER -> ExpandedUnitHeader;
    UserUnitHeader "c++-user-header" "hh" "" HEADER -> ExpandedUnitHeader;
    ExpandedUnitHeader "c++-header-unit-cpp-output" "iih" "iih" EXPANDED_HEADER;
    Module "c++-module" "cppm" "ccm c++m cppm cxxm" MODULE -> ExpandedModule;
    ExpandedModule "c++-module-cpp-output" "iim" "iim" EXPANDED_MODULE;
    RawAssembly "assembler-with-cpp" "S" "S" RAW_ASSEMBLY -> Assembly;
    Assembly "assembler" "s" "s asm" ASSEMBLY;
    IrText "ir" "ll" "ll" EXPANDED;
    Bitcode "ir" "bc" "bc" EXPANDED;
    LtoText "lto-ir" "s" "" EXPANDED;
    LtoBitcode "lto-bc" "o" "" EXPANDED;
    ClangIr "cir" "cir" "" EXPANDED;
    Ast "ast" "ast" "ast" EXPANDED;
    ModuleFile "pcm" "pcm" "pcm" EXPANDED;
    HeaderUnit "header-unit" "pcm" "" EXPANDED;
    Pch "precompiled-header" "pch" "pch gch" EXPANDED;
    Plist "plist" "plist" "" EXPANDED;
    RewrittenObjC "rewritten-objc" "cpp" "" EXPANDED;
    RewrittenLegacyObjC "rewritten-legacy-objc" "cpp" "" EXPANDED;
    Dependencies "dependencies" "d" "" EXPANDED;
    Object "object" "o" "o obj lib" LINKED;
    Image "image" "out" "" LINKED;
    DebugSymbols "dSYM" "dSYM" "" LINKED;
    CudaFatbin "cuda-fatbin" "fatbin" "" LINKED;
    HipFatbin "hip-fatbin" "hipfb" "" LINKED;
    Nothing "none" "" "" LINKED;
    Unknown "unknown" "" "" LINKED;
}

impl FileType {
    fn facts(self) -> &'static Facts {
        &FACTS[self as usize]
    }

    /// The type that clang prints by this name.
    pub fn named(name: &str) -> Option<Self> {
        ALL.iter().copied().find(|file| file.name() == name)
    }

    /// The type that `-x` means by this name. Most types that are only outputs have none.
    pub fn of_language(name: &str) -> Option<Self> {
        use FileType::*;
        match name {
            "cu" => Some(Cuda),
            "objc-cpp-output" => Some(ExpandedObjC),
            "objc++-cpp-output" => Some(ExpandedObjCxx),
            _ => Self::named(name).filter(|&file| match file {
                ExpandedModule | Pch | Object => false,
                Java | ClangIr | HeaderUnit => true,
                _ => file.is_source() || !file.facts().extensions.is_empty(),
            }),
        }
    }

    /// The type that a file's extension means.
    pub fn of_path(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.').filter(|(_, ending)| !ending.is_empty())?;
        let has_it = |file: &Self| file.facts().extensions.split(' ').any(|one| one == extension);
        ALL.iter().copied().find(has_it)
    }

    /// The name that clang prints.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    /// The extension of an output of this type.
    pub fn suffix(self) -> &'static str {
        self.facts().suffix
    }

    /// Everything that happens to an input of this type when nothing stops it early.
    pub fn phases(self) -> &'static [Phase] {
        self.facts().phases
    }

    /// What the preprocessor makes of it.
    pub fn preprocessed(self) -> Option<Self> {
        self.facts().preprocessed
    }

    /// Whether it is text that has yet to be preprocessed.
    pub fn is_source(self) -> bool {
        self.preprocessed().is_some()
    }

    /// What precompiling makes of it.
    pub fn precompiled(self) -> Self {
        use FileType::*;
        match self {
            Module | ExpandedModule => ModuleFile,
            UnitHeader | SystemUnitHeader | UserUnitHeader | ExpandedUnitHeader => HeaderUnit,
            _ => Pch,
        }
    }

    /// How `clang++` reads a file that `clang` reads as this type.
    pub fn as_cxx(self) -> Self {
        match self {
            Self::C => Self::Cxx,
            Self::ExpandedC => Self::ExpandedCxx,
            Self::CHeader => Self::CxxHeader,
            other => other,
        }
    }

    /// Whether it is LLVM IR, in any form.
    pub fn is_llvm(self) -> bool {
        matches!(self, Self::IrText | Self::Bitcode | Self::LtoText | Self::LtoBitcode)
    }

    /// Whether clang's own front end reads it. The rest is handed to `gcc`.
    pub fn is_clangs(self) -> bool {
        use FileType::*;
        !matches!(self, Hlsl | Fortran | ExpandedFortran | Ada | Java | ClangIr | HeaderUnit)
    }
}
