//! `cutaway facts` and `cutaway explain`.

use serde_json::{Value, json};

use crate::support::run;

const SCALE: &str = "define void @scale(ptr %out, ptr %k) {
entry:
  br label %loop
loop:
  %x = load i32, ptr %k
  store i32 0, ptr %out
  br label %loop
}";

#[test]
fn facts_have_the_promised_form() {
    let ran = run(&["facts", "-"], SCALE);
    let (caller, store, load) = (
        json!({"kind": "non_func_local", "block": 0}),
        json!({"kind": "clobber", "block": 1, "op": 1}),
        json!({"kind": "def", "block": 1, "op": 0}),
    );
    let expected = json!({"regions": [{
        "name": "scale",
        "blocks": [
            {"ops": ["br"], "succs": [1], "idom": null, "ipdom": 1, "loop": null},
            {"ops": ["load", "store", "br"], "succs": [1], "idom": 0, "ipdom": null, "loop": 1},
        ],
        "deps": [
            {"block": 1, "op": 0, "local": false, "on": [caller, store]},
            {"block": 1, "op": 1, "local": true, "on": [load]},
        ],
    }]});
    assert_eq!(serde_json::from_str::<Value>(&ran.stdout).unwrap(), expected);

    let seconds: Value =
        serde_json::from_str(&run(&["facts", "--time", "-"], SCALE).stdout).unwrap();
    assert!(seconds["parse"].is_f64() && seconds["memdep"].is_f64());
}

#[test]
fn broken_ir_is_refused_with_its_position() {
    let ran = run(&["facts", "-"], SCALE.replace("ptr %k\n", "ptr %q\n"));
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.starts_with("<stdin>:5:22: error: `%q` is not defined in this function\n"));
}

#[test]
fn explain_tells_the_story() {
    let ran = run(&["explain", "-:5", "--with", "6"], SCALE);
    for words in [
        "Reads 4 bytes at `%k`.",
        "[May alias] `%x = load i32, ptr %k` and `store i32 0, ptr %out`",
        "[Clobber] `store i32 0, ptr %out` in the previous iteration",
        "`%out` and `%k` are both arguments, neither is noalias",
        "[Stays] 1 operation of the loop at `loop` may write it",
    ] {
        assert!(ran.stdout.contains(words), "no \"{words}\" in\n{}", ran.stdout);
    }
    let ran = run(&["explain", "-:5", "--without", "basic,types"], SCALE);
    assert!(ran.stdout.contains("basic alias analysis is switched off"));
}

#[test]
fn explain_says_why_a_place_will_not_do() {
    for (place, status, words) in [
        ("-:3", 1, "`br label %loop` neither reads nor writes memory"),
        ("-:4", 1, "there is no operation of this function on <stdin>:4"),
        ("-:40", 1, "<stdin> has no line 40"),
        ("-", 2, "a colon and a line number"),
    ] {
        let ran = run(&["explain", place], SCALE);
        assert_eq!(ran.status, status);
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}
