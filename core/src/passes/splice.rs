//! Puts the dump of one loop back into its function.
//!
//! Without `-print-module-scope`, LLVM dumps only a loop's preheader, blocks and exits. They can
//! take the place of their old selves if the pass kept the control flow, as LICM does. The other
//! blocks stay, with their unnamed values numbered afresh. Wherever the pieces do not fit, the pass
//! has changed more than it dumped, and there is no result.

use rustc_hash::{FxHashMap, FxHashSet};

use super::excerpt::mentions;
use super::numbers::{Renumbering, skeleton};
use super::pairing::{Key, Pairing};

/// The place of `%7` among the sequences of numbers.
const LOCALS: usize = 0;

#[derive(Default)]
struct Block<'a> {
    /// Without its sigil. An entry block may have none.
    label: &'a str,
    /// The label's line and the instructions.
    lines: Vec<&'a str>,
    is_exit: bool,
}

/// The function's `definition`, as the loop's `dump` says that it is now.
pub(super) fn with_loop(definition: &str, dump: &str) -> Option<String> {
    let header_end = definition.find(" {\n")? + " {\n".len();
    let (header, body) = definition.split_at(header_end);
    let (old, new) = (blocks(body), blocks(dump));
    let successors = pair_up(&old, &new)?;
    let renumbering = renumbering(&old, &successors)?;

    let mut text = header.to_owned();
    for (index, (block, successor)) in old.iter().zip(&successors).enumerate() {
        text.push_str(if index > 0 { "\n" } else { "" });
        for line in &successor.unwrap_or(block).lines {
            match successor {
                Some(_) => text.push_str(line),
                None => renumbering.apply(line, &mut text),
            }
            text.push('\n');
        }
    }
    text.push_str("}\n");
    undefined(&text).is_subset(&undefined(definition)).then_some(text)
}

/// The blocks at the start of a function's body or of a loop's dump.
fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut is_exit) = (Vec::<Block>::new(), false);
    for line in text.lines().filter(|line| !line.is_empty()) {
        if line.starts_with("  ") {
            if blocks.is_empty() {
                blocks.push(Block::default());
            }
            blocks.last_mut().into_iter().for_each(|block| block.lines.push(line));
        } else if line.starts_with(';') {
            is_exit = line.starts_with("; Exit blocks");
        } else if let Some(label) = label(line) {
            blocks.push(Block { label, lines: vec![line], is_exit });
        } else {
            break;
        }
    }
    blocks
}

fn label(line: &str) -> Option<&str> {
    line.split(" ; preds = ").next()?.trim_end().strip_suffix(':')
}

/// The label or the result that a line defines, without its sigil.
fn defined(line: &str) -> Option<&str> {
    match line.strip_prefix("  %") {
        Some(instruction) => Some(instruction.split_once(" = ")?.0),
        None => label(line).filter(|_| !line.starts_with(' ')),
    }
}

fn number(line: &str) -> Option<u32> {
    defined(line)?.parse().ok()
}

/// The local names that a text uses and no line of it defines: types and arguments, if it is sound.
fn undefined(text: &str) -> FxHashSet<&str> {
    let known: FxHashSet<_> = text.lines().filter_map(defined).collect();
    let used = mentions(text).filter_map(|name| name.strip_prefix('%'));
    used.filter(|name| !known.contains(name)).collect()
}

impl<'a> Block<'a> {
    fn targets(&self) -> Vec<&'a str> {
        let after_label = |line: &&'a str| line.split("label ").skip(1);
        let names = self.lines.iter().flat_map(after_label).filter(|rest| rest.starts_with('%'));
        names.filter_map(|rest| Some(&mentions(rest).next()?[1..])).collect()
    }
}

/// For each old block, the dumped block that replaces it. Both are walked from the preheader.
fn pair_up<'a>(old: &[Block], new: &'a [Block<'a>]) -> Option<Vec<Option<&'a Block<'a>>>> {
    let old_places: FxHashMap<_, _> = old.iter().map(|block| block.label).zip(0..).collect();
    let new_blocks: FxHashMap<_, _> = new.iter().map(|block| (block.label, block)).collect();
    let mut successors: Vec<Option<&Block>> = vec![None; old.len()];
    let first = new.first()?.label;
    let mut pending = vec![(first, first)];
    while let Some((old_label, new_label)) = pending.pop() {
        let (place, block) = (*old_places.get(old_label)?, *new_blocks.get(new_label)?);
        match successors[place].replace(block) {
            Some(earlier) if earlier.label != block.label => return None,
            None if !block.is_exit => {
                let (from, to) = (old[place].targets(), block.targets());
                if from.len() != to.len() {
                    return None;
                }
                pending.extend(from.into_iter().zip(to));
            }
            _ => {}
        }
    }
    (successors.iter().flatten().count() == new_blocks.len()).then_some(successors)
}

/// What the old numbers become. They run through a function in order, so each dumped block must
/// start just where the block before it ends.
fn renumbering(old: &[Block], successors: &[Option<&Block>]) -> Option<Renumbering> {
    let numbers = |block: &Block| Vec::from_iter(block.lines.iter().filter_map(|it| number(it)));
    let mut next = old.iter().flat_map(numbers).next();
    let (mut map, mut gone) = (FxHashMap::default(), FxHashSet::default());
    for (block, successor) in old.iter().zip(successors) {
        let Some(successor) = successor else {
            for number in numbers(block) {
                map.insert((LOCALS, number), next?);
                next = next?.checked_add(1);
            }
            continue;
        };
        for number in numbers(successor) {
            if next.is_some_and(|next| next != number) {
                return None;
            }
            next = number.checked_add(1);
        }
        gone.extend(numbers(block));
        for (from, to) in same_values(block, successor) {
            map.insert((LOCALS, from), to);
            gone.remove(&from);
        }
    }
    let kept = old.iter().zip(successors).filter(|(_, successor)| successor.is_none());
    let mut used = kept.flat_map(|(block, _)| &block.lines).flat_map(|line| mentions(line));
    let is_gone = |name: &str| {
        name.strip_prefix('%').and_then(|it| it.parse().ok()).is_some_and(|it| gone.contains(&it))
    };
    if used.any(is_gone) { None } else { Some(Renumbering(map)) }
}

/// The numbers of the label and the results that two versions of a block both have.
fn same_values(old: &Block, new: &Block) -> Vec<(u32, u32)> {
    let keys = |block: &Block| -> Vec<Key> {
        let key = |line: &&str| Some(if line.starts_with(' ') { skeleton(line) } else { 0 });
        block.lines.iter().map(key).collect()
    };
    let pairing = Pairing::of_lines(&keys(old), &keys(new));
    pairing.pairs().filter_map(|(a, b)| number(old.lines[a]).zip(number(new.lines[b]))).collect()
}
