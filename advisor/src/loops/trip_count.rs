//! How often a loop's body runs, from scalar evolution and in the source's names.

use cutaway_core::advice::Sentence;
use cutaway_core::formats::llvm::scev::Scev;
use cutaway_core::sentence;

use super::copies::{Home, LoopCopy};
use crate::checks::is_failure;

/// The longest formula that is shown, in bytes.
const LONGEST: usize = 48;

/// `peeled` is how many iterations are known to have been taken out in front of the loop.
pub fn of(copy: &LoopCopy, home: Home, peeled: Option<u32>) -> Option<Sentence> {
    let function = copy.function();
    let exits = copy.ir.exits().filter(|&(_, to)| !is_failure(function, to));
    let exits = Vec::from_iter(exits.map(|(branch, _)| branch));
    let is_latch = |branch| copy.ir.latches().any(|latch| latch == branch);
    let counted = exits.iter().filter_map(|&branch| Some((branch, copy.exit_count(branch)?)));
    let (branch, back_edges) = counted.max_by_key(|&(branch, _)| is_latch(branch))?;

    // A test that comes before the body is passed once more than the body runs.
    let is_first = function.ir().block_of(branch) == Some(copy.ir.header()) && !is_latch(branch);
    let peeled = if copy.ir.has_property("llvm.loop.peeled.count") { peeled } else { Some(0) };
    let more = peeled.map(|peeled| Scev::Constant(i128::from(peeled) + i128::from(!is_first)));
    let count = more.and_then(|more| with_counters(copy, back_edges).plus(1, &more));
    let range = home.statement().and_then(|it| it.loop_parts()?.range).map(|it| it.bare());
    let words = match (count, range) {
        (Some(Scev::Constant(count)), _) => count.to_string().into(),
        (_, Some(range)) if range.class() != "Range" => {
            sentence!["one for each element of ", range.quoted()]
        }
        (Some(count), _) if let Some(formula) = written(copy, &count) => Sentence::code(formula),
        _ if exits.len() > 1 => return None,
        _ => "known when it starts".into(),
    };
    Some(sentence![if exits.len() > 1 { "at most " } else { "" }, words])
}

fn written(copy: &LoopCopy, formula: &Scev) -> Option<String> {
    let name = |leaf: &Scev| match leaf {
        Scev::Value(name) => copy.names.value(copy.function().value(name)?),
        _ => None,
    };
    formula.written(&name).filter(|words| words.len() <= LONGEST)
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
