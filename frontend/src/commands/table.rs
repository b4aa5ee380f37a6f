//! Every command, and every key. docs/reference/keyboard.md lists the same keys.

use cutaway_core::session::what_if::{Choice, Choices};
use cutaway_core::textbook::Algorithm;
use cutaway_core::workspace::{Input, Language, View};
use cutaway_page::Event;
use cutaway_page::event::{
    AlgorithmSetting, AuthoringEvent, FixEvent, Go, InterpreterEvent, Move, Setting,
};
use cutaway_page::state::{Dialog, Example, Opening};
use leptos::prelude::request_animation_frame;

use super::Command;
use crate::host::{self, Control};
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::panes::SidePanel;
use crate::widgets::view_names;

/// The commands as things stand, under their headings.
pub fn table(desk: Desk) -> Vec<(&'static str, Vec<Command>)> {
    let page = desk.page;
    vec![
        ("General", general(desk)),
        ("Go to", places(desk)),
        ("Views", views(page)),
        ("Display", display(desk)),
        ("Graph", graph(desk)),
        ("Runs and algorithms", stepping(desk)),
        ("Loops and fixes", fixes(page)),
        ("Passes", passes()),
        ("Editors and inspector", editors()),
        ("On screen", host::controls_on_screen().into_iter().map(on_screen).collect()),
        ("Files", files(page)),
    ]
}

fn general(desk: Desk) -> Vec<Command> {
    let page = desk.page;
    vec![
        Command::new("Find a command", move || desk.open(Dialog::Palette)).keys("Mod+K"),
        Command::new("List the shortcuts", move || desk.open(Dialog::Shortcuts)).keys("?"),
        Command::control("Browse the examples", "#examples").keys("E"),
        Command::control("Browse the lessons", "#lessons").keys("L"),
        Command::new("Write a lesson", move || page.send(AuthoringEvent::Open))
            .when(!page.is_embedded),
        Command::new("Add this view as a step of your lesson", move || {
            page.send(AuthoringEvent::AddStep)
        })
        .when(!page.is_embedded),
        Command::control("Browse your drafts", "#drafts"),
        Command::control("Open a file", "#open").keys("Mod+O"),
        Command::control("Share: copy a link, embed or save the page", "#share").keys("Mod+S"),
        Command::new("Compile again", move || page.send(Event::Recompile))
            .keys("Mod+Enter")
            .when(page.peek(|state| state.can_compile())),
        Command::new("Run the program", move || page.send(Event::Run))
            .keys("Mod+Shift+Enter")
            .when(page.peek(|state| state.can_run())),
        Command::new("Cancel the work in progress", move || page.send(Event::Cancel))
            .keys("Mod+.")
            .when(page.peek(|state| state.work().is_some())),
    ]
}

fn places(desk: Desk) -> Vec<Command> {
    let enter = |side: SidePanel, selector| {
        move || {
            side.show();
            host::enter(selector);
        }
    };
    vec![
        Command::new("Go to the source", enter(desk.source, "[aria-label=Source]")).keys("S"),
        Command::control("Go to the flags", ".flags input").keys("O"),
        Command::new("Go to the view", || host::enter(".view")).keys("V"),
        Command::new("Go to the inspector", enter(desk.inspector, ".inspector")).keys("N"),
        Command::control("Go to the timeline of passes", ".timeline [role=slider]").keys("T"),
        Command::control("Go to the lesson", ".lesson .page").keys("Q"),
        Command::new("Go to a file or a function of the project", move || {
            desk.source.show();
            request_animation_frame(|| host::operate("#project"));
        })
        .keys("J")
        .when(desk.page.peek(|state| state.has_project())),
        Command::control("Go to a function", ".picker button").keys("P"),
    ]
}

fn views(page: Page) -> Vec<Command> {
    let command = |view: View| {
        let (label, key) = view_names(view);
        let show = move || {
            page.send(Go::View(view));
            host::enter(".view");
        };
        let is_offered = page.peek(|state| state.offers(view));
        Command::new(format!("Show the {label} view"), show).keys(key).when(is_offered)
    };
    View::ALL.map(command).into()
}

/// Moves through the history of "What if" edits.
fn edit_step(page: Page, title: &str, step: fn(&Choices) -> Option<&Choice>) -> Command {
    let choice = page.peek(|state| step(state.screen.answers.what_if.as_deref()?).cloned());
    let is_possible = choice.is_some() && !page.is_embedded;
    let history = choice.and_then(|choice| choice.history);
    let take = move || page.send(Setting::Edits(history.clone()));
    Command::new(title, take).outside_fields().when(is_possible)
}

fn display(desk: Desk) -> Vec<Command> {
    let size = desk.text_size;
    vec![
        Command::new("Make the text larger", move || size.step(1)).keys(">"),
        Command::new("Make the text smaller", move || size.step(-1)).keys("<"),
        Command::new("Give the text its usual size", move || size.reset()),
        Command::new("Show or hide the source", move || desk.source.toggle()).keys("{"),
        Command::new("Show or hide the inspector", move || desk.inspector.toggle()).keys("}"),
    ]
}

