//! How an address moves between registers and the stack, on its way to an indirect jump.
//!
//! Only the few instructions that compilers use for this pass an address on. Any other overwrites
//! its destination.

use smallvec::SmallVec;

use super::body::{Body, Item};
use super::branches::Transfer;
use super::registers::Register;
use super::target::{Architecture, Syntax};
use super::words::{WordKind, words};
use crate::text::Span;

/// Something that holds an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Register(Register),
    /// The memory at an offset from a register.
    Slot(Register, i64),
}

pub type Holders = SmallVec<[Holder; 4]>;

/// One holder gets a value that is made from others.
pub struct Move {
    pub to: Holder,
    pub from: Holders,
}

/// What an instruction writes.
pub fn of(body: &Body, item: &Item) -> SmallVec<[Move; 2]> {
    let (text, architecture) = (body.text, body.target.architecture);
    let mnemonic = item.parts.mnemonic.of(text);
    let mut operands: SmallVec<[Span; 4]> = item.parts.operands(text).collect();
    if body.target.syntax == Syntax::Att {
        operands.reverse();
    }
    let starts = |starts: &[&str]| starts.iter().any(|start| mnemonic.starts_with(start));
    let copy = |to: Option<Holder>, from: &[Span]| {
        Some(Move {
            to: to?,
            from: from.iter().flat_map(|&operand| sources(body, operand)).collect(),
        })
    };
    let at = |index: usize| holder(body, *operands.get(index)?);
    let after = |index: usize| operands.get(index + 1..).unwrap_or_default();
    let moves = match (item.branch.transfer, architecture) {
        (Transfer::Call, _) => {
            let result = if architecture == Architecture::RiscV { 10 } else { 0 };
            [copy(Some(Holder::Register(Register(result))), &[]), None]
        }
        (Transfer::Next, Architecture::X86) => match mnemonic {
            _ if starts(&["cmp", "test", "push", "bt"]) => [None, None],
            _ if starts(&["mov", "lea"]) => [copy(at(0), after(0)), None],
            _ if starts(&["add", "cmov"]) => [copy(at(0), &operands), None],
            _ => [copy(at(0), &[]), None],
        },
        (Transfer::Next, Architecture::AArch64 | Architecture::RiscV) => match mnemonic {
            "cmp" | "cmn" | "tst" | "ccmp" | "ccmn" => [None, None],
            "stp" if operands.len() > 2 => {
                [copy(at(2), &operands[..1]), copy(at(2).map(next_slot), &operands[1..2])]
            }
            "ldp" => [(at(0), at(2)), (at(1), at(2).map(next_slot))]
                .map(|(to, from)| Some(Move { to: to?, from: from.into_iter().collect() })),
            "sd" | "sw" | "sh" | "sb" if operands.len() > 1 => [copy(at(1), &operands[..1]), None],
            _ if starts(&["st"]) && operands.len() > 1 => [copy(at(1), &operands[..1]), None],
            _ if starts(&["l", "ad", "mov", "mv", "auipc", "csel"])
                || mnemonic.ends_with("add") =>
            {
                [copy(at(0), after(0)), None]
            }
            _ => [copy(at(0), &[]), None],
        },
        _ => [None, None],
    };
    moves.into_iter().flatten().collect()
}

fn next_slot(holder: Holder) -> Holder {
    match holder {
        Holder::Slot(base, offset) => Holder::Slot(base, offset.wrapping_add(8)),
        register => register,
    }
}

/// The registers that an operand names, and the slot that it is.
pub fn sources(body: &Body, operand: Span) -> Holders {
    let slot = holder(body, operand).filter(|holder| matches!(holder, Holder::Slot(..)));
    registers(body, operand).map(Holder::Register).chain(slot).collect()
}

fn registers(body: &Body, operand: Span) -> impl Iterator<Item = Register> {
    let names = words(body.text, operand).filter(|word| word.kind == WordKind::Name);
    names.filter_map(|name| Register::named(name.span.of(body.text), body.target.architecture))
}

/// The register or the slot that an operand is.
fn holder(body: &Body, operand: Span) -> Option<Holder> {
    let written = operand.of(body.text);
    let mut registers = registers(body, operand);
    let register = registers.next().filter(|_| registers.next().is_none())?;
    if !written.contains(['(', '[']) {
        return Some(Holder::Register(register));
    }
    let number = words(body.text, operand).find(|word| word.kind == WordKind::Number);
    let distance: i64 = number.map_or(Some(0), |number| number.span.of(body.text).parse().ok())?;
    Some(Holder::Slot(register, if written.contains('-') { -distance } else { distance }))
}
