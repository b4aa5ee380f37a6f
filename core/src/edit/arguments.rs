//! Block arguments, which are phis in LLVM IR and SPIR-V.

use super::brackets::split;
use super::editor::{Editor, List, Replacement};
use super::passing::Passed;
use super::{Change, Edit};
use crate::formats::Format;
use crate::ir::{Block, Name, Value};

/// How many of a block's arguments can be offered for erasing.
const OFFERED: usize = 8;

fn parenthesised(parts: &[&str]) -> String {
    if parts.is_empty() { String::new() } else { format!("({})", parts.join(", ")) }
}

impl<'a> Editor<'a> {
    /// The arguments in the label of a block of MLIR.
    pub fn declared_arguments(&self, block: Block) -> Option<List<'a>> {
        let Name::Written(name) = self.ir.block_name(block) else { return None };
        (self.format == Format::Mlir).then(|| self.list_at(name.end, '('))
    }

    /// Adds an integer argument, to which each predecessor gives a constant.
    pub fn add_argument(&self, block: Block) -> Option<Edit> {
        let name = self.fresh("%added");
        let replacements = match self.format {
            Format::Mlir => self.with_argument(block, &name)?,
            _ => vec![self.insert_first(block, &self.constant_phi(block, &name)?)?],
        };
        Some(self.edit("Add an argument".into(), Change::Other, replacements))
    }

    fn with_argument(&self, block: Block, name: &str) -> Option<Vec<Replacement>> {
        let (span, declared) = self.declared_arguments(block)?;
        let argument = format!("{name}: i32");
        let mut replacements =
            vec![(span, parenthesised(&[split(declared, ','), vec![&argument]].concat()))];
        for (branch, number) in self.branches_to(block).into_iter().zip(0..) {
            let value = format!("{name}_{number}");
            let constant = match self.dialect(branch) {
                "llvm" => format!("llvm.mlir.constant({number} : i32)"),
                "spirv" => format!("spirv.Constant {number}"),
                _ => format!("arith.constant {number}"),
            };
            replacements.push(self.insert_before(branch, &format!("{value} = {constant} : i32")));
            replacements.extend(self.repass(branch, block, |passed| {
                passed.push((value.clone(), "i32".into()));
                Some(())
            })?);
        }
        Some(replacements)
    }

    fn constant_phi(&self, block: Block, name: &str) -> Option<String> {
        let mut sources: Vec<Block> = self.ir.predecessors(block).collect();
        sources.sort();
        sources.first()?;
        if self.format == Format::Llvm {
            // Parallel edges each need an entry, and the same value.
            let number = |source| sources.partition_point(|each| each < source);
            let entry = |source| format!("[ {}, {} ]", number(source), self.reference(*source));
            let entries: Vec<String> = sources.iter().map(entry).collect();
            return Some(format!("{name} = phi i32 {}", entries.join(", ")));
        }
        sources.dedup();
        let (constant, rest) =
            self.text.lines().find_map(|line| line.split_once("= OpConstant "))?;
        let entry = |&source: &Block| format!(" {} {}", constant.trim(), self.reference(source));
        let entries: String = sources.iter().map(entry).collect();
        Some(format!("{name} = OpPhi {}{entries}", rest.split_whitespace().next()?))
    }

    /// An edit for each of the block's first arguments or phis.
    pub fn erase_arguments(&self, block: Block) -> Vec<Edit> {
        let phis = self
            .phis(block)
            .filter_map(|phi| Some((self.ir.result(phi)?, Some(self.removal(phi)))));
        let arguments = self.ir.arguments(block).iter().enumerate();
        let arguments =
            arguments.map(|(index, &value)| (value, self.without_argument(block, index)));
        let edit = |(value, removal): (Value, Option<_>)| {
            let title = format!("Erase the argument {}", self.code.value_name(value));
            Some(self.edit(title, Change::Other, [removal?, self.forget(&[value])].concat()))
        };
        phis.chain(arguments).take(OFFERED).filter_map(edit).collect()
    }

    fn without_argument(&self, block: Block, index: usize) -> Option<Vec<Replacement>> {
        let (span, declared) = self.declared_arguments(block)?;
        let mut declared = split(declared, ',');
        (index < declared.len()).then(|| declared.remove(index))?;
        let mut replacements = vec![(span, parenthesised(&declared))];
        let less = |passed: &mut Passed| (index < passed.len()).then(|| _ = passed.remove(index));
        for branch in self.branches_to(block) {
            replacements.extend(self.repass(branch, block, less)?);
        }
        Some(replacements)
    }
}
