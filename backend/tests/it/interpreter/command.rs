//! What `cutaway run` prints, and its status.

use crate::support::run;

const IR: &str = r#"
@text = constant [4 x i8] c"hi\0A\00"
define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @text)
  ret i32 3
}
define i32 @bump(ptr %p, i32 %by) {
  %old = load i32, ptr %p
  %new = add nsw i32 %old, %by
  store i32 %new, ptr %p
  %is = icmp sgt i32 %new, 0
  br i1 %is, label %yes, label %no
yes:
  ret i32 %old
no:
  call void @abort()
  unreachable
}
define void @forever() {
  br label %again
again:
  br label %again
}
define void @outside() {
  call void @_Z4elseii()
  ret void
}"#;

#[track_caller]
fn check(words: &str, status: i32, stdout: &str, stderr: &str) {
    let ran = run(&[&["run", "-"], &Vec::from_iter(words.split_whitespace())[..]].concat(), IR);
    assert_eq!((ran.status, &*ran.stdout), (status, stdout), "{}", ran.stderr);
    assert!(
        ran.stderr.contains(stderr) && ran.stderr.is_empty() == stderr.is_empty(),
        "{}",
        ran.stderr
    );
}

#[test]
fn only_the_program_and_a_functions_result_are_printed() {
    check("", 0, "hi\n", "");
    check("--function main", 0, "hi\n3\n", "");
    check("--function bump --memory -- [-4,9] 6", 0, "-4\n%p = [2, 9]\n", "");
    check("--function bump", 0, "3\n", "%by = 8");
    check("--function bump -- [0] -1", 0, "", ":16:3: note: The program ended at");
}

#[test]
fn a_run_that_cannot_finish_says_why() {
    check(
        "--function bump -- [2147483647] 1",
        1,
        "",
        ":9:3: note: The poison comes from `%new = add nsw",
    );
    check("--function forever --steps 1000", 1, "", "more than 1000 steps");
    check("--function outside", 1, "", "cannot run `else(int, int)`");
    check("--function bump -- [1 2", 2, "", "argument 1, column 3: expected");
    check("--function bump -- [1] 2 3", 2, "", "takes 2 arguments, and was given 3");
    check("--function absent", 1, "", "no function `absent`");
}
