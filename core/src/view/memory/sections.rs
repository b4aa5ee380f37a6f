//! What the inspector and `cutaway explain` say of an operation's memory dependences.

use rustc_hash::FxHashMap;

use super::words::{Words, ordering_word, verb, verdict_word};
use super::{Memory, story};
use crate::analysis::alias::{Alias, Switches, Timing};
use crate::analysis::memdep::{
    Answer, Dependence, Dependents, Event, Finding, LoopWriters, Obstacle,
};
use crate::ir::Op;
use crate::ir::meaning::{Effect, Footprint, Ordering};
use crate::prose;
use crate::text::Span;
use crate::view::format;
use crate::view::graph::FunctionContext;
use crate::view::panel::{Item, Piece, Prose, Section, Tone, badged, code, count, folded};
use crate::view::selection::Selection;

/// The longest list of operations that is written out.
const LISTED: usize = 40;
/// A story of more steps would push what keeps a load in its loop off the screen, so it follows that.
const SHORT_STORY: usize = 6;

/// What the operation at `span` does to memory, in a sentence.
pub fn summary(context: FunctionContext, switches: Switches, span: Span) -> Option<Item> {
    let memory = Memory::of(context, switches);
    let op = memory.access_at(context, span)?;
    let words = Words { context, body: memory.body() };
    let effect = words.body.effect(op);
    let Some(access) = effect.access() else {
        return Some(Item::Line(match effect {
            Effect::Call(call)
                if format::of(context.module).memory_terms().lists_touched
                    && call.footprint.elsewhere().is_empty() =>
            {
                words.touched(call)
            }
            Effect::Call(call) => reach_of_call(call.footprint).into(),
            Effect::Fence(ordering) => {
                format!("Orders memory: {}.", ordering_word(*ordering)).into()
            }
            Effect::Handler => {
                "Runs an exception handler, which may read and write anything.".into()
            }
            _ => "Cutaway does not know what this does, so it may read and write anything.".into(),
        }));
    };
    let does = match effect {
        Effect::Load(_) => "Reads ",
        Effect::Store(_) => "Writes ",
        _ => "Reads and writes ",
    };
    let typed =
        access.location.tags.access.expand().map(|tag| prose![", as ", words.access_path(tag)]);
    let atomic = (access.ordering > Ordering::Plain)
        .then(|| format!(" It is atomic: {}.", ordering_word(access.ordering)));
    let qualifier = match (access.volatile, access.coherent && atomic.is_none()) {
        (true, _) => " It is volatile.",
        (false, true) => " It is coherent.",
        (false, false) => "",
    };
    Some(Item::Line(prose![
        does,
        words.location(&access.location),
        typed.unwrap_or_default(),
        ".",
        atomic.unwrap_or_default(),
        qualifier
    ]))
}

fn reach_of_call(footprint: Footprint) -> String {
    let (given, other) = (footprint.arguments, footprint.other);
    match (given.is_empty(), other.is_empty()) {
        (true, true) => "Touches only memory that this code cannot name.".to_owned(),
        (false, true) => format!("May {} the memory that it is given.", verb(given)),
        _ if given == other => format!("May {} any memory that it can reach.", verb(other)),
        _ => format!(
            "May {} the memory that it is given, and {} any other.",
            verb(given),
            verb(other)
        ),
    }
}

/// The sections on memory for a selection: of two operations, how they alias; of the first, what
/// it depends on and why, what keeps it in its loop, and what depends on it.
pub fn explain(context: FunctionContext, switches: Switches, selection: Selection) -> Vec<Section> {
    let mut memory = Memory::of(context, switches);
    let Some(op) = selection.first.and_then(|span| context.state.target(span)?.op()) else {
        return Vec::new();
    };
    let dependents = memory.dependents(op);
    let other = selection.second.and_then(|span| memory.access_at(context, span));
    let is_access = memory.body().effect(op).touches_memory();
    let is_reachable = memory.has_answer(op);
    let mut sections = Vec::new();
    if let Some(other) = other.filter(|_| is_access) {
        sections.push(Section::new("Alias", alias(&mut memory, context, op, other)));
    }
    let mut analysis = memory.dependences();
    let explained = is_reachable.then(|| analysis.explain(op));
    let writers = analysis.loop_writers(op);
    let words = Words { context, body: analysis.body() };
    let mut in_loop = writers.map(|it| Section::new("In its loop", hoisting(words, op, &it)));
    match explained {
        Some((answer, events)) => {
            sections.push(Section::new("Depends on", findings(words, op, &answer, &events)));
            let steps = story::tell(words, op, &events);
            sections.extend(in_loop.take_if(|_| steps.len() > SHORT_STORY));
            sections.push(Section::new("Why", [Item::Steps(steps)]));
        }
        None if is_access => sections
            .push(Section::new("Depends on", [Item::Line("Nothing: no path leads here.".into())])),
        None => {}
    }
    sections.extend(in_loop);
    if dependents != Dependents::default() {
        sections.push(Section::new("Depended on by", depended_on_by(words, &dependents)));
    }
    sections
}

