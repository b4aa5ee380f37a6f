//! What the inliner decided for a call, from its remarks, and that in words.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;
use cutaway_core::workspace::Language;
use rustc_hash::FxHashMap;

use super::survivors::Call;
use crate::evidence::Evidence;
use crate::globals::Globals;
use crate::names::callee_name;
use crate::operations::some_of;
use crate::remarks::Record;

/// LLVM's threshold for a cold callee, and for a call that is seldom reached.
const COLD_THRESHOLD: i64 = 45;

/// In the order of how much there is to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision<'a> {
    TooCostly {
        cost: i64,
        threshold: i64,
    },
    /// It cannot be done, for this reason of LLVM's.
    Never(&'a str),
    /// The pipeline has no inliner but that for `always_inline`.
    NotOptimised,
    Unrecorded,
    NoDefinition,
}

/// The last refusal of each call. The inliner looks at a call again in each function that it is
/// inlined into.
pub struct Decisions<'a> {
    /// By callee, line and column, and by caller or else for any.
    by_place: FxHashMap<(&'a str, u32, u32, Option<&'a str>), Decision<'a>>,
    /// By callee and caller, those that do not depend on the call's arguments.
    by_pair: FxHashMap<(&'a str, &'a str), Decision<'a>>,
}

impl<'a> Decision<'a> {
    fn read(record: &'a Record) -> Option<Self> {
        let number = |key| record.get(key)?.parse().ok();
        match (number("Cost").zip(number("Threshold")), record.get("Reason")) {
            _ if record.pass != "inline" || record.kind != "Missed" => None,
            (Some((cost, threshold)), _) => Some(Self::TooCostly { cost, threshold }),
            (None, Some(reason)) => Some(Self::Never(reason)),
            (None, None) => (record.name == "NoDefinition").then_some(Self::NoDefinition),
        }
    }

    pub fn is_noinline(self) -> bool {
        self == Self::Never("noinline function attribute")
    }
}

impl<'a> Decisions<'a> {
    pub fn read(records: &'a [Record]) -> Self {
        let (mut by_place, mut by_pair) = (FxHashMap::default(), FxHashMap::default());
        for record in records {
            let Some((decision, callee)) = Decision::read(record).zip(record.get("Callee")) else {
                continue;
            };
            if let Some(at) = &record.location {
                let callers = [Some(&*record.function), None];
                by_place.extend(callers.map(|it| ((callee, at.line, at.column, it), decision)));
            }
            if matches!(decision, Decision::Never(_)) {
                by_pair.insert((callee, &*record.function), decision);
            }
        }
        Self { by_place, by_pair }
    }

    pub fn recorded(&self, call: Call<'a>) -> Option<Decision<'a>> {
        let (callee, caller) = (call.symbol()?, &*call.function.symbol);
        let at = call.function.stack(call.op).first()?;
        let in_caller = |caller| self.by_place.get(&(callee, at.line, at.column, caller));
        in_caller(Some(caller)).or(in_caller(None)).or(self.by_pair.get(&(callee, caller))).copied()
    }

    pub fn of(&self, call: Call<'a>, evidence: &Evidence) -> Decision<'a> {
        let callee = call.symbol().unwrap_or_default();
        match self.recorded(call) {
            Some(decision) => decision,
            None if evidence.output.function(callee).is_none() => Decision::NoDefinition,
            None if evidence.optimisation_level() == "0" => Decision::NotOptimised,
            None => Decision::Unrecorded,
        }
    }
}

/// Words the decisions for one call.
pub struct Wording<'a> {
    pub call: Call<'a>,
    pub evidence: &'a Evidence<'a>,
    pub globals: &'a Globals<'a>,
}

impl Wording<'_> {
    fn callee(&self) -> &str {
        self.call.symbol().unwrap_or_default()
    }

    fn is_rust(&self) -> bool {
        self.evidence.language() == Language::Rust
    }

    /// The flag that has made every function `noinline`, if there is one.
    pub fn forbidding_flag(&self) -> Option<&str> {
        let mut flags = self.evidence.compiler.flags().iter().map(String::as_str);
        flags.find(|flag| ["-fno-inline", "-fno-inline-functions"].contains(flag))
    }

