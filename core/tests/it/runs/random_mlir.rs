//! MLIR functions that are dense with accesses to a few elements, by many routes.

use std::fmt::Write;
use std::ops::Range;

use super::Dice;

const PARAMETERS: &str = "%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1";
const FLAT: &str = "memref<64xi32>";
const VIEW: &str = "memref<16xi32, strided<[1], offset: 2>>";
const SPREAD: &str = "memref<16xi32, strided<[2]>>";
const SQUARE: &str = "memref<8x8xi32>";
const ANY_SHAPE: &str = "memref<?x?xi32>";

/// A module with a function for each seed.
pub fn module(seeds: Range<u64>) -> String {
    let mut text = format!(
        "memref.global @global : {FLAT} = dense<0>
memref.global constant @table : memref<8xindex> = dense<[2, 0, 0, 3, 1, 1, 2, 0]>\n"
    );
    for seed in seeds {
        let mut writer = Writer { dice: Dice(seed), text: String::new(), values: 0 };
        let scope = Scope {
            small: ["%c0", "%c1", "%c2", "%c3"].map(String::from).into(),
            flat: ["%A", "%B", "%L", "%L", "%G"].map(String::from).into(),
        };
        writer.block(scope, 14, 0);
        writeln!(
            text,
            "func.func @f{seed}({PARAMETERS}) {{
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c3 = arith.constant 3 : index
%v = arith.constant 7 : i32
%w = arith.constant dense<7> : vector<2xi32>
%T = memref.get_global @table : memref<8xindex>
%G = memref.get_global @global : {FLAT}
%L = memref.alloca() : {FLAT}
%V = memref.subview %L[2] [16] [1] : {FLAT} to {VIEW}
%S = memref.subview %L[0] [16] [2] : {FLAT} to {SPREAD}
%M = memref.expand_shape %L [[0, 1]] output_shape [8, 8] : {FLAT} into {SQUARE}
%D = memref.cast %M : {SQUARE} to {ANY_SHAPE}
{}return
}}",
            writer.text
        )
        .unwrap();
    }
    text
}

/// The values that an operation may use.
#[derive(Clone)]
struct Scope {
    /// Indices below 4.
    small: Vec<String>,
    /// Memrefs of the type [`FLAT`].
    flat: Vec<String>,
}

struct Writer {
    dice: Dice,
    text: String,
    values: usize,
}

impl Writer {
    fn line(&mut self, line: &str) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn name(&mut self) -> String {
        self.values += 1;
        format!("%x{}", self.values)
    }

    fn define(&mut self, operation: &str) -> String {
        let name = self.name();
        self.line(&format!("{name} = {operation}"));
        name
    }

    /// One of the values, more likely a late one.
    fn recent(&mut self, values: &[String]) -> String {
        values[self.dice.below(values.len()).max(self.dice.below(values.len()))].clone()
    }

    /// An index below 7.
    fn index(&mut self, scope: &Scope) -> String {
        let (a, b) = (self.recent(&scope.small), self.dice.pick(&scope.small));
        match self.dice.below(6) {
            0 => self.define(&format!("arith.addi {a}, {b} : index")),
            1 => self.define(&format!("affine.apply affine_map<(i, j) -> (i - j + 3)>({a}, {b})")),
            _ => a,
        }
    }

    /// An element, and the type of its memref.
    fn element(&mut self, scope: &Scope) -> (String, &'static str) {
        let (i, j) = (self.index(scope), self.dice.pick(&scope.small));
        match self.dice.below(9) {
            0 => (format!("%V[{i}]"), VIEW),
            1 => (format!("%S[{i}]"), SPREAD),
            2 => (format!("%M[{j}, {i}]"), SQUARE),
            3 => (format!("%D[{j}, {i}]"), ANY_SHAPE),
            _ => (format!("{}[{i}]", self.recent(&scope.flat)), FLAT),
        }
    }

