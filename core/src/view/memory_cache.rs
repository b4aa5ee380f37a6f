//! The memory dependence analysis of the function on screen, kept from one request to the next.

use crate::analysis::alias::Switches;
use crate::analysis::memdep::{Answer, Dependences, Dependents, MemoryDependence};
use crate::analysis::{Body, Cfg, flatten};
use crate::ir::{Function, Op};

/// The analysis of the function on screen.
pub(super) struct Memory {
    /// The function, flattened.
    pub function: Function,
    pub cfg: Cfg,
    pub analysis: MemoryDependence,
    /// Each operation's answer, once they have all been needed.
    answers: Option<Vec<(Op, Answer)>>,
    /// What depends on the operation that was last asked about.
    dependents: Option<(Op, Dependents)>,
}

impl Memory {
    pub fn new(function: &Function, switches: Switches) -> Self {
        let function = flatten(function);
        let cfg = Cfg::new(&function.code.ir, function.body);
        let analysis = MemoryDependence::new(switches);
        Self { function, cfg, analysis, answers: None, dependents: None }
    }

    pub fn body(&self) -> Body<'_> {
        Body::new(&self.function.code.ir, &self.function.code.meaning, &self.cfg)
    }

    pub fn dependences(&mut self) -> Dependences<'_> {
        let code = &self.function.code;
        self.analysis.on(Body::new(&code.ir, &code.meaning, &self.cfg))
    }

    pub fn answers(&mut self) -> &[(Op, Answer)] {
        let code = &self.function.code;
        let body = Body::new(&code.ir, &code.meaning, &self.cfg);
        let answer = |op| (op, self.analysis.on(body).of(op));
        self.answers.get_or_insert_with(|| Dependences::queries(body).map(answer).collect())
    }

    /// Whether `op` touches memory and can run, and so has an answer.
    pub fn has_answer(&self, op: Op) -> bool {
        let body = self.body();
        body.effect(op).touches_memory()
            && body.ir.block_of(op).is_some_and(|block| body.is_reachable(block))
    }

    /// The operations that depend on `op`, and how.
    pub fn dependents(&mut self, op: Op) -> Dependents {
        if let Some((_, known)) = self.dependents.as_ref().filter(|known| known.0 == op) {
            return known.clone();
        }
        // A new analysis stops at the same place whatever was selected before, and is not kept.
        let found = MemoryDependence::new(self.analysis.switches()).on(self.body()).dependents(op);
        self.dependents = Some((op, found.clone()));
        found
    }
}
