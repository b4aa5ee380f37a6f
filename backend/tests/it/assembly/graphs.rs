//! The graphs that are read from text, against the successors that each compiler had in memory.
//!
//! Only the edges between labelled blocks are compared, so it does not matter how the rest is cut up.

use std::collections::{BTreeMap, BTreeSet};

use cutaway_core::formats::assembly::AssemblyModule;
use cutaway_core::formats::{self, Module};
use cutaway_core::{RegionFacts, analyze, facts};

use super::tool;

const DUMP: &str = "-print-after=stack-frame-layout";
const PTX: &str = "nvptx64-nvidia-cuda -march=sm_80 -Xclang -target-feature -Xclang +ptx70";
const AMDGPU: &str = "amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib";

type Edges = BTreeSet<(String, String)>;

#[derive(Default)]
struct Graph {
    successors: BTreeMap<usize, Vec<usize>>,
    labels: BTreeMap<usize, String>,
}

impl Graph {
    /// Our graph, with only those labels that the compiler's has.
    fn read(function: &RegionFacts, judge: &Self) -> Self {
        let blocks = function.blocks.iter().enumerate();
        let labels =
            blocks.clone().filter_map(|(index, block)| Some((index, block.label.clone()??)));
        Self {
            successors: blocks.map(|(index, block)| (index, block.succs.clone())).collect(),
            labels: labels.filter(|it| judge.labels.values().any(|label| *label == it.1)).collect(),
        }
    }

    /// From the entry and from each label, to each label that unlabelled blocks alone lead to.
    fn edges(&self, entry: usize) -> Edges {
        let mut edges = Edges::new();
        let labelled =
            self.labels.iter().map(|(&block, label)| (self.successors[&block].clone(), &**label));
        for (mut pending, from) in labelled.chain([(vec![entry], "entry")]) {
            let mut seen = BTreeSet::new();
            while let Some(block) = pending.pop() {
                match self.labels.get(&block) {
                    Some(to) => _ = edges.insert((from.to_owned(), to.clone())),
                    None if seen.insert(block) => pending.extend(&self.successors[&block]),
                    None => {}
                }
            }
        }
        edges
    }
}

/// The number with which a text starts.
fn number(text: &str) -> Option<usize> {
    text.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}

/// Compares each function with the compiler's graph and entry block. Gives the differences.
fn differences(command: &str, assembly: &str, judges: &[(Graph, usize)]) -> Vec<String> {
    let facts = analyze(assembly).unwrap();
    assert_eq!(facts.diagnostics, [], "{command}");
    assert_eq!(facts.regions.len(), judges.len(), "{command}");
    assert!(judges.iter().any(|(judge, entry)| judge.edges(*entry).len() > 3), "{command}");
    let compare = |(function, (judge, entry)): (&RegionFacts, &(Graph, usize))| {
        let (ours, theirs) = (Graph::read(function, judge).edges(0), judge.edges(*entry));
        let (extra, missing) = (&ours - &theirs, &theirs - &ours);
        (ours != theirs)
            .then(|| format!("{command}: {:?} has {extra:?}, lacks {missing:?}", function.name))
    };
    facts.regions.iter().zip(judges).filter_map(compare).collect()
}

/// For a command that prints assembly, and its machine functions after the last pass.
fn differences_from_llvm(command: &str) -> Vec<String> {
    let ran = tool(command, "");
    let labels: Vec<&str> =
        ran.stdout.lines().filter_map(|line| Some(line.split_once(':')?.0)).collect();
    let judge = |(index, dump): (usize, &str)| {
        let (mut graph, mut blocks) = (Graph::default(), Vec::new());
        for line in dump.lines() {
            if let Some(block) = line.strip_prefix("bb.").and_then(number) {
                blocks.push(block);
                graph.successors.insert(block, Vec::new());
                let own = format!("BB{index}_{block}");
                let label =
                    labels.iter().find(|it| it.trim_start_matches(['.', '$', 'L', '_']) == own);
                graph.labels.extend(label.map(|label| (block, (*label).to_owned())));
            } else if let Some(list) = line.strip_prefix("  successors:") {
                let list = list.split(';').next().unwrap().split("%bb.").filter_map(number);
                graph.successors.insert(*blocks.last().unwrap(), list.collect());
            }
        }
        (graph, blocks[0])
    };
    let dumps = ran.stderr.split("# Machine code for function ").skip(1);
    differences(command, &ran.stdout, &dumps.enumerate().map(judge).collect::<Vec<_>>())
}

