//! Says where the user's functions went, once they have been inlined and their bodies dropped.

use super::Document;
use crate::formats::Inlined;
use crate::ir::Op;
use crate::prose;
use crate::text::Span;
use crate::view::function::{FunctionState, is_source};
use crate::view::names::{Demangler, short_name};
use crate::view::panel::{Item, Piece, Section, code};
use crate::view::selection::Target;

/// How many functions are named in one place.
const LISTED: usize = 12;

impl Document {
    /// The functions of the editor's file that are left only as code inside others.
    pub(super) fn own_inlined(&self) -> impl Iterator<Item = &Inlined> {
        let all =
            self.source.iter().flat_map(|_| self.inlined.get_or_init(|| self.module.inlined()));
        all.filter(|inlined| is_source(self.source.as_deref(), &inlined.file))
    }

    /// What is left of the function with this symbol, if the module does not define it.
    fn inlined_as(&self, symbol: &str) -> Option<&Inlined> {
        if self.module.symbols().iter().any(|defined| defined.name == symbol) {
            return None;
        }
        // Line tables keep only the last part of a name.
        let name = short_name(symbol).replace("<…>", "");
        let name = name.rsplit("::").next();
        self.own_inlined().find(|inlined| match &inlined.symbol {
            Some(own) => own == symbol,
            None => Some(&*inlined.name) == name,
        })
    }

    /// The first function that holds the code of one that was inlined away.
    pub(super) fn host_of(&self, symbol: &str) -> Option<usize> {
        self.inlined_as(symbol)?.hosts.first().copied()
    }

    /// Where a function that was inlined away went, as a sentence.
    pub(super) fn whereabouts(&self, symbol: &str) -> Option<String> {
        let hosts = &self.inlined_as(symbol)?.hosts;
        let demangler = Demangler::of(self.module.text());
        let name = |&host: &usize| demangler.short_name(&self.module.symbols()[host].name);
        let names = Vec::from_iter(hosts.iter().take(LISTED).map(name)).join(", ");
        let more = if hosts.len() > LISTED { " and others" } else { "" };
        let gone = short_name(symbol);
        Some(format!("{gone} has no body of its own now. It was inlined into {names}{more}."))
    }

    /// The function that the selection was inlined from; without a selection, all such.
    pub(super) fn inlined_section(
        &self,
        function: &FunctionState,
        selected: Option<Span>,
    ) -> Option<Section> {
        let ops = match selected {
            Some(span) => vec![function.target(span)?.op()?],
            None => Vec::from_iter(function.ops()),
        };
        if !ops.iter().any(|op| function.notes.positions.get(op).is_some_and(|all| all.len() > 1)) {
            return None;
        }
        let item = |inlined: &Inlined| {
            let &first = ops.iter().find(|&&op| is_from(op, inlined, function))?;
            let line = format!("line {}", inlined.lines.start());
            let line = Piece::Anchor(function.span(Target::Op(first)), line);
            let words = ", was inlined here and has no body of its own.";
            Some(Item::Line(prose![code(&*inlined.name), ", from ", line, words]))
        };
        let here = self.own_inlined().filter(|inlined| inlined.hosts.contains(&function.index));
        let items = Vec::from_iter(here.filter_map(item).take(LISTED));
        (!items.is_empty()).then(|| Section::new("Inlined", items))
    }
}

/// An operation's last position is in the function that holds it, and the others in its callees.
fn is_from(op: Op, inlined: &Inlined, function: &FunctionState) -> bool {
    let positions = function.notes.positions.get(&op).and_then(|all| all.split_last());
    positions.is_some_and(|(_, in_callees)| {
        in_callees.iter().any(|at| *at.file == *inlined.file && inlined.lines.contains(&at.line))
    })
}
