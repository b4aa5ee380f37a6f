//! Loads that stay in a loop although their address is the same in every iteration.
//!
//! Our own alias analysis names what keeps each one there. It is as strong as LLVM's.

use cutaway_core::advice::Sentence;
use cutaway_core::analysis::alias::{Alias, Cause, Touch, Verdict};
use cutaway_core::analysis::memdep::MemoryDependence;
use cutaway_core::ir::meaning::{Effect, TagId};
use cutaway_core::ir::{Op, Value};
use cutaway_core::sentence;
use rustc_hash::FxHashMap;

use crate::names::Names;
use crate::program::IrLoop;
use crate::syntax::NodeKind;

/// How many loads of one loop are looked into. Each is compared with every write of the loop.
const MAX_RELOADS: usize = 24;

/// What clang calls the type that may alias every other.
const CHAR: &str = "omnipotent char";

#[derive(Clone)]
pub struct Reload {
    pub load: Op,
    /// The operations of the loop that may write what it reads. There is at least one, and none is sure to.
    pub writers: Vec<(Op, Touch)>,
}

/// The reloads of a loop, without those of the loops inside it.
pub fn find(ir_loop: IrLoop) -> Vec<Reload> {
    let (function, mut known) = (ir_loop.function, FxHashMap::default());
    let is_own = |&op: &Op| function.loop_of(op).is_some_and(|it| it.id == ir_loop.id);
    let loads = ir_loop.ops().filter(is_own).filter(|&op| {
        matches!(function.body().effect(op), Effect::Load(_))
            && function.ir().result(op).is_some_and(|it| is_steady(ir_loop, it, &mut known))
    });
    let mut memory = MemoryDependence::default();
    let reload = |load| {
        let writers = memory.on(function.body()).loop_writers(load)?.writers;
        let is_changed = writers.iter().any(|&(_, touch)| overlaps(touch));
        (!writers.is_empty() && !is_changed).then_some(Reload { load, writers })
    };
    loads.take(MAX_RELOADS).filter_map(reload).collect()
}

/// Whether a value would be the same in every iteration, if the loop wrote no memory.
fn is_steady(ir_loop: IrLoop, value: Value, known: &mut FxHashMap<Value, bool>) -> bool {
    let Some(op) = ir_loop.definition(value) else { return true };
    if let Some(&answer) = known.get(&value) {
        return answer;
    }
    let function = ir_loop.function;
    let only_computes = match function.body().effect(op) {
        Effect::Load(access) => access.is_unordered(),
        effect => !effect.touches_memory() && function.code().phi(op).is_none(),
    };
    let answer =
        only_computes && function.ir().operands(op).all(|it| is_steady(ir_loop, it, known));
    known.insert(value, answer);
    answer
}

impl Reload {
    /// "The store may change `*count`".
    pub fn summary(&self, names: Names) -> Sentence {
        let is_call = names.function.body().effect(self.writers[0].0).call().is_some();
        sentence![
            if is_call { "A call" } else { "The store" },
            " may change ",
            names.access(self.load)
        ]
    }

    pub fn explain(&self, names: Names) -> Sentence {
        let load = names.access(self.load).capitalized();
        sentence![load, " is read again on every iteration, because ", self.cause(names)]
    }

    /// "the store to `a[i]` may change it: …".
    pub fn cause(&self, names: Names) -> Sentence {
        let (writer, touch) = self.writers[0];

        let why = match touch.cause {
            Cause::Access(verdict) => why_may_alias(names, writer, self.load, verdict),
            Cause::Argument(..) => "the call is given a pointer that may lead there".into(),
            Cause::Escaped(..) => "its address has been given away".into(),
            Cause::Orders(_) => "it lets in what other threads have written".into(),
            _ => "nothing says what that call leaves alone".into(),
        };
        sentence![names.writer(writer), " may change it: ", why, "."]
    }
}

fn overlaps(touch: Touch) -> bool {
    matches!(touch.cause, Cause::Access(Verdict { alias: Alias::Must | Alias::Partial, .. }))
}

/// Why a store and another access were not told apart, as a clause.
fn why_may_alias(names: Names, store: Op, other: Op, verdict: Verdict) -> Sentence {
    let tags = &names.function.code().meaning.tags;
    let type_name = |tag: TagId| &*tags.types[tags.accesses[tag].accessed].name;
    let is_of_char =
        |op| names.object(op).is_some_and(|it| !it.is_pointer() && it.plain_ty().contains("char"));
    let types = verdict.compatible.map(|(a, b)| [a, b].map(type_name));
    if types.is_some_and(|it| it.contains(&CHAR)) && (is_of_char(store) || is_of_char(other)) {
        return sentence![Sentence::code("char"), " can alias anything"];
    }
    // A container's elements go by its name, but are not in it.
    let root = |op| Some(names.root(names.function.body().effect(op).access()?.location.pointer));
    let pointers = [store, other].map(|op| names.pointer(op));
    let unrelated = match pointers {
        [Some(a), Some(b)] if a == b && root(store) == root(other) => {
            return sentence!["both are in ", Sentence::code(a), ", and may be the same element"];
        }
        [Some(a), Some(b)] if a != b => {
            sentence![
                "nothing says that ",
                Sentence::code(a),
                " and ",
                Sentence::code(b),
                " are apart"
            ]
        }
        _ => "nothing says that the two are apart".into(),
    };
    match types {
        Some([a, b]) if a == b && a != CHAR && !a.contains(' ') => {
            sentence!["both are of type ", Sentence::code(a), ", and ", unrelated]
        }
        _ => unrelated,
    }
}

/// Says so if one of these accesses is through a `restrict` that has no effect.
pub fn ignored_restrict(names: Names, accesses: impl Iterator<Item = Op>) -> Option<Sentence> {
    let mut pointers = accesses.filter_map(|op| names.object(op)?.pointer());
    pointers.find_map(|pointer| {
        let kind = match pointer.declaration() {
            _ if !pointer.is_restrict() => return None,
            Some(it) if it.kind() == NodeKind::Parameter => return None,
            _ if pointer.kind() == NodeKind::Member => "a member",
            Some(it) if it.is_local() => "a local variable",
            _ => "a global variable",
        };
        let restrict = Sentence::code("restrict");
        Some(sentence![
            pointer.quoted(),
            " is declared ",
            &restrict,
            ", but it is ",
            kind,
            ". clang honours ",
            &restrict,
            " only on parameters.",
        ])
    })
}
