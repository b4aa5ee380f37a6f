//! What a student reads.

use cutaway_core::session::Request;
use cutaway_core::session::textbook::{Predict, StepAlgorithm};
use cutaway_core::text::Span;
use cutaway_core::textbook::Algorithm::{self, *};
use cutaway_core::view::panel::Section;
use cutaway_core::view::textbook::{Prediction, Setup};

use super::{OPTIMISTIC, SUM, open, step};

/// `expected` has the sentence of each step after the start, and then the conclusion.
#[track_caller]
fn check(algorithm: Algorithm, text: &str, expected: &str) {
    let (mut session, setup) = (open(text), Setup { registers: 2, ..Setup::new(algorithm) });
    let mut said = Vec::new();
    for number in 1..=step(&mut session, setup, 0).last {
        let shown = step(&mut session, setup, number).shown.unwrap();
        said.extend([shown.sentence].into_iter().chain(shown.conclusion).map(|it| it.plain()));
    }
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    assert!(words(&said.join(" ")) == words(expected), "it says:\n{}", said.join("\n"));
}

#[test]
fn liveness() {
    let expected = "
        in of body gains s and i (read here before any write); its predecessor test is on the
          worklist already.
        in of exit gains s (read here before any write); its predecessor test is on the worklist
          already.
        in of test gains n and i (read here before any write), and s (live at the end, and not
          written here), so its predecessor body joins the worklist.
        out of entry gains n, s and i, but its in stays as it is, so nothing joins the worklist.
        in of body gains n (live at the end, and not written here), so its predecessor test
          joins the worklist.
        out of test gains n, but its in stays as it is, so nothing joins the worklist.
        The worklist is empty. No store is dead.";
    check(Liveness, SUM, expected);
}

#[test]
fn reaching_definitions() {
    let expected = "
        out of entry gains d1, d2 and d3 (defined here); its successor test is on the worklist
          already.
        out of test gains d1, d2 and d3 (from a predecessor, and not overwritten here); its
          successors body and exit are on the worklist already.
        out of exit gains d1, d2 and d3 (from a predecessor, and not overwritten here).
        out of body gains d4 and d5 (defined here), and d1 (from a predecessor, and not
          overwritten here), so its successor test joins the worklist.
        out of test gains d4 and d5 (from a predecessor, and not overwritten here), so its
          successors body and exit join the worklist.
        in of body gains d4 and d5, but its out stays as it is, so nothing joins the worklist.
        out of exit gains d4 and d5 (from a predecessor, and not overwritten here).
        The worklist is empty. Each load now shows the definitions that it may read.";
    check(ReachingDefinitions, SUM, expected);
}

#[test]
fn available_expressions() {
    let expected = "
        out of entry loses i < n, s + i and i + 1 (an operand is written here); its successor
          test is on the worklist already.
        out of test loses s + i and i + 1 (missing after some predecessor, and not computed
          here); its successors body and exit are on the worklist already.
        out of exit loses s + i and i + 1 (missing after some predecessor, and not computed
          here).
        out of body loses i < n, s + i and i + 1 (an operand is written here), so its successor
          test joins the worklist.
        out of test stays as it is, so nothing joins the worklist.
        The worklist is empty. No computation is redundant.";
    check(AvailableExpressions, SUM, expected);
}

#[test]
fn dominators() {
    let expected = "
        dom of entry loses test, body and exit (only the entry dominates the entry); its
          successor test is on the worklist already.
        dom of test loses body and exit (missing from the set of some predecessor); its
          successors body and exit are on the worklist already.
        dom of exit loses body (missing from the set of some predecessor).
        dom of body loses exit (missing from the set of some predecessor), so its successor test
          joins the worklist.
        dom of test stays as it is, so nothing joins the worklist.
        The worklist is empty. Each block now shows the blocks that every path to it goes
          through.";
    check(Dominators, SUM, expected);
}

#[test]
fn building_ssa() {
    let expected = "
        Frontiers. The edge from entry to test adds to no frontier, because entry strictly
          dominates test.
        Frontiers. The edge from body to test puts test in the frontiers of body and test, which
          dominate body but do not strictly dominate test.
        Placing phis. entry defines n, but its frontier is empty, so it adds no phi.
        Placing phis. entry defines s, but its frontier is empty, so it adds no phi.
        Placing phis. body defines s, so test, in its frontier, gets a phi; a phi is a
          definition too, so test joins the worklist.
        Placing phis. test defines s, but each block of its frontier has a phi of it already.
        Placing phis. entry defines i, but its frontier is empty, so it adds no phi.
        Placing phis. body defines i, so test, in its frontier, gets a phi; a phi is a
          definition too, so test joins the worklist.
        Placing phis. test defines i, but each block of its frontier has a phi of it already.
        Renaming. entry pushes n₁, s₁ and i₁, and passes s₁ and i₁ to phis.
        Renaming. test pushes s₂ and i₂, and reads i₂ and n₁.
        Renaming. body pushes s₃ and i₃, reads i₂ and s₂, and passes s₃ and i₃ to phis.
        Renaming. The walk goes back up the dominator tree and pops i₃ and s₃; then exit reads
          s₂.
        The function is in SSA, with 2 phis for 3 stack slots.";
    check(Ssa, SUM, expected);
}

