//! What is known of the index and of the length that a check compares.
//!
//! The optimiser rewrites comparisons: `i < n` becomes `i != n` in a loop, and `i + 1 < 8` becomes
//! `i < 7`. So a side is described only where its value in the IR is certain.

use cutaway_core::advice::Sentence;
use cutaway_core::formats::llvm::scev::{Evolution, Scev};
use cutaway_core::ir::meaning::{Arithmetic, Cast, Effect, Origin, Predicate, Shape};
use cutaway_core::ir::{Definition, Value};
use cutaway_core::sentence;
use rustc_hash::FxHashMap;

use super::access::Access;
use super::guard::{Failure, Guard, is_failure, taken_if};
use crate::names::Names;
use crate::program::IrLoop;

/// How many dominating blocks are searched for conditions, and how many values for a side's inputs.
const MAX_STEPS: usize = 24;

/// The most earlier conditions that are listed.
const MAX_CONDITIONS: usize = 3;

/// What scalar evolution says of a function.
pub struct Formulas<'a> {
    evolution: &'a Evolution,
    by_name: FxHashMap<&'a str, &'a Scev>,
}

impl<'a> Formulas<'a> {
    pub fn new(evolution: &'a Evolution) -> Self {
        let known = evolution.values.iter().filter_map(|(name, it)| Some((&**name, it.as_ref()?)));
        Self { evolution, by_name: known.collect() }
    }
}

pub struct Sides<'a> {
    pub guard: Guard<'a>,
    pub access: Access<'a>,
    pub names: Names<'a>,
    pub formulas: Option<&'a Formulas<'a>>,
}

impl<'a> Sides<'a> {
    /// A paragraph on the sides, and on the conditions that are known to hold of them.
    pub fn describe(&self) -> Option<Sentence> {
        let sides = self.values();
        let each = sides.iter().filter_map(|(value, words)| {
            Some(sentence![Sentence::code(words), " ", self.side(*value)?, "."])
        });
        let mut sentences = Vec::from_iter(each);
        let conditions = self.conditions(&sides);
        if !conditions.is_empty() {
            sentences.push(sentence!["Earlier tests establish ", Sentence::list(conditions), "."]);
        } else if sides.first().is_some_and(|(value, it)| self.is_unbounded_index(*value, it)) {
            sentences.push("So the index can be anything, as far as the compiler knows.".into());
        }
        sentences.into_iter().reduce(|before, next| sentence![before, " ", next])
    }

    fn is_unbounded_index(&self, value: Value, words: &str) -> bool {
        let function = self.guard.function;
        let read =
            function.ir().defining_op(value).filter(|&it| function.ir().op_name(it) == "load");
        let is_free = read.is_some_and(|it| !function.code().op_text(it).contains("!range"));
        is_free && words == self.access.index.one_line()
    }

    /// Each side whose value is certain, with its text.
    fn values(&self) -> Vec<(Value, String)> {
        let Self { guard, access, .. } = *self;
        if let Some(ends) = access.ends() {
            let is_plain = guard.failure == Failure::Range
                && access.index.name() == ".."
                && guard.argument(3).is_some();
            let words = ends.map(|end| end.map(|it| it.one_line()));
            let words = words.into_iter().chain([Some(access.length())]);
            let given = words.enumerate().filter_map(|(at, it)| Some((guard.argument(at)?, it?)));
            return given
                .filter(|(value, _)| is_plain && self.constant(*value).is_none())
                .collect();
        }
        let (index, length) = self.index_and_length().unwrap_or_default();
        let index = index.filter(|&it| access.literal().is_none() && self.constant(it).is_none());
        let index = index.map(|it| (it, access.index.one_line()));
        index.into_iter().chain(length.map(|it| (it, access.length()))).collect()
    }

