//! What each job's output is called.
//!
//! A result is named by `-o`, or else after its source. Anything else is a temporary file, unless
//! `-save-temps` keeps it; then its name tells the side and the architecture, so that no two clash.

use smallvec::smallvec;

use super::{Context, File};
use crate::driver::Few;
use crate::driver::action::{Action, ActionGraph, ActionId, Class};
use crate::driver::args::CommandLine;
use crate::driver::file_type::{FileType, Phase};
use crate::driver::offload::{HostOrDevice, OffloadKind, OffloadTarget};
use crate::driver::settings::Settings;
use crate::text::Diagnostic;

pub struct Namer<'a> {
    settings: &'a Settings,
    graph: &'a ActionGraph,
    output: Option<&'a str>,
    save_temps: Option<&'a str>,
    symbols_folder: Option<&'a str>,
    /// Where `-fmodule-output` puts a module's binary form; empty for the usual place.
    module_output: Option<&'a str>,
    prints_module_info: bool,
}

impl<'a> Namer<'a> {
    pub fn new(
        line: &'a CommandLine,
        settings: &'a Settings,
        graph: &'a ActionGraph,
        is_universal: bool,
    ) -> Result<Self, Diagnostic> {
        let files = |&root: &ActionId| match &graph[root] {
            action if action.output != FileType::Nothing => 1,
            _ if settings.syntax_only.is_some() => 0,
            action => action.dependences().count(),
        };
        let output = line.last(&["-o"]);
        if output.is_some() && graph.roots.iter().map(files).sum::<usize>() > 1 {
            let why = "cannot specify -o when generating multiple output files";
            return Err(line.refuse(output, why));
        }
        let module_output = line.last(&["-fmodule-output="]).or(line.last(&["-fmodule-output"]));
        let has_devices = graph.actions.iter().any(|action| action.arch.is_some())
            && settings.syntax_only.is_none();
        if module_output.is_some() && (is_universal || has_devices) {
            let why = "option '-fmodule-output' cannot be used with multiple arch options";
            return Err(line.refuse(module_output, why));
        }
        Ok(Self {
            settings,
            graph,
            output: line.value("-o"),
            save_temps: line.value("-save-temps="),
            symbols_folder: line.value("-dsym-dir"),
            module_output: module_output.map(|flag| line.args[flag].value()),
            prints_module_info: line.last(&["-module-file-info"]).is_some(),
        })
    }

    /// The files that the job ending with this action writes. `origin` is its source's path.
    pub fn outputs(&self, id: ActionId, origin: &str, context: &Context) -> Few<File> {
        let action = &self.graph[id];
        let file = |context: &Context, side: Option<HostOrDevice>| {
            File::Path(self.path(action, origin, context, side).into())
        };
        if let Class::Unbundle(dependents) = &action.class {
            let part = |target: &OffloadTarget| {
                let context =
                    Context { target: target.clone(), is_result: false, names_arch: true };
                file(&context, Some(target.device.map(HostOrDevice::Device).unwrap_or_default()))
            };
            return dependents.iter().map(part).collect();
        }
        let needs_prefix = match action.side {
            HostOrDevice::Device(_) => true,
            HostOrDevice::Host(kinds) => !kinds.is_empty() && !context.is_result,
        };
        smallvec![match action.output {
            FileType::Nothing => File::Nothing,
            _ => file(context, needs_prefix.then_some(action.side)),
        }]
    }

