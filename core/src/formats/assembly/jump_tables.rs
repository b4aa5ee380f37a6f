//! Where indirect jumps go.
//!
//! A jump through a table seldom names it. The table's address may be taken long before, outside a
//! loop, and be kept on the stack. So a data flow analysis follows each table's address from the
//! instruction that names it to the jumps that use it, and goes on along the edges that it finds.
//!
//! A jump that no table reaches is a computed `goto` if the function has labels whose addresses are
//! taken, and otherwise a tail call.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::AssemblyModule;
use super::body::{Body, Item, Label};
use super::branches::Transfer;
use super::flow::{Exits, Place};
use super::moves::{self, Holder};
use super::outline::Table;
use super::target::{Architecture, LabelRole};
use super::words::names;
use crate::ir::Condition;
use crate::text::{ByteSet, Diagnostic, Span};

/// Each holder of an address that comes from a table, with that table's index.
type State = BTreeSet<(Holder, usize)>;

/// The work that the analysis may do for each instruction.
const STEPS_PER_INSTRUCTION: usize = 300;

/// How many edges the indirect jumps of a function may have, besides one for each byte of its text.
const EDGES: usize = 200_000;

struct Analysis<'a> {
    body: &'a Body<'a>,
    /// The labels in each of the function's jump tables.
    tables: Vec<Vec<usize>>,
    by_name: FxHashMap<&'a str, usize>,
    /// The state before each instruction that is jumped to or follows a branch, once it is reached.
    states: Vec<Option<State>>,
    pending: BTreeSet<usize>,
    /// The tables that each indirect jump uses.
    uses: FxHashMap<usize, BTreeSet<usize>>,
    steps_left: usize,
}

pub fn resolve(module: &AssemblyModule, body: &mut Body, exits: &mut [Exits]) {
    let may_stay = |item: &Item| {
        item.branch.transfer == Transfer::IndirectJump
            && !item.comment.of(body.text).contains("TAILCALL")
    };
    let jumps: Vec<usize> = (0..body.items.len()).filter(|&it| may_stay(&body.items[it])).collect();
    if jumps.is_empty() {
        return;
    }
    if body.target.is_disassembly {
        return warn_of_unseen_tables(body, exits, &jumps);
    }
    if body.target.architecture == Architecture::Amdgpu {
        return jumps.iter().for_each(|&jump| add(&mut exits[jump], long_branch(body, jump)));
    }
    let mut analysis = Analysis::new(module, body);
    let taken = taken_labels(module, &analysis);
    if !analysis.tables.is_empty() && (jumps.len() > 1 || !taken.is_empty()) {
        analysis.run(exits, &jumps, &taken);
    }
    // A table whose address was lost on the way belongs to the jumps that are left. So do all, if
    // there is only one.
    let claimed: FxHashSet<usize> = analysis.uses.values().flatten().copied().collect();
    let unclaimed: BTreeSet<usize> =
        (0..analysis.tables.len()).filter(|it| !claimed.contains(it)).collect();
    let mut edges_left = EDGES + body.extent.range().len();
    let mut crowded = None;
    for jump in jumps {
        let used = analysis.uses.get(&jump).filter(|tables| !tables.is_empty());
        let labels = used.unwrap_or(&unclaimed).iter().flat_map(|&table| &analysis.tables[table]);
        add(&mut exits[jump], labels.chain(taken.iter().filter(|_| used.is_none())).copied());
        let Some(left) = edges_left.checked_sub(exits[jump].jumps.len()) else {
            crowded = Some(body.items[jump].span);
            break;
        };
        edges_left = left;
    }
    let message =
        "there are too many edges: those of the indirect jumps after this one are left out";
    body.diagnostics.extend(crowded.map(|span| Diagnostic::warning(span, message)));
}

/// Gives a jump an edge to each of these labels, once.
fn add(exits: &mut Exits, labels: impl IntoIterator<Item = usize>) {
    let mut seen = FxHashSet::default();
    let labels = labels.into_iter().filter(|&label| seen.insert(label));
    exits.jumps.extend(labels.map(|label| (Place::Label(label), Condition::Always)));
}

