//! The overlays on small functions. `backend/tests/it/overlays.rs` has the real `opt`.

use super::*;
use crate::formats;
use crate::view::function::FunctionState;
use crate::workspace::{Input, Language, ReportKey, ToolReport, Workspace};

const DIAMOND: &str = "define i32 @f(ptr %p, ptr noalias %q, i1 %c) {
entry:
  store i32 1, ptr %p
  store i32 2, ptr %q
  %a = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 %a, ptr %q
  br label %join
join:
  %b = load i32, ptr %q
  %sum = add i32 %a, %b
  ret i32 %sum
}";

const DIAMOND_SSA: &str = "MemorySSA for function: f
define i32 @f(ptr %p, ptr noalias %q, i1 %c) {
entry:
; 1 = MemoryDef(liveOnEntry)
  store i32 1, ptr %p, align 4
; 2 = MemoryDef(1)
  store i32 2, ptr %q, align 4
; MemoryUse(1)
  %a = load i32, ptr %p, align 4
  br i1 %c, label %then, label %join

then:                                             ; preds = %entry
; 3 = MemoryDef(2)
  store i32 %a, ptr %q, align 4
  br label %join

join:                                             ; preds = %then, %entry
; 4 = MemoryPhi({entry,2},{then,3})
; MemoryUse(4)
  %b = load i32, ptr %q, align 4
  %sum = add i32 %a, %b
  ret i32 %sum
}
";

/// The first function of a module, and what the page would say of it.
struct Screen {
    module: Box<dyn Module>,
    function: FunctionState,
    picture: Picture,
    switches: BTreeMap<String, bool>,
    reports: Vec<ToolReport>,
    failures: Vec<(ReportKey, String)>,
    languages: Vec<Language>,
    marks: Vec<Mark>,
    cache: Cache,
}

impl Screen {
    /// With just these overlays on.
    fn new(text: &str, on: &[&str]) -> Self {
        let module = formats::open(text.into()).unwrap();
        Self {
            function: FunctionState::read(&*module, 0, None).unwrap(),
            module,
            picture: Picture::default(),
            switches: settings().map(|key| (key.to_owned(), on.contains(&key))).collect(),
            reports: Vec::new(),
            failures: Vec::new(),
            languages: vec![Language::Llvm],
            marks: Vec::new(),
            cache: Cache::default(),
        }
    }

    fn with_memory_ssa(report: &str) -> Self {
        let mut screen = Self::new(DIAMOND, &["graph.memory-ssa"]);
        let key = screen.select("").queries.remove(0).key;
        screen.reports.push(ToolReport { key, text: report.into(), command: Some("opt".into()) });
        screen
    }

    /// The first block or operation whose text starts so.
    fn span(&self, start: &str) -> Option<Span> {
        let mut spans = self.function.targets().iter().map(|&target| self.function.span(target));
        spans.find(|span| !start.is_empty() && span.of(self.module.text()).starts_with(start))
    }

    fn select(&mut self, start: &str) -> Annotations {
        let context = Context {
            cpu: None,
            report: None,
            profile_notes: &[],
            needs_heat: false,
            is_private: false,
            function: FunctionContext { module: &*self.module, state: &self.function },
            selected: self.span(start),
            paired: None,
            picture: self.picture,
            aliasing: Switches::default(),
            switches: &self.switches,
        };
        let answers = ToolAnswers {
            reports: &self.reports,
            failures: &self.failures,
            languages: &self.languages,
        };
        annotate(&context, &answers, &mut self.cache, self.marks.clone())
    }

    fn tags(&mut self, start: &str) -> Vec<String> {
        let marks = self.select(start).marks;
        let word = |span: Span| span.of(self.module.text()).split([' ', ':']).next().unwrap();
        marks.iter().map(|mark| format!("{}: {}", word(mark.span), mark.tag)).collect()
    }

    #[track_caller]
    fn assert_says(&mut self, start: &str, expected: &[&str]) {
        let section = self.select(start).sections[0].to_string();
        for words in expected {
            assert!(section.contains(words), "no {words:?} in\n{section}");
        }
    }
}

