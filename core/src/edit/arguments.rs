//! Block arguments, which are phis in LLVM IR and SPIR-V, and a function's own arguments.

use super::editor::{Editor, Replacement, outermost, point, split};
use super::{Change, Edit};
use crate::analysis::{Body, Cfg};
use crate::formats::Format;
use crate::ir::meaning::{ObjectKind, Origin};
use crate::ir::{Block, Name, Op, Value};
use crate::text::Span;

/// How many of a block's arguments can be offered for erasing.
const OFFERED: usize = 8;

/// A list in parentheses: where it is written with them, and its text without.
type List<'a> = (Span, &'a str);

fn parenthesised(parts: &[&str]) -> String {
    if parts.is_empty() { String::new() } else { format!("({})", parts.join(", ")) }
}

/// What a branch of MLIR passes: `(values : types)`.
fn passing(values: &[&str], types: &[&str]) -> String {
    if values.is_empty() {
        String::new()
    } else {
        format!("({} : {})", values.join(", "), types.join(", "))
    }
}

impl<'a> Editor<'a> {
    /// The list that follows an offset. One that is not there is empty.
    fn list_after(&self, at: u32) -> List<'a> {
        let inside = self.text[at as usize..].strip_prefix('(').and_then(|rest| {
            outermost(rest).find(|found| found.1 == ')').map(|(length, _)| &rest[..length])
        });
        inside.map_or((point(at), ""), |list| {
            (Span { start: at, end: at + list.len() as u32 + 2 }, list)
        })
    }

    /// The arguments in the label of a block of MLIR.
    pub fn declared_arguments(&self, block: Block) -> Option<List<'a>> {
        let Name::Written(name) = self.ir.block_name(block) else { return None };
        (self.format == Format::Mlir).then(|| self.list_after(name.end))
    }

    /// Each branch to a block, with the list after each of its mentions of it. There are none for
    /// the generic form, whose operands are not told apart in the text.
    fn passed_lists(&self, block: Block) -> Option<Vec<(Op, Vec<List<'a>>)>> {
        let mut branches: Vec<Op> =
            self.ir.edges_into(block).map(|edge| self.ir.edge_terminator(edge)).collect();
        branches.dedup();
        let lists = |branch| {
            let is_generic =
                self.code.op_text(branch).contains(&format!("\"{}\"", self.ir.op_name(branch)));
            let mentions = self.mentions(self.ir.op_span(branch), &self.reference(block));
            let lists = mentions.iter().map(|at| self.list_after(at.end)).collect();
            (!is_generic && self.ir.op_name(branch) != "llvm.invoke").then_some((branch, lists))
        };
        branches.into_iter().map(lists).collect()
    }

    /// Adds an integer argument, to which each predecessor gives a constant.
    pub fn add_argument(&self, block: Block) -> Option<Edit> {
        let name = self.fresh("%added");
        let replacements = match self.format {
            Format::Mlir => self.with_argument(block, &name)?,
            _ => vec![
                self.insert_before(self.ir.ops(block).next()?, &self.constant_phi(block, &name)?),
            ],
        };
        self.edit("Add an argument".into(), Change::Other, replacements)
    }

    fn with_argument(&self, block: Block, name: &str) -> Option<Vec<Replacement>> {
        let (span, declared) = self.declared_arguments(block)?;
        let argument = format!("{name}: i32");
        let mut replacements =
            vec![(span, parenthesised(&[split(declared, ','), vec![&argument]].concat()))];
        for ((branch, lists), number) in self.passed_lists(block)?.into_iter().zip(0..) {
            let value = format!("{name}_{number}");
            let constant = match self.dialect(branch) {
                "llvm" => format!("llvm.mlir.constant({number} : i32)"),
                "spirv" => format!("spirv.Constant {number}"),
                _ => format!("arith.constant {number}"),
            };
            replacements.push(self.insert_before(branch, &format!("{value} = {constant} : i32")));
            for (span, list) in lists {
                let (values, types) = list.split_once(':').unwrap_or_default();
                let values = [split(values, ','), vec![&value]].concat();
                replacements
                    .push((span, passing(&values, &[split(types, ','), vec!["i32"]].concat())));
            }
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
        let edit = |(value, replacements): (Value, Option<_>)| {
            self.edit(
                format!("Erase the argument {}", self.code.value_name(value)),
                Change::Other,
                replacements?,
            )
        };
        phis.chain(arguments).take(OFFERED).filter_map(edit).collect()
    }

    fn without_argument(&self, block: Block, index: usize) -> Option<Vec<Replacement>> {
        let less = |list: &'a str| {
            let mut parts = split(list, ',');
            (index < parts.len()).then(|| parts.remove(index)).map(|_| parts)
        };
        let (span, declared) = self.declared_arguments(block)?;
        let mut replacements = vec![(span, parenthesised(&less(declared)?))];
        for (span, list) in self.passed_lists(block)?.into_iter().flat_map(|branch| branch.1) {
            let (values, types) = list.split_once(':')?;
            replacements.push((span, passing(&less(values)?, &less(types)?)));
        }
        Some(replacements)
    }

    /// Marks the argument that an access's address is based on.
    pub fn mark_root_as_distinct(&self, op: Op) -> Option<Edit> {
        let pointer = self.code.meaning.effects[op].access()?.location.pointer;
        let cfg = Cfg::new(self.ir, self.function.body);
        self.mark_as_distinct(Body::new(self.ir, &self.code.meaning, &cfg).root(pointer))
    }

    pub fn mark_as_distinct(&self, argument: Value) -> Option<Edit> {
        let Origin::Object(object) = self.code.meaning.origins[argument] else { return None };
        let Name::Written(span) = *self.ir.value_name(argument) else { return None };
        (object.kind == ObjectKind::Argument && !object.distinct).then_some(())?;
        let name = span.of(self.text);
        let replacement = match self.format {
            Format::Llvm => (point(span.start), "noalias ".to_owned()),
            Format::Mlir => self.noalias_attribute(span)?,
            Format::Spirv if self.text.contains(&format!("{name} Aliased")) => return None,
            // Decorations come last before the types.
            Format::Spirv => {
                let first_type = self.text[..self.text.find("= OpType")?].rfind('%')? as u32;
                (
                    point(first_type),
                    format!("OpDecorate {name} Restrict\n{}", self.indent(first_type)),
                )
            }
        };
        self.edit(format!("Mark {name} as not aliasing"), Change::Other, vec![replacement])
    }

    /// Only custom syntax has an argument's attributes beside its name.
    fn noalias_attribute(&self, name: Span) -> Option<Replacement> {
        (name.end < self.ir.region_span(self.function.body).start).then_some(())?;
        let rest = &self.text[name.end as usize..];
        let ends =
            |&(at, mark): &(usize, char)| ",){".contains(mark) || rest[at..].starts_with(" loc(");
        let (at, mark) = outermost(rest).find(ends)?;
        let at = name.end + at as u32;
        Some(match mark {
            '{' if self.text[at as usize..].starts_with("{}") => {
                (point(at + 1), "llvm.noalias".to_owned())
            }
            '{' => (point(at + 1), "llvm.noalias, ".to_owned()),
            _ => (point(at), " {llvm.noalias}".to_owned()),
        })
    }
}
