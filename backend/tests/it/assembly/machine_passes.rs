//! What is marked on the dumps of machine passes, against what LLVM itself works out: SSA form, the
//! `dead` flags of its liveness analysis, and the comments of its assembly.

use std::collections::BTreeSet;

use cutaway_core::formats::Module;
use cutaway_core::session::graph::ComputeOverlay;
use cutaway_core::session::passes::{Follow, Stop, Turn};
use cutaway_core::session::{Choose, Request, Session};
use cutaway_core::text::Span;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{Extra, Input, Language};

use super::tool;
use crate::overlays::open;
use crate::support::server::Server;

const TARGETS: [&str; 4] = [
    "x86_64-linux-gnu",
    "aarch64-linux-gnu",
    "riscv64-linux-gnu",
    "amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib",
];

/// Each instruction of a dump, with the tag and the text of each that is marked when it is selected.
fn chains(pass: &str, target: &str) -> Vec<(String, Vec<(String, String)>)> {
    let command = format!("clang -S -o - -O2 flow.c -mllvm -print-after={pass} --target={target}");
    let mut session = open(&tool(&command, "").stderr);
    let text = session.module().unwrap().text().clone();
    let mut all = Vec::new();
    for index in 0..session.module().unwrap().symbols().len() {
        Choose::Index(index).answer(&mut session).unwrap();
        for span in instructions(session.module().unwrap(), index) {
            let selection = Selection::from_iter([span]);
            let marks =
                ComputeOverlay { selection, ..Default::default() }.answer(&mut session).marks;
            let marks = marks.into_iter().map(|it| (it.tag, it.span.of(&text).to_owned()));
            all.push((span.of(&text).to_owned(), marks.collect()));
        }
    }
    all
}

/// The tags of one place are joined.
fn has_tag(tags: &str, tag: &str) -> bool {
    format!("{tags} ").contains(&format!("{tag} "))
}

fn instructions(module: &dyn Module, index: usize) -> Vec<Span> {
    let function = module.function(index).unwrap();
    let ir = &function.code.ir;
    let ops = ir.blocks(function.body).flat_map(|block| ir.ops(block));
    ops.map(|op| ir.op_span(op)).filter(|span| !span.is_empty()).collect()
}

/// The registers that follow a flag, or that follow none if it is empty.
fn flagged<'a>(operands: &'a str, flag: &'a str) -> impl Iterator<Item = &'a str> {
    operands.split([',', '=']).filter_map(move |operand| {
        let start = operand.find(['%', '$'])?;
        let has_flag = operand[..start].split(' ').any(|it| it == flag && !flag.is_empty());
        let register = operand[start..].split(['.', ':', '(', ' ']).next()?;
        (has_flag || flag.is_empty() && operand[..start].trim().is_empty()).then_some(register)
    })
}

#[test]
fn in_ssa_form_a_virtual_register_has_one_definition() {
    for target in TARGETS {
        let mut checked = 0;
        for (instruction, marks) in chains("finalize-isel", target) {
            let Some((_, operands)) = instruction.split_once(", ") else { continue };
            let operands = operands.split_once(" = ").map_or(operands, |it| it.1);
            let is_virtual =
                |name: &&str| name.starts_with('%') && name[1..].parse::<u32>().is_ok();
            for register in flagged(operands, "").filter(is_virtual) {
                let tag = format!("def {register}");
                let found = BTreeSet::from_iter(
                    marks.iter().filter(|it| has_tag(&it.0, &tag)).map(|it| &it.1),
                );
                let is_result = |line: &str| line.contains(&format!("{register}:"));
                let defines = found.iter().all(|it| is_result(it.split(" = ").next().unwrap()));
                assert!(found.len() == 1 && defines, "{target}: {instruction}: {found:?}");
                checked += 1;
            }
        }
        assert!(checked > 20, "{target}: {checked}");
    }
}

#[test]
fn after_allocation_a_result_has_a_use_unless_it_is_dead() {
    for target in TARGETS {
        let mut checked = 0;
        for (instruction, marks) in chains("virtregrewriter", target) {
            let is_used =
                |register: &str| marks.iter().any(|it| has_tag(&it.0, &format!("use {register}")));
            let code = instruction.split(" :: ").next().unwrap();
            let dead = BTreeSet::from_iter(flagged(code, "dead"));
            let results = code.split_once(" = ").map_or("", |it| it.0);
            for register in flagged(results, "renamable").filter(|it| !dead.contains(it)) {
                assert!(is_used(register) || code.contains("IMPLICIT_DEF"), "{target}: {code}");
                checked += 1;
            }
            // Liveness says nothing of reserved registers, and a dead one may have a live part.
            for register in ["$eflags", "$nzcv", "$scc"].iter().filter(|it| dead.contains(*it)) {
                assert!(!is_used(register), "{target}: {code}");
            }
        }
        assert!(checked > 20, "{target}: {checked}");
    }
}

/// It has more live values than any of the targets keeps across a call, and a vector that is indexed
/// through a stack slot which is no spill's.
fn crowded() -> String {
    let each = |form: &str| String::from_iter((0..24).map(|it| form.replace('#', &it.to_string())));
    format!(
        "typedef int four __attribute__((vector_size(16)));
         long next(long);
         long f(long *p, four v, int n) {{
           {}
           long sum = v[n];
           while (n--) {{ sum = next(sum); {} }}
           return sum {};
         }}",
        each("long a# = p[#];"),
        each("a# += sum ^ #;"),
        each("^ a#")
    )
}

fn count_spills(session: &mut Session, dump: u32) -> [usize; 2] {
    Turn(Some(Stop { dump, before: false }), Selection::default()).answer(session).unwrap();
    let marks = ComputeOverlay::default().answer(session).marks;
    ["spill", "reload"].map(|tag| marks.iter().filter(|mark| has_tag(&mark.tag, tag)).count())
}

#[test]
fn the_spills_of_the_last_pass_are_those_that_the_assembly_names() {
    let server = Server::start();
    for target in &TARGETS[..3] {
        let input = Input::new(Language::C, crowded(), format!("-O1 --target={target}"));
        let made = |extra| {
            let request = Extra::named(extra).unwrap().request(&input);
            server.compile(&request).take_extras().remove(0).text
        };
        let mut session = open(&server.compile(&input).outputs.remove(0).text);
        let (recorded, selection) = (Some(made("machine-passes ir f")), Selection::default());
        let follow = Follow { function: "f".into(), recorded, stop: None, selection };
        let bars = follow.answer(&mut session).unwrap().0.bars;
        let machine = bars.iter().skip_while(|bar| bar.dump.is_some());
        let dumps = Vec::from_iter(machine.filter_map(|bar| bar.dump));

        let assembly = made("assembly ir");
        let comments = [" Spill", " Reload"].map(|word| assembly.matches(word).count());
        assert!(comments[0] > 5, "{assembly}");
        assert_eq!(count_spills(&mut session, dumps[0]), [0, 0], "{target}");
        assert_eq!(count_spills(&mut session, *dumps.last().unwrap()), comments, "{target}");
    }
}
