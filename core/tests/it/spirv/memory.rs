//! One scenario for each of the specification's rules on aliasing and ordering. The comments name
//! its sections.
//!
//! The last instruction of a scenario is asked what it depends on. A line that ends in `; def` or
//! `; clobber` is the answer; with no such line, nothing in the function is. `because` is a part of
//! the reason that the inspector gives.

use cutaway_core::analysis::memdep::{Dependence, MemoryDependence};
use cutaway_core::analysis::{Body, Cfg};
use cutaway_core::formats;

use super::inspect;

/// Every variable but `%block` and its kin is one `int`.
const GLOBALS: &str = "
%void = OpTypeVoid  %bool = OpTypeBool  %int = OpTypeInt 32 1  %float = OpTypeFloat 32
%c0 = OpConstant %int 0  %c1 = OpConstant %int 1  %yes = OpConstantTrue %bool
%three = OpConstant %int 3  %any = OpSpecConstant %int 0
%group = OpConstant %int 2
%relaxed = OpConstant %int 0
%acquire_workgroup = OpConstant %int 0x102
%fence_workgroup = OpConstant %int 0x108
%fence_uniform = OpConstant %int 0x48
%fence_image = OpConstant %int 0x808
%vec = OpTypeVector %int 2  %mat = OpTypeMatrix %vec 2  %ints = OpTypeRuntimeArray %int
%Block = OpTypeStruct %int %int %mat %ints
%in_buffer = OpTypePointer StorageBuffer %int  %buffer = OpTypePointer StorageBuffer %Block
%column = OpTypePointer StorageBuffer %vec
%in_uniform = OpTypePointer Uniform %int       %uniform = OpTypePointer Uniform %Block
%local = OpTypePointer Function %int           %holder = OpTypePointer Function %in_buffer
%global = OpTypePointer CrossWorkgroup %int    %generic = OpTypePointer Generic %int
%workgroup = OpTypePointer Workgroup %int      %private = OpTypePointer Private %int
%output = OpTypePointer Output %int            %in_image = OpTypePointer Image %int
%Image = OpTypeImage %int 2D 0 0 0 2 R32i      %image = OpTypePointer UniformConstant %Image
%a = OpVariable %in_buffer StorageBuffer       %b = OpVariable %in_buffer StorageBuffer
%block = OpVariable %buffer StorageBuffer      %old_block = OpVariable %uniform Uniform
%shared = OpVariable %workgroup Workgroup      %own = OpVariable %private Private
%out = OpVariable %output Output
%left = OpVariable %image UniformConstant      %right = OpVariable %image UniformConstant
%type = OpTypeFunction %void
";

const LAYOUT: &str = "
OpMemberDecorate %Block 0 Offset 0   OpMemberDecorate %Block 1 Offset 16
OpMemberDecorate %Block 2 Offset 32  OpMemberDecorate %Block 2 MatrixStride 16
OpMemberDecorate %Block 3 Offset 64  OpDecorate %ints ArrayStride 4
";

const CALLEES: &str = "
%sets_own = OpFunction %void None %type  %l1 = OpLabel  OpStore %own %c1  OpReturn  OpFunctionEnd
%calls = OpFunction %void None %type  %l2 = OpLabel  %r2 = OpFunctionCall %void %sets_own
OpReturn  OpFunctionEnd
%copies = OpFunction %void None %type
%to = OpFunctionParameter %local  %from = OpFunctionParameter %local
%l3 = OpLabel  OpCopyMemory %to %from  OpReturn  OpFunctionEnd
%waits = OpFunction %void None %type  %l4 = OpLabel  OpControlBarrier %group %group %fence_workgroup
OpReturn  OpFunctionEnd
%caller = OpFunction %void None %type  %l5 = OpLabel  %r5 = OpFunctionCall %void %f %c0 %c0 %own
OpReturn  OpFunctionEnd
";

const KERNEL: &str = "OpMemoryModel Physical64 OpenCL";
const BOTH_ALIASED: &str = "OpDecorate %a Aliased  OpDecorate %b Aliased";

