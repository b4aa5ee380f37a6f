//! The estimates of cost, against `llvm-mca` run by hand on the loop as the compiler lists it.

use std::process::Command;

use cutaway_core::cost::{Costs, Cpu, LoopCost};
use cutaway_core::formats::assembly::Architecture;
use cutaway_core::view::advice::cost::{self, Change};
use cutaway_core::workspace::{FixScope, Input, Language, ModuleId, Want};

use super::native::compile;
use super::{ask, trials};
use crate::support::finish;
use crate::support::server::Server;

const SOURCE: &str = "\
float energy(const float *x, int n) { float s = 0; for (int i = 0; i < n; i++) s += x[i] * x[i]; return s; }
void halve(int *restrict to, const int *from, int n) { for (int i = 0; i < n; i++) to[i] = from[i] >> 1; }
void ratios(float *x, const float *restrict y, long n) { for (long i = 0; i < n; i++) x[i] /= y[i]; }
unsigned mix(const unsigned char *s) { unsigned h = 1; while (*s) h = (h ^ *s++) * 16777619; return h; }
void note(int); void all(int n) { for (int i = 0; i < n; i++) note(i); }
void wipe(char *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }
";

const FLAGS: &str = "-O3 -march=x86-64-v3";

fn costs(server: &Server, input: &Input, cpu: &str, fixes: FixScope) -> Costs {
    ask(server, input, Want::Cost { module: ModuleId::default(), cpu: cpu.into(), fixes })
}

fn line(cost: &LoopCost) -> u32 {
    cost.subject.position().unwrap().line
}

fn at(costs: &Costs, number: u32) -> &LoopCost {
    costs.loops.iter().find(|it| line(it) == number && it.fix.is_none()).unwrap()
}

/// The cycles that `llvm-mca` prints for the lines from a label to the jump back to it.
fn by_hand(assembly: &str, label: &str, flags: &[&str]) -> u32 {
    let lines = assembly.lines().skip_while(|it| !it.starts_with(&format!("{label}:"))).skip(1);
    let mut body = String::new();
    for line in lines.filter(|it| it.starts_with('\t') && !it.starts_with("\t.")) {
        body += &format!("{line}\n");
        if line.split_whitespace().any(|word| word == label) {
            break;
        }
    }
    let ran = finish(Command::new("llvm-mca").args(flags), body.as_bytes());
    let total = ran.stdout.lines().find_map(|line| line.strip_prefix("Total Cycles:"));
    total.unwrap_or_else(|| panic!("{body}{}", ran.stderr)).trim().parse().unwrap()
}

/// How many iterations clang's remarks say that the main loop on a line does at once.
fn by_remarks(printed: &str, line: u32) -> u32 {
    let own =
        Vec::from_iter(printed.lines().filter(|it| it.starts_with(&format!("<stdin>:{line}:"))));
    let number = |words: &str| {
        let rest = own.iter().find_map(|it| it.split_once(words))?.1;
        rest.split([',', ')', ' ']).next()?.parse::<u32>().ok()
    };
    match number("vectorization width: ") {
        Some(width) => width * number("interleaved count: ").unwrap(),
        None => number("unrolled loop by a factor of ").unwrap_or(1),
    }
}

#[test]
fn the_figures_are_those_of_llvm_mca_by_hand() {
    let server = Server::start();
    for (flags, cpu, triple) in [
        (FLAGS, "skylake", "x86_64"),
        ("-O2 -masm=intel", "znver3", "x86_64"),
        ("-O2 --target=aarch64-linux-gnu", "neoverse-n1", "aarch64"),
        ("-O2 --target=riscv64-linux-gnu", "sifive-u74", "riscv64"),
    ] {
        let input = Input::new(Language::C, SOURCE, flags);
        let remarks =
            ["-Rpass=loop-vectorize|loop-unroll", "-fno-caret-diagnostics", "-S", "-o", "-"];
        let input_in_att = Input::new(Language::C, SOURCE, flags.replace(" -masm=intel", ""));
        let (assembly, printed) = compile(&input_in_att, &remarks);
        let costs = costs(&server, &input, cpu, FixScope::Nothing);
        assert_eq!(
            (&*costs.cpu, Vec::from_iter(costs.loops.iter().map(line))),
            (cpu, vec![1, 2, 3, 4, 5])
        );
        for cost in &costs.loops[..4] {
            let simulated = [format!("-mtriple={triple}"), format!("-mcpu={cpu}")];
            let cycles = by_hand(&assembly, &cost.label, &simulated.each_ref().map(String::as_str));
            let expected = (Some(cycles), Some(by_remarks(&printed, line(cost))));
            assert_eq!((cost.cycles, cost.elements), expected, "{flags}: {cost:?}");
        }
        assert_eq!(
            at(&costs, 5).explanation.to_string(),
            "It makes a call, whose time is not known."
        );
    }
}

#[test]
fn a_chain_or_a_port_is_named() {
    let costs = costs(
        &Server::start(),
        &Input::new(Language::C, SOURCE, FLAGS),
        "default",
        FixScope::Nothing,
    );
    let said = |line| cost::of_loop(&costs, &at(&costs, line).subject).unwrap().to_string();
    // An addition of floats takes Skylake 4 cycles.
    assert!(said(1).starts_with("On Skylake it takes an estimated 4.0"), "{}", said(1));
    assert!(said(1).contains("bound by a chain of 8 additions"), "{}", said(1));
    assert!(said(3).contains("bound by the port `SKLFPDivider`"), "{}", said(3));
    assert!(said(4).contains("bound by a chain of 2 instructions"), "{}", said(4));
}

