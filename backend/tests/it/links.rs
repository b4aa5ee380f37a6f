//! Short links. Each scenario runs on SQLite, and with the toolchain on PostgreSQL too.

use std::fs;
use std::path::Path;

use cutaway_core::protocol::{MADE_HERE, NewLink, route};
use cutaway_core::text::Span;
use cutaway_core::workspace::{Input, Language, OutputKind, Workspace};
use rustix::process::Signal;

use crate::support::run;
use crate::support::server::{Reply, Server, sqlite};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples");

fn workspace(text: &str) -> Workspace {
    Workspace::new(Input::new(Language::Llvm, text, ""))
}

/// A workspace whose compiler is installed nowhere.
fn sample() -> Workspace {
    Workspace::from_json(&fs::read_to_string(format!("{SAMPLES}/v1.json")).unwrap()).unwrap()
}

fn serve(database: &str) -> Server {
    Server::with(&[("database", database), ("links_per_minute", "1000000")])
}

macro_rules! on_both_databases {
    ($($scenario:ident),*) => {
        mod on_sqlite {$(
            #[test]
            fn $scenario() {
                let folder = tempfile::Builder::new().prefix("a b%41?").tempdir().unwrap();
                super::$scenario(&super::sqlite(folder.path()));
            }
        )*}
        #[cfg(feature = "toolchain-tests")]
        mod on_postgres {$(
            #[test]
            fn $scenario() {
                super::$scenario(&crate::support::postgres::Postgres::new().url());
            }
        )*}
    };
}

on_both_databases!(
    a_link_outlasts_its_server,
    two_replicas_serve_each_others_links,
    links_are_exported_deleted_and_imported,
    a_database_at_its_limit_takes_no_new_link,
    no_acknowledged_link_is_lost_over_twenty_kills
);

fn a_link_outlasts_its_server(database: &str) {
    let awkward = workspace("'); DROP TABLE links; -- \0 \u{1f600}\r\n");
    let id = serve(database).share(&awkward).id;
    let server = serve(database);
    assert_eq!(server.link(&id).body, awkward.to_json());
    assert_eq!(server.share(&awkward).id, id);
    for wrong in [&id[1..], "aaaaaaaaaaaaaaaa", "%00"] {
        server.link(wrong).assert_refused(404, "no such link");
    }
}

fn two_replicas_serve_each_others_links(database: &str) {
    let (one, other) = (serve(database), serve(database));
    for (writer, reader, text) in [(&one, &other, "a"), (&other, &one, "b")] {
        assert_eq!(reader.link(&writer.share(&workspace(text)).id).body, workspace(text).to_json());
    }
}

fn links_are_exported_deleted_and_imported(database: &str) {
    let links = |args: &[&str], stdin: &str| {
        run(&[&["links", "--database", database], args].concat(), stdin)
    };
    let server = serve(database);
    let ids: Vec<_> = (0..40).map(|n| server.share(&workspace(&n.to_string())).id).collect();
    let export = links(&["export"], "").stdout;
    assert_eq!(export.lines().count(), 40);

    assert_eq!(
        links(&["delete", &ids[0], &format!("{}z/{}?embed", server.url, ids[1])], "").status,
        0
    );
    assert_eq!([0, 1, 2].map(|n| server.link(&ids[n]).status), [404, 404, 200]);
    assert_eq!(links(&["delete", &ids[0]], "").status, 1);

    let as_saved_on_windows = format!("\u{feff}{}", export.replace('\n', "\r\n"));
    assert_eq!(links(&["import", "-"], &as_saved_on_windows).status, 0);
    assert_eq!(
        [0, 2].map(|n| server.link(&ids[n]).header(MADE_HERE).to_owned()),
        ["false", "true"]
    );
    assert_eq!(links(&["import", "--trust", "-"], &export).status, 0);
    assert_eq!(links(&["export"], "").stdout.matches("\"made_here\":true").count(), 40);

    let forged = links(&["import", "-"], &export.replace("example.ll", "forged.ll"));
    assert!(forged.status == 1 && forged.stderr.contains("<stdin>:1"), "{forged:?}");
}