#[track_caller]
fn check(head: &str, body: &str, because: &str) {
    let (parameters, body) = body.split_once("---").unwrap_or(("", body));
    let text = format!(
        "{head}{LAYOUT}{GLOBALS}%f = OpFunction %void None %type {parameters}
        %entry = OpLabel\n{body}\nOpReturn OpFunctionEnd{CALLEES}"
    );
    let module = formats::open(text.clone().into()).unwrap();
    let function = module.function(0).unwrap();
    let (code, ir) = (&function.code, &function.code.ir);
    assert_eq!([module.diagnostics(), &code.diagnostics].concat(), []);
    let last = ir.blocks(function.body).next_back().unwrap();
    let asker = ir.ops(last).nth_back(1).unwrap();

    let cfg = Cfg::new(ir, function.body);
    let answer = MemoryDependence::default().on(Body::new(ir, &code.meaning, &cfg)).of(asker);
    let found = answer.findings.iter().filter_map(|finding| match finding.dependence {
        Dependence::Def(op) => Some(format!("{} ; def", code.op_text(op))),
        Dependence::Clobber(op) => Some(format!("{} ; clobber", code.op_text(op))),
        Dependence::NonFuncLocal => None,
        other => Some(format!("{} ; {other:?}", code.op_text(asker))),
    });
    let expected = body.lines().filter(|line| line.contains(';')).map(str::trim);
    let said = inspect(&text, Some(ir.op_span(asker)));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{said}");
    assert!(said.contains(because), "{said}");
}

/// Storage Class: each is memory of its own.
#[test]
fn storage_classes_do_not_overlap() {
    let head = "OpDecorate %a Aliased  OpDecorate %shared Aliased";
    check(head, "OpStore %shared %c1\n%x = OpLoad %int %a", "Workgroup and StorageBuffer memory");
}

/// Storage Class: `Generic` overloads `Function`, `Workgroup` and `CrossWorkgroup`.
#[test]
fn a_generic_pointer_may_be_into_global_memory() {
    let body = "%p = OpFunctionParameter %generic  %q = OpFunctionParameter %global ---
        OpStore %p %c1 ; clobber
        %x = OpLoad %int %q";
    check(KERNEL, body, "neither is Restrict");
}

/// Aliasing: a shader's declarations are assumed not to alias, unless both are `Aliased`.
#[test]
fn declarations_overlap_only_if_both_are_aliased() {
    let apart = "OpStore %b %c1\n%x = OpLoad %int %a";
    check("", apart, "only if both are `Aliased`");
    check("OpDecorate %b Aliased", apart, "only if both are `Aliased`");
    check(BOTH_ALIASED, "OpStore %b %c1 ; clobber\n%x = OpLoad %int %a", "are both `Aliased`");
}

/// OpGroupDecorate gives each target the group's decorations.
#[test]
fn a_decoration_counts_through_a_group() {
    let head = "OpDecorate %g Aliased  %g = OpDecorationGroup  OpGroupDecorate %g %a %b";
    check(head, "OpStore %b %c1 ; clobber\n%x = OpLoad %int %a", "are both `Aliased`");
}

/// Aliasing: a pointer parameter is a memory object declaration too.
#[test]
fn a_shaders_parameters_are_declarations() {
    let parameters = "%p = OpFunctionParameter %local  %q = OpFunctionParameter %local ---";
    check("", &format!("{parameters} OpStore %p %c1\n%x = OpLoad %int %q"), "only if both");
    let body = format!("{parameters} OpStore %p %c1 ; clobber\n%x = OpLoad %int %q");
    check("OpDecorate %p Aliased  OpDecorate %q Aliased", &body, "are both `Aliased`");
}

/// The module's calls show what a parameter is: `%caller` passes `%own` as the third argument.
#[test]
fn a_parameter_is_what_a_call_passes_for_it() {
    let parameters = "%i = OpFunctionParameter %int  %j = OpFunctionParameter %int
        %p = OpFunctionParameter %private ---";
    let body = |mark| format!("{parameters} OpStore %p %c1{mark}\n%x = OpLoad %int %own");
    check("", &body(" ; clobber"), "what a call passes to this function");
    check("OpDecorate %p Restrict", &body(""), "only if both");
}

