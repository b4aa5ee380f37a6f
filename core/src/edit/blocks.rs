//! Splitting blocks and edges, and erasing blocks.

use super::brackets::split;
use super::editor::{Editor, Replacement, point};
use super::{Change, Edit};
use crate::analysis::Cfg;
use crate::formats::Format;
use crate::ir::{Block, Condition, Edge, Op};
use crate::text::Span;

impl Editor<'_> {
    pub fn split_block(&self, first: Op) -> Option<Edit> {
        let ir = self.ir;
        let block = ir.block_of(first)?;
        // The back edge of a loop in SPIR-V has to lead to the block with the merge instruction.
        let heads_loop = ir.ops_named(block, "OpLoopMerge").next().is_some();
        let fits = self.has_room_before(first) && self.code.phi(first).is_none() && !heads_loop;
        let mut rest = std::iter::successors(Some(first), |&op| ir.next_op(op));
        let is_above = |image| ir.block_of(image) == Some(block) && ir.precedes(image, first);
        let parts_image = rest.any(|op| self.sampled_images(op).any(is_above));
        if !fits || parts_image || !self.may_add_block(block) {
            return None;
        }

        let (name, at) = (self.fresh("split"), ir.op_span(first).start);
        let branch = self.branch(first, &self.with_sigil(&name));
        let lines = format!("{branch}\n{}", self.label(&name, self.indent(at)));
        let mut replacements = vec![self.insert_before(first, &lines)];
        for successor in ir.successors(block) {
            replacements.extend(self.phis_come_from(successor, block, &name));
        }
        Some(self.edit("Split the block before it".into(), Change::Other, replacements))
    }

    /// Whether the block's region may have more than one block.
    fn may_add_block(&self, block: Block) -> bool {
        let open = ["func.func", "llvm.func", "gpu.func", "spirv.func", "scf.execute_region"];
        self.format != Format::Mlir
            || self.ir.parent_op(block).is_some_and(|owner| open.contains(&self.ir.op_name(owner)))
    }

    /// Makes the phis of `block` name `new` wherever they name `old`.
    fn phis_come_from(&self, block: Block, old: Block, new: &str) -> Vec<Replacement> {
        let old = self.reference(old);
        let mentions = self.phis(block).flat_map(|phi| self.mentions(self.ir.op_span(phi), &old));
        mentions.map(|&at| (at, self.with_sigil(new))).collect()
    }

    pub fn split_critical_edge(&self, edge: Edge) -> Option<Edit> {
        let ir = self.ir;
        let (branch, source, target) =
            (ir.edge_terminator(edge), ir.source(edge)?, ir.target(edge));
        let is_critical = ir.edges(branch).len() > 1 && ir.edges_into(target).nth(1).is_some();
        if !is_critical || !self.may_add_block(source) || !self.may_split(edge)? {
            return None;
        }

        // Of parallel edges, which phis cannot tell apart, only MLIR's can be split one by one.
        let parallel = ir.edges(branch).iter().filter(|&&each| ir.target(each) == target);
        let position = parallel.clone().position(|&each| each == edge)?;
        if self.format != Format::Mlir && parallel.count() > 1 {
            return None;
        }
        let (span, name, old) = (ir.op_span(branch), self.fresh("edge"), self.reference(target));
        let mention = *self.mentions(span, &old).get(position)?;

        let indent = self.indent(span.start);
        let (takes, passes) = self.forwarding(target, &name);
        let label = self.label(&format!("{name}{takes}"), indent);
        let block =
            format!("\n{label}\n{indent}{}", self.branch(branch, &format!("{old}{passes}")));
        let mut replacements = vec![(mention, self.with_sigil(&name)), (point(span.end), block)];
        replacements.extend(self.phis_come_from(target, source, &name));
        Some(self.edit(format!("Split the critical edge to {old}"), Change::Other, replacements))
    }

    /// Whether the format allows a block on this edge.
    fn may_split(&self, edge: Edge) -> Option<bool> {
        let ir = self.ir;
        let (branch, source) = (ir.edge_terminator(edge), ir.source(edge)?);
        Some(match self.format {
            Format::Llvm => matches!(ir.op_name(branch), "br" | "switch"),
            Format::Mlir => {
                ir.condition(edge) != Condition::Unwind && ir.op_name(branch) != "llvm.indirectbr"
            }
            // A loop is left, and repeated, from the very block that ends its continue construct.
            Format::Spirv => {
                let cfg = Cfg::new(ir, ir.region_of(source)?);
                let node = cfg.node(source)?;
                !cfg.graph().successors(node).iter().any(|&to| cfg.dominators().dominates(to, node))
            }
        })
    }

    /// The arguments of a block `name` that takes what `target` does, and how it passes them on.
    fn forwarding(&self, target: Block, name: &str) -> (String, String) {
        let declared = self.declared_arguments(target).map(|list| split(list.1, ','));
        let types = declared.iter().flatten().filter_map(|each| each.split_once(':'));
        let types: Vec<&str> =
            types.filter_map(|(_, ty)| ty.split(" loc(").next()).map(str::trim).collect();
        if types.is_empty() {
            return Default::default();
        }
        let names: Vec<String> = (0..types.len()).map(|index| format!("%{name}_{index}")).collect();
        let typed: Vec<String> =
            names.iter().zip(&types).map(|(name, ty)| format!("{name}: {ty}")).collect();
        (
            format!("({})", typed.join(", ")),
            format!("({} : {})", names.join(", "), types.join(", ")),
        )
    }

    pub fn erase_unreachable(&self, block: Block) -> Option<Edit> {
        let ir = self.ir;
        let cfg = Cfg::new(ir, ir.region_of(block)?);
        if cfg.dominators().is_reachable(cfg.node(block)?) {
            return None;
        }
        let (label, name) = (ir.block_span(block), self.reference(block));
        let whole = ir.terminator(block).map_or(label, |last| label.to(ir.op_span(last)));
        let mut replacements = vec![self.remove(whole)];
        replacements.extend(self.remove_annotations(&name));
        replacements.extend(ir.ops(block).flat_map(|op| self.removal(op)));
        let results = ir.ops(block).flat_map(|op| ir.results(op));
        let values: Vec<_> = ir.arguments(block).iter().chain(results).copied().collect();
        replacements.extend(self.forget(&values));
        for phi in ir.successors(block).flat_map(|successor| self.phis(successor)) {
            replacements.extend(self.without_entries(ir.op_span(phi), &name));
        }
        Some(self.edit("Erase the unreachable block".into(), Change::Other, replacements))
    }

    /// The phi at `span`, less its values for the block of this name.
    fn without_entries(&self, span: Span, name: &str) -> Option<Replacement> {
        let mut phi = span.of(self.text).to_owned();
        for mention in self.mentions(span, name).iter().rev() {
            let at = (mention.start - span.start) as usize;
            let entry = if self.format == Format::Llvm {
                let (open, close) = (phi[..at].rfind('[')?, at + phi[at..].find(']')? + 1);
                match phi[..open].trim_end().strip_suffix(',') {
                    Some(before) => before.len()..close,
                    None => open..phi.len() - phi[close..].trim_start_matches([',', ' ']).len(),
                }
            } else {
                phi[..phi[..at].rfind('%')?].trim_end().len()..at + name.len()
            };
            phi.replace_range(entry, "");
        }
        Some((span, phi))
    }
}
