//! The registers that Cutaway says an instruction reads and writes, against LLVM's descriptions.
//!
//! `REGISTERS_SOURCE=FILE` tries another C file, with any `REGISTERS_FLAGS`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use cutaway_core::formats::Module;
use cutaway_core::formats::assembly::{AssemblyModule, Filters, LineKind};
use cutaway_core::machine::{AccessKind, Instruction, Machine, Semantics, Written};
use cutaway_core::text::Span;

use crate::support::{build_with_llvm, finish};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/llvm/instructions.c");

static ORACLE: LazyLock<PathBuf> =
    LazyLock::new(|| build_with_llvm("llvm/registers.cpp", &["-Wall", "-Werror"]));

/// Whole registers: those that are read, and those that are written.
type Used = [BTreeSet<String>; 2];

/// A compiled file, and what clang printed while it made it.
struct Compiled {
    module: AssemblyModule,
    machine: Machine,
    instructions: Vec<Span>,
    log: String,
}

fn compile(flags: &str) -> Compiled {
    let source = std::env::var("REGISTERS_SOURCE").unwrap_or(SOURCE.into());
    let more = std::env::var("REGISTERS_FLAGS").unwrap_or_default();
    let mut clang = Command::new("clang");
    clang.args(["--no-default-config", "-w", "-fno-math-errno", "-S", "-o", "-", &source]);
    let ran = finish(clang.args(flags.split(' ')).args(more.split_whitespace()), b"");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let module = AssemblyModule::open(ran.stdout);
    let lines = module.listing(Filters::ALL).into_iter();
    let instructions =
        lines.filter(|it| it.kind == LineKind::Instruction).map(|it| it.span).collect();
    Compiled { machine: module.machine(0).unwrap(), module, instructions, log: ran.stderr }
}

impl Compiled {
    fn semantics(&self, span: Span) -> Option<Semantics> {
        self.machine.semantics(&self.module.words(span))
    }

    /// Our name for the whole of a register that LLVM names, if it is one that we follow.
    fn whole(&self, name: &str) -> Option<String> {
        Some(self.machine.named_by_llvm(&name.to_lowercase()).into_iter().next()?.whole)
    }
}

/// What the instruction set says, without what the calling convention adds.
fn ours(semantics: &Semantics) -> Used {
    let accesses = || semantics.accesses.iter().filter(|access| !access.kind.is_by_convention());
    [true, false].map(|is_read| {
        let chosen = accesses().filter(|access| access.kind.is_read() == is_read);
        chosen.flat_map(|access| &access.registers).map(|it| it.whole.clone()).collect()
    })
}

/// Whether a difference is one that LLVM's descriptions are known to have.
fn is_excused(
    mnemonic: &str,
    semantics: &Semantics,
    register: &str,
    ours: bool,
    read: bool,
) -> bool {
    let starts = |stems: &str| stems.split(' ').any(|stem| mnemonic.starts_with(stem));
    let has = |kind| semantics.accesses.iter().any(|access| access.kind == kind);
    match (ours, read) {
        // The code generator adds the stack pointer and the link register to these itself.
        (true, _) if ["rsp", "sp", "x30"].contains(&register) && starts("ret call jal") => true,
        (false, false) if has(AccessKind::Clobber) => ["x30", "ra"].contains(&register),
        // `tail` is short for two instructions that go through `t1`.
        (true, false) if mnemonic == "tail" => register == "t1",
        // LLVM has these write the accumulator too, which they leave as it is.
        (false, false) if starts("cwd cdq cqo cwtd cltd cqto") => register == "rax",
        // Such a load keeps the other half of its register, which only some descriptions say.
        (true, true) if mnemonic.contains("_d16") => register.starts_with('v'),
        // One description serves every generation, and only those before GFX9 bound LDS by `m0`.
        (false, true) if starts("ds_") => register == "m0",
        // One register twice gives a constant. The code generator marks such a read `undef`.
        (false, true) if !has(AccessKind::Read) || starts("sbb") => {
            starts("xor vxor pxor vpxor pcmpeq vpcmpeq sub sbb kxnor kxor")
        }
        // These leave the flags as they are when the count is zero.
        (false, true) if has(AccessKind::MayWrite) => register == "flags",
        _ => false,
    }
}

