//! Reads what `opt -passes='print<memoryssa>'` prints: the function, with a comment before each
//! instruction that is an access, and after the label of each block that has a phi.
//!
//! `opt` spells and numbers things its own way, so blocks and instructions are matched by their
//! order. Their counts and opcodes must agree.

use rustc_hash::FxHashMap;

use super::{Access, MemorySsa, Version};
use crate::formats::llvm::plain;
use crate::ir::Block;
use crate::overlays::tool::lines_about;
use crate::view::graph::FunctionContext;
use crate::view::selection::Target;

/// A block as `opt` prints it.
#[derive(Default)]
struct PrintedBlock<'a> {
    /// An entry block that has no name has no label.
    label: Option<&'a str>,
    phi: Option<&'a str>,
    /// The first line of each, and its access.
    instructions: Vec<(&'a str, Option<&'a str>)>,
}

/// The function's blocks, by what a phi calls them. An entry block without a label has no name.
type BlockNames = FxHashMap<Option<String>, Block>;

pub(super) fn read(function: FunctionContext, report: &str) -> Option<MemorySsa> {
    let ir = function.ir();
    let blocks: Vec<Block> = ir.blocks(function.body()).collect();
    let printed = printed_blocks(&lines_about(function, report, heading)?)?;
    if printed.len() != blocks.len() {
        return None;
    }
    let names = printed.iter().map(|block| block.label.map(name_in_phi));
    let names: BlockNames = names.zip(blocks.iter().copied()).collect();
    let mut accesses = Vec::new();
    for (&block, printed) in blocks.iter().zip(printed) {
        if let Some(comment) = printed.phi {
            accesses.push((Target::Block(block), phi(comment, &names)?));
        }
        if ir.ops(block).count() != printed.instructions.len() {
            return None;
        }
        for (op, (line, comment)) in ir.ops(block).zip(printed.instructions) {
            if !line.split([' ', ',']).any(|word| word == ir.op_name(op)) {
                return None;
            }
            if let Some(comment) = comment {
                accesses.push((Target::Op(op), def_or_use(comment)?));
            }
        }
    }
    MemorySsa::new(*blocks.first()?, accesses)
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix("MemorySSA for function: ")
}

/// Nothing, if the function does not end.
fn printed_blocks<'a>(lines: &[&'a str]) -> Option<Vec<PrintedBlock<'a>>> {
    let start = lines.iter().position(|line| line.starts_with("define "))?;
    let end = lines.iter().position(|&line| line == "}")?;
    let mut blocks = vec![PrintedBlock::default()];
    let mut access = None;
    for (index, &line) in lines.get(start + 1..end)?.iter().enumerate() {
        let block = blocks.last_mut()?;
        match line.as_bytes() {
            // The later lines of an instruction, debug records, and the end of a switch's cases.
            [] | [b' ', b' ', b' ' | b']', ..] => {}
            [b' ', ..] => block.instructions.push((line, access.take())),
            [b';', ..] if line.contains(" = MemoryPhi(") => block.phi = line.strip_prefix("; "),
            [b';', ..] => access = line.strip_prefix("; "),
            _ if index == 0 => block.label = Some(label(line)?),
            _ => blocks.push(PrintedBlock { label: Some(label(line)?), ..Default::default() }),
        }
    }
    Some(blocks)
}

/// The label that starts a line, without its colon.
fn label(line: &str) -> Option<&str> {
    let end = match line.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 2,
        None => line.find(':')?,
    };
    Some(&line[..end])
}

/// A phi writes a block's name without quotes or escapes, and its number after a `%`.
fn name_in_phi(label: &str) -> String {
    if label.parse::<u32>().is_ok() { format!("%{label}") } else { plain(label) }
}

/// `3 = MemoryPhi({entry,liveOnEntry},{%7,2})`
fn phi(comment: &str, names: &BlockNames) -> Option<Access> {
    let (makes, operands) = comment.split_once(" = MemoryPhi({")?;
    let incoming = operands.strip_suffix("})")?.split("},{").map(|operand| {
        let (name, number) = operand.rsplit_once(',')?;
        let unlabelled_entry = || names.get(&None).filter(|_| name.starts_with('%'));
        let block = names.get(&Some(name.to_owned())).or_else(unlabelled_entry)?;
        Some((*block, version(number)?))
    });
    Some(Access::Phi { makes: version(makes)?, incoming: incoming.collect::<Option<_>>()? })
}

/// `MemoryUse(1)`, `2 = MemoryDef(1)` or `2 = MemoryDef(1)->liveOnEntry`. LLVM 15 and older may
/// add a word such as `MayAlias`.
fn def_or_use(comment: &str) -> Option<Access> {
    let (kind, rest) = comment.split_once('(')?;
    let (defining, rest) = rest.split_once(')')?;
    let defining = version(defining)?;
    if kind == "MemoryUse" {
        return Some(Access::Use { defining });
    }
    let clobber = match rest.strip_prefix("->") {
        Some(clobber) => Some(version(clobber.split(' ').next()?)?),
        None => None,
    };
    Some(Access::Def { makes: version(kind.strip_suffix(" = MemoryDef")?)?, defining, clobber })
}

fn version(word: &str) -> Option<Version> {
    match word {
        "liveOnEntry" => Some(Version::LiveOnEntry),
        number => number.parse().ok().map(Version::Numbered),
    }
}