#[test]
fn switches_follow_the_module_and_the_picture() {
    let labels = |text: &str, picture| {
        let switches = Screen { picture, ..Screen::new(text, &[]) }.select("").switches;
        Vec::from_iter(switches.into_iter().filter(|it| !it.in_menu).map(|it| it.label)).join(" ")
    };
    let kernel = format!("target triple = \"amdgcn-amd-amdhsa\"\n{DIAMOND}");
    assert_eq!(labels(DIAMOND, Picture::ControlFlow), "Memory Values Dominators MemorySSA SCEV");
    assert_eq!(labels(&kernel, Picture::DataFlow), "Memory Divergence");
    assert_eq!(labels(&kernel, Picture::Calls), "");
    assert_eq!(
        labels("func.func @f() { return }", Picture::ControlFlow),
        "Memory Values Dominators"
    );
}

#[test]
fn values_mark_definitions_and_uses() {
    let mut screen = Screen::new(DIAMOND, &["graph.values"]);
    assert_eq!(screen.tags("%sum"), ["%a: def", "%b: def", "ret: use"]);
    assert_eq!(screen.select("%sum").arrows.len(), 3);
}

#[test]
fn dominators_mark_each_block_and_need_no_switch_in_a_tree() {
    let mut switched = Screen::new(DIAMOND, &["graph.dominators"]);
    assert_eq!(switched.tags("%a"), ["then: dominated", "join: post-dominator, dominated"]);
    let mut tree = Screen { picture: Picture::Dominators, ..Screen::new(DIAMOND, &[]) };
    assert_eq!(tree.tags("then"), ["entry: dominator", "join: post-dominator"]);
}

#[test]
fn all_dependences_add_to_those_of_the_selection() {
    let arrows = |on: &[&str]| Screen::new(DIAMOND, on).select("%b").arrows.len();
    assert_eq!(arrows(&["graph.memory"]), 2);
    assert_eq!(arrows(&["graph.memory", "graph.all-memory"]), 4);
    assert_eq!(arrows(&["graph.all-memory"]), 0);
}

#[test]
fn memory_ssa_tags_each_access_beside_other_marks() {
    let mut screen = Screen::with_memory_ssa(DIAMOND_SSA);
    let span = screen.span("%b").unwrap();
    screen.marks.push(Mark { span, shade: Shade::Added, tag: "+".into() });
    let expected = [
        "%b: + Use(4)",
        "store: 1=Def(entry)",
        "store: 2=Def(1)",
        "%a: Use(1)",
        "store: 3=Def(2)",
        "join: 4=Phi(2,3)",
    ];
    assert_eq!(screen.tags(""), expected);
}

#[test]
fn memory_ssa_explains_the_selection() {
    let mut screen = Screen::with_memory_ssa(DIAMOND_SSA);
    screen.assert_says("", &["3 defs, 2 uses and 1 phi", "From `opt`"]);
    screen.assert_says("%a", &["is MemoryDef 1, `store i32 1, ptr %p`.", "ends at the same place"]);
    screen.assert_says(
        "%b",
        &[
            "uses MemoryPhi 4 in `join`.",
            "ends at `store i32 2, ptr %q` and `store i32 %a, ptr %q`. MemorySSA stops at a phi",
        ],
    );
    screen.assert_says(
        "store i32 2",
        &[
            "[MemoryDef 2]",
            "used by `store i32 %a, ptr %q` and `MemoryPhi 4`.",
            "ends at the start of the function. A MemoryDef follows the version before it",
        ],
    );
    screen.assert_says("join", &["From `then`: MemoryDef 3", "used by `%b = load i32, ptr %q`"]);
    screen.assert_says("entry", &["[liveOnEntry]", "used by `store i32 1, ptr %p`"]);
    screen.assert_says("%sum", &["has no access"]);
}

