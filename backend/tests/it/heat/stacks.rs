//! The inspector's inline stacks, against those that `llvm-symbolizer` finds in the machine code.

use std::collections::BTreeSet;

use cutaway_core::session::{Inspect, Open, Request, Session};
use cutaway_core::view::function::base_name;
use cutaway_core::view::panel::{Item, Piece};

use super::{Built, Frame};

#[test]
fn each_frame_has_the_function_and_the_place_that_dwarf_has() {
    let built = Built::new("-O2", "");
    let text = built.shell("clang -O2 -g -S -emit-llvm -o - a/util.c");
    let mut session = Session::default();
    Open { text, function: Some("work".into()), ..Open::default() }.answer(&mut session).unwrap();
    let (_, state) = session.function().unwrap();
    let spans = Vec::from_iter(state.targets().iter().map(|&target| state.span(target)));

    let frame = |item: &Item| match item {
        Item::Line(prose)
            if let [_, Piece::Code(function), _, Piece::Source(at, _)] = &prose.0[..] =>
        {
            (function.clone(), base_name(&at.file).to_owned(), at.line)
        }
        other => panic!("{other:?} lacks a name or a link"),
    };
    let mut ours = BTreeSet::<Vec<Frame>>::new();
    for span in spans {
        let inspect = Inspect { selection: [span].into_iter().collect(), ..Inspect::default() };
        let sections = inspect.answer(&mut session).sections;
        let stack = sections.iter().find(|section| section.title == "Inline stack");
        ours.extend(stack.map(|section| section.items.iter().map(frame).collect()));
    }

    let short = |(function, file, line): Frame| (function, base_name(&file).to_owned(), line);
    let stacks = built.instructions().into_iter().map(|(_, stack)| stack);
    let inlined = stacks.filter(|stack| stack.len() > 1 && stack[0].2 > 0);
    let theirs =
        BTreeSet::from_iter(inlined.map(|stack| Vec::from_iter(stack.into_iter().map(short))));
    assert!(theirs.iter().any(|stack| stack.len() == 3));
    assert_eq!(ours, theirs);
}
