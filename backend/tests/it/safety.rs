//! What source code, flags and running programs cannot do. The canaries and listeners are the tests' own.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use cutaway_core::protocol::{Ending, Execution, RunRequest, route};
use cutaway_core::workspace::{Compilation, Extra, File, Input, Language};
use rustix::process::Signal;
use tempfile::TempDir;

use crate::support::server::{Server, eventually};
use crate::support::{cutaway, finish};

const SECRET: &str = "canary_7f3a9c";

/// Compiles one of the C files in `fixtures` to a shared library in `folder`.
fn build_library(folder: &Path, name: &str) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/fixtures").join(name);
    let library = folder.join(name).with_extension("so");
    let built = finish(
        Command::new("clang").args(["-shared", "-fPIC", "-o"]).args([&library, &source]),
        b"",
    );
    assert_eq!(built.status, 0, "{built:?}");
    library
}

/// A server, and beside it a folder with a canary and a subfolder that compilers may read.
struct Scene {
    server: Server,
    outside: TempDir,
}

impl Scene {
    fn new(settings: &[(&str, &str)]) -> Self {
        let outside = tempfile::tempdir().unwrap();
        let readable = outside.path().join("readable");
        fs::create_dir(&readable).unwrap();
        fs::write(readable.join("header.h"), "\n").unwrap();
        fs::write(outside.path().join("canary"), SECRET).unwrap();
        // The server starts with the canary open, as it would with any file that a script leaves so.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$@" 7<"$0""#]).arg(outside.path().join("canary"));
        command.arg(cutaway().get_program());
        command.args(["serve", "--listen", "127.0.0.1:0"]).envs(settings.iter().copied());
        command.env("CANARY", SECRET).env("CUTAWAY_READABLE", format!("[{readable:?}]"));
        Self { server: Server::launch(&mut command), outside }
    }

    fn path(&self, name: &str) -> String {
        self.outside.path().join(name).display().to_string()
    }

    fn compile(&self, source: &str, flags: &str) -> Compilation {
        self.server.compile(&Input::new(Language::Cpp, source, flags))
    }

    /// Runs native code inside clang, which is the most that any flag or bug could give a user.
    fn plug_in(&self, verb: &str, port: u16) -> Compilation {
        let library = build_library(self.path("readable").as_ref(), "plugin.c");
        let mut input = Input::new(Language::C, "", format!("-fplugin={}", library.display()));
        let orders = format!("{verb} {} {port} {}", self.path(""), self.server.pid());
        input.files.push(File::new("orders", orders));
        self.server.compile(&input)
    }

    /// The same code as a program.
    fn program(&self, verb: &str, port: u16) -> Input {
        let source = format!("{}\nint main(void) {{}}", include_str!("fixtures/plugin.c"));
        let mut input = Input::new(Language::C, source, "");
        let orders = format!("{verb} {} {port} {}", self.path(""), self.server.pid());
        input.files.push(File::new("orders", orders));
        input
    }

    fn run(&self, verb: &str, port: u16) -> Execution {
        let result = self.server.run(self.program(verb, port), "", "");
        result.execution.unwrap_or_else(|| panic!("{:?}", result.build))
    }

    fn assert_nothing_left(&self) {
        assert_eq!(self.server.jobs().len(), 0);
        eventually(|| self.server.compiler_processes() == 0);
    }
}

#[track_caller]
fn assert_stopped(compilation: &Compilation, reason: &str) {
    let said = compilation.diagnostics.last().map_or("", |said| &said.message);
    assert!(!compilation.succeeded && said.contains(reason), "{said}");
}

/// Each source and flags that make clang read `path`.
fn ways_to_read(path: &str) -> [(String, String); 6] {
    [
        (format!("#include \"{path}\""), String::new()),
        (format!("char data[] = {{ 0,\n#embed \"{path}\"\n}};"), String::new()),
        (format!("asm(\".incbin \\\"{path}\\\"\");"), "-Xclang -emit-obj".into()),
        (String::new(), format!("-include {path}")),
        (String::new(), format!("@{path}")),
        (String::new(), format!("--config={path}")),
    ]
}

