//! The functions that a snapshot calls, so that it can be run.
//!
//! A snapshot has the body of one function. A timeline also keeps those that it reaches, as the
//! pipeline first had them. A pass keeps what a function does, so they can stand in for their later
//! versions, unless a pass has changed how they are called or how a variable is stored.

use rustc_hash::{FxHashMap, FxHashSet};

use super::excerpt::{Entity, entities, mentions};
use super::{Timeline, TimelineStep, delta};

/// The most that a timeline keeps of them, in bytes.
const MAX_BYTES: usize = 128 << 10;

/// How the names start of the passes that may give a function other parameters.
const RETYPING: [&str; 4] =
    ["ArgumentPromotion", "DeadArgumentElimination", "Attributor", "OpenMPOpt"];

/// All that a function of LLVM IR reaches in its module, if a function with a body is among that.
pub(super) fn cut(module: &str, function: &str) -> Option<String> {
    let all = entities(module);
    let own = all.iter().find(|entity| entity.defines(function))?;
    let reached = reached(&all, mentions(own.text), [own.name]);
    if !reached.iter().any(|entity| entity.is_definition()) {
        return None;
    }
    let text = String::from_iter(reached.iter().map(|entity| without_metadata(entity)));
    // A snapshot numbers its attribute groups from 0 too.
    let renumber = |line: &str| match line.starts_with('@') {
        true => line.to_owned(),
        false => line.replace(" #", " #9000"),
    };
    (text.len() <= MAX_BYTES).then(|| text.split_inclusive('\n').map(renumber).collect())
}

impl Timeline {
    /// The snapshot of a step with the bodies of its callees after it, if it has any that still fit.
    pub fn with_callees(&self, step: usize, snapshot: &str) -> Option<String> {
        if self.callees.is_empty() || self.steps.get(..=step)?.iter().any(may_retype) {
            return None;
        }
        let (own, kept) = (entities(snapshot), entities(&self.callees));
        let first: FxHashMap<_, _> = kept.iter().map(|entity| (entity.name, entity)).collect();
        let mut text = format!("{snapshot}\n");
        for variable in own.iter().filter(|entity| entity.text.starts_with('@')) {
            let (is_constant, contents) = storage(variable.text);
            match first.get(variable.name).map(|entity| storage(entity.text)) {
                None if is_constant => {}
                // The callees may still have a store that a pass has since found useless.
                Some((false, same)) if same == contents && is_constant => {
                    text += &variable.text.replacen(" constant ", " global ", 1);
                }
                Some((_, same)) if same == contents => {}
                _ => return None,
            }
        }
        let has_body = |entity: &&Entity| {
            !entity.is_definition() && first.get(entity.name).is_some_and(|it| it.is_definition())
        };
        let wanted = own.iter().filter(has_body).map(|entity| entity.name);
        let known = own.iter().filter(|entity| !has_body(entity)).map(|entity| entity.name);
        let added = reached(&kept, wanted, known);
        // If a pass has taken a variable from the function, the callees may lack a store to it.
        let start = delta::apply("", &self.steps[0].delta)?;
        let at_start = FxHashSet::from_iter(mentions(&start));
        let was_shared = |it: &&Entity| {
            it.text.starts_with('@') && !storage(it.text).0 && at_start.contains(it.name)
        };
        if added.is_empty() || added.iter().any(was_shared) {
            return None;
        }
        text.extend(added.iter().map(|entity| entity.text));
        Some(text)
    }
}

fn may_retype(step: &TimelineStep) -> bool {
    step.candidates.is_some() || RETYPING.iter().any(|start| step.pass.starts_with(start))
}

/// The entities with these names, and all that they mention but metadata and what is `known`.
fn reached<'a>(
    all: &'a [Entity<'a>],
    names: impl Iterator<Item = &'a str>,
    known: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a Entity<'a>> {
    let needed = all.iter().filter(|entity| !entity.name.starts_with(['!', '$']));
    let by_name: FxHashMap<_, _> = needed.map(|entity| (entity.name, entity)).collect();
    let (mut pending, mut seen) = (Vec::from_iter(names), FxHashSet::from_iter(known));
    let mut reached = Vec::new();
    while let Some(name) = pending.pop() {
        if let Some(&entity) = by_name.get(name).filter(|_| seen.insert(name)) {
            pending.extend(mentions(entity.text));
            reached.push(entity);
        }
    }
    reached
}

fn without_metadata(entity: &Entity) -> String {
    if !entity.is_definition() {
        return entity.text.to_owned();
    }
    let code = entity.text.lines().filter(|line| !line.trim_start().starts_with("#dbg_"));
    code.flat_map(|line| [line.split_once(", !").map_or(line, |parts| parts.0), "\n"]).collect()
}

/// Whether a variable's definition makes it constant, and its type and first value.
fn storage(definition: &str) -> (bool, &str) {
    let after = |keyword| definition.split_once(keyword).map(|parts| parts.1);
    let (constant, global) = (after(" constant "), after(" global "));
    let is_constant = constant.map(str::len) > global.map(str::len);
    let rest = if is_constant { constant } else { global }.unwrap_or_default();
    (is_constant, rest.rsplit_once(", align ").map_or(rest, |parts| parts.0))
}
