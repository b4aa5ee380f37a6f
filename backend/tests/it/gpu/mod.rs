//! CUDA and HIP: with NVIDIA's real SDK, and with our headers against it.

mod sdk;
mod stand_ins;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use cutaway_core::workspace::{Compilation, Input, Language};

use crate::support::server::Server;
use crate::support::{cutaway, finish};

/// The SDK of environment.yml, installed on first use. No server finds it unless it is told to.
static SDK: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cuda");
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts/install-toolchain");
    let installed = finish(Command::new(script).arg("--cuda").arg(&folder), b"");
    assert_eq!(installed.status, 0, "{}", installed.stderr);
    folder
});

/// Whole programs, as people write them.
const PROGRAMS: [&str; 2] = [include_str!("textbook.cu"), include_str!("learning.cu")];

/// The program, looking for CUDA in `sdk` and never finding ROCm.
fn cutaway_with(sdk: &Path) -> Command {
    let mut command = cutaway();
    command.env("CUDA_PATH", sdk).env("ROCM_PATH", "");
    command
}

/// Compilers run at a low priority, so on a busy machine these large compiles need more time.
fn serve(command: &mut Command) -> Server {
    command.env("CUTAWAY_COMPILE_SECONDS", "600");
    Server::launch(command.args(["serve", "--listen", "127.0.0.1:0"]))
}

fn with_sdk() -> Server {
    serve(&mut cutaway_with(&SDK))
}

pub fn without_sdk() -> Server {
    serve(&mut cutaway_with("".as_ref()))
}

/// Compiles to assembly, which must go without a word from the compiler.
#[track_caller]
fn assemble(server: &Server, language: Language, source: &str, flags: &str) -> Compilation {
    let mut input = Input::new(language, source, flags);
    input.options.insert("output".into(), "assembly".into());
    let answer = server.compile(&input);
    assert!(
        answer.succeeded && answer.diagnostics.is_empty(),
        "{flags}: {:#?}",
        answer.diagnostics
    );
    answer
}