    fn index_and_length(&self) -> Option<(Option<Value>, Option<Value>)> {
        let guard = self.guard;
        let given = match guard.failure {
            Failure::Index => guard.argument(0).zip(guard.argument(1)),
            Failure::OutOfRange => guard.argument(1).zip(guard.argument(2)),
            _ => None,
        };
        let is_literal = self.access.literal().is_some();
        let Some((predicate, left, right)) = guard.passes_if() else {
            let selector = guard.function.ir().operands(guard.branch).next();
            let is_switch = guard.function.ir().op_name(guard.branch) == "switch";
            return Some((None, selector.filter(|_| is_switch && is_literal)));
        };
        let is_swapped = match (predicate.less, predicate.greater) {
            (true, true) if is_literal => self.constant(right).is_some(),
            (true, true) => self.varies(right),
            (_, greater) => greater,
        };
        let (low, high) = if is_swapped { (right, left) } else { (left, right) };
        let is_inequality = predicate.less && predicate.greater;
        match given {
            // `0 < v.size()` becomes a comparison of the vector's two ends.
            _ if matches!(guard.function.code().meaning.shapes[high], Shape::Pointer(_)) => None,
            _ if is_literal => Some((None, self.constant(high).is_none().then_some(high))),
            // Where the two are equal, the call may be given either for both.
            Some((_, length)) if is_inequality => {
                let is_index = self.varies(low) && self.is_same(high, length);
                Some((is_index.then_some(low), is_index.then_some(length)))
            }
            Some((index, length)) if self.is_same(index, length) => {
                Some((None, self.is_same(high, length).then_some(length)))
            }
            Some((index, length)) => {
                let is_compared = [index, self.unconverted(index)].contains(&low);
                Some((is_compared.then_some(index), Some(length)))
            }
            // A check that was moved out of a loop is about the index's last value.
            None => {
                let is_named = self.names.value(low) == Some(self.access.index.one_line());
                let is_as_written =
                    !is_inequality && self.varies(low) && self.constant(high).is_none();
                let length = self.constant(high).is_none() && !is_inequality;
                Some(((is_named || is_as_written).then_some(low), length.then_some(high)))
            }
        }
    }

