//! The Assembly view, and the diff of assembly.

use cutaway_core::passes::diff::Line;
use cutaway_core::view::graph::Picture;
use cutaway_core::workspace::View;

use super::browser::ADDRESS;
use super::{Browser, TWO, with_source};
use crate::event::{Edit, Go, Setting};
use crate::state::AssemblyPane::{self, Assembly, Ir};
use crate::state::{Missing, Switch};

const LISTING: &str = "\t.text
\t.type\tsum,@function
sum:
\txorl\t%eax, %eax
.LBB0_1:
\taddl\t(%rdi), %eax
\tmovl\t%eax, -4(%rsp) # 4-byte Spill
\tdecl\t%esi
\tjne\t.LBB0_1
\tretq
\t.size\tsum, .-sum
\t.type\tname,@function
name:
\tleaq\t.L.str(%rip), %rax
\tretq
\t.size\tname, .-name
\t.section\t.rodata
.L.str:
\t.asciz\t\"_Z1fv\"
";

fn in_assembly_view() -> Browser {
    let mut browser = with_source(TWO);
    act(&mut browser, Go::View(View::Assembly));
    browser
}

fn act(browser: &mut Browser, event: impl Into<crate::Event>) {
    browser.send(event);
    browser.settle();
}

fn text(browser: &Browser, pane: AssemblyPane) -> &str {
    &browser.state.listed_code(pane).unwrap().text
}

/// Clicks in the first line that has `words`, at their start.
fn click(browser: &mut Browser, pane: AssemblyPane, words: &str) {
    let mut lines = text(browser, pane).lines().zip(1..);
    let (column, line) = lines.find_map(|(text, line)| Some((text.find(words)?, line))).unwrap();
    act(browser, Go::Listed { pane, line, column: column as u32 + 1 });
}

fn chosen(browser: &Browser, pane: AssemblyPane) -> Vec<&str> {
    let [chosen, _] = browser.state.listed_marks(pane);
    chosen
        .iter()
        .map(|&line| text(browser, pane).lines().nth(line as usize - 1).unwrap().trim())
        .collect()
}

fn tags(browser: &Browser) -> Vec<String> {
    let bands = browser.state.bands(Assembly).into_iter();
    bands.filter_map(|band| Some(format!("{} {}", band.line, band.tag?.0))).collect()
}

#[test]
fn a_source_line_selects_in_its_function_and_in_both_texts() {
    let mut browser = in_assembly_view();
    assert!(
        text(&browser, Assembly).starts_with("first:")
            && !text(&browser, Assembly).contains("second")
    );
    browser.click_line(2);
    assert!(text(&browser, Assembly).starts_with("second:"));
    assert_eq!(chosen(&browser, Ir), ["store i32 0, ptr %p"]);
    assert_eq!(chosen(&browser, Assembly), ["movl    $0, %eax"]);
    assert_eq!(browser.state.listed_marks(Assembly)[1], [2, 3, 4, 5, 6, 7]);
    assert_eq!(Vec::from_iter(browser.state.source_bands().iter().map(|it| it.line)), [2]);
}

#[test]
fn an_instruction_of_the_whole_file_leads_to_its_function_and_its_line() {
    let mut browser = in_assembly_view();
    act(&mut browser, Setting::Flip(Switch::WHOLE_ASSEMBLY));
    click(&mut browser, Assembly, "$2");
    assert_eq!(
        (browser.function(), &browser.state.source_marks()[0][..]),
        (Some("second"), &[2][..])
    );
    assert_eq!(chosen(&browser, Assembly), ["movl    $2, %eax"]);
}

#[test]
fn a_link_holds_the_assembly_and_the_selected_register() {
    let mut browser = in_assembly_view();
    click(&mut browser, Assembly, "%eax, (");
    assert_eq!(tags(&browser), ["2 def %eax"]);
    let linked = Browser::open_without_server(&browser.link());
    assert_eq!(linked.state.screen.selection, browser.state.screen.selection);
    assert!(linked.state.screen.selection.second.is_some());
    assert_eq!(tags(&linked), tags(&browser));

    browser.reload();
    assert_eq!(tags(&browser), tags(&linked));
}

#[test]
fn the_listing_stays_until_the_other_syntax_has_come() {
    let mut browser = in_assembly_view();
    browser.click_line(1);
    browser.send(Setting::Flip(Switch::INTEL));
    browser.settle_except(|effect| matches!(effect, crate::Effect::Send(..)));
    assert_eq!(chosen(&browser, Assembly), ["movl    $0, %eax"]);
    browser.settle();
    assert_eq!(chosen(&browser, Assembly), ["mov     eax, 0"]);
}

#[test]
fn the_graph_of_the_assembly_is_not_that_of_the_ir() {
    let mut browser = in_assembly_view();
    act(&mut browser, Setting::Picture(Picture::DataFlow));
    act(&mut browser, Setting::Flip(Switch::ASSEMBLY_GRAPH));
    assert_eq!(browser.state.status().unwrap(), "1 block · 0 loops · 5 instructions");
    let row = browser.rows()[3];
    act(&mut browser, Go::Select([row].into_iter().collect()));
    assert_eq!(
        (browser.state.screen.selection.first, &browser.state.source_marks()[0][..]),
        (Some(row), &[1][..])
    );

    act(&mut browser, Setting::Picture(Picture::ControlFlow));
    browser.send(Go::View(View::Graph));
    assert!(browser.rows().is_empty());
    browser.settle();
    assert_eq!(browser.state.screen.selection.first, Some(browser.rows()[1]));
}

#[test]
fn link_time_optimisation_is_named() {
    let mut browser = in_assembly_view();
    act(&mut browser, Edit::Flags("-flto".into()));
    let reason = Missing::from("with -flto, code generation is deferred to the link");
    assert_eq!(browser.state.assembly_text().err(), Some(reason));
}

#[test]
fn a_pasted_listing_needs_no_server() {
    let mut browser = Browser::open_without_server(ADDRESS);
    browser.paste(LISTING);
    browser.settle();
    assert_eq!(browser.state.status().unwrap(), "3 blocks · 1 loop · 6 instructions");

    act(&mut browser, Go::View(View::Assembly));
    click(&mut browser, Assembly, "addl");
    assert_eq!(
        tags(&browser),
        ["2 def %eax", "4 def %eax use %eax", "5 use %eax spill", "8 use %eax?"]
    );
    assert_eq!(browser.state.source_marks()[0], [6]);
    act(&mut browser, Go::Caret { line: 8, column: 8 });
    let linked = Browser::open_without_server(&browser.link());
    assert_eq!(tags(&linked), ["5 spill", "6 def %esi use %esi"].map(String::from));

    act(&mut browser, Go::Function(1));
    assert!(text(&browser, Assembly).ends_with(".L.str:\n  .asciz  \"_Z1fv\"\n"));
}

#[test]
fn compare_has_a_diff_of_the_assembly() {
    let mut browser = with_source(TWO);
    act(&mut browser, Go::View(View::Compare));
    act(&mut browser, Setting::FlagsOfB("-B".into()));
    act(&mut browser, Setting::Flip(Switch::COMPARE_ASSEMBLY));
    for browser in [&Browser::open_without_server(&browser.link()), &browser] {
        let diff = browser.state.assembly_diff().unwrap();
        assert!(diff.lines.contains(&Line::Added("  movl    $2, %eax".into())), "{diff:?}");
        assert_eq!(browser.state.status().unwrap(), "5 instructions in A (−) · 7 in B (+)");
    }
}
