//! The calls of a module, by their places in the user's files.

use std::collections::BTreeMap;

use cutaway_core::ir::{Op, Value};

use crate::program::{IrFunction, Program};
use crate::sources::Point;
use crate::trial::Trial;

/// One copy of a call.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub function: &'a IrFunction,
    pub op: Op,
}

impl<'a> Call<'a> {
    pub fn symbol(self) -> Option<&'a str> {
        self.function.callee(self.op)
    }

    /// The value that an indirect call jumps to.
    pub fn pointer(self) -> Option<Value> {
        let callee = self.function.body().effect(self.op).call()?.callee?;
        Some(callee).filter(|&it| self.function.code().value_name(it).starts_with('%'))
    }

    /// Whether it comes from the code of a library, which was inlined at its place.
    pub fn is_in_library(self) -> bool {
        self.function.frame(self.op).is_some_and(|frame| frame.is_call)
    }
}

pub fn by_place<'a>(
    program: &'a Program,
    is_wanted: impl Fn(Call<'a>) -> bool,
) -> BTreeMap<Point, Vec<Call<'a>>> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for function in &program.functions {
        for call in function.ops().map(|op| Call { function, op }).filter(|&it| is_wanted(it)) {
            if let Some(frame) = function.frame(call.op) {
                places.entry(frame.point).or_default().push(call);
            }
        }
    }
    places
}

/// What an edited unit has at a place that had a call.
pub struct Remains<'a> {
    pub point: Point,
    /// The calls whose own place it is.
    pub calls: Vec<Call<'a>>,
    /// Whether some code was inlined there.
    pub has_inlined_code: bool,
}

impl<'a> Remains<'a> {
    pub fn at(point: Point, trial: &'a Trial) -> Self {
        let point = trial.moved(point);
        let (mut calls, mut has_inlined_code) = (Vec::new(), false);
        for (function, op) in trial.output().ops_in(point.into()) {
            has_inlined_code |=
                function.frames(op).iter().any(|it| it.point == point && it.is_call);
            let is_own = function.frame(op).is_some_and(|frame| frame.point == point);
            if is_own && function.body().effect(op).call().is_some() {
                calls.push(Call { function, op });
            }
        }
        Self { point, calls, has_inlined_code }
    }
}

/// Whether the inliner says that it inlined a call at this place of an edited unit.
pub fn was_inlined(point: Point, trial: &Trial) -> bool {
    let inlined = trial.records.iter().filter(|it| it.pass == "inline" && it.kind == "Passed");
    inlined
        .filter_map(|it| trial.sources.locate_remark(it.location.as_ref()?))
        .any(|it| it == point)
}