/// Stores links of 100 KB, which do not compress, until one is refused. Returns the refusal.
fn fill(server: &Server) -> Reply {
    let mut state = 1_u64;
    let mut letter = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        char::from(b'a' + (state >> 60) as u8)
    };
    let mut text = || (0..100_000).map(|_| letter()).collect::<String>();
    let mut replies = (0..40).map(|_| server.post(route::LINKS, &workspace(&text()).to_json()));
    replies.find(|reply| reply.status != 200).unwrap()
}

fn a_database_at_its_limit_takes_no_new_link(database: &str) {
    let server = Server::with(&[("database", database), ("database_mb", "1")]);
    let old = workspace(&"a".repeat(200_000));
    let id = server.share(&old).id;
    fill(&server).assert_refused(507, "its limit of 1 MB");
    assert_eq!((server.link(&id).status, server.share(&old).id), (200, id));
    let kept = run(&["links", "export", "--database", database], "").stdout.lines().count();
    assert!((7..=11).contains(&kept), "{kept}");
}

fn no_acknowledged_link_is_lost_over_twenty_kills(database: &str) {
    let mut acknowledged = Vec::new();
    for round in 0..20 {
        let server = serve(database);
        let (stored, results) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            for writer in 0..3 {
                let (server, stored) = (&server, stored.clone());
                scope.spawn(move || {
                    for n in 0.. {
                        let document = workspace(&format!("{round} {writer} {n}")).to_json();
                        let Ok(reply) = server.try_send(route::LINKS, &[], Some(&document)) else {
                            break;
                        };
                        stored.send((reply.json::<NewLink>().id, document)).unwrap();
                    }
                });
            }
            drop(stored);
            acknowledged.extend(results.iter().take(round + 1));
            server.signal(Signal::KILL);
        });
        acknowledged.extend(results);
    }
    let server = serve(database);
    assert!(acknowledged.len() >= 210);
    for (id, document) in acknowledged {
        assert_eq!(server.link(&id).body, document);
    }
}

#[test]
fn outputs_from_elsewhere_are_kept_and_marked() {
    let server = Server::start();
    let link = server.share(&sample());
    let reply = server.link(&link.id);
    assert_eq!((link.made_here, reply.header(MADE_HERE)), (false, "false"));
    assert_eq!(Workspace::from_json(&reply.body).unwrap(), sample());
}

#[test]
fn what_is_not_a_workspace_is_refused() {
    let server = Server::with(&[("request_mb", "1")]);
    server.post(route::LINKS, "{\"version\":1,").assert_refused(400, "line 1");
    server.post(route::LINKS, "{\"version\":99}").assert_refused(400, "newer Cutaway");
    server
        .post(route::LINKS, &workspace(&"x".repeat(1 << 20)).to_json())
        .assert_refused(413, "at most 1 MB");
}

/// The samples were written by the first release of each version. Never write them again.
#[test]
fn the_samples_of_version_1_still_open() {
    let fragment = fs::read_to_string(format!("{SAMPLES}/v1.fragment")).unwrap();
    let opened = Workspace::from_fragment(fragment.trim()).unwrap();
    assert_eq!(opened, sample());
    let Workspace { input, compilation, focus, .. } = opened;
    assert_eq!((input.language, input.flags.as_str(), input.files.len()), (Language::C, "-O1", 2));
    assert_eq!(*input.files[1].bytes().unwrap(), [0, 255]);
    let compilation = compilation.unwrap();
    let ir = compilation.outputs_of(OutputKind::Ir).next().unwrap();
    assert_eq!(
        focus.selection.iter().map(|&span| Span::of(span, &ir.text)).collect::<Vec<_>>(),
        ["%0 = load i32, ptr %k"]
    );
    assert_eq!((focus.view.as_str(), focus.function.as_deref()), ("graph", Some("get")));

    let folder = tempfile::tempdir().unwrap();
    fs::copy(Path::new(SAMPLES).join("v1.sqlite"), folder.path().join("links.db")).unwrap();
    let reply = serve(&sqlite(folder.path())).link("upmbjqp6b7youg5k");
    assert_eq!(Workspace::from_json(&reply.body).unwrap(), sample());

    let imported = run(
        &[
            "links",
            "import",
            &format!("{SAMPLES}/v1.jsonl"),
            "--database",
            &sqlite(&folder.path().join("new")),
        ],
        "",
    );
    assert_eq!(imported.stderr, "links imported: 1\n");
}

