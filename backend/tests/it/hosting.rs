//! The server as browsers, proxies and operators meet it. None of this needs a compiler.

use std::fs;

use cutaway_core::protocol::route;
use cutaway_core::workspace::{File, Input, Language, Workspace};
use rustix::process::Signal;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::server::{Server, sqlite};
use crate::support::{cutaway, finish, run};

fn document() -> String {
    Workspace::new(Input::new(Language::Llvm, "", "")).to_json()
}

/// A server for the real index page and one script.
fn with_site(settings: &[(&str, &str)]) -> (Server, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let site = folder.path().join("site");
    fs::create_dir(&site).unwrap();
    let index = include_str!("../../../static/index.html");
    for (name, text) in
        [("index.html", index), ("a.js", "plain"), ("a.js.br", "brotli"), ("../secret", "")]
    {
        fs::write(site.join(name), text).unwrap();
    }
    (Server::with(&[settings, &[("web", site.to_str().unwrap())]].concat()), folder)
}

#[test]
fn files_come_precompressed_and_are_not_sent_twice() {
    let (server, _site) = with_site(&[]);
    let accepting = |encodings| server.send("a.js", &[("accept-encoding", encodings)], None);
    let compressed = accepting("gzip, br");
    assert_eq!([&compressed.body, compressed.header("content-encoding")], ["brotli", "br"]);
    let plain = accepting("gzip, br;q=0");
    assert_eq!([&plain.body, plain.header("content-type")], ["plain", "text/javascript"]);
    assert_eq!(server.send("a.js", &[("if-none-match", plain.header("etag"))], None).status, 304);
    assert_eq!(
        ["../secret", "%2e%2e/secret", "b.js"].map(|path| server.get(path).status),
        [404; 3]
    );
}

#[test]
fn a_links_page_has_a_preview_in_which_markup_stays_text() {
    let (server, _site) = with_site(&[]);
    let markup = "\"></title><script>alert(1)</script>";
    let mut workspace = Workspace::new(Input::new(Language::C, "", markup));
    workspace.input.files = vec![File::new(markup, format!("int x;\n{markup}"))];
    workspace.focus.function = Some("scale".into());
    let page = server.get(&format!("z/{}", server.share(&workspace).id));
    for part in [
        "<base href=\"../\">",
        "<title>scale in &#34;&#62;",
        "og:description\" content=\"int x; &#34;",
    ] {
        assert!(page.body.contains(part), "{}", page.body);
    }
    assert!(!page.body.contains("<script>") && page.body.matches("</title>").count() == 1);
    server.get("z/missing").assert_refused(404, "<base href");
}

#[test]
fn the_policy_is_strict_and_only_an_embed_can_be_framed() {
    let (server, _site) = with_site(&[]);
    let policy = |path| server.get(path).header("content-security-policy").to_owned();
    assert!(policy("").starts_with("default-src 'none'") && !policy("").contains("'unsafe-"));
    assert_eq!(
        ["", "z/a", "?embed", "z/a?embed"].map(|path| policy(path).contains("frame-ancestors")),
        [true, true, false, false]
    );
}