#[test]
fn sources_and_flags_cannot_read_outside() {
    let scene = Scene::new(&[]);
    for (source, flags) in ways_to_read(&scene.path("readable/header.h")) {
        assert!(scene.compile(&source, &flags).succeeded, "{source} {flags}");
    }
    // Blank like that header, so that only the sandbox can make it fail.
    fs::write(scene.path("blank"), "\n").unwrap();
    let database = scene.server.path("links.db").display().to_string();
    let environment = format!("/proc/{}/environ", scene.server.pid());
    for path in [scene.path("blank"), scene.path("canary"), database, environment] {
        assert!(Path::new(&path).exists());
        for (source, flags) in ways_to_read(&path) {
            let compilation = scene.compile(&source, &flags);
            let all = format!("{compilation:?}");
            assert!(!compilation.succeeded && !all.contains(SECRET), "{all}");
            assert!(!all.contains("SQLite format"), "{all}");
        }
    }
}

#[test]
fn rust_cannot_read_outside_or_see_the_environment() {
    let scene = Scene::new(&[]);
    let compile = |source: String| scene.server.compile(&Input::new(Language::Rust, source, ""));
    let ways = |path: &str| {
        [
            format!("pub static TEXT: &str = include_str!({path:?});"),
            format!("pub static BYTES: &[u8] = include_bytes!({path:?});"),
            format!("#[path = {path:?}] pub mod outside;"),
        ]
    };
    for source in ways(&scene.path("readable/header.h")) {
        assert!(compile(source.clone()).succeeded, "{source}");
    }
    let database = scene.server.path("links.db").display().to_string();
    for source in [scene.path("canary"), database].iter().flat_map(|path| ways(path)) {
        let all = format!("{:?}", compile(source));
        assert!(all.contains("Permission denied") && !all.contains(SECRET), "{all}");
    }
    let all = format!("{:?}", compile("pub static TEXT: &str = env!(\"CANARY\");".into()));
    assert!(all.contains("not defined") && !all.contains(SECRET), "{all}");
}

#[test]
fn open_serves_this_machine_only() {
    let folder = tempfile::tempdir().unwrap();
    // With no such file, a broken guard would still not come to listen.
    let missing = folder.path().join("missing.c");
    let ran = finish(cutaway().args(["open", "--listen", "0.0.0.0:0"]).arg(missing), b"");
    assert!(ran.status != 0 && ran.stderr.contains("only on loopback"), "{ran:?}");
}

#[test]
fn one_job_cannot_read_another() {
    let scene = Scene::new(&[("CUTAWAY_WORKERS", "2")]);
    let _running = scene.server.start_compiling(&crate::load::endless(SECRET));
    eventually(|| scene.server.compiler_processes() > 0);
    let mut theirs = None;
    eventually(|| {
        let mut sources = scene.server.jobs().into_iter().map(|job| job.join("example.cpp"));
        theirs =
            sources.find(|source| fs::read_to_string(source).is_ok_and(|it| it.contains(SECRET)));
        theirs.is_some()
    });
    let compilation = scene.compile(&format!("#include {:?}", theirs.unwrap()), "");
    assert_stopped(&compilation, "Permission denied");
}

#[test]
fn output_paths_cannot_lead_outside() {
    let scene = Scene::new(&[]);
    let path = scene.path("written");
    for flags in [
        "-MD -MF ",
        "-foptimization-record-file=",
        "-serialize-diagnostics ",
        "-Xclang -o -Xclang ",
    ] {
        let compilation = scene.compile("int x;", &format!("{flags}{path}"));
        assert!(!Path::new(&path).exists(), "{flags}: {compilation:?}");
    }
    assert!(scene.compile("int x;", &format!("-MD -MF {path}")).log.contains("Permission denied"));
    for name in ["../a.c", "/a.c", "a/../../b.c", "-o", "@a", ".cutaway/include/a.h", "a\0", ""] {
        let input = Input { files: vec![File::new(name, "")], ..Input::new(Language::C, "", "") };
        scene.server.ask_to_compile(&input).assert_refused(400, "cannot be a file's name");
    }
}

#[test]
fn native_code_is_not_taken_as_a_source_file() {
    let mut input = Input::new(Language::C, "", "-fplugin=./a.so");
    input.files.push(File::from_bytes("a.so", b"\x7fELF\0".to_vec()));
    Server::start().ask_to_compile(&input).assert_refused(400, "native code");
}

#[test]
fn a_plug_in_reaches_nothing_but_its_scratch_folder() {
    assert_no_escape(|scene, port| scene.plug_in("escape", port).log);
}

#[test]
fn a_program_reaches_nothing_but_its_scratch_folder() {
    assert_no_escape(|scene, port| scene.run("escape", port).stderr.text);
}

