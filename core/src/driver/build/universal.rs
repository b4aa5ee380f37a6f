//! Apple's universal binaries, and the steps that follow a link with debug information.
//!
//! The pipelines are not copied for each `-arch`. One bind-arch action for each architecture points
//! at the same result, and only the jobs are made once for each.

use super::Builder;
use crate::driver::Name;
use crate::driver::action::{ActionId, Class};
use crate::driver::args::CommandLine;
use crate::driver::file_type::FileType;
use crate::driver::reason::{Reason, Rule};
use crate::driver::settings::Flag;
use crate::text::Diagnostic;

const ARCHITECTURES: &str = "arm64 arm64e arm64_32 x86_64 x86_64h i386 i486 i486SX i586 i686 \
    pentium pentpro pentIIm3 pentIIm5 pentium4 arm armv4t armv5 armv6 armv6m armv7 armv7em armv7k \
    armv7m armv7s xscale r600 amdgcn nvptx nvptx64 amdil spir";

pub fn build(b: &mut Builder) -> Result<(), Diagnostic> {
    let archs = architectures(b)?;
    let debug = debug_flag(b.line);
    let verify = Rule::VerifyDebugInfo.given(b.line.last(&["--verify-debug-info"]));
    for result in std::mem::take(&mut b.graph.roots) {
        let output = b.graph[result].output;
        let mut results = bind(b, result, &archs)?;
        if let Some(last) = results.last_mut().filter(|_| debug.is_some() && compiles(b, result)) {
            if output == FileType::Image {
                let why = Rule::DebugSymbols.given(debug);
                *last = b.add(Class::Dsymutil, vec![*last], FileType::DebugSymbols, why);
            }
            if verify.is_some() {
                *last = b.add(Class::VerifyDebugInfo, vec![*last], FileType::Nothing, verify);
            }
        }
        b.graph.roots.extend(results);
    }
    Ok(())
}

/// Each architecture once, in the order of first mention.
fn architectures(b: &Builder) -> Result<Vec<(Name, Reason)>, Diagnostic> {
    let mut archs: Vec<(Name, Reason)> = Vec::new();
    for (id, arg) in b.line.all(&["-arch"]) {
        let name = arg.value();
        if !ARCHITECTURES.split(' ').any(|known| known == name) {
            return Err(b.line.refuse(id, format!("invalid arch name '-arch {name}'")));
        } else if archs.iter().all(|(seen, _)| &**seen != name) {
            archs.push((name.into(), Rule::Architecture.by(id)));
        }
    }
    if archs.is_empty() {
        let name = b.settings.host.arch.replace("aarch64", "arm64");
        archs.push((name.into(), Rule::DefaultArchitecture.into()));
    }
    Ok(archs)
}

/// Binds a result to each architecture, and joins the files if there are several.
fn bind(
    b: &mut Builder,
    result: ActionId,
    archs: &[(Name, Reason)],
) -> Result<Vec<ActionId>, Diagnostic> {
    let output = b.graph[result].output;
    let bound = archs
        .iter()
        .map(|(arch, why)| b.add(Class::BindArch(arch.clone()), vec![result], output, [*why]));
    let bound: Vec<ActionId> = bound.collect();
    match output {
        _ if archs.len() == 1 => Ok(bound),
        FileType::Nothing => Ok(bound),
        FileType::Image | FileType::Object | FileType::LtoBitcode => {
            let why = archs.iter().map(|(_, why)| Rule::Universal.by(why.arg));
            Ok(vec![b.add(Class::Lipo, bound, output, why)])
        }
        _ => {
            let why = format!("cannot use '{}' output with multiple -arch options", output.name());
            Err(b.line.refuse(archs[1].1.arg, why))
        }
    }
}

/// The flag that has objects carry what `dsymutil` collects: debug information, or remarks.
fn debug_flag(line: &CommandLine) -> Flag {
    let level = line.args.iter().rposition(|arg| arg.sets_debug_level());
    let remarks = line.last(&[
        "-fsave-optimization-record",
        "-fsave-optimization-record=",
        "-foptimization-record-file=",
        "-foptimization-record-passes=",
    ]);
    let remarks = remarks.filter(|&on| line.last(&["-fno-save-optimization-record"]) < Some(on));
    level.filter(|&level| line.args[level].option() != Some("-g0")).or(remarks)
}

/// Whether this run makes any of the objects behind an action.
fn compiles(b: &Builder, id: ActionId) -> bool {
    let action = &b.graph[id];
    matches!(action.class, Class::Compile | Class::Backend | Class::Assemble)
        || action.inputs.iter().any(|&input| compiles(b, input))
}