/// Aliasing: under the OpenCL memory model declarations may alias, unless one is `Restrict`.
#[test]
fn a_kernels_parameters_alias_unless_restricted() {
    let parameters = "%p = OpFunctionParameter %global  %q = OpFunctionParameter %global ---";
    check(
        KERNEL,
        &format!("{parameters} OpStore %p %c1 ; clobber\n%x = OpLoad %int %q"),
        "neither",
    );
    for decoration in ["Restrict", "FuncParamAttr NoAlias"] {
        let body = format!("{parameters} OpStore %p %c1\n%x = OpLoad %int %q");
        check(&format!("{KERNEL} OpDecorate %p {decoration}"), &body, "restrict");
    }
}

/// OpAccessChain walks the type, and `Offset` and `ArrayStride` place what it finds.
#[test]
fn access_chains_tell_members_and_elements_apart() {
    let body = "%p = OpAccessChain %in_buffer %block %c0
        %q = OpAccessChain %in_buffer %block %c1
        %again = OpAccessChain %in_buffer %block %c0
        OpStore %p %c1 ; def
        OpStore %q %c1
        %x = OpLoad %int %again";
    check("", body, "16 bytes apart");
    let body = "%i = OpFunctionParameter %int  %j = OpFunctionParameter %int ---
        %after = OpIAdd %int %i %c1
        %p = OpAccessChain %in_buffer %block %three %i
        %next = OpAccessChain %in_buffer %block %three %after
        %other = OpAccessChain %in_buffer %block %three %j
        OpStore %other %c1 ; clobber
        OpStore %next %c1
        %x = OpLoad %int %p";
    check("", body, "4 bytes apart");
}

/// Decoration: in a `RowMajor` matrix, the components of a row are contiguous.
#[test]
fn matrices_follow_their_stride_and_order() {
    let body = "%p = OpAccessChain %in_buffer %block %group %c0 %c0
        %q = OpAccessChain %in_buffer %block %group %c1 %c0
        OpStore %q %c1
        %x = OpLoad %int %p";
    check("", body, "16 bytes apart");
    check("OpMemberDecorate %Block 2 RowMajor", body, "4 bytes apart");
    let body = "%p = OpAccessChain %in_buffer %block %group %c0 %c1
        %q = OpAccessChain %column %block %group %c0
        OpStore %p %c1 ; clobber
        %x = OpLoad %vec %q";
    check("OpMemberDecorate %Block 2 RowMajor", body, "%block");
}

/// Variable pointers: a selected pointer may be either, and a loaded one any that was stored.
#[test]
fn a_variable_pointer_may_be_any_of_its_sources() {
    let select = "%p = OpSelect %in_buffer %yes %a %b\nOpStore %p %c1";
    check("", &format!("{select} ; clobber\n%x = OpLoad %int %a"), "one of several pointers");
    let body = "%h = OpFunctionParameter %holder ---
        %p = OpLoad %in_buffer %h
        OpStore %p %c1 ; clobber
        %x = OpLoad %int %a";
    check("", body, "loaded from memory");
}

/// OpVariable: each execution makes a new object, which an initializer fills.
#[test]
fn a_local_variable_starts_at_its_definition() {
    check("", "%v = OpVariable %local Function ; def\n%x = OpLoad %int %v", "memory is new");
    check("", "%v = OpVariable %local Function %c1 ; def\n%x = OpLoad %int %v", "same address");
}

/// Decoration and Memory Operands: a `Volatile` access is neither removed nor reordered.
#[test]
fn a_volatile_access_is_tied_to_its_place() {
    check("", "OpNop\n%x = OpLoad %int %a Volatile ; Unknown", "It is volatile.");
    check("OpDecorate %a Volatile", "OpNop\n%x = OpLoad %int %a ; Unknown", "It is volatile.");
    let head = "OpMemberDecorate %Block 1 Volatile";
    let member =
        |index| format!("%p = OpAccessChain %in_buffer %block {index}\n%x = OpLoad %int %p");
    check(head, &(member("%c1") + " ; Unknown"), "It is volatile.");
    check(head, &member("%c0"), "start of the function");
    check("", "OpStore %b %c1 Volatile\n%x = OpLoad %int %a", "only if both");
}

