use crate::lesson::{Entry, Lesson, Progress};

const LOADS: &str = "### Question\nSelect a *load*.\n```cutaway\nanswer: op load\n```\n";
const STORES: &str = "### Question\nSelect a store.\n```cutaway\nanswer: op store\n```\n";
const GOALS: &str = "### Question\nFix it.\n```cutaway\ngoal: no op load # A\ngoal: 1 op ret # B\n```\n\
    ### Solution\n```cutaway\nflags: -O3\n```\n";
const PROSE: &str = "Only words.\n";
const OTHER_FLAGS: &str = "```cutaway\nflags: -O1\n```\n";

/// A lesson whose step 0 has the file, and whose other steps are these.
fn lesson(steps: &[&str]) -> Lesson {
    let steps: String = steps.iter().map(|step| format!("## Step\n{step}")).collect();
    Lesson::read(&format!("# T\n## Start\n```c a.c\nint a;\n```\n{steps}")).unwrap()
}

fn answered(lesson: &Lesson, steps: &[usize]) -> Progress {
    let mut progress = Progress::default();
    steps.iter().for_each(|&step| progress.record(&lesson.entry("t"), step));
    progress
}

/// Checks which steps are ticked once the progress has been stored, and that the list agrees.
#[track_caller]
fn check(progress: &Progress, lesson: &Lesson, expected: &[usize]) {
    let progress = Progress::read(&progress.to_string());
    let ticked =
        (0..lesson.steps.len()).filter(|&step| progress.has_answered(&lesson.entry("t"), step));
    assert_eq!(ticked.collect::<Vec<_>>(), expected);
    assert_eq!(progress.count(&lesson.entry("t")), expected.len());
}

#[test]
fn two_tabs_merge_in_either_order() {
    let lesson = lesson(&[LOADS, STORES, GOALS]);
    let (mut first, mut second) = (answered(&lesson, &[1]), answered(&lesson, &[3]));
    first.merge(&second);
    second.merge(&first);
    assert_eq!(first, second);
    check(&first, &lesson, &[1, 3]);
}

#[test]
fn a_tick_follows_its_question() {
    let progress = answered(&lesson(&[LOADS, STORES, GOALS]), &[1, 3]);
    check(&progress, &lesson(&[PROSE, OTHER_FLAGS, LOADS, STORES, GOALS]), &[3, 5]);
    check(&progress, &lesson(&[STORES, GOALS]), &[2]);
    check(&progress, &lesson(&[STORES, GOALS, LOADS]), &[2, 3]);
}

#[test]
fn a_tick_goes_when_its_question_changes() {
    let progress = answered(&lesson(&[LOADS, GOALS]), &[1, 2]);
    for (question, old, new) in [
        (LOADS, "Select a", "Select the last"),
        (LOADS, "op load", "op load | in-loop"),
        (GOALS, "no op load", "1 op load"),
        (GOALS, "no op load", "no op load | not in-loop"),
    ] {
        check(&progress, &lesson(&[&question.replace(old, new)]), &[]);
    }
}

#[test]
fn a_tick_stays_when_only_the_form_or_the_help_changes() {
    let progress = answered(&lesson(&[LOADS, GOALS]), &[1, 2]);
    for question in [
        LOADS.replace("a *load*", "a\n`load`").replace("op load", "op  'load'"),
        format!("{PROSE}{LOADS}### Hint\nLook up.\n"),
        GOALS.replace("no op load # A\ngoal: 1 op ret # B", "1 op ret # B\ngoal: no op load # A"),
        GOALS.replace("-O3", "-O2"),
    ] {
        check(&progress, &lesson(&[&question]), &[1]);
    }
}

#[test]
fn the_same_question_about_other_code_has_its_own_tick() {
    let again = format!("{OTHER_FLAGS}{LOADS}");
    let twice = lesson(&[LOADS, &again]);
    check(&answered(&twice, &[1]), &twice, &[1]);
    check(&answered(&twice, &[1]), &lesson(&[&again]), &[]);
    check(&answered(&lesson(&[LOADS]), &[1]), &twice, &[1]);
}

#[test]
fn the_step_numbers_of_the_first_release_count_and_then_follow_their_questions() {
    let (stored, original) = (Progress::read("3 1"), lesson(&[LOADS, STORES, GOALS]));
    check(&stored, &original, &[1, 3]);
    let mut progress = stored.clone();
    progress.migrate(&original.entry("t"));
    progress.merge(&stored);
    check(&progress, &lesson(&[STORES, LOADS, PROSE, GOALS]), &[2, 4]);
}

#[test]
fn an_index_of_the_first_release_is_counted() {
    let entry = r#"{"name": "t", "title": "T", "summary": "", "questions": 3}"#;
    let entry: Entry = serde_json::from_str(entry).unwrap();
    let mut progress = Progress::read("1");
    assert_eq!(progress.count(&entry), 1);
    progress.record(&lesson(&[LOADS, STORES, GOALS]).entry("t"), 2);
    assert_eq!(progress.count(&entry), 2);
}

#[test]
fn stored_progress_keeps_its_meaning() {
    assert_eq!(Progress::key("T"), "cutaway.lesson.T");
    check(&Progress::read("é q1852951883 -1 q x"), &lesson(&[STORES, LOADS]), &[2]);
}

#[test]
fn a_lesson_resumes_after_the_last_answer_before_an_open_question() {
    let lesson = lesson(&[LOADS, PROSE, STORES, GOALS]);
    let resuming = |steps: &[usize]| answered(&lesson, steps).resuming(&lesson.entry("t"));
    assert_eq!(
        [&[][..], &[3], &[1], &[1, 4], &[1, 3], &[1, 3, 4]].map(resuming),
        [0, 0, 2, 2, 4, 0]
    );
}
