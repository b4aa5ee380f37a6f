//! Reading and writing modules, in each of their forms.

use cutaway_core::formats::spirv::assemble::assemble;
use cutaway_core::formats::spirv::binary::Binary;
use cutaway_core::formats::spirv::disassemble::{Naming, disassemble};
use cutaway_core::formats::spirv::grammar::OperandKind;
use cutaway_core::formats::spirv::input::{Input, parse};
use cutaway_core::formats::spirv::instruction::{Instruction, Operand, TooLong};
use cutaway_core::text::Lines;
use proptest::prelude::*;

const MODULE: &str = r#"
OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpName %x "a \"b\""
%long = OpTypeInt 64 1
%float = OpTypeFloat 32
%x = OpConstant %long -5
%y = OpLoad %float %p Volatile|Aligned 4
%z = OpExtInst %float %glsl Sqrt %y
OpSwitch %x %a 0x100000000 %b
"#;

fn words(text: &str) -> Vec<u32> {
    let assembly = assemble(text);
    assert_eq!(assembly.diagnostics, []);
    assembly.words
}

fn bytes(words: &[u32], order: fn(u32) -> [u8; 4]) -> Vec<u8> {
    words.iter().copied().flat_map(order).collect()
}

fn read(input: impl AsRef<[u8]>) -> Binary {
    match Input::recognise(input.as_ref()) {
        Some(Input::Words(binary)) => binary,
        other => panic!("{other:?}"),
    }
}

fn lines(binary: &Binary, naming: Naming) -> Vec<String> {
    disassemble(binary, naming).text.lines().skip(5).map(|line| line.trim().into()).collect()
}

fn check(text: &str, naming: Naming, expected: &[&str]) {
    assert_eq!(lines(&Binary::from_words(&words(text)), naming), expected);
}

fn only(text: &str) -> Instruction {
    parse(text).binary.instructions.pop().unwrap()
}

#[test]
fn operands_depend_on_types_sets_and_enumerants() {
    let expected = [
        "OpCapability Shader",
        r#"%1 = OpExtInstImport "GLSL.std.450""#,
        r#"OpName %a__b_ "a \"b\"""#,
        "%long = OpTypeInt 64 1",
        "%float = OpTypeFloat 32",
        "%a__b_ = OpConstant %long -5",
        "%5 = OpLoad %float %6 Volatile|Aligned 4",
        "%7 = OpExtInst %float %1 Sqrt %5",
        "OpSwitch %a__b_ %8 4294967296 %9",
    ];
    check(MODULE, Naming::Friendly, &expected);
}

#[test]
fn named_ids_fill_the_gaps_between_numbered_ones() {
    check("%a = OpIAdd %b %2 %c", Naming::Raw, &["%3 = OpIAdd %1 %2 %4"]);
}

