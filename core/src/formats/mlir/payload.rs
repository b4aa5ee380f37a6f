//! The regions that `linalg`'s named operations imply.
//!
//! `linalg.matmul` is written without a body, but has one: what it computes of one element of each
//! operand. That follows from the operation's name and its operands' element types. Where either
//! is not known, no region is made.
//!
//! Nothing of such a region is written, but places are spans. So its block and its operations each
//! have an empty span of their own, inside the name of the operation that implies them.

use super::lexer::{Cursor, MlirToken};
use super::parser::Parsed;
use super::syntax::{Aliases, Shaped, Syntax};
use crate::ir::meaning::Traits;
use crate::ir::{Name, Op, Value};
use crate::text::Span;

/// Gives each named operation in `root` its region.
pub fn complete(parsed: &mut Parsed, aliases: Aliases<'_>, root: Op) {
    let ir = &parsed.ir;
    let is_named = |&op: &Op| ir.regions(op).is_empty() && ir.op_name(op).starts_with("linalg.");
    for op in ir.pre_order(root).filter(is_named).collect::<Vec<_>>() {
        let syntax = Syntax::new(aliases.text, &parsed.ir, op);
        if let Some(payload) = Payload::of(syntax, aliases) {
            payload.attach(parsed, op, syntax.name().token.span);
        }
    }
}

/// The type of an operand's elements.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Element<'a> {
    Integer(u32),
    Index,
    /// With its width, and its name, since `f16` is not `bf16`.
    Float(u32, &'a str),
    Complex(&'a str),
}

impl<'a> Element<'a> {
    fn of(operand: Cursor<'a>, aliases: Aliases<'a>) -> Option<Self> {
        let operand = aliases.follow(operand);
        let shaped = ["tensor", "memref"].into_iter().find_map(|kind| Shaped::read(operand, kind));
        let written = shaped.map_or(operand, |shaped| aliases.follow(shaped.element)).skip_named();
        let width = |digits: &str| digits.split('E').next()?.parse().ok();
        Some(match written.trim_start_matches(['b', 't']).split_at_checked(1)? {
            ("i", "ndex") => Self::Index,
            ("i", digits) => Self::Integer(width(digits)?),
            ("f", digits) => Self::Float(width(digits)?, written),
            _ => written.starts_with("complex<").then_some(Self::Complex(written))?,
        })
    }

    /// The operation that makes a number of another type into one of this type.
    fn cast_from(self, from: Self, unsigned: bool) -> Option<&'static str> {
        let by_sign = match (from, self) {
            (Self::Integer(from), Self::Integer(to)) if from < to => ["arith.extsi", "arith.extui"],
            (Self::Integer(_), Self::Integer(_)) => ["arith.trunci"; 2],
            (Self::Index, Self::Integer(_)) => ["arith.index_cast"; 2],
            (Self::Float(..), Self::Integer(_)) => ["arith.fptosi", "arith.fptoui"],
            (Self::Integer(_), Self::Float(..)) => ["arith.sitofp", "arith.uitofp"],
            (Self::Float(from, _), Self::Float(to, _)) if from < to => ["arith.extf"; 2],
            (Self::Float(from, _), Self::Float(to, _)) if from > to => ["arith.truncf"; 2],
            _ => return None,
        };
        Some(by_sign[usize::from(unsigned)])
    }

    /// The operation that computes one of `linalg`'s functions of two such numbers.
    fn binary(self, function: &str) -> Option<&'static str> {
        let [integer, float, complex] = match function {
            "add" | "sum" if self == Self::Integer(1) => return Some("arith.ori"),
            "mul" if self == Self::Integer(1) => return Some("arith.andi"),
            "add" | "sum" => ["arith.addi", "arith.addf", "complex.add"],
            "sub" => ["arith.subi", "arith.subf", "complex.sub"],
            "mul" => ["arith.muli", "arith.mulf", "complex.mul"],
            "div" => ["arith.divsi", "arith.divf", "complex.div"],
            "div_unsigned" => ["arith.divui", "", ""],
            "max" | "max_signed" => ["arith.maxsi", "arith.maximumf", ""],
            "min" | "min_signed" => ["arith.minsi", "arith.minimumf", ""],
            "max_unsigned" => ["arith.maxui", "arith.maximumf", ""],
            "min_unsigned" => ["arith.minui", "arith.minimumf", ""],
            "powf" => ["", "math.powf", ""],
            _ => return None,
        };
        let name = match self {
            Self::Integer(_) => integer,
            Self::Float(..) => float,
            Self::Complex(_) => complex,
            Self::Index => "",
        };
        (!name.is_empty()).then_some(name)
    }
}

/// A value of a payload, by its number: the block's arguments come first, then each step's result.
type Slot = usize;

/// The one block of an implied region.
struct Payload<'a> {
    /// The type of each argument.
    arguments: Vec<Element<'a>>,
    /// How many of them are elements of `ins`.
    inputs: usize,
    /// Conversions take integers as unsigned.
    unsigned: bool,
    /// Each operation's name and operands.
    steps: Vec<(String, Vec<Slot>)>,
}