    fn access(&mut self, scope: &Scope) {
        let (element, ty) = self.element(scope);
        let is_vector = ty != SPREAD && self.dice.below(5) == 0;
        let map = match self.dice.below(2) {
            0 if ty == SQUARE => ", permutation_map = affine_map<(i, ii) -> (i)>",
            _ => "",
        };
        let attributes = format!("{{in_bounds = [true]{map}}}");
        match (self.dice.below(2) == 0, is_vector) {
            (true, false) => _ = self.define(&format!("memref.load {element} : {ty}")),
            (true, true) => {
                self.define(&format!(
                    "vector.transfer_read {element}, %v {attributes} : {ty}, vector<2xi32>"
                ));
            }
            (false, false) => self.line(&format!("memref.store %v, {element} : {ty}")),
            (false, true) => {
                self.line(&format!(
                    "vector.transfer_write %w, {element} {attributes} : vector<2xi32>, {ty}"
                ));
            }
        }
    }

    /// Writes some operations, and gives the values that are in sight after them.
    fn block(&mut self, mut scope: Scope, length: usize, depth: usize) -> Scope {
        for _ in 0..length {
            match self.dice.below(if depth < 3 { 20 } else { 15 }) {
                0 | 1 => {
                    let index = self.index(&scope);
                    scope
                        .small
                        .push(self.define(&format!("memref.load %T[{index}] : memref<8xindex>")));
                }
                2 => {
                    let (test, a) = (self.test(&scope), self.dice.pick(&scope.flat));
                    let b = self.dice.pick(&scope.flat);
                    scope
                        .flat
                        .push(self.define(&format!("arith.select {test}, {a}, {b} : {FLAT}")));
                }
                3 if self.dice.below(4) == 0 => {
                    self.line(&format!("linalg.fill ins(%v : i32) outs(%V : {VIEW})"));
                }
                15 | 16 => self.conditional(&mut scope, depth),
                17.. => self.repetition(&mut scope, depth),
                _ => self.access(&scope),
            }
        }
        scope
    }

    fn test(&mut self, scope: &Scope) -> String {
        let (a, b) = (self.recent(&scope.small), self.dice.pick(&scope.small));
        if a == b {
            "%c".to_owned()
        } else {
            self.define(&format!("arith.cmpi ule, {a}, {b} : index"))
        }
    }

    /// A region that yields an index and two memrefs.
    fn region(&mut self, scope: Scope, depth: usize) {
        let length = self.dice.below(6);
        let end = self.block(scope, length, depth + 1);
        let [index, a, b] = [&end.small, &end.flat, &end.flat].map(|values| self.recent(values));
        self.line(&format!("scf.yield {index}, {a}, {b} : index, {FLAT}, {FLAT}"));
    }

    fn conditional(&mut self, scope: &mut Scope, depth: usize) {
        let (test, name) = (self.test(scope), self.name());
        self.line(&format!("{name}:3 = scf.if {test} -> (index, {FLAT}, {FLAT}) {{"));
        self.region(scope.clone(), depth);
        self.line("} else {");
        self.region(scope.clone(), depth);
        self.close(scope, &name);
    }

    fn repetition(&mut self, scope: &mut Scope, depth: usize) {
        let [name, counter, index, a, b] = std::array::from_fn(|_| self.name());
        let first = [&scope.small, &scope.flat, &scope.flat].map(|values| self.dice.pick(values));
        let [start, end, step] =
            [["%c0", "%c0", "%c1"], ["%n", "%n", "%c3"], ["%c1", "%c1", "%c2"]]
                .map(|options| self.dice.pick(&options));
        self.line(&format!(
            "{name}:3 = scf.for {counter} = {start} to {end} step {step} \
             iter_args({index} = {}, {a} = {}, {b} = {}) -> (index, {FLAT}, {FLAT}) {{",
            first[0], first[1], first[2]
        ));
        let mut inside = scope.clone();
        inside.small.extend([index, counter]);
        if self.dice.below(3) == 0 {
            inside.flat.extend([a, b]);
        }
        self.region(inside, depth);
        self.close(scope, &name);
    }

    /// Ends an operation with regions, and brings some of its results into sight.
    fn close(&mut self, scope: &mut Scope, name: &str) {
        self.line("}");
        if self.dice.below(3) == 0 {
            scope.small.push(format!("{name}#0"));
            scope.flat.push(format!("{name}#1"));
        }
    }
}
