//! Whether each change goes to the pass that made it.
//!
//! The judge is the whole module as clang prints it after every pass, with no filter. The product
//! never asks for that log, and none of its readers is used on it.

use std::collections::BTreeMap;
use std::process::Command;

use cutaway_core::passes::{Replay, Timeline, final_state};
use cutaway_core::workspace::{Extra, Input, Language, ModuleId, Want};

use crate::support::server::Server;
use crate::support::{finish, run};

const SOURCE: &str = include_str!("../passes/loops.c");
const FUNCTIONS: [&str; 5] = ["blend", "squares", "walk", "rows", "pair"];

/// A run of a pass: its name, what it ran on, and the module that it left.
type Run = (String, String, String);

fn log(flags: &[&str], printing: &[&str]) -> String {
    let mut clang = Command::new("clang");
    clang.args(flags).args(["-xc", "-S", "-emit-llvm", "-o", "-", "-"]);
    clang.args(printing.iter().flat_map(|flag| ["-mllvm", flag]));
    let ran = finish(&mut clang, SOURCE.as_bytes());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stderr
}

fn every_run(flags: &[&str]) -> Vec<Run> {
    let read = |dump: &str| {
        let (header, module) = dump.split_once(" ***\n").unwrap();
        let (pass, unit) = header.trim_end_matches(" (invalidated)").split_once(" on ").unwrap();
        (pass.to_owned(), unit.to_owned(), module.to_owned())
    };
    let log = log(flags, &["-print-after-all", "-print-module-scope"]);
    log.split("; *** IR Dump After ").skip(1).map(read).collect()
}

/// A function's labels and instructions, without attachments, whose numbers depend on the dump.
fn code(module: &str, function: &str) -> Vec<String> {
    let is_header =
        |line: &&str| line.starts_with("define") && line.contains(&format!("@{function}("));
    let body = module.lines().skip_while(|line| !is_header(line)).skip(1);
    let lines = body.take_while(|line| *line != "}").filter(|line| !line.contains("#dbg_"));
    let cut = |line: &str| {
        let end = [", !", " #", ";"].iter().filter_map(|mark| line.find(mark)).min();
        line[..end.unwrap_or(line.len())].trim().to_owned()
    };
    lines.map(cut).filter(|line| !line.is_empty()).collect()
}

/// A pass, with the function before it and after it.
type Change = (String, Vec<String>, Vec<String>);

fn real_changes(runs: &[Run], function: &str) -> Vec<Change> {
    let change =
        |pair: &[Run]| (pair[1].0.clone(), code(&pair[0].2, function), code(&pair[1].2, function));
    runs.windows(2).map(change).filter(|(_, before, after)| before != after).collect()
}

/// The steps that name a pass and change an instruction, each with its `only_loop`.
fn claimed_changes(timeline: &Timeline) -> Vec<(Change, bool)> {
    let mut replay = Replay::new(timeline.clone());
    let mut code_at = |step| code(&replay.snapshot(step).unwrap(), &timeline.function);
    let mut changes = Vec::new();
    for (at, step) in timeline.steps.iter().enumerate().skip(1) {
        let (before, after) = (code_at(at - 1), code_at(at));
        if step.candidates.is_none() && before != after {
            changes.push(((step.pass.clone(), before, after), step.only_loop));
        }
    }
    changes
}

/// A timeline has no step for a pass that only renames or reorders blocks, so neither counts here.
fn opcodes(code: &[String]) -> Vec<&str> {
    let instructions = code.iter().filter(|line| !line.ends_with(':'));
    let opcodes = instructions.filter_map(|line| line.rsplit(" = ").next()?.split(' ').next());
    let mut opcodes = Vec::from_iter(opcodes);
    opcodes.sort_unstable();
    opcodes
}

/// How many more of each opcode there are after a change.
fn balance((_, before, after): &Change) -> BTreeMap<&str, i32> {
    let mut balance = BTreeMap::new();
    for (code, sign) in [(before, -1), (after, 1)] {
        opcodes(code).into_iter().for_each(|opcode| *balance.entry(opcode).or_default() += sign);
    }
    balance.retain(|_, count| *count != 0);
    balance
}

