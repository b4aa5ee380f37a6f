//! Checks a lesson against what a compiler made of it, as `cutaway lessons check` does.

use super::error::{AuditError, LessonError};
use super::evaluator::Evaluator;
use super::{Condition, Lesson, Scene, Step};
use crate::view::panel::{Section, Tone};
use crate::workspace::{Recorded, Workspace};

type Errors = Vec<LessonError<AuditError>>;

impl Lesson {
    /// Its errors in the order of their lines, given the outputs of its [scenes](Self::scenes).
    ///
    /// Each scene must use only names that exist, compile, and satisfy its claims. Each question
    /// must be open at first, and be answered by its solution.
    pub fn audit(&self, outputs: &[Recorded]) -> Vec<LessonError<AuditError>> {
        let mut errors: Errors = self.scenes().flat_map(Scene::check_directives).collect();
        for step in &self.steps {
            if let Err(error) = audit_step(step, outputs, &mut errors) {
                errors.push(error);
            }
        }
        errors.sort_by_key(|error| error.line);
        errors
    }
}

/// Adds to `errors`, and returns an error after which the rest of the step cannot be checked.
fn audit_step(
    step: &Step,
    outputs: &[Recorded],
    errors: &mut Errors,
) -> Result<(), LessonError<AuditError>> {
    let start = audit_scene(&step.scene, outputs, errors)?;
    let Some(question) = &step.question else { return Ok(()) };
    if question.judge(&start).tone == Tone::Good {
        errors.push(LessonError::new(step.scene.line, AuditError::StartsAnswered));
    }
    let mut solved = audit_scene(&question.solution, outputs, errors)?;
    let solving = question.solve(&mut solved.focus, solved.compilation.as_ref());
    solving.map_err(|it| LessonError::new(it.line, it.cause))?;
    let verdict = question.judge(&solved);
    if verdict.tone != Tone::Good {
        let reasons = Section::new("", verdict.reasons).to_string().trim_end().to_owned();
        errors
            .push(LessonError::new(question.solution.line, AuditError::WrongSolution { reasons }));
    }
    Ok(())
}

/// Checks a scene's claims, and returns its workspace.
fn audit_scene(
    scene: &Scene,
    outputs: &[Recorded],
    errors: &mut Errors,
) -> Result<Workspace, LessonError<AuditError>> {
    let compilation = Recorded::find(outputs, &scene.input);
    if scene.input.needs_compiler() {
        let compilation = compilation.ok_or(LessonError::new(scene.line, AuditError::NoOutputs))?;
        if !compilation.succeeded {
            let log = compilation.log.trim_end().to_owned();
            return Err(LessonError::new(scene.line, AuditError::CompileFailed { log }));
        }
    }
    scene.check_output(compilation)?;
    let mut evaluator = Evaluator::new(&scene.input, compilation, &scene.focus);
    scene.check_functions(&evaluator.symbols())?;
    let focus = scene.set_up(&mut evaluator).map_err(|it| LessonError::new(it.line, it.cause))?;
    for claim in &scene.claims {
        if let Err(cause) = audit_claim(claim, scene, &mut evaluator) {
            errors.push(LessonError::new(claim.line, cause));
        }
    }
    let compilation = compilation.cloned();
    Ok(Workspace { compilation, focus, ..Workspace::new(scene.input.clone()) })
}

fn audit_claim(
    claim: &Condition,
    scene: &Scene,
    evaluator: &mut Evaluator,
) -> Result<(), AuditError> {
    match claim.objection(evaluator, scene.focus.function.as_deref())? {
        Some(found) => Err(AuditError::UntrueClaim { found }),
        None => Ok(()),
    }
}
