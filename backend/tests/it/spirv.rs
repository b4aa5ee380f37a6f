//! `assemble` and `disassemble`, on input that has a fault.

use crate::support::run;

#[test]
fn a_truncated_module_is_printed_up_to_its_fault() {
    let ran = run(&["disassemble", "-"], "0x07230203 0x10300 0 9 0 0x20011 1 0x3000e 0");
    assert_eq!(ran.status, 1);
    assert!(
        ran.stdout.contains("; Version: 1.3\n") && ran.stdout.contains("OpCapability Shader\n")
    );
    assert!(ran.stderr.starts_with("cutaway: <stdin>: at word 7: OpMemoryModel has 3"), "{ran:?}");
}

#[test]
fn faulty_text_is_refused_with_its_position_and_nothing_is_written() {
    let ran = run(&["assemble", "-", "-o", "-"], "OpNop\r\nOpCapability 5");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.starts_with("<stdin>:2:14: error: expected a name from Capability"));
}