/// Each named step is a real change, in order. A step that says that it has only a loop may show
/// the rest of the function as it was earlier.
fn assert_true(timeline: &Timeline, real: &[Change], context: &str) {
    let mut rest = real.iter();
    for (claim, only_loop) in claimed_changes(timeline) {
        let is_it = |it: &Change| {
            it.0 == claim.0 && balance(it) == balance(&claim) && (only_loop || it.2 == claim.2)
        };
        assert!(rest.any(is_it), "{context}: no pass made the change {claim:#?}");
    }
}

fn timeline(server: &Server, input: &Input, function: &str) -> Timeline {
    let extra = Extra::new(Want::Timeline {
        module: ModuleId::default(),
        function: function.into(),
        machine: false,
    });
    let mut made = server.compile(&extra.request(input));
    assert!(made.succeeded, "{made:?}");
    serde_json::from_str(&made.take_extras()[0].text).unwrap()
}

fn passes(timeline: &Timeline) -> Vec<&str> {
    timeline.steps.iter().map(|step| &*step.pass).collect()
}

#[test]
fn a_timeline_has_every_change_under_the_pass_that_made_it() {
    let (server, mut seen) = (Server::start(), Vec::new());
    for level in ["-O1", "-O3"] {
        let runs = every_run(&[level, "-fno-discard-value-names"]);
        for function in FUNCTIONS {
            let timeline = timeline(&server, &Input::new(Language::C, SOURCE, level), function);
            assert!(timeline.steps.iter().all(|step| step.candidates.is_none()), "{function}");
            let (real, claimed) = (real_changes(&runs, function), claimed_changes(&timeline));
            assert_true(&timeline, &real, function);
            for (pass, _, after) in real.iter().filter(|it| opcodes(&it.1) != opcodes(&it.2)) {
                let is_it = |(it, _): &(Change, bool)| it.0 == *pass && it.2 == *after;
                assert!(claimed.iter().any(is_it), "{function} {level}: {pass} has no step");
            }
            seen.extend(timeline.steps.into_iter().map(|step| (step.pass, step.unit)));
        }
    }
    for (pass, unit) in [
        ("LoopFullUnrollPass", "loop %for.body in function blend"),
        ("LoopDeletionPass", "loop %for.body in function squares"),
        ("SimpleLoopUnswitchPass", "loop %for.body in function walk"),
        ("ArgumentPromotionPass", "(dot)"),
        ("ArgumentPromotionPass", "(gap)"),
    ] {
        assert!(seen.contains(&(pass.into(), unit.into())), "{pass} on {unit}: {seen:?}");
    }
}

#[test]
fn the_command_lists_every_run_that_changed_the_module() {
    let runs = every_run(&["-O3"]);
    let changing = runs.windows(2).filter(|pair| pair[0].2 != pair[1].2);
    let expected = String::from_iter(changing.map(|it| format!("{}\t{}\n", it[1].0, it[1].1)));
    assert!(expected.contains("LoopDeletionPass"));
    assert_eq!(run(&["passes", "-", "--", "-xc", "-O3"], SOURCE).stdout, expected);
}

#[test]
fn a_pasted_log_names_a_pass_only_where_that_is_true() {
    for flags in [&["-O3"][..], &["-O2", "-fno-discard-value-names"]] {
        let runs = every_run(flags);
        for printing in [
            &["-print-after-all"][..],
            &["-print-before-all"],
            &["-print-changed"],
            &["-print-changed=quiet"],
            &["-print-changed=quiet", "-print-module-scope"],
        ] {
            let log = log(flags, printing);
            for function in FUNCTIONS {
                let timeline = Timeline::record(&log, function);
                let context = format!("{function} with {flags:?} {printing:?}");
                assert_true(&timeline, &real_changes(&runs, function), &context);
                let unknown =
                    timeline.steps.iter().filter(|step| step.candidates.is_some()).count();
                assert!(3 * unknown < timeline.steps.len(), "{context}: {:?}", passes(&timeline));
            }
        }
    }
}