    /// A few words, and a clause that can follow "because".
    pub fn cause(&self, decision: Decision) -> (String, Sentence) {
        let plain = |few: &str, clause: &str| (few.to_owned(), clause.into());
        match decision {
            Decision::TooCostly { cost, threshold } => (
                format!("cost {cost}, threshold {threshold}"),
                format!("its cost of {cost} is not below the threshold of {threshold}").into(),
            ),
            Decision::NoDefinition => {
                plain("defined elsewhere", "this unit does not have its body")
            }
            Decision::NotOptimised => plain("not optimised", "optimisation is off"),
            Decision::Unrecorded => plain("no decision", "the inliner recorded no decision on it"),
            Decision::Never(_) if decision.is_noinline() => {
                let marker = if self.is_rust() { "#[inline(never)]" } else { "noinline" };
                let clause = match self.forbidding_flag() {
                    Some(flag) => sentence![Sentence::code(flag), " forbids that"],
                    None => sentence!["it is marked ", Sentence::code(marker)],
                };
                ("noinline".into(), clause)
            }
            Decision::Never(reason) => match reason {
                "noinline call site attribute" if self.is_rust() => {
                    plain("noinline call", "rustc marks this call as one not to inline")
                }
                "noinline call site attribute" => {
                    plain("noinline call", "this call is marked as one not to inline")
                }
                "recursive" | "recursive call" => plain("recursive", "it calls itself"),
                "varargs" => plain("variadic", "it reads a variable number of arguments"),
                "interposable" => plain("replaceable", "the linker may replace its definition"),
                "dynamic alloca" => {
                    plain("dynamic stack", "it takes an amount of stack that is not a constant")
                }
                "optnone attribute" => plain("optnone", "its caller is not optimised"),
                "exposes returns twice" => {
                    plain("setjmp", "it calls a function that returns twice, such as setjmp")
                }
                "indirect branch" | "blockaddress used" => {
                    plain("computed goto", "it takes the address of a label")
                }
                "conflicting attributes" => self.conflict(),
                _ => (reason.into(), format!("LLVM refuses: \"{reason}\"").into()),
            },
        }
    }

    fn conflict(&self) -> (String, Sentence) {
        let callers = self.globals.features(&self.call.function.symbol);
        let mut lacking = self.globals.features(self.callee());
        lacking.retain(|feature| !callers.contains(feature));
        if lacking.is_empty() {
            let clause = "it and its caller are compiled with options that conflict";
            return ("conflicting attributes".into(), clause.into());
        }
        let features = some_of(lacking.into_iter().map(Sentence::code));
        let clause = sentence!["it may use processor features that its caller may not: ", features];
        ("target features".into(), clause)
    }

    /// What else there is to know of a decision, apart from what a cost is made of.
    pub fn background(&self, decision: Decision) -> Option<Sentence> {
        let (name, caller) =
            (Sentence::code(callee_name(self.callee())), &self.call.function.symbol);
        let is_tuned = self.evidence.compiler.flags().iter().any(|it| it.contains("threshold"));
        Some(match decision {
            Decision::TooCostly { .. } if is_tuned => return None,
            Decision::TooCostly { threshold: COLD_THRESHOLD, .. } => {
                match self.globals.has(self.callee(), "cold") {
                    true => sentence!["The threshold is low because ", name, " is cold."],
                    false => "The threshold is low because LLVM expects this call to be seldom \
                        reached."
                        .into(),
                }
            }
            Decision::TooCostly { threshold: 0, .. } => {
                "The threshold is 0, as it is for a call after which the function cannot go on."
                    .into()
            }
            Decision::TooCostly { .. } if self.globals.has(caller, "optsize") => {
                "The threshold is low because the caller is optimised for size.".into()
            }
            Decision::NoDefinition if self.call.is_in_library() => return None,
            Decision::NoDefinition => {
                "Link-time optimisation can inline it, if its own unit takes part in that too."
                    .into()
            }
            Decision::Never("interposable") if self.globals.has(self.callee(), "weak") => {
                sentence![name, " is a weak symbol."]
            }
            Decision::Unrecorded => {
                "That happens when a later pass makes the call, merges it with another, or changes \
                 its callee."
                    .into()
            }
            _ => return None,
        })
    }
}
