//! Compiler Explorer's API, as its clients use it.

use std::fs;
use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};
use cutaway_core::protocol::MADE_HERE;
use cutaway_core::workspace::{Language, Workspace};
use miniz_oxide::deflate::compress_to_vec_zlib;
use serde_json::{Value, json};

use crate::support::finish;
use crate::support::server::Server;

const SQUARE: &str = "int square(int n) {\n  return n * n;\n}\n";
const JSON: &[(&str, &str)] =
    &[("accept", "application/json"), ("content-type", "application/json")];

fn default_compiler(server: &Server, language: &str) -> String {
    let languages: Vec<Value> = server.send("api/languages", JSON, None).json();
    languages.iter().find(|it| it["id"] == language).unwrap()["defaultCompiler"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn the_lists_come_as_json_or_as_text() {
    let server = Server::start();
    let id = default_compiler(&server, "c++");
    let compilers: Vec<Value> = server.send("api/compilers/c++", JSON, None).json();
    assert!(compilers[0]["id"] == id && compilers.iter().all(|it| it["lang"] == "c++"));
    assert!(
        server
            .get("api/compilers")
            .body
            .lines()
            .any(|line| line.starts_with(&id) && line.contains(" | clang "))
    );
    assert_eq!(server.get("api/libraries/c++").body, "[]");
}

#[test]
fn json_gives_filtered_assembly_with_source_lines() {
    let server = Server::start();
    let path = format!("api/compiler/{}/compile", default_compiler(&server, "c++"));
    let compile = |source: &str| -> Value {
        let request =
            json!({"source": source, "options": {"userArguments": "-O2 --target=x86_64-linux"}});
        server.send(&path, JSON, Some(&request.to_string())).json()
    };
    let answer = compile(SQUARE);
    assert!(answer["asm"][0]["text"].as_str().unwrap().starts_with("square(int):"), "{answer}");
    let multiply = answer["asm"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["text"] == "        imul    eax, edi");
    assert_eq!(multiply.unwrap()["source"], json!({"file": null, "line": 2}), "{answer}");

    let failed = compile("\nint x = y;");
    assert_eq!((&failed["code"], &failed["stderr"][0]["tag"]["line"]), (&json!(1), &json!(2)));
}

#[test]
fn plain_text_takes_its_options_from_the_address() {
    let server = Server::start();
    let path = format!(
        "api/compiler/{}/compile?options=-O2+--target%3Dx86_64-linux",
        default_compiler(&server, "c")
    );
    let text = |filters: &str| server.send(&format!("{path}{filters}"), &[], Some(SQUARE)).body;
    assert!(text("").contains("imul    eax, edi") && !text("").contains(".cfi_"));
    assert!(
        text("&filters=labels").contains("imull   %edi, %eax")
            && text("&removeFilters=directives").contains(".cfi_")
    );
    assert_eq!(server.send("api/compiler/g132/compile", &[], Some("")).status, 404);
}

#[test]
fn a_client_state_opens_without_being_stored() {
    let server = Server::start();
    let state = json!({"sessions": [{"id": 1, "language": "c", "source": "int a = 1 ??>~~~?;", "compilers": [{"id": "cg132", "options": "-O2"}]}]}).to_string();
    let packed = |bytes: &[u8]| BASE64_URL_SAFE.encode(compress_to_vec_zlib(bytes, 6));
    for encoded in [BASE64_STANDARD.encode(&state), packed(state.as_bytes())] {
        let reply = server.get(&format!("clientstate/{encoded}"));
        let input = Workspace::from_fragment(reply.header("location").strip_prefix("/#").unwrap())
            .unwrap()
            .input;
        assert_eq!(
            (input.language, input.flags.as_str(), input.compiler),
            (Language::C, "-O2", None)
        );
    }
    server
        .get(&format!("clientstate/{}", packed(&[b' '; 2 << 20])))
        .assert_refused(400, "more than 1 MB");
}

/// `cargo xtask test` installs the package there.
#[test]
fn cexpl_compiles_and_makes_a_link_that_opens() {
    let packages = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    let server = Server::start();
    let source = server.path("square.c");
    fs::write(&source, SQUARE).unwrap();
    let mut cexpl = Command::new("python3");
    cexpl.env("PYTHONPATH", packages).env("NO_PROXY", "*").args([
        "-m",
        "cexpl",
        "-H",
        server.url.trim_end_matches('/'),
    ]);
    let ran = finish(
        cexpl.args(["--cflags=-O2", "--link", "--compare", "--verbose", "--exec"]).arg(source),
        b"",
    );
    assert!(
        ran.status == 0 && ran.stdout.contains("square:") && ran.stdout.contains("2 return n * n;"),
        "{ran:?}"
    );

    let url = ran.stdout.lines().find_map(|line| line.strip_prefix("URL: ")).unwrap();
    let id = url.strip_prefix(&format!("{}z/", server.url)).unwrap();
    let link = server.link(id);
    let compilation = Workspace::from_json(&link.body).unwrap().compilation.unwrap();
    assert!(
        compilation.output("ir").unwrap().text.contains("@square")
            && link.header(MADE_HERE) == "true"
    );
    let state: Value = server.get(&format!("api/shortlinkinfo/{id}")).json();
    let compiler = json!({"id": default_compiler(&server, "c"), "options": "-O2"});
    assert_eq!(
        state,
        json!({"sessions": [{"id": 1, "language": "c", "source": SQUARE, "compilers": [compiler]}]})
    );
}
