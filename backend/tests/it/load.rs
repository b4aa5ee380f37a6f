//! The cache, the queue and the end of the server's life, with real compiles.

use std::io::Read;
use std::thread;

use cutaway_core::workspace::{Extra, Input, Language};
use rustix::process::Signal;

use crate::support::server::{Server, eventually};

/// An input that takes as long as it is allowed to, in little memory.
pub fn endless(comment: &str) -> Input {
    let source = format!(
        "// {comment}\nconstexpr int f() {{ for (long i = 0; i >= 0; i++); return 0; }}\nint x[f()];"
    );
    Input::new(Language::Cpp, source, "-fconstexpr-steps=2000000000")
}

fn small(n: usize) -> Input {
    Input::new(Language::C, format!("int x = {n};"), "")
}

fn outcomes(server: &Server, outcome: &str) -> u64 {
    server.metric(&format!("cutaway_compiles_total{{outcome=\"{outcome}\"}}"))
}

fn waiting(server: &Server) -> u64 {
    server.metric("cutaway_compiles_waiting")
}

#[test]
fn identical_compiles_run_once() {
    let server = Server::with(&[("workers", "1")]);
    let blocker = server.start_compiling(&endless(""));
    eventually(|| server.metric("cutaway_compiles_running") == 1);
    thread::scope(|scope| {
        let clients = [(); 5].map(|()| scope.spawn(|| server.compile(&small(1))));
        eventually(|| outcomes(&server, "joined") == 4);
        drop(blocker);
        assert!(clients.map(|client| client.join().unwrap().succeeded).iter().all(|&ok| ok));
    });
    server.compile(&small(1));
    assert_eq!(["ran", "cached"].map(|outcome| outcomes(&server, outcome)), [1, 1]);
}

#[test]
fn the_cache_is_bounded_in_bytes() {
    let server = Server::with(&[("cache_mb", "1")]);
    let large =
        |n| Input::new(Language::C, format!("char s[] = \"{n}{}\";", "x".repeat(400_000)), "");
    for n in [0, 1, 2, 2, 0] {
        server.compile(&large(n));
        assert!((1..=1 << 20).contains(&server.metric("cutaway_cache_bytes")));
    }
    assert_eq!(["ran", "cached"].map(|outcome| outcomes(&server, outcome)), [4, 1]);
}

#[test]
fn a_compile_is_cancelled_when_its_last_client_leaves() {
    let server = Server::with(&[("compile_seconds", "600")]);
    let [first, second] = [(); 2].map(|()| server.start_compiling(&endless("")));
    eventually(|| outcomes(&server, "joined") == 1 && server.compiler_processes() > 0);
    drop(first);
    assert_eq!(outcomes(&server, "cancelled"), 0);
    drop(second);
    eventually(|| server.compiler_processes() == 0 && server.jobs().is_empty());
    assert_eq!(outcomes(&server, "cancelled"), 1);
}

#[test]
fn a_full_queue_says_when_to_try_again() {
    let server = Server::with(&[
        ("workers", "1"),
        ("queue", "4"),
        ("trusted_proxies", "1"),
        ("queue_seconds", "600"),
        ("compile_seconds", "600"),
    ]);
    let ours: Vec<_> = (0..4).map(|n| server.start_compiling(&endless(&n.to_string()))).collect();
    eventually(|| waiting(&server) == 3);
    let from = |address, n| {
        let body = serde_json::to_string(&small(n)).unwrap();
        server.send("api/v1/compile", &[("x-forwarded-for", address)], Some(&body))
    };
    let too_many = from("127.0.0.1", 0);
    thread::scope(|scope| {
        let other = scope.spawn(|| from("192.0.2.1", 1));
        eventually(|| waiting(&server) == 4);
        let refusals = [too_many, from("192.0.2.2", 2)]
            .map(|it| (it.status, it.header("retry-after").to_owned()));
        assert_eq!(refusals, [(429, "2".into()), (503, "2".into())]);
        drop(ours);
        assert_eq!(other.join().unwrap().status, 200);
    });
}

#[test]
fn stopping_answers_the_compile_in_progress_and_turns_away_the_queue() {
    let mut server = Server::with(&[("workers", "1"), ("compile_seconds", "4")]);
    let running = server.start_compiling(&endless("first"));
    eventually(|| server.metric("cutaway_compiles_running") == 1);
    let queued = server.start_compiling(&endless("second"));
    eventually(|| waiting(&server) == 1);
    server.signal(Signal::TERM);
    for (mut connection, status) in [(running, "200"), (queued, "503")] {
        let mut reply = String::new();
        connection.read_to_string(&mut reply).unwrap();
        assert_eq!(reply.split(' ').nth(1), Some(status), "{reply}");
    }
    assert!(server.wait().success() && server.jobs().is_empty());
}

#[test]
fn a_second_signal_ends_the_server_and_its_jobs() {
    let mut server = Server::with(&[("compile_seconds", "200")]);
    let timeline = Extra::named("passes ir f").unwrap().request(&endless("timeline"));
    let _running = server.start_compiling(&timeline);
    eventually(|| server.compiler_processes() == 2);
    server.signal(Signal::TERM);
    eventually(|| server.log().contains("stopping"));
    server.signal(Signal::TERM);
    assert!(server.wait().success());
    eventually(|| server.compiler_processes() == 0);
}

#[test]
fn compilers_die_with_a_server_that_is_killed() {
    let server = Server::with(&[("compile_seconds", "200")]);
    let _running = server.start_compiling(&endless("killed"));
    eventually(|| server.compiler_processes() == 2);
    server.signal(Signal::KILL);
    eventually(|| server.compiler_processes() == 0);
}
