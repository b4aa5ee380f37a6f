//! Functions, debug information, base addresses and constructs.

use cutaway_core::analysis::Cfg;
use cutaway_core::analysis::constructs::constructs;
use cutaway_core::formats::spirv::SpirvModule;
use cutaway_core::formats::spirv::debug;
use cutaway_core::formats::spirv::function::Returns;
use cutaway_core::formats::spirv::program::{Addressing, Program};
use cutaway_core::formats::{self, Module};

fn open(text: &str) -> Box<dyn Module> {
    let module = formats::open(text.into()).unwrap();
    assert_eq!(module.diagnostics(), []);
    module
}

fn program(module: &dyn Module) -> &Program {
    module.downcast::<SpirvModule>().unwrap().program()
}

const HLSL: &str = r#"
OpEntryPoint GLCompute %1 "main"
OpName %2 "src.main"
OpName %3 "S.get"
OpName %30 "param.this"
OpDecorate %3 RelaxedPrecision
OpDecorate %21 NoContraction
%void = OpTypeVoid
%float = OpTypeFloat 32
%int = OpTypeInt 32 1
%zero = OpConstant %int 0
%block = OpTypeStruct %float
%resource = OpTypePointer Uniform %block
%member = OpTypePointer Uniform %float
%holder = OpTypePointer Function %resource
%9 = OpTypePointer Function %float
%type = OpTypeFunction %void
%4 = OpFunction %void None %type
OpFunctionEnd
%1 = OpFunction %void None %type
%10 = OpLabel
%11 = OpFunctionCall %void %2
OpReturn
OpFunctionEnd
%2 = OpFunction %float DontInline %type
%20 = OpFunctionParameter %float
%22 = OpLabel
%23 = OpVariable %9 Function
OpStore %23 %20
OpBranch %24
%24 = OpLabel
%21 = OpFMul %float %20 %20
OpReturnValue %21
OpFunctionEnd
%3 = OpFunction %resource None %type
%30 = OpFunctionParameter %holder
%31 = OpLabel
%32 = OpLoad %resource %30
%33 = OpCopyObject %resource %32
%34 = OpAccessChain %member %33 %zero
OpReturnValue %32
OpFunctionEnd
"#;

#[test]
fn functions_say_what_they_are() {
    let module = open(HLSL);
    let traits = |id| {
        let it = program(&*module).function(id).unwrap();
        let traits = [
            ("declaration", it.is_declaration()),
            ("entry", it.entry_points().next().is_some()),
            ("wrapper", it.wrapped().is_some()),
            ("member", it.is_member()),
            ("no-inline", it.is_no_inline()),
            ("precise", it.is_precise()),
            ("relaxed", it.is_relaxed_precision()),
            ("value", it.returns() == Returns::Value),
            ("alias", it.returns() == Returns::Alias),
        ];
        traits.iter().filter(|each| each.1).map(|each| each.0).collect::<Vec<_>>().join(" ")
    };
    let expected =
        ["entry wrapper", "no-inline precise value", "member relaxed alias", "declaration"];
    assert_eq!([1, 2, 3, 4].map(traits), expected);
    let names: Vec<_> = module.symbols().iter().map(|symbol| &symbol.name).collect();
    assert_eq!(names, ["main", "src.main", "S.get"]);
}

#[test]
fn blocks_are_visited_from_either_end() {
    let module = open(HLSL);
    let program = program(&*module);
    let function = program.function(2).unwrap();
    let labels = function.blocks().rev().map(|block| program.instructions()[block.start].result());
    assert_eq!(labels.collect::<Vec<_>>(), [Some(24), Some(22)]);
    assert_eq!(function.parameter_copies().collect::<Vec<_>>(), [(23, 20)]);
}

#[test]
fn a_new_variable_goes_before_the_entry_blocks_code() {
    let module = open(HLSL);
    let (binary, id) = program(&*module).function(2).unwrap().with_variable(9).unwrap();
    let changed = Program::new(binary);
    let function = changed.function(2).unwrap();
    let entry = &changed.instructions()[function.blocks().next().unwrap()];
    let names: Vec<_> = entry.iter().map(|each| each.name()).collect();
    assert_eq!(names, ["OpLabel", "OpVariable", "OpVariable", "OpStore", "OpBranch"]);
    assert_eq!(function.variables().collect::<Vec<_>>(), [23, id]);
    assert_eq!(changed.binary().header.bound, id + 1);
}

#[test]
fn a_loaded_resource_is_a_base_only_under_relaxed_addressing() {
    let module = open(HLSL);
    let program = program(&*module);
    assert_eq!(program.base_address(34), 32);
    assert_eq!(program.addressing_of(32), Addressing::Relaxed);
    assert_eq!(program.addressing_of(23), Addressing::Logical);
}

