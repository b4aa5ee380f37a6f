//! A verdict for each loop from one compile, with no syntax tree and no analysis of our own.
//!
//! The optimiser's remarks give the verdicts. The module that it put out adds the loops that it
//! said nothing of, the functions, and how much work each loop does.

use std::collections::BTreeMap;

use cutaway_core::advice::{Definition, Sentence, Survey, SurveyedLoop, Verdict};
use cutaway_core::formats;
use cutaway_core::heat::{Estimates, Frequencies};
use cutaway_core::ir::SourcePosition;
use cutaway_core::view::heat::{self, LoopLines};
use cutaway_core::view::names::short_name;
use cutaway_core::workspace::{Language, Position};

use crate::loops::{self, VECTORISER};
use crate::names::callee_name;
use crate::program::{IrFunction, IrLoop, Program};
use crate::remarks::{self, Record};
use crate::sources::Sources;

/// The passes whose remarks a survey needs.
pub const PASSES: &[&str] = &["loop-delete", "loop-idiom", "loop-unroll", VECTORISER];

/// What the tools said of a unit.
pub struct Outputs<'a> {
    /// The optimised IR, with line tables.
    pub module: &'a str,
    /// The optimisation record of the [`PASSES`].
    pub remarks: &'a str,
    /// What `opt`'s `print<block-freq>` says of the module.
    pub frequencies: &'a str,
}

/// What the project calls the file at a compiler's path, unless that is a library's.
pub type Naming<'a> = &'a dyn Fn(&str) -> Option<String>;

struct Surveyor<'a> {
    name: Naming<'a>,
    functions: Vec<Definition>,
    loops: BTreeMap<Position, SurveyedLoop>,
    /// Whether the vectoriser has run.
    has_verdicts: bool,
}

pub fn read(outputs: &Outputs, name: Naming) -> Survey {
    let program = Program::read(outputs.module, &Sources::new(Language::C, &[]));
    let functions = definitions(outputs.module, &program, name);
    let records = remarks::read(outputs.remarks);
    let has_verdicts = records.iter().any(|record| record.pass == VECTORISER);
    let mut surveyor = Surveyor { name, functions, loops: BTreeMap::new(), has_verdicts };
    surveyor.add_judged(&records);
    surveyor.add_vanished(&records);
    let estimates = Estimates::read(outputs.frequencies);
    for function in &program.functions {
        let own = estimates.of(&function.symbol, &function.function).unwrap_or_default();
        for ir_loop in function.loops() {
            surveyor.add_machine_loop(ir_loop, weight(ir_loop, &own));
        }
    }
    let (functions, loops) = (surveyor.functions, surveyor.loops.into_values().collect());
    let mut survey = Survey { functions, loops, footprints: Vec::new() };
    let loops = LoopLines::of_survey(&survey);
    for IrFunction { symbol, function, notes, .. } in &program.functions {
        let mut footprint = heat::footprint(symbol, function, notes, &estimates, &loops);
        let mut is_own = false;
        for part in &mut footprint.parts {
            if let Some(file) = name(&part.file) {
                (part.file, is_own) = (file, true);
            }
        }
        survey.footprints.extend(is_own.then_some(footprint));
    }
    survey
}