fn graph(desk: Desk) -> Vec<Command> {
    vec![
        Command::new("Pair two operations, to see whether they alias", move || desk.pair())
            .keys("X")
            .when(desk.page.peek(|state| state.screen.selection.first.is_some())),
        edit_step(desk.page, "Undo an edit of the graph", Choices::undo).keys("Mod+Z"),
        edit_step(desk.page, "Redo an edit of the graph", Choices::redo).keys("Mod+Shift+Z"),
        Command::control("Find in the graph", "#graph-search").keys("/"),
        Command::control("Set the graph's options, or save as SVG, PNG or DOT", "#graph-options"),
        Command::local("↓ ↑", "Move through rows and along edges"),
        Command::local("← →", "Choose another edge, or the block on that side"),
        Command::local("Home End", "Go to the block's header, or its last row"),
        Command::local("Enter", "Follow the edge or arrow, or open a fold"),
        Command::local("Backspace", "Go back"),
        Command::local("Space", "Fold or unfold"),
        Command::local("F", "Show only what is near the selection"),
        Command::local("Escape", "Clear the selection"),
        Command::local("+ −", "Zoom"),
        Command::local("0 1", "Fit to the screen; return to reading size"),
        Command::local("Shift+arrows PgUp PgDn", "Pan"),
    ]
}

fn stepping(desk: Desk) -> Vec<Command> {
    let page = desk.page;
    let (has_run, stride) = page.peek(|state| (state.is_interpreting(), state.settings().stride()));
    let is_stepping = page.peek(|state| state.is_stepping());
    let go = |title: &str, to: Move| Command::new(title, move || page.send(to)).when(is_stepping);
    let choose =
        move |algorithm| page.send(Setting::Algorithm(AlgorithmSetting::Choose(algorithm)));
    let start = |(algorithm, _, title): (Algorithm, _, _)| {
        let start = move || {
            desk.inspector.show();
            page.send(Go::View(View::Graph));
            choose(Some(algorithm));
        };
        Command::new(format!("Step through an algorithm: {title}"), start)
            .when(page.peek(|state| state.screen.function.is_some()))
    };
    let next_stride = move || page.send(InterpreterEvent::Stride(stride.following()));
    let mut commands = vec![
        Command::new("Interpret the function, or stop", move || {
            page.send(InterpreterEvent::Toggle)
        })
        .keys("Y")
        .when(page.peek(|state| state.offers_interpreter())),
        Command::control("Choose what to step through", "#step-through").keys("W"),
        go("Step forward", Move::Forward).keys("."),
        go("Step back", Move::Back).keys(","),
        go("Go to the first step", Move::First).keys("("),
        go("Go to the last step", Move::Last).keys(")"),
        Command::new("Change the stride of a run", next_stride).keys("K").when(has_run),
        Command::new("Close the algorithm", move || choose(None)).when(is_stepping && !has_run),
    ];
    commands.extend(Algorithm::ALL.map(start));
    commands
}

fn fixes(page: Page) -> Vec<Command> {
    vec![
        Command::control("Apply the fix", ".fix[open] .primary:enabled"),
        Command::new("Undo the fix", move || page.send(FixEvent::Undo))
            .keys("Mod+Z")
            .outside_fields()
            .when(page.peek(|state| state.applied_fix().is_some())),
        Command::local("↓ ↑ Home End", "In the Loops view: select a loop"),
        Command::local("Enter", "In the Loops view: show the loop on the graph"),
    ]
}

fn passes() -> Vec<Command> {
    vec![
        Command::control("Find a pass", ".timeline input"),
        Command::local("[ ]", "Step to the pass before, or after"),
        Command::local("Home End", "On the timeline: go to the first pass, or the last"),
    ]
}

fn editors() -> Vec<Command> {
    vec![
        Command::local("Mod+F", "Search the text"),
        Command::local("Mod+/", "Comment lines out, or in"),
        Command::local("Tab", "Indent. After Escape, leave the editor"),
        Command::local("↓ ↑", "In a list of reasons: step through them"),
        Command::local("Shift+Enter", "On underlined code: add it to the selection"),
    ]
}

/// A switch or a choice that some part of the page shows at present.
fn on_screen(control: Control) -> Command {
    Command::new(control.title(), move || control.operate())
}

fn files(page: Page) -> Vec<Command> {
    let example = |example: Example| {
        let title = format!("Example in {}: {}", example.language.label(), example.title);
        Command::new(title, move || page.send(Opening::Example(example.clone())))
    };
    let blank = |&language: &Language| {
        let title = format!("New file: {}", language.label());
        Command::new(title, move || {
            page.send(Opening::Input(Input::new(language, "", "").into()));
            host::enter("[aria-label=Source]");
        })
    };
    let examples = page.peek(|state| state.site.examples.clone());
    let all = examples.iter().cloned().map(example).chain(Language::ALL.iter().map(blank));
    all.map(|command| command.when(!page.is_embedded)).collect()
}
