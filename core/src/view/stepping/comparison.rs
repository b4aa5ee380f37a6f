//! Whether edits change what a run does: how it ends, its result, its output and its arguments' memory.

use super::memory::element_of;
use crate::interpreter::{Machine, Origin, Outcome};
use crate::program::{ObjectId, Word};
use crate::prose;
use crate::view::ending::Narrator;
use crate::view::graph::shorten;
use crate::view::panel::{Prose, Tone, badged, code};

/// The most characters of a line of output that are quoted.
const QUOTED: usize = 40;

/// Compares two runs with the same arguments, which have both ended.
pub fn compare(original: &Machine, edited: &Machine) -> Prose {
    let ([Some(before), Some(after)], both) = ([original, edited].map(conduct), [original, edited])
    else {
        let words =
            "One of the runs stops early, so the edits cannot be compared with the original.";
        return badged(Tone::Unsure, "Not compared", words.into());
    };
    let is_undefined =
        original.ending().is_some_and(|it| matches!(it.outcome, Outcome::Undefined(_)));
    if is_undefined {
        let words = prose![
            "Before the edits its behaviour was undefined, so any result is allowed. Now it ",
            after,
            "."
        ];
        return badged(Tone::Unsure, "Not compared", words);
    }
    let ending = (before != after)
        .then(|| prose!["The original ", before, ". With the edits it ", after, "."]);
    match ending.or_else(|| output_difference(both)).or_else(|| memory_difference(both)) {
        Some(difference) => badged(Tone::Bad, "Result changed", difference),
        None => {
            let words = "With these arguments, the edits change neither the result, the output nor the arguments' memory.";
            badged(Tone::Good, "Same result", words.into())
        }
    }
}

/// How a run ends, as words after "it". There are none if the interpreter could not go on.
fn conduct(machine: &Machine) -> Option<Prose> {
    Some(match &machine.ending()?.outcome {
        Outcome::Returned => match (Narrator { machine, text: "" }).result() {
            Some(result) => prose!["returns ", code(result)],
            None => "returns".into(),
        },
        Outcome::Exited(status) => format!("exits with status {status}").into(),
        Outcome::Aborted(_) => "aborts".into(),
        Outcome::Undefined(_) => "has undefined behaviour".into(),
        Outcome::Unsupported(_) | Outcome::Missing(_) | Outcome::Limit(_) => return None,
    })
}

fn output_difference(machines: [&Machine; 2]) -> Option<Prose> {
    let stream = (0..2).find(|&it| machines[0].output()[it] != machines[1].output()[it])?;
    let [mut old, mut new] = machines.map(|it| it.output()[stream].split(|&byte| byte == b'\n'));
    let mut lines = (1..).map(|number| (number, old.next(), new.next()));
    let (number, before, after) = lines.find(|(_, before, after)| before != after)?;
    let quoted = |line: Option<&[u8]>| match line {
        None | Some([]) => Prose::from("empty"),
        Some(line) => code(shorten(&String::from_utf8_lossy(line), QUOTED)).into(),
    };
    let name = ["the output", "the standard error"][stream];
    Some(prose![
        format!("Line {number} of {name} was "),
        quoted(before),
        ", and is now ",
        quoted(after),
        "."
    ])
}

fn memory_difference(machines: [&Machine; 2]) -> Option<Prose> {
    let [old, new] = machines.map(|machine| {
        let arguments =
            machine.memory().live().filter(|(_, it)| matches!(it.origin, Origin::Argument(_)));
        Vec::from_iter(arguments.map(|(id, _)| id))
    });
    if old.len() != new.len() {
        return Some("It no longer frees the same arguments.".into());
    }
    old.into_iter()
        .zip(new)
        .find_map(|(old, new)| object_difference([(machines[0], old), (machines[1], new)]))
}

/// Addresses differ between the runs, so elements whose bits differ are compared as text.
fn object_difference(sides: [(&Machine, ObjectId); 2]) -> Option<Prose> {
    let (machine, id) = sides[1];
    let (element, stride) = element_of(&machine.memory()[id], None);
    let values = |index: u64| {
        let [old, new] =
            sides.map(|(machine, id)| machine.memory()[id].value(index * stride, &element));
        Some((index, old?, new?))
    };
    let written = |side: usize, words: &[Word]| sides[side].0.write_value(&element, words);
    let differing = (0..).map_while(values).filter(|(_, old, new)| old != new);
    let mut texts = differing.map(|(index, old, new)| (index, written(0, &old), written(1, &new)));
    let (index, before, after) = texts.find(|(_, before, after)| before != after)?;
    let place = code(format!("{}[{index}]", machine.object_name(id)));
    Some(prose!["At the end ", place, " was ", code(before), ", and is now ", code(after), "."])
}
