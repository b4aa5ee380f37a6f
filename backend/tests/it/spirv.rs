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
fn each_command_names_the_line_that_is_not_utf8() {
    for command in [&["facts", "-"][..], &["disassemble", "-"], &["assemble", "-", "-o", "-"]] {
        let ran = run(command, b"OpCapability Shader\n; na\xefve\n");
        assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
        assert!(ran.stderr.contains("line 2, column 5: the byte 0xEF is not UTF-8"), "{ran:?}");
    }
}

#[test]
fn assembly_with_line_numbers_is_refused_for_that_reason() {
    let text = "1: %f = OpFunction %void None %t\n2: %l = OpLabel\n3: OpReturn\n4: OpFunctionEnd";
    for command in [&["facts", "-"][..], &["disassemble", "-"], &["assemble", "-", "-o", "-"]] {
        let ran = run(command, text);
        assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
        assert!(
            ran.stderr.starts_with("<stdin>:1:1: error: ") && ran.stderr.contains("line numbers")
        );
    }
}

#[cfg(feature = "toolchain-tests")]
#[test]
fn what_spirv_dis_prints_in_colour_is_the_same_module() {
    let source = include_str!("../../../static/examples/aliased.spvasm");
    let listing = |flag| {
        let line = format!("spirv-as - -o - | spirv-dis {flag} -");
        crate::support::finish(
            std::process::Command::new("sh").args(["-c", &line]),
            source.as_bytes(),
        )
        .stdout
    };
    let (plain, coloured) = (listing("--no-color"), listing("--color"));
    assert!(coloured.contains("\"\x1b["), "a string has a colour code inside it");
    let read = |text| run(&["disassemble", "-"], text).stdout;
    assert!(read(&plain).contains("\"main\""));
    assert_eq!(read(&coloured), read(&plain));
}

#[test]
fn faulty_text_is_refused_with_its_position_and_nothing_is_written() {
    let ran = run(&["assemble", "-", "-o", "-"], "OpNop\r\nOpCapability 5");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.starts_with("<stdin>:2:14: error: expected a name from Capability"));
}
