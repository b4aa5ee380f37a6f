//! How often a loop's body runs, from scalar evolution and in the source's names.

use cutaway_core::advice::Sentence;
use cutaway_core::formats::llvm::scev::{Operator, Scev};
use cutaway_core::ir::Op;
use cutaway_core::ir::meaning::{Cast, Origin, Shape};
use cutaway_core::sentence;

use super::copies::{Home, LoopCopy};
use super::variables::{self, INT_BITS};
use crate::checks::{Counter, panics};
use crate::evidence::Evidence;
use crate::syntax::{Node, NodeKind};

/// The longest formula that is shown, in bytes.
const LONGEST: usize = 48;

/// `peeled` is how many iterations are known to have been taken out in front of the loop.
pub fn of(copy: &LoopCopy, home: Home, peeled: Option<u32>) -> Option<Sentence> {
    let function = copy.function();
    let exits = copy.ir.exits().filter(|&(_, to)| !panics(function, to));
    let exits = Vec::from_iter(exits.map(|(branch, _)| branch));
    let counted = exits.iter().filter_map(|&branch| Some((branch, copy.exit_count(branch)?)));
    let (branch, back_edges) = counted.max_by_key(|&(branch, _)| copy.ir.is_latch(branch))?;

    // A test that comes before the body is passed once more than the body runs.
    let is_first =
        function.ir().block_of(branch) == Some(copy.ir.header()) && !copy.ir.is_latch(branch);
    let peeled = if copy.ir.has_property("llvm.loop.peeled.count") { peeled } else { Some(0) };
    let more = peeled.map(|peeled| Scev::Constant(i128::from(peeled) + i128::from(!is_first)));
    let more = more.filter(|_| !is_midway(copy, home, branch));
    let back_edges = back_edges.divided_out().unwrap_or_else(|| back_edges.clone());
    let count = more.and_then(|more| with_counters(copy, &back_edges).plus(1, &more));
    let count = count.filter(|count| !is_in_bytes(copy, count, false));
    let count = count.and_then(|count| wrapped(copy, home, branch, count));
    let range = home.statement().and_then(|it| it.loop_parts()?.range).map(|it| it.bare());
    let words = match (count, range) {
        (Some(Scev::Constant(count)), _) => count.to_string().into(),
        (_, Some(range)) if range.class() != "Range" => {
            sentence!["one per element of ", range.quoted()]
        }
        // A library's variables would mean nothing here.
        (Some(count), _)
            if !copy.is_out_of_line()
                && !variables::may_change_sign(copy.names, home, &count)
                && let Some(formula) = written(copy, home, &count) =>
        {
            Sentence::code(formula)
        }
        _ if let Some(difference) = home.statement().and_then(by_header) => {
            Sentence::code(difference)
        }
        _ if exits.len() > 1 => return None,
        _ => "known when it starts".into(),
    };
    Some(sentence![if exits.len() > 1 { "at most " } else { "" }, words])
}

/// The same for a loop that is written out `copies` times. Its tests may have been written out too.
pub fn of_unrolled(evidence: &Evidence, home: Home, copies: &str) -> Option<Sentence> {
    let parts = home.statement()?.loop_parts()?;
    let condition = parts.condition.filter(|it| it.bare().kind() != NodeKind::Literal);
    // With no test before it, a part of the body may have been rotated out in front.
    if condition.is_none() && parts.body.children().skip(1).any(has_way_out) {
        return None;
    }
    let is_tested = |it: Node| evidence.output.ops_in(it.extent()).next().is_some();
    let may_stop = condition.is_some_and(is_tested) || has_way_out(parts.body);
    Some(sentence![if may_stop { "at most " } else { "" }, copies])
}

fn has_way_out(statement: Node) -> bool {
    statement.descendants().any(|it| it.kind() == NodeKind::Jump && it.name() != "continue")
}

/// Whether a branch leaves the loop between two parts of its body. LLVM may have rotated the first
/// part out in front, so the loop of the IR runs as often as either.
fn is_midway(copy: &LoopCopy, home: Home, branch: Op) -> bool {
    let body = home.statement().and_then(Node::loop_parts).map(|parts| parts.body);
    let Some(body) = body.filter(|it| it.kind() == NodeKind::Block) else { return false };
    let frames = copy.function().frames(branch);
    let is_there =
        |it: Node| frames.iter().any(|frame| it.extent().contains(frame.point)) && has_way_out(it);
    let is_last = |place| body.child(place + 1).is_none() && copy.ir.is_latch(branch);
    body.children().position(is_there).is_some_and(|place| place > 0 && !is_last(place))
}

/// A count in the bits of a counter that may wrap around, which the source would widen to an `int`.
fn wrapped(copy: &LoopCopy, home: Home, branch: Op, count: Scev) -> Option<Scev> {
    let function = copy.function();
    let compared = function.ir().operands(branch).next().map(|it| function.body().origin(it));
    let Some(&Origin::Compare(_, counter, _)) = compared else { return Some(count) };
    let Shape::Integer(bits @ ..INT_BITS) = function.code().meaning.shapes[counter] else {
        return Some(count);
    };
    let condition = home.statement().and_then(|it| it.loop_parts()?.condition);
    let is_ordered = condition.is_some_and(|it| ["<", "<=", ">", ">="].contains(&it.bare().name()));
    let kind = home.statement().map(Node::kind);
    let is_tested_first =
        condition.is_some() && matches!(kind, Some(NodeKind::For | NodeKind::While));
    match count {
        _ if is_ordered || kind == Some(NodeKind::ForEach) => Some(count),
        Scev::Constant(_) => Some(count),
        // With no test before it, it may go once round all of its values.
        _ if !is_tested_first => None,
        Scev::Value(_) => Some(count),
        _ => Some(count.masked(bits)),
    }
}

