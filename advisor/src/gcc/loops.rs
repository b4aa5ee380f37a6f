//! Ties GCC's records, and the loops of its assembly, to the loops of the source.

use std::collections::BTreeMap;

use super::records::{Location, Record, RecordKind};
use super::vectoriser::{self, LoopAnalysis};
use crate::program::{IrLoop, Program};
use crate::remarks;
use crate::sources::{Extent, Point, Sources};
use crate::syntax::{Node, NodeKind, Syntax};

/// A loop of the source, with all that belongs to it.
pub struct Gathered<'a> {
    pub extent: Extent,
    /// There is none for a library's loop that was inlined, or for one that is made with `goto`.
    pub statement: Option<Node<'a>>,
    /// Whether its extent is a call of a library's function.
    pub is_in_library: bool,
    /// One for each copy that the vectoriser looked at.
    pub analyses: Vec<LoopAnalysis<'a>>,
    /// What the other passes did to it.
    pub deeds: Vec<&'a Record>,
    /// The loops of the assembly that it has become.
    pub machine_loops: Vec<IrLoop<'a>>,
    /// Whether a loop inside it has some of those.
    pub holds_loops: bool,
}

impl<'a> Gathered<'a> {
    fn new(extent: Extent, statement: Option<Node<'a>>, is_in_library: bool) -> Self {
        let (analyses, deeds, machine_loops) = Default::default();
        Self {
            extent,
            statement,
            is_in_library,
            analyses,
            deeds,
            machine_loops,
            holds_loops: false,
        }
    }
}

/// Each loop, in source order.
pub fn gather<'a>(
    syntax: &'a Syntax,
    records: &'a [Record],
    program: &'a Program,
) -> Vec<Gathered<'a>> {
    let mut all = BTreeMap::new();
    for function in syntax.functions() {
        for statement in function.descendants().filter(|node| node.loop_parts().is_some()) {
            if !statement.extent().span.is_empty() && statement.function() == Some(function) {
                let new = || Gathered::new(statement.extent(), Some(statement), false);
                all.entry(statement.start()).or_insert_with(new);
            }
        }
    }
    for analysis in vectoriser::analyses(records) {
        if let Some(home) = home(syntax, &analysis.heading().stack) {
            all.entry(home.extent.start()).or_insert(home).analyses.push(analysis);
        }
    }
    let is_deed = |it: &&Record| {
        it.kind == RecordKind::Success
            && it.pass != vectoriser::PASS
            && !it.pass.ends_with("inline")
    };
    for record in records.iter().filter(is_deed) {
        if let Some(gathered) =
            home(syntax, &record.stack).and_then(|it| all.get_mut(&it.extent.start()))
        {
            gathered.deeds.push(record);
        }
    }
    for machine_loop in program.functions.iter().flat_map(|function| function.loops()) {
        for statement in statements_of(machine_loop, syntax) {
            all.entry(statement.start()).and_modify(|it| it.machine_loops.push(machine_loop));
            for outer in statement.loops().skip(1) {
                all.entry(outer.start()).and_modify(|it| it.holds_loops = true);
            }
        }
    }
    all.into_values().collect()
}

pub fn locate(sources: &Sources, Location { file, line, column }: &Location) -> Option<Point> {
    sources.locate_remark(&remarks::Location { file: file.clone(), line: *line, column: *column })
}

/// The innermost loop statement around a point.
fn statement_at(syntax: &Syntax, point: Point) -> Option<Node<'_>> {
    syntax.around(point).into_iter().rfind(|node| node.loop_parts().is_some())
}

/// The loop that a record about a loop means. GCC places a loop at the test that ends it, which may
/// have been inlined from another function.
fn home<'a>(syntax: &'a Syntax, stack: &[Location]) -> Option<Gathered<'a>> {
    let mut innermost = None;
    for (depth, location) in stack.iter().enumerate() {
        let Some(point) = locate(&syntax.sources, location) else { continue };
        innermost = innermost.or(Some((point, depth > 0)));
        let Some(statement) = statement_at(syntax, point) else { continue };
        // What is called from a loop's body is another loop.
        if depth == 0 || statement.loop_parts().is_some_and(|it| !it.body.extent().contains(point))
        {
            return Some(Gathered::new(statement.extent(), Some(statement), false));
        }
    }
    let (point, is_in_library) = innermost?;
    let call = syntax.around(point).into_iter().rfind(|it| it.kind() == NodeKind::Call);
    let extent = call.filter(|_| is_in_library).map_or(point.into(), Node::extent);
    Some(Gathered::new(extent, None, is_in_library))
}

/// The statements whose tests end a loop of the assembly. A `.loc` has only the innermost place, so
/// a test that was inlined tells nothing. Then it is the outermost loop that has code in there.
fn statements_of<'a>(machine_loop: IrLoop<'a>, syntax: &'a Syntax) -> Vec<Node<'a>> {
    let statement = |op| statement_at(syntax, machine_loop.function.frame(op)?.point);
    let mut statements = Vec::from_iter(machine_loop.exits().filter_map(|(op, _)| statement(op)));
    if statements.is_empty() {
        statements
            .extend(machine_loop.ops().filter_map(statement).min_by_key(|it| it.loops().count()));
    }
    statements.sort_by_key(|statement| statement.start());
    statements.dedup();
    statements
}
