//! Finding a timeline's bars by the names that `opt` has for their passes, and which bars are named.

use std::process::Command;

use cutaway_core::protocol::route;
use cutaway_core::session::Request;
use cutaway_core::session::passes::{Bar, Follow, labels};
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{Compilation, CompileRequest, Input, Language, ModuleId, Want};

use crate::overlays::open;
use crate::support::server::Server;
use crate::support::{build_with_llvm, finish};

/// How the names start of the passes that change no IR, and so never have a bar.
const OBSERVERS: [&str; 5] = ["dot-", "view-", "print-", "verify", "extra-"];

#[test]
fn each_name_that_opt_takes_finds_its_pass() {
    let oracle = build_with_llvm("llvm/pass_names.cpp", &["-Wall", "-Werror"]);
    let listed = finish(&mut Command::new(oracle), b"").stdout;
    let mut passes = Vec::from_iter(listed.lines().filter_map(|line| line.split_once(' ')));
    passes.retain(|(name, _)| !OBSERVERS.iter().any(|start| name.starts_with(start)));
    assert!(passes.len() > 200 && passes.contains(&("mem2reg", "PromotePass")));
    passes.retain(|&(name, class)| !Bar { name: class.into(), ..Bar::default() }.matches(name));
    assert_eq!(passes, []);
}

/// The vectoriser and the unroller change `choose` too, but only to simplify its loops.
#[test]
fn a_landmark_is_named_only_where_its_pass_did_its_work() {
    let server = Server::start();
    let flags = "--target=x86_64-linux -O3 -march=x86-64-v3";
    let input = Input::new(Language::C, include_str!("../copies/loops.c"), flags);
    let text = |want| {
        let request = CompileRequest::new(input.clone(), want).to_json();
        server.post(route::COMPILE, &request).json::<Compilation>().outputs.remove(0).text
    };
    let mut session = open(&text(Want::Module(ModuleId::default())));
    let late = ["inlining", "unswitching", "vectorising", "unrolling"];
    for (function, expected) in [
        ("shift", &["vectorising", "unrolling"][..]),
        ("mix", &["unrolling"]),
        ("choose", &["unswitching"]),
        ("twice", &["inlining"]),
    ] {
        let (module, function) = (ModuleId::default(), function.to_owned());
        let recorded =
            Some(text(Want::Timeline { module, function: function.clone(), machine: false }));
        let follow = Follow { function, recorded, stop: None, selection: Selection::default() };
        let bars = follow.answer(&mut session).unwrap().0.bars;
        let named = labels(&bars, 400.0).into_iter().map(|label| label.text);
        assert_eq!(Vec::from_iter(named.filter(|text| late.contains(text))), expected);
        assert!(bars.iter().any(|bar| bar.is_housekeeping));
    }
}
