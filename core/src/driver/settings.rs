//! What a command line asks for, gathered once.
//!
//! A setting that is on holds the argument that turned it on, so that whatever it causes can point
//! back at it.

use super::DEFAULT_TARGET;
use super::args::{ArgId, CommandLine, Mode};
use super::file_type::{FileType, Phase};
use super::triple::Triple;
use crate::text::Diagnostic;

/// The flags that end a compilation early. The earliest phase wins, wherever its flag stands.
const STOPS: [(Phase, &[&str]); 5] = [
    (Phase::Preprocess, &["-E", "-M", "-MM"]),
    (Phase::Precompile, &["--precompile", "-fmodule-header", "-fmodule-header="]),
    (
        Phase::Compile,
        &[
            "-fsyntax-only",
            "-module-file-info",
            "-verify-pch",
            "-rewrite-objc",
            "-rewrite-legacy-objc",
            "--analyze",
            "-emit-cir",
            "-emit-ast",
        ],
    ),
    (Phase::Backend, &["-S"]),
    (Phase::Assemble, &["-c"]),
];

/// The flags that have the compile phase make something other than IR, strongest first.
const COMPILE_OUTPUTS: [(&str, FileType); 8] = [
    ("-fsyntax-only", FileType::Nothing),
    ("-rewrite-objc", FileType::RewrittenObjC),
    ("-rewrite-legacy-objc", FileType::RewrittenLegacyObjC),
    ("--analyze", FileType::Plist),
    ("-emit-ast", FileType::Ast),
    ("-emit-cir", FileType::ClangIr),
    ("-module-file-info", FileType::ModuleFile),
    ("-verify-pch", FileType::Nothing),
];

/// A setting: off, or on because of this argument.
pub type Flag = Option<ArgId>;

/// Everything on a command line that shapes the action graph.
#[derive(Clone, Debug)]
pub struct Settings {
    pub mode: Mode,
    pub host: Triple,
    pub target: Flag,
    /// The phase after which the driver stops.
    pub last_phase: Phase,
    pub stop: Flag,

    /// The preprocessor lists the files that it reads, in place of their text.
    pub dependencies_only: Flag,
    /// The preprocessor's output still needs preprocessing.
    pub partial_preprocessing: Flag,
    /// A module interface is compiled straight to an object, with its binary form as a by-product.
    pub skip_module_precompile: Flag,
    pub module_name: Flag,
    pub syntax_only: Flag,
    pub compile_output: Option<(ArgId, FileType)>,
    /// `-S`: the backend's output is text.
    pub text_output: Flag,
    pub emit_llvm: Flag,
    pub lto: Flag,
    pub fat_lto: Flag,

    pub offload_lto: Flag,
    pub host_only: Flag,
    pub device_only: Flag,
    pub new_driver: Flag,
    pub old_driver: Flag,
    pub relocatable: Flag,
    pub bundle: Flag,
    pub no_bundle: Flag,
    /// HIP's device objects are left unlinked.
    pub unlinked_devices: Flag,
    pub hip_link: Flag,
}

impl Settings {
    pub fn of(line: &CommandLine) -> Result<Self, Diagnostic> {
        let last = |option: &str| line.last(&[option]);
        let switch = |on: &str, off: &str| line.switch(on, &[off]);
        let mode = mode(line)?;
        let stop = STOPS.iter().find_map(|(phase, flags)| Some((*phase, line.last(flags)?)));
        let stop = stop.filter(|_| mode != Mode::Preprocessor);
        let default_stop = if mode == Mode::Preprocessor { Phase::Preprocess } else { Phase::Link };
        let (host_only, device_only, both) =
            ("--offload-host-only", "--offload-device-only", "--offload-host-device");
        Ok(Self {
            mode,
            host: host(line),
            target: last("--target="),
            last_phase: stop.map_or(default_stop, |(phase, _)| phase),
            stop: stop.map(|(_, flag)| flag),
            dependencies_only: line
                .last(&["-M", "-MM"])
                .filter(|_| line.last(&["-MD", "-MMD"]).is_none()),
            partial_preprocessing: switch("-frewrite-includes", "-fno-rewrite-includes")
                .or(switch("-frewrite-imports", "-fno-rewrite-imports"))
                .or(switch("-fdirectives-only", "-fno-directives-only")),
            skip_module_precompile: last("-fmodules-reduced-bmi")
                .filter(|_| last("--precompile").is_none()),
            module_name: last("-fmodule-name="),
            syntax_only: last("-fsyntax-only"),
            compile_output: COMPILE_OUTPUTS.iter().find_map(|&(flag, to)| Some((last(flag)?, to))),
            text_output: last("-S"),
            emit_llvm: last("-emit-llvm"),
            lto: lto(line, "-flto=", "-fno-lto")?,
            fat_lto: last("-ffat-lto-objects"),
            offload_lto: lto(line, "-foffload-lto=", "-fno-offload-lto")?
                .or(switch("-fopenmp-target-jit", "-fno-openmp-target-jit")),
            host_only: line.switch(host_only, &[device_only, both]),
            device_only: line.switch(device_only, &[host_only, both]),
            new_driver: switch("--offload-new-driver", "--no-offload-new-driver"),
            old_driver: switch("--no-offload-new-driver", "--offload-new-driver"),
            relocatable: switch("-fgpu-rdc", "-fno-gpu-rdc"),
            bundle: switch("--gpu-bundle-output", "--no-gpu-bundle-output"),
            no_bundle: switch("--no-gpu-bundle-output", "--gpu-bundle-output"),
            unlinked_devices: switch("-fhip-emit-relocatable", "-fno-hip-emit-relocatable"),
            hip_link: last("--hip-link"),
        })
    }

    /// The phases that an input of this type goes through in this run.
    pub fn phases(&self, file: FileType) -> &'static [Phase] {
        let phases = file.phases();
        &phases[..phases.partition_point(|&phase| phase <= self.last_phase)]
    }
}

fn mode(line: &CommandLine) -> Result<Mode, Diagnostic> {
    match line.value("--driver-mode=") {
        None => Ok(line.program.mode),
        Some("g++") => Ok(Mode::Cxx),
        Some("cpp") => Ok(Mode::Preprocessor),
        Some("gcc" | "cl" | "flang" | "dxc") => Ok(Mode::C),
        Some(_) => Err(bad_value(line, line.last(&["--driver-mode="]))),
    }
}

fn host(line: &CommandLine) -> Triple {
    let written = line.value("--target=").or(line.program.target.as_deref());
    let mut triple = Triple::parse(written.unwrap_or(DEFAULT_TARGET));
    if let Some(arch) = line.value("-arch").filter(|_| triple.is_apple()) {
        triple.arch = arch.to_owned();
    }
    if let Some(size) = line.last(&["-m32", "-m64"]) {
        triple.resize(line.args[size].option() == Some("-m64"));
    }
    triple
}

fn lto(line: &CommandLine, on: &str, off: &str) -> Result<Flag, Diagnostic> {
    let flag = line.switch(on, &[off]);
    match flag.map(|flag| line.args[flag].value()) {
        None | Some("full" | "thin") => Ok(flag),
        Some(_) => Err(bad_value(line, flag)),
    }
}

/// The refusal of an option's value.
pub fn bad_value(line: &CommandLine, flag: Flag) -> Diagnostic {
    let arg = flag.map(|flag| &line.args[flag]);
    let (option, value) =
        arg.and_then(|arg| Some((arg.option()?, arg.value()))).unwrap_or_default();
    line.refuse(flag, format!("unsupported argument '{value}' to option '{option}'"))
}
