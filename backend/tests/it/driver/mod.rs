//! The driver's model, through the command line and against the real clang.

#[cfg(feature = "toolchain-tests")]
mod differential;
#[cfg(feature = "toolchain-tests")]
pub mod outputs;

use crate::support::run;

#[test]
fn phases_and_bindings_print_as_clang_does() {
    let phases = run(&["phases", "--", "-c", "my file.s"], "");
    assert_eq!(phases.stdout, "+- 0: input, \"my file.s\", assembler\n1: assembler, {0}, object\n");
    let bindings = run(&["bindings", "--", "a.o", "-lm", "@more"], "");
    assert_eq!(
        bindings.stdout,
        "# \"x86_64-unknown-linux-gnu\" - \"GNU::Linker\", \
         inputs: [\"a.o\", (input arg)], output: \"a.out\"\n"
    );
    assert!(bindings.stderr.contains("warning: '@more' is not modelled"), "{bindings:?}");
}

#[test]
fn a_refusal_has_status_one_and_a_reason() {
    let ran = run(&["phases", "--", "k.cu", "l.hip"], "");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.contains("mixed CUDA and HIP"), "{ran:?}");
    assert_eq!(run(&["phases"], "").status, 2);
}
