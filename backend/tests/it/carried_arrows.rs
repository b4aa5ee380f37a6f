//! The arrows of carried dependences, judged by the addresses that `opt`'s scalar evolution gives
//! for their ends. The product works those out by itself.

use std::process::Command;

use cutaway_core::formats::llvm::scev::{Evolution, Scev};
use cutaway_core::ir::{Code, Op};
use cutaway_core::protocol::route;
use cutaway_core::session::advice::SetReport;
use cutaway_core::session::graph::ComputeOverlay;
use cutaway_core::session::{Choose, Request, Session};
use cutaway_core::text::Span;
use cutaway_core::view::graph::Arrow;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{Compilation, CompileRequest, Input, Language, ModuleId, Want};

use crate::overlays::{open, output_of};
use crate::support::server::Server;

/// The first functions of the file, each with its distance in iterations and in bytes.
const LOOPS: [(&str, u32, i128); 5] =
    [("near", 3, 12), ("far", 16, 64), ("backward", 5, 40), ("walk", 7, 14), ("strided", 3, 72)];

/// The formula of an access's address, and how many bytes it has.
fn access(code: &Code, evolution: &Evolution, op: Op) -> (Scev, i128) {
    let location = &code.meaning.effects[op].access().unwrap().location;
    let name = code.value_name(location.pointer);
    let (_, formula) = evolution.values.iter().find(|(value, _)| value == name).unwrap();
    (formula.clone().unwrap(), location.size.upper_bound().unwrap().into())
}

/// Whether a load reads some of a store's bytes, within `reach` bytes of the loop's way.
fn meet((store, written): (Scev, i128), (load, read): (Scev, i128), reach: i128) -> bool {
    let Scev::Recurrence { terms, .. } = &load else { panic!("{load}") };
    let (Some(Scev::Constant(lead)), &Scev::Constant(step)) = (load.plus(-1, &store), &terms[1])
    else {
        panic!("{load} and {store} are not a constant apart");
    };
    (0..=1 + reach / step.abs()).any(|trips| (1 - read..written).contains(&(lead + trips * step)))
}

/// The file's IR, and a session that has it and its report.
fn reported(server: &Server, flags: &str) -> (String, Session) {
    let flags = format!("--target=x86_64-linux {flags}");
    let input = Input::new(Language::C, include_str!("../copies/carried.c"), &flags);
    let text = |want| {
        let request = CompileRequest::new(input.clone(), want).to_json();
        server.post(route::COMPILE, &request).json::<Compilation>().outputs.remove(0).text
    };
    let ir = text(Want::Module(ModuleId::default()));
    let mut session = open(&ir);
    SetReport(serde_json::from_str(&text(Want::Advice(ModuleId::default()))).unwrap())
        .answer(&mut session);
    (ir, session)
}

fn arrows(session: &mut Session, selected: Option<Span>) -> Vec<Arrow> {
    let switches = [("graph.memory".to_owned(), false)].into();
    let selection = Selection { first: selected, second: None };
    ComputeOverlay { selection, switches, ..ComputeOverlay::default() }.answer(session).arrows
}

#[test]
fn an_arrow_joins_two_accesses_of_the_same_bytes_in_every_copy() {
    let (server, mut checked) = (Server::start(), 0);
    for flags in
        ["-O1", "-O3 -march=x86-64-v3", "-O3 -march=x86-64-v3 -fno-vectorize -funroll-loops"]
    {
        let (ir, mut session) = reported(&server, flags);
        let script = "opt -passes='print<scalar-evolution>' -disable-output 2>&1";
        let printed = output_of(Command::new("sh").args(["-c", script]), &ir);

        for (index, (name, distance, bytes)) in LOOPS.into_iter().enumerate() {
            Choose::Index(index).answer(&mut session).unwrap();
            let own =
                printed.lines().skip_while(|line| Evolution::heading(line) != Some(name)).skip(1);
            let evolution =
                Evolution::read(own.take_while(|line| Evolution::heading(line).is_none()));
            let function = session.function().unwrap().1;
            let (code, ops) = (function.function.code.clone(), Vec::from_iter(function.ops()));
            let op_at = |span| *ops.iter().find(|&&op| code.ir.op_span(op) == span).unwrap();
            assert!(!arrows(&mut session, None).is_empty(), "{name} at {flags}");
            for &store in ops.iter().filter(|&&op| code.ir.op_name(op) == "store") {
                let span = code.ir.op_span(store);
                for arrow in
                    arrows(&mut session, Some(span)).into_iter().filter(|arrow| arrow.to == span)
                {
                    assert_eq!(arrow.label, format!("distance {distance}"));
                    let [store, load] =
                        [store, op_at(arrow.from)].map(|op| access(&code, &evolution, op));
                    assert!(meet(store, load, bytes), "{name} at {flags}: {}", arrow.from.of(&ir));
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 40, "{checked}");
}

#[test]
fn a_phi_that_took_the_place_of_a_load_is_linked_to_the_store_of_its_value() {
    let server = Server::start();
    for flags in ["-O1", "-O2 -fno-unroll-loops", "-O3 -march=x86-64-v3"] {
        let (ir, mut session) = reported(&server, flags);
        Choose::Index(LOOPS.len()).answer(&mut session).unwrap();
        let arrows = arrows(&mut session, None);
        assert!(!arrows.is_empty(), "{flags}");
        for Arrow { from, to, label, .. } in arrows {
            let stored = to.of(&ir).strip_prefix("store i32 ").unwrap().split(' ').next().unwrap();
            assert!(from.of(&ir).contains(&format!("[ {stored} ")), "{flags}: {}", from.of(&ir));
            assert_eq!(label, "distance 1");
        }
    }
}