#[test]
fn an_optimised_def_points_at_its_clobber_too() {
    let report = DIAMOND_SSA.replace("MemoryDef(1)", "MemoryDef(1)->liveOnEntry NoAlias");
    let arrows = Screen::with_memory_ssa(&report).select("store i32 2").arrows;
    assert_eq!(Vec::from_iter(arrows.iter().map(|it| &it.label)), ["liveOnEntry", "MemoryDef 1"]);
}

#[test]
fn a_report_that_does_not_fit_marks_nothing() {
    let changes = [
        ("function: f", "function: g"),
        ("  %sum = add i32 %a, %b\n", ""),
        ("= add", "= mul"),
        ("MemoryUse(4)", "MemoryUse(9)"),
        ("{then,3}", "{else,3}"),
    ];
    let changed = changes.map(|(old, new)| DIAMOND_SSA.replace(old, new));
    let cut_short = (0..DIAMOND_SSA.len() - 1).map(|length| &DIAMOND_SSA[..length]);
    for report in changed.iter().map(String::as_str).chain(cut_short) {
        let mut screen = Screen::with_memory_ssa(report);
        screen.assert_says("%b", &["does not match"]);
        assert_eq!(screen.tags("%b"), [""; 0]);
    }
}

#[test]
fn a_missing_report_has_its_reason() {
    let mut screen = Screen::new(DIAMOND, &["graph.memory-ssa"]);
    screen.assert_says("", &["Asking opt…"]);
    let key = screen.select("").queries.remove(0).key;
    screen.failures.push((key, "it ran out of time".into()));
    screen.assert_says("", &["opt gave no verdicts: it ran out of time."]);
    screen.languages.clear();
    screen.assert_says("", &["This needs a server with opt."]);
}

#[test]
fn a_report_is_not_used_once_the_module_has_changed() {
    let reports = Screen::with_memory_ssa(DIAMOND_SSA).reports;
    let changed = Screen::new(&format!("{DIAMOND}\n!0 = !{{}}"), &["graph.memory-ssa"]);
    Screen { reports, ..changed }.assert_says("", &["Asking opt…"]);
}

