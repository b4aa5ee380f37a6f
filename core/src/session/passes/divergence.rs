//! LLVM's uniformity analysis, on the function on screen.
//!
//! The real `opt` is given that very function, so the overlay holds at any step and after any edit.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::ir::{Definition, Op};
use crate::passes::uniformity::{Uniformity, digest};
use crate::passes::{definition, excerpt};
use crate::prose;
use crate::session::{Request, Session};
use crate::text::Span;
use crate::view::graph::FunctionContext;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::panel::{Item, Piece, Prose, Section, Tone, code, count};
use crate::view::selection::Target;

/// Asks for what to give to `opt`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Excerpt;

/// The function on screen, as a module of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpted {
    /// The module.
    pub text: String,
    /// The function's symbol.
    pub function: String,
    /// What tells this version of it from others.
    pub digest: u32,
}

impl Request for Excerpt {
    type Reply = Option<Excerpted>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let (module, subject) = session.subject()?;
        let (whole, function) = (module.text(), module.symbols().get(subject.index)?.name.clone());
        // Before LLVM 20 only this list told kernels from other functions, and no excerpt has it.
        let cut = excerpt::llvm(whole, &function).filter(|_| !whole.contains("!nvvm.annotations"));
        let text = cut.unwrap_or_else(|| whole.to_string());
        Some(Excerpted { text, function, digest: digest(definition(module, subject.index)) })
    }
}

/// Puts `opt`'s verdicts on the function on screen, and tells of the selection.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diverge(pub Uniformity, pub Option<Span>);

/// The answer to [`Diverge`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Divergence {
    /// The divergent values and branches.
    pub marks: Vec<Mark>,
    /// What the inspector says.
    pub section: Section,
}

impl Request for Diverge {
    /// Nothing, if the verdicts are on another version of the function.
    type Reply = Option<Divergence>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let Self(uniformity, selected) = self;
        let (material, _) = session.material()?;
        let verdicts = Verdicts::new(material, &uniformity)?;
        let selected = selected.and_then(|span| material.subject.target(span)?.op());
        let mut items = selected.map(|op| verdicts.about(op)).unwrap_or_default();
        items.extend(verdicts.summary(&uniformity));
        Some(Divergence { marks: verdicts.marks(), section: Section::new("Divergence", items) })
    }
}

struct Verdicts<'a> {
    material: FunctionContext<'a>,
    /// The values and the branches. `opt` also flags a store of such a value, which says no more.
    divergent: FxHashSet<Op>,
}

impl<'a> Verdicts<'a> {
    fn new(material: FunctionContext<'a>, uniformity: &Uniformity) -> Option<Self> {
        let FunctionContext { module, subject } = material;
        let code = &subject.function.code;
        // `opt` turns the debugger's intrinsics into records, which are not instructions.
        let is_instruction = |&op: &Op| !code.op_text(op).contains("@llvm.dbg.");
        let ops = Vec::from_iter(subject.ops().filter(is_instruction));
        let fits = [0, ops.len()].contains(&uniformity.instructions.len())
            && uniformity.digest == digest(definition(module, subject.index));
        let judged = ops.into_iter().zip(uniformity.instructions.chars());
        let divergent = judged.filter(|&(op, verdict)| {
            verdict == 'd' && (code.ir.result(op).is_some() || code.ir.edges(op).len() > 1)
        });
        fits.then(|| Self { material, divergent: divergent.map(|(op, _)| op).collect() })
    }

    fn is_branch(&self, op: Op) -> bool {
        self.material.subject.function.code.ir.edges(op).len() > 1
    }

    fn marks(&self) -> Vec<Mark> {
        let mark = |op| {
            let shade = if self.is_branch(op) { Shade::Diverging } else { Shade::Divergent };
            Mark { span: self.material.subject.span(Target::Op(op)), shade, tag: "≠".into() }
        };
        self.material.subject.ops().filter(|op| self.divergent.contains(op)).map(mark).collect()
    }

    fn about(&self, op: Op) -> Vec<Item> {
        let code = &self.material.subject.function.code;
        let is_divergent = self.divergent.contains(&op);
        let meaning = match (is_divergent, self.is_branch(op)) {
            (true, true) => "The threads of a warp may part here. It then runs each way in turn.",
            (false, true) => "The threads of a warp that come here all go the same way.",
            (true, false) => "The threads of a warp may each get another value.",
            _ if code.ir.result(op).is_none() => return Vec::new(),
            _ => "The threads of a warp that run it together get the same value.",
        };
        let (tone, word) =
            if is_divergent { (Tone::Bad, "Divergent") } else { (Tone::Good, "Uniform") };
        let inputs = code.ir.operands(op).filter_map(|value| match code.ir.definition(value) {
            Definition::Result(from) if is_divergent && self.divergent.contains(&from) => {
                Some(Piece::Anchor(code.ir.op_span(from), code.value_name(value).to_owned()))
            }
            _ => None,
        });
        let verdict = Item::Line(prose![Piece::Badge(tone, word.into()), " ", meaning]);
        [verdict].into_iter().chain(named("Its divergent inputs:", inputs)).collect()
    }

    fn summary(&self, uniformity: &Uniformity) -> Vec<Item> {
        let branches = self.divergent.iter().filter(|&&op| self.is_branch(op)).count();
        let values = count(self.divergent.len() - branches, "value");
        let branches = format!("{branches} {}", if branches == 1 { "branch" } else { "branches" });
        let counts = format!("LLVM's uniformity analysis finds {values} and {branches} divergent.");
        let Uniformity { parameters, loops, .. } = uniformity;
        let lists = [
            named("Divergent parameters:", parameters.iter().map(code)),
            named("Loops that threads may leave at different times:", loops.iter().map(code)),
        ];
        [Item::Aside(counts.into())].into_iter().chain(lists.into_iter().flatten()).collect()
    }
}

/// Some words and then names, if there are any.
fn named(words: &str, names: impl Iterator<Item = Piece>) -> Option<Item> {
    let names = Prose(names.flat_map(|name| [" ".into(), name]).collect());
    (!names.0.is_empty()).then(|| Item::Aside(prose![words, names]))
}
