//! The pieces that random functions of LLVM IR and of SPIR-V are made of.

/// How a format writes each thing. In a template, `$x` is a new name, `$i` and `$j` are indices
/// below 4, and `$p` and `$q` are pointers to arrays. `$f` is the function's number. `$0`, `$1`
/// and `$2` are as each field says.
pub struct Syntax {
    pub prelude: &'static str,
    /// A function's start. `%n` is at most 4.
    pub header: &'static str,
    pub footer: &'static str,
    /// The numbers 0 to 3.
    pub numbers: [&'static str; 4],
    pub arrays: &'static [&'static str],
    pub label: &'static str,
    pub jump: &'static str,
    /// Goes to `$0` or `$1`, which meet at `$2`.
    pub conditional: &'static str,
    /// Goes to `$1` while the counter `$0` is below `%n`, and then to `$2`. `$1_end` goes back.
    pub loop_test: &'static str,
    /// Defines `$0` as one more than `$1`.
    pub increment: &'static str,
    /// Defines `$0` as an index, or as a pointer, of the arms `$1` and `$2`.
    pub phis: [&'static str; 2],
    /// The value `$0`, from the block `$1`.
    pub arm: &'static str,
    pub indices: &'static [&'static str],
    pub pointers: &'static [&'static str],
    pub accesses: &'static [&'static str],
}

pub const LLVM: Syntax = Syntax {
    prelude: r#"@g = global [999 x i32] zeroinitializer
@table = constant [4 x i64] [i64 2, i64 0, i64 3, i64 1]
@slot = global ptr @g
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") memory(inaccessiblemem: readwrite)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
define void @poke() {
  %p = load ptr, ptr @slot
  store i32 1, ptr %p, align 1
  ret void
}
define void @set(ptr captures(none) %p) memory(argmem: write) {
  store i32 1, ptr %p, align 1
  ret void
}
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}"#,
    header: "\ndefine void @f$f(ptr %p, ptr nonnull %q, ptr noalias %r, ptr %f, i64 %n) {
entry$f:
%u = alloca [999 x i32]
%h = call ptr @malloc(i64 3996)",
    footer: "ret void\n}",
    numbers: ["0", "1", "2", "3"],
    arrays: &["%p", "%q", "%r", "%u", "%h", "@g"],
    label: "$0:",
    jump: "br label %$0",
    conditional: "$x = icmp ule i64 $i, $j\nbr i1 $x, label %$0, label %$1",
    loop_test: "$x = icmp slt i64 $0, %n\nbr i1 $x, label %$1, label %$2",
    increment: "$0 = add nuw nsw i64 $1, 1",
    phis: ["$0 = phi i64 $1, $2", "$0 = phi ptr $1, $2"],
    arm: "[ $0, %$1 ]",
    indices: &[
        "$xa = getelementptr i64, ptr @table, i64 $i\n$x = load i64, ptr $xa",
        "$xa = add i64 $i, $j\n$x = and i64 $xa, 3",
        "$x = sub nsw i64 3, $i",
        "$x = or i64 $i, 1",
        "$x = lshr i64 $i, 1",
        "$xa = trunc i64 $i to i2\n$xb = add i2 $xa, 1\n$x = zext i2 $xb to i64",
    ],
    pointers: &[
        "$x = getelementptr inbounds i32, ptr $p, i64 $i",
        "$x = getelementptr inbounds nuw i8, ptr $p, i64 4",
        "$xa = getelementptr i32, ptr $p, i64 3\n$xb = sub i64 0, $i\n$x = getelementptr i32, ptr $xa, i64 $xb",
        "$xa = icmp ult i64 $i, $j\n$x = select i1 $xa, ptr $p, ptr $q",
        "$x = load ptr, ptr @slot",
    ],
    accesses: &[
        "$x = load i32, ptr $p, !tbaa !3",
        "$x = load i64, ptr $p, align 4",
        "$xa = getelementptr inbounds i32, ptr $p, i64 $i\n$x = load i32, ptr $xa",
        "$xa = getelementptr inbounds [2 x i32], ptr $p, i64 $i, i64 1\n$x = load i32, ptr $xa",
        "$xa = getelementptr i8, ptr $p, i64 $i\n$x = load i8, ptr $xa",
        "store i32 0, ptr $p, !tbaa !3",
        "store i64 0, ptr $p, align 4",
        "$x = getelementptr inbounds i32, ptr $p, i64 $i\nstore i32 0, ptr $x",
        "$x = getelementptr inbounds [2 x i32], ptr $p, i64 $i, i64 0\nstore i32 0, ptr $x",
        "$x = getelementptr float, ptr %f, i64 $i\nstore float 0.0, ptr $x, !tbaa !4",
        "store ptr $p, ptr @slot",
        "call void @poke()",
        "call void @set(ptr $p)",
        "call void @llvm.memmove.p0.p0.i64(ptr $p, ptr $q, i64 6, i1 false)",
    ],
};