/// Compares each instruction with its `MCInstrDesc`. `target` is a triple, a processor and features.
fn check(target: [&str; 3], each_flags: &[&str]) {
    let (mut differences, mut unknown) = (BTreeMap::new(), BTreeMap::<_, usize>::new());
    let mut total = 0;
    for flags in each_flags {
        let compiled = compile(&format!("--target={} {flags}", target[0]));
        let text = compiled.module.text();
        let syntax = if flags.contains("intel") { ".intel_syntax noprefix" } else { "" };
        let lines = Vec::from_iter(compiled.instructions.iter().map(|span| span.of(text)));
        let input = format!("{syntax}\n{}\n", lines.join("\n"));
        let ran = finish(Command::new(&*ORACLE).args(target), input.as_bytes());
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
        let mut theirs = vec![Used::default(); lines.len()];
        for words in ran.stdout.lines().map(|line| Vec::from_iter(line.split(' '))) {
            let used = &mut theirs[words[0].parse::<usize>().unwrap() - 2];
            used[usize::from(words[1] == "writes")].extend(compiled.whole(words[2]));
        }

        total += lines.len();
        for (&span, theirs) in compiled.instructions.iter().zip(theirs) {
            let mnemonic = compiled.module.words(span).mnemonic;
            let Some(semantics) = compiled.semantics(span) else {
                *unknown.entry(mnemonic.to_owned()).or_default() += 1;
                continue;
            };
            let ours = ours(&semantics);
            let agrees = |side: usize| {
                ours[side].symmetric_difference(&theirs[side]).all(|register| {
                    is_excused(
                        mnemonic,
                        &semantics,
                        register,
                        ours[side].contains(register),
                        side == 0,
                    )
                })
            };
            if !agrees(0) || !agrees(1) {
                let difference = format!("{}: ours {ours:?}, LLVM's {theirs:?}", span.of(text));
                differences.insert(mnemonic.to_owned(), difference);
            }
        }
    }
    let count: usize = unknown.values().sum();
    println!("{}: {total} instructions, of which {count} unknown: {unknown:?}", target[0]);
    assert!(differences.is_empty(), "{}", Vec::from_iter(differences.into_values()).join("\n"));
    assert!(total > 500 && count * 100 < total, "{count} of {total} are unknown: {unknown:?}");
}

#[test]
fn x86() {
    let flags = [
        "-O0",
        "-O2",
        "-Os -masm=intel",
        "-O2 -march=x86-64-v2 -masm=intel",
        "-O2 -march=x86-64-v3 -ffast-math",
        "-O2 -march=x86-64-v4 -masm=intel",
    ];
    check(["x86_64-linux-gnu", "", ""], &flags);
}

#[test]
fn aarch64() {
    check(["aarch64-linux-gnu", "", "+all"], &["-O0", "-O2", "-O2 -march=armv9-a -ffast-math"]);
}

#[test]
fn risc_v() {
    let features = "+m,+a,+f,+d,+v,+zba,+zbb,+zbs,+zicond";
    check(
        ["riscv64-linux-gnu", "", features],
        &["-O0", "-O2", "-O2 -march=rv64gcv_zba_zbb_zbs_zicond"],
    );
}

#[test]
fn amdgpu() {
    for processor in ["gfx900", "gfx90a", "gfx1100"] {
        check(["amdgcn-amd-amdhsa", processor, ""], &[&format!("-O2 -nogpulib -mcpu={processor}")]);
    }
}

/// The flags that print each function after its last machine pass, with all of each call's mask.
const LAST_DUMP: &str = "-mllvm -print-after=stack-frame-layout -mllvm -print-regmask-num-regs=-1";

