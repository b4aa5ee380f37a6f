use serde_json::json;

use super::{CHANGE, CLICK, LOOP, lesson};
use crate::lesson::{FindMissing, Lesson};
use crate::session::{Request, Session};
use crate::workspace::{Compilation, Recorded};

/// What a compiler might make: two modules, and an output that is no module.
fn compilation() -> Compilation {
    let output = |name, kind, text| json!({"name": name, "label": "", "kind": kind, "text": text});
    let kernel = LOOP.replace("@f", "@kernel");
    serde_json::from_value(json!({
        "compiler": {"id": "", "name": "", "version": ""},
        "succeeded": true,
        "outputs": [
            output("ir", "ir", LOOP),
            output("ir:sm_70", "ir", &kernel),
            output("phases", "phases", ""),
        ],
    }))
    .unwrap()
}

fn errors(text: &str) -> Vec<String> {
    let lesson = Lesson::read(text).unwrap();
    let compiled = lesson.scenes().filter(|scene| scene.input.needs_compiler());
    let outputs =
        compiled.map(|scene| Recorded { input: scene.input.clone(), compilation: compilation() });
    lesson.audit(&outputs.collect::<Vec<_>>()).iter().map(ToString::to_string).collect()
}

/// A lesson of one step, whose directives start at line 6.
fn step(language: &str, directives: &str) -> String {
    format!("# T\n## A\n```{language} a.txt\n```\n```cutaway\n{directives}\n```\n")
}

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let errors = errors(text);
    let all_match = errors.iter().zip(expected).all(|(error, part)| error.contains(part));
    assert!(errors.len() == expected.len() && all_match, "{errors:#?}");
}

#[test]
fn claims_and_questions_are_checked() {
    check(&lesson(CHANGE), &[]);
    check(&lesson(&CLICK.replace("in-loop", "depth 2")), &["this finds nothing"]);
    check(
        &lesson(&CHANGE.replace("no op", "some op")),
        &["the question starts out answered", "the solution does not answer the question\n"],
    );
    let claim = "```cutaway\nclaim: 1 op call\n```\n### Question";
    check(&lesson(CLICK).replace("### Question", claim), &["this is untrue. There is none."]);
}

#[test]
fn names_that_exist_are_accepted() {
    let directives = "view: compare\noutput: ir:sm_70\nfunction: kernel\nset: graph.dominators\ton\n\
        set: graph.folds.kernel loop head\nset: source.file a.txt\nset: alias.types off";
    check(&step("cuda", directives), &[]);
    check(&step("hlsl", "option: stage pixel\noption: entry Tint\noption: spirv-opt -O"), &[]);
    check(&step("glsl", "view:\noutput:\nfunction:\noption: stage\nset: graph.loops"), &[]);
}

#[test]
fn an_unknown_name_is_refused_with_the_valid_ones() {
    for (language, directive, name, valid) in [
        ("c", "view: cfg", "view `cfg`", "`graph`"),
        ("c", "view: module", "view `module`", "`assembly`"),
        ("clang-command", "view: graph", "view `graph`", "the valid name is `driver`"),
        ("c", "set: graph.dominator on", "setting `graph.dominator`", "`graph.dominators`"),
        ("c", "set: colour", "setting `colour`", "`what-if`"),
        ("c", "set: source.file b.txt", "file `b.txt`", "`a.txt`"),
        ("c", "set: graph.folds.g loop head", "function `g`", "`f`"),
        ("c", "output: ir:sm_80", "output `ir:sm_80`", "are `ir`, `ir:sm_70`"),
        ("c", "output: phases", "output `phases`", "are `ir`, `ir:sm_70`"),
        ("llvm", "output: ir", "output `ir`", "this step has none"),
        ("c", "function: kernel", "function `kernel`", "the valid name is `f`"),
        ("glsl", "option: stages frag", "option `stages`", "`stage`, `spirv-opt`"),
        ("c", "option: stage frag", "option `stage`", "this step has none"),
    ] {
        check(&step(language, directive), &[&format!("line 6: there is no {name} here")]);
        check(&step(language, directive), &[valid]);
    }
}

#[test]
fn a_value_that_its_key_cannot_have_is_refused() {
    check(
        &step("glsl", "set: graph.loops yes\nset: graph.picture cfg\noption: stage fragg"),
        &[
            "line 6: `graph.loops` cannot be `yes`; it takes `on`, `off`",
            "line 7: `graph.picture` cannot be `cfg`; it takes `control-flow`, ",
            "line 8: `stage` cannot be `fragg`; it takes `task`, ",
        ],
    );
}

#[test]
fn a_name_is_refused_once_where_it_is_written() {
    let later_steps = format!("### Question\n{CLICK}## B\n## C\n");
    check(&(step("c", "view: cfg") + &later_steps), &["line 6: there is no view"]);
    let in_solution = CHANGE.replace("replace:", "view: cfg\nreplace:");
    check(&lesson(&in_solution), &["there is no view"]);
}

#[test]
fn a_function_has_to_exist_in_each_step_that_inherits_it() {
    let text = step("cuda", "function: f") + "## B\n```cutaway\noutput: ir:sm_70\n```\n";
    check(&text, &["line 8: there is no function `f` here; the valid name is `kernel`"]);
}

#[test]
fn a_scene_on_the_timeline_needs_that_of_its_own_function() {
    let text = step("cuda", "") + "## B\n```cutaway\noutput: ir:sm_70\nat: start\n```\n";
    let lesson = Lesson::read(&text).unwrap();
    let missing = lesson.scenes().map(|scene| {
        let extra = FindMissing::new(&text, &scene.clone().into(), &compilation())
            .answer(&mut Session::default());
        extra.first().map(|extra| extra.to_string())
    });
    assert_eq!(missing.collect::<Vec<_>>(), [None, Some("passes ir:sm_70 kernel".into())]);
    check(&text, &["line 11: no timeline has been recorded"]);
}
