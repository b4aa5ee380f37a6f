//! Checks a lesson against what a compiler made of it, as `cutaway lessons check` does.

use super::{Fault, Lesson, Question, Scene, Step};
use crate::view::panel::{Section, Tone};
use crate::workspace::{Recorded, Workspace};

impl Lesson {
    /// What is untrue in it, given the outputs of its [scenes](Self::scenes).
    ///
    /// Each scene must compile and bear out its claims. Each question must be open at first, and be
    /// answered by its solution.
    pub fn audit(&self, outputs: &[Recorded]) -> Vec<Fault> {
        self.steps.iter().flat_map(|step| audit(step, outputs)).collect()
    }
}

fn audit(step: &Step, outputs: &[Recorded]) -> Vec<Fault> {
    let mut faults = Vec::new();
    let start = try_out(&step.scene, outputs, &mut faults);
    if let Some((question, start)) = step.question.as_ref().zip(start) {
        if question.judge(&start).tone == Tone::Good {
            faults.push(Fault::new(step.scene.line, "the question starts out answered"));
        }
        let solved = try_out(&question.solution, outputs, &mut faults);
        faults.extend(solved.and_then(|solved| fault_of_solution(question, &solved)));
    }
    faults
}

fn fault_of_solution(question: &Question, solved: &Workspace) -> Option<Fault> {
    let verdict = question.judge(solved);
    let said = Section::new("the solution does not answer the question", verdict.reasons);
    let fault = Fault::new(question.solution.line, said.to_string().trim_end());
    (verdict.tone != Tone::Good).then_some(fault)
}

/// The workspace of a scene, if it can be set up.
fn try_out(scene: &Scene, outputs: &[Recorded], faults: &mut Vec<Fault>) -> Option<Workspace> {
    let compilation = Recorded::find(outputs, &scene.input);
    if scene.input.needs_compiler() && compilation.is_none_or(|it| !it.succeeded) {
        let log = compilation.map(|it| format!("this does not compile:\n{}", it.log.trim_end()));
        faults.push(Fault::new(scene.line, log.unwrap_or("this has no outputs".into())));
        return None;
    }
    let (mut stage, focus) = scene.set_up(compilation).map_err(|it| faults.push(it)).ok()?;
    for claim in &scene.claims {
        let obstacle = stage.obstacle(claim.query.finds, scene.focus.function.as_deref());
        let instead = || claim.check(&mut stage).err().map(|it| format!("this is untrue. {it}"));
        faults.extend(obstacle.or_else(instead).map(|why| Fault::new(claim.query.line, why)));
    }
    Some(Workspace {
        compilation: compilation.cloned(),
        focus,
        ..Workspace::new(scene.input.clone())
    })
}
