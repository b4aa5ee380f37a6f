//! What a measure comes to, and whether a text says the same.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::cost::Cycles;
use crate::prose;
use crate::text::Span;
use crate::view::advice::cost::Change;
use crate::view::panel::{self, Prose, code};
use crate::view::textbook::as_typed;
use crate::workspace::{Focus, View};

/// More candidates than this are not offered.
const MOST_CHOICES: usize = 32;
/// How many wrong members a sentence names.
const NAMED: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// A number, a name, or any value of a run.
    One(String),
    Set(Vec<String>),
    /// A figure that counts as the same within a few per cent.
    Estimate(Cycles),
}

/// The value of a measure, and where on screen it can be seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub(super) value: Value,
    /// What it, or its members, might have been.
    pub(super) candidates: Vec<String>,
    pub(super) view: Option<View>,
    pub(super) setting: Option<(&'static str, String)>,
    pub(super) selection: Option<Span>,
}

/// What a learner can pick an answer from, in place of typing it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    /// Whether any number of them can be picked.
    pub is_set: bool,
    /// Each as the screen writes it.
    pub names: Vec<String>,
}

impl Choices {
    /// How the empty set is written.
    pub const EMPTY: &str = "∅";

    /// Whether an answer has this name.
    pub fn is_picked(&self, answer: &str, name: &str) -> bool {
        members(answer, &self.names).iter().any(|it| as_typed(it) == as_typed(name))
            || answer.trim() == name
    }

    /// The answer after a click on a name.
    pub fn toggle(&self, answer: &str, name: &str) -> String {
        let is_picked = self.is_picked(answer, name);
        let mut kept = members(answer, &self.names);
        kept.retain(|it| self.is_set && name != Self::EMPTY && as_typed(it) != as_typed(name));
        kept.extend((!is_picked).then_some(name));
        kept.join(", ")
    }
}

impl Reading {
    pub(super) fn new(value: Value) -> Self {
        Self { value, candidates: Vec::new(), view: None, setting: None, selection: None }
    }

    pub(super) fn shown_with(self, key: &'static str, value: impl ToString) -> Self {
        Self { setting: Some((key, value.to_string())), ..self }
    }

    /// Moves a focus to where the value is on screen.
    pub(in crate::lesson) fn show(&self, focus: &mut Focus) {
        if let Some(view) = self.view {
            focus.view = view.id().to_owned();
        }
        if let Some(span) = self.selection {
            focus.selection = vec![span];
        }
        focus.settings.extend(self.setting.clone().map(|(key, value)| (key.to_owned(), value)));
    }

    /// The value, as a learner might write it.
    pub(in crate::lesson) fn text(&self) -> String {
        match &self.value {
            Value::One(text) => text.clone(),
            Value::Set(members) if members.is_empty() => Choices::EMPTY.to_owned(),
            Value::Set(members) => members.join(", "),
            Value::Estimate(cycles) => cycles.to_string(),
        }
    }

    pub(in crate::lesson) fn choices(self) -> Choices {
        let is_set = matches!(self.value, Value::Set(_));
        let mut names = self.candidates;
        if names.len() > MOST_CHOICES {
            names.clear();
        }
        names.extend(is_set.then(|| Choices::EMPTY.to_owned()));
        Choices { is_set, names }
    }

    /// Whether a text says the same. If not, the sentence says how it differs, and not what is right.
    pub(in crate::lesson) fn compare(&self, written: &str) -> Result<(), Prose> {
        let is_same = match &self.value {
            Value::Set(right) => return compare_sets(right, &members(written, &self.candidates)),
            Value::One(right) => is_same_value(right, written),
            Value::Estimate(right) => (written.trim().parse::<f64>()).is_ok_and(|it| {
                it.is_finite() && Change::between(*right, Cycles(it)) == Change::Same
            }),
        };
        if is_same { Ok(()) } else { Err(prose!["It is not ", code(written.trim()), "."]) }
    }
}

/// The members of a written set. Spaces part them too, unless one of the `candidates` has a space.
fn members<'a>(written: &'a str, candidates: &[String]) -> Vec<&'a str> {
    let has_spaces = candidates.iter().any(|it| it.contains(' '));
    let inner = written.trim().trim_start_matches('{').trim_end_matches('}');
    let parts = inner.split(|it: char| it == ',' || (it.is_whitespace() && !has_spaces));
    let is_nothing = |part: &str| {
        ["", Choices::EMPTY].contains(&part)
            || (part == "none" && !candidates.iter().any(|it| as_typed(it) == part))
    };
    parts.map(str::trim).filter(|part| !is_nothing(part)).collect()
}