    fn origin(&self, value: Value) -> &'a Origin {
        self.guard.function.body().origin(value)
    }

    fn constant(&self, value: Value) -> Option<i128> {
        if let Origin::Integer(number) = *self.origin(value) { Some(number) } else { None }
    }

    fn is_same(&self, a: Value, b: Value) -> bool {
        a == b || self.constant(a).is_some_and(|it| self.constant(b) == Some(it))
    }

    fn unconverted(&self, value: Value) -> Value {
        if let Origin::Cast(_, from) = *self.origin(value) { from } else { value }
    }

    fn ir_loop(&self) -> Option<IrLoop<'a>> {
        self.guard.function.loop_of(self.guard.branch)
    }

    fn varies(&self, value: Value) -> bool {
        self.ir_loop().is_some_and(|it| it.definition(value).is_some())
    }

    /// What follows a side's name in a sentence.
    fn side(&self, value: Value) -> Option<Sentence> {
        if let Some(number) = self.constant(value) {
            return Some(format!("is {number}").into());
        }
        let source = self.progression(value).or_else(|| self.source(value));
        match (source, self.greatest(value)) {
            (Some(source), Some(most)) => {
                Some(sentence![source, format!(", and is at most {most}")])
            }
            (None, Some(most)) => Some(format!("is at most {most}").into()),
            (source, None) => source,
        }
    }

    /// How a value moves in the loop, and how far the loop's own test lets it go.
    fn progression(&self, value: Value) -> Option<Sentence> {
        let (function, ir_loop, formulas) = (self.guard.function, self.ir_loop()?, self.formulas?);
        let formula = formulas.by_name.get(function.code().value_name(value))?;
        let (start, &Scev::Constant(step)) = formula.affine(ir_loop.name())? else { return None };
        let written = |formula: &Scev| {
            let name = |leaf: &Scev| match leaf {
                Scev::Value(name) => self.names.value(function.value(name)?),
                _ => None,
            };
            formula.written(&name).map(Sentence::code)
        };
        let last = || {
            let [latch] = Vec::from_iter(ir_loop.latches())[..] else { return None };
            let block = function.ir().block_of(latch)?;
            if function.ir().successors(block).any(|next| is_failure(function, next)) {
                return None;
            }
            let exits = &formulas.evolution.counts(ir_loop.name())?.exits;
            let exit = exits.iter().find(|it| it.0 == function.code().block_name(block))?;
            written(&start.plus(step, exit.1.as_ref()?)?)
        };
        let way = if step < 0 { "down" } else { "up" };
        Some(sentence![
            format!("goes {way} by {} in each iteration", step.unsigned_abs()),
            written(start).map(|it| sentence![", from ", it]).unwrap_or_default(),
            last().map(|it| sentence![", as far as ", it]).unwrap_or_default(),
        ])
    }

    /// Where a value comes from.
    fn source(&self, value: Value) -> Option<Sentence> {
        let (function, inputs) = (self.guard.function, self.inputs(value)?);
        let effect = |it| Some(function.body().effect(function.ir().defining_op(it)?));
        let is_read = |it| matches!(effect(it), Some(Effect::Load(_)));
        let is_given = |it| matches!(function.ir().definition(it), Definition::Argument(_));
        let is_itself = inputs == [self.unconverted(value)];
        let words = if inputs.iter().all(|&it| is_given(it)) {
            if is_itself {
                "comes from the caller"
            } else {
                "is computed from what the caller passes"
            }
        } else if inputs.iter().any(|&it| is_read(it) && self.varies(it)) {
            match is_itself {
                true => "is read from memory in each iteration",
                false => "is computed from what each iteration reads from memory",
            }
        } else if inputs.iter().any(|&it| is_read(it)) {
            if is_itself { "is read from memory" } else { "is computed from what is in memory" }
        } else if inputs.iter().any(|&it| effect(it).is_some_and(|it| it.call().is_some())) {
            "depends on the result of a call"
        } else if self.varies(value) {
            "changes from one iteration to the next"
        } else {
            "depends on the path that leads here"
        };
        Some(words.into())
    }

    /// The values that one is computed from by arithmetic, unless they are too many.
    fn inputs(&self, value: Value) -> Option<Vec<Value>> {
        let (mut inputs, mut pending) = (Vec::new(), vec![value]);
        for _ in 0..MAX_STEPS {
            let Some(value) = pending.pop() else {
                return Some(inputs).filter(|it| !it.is_empty());
            };
            match *self.origin(value) {
                Origin::Integer(_) => {}
                Origin::Cast(_, from) | Origin::Copy(from) => pending.push(from),
                Origin::Arithmetic(_, a, b, _) => pending.extend([a, b]),
                _ => inputs.push(value),
            }
        }
        None
    }

    /// The bound that a narrow type, a mask or a remainder puts on a value.
    fn greatest(&self, value: Value) -> Option<i128> {
        let shapes = &self.guard.function.code().meaning.shapes;
        let constant = |it| self.constant(it).filter(|&number| number > 0);
        match *self.origin(value) {
            Origin::Cast(Cast::ZeroExtend { .. }, from) => match shapes[from] {
                Shape::Integer(bits @ ..=16) => self.greatest(from).or(Some((1 << bits) - 1)),
                _ => self.greatest(from),
            },
            Origin::Arithmetic(Arithmetic::And | Arithmetic::MinUnsigned, _, by, _) => constant(by),
            Origin::Arithmetic(Arithmetic::RemainderUnsigned, _, by, _) => Some(constant(by)? - 1),
            _ => None,
        }
    }

    /// The comparisons of either side that every path to the check has passed.
    fn conditions(&self, sides: &[(Value, String)]) -> Vec<Sentence> {
        let (function, ir) = (self.guard.function, self.guard.function.ir());
        let own = |value| sides.iter().find(|it| it.0 == value).map(|it| it.1.clone());
        let words = |value| {
            let number = self.constant(value).filter(|&it| it >= 0).map(|it| it.to_string());
            number.or(own(value)).or_else(|| self.names.value(value))
        };
        let is_variable = |value| self.constant(value).is_none() && own(value).is_some();
        let first = ir.block_of(self.guard.branch).and_then(|block| function.cfg.node(block));
        let above = std::iter::successors(first, |&node| function.cfg.dominators().parent(node));
        let conditions = above.take(MAX_STEPS).filter_map(|node| {
            let mut edges = ir.edges_into(function.cfg.block(node));
            let only = edges.next().filter(|_| edges.next().is_none())?;
            let (predicate, left, right) = taken_if(function, only)?;
            if !is_variable(left) && !is_variable(right) {
                return None;
            }
            let (left, right) = (words(left)?, words(right)?);
            (left != right).then(|| Sentence::code(format!("{left} {} {right}", symbol(predicate))))
        });
        conditions.take(MAX_CONDITIONS).collect()
    }
}

fn symbol(Predicate { less, equal, greater, .. }: Predicate) -> &'static str {
    match (less, equal, greater) {
        (true, _, true) => "!=",
        (true, false, false) => "<",
        (true, true, false) => "<=",
        (false, false, true) => ">",
        (false, true, true) => ">=",
        (false, _, false) => "==",
    }
}
