use super::LOOP;
use crate::lesson::evaluator::Evaluator;
use crate::lesson::{AddStep, Lesson, ReviewLesson};
use crate::session::{Request, Session};
use crate::text::Span;
use crate::workspace::{File, Input, Language, Workspace};

fn view(text: &str, settings: &[(&str, &str)]) -> Workspace {
    let files = vec![File::new("f.ll", text)];
    let mut workspace = Workspace::new(Input { files, ..Input::new(Language::Llvm, "", "") });
    workspace
        .focus
        .settings
        .extend(settings.iter().map(|&(key, value)| (key.into(), value.into())));
    workspace
}

fn add(text: &str, workspace: &Workspace) -> Result<(String, u32), String> {
    AddStep { text: text.into(), workspace: workspace.to_json() }.answer(&mut Session::default())
}

/// Adds a step, which has to show the workspace. Returns what is written under its heading.
#[track_caller]
fn check(text: &mut String, workspace: &Workspace) -> String {
    let (longer, line) = add(text, workspace).unwrap();
    let scene = Lesson::read(&longer).unwrap().steps.pop().unwrap().scene;
    let focus = scene.set_up(&mut Evaluator::new(&scene.input, None, &scene.focus)).unwrap();
    assert_eq!((&scene.input, scene.line), (&workspace.input, line));
    assert_eq!(focus.settings, workspace.focus.settings);
    assert_eq!(focus.selection, workspace.focus.selection, "{longer}");
    *text = longer;
    Vec::from_iter(text.lines().skip(line as usize + 1)).join("\n")
}

#[test]
fn a_step_has_only_what_differs_from_the_one_before() {
    let (mut text, two) = (String::new(), format!("{LOOP}{}", LOOP.replace("@f", "@g")));
    let mut workspace = view(&two, &[]);
    (workspace.focus.view, workspace.focus.function) = ("graph".into(), Some("f".into()));
    assert_eq!(check(&mut text, &workspace), format!("```llvm f.ll\n{two}```"));
    assert_eq!(check(&mut text, &workspace), "");

    let mut workspace =
        view(&two, &[("interpreter.on", "on"), ("interpreter.arguments", "\n\ntrue")]);
    (workspace.focus.view, workspace.focus.function) = ("ir".into(), Some("g".into()));
    let directives =
        "view: ir\nfunction: g\nset: interpreter.arguments\n|\n| true\nset: interpreter.on on";
    assert_eq!(check(&mut text, &workspace), format!("```cutaway\n{directives}\n```"));

    let directives = "replace: \"  store i32 1, ptr %p\" \"  store i32 2, ptr %p\"\nview: graph\nfunction:\n\
        set: interpreter.arguments\nset: interpreter.on";
    let changed = view(&two.replacen("i32 1", "i32 2", 1), &[]);
    assert_eq!(check(&mut text, &changed), format!("```cutaway\n{directives}\n```"));
}

#[test]
fn a_change_that_replace_would_get_wrong_is_written_as_a_file() {
    let two = format!("{LOOP}{}", LOOP.replace("@f", "@g"));
    let in_second = format!("{LOOP}{}", LOOP.replace("@f", "@g").replace("i32 1", "i32 2"));
    for changed in [in_second, two.replacen("entry:", "entry: ; \\n ```", 1)] {
        let mut text = String::new();
        check(&mut text, &view(&two, &[]));
        assert!(check(&mut text, &view(&changed, &[])).contains("```llvm f.ll"));
    }
}

#[test]
fn every_block_and_operation_can_be_the_selection() {
    let code = LOOP.replace("  ret", "  store i32 1, ptr %p\n  store i32 1, ptr %p\n  ret");
    let (mut text, mut workspace) = (String::new(), view(&code, &[]));
    check(&mut text, &workspace);
    let mut evaluator = Evaluator::new(&workspace.input, None, &workspace.focus);
    let targets = evaluator.targets().to_vec();
    let spans: Vec<Span> = targets.into_iter().filter_map(|it| evaluator.span(it)).collect();
    let mut written = String::new();
    for span in spans {
        workspace.focus.selection = vec![span];
        written += &check(&mut text, &workspace);
    }
    for query in ["block head", "op load", "op store | nth 3", "op store | last"] {
        assert!(written.contains(&format!("select: {query}\n")), "{written}");
    }
}

#[test]
fn a_text_with_an_error_keeps_it_and_gets_a_whole_step() {
    let (text, _) = add("# T\n\n## Empty\n", &view(LOOP, &[])).unwrap();
    assert!(text.starts_with("# T\n\n## Empty\n\n## Step") && text.contains(LOOP));
    let errors = ReviewLesson::new(&text, None).answer(&mut Session::default()).errors;
    assert_eq!(errors.iter().map(|it| it.line).collect::<Vec<_>>(), [3]);
}

#[test]
fn what_a_lesson_cannot_hold_is_refused() {
    let mut workspace = view(LOOP, &[]);
    workspace.input.files[0].name = "my file.ll".into();
    assert_eq!(add("", &workspace).unwrap_err(), "a lesson's file cannot be called `my file.ll`");
    workspace.input.files[0] = File::from_bytes("f.bc", vec![0xff]);
    assert!(add("", &workspace).unwrap_err().starts_with("`f.bc` is binary"));
}
