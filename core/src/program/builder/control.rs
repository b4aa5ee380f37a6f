//! Blocks, the jumps between them, and calls.

use cranelift_entity::{EntityRef, entity_impl};

use super::{Builder, Lowered, Unsupported};
use crate::graph::{Dominators, Graph, Loops, Node};
use crate::program::action::{Action, Argument, Call, Stop};
use crate::program::{Definition, Jump, JumpId, Operand, Register, Site, Type, Word};
use crate::text::Span;

/// A block of the function that is being built.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Label(u32);
entity_impl!(Label, "label");

#[derive(Default)]
pub(super) struct LabelData {
    span: Option<Span>,
    /// Its first instruction, and the one after its last.
    start: Option<Site>,
    end: Site,
    came_by: Register,
}

impl Builder {
    /// A block that is yet to be started. One that the text has is given with the span of its label.
    pub fn label(&mut self, span: Option<Span>) -> Label {
        let came_by = self.function.registers.len() as Register;
        self.function.registers.push(Word::UNSET);
        self.function.labels.push(LabelData { span, came_by, ..LabelData::default() })
    }

    /// Ends what a function does before its first block, by going there. That is no edge of the text.
    pub fn enter(&mut self, first: Label) {
        let jump = self.jump(first);
        self.function.entry = Some(jump);
    }

    /// Goes on in another block. The one before must have ended.
    pub fn start_block(&mut self, label: Label) {
        self.close_block();
        self.function.labels[label].start = Some(self.site());
        self.function.open = Some(label);
    }

    fn close_block(&mut self) {
        let Some(open) = self.function.open.take() else { return };
        let last = self
            .program
            .code
            .last()
            .filter(|_| self.function.labels[open].start != Some(self.site()));
        let has_ended = last.is_some_and(|(_, last)| {
            use Action::*;
            matches!(
                last.action,
                Jump(_) | Branch { .. } | Switch { .. } | Return(_) | Resume(_) | Stop(_)
            )
        });
        if !has_ended {
            self.unsupported(Unsupported("a block without a terminator".into()));
        }
        self.function.labels[open].end = self.site();
    }

    /// A way to a block, for the next instruction.
    pub fn edge(&mut self, target: Label) -> JumpId {
        let (from, came_by) = (self.site(), self.function.labels[target].came_by);
        let jump = self.program.jumps.push(Jump {
            from,
            block: None,
            to: from,
            moves: Vec::new(),
            came_by,
        });
        self.function.jumps.push((jump, self.function.open.unwrap_or(target), target));
        jump
    }

    /// Has a jump pass a value to the inbox of a phi.
    pub fn pass(&mut self, jump: JumpId, inbox: &Operand, value: &Operand) -> Lowered<()> {
        if inbox.ty.words() != value.ty.words() {
            return Err(Unsupported::ILL_TYPED);
        }
        self.spend(value.ty.words() as usize)?;
        let moves = (0..value.ty.words()).map(|word| (inbox.at + word, value.at + word));
        self.program.jumps[jump].moves.extend(moves);
        Ok(())
    }

    /// A phi or an argument of the block at hand: the value that was [passed](Self::pass) to `inbox`.
    ///
    /// Jumps write inboxes and never read them, so the phis of a block take their values at once.
    pub fn phi(&mut self, span: Span, name: &str, inbox: &Operand) -> Lowered {
        let operand = self.copy(inbox)?;
        let came_by = self.function.open.map(|block| self.function.labels[block].came_by);
        let definition =
            Definition { span, name: name.to_owned(), operand: operand.clone(), came_by };
        self.function.definitions.push(definition);
        Ok(operand)
    }

    pub fn jump(&mut self, target: Label) -> JumpId {
        let jump = self.edge(target);
        self.emit(Action::Jump(jump));
        jump
    }

    /// The first target is for true.
    pub fn branch(&mut self, condition: &Operand, targets: [Label; 2]) -> Lowered<[JumpId; 2]> {
        let (condition, jumps) = (condition.single()?, targets.map(|target| self.edge(target)));
        self.emit(Action::Branch { condition, jumps });
        Ok(jumps)
    }

