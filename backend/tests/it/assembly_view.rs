//! What the Assembly view is given by real compilers, and what it makes of that.

use cutaway_core::formats::assembly::Syntax;
use cutaway_core::protocol::{self, route};
use cutaway_core::session::assembly::{
    AssemblyError, AssemblyText, FollowInstruction, ListAssembly, Routed, SetAssembly, Tie,
};
use cutaway_core::session::graph::ComputeOverlay;
use cutaway_core::session::{Open, Pane, Pick, Request, Session};
use cutaway_core::view::selection::Selection;
use cutaway_core::view::targets::{TARGETS, choose};
use cutaway_core::workspace::{
    Compilation, CompileRequest, File, Focus, Input, Language, ModuleId, Output, Want, Workspace,
};

use crate::support::server::Server;

const SCALE: &str = "void scale(int *restrict out, int *in, int k, int n) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] * k;
}";
const LLVM: &str = "target triple = \"x86_64-unknown-linux-gnu\"
define i32 @f(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  ret i32 %product
}";
const MLIR: &str = "func.func @f(%a: i32, %b: i32) -> i32 {
  %product = arith.muli %a, %b : i32
  return %product : i32
}";

fn make(server: &Server, input: &Input, want: fn(ModuleId) -> Want) -> Output {
    let mut made = server.compile(&CompileRequest::new(input.clone(), want(ModuleId::default())));
    assert!(made.succeeded, "{made:?}");
    made.outputs.remove(0)
}

/// A session with an input's module and its assembly.
fn open(
    server: &Server,
    input: &Input,
    want: fn(ModuleId) -> Want,
) -> Result<Session, AssemblyError> {
    let compilation = input.needs_compiler().then(|| server.compile(input));
    let mut session = Session::default();
    Open::of(input, compilation.as_ref(), &Focus::default()).unwrap().answer(&mut session).unwrap();
    SetAssembly(make(server, input, want).text).answer(&mut session)?;
    Ok(session)
}

/// The listing, and what is selected in it for a selection in the IR.
fn list(session: &mut Session, selection: Selection) -> (AssemblyText, Selection) {
    let tied = Tie { selection, instruction: Selection::default() }.answer(session);
    let text = ListAssembly { assembly: Some(tied.serial), whole: false }.answer(session).unwrap();
    assert!(text.has_function, "{}", text.code.text);
    (text, tied.selection)
}

fn selected_line(text: &AssemblyText, selection: Selection) -> &str {
    let mut lines = text.code.text.lines().zip(&text.code.lines);
    lines
        .find(|(_, line)| line.span.is_some() && line.span == selection.first)
        .expect(&text.code.text)
        .0
}

#[test]
fn on_each_target_a_multiplication_is_tied_to_its_instruction_and_back() {
    let server = Server::start();
    let others = ["--target=arm64-apple-macos", "--target=x86_64-pc-windows-msvc"]
        .map(|it| format!("-O1 {it}"));
    for flags in TARGETS.iter().map(|target| choose("-O1", target.label)).chain(others) {
        let mut session =
            open(&server, &Input::new(Language::C, SCALE, &flags), Want::Assembly).unwrap();
        let ir = Pick { pane: Pane::Source, line: 3, column: 20 }
            .answer(&mut session)
            .unwrap()
            .selection;
        let (text, selection) = list(&mut session, ir);
        assert!(![".cfi", ".loc", "debug"].iter().any(|it| {
            text.code.text.split_whitespace().any(|word| word.starts_with(it) && word != ".local")
        }));
        assert!(text.source_lines.contains(&3), "{flags}");
        // CodeView has no columns.
        if !flags.contains("windows") {
            assert!(selected_line(&text, selection).contains("mul"), "{flags}: {}", text.code.text);
            let back = FollowInstruction { selection, is_beside: true }.answer(&mut session);
            assert_eq!(back.unwrap().selection, ir, "{flags}");
        }
    }
}

#[test]
fn the_copy_in_the_vector_loop_is_tied_to_the_vector_instruction() {
    let input = Input::new(Language::C, SCALE, "-O2 --target=x86_64-linux-gnu -march=x86-64-v3");
    let mut session = open(&Server::start(), &input, Want::Assembly).unwrap();
    let (text, _) = list(&mut session, Selection::default());
    let ir = text.ir.unwrap();
    for (operation, mnemonic) in [("mul nsw <8 x i32>", "vpmulld"), ("mul nsw i32", "imull")] {
        let (_, line) = ir.text.lines().zip(&ir.lines).find(|it| it.0.contains(operation)).unwrap();
        let (text, selection) = list(&mut session, line.span.into_iter().collect());
        assert!(selected_line(&text, selection).contains(mnemonic), "{operation}");
    }
}

#[test]
fn operations_at_one_place_and_a_folded_load_are_each_tied_to_their_instruction() {
    let source = "void f(int *out, int *k, int n) { for (int i = 0; i < n; i++) out[i] *= *k; }";
    let input = Input::new(Language::C, source, "-O1 --target=x86_64-linux-gnu");
    let mut session = open(&Server::start(), &input, Want::Assembly).unwrap();
    let ir = list(&mut session, Selection::default()).0.ir.unwrap();
    for (operation, instruction, leads_back) in [
        ("load i32, ptr %k", "imull   (%rsi)", false),
        ("load i32, ptr %arrayidx", "movl    (%rdi,%rcx,4), %edx", true),
        ("mul nsw", "imull   (%rsi)", true),
        ("store i32", "movl    %edx, (%rdi,%rcx,4)", true),
    ] {
        let (_, line) = ir.text.lines().zip(&ir.lines).find(|it| it.0.contains(operation)).unwrap();
        let (text, selection) = list(&mut session, line.span.into_iter().collect());
        assert!(selected_line(&text, selection).contains(instruction), "{operation}");
        let back = FollowInstruction { selection, is_beside: true }.answer(&mut session).unwrap();
        assert_eq!(back.selection.first == line.span, leads_back, "{operation}");
    }
}

