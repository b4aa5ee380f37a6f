//! What is said of instructions, functions and modules.

use cutaway_core::formats::spirv::disassemble::Naming;
use cutaway_core::session::ModuleOverview;
use cutaway_core::session::{Inspect, Listing, Open, Pane, Pick, Request};
use cutaway_core::text::{Severity, Span};
use cutaway_core::view::format::Presentation;
use cutaway_core::workspace::{Message, Position};

use super::{inspect, session};

const SHADER: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpExecutionMode %main LocalSize 64 1 1
%file = OpString "sum.comp"
OpSource GLSL 450 %file "void main() {
  atomicAdd(total, 1);
}"
OpName %Data "Data"
OpMemberName %Data 0 "total"
OpName %data "data"
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 1
OpDecorate %data Binding 3
OpDecorate %p NonUniform
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%Data = OpTypeStruct %uint
%buffer = OpTypePointer StorageBuffer %Data
%member = OpTypePointer StorageBuffer %uint
%data = OpVariable %buffer StorageBuffer
%type = OpTypeFunction %void
%main = OpFunction %void DontInline %type
%entry = OpLabel
OpLine %file 2 3
%p = OpAccessChain %member %data %zero
%old = OpAtomicIAdd %uint %p %one %zero %one
OpStore %p %old Volatile|Aligned 4
OpReturn
OpFunctionEnd
"#;

fn line_of(text: &str, start: &str) -> Span {
    let start = text.find(start).unwrap();
    Span::new(start, start + text[start..].find('\n').unwrap())
}

#[track_caller]
fn check(said: &str, expected: &[&str]) {
    for expected in expected {
        assert!(said.contains(expected), "no {expected:?} in\n{said}");
    }
}

fn about(start: &str) -> String {
    inspect(SHADER, Some(line_of(SHADER, start)))
}

#[test]
fn words_are_named_by_operand() {
    let words =
        ["0005003e  5 words, opcode 62  `OpStore`", "Pointer  `%p`", "00000004  Aligned  `4`"];
    check(&about("OpStore"), &words);
    check(&about("%old ="), &["Memory scope  `%one` (Device)", "Semantics  `%zero` (Relaxed)"]);
}

#[test]
fn an_instruction_has_its_type_base_decorations_and_source() {
    let expected = [
        "`ptr<StorageBuffer, uint>`",
        "Its base address is `%data`, in `StorageBuffer`.",
        "Decorations\n  `NonUniform`",
        "Source\n    atomicAdd(total, 1);\n  Under `OpLine %file 2 3`",
        "OpAccessChain in the specification",
    ];
    check(&about("%p ="), &expected);
}

#[test]
fn a_line_outside_the_functions_can_be_picked() {
    let place = Pick { pane: Pane::Ir, line: 20, column: 1 }.answer(&mut session(SHADER)).unwrap();
    let expected =
        ["`struct Data { total: uint }`", "total: `Offset 0`", "Uses\n  `%buffer = OpType"];
    check(&inspect(SHADER, place.selection.first), &expected);
}

#[test]
fn a_line_of_embedded_source_leads_to_its_instructions() {
    let place = Pick { pane: Pane::Source, line: 2, column: 3 }.answer(&mut session(SHADER));
    assert_eq!(place.unwrap().selection.first, Some(line_of(SHADER, "%old =")));
}

#[test]
fn with_nothing_selected_the_functions_card_is_shown() {
    let expected =
        ["main [GLCompute entry point] [no-inline]", "Source  sum.comp:2", "`fn() -> void`"];
    check(&inspect(SHADER, None), &expected);
}

#[test]
fn the_overview_has_entry_points_bindings_and_sections() {
    let said: String =
        ModuleOverview.answer(&mut session(SHADER)).iter().map(ToString::to_string).collect();
    let expected = [
        "`main`  GLCompute  `%main`  `LocalSize 64 1 1`  `%data`",
        "1  3  storage buffer  `%data`  `struct Data { total: uint }`",
        "Annotations  4  16  `OpMemberDecorate %Data 0 Offset 0`",
    ];
    check(&said, &expected);
}

#[test]
fn the_selection_and_a_complaint_stay_on_their_instruction_under_raw_ids() {
    let mut session = session(SHADER);
    let position = Some(Position { file: "ir".into(), line: 35, column: 0 });
    let complaint = Message { severity: Severity::Error, message: "no good".into(), position };
    let open = Open {
        text: SHADER.into(),
        selection: [line_of(SHADER, "OpStore")].into_iter().collect(),
        revised: true,
        spirv: Presentation { naming: Some(Naming::Raw), complaints: vec![complaint] },
        ..Open::default()
    };
    let opened = open.answer(&mut session).unwrap();
    let selection = opened.place.unwrap().selection;
    let text = Listing.answer(&mut session);
    assert_eq!(selection.first.unwrap().of(&text), "OpStore %5 %14 Volatile|Aligned 4");
    let sections = Inspect { selection, ..Inspect::default() }.answer(&mut session).sections;
    assert_eq!(sections[1].to_string(), "Problems\n  [error] no good\n");
    assert!(!opened.verbatim);
}