impl Surveyor<'_> {
    /// The innermost loops that reached the vectoriser.
    fn add_judged(&mut self, records: &[Record]) {
        let said = Vec::from_iter(records.iter().filter(|record| record.pass == VECTORISER));
        for group in said.split_inclusive(|record| loops::is_verdict(record)) {
            let Some((&last, causes)) = group.split_last() else { continue };
            if last.name == "Vectorized" {
                let (width, scalable) = loops::width(last);
                let verdict = Verdict::wide(width, scalable);
                self.add_remarked(last, verdict, summary(last));
            } else {
                // LLVM says this first of most loops, whatever else is wrong with them.
                let cause =
                    causes.iter().min_by_key(|it| it.name == "NonReductionValueUsedOutsideLoop");
                self.add_remarked(last, Verdict::Scalar, summary(cause.unwrap_or(&last)));
            }
        }
    }

    /// Those that a pass has taken away.
    fn add_vanished(&mut self, records: &[Record]) {
        for (place, record) in records.iter().enumerate().filter(|it| it.1.kind == "Passed") {
            if record.name == "FullyUnrolled" {
                self.add_remarked(record, Verdict::Unrolled, summary(record));
            } else if record.pass == "loop-delete" {
                // A loop that has become a call is deleted by the very next pass.
                let before = records[..place].last().filter(|it| it.function == record.function);
                match before.and_then(|idiom| idiom.get("NewFunction")).map(callee_name) {
                    Some(callee) => {
                        let summary = format!("Replaced by {callee}");
                        self.add_remarked(record, Verdict::Call(callee), summary);
                    }
                    None => self.add_remarked(record, Verdict::Removed, summary(record)),
                }
            }
        }
    }

    fn add_remarked(&mut self, record: &Record, verdict: Verdict, summary: String) {
        let place = record.location.as_ref();
        if let Some(position) = place.and_then(|at| self.position(&at.file, at.line, at.column)) {
            self.add(position, &record.function, verdict, summary);
        }
    }

    fn add(&mut self, position: Position, symbol: &str, verdict: Verdict, summary: String) {
        let around = self.function_at(&position);
        let function = around.map_or_else(|| short_name(symbol).into(), |it| it.name.clone());
        let (last_line, key) = (position.line, position.clone());
        let copy = SurveyedLoop { position, last_line, function, verdict, summary, weight: 0 };
        self.loops.entry(key).and_modify(|known| known.merge(&copy)).or_insert(copy);
    }

    /// Gives a loop of the output to the source's loop that it is a copy of.
    fn add_machine_loop(&mut self, ir_loop: IrLoop, weight: u64) {
        let Some(start) = loops::start(ir_loop).first().and_then(|at| self.locate(at)) else {
            return;
        };
        let function = ir_loop.function;
        let is_recorded = ir_loop
            .latches()
            .any(|latch| function.notes.loops.get(&latch).is_some_and(|it| !it.start.is_empty()));
        let known = match self.loops.contains_key(&start) {
            true => Some(start.clone()),
            false if is_recorded || !ir_loop.is_innermost() => None,
            false => self.origin_of(ir_loop, &start),
        };
        // The vectoriser has judged such a loop too, at a place that cannot be told from here.
        if known.is_none() && !is_recorded && ir_loop.is_innermost() && self.has_verdicts {
            return;
        }
        let position = known.clone().unwrap_or(start);
        let stacks = ir_loop.ops().flat_map(|op| function.stack(op));
        let lines = stacks.filter_map(|at| self.locate(at)).filter(|at| at.file == position.file);
        let end = self.function_at(&position).map_or(0, |function| function.last_line);
        let last_line = lines.map(|at| at.line).filter(|&line| line <= end).max().unwrap_or(0);
        if known.is_none() {
            let (verdict, summary) = match ir_loop.is_innermost() {
                true => (Verdict::Scalar, "The vectoriser did not consider it"),
                false => (Verdict::Outer, "It holds another loop"),
            };
            self.add(position.clone(), &function.symbol, verdict, summary.into());
        }
        if let Some(surveyed) = self.loops.get_mut(&position) {
            surveyed.weight = surveyed.weight.saturating_add(weight);
            surveyed.last_line = surveyed.last_line.max(last_line);
        }
    }

    /// The source's loop for a copy that has lost its start: one on a line that it has code of, or
    /// else the last before it in its function.
    fn origin_of(&self, ir_loop: IrLoop, start: &Position) -> Option<Position> {
        let places =
            ir_loop.ops().filter_map(|op| self.locate(ir_loop.function.stack(op).first()?));
        let mut places = [start.clone()].into_iter().chain(places);
        places.find_map(|place| self.on_line_of(&place)).or_else(|| {
            let ((before, _), function) =
                (self.loops.range(..start).next_back()?, self.function_at(start)?);
            (before.file == function.file && before.line >= function.line).then(|| before.clone())
        })
    }

    fn on_line_of(&self, place: &Position) -> Option<Position> {
        let (next, _) = self.loops.range(Position { column: 0, ..place.clone() }..).next()?;
        (next.file == place.file && next.line == place.line).then(|| next.clone())
    }

    /// The innermost function around a place.
    fn function_at(&self, place: &Position) -> Option<&Definition> {
        let is_around = |it: &&Definition| {
            (it.line..=it.last_line).contains(&place.line) && it.file == place.file
        };
        self.functions.iter().filter(is_around).max_by_key(|function| function.line)
    }

    fn locate(&self, at: &SourcePosition) -> Option<Position> {
        self.position(&at.file, at.line, at.column)
    }

    fn position(&self, path: &str, line: u32, column: u32) -> Option<Position> {
        Some(Position { file: (self.name)(path).filter(|_| line > 0)?, line, column })
    }
}

/// The first sentence of a remark, without the words that repeat the verdict.
fn summary(record: &Record) -> String {
    let message = record.message();
    let reason = message.trim_start_matches("loop not vectorized: ").split(". ").next();
    Sentence::from(reason.unwrap_or_default().trim_end_matches('.')).capitalized().to_string()
}

/// The project's functions that have a body, and those that are left only inside others.
fn definitions(module: &str, program: &Program, name: Naming) -> Vec<Definition> {
    let Ok(module) = formats::open(module.into()) else { return Vec::new() };
    let symbols = module.symbols();
    let mut all = Vec::new();
    for (index, symbol) in symbols.iter().enumerate() {
        let Some(start) = module.defined_at(index).filter(|at| at.line > 0) else { continue };
        let (Some(file), Some(function)) = (name(&start.file), program.function(&symbol.name))
        else {
            continue;
        };
        let own = function.ops().filter_map(|op| function.stack(op).last());
        let last_line = own.filter(|at| at.file == start.file).map(|at| at.line).max();
        all.push(Definition {
            name: short_name(&symbol.name).into(),
            host: symbol.name.clone(),
            file,
            line: start.line,
            last_line: last_line.unwrap_or(0).max(start.line),
        });
    }
    for inlined in module.inlined() {
        if let (Some(file), Some(&host)) = (name(&inlined.file), inlined.hosts.first()) {
            let (line, last_line) = inlined.lines.into_inner();
            let host = symbols[host].name.clone();
            all.push(Definition { name: inlined.name, host, file, line, last_line });
        }
    }
    all
}

/// How many operations a loop runs outside its inner loops, in one call of its function.
fn weight(ir_loop: IrLoop, frequencies: &Frequencies) -> u64 {
    let function = ir_loop.function;
    let own =
        ir_loop.ops().filter(|&op| function.loop_of(op).is_some_and(|it| it.id == ir_loop.id));
    let runs = own.filter_map(|op| frequencies.blocks.get(&function.ir().block_of(op)?));
    runs.sum::<f64>().ceil() as u64
}
