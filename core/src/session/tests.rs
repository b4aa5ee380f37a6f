use super::*;
use crate::session::graph::ComputeOverlay;
use crate::text::{Severity, Span};
use crate::workspace::{Encoding, Language, Message, Position};

const TWO: &str = "\
; A comment.
define void @first(ptr %p) {
entry:
  store i32 1, ptr %p
  switch i32 0, label %done [
    i32 1, label %done
  ]
done:
  ret void
}

define i32 @_Z6secondPi(ptr %q) {
  %v = load i32, ptr %q
  ret i32 %v
}
";

/// `g` is from line 6 of a.c. In `f`, the store was inlined from a header into line 3.
const LOCATED: &str = r#"
define void @f(ptr %p) !dbg !2 {
  %a = getelementptr i8, ptr %p, i64 4, !dbg !4
  %v = load i32, ptr %a, !dbg !4
  %w = add i32 %v, 1, !dbg !5
  store i32 %w, ptr %p, !dbg !6
  ret void
}
define void @g() !dbg !2 {
  ret void, !dbg !9
}
!1 = !DIFile(filename: "/tmp/a.c", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1)
!4 = !DILocation(line: 2, column: 5, scope: !2)
!5 = !DILocation(line: 2, column: 12, scope: !2)
!6 = !DILocation(line: 2, column: 1, scope: !8, inlinedAt: !10)
!7 = !DIFile(filename: "b.h", directory: "")
!8 = distinct !DISubprogram(name: "put", file: !7)
!9 = !DILocation(line: 6, column: 1, scope: !2)
!10 = !DILocation(line: 3, column: 3, scope: !2)
"#;

fn request(text: &str) -> Open {
    Open { text: text.into(), source: Some("a.c".into()), ..Open::default() }
}

fn opened(text: &str) -> Session {
    let mut session = Session::default();
    request(text).answer(&mut session).unwrap();
    session
}

fn span_of(text: &str, part: &str) -> Span {
    let start = text.find(part).unwrap();
    Span::new(start, start + part.len())
}

/// The function's symbol, and the first line of what is selected in it.
fn told(session: &Session, place: Option<Place>) -> String {
    let Some(Place { function, selection }) = place else { return "nothing".into() };
    let text = selection.first.unwrap_or_default().of(session.module().unwrap().text());
    format!("{}: {}", function.name, text.lines().next().unwrap_or("-"))
}

fn picked(text: &str, pane: Pane, line: u32, column: u32) -> String {
    let mut session = opened(text);
    let place = Pick { pane, line, column }.answer(&mut session);
    told(&session, place)
}

#[test]
fn a_line_of_the_ir_picks_what_is_written_on_it() {
    for text in [TWO.to_owned(), TWO.replace('\n', "\r\n"), format!("\u{feff}{TWO}")] {
        let pick = |line| picked(&text, Pane::Ir, line, 1);
        assert_eq!(pick(4), "first: store i32 1, ptr %p");
        assert_eq!(pick(6), "first: switch i32 0, label %done [");
        assert!(pick(8).starts_with("first: done"));
        assert_eq!(pick(12), "_Z6secondPi: -");
        assert_eq!(pick(13), "_Z6secondPi: %v = load i32, ptr %q");
        assert_eq!([1, 11, 99].map(pick), ["nothing"; 3]);
    }
}

#[test]
fn a_place_in_the_source_picks_the_nearest_operation() {
    let pick = |line, column| picked(LOCATED, Pane::Source, line, column);
    assert!(pick(2, 1).starts_with("f: %v = load"));
    assert!(pick(2, 11).starts_with("f: %v = load"));
    assert!(pick(2, 12).starts_with("f: %w = add"));
    assert!(pick(3, 1).starts_with("f: store"));
    assert!(pick(6, 1).starts_with("g: ret"));
    assert_eq!(pick(4, 1), "nothing");
}

#[test]
fn a_selection_lights_its_lines() {
    let selection = [span_of(LOCATED, "%v = load i32, ptr %a, !dbg !4")].into_iter().collect();
    let inspect = Inspect { selection, ..Inspect::default() };
    let Inspection { source_lines, ir_lines, echo_lines, .. } =
        inspect.answer(&mut opened(LOCATED));
    assert_eq!((source_lines, ir_lines, echo_lines), (vec![2], vec![4], vec![3, 5]));
}

/// What is selected in the body `new`, after `selected` was in the body `old`.
fn carried(old: &str, selected: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|body| format!("define void @f() {{\n{body}\nret void\n}}"));
    let mut session = opened(&old);
    let selection = [span_of(&old, selected)].into_iter().collect();
    let opened = Open { selection, revised: true, ..request(&new) }.answer(&mut session);
    told(&session, opened.unwrap().place)
}

#[test]
fn a_selection_follows_its_operation() {
    let old = "%0 = load i32, ptr @k\n%1 = load i32, ptr @out";
    let swapped = "%0 = load i32, ptr @out\n%1 = load i32, ptr @k, align 4";
    assert_eq!(carried(old, "%0 = load i32, ptr @k", swapped), "f: %1 = load i32, ptr @k, align 4");
}

#[test]
fn of_equal_operations_the_order_decides() {
    let old = "%1 = load i8, ptr @k\n%2 = load i8, ptr @k";
    let new = "%3 = load i8, ptr @k\n%4 = load i8, ptr @k";
    assert_eq!(carried(old, "%2 = load i8, ptr @k", new), "f: %4 = load i8, ptr @k");
}

