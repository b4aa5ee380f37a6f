//! What all commands have in common.

use crate::support::run;

#[test]
fn wrong_usage_has_status_2_and_no_output() {
    let ran = run(&["no-such-command"], "");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    assert!(ran.stderr.contains("Usage"), "{ran:?}");
}