impl<'a> Analysis<'a> {
    fn new(module: &AssemblyModule, body: &'a Body<'a>) -> Self {
        let all = &module.outline.tables;
        let first = all.partition_point(|table| table.label.start < body.extent.start);
        let own = all[first..].iter().take_while(|table| table.label.start < body.extent.end);
        // For Mach-O, each entry is a name that `.set` has given to the difference.
        let label = |&entry: &Span| match body.assignments.get(entry.of(body.text)) {
            Some(&value) => body.label(names(body.text, value).next()?),
            None => body.label(entry),
        };
        let (mut tables, mut by_name) = (Vec::new(), FxHashMap::default());
        for table in own.filter(|table| table.is_for_switch(body.text)) {
            by_name.insert(table.label.of(body.text), tables.len());
            tables.push(table.entries.iter().filter_map(label).collect());
        }
        let (states, steps_left) =
            (vec![None; body.items.len() + 1], STEPS_PER_INSTRUCTION * body.items.len());
        Self {
            body,
            tables,
            by_name,
            states,
            pending: BTreeSet::new(),
            uses: FxHashMap::default(),
            steps_left,
        }
    }

    fn run(&mut self, exits: &[Exits], jumps: &[usize], taken: &[usize]) {
        let body = self.body;
        let mut is_leader = vec![false; body.items.len() + 1];
        let jumped_to =
            exits.iter().flat_map(|exits| &exits.jumps).map(|jump| body.item_at(jump.0));
        let listed =
            self.tables.iter().flatten().chain(taken).map(|&label| body.labels[label].item);
        jumped_to.chain(listed).for_each(|item| is_leader[item] = true);
        self.reach(0, &State::new());
        while let Some(mut index) = self.pending.pop_first().filter(|_| self.steps_left > 0) {
            let mut state = self.states[index].clone().unwrap_or_default();
            while let Some(item) = body.items.get(index) {
                self.step(item, &mut state);
                for &(place, _) in &exits[index].jumps {
                    self.reach(body.item_at(place), &state);
                }
                if jumps.binary_search(&index).is_ok() {
                    self.jump(index, &state, taken);
                }
                if !exits[index].falls_through {
                    break;
                }
                index += 1;
                if is_leader[index] {
                    self.reach(index, &state);
                    break;
                }
            }
        }
    }

    fn reach(&mut self, item: usize, state: &State) {
        self.steps_left = self.steps_left.saturating_sub(1 + state.len());
        if self.steps_left > 0
            && self.states[item].as_ref().is_none_or(|known| !state.is_subset(known))
        {
            self.states[item].get_or_insert_default().extend(state);
            self.pending.insert(item);
        }
    }

    fn step(&mut self, item: &Item, state: &mut State) {
        self.steps_left = self.steps_left.saturating_sub(1);
        if state.is_empty() && !self.may_name_table(item) {
            return;
        }
        let moves = moves::of(self.body, item);
        let values: Vec<_> =
            moves.iter().map(|each| self.tables_in(item, &each.from, state)).collect();
        for (each, tables) in moves.iter().zip(values) {
            state.extract_if((each.to, 0)..=(each.to, usize::MAX), |_| true).for_each(drop);
            state.extend(tables.into_iter().map(|table| (each.to, table)));
        }
    }

    /// Every table's label has an `L`.
    fn may_name_table(&self, item: &Item) -> bool {
        item.parts.arguments.of(self.body.text).contains('L')
    }

    /// The tables that an instruction names, or else those whose addresses these holders have.
    fn tables_in(&self, item: &Item, holders: &[Holder], state: &State) -> BTreeSet<usize> {
        if self.may_name_table(item) {
            let names = names(self.body.text, item.parts.arguments);
            let named: BTreeSet<usize> = names
                .filter_map(|name| self.by_name.get(name.of(self.body.text)).copied())
                .collect();
            if !named.is_empty() {
                return named;
            }
        }
        let held =
            holders.iter().flat_map(|&holder| state.range((holder, 0)..=(holder, usize::MAX)));
        held.map(|&(_, table)| table).collect()
    }