#[test]
fn other_sites_cannot_drive_a_local_server() {
    let server = Server::start();
    let share = |header| server.send(route::LINKS, &[header], Some(&document())).status;
    for header in [
        ("origin", "https://other.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("host", "rebound.example"),
    ] {
        assert_eq!(share(header), 403, "{header:?}");
    }
    assert_eq!(server.send(route::SERVER, &[("host", "localhost.example")], None).status, 403);
    for header in [
        ("origin", server.url.trim_end_matches('/')),
        ("sec-fetch-site", "same-origin"),
        ("host", "localhost:80"),
    ] {
        assert_eq!(share(header), 200, "{header:?}");
    }
    assert_eq!(server.get(route::SERVER).header("access-control-allow-origin"), "");
}

#[test]
fn it_works_under_a_base_path_behind_a_proxy() {
    let (mut server, _site) = with_site(&[
        ("base_path", "tools/cutaway/"),
        ("public_url", "https://uni.example/tools/cutaway/"),
    ]);
    assert!(server.url.ends_with("/tools/cutaway/") && server.get("").body.contains("<title>"));
    let headers = [("host", "uni.example"), ("origin", "https://uni.example")];
    let state = r#"{"sessions":[{"language":"llvm","source":""}]}"#;
    let short: Value = server.send("api/shortener", &headers, Some(state)).json();
    let path =
        short["url"].as_str().unwrap().strip_prefix("https://uni.example/tools/cutaway/").unwrap();
    assert_eq!(server.get(path).status, 200);

    server.url = format!("http://{}/", server.address());
    assert_eq!(server.get("tools/cutaway?embed").header("location"), "/tools/cutaway/?embed");
    assert_eq!(
        ["healthz", "a.js", "tools/cutaway2/"].map(|path| server.get(path).status),
        [200, 404, 404]
    );
}

#[test]
fn rates_follow_the_proxys_header_only_when_told_to() {
    let statuses = |proxies, forwarded: [&str; 3]| {
        let server = Server::with(&[("links_per_minute", "1"), ("trusted_proxies", proxies)]);
        forwarded.map(|hops| {
            let reply = server.send(route::LINKS, &[("x-forwarded-for", hops)], Some(&document()));
            assert_eq!(reply.status == 429, reply.header("retry-after").parse::<u32>().is_ok());
            reply.status
        })
    };
    assert_eq!(statuses("0", ["192.0.2.1", "192.0.2.2", "192.0.2.3"]), [200, 429, 429]);
    assert_eq!(statuses("1", ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"]), [200, 200, 429]);
    assert_eq!(statuses("1", ["2001:db8::1", "2001:db8::2", "2001:db8:1::1"]), [200, 429, 200]);
}

#[test]
fn requests_are_logged_and_counted_and_a_signal_ends_it_well() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("cutaway.toml");
    fs::write(&config, "\u{feff}log_format = 'json'\r\n").unwrap();
    let mut server = Server::with(&[("config", config.to_str().unwrap())]);
    server.post(route::LINKS, &document());
    assert_eq!(server.metric(r#"cutaway_requests_total{route="/api/v1/links",status="200"}"#), 1);
    server.signal(Signal::TERM);
    assert!(server.wait().success());
    let lines: Vec<Value> =
        server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["route"] == "/api/v1/links" && line["status"] == 200));
}

#[test]
fn wrong_settings_are_named() {
    let ran = run(&["serve", "--config", "/dev/stdin"], "queue = 1\nwrokers = 2");
    assert!(
        ran.status == 1 && ran.stderr.contains("line 2") && ran.stderr.contains("wrokers"),
        "{ran:?}"
    );
    assert_eq!(run(&["serve", "--database", "mysql://x"], "").status, 2);
    assert_eq!(run(&["open", "-", "--listen", "192.0.2.1:0"], "").status, 2);
}

#[test]
fn every_described_route_exists_and_every_type_is_described() {
    let server = Server::start();
    let reply = server.get("api/openapi.json");
    let api: Value = reply.json();
    let paths = api["paths"].as_object().unwrap();
    assert!(
        [route::SERVER, route::COMPILE, route::LINKS, route::OPENED]
            .iter()
            .all(|it| paths.contains_key(&format!("/{it}")))
    );
    for (path, methods) in paths {
        let reply =
            server.send(&path[1..].replace(['{', '}'], ""), &[], methods.get("post").map(|_| "{}"));
        assert!(reply.status != 405 && !reply.body.contains("nothing at this address"), "{path}");
    }
    for reference in reply.body.split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(api["components"]["schemas"].get(name).is_some(), "{name}");
    }
}

#[test]
fn doctor_says_how_to_get_what_is_missing() {
    let empty = tempfile::tempdir().unwrap();
    let ran = finish(cutaway().arg("doctor").env_clear().env("HOME", empty.path()), b"");
    assert_eq!(ran.status, 1);
    assert!(
        ran.stdout.contains("`clang` is not installed") && ran.stdout.contains(" clangxx=2"),
        "{ran:?}"
    );
}

/// Takes Landlock from this test's thread, and so from the programs that it starts.
#[test]
fn without_a_sandbox_only_this_machine_is_served() {
    let landlock = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let missing = SeccompAction::Errno(libc::ENOSYS as u32);
    let arch = std::env::consts::ARCH.try_into().unwrap();
    let filter: BpfProgram = SeccompFilter::new(landlock, SeccompAction::Allow, missing, arch)
        .unwrap()
        .try_into()
        .unwrap();
    let test = move || {
        seccompiler::apply_filter(&filter).unwrap();
        let folder = tempfile::tempdir().unwrap();
        // No machine has this address, so getting as far as binding it opens nothing.
        let public = ["serve", "--listen", "192.0.2.1:0", "--database", &sqlite(folder.path())];
        let refused = run(&public, "");
        assert!(
            refused.status == 1 && refused.stderr.contains("cannot be sandboxed"),
            "{refused:?}"
        );
        assert!(
            run(&[&public[..], &["--allow-unsandboxed"]].concat(), "")
                .stderr
                .contains("cannot listen on")
        );
        assert!(Server::start().log().contains("compilers are not sandboxed"));
    };
    std::thread::spawn(test).join().unwrap();
}