/// Whether a formula divides addresses. In the source, their difference would be in elements.
fn is_in_bytes(copy: &LoopCopy, formula: &Scev, is_divided: bool) -> bool {
    match formula {
        Scev::Operation(operator, operands) => {
            let is_divided = is_divided || *operator == Operator::Divide;
            operands.iter().any(|it| is_in_bytes(copy, it, is_divided))
        }
        Scev::Value(name) if is_divided && let Some(value) = copy.function().value(name) => {
            let code = copy.function().code();
            matches!(code.meaning.shapes[value], Shape::Pointer(_))
                || matches!(code.meaning.origins[value], Origin::Cast(Cast::ToInteger, _))
        }
        _ => false,
    }
}

/// The bound of a plain counting loop, less its start. A load that was moved out of the loop has lost
/// its place, and with that its name, but scalar evolution has shown that the bound stays the same.
fn by_header(statement: Node) -> Option<String> {
    let Counter { name, start, end, .. } = Counter::of(statement)?;
    let interferes = |node: Node| {
        node.kind() == NodeKind::Jump || node.target().is_some_and(|it| it.name() == name)
    };
    if statement.loop_parts()?.body.descendants().any(interferes) {
        return None;
    }
    let words = match start {
        Some(start) if start.kind() == NodeKind::Binary => {
            format!("{end} - ({})", start.one_line())
        }
        Some(start) => format!("{end} - {}", start.one_line()),
        None => end,
    };
    Some(words).filter(|it| it.len() <= LONGEST)
}

/// The formula in the names of what the variables hold when the loop starts.
fn written(copy: &LoopCopy, home: Home, formula: &Scev) -> Option<String> {
    let (function, mut starts) = (copy.function(), starts(copy));
    starts.retain(|(variable, _)| !is_set_by(home, variable));
    let name = |leaf: &Scev| {
        let Scev::Value(name) = leaf else { return None };
        let started = starts.iter().find(|(_, start)| start == leaf).map(|it| it.0.clone());
        started.or_else(|| variables::name_at_start(copy.names, home, function.value(name)?))
    };
    // The whole of a variable's first value may be in it, as `count - 1` is after `count++`.
    let by_start = starts.iter().filter_map(|(variable, start)| {
        let rest = formula.plus(-1, start).filter(|it| matches!(it, Scev::Constant(_)))?;
        let sum = rest.plus(1, &Scev::Value(variable.clone()))?;
        sum.written(&|_| Some(variable.clone())).filter(|_| !matches!(start, Scev::Constant(_)))
    });
    let candidates = formula.written(&name).into_iter().chain(by_start);
    candidates.filter(|words| words.len() <= LONGEST).min_by_key(String::len)
}

/// Whether the head of a `for` declares a variable or gives it its first value.
fn is_set_by(home: Home, variable: &str) -> bool {
    let Some(statement) = home.statement() else { return true };
    let head = statement.child(0).filter(|_| statement.kind() == NodeKind::For);
    let is_own = |node: Node| {
        node.target().unwrap_or(node).name() == variable
            && (node.is_declaration() || node.target().is_some())
    };
    statement.kind() == NodeKind::ForEach
        || head.into_iter().flat_map(Node::descendants).any(is_own)
}

/// The variables that the loop changes, each with its first value.
fn starts(copy: &LoopCopy) -> Vec<(String, Scev)> {
    let code = copy.function().code();
    let start = |phi| {
        let &(_, first) = code.phi(phi)?.iter().find(|&&(block, _)| !copy.ir.contains(block))?;
        Some((copy.names.variable(code.ir.result(phi)?)?, copy.formula(first)?))
    };
    code.ir.ops(copy.ir.header()).filter_map(start).collect()
}

/// A formula with each recurrence of an outer loop put in terms of that loop's counter.
fn with_counters(copy: &LoopCopy, formula: &Scev) -> Scev {
    match formula {
        Scev::Operation(operator, operands) => {
            Scev::Operation(*operator, operands.iter().map(|it| with_counters(copy, it)).collect())
        }
        Scev::Recurrence { header, .. } => {
            by_counter(copy, formula, header).map_or(formula.clone(), |it| with_counters(copy, &it))
        }
        _ => formula.clone(),
    }
}

fn by_counter(copy: &LoopCopy, recurrence: &Scev, header: &str) -> Option<Scev> {
    let (start, &Scev::Constant(step)) = recurrence.affine(header)? else { return None };
    let outer =
        std::iter::successors(Some(copy.ir), |it| it.parent()).find(|it| it.name() == header)?;
    let code = copy.function().code();
    let phis = code.ir.ops(outer.header()).take_while(|&op| code.phi(op).is_some());
    let mut variables =
        phis.filter_map(|phi| code.ir.result(phi)).filter(|&it| copy.names.variable(it).is_some());
    variables.find_map(|counter| {
        let formula = copy.formula(counter)?;
        let (first, &Scev::Constant(stride)) = formula.affine(header)? else { return None };
        let factor = step.checked_div(stride).filter(|_| step % stride == 0)?;
        start.plus(-factor, first)?.plus(factor, &Scev::Value(code.value_name(counter).into()))
    })
}
