//! The overlays that rest on the real `opt`. MemorySSA is judged by LLVM's C++ API, which is given
//! the whole module and prints nothing that the product reads.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use cutaway_core::overlays::Annotations;
use cutaway_core::protocol::route;
use cutaway_core::session::graph::ComputeOverlay;
use cutaway_core::session::passes::{Follow, Stop, Turn};
use cutaway_core::session::{Choose, Listing, Open, Request, Session};
use cutaway_core::text::Span;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{
    Compilation, CompileRequest, Input, Language, ModuleId, ToolReport, Want,
};

use crate::support::server::Server;
use crate::support::{build_with_llvm, finish};

const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/llvm");
const MEMORY_SSA: &str = "graph.memory-ssa";

static ORACLE: LazyLock<PathBuf> =
    LazyLock::new(|| build_with_llvm("llvm/memory_ssa.cpp", &["-Wall", "-Werror"]));

/// As nobody's compiler prints it: gaps in the numbers, odd names and layout, and dead code.
pub const BY_HAND: &str = r#"
  %pair = type { i32,
                 i32 }
  declare void @opaque()   declare i32 @personality(...)
  declare void @elsewhere() #0
  declare void @llvm.dbg.value(metadata, metadata, metadata)
  define i32 @0(ptr %p, ptr noalias %q, i32) personality ptr @personality {
    store %pair zeroinitializer, ptr %p   store i32 1, ptr %q ; two on a line
    call void @llvm.dbg.value(metadata i32 %0, metadata !{}, metadata !DIExpression())
    call void @elsewhere()
    %10 = load i32,
          ptr %p
    switch i32 %0, label %"a,b}: \22c" [ i32 0, label %20
                                         i32 1, label %20 ]
  "a,b}: \22c":
    invoke void @opaque() to label %20 unwind label %pad
  pad:
    %caught = landingpad { ptr, i32 } cleanup catch ptr null
    resume { ptr, i32 } %caught
  dead:
    store i32 3, ptr %p
    %never = load i32, ptr %p
    br label %20
  20:
    %b = load i32, ptr %q
    %c = load volatile i32, ptr %p
    %d = load i32, ptr %p, !invariant.load !{}
    ret i32 %b }
  attributes #0 = { memory(inaccessiblemem: readwrite) }
"#;

pub fn open(text: &str) -> Session {
    let mut session = Session::default();
    Open { text: text.to_owned(), ..Open::default() }.answer(&mut session).unwrap();
    session
}