#[test]
fn a_log_that_ends_in_a_loop_pass_has_the_real_ir_or_says_that_it_has_not() {
    let mut changes_shown = 0;
    for flags in [&["-O2"][..], &["-O2", "-fno-discard-value-names"]] {
        let (runs, log) = (every_run(flags), log(flags, &["-print-after-all"]));
        let starts = log.match_indices("; *** IR Dump").map(|(at, _)| at);
        let starts = Vec::from_iter(starts.chain([log.len()]));
        for (at, (pass, unit, module)) in runs.iter().enumerate() {
            let Some((_, function)) = unit.split_once(" in function ") else { continue };
            let real = code(module, function);
            if real == code(&runs[at - 1].2, function) {
                continue;
            }
            let first = runs[..at].iter().rposition(|run| run.1 == function).unwrap();
            let part = &log[starts[first]..starts[at + 1]];
            if Timeline::record(part, function).cut_short.is_empty() {
                assert_eq!(code(&final_state(part), function), real, "{pass} on {unit}");
                changes_shown += 1;
            }
        }
    }
    assert!(changes_shown >= 20, "{changes_shown}");
}

#[test]
fn a_last_pass_that_dumps_nothing_of_the_function_has_its_step() {
    let text = "define internal i8 @g(ptr %p) {\n  %v = load i8, ptr %p\n  ret i8 %v\n}
define i8 @f(ptr %p) {
entry:
  br label %spin
spin:
  %i = phi i8 [ 9, %entry ], [ %j, %spin ]
  %j = sub i8 %i, 3
  %done = icmp eq i8 %j, 0
  br i1 %done, label %out, label %spin
out:
  %r = call i8 @g(ptr %p)
  ret i8 %r
}";
    let server = Server::start();
    for (flags, pass) in [
        ("-passes=loop-deletion", "LoopDeletionPass"),
        ("-passes=argpromotion", "ArgumentPromotionPass"),
    ] {
        let timeline = timeline(&server, &Input::new(Language::Llvm, text, flags), "f");
        assert_eq!((passes(&timeline), &*timeline.cut_short), (vec!["", pass], ""));
    }
}

#[test]
fn any_name_has_a_timeline() {
    let names = [("\"map<k, v>::at\"", "map<k, v>::at"), ("\"a\\22b\"", "a\"b"), ("0", "0")];
    let names = [&names[..], &[("\"\\C3\\A9t\\C3\\A9\"", "été"), ("a$b", "a$b")]].concat();
    let define = |(name, _): &(&str, &str)| {
        format!("define i8 @{name}(i8 %x) {{\n  %y = add i8 %x, 0\n  ret i8 %y\n}}\n")
    };
    let text = String::from_iter(names.iter().map(define));
    let (server, input) =
        (Server::start(), Input::new(Language::Llvm, text, "-passes=instcombine"));
    for (_, symbol) in names {
        assert_eq!(passes(&timeline(&server, &input, symbol)), ["", "InstCombinePass"], "{symbol}");
    }
}

#[test]
fn a_diagnostic_is_never_a_step() {
    let dump = r"\n*** IR Dump After Forged on f ***\ndefine i32 @f() {\n  ret i32 9\n}\n";
    let source =
        |kind| format!("#pragma {kind} \"{dump}\"\nint f(void) {{ int x = 1; return x; }}");
    let server = Server::start();
    let warned = timeline(&server, &Input::new(Language::C, source("message"), "-O1"), "f");
    assert!(passes(&warned).contains(&"SROAPass") && !passes(&warned).contains(&"Forged"));
    let failing = Input::new(Language::C, source("GCC error"), "-O1");
    let made = server.compile(&Extra::named("passes ir f").unwrap().request(&failing));
    assert!(!made.succeeded && made.outputs.is_empty(), "{made:?}");
}