#[test]
fn a_friendly_name_is_given_once() {
    let text = r#"OpName %1 "x" OpName %2 "x" OpName %3 "4" %4 = OpLabel"#;
    let expected = [r#"OpName %x "x""#, r#"OpName %x_0 "x""#, r#"OpName %4 "4""#, "%4_0 = OpLabel"];
    check(text, Naming::Friendly, &expected);
}

#[test]
fn names_made_of_names_stay_short() {
    let text: String =
        (2..80).map(|id| format!("%{id} = OpTypeArray %{0} %{0}\n", id - 1)).collect();
    assert!(disassemble(&parse(&text).binary, Naming::Friendly).text.len() < 1 << 20);
}

#[test]
fn what_the_grammar_lacks_is_kept_raw() {
    let raw = [
        "OpUnknown(9999, 3) 1 2",
        "OpDecorate %1 !31337 !5",
        "%2 = OpTypePointer !31337 %1",
        "OpMemoryModel !31337 !1",
    ];
    check(&raw.join("\n"), Naming::Raw, &raw);
}

#[test]
fn every_form_gives_the_same_words() {
    let words = words(MODULE);
    let little = bytes(&words, u32::to_le_bytes);
    let each = |write: fn(&u32) -> String| words.iter().map(write).collect::<String>();
    let each_byte = |write: fn(&u8) -> String| little.iter().map(write).collect::<String>();
    let rows = little.chunks(4).enumerate().map(|(row, b)| {
        format!("{:08x}: {:02x}{:02x} {:02x}{:02x}  a=[\n", row * 4, b[0], b[1], b[2], b[3])
    });
    let texts = [
        each(|word| format!("{word:08x}\r\n")),
        each(|word| format!("{word:#x},")),
        each_byte(|byte| format!("{byte:02X} ")),
        each_byte(|byte| format!("{byte:02x}")),
        rows.collect(),
        format!(
            "\u{feff}#pragma once\n// 1\nuint32_t a[9] = {{ /* 2 */ {} }};",
            each(|w| format!("{w}u, "))
        ),
        format!("char a[] = {{{}}};\nint length = 7;", each_byte(|byte| format!("{byte:#04x}, "))),
        format!("const A: [u32; 9] = [{}];", each(|word| format!("{word:#010x}, "))),
    ];
    let binaries = [little.clone(), bytes(&words, u32::to_be_bytes)];
    for input in texts.map(String::into_bytes).iter().chain(&binaries) {
        let binary = read(input);
        assert_eq!((binary.to_words(), binary.fault), (words.clone(), None));
    }
}

#[test]
fn other_formats_are_not_taken_for_spirv() {
    for text in ["@a = global [1 x i32] [i32 119734787]", "OpLoad:\n  ret void", ""] {
        assert!(Input::recognise(text.as_bytes()).is_none(), "{text}");
    }
}

#[test]
fn a_fault_keeps_what_came_before_and_has_an_offset() {
    let whole = bytes(&words(MODULE), u32::to_le_bytes);
    let after = |length: usize| lines(&read(&whole[..length]), Naming::Raw);
    let truncated =
        "; error at word 7: OpExtInstImport has 6 words, but the module ends after 2 of them";
    assert_eq!(after(36), ["OpCapability Shader", truncated]);
    assert_eq!(after(30)[1], "; error at word 7: the module ends inside a word");
    assert_eq!(after(8), ["; error at word 2: the module ends inside its header"]);

    let fault = |text| Binary::from_words(&words(text)).fault.unwrap().to_string();
    assert_eq!(fault("OpNop !0"), "at word 6: an instruction has a word count of 0");
    assert_eq!(
        fault("OpExtension !0x41414141"),
        "at word 5: OpExtension ends before its operands do"
    );
}

#[test]
fn a_faulty_line_is_left_out_and_the_rest_is_read() {
    let text = "OpCapability Shady\nOpFrob 1\n%1 = OpReturn\nOpLabel\nOpStore %1\nOpNop";
    let parsed = parse(text);
    let lines = Lines::new(text);
    let faults = parsed.diagnostics.iter().map(|d| (lines.position(d.span.start), &*d.message));
    let expected = [
        ((1, 14), "expected a name from Capability, found `Shady`"),
        ((2, 1), "expected a known opcode, found `OpFrob`"),
        ((3, 6), "OpReturn has no result to name"),
        ((4, 1), "OpLabel needs `%name =` first"),
        ((5, 9), "OpStore needs an id next"),
    ];
    assert_eq!(faults.collect::<Vec<_>>(), expected);
    assert_eq!(parsed.spans.iter().map(|span| span.of(text)).collect::<Vec<_>>(), ["OpNop"]);
}

#[test]
fn a_logical_operand_may_have_several_words() {
    let constant = only("%1 = OpTypeInt 64 0 %2 = OpConstant %1 0x100000002");
    assert_eq!((constant.result_type(), constant.result()), (Some(1), Some(2)));
    assert_eq!(constant.in_operands().map(|each| each.words).collect::<Vec<_>>(), [[2, 1]]);
}

#[test]
fn in_ids_leave_out_results_and_literals() {
    let mut extract = only("%2 = OpCompositeExtract %1 %3 4");
    assert_eq!(extract.ids().collect::<Vec<_>>(), [1, 2, 3]);
    extract.in_ids_mut().for_each(|id| *id += 10);
    assert_eq!(extract.in_ids().collect::<Vec<_>>(), [13]);
    assert_eq!(extract, only("%2 = OpCompositeExtract %1 %13 4"));
}

#[test]
fn operands_are_replaced_and_the_word_count_follows() {
    let mut name = only(r#"%1 = OpString "a""#);
    name.set_in_operand(0, only(r#"OpExtension "longer""#).operands().next().unwrap()).unwrap();
    assert_eq!(name, only(r#"%1 = OpString "longer""#));
    let endless = Operand { kind: OperandKind::String, words: &[1; 70_000] };
    assert_eq!(name.set_in_operand(0, endless), Err(TooLong));

    let mut call = only("%2 = OpFunctionCall %1 %3 %4");
    call.set_in_operands(&[Operand::of_id(&5)]).unwrap();
    assert_eq!(call, only("%2 = OpFunctionCall %1 %5"));
    call.make_nop();
    assert_eq!(call, only("OpNop"));
}

#[test]
fn instructions_know_their_class() {
    let class = |text| {
        let it = only(text);
        let classes = [
            ("load", it.is_load()),
            ("atomic", it.is_atomic()),
            ("reading", it.is_atomic_with_load()),
            ("constant", it.is_constant()),
            ("decoration", it.is_decoration()),
            ("labels", it.has_labels()),
        ];
        classes.iter().filter(|each| each.1).map(|each| each.0).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(class("%1 = OpImageSparseFetch %2 %3 %4"), "load");
    assert_eq!(class("%1 = OpAtomicIIncrement %2 %3 %4 %5"), "atomic reading");
    assert_eq!(class("OpAtomicStore %1 %2 %3 %4"), "atomic");
    assert_eq!(class("%1 = OpSpecConstantTrue %2"), "constant");
    assert_eq!(class("OpMemberDecorate %1 0 Offset 0"), "decoration");
    assert_eq!(class("OpSelectionMerge %1 None"), "labels");
    assert_eq!(class("%1 = OpImageQuerySize %2 %3"), "");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_module_is_written_as_it_was_read(at: prop::sample::Index, bit in 0..32) {
        let mut words = words(MODULE);
        *at.get_mut(&mut words[1..]) ^= 1u32 << bit;
        prop_assert_eq!(Binary::from_words(&words).to_words(), words);
    }
}