#[test]
fn every_line_of_a_call_in_ptx_selects_it() {
    let source = "int g(int); int f(int a) { return g(a); }";
    let input = Input::new(Language::C, source, choose("-O1", "PTX"));
    let mut session = open(&Server::start(), &input, Want::Assembly).unwrap();
    let (text, _) = list(&mut session, Selection::default());
    let call = text.code.text.lines().position(|line| line.contains("call.uni")).unwrap();
    let selection = text.code.lines[call].span.into_iter().collect();
    let tied = Tie { selection: Selection::default(), instruction: selection }.answer(&mut session);
    assert_eq!((tied.selection, text.code.lines[call].origin), (selection, Some(1)));
}

#[test]
fn the_lines_of_a_header_are_not_taken_for_those_of_the_source() {
    let source = "#include \"a.h\"\nint f(int a) { return cube(a) + 1; }";
    let (server, mut input) = (Server::start(), Input::new(Language::C, source, "-O1"));
    input.files.push(File::new("a.h", "\n\n\nstatic inline int cube(int x) { return x * x * x; }"));
    // GCC does not say which call a header's code was inlined at.
    let compilers = server.get(route::SERVER).json::<protocol::Server>().compilers;
    let gcc = compilers.into_iter().find(|compiler| compiler.capabilities.assembly_only).unwrap();
    input.compiler = Some(gcc.identity.id);
    let (text, _) =
        list(&mut open(&server, &input, Want::IntelAssembly).unwrap(), Selection::default());
    assert_eq!((text.origins, text.source_lines), (vec![2], vec![2]));
}

#[test]
fn each_compiler_writes_either_syntax() {
    let server = Server::start();
    let rust = "#[unsafe(no_mangle)] pub fn f(a: i32, b: i32) -> i32 { a.wrapping_mul(b) }";
    for input in [
        Input::new(Language::C, "int f(int a, int b) { return a * b; }", "-O1"),
        Input::new(Language::Rust, rust, "-O"),
        Input::new(Language::Llvm, LLVM, ""),
        Input::new(Language::Llvm, format!("\u{feff}{}", LLVM.replace('\n', "\r\n")), ""),
        Input::new(Language::Llvm, LLVM, "-passes=instcombine"),
        Input::new(Language::Mlir, MLIR, "--convert-to-llvm"),
    ] {
        let wants: [fn(ModuleId) -> Want; 2] = [Want::Assembly, Want::IntelAssembly];
        for (want, (syntax, line)) in wants
            .into_iter()
            .zip([(Syntax::Att, "imull   %esi, %eax"), (Syntax::Intel, "imul    eax, esi")])
        {
            let (text, _) = list(&mut open(&server, &input, want).unwrap(), Selection::default());
            assert_eq!(text.syntax, syntax);
            assert!(text.code.text.contains(line), "{input:?}: {}", text.code.text);
        }
    }
}

#[test]
fn link_time_optimisation_defers_the_assembly() {
    let server = Server::start();
    for flags in ["-O2 -flto", "-O2 -flto=thin"] {
        let opened = open(&server, &Input::new(Language::C, SCALE, flags), Want::Assembly);
        assert_eq!(opened.err(), Some(AssemblyError::Deferred));
    }
}

#[test]
fn spills_are_those_that_the_register_allocator_counts() {
    let source = include_str!("../llvm/instructions.c");
    let (start, end) = (source.find("long pressure").unwrap(), source.find("long tail").unwrap());
    let source = format!("long outside(long, long, double);\n{}", &source[start..end]);
    let (server, input) =
        (Server::start(), Input::new(Language::C, source, "-O1 -Rpass-missed=regalloc"));
    let request = CompileRequest::new(input.clone(), Want::Assembly(ModuleId::default()));
    let remarks = server.compile(&request).log;
    let remark =
        remarks.lines().find(|line| line.contains("generated in function")).expect(&remarks);
    let words = Vec::from_iter(remark.split(' '));
    let counted = |noun: &str| {
        let is_count =
            |at: usize| words[at + 1] == noun || words[at + 1..].starts_with(&["folded", noun]);
        (0..words.len() - 1)
            .filter(|&at| is_count(at))
            .filter_map(|at| words[at].parse::<usize>().ok())
            .sum::<usize>()
    };

    let mut session = open(&server, &input, Want::Assembly).unwrap();
    let tied = Tie { selection: Selection::default(), instruction: Selection::default() }
        .answer(&mut session);
    let marks = Routed { assembly: Some(tied.serial), request: ComputeOverlay::default() }
        .answer(&mut session)
        .marks;
    let marked = ["spill", "reload"].map(|tag| marks.iter().filter(|mark| mark.tag == tag).count());
    assert_eq!(marked, ["spills", "reloads"].map(counted), "{remark}");
    assert!(marked[0] > 0);
}

#[test]
fn a_server_vouches_for_the_assembly_of_ir_that_needs_no_compiler() {
    let (server, input) = (Server::start(), Input::new(Language::Llvm, LLVM, ""));
    let made =
        server.compile(&CompileRequest::new(input.clone(), Want::Assembly(ModuleId::default())));
    let made_here = |text: &str| {
        let outputs = vec![Output { text: text.into(), ..made.outputs[0].clone() }];
        let compilation =
            Some(Compilation { outputs, ..Compilation::empty(made.compiler.clone()) });
        server.share(&Workspace { compilation, ..Workspace::new(input.clone()) }).made_here
    };
    assert!(made_here(&made.outputs[0].text) && !made_here("f:\n\tretq\n"));
}
