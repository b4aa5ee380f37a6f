//! The real clang, through the server.

use std::process::Command;

use cutaway_core::protocol::{self, route};
use cutaway_core::text::Severity;
use cutaway_core::workspace::{Compilation, File, Input, Language, OutputKind, Position};

use crate::support::server::Server;
use crate::support::{finish, run};

const SCALE: &str = "#include <stdio.h>
void scale(int *out, const int *k, int n) {
  for (int i = 0; i < n; i++) out[i] *= *k;
}";

const KERNEL: &str = "__global__ void twice(float *x) { x[threadIdx.x] *= 2; }
void launch(float *x) { twice<<<1, 32>>>(x); }";

#[track_caller]
fn ir(compilation: &Compilation) -> &str {
    assert!(compilation.succeeded, "{compilation:?}");
    &compilation.outputs_of(OutputKind::Ir).next().unwrap().text
}

#[test]
fn our_flags_add_names_and_lines_and_change_nothing_else() {
    let vector = "#include <vector>\nint f(int n) { std::vector<int> v(n, 1); return v.back(); }";
    let server = Server::start();
    for (language, source) in [(Language::C, SCALE), (Language::Cpp, vector)] {
        let ours = server.compile(&Input::new(language, source, "-O2"));
        assert!(ir(&ours).contains("%n") && ir(&ours).contains("!DILocation(line: "));
        let flags = ["-x", language.id(), "-O2", "-S", "-emit-llvm", "-o", "-", "-"];
        let bare = finish(Command::new("clang").args(flags), source.as_bytes()).stdout;
        assert_eq!(run(&["facts", "-"], ir(&ours)).stdout, run(&["facts", "-"], bare).stdout);
    }
}

#[test]
fn a_source_saved_on_windows_gives_the_same_code() {
    let server = Server::start();
    let windows = format!("\u{feff}{}", SCALE.replace('\n', "\r\n"));
    let facts = |source: &str| {
        run(&["facts", "-"], ir(&server.compile(&Input::new(Language::C, source, "-O1\r\n"))))
            .stdout
    };
    assert_eq!(facts(&windows), facts(SCALE));
}

#[test]
fn an_error_has_its_position_and_the_phases_are_still_there() {
    let mut input = Input::new(Language::C, "#include \"lib/a.h\"", "");
    input.files.push(File::new("lib/a.h", "\nint x = y;"));
    let compilation = Server::start().compile(&input);
    let [error] = &compilation.diagnostics[..] else { panic!("{compilation:?}") };
    assert_eq!((compilation.succeeded, error.severity), (false, Severity::Error));
    assert_eq!(error.position, Some(Position { file: "lib/a.h".into(), line: 2, column: 9 }));
    assert!(compilation.output("phases").unwrap().text.contains("0: input, \"example.c\", c"));
}

#[test]
fn each_device_has_its_own_ir_and_every_run_gives_the_same() {
    let (server, other) = (Server::start(), Server::start());
    for (language, archs) in
        [(Language::Cuda, ["sm_70", "sm_80"]), (Language::Hip, ["gfx900", "gfx90a"])]
    {
        let input = Input::new(
            language,
            KERNEL,
            format!("-O1 --offload-arch={}", archs.join(" --offload-arch=")),
        );
        let compilation = server.compile(&input);
        for arch in archs {
            let device = &compilation.output(&format!("ir:{arch}")).unwrap().text;
            assert!(device.contains(&format!("\"target-cpu\"=\"{arch}\"")));
        }
        assert!(compilation.output("ir").unwrap().text.contains("__device_stub__twice"));
        assert_eq!(other.compile(&input), compilation);
    }
}

#[test]
fn bitcode_becomes_text() {
    let flags = ["-x", "c", "-c", "-emit-llvm", "-o", "-", "/dev/null"];
    let bitcode = Command::new("clang").args(flags).output().unwrap().stdout;
    let input = |bytes: &[u8]| Input {
        files: vec![File::from_bytes("a.bc", bytes.to_vec())],
        ..Input::new(Language::Llvm, "", "")
    };
    let server = Server::start();
    assert!(ir(&server.compile(&input(&bitcode))).contains("target triple"));
    let cut = server.compile(&input(&bitcode[..40]));
    assert!(!cut.succeeded && !cut.diagnostics.is_empty());
}

#[test]
fn a_wrong_request_says_what_is_wrong() {
    let server = Server::start();
    let input = Input::new(Language::C, "", "");
    server
        .ask_to_compile(&Input { flags: "-DX='a".into(), ..input.clone() })
        .assert_refused(400, "quote");
    server
        .ask_to_compile(&Input { compiler: Some("gcc-1".into()), ..input })
        .assert_refused(404, "no compiler `gcc-1`");
    server
        .post(route::COMPILE, "{\"language\":\"c\"}")
        .assert_refused(400, "missing field `files`");
    let unknown = server.compile(&Input::new(Language::C, "", "-fwhat"));
    assert_eq!(unknown.diagnostics[0].message, "unknown argument: '-fwhat'");
}

#[test]
fn the_configuration_adds_a_compiler() {
    let clang = finish(Command::new("sh").args(["-c", "command -v clang"]), b"").stdout;
    let compilers = format!("[{{ path = {:?}, family = 'clang', id = 'mine' }}]", clang.trim());
    let server = Server::with(&[("compilers", &compilers)]);
    let listed: protocol::Server = server.get(route::SERVER).json();
    assert!(
        listed
            .compilers
            .iter()
            .any(|it| it.identity.id == "mine" && it.languages.contains(&Language::C))
    );
    let input = Input { compiler: Some("mine".into()), ..Input::new(Language::C, "", "") };
    assert_eq!(server.compile(&input).compiler.id, "mine");
}

#[test]
fn doctor_tries_the_compiler() {
    let report = run(&["doctor", "--database", "sqlite:///nowhere/links.db"], "").stdout;
    for line in ["ok       sandbox", "ok       C, C++", "ok       a trial compile"] {
        assert!(report.contains(line), "{report}");
    }
}
