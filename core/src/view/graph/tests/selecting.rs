use super::overlay::{Mark, Shade};
use super::*;
use crate::layout::Point;
use crate::view::panel::Tone;

#[test]
fn a_tag_hides_no_shade_and_stays_off_a_fold() {
    let sample = long_block(100);
    let (scene, shown, folded) = (sample.scene(), sample.span("%v0"), sample.span("%v50"));
    let tagged = |span| Mark { span, shade: Shade::Tagged, tag: "tag".into() };
    let check = |marks: &[Mark], shade| {
        assert_eq!(
            Vec::from_iter(scene.shading(marks).into_values()),
            [Mark { shade, ..tagged(shown) }]
        );
    };
    check(&[Mark::new(shown, Shade::Echo), tagged(shown)], Shade::Echo);
    check(&[tagged(shown), Mark::new(shown, Shade::Selected)], Shade::Selected);
    check(&[tagged(shown), tagged(folded)], Shade::Tagged);
}

#[test]
fn labels_of_arrows_cover_neither_each_other_nor_their_row() {
    let sample = Sample::new(NEST);
    let (scene, from) = (sample.scene(), sample.span("store"));
    let arrow = |to| Arrow::new(from, sample.span(to), Tone::Bad, "clobber");
    let curves = scene.route(&["%empty", "entry", "%j.next", "store"].map(arrow), Some(from));
    assert_eq!(curves.len(), 4);
    for (index, curve) in curves.iter().enumerate() {
        assert!(!curve.label.overlaps(scene.nodes[2].rect));
        assert!(
            curves[..index].iter().all(|other| !other.label.overlaps(curve.label)),
            "{curves:#?}"
        );
    }
}

#[test]
fn a_dependence_goes_round_the_blocks_beside_it() {
    let arm = |name| format!("{name}:\n store i32 1, ptr %{name}.address\n br label %join\n");
    let sample = Sample::new(&format!(
        "define void @f(i32 %n) {{\nentry:\n switch i32 %n, label %a [ i32 1, label %b i32 2, label %c ]
         {}{}{}join:\n ret void\n}}",
        arm("a"),
        arm("b"),
        arm("c"),
    ));
    let scene = sample.scene();
    let stores = ["%a", "%b", "%c"].map(|name| sample.span(&format!("store i32 1, ptr {name}")));
    let ends = [&stores[..], &[sample.span("switch"), sample.span("ret")]].concat();
    let mut detours = 0;
    for (from, to) in ends.iter().flat_map(|&from| ends.iter().map(move |&to| (from, to))) {
        let arrow = Arrow::new(from, to, Tone::Bad, "clobber");
        let curve = scene.route(&[arrow], Some(from)).remove(0);
        detours += usize::from(curve.line.0.contains('Q'));
        for point in points_on(&curve.line) {
            let crossed = scene.nodes.iter().find(|node| node.rect.grown(-3).contains(point));
            assert_eq!(crossed.map(|node| &node.title), None, "{curve:?}");
        }
    }
    assert!(detours > 0);
}

/// Many points of a path of lines and Bézier curves.
fn points_on(path: &Path) -> Vec<Point> {
    let (mut points, mut controls) = (Vec::new(), Vec::new());
    for command in path.0.split(char::is_alphabetic).skip(1) {
        let numbers: Vec<f64> = command.split(' ').map(|it| it.parse().unwrap()).collect();
        controls.drain(..controls.len().saturating_sub(1));
        controls.extend(numbers.as_chunks::<2>().0);
        for t in (0..=100).map(|step| f64::from(step) / 100.0) {
            let mut level: Vec<[f64; 2]> = controls.clone();
            while level.len() > 1 {
                let between = |[a, b]: &[[f64; 2]; 2]| [0, 1].map(|i| a[i] + t * (b[i] - a[i]));
                level = level.array_windows().map(between).collect();
            }
            points.push(Point { x: level[0][0] as i32, y: level[0][1] as i32 });
        }
    }
    points
}

#[test]
fn search_puts_exact_matches_first() {
    let sample = Sample::new(NEST);
    let found = |query| {
        Vec::from_iter(search::search(sample.context(), query).iter().map(|&it| sample.word(it)))
    };
    assert_eq!(found("%i"), ["%i", "%more", "%i.next"]);
    assert_eq!(found("latch"), ["latch"]);
    assert_eq!(found("PHI"), ["%i", "%j"]);
    assert_eq!(found("align 4"), ["store"]);
    assert_eq!(found("  "), [""; 0]);
}

#[test]
fn search_finds_source_lines() {
    let sample = Sample::new(
        "define void @f() {\n  fence acquire, !dbg !1\n  ret void, !dbg !2\n}\n\
         !0 = distinct !DISubprogram(name: \"f\", file: !3)\n!1 = !DILocation(line: 7, scope: !0)\n\
         !2 = !DILocation(line: 8, scope: !0)\n!3 = !DIFile(filename: \"f.c\", directory: \"\")",
    );
    for query in [":7", "line 7"] {
        assert_eq!(search::search(sample.context(), query), [sample.span("fence")]);
    }
}

#[track_caller]
fn check(first: &str, second: Option<&str>, expected: &[&str]) {
    let sample = Sample::new(NEST);
    let sections =
        inspect::sections(sample.context(), sample.span(first), second.map(|it| sample.span(it)));
    let text: String = sections.iter().map(ToString::to_string).collect();
    for line in expected {
        assert!(text.contains(line), "no {line:?} in\n{text}");
    }
}

#[test]
fn the_inspector_has_an_operation_whole() {
    check(
        "store",
        None,
        &["`store i32 %j, ptr %out, align 4, !tbaa !0`", "Takes `%j` and `%out`."],
    );
    check("%more", None, &["In `inner`.", "`%more` has 1 user:"]);
}

#[test]
fn the_inspector_places_a_block() {
    let expected = [
        "Goes to `outer` and `exit`.",
        "immediate dominator is `inner`",
        "immediate post-dominator is `exit`",
        "a loop of 3 blocks, at depth 1, whose header is `outer`",
        "It exits to `exit`.",
    ];
    check("latch", None, &expected);
}

#[test]
fn the_inspector_explains_an_edge() {
    check(
        "br i1 %again",
        Some("outer"),
        &["Taken when `%again` is true.", "back edge", "critical"],
    );
    check("br i1 %again", Some("exit"), &["Taken when `%again` is false.", "It leaves a loop."]);
}

#[test]
fn in_a_crowd_of_arrows_the_labels_that_have_no_room_go() {
    let sample = Sample::new(NEST);
    let (from, to) = (sample.span("store"), sample.span("entry"));
    let arrow = Arrow::new(from, to, Tone::Bad, "clobber");
    let curves = sample.scene().route(&vec![arrow; 60], Some(from));
    let (labelled, crowded): (Vec<_>, Vec<_>) = curves.iter().partition(|it| it.label.width > 0);
    assert!(!labelled.is_empty() && crowded.len() > 30);
    assert!(crowded.iter().all(|curve| curve.class() == "arrow bad crowded"));
}
