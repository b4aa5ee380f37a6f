//! The built-in lessons, and a teacher's own.

use std::fs;
use std::path::{Path, PathBuf};

use cutaway_core::lesson::{self, AddStep, Entry, Lesson, SetUp};
use cutaway_core::session::{Request, Session};
use cutaway_core::workspace::{OpenLesson, Recorded, Workspace};

use crate::support::run;
use crate::support::server::Server;

const OWN: &str = "# Mine\n\nShort.\n\n## One\n\n```clang-command c.txt\nclang a.c\n```\n\n\
    ```cutaway\nclaim: 2 job\n```\n";

fn built_in(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../static/lessons").join(file)
}

fn index() -> Vec<Entry> {
    serde_json::from_slice(&fs::read(built_in(lesson::INDEX)).unwrap()).unwrap()
}

fn recorded(entry: &Entry) -> (String, Vec<Recorded>) {
    let text = fs::read_to_string(built_in(&format!("{}.md", entry.name))).unwrap();
    let json = fs::read(built_in(&lesson::outputs_file(&entry.name))).unwrap_or(b"[]".into());
    (text, serde_json::from_slice(&json).unwrap())
}

/// A step, or its solution, as the page opens it.
fn opened(text: &str, outputs: &[Recorded], step: usize, solved: bool) -> Workspace {
    let own = Lesson::read(text).unwrap().steps.remove(step);
    let input = own.question.filter(|_| solved).map_or(own.scene, |it| it.solution).input;
    let workspace = Workspace {
        compilation: Recorded::find(outputs, &input).cloned(),
        lesson: Some(OpenLesson { text: text.into(), step, ..OpenLesson::default() }),
        ..Workspace::new(input)
    };
    let focus = SetUp { workspace: workspace.to_json(), solved }.answer(&mut Session::default());
    Workspace { focus: focus.unwrap(), lesson: None, ..workspace }
}

#[test]
fn each_view_of_each_lesson_can_be_added_as_a_step() {
    for entry in index() {
        let ((text, outputs), mut copy, mut added) = (recorded(&entry), String::new(), 0);
        for step in 0..Lesson::read(&text).unwrap().steps.len() {
            for view in [false, true].map(|solved| opened(&text, &outputs, step, solved)) {
                let request = AddStep { text: copy, workspace: view.to_json() };
                (copy, _) = request.answer(&mut Session::default()).unwrap();
                let again = opened(&copy, &outputs, added, false);
                assert_eq!(
                    (&again.input, &again.focus.selection),
                    (&view.input, &view.focus.selection),
                    "{copy}"
                );
                for key in ["passes.stop", "driver.selected", "algorithm.step", "loops.selected"] {
                    assert_eq!(
                        again.focus.settings.get(key),
                        view.focus.settings.get(key),
                        "{copy}"
                    );
                }
                added += 1;
            }
        }
        assert_eq!(Lesson::read(&copy).unwrap().audit(&outputs), [], "{copy}");
    }
}

#[test]
fn each_lesson_is_listed_and_true_of_its_recorded_outputs() {
    let files = fs::read_dir(built_in("")).unwrap().map(|file| file.unwrap().file_name());
    let lessons = files.filter(|name| lesson::is_file_name(name.to_str().unwrap()));
    assert_eq!(lessons.count(), index().len());
    for entry in index() {
        let (text, outputs) = recorded(&entry);
        let lesson = Lesson::read(&text).unwrap();
        assert_eq!(lesson.audit(&outputs), [], "{}", entry.name);
        assert_eq!(lesson.entry(&entry.name), entry);
    }
}

#[cfg(feature = "toolchain-tests")]
#[test]
fn each_lesson_and_the_manuals_is_true_of_the_real_compilers() {
    let manual = include_str!("../../../docs/reference/lessons.md");
    let sample = manual.split("````").nth(1).unwrap().strip_prefix("markdown\n").unwrap();
    let files: Vec<_> = index().iter().map(|it| built_in(&format!("{}.md", it.name))).collect();
    let mut arguments = vec!["lessons", "check", "-"];
    arguments.extend(files.iter().map(|file| file.to_str().unwrap()));
    let ran = run(&arguments, sample);
    assert_eq!((ran.status, ran.stdout.lines().count()), (0, files.len() + 1), "{}", ran.stderr);
}

#[test]
fn an_untrue_claim_fails_the_check_at_its_line() {
    let ran = run(&["lessons", "check", "-"], OWN.replace("2 job", "3 job"));
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.contains("<stdin>:12: this is untrue. There are 2"), "{ran:?}");
}

#[test]
fn unknown_names_fail_the_check_and_the_recording() {
    let text = OWN.replace("claim: 2 job", "view: cfg\nset: driver.levels jobs");
    let ran = run(&["lessons", "check", "-"], &text);
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(
        ran.stderr.contains("<stdin>:12: there is no view `cfg` here; the valid name is `driver`")
    );
    assert!(ran.stderr.contains("<stdin>:13: there is no setting `driver.levels`"), "{ran:?}");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.md"), text).unwrap();
    assert_eq!(run(&["lessons", "record", folder.path().to_str().unwrap()], "").status, 1);
    assert!(!folder.path().join(lesson::INDEX).exists());
}

#[cfg(feature = "toolchain-tests")]
#[test]
fn outputs_functions_and_passes_are_those_of_the_real_compiler() {
    for (directive, name, valid) in [
        ("output: asm", "output `asm`", "`ir`"),
        ("function: g", "function `g`", "`f`"),
        ("at: sroa", "step of the timeline `sroa`", "`SROAPass`"),
    ] {
        let text = format!(
            "# T\n## A\n```c a.c\nint f(int a) {{ return a; }}\n```\n\
             ```cutaway\nflags: -O1\n{directive}\n```\n"
        );
        let ran = run(&["lessons", "check", "-"], text);
        let error = format!("<stdin>:8: there is no {name} here");
        assert!(ran.stderr.contains(&error) && ran.stderr.contains(valid), "{ran:?}");
    }
}

#[test]
fn a_folder_is_served_as_it_is_now_and_as_it_is_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    let server = Server::with(&[("lessons", path)]);
    assert_eq!(server.get("course/index.json").json::<Vec<Entry>>(), []);

    fs::write(folder.path().join("mine.md"), OWN).unwrap();
    fs::write(folder.path().join("marks.txt"), "private").unwrap();
    assert_eq!(server.get("course/mine.md").body, OWN);
    for other in ["marks.txt", "recorded%2F..%2Fmarks.txt", "absent.md"] {
        server.get(&format!("course/{other}")).assert_refused(404, "no such lesson");
    }
    assert_eq!(run(&["lessons", "record", path], "").status, 0);
    let recorded = fs::read(folder.path().join(lesson::INDEX)).unwrap();
    let served = server.get("course/index.json").json::<Vec<Entry>>();
    assert_eq!(served, serde_json::from_slice::<Vec<Entry>>(&recorded).unwrap());
    assert_eq!((&*served[0].title, &*served[0].summary), ("Mine", "Short."));

    fs::write(folder.path().join("mine.md"), "# Mine\n\n## One\n").unwrap();
    let listed = server.get("course/index.json").json::<Vec<Entry>>();
    assert!(listed[0].summary.contains("line 3: the first step needs a file"), "{listed:?}");
}