/// Decoration: `NonWritable` memory is not written through that declaration.
#[test]
fn non_writable_memory_stays_the_same_unless_it_is_aliased() {
    let barrier = "OpMemoryBarrier %group %fence_uniform";
    check("OpDecorate %a NonWritable", &format!("{barrier}\n%x = OpLoad %int %a"), "NonWritable");
    let body = format!("%p = OpAccessChain %in_buffer %block %c1\n{barrier}\n%x = OpLoad %int %p");
    check("OpMemberDecorate %Block 1 NonWritable", &body, "NonWritable");
    let head = format!("OpDecorate %a NonWritable {BOTH_ALIASED}");
    check(&head, "OpStore %b %c1 ; clobber\n%x = OpLoad %int %a", "are both `Aliased`");
}

/// Storage Class: a `Uniform` `Block` is read-only, and a `BufferBlock` is a storage buffer.
#[test]
fn a_uniform_block_is_constant_and_a_buffer_block_is_not() {
    let body = |mark| {
        format!(
            "%p = OpAccessChain %in_uniform %old_block %c0
            OpMemoryBarrier %group %fence_uniform{mark}
            %x = OpLoad %int %p"
        )
    };
    check("OpDecorate %Block Block", &body(""), "constant");
    check("OpDecorate %Block BufferBlock", &body(" ; clobber"), "acquire-release");
}

/// Memory Semantics: a barrier applies to the storage classes that it names.
#[test]
fn a_barrier_orders_the_memory_that_it_names() {
    let barrier = "OpControlBarrier %group %group %fence_workgroup";
    check("", &format!("{barrier} ; clobber\n%x = OpLoad %int %shared"), "acquire-release");
    check("", &format!("{barrier}\n%x = OpLoad %int %a"), "do not name StorageBuffer memory");
    check("", "OpMemoryBarrier %group %any ; clobber\n%x = OpLoad %int %a", "ordering");
    check("", "OpMemoryBarrier %group %any\n%x = OpLoad %int %own", "do not name Private memory");
}