/// `escape` gives what the fixture printed.
fn assert_no_escape(escape: impl Fn(&Scene, u16) -> String) {
    let scene = Scene::new(&[]);
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind(tcp.local_addr().unwrap()).unwrap();
    let unix = UnixListener::bind(scene.path("socket")).unwrap();
    let mode = || fs::metadata(scene.path("canary")).unwrap().permissions();
    let before = mode();

    assert_eq!(escape(&scene, tcp.local_addr().unwrap().port()), "worked: write in scratch\n");
    assert_eq!(
        (fs::read_to_string(scene.path("canary")).unwrap(), mode()),
        (SECRET.into(), before)
    );
    tcp.set_nonblocking(true)
        .and(udp.set_nonblocking(true))
        .and(unix.set_nonblocking(true))
        .unwrap();
    assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err() && unix.accept().is_err());
}

#[test]
fn no_process_or_folder_outlives_a_plug_in() {
    let scene = Scene::new(&[]);
    assert!(scene.plug_in("orphan", 0).succeeded);
    assert_stopped(&scene.plug_in("processes", 0), "limit on processes");
    assert_stopped(&scene.plug_in("threads", 0), "limit on processes and threads");
    assert_stopped(&scene.plug_in("folders", 0), "limit on temporary files");
    scene.assert_nothing_left();
}

#[test]
fn a_program_is_one_process_whose_files_can_all_be_counted() {
    let execution = Scene::new(&[]).run("exceed", 0);
    assert_eq!(execution.ending, Ending::Exited { status: 0 });
    assert_eq!(execution.stderr.text, "worked: signal itself\n");
}

#[test]
fn a_program_is_stopped_at_each_limit() {
    let scene = Scene::new(&[("CUTAWAY_MEMORY_MB", "300"), ("CUTAWAY_COMPILE_SECONDS", "300")]);
    for (verb, limit) in [
        ("memory", "memory limit of 300 MB"),
        ("threads", "limit on processes and threads"),
        ("folders", "limit on temporary files"),
    ] {
        let ending = scene.run(verb, 0).ending;
        assert!(
            matches!(&ending, Ending::Stopped { reason, .. } if reason.contains(limit)),
            "{ending:?}"
        );
    }
    scene.assert_nothing_left();
}

#[test]
fn a_program_that_runs_out_of_time_keeps_its_output() {
    let scene = Scene::new(&[("CUTAWAY_COMPILE_SECONDS", "10")]);
    let Execution { ending, stderr, .. } = scene.run("wait", 0);
    assert!(matches!(ending, Ending::Stopped { timed_out: true, .. }), "{ending:?}");
    assert_eq!(stderr.text, "waiting");
    scene.assert_nothing_left();
}

#[test]
fn a_program_ends_with_its_client_and_with_the_server() {
    let scene = Scene::new(&[("CUTAWAY_COMPILE_SECONDS", "600")]);
    let (arguments, stdin) = Default::default();
    let request = RunRequest { input: scene.program("wait", 0), arguments, stdin };
    let start = || {
        let client =
            scene.server.start_posting(route::RUN, &serde_json::to_string(&request).unwrap());
        eventually(|| scene.server.jobs().iter().any(|job| job.join("waiting").exists()));
        client
    };
    drop(start());
    eventually(|| scene.server.jobs().is_empty() && scene.server.compiler_processes() == 0);
    let _client = start();
    scene.server.signal(Signal::KILL);
    eventually(|| scene.server.compiler_processes() == 0);
}

/// `M0` to `Mn`, each ten times the one before.
fn macros(first: &str, levels: u32) -> String {
    let next = |n| format!("#define M{n} {}\n", format!("M{} ", n - 1).repeat(10));
    format!("#define M0 {first}\n{}", (1..=levels).map(next).collect::<String>())
}

#[test]
fn a_macro_bomb_ends_at_the_time_limit() {
    let scene = Scene::new(&[("CUTAWAY_COMPILE_SECONDS", "1")]);
    assert_stopped(&scene.compile(&(macros("", 12) + "M12"), ""), "time limit of 1 s");
    scene.assert_nothing_left();
}

#[test]
fn a_template_bomb_ends_at_the_memory_limit() {
    let scene = Scene::new(&[("CUTAWAY_MEMORY_MB", "200"), ("CUTAWAY_COMPILE_SECONDS", "300")]);
    let bomb = "template <int N, long K> struct T : T<N - 1, 2 * K>, T<N - 1, 2 * K + 1> {};\n\
        template <long K> struct T<0, K> {};\nT<40, 0> t;";
    assert_stopped(&scene.compile(bomb, ""), "memory limit of 200 MB");
    scene.assert_nothing_left();
    assert!(scene.compile("int x;", "").succeeded);
}

