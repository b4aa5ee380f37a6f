//! SPIR-V, as glslang, naga and clang make it. No GPU is at hand, so an instruction is held to what
//! glslang folds it to, a kernel to a native run of its source, and a workgroup to plain loops.

mod expressions;
mod opencl;
mod workgroups;

use std::process::Command;

use super::printed;
use crate::support::{Ran, run};

/// A shader as glslang writes it, and after `spirv-opt -O`.
fn with_glslang(source: &str, flags: &str) -> [Vec<u8>; 2] {
    let folder = tempfile::tempdir().unwrap();
    let [plain, optimised] = ["plain.spv", "optimised.spv"].map(|name| folder.path().join(name));
    let mut glslang = Command::new("glslang");
    glslang
        .args(["--stdin", "-S", "comp", "-V", "-Od", "--target-env", "vulkan1.3"])
        .args(flags.split_whitespace());
    let ran = crate::support::finish(glslang.arg("-o").arg(&plain), source.as_bytes());
    assert_eq!(ran.status, 0, "{}", ran.stdout);
    printed(Command::new("spirv-opt").arg("-O").arg(&plain).arg("-o").arg(&optimised), "");
    [plain, optimised].map(|path| std::fs::read(path).unwrap())
}

fn launch(module: &[u8], arguments: &[&str]) -> Ran {
    run(&[&["run", "-", "--memory", "--"], arguments].concat(), module)
}

/// The numbers of the argument at an index, after a run that has to end well.
#[track_caller]
fn contents(ran: &Ran, index: usize) -> Vec<f64> {
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let (_, list) = ran.stdout.lines().nth(index).unwrap().split_once(" = ").unwrap();
    let words = list.split([' ', ',', '[', ']', '{', '}']).filter(|word| !word.is_empty());
    words.map(|word| word.parse().unwrap_or_else(|_| panic!("{list}"))).collect()
}

fn is_near(left: f64, right: f64) -> bool {
    (left - right).abs() <= 1e-5 * right.abs().max(1.0)
}
