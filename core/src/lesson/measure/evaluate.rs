//! Works out a measure, by asking what the screen would ask.

use super::reading::{Reading, Value};
use super::{Figure, Measure, Moment, Source};
use crate::advice::Report;
use crate::cost::{Costs, LoopCost};
use crate::interpreter::Step;
use crate::lesson::Query;
use crate::lesson::error::EvaluationError;
use crate::lesson::evaluator::Evaluator;
use crate::lesson::query::{Selectable, SelectableKind};
use crate::session::textbook::{Predict, StepAlgorithm};
use crate::settings;
use crate::text::Span;
use crate::view::{stepping, textbook};
use crate::workspace::{Subject, View, Want};

type Evaluated<T = Reading> = Result<T, EvaluationError>;

impl Measure {
    /// Its value in the evaluator's workspace, which has to show `function`.
    pub(in crate::lesson) fn evaluate(
        &self,
        evaluator: &mut Evaluator,
        function: Option<&str>,
    ) -> Evaluated {
        evaluator.require(SelectableKind::Code, function)?;
        let reading = match &self.source {
            Source::Run(prediction) => of_run(evaluator, prediction),
            Source::RunAt(figure, query) => of_operations(evaluator, *figure, query),
            Source::Algorithm(moment, fact) => of_algorithm(evaluator, *moment, fact)?,
            Source::AlgorithmSteps => {
                Some(Reading::new(Value::One(algorithm(evaluator)?.2.to_string())))
            }
            Source::LoopVerdict(line) => verdict(evaluator, *line)?,
            Source::LoopCycles(line) => cycles(evaluator, *line)?,
        };
        reading.ok_or_else(|| EvaluationError::NoValue { measure: self.text.clone() })
    }
}

fn at_step(text: String, step: Step) -> Reading {
    Reading::new(Value::One(text)).shown_with(settings::INTERPRETER_STEP, step)
}

fn of_run(evaluator: &mut Evaluator, prediction: &stepping::Prediction) -> Option<Reading> {
    let (text, step) = evaluator.predict(prediction.clone())?;
    let candidates = match prediction {
        stepping::Prediction::NextBlock => evaluator.block_names(),
        stepping::Prediction::Result => {
            vec!["poison".into(), stepping::Prediction::UNDEFINED.into()]
        }
        _ => Vec::new(),
    };
    Some(Reading { candidates, ..at_step(text, step) })
}

fn of_operations(evaluator: &mut Evaluator, figure: Figure, query: &Query) -> Option<Reading> {
    let mut greatest: Option<(u32, Step, Span)> = None;
    for found in query.find(evaluator) {
        if let Selectable::Code(target) = found
            && let Some(span) = evaluator.span(target)
            && let Some((text, step)) = evaluator.predict(figure.of(span))
        {
            greatest = greatest.max(Some((text.parse().ok()?, step, span)));
        }
    }
    let (number, step, span) = greatest?;
    Some(Reading { selection: Some(span), ..at_step(number.to_string(), step) })
}

/// The algorithm that the settings name, the step on screen, and its last step.
fn algorithm(evaluator: &mut Evaluator) -> Evaluated<(textbook::Setup, u32, u32)> {
    let setup = settings::algorithm(evaluator.settings()).ok_or(EvaluationError::NoAlgorithm)?;
    let step = settings::algorithm_step(evaluator.settings());
    let shown = evaluator.ask(StepAlgorithm { setup, step, selected: None });
    shown.map(|it| (setup, it.step, it.last)).ok_or(EvaluationError::NoFunction)
}

fn of_algorithm(
    evaluator: &mut Evaluator,
    moment: Moment,
    fact: &textbook::Prediction,
) -> Evaluated<Option<Reading>> {
    let (setup, now, last) = algorithm(evaluator)?;
    let step = match moment {
        Moment::Now => now,
        Moment::Next => now + 1,
        Moment::Final => last,
    };
    let shown_at = if *fact == textbook::Prediction::Next { step + 1 } else { step };
    let predicted = evaluator.ask(Predict { setup, step, prediction: fact.clone() });
    Ok(predicted.filter(|_| shown_at <= last).map(|(textbook::Answer(members), candidates)| {
        let value = if fact.is_set() { Value::Set(members) } else { Value::One(members.concat()) };
        Reading { candidates, ..Reading::new(value) }.shown_with(settings::ALGORITHM_STEP, shown_at)
    }))
}

/// The subject of the loop that starts on a line, and its verdict.
fn source_loop(evaluator: &Evaluator, line: u32) -> Evaluated<Option<(Subject, String)>> {
    let report = evaluator.extra::<Report>(|want| matches!(want, Want::Advice(_)));
    let mut loops = report.ok_or(EvaluationError::NoReport)?.loops.into_iter();
    let found = loops.find(|it| it.answer.subject.position().is_some_and(|at| at.line == line));
    Ok(found.map(|it| (it.answer.subject, it.verdict.label())))
}

fn in_loops_view(value: Value, subject: &Subject) -> Reading {
    Reading { view: Some(View::Loops), ..Reading::new(value) }
        .shown_with(settings::LOOPS_SELECTED, subject)
}

fn verdict(evaluator: &Evaluator, line: u32) -> Evaluated<Option<Reading>> {
    let found = source_loop(evaluator, line)?;
    Ok(found.map(|(subject, label)| in_loops_view(Value::One(label), &subject)))
}

fn cycles(evaluator: &Evaluator, line: u32) -> Evaluated<Option<Reading>> {
    let Some((subject, _)) = source_loop(evaluator, line)? else { return Ok(None) };
    let wanted = settings::cost_cpu(evaluator.settings());
    let costs =
        evaluator.extra::<Costs>(|it| matches!(it, Want::Cost { cpu, .. } if cpu == wanted));
    let costs = costs.ok_or(EvaluationError::NoReport)?;
    let cycles = costs.of(&subject, None).and_then(LoopCost::per_element);
    Ok(cycles.map(|cycles| in_loops_view(Value::Estimate(cycles), &subject)))
}
