//! The tables of instructions, which are the texts in `tables/`.
//!
//! A row is `MNEMONICS | ROLES | IMPLIED | SENTENCE`. Lines that start with `#` are comments.
//!
//! | Column | Form |
//! | --- | --- |
//! | Mnemonics | Words. `{a,b}` stands for each choice, and a last `*` for any ending. `%` stands for each condition |
//! | Roles | A letter for each operand, destinations first: see [`Role`]. After a `*`, any further operands are read. Alternatives are parted by `/` |
//! | Implied | Words such as `r:rsp`: a role's letter and a register. `call` and `return` bring in the convention, and for `idiom` see [`Row::is_idiom`] |
//! | Sentence | What it does. `%` is the condition's phrase, and `"` is the sentence of the row before |
//!
//! A condition is `? NAMES | REGISTERS | PHRASE`, and comes before the rows that use it.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::operand::{Mention, Naming};
use super::{Access, AccessKind, Semantics};

/// What an instruction does with the register that is one of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `r`.
    Read,
    /// `w`.
    Write,
    /// `x`: it is read, and then written.
    Update,
    /// `m`: it may be written.
    MayWrite,
    /// `v`: on x86, it is updated by the SSE form and written by the AVX form.
    VectorDestination,
    /// `_`: the operand is a label or a number, even if it looks like a register.
    Ignored,
}

impl Role {
    fn of(letter: char) -> Self {
        match letter {
            'r' => Self::Read,
            'w' => Self::Write,
            'x' => Self::Update,
            'm' => Self::MayWrite,
            'v' => Self::VectorDestination,
            _ => Self::Ignored,
        }
    }

    pub fn kinds(self) -> &'static [AccessKind] {
        match self {
            Self::Read => &[AccessKind::Read],
            Self::Write => &[AccessKind::Write],
            Self::Update | Self::VectorDestination => &[AccessKind::Read, AccessKind::Write],
            Self::MayWrite => &[AccessKind::MayWrite],
            Self::Ignored => &[],
        }
    }

    pub fn accesses(self, mention: &Mention) -> impl Iterator<Item = Access> {
        self.kinds().iter().map(|&kind| mention.access(kind))
    }
}

/// One form of a mnemonic.
#[derive(Clone, Copy)]
pub struct Row {
    roles: &'static str,
    implied: &'static str,
    sentence: &'static str,
    condition: Option<Condition>,
}

#[derive(Clone, Copy)]
struct Condition {
    registers: &'static str,
    phrase: &'static str,
}

/// The rows of each mnemonic. One that takes any ending has its `*`.
pub struct Table(BTreeMap<String, Vec<Row>>);

impl Table {
    pub fn read(text: &'static str) -> Self {
        let (mut rows, mut conditions) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let mut last_sentence = "";
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            match Vec::from_iter(line.split('|').map(str::trim))[..] {
                [names, registers, phrase] => {
                    let names = names.split_whitespace().skip(1);
                    conditions.extend(names.map(|name| (name, Condition { registers, phrase })));
                }
                [patterns, roles, implied, sentence] => {
                    if sentence != "\"" {
                        last_sentence = sentence;
                    }
                    let row = Row { roles, implied, sentence: last_sentence, condition: None };
                    for name in patterns.split_whitespace().flat_map(choices) {
                        if !name.contains('%') {
                            rows.entry(name).or_default().push(row);
                            continue;
                        }
                        for &(suffix, condition) in &conditions {
                            let row = Row { condition: Some(condition), ..row };
                            rows.entry(name.replace('%', suffix)).or_default().push(row);
                        }
                    }
                }
                _ => {}
            }
        }
        Self(rows)
    }

    /// The row for a mnemonic with so many operands, and their roles. A whole name counts before
    /// one with any ending, and of those the longest.
    pub fn find(&self, mnemonic: &str, operands: usize) -> Option<(Row, Vec<Role>)> {
        let fitting = |rows: &Vec<Row>| rows.iter().find_map(|&it| Some((it, it.roles(operands)?)));
        if let Some(rows) = self.0.get(mnemonic) {
            return fitting(rows);
        }
        let first = &mnemonic[..mnemonic.ceil_char_boundary(2.min(mnemonic.len()))];
        let last = format!("{mnemonic}*");
        let alike = self.0.range::<str, _>((Bound::Included(first), Bound::Included(&*last)));
        let is_start =
            |name: &str| name.strip_suffix('*').is_some_and(|it| mnemonic.starts_with(it));
        fitting(alike.rev().find(|(name, _)| is_start(name))?.1)
    }

    /// Every register that a row implies.
    #[cfg(test)]
    pub fn implied_names(&self) -> impl Iterator<Item = &'static str> {
        self.0.values().flatten().flat_map(|row| row.implied().map(|(_, name)| name))
    }
}

