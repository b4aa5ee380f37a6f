//! Prints the IR as it now is, whatever its format, in the manner of MLIR's generic form.
//!
//! Only structure is printed, without types or attributes. What has no name is numbered.

use std::fmt::{self, Formatter};

use super::{Block, Code, Op, Value};

impl Code {
    /// A block as a successor names it: `^name`.
    pub fn display_label(&self, block: Block) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.block_name(block) {
            "" => write!(f, "^{block}"),
            name => write!(f, "^{name}"),
        })
    }

    /// A block with its arguments, its operations and all that is nested in them.
    pub fn display_block(&self, block: Block) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write_block(f, block, 0))
    }

    fn write_block(&self, f: &mut Formatter<'_>, block: Block, indent: usize) -> fmt::Result {
        write!(f, "{:indent$}{}", "", self.display_label(block))?;
        self.write_list(f, ["(", ")"], self.ir.arguments(block).iter().copied())?;
        writeln!(f, ":")?;
        self.ir.ops(block).try_for_each(|op| self.write_op(f, op, indent + 2))
    }

    fn write_op(&self, f: &mut Formatter<'_>, op: Op, indent: usize) -> fmt::Result {
        let ir = &self.ir;
        write!(f, "{:indent$}", "")?;
        self.write_list(f, ["", " = "], ir.results(op).iter().copied())?;
        f.write_str(ir.op_name(op))?;
        self.write_list(f, ["(", ")"], ir.operands(op))?;
        for &edge in ir.edges(op) {
            write!(f, " {}", self.display_label(ir.target(edge)))?;
            self.write_list(f, ["(", ")"], ir.edge_arguments(edge))?;
        }
        for &region in ir.regions(op) {
            writeln!(f, " {{")?;
            ir.blocks(region).try_for_each(|block| self.write_block(f, block, indent))?;
            write!(f, "{:indent$}}}", "")?;
        }
        writeln!(f)
    }

    /// Writes values between two marks, or nothing if there is none.
    fn write_list(
        &self,
        f: &mut Formatter<'_>,
        [open, close]: [&str; 2],
        values: impl ExactSizeIterator<Item = Value>,
    ) -> fmt::Result {
        let count = values.len();
        for (value, number) in values.zip(1..) {
            f.write_str(if number == 1 { open } else { ", " })?;
            match self.value_name(value) {
                "" => write!(f, "%{value}")?,
                name => f.write_str(name)?,
            }
            f.write_str(if number == count { close } else { "" })?;
        }
        Ok(())
    }
}
