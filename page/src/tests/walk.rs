//! A random user, whose requests are answered in a random order and at random times. Once all is
//! answered, the screen must be that of its own link, and nothing that was pasted may be lost.

use cutaway_core::textbook::{Algorithm, Order};
use cutaway_core::view::stepping::Stride;
use cutaway_core::workspace::View;

use super::fixes::offered;
use super::worker::{IR, edit_graph};
use super::{Browser, TWO, with_source};
use crate::Event;
use crate::event::{AlgorithmSetting, Edit, FixEvent, Go, InterpreterEvent, Move, Setting};
use crate::state::{AssemblyPane, Opening, Switch};

#[test]
fn the_screen_is_that_of_its_own_link() {
    let seeds = std::env::var("SEEDS").map_or(30, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (mut browser, mut random) = (with_source(TWO), fastrand::Rng::with_seed(seed));
        let (mut actions, mut pasted) = (Vec::new(), Vec::new());
        for round in 0..12 {
            for step in 0..random.u32(1..5) {
                let marker = format!("m{round}x{step}");
                actions.push(act(&mut browser, &mut random, &marker, &mut pasted));
                while !browser.pending.is_empty() && random.u32(..4) > 0 {
                    browser.answer(random.usize(..browser.pending.len()));
                }
            }
            while !browser.pending.is_empty() {
                browser.answer(random.usize(..browser.pending.len()));
            }
            browser.settle();
            // A link leaves a stale picture behind.
            if !browser.state.is_stale() {
                let stranger = Browser::open(&browser.link());
                for (own, linked) in screen(&browser).into_iter().zip(screen(&stranger)) {
                    assert_eq!(own, linked, "seed {seed}: {actions:?}");
                }
            }
        }
        for marker in pasted {
            let mut kept = browser.drafts.values().filter(|(_, is_pristine)| !is_pristine);
            assert!(kept.any(|(text, _)| text.contains(&marker)), "seed {seed} lost {marker}");
        }
    }
}

/// Does something, and says which.
fn act(
    browser: &mut Browser,
    random: &mut fastrand::Rng,
    marker: &str,
    pasted: &mut Vec<String>,
) -> u32 {
    let source = browser.state.source_text().to_owned();
    let is_ir = !browser.state.document.input.language.needs_compiler();
    let action = random.u32(..33);
    match action {
        0 => browser.send(Go::View(random.choice(View::ALL).unwrap())),
        1 => browser.send(Go::View(View::Graph)),
        2 | 3 => browser.send(Go::Bar(random.usize(..3))),
        4 => browser.send(Go::Select(random.choice(browser.rows()).into_iter().collect())),
        5 => browser.send(Go::Caret { line: random.u32(1..5), column: 1 }),
        6 => browser.send(Go::Function(random.usize(..3))),
        7 if !is_ir => browser.send(Edit::Flags("-O ".repeat(random.usize(..3)))),
        8 if is_ir => browser.type_text(&format!("; {marker}\n{source}")),
        8 => browser
            .type_text(&format!("{marker} {}\n{source}", random.choice(["2", "2", "x"]).unwrap())),
        9 => {
            pasted.push(marker.to_owned());
            let is_ir = is_ir || random.bool();
            browser.paste(&if is_ir {
                format!("; {marker}\n{IR}")
            } else {
                format!("{marker} 1\n{TWO}")
            });
        }
        10 | 11 => edit_graph(browser, random.choice(["Erase", "Erase", "Undo"]).unwrap()),
        12 => browser.travel(-1),
        13 => browser.travel(1),
        14 => browser.send(Opening::Example(browser.state.site.examples[0].clone())),
        15 if !is_ir => browser.send(Setting::FlagsOfB("-B ".repeat(random.usize(..3)))),
        16 => browser.send(Go::View(View::Loops)),
        17 => {
            let report = browser.state.latest_report().unwrap_or_default();
            if let Some(source_loop) = random.choice(&report.loops) {
                browser.send(Go::Subject(source_loop.answer.subject.clone()));
            }
        }
        18 | 19 => {
            let event = random.choice([FixEvent::Apply, FixEvent::Compare]).unwrap();
            random.choice(offered(browser)).into_iter().for_each(|it| browser.send(event(it)));
        }
        20 => browser.send(FixEvent::Undo),
        21 => browser.send(Go::View(View::Assembly)),
        22 | 23 => {
            let pane = random
                .choice([AssemblyPane::Ir, AssemblyPane::Assembly, AssemblyPane::Assembly])
                .unwrap();
            browser.send(Go::Listed { pane, line: random.u32(1..12), column: random.u32(1..18) });
        }
        24 | 25 => {
            let switches = [
                Switch::INTEL,
                Switch::ASSEMBLY_GRAPH,
                Switch::WHOLE_ASSEMBLY,
                Switch::COMPARE_ASSEMBLY,
            ];
            browser.send(Setting::Flip(random.choice(switches).unwrap()));
        }
        26 | 27 if !browser.state.is_interpreting() => {
            browser.send(Go::View(View::Graph));
            browser.send(InterpreterEvent::Toggle);
        }
        26..=31 => browser.send(stepping_event(random)),
        _ => browser
            .send(Setting::Flip(random.choice([Switch::FOCUS, Switch::COMPARE_TEXT]).unwrap())),
    }
    action
}

fn stepping_event(random: &mut fastrand::Rng) -> Event {
    let algorithm = |change| Setting::Algorithm(change).into();
    match random.u32(..13) {
        0 => InterpreterEvent::Toggle.into(),
        1 => InterpreterEvent::StartAt(random.choice(["first", "second", "f"]).unwrap().into())
            .into(),
        2 => {
            let text = random.choice(["i32[4]", "null", "?", ""]).unwrap();
            InterpreterEvent::Argument(0, text.into()).into()
        }
        3 => InterpreterEvent::Stride(random.choice(Stride::ALL).unwrap().0).into(),
        4 | 5 => algorithm(AlgorithmSetting::Choose(random.choice(Algorithm::ALL).map(|it| it.0))),
        6 => algorithm(AlgorithmSetting::Order(random.choice(Order::ALL).unwrap().0)),
        7 | 8 => Move::To(random.u32(..6)).into(),
        9 => Move::Back.into(),
        _ => Move::Forward.into(),
    }
}

/// What a user can see, as text.
fn screen(browser: &Browser) -> Vec<String> {
    let (state, answers) = (&browser.state, &browser.state.screen.answers);
    let function = state.screen.function.as_ref().map(|it| (&it.name, it.stop));
    let nodes = answers.scene.as_ref().map(|scene| &scene.nodes);
    let compared = state.compared().map(|it| (&it.summary, &it.text, &it.pairs));
    vec![
        format!("{:?}", (&state.document.input, state.view(), function, state.screen.selection)),
        format!("{:?}", (state.status(), state.source_marks(), state.timeline(), state.heading())),
        format!("{:?}", (nodes, &answers.annotations, &answers.listing, &answers.diff, compared)),
        format!("{:?}", (&answers.inspection, &answers.what_if, &answers.account, state.verdict())),
        format!("{:?}", (&answers.assembly, &answers.instruction, &answers.assembly_diff)),
        format!("{:?}", (state.listed_marks(AssemblyPane::Ir), state.source_bands())),
        format!("{:?}", answers.history.as_ref().map(|it| &it.history)),
        format!("{:?}", (state.loops_headline(), state.signs(), state.subject(), offered(browser))),
        format!("{:?}", (state.interpreted(), state.placed_step(), state.settings().stride())),
        format!("{:?}", (state.algorithm_step(), state.real_allocation())),
    ]
}