#[cfg(feature = "toolchain-tests")]
mod with_compilers {
    use super::*;
    use crate::support::postgres::Postgres;
    use crate::support::server::eventually;

    fn source() -> Input {
        Input::new(Language::C, "int one(void) { return 1; }", "-O1")
    }

    #[test]
    fn only_what_our_compiler_gives_is_made_here() {
        let mut honest = Workspace::new(source());
        honest.compilation = Some(Server::start().compile(&source()));
        let forged =
            Workspace::from_json(&honest.to_json().replace("ret i32 1", "ret i32 2")).unwrap();
        // This one has nothing in its cache, like another replica.
        let server = Server::start();
        assert_eq!([&honest, &forged].map(|it| server.share(it).made_here), [true, false]);
    }

    #[test]
    fn compiling_outlasts_an_outage_and_links_come_back() {
        let mut postgres = Postgres::new();
        let server = serve(&postgres.url());
        let id = server.share(&workspace("a")).id;
        postgres.stop();
        let started_meanwhile = serve(&postgres.url());
        let reply = server.post(route::LINKS, &workspace("b").to_json());
        reply.assert_refused(503, "the link database cannot be used");
        assert!(!reply.header("retry-after").is_empty());
        assert!(server.compile(&source()).succeeded && server.get("healthz").status == 200);
        postgres.start();
        eventually(|| server.link(&id).status == 200 && started_meanwhile.link(&id).status == 200);
    }

    /// The disk is a real one of 2 MB, mounted in a user namespace, which needs no privileges.
    #[test]
    fn a_full_disk_is_named_and_compiling_goes_on() {
        let disk = tempfile::tempdir().unwrap();
        let script =
            r#"mount -t tmpfs -o size=2m disk "$1" && exec "$0" serve --listen 127.0.0.1:0"#;
        let mut command = std::process::Command::new("unshare");
        command.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            script,
            env!("CARGO_BIN_EXE_cutaway"),
        ]);
        let server =
            Server::launch(command.arg(disk.path()).env("CUTAWAY_DATABASE", sqlite(disk.path())));
        let ballast = format!("/proc/{}/root{}/ballast", server.pid(), disk.path().display());
        fs::write(&ballast, vec![1; 1 << 20]).unwrap();
        let id = server.share(&workspace("a")).id;

        fill(&server).assert_refused(507, "disk of the link database is full");
        assert!(server.compile(&source()).succeeded && server.link(&id).status == 200);
        fs::remove_file(ballast).unwrap();
        let large = workspace(&"b".repeat(200_000));
        assert_eq!(server.link(&server.share(&large).id).body, large.to_json());
    }
}

#[test]
fn a_link_is_held_to_its_limits_as_it_is_stored() {
    let server = Server::with(&[("request_mb", "1")]);
    let document = |files: usize, outputs: usize| {
        let files = vec![r#"{"name":"a","text":""}"#; files].join(",");
        let output = format!(r#"{{"name":"","label":"","kind":"ir","text":"{:60}"}}"#, "");
        let outputs = vec![output; outputs].join(",");
        let compiler = r#"{"id":"","name":"","version":""}"#;
        let made = format!(r#"{{"compiler":{compiler},"succeeded":true,"outputs":[{outputs}]}}"#);
        format!(
            r#"{{"version":1,"input":{{"language":"c","files":[{files}]}},"compilation":{made}}}"#
        )
    };
    assert_eq!(server.post(route::LINKS, &document(64, 10)).status, 200);
    server.post(route::LINKS, &document(65, 10)).assert_refused(400, "64 files");
    let swelling = document(1, 9_000);
    assert!(swelling.len() < 1 << 20);
    server.post(route::LINKS, &swelling).assert_refused(413, "a link holds 1 MB");
}