pub fn output_of(command: &mut Command, stdin: &str) -> String {
    let ran = finish(command.current_dir(INPUTS), stdin.as_bytes());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

fn compile(server: &Server, request: &CompileRequest) -> Compilation {
    server.post(route::COMPILE, &request.to_json()).json()
}

/// The page's request with one overlay on, once the server has answered that overlay's query.
pub fn answered(server: &Server, session: &mut Session, setting: &str) -> ComputeOverlay {
    let mut request = ComputeOverlay {
        switches: [("graph.memory".to_owned(), false), (setting.to_owned(), true)].into(),
        languages: vec![Language::Llvm],
        ..ComputeOverlay::default()
    };
    let query = request.clone().answer(session).queries.remove(0);
    let compilation = compile(server, &query.request);
    match compilation.outputs.first() {
        Some(output) => request.reports.push(ToolReport::new(query.key, output)),
        None => request.failures.push((query.key, compilation.log)),
    }
    request
}

/// The accesses on the graph, as the oracle prints them: each tag, and where its arrows point.
fn accesses_on_screen(server: &Server, session: &mut Session) -> Vec<String> {
    let request = answered(server, session, MEMORY_SSA);
    let Annotations { marks, sections, .. } = request.clone().answer(session);
    assert!(sections[0].to_string().contains("of this function has"), "{}", sections[0]);

    let function = session.function().unwrap().1;
    let (index, ir) = (function.index, &function.function.code.ir);
    let mut places = Vec::new();
    for (number, block) in ir.blocks(function.function.body).enumerate() {
        places.push((ir.block_span(block), number.to_string()));
        places.extend(
            ir.ops(block).zip(0..).map(|(op, at)| (ir.op_span(op), format!("{number}.{at}"))),
        );
    }
    let place = |span: Span| places.iter().find(|(at, _)| *at == span).unwrap().1.as_str();

    let mut accesses = Vec::new();
    for (span, own_place) in &places {
        // The tag follows those of a pass in its place.
        let tag = marks.iter().rfind(|mark| mark.span == *span).map_or("", |mark| &mark.tag);
        let Some((access, _)) = tag.rsplit(' ').next().unwrap().split_once('(') else { continue };
        let (number, kind) = access.split_once('=').unwrap_or(("-", access));
        let selection = Selection { first: Some(*span), second: None };
        let arrows = ComputeOverlay { selection, ..request.clone() }.answer(session).arrows;
        assert!(arrows.iter().all(|arrow| arrow.reported && arrow.from == *span));
        let ends = Vec::from_iter(BTreeSet::from_iter(arrows.iter().map(|arrow| place(arrow.to))));
        accesses.push(format!("{index} {own_place} {kind} {number} {}", ends.join(" ")));
    }
    accesses
}

/// Checks each function of `shown` against LLVM's reading of `clean`, and counts the accesses.
fn compare(server: &Server, shown: &str, clean: &str) -> usize {
    let mut session = open(shown);
    let mut ours = Vec::new();
    for index in 0..session.module().unwrap().symbols().len() {
        Choose::Index(index).answer(&mut session).unwrap();
        ours.extend(accesses_on_screen(server, &mut session));
    }
    let theirs = output_of(Command::new(&*ORACLE).arg("-"), clean);
    assert_eq!(ours, Vec::from_iter(theirs.lines()));
    ours.len()
}

#[test]
fn memory_ssa_of_what_clang_emits() {
    let server = Server::start();
    for flags in ["-O0", "-O1 -fno-discard-value-names", "-O2 -g"] {
        for file in ["machine.c", "ledger.cpp"] {
            let mut clang = Command::new("clang");
            let ir =
                output_of(clang.args(flags.split(' ')).args(["-S", "-emit-llvm", "-o-", file]), "");
            assert!(compare(&server, &ir, &ir) > 30);
        }
    }
}

#[test]
fn memory_ssa_of_ir_as_people_write_and_paste_it() {
    let server = Server::start();
    let pasted =
        format!("\u{feff}$ cat f.ll\n{BY_HAND}\n1 warning generated.").replace('\n', "\r\n");
    for shown in [BY_HAND, &pasted] {
        assert_eq!(compare(&server, shown, BY_HAND), 11);
    }
}

#[test]
fn memory_ssa_at_each_step_of_a_timeline() {
    let server = Server::start();
    let input = Input::new(Language::C, include_str!("../llvm/machine.c"), "-O2");
    let text =
        |want| compile(&server, &CompileRequest::new(input.clone(), want)).outputs.remove(0).text;
    let mut session = open(&text(Want::Module(ModuleId::default())));
    let function = "step".to_owned();
    let timeline =
        Want::Timeline { module: ModuleId::default(), function: function.clone(), machine: false };
    let selection = Selection::default();
    let follow = Follow { function, recorded: Some(text(timeline)), stop: None, selection };
    let bars = follow.answer(&mut session).unwrap().0.bars;
    assert!(bars.len() > 5);
    for dump in bars.iter().filter_map(|bar| bar.dump) {
        Turn(Some(Stop { dump, before: false }), selection).answer(&mut session).unwrap();
        let theirs = output_of(Command::new(&*ORACLE).arg("-"), &Listing.answer(&mut session));
        assert_eq!(accesses_on_screen(&server, &mut session), Vec::from_iter(theirs.lines()));
    }
}

#[test]
fn an_alias_may_be_of_a_function_that_a_snapshot_only_declares() {
    let snapshot = "@new = alias void (ptr), ptr @base\ndeclare void @base(ptr)\n\
        define void @f(ptr %p) {\n  call void @new(ptr %p)\n  ret void\n}";
    assert_eq!(accesses_on_screen(&Server::start(), &mut open(snapshot)), ["0 0.0 Def 1 0"]);
}

#[test]
fn ir_that_opt_refuses_has_the_reason_and_no_tags() {
    let mut session = open("define void @f() {\n  store i32 0, ptr @missing\n  ret void\n}");
    let annotations = answered(&Server::start(), &mut session, MEMORY_SSA).answer(&mut session);
    let section = annotations.sections[0].to_string();
    assert!(section.contains("opt gave no verdicts") && section.contains("@missing"), "{section}");
    assert!(annotations.marks.iter().all(|mark| !mark.tag.contains("Def")));
}

#[test]
fn divergence_lands_on_its_own_rows() {
    let kernel = "__global__ void k(int *x, int n) {
      switch (threadIdx.x) { case 1: x[3] = 1; break; case 7: x[n] = 2; break; }
      if (n > 3) x[9] = 5;
    }";
    let server = Server::start();
    for (language, arch) in [(Language::Cuda, "sm_70"), (Language::Hip, "gfx90a")] {
        let input = Input::new(language, kernel, format!("-O1 --offload-arch={arch}"));
        let request = CompileRequest::new(input, Want::Module(ModuleId::of_device(Some(arch))));
        let module = compile(&server, &request).outputs.remove(0).text;
        let mut session = open(&module);
        let marks = answered(&server, &mut session, "graph.divergence").answer(&mut session).marks;
        let rows = Vec::from_iter(marks.iter().map(|mark| mark.span.of(&module)));
        assert!(rows[0].contains("tid.x") || rows[0].contains("workitem.id.x"), "{rows:?}");
        assert!(rows.iter().any(|row| row.starts_with("switch")), "{rows:?}");
        assert!(!rows.iter().any(|row| row.starts_with("br ") || row.contains("icmp")), "{rows:?}");
    }
}

#[test]
fn a_kernel_that_is_named_only_in_nvvm_annotations_is_uniform() {
    let mut session = open(
        "target triple = \"nvptx64-nvidia-cuda\"
         define void @k(i32 %n) {\n  %m = add i32 %n, 1\n  ret void\n}
         !nvvm.annotations = !{!0}\n!0 = !{ptr @k, !\"kernel\", i32 1}",
    );
    let annotations =
        answered(&Server::start(), &mut session, "graph.divergence").answer(&mut session);
    assert!(annotations.sections[0].to_string().contains("finds 0 values and 0 branches"));
}