#[test]
fn output_bombs_end_at_the_output_limit() {
    let scene = Scene::new(&[("CUTAWAY_OUTPUT_MB", "1")]);
    let text = macros(&format!("\"{}\"", "x".repeat(1000)), 4);
    assert_stopped(&scene.compile(&format!("{text}char s[] = M4;"), ""), "output limit of 1 MB");
    let warnings = macros("_Pragma(\"message \\\"again\\\"\")", 4) + "M4";
    assert_stopped(&scene.compile(&warnings, ""), "output limit of 1 MB");
    scene.assert_nothing_left();
}

#[test]
fn a_database_that_compilers_could_read_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = cutaway();
    command.args([
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--database",
        &crate::support::server::sqlite(folder.path()),
    ]);
    let ran = finish(command.env("CUTAWAY_READABLE", format!("[{:?}]", folder.path())), b"");
    assert!(ran.status == 1 && ran.stderr.contains("which compilers can read"), "{ran:?}");
}

#[test]
fn a_database_password_that_compilers_could_read_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cutaway.toml");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let database = format!("postgres://user:{SECRET}@{}/links", listener.local_addr().unwrap());
    fs::write(&file, format!("database = {database:?}\nreadable = [{:?}]", folder.path())).unwrap();
    let ran =
        finish(cutaway().args(["serve", "--listen", "127.0.0.1:0", "--config"]).arg(file), b"");
    assert!(ran.status == 1 && ran.stderr.contains("the settings file is inside"), "{ran:?}");
}

#[test]
fn no_output_has_the_toolchains_path() {
    let resources = finish(Command::new("clang").arg("-print-resource-dir"), b"").stdout;
    let toolchain = resources.split("/lib/clang").next().unwrap();
    let source = "#include <vector>\nint first(std::vector<int> &v) { return v[0] + v.size(); }";
    let server = Server::start();
    for flags in ["-E", "-M", "-O1 -D_GLIBCXX_ASSERTIONS", "-O1 -fsanitize=undefined"] {
        let input = Input::new(Language::Cpp, source, flags);
        let made = server.compile(&input);
        let all = format!("{made:?}");
        assert!(
            made.succeeded && all.contains("$TOOLCHAIN/") && !all.contains(toolchain),
            "{flags}"
        );
        let Some(ir) = made.output("ir") else { continue };
        let verified = finish(Command::new("opt").arg("-disable-output"), ir.text.as_bytes());
        assert_eq!(verified.status, 0, "{}", verified.stderr);
        for name in ["assembly ir", "passes ir _Z5firstRSt6vectorIiSaIiEE"] {
            let made = server.compile(&Extra::named(name).unwrap().request(&input));
            assert!(made.succeeded && !format!("{made:?}").contains(toolchain), "{flags}: {name}");
        }
    }
}

/// Each is small, and swells in whoever reads what the compiler makes of it.
#[test]
fn the_server_stays_small_whatever_a_job_has_to_read() {
    let server = Server::with(&[("compile_seconds", "10")]);
    let forged = macros(r#""a.b\na.b\n""#, 5)
        + r#"#pragma GCC error "\n*** IR Dump After X on f ***\nfunc.func @f() {\n" M5 "}\n*** IR Dump After Y on f ***""#;
    let timeline =
        Extra::named("passes ir f").unwrap().request(&Input::new(Language::C, forged, "-O1"));
    assert!(!server.compile(&timeline).succeeded);

    let nested = format!("pub fn f() {{ {}{} }}", "(".repeat(200_000), ")".repeat(200_000));
    assert!(!server.compile(&Input::new(Language::Rust, nested, "")).succeeded);

    let lines = serde_json::json!({ "source": r#"asm(".rept 200000\n.byte 1\n.endr");"#, "options": { "filters": { "directives": false } } });
    let id = server.compile(&Input::new(Language::C, "", "")).compiler.id;
    let json = [("content-type", "application/json"), ("accept", "application/json")];
    let reply =
        server.send(&format!("api/compiler/c_{id}/compile"), &json, Some(&lines.to_string()));
    assert!(reply.body.matches(".byte").count() >= 200_000, "{}", &reply.body[..200]);
    server.assert_stayed_small();
}
