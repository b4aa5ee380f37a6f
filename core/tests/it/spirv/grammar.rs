//! Checks that the table which core reads is rspirv's grammar.
//!
//! After upgrading rspirv, run this test with `CUTAWAY_UPDATE_GRAMMAR=1` to write the table again.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};

use bitflags::Flags;
use rspirv::dr::Operand;
use rspirv::grammar::{self, LogicalOperand, OperandQuantifier};

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/formats/spirv/grammar/rspirv.txt");
const UPDATE: &str = "CUTAWAY_UPDATE_GRAMMAR";

#[test]
fn the_table_is_rspirvs() {
    let mut table = String::from("# Generated from rspirv by core/tests/it/spirv/grammar.rs.\n");
    write_instructions(&mut table);
    write_operand_kinds(&mut table);
    if std::env::var(UPDATE).is_ok_and(|value| value == "1") {
        std::fs::write(TABLE, &table).unwrap();
    }
    assert!(
        std::fs::read_to_string(TABLE).unwrap() == table,
        "{TABLE} differs from rspirv's grammar. To write it again, run this test with {UPDATE}=1"
    );
}

fn write_instructions(out: &mut String) {
    *out += "\nenum Op\n";
    for each in grammar::INSTRUCTION_TABLE.iter() {
        write_entry(out, each.opcode.into(), &format!("Op{}", each.opname), each.operands);
    }
    let sets = [
        ("GLSL.std.450", &grammar::GLSL_STD_450_INSTRUCTION_TABLE),
        ("OpenCL.std", &grammar::OPENCL_STD_100_INSTRUCTION_TABLE),
        ("DebugInfo", &grammar::DEBUGINFO_INSTRUCTION_TABLE),
        ("OpenCL.DebugInfo.100", &grammar::OPENCL_DEBUGINFO_100_INSTRUCTION_TABLE),
        (
            "NonSemantic.Shader.DebugInfo.",
            &grammar::NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE,
        ),
        ("NonSemantic.DebugPrintf", &grammar::NONSEMANTIC_DEBUGPRINTF_INSTRUCTION_TABLE),
        ("NonSemantic.ClspvReflection.", &grammar::NONSEMANTIC_CLSPVREFLECTION_INSTRUCTION_TABLE),
        ("NonSemantic.VkspReflection.", &grammar::NONSEMANTIC_VKSPREFLECTION_INSTRUCTION_TABLE),
        ("SPV_AMD_gcn_shader", &grammar::SPV_AMD_GCN_SHADER_INSTRUCTION_TABLE),
        ("SPV_AMD_shader_ballot", &grammar::SPV_AMD_SHADER_BALLOT_INSTRUCTION_TABLE),
        (
            "SPV_AMD_shader_trinary_minmax",
            &grammar::SPV_AMD_SHADER_TRINARY_MINMAX_INSTRUCTION_TABLE,
        ),
        (
            "SPV_AMD_shader_explicit_vertex_parameter",
            &grammar::SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER_INSTRUCTION_TABLE,
        ),
        ("TOSA.001000.1", &grammar::TOSA_001000_1_INSTRUCTION_TABLE),
        ("Arm.MotionEngine.100", &grammar::ARM_MOTION_ENGINE_100_INSTRUCTION_TABLE),
    ];
    for (name, set) in sets {
        writeln!(out, "\nenum {name}").unwrap();
        for each in set.iter() {
            write_entry(out, each.opcode.into(), each.opname, each.operands);
        }
    }
}

fn write_operand_kinds(out: &mut String) {
    macro_rules! enums {
        ($($kind:ident)*) => {$(
            let values = (0..1 << 16).filter_map(|n| Some((n, spirv::$kind::from_u32(n)?)));
            write_enum(out, stringify!($kind), values);
        )*};
    }
    macro_rules! masks {
        ($($kind:ident)*) => {$(
            let bits = spirv::$kind::FLAGS.iter().map(|flag| (flag.name(), *flag.value()));
            write_mask(out, stringify!($kind), bits.map(|(name, bit)| (bit.bits(), name, bit.into())));
        )*};
    }
    enums! {
        SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat FPRoundingMode FPDenormMode
        QuantizationModes FPOperationMode OverflowModes LinkageType AccessQualifier
        HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn Scope GroupOperation
        Capability PackedVectorFormat InitializationModeQualifier LoadCacheControl StoreCacheControl
        NamedMaximumNumberOfRegisters FPEncoding
    }
    masks! {
        ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics
        MemoryAccess RawAccessChainOperands CooperativeMatrixOperands CooperativeMatrixReduce
        TensorAddressingOperands MatrixMultiplyAccumulateOperands TensorOperands
    }
}

fn write_enum<T: Debug + Into<Operand>>(
    out: &mut String,
    kind: &str,
    values: impl Iterator<Item = (u32, T)>,
) {
    writeln!(out, "\nenum {kind}").unwrap();
    for (number, value) in values {
        // Rust's names cannot start with a digit, so `2D` is `Dim2D` there.
        let name = format!("{value:?}");
        let name = if kind == "Dim" { &name[3..] } else { &name };
        write_entry(out, number, name, &value.into().additional_operands());
    }
}

fn write_mask<'a>(
    out: &mut String,
    kind: &str,
    bits: impl Iterator<Item = (u32, &'a str, Operand)>,
) {
    writeln!(out, "\nmask {kind}").unwrap();
    for (number, name, operand) in bits {
        let name: String = name.trim_start_matches('_').split('_').map(specified_case).collect();
        write_entry(out, number, &name, &operand.additional_operands());
    }
}

/// rspirv has mask bits only in capitals. Gives one word of such a name its specified case.
fn specified_case(word: &str) -> String {
    let irregular = BTreeMap::from([("NAN", "NaN"), ("2X2", "2x2")]);
    let capitals = ["KHR", "EXT", "NV", "ARM", "INTEL", "ALTERA", "NSZ", "AB", "BB", "CB"];
    match irregular.get(word) {
        Some(word) => word.to_string(),
        None if capitals.contains(&word) || word.ends_with("32INTEL") => word.into(),
        None => format!("{}{}", &word[..1], word[1..].to_lowercase()),
    }
}

fn write_entry(out: &mut String, value: u32, name: &str, operands: &[LogicalOperand]) {
    write!(out, "{value} {name}").unwrap();
    for operand in operands {
        let repeat = match operand.quantifier {
            OperandQuantifier::One => "",
            OperandQuantifier::ZeroOrOne => "?",
            OperandQuantifier::ZeroOrMore => "*",
        };
        write!(out, " {}{repeat}", abbreviation(&format!("{:?}", operand.kind))).unwrap();
    }
    out.push('\n');
}

fn abbreviation(kind: &str) -> &str {
    match kind {
        "IdResultType" => "T",
        "IdResult" => "R",
        "IdRef" | "IdScope" | "IdMemorySemantics" => "i",
        "LiteralInteger" => "n",
        "LiteralFloat" => "f",
        "LiteralString" => "s",
        "LiteralSpecConstantOpInteger" => "o",
        "LiteralContextDependentNumber" => "t",
        "LiteralExtInstInteger" => "x",
        "PairLiteralIntegerIdRef" => "ti",
        "PairIdRefIdRef" => "ii",
        "PairIdRefLiteralInteger" => "in",
        // The two older debug sets share their kinds of operand, except for this one.
        "Debuginfo(DebugBaseTypeAttributeEncoding)" => "Debuginfo.DebugBaseTypeAttributeEncoding",
        other => other.trim_end_matches(')').rsplit('(').next().unwrap(),
    }
}
