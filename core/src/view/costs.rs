//! The GPU resources that a function uses, read from its assembly. Nothing here is estimated.
//!
//! The AMDGPU back end reports its own figures. PTX has only virtual registers, so its real figures
//! come from `ptxas`, whose report a server adds as comments if it has that program.

use super::panel::{Item, Prose, Section, code};
use crate::prose;

const TITLE: &str = "GPU cost";

/// What the AMDGPU back end writes in comments after a function, and our words for it.
const COMMENTED: [(&str, &str, &str); 7] = [
    ("; NumVgprs: ", "Vector registers", ""),
    ("; TotalNumSgprs: ", "Scalar registers", ""),
    ("; NumSgprs: ", "Scalar registers", ""),
    ("; NumAgprs: ", "Accumulator registers", ""),
    ("; LDSByteSize: ", "Shared memory", " bytes"),
    ("; ScratchSize: ", "Scratch for each lane", " bytes"),
    ("; Occupancy: ", "Waves for each SIMD", ""),
];

/// What it writes in a kernel's metadata.
const RECORDED: [(&str, &str, &str); 2] = [
    ("    .vgpr_spill_count:", "Vector registers spilled", ""),
    ("    .sgpr_spill_count:", "Scalar registers spilled", ""),
];

/// What `ptxas` writes after a number.
const REPORTED: [(&str, &str, &str); 6] = [
    (" registers", "Registers", ""),
    (" bytes spill stores", "Spill stores", " bytes"),
    (" bytes spill loads", "Spill loads", " bytes"),
    (" bytes smem", "Shared memory", " bytes"),
    (" bytes stack frame", "Stack frame", " bytes"),
    (" barriers", "Barriers", ""),
];

type Row = Vec<Prose>;

/// The inspector's section on a function's cost, if the assembly is for a GPU.
pub fn section(assembly: &str, function: &str) -> Option<Section> {
    let start = assembly.find(&format!("-- Begin function {function}\n"))?;
    let text = assembly[start + 2..].split("-- Begin function ").next()?;
    let (rows, source) = if !assembly.contains("\n.target sm_") {
        (amdgpu(assembly, text, function), "As LLVM's AMDGPU back end reports it.".into())
    } else if let Some((rows, command)) = ptxas(assembly, function) {
        (rows, prose!["As ", code(command), " reports it."])
    } else {
        (declared(assembly, text), why_only_declared(assembly))
    };
    let has_rows = !rows.is_empty();
    has_rows.then(|| Section::new(TITLE, [Item::Table(Vec::new(), rows), Item::Aside(source)]))
}

fn row(label: &str, amount: u64, unit: &str) -> Row {
    vec![label.into(), format!("{amount}{unit}").into()]
}

fn amdgpu(assembly: &str, text: &str, function: &str) -> Vec<Row> {
    let is_name = |line: &str| line.strip_prefix("    .name:").map(str::trim) == Some(function);
    let record = assembly.split("\n  - .").skip(1).find(|record| record.lines().any(is_name));
    let rows = |text: &str, keys: &[(&str, &str, &str)]| {
        let read = |&(key, label, unit): &(&str, &str, &str)| {
            let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
            Some(row(label, rest.split_whitespace().next()?.parse().ok()?, unit))
        };
        Vec::from_iter(keys.iter().filter_map(read))
    };
    let (registers, others) = COMMENTED.split_at(4);
    [rows(text, registers), rows(record.unwrap_or_default(), &RECORDED), rows(text, others)]
        .concat()
}

/// The figures in the report of `ptxas`, and its command.
fn ptxas<'a>(assembly: &'a str, function: &str) -> Option<(Vec<Row>, &'a str)> {
    let command = &assembly[assembly.rfind("\n// ptxas -")? + "\n// ".len()..];
    let (_, properties) = command.split_once(&format!("Function properties for {function}\n"))?;
    let is_figures = |line: &&str| line.contains("stack frame") || line.contains(": Used ");
    let figures = Vec::from_iter(properties.lines().take_while(is_figures)).join(" ");
    let read = |&(key, label, unit): &(&str, &str, &str)| {
        let amount = match figures.split_once(key) {
            Some((before, _)) => before.rsplit(' ').next()?.parse().ok()?,
            // Of a kernel that has no shared memory, it says nothing.
            None if key.ends_with("smem") && figures.contains(": Used ") => 0,
            None => return None,
        };
        Some(row(label, amount, unit))
    };
    Some((REPORTED.iter().filter_map(read).collect(), command.lines().next()?))
}