/// `%a` and `%b` have one binding, and `%c` may be given the same buffer.
pub const SPIRV: Syntax = Syntax {
    prelude: "OpCapability Shader
OpCapability Linkage
OpCapability VariablePointers
OpMemoryModel Logical GLSL450
OpDecorate %array ArrayStride 4
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %a Binding 0
OpDecorate %b Binding 0
OpDecorate %c Binding 1
OpDecorate %d Binding 2
OpDecorate %table Binding 3
OpDecorate %a Aliased
OpDecorate %b Aliased
OpDecorate %c Aliased
OpDecorate %table NonWritable
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%pair = OpTypeVector %int 2
%c0 = OpConstant %int 0
%c1 = OpConstant %int 1
%c2 = OpConstant %int 2
%c3 = OpConstant %int 3
%c8 = OpConstant %int 8
%zeros = OpConstantNull %pair
%array = OpTypeArray %int %c8
%pairs = OpTypeArray %pair %c8
%block = OpTypeStruct %array
%buffer = OpTypePointer StorageBuffer %block
%element = OpTypePointer StorageBuffer %int
%own_pairs = OpTypePointer Function %pairs
%own_pair = OpTypePointer Function %pair
%own_int = OpTypePointer Function %int
%shared_pairs = OpTypePointer Workgroup %pairs
%shared_int = OpTypePointer Workgroup %int
%takes_int = OpTypeFunction %void %int
%takes_pointer = OpTypeFunction %void %own_pairs
%a = OpVariable %buffer StorageBuffer
%b = OpVariable %buffer StorageBuffer
%c = OpVariable %buffer StorageBuffer
%d = OpVariable %buffer StorageBuffer
%table = OpVariable %buffer StorageBuffer
%s = OpVariable %shared_pairs Workgroup
%poke = OpFunction %void None %takes_pointer
%given = OpFunctionParameter %own_pairs
%body = OpLabel
%first = OpAccessChain %element %b %c0 %c1
OpStore %first %c0
%second = OpAccessChain %own_int %given %c1 %c1
OpStore %second %c0
OpReturn
OpFunctionEnd",
    header: "\n%f$f = OpFunction %void None %takes_int
%n$f = OpFunctionParameter %int
%entry$f = OpLabel
%own$f = OpVariable %own_pairs Function
%kept$f = OpVariable %own_int Function %c0",
    footer: "OpReturn\nOpFunctionEnd",
    numbers: ["%c0", "%c1", "%c2", "%c3"],
    arrays: &["%a", "%b", "%c", "%d"],
    label: "%$0 = OpLabel",
    jump: "OpBranch %$0",
    conditional: "$x = OpSLessThanEqual %bool $i $j\nOpSelectionMerge %$2 None\nOpBranchConditional $x %$0 %$1",
    loop_test: "$x = OpSLessThan %bool $0 %n$f\nOpLoopMerge %$2 %$1_end None\nOpBranchConditional $x %$1 %$2",
    increment: "$0 = OpIAdd %int $1 %c1",
    phis: ["$0 = OpPhi %int $1 $2", "$0 = OpPhi %buffer $1 $2"],
    arm: "$0 %$1",
    indices: &[
        "$xa = OpAccessChain %element %table %c0 $i\n$x = OpLoad %int $xa",
        "$xa = OpIAdd %int $i $j\n$x = OpBitwiseAnd %int $xa %c3",
        "$x = OpISub %int %c3 $i",
        "$x = OpLoad %int %kept$f",
    ],
    pointers: &["$xa = OpSLessThan %bool $i $j\n$x = OpSelect %buffer $xa $p $q"],
    accesses: &[
        "$xa = OpAccessChain %element $p %c0 $i\n$x = OpLoad %int $xa",
        "$xa = OpIAdd %int $i $j\n$xb = OpAccessChain %element $p %c0 $xa\n$x = OpLoad %int $xb",
        "$xa = OpAccessChain %own_int %own$f $i %c1\n$x = OpLoad %int $xa",
        "$xa = OpAccessChain %own_pair %own$f $i\n$x = OpLoad %pair $xa",
        "$xa = OpAccessChain %shared_int %s $i %c0\n$x = OpLoad %int $xa",
        "$x = OpAccessChain %element $p %c0 $i\nOpStore $x %c0",
        "$xa = OpIAdd %int $i %c1\n$x = OpAccessChain %element $p %c0 $xa\nOpStore $x %c0",
        "$xa = OpBitwiseAnd %int $j %c1\n$x = OpAccessChain %own_int %own$f $i $xa\nOpStore $x %c0",
        "$x = OpAccessChain %own_pair %own$f $i\nOpStore $x %zeros",
        "$x = OpAccessChain %shared_int %s $i %c0\nOpStore $x %c0",
        "OpStore %kept$f $i",
        "$xa = OpAccessChain %element $p %c0 $i\n$x = OpAtomicIAdd %int $xa %c1 %c0 %c1",
        "$x = OpFunctionCall %void %poke %own$f",
    ],
};