/// PTX has no assembler in LLVM, so the judge is the machine IR that it is printed from.
#[test]
fn ptx() {
    let compiled = compile(&format!("--target=nvptx64 -march=sm_70 -O2 {LAST_DUMP}"));
    let count = |text: &str| {
        let words =
            text.split('%').skip(1).filter(|it| it.starts_with(|it: char| it.is_ascii_digit()));
        words.count()
    };
    let mut theirs = Vec::new();
    for line in compiled.log.lines().filter(|line| line.starts_with("  ")) {
        let code = line.split(" :: ").next().unwrap();
        let (written, read) = code.split_once(" = ").unwrap_or(("", code));
        if !code.contains("IMPLICIT_DEF") && !code.contains("successors:") {
            theirs.push([count(read), count(written)]);
        }
    }
    let mut ours = Vec::new();
    for &span in &compiled.instructions {
        let text = span.of(compiled.module.text());
        let accesses = compiled.semantics(span).expect(text).accesses;
        let is_virtual = |name: &str| !name.starts_with("%SP");
        let named = || accesses.iter().filter(|access| is_virtual(&access.name));
        let counts =
            [true, false].map(|read| named().filter(|it| it.kind.is_read() == read).count());
        ours.push((counts, text));
    }
    theirs.retain(|&counts| counts != [0, 0]);
    ours.retain(|&(counts, _)| counts != [0, 0]);
    for ((ours, text), theirs) in ours.iter().zip(&theirs) {
        assert_eq!(ours, theirs, "{text}");
    }
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.len() > 300);
}

/// LLVM gives each call a mask of the registers that it preserves.
#[test]
fn a_call_clobbers_what_its_mask_leaves_out() {
    let numbered = |prefix: &'static str, count| (0..count).map(move |it| format!("{prefix}{it}"));
    let x86 =
        "rax rbx rcx rdx rsi rdi rbp r8 r9 r10 r11 r12 r13 r14 r15".split(' ').map(Into::into);
    let x86 = Vec::from_iter(x86.chain(numbered("xmm", 16)));
    let integers =
        numbered("x", 32).filter(|it| !["x0", "x1", "x2", "x3", "x4"].contains(&it.as_str()));
    for (target, registers) in [
        ("x86_64-linux-gnu", x86.clone()),
        ("x86_64-pc-windows-msvc", x86),
        (
            "aarch64-linux-gnu",
            numbered("x", 29).chain(numbered("d", 32)).chain(numbered("q", 32)).collect(),
        ),
        ("riscv64-linux-gnu", integers.chain(numbered("f", 32).map(|it| it + "_d")).collect()),
        (
            "amdgcn-amd-amdhsa -nogpulib -mcpu=gfx900",
            numbered("vgpr", 256).chain(numbered("sgpr", 30).skip(4)).collect(),
        ),
    ] {
        let compiled = compile(&format!("--target={target} -O2 {LAST_DUMP}"));
        let (_, mask) = compiled.log.split_once("<regmask").expect(target);
        let preserved = BTreeSet::from_iter(mask.split('>').next().unwrap().split(" $"));
        let all = compiled.instructions.iter().filter_map(|&span| compiled.semantics(span));
        let clobbers = all.flat_map(|it| it.accesses).filter(|it| it.kind == AccessKind::Clobber);
        let clobbered = Vec::from_iter(clobbers.flat_map(|access| access.registers));
        for name in registers {
            let text = &name.replace("gpr", "").replace("_d", "");
            let (prefix, operands) =
                (Written { text: "", start: 0 }, vec![Written { text, start: 0 }]);
            let register =
                compiled.machine.named(&Instruction { prefix, mnemonic: "", operands }).remove(0);
            let is_clobbered = clobbered
                .iter()
                .any(|it| it.whole == register.whole && it.parts & register.parts != 0);
            assert_eq!(is_clobbered, !preserved.contains(name.as_str()), "{name} on {target}");
        }
    }
}