#[test]
fn constants() {
    let expected = "
        start → entry is the first way in, so the whole block is evaluated: %more = ⊥; entry →
          head joins the worklist.
        entry → head is the first way in, so the whole block is evaluated: %x = 1 and %c =
          false; the branch is on false, so only head → latch joins the worklist.
        head → latch is the first way in, so the whole block is evaluated: %y = 1; the branch
          may go any way, so latch → head and latch → exit join the worklist.
        %y has moved down to 1, so its users are evaluated again: no value changes.
        latch → head is another way in, so only the phis are evaluated: no value changes.
        latch → exit is the first way in, so the whole block is evaluated: no value changes.
        Both worklists are empty. 3 values are constant, and change never runs.";
    check(Constants, OPTIMISTIC, expected);
}

#[test]
fn constants_that_are_given_up() {
    let expected = "
        start → entry is the first way in, so the whole block is evaluated: %more = ⊥; entry →
          head joins the worklist.
        entry → head is the first way in, so the whole block is evaluated: %x = 1 and %c = true;
          the branch is on true, so only head → change joins the worklist.
        head → change is the first way in, so the whole block is evaluated: no value changes;
          change → latch joins the worklist.
        change → latch is the first way in, so the whole block is evaluated: %y = 2; the branch
          may go any way, so latch → head and latch → exit join the worklist.
        %y has moved down to 2, so its users are evaluated again: no value changes.
        latch → head is another way in, so only the phis are evaluated: %x = ⊥.
        %x has moved down to ⊥, so its users are evaluated again: %c = ⊥.
        %c has moved down to ⊥, so its users are evaluated again: no value changes; the branch
          may go any way, so head → latch joins the worklist.
        latch → exit is the first way in, so the whole block is evaluated: no value changes.
        head → latch is another way in, so only the phis are evaluated: %y = ⊥.
        %y has moved down to ⊥, so its users are evaluated again: no value changes.
        Both worklists are empty. No value is constant, and every block may run.";
    check(Constants, &OPTIMISTIC.replace("icmp ne", "icmp eq"), expected);
}

#[test]
fn colouring() {
    let expected = "
        Build. entry adds the edges i–n, i–s and s–n: the first of each is defined while the
          second is live.
        Build. test defines no variable, so it adds no edge.
        Build. body adds no edge: nothing new is live where it defines a variable.
        Build. exit defines no variable, so it adds no edge.
        Simplify. Every variable that is left has 2 or more neighbours, so n goes on the stack
          and may be spilled: its cost of 11 for 2 neighbours is the lowest per neighbour.
        Simplify. s goes on the stack: with 1 neighbour left, fewer than 2, it can always be
          coloured.
        Simplify. i goes on the stack: with 0 neighbours left, fewer than 2, it can always be
          coloured.
        Select. i gets r0: none of its neighbours has a register.
        Select. s gets r1, the lowest that is free: its neighbours have r0.
        Select. n is spilled: its neighbours have every register.
        With 2 registers, n is spilled.";
    check(Colouring, SUM, expected);
}

#[test]
fn a_selected_value_says_why_it_is_what_it_is() {
    let (mut session, phi) = (open(OPTIMISTIC), "%y = phi i32 [2, %change], [%x, %head]");
    let start = session.module().unwrap().text().find(phi).unwrap();
    for (step, expected) in [
        (1, "`%y` is ⊤: no executable edge leads to its block."),
        (3, "`%y` is 1, from `φ(1)`; it ignores 1 edge that is not executable."),
    ] {
        let selected = Some(Span::new(start, start + phi.len()));
        let reply =
            StepAlgorithm { setup: Setup::new(Constants), step, selected }.answer(&mut session);
        let said = Section::new("", reply.unwrap().shown.unwrap().items).to_string();
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn what_is_predicted_to_be_next_is_what_the_next_step_speaks_of() {
    let mut session = open(SUM);
    for (algorithm, ..) in Algorithm::ALL {
        let setup = Setup::new(algorithm);
        for number in 0..step(&mut session, setup, 0).last {
            let next = Predict { setup, step: number, prediction: Prediction::Next };
            let next = next.answer(&mut session).map(|(it, _)| it.0.concat()).unwrap();
            let sentence = step(&mut session, setup, number + 1).shown.unwrap().sentence;
            assert!(sentence.to_string().contains(&format!("`{next}`")), "{next}: {sentence}");
        }
    }
}