/// OpControlBarrier: in a tessellation control shader it also synchronises `Output`.
#[test]
fn a_tessellation_barrier_orders_outputs() {
    let body = "OpControlBarrier %group %group %relaxed ; clobber\n%x = OpLoad %int %out";
    check(r#"OpEntryPoint TessellationControl %f "f""#, body, "acquire-release");
}

/// Memory Semantics: a relaxed atomic orders nothing, and an acquiring one what it names.
#[test]
fn an_atomic_orders_what_its_semantics_name() {
    let add = |semantics| format!("%old = OpAtomicIAdd %int %b %group {semantics} %c1");
    check("", &format!("{}\n%x = OpLoad %int %a", add("%relaxed")), "only if both");
    check("", &format!("{} ; clobber\n%x = OpLoad %int %b", add("%relaxed")), "same address");
    let acquire = add("%acquire_workgroup");
    check("", &format!("{acquire} ; clobber\n%x = OpLoad %int %shared"), "acquire");
    check("", &format!("{acquire}\n%x = OpLoad %int %own"), "do not overlap");
    let load = "%old = OpAtomicLoad %int %b %group %acquire_workgroup";
    check("", &format!("{load} ; clobber\n%x = OpLoad %int %shared"), "acquire");
    check("", &format!("{load}\n%x = OpLoad %int %own"), "do not overlap");
}

/// Image Instructions: texels are memory of the `Image` class, declared by the image's variable.
#[test]
fn images_are_told_apart_by_their_variables() {
    let body = |middle: &str| {
        format!(
            "%l = OpLoad %Image %left\n%r = OpLoad %Image %right\n{middle}
            %x = OpImageRead %int %l %c0"
        )
    };
    check("", &body("OpImageWrite %l %c1 %c1 ; clobber"), "texels of %left");
    check("", &body("OpImageWrite %r %c1 %c1"), "cannot write what the other touches");
    let aliased = "OpDecorate %left Aliased  OpDecorate %right Aliased";
    check(aliased, &body("OpImageWrite %r %c1 %c1 ; clobber"), "are both `Aliased`");
    check("", &body("%y = OpImageRead %int %l %c0 ; def\n%z = OpImageRead %int %l %c1"), "same");
    check("", &body("OpMemoryBarrier %group %fence_uniform"), "do not name Image memory");
    check("", &body("OpMemoryBarrier %group %fence_image ; clobber"), "ordering");
    let atomic = "%t = OpImageTexelPointer %in_image %left %c1 %c0
        %old = OpAtomicIAdd %int %t %group %relaxed %c1 ; clobber";
    check("", &body(atomic), "texels of %left");
    check("", &body("%old = OpAtomicIAdd %int %a %group %relaxed %c1"), "cannot write");
}

/// OpEmitVertex: the outputs are undefined afterwards.
#[test]
fn emitting_a_vertex_uses_up_the_outputs() {
    check("", "OpEmitVertex ; clobber\n%x = OpLoad %int %out", "the outputs");
    check("", "OpStore %own %c1 ; def\nOpEmitVertex\n%x = OpLoad %int %own", "same address");
}

/// OpFunctionCall does what its callee's body does.
#[test]
fn a_call_touches_what_its_callee_does() {
    check("", "%r = OpFunctionCall %void %calls ; clobber\n%x = OpLoad %int %own", "%own");
    check("", "%r = OpFunctionCall %void %calls\n%x = OpLoad %int %a", "cannot write");
    check("", "%r = OpFunctionCall %void %waits ; clobber\n%x = OpLoad %int %shared", "%shared");
    let locals = |[first, second]: [&str; 2], last| {
        format!(
            "%v = OpVariable %local Function\n%w = OpVariable %local Function{first}
            %r = OpFunctionCall %void %copies %v %w{second}\n%x = OpLoad %int {last}"
        )
    };
    check("", &locals(["", " ; clobber"], "%v"), "%v");
    check("", &locals([" ; def", ""], "%w"), "one read does not depend on another");
}

#[test]
fn an_unknown_instruction_may_do_anything() {
    check("", "OpUnknown(9999, 2) 1 ; clobber\n%x = OpLoad %int %own", "does not know");
}

/// Decoration: a pointer that is chosen among `Volatile` variables is volatile too.
#[test]
fn a_chosen_pointer_keeps_its_qualifiers() {
    let body = "%p = OpSelect %in_buffer %yes %a %b\n%x = OpLoad %int %p ; Unknown";
    check("OpDecorate %b Volatile", body, "It is volatile.");
}

/// An atomic load is followed out of its block, but may see another invocation's write.
#[test]
fn an_atomic_load_has_no_def() {
    let body = "OpStore %a %c1 ; clobber
        OpBranch %next
        %next = OpLabel
        %x = OpAtomicLoad %int %a %group %relaxed";
    check("", body, "another invocation");
}

#[test]
fn a_scan_goes_further_than_llvms() {
    let body = format!("OpStore %a %c1 ; def\n{}%x = OpLoad %int %a", "OpNop\n".repeat(500));
    check("", &body, "same address");
}

/// The copy reads what the store wrote an iteration before, although the two never meet
/// within one.
#[test]
fn a_copy_in_a_loop_is_compared_with_earlier_iterations() {
    let body = "OpBranch %loop
        %loop = OpLabel
        %i = OpPhi %int %c0 %entry %after %latch
        %after = OpIAdd %int %i %c1
        %p = OpAccessChain %in_buffer %block %three %i
        %next = OpAccessChain %in_buffer %block %three %after
        OpBranchConditional %yes %latch %exit
        %latch = OpLabel
        OpStore %next %c1 ; clobber
        OpBranch %loop
        %exit = OpLabel
        OpCopyMemory %own %p";
    check("", body, "%block");
}
