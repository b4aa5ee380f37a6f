//! Functions of LLVM IR and of SPIR-V that end, have no undefined behaviour, and reach a few bytes
//! by many routes. Loops and conditionals carry an index and a pointer through phis.

use std::ops::Range;

use super::Dice;
use super::templates::Syntax;

/// A module with a function for each seed.
pub fn module(syntax: &Syntax, seeds: Range<u64>) -> String {
    let function = |seed: u64| {
        let mut writer = Writer {
            syntax,
            dice: Dice(seed),
            lines: Vec::new(),
            seed,
            names: 0,
            block: "entry$f".into(),
        };
        let scope = [&syntax.numbers[..], syntax.arrays]
            .map(|names| names.iter().map(ToString::to_string).collect());
        writer.write(syntax.header, &scope, &[]);
        writer.statements(scope, 16, 0);
        format!("{}\n{}\n", writer.lines.join("\n"), syntax.footer).replace("$f", &seed.to_string())
    };
    format!("{}\n{}", syntax.prelude, String::from_iter(seeds.map(function)))
}

/// The indices and the pointers that are in sight.
type Scope = [Vec<String>; 2];

struct Writer<'s> {
    syntax: &'s Syntax,
    dice: Dice,
    lines: Vec<String>,
    seed: u64,
    names: usize,
    block: String,
}

fn filled(template: &str, arguments: &[&str]) -> String {
    arguments
        .iter()
        .enumerate()
        .fold(template.to_owned(), |text, (index, it)| text.replace(&format!("${index}"), it))
}

impl Writer<'_> {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}_{}", self.seed, self.names)
    }

    /// One of the values, more likely a late one.
    fn recent(&mut self, values: &[String]) -> String {
        values[self.dice.below(values.len()).max(self.dice.below(values.len()))].clone()
    }

    /// Writes a template, and gives its new name.
    fn write(&mut self, template: &str, [indices, pointers]: &Scope, arguments: &[&str]) -> String {
        let name = self.name("%x");
        let mut text = filled(template, arguments).replace("$x", &name);
        for (hole, values) in [("$i", indices), ("$j", indices), ("$p", pointers), ("$q", pointers)]
        {
            text = text.replace(hole, &self.recent(values));
        }
        self.lines.push(text);
        name
    }

    fn start(&mut self, block: &str) {
        self.lines.push(filled(self.syntax.label, &[block]));
        block.clone_into(&mut self.block);
    }

    /// Ends a block, and gives the arm of an index and of a pointer that come from it.
    fn leave(&mut self, scope: &Scope, target: &str) -> [String; 2] {
        self.lines.push(filled(self.syntax.jump, &[target]));
        scope.each_ref().map(|values| filled(self.syntax.arm, &[&self.recent(values), &self.block]))
    }

    fn statements(&mut self, mut scope: Scope, count: usize, depth: usize) -> Scope {
        for _ in 0..count {
            match self.dice.below(if depth < 2 { 16 } else { 13 }) {
                kind @ 0..4 => {
                    let template =
                        self.dice.pick([self.syntax.indices, self.syntax.pointers][kind % 2]);
                    let name = self.write(template, &scope, &[]);
                    scope[kind % 2].push(name);
                }
                13 => self.conditional(&mut scope, depth),
                14.. => self.repetition(&mut scope, depth),
                _ => {
                    let template = self.dice.pick(self.syntax.accesses);
                    self.write(template, &scope, &[]);
                }
            }
        }
        scope
    }

    fn nested(&mut self, block: &str, scope: &Scope, depth: usize) -> Scope {
        self.start(block);
        let count = self.dice.below(7);
        self.statements(scope.clone(), count, depth + 1)
    }

    fn conditional(&mut self, scope: &mut Scope, depth: usize) {
        let [yes, no, after] = [(); 3].map(|()| self.name("b"));
        self.write(self.syntax.conditional, scope, &[&yes, &no, &after]);
        let [first, second] = [yes, no].map(|block| {
            let end = self.nested(&block, scope, depth);
            self.leave(&end, &after)
        });
        self.start(&after);
        for (kind, values) in scope.iter_mut().enumerate() {
            let name = self.name("%x");
            self.lines.push(filled(self.syntax.phis[kind], &[&name, &first[kind], &second[kind]]));
            values.push(name);
        }
    }

    fn repetition(&mut self, scope: &mut Scope, depth: usize) {
        let (syntax, [header, body, after]) = (self.syntax, [(); 3].map(|()| self.name("b")));
        let ([counter, next, index, pointer], latch) =
            ([(); 4].map(|()| self.name("%x")), format!("{body}_end"));
        let (zero, first) =
            (filled(syntax.arm, &[syntax.numbers[0], &self.block]), self.leave(scope, &header));
        self.start(&header);
        let phis_at = self.lines.len();
        self.write(syntax.loop_test, scope, &[&counter, &body, &after]);
        scope[0].push(index.clone());
        scope[1].push(pointer.clone());
        let mut inside = scope.clone();
        inside[0].push(counter.clone());
        let end = self.nested(&body, &inside, depth);
        self.leave(&end, &latch);
        self.start(&latch);
        self.lines.push(filled(syntax.increment, &[&next, &counter]));
        let again = self.leave(&end, &header);
        let phis = [
            filled(syntax.phis[0], &[&counter, &zero, &filled(syntax.arm, &[&next, &latch])]),
            filled(syntax.phis[0], &[&index, &first[0], &again[0]]),
            filled(syntax.phis[1], &[&pointer, &first[1], &again[1]]),
        ];
        self.lines.splice(phis_at..phis_at, phis);
        self.start(&after);
    }
}
