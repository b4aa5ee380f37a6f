//! LLVM's MemorySSA: SSA form with all of memory as one variable.
//!
//! Each instruction that may write is a MemoryDef, which makes a new numbered version of memory
//! from the one before. A MemoryPhi makes one where paths with different versions meet. Each
//! instruction that only reads is a MemoryUse of a version. `opt` optimises the uses before it
//! prints them: each names the nearest version that may have changed what it reads.

mod report;
mod section;

use std::fmt;

use rustc_hash::FxHashMap;

use super::tool::{self, Findings, Tool};
use super::{Context, Layer, Overlay, Source};
use crate::formats::Format;
use crate::ir::{Block, Ir};
use crate::text::Span;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::graph::{Arrow, Picture};
use crate::view::panel::Tone;
use crate::view::selection::Target;
use crate::workspace::ToolAnalysis;

/// The most versions that a phi's tag lists.
const TAGGED_OPERANDS: usize = 4;

pub(super) const OVERLAY: Overlay = Overlay {
    setting: "graph.memory-ssa",
    label: "MemorySSA",
    hint: "LLVM's memory defs, uses and phis, from opt",
    starts_on: false,
    in_menu: false,
    pictures: &[Picture::ControlFlow],
    always_in: &[],
    applies_to: |module| module.format() == Format::Llvm,
    source: Source::Tool(Tool {
        analysis: ToolAnalysis::MemorySsa,
        input: tool::excerpt,
        read: |function, report| Some(Box::new(report::read(function, &report.text)?)),
    }),
};

/// A state of memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Version {
    /// As it is when the function starts.
    LiveOnEntry,
    /// As the def or phi with this number leaves it.
    Numbered(u32),
}

/// As a tag has it.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LiveOnEntry => f.write_str("entry"),
            Self::Numbered(number) => write!(f, "{number}"),
        }
    }
}

enum Access {
    /// `clobber` is the nearest version that may write the same memory, if LLVM has looked for it.
    Def {
        makes: Version,
        defining: Version,
        clobber: Option<Version>,
    },
    Use {
        defining: Version,
    },
    Phi {
        makes: Version,
        incoming: Vec<(Block, Version)>,
    },
}

impl Access {
    fn makes(&self) -> Option<Version> {
        match *self {
            Self::Def { makes, .. } | Self::Phi { makes, .. } => Some(makes),
            Self::Use { .. } => None,
        }
    }

    /// The versions that it names, each once.
    fn operands(&self) -> Vec<Version> {
        let mut operands: Vec<_> = match self {
            Self::Def { defining, clobber, .. } => {
                [*defining].into_iter().chain(*clobber).collect()
            }
            Self::Use { defining } => vec![*defining],
            Self::Phi { incoming, .. } => incoming.iter().map(|&(_, version)| version).collect(),
        };
        operands.sort_unstable();
        operands.dedup();
        operands
    }

    fn tag(&self) -> String {
        match self {
            Self::Def { makes, defining, clobber: None } => format!("{makes}=Def({defining})"),
            Self::Def { makes, defining, clobber: Some(clobber) } => {
                format!("{makes}=Def({defining})→{clobber}")
            }
            Self::Use { defining } => format!("Use({defining})"),
            Self::Phi { makes, .. } => {
                let operands = self.operands();
                let shown = operands.iter().take(TAGGED_OPERANDS).map(Version::to_string);
                let more = if operands.len() > TAGGED_OPERANDS { ",…" } else { "" };
                format!("{makes}=Phi({}{more})", shown.collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// The accesses of one function.
struct MemorySsa {
    /// In the order in which they are written. A phi is at its block.
    accesses: Vec<(Target, Access)>,
    /// Where each version is made. The one that is live on entry is at the entry block.
    definitions: FxHashMap<Version, Target>,
}

impl MemorySsa {
    /// Nothing, if an access names a version that none makes.
    fn new(entry: Block, accesses: Vec<(Target, Access)>) -> Option<Self> {
        let made = accesses.iter().filter_map(|(target, access)| Some((access.makes()?, *target)));
        let definitions: FxHashMap<_, _> =
            made.chain([(Version::LiveOnEntry, Target::Block(entry))]).collect();
        let mut operands = accesses.iter().flat_map(|(_, access)| access.operands());
        if operands.any(|version| !definitions.contains_key(&version)) {
            return None;
        }
        Some(Self { accesses, definitions })
    }

    fn access_at(&self, target: Target) -> Option<&Access> {
        self.accesses.iter().find(|(at, _)| *at == target).map(|(_, access)| access)
    }

    fn definition(&self, version: Version) -> Target {
        self.definitions[&version]
    }

    /// What to call a version: `MemoryDef 3`, `MemoryPhi 4` or `liveOnEntry`.
    fn name(&self, version: Version) -> String {
        match (version, self.definition(version)) {
            (Version::LiveOnEntry, _) => "liveOnEntry".to_owned(),
            (_, Target::Op(_)) => format!("MemoryDef {version}"),
            (_, Target::Block(_)) => format!("MemoryPhi {version}"),
        }
    }

    fn arrows(&self, ir: &Ir, from: Span, access: &Access) -> Vec<Arrow> {
        let arrow = |version| {
            let to = self.definition(version).span(ir);
            Arrow { reported: true, ..Arrow::new(from, to, Tone::Plain, self.name(version)) }
        };
        access.operands().into_iter().map(arrow).collect()
    }
}

impl Findings for MemorySsa {
    fn layer(&self, context: &Context) -> Layer {
        let (function, ir) = (context.function, context.function.ir());
        let tagged = |(target, access): &(Target, Access)| Mark {
            span: target.span(ir),
            shade: Shade::Tagged,
            tag: access.tag(),
        };
        let selected = context.selected.and_then(|span| function.state.target(span));
        let arrows = selected
            .and_then(|target| Some(self.arrows(ir, target.span(ir), self.access_at(target)?)));
        Layer {
            hot_edges: Vec::new(),
            marks: self.accesses.iter().map(tagged).collect(),
            arrows: arrows.unwrap_or_default(),
            items: section::items(self, context, selected),
        }
    }
}