    fn jump(&mut self, index: usize, state: &State, taken: &[usize]) {
        let item = &self.body.items[index];
        let tables = self.tables_in(item, &moves::sources(self.body, item.parts.arguments), state);
        let listed: Vec<usize> =
            tables.iter().flat_map(|&table| &self.tables[table]).copied().collect();
        for &label in if tables.is_empty() { taken } else { &listed } {
            self.reach(self.body.labels[label].item, state);
        }
        self.uses.insert(index, tables);
    }
}

/// The labels whose addresses the program has as values, in order.
fn taken_labels(module: &AssemblyModule, analysis: &Analysis) -> Vec<usize> {
    let (body, text) = (analysis.body, analysis.body.text);
    let in_data = module.names_in_data.get_or_init(|| {
        let others = module.outline.tables.iter().filter(|table| !table.is_for_switch(text));
        others.flat_map(|table| &table.entries).map(|entry| entry.of(text).into()).collect()
    });
    // AArch64 counts a table's offsets from one of its labels, or from the instruction itself.
    let bases: FxHashSet<usize> = analysis.tables.iter().flatten().copied().collect();
    let is_place = |label: &Label| {
        !label.starts_part && label.role != LabelRole::Anchor && label.item < body.items.len()
    };
    // Most instructions have nothing that such a label could start with.
    let places = body.labels.iter().filter(|label| is_place(label));
    let initials =
        ByteSet::of(&Vec::from_iter(places.filter_map(|it| it.name.of(text).bytes().next())));
    let may_name_place = |item: &Item| {
        item.branch.transfer == Transfer::Next && initials.is_in(item.parts.arguments.of(text))
    };
    let mut in_code = FxHashSet::default();
    for (index, item) in body.items.iter().enumerate().filter(|it| may_name_place(it.1)) {
        let labels = names(text, item.parts.arguments).filter_map(|name| body.label(name));
        in_code.extend(
            labels.filter(|label| !bases.contains(label) && body.labels[*label].item != index),
        );
    }
    let is_taken = |&index: &usize| {
        let label = &body.labels[index];
        is_place(label) && (in_code.contains(&index) || in_data.contains(label.name.of(text)))
    };
    (0..body.labels.len()).filter(is_taken).collect()
}

impl Table {
    /// Whether a compiler made it for a `switch`.
    fn is_for_switch(&self, text: &str) -> bool {
        matches!(LabelRole::of(self.label.of(text)), LabelRole::JumpTable | LabelRole::Numbered)
    }
}

/// AMDGPU reaches a far label by adding its distance to the program counter.
fn long_branch(body: &Body, jump: usize) -> Option<usize> {
    let before = body.items[..jump].iter().rev().take(4);
    let sums = before.take_while(|item| item.branch.transfer == Transfer::Next);
    let mut labels = sums
        .flat_map(|item| names(body.text, item.parts.arguments))
        .filter_map(|name| body.label(name));
    labels.find(|&label| body.labels[label].role.starts_block())
}

/// Warns if a function has both indirect jumps and code to which nothing leads.
fn warn_of_unseen_tables(body: &mut Body, exits: &[Exits], jumps: &[usize]) {
    let jumped_to: FxHashSet<usize> =
        exits.iter().flat_map(|it| &it.jumps).map(|it| body.item_at(it.0)).collect();
    if (1..exits.len()).any(|item| !exits[item - 1].falls_through && !jumped_to.contains(&item)) {
        let message = "a disassembly does not hold jump tables, so this jump's edges are not known";
        body.diagnostics
            .extend(jumps.iter().map(|&jump| Diagnostic::warning(body.items[jump].span, message)));
    }
}