    /// Gives the default's jump, and then those of the cases.
    pub fn switch(
        &mut self,
        selector: &Operand,
        default: Label,
        cases: &[(u64, Label)],
    ) -> Lowered<Vec<JumpId>> {
        let (selector, default) = (selector.single()?, self.edge(default));
        let mut cases: Box<[_]> =
            cases.iter().map(|&(case, target)| (case, self.edge(target))).collect();
        let jumps = std::iter::once(default).chain(cases.iter().map(|case| case.1)).collect();
        cases.sort_unstable();
        self.emit(Action::Switch { selector, cases, default });
        Ok(jumps)
    }

    /// Does something only if a condition holds, within the operation at hand.
    pub fn when(
        &mut self,
        condition: &Operand,
        then: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let [yes, after] = [self.label(None), self.label(None)];
        self.branch(condition, [yes, after])?;
        self.start_block(yes);
        let lowered = then(self);
        self.jump(after);
        self.start_block(after);
        lowered
    }

    /// Stops the run unless a condition holds.
    pub fn ensure(&mut self, condition: &Operand, otherwise: Stop) -> Lowered<()> {
        let [after, no] = [self.label(None), self.label(None)];
        self.branch(condition, [after, no])?;
        self.start_block(no);
        self.stop(otherwise);
        self.start_block(after);
        Ok(())
    }

    pub fn call(
        &mut self,
        callee: &Operand,
        arguments: Vec<Argument>,
        result: Type,
        unwind: Option<JumpId>,
    ) -> Lowered {
        self.spend(arguments.len())?;
        let (callee, result) = (callee.single()?, self.fresh(result)?);
        self.emit(Action::Call(Box::new(Call {
            callee,
            arguments,
            result: result.clone(),
            unwind,
        })));
        Ok(result)
    }

    /// Calls the function of this name, which may be the library's.
    pub fn call_named(&mut self, name: &str, arguments: &[Operand], result: Type) -> Lowered {
        let (_, address) = self.routine(name);
        let callee = self.constant(self.pointer_type(), &address.into())?;
        self.call(&callee, arguments.iter().cloned().map(Argument::from).collect(), result, None)
    }

    pub fn ret(&mut self, value: Option<Operand>) {
        self.emit(Action::Return(value.unwrap_or(Operand { at: 0, ty: Type::void() })));
    }

    /// Points each jump at its target, and ranks the blocks.
    pub(super) fn link_blocks(&mut self) {
        self.settle_step();
        for label in self.function.labels.keys() {
            if self.function.labels[label].start.is_none() {
                self.start_block(label);
                self.unsupported(Unsupported("a branch to a block that is not defined".into()));
            }
        }
        self.close_block();
        let (labels, jumps) = (&self.function.labels, &self.function.jumps);
        for &(jump, _, target) in jumps {
            let LabelData { span, start, .. } = labels[target];
            let span = span.filter(|_| Some(jump) != self.function.entry);
            let jump = &mut self.program.jumps[jump];
            (jump.to, jump.block) = (start.unwrap_or_default(), span);
        }
        let edges = Vec::from_iter(jumps.iter().map(|(_, from, to)| (from.index(), to.index())));
        for (node, rank) in
            loop_order(&Graph::from_edges(labels.len(), &edges)).into_iter().zip(0..)
        {
            let LabelData { start, end, .. } = labels[Label::new(node)];
            for site in start.unwrap_or(end).index()..end.index() {
                self.program.code[Site::new(site)].rank = rank;
            }
        }
    }
}

/// A reverse postorder in which each loop's blocks are together. If the threads of a warp always
/// run the earliest block that any of them is in, those that parted meet again.
fn loop_order(graph: &Graph) -> Vec<Node> {
    let loops = Loops::new(graph, &Dominators::new(graph));
    let blocks = graph.reverse_postorder();
    // What is directly in each loop, and last what is in none. A loop is listed by its header.
    let mut contents = vec![Vec::new(); loops.ids().len() + 1];
    let outside = contents.len() - 1;
    for &block in blocks.iter().rev() {
        let home = loops.headed_by(block).map_or(loops.innermost(block), |id| loops.parent(id));
        contents[home.unwrap_or(outside)].push(block);
    }
    let (mut order, mut pending) = (Vec::new(), std::mem::take(&mut contents[outside]));
    while let Some(block) = pending.pop() {
        order.push(block);
        if let Some(id) = loops.headed_by(block) {
            pending.append(&mut contents[id]);
        }
    }
    order
}