impl<'a> Payload<'a> {
    fn of(syntax: Syntax<'a>, aliases: Aliases<'a>) -> Option<Self> {
        let verb = syntax.name().written().strip_prefix("linalg.")?;
        let (inputs, outputs) = (syntax.types_in("ins"), syntax.types_in("outs"));
        if inputs.is_empty() || outputs.len() != 1 {
            return None;
        }
        let types = inputs.iter().chain(&outputs).map(|&operand| Element::of(operand, aliases));
        let mut payload = Self {
            arguments: types.collect::<Option<_>>()?,
            inputs: inputs.len(),
            unsigned: verb.ends_with("_unsigned") || syntax.has("cast_unsigned"),
            steps: Vec::new(),
        };
        let result = payload.compute(verb, syntax)?;
        payload.step("linalg.yield", &[result]);
        Some(payload)
    }

    /// Adds the steps of the operation that is named so, and gives what they come to.
    fn compute(&mut self, verb: &str, syntax: Syntax<'a>) -> Option<Slot> {
        let products = ["matmul", "matvec", "vecmat", "dot", "mmt4d", "contract", "conv_"];
        let is_product = products.iter().any(|sign| verb.contains(sign));
        let out = self.inputs;
        match (verb, self.inputs) {
            ("transpose" | "broadcast", 1) => Some(0),
            ("fill" | "copy", 1) => self.cast(0),
            ("reduce", 1) => Some(self.step(shorthand(syntax)?, &[out, 0])),
            ("map", inputs) => {
                self.arguments.truncate(inputs);
                Some(self.step(shorthand(syntax)?, &Vec::from_iter(0..inputs)))
            }
            ("elementwise", _) => {
                self.elementwise(syntax.attribute("kind")?.ahead().ahead().written())
            }
            (_, 2 | 4) if is_product => {
                let (left, right) = (self.factor(0)?, self.factor(1)?);
                let product = self.binary("mul", left, right)?;
                self.binary("add", out, product)
            }
            (_, 2) if let Some(pooling) = verb.strip_prefix("pooling_") => {
                let (_layout, function) = pooling.split_once('_')?;
                let element = self.cast(0)?;
                self.binary(function, out, element)
            }
            _ => self.elementwise(verb),
        }
    }

    fn elementwise(&mut self, function: &str) -> Option<Slot> {
        Some(match (function, self.inputs) {
            ("exp" | "log" | "ceil" | "floor" | "round" | "sqrt" | "rsqrt" | "tanh" | "erf", 1) => {
                self.step(&format!("math.{function}"), &[0])
            }
            ("abs", 1) => self.step("math.absf", &[0]),
            ("negf", 1) => self.step("arith.negf", &[0]),
            ("square", 1) => self.step("arith.mulf", &[0, 0]),
            ("reciprocal", 1) => {
                let one = self.step("arith.constant", &[]);
                self.step("arith.divf", &[one, 0])
            }
            ("select", 3) => self.step("arith.select", &[0, 1, 2]),
            (_, 2) => self.binary(function, 0, 1)?,
            _ => return None,
        })
    }

    /// One side of a product. A quantised one is less its zero point, which is two operands on.
    fn factor(&mut self, side: Slot) -> Option<Slot> {
        let element = self.cast(side)?;
        if self.inputs == 2 {
            return Some(element);
        }
        let zero_point = self.cast(side + 2)?;
        self.binary("sub", element, zero_point)
    }

    /// An argument, in the type of the output.
    fn cast(&mut self, argument: Slot) -> Option<Slot> {
        match (self.arguments[argument], self.arguments[self.inputs]) {
            (from, to) if from == to => Some(argument),
            (from, to) => Some(self.step(to.cast_from(from, self.unsigned)?, &[argument])),
        }
    }

    fn binary(&mut self, function: &str, left: Slot, right: Slot) -> Option<Slot> {
        Some(self.step(self.arguments[self.inputs].binary(function)?, &[left, right]))
    }

    fn step(&mut self, name: &str, operands: &[Slot]) -> Slot {
        self.steps.push((name.to_owned(), operands.to_vec()));
        self.arguments.len() + self.steps.len() - 1
    }

    /// Makes it the region of `owner`, whose name is written at `name`.
    fn attach(self, Parsed { ir, traits, .. }: &mut Parsed, owner: Op, name: Span) {
        let empty = |at| Span { start: at, end: at };
        let region = ir.add_region(owner);
        ir.set_region_span(region, empty(ir.op_span(owner).end));
        let block = ir.new_block(Name::Implied("body".into()), empty(name.start + 1));
        ir.place_block(block, region, None);

        let mut values: Vec<Value> = Vec::new();
        for slot in 0..self.arguments.len() {
            let name = if slot < self.inputs { format!("%in{slot}") } else { "%out".to_owned() };
            values.push(ir.new_value(Name::Implied(name.into())));
            ir.add_argument(block, values[slot]);
        }
        let last = self.steps.len() - 1;
        for (number, (step, operands)) in self.steps.into_iter().enumerate() {
            let op = ir.new_op(step, empty(name.start + 2 + number as u32));
            ir.place_op(op, block, None);
            operands.into_iter().for_each(|slot| ir.add_operand(op, values[slot]));
            traits[op] = Traits::IMPLICIT;
            if number == last {
                traits[op] |= Traits::TERMINATOR;
            } else {
                let result = ir.new_value(Name::Implied(format!("%v{number}").into()));
                ir.add_result(op, result);
                values.push(result);
            }
        }
    }
}

/// The operation in `linalg.map { arith.addf }`.
fn shorthand(syntax: Syntax<'_>) -> Option<&str> {
    let mut at = syntax.name().ahead();
    (at.eat(b'{') && at.kind() == MlirToken::Word).then(|| at.written())
}