#[test]
fn a_fix_has_the_estimate_of_the_fixed_source() {
    let source = format!(
        "{SOURCE}void pick(int *to, const int *table, const int *keys, int n) {{
           for (int i = 0; i < n; i++) to[i] = table[keys[i]];
         }}"
    );
    let (server, input) = (Server::start(), Input::new(Language::C, source, "-O3 -march=skylake"));
    let with_fixes = costs(&server, &input, "haswell", FixScope::EveryLoop);
    let mut changes = Vec::new();
    for tried in trials(&server, &input, None).tried {
        for fix in &tried.fixes {
            let estimated = with_fixes.of(&tried.subject, Some(&fix.title.to_string())).unwrap();
            let fixed =
                costs(&server, &fix.patch.apply(&input).unwrap(), "haswell", FixScope::Nothing);
            let after = at(&fixed, line(estimated));
            assert_eq!((estimated.cycles, estimated.elements), (after.cycles, after.elements));
            let said = cost::of_fix(&with_fixes, &tried.subject, fix).unwrap();
            let is_slower = said.sentence.to_string().starts_with("Estimated to be slower");
            assert_eq!(is_slower, said.change == Some(Change::Slower));
            changes.push((line(estimated), said.change.unwrap()));
        }
    }
    changes.dedup();
    // Haswell gathers slowly.
    assert_eq!(changes, [(1, Change::Faster), (8, Change::Slower)]);
}

#[test]
fn a_fix_that_splits_a_loop_costs_what_its_parts_do_together() {
    let source =
        "void both(float *restrict a, float *restrict b, const float *restrict c, long n) {
      for (long i = 1; i < n; i++) {
        a[i] = a[i - 1] * c[i];
        b[i] = b[i] / 3;
      }
    }";
    let (server, input) = (Server::start(), Input::new(Language::C, source, FLAGS));
    let costs = costs(&server, &input, "skylake", FixScope::EveryLoop);
    let tried = trials(&server, &input, None).tried.remove(0);
    assert!(!tried.fixes.is_empty());
    for fix in &tried.fixes {
        let remarks = ["-Rpass=loop-vectorize|loop-unroll", "-S", "-o", "-"];
        let (assembly, printed) = compile(&fix.patch.apply(&input).unwrap(), &remarks);
        let vector = costs.of(&tried.subject, Some(&fix.title.to_string())).unwrap();
        let [scalar] = &vector.split_off[..] else { panic!("{vector:?}") };
        let unrolled = format!("unrolled loop by a factor of {}", scalar.elements.unwrap());
        assert!(printed.contains(&unrolled), "{scalar:?}: {printed}");
        let each = |part: &LoopCost| {
            let cycles = by_hand(&assembly, &part.label, &["-mcpu=skylake"]);
            f64::from(cycles) / 100.0 / f64::from(part.elements.unwrap())
        };
        assert_eq!(vector.per_element().unwrap().0, each(vector) + each(scalar));
    }
}

#[test]
fn every_processor_has_a_model_and_one_that_lacks_an_instruction_says_so() {
    for cpu in Cpu::all() {
        let instruction = match cpu.architecture {
            Architecture::X86 => "addq $1, %rax",
            Architecture::AArch64 => "add x0, x0, 1",
            _ => "addi a0, a0, 1",
        };
        let ran = finish(Command::new("llvm-mca").args(cpu.flags()), instruction.as_bytes());
        assert!(ran.status == 0 && !ran.stderr.contains("not a recognized"), "{cpu:?}: {ran:?}");
    }
    let wide = Input::new(Language::C, SOURCE, "-O3 -march=x86-64-v4 -mprefer-vector-width=512");
    let server = Server::start();
    let narrow = costs(&server, &wide, "haswell", FixScope::Nothing);
    assert_eq!(at(&narrow, 2).explanation.to_string(), "It has an instruction that Haswell lacks.");
    assert!(at(&narrow, 2).cycles.is_none() && at(&narrow, 4).cycles.is_some());
    assert!(at(&costs(&server, &wide, "default", FixScope::Nothing), 2).cycles.is_some());
}

#[test]
fn rust_and_gcc_have_estimates_too() {
    let (server, skylake) = (Server::start(), ["-mcpu=skylake"]);
    let source = "#[no_mangle] pub fn total(x: &[u32]) -> u32 {
        let mut sum = 0u32;
        for &each in x { sum = sum.wrapping_add(each); }
        sum
    }";
    let input = Input::new(Language::Rust, source, "-O");
    let assembly = compile(&input, &["--crate-type=lib", "--emit=asm", "-o", "-"]).0;
    let cost = at(&costs(&server, &input, "skylake", FixScope::Nothing), 3).clone();
    assert_eq!(cost.cycles, Some(by_hand(&assembly, &cost.label, &skylake)));
    assert!(assembly.contains(&format!("addq\t${}, ", cost.elements.unwrap())), "{assembly}");

    let compiler = Some(server.compiler("gcc", Language::C));
    let input = Input { compiler, ..Input::new(Language::C, SOURCE, FLAGS) };
    let assembly = server.compile(&input).outputs.remove(0).text;
    let costs = costs(&server, &input, "skylake", FixScope::Nothing);
    // A vector of AVX2 holds 8 of these elements.
    for (line, elements) in [(2, 8), (3, 8), (4, 1)] {
        let cost = at(&costs, line);
        let cycles = by_hand(&assembly, &cost.label, &skylake);
        assert_eq!((cost.cycles, cost.elements), (Some(cycles), Some(elements)), "{cost:?}");
    }
}