#[test]
fn a_report_in_a_link_claims_no_command() {
    let mut screen = Screen::with_memory_ssa(DIAMOND_SSA);
    let input = Input::new(Language::Llvm, DIAMOND, "");
    let json = Workspace { reports: screen.reports, ..Workspace::new(input) }.to_json();
    let later = r#"{"key":{"analysis":"later","function":1,"module":2},"text":""}"#;
    let forged = (json.replace(r#""command":null"#, r#""command":"opt""#))
        .replace(r#""reports":["#, &format!(r#""reports":[{later},"#));
    assert!(forged.contains(r#""analysis":"memoryssa""#) && forged.contains(r#""command":"opt""#));
    screen.reports = Workspace::from_json(&forged).unwrap().reports;
    screen.assert_says("", &["3 defs", "The verdicts came with this workspace."]);
}

#[test]
fn the_verdicts_in_a_link_of_the_first_release_still_show() {
    let function = "define i32 @k(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}";
    let module = format!("target triple = \"nvptx64-nvidia-cuda\"\n{function}\n");
    let mut old = Workspace::new(Input::new(Language::Llvm, &module, ""));
    let verdicts = r#"{"digest":3611976902,"parameters":["%x"],"loops":[],"instructions":"du"}"#;
    old.focus.settings.insert("graph.uniformity".into(), verdicts.into());

    let opened = Workspace::from_json(&old.to_json()).unwrap();
    assert!(opened.focus.settings.is_empty());
    assert_eq!(Workspace::from_json(&opened.to_json()).as_ref(), Ok(&opened));
    let mut screen = Screen::new(&module, &["graph.divergence"]);
    screen.reports = opened.reports;
    assert_eq!(screen.tags(""), ["%y: ≠"]);
    screen.assert_says("%y", &["[Divergent]", "parameters: `%x`", "came with this workspace"]);
    let wanted = screen.select("").queries.remove(0).key;
    assert!(screen.reports[0].key.serves(&wanted));
}

#[test]
fn opt_is_given_what_the_function_mentions_and_no_debug_information() {
    let module = "%T = type { i32 }\n%U = type { i8 }\n$g = comdat any\n\
        @v = global %T zeroinitializer, comdat($g), !dbg !2\n\
        define void @f() !dbg !2 {\n  store i32 0, ptr @v, !dbg !2, !tbaa !0\n\
        #dbg_value(i32 0, !2, !DIExpression(), !2)\n  call void @g()\n  ret void\n}\n\
        define linkonce_odr void @g() #1 comdat {\n  store i8 0, ptr null, !a !3\n  ret void\n}\n\
        attributes #0 = { cold }\nattributes #1 = { nounwind }\n\
        !0 = !{!1}\n!1 = distinct !DILocation(line: 1, scope: !2)\n!2 = !{}\n!3 = !{}\n";
    let expected = "%T = type { i32 }\n@v = global %T zeroinitializer\n\
        define void @f() {\n  store i32 0, ptr @v, !tbaa !0\n  call void @g()\n  ret void\n}\n\
        define linkonce_odr void @g() #1 {\n  unreachable\n}\n\
        attributes #1 = { nounwind }\n!0 = !{!1}\n!1 = !{}\n";
    let query = Screen::new(module, &["graph.memory-ssa"]).select("").queries.remove(0);
    assert_eq!(query.request.input.files[0].text, expected);
}

#[test]
fn an_export_has_the_tags_and_tells_a_tools_arrow_from_ours() {
    use crate::view::graph::{CallGraph, Dressing, Options};

    let mut screen = Screen::with_memory_ssa(DIAMOND_SSA);
    screen.switches.insert("graph.memory".into(), true);
    let Annotations { marks, arrows, .. } = screen.select("%a");
    let function = FunctionContext { module: &*screen.module, state: &screen.function };
    let scene = function.draw(&Options::default(), &mut CallGraph::default());
    let curves = scene.route(&arrows, screen.span("%a"));
    let svg = scene.to_svg(Dressing { marks: &marks, curves: &curves, ..Dressing::default() });
    for part in [">1=Def(entry)<", ">4=Phi(2,3)<", "\"arrow good\"", "\"arrow plain reported\""] {
        assert!(svg.contains(part), "no {part} in\n{svg}");
    }
}

#[test]
fn a_mark_keeps_the_tags_of_those_that_it_covers() {
    let mark = |shade, tag: &str| Mark { span: Span::new(0, 1), shade, tag: tag.into() };
    let marks = [
        mark(Shade::Changed, "~"),
        mark(Shade::Remarked, "!"),
        mark(Shade::Tagged, "Use(1)"),
        mark(Shade::Divergent, "≠"),
    ];
    assert_eq!(stacked(marks.into()).last(), Some(&mark(Shade::Changed, "≠ ~ Use(1)")));
}

#[test]
fn of_dozens_of_dependences_the_nearest_are_drawn_and_the_rest_counted() {
    let rung = |n: usize| {
        let next = n + 1;
        format!("b{n}:\n  %v{n} = load i32, ptr @g{n}\n  br label %b{next}\n")
    };
    let globals: String = (0..30).map(|n| format!("@g{n} = global i32 0\n")).collect();
    let rungs: String = (0..30).map(rung).collect();
    let text = format!(
        "{globals}define void @f() {{\n  call void @h()\n  br label %b0\n{rungs}b30:\n  ret void\n}}"
    );
    let mut screen = Screen::new(&text, &["graph.memory"]);
    let arrows = screen.select("call").arrows;
    let loads =
        arrows.iter().filter_map(|it| it.from.of(&text).strip_prefix("%v")?.split(' ').next());
    assert_eq!(Vec::from_iter(loads), ["0", "1", "2", "3", "4"]);
    assert!(screen.tags("call").contains(&"call: +25 dependences".to_owned()));

    let mut screen = Screen::new(&text, &["graph.memory", "graph.all-memory"]);
    assert_eq!(screen.select("call").arrows.len(), 31);
}
