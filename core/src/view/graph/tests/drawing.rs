use super::*;

#[test]
fn blocks_ports_and_loops_are_drawn() {
    let scene = Sample::new(NEST).scene();
    assert_eq!(titles(&scene), ["entry", "outer", "inner", "latch", "exit"]);
    assert_eq!(wires(&scene)[..3], ["entry T> exit", "entry F> outer", "outer > inner"]);
    let back = scene.wires.iter().filter(|wire| wire.kind == WireKind::Back);
    assert_eq!(back.map(|wire| (wire.from, wire.to)).collect::<Vec<_>>(), [(2, 2), (3, 1)]);
    assert_eq!(Vec::from_iter(scene.frames.iter().map(|it| &it.title)), ["loop 1", "loop 2"]);
    assert_eq!(scene.summary, "5 blocks · 2 loops · 1 memory operation");
}

#[test]
fn clutter_is_hidden_until_asked_for() {
    let sample = Sample::new(NEST);
    let tidy = ["%j = phi i32 [0, %outer], [%j.next, %inner]", "store i32 %j, ptr %out"];
    assert_eq!(rows(&sample.scene().nodes[2])[..2], tidy);
    let detailed = sample.draw(Options { details: true, ..Options::default() });
    assert_eq!(rows(&detailed.nodes[2])[1], "store i32 %j, ptr %out, align 4, !tbaa !0");
}

#[test]
fn callees_are_demangled_and_long_rows_wrap_once() {
    let arguments = ["ptr noundef %é"; 20].join(", ").replace("%é", "%\"é\"");
    let text = format!(
        "define void @f(ptr %\"é\") {{\n  call void @_ZNSt6vectorIiSaIiEE5clearEv({arguments})\n  ret void\n}}"
    );
    let scene = Sample::new(&text).scene();
    let line = &scene.nodes[0].rows[0].line;
    assert!(line.text().starts_with("call void @std::vector<…>::clear(ptr %\"é\", "), "{line:?}");
    assert!(line.columns() <= 64 && line.text().ends_with('…'), "{line:?}");
    let lines: Vec<String> =
        line.lines().iter().map(|runs| runs.iter().map(|run| run.1).collect()).collect();
    assert!(lines[0].ends_with(", ") && lines[1].starts_with("    ptr"), "{lines:?}");
    assert_eq!(lines[0].clone() + lines[1].trim_start(), line.text());
}

#[test]
fn a_block_named_after_an_inlined_function_is_demangled() {
    let name = "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEED2Ev.exit3";
    let text = format!("define void @f() {{\n  br label %{name}\n{name}:\n  ret void\n}}");
    let scene = Sample::new(&text).scene();
    assert_eq!(rows(&scene.nodes[0]), ["br label %basic_string<…>::~basic_string.exit3"]);
    assert_eq!(scene.nodes[1].title, "std::__cxx11::basic_string<…>::~basic_string.exit3");
}

#[test]
fn cases_with_one_target_share_a_port() {
    let cases: String = (10..20).map(|case| format!("i8 {case}, label %many ")).collect();
    let text = format!(
        "define void @f(i8 %x) {{\ns:\n  switch i8 %x, label %rest [ i8 1, label %rest {cases}]\n\
         many:\n  ret void\nrest:\n  ret void\n}}"
    );
    assert_eq!(
        wires(&Sample::new(&text).scene()),
        ["s default, 1> rest", "s 10, 11, 12, 13, 14 +5> many"]
    );
}

#[test]
fn an_unreachable_block_says_so() {
    let scene = Sample::new("define void @f() {\na:\n  ret void\nb:\n  ret void\n}").scene();
    assert_eq!(
        (scene.nodes[1].kind, scene.nodes[1].note.as_str()),
        (NodeKind::Faint, "unreachable")
    );
}

