//! What the inspector says of MemorySSA: the selected access, its users, and how it stands to
//! Cutaway's own dependence.

use super::{Access, MemorySsa, Version};
use crate::analysis::alias::Switches;
use crate::analysis::memdep::Dependence;
use crate::ir::meaning::Effect;
use crate::ir::{Block, Op};
use crate::overlays::Context;
use crate::prose;
use crate::view::memory;
use crate::view::panel::{Item, Piece, Prose, Tone, count, folded, line, list};
use crate::view::selection::Target;

/// The longest list that is written out.
const LISTED: usize = 12;

pub(super) fn items(ssa: &MemorySsa, context: &Context, selected: Option<Target>) -> Vec<Item> {
    let writer = Writer { ssa, context };
    let mut items = selected.map(|target| writer.about(target)).unwrap_or_default();
    items.push(Item::Aside(writer.summary().into()));
    items
}

struct Writer<'a> {
    ssa: &'a MemorySsa,
    context: &'a Context<'a>,
}

impl Writer<'_> {
    fn summary(&self) -> String {
        let (mut defs, mut uses, mut phis) = (0, 0, 0);
        for (_, access) in &self.ssa.accesses {
            match access {
                Access::Def { .. } => defs += 1,
                Access::Use { .. } => uses += 1,
                Access::Phi { .. } => phis += 1,
            }
        }
        let (defs, uses, phis) = (count(defs, "def"), count(uses, "use"), count(phis, "phi"));
        format!("LLVM's MemorySSA of this function has {defs}, {uses} and {phis}.")
    }

    fn about(&self, target: Target) -> Vec<Item> {
        let Some(access) = self.ssa.access_at(target) else {
            return self.without_access(target);
        };
        let name = access.makes().map_or("MemoryUse".to_owned(), |made| self.ssa.name(made));
        let headline = |words: Prose| line(prose![Piece::Badge(Tone::Plain, name), " ", words]);
        let mut items = Vec::new();
        match (access, target) {
            (Access::Phi { incoming, .. }, _) => {
                items.push(headline("Paths with different versions of memory meet here.".into()));
                items.extend(self.incoming(incoming));
            }
            (_, Target::Op(op)) if self.is_unreachable(op) => {
                let words = "No path leads here, so LLVM links it to liveOnEntry.";
                items.push(headline(words.into()));
            }
            (&Access::Def { defining, clobber, .. }, _) => {
                items.push(headline(self.def(target, defining)));
                items.extend(clobber.map(|clobber| {
                    let words = "The nearest access that may write the same memory is ";
                    line(prose![words, self.version(clobber), "."])
                }));
            }
            (&Access::Use { defining }, _) => items.push(headline(self.use_of(defining))),
        }
        items.extend(access.makes().map(|made| self.users(made)));
        items.extend(target.op().and_then(|op| self.beside_dependence(op, access)));
        items
    }

    fn without_access(&self, target: Target) -> Vec<Item> {
        match target {
            Target::Op(_) => vec![line("This instruction has no access in MemorySSA.")],
            Target::Block(_) if target == self.ssa.definition(Version::LiveOnEntry) => {
                let badge = Piece::Badge(Tone::Plain, self.ssa.name(Version::LiveOnEntry));
                let meaning = line(prose![badge, " Memory as it is when the function starts."]);
                vec![meaning, self.users(Version::LiveOnEntry)]
            }
            Target::Block(_) => vec![line("This block has no MemoryPhi.")],
        }
    }

    fn is_unreachable(&self, op: Op) -> bool {
        let Context { function, aliasing, .. } = *self.context;
        !memory::is_reachable(function, aliasing, op)
    }

    fn def(&self, target: Target, defining: Version) -> Prose {
        let effects = &self.context.function.code().meaning.effects;
        let why = match target.op().map(|op| &effects[op]) {
            Some(Effect::Load(_)) => "LLVM counts a volatile or ordered load as a write",
            _ => "LLVM counts it as a write",
        };
        prose![
            why,
            ", so it makes a new version of memory. It follows ",
            self.version(defining),
            "."
        ]
    }

    fn use_of(&self, defining: Version) -> Prose {
        let words = match (defining, self.ssa.definition(defining)) {
            (Version::LiveOnEntry, _) => "Nothing before it changes what it reads, so it uses ",
            (_, Target::Op(_)) => "The nearest access that may have written what it reads is ",
            (_, Target::Block(_)) => "What it reads may depend on the path taken, so it uses ",
        };
        prose!["It only reads. ", words, self.version(defining), "."]
    }

    fn incoming(&self, incoming: &[(Block, Version)]) -> Vec<Item> {
        // A switch may have several edges to one block.
        let mut incoming = incoming.to_vec();
        incoming.sort_by_key(|&(block, _)| self.context.function.ir().block_span(block));
        incoming.dedup();
        let from = |&(block, version): &(Block, Version)| {
            line(prose!["From ", self.anchor(Target::Block(block)), ": ", self.version(version)])
        };
        folded(incoming.iter().map(|each| [from(each)]), LISTED)
    }

    fn users(&self, version: Version) -> Item {
        let users = self.ssa.accesses.iter().filter(|(_, user)| user.operands().contains(&version));
        let anchors = users.map(|&(target, ref user)| match (target, user.makes()) {
            (Target::Block(_), Some(made)) => self.named(made),
            _ => self.anchor(target),
        });
        match list(anchors, LISTED) {
            users if users.0.is_empty() => line("No access uses this version."),
            users => line(prose!["This version is used by ", users, "."]),
        }
    }

    /// Where Cutaway's dependence of the same instruction ends, and why that may be elsewhere.
    fn beside_dependence(&self, op: Op, access: &Access) -> Option<Item> {
        let (Access::Def { defining, .. } | Access::Use { defining }) = *access else {
            return None;
        };
        let Context { function, aliasing, .. } = *self.context;
        let dependences = memory::dependences(function, aliasing, op)?;
        let definition = self.ssa.definition(defining);
        let is_the_same = |dependence: &Dependence| match dependence.op() {
            Some(on) => Target::Op(on) == definition,
            None => *dependence == Dependence::NonFuncLocal && defining == Version::LiveOnEntry,
        };
        if !dependences.is_empty() && dependences.iter().all(is_the_same) {
            return Some(line("Cutaway's own dependence ends at the same place."));
        }

        let mut ends: Vec<Op> = dependences.iter().filter_map(|each| each.op()).collect();
        ends.sort_by_key(|&end| function.ir().op_span(end));
        ends.dedup();
        let others = [
            (Dependence::NonFuncLocal, "the start of the function"),
            (Dependence::NonLocal, "the start of its block"),
            (Dependence::Unknown, "a place where the analysis gives up"),
        ];
        let others = others.into_iter().filter(|(kind, _)| dependences.contains(kind));
        let anchors = ends.iter().map(|&end| self.anchor(Target::Op(end)));
        let places = list(anchors.chain(others.map(|(_, words)| words.into())), LISTED);
        if places.0.is_empty() {
            return None;
        }
        let reasons = self.differences(access, defining, &ends);
        Some(line(prose!["Cutaway's own dependence ends at ", places, ".", reasons]))
    }

    /// The differences between the two analyses that bear on this access.
    fn differences(&self, access: &Access, defining: Version, ends: &[Op]) -> String {
        let is_def = matches!(access, Access::Def { .. });
        let is_after_phi =
            defining != Version::LiveOnEntry && self.ssa.definition(defining).op().is_none();
        let ends_at_no_def = ends
            .iter()
            .take(LISTED)
            .any(|&end| !matches!(self.ssa.access_at(Target::Op(end)), Some(Access::Def { .. })));
        let reasons = [
            (is_def, " A MemoryDef follows the version before it, whatever memory that wrote."),
            (is_after_phi, " MemorySSA stops at a phi, where the dependence follows each path."),
            (
                ends_at_no_def,
                " A dependence may end at a read or an allocation; MemorySSA never does.",
            ),
            (
                self.context.aliasing != Switches::default(),
                " Some of Cutaway's alias analyses are switched off, and opt uses all of its own.",
            ),
        ];
        reasons.into_iter().filter(|&(holds, _)| holds).map(|(_, words)| words).collect()
    }

    /// A version by its name, and with what makes it.
    fn version(&self, version: Version) -> Prose {
        match (version, self.ssa.definition(version)) {
            (Version::LiveOnEntry, _) => self.named(version).into(),
            (_, op @ Target::Op(_)) => prose![self.ssa.name(version), ", ", self.anchor(op)],
            (_, block) => prose![self.ssa.name(version), " in ", self.anchor(block)],
        }
    }

    fn named(&self, version: Version) -> Piece {
        let span = self.ssa.definition(version).span(self.context.function.ir());
        Piece::Anchor(span, self.ssa.name(version))
    }

    fn anchor(&self, target: Target) -> Piece {
        let function = self.context.function;
        let words = match target {
            Target::Op(op) => function.line(op, false).text().to_owned(),
            Target::Block(block) => function.block_name(block).to_owned(),
        };
        Piece::Anchor(target.span(function.ir()), words)
    }
}