/// The names that a pattern stands for.
fn choices(pattern: &str) -> Vec<String> {
    let split =
        pattern.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    let Some((head, (options, tail))) = split else { return vec![pattern.to_owned()] };
    options.split(',').flat_map(|option| choices(&format!("{head}{option}{tail}"))).collect()
}

impl Row {
    fn roles(self, operands: usize) -> Option<Vec<Role>> {
        let fits = |form: &&str| match form.strip_suffix('*') {
            Some(first) => first.len() <= operands,
            None => form.len() == operands,
        };
        let letters = self.roles.split('/').find(fits)?.trim_end_matches('*').chars();
        Some(letters.map(Role::of).chain(std::iter::repeat(Role::Read)).take(operands).collect())
    }

    /// The registers that it uses without naming them.
    pub fn implied(self) -> impl Iterator<Item = (Role, &'static str)> {
        let own = self.implied.split_whitespace().filter_map(|word| {
            let (letter, name) = word.split_once(':')?;
            Some((Role::of(letter.chars().next()?), name))
        });
        let tested = self.condition.into_iter().flat_map(|it| it.registers.split_whitespace());
        tested.map(|name| (Role::Read, name)).chain(own)
    }

    /// Whether its result is the same for any value, if it is given one register twice.
    pub fn is_idiom(self) -> bool {
        self.has("idiom")
    }

    fn has(self, word: &str) -> bool {
        self.implied.split_whitespace().any(|it| it == word)
    }

    /// Its meaning, given what it does with the registers that it names or implies.
    pub fn finish(self, mut accesses: Vec<Access>, convention: &Convention) -> Semantics {
        if self.has("call") {
            accesses.extend(convention.call());
        } else if self.has("return") {
            accesses.extend(convention.leaving(convention.results));
        }
        let sentence = self.sentence.replace('%', self.condition.map_or("", |it| it.phrase));
        Semantics { sentence, accesses }
    }

    /// What it does with the registers that it implies.
    pub fn implied_accesses(self, naming: Naming) -> impl Iterator<Item = Access> {
        self.implied().flat_map(move |(role, name)| {
            role.kinds().iter().filter_map(move |&kind| implied(kind, name, naming))
        })
    }
}

/// An access of a register that is not written out.
pub fn implied(kind: AccessKind, name: &str, naming: Naming) -> Option<Access> {
    Some(Access { kind, name: name.to_owned(), span: None, registers: naming(name)? })
}

/// A calling convention. Each list has names, in which `x0-7` stands for `x0` to `x7`.
pub struct Convention {
    pub naming: Naming,
    pub arguments: &'static str,
    pub results: &'static str,
    /// What a call need not preserve.
    pub clobbered: &'static str,
    /// What it must, and so what a function's own caller counts on.
    pub preserved: &'static str,
}

impl Convention {
    pub fn call(&self) -> Vec<Access> {
        let arguments = self.accesses(AccessKind::MayRead, self.arguments);
        arguments.chain(self.accesses(AccessKind::Clobber, self.clobbered)).collect()
    }

    pub fn tail_call(&self) -> Vec<Access> {
        self.leaving(self.arguments).collect()
    }

    pub fn leaving(&self, passed: &'static str) -> impl Iterator<Item = Access> {
        [passed, self.preserved].into_iter().flat_map(|it| self.accesses(AccessKind::MayRead, it))
    }

    fn accesses(&self, kind: AccessKind, list: &'static str) -> impl Iterator<Item = Access> {
        let names = list.split_whitespace().flat_map(expand);
        names.filter_map(move |name| implied(kind, &name, self.naming))
    }
}

fn expand(word: &str) -> Vec<String> {
    let (first, last) = word.split_once('-').unwrap_or((word, ""));
    let prefix = first.trim_end_matches(|it: char| it.is_ascii_digit());
    match (first[prefix.len()..].parse::<u16>(), last.parse()) {
        (Ok(first), Ok(last)) => (first..=last).map(|it| format!("{prefix}{it}")).collect(),
        _ => vec![word.to_owned()],
    }
}
