//! Requests that are cheap to send and costly to answer.

use cutaway_core::protocol::route;
use cutaway_core::workspace::{CompileRequest, Extra, Input, Language};
use rustix::process::Signal;

use crate::support::server::{Server, eventually};

/// A request for the timeline of a module of 1.5 MB, which is dumped before each of 2,000 passes.
fn slow_timeline() -> CompileRequest {
    const COUNT: usize = 30_000;
    let decorations: String =
        (0..COUNT).map(|k| format!("OpDecorate %cell Location {k}\n")).collect();
    let stores = "OpStore %cell %one\n".repeat(COUNT);
    let module = format!(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %main \"main\"\n{decorations}
         %void = OpTypeVoid\n%signature = OpTypeFunction %void
         %word = OpTypeInt 32 0\n%one = OpConstant %word 1
         %pointer = OpTypePointer Private %word\n%cell = OpVariable %pointer Private
         %main = OpFunction %void None %signature\n%start = OpLabel
         {stores}OpReturn\nOpFunctionEnd\n"
    );
    let flags = format!("--skip-validation{}", " --unify-const".repeat(2000));
    let input = Input::new(Language::Spirv, module, flags);
    Extra::named("passes ir main").unwrap().request(&input)
}

#[test]
fn a_slow_timeline_ends_when_its_client_leaves() {
    let server = Server::with(&[("compile_seconds", "600")]);
    let client = server.start_compiling(&slow_timeline());
    eventually(|| server.compiler_processes() > 1);
    drop(client);
    eventually(|| server.compiler_processes() == 0 && server.jobs().is_empty());
    assert_eq!(server.metric("cutaway_compiles_total{outcome=\"cancelled\"}"), 1);
    server.assert_stayed_small();
}

#[test]
fn a_slow_timeline_ends_at_the_time_limit() {
    let server = Server::with(&[("compile_seconds", "2")]);
    let answer = server.compile(&slow_timeline());
    assert!(format!("{answer:?}").contains("time limit of 2 s"));
    eventually(|| server.compiler_processes() == 0 && server.jobs().is_empty());
    server.assert_stayed_small();
}

#[test]
fn a_slow_timeline_does_not_outlast_a_second_signal() {
    let mut server = Server::with(&[("compile_seconds", "600")]);
    let _client = server.start_compiling(&slow_timeline());
    eventually(|| server.compiler_processes() > 1);
    server.signal(Signal::TERM);
    eventually(|| server.log().contains("stopping"));
    server.signal(Signal::TERM);
    eventually(|| server.compiler_processes() == 0);
    assert!(server.wait().success());
}

#[test]
fn json_of_many_small_values_is_refused_unread() {
    let server = Server::start();
    let items = |item: &str| vec![item; 7_000_000 / (item.len() + 1)].join(",");
    let (objects, strings) = (items(r#"{"":0}"#), items(r#""""#));
    let made = format!(
        r#"{{"compiler":{{"id":"","name":"","version":""}},"succeeded":true,"commands":[{strings}]}}"#
    );
    let input = r#"{"language":"c","files":[]}"#;
    for (path, body) in [
        (
            "api/compiler/c/compile",
            format!(r#"{{"source":"","options":{{"filters":{{"a":[{objects}]}}}}}}"#),
        ),
        (route::LINKS, format!(r#"{{"version":1,"input":{input},"compilation":{made}}}"#)),
    ] {
        server.post(path, &body).assert_refused(413, "JSON values");
    }
    server.assert_stayed_small();
}
