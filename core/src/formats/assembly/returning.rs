//! Which calls do not return.
//!
//! Assembly does not say. A compiler writes nothing after such a call, so where plain code follows
//! one, it returns. Where another block follows, the IR is asked if there is any, and then the rest of
//! the module: whether the callee is defined there, and what follows its other calls. Failing that, the order of the blocks
//! may tell. Otherwise the call is taken to return.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::AssemblyModule;
use super::body::{Body, Item};
use super::branches::{Branch, Transfer};
use super::flow::{self, Exits};
use super::target::{Architecture, LabelRole};
use super::unreachable::is_unoptimised;
use crate::ir::Condition;

/// What is written after a call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequel {
    /// Code that nothing else leads to.
    Code,
    /// A block that is also reached in another way.
    Block,
    Trap,
    /// The end of the function, or a landing pad.
    Nothing,
}

/// What is written after the calls of one function.
#[derive(Clone, Copy, Default)]
struct Sequels {
    has_code: bool,
    has_nothing: bool,
}

/// What some functions show of themselves and of those that they call.
#[derive(Default)]
struct Survey {
    /// Whether any of them has a way out.
    has_exit: bool,
    calls: FxHashMap<Box<str>, Sequels>,
}

/// What a module shows of the functions that it calls. A function is read for this only if the
/// [call sites](super::call_sites) leave a question open.
pub struct Callees {
    /// The place of each function that is defined here.
    definitions: FxHashMap<Box<str>, usize>,
    /// One for each of those.
    surveys: Vec<OnceCell<Survey>>,
    /// That of all together, for the callees that no call names.
    whole: OnceCell<Survey>,
    verdicts: RefCell<FxHashMap<Box<str>, Option<bool>>>,
}

impl Survey {
    fn of(module: &AssemblyModule, functions: Range<usize>) -> Self {
        let mut survey = Self::default();
        for body in functions.map(|index| Body::read(module, index)) {
            let exits = flow::written_exits(&body);
            let leaves = |(item, exits): (&Item, &Exits)| match item.branch.transfer {
                Transfer::Return | Transfer::IndirectJump => true,
                transfer => transfer == Transfer::Jump && exits.jumps.is_empty(),
            };
            survey.has_exit |= body.items.iter().zip(&exits).any(leaves);
            for (index, sequel) in sequels(&body, &exits).into_iter().enumerate() {
                if body.items[index].branch.transfer == Transfer::Call
                    && let Some(name) = body.callee(index)
                {
                    let seen = survey.calls.entry(name.of(body.text).into()).or_default();
                    seen.has_code |= sequel == Sequel::Code;
                    seen.has_nothing |= sequel == Sequel::Nothing;
                }
            }
        }
        survey
    }
}

impl Callees {
    fn new(module: &AssemblyModule) -> Self {
        let symbols = &module.outline.symbols;
        Self {
            definitions: symbols.iter().map(|it| it.name.as_str().into()).zip(0..).collect(),
            surveys: symbols.iter().map(|_| OnceCell::new()).collect(),
            whole: OnceCell::new(),
            verdicts: RefCell::default(),
        }
    }

    /// Whether a function returns, if that can be told.
    fn returns(&self, module: &AssemblyModule, name: &str) -> Option<bool> {
        let known = self.verdicts.borrow().get(name).copied();
        known.unwrap_or_else(|| {
            let verdict = self.judge(module, name);
            self.verdicts.borrow_mut().insert(name.into(), verdict);
            verdict
        })
    }