/// What PTX declares for a function: virtual registers, and the memory that it names.
fn declared(assembly: &str, text: &str) -> Vec<Row> {
    let body = text.split("\n}").next().unwrap_or_default();
    let registers = body.lines().filter_map(|line| {
        let (kind, rest) = line.strip_prefix("\t.reg .")?.split_once(' ')?;
        let count = rest.split_once('<')?.1.split_once('>')?.0.parse().ok()?;
        Some(row(&format!("Virtual .{kind} registers"), count, ""))
    });
    let outside = assembly.lines().filter(|line| line.starts_with('.'));
    let variables = Vec::from_iter(body.lines().filter(|it| it.starts_with('\t')).chain(outside));
    let bytes = |space| {
        let variables = variables.iter().filter_map(|line| variable(line, space));
        let is_named = |name| body.split([' ', '\t', '[', ']', '+', ',', ';']).any(|it| it == name);
        variables.filter(|&(name, _)| is_named(name)).map(|(_, size)| size).sum()
    };
    let memory = [("Shared memory", ".shared"), ("Local memory", ".local")];
    registers.chain(memory.map(|(label, space)| row(label, bytes(space), " bytes"))).collect()
}

/// The name and size of what a line such as `.shared .align 4 .b8 tile[256];` declares.
fn variable<'a>(line: &'a str, space: &str) -> Option<(&'a str, u64)> {
    let mut words = line.split_whitespace().skip_while(|word| *word != space).skip(1);
    let (kind, declarator) = (words.nth(2)?, words.next()?.strip_suffix(';')?);
    let bits: u64 = kind.get(2..)?.parse().ok()?;
    let (name, length) = declarator.split_once('[').unwrap_or((declarator, "1]"));
    Some((name, (bits / 8).checked_mul(length.strip_suffix(']')?.parse().ok()?)?))
}

fn why_only_declared(assembly: &str) -> Prose {
    let said = assembly.rsplit_once("\n// ptxas -").map(|(_, report)| report);
    let complaint = said.and_then(|report| {
        let line = report.lines().find(|it| it.contains("fatal") || it.contains("error"))?;
        Some(line.split_once(": ")?.1)
    });
    let reason = match (said, complaint) {
        (None, _) => ", which the server does not have.".to_owned(),
        (_, Some(complaint)) => format!(", which refused this code: {complaint}"),
        (_, None) => ", which says nothing of this function.".to_owned(),
    };
    prose![
        "As the PTX declares it. Real registers and spills are chosen by ",
        code("ptxas"),
        reason
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    const PTX: &str = ".version 8.7\n.target sm_70\n.visible .shared .align 4 .f32 total;\n\
        .shared .align 4 .b8 other[8];\n// -- Begin function k\n{\n\t.reg .b32 \t%r<15>;\n\
        \t.shared .align 4 .b8 tile[256];\n\tld.shared.b32 %r1, [total];\n}\n";

    fn check(assembly: &str, expected: &[&str]) {
        let said = section(assembly, "k").unwrap().to_string();
        assert_eq!(Vec::from_iter(said.lines().skip(1).map(str::trim)), expected);
    }

    #[test]
    fn ptx_alone_gives_what_it_declares() {
        let source = "As the PTX declares it. Real registers and spills are chosen by `ptxas`, \
            which the server does not have.";
        let memory = ["Shared memory  260 bytes", "Local memory  0 bytes"];
        check(PTX, &["Virtual .b32 registers  15", memory[0], memory[1], source]);
    }

    #[test]
    fn ptxas_gives_the_real_figures() {
        let report = "// ptxas -v k.ptx\n// ptxas info    : Function properties for k\n\
            //     16 bytes stack frame, 12 bytes spill stores, 8 bytes spill loads\n\
            // ptxas info    : Used 11 registers, used 1 barriers, 364 bytes cmem[0]\n\
            // ptxas info    : Compiling entry function 'j' for 'sm_70'\n\
            // ptxas info    : Used 9 registers, used 0 barriers, 64 bytes smem\n";
        let expected = [
            "Registers  11",
            "Spill stores  12 bytes",
            "Spill loads  8 bytes",
            "Shared memory  0 bytes",
            "Stack frame  16 bytes",
            "Barriers  1",
            "As `ptxas -v k.ptx` reports it.",
        ];
        check(&format!("{PTX}{report}"), &expected);
    }

    #[test]
    fn amdgpu_spills_are_those_of_the_kernel() {
        let assembly = "; -- Begin function k\n; NumVgprs: 4\n; -- Begin function j\n\
            ; NumVgprs: 9\n  - .args:\n    .name: j\n    .vgpr_spill_count: 7\n  - .args:\n    \
            .name:   k\n    .vgpr_spill_count: 2\n";
        let source = "As LLVM's AMDGPU back end reports it.";
        check(assembly, &["Vector registers  4", "Vector registers spilled  2", source]);
    }
}