fn depended_on_by(words: Words<'_>, dependents: &Dependents) -> Vec<Item> {
    let line = |&(asker, dependence): &(Op, Dependence)| {
        Item::Line(prose![badge(dependence), " ", words.op(asker)])
    };
    let mut items = listed(&dependents.found, line);
    if dependents.not_asked > 0 {
        let left = count(dependents.not_asked, "later operation");
        items.push(Item::Aside(
            format!(
                "The search stopped before the {left} furthest from here, so there may be more. \
                 Select an operation to see what it depends on."
            )
            .into(),
        ));
    }
    items
}

fn badge(dependence: Dependence) -> Piece {
    let (tone, word) = verdict_word(dependence);
    Piece::Badge(tone, word.to_owned())
}

fn listed<T>(all: &[T], item: impl Fn(&T) -> Item) -> Vec<Item> {
    folded(all.iter().map(|each| [item(each)]), LISTED)
}

fn findings(words: Words<'_>, op: Op, answer: &Answer, events: &[Event]) -> Vec<Item> {
    let mut sorted = answer.findings.clone();
    sorted.sort_by_key(|finding| {
        (finding.dependence.op().is_none(), words.body.cfg.node(finding.block))
    });
    let obstacles = FxHashMap::from_iter(events.iter().filter_map(|event| match *event {
        Event::GaveUp(block, obstacle) => Some((block, obstacle)),
        _ => None,
    }));
    let line = |finding: &Finding| {
        let obstacle = obstacles.get(&finding.block).copied();
        Item::Line(prose![
            badge(finding.dependence),
            " ",
            describe(words, op, answer.local, finding, obstacle)
        ])
    };
    let mut items = listed(&sorted, line);
    let source = if words.body.meaning.mirrors_llvm {
        "This is what GVN sees: the nearest access on each path, by Cutaway's model of LLVM 21."
    } else {
        "The nearest access on each path, by Cutaway's own analysis."
    };
    items.push(Item::Aside(source.into()));
    items
}

fn describe(
    words: Words<'_>,
    asker: Op,
    local: bool,
    finding: &Finding,
    obstacle: Option<Obstacle>,
) -> Prose {
    let body = words.body;
    let own = body.effect(asker).access().map(|access| access.location.pointer);
    // Only in LLVM's walk does the address on another path have a name, and only that walk
    // stops after one iteration.
    let is_llvm = body.meaning.mirrors_llvm;
    let iteration = if is_llvm { "in the previous iteration" } else { "in an earlier iteration" };
    let is_other = |&address: &_| is_llvm && own.is_some_and(|own| own != address);
    let translated = finding.address.filter(is_other);
    let address = translated
        .map(|address| prose![", where the address is ", code(words.ir_name(address))])
        .unwrap_or_default();
    match finding.dependence {
        Dependence::Def(op) | Dependence::Clobber(op) if local => words.op(op).into(),
        Dependence::Def(op) | Dependence::Clobber(op) => {
            // Every path to what the asker's block dominates has been through the asker before.
            let nodes = body
                .ir
                .block_of(asker)
                .and_then(|home| body.cfg.node(home).zip(body.cfg.node(finding.block)));
            let when = match nodes {
                Some((home, there)) if home == there => prose![" ", iteration],
                Some((home, there)) if body.cfg.dominators().dominates(home, there) => {
                    prose![" in ", words.block(finding.block), ", ", iteration]
                }
                _ => prose![" in ", words.block(finding.block)],
            };
            prose![words.op(op), when, address]
        }
        Dependence::NonFuncLocal => {
            prose!["nothing is in the way back to the start of the function", address]
        }
        Dependence::NonLocal => {
            "nothing above it in its block matters, and it is not followed further".into()
        }
        Dependence::Unknown => {
            let obstacle = obstacle.map(|obstacle| words.obstacle(obstacle));
            prose!["in ", words.block(finding.block), ": ", obstacle.unwrap_or_default()]
        }
    }
}