    fn judge(&self, module: &AssemblyModule, name: &str) -> Option<bool> {
        let (symbols, calls) = (&module.outline.symbols, module.outline.call_sites.of(name));
        if is_known_not_to_return(name) {
            return Some(false);
        }
        if calls.is_some_and(|calls| calls.is_followed_by_code) {
            return Some(true);
        }
        // Mach-O puts an underscore before each symbol.
        let spellings = [Some(name), name.strip_prefix('_').filter(|_| module.is_mach_o())];
        if spellings.into_iter().flatten().any(|name| module.never_returning.contains(name)) {
            return Some(false);
        }
        let survey =
            |index: usize| self.surveys[index].get_or_init(|| Survey::of(module, index..index + 1));
        let has_exit = self.definitions.get(name).map(|&index| survey(index).has_exit);
        if has_exit == Some(true) {
            return has_exit;
        }
        let caller =
            |&offset: &u32| symbols.partition_point(|it| it.span.start <= offset).checked_sub(1);
        let surveys = match calls {
            Some(calls) => calls.offsets.iter().filter_map(caller).map(survey).collect(),
            None => vec![self.whole.get_or_init(|| Survey::of(module, 0..symbols.len()))],
        };
        let mut seen = surveys.iter().filter_map(|survey| survey.calls.get(name));
        if seen.clone().any(|it| it.has_code) {
            return Some(true);
        }
        has_exit.or(seen.any(|it| it.has_nothing).then_some(false))
    }
}

/// Takes away the way on from each call that does not return, and gives one to each trap that does.
pub fn settle(module: &AssemblyModule, body: &Body, exits: &mut [Exits]) {
    let (sequels, layout) = (sequels(body, exits), Layout::of(body, exits));
    // Whether the code from the next instruction on runs straight into a call that does not return.
    // One of the runtime's does not count, since other failures often share it: `log(); abort();`.
    let mut is_doomed = false;
    for (index, item) in body.items.iter().enumerate().rev() {
        let name = || body.callee(index).map(|name| name.of(body.text));
        let falls_through = match (item.branch.transfer, sequels[index]) {
            (Transfer::Trap, Sequel::Code | Sequel::Trap) => !body.target.is_disassembly,
            (Transfer::Call, _) if layout.is_dead_end[index + 1] => true,
            (Transfer::Call, Sequel::Nothing) => false,
            // A disassembly has no labels to show where jump tables and exceptions lead.
            (Transfer::Call, Sequel::Code) if body.target.is_disassembly => {
                !name().is_some_and(is_known_not_to_return)
            }
            (Transfer::Call, Sequel::Block) => {
                let callees = module.callees.get_or_init(|| Callees::new(module));
                name().and_then(|name| callees.returns(module, name)).unwrap_or_else(|| {
                    !(layout.spells_out_jumps
                        || is_doomed && layout.stands_apart(body, exits, index))
                })
            }
            _ => exits[index].falls_through,
        };
        exits[index].falls_through = falls_through;
        is_doomed = match item.branch.transfer {
            Transfer::Next => is_doomed,
            Transfer::Call if falls_through => is_doomed,
            Transfer::Call => !name().is_some_and(is_known_not_to_return),
            _ => false,
        };
    }
}

/// What the order of a function's blocks tells of a call whose callee is not known.
struct Layout {
    /// It is LLVM's unoptimised code for RISC-V: a block jumps even to the next one.
    spells_out_jumps: bool,
    /// For each instruction, whether only conditional branches are written to lead to it.
    is_only_branched_to: Vec<Option<bool>>,
    /// For each instruction, whether an empty block that leads nowhere comes before it.
    is_dead_end: Vec<bool>,
}

impl Layout {
    fn of(body: &Body, exits: &[Exits]) -> Self {
        let mut is_only_branched_to = vec![None; body.items.len() + 1];
        let mut is_dead_end = vec![false; body.items.len() + 1];
        for exits in exits {
            for &(place, condition) in &exits.jumps {
                *is_only_branched_to[body.item_at(place)].get_or_insert(true) &=
                    condition == Condition::True;
            }
        }
        let mut has_fall_through = false;
        let mut labels = body.labels.iter().filter(|label| label.role.starts_block()).peekable();
        while let Some(label) = labels.next() {
            let is_empty = labels.peek().map_or(body.items.len(), |next| next.item) == label.item;
            is_dead_end[label.item] |= label.is_dead_end && is_empty;
            let before = label.item.checked_sub(1).map(|before| body.items[before].branch);
            has_fall_through |=
                label.role != LabelRole::LlvmBlock || before.is_some_and(Self::runs_on);
        }
        Self {
            spells_out_jumps: !has_fall_through
                && body.target.architecture == Architecture::RiscV
                && is_unoptimised(body, exits),
            is_only_branched_to,
            is_dead_end,
        }
    }

