//! A function's card.

use spirv::FunctionControl;

use super::{LISTED, SpirvDescriber, joined, line, table, types};
use crate::formats::spirv::debug::{self, Binding};
use crate::formats::spirv::function::{Function, Returns};
use crate::formats::spirv::grammar::enumerant;
use crate::formats::spirv::ids::Id;
use crate::prose;
use crate::view::names::demangle;
use crate::view::panel::{Item, Piece, Prose, Section, Tone, code};

impl SpirvDescriber<'_> {
    /// All that is known of a function.
    pub(super) fn card(self, function: Function<'_>) -> Vec<Section> {
        let bindings: Vec<_> = debug::bindings(self.program(), function).collect();
        let copies: Vec<_> = function.parameter_copies().collect();
        let parameters = function.parameters().map(|id| {
            let copy = copies.iter().find(|copy| copy.1 == id).map(|copy| copy.0);
            let held = copy.map(|variable| prose!["held in ", self.id(variable)]);
            self.local(id, bindings.iter().find(|it| it.id == id || Some(it.id) == copy), held)
        });
        let variables = function.variables().map(|id| {
            let copy = copies.iter().find(|copy| copy.0 == id);
            let stands = copy.map(|copy| prose!["stands for ", self.id(copy.1)]);
            self.local(id, bindings.iter().find(|it| it.id == id), stands)
        });
        let blocks =
            function.blocks().filter_map(|it| self.program().instructions()[it.start].result());
        let blocks = joined(blocks.map(|id| self.id(id)));
        vec![
            Section::new("Function", self.heading(function)),
            Section::new("Parameters", limited(parameters)),
            Section::new("Local variables", limited(variables)),
            Section::new("Blocks", (!blocks.0.is_empty()).then(|| line(blocks))),
        ]
    }

    fn heading(self, function: Function<'_>) -> Vec<Item> {
        let (id, name) = (function.id(), function.name().unwrap_or_default());
        let returns = match function.returns() {
            Returns::Nothing => "nothing".into(),
            Returns::Value => prose!["a value, ", self.spelled(function.return_type())],
            Returns::Alias => prose![
                "an alias of a resource, which legalisation must remove: ",
                self.spelled(function.return_type())
            ],
        };
        let position = debug::function_position(self.program(), function);
        let facts = [
            ("Id", Some(prose![self.id(id), format!(" (number {id})")])),
            ("Source", position.map(|at| format!("{}:{}", at.file, at.line).into())),
            ("Type", function.function_type().map(|id| self.spelled(id).into())),
            ("Returns", Some(returns)),
            ("Wraps", function.wrapped().map(|inner| self.id(inner.id()).into())),
        ];
        let facts = facts.into_iter().filter_map(|(what, fact)| Some(vec![what.into(), fact?]));
        vec![
            line(prose![Piece::Strong(demangle(&name).into()), " ", badges(function)]),
            table(&[], facts),
        ]
    }

    /// A parameter or a variable, with its type, its debug declaration and a remark.
    fn local(self, id: Id, binding: Option<&Binding>, remark: Option<Prose>) -> Item {
        let type_id = self.program().definition(id).and_then(|it| it.result_type());
        let declared = binding.map(|it| {
            prose!["declared as ", Piece::Anchor(self.module.span(it.at), it.name.clone())]
        });
        let remarks = declared.into_iter().chain(remark).flat_map(|remark| prose![", ", remark].0);
        line(prose![
            self.id(id),
            ": ",
            self.spelled(type_id.unwrap_or_default()),
            Prose(remarks.collect())
        ])
    }

    pub(super) fn spelled(self, type_id: Id) -> Piece {
        code(types::spell_briefly(self.module, type_id))
    }
}

/// What kind of function it is.
pub fn badges(function: Function<'_>) -> Prose {
    let stages = function.entry_points().filter_map(|entry| entry.input(0));
    let stages = stages.map(|model| format!("{} entry point", enumerant("ExecutionModel", model)));
    let traits = [
        (function.is_declaration(), "declaration"),
        (function.wrapped().is_some(), "entry wrapper"),
        (function.is_member(), "member function"),
        (function.is_no_inline(), "no-inline"),
        (function.control().contains(FunctionControl::INLINE), "inline"),
        (function.is_precise(), "precise"),
        (function.is_relaxed_precision(), "relaxed precision"),
        (function.returns() == Returns::Alias, "returns an alias"),
    ];
    let traits = traits.iter().filter(|it| it.0).map(|it| it.1.to_owned());
    Prose(stages.chain(traits).flat_map(|it| [Piece::Badge(Tone::Plain, it), " ".into()]).collect())
}

fn limited(mut items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut shown: Vec<_> = items.by_ref().take(4 * LISTED).collect();
    shown.extend(items.next().map(|_| Item::Aside("and more".into())));
    shown
}
