//! Every option that clang 21's driver accepts, and how it takes its values.
//!
//! `table.txt` is printed from clang's own library, and a toolchain test keeps the two equal. A
//! line holds a spelling, a [`Shape`] letter followed by trait letters and, for an alias, the
//! option that it stands for and the value that it implies.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Where an option's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `f`: it has none, as `-c`.
    Flag,
    /// `j`: in the same word, as `-std=c11`.
    Joined,
    /// `c`: in the same word, between commas, as `-Wl,-z,now`.
    Commas,
    /// A digit: in that many following words, as `-arch arm64`.
    Separate(u8),
    /// `e`: in the same word or else the next, as `-Iinc` and `-I inc`.
    Either,
    /// `b`: in both, as `-Xarch_arm64 -O2`.
    Both,
}

/// One spelling of an option.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The spelling by which the model knows the option.
    pub option: &'static str,
    /// Where its values are.
    pub shape: Shape,
    /// The value that an alias supplies: `-flto` is `-flto=full`.
    pub implied: Option<&'static str>,
    traits: &'static str,
}

impl Entry {
    /// Whether it takes its place among the files that are linked, as `-lm` does.
    pub fn is_linker_input(&self) -> bool {
        self.traits.contains('L')
    }

    /// Whether clang knows it only to refuse it.
    pub fn is_unsupported(&self) -> bool {
        self.traits.contains('U')
    }

    /// Whether it is one of the `-g` options, of which the last decides.
    pub fn sets_debug_level(&self) -> bool {
        self.traits.contains('G')
    }
}

/// No option that has a joined value is spelled with more bytes than this.
const LONGEST_PREFIX: usize = 80;

static TABLE: LazyLock<FxHashMap<&str, Entry>> =
    LazyLock::new(|| include_str!("table.txt").lines().filter_map(entry).collect());

fn entry(line: &'static str) -> Option<(&'static str, Entry)> {
    let mut fields = line.split(' ');
    let spelling = fields.next()?;
    let (shape, traits) = fields.next()?.split_at_checked(1)?;
    let shape = match shape {
        "f" => Shape::Flag,
        "j" => Shape::Joined,
        "c" => Shape::Commas,
        "e" => Shape::Either,
        "b" => Shape::Both,
        count => Shape::Separate(count.parse().ok()?),
    };
    let option = fields.next().unwrap_or(spelling);
    Some((spelling, Entry { option, shape, implied: fields.next(), traits }))
}

/// The option with the longest spelling that fits `word`, and the rest of the word.
pub fn find(word: &str) -> Option<(Entry, &str)> {
    (2..=word.len().min(LONGEST_PREFIX)).rev().find_map(|length| {
        let (spelling, rest) = word.split_at_checked(length)?;
        let entry = *TABLE.get(spelling)?;
        let takes_rest = !matches!(entry.shape, Shape::Flag | Shape::Separate(_));
        (rest.is_empty() || takes_rest).then_some((entry, rest))
    })
}

/// Whether `option` is a spelling by which the model knows an option.
pub fn is_canonical(option: &str) -> bool {
    TABLE.get(option).is_some_and(|entry| entry.option == option)
}