    fn runs_on(branch: Branch) -> bool {
        branch.transfer == Transfer::Next || branch.is_conditional
    }

    /// Whether a call ends a block that is only branched to, and the next block is another such. Compilers
    /// gather failures in this way at a function's end.
    fn stands_apart(&self, body: &Body, exits: &[Exits], call: usize) -> bool {
        let start = || (0..=call).rev().find(|&index| self.is_only_branched_to[index].is_some());
        let is_straight = |start: usize| {
            (start..call).all(|it| !body.items[it].branch.is_conditional && exits[it].falls_through)
        };
        self.is_only_branched_to[call + 1] == Some(true)
            && start().is_some_and(|start| {
                self.is_only_branched_to[start] == Some(true)
                    && is_straight(start)
                    && !Self::runs_on(body.items[start.saturating_sub(1)].branch)
            })
    }
}

/// What follows each instruction. Only after one that branches is a trap told from other code.
fn sequels(body: &Body, exits: &[Exits]) -> Vec<Sequel> {
    let by_next = |index: usize| match body.items.get(index + 1) {
        Some(_) if body.items[index].ends_part => Sequel::Nothing,
        Some(_) if body.items[index].branch.transfer == Transfer::Next => Sequel::Code,
        Some(next) if next.branch.transfer == Transfer::Trap => Sequel::Trap,
        Some(next) if next.parts.mnemonic.of(body.text) == "int3" => Sequel::Trap,
        Some(_) => Sequel::Code,
        None => Sequel::Nothing,
    };
    let mut sequels: Vec<Sequel> = (0..body.items.len()).map(by_next).collect();
    let labelled = body.labels.iter().filter(|label| label.role.starts_block());
    let labelled = labelled.map(|label| (label.item, Condition::Always));
    let jumped_to = exits.iter().flat_map(|exits| &exits.jumps);
    for (item, condition) in
        labelled.chain(jumped_to.map(|&(place, how)| (body.item_at(place), how)))
    {
        if let Some(sequel) = item.checked_sub(1).map(|before| &mut sequels[before])
            && *sequel != Sequel::Nothing
        {
            *sequel = if condition == Condition::Unwind { Sequel::Nothing } else { Sequel::Block };
        }
    }
    sequels
}

/// The functions of the C, C++ and Rust runtimes that never return.
fn is_known_not_to_return(symbol: &str) -> bool {
    const NAMES: [&str; 30] = [
        "abort",
        "exit",
        "Exit",
        "quick_exit",
        "thrd_exit",
        "pthread_exit",
        "longjmp",
        "siglongjmp",
        "longjmp_chk",
        "assert_fail",
        "assert_rtn",
        "assert_func",
        "assertfail",
        "stack_chk_fail",
        "chk_fail",
        "fortify_fail",
        "err",
        "errx",
        "verr",
        "verrx",
        "cxa_throw",
        "cxa_rethrow",
        "cxa_bad_cast",
        "cxa_bad_typeid",
        "cxa_call_unexpected",
        "cxa_call_terminate",
        "cxa_throw_bad_array_new_length",
        "clang_call_terminate",
        "Unwind_Resume",
        "CxxThrowException",
    ];
    const PARTS: [&str; 17] = [
        "St9terminatev",
        "__throw_",
        "__glibcxx_assert_fail",
        "__libcpp_verbose_abort",
        "4core9panicking",
        "11begin_panic",
        "18panic_access_error",
        "13unwrap_failed",
        "13expect_failed",
        "18handle_alloc_error",
        "7raw_vec12handle_error",
        "17capacity_overflow",
        "_index_len_fail",
        "_index_order_fail",
        "16slice_index_fail",
        "16slice_error_fail",
        "17len_mismatch_fail",
    ];
    let name = symbol.trim_start_matches('_');
    let is_sanitizer = name.starts_with("asan_report_") && !name.ends_with("_noabort")
        || name.starts_with("ubsan_handle_") && name.ends_with("_abort");
    NAMES.contains(&name)
        || is_sanitizer
        || name.starts_with(['Z', 'R']) && PARTS.iter().any(|part| name.contains(part))
}
