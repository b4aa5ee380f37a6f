//! The requests of compiler-explorer.el (0.6.1) and compiler-explorer.nvim, in their order. Each
//! field that they read is held to the type that they need.

use serde_json::{Value, json};

use crate::support::server::Server;

const JSON: &[(&str, &str)] =
    &[("accept", "application/json"), ("content-type", "application/json")];

/// The web app has its examples at the same paths as this folder.
fn server() -> Server {
    Server::with(&[("web", concat!(env!("CARGO_MANIFEST_DIR"), "/../static"))])
}

/// Both clients stop at any other status than 200, and Neovim's reads only a body's first line.
#[track_caller]
fn ask(server: &Server, path: &str, body: Option<Value>) -> Value {
    let reply = server.send(path, JSON, body.map(|it| it.to_string()).as_deref());
    assert_eq!((reply.status, reply.body.lines().count()), (200, 1), "{path}: {}", reply.body);
    reply.json()
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn emacs_starts_a_session_in_each_language() {
    let server = server();
    let languages = ask(&server, "api/languages?fields=id%2Cname%2Cextensions%2Cexample", None);
    let compilers = ask(&server, "api/compilers?fields=id%2Clang%2Cname%2CgroupName", None);
    let examples = ask(&server, "source/builtin/list", None);
    assert_eq!(list(&languages).len(), 5);
    for language in list(&languages) {
        let id = text(&language["id"]);
        assert!(text(&language["extensions"][0]).starts_with('.'));
        assert_eq!(ask(&server, &format!("api/libraries/{id}"), None), json!([]));
        assert_eq!(ask(&server, &format!("api/tools/{id}"), None), json!([]));

        let is_default = |it: &&Value| it["id"] == language["defaultCompiler"] && it["lang"] == id;
        let compiler = list(&compilers).iter().find(is_default).unwrap();
        assert!(compiler["supportsIntel"] == true && compiler["supportsDemangle"] == true);
        assert!(compiler["disabledFilters"].is_array());
        assert_eq!(compiler["supportsExecute"], !["cuda", "hip"].contains(&id));
        assert_eq!(compiler["groupName"], if id == "rust" { "rustc" } else { "clang" });

        let example = list(&examples).iter().find(|it| it["lang"] == id).unwrap();
        assert!(!text(&example["name"]).is_empty());
        let loaded = format!("source/builtin/load/{id}/{}", text(&example["file"]));
        for source in [&language["example"], &ask(&server, &loaded, None)["file"]] {
            let options = json!({
                "userArguments": "",
                "executeParameters": {"args": "", "stdin": ""},
                "compilerOptions": {"skipAsm": false, "executorRequest": false},
                "filters": {"commentOnly": true, "demangle": true, "intel": true, "labels": true},
                "tools": [],
                "libraries": [],
            });
            let request =
                json!({"source": source, "options": options, "allowStoreCodeDebug": false});
            let path = format!("api/compiler/{}/compile", text(&compiler["id"]));
            let answer = ask(&server, &path, Some(request));
            assert!(answer["code"] == 0 && answer["stdout"].is_array(), "{answer}");
            let is_linked = |line: &Value| line["source"].get("file") == Some(&Value::Null);
            assert!(list(&answer["asm"]).iter().any(is_linked), "{answer}");
        }
    }
    server.get("source/builtin/load/c/index").assert_refused(404, "no such example");
}

#[test]
fn emacs_restores_the_session_of_a_link_that_it_made() {
    let server = server();
    let id = &ask(&server, "api/compilers/c", None)[0]["id"];
    let compiler =
        json!({"id": id, "libs": [], "tools": [], "options": "-O1", "filters": {"intel": true}});
    let session = json!({
        "id": 1, "language": "c", "source": "int a;", "compilers": [compiler],
        "executors": [{"arguments": "", "compiler": compiler, "stdin": ""}],
    });
    let made = ask(&server, "api/shortener", Some(json!({"sessions": [session]})));
    let (_, link) = text(&made["url"]).split_once("/z/").unwrap();
    let restored = &ask(&server, &format!("api/shortlinkinfo/{link}"), None)["sessions"][0];
    for field in ["/language", "/source", "/compilers/0/id", "/compilers/0/options"] {
        assert_eq!(restored.pointer(field), session.pointer(field));
    }
}

#[test]
fn neovim_finds_the_line_of_each_label() {
    let server = server();
    let id = &ask(&server, "api/compilers/c++", None)[0]["id"];
    let options = json!({
        "userArguments": "-O1 --target=x86_64-linux",
        "compilerOptions": {"produceCfg": false, "produceGccDump": []},
        "filters": {"binary": false, "execute": false, "libraryCode": true, "trim": false},
        "libraries": {},
        "tools": {},
    });
    let source = "void tick();\nvoid wait(int n) { while (n--) tick(); }";
    let request = json!({"source": source, "compiler": id, "lang": "", "options": options});
    let answer = ask(&server, &format!("api/compiler/{}/compile", text(id)), Some(request));

    let lines = Vec::from_iter(list(&answer["asm"]).iter().map(|line| text(&line["text"])));
    let jumps = lines.iter().filter(|line| line.trim_start().starts_with('j'));
    let targets = Vec::from_iter(jumps.filter_map(|line| line.split_whitespace().nth(1)));
    assert!(!targets.is_empty(), "{answer}");
    for label in targets.into_iter().chain(["wait(int)"]) {
        let line = answer["labelDefinitions"][label].as_u64().unwrap() as usize;
        assert!(lines[line - 1].starts_with(&format!("{label}:")), "{answer}");
    }
    assert_eq!(ask(&server, "api/formats", None), json!([]));
    server.send("api/asm/amd64/mov", JSON, None).assert_refused(404, "nothing");
}
