//! Building and running programs. What a program cannot do is in `safety`.

use cutaway_core::protocol::{self, Ending, Execution, RunRequest, RunResult, route};
use cutaway_core::workspace::{File, Input, Language};
use serde_json::{Value, json};

use crate::support::server::Server;

const C: &str = r#"#include <math.h>
#include <stdio.h>
int main(int count, char **words) {
  double n;
  scanf("%lf", &n);
  printf("%s %g\n", words[2], cbrt(n));
  fputs("careful\n", stderr);
  return count;
}"#;
const CPP: &str = r#"#include <cmath>
#include <iostream>
#include <thread>
int main(int count, char **words) {
  double n;
  std::thread([&] { std::cin >> n; }).join();
  try { throw std::runtime_error("careful"); }
  catch (std::exception &error) { std::cerr << error.what() << "\n"; }
  std::cout << words[2] << " " << std::cbrt(n) << "\n";
  return count;
}"#;
const RUST: &str = r#"fn main() {
    let read = std::thread::spawn(|| std::io::read_to_string(std::io::stdin()).unwrap());
    let n: f64 = read.join().unwrap().trim().parse().unwrap();
    println!("{} {}", std::env::args().nth(2).unwrap(), n.cbrt().round());
    eprintln!("careful");
    std::process::exit(std::env::args().count() as i32);
}"#;

const JSON: &[(&str, &str)] =
    &[("accept", "application/json"), ("content-type", "application/json")];

fn c(body: &str) -> Input {
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
    Input::new(Language::C, format!("{headers}\nint main(void) {{ {body} }}"), "")
}

#[track_caller]
fn execute(server: &Server, input: Input) -> Execution {
    let RunResult { build, execution } = server.run(input, "", "");
    execution.unwrap_or_else(|| panic!("{build:?}"))
}

#[test]
fn each_compiler_that_says_so_runs_a_program_with_its_arguments_and_input() {
    let server = Server::with(&[("compile_seconds", "600")]);
    let listed: protocol::Server = server.get(route::SERVER).json();
    for (program, language, source) in [
        ("clang", Language::C, C),
        ("clang", Language::Cpp, CPP),
        ("gcc", Language::C, C),
        ("gcc", Language::Cpp, CPP),
        ("rustc", Language::Rust, RUST),
    ] {
        let id = server.compiler(program, language);
        assert!(
            listed.compilers.iter().any(|it| it.identity.id == id && it.runs.contains(&language))
        );
        let input = Input { compiler: Some(id.clone()), ..Input::new(language, source, "") };
        let RunResult { build, execution } = server.run(input, "one 'two $words'", "27\n");
        let Execution { ending, stdout, stderr, .. } =
            execution.unwrap_or_else(|| panic!("{build:?}"));
        assert_eq!((&*stdout.text, &*stderr.text), ("two $words 3\n", "careful\n"), "{id}");
        assert_eq!(ending, Ending::Exited { status: 3 }, "{id}");
    }
}

