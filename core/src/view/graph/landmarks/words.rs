//! What landmarks are called, and what their cards say is in them.

use rustc_hash::FxHashSet;

use super::case_names::CaseName;
use super::cold::Warmth;
use super::inlined::Body;
use super::{LandmarkId, Landmarks, Origin, Unit};
use crate::graph::Node;
use crate::view::graph::line::{printable, readable, shorten};
use crate::view::graph::origins::NAME_COLUMNS;
use crate::view::graph::scene::{FrameKind, Sign};
use crate::view::panel::count;

/// The most names that a card is given.
const GIST: usize = 32;
/// How many of a case's labels its title has.
const LABELS: usize = 2;

impl Landmarks<'_> {
    /// The line of `body` at which a unit is.
    pub(super) fn line(&self, unit: Unit, body: Body) -> Option<u32> {
        let header = self.census(unit).header;
        if let Some(Origin::Case(switch)) = self.origin(unit)
            && self.blocks[switch].body.is_none_or(|own| own == body)
        {
            return self.cases[&header].line;
        }
        let op = self.context.key_op(self.cfg.block(header))?;
        Some(self.context.position_in(op, body.call())?.line)
    }

    /// The line by which the outline lists a landmark, in the function that has it.
    pub(super) fn own_line(&self, id: LandmarkId) -> Option<u32> {
        match self.all[id].origin {
            Origin::Inlined(call) => {
                Some(self.context.notes().inlined_calls[call].site.as_ref()?.line)
            }
            Origin::Cluster(index) if self.skeleton[index].line.is_some() => {
                self.skeleton[index].line
            }
            Origin::Run if let Some((first, _)) = self.line_range(id) => Some(first),
            _ => self.line(Unit::Landmark(id), self.body(id)),
        }
    }

    /// What a landmark is, as its frame and its card say.
    pub(super) fn title(&self, id: LandmarkId) -> String {
        let landmark = &self.all[id];
        let title = match landmark.origin {
            Origin::Whole => String::new(),
            Origin::Cluster(index) => self.skeleton[index].caption.title.clone(),
            Origin::Case(_) => match &self.cases[&landmark.census.header].words[..] {
                [] => self.placed("case", id),
                [only] if only == "default" => only.clone(),
                words if words.len() <= LABELS => format!("case {}", words.join("/")),
                words => format!("case {} +{}", words[..LABELS].join("/"), words.len() - LABELS),
            },
            Origin::Inlined(_) => format!("{}, inlined", self.name(id).unwrap_or_default()),
            Origin::Cold if landmark.census.warmth == Warmth::Final => "cold paths".to_owned(),
            Origin::Cold => self.placed("cold path", id),
            Origin::Region => self.placed("branch", id),
            Origin::Run => self.title_of_run(id),
        };
        printable(&title).into_owned()
    }

    fn title_of_run(&self, id: LandmarkId) -> String {
        let (graph, census) = (self.cfg.graph(), self.all[id].census);
        let targets = FxHashSet::from_iter(graph.successors(census.header)).len();
        let cases = self.cases_in(id);
        let in_cases: usize = cases.iter().map(|&case| self.all[case].census.blocks).sum();
        let returns = |node: Node| {
            graph.successors(node).is_empty() && self.blocks[node].warmth == Warmth::Warm
        };
        let repeats = |node| matches!(*graph.successors(node), [to] if self.cfg.dominators().dominates(to, node));
        if census.blocks == 1 && targets > 2 {
            format!("switch, {targets} ways")
        } else if census.blocks == 1 && census.header == 0 {
            "entry".to_owned()
        } else if census.blocks == 1 && returns(census.header) {
            "return".to_owned()
        } else if census.blocks == 1 && repeats(census.header) {
            "repeat".to_owned()
        } else if cases.len() > 1 && 2 * in_cases > census.blocks {
            count(cases.len(), "case")
        } else {
            self.lines(id).unwrap_or_else(|| self.placed("code", id))
        }
    }

    fn placed(&self, noun: &str, id: LandmarkId) -> String {
        match self.own_line(id) {
            Some(line) => format!("{noun} at line {line}"),
            None => format!("{noun} at %{}", self.header_name(id)),
        }
    }

    /// The name of a landmark's fold. It is made of a block's, so it outlasts an edit.
    pub(super) fn fold(&self, id: LandmarkId) -> String {
        let noun = match self.all[id].origin {
            Origin::Cluster(index) => return self.skeleton[index].caption.fold.clone(),
            Origin::Whole => "function".to_owned(),
            Origin::Case(_) => "case".to_owned(),
            Origin::Inlined(call) => {
                format!("inlined {}", printable(&self.context.notes().inlined_calls[call].callee))
            }
            Origin::Cold => "cold".to_owned(),
            Origin::Region => "branch".to_owned(),
            Origin::Run => format!("run of {}", self.all[id].census.blocks),
        };
        format!("{noun} {}", self.header_name(id))
    }

    /// What a folded landmark says: its title, the names of its cases, and then those of its inlined
    /// calls, callees and loops. The heaviest come first.
    pub(super) fn sign(&self, id: LandmarkId) -> Sign {
        let weight = |unit: Unit| self.census(unit).weight;
        let mut cases = Vec::from_iter(self.cases_in(id).into_iter().map(Unit::Landmark));
        let mut others = Vec::from_iter(self.descendants(id));
        for units in [&mut cases, &mut others] {
            units.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        }
        let cases =
            Vec::from_iter(cases.into_iter().map(|case| &self.cases[&self.census(case).header]));
        let others = others.into_iter().flat_map(|unit| match unit {
            Unit::Landmark(inner) => Vec::from_iter(self.name(inner)),
            Unit::Block(node) => {
                let callees = self.context.callees(self.cfg.block(node));
                callees.map(|name| format!("{}()", readable(name, NAME_COLUMNS))).collect()
            }
        });
        let values =
            cases.iter().filter(|case| !case.is_named).filter_map(|case| case.words.first());
        let names = labels(&cases)
            .chain(others)
            .chain(values.filter(|value| *value != "default").map(|value| format!("case {value}")));
        let mut seen = FxHashSet::default();
        let gist = names.filter(|name| seen.insert(name.clone())).take(GIST);
        let title = self.title(id).split(" · ").next().unwrap_or_default().to_owned();
        Sign {
            title,
            line: self.own_line(id),
            gist: gist.map(|name| printable(&name).into_owned()).collect(),
        }
    }

    /// The lowest and the highest line of a landmark's units. What merely passes values on
    /// from a switch has the switch's line, which does not count.
    fn line_range(&self, id: LandmarkId) -> Option<(u32, u32)> {
        let (units, body) = (&self.all[id].units, self.body(id));
        let switches = units.iter().filter_map(|&unit| self.switches[self.census(unit).header]);
        let above = FxHashSet::from_iter(
            switches.filter_map(|switch| self.line(Unit::Block(switch), body)),
        );
        let lines = units
            .iter()
            .filter_map(|&unit| self.line(unit, body))
            .filter(|line| !above.contains(line));
        Some((lines.clone().min()?, lines.max()?))
    }

    /// The same, as `lines 10–20`.
    pub(super) fn lines(&self, id: LandmarkId) -> Option<String> {
        let (first, last) = self.line_range(id)?;
        Some(if first == last {
            format!("line {first}")
        } else {
            format!("lines {first}–{last}")
        })
    }

    fn header_name(&self, id: LandmarkId) -> &str {
        self.context.block_name(self.cfg.block(self.all[id].census.header))
    }

    /// The outermost cases in a landmark.
    fn cases_in(&self, id: LandmarkId) -> Vec<LandmarkId> {
        let (mut cases, mut pending) = (Vec::new(), Vec::from_iter(self.children(id).rev()));
        while let Some(inner) = pending.pop() {
            match self.all[inner].origin {
                Origin::Case(_) => cases.push(inner),
                _ => pending.extend(self.children(inner).rev()),
            }
        }
        cases
    }

    /// The word that a list has for a call or a loop.
    fn name(&self, id: LandmarkId) -> Option<String> {
        match self.all[id].origin {
            Origin::Inlined(call) => Some(self.context.inlined_name(call)),
            Origin::Cluster(index) if self.skeleton[index].caption.kind == FrameKind::Loop => {
                Some(format!("loop:{}", self.skeleton[index].line?))
            }
            _ => None,
        }
    }
}

/// The first label of each case that has one, without a prefix such as `OP_` that several share.
fn labels<'a>(cases: &[&'a CaseName]) -> impl Iterator<Item = String> {
    let named = cases.iter().filter(|case| case.is_named).filter_map(|case| case.words.first());
    let names = Vec::from_iter(named.filter(|name| *name != "default"));
    let rest = |name: &'a str, prefix: &str| {
        name.strip_prefix(prefix).filter(|rest| rest.starts_with(char::is_alphabetic))
    };
    let first = names.first().map_or("", |name| name.as_str());
    let mut prefixes = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let prefix = prefixes.find(|prefix| {
        let sharing = names.iter().filter(|name| rest(name, prefix).is_some()).count();
        sharing > 1 && 2 * sharing > names.len()
    });
    names.into_iter().map(move |name| {
        shorten(prefix.and_then(|it| rest(name, it)).unwrap_or(name), NAME_COLUMNS).into_owned()
    })
}
