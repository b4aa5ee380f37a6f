//! What an edit does to the cache of memory dependences.
//!
//! The edit is made once more, in place, on the function as it was, with every answer cached. What
//! is told is what the cache then really does.

use std::rc::Rc;

use crate::analysis::memdep::{Answer, Dependence, Dependences, Invalidated, MemoryDependence};
use crate::analysis::{Body, Cfg, flatten};
use crate::edit::Change;
use crate::ir::{Code, Function, Op};
use crate::prose;
use crate::text::Span;
use crate::view::panel::{Item, Piece, Prose, Tone, code, count};

/// How many operations are written out.
const LISTED: usize = 12;

pub fn after(before: &Function, change: Change) -> Vec<Item> {
    let Function { code: flat, body, .. } = flatten(before);
    let mut flat = Rc::unwrap_or_clone(flat);
    let cfg = Cfg::new(&flat.ir, body);
    let mut analysis = MemoryDependence::default();
    let body = Body::new(&flat.ir, &flat.meaning, &cfg);
    let old: Vec<_> = Dependences::queries(body).map(|op| (op, analysis.on(body).of(op))).collect();
    let afresh = analysis.examined();

    let Some(what_happened) = tell_cache(&mut analysis, &mut flat, &cfg, change) else {
        let why = "The edit changes blocks, edges or what a value means, so all that was cached is forgotten";
        return vec![Item::Line(format!("{why}: {}.", count(old.len(), "answer")).into())];
    };
    let body = Body::new(&flat.ir, &flat.meaning, &cfg);
    let mut rescanned = Vec::new();
    for (op, was) in old.iter().filter(|(op, _)| flat.ir.block_of(*op).is_some()) {
        let examined = analysis.examined();
        let now = analysis.on(body).of(*op);
        if analysis.examined() > examined || now != *was {
            rescanned.push(rescan(&flat, *op, was, &now, analysis.examined() - examined));
        }
    }
    let work = format!(
        "Answering again looked at {}. Filling the cache had looked at {afresh}.",
        count(analysis.examined() - afresh, "operation")
    );
    let lines = rescanned.into_iter().take(LISTED).map(Item::Line);
    [Item::Line(what_happened.into())]
        .into_iter()
        .chain(lines)
        .chain([Item::Aside(work.into())])
        .collect()
}

/// Makes the edit and says what the cache made of it, unless nothing of the cache can be kept.
fn tell_cache(
    analysis: &mut MemoryDependence,
    flat: &mut Code,
    cfg: &Cfg,
    change: Change,
) -> Option<String> {
    let ir = &flat.ir;
    let find = |span: Span| {
        cfg.blocks().iter().flat_map(|&block| ir.ops(block)).find(|&op| ir.op_span(op) == span)
    };
    let plain = |span| find(span).filter(|&op| !flat.is_terminator(op));
    match change {
        Change::Erase(span) => {
            let is_unused =
                |&op: &Op| ir.results(op).iter().all(|&it| ir.uses(it).next().is_none());
            let op = plain(span).filter(is_unused)?;
            match analysis.erase(&mut flat.ir, &flat.meaning, cfg, op) {
                Invalidated::Everything => None,
                Invalidated::Dirty(scans) if scans.is_empty() => {
                    Some("No cached scan had stopped at it, so none went dirty.".to_owned())
                }
                Invalidated::Dirty(scans) => Some(format!(
                    "{} had stopped at it, and went dirty. Each goes on from where it stopped.",
                    count(scans.len(), "cached scan")
                )),
            }
        }
        Change::Move(span, anchor) => {
            let (op, anchor) = (plain(span)?, find(anchor)?);
            let blocks = [ir.block_of(op)?, ir.block_of(anchor)?];
            flat.ir.place_op(op, blocks[1], Some(anchor));
            let body = Body::new(&flat.ir, &flat.meaning, cfg);
            blocks.into_iter().for_each(|block| analysis.invalidate_block(body, block));
            Some("The scans of the block that it left, and of the one that it entered, are forgotten.".to_owned())
        }
        Change::Other => None,
    }
}

fn rescan(flat: &Code, op: Op, was: &Answer, now: &Answer, examined: usize) -> Prose {
    let verdict = if was == now {
        prose!["still ", findings(flat, now)]
    } else {
        prose!["was ", findings(flat, was), ", and is now ", findings(flat, now)]
    };
    let badge = Piece::Badge(Tone::Unsure, "Rescanned".into());
    prose![
        badge,
        " ",
        brief(flat, op),
        " ",
        verdict,
        format!(" ({}).", count(examined, "operation"))
    ]
}

/// An operation up to its types or its alignment. Its span is of a text that is no longer shown.
fn brief(flat: &Code, op: Op) -> Piece {
    let text = flat.op_text(op);
    let ends = ["\n", " : ", ", align", ", !"].into_iter().filter_map(|end| text.find(end));
    code(&text[..ends.min().unwrap_or(text.len())])
}

fn findings(flat: &Code, answer: &Answer) -> Prose {
    let each = answer.findings.iter().take(3).map(|finding| match finding.dependence {
        Dependence::Def(op) => prose!["defined by ", brief(flat, op)],
        Dependence::Clobber(op) => prose!["clobbered by ", brief(flat, op)],
        Dependence::NonFuncLocal => "from the caller".into(),
        Dependence::NonLocal | Dependence::Unknown => "unknown".into(),
    });
    each.reduce(|a, b| prose![a, " or ", b]).unwrap_or_default()
}