#[test]
fn a_late_declaration_and_an_undefined_id_are_pointed_out() {
    let text = "%f = OpFunction %t None %t\n%l = OpLabel\nOpReturnValue %x\nOpFunctionEnd\n\
        %g = OpFunction %t None %t\nOpFunctionEnd";
    let module = formats::open(text.into()).unwrap();
    assert!(module.diagnostics()[0].message.contains("has to come before all definitions"));
    assert_eq!(module.function(0).unwrap().code.diagnostics[0].message, "nothing defines %x");
}

/// Each operation with where it comes from.
fn positions(text: &str) -> Vec<String> {
    let module = open(text);
    let function = module.function(0).unwrap();
    let (ir, notes) = (&function.code.ir, module.notes(&function));
    let describe = |op| {
        let places = notes.positions.get(&op).into_iter().flatten();
        let places = places.map(|at| format!(" {}:{}:{}", at.file, at.line, at.column));
        format!("{}{}", ir.op_name(op), places.collect::<String>())
    };
    ir.blocks(function.body).flat_map(|block| ir.ops(block)).map(describe).collect()
}

#[test]
fn a_line_lasts_until_its_block_ends() {
    let text = r#"
        %file = OpString "a.frag"
        OpSource GLSL 450 %file "one\nt"
        OpSourceContinued "wo"
        %f = OpFunction %t None %t
        %a = OpLabel  OpLine %file 3 7  OpNop  OpNoLine  OpNop  OpLine %file 4 0  OpBranch %b
        %b = OpLabel  OpReturn
        OpFunctionEnd"#
        .replace("\\n", "\n");
    assert_eq!(positions(&text), ["OpNop a.frag:3:7", "OpNop", "OpBranch a.frag:4:0", "OpReturn"]);
    let sources = debug::embedded_sources(program(&*open(&text)));
    assert_eq!(sources, [("a.frag".into(), "one\ntwo".into())]);
}

#[test]
fn both_debug_sets_tell_where_code_was_inlined() {
    let module = |set: &str, number: fn(u32) -> String, line: &str| {
        let [two, nine] = [2, 9].map(number);
        format!(
            r#"%set = OpExtInstImport "{set}"
            %file = OpString "a.hlsl"
            %int = OpTypeInt 32 0  %c2 = OpConstant %int 2  %c9 = OpConstant %int 9
            %source = OpExtInst %t %set DebugSource %file
            %scope = OpExtInst %t %set DebugLexicalBlock %source {two} {two} %source
            %call = OpExtInst %t %set DebugInlinedAt {nine} %scope
            %f = OpFunction %t None %t
            %a = OpLabel
            %s = OpExtInst %t %set DebugScope %scope %call
            {line}
            OpReturn
            OpFunctionEnd"#
        )
    };
    let debug_line = "%l = OpExtInst %t %set DebugLine %source %c2 %c2 %c9 %c9";
    for text in [
        module("OpenCL.DebugInfo.100", |n| n.to_string(), "OpLine %file 2 9"),
        module("NonSemantic.Shader.DebugInfo.100", |n| format!("%c{n}"), debug_line),
    ] {
        assert_eq!(positions(&text), ["OpReturn a.hlsl:2:9 a.hlsl:9:0"]);
    }
}

#[test]
fn constructs_nest_and_hold_blocks_that_no_branch_reaches() {
    let module = open(
        "%f = OpFunction %t None %t
        %entry = OpLabel   OpBranch %head
        %head = OpLabel    OpLoopMerge %done %next None  OpBranch %test
        %test = OpLabel    OpSelectionMerge %join None  OpBranchConditional %c %leave %join
        %leave = OpLabel   OpBranch %done
        %join = OpLabel    OpReturn
        %next = OpLabel    OpBranch %head
        %done = OpLabel    OpReturn
        OpFunctionEnd",
    );
    let function = module.function(0).unwrap();
    let cfg = Cfg::new(&function.code.ir, function.body);
    let found = constructs(&function.code.ir, &cfg, &module.notes(&function).merges);
    let described = found.into_iter().map(|mut construct| {
        construct.nodes.sort_unstable();
        let names = construct.nodes.iter().map(|&node| function.code.block_name(cfg.block(node)));
        format!("{}: {}", construct.kind.name(), names.collect::<Vec<_>>().join(" "))
    });
    let expected = ["loop: head test leave join next", "continue: next", "selection: test leave"];
    assert_eq!(described.collect::<Vec<_>>(), expected);
}