fn hoisting(words: Words<'_>, load: Op, found: &LoopWriters) -> Vec<Item> {
    let access = words.body.effect(load).access();
    let is_ordered = access.is_some_and(|access| !access.is_unordered());
    let (tone, word, sentence) = match (found.varies_with, found.writers.len()) {
        _ if is_ordered => {
            (Tone::Bad, "Stays", "it is volatile or ordered, so it has to run each time".into())
        }
        _ if access.is_some_and(|access| access.coherent) => {
            (Tone::Bad, "Stays", "it is coherent, so other invocations may write it".into())
        }
        (Some(value), _) => (
            Tone::Plain,
            "Varies",
            prose!["its address changes with ", words.value(value), ", so it cannot be hoisted"],
        ),
        (None, 0) if found.not_asked > 0 => (
            Tone::Unsure,
            "Unknown",
            prose!["not all of the loop at ", words.block(found.header), " was searched"],
        ),
        (None, 0) => (
            Tone::Good,
            "Invariant",
            prose![
                "nothing in the loop at ",
                words.block(found.header),
                " writes it, so it can be hoisted if it is safe to run early"
            ],
        ),
        (None, writers) => (
            Tone::Bad,
            "Stays",
            prose![
                count(writers, "operation"),
                " of the loop at ",
                words.block(found.header),
                " may write it"
            ],
        ),
    };
    let mut items = vec![Item::Line(badged(tone, word, sentence))];
    let writers = found.writers.iter().map(|&(writer, touch)| {
        [
            Item::Line(prose!["Written by ", words.place(writer)]),
            Item::Aside(words.cause(touch.cause)),
        ]
    });
    items.extend(folded(writers, LISTED));
    if found.not_asked > 0 {
        let left = count(found.not_asked, "write");
        items.push(Item::Aside(
            format!("The search stopped before the loop's last {left}, so there may be more.")
                .into(),
        ));
    }
    let asker = if words.body.meaning.mirrors_llvm { "LICM" } else { "hoisting" };
    let ruled_out = match found.ruled_out {
        0 => String::new(),
        others => format!(" {} ruled out.", count(others, "other write")),
    };
    items.push(Item::Aside(
        format!("This is what {asker} asks: what, anywhere in the loop, may write it?{ruled_out}")
            .into(),
    ));
    items
}

/// How the memory of two operations lies.
fn alias(memory: &mut Memory, context: FunctionContext, a: Op, b: Op) -> Vec<Item> {
    let code = memory.function.code.clone();
    let [first, second] = [a, b].map(|op| &code.meaning.effects[op]);
    let mut analysis = memory.dependences();
    let mut aliasing = analysis.aliasing(Timing::Before);
    let (actor, other, touch) = match (first.access(), second.access()) {
        (Some(x), Some(y)) => {
            let verdict = aliasing.alias(&x.location, &y.location);
            let words = Words { context, body: analysis.body() };
            let (tone, word) = match verdict.alias {
                Alias::No => (Tone::Good, "No alias"),
                Alias::May => (Tone::Bad, "May alias"),
                Alias::Partial => (Tone::Unsure, "Partial alias"),
                Alias::Must => (Tone::Good, "Must alias"),
            };
            let headline =
                prose![Piece::Badge(tone, word.to_owned()), " ", words.op(a), " and ", words.op(b)];
            return vec![Item::Line(headline), Item::Aside(words.verdict(verdict))];
        }
        (Some(access), None) => (b, a, aliasing.touch(b, &access.location)),
        (None, Some(access)) => (a, b, aliasing.touch(a, &access.location)),
        (None, None) => match first.call().zip(second.call()) {
            Some((x, y)) => (a, b, aliasing.conflict((a, x), (b, y))),
            None => return vec![Item::Line("Neither has a location to compare.".into())],
        },
    };
    let words = Words { context, body: analysis.body() };
    let (tone, word, does) = if touch.access.is_empty() {
        (Tone::Good, "No conflict", "does not affect".to_owned())
    } else {
        (Tone::Bad, "May conflict", format!("may {}", verb(touch.access)))
    };
    let headline = prose![
        Piece::Badge(tone, word.to_owned()),
        " ",
        words.op(actor),
        format!(" {does} the memory of "),
        words.op(other)
    ];
    vec![Item::Line(headline), Item::Aside(words.cause(touch.cause))]
}