fn compare_sets(right: &[String], written: &[&str]) -> Result<(), Prose> {
    let right = BTreeSet::from_iter(right.iter().map(|it| as_typed(it)));
    let given = BTreeSet::from_iter(written.iter().map(|it| as_typed(it)));
    let extra = Vec::from_iter(written.iter().filter(|it| !right.contains(&as_typed(it))));
    match (extra.len(), right.difference(&given).count()) {
        (0, 0) => Ok(()),
        (0, 1) => Err("One member is missing.".into()),
        (0, missing) => Err(format!("{missing} members are missing.").into()),
        (count, _) => {
            let verb = if count == 1 { " is" } else { " are" };
            let names = panel::list(extra.into_iter().map(|it| code(*it)), NAMED);
            Err(prose![names, verb, " not in the set."])
        }
    }
}

/// Compares the parts of two values in order: integers exactly, and floats by what they stand for.
fn is_same_value(right: &str, written: &str) -> bool {
    let [right, written] = [right, written].map(|text| {
        let text = as_typed(text).replace('−', "-").replace("behavior", "behaviour");
        Vec::from_iter(text.split([',', '[', ']', '{', '}']).map(str::to_owned))
    });
    let is_same = |(right, written): (&String, &String)| match (right.as_str(), written.as_str()) {
        ("true", "1") | ("false", "0") => true,
        _ if right == written => true,
        _ if right.parse::<i128>().is_ok() => right.parse::<i128>() == written.parse(),
        _ => right.parse::<f64>().is_ok_and(|it| Ok(it) == written.parse()),
    };
    right.len() == written.len() && right.iter().zip(&written).all(is_same)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(members: &[&str], candidates: &[&str]) -> Reading {
        let owned = |names: &[&str]| names.iter().map(|it| it.to_string()).collect();
        Reading { candidates: owned(candidates), ..Reading::new(Value::Set(owned(members))) }
    }

    fn said(reading: &Reading, written: &str) -> String {
        reading.compare(written).err().unwrap_or_default().to_string()
    }

    #[test]
    fn sets_are_compared_in_any_order_and_spelling() {
        let live = set(&["%a", "i₂"], &["%a", "%b", "i₂"]);
        for written in ["%a, i₂", "{i2,a}", " i2 a a "] {
            assert_eq!(said(&live, written), "", "{written}");
        }
        assert_eq!(said(&live, "a"), "One member is missing.");
        assert_eq!(said(&live, "∅"), "2 members are missing.");
        assert_eq!(said(&live, "a, b, c"), "`b` and `c` are not in the set.");
        for written in ["∅", "{}", "none"] {
            assert_eq!(said(&set(&[], &["a"]), written), "", "{written}");
        }
        for (member, written, is_right) in
            [("a + b", "a + b", true), ("%a % %b", "a%b", true), ("a % b", "a ^ b", false)]
        {
            assert_eq!(set(&[member], &[member]).compare(written).is_ok(), is_right, "{written}");
        }
    }

    #[test]
    fn values_are_compared_by_what_they_mean() {
        for (right, same, other) in [
            ("2.0", "2", "2.5"),
            ("9007199254740993", "+9007199254740993", "9007199254740992"),
            ("true", "1", "false"),
            ("[1, -2]", "[1,−2]", "[-2, 1]"),
            ("⊥", "bottom", "top"),
            ("a → b", "a->b", "b->a"),
            ("if.then", "%if.then", "if"),
        ] {
            let reading = Reading::new(Value::One(right.into()));
            assert!(reading.compare(same).is_ok() && reading.compare(other).is_err(), "{right}");
        }
        let estimate = Reading::new(Value::Estimate(Cycles(4.01)));
        let verdicts = ["4", "3", "NaN"].map(|it| estimate.compare(it).is_ok());
        assert_eq!(verdicts, [true, false, false]);
    }

    #[test]
    fn a_click_adds_or_removes_a_member_and_replaces_a_value() {
        let many = set(&[], &["a", "b"]).choices();
        let clicks = [("", "a"), ("a", "b"), ("%a b", "a"), ("a, b", "∅"), ("∅", "b")];
        assert_eq!(
            clicks.map(|(text, name)| many.toggle(text, name)),
            ["a", "a, b", "b", "∅", "b"]
        );
        assert_eq!(Choices { is_set: false, ..many }.toggle("a", "b"), "b");
    }
}
