use super::*;

const HOSTILE: &str = "define void @\"</title><script>\"() {\n\"<b>&amp;\\N\u{1}\":\n  call void @\"<i>\"()\n  ret void\n}";

#[test]
fn names_stay_text_in_svg() {
    let svg = Sample::new(HOSTILE).scene().to_svg(Dressing::default());
    assert!(svg.contains("&lt;b&gt;&amp;amp;") && svg.contains("&lt;i&gt;"), "{svg}");
    assert!(!svg.contains("<script") && !svg.contains('\u{1}'));
}

#[test]
fn names_stay_text_in_dot() {
    let dot = Sample::new(HOSTILE).scene().to_dot();
    assert!(dot.contains(r"<b>&amp;amp;\\N"), "{dot}");
}

#[test]
fn dot_nests_loops_as_clusters() {
    let dot = Sample::new(NEST).scene().to_dot();
    let clusters = "  subgraph cluster_0 { label=\"loop 1\"; n1; n3;\n  \
        subgraph cluster_1 { label=\"loop 2\"; n2;\n  }\n  }\n";
    assert!(dot.contains(clusters), "{dot}");
}
