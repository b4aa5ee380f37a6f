use super::*;
use crate::edit::{Objection, Ruling};
use crate::protocol::Compiler;
use crate::session::{Open, Summary};
use crate::workspace::{Compilation, Identity, Language, Output, OutputKind};

const TWO: &str = "\
define i32 @first(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define void @second(ptr %p) {
  store i8 1, ptr %p
  store i8 2, ptr %p
  ret void
}
";

fn opt(version: &str) -> Compiler {
    let (id, name) = (format!("opt-{version}"), format!("opt {version}"));
    let identity = Identity { id, name, version: version.into() };
    Compiler {
        identity,
        languages: vec![Language::Llvm],
        capabilities: Default::default(),
        runs: Vec::new(),
    }
}

/// The session after the first operation of each of these functions has been erased, in turn.
fn erased(functions: &[&str]) -> (Session, Summary) {
    let mut session = Session::default();
    let open = |session: &mut Session, function: &str, edits| {
        let open =
            Open { text: TWO.into(), function: Some(function.into()), edits, ..Open::default() };
        open.answer(session).unwrap().place.unwrap().function
    };
    let mut history = None;
    for function in functions {
        open(&mut session, function, history);
        let function = session.function().unwrap().1;
        let span = function.span(Target::Op(function.ops().next().unwrap()));
        let edits = WhatIf([span].into_iter().collect()).answer(&mut session).edits;
        history = edits.into_iter().find(|choice| choice.label == "Erase").unwrap().history;
    }
    let summary = open(&mut session, functions.last().unwrap_or(&"first"), history);
    (session, summary)
}

fn report(functions: &[&str], compilers: &[Compiler]) -> (Report, u32) {
    let (mut session, summary) = erased(functions);
    let verify = Verify { compilers: compilers.to_vec(), chosen: None };
    (verify.answer(&mut session).unwrap(), summary.serial)
}

/// Answers the report's question as the server would, with this objection.
fn answer(report: &Report, replies: &mut Replies, objection: Option<&str>) {
    let objection = objection.map(|it| Objection { message: it.into(), details: String::new() });
    let ruling = Ruling { judge: "opt".into(), environment: None, objection };
    let output = Output {
        name: "verify ir".into(),
        label: "ruling".into(),
        kind: OutputKind::Text,
        text: serde_json::to_string(&ruling).unwrap(),
        encoding: Default::default(),
        command: "opt -passes=verify".into(),
        capabilities: Default::default(),
    };
    let (compiler, outputs) = (opt("21").identity, vec![output]);
    let (diagnostics, log, commands) = Default::default();
    let compilation = Compilation {
        compiler,
        succeeded: true,
        outputs,
        diagnostics,
        log,
        commands,
        local_files: vec![],
    };
    replies.add(report.question(replies).unwrap().clone(), Ok(compilation));
}

#[track_caller]
fn check((report, serial): &(Report, u32), replies: &Replies, parts: &[&str]) {
    let said = report.verdict(*serial, replies).unwrap().section.to_string();
    assert!(parts.iter().all(|part| said.contains(part)), "{said}");
    assert_eq!(said.contains("Valid"), parts[0].contains("Valid"), "{said}");
}

#[test]
fn a_text_without_edits_has_no_verdict() {
    assert_eq!(Verify::default().answer(&mut erased(&[]).0), None);
}

#[test]
fn without_a_server_it_says_what_was_checked() {
    let parts = ["[No fault found]", "in 2 functions", "Types", "Only `opt`"];
    check(&report(&["second"], &[]), &Replies::default(), &parts);
}

#[test]
fn a_fault_in_another_function_counts() {
    let parts = ["[Broken]", "In `first`: `%v` is not defined"];
    check(&report(&["first", "second"], &[]), &Replies::default(), &parts);
}

#[test]
fn the_tool_has_the_last_word_and_is_named() {
    let (clean, mut replies) = (report(&["second"], &[opt("21")]), Replies::default());
    check(&clean, &replies, &["[Checking]"]);
    answer(&clean.0, &mut replies, None);
    check(&clean, &replies, &["[Valid] `opt 21` accepts", "opt -passes=verify"]);
    assert_eq!(clean.0.question(&replies), None);
}

#[test]
fn a_refusal_is_blamed_on_the_edits_only_if_the_original_is_accepted() {
    for (before, parts) in
        [(None, ["[Broken]", "says: no"]), (Some("no"), ["[Refused]", "before the edits"])]
    {
        let (clean, mut replies) = (report(&["second"], &[opt("21")]), Replies::default());
        answer(&clean.0, &mut replies, Some("no"));
        assert_eq!(clean.0.question(&replies).unwrap().input.files[0].text, TWO);
        answer(&clean.0, &mut replies, before);
        check(&clean, &replies, &parts);
    }
}

#[test]
fn a_late_reply_is_no_verdict_on_a_newer_text() {
    let older = report(&["second"], &[opt("21")]);
    let newer = report(&["second", "second"], &[opt("21")]);
    let mut replies = Replies::default();
    answer(&older.0, &mut replies, None);
    check(&newer, &replies, &["[Checking]"]);
    assert_eq!(older.0.verdict(older.1 + 1, &replies), None);
}

#[test]
fn a_server_that_fails_gives_no_verdict() {
    let (clean, mut replies) = (report(&["second"], &[opt("21")]), Replies::default());
    replies.add(clean.0.question(&replies).unwrap().clone(), Err("it is down".into()));
    check(&clean, &replies, &["[No fault found]", "`opt` gave no verdict: it is down"]);
    assert!(clean.0.verdict(clean.1, &replies).unwrap().is_unanswered);
}

#[test]
fn the_chosen_version_of_the_tool_is_the_judge() {
    for (chosen, judge) in [("opt-20", "opt-20"), ("clang-20", "opt-21")] {
        let verify = Verify { compilers: vec![opt("21"), opt("20")], chosen: Some(chosen.into()) };
        let report = verify.answer(&mut erased(&["second"]).0).unwrap();
        assert_eq!(
            report.question(&Replies::default()).unwrap().input.compiler.as_deref(),
            Some(judge)
        );
    }
}
