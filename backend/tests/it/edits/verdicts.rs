//! Faults that only the real tools know of, through the server.

use cutaway_core::workspace::{Extra, Input, Language, Want};

use super::page::Page;
use crate::support::server::Server;

/// Our own checks find nothing, and the tool's verdict has these parts.
#[track_caller]
fn check(page: &mut Page, parts: &[&str]) {
    assert!(page.verdict(None).contains("[No fault found]"), "{}", page.verdict(None));
    let verdict = page.verdict(Some(&Server::start()));
    assert!(parts.iter().all(|part| verdict.contains(part)), "{verdict}");
}

const TAIL: &str = "\
define i32 @f(ptr %p) {
  store i32 0, ptr %p
  %r = musttail call i32 @f(ptr %p)
  ret i32 %r
}
";

#[test]
fn opt_knows_where_a_tail_call_stands() {
    // With debug information, opt aborts on a broken module.
    let debug = "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    let saved = format!("\u{feff}{}", TAIL.replace('\n', "\r\n"));
    for text in [TAIL.into(), format!("{TAIL}{debug}"), saved, format!("```llvm\n{TAIL}```")] {
        let mut page = Page::open(text);
        page.press(0, &["store"], "Move down");
        check(
            &mut page,
            &["[Broken] `opt ", "says: musttail call must precede a ret", "%r = musttail"],
        );
        page.press(0, &["store"], "Erase");
        check(&mut page, &["[Valid] `opt ", "-passes=verify"]);
    }
}

#[test]
fn a_text_that_was_refused_before_says_so() {
    let mut page = Page::open(TAIL.replace("ret i32 %r", "ret i64 0"));
    page.press(0, &["store"], "Erase");
    check(&mut page, &["[Refused]", "before the edits"]);
}

#[test]
fn mlir_opt_knows_what_an_affine_index_is() {
    let function = "func.func @f(%m: memref<8xindex>, %z: index) {
      %n = memref.load %m[%z] : memref<8xindex>
      affine.for %i = 0 to 8 {
        affine.store %z, %m[%n] : memref<8xindex>
      }
      return
    }\n";
    let mut page = Page::open(format!("{function}// -----\n{function}"));
    page.press(0, &["affine.store"], "Erase");
    check(&mut page, &["[Valid] `mlir-opt "]);
    page.press(1, &["%n", "affine.store"], "Move before the other");
    check(&mut page, &["[Broken] `mlir-opt ", "says: 'affine.store' op"]);
}

const BARRIER: &str = r#"OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %group = OpConstant %uint 2
    %across = OpConstant %uint 0
    %order = OpConstant %uint 264
    %main = OpFunction %void None %type
    %entry = OpLabel
    %spare = OpIAdd %uint %group %group
    OpMemoryBarrier %group %order
    OpReturn
    OpFunctionEnd"#;

#[test]
fn spirv_val_applies_the_rules_of_the_modules_environment() {
    let across = BARRIER.replace("Barrier %group", "Barrier %across");
    let for_opengl =
        across.replacen("%void =", "OpModuleProcessed \"client opengl100\"\n%void =", 1);
    for (text, parts) in [
        (BARRIER, ["[Valid] `spirv-val`", "for Vulkan 1.4"]),
        (&across, ["refuses the edited text for Vulkan 1.4", "VUID"]),
        (&for_opengl, ["[Valid] `spirv-val`", "for universal SPIR-V"]),
    ] {
        let mut page = Page::open(text);
        page.press(0, &["%spare"], "Erase");
        check(&mut page, &parts);
    }
}

#[test]
fn a_source_has_no_verifier() {
    let input = Extra::new(Want::Verify).request(&Input::new(Language::C, "", ""));
    let compiled = Server::start().compile(&input);
    assert_eq!(compiled.diagnostics[0].message, "C has no verifier");
}
