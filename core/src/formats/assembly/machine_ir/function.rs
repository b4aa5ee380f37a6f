//! Makes the shared IR of one machine function. Debug instructions are left out, as LLVM IR's are.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::line::{Line, lines, opcode};
use crate::formats::assembly::builder::Builder;
use crate::ir::{Block, Condition, Function, Name};
use crate::text::{Diagnostic, Span, quoted};

/// A block's lines.
struct Listed {
    block: Block,
    is_landing_pad: bool,
    successors: Option<Line>,
    instructions: Vec<Line>,
}

pub fn read(text: &Rc<String>, span: Span) -> Function {
    let mut builder = Builder::new(span, 0);
    let (mut listed, mut by_label) = (Vec::<Listed>::new(), FxHashMap::default());
    for line in lines(text, span) {
        let code = line.0.of(text);
        if let Some(label) = line.label(text) {
            by_label.insert(label.of(text), listed.len());
            listed.push(Listed {
                block: builder.add_block(Name::Written(label), line.0),
                is_landing_pad: code.contains("landing-pad"),
                successors: None,
                instructions: Vec::new(),
            });
        } else if let Some(current) = listed.last_mut() {
            let name = opcode(text, line.0).of(text);
            match name {
                "successors:" => current.successors = Some(line),
                "liveins:" | "}" => {}
                _ if name.starts_with("DBG_") => {}
                _ => {
                    builder.add_instruction(current.block, name, line.0);
                    current.instructions.push(line);
                }
            }
        }
    }
    let mut diagnostics = Vec::new();
    for from in &listed {
        let last = builder.terminator(from.block);
        let Some(line) = from.successors else { continue };
        let mut successors = Vec::new();
        for label in line.blocks(text) {
            match by_label.get(label) {
                Some(&index) => successors.push((label, &listed[index])),
                None => diagnostics.push(Diagnostic::error(
                    line.0,
                    format!("there is no block {}", quoted(label)),
                )),
            }
        }
        let normal = successors.iter().filter(|it| !it.1.is_landing_pad).count();
        let taken = if normal == 2 { from.first_destination(text) } else { None };
        for &(label, to) in &successors {
            let condition = match taken {
                _ if to.is_landing_pad => Condition::Unwind,
                Some(taken) if taken == label => Condition::True,
                Some(_) => Condition::False,
                None if normal < successors.len() => Condition::Return,
                None => Condition::Always,
            };
            builder.ir.add_edge(last, to.block, condition);
        }
    }
    builder.finish(text, diagnostics)
}

impl Listed {
    /// The block that its first branch goes to. A phi names blocks too, but is no branch.
    fn first_destination<'a>(&self, text: &'a str) -> Option<&'a str> {
        let mut branches =
            self.instructions.iter().filter(|it| !opcode(text, it.0).of(text).ends_with("PHI"));
        branches.find_map(|line| line.blocks(text).next())
    }
}