#[test]
fn a_selection_ends_with_its_operation() {
    let old = "%0 = load i32, ptr @k";
    assert_eq!(carried(old, old, "fence seq_cst\n%0 = load i32, ptr @out"), "f: -");
}

#[test]
fn an_operation_that_is_edited_stays_selected() {
    let [old, new] = [255, 25].map(|mask| format!("%a0 = and i8 1, {mask}\n%a1 = and i8 1, 255"));
    assert_eq!(carried(&old, "%a0 = and i8 1, 255", &new), "f: %a0 = and i8 1, 25");
}

#[test]
fn a_link_names_its_function_and_a_false_span_is_dropped() {
    let mut session = Session::default();
    let selection = [Span::new(3, 4_000_000)].into_iter().collect();
    let open = Open { function: Some("_Z6secondPi".into()), selection, ..request(TWO) };
    let place = open.answer(&mut session).unwrap().place;
    assert_eq!(told(&session, place), "_Z6secondPi: -");
}

#[test]
fn a_function_that_is_renamed_stays_on_screen() {
    let mut session = opened(TWO);
    let function = Choose::Index(1).answer(&mut session).map(|place| place.function.name);
    let open = Open { function, revised: true, ..request(&TWO.replace("_Z6secondPi", "other")) };
    assert_eq!(open.answer(&mut session).unwrap().place.unwrap().function.name, "other");
}

#[test]
fn a_fault_is_reported_with_its_line() {
    let text = "define void @f() {\n  br label %nowhere\n}";
    let place = request(text).answer(&mut Session::default()).unwrap().place.unwrap();
    assert_eq!(place.function.problems.iter().map(|it| it.line).collect::<Vec<_>>(), [2]);
}

fn module_of(names: impl IntoIterator<Item = impl std::fmt::Display>) -> Session {
    let define = |name| format!("define void @{name}() {{\n  ret void\n}}\n");
    opened(&names.into_iter().map(define).collect::<String>())
}

#[test]
fn the_best_match_is_found_first() {
    let mut session = module_of(["unstep", "step_over", "_Z4stepPi", "other"]);
    let mut find = |words: &str| {
        let found = Find(words.into()).answer(&mut session);
        found.entries.into_iter().map(|entry| entry.label).collect::<Vec<_>>()
    };
    assert_eq!(find("STEP"), ["step(int*)", "step_over", "unstep"]);
    assert_eq!(find("int step"), ["step(int*)"]);
    assert_eq!(find("_Z4"), ["step(int*)"]);
    assert_eq!(find("none"), [""; 0]);
}

#[test]
fn a_long_list_is_cut_around_the_current_function() {
    let mut session = module_of((0..1000).map(|number| format!("f{number}")));
    Choose::Name("f700".into()).answer(&mut session).unwrap();
    let Found { entries, total } = Find(String::new()).answer(&mut session);
    assert_eq!((entries.len(), entries[100].index, total), (200, 700, 1000));
}

#[test]
fn ir_is_told_from_source_code() {
    let identify = |bytes: &[u8]| {
        let (text, encoding) = Encoding::encode(bytes.to_vec());
        Identify { text, encoding }.answer(&mut Session::default())
    };
    assert_eq!(identify(TWO.as_bytes()), Some(Language::Llvm));
    assert_eq!(identify(b"BC\xc0\xde\x35\x14\0\0"), Some(Language::Llvm));
    assert_eq!(identify(b"#define N 4\nint f(int x) {\n  return a.b(x % N);\n}\n"), None);
    assert_eq!(identify(b""), None);
    assert_eq!(identify(format!("$ clang -S -o - a.c\n{TWO}").as_bytes()), Some(Language::Llvm));
    let log = b"clang.exe -c a.c\na.c:1:9: error: no\n    1 | int f() {\n      |         ^\n";
    assert_eq!(identify(log), Some(Language::Command));
    let shader = "\u{feff}// clang -O2 a.c\r\n/* a */ # version 450\r\nvoid main() { a.b = 1; }";
    assert_eq!(identify(shader.as_bytes()), Some(Language::Glsl));
}

#[test]
fn a_tools_complaint_is_on_its_operation() {
    let source = "func.func @f() { return }\nfunc.func @g() {\n  %x = t.op\n  return\n}";
    let output = "func.func @g() {\n  t.lowered loc(\"a.c\":3:8)\n  return loc(\"a.c\":4:3)\n}";
    for (text, refused, about) in [(source, true, "%x = t.op"), (output, false, "t.lowered")] {
        let position = Some(Position { file: "a.c".into(), line: 3, column: 8 });
        let messages = vec![Message { severity: Severity::Error, message: "no".into(), position }];
        let mut session = Session::default();
        Open { complaints: Complaints { messages, refused }, ..request(text) }
            .answer(&mut session)
            .unwrap();

        let overlay = ComputeOverlay::default().answer(&mut session);
        let [mark] = &overlay.marks[..] else { panic!("{overlay:?}") };
        assert!(mark.span.of(text).starts_with(about) && mark.tag == "error");
        let selection = [mark.span].into_iter().collect();
        let inspection = Inspect { selection, ..Inspect::default() }.answer(&mut session);
        assert_eq!(inspection.sections[1].to_string(), "Problems\n  [error] no\n");
        assert_eq!(inspection.source_lines, [3]);
    }
}
