//! What an instruction's operands are called.
//!
//! The grammar tables give each operand's kind. For common instructions, the names that the
//! specification uses say more.

use crate::formats::spirv::grammar::OperandKind;
use crate::formats::spirv::instruction::{Instruction, Operand};

/// The start of an instruction's name, then its ids and literals in order. The first row that
/// matches counts. The names after a `*` repeat.
const NAMES: &str = "\
OpLoad Pointer
OpStore Pointer,Object
OpCopyMemorySized Target,Source,Size
OpCopyMemory Target,Source
OpVariable Initializer
OpAccessChain Base*Index
OpInBoundsAccessChain Base*Index
OpPtrAccessChain Base,Element*Index
OpInBoundsPtrAccessChain Base,Element*Index
OpArrayLength Structure,Member
OpFunctionCall Function*Argument
OpFunction Function type
OpExtInstImport Name
OpExtInst Set*Operand
OpPhi *Variable,Parent
OpSelectionMerge Merge block
OpLoopMerge Merge block,Continue target
OpBranchConditional Condition,True label,False label*Weight
OpBranch Target label
OpSwitch Selector,Default*Literal,Label
OpReturnValue Value
OpSelect Condition,Object 1,Object 2
OpCompositeExtract Composite*Index
OpCompositeInsert Object,Composite*Index
OpCompositeConstruct *Constituent
OpVectorShuffle Vector 1,Vector 2*Component
OpVectorExtractDynamic Vector,Index
OpVectorInsertDynamic Vector,Component,Index
OpControlBarrier Execution scope,Memory scope,Semantics
OpMemoryBarrier Memory scope,Semantics
OpAtomicCompare Pointer,Memory scope,Semantics if equal,Semantics if not,Value,Comparator
OpAtomic Pointer,Memory scope,Semantics,Value
OpGroupNonUniformQuadAll Predicate
OpGroupNonUniformQuadAny Predicate
OpGroupNonUniformPartition Value
OpGroupNonUniform Execution scope*Operand
OpSampledImage Image,Sampler
OpImageTexelPointer Image,Coordinate,Sample
OpImageSampleDref Sampled image,Coordinate,Reference depth
OpImageSampleProjDref Sampled image,Coordinate,Reference depth
OpImageSample Sampled image,Coordinate
OpImageGather Sampled image,Coordinate,Component
OpImageFetch Image,Coordinate
OpImageRead Image,Coordinate
OpImageWrite Image,Coordinate,Texel
OpTypeInt Width,Signedness
OpTypeFloat Width
OpTypeVector Component type,Component count
OpTypeMatrix Column type,Column count
OpTypeImage Sampled type,Depth,Arrayed,Multisampled,Sampled
OpTypeArray Element type,Length
OpTypeRuntimeArray Element type
OpTypeStruct *Member type
OpTypePointer Type
OpTypeFunction Return type*Parameter type
OpConstantComposite *Constituent
OpEntryPoint Entry point,Name*Interface
OpExecutionMode Entry point
OpSourceExtension Extension
OpSourceContinued Source
OpSource Version,File,Source
OpName Target,Name
OpMemberName Type,Member,Name
OpLine File,Line,Column
OpDecorate Target
OpMemberDecorate Structure type,Member";

/// A name for each of an instruction's operands.
pub fn names(instruction: &Instruction) -> Vec<&'static str> {
    let mut rows = NAMES.lines().filter_map(|row| row.split_once(' '));
    let row = rows.find(|(start, _)| instruction.name().starts_with(start)).unwrap_or_default().1;
    let (fixed, repeated) = row.split_once('*').unwrap_or((row, ""));
    let mut known = fixed.split_terminator(',').chain(repeated.split_terminator(',').cycle());
    let set = instruction.extended().map(|(set, _)| set);
    // The enumerant that each of the next operands belongs to, last first.
    let mut parameter_of = Vec::new();
    let name = |operand: Operand<'_>| match operand.kind {
        OperandKind::ResultType => "Result type",
        OperandKind::Result => "Result id",
        OperandKind::Opcode => "Opcode",
        OperandKind::Raw => "Unknown",
        OperandKind::Enum(table) if set == Some(table.table().name) => "Instruction",
        OperandKind::Enum(table) | OperandKind::Mask(table) => {
            parameter_of.pop();
            let entries: Vec<_> = match operand.kind {
                OperandKind::Mask(_) => table.bits(operand.word()).flatten().collect(),
                _ => table.entry(operand.word()).into_iter().collect(),
            };
            let parameters = entries.iter().flat_map(|it| it.operands.iter().map(|_| it.name));
            parameter_of.extend(parameters.rev());
            table.table().name
        }
        kind => {
            let plain = match kind {
                OperandKind::Id => "Operand",
                OperandKind::String => "String",
                _ => "Literal",
            };
            parameter_of.pop().or_else(|| known.next()).unwrap_or(plain)
        }
    };
    instruction.operands().map(name).collect()
}