#[test]
fn all_the_units_are_linked_and_the_other_files_can_be_read() {
    let mut input = c(r#"int twice(int); return twice(getc(fopen("data/n.txt", "r")) - '0');"#);
    input.files.push(File::new("twice.c", "int twice(int n) { return 2 * n; }"));
    input.files.push(File::new("data/n.txt", "4"));
    assert_eq!(execute(&Server::start(), input).ending, Ending::Exited { status: 8 });
}

#[test]
fn flags_that_need_a_runtime_or_another_linker_work() {
    let server = Server::with(&[("compile_seconds", "600")]);
    let body = "int n = 0;\n#pragma omp parallel reduction(+:n) num_threads(3)\nn++; return n;";
    for (flags, status) in
        [("-fopenmp", 3), ("-flto", 1), ("-static", 1), ("-fsanitize=undefined", 1)]
    {
        let execution = execute(&server, Input { flags: flags.into(), ..c(body) });
        assert_eq!(execution.ending, Ending::Exited { status }, "{flags}: {execution:?}");
    }
}

#[test]
fn a_signal_is_named() {
    let server = Server::start();
    for (body, expected) in [
        ("abort();", "SIGABRT"),
        ("return *(volatile int *)0;", "SIGSEGV"),
        ("ualarm(1, 0); for (;;) pause();", "SIGALRM"),
    ] {
        let ending = execute(&server, c(body)).ending;
        assert!(
            matches!(&ending, Ending::Signalled { name, .. } if name == expected),
            "{ending:?}"
        );
    }
}

#[test]
fn long_output_is_cut_short_and_endless_output_is_stopped() {
    let server = Server::with(&[("output_mb", "1")]);
    let long = execute(&server, c(r#"for (int i = 0; i < 100000; i++) putchar('\xff');"#));
    assert_eq!((long.stdout.text.chars().count(), long.stdout.truncated), (64 << 10, true));
    assert_eq!((long.ending, long.stderr.truncated), (Ending::Exited { status: 0 }, false));
    let endless = execute(&server, c(r#"for (;;) puts("again");"#));
    assert!(
        format!("{:?}", endless.ending).contains("output limit of 1 MB"),
        "{:?}",
        endless.ending
    );
    assert!(endless.stdout.text.starts_with("again\n") && endless.stdout.truncated);
}

#[test]
fn a_run_is_never_answered_from_the_cache() {
    let server = Server::start();
    let random = c(r#"long n[2]; getentropy(n, sizeof n); printf("%lx%lx", n[0], n[1]);"#);
    assert_ne!(execute(&server, random.clone()).stdout, execute(&server, random.clone()).stdout);
    let request =
        json!({"source": random.files[0].text, "options": {"filters": {"execute": true}}});
    let path = format!("api/compiler/c_{}/compile", server.compile(&random).compiler.id);
    let ask = || server.send(&path, JSON, Some(&request.to_string())).json::<Value>();
    assert_ne!(ask()["execResult"]["stdout"], ask()["execResult"]["stdout"]);
}

#[test]
fn what_makes_no_program_says_why() {
    let server = Server::with(&[("compile_seconds", "600")]);
    let with_flags = |flags: &str| Input { flags: flags.into(), ..c("") };
    for (input, expected) in [
        (Input::new(Language::C, "int f;", ""), "no `main` function"),
        (Input::new(Language::Rust, "pub fn f() {}", ""), "needs `fn main`"),
        (with_flags("-c"), "make no program"),
        (with_flags("-fsyntax-only"), "make no program"),
        (with_flags("-shared"), "make no program"),
        (with_flags("--target=riscv64-linux-gnu"), "this server's own machine"),
        (c("return nothing;"), "undeclared identifier"),
    ] {
        let RunResult { build, execution } = server.run(input, "", "");
        assert!(
            execution.is_none() && format!("{:?}", build.diagnostics).contains(expected),
            "{build:?}"
        );
    }
    let ending = execute(&server, with_flags("-Wl,--dynamic-linker=no-such-loader")).ending;
    assert!(format!("{ending:?}").contains("could not be started"), "{ending:?}");

    let ask = |server: &Server, input, arguments: &str| {
        let request = RunRequest { input, arguments: arguments.into(), stdin: String::new() };
        server.post(route::RUN, &serde_json::to_string(&request).unwrap())
    };
    ask(&server, c(""), "'").assert_refused(400, "the arguments have a quote");
    ask(&server, Input::new(Language::Cuda, "", ""), "").assert_refused(400, "CUDA cannot be run");
    let off = Server::with(&[("run_programs", "false")]);
    ask(&off, c(""), "").assert_refused(403, "does not run programs");
    assert!(
        off.get(route::SERVER)
            .json::<protocol::Server>()
            .compilers
            .iter()
            .all(|it| it.runs.is_empty())
    );
}

#[test]
fn compiler_explorers_api_runs_a_program_when_it_is_asked_to() {
    let server = Server::start();
    let path = format!("api/compiler/c_{}/compile", server.compile(&c("")).compiler.id);
    let ask = |source: &str, options: Value| -> Value {
        server
            .send(&path, JSON, Some(&json!({"source": source, "options": options}).to_string()))
            .json()
    };
    let parameters = |args: Value| json!({"args": args, "stdin": "8"});
    let unasked = ask(C, json!({"executeParameters": parameters(json!("a b"))}));
    assert!(unasked["code"] == 0 && unasked.get("execResult").is_none(), "{unasked}");

    let both = ask(
        C,
        json!({"filters": {"execute": true}, "executeParameters": parameters(json!("a 'b c'"))}),
    );
    let executor = json!({"executorRequest": true});
    let alone = ask(
        C,
        json!({"compilerOptions": executor, "executeParameters": parameters(json!(["a", "b c"]))}),
    );
    assert!(both["asm"].to_string().contains("main:") && alone.get("asm").is_none());
    for run in [&both["execResult"], &alone] {
        assert_eq!((&run["didExecute"], &run["code"]), (&json!(true), &json!(3)), "{run}");
        assert_eq!(
            (&run["stdout"], &run["stderr"]),
            (&json!([{"text": "b c 2"}]), &json!([{"text": "careful"}]))
        );
    }

    let library = ask("int f(void) { return 1; }", json!({"filters": {"execute": true}}));
    let run = &library["execResult"];
    assert!(library["code"] == 0 && run["didExecute"] == false && run["buildResult"]["code"] == 1);
    let text =
        server.send(&format!("{path}?addFilters=execute"), &[], Some("int main() { return 7; }"));
    assert!(text.body.contains("# Execution result with exit code 7"), "{}", text.body);
}