    fn path(
        &self,
        action: &Action,
        origin: &str,
        context: &Context,
        side: Option<HostOrDevice>,
    ) -> String {
        let arch =
            context.target.arch.as_deref().filter(|arch| context.names_arch && !arch.is_empty());
        let (dash, arch) = arch.map_or(("", ""), |arch| ("-", arch));
        let tag = || {
            let prefix = side.map(|side| side.file_prefix(&context.target.triple));
            prefix.unwrap_or_default() + dash + arch
        };
        if let Some(path) = self.dictated(action, origin, context.is_result) {
            return path;
        } else if context.is_result {
            return self.lasting(action, origin, &tag(), true);
        }
        let temporary = |dash, arch| {
            let stem = split_folder(origin).1.split('.').next().unwrap_or_default();
            [stem, dash, arch, ".", action.output.suffix()].concat()
        };
        let Some(place) = self.save_temps else { return temporary(dash, arch) };
        let kept = self.lasting(action, origin, &tag(), false);
        match self.output.filter(|_| place == "obj" && action.output != FileType::Pch) {
            Some(output) if output.contains('/') => format!("{}{kept}", split_folder(output).0),
            // A kept file must not overwrite its own source.
            _ if kept == origin.trim_start_matches("./") => temporary("", ""),
            _ => kept,
        }
    }

    /// The name that a flag or a convention fixes. `-` is standard output.
    fn dictated(&self, action: &Action, origin: &str, is_result: bool) -> Option<String> {
        let is_module = action.output == FileType::ModuleFile;
        if let Some(output) = self.output.filter(|_| is_result && action.class != Class::Dsymutil) {
            return Some(output.to_owned());
        } else if (is_result && self.is_preprocessed(action))
            || (is_module && self.prints_module_info)
        {
            return Some("-".to_owned());
        }
        let is_by_product = is_module && !is_result && action.class == Class::Precompile;
        self.module_output.filter(|_| is_by_product).map(|path| match path {
            "" => {
                let beside = self
                    .output
                    .filter(|_| self.settings.last_phase == Phase::Assemble)
                    .unwrap_or(origin);
                format!("{}.pcm", without_extension(beside))
            }
            path => path.to_owned(),
        })
    }

    fn is_preprocessed(&self, action: &Action) -> bool {
        match action.class {
            Class::Offload(_) | Class::Bundle => {
                self.is_preprocessed(&self.graph[action.inputs[0]])
            }
            _ => action.class == Class::Preprocess,
        }
    }

    /// The name of a file that is kept after the run. `tag` tells its side and architecture.
    fn lasting(&self, action: &Action, origin: &str, tag: &str, is_result: bool) -> String {
        let (folder, file) = split_folder(origin);
        let (stem, suffix) = (without_extension(file), action.output.suffix());
        let is_hip = action.side == HostOrDevice::Device(OffloadKind::Hip);
        let is_one_sources = is_hip && self.settings.relocatable.is_none();
        match action.output {
            FileType::Image if is_one_sources || action.class == Class::Package => {
                format!("{stem}{tag}.out")
            }
            FileType::Image if self.settings.host.os_is("windows") => format!("a.exe{tag}"),
            FileType::Image => format!("a.out{tag}"),
            FileType::DebugSymbols => match self.symbols_folder {
                Some(folder) => format!("{}/{file}.{suffix}", folder.trim_end_matches('/')),
                None => format!("{origin}{tag}.{suffix}"),
            },
            FileType::Pch => format!("{folder}{file}{tag}.{suffix}"),
            FileType::CudaFatbin | FileType::HipFatbin => format!("{file}{tag}.{suffix}"),
            FileType::Bitcode if !is_result && self.is_followed_by_bitcode(action, tag) => {
                format!("{stem}{tag}.tmp.{suffix}")
            }
            _ => format!("{stem}{tag}.{suffix}"),
        }
    }

    /// Whether the backend's output would have the same name as this bitcode.
    fn is_followed_by_bitcode(&self, action: &Action, tag: &str) -> bool {
        let stays_ir = match action.side {
            HostOrDevice::Device(OffloadKind::Hip) => self.settings.relocatable.is_some(),
            _ => tag.starts_with("-openmp-amdgcn"),
        };
        self.settings.emit_llvm.is_some() || (action.class == Class::Compile && stays_ir)
    }
}

/// A path's folder, with its last slash, and its file.
fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, rest)| !rest.contains('/')).map_or(path, |(stem, _)| stem)
}