fn clang(source: &str, flags: &str) -> Vec<String> {
    differences_from_llvm(&format!("clang -S -o - -mllvm {DUMP} {source} {flags}"))
}

#[track_caller]
fn assert_none(differences: impl IntoIterator<Item = String>) {
    let differences: Vec<String> = differences.into_iter().collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn clang_for_processors() {
    let targets = [
        "x86_64-linux-gnu",
        "x86_64-linux-gnu -fno-pic -masm=intel",
        "x86_64-apple-macos",
        "x86_64-w64-mingw32",
        "aarch64-linux-gnu",
        "aarch64-apple-macos",
        "riscv64-linux-gnu",
    ];
    for source in ["flow.c", "unwind.cpp"] {
        let flags = targets.iter().flat_map(|it| {
            ["-O0", "-O2 -g", "-Os -fno-verbose-asm"].map(|level| format!("{level} --target={it}"))
        });
        assert_none(flags.flat_map(|flags| clang(source, &flags)));
    }
}

/// Each block of unoptimised code is followed by another, so only the IR tells that `give_up` ends one.
#[test]
fn the_ir_says_which_outside_calls_do_not_return() {
    let source = "_Noreturn void give_up(int); void warn(int);
        int check(int a, int b) { if (a) give_up(a); if (b) warn(b); return a; }";
    for target in ["x86_64-linux-gnu", "aarch64-apple-macos"] {
        let command = format!("clang -S -o - -x c - --target={target}");
        let ran = tool(&format!("{command} -mllvm {DUMP}"), source);
        let lists = ran.stderr.lines().filter_map(|line| line.strip_prefix("  successors:"));
        let theirs = lists.filter(|list| list.contains("%bb.")).count();

        let ir = formats::open(tool(&format!("{command} -emit-llvm"), source).stdout.into());
        let module = AssemblyModule::open(ran.stdout).made_from(&*ir.unwrap());
        let blocks = facts::of_module(&module as &dyn Module).regions.remove(0).blocks;
        let dead_ends = blocks.iter().filter(|block| block.succs.is_empty()).count();
        assert_eq!(dead_ends, ran.stderr.matches("\nbb.").count() - theirs, "{target}");
    }
}

#[test]
fn clang_for_windows_with_funclets() {
    let targets = ["x86_64-pc-windows-msvc", "aarch64-pc-windows-msvc"];
    for source in ["flow.c", "unwind.cpp"] {
        assert_none(
            targets.iter().flat_map(|target| clang(source, &format!("-O2 --target={target}"))),
        );
    }
}

#[test]
fn clang_for_gpus() {
    let far = format!("{AMDGPU} -mllvm -amdgpu-s-branch-bits=5");
    let flags = [PTX, AMDGPU, &far]
        .map(|it| ["-O0", "-O2 -g"].map(|level| format!("{level} --target={it}")));
    assert_none(flags.as_flattened().iter().flat_map(|flags| clang("flow.c", flags)));
}

#[test]
fn rustc() {
    let command = |level| {
        let flags = "--crate-type=lib -Ccodegen-units=1 --emit=asm=-";
        format!(
            "rustc flow.rs {flags} --out-dir {} -Copt-level={level} -Cllvm-args={DUMP}",
            env!("CARGO_TARGET_TMPDIR")
        )
    };
    assert_none([0, 3].into_iter().flat_map(|level| differences_from_llvm(&command(level))));
}

/// With `-dA`, GCC writes its blocks and their successors as comments. We read the text without them.
fn differences_from_gcc(arguments: &str) -> Vec<String> {
    let command = format!("GCC -S -o - {arguments}");
    let (mut judges, mut block, mut is_at_top) = (Vec::<(Graph, usize)>::new(), 0, false);
    for line in tool(&format!("{command} -dA"), "").stdout.lines() {
        let comment = line.trim_start_matches(['#', '/', ' ']);
        if let Some(heading) = comment.strip_prefix("BLOCK ") {
            (block, is_at_top) = (number(heading).unwrap(), true);
            if heading.ends_with(" seq:0") {
                judges.push((Graph::default(), block));
            }
        } else if let Some(list) = comment.strip_prefix("SUCC:") {
            let list = list.split(' ').filter_map(|word| word.parse().ok());
            judges.last_mut().unwrap().0.successors.insert(block, list.collect());
            is_at_top = false;
        } else if is_at_top && line.strip_prefix(".L").and_then(number).is_some() {
            judges
                .last_mut()
                .unwrap()
                .0
                .labels
                .insert(block, line.trim_end_matches(':').to_owned());
        }
    }
    differences(&command, &tool(&command, "").stdout, &judges)
}

#[test]
fn gcc() {
    let flags = ["-O0", "-O2 -g", "-O3 -fno-pic -fno-pie", "-Os"];
    let arguments =
        ["flow.c", "unwind.cpp"].map(|source| flags.map(|flags| format!("{source} {flags}")));
    assert_none(arguments.as_flattened().iter().flat_map(|it| differences_from_gcc(it)));
}

/// A dump lists each block's predecessors too, in a comment that the reader passes over.
#[test]
fn the_dumps_of_machine_passes_are_graphs() {
    for target in ["x86_64-linux-gnu", "aarch64-linux-gnu", "riscv64-linux-gnu", PTX, AMDGPU] {
        let passes = "-print-after=finalize-isel,register-coalescer,stack-frame-layout";
        let log =
            tool(&format!("clang -S -o - -O2 -g flow.c -mllvm {passes} --target={target}"), "")
                .stderr;
        let facts = analyze(log.as_str()).unwrap();
        let dumps: Vec<&str> = log.split("# Machine code for function ").skip(1).collect();
        assert_eq!(
            (facts.regions.len(), &facts.diagnostics[..]),
            (dumps.len(), &[][..]),
            "{target}"
        );
        for (function, dump) in facts.regions.iter().zip(dumps) {
            let label = |block: usize| {
                number(&function.blocks[block].label.clone().flatten().unwrap()[3..]).unwrap()
            };
            let blocks = function.blocks.iter().enumerate();
            let ours = blocks.flat_map(|(from, block)| {
                block.succs.iter().map(move |&to| (label(from), label(to)))
            });
            let (mut theirs, mut block) = (BTreeSet::new(), 0);
            for line in dump.lines().map(|line| line.rsplit('\t').next().unwrap()) {
                block = line.strip_prefix("bb.").and_then(number).unwrap_or(block);
                let list = line.strip_prefix("; predecessors:").unwrap_or_default();
                theirs.extend(list.split("%bb.").filter_map(number).map(|from| (from, block)));
            }
            assert_eq!(ours.collect::<BTreeSet<_>>(), theirs, "{target} {:?}", function.name);
            let mut opcodes = function.blocks.iter().flat_map(|block| &block.ops);
            let is_opcode =
                |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
            assert_eq!(opcodes.find(|name| !is_opcode(name)), None, "{target}");
        }
    }
}

/// An object's disassembly has the graphs of the assembly that it was made from.
#[test]
fn objdump() {
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("flow.o").display().to_string();
    let graphs = |text: String| {
        let plain = ["sum", "two_switches", "nested"];
        let regions = analyze(text).unwrap().regions.into_iter();
        let wanted = regions.filter(|it| plain.contains(&it.name.as_deref().unwrap()));
        Vec::from_iter(
            wanted.map(|it| Vec::from_iter(it.blocks.into_iter().map(|block| block.succs))),
        )
    };
    let llvm = ["llvm-objdump -d", "llvm-objdump -dr --no-show-raw-insn"];
    let host = ["objdump -d", "objdump -drw", "objdump -d --no-show-raw-insn", llvm[0], llvm[1]];
    for (target, disassemblers) in [
        ("", &host[..]),
        ("--target=x86_64-linux-gnu", &["llvm-objdump -d -M intel"]),
        ("--target=aarch64-linux-gnu", &llvm),
        ("--target=riscv64-linux-gnu -mno-relax", &llvm),
        (&format!("--target={AMDGPU}"), &llvm[..1]),
    ] {
        let compile = format!("clang flow.c -O2 -fno-jump-tables {target}");
        tool(&format!("{compile} -c -o {object}"), "");
        let expected = graphs(tool(&format!("{compile} -S -o -"), "").stdout);
        assert_eq!(expected.len(), 3);
        for disassembler in disassemblers {
            let printed = tool(&format!("{disassembler} {object}"), "").stdout;
            assert_eq!(graphs(printed), expected, "{target} {disassembler}");
        }
    }
}