#[test]
fn a_folded_loop_stands_in_for_all_in_it() {
    let sample = Sample::new(NEST);
    let inner = sample.draw(toggled(&["loop inner"]));
    assert_eq!(titles(&inner), ["entry", "outer", "loop 2: inner", "latch", "exit"]);
    assert_eq!(inner.frames.len(), 1);

    let both = sample.draw(toggled(&["loop inner", "loop outer"]));
    assert_eq!(wires(&both), ["entry T> exit", "entry F> loop 1: outer", "loop 1: outer > exit"]);
    assert_eq!(rows(&both.nodes[1]), ["… 3 blocks, 10 operations"]);
    assert_eq!(both.fold_over(sample.span("store")), Some("loop outer"));
    assert_eq!(both, sample.draw(Options { folded_loops: true, ..Options::default() }));
}

#[test]
fn a_long_block_is_shortened_until_it_is_opened() {
    let sample = long_block(99);
    let short = sample.scene();
    assert_eq!((short.nodes[0].rows.len(), rows(&short.nodes[0])[20]), (31, "… 70 more"));
    assert_eq!(short.fold_over(sample.span("%v50")), Some("rows entry"));
    assert_eq!(sample.draw(toggled(&["rows entry"])).nodes[0].rows.len(), 100);
}

#[test]
fn focus_keeps_two_steps_each_way_and_counts_the_rest() {
    let chain: String = (0..9).map(|at| format!("b{at}:\n  br label %b{}\n", at + 1)).collect();
    let sample = Sample::new(&format!("define void @f() {{\n{chain}b9:\n  ret void\n}}"));
    let scene = sample.draw(Options { around: Some(sample.span("b4")), ..Options::default() });
    assert_eq!(titles(&scene), ["b2", "b3", "b4", "b5", "b6"]);
    assert_eq!(
        Vec::from_iter(scene.nodes.iter().map(|it| &it.note)),
        ["+1 in", "", "", "", "+1 out"]
    );
}

#[test]
fn trees_link_each_block_to_its_immediate_dominator() {
    let sample = Sample::new(NEST);
    let tree = |picture| {
        let mut wires = wires(&sample.draw(Options { picture, ..Options::default() }));
        wires.sort();
        wires
    };
    assert_eq!(
        tree(Picture::Dominators),
        ["entry > exit", "entry > outer", "inner > latch", "outer > inner"]
    );
    assert_eq!(
        tree(Picture::PostDominators),
        ["any exit > exit", "exit > entry", "exit > latch", "inner > outer", "latch > inner"]
    );
}

#[test]
fn data_flow_goes_upstream_and_downstream_but_not_sideways() {
    let sample = Sample::new(NEST);
    let around = Some(sample.span("%empty"));
    let scene = sample.draw(Options { picture: Picture::DataFlow, around, ..Options::default() });
    assert_eq!(wires(&scene), ["%n > %empty", "%empty > br"]);
    assert_eq!(rows(&scene.nodes[0]), ["… 1 more user"]);
}

#[test]
fn the_call_graph_has_declarations_and_recursion_but_no_intrinsics() {
    let sample = Sample::new(
        "define void @a() {\n  call void @b()\n  call void @b()\n  call void @llvm.trap()\n  ret void\n}\n\
         define void @b() {\n  call void @b()\n  call void @puts()\n  ret void\n}\n\
         declare void @puts()\ndeclare void @llvm.trap()",
    );
    let scene = sample.draw(Options { picture: Picture::Calls, ..Options::default() });
    assert_eq!(wires(&scene), ["a > b", "b > b", "b > puts"]);
    let actions: Vec<_> = scene.nodes.iter().map(|node| node.action.clone()).collect();
    assert_eq!(actions, [Action::Open(0), Action::Open(1), Action::None]);
}

#[test]
fn only_what_is_in_the_window_is_sketched() {
    let scene = Sample::new(NEST).scene();
    let near = scene.sketch(scene.nodes[4].rect, 1.0);
    assert_eq!((near.nodes, near.frames, near.shapes), (vec![4], vec![], Default::default()));
    let far = scene.sketch(scene.bounds(), 0.44);
    assert!(far.nodes.is_empty() && far.ports.is_empty());
    assert_eq!(Vec::from_iter(far.names.iter().map(|name| &name.text)), titles(&scene));

    let tall = long_block(999).draw(toggled(&["rows entry"]));
    let window = crate::layout::Rect { y: 9000, height: 90, ..tall.bounds() };
    assert_eq!(tall.nodes[0].rows_in(window).len(), 6);
}
