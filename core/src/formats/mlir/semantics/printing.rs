//! `vector.print`, and the functions that `mlir-runner`'s libraries print with.

use super::memref::View;
use super::types::{Datum, INDEX, POINTER};
use super::{Lowering, Operation, literals};
use crate::formats::mlir::lexer::MlirToken;
use crate::formats::mlir::syntax::Shaped;
use crate::program::action::{Flags, IntegerOp, Relation, Sign};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Constant, FloatFormat, Operand, Scalar, Space, Type};
use crate::text::Span;

const PUNCTUATION: [(&str, &str); 4] =
    [("no_punctuation", ""), ("comma", ", "), ("open", "( "), ("close", " )")];

impl<'a> Lowering<'a> {
    /// The address of a string for `printf`.
    fn format(&mut self, text: &str) -> Lowered {
        let address = *self.formats.entry(text.to_owned()).or_insert_with(|| {
            let ty = Type::sequence(Scalar::Integer(8), text.len() as u64 + 1);
            let address =
                self.builder.global(format!("{text:?}"), Span::default(), Space::Constant, ty, 1);
            self.builder.initialise(address, Constant::Bytes(text.into()));
            address
        });
        self.builder.constant(POINTER, &address.into())
    }

    fn print_text(&mut self, text: &str) -> Lowered<()> {
        let format = self.format(&text.replace('%', "%%"))?;
        printf(&mut self.builder, &[format])
    }

    fn number_format(&mut self, ty: &Type, sign: Sign) -> Lowered {
        self.format(match (ty.lane(), sign) {
            (Some(Scalar::Float(_)), _) => "%g",
            (_, Sign::Signed) => "%ld",
            (_, Sign::Unsigned) => "%lu",
        })
    }

    fn print_value(&mut self, value: &Operand, sign: Sign) -> Lowered<()> {
        if let Type::Scalar(_) = value.ty {
            let format = self.number_format(&value.ty, sign)?;
            return print_number(&mut self.builder, &format, value, sign);
        }
        for (index, part) in value.parts().iter().enumerate() {
            self.print_text(if index == 0 { "( " } else { ", " })?;
            self.print_value(part, sign)?;
        }
        self.print_text(" )")
    }

    /// `vector.print`.
    pub(super) fn print(&mut self, operation: &Operation<'a>) -> Lowered<()> {
        let syntax = operation.syntax;
        if let Some(text) = syntax.find(|at| at.kind() == MlirToken::String) {
            return self.print_text(&literals::string(text));
        }
        if let Some((value, &written)) =
            operation.inputs.first().zip(syntax.signature().types.first())
        {
            let written = self.aliases.follow(written);
            let lane = Shaped::read(written, "vector")
                .map_or(written, |it| self.aliases.follow(it.element))
                .written();
            let is_unsigned = matches!(lane, "index" | "i1") || lane.starts_with('u');
            self.print_value(
                &value.operand,
                if is_unsigned { Sign::Unsigned } else { Sign::Signed },
            )?;
        }
        self.print_text(
            PUNCTUATION.iter().find(|(name, _)| syntax.has(name)).map_or("\n", |it| it.1),
        )
    }

    /// Lowers a call of one of the runner's functions. It is false for any other name.
    pub(super) fn runner_utility(&mut self, name: &str, arguments: &[Datum]) -> Lowered<bool> {
        match (name, arguments) {
            ("printOpen", []) => self.print_text("( ")?,
            ("printClose", []) => self.print_text(" )")?,
            ("printComma", []) => self.print_text(", ")?,
            ("printNewline", []) => self.print_text("\n")?,
            ("printI64" | "printF32" | "printF64", [value]) => {
                self.print_value(&value.operand, Sign::Signed)?
            }
            ("printU64", [value]) => self.print_value(&value.operand, Sign::Unsigned)?,
            ("printString", [text]) => {
                let format = self.format("%s")?;
                printf(&mut self.builder, &[format, text.operand.clone()])?;
            }
            ("printMemrefInd", [memref]) => self.print_memref(&memref.view()?, Sign::Unsigned)?,
            (
                "printMemrefI16" | "printMemrefI32" | "printMemrefI64" | "printMemrefF32"
                | "printMemrefF64",
                [memref],
            ) => {
                self.print_memref(&memref.view()?, Sign::Signed)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn print_memref(&mut self, view: &View, sign: Sign) -> Lowered<()> {
        let (rank, list) = (view.sizes.len(), vec!["%ld"; view.sizes.len()].join(", "));
        let header = format!(
            "Unranked Memref base@ = %p rank = {rank} offset = %ld sizes = [{list}] strides = [{list}] data = \n"
        );
        let first = vec![self.format(&header)?, view.base(&mut self.builder)?, view.offset.clone()];
        printf(&mut self.builder, &[first, view.sizes.clone(), view.strides.clone()].concat())?;
        let separator = |depth: usize| {
            format!(", {}{}", if depth + 1 < rank { "\n" } else { "" }, " ".repeat(depth + 1))
        };
        let printer = MemRefPrinter {
            view,
            sign,
            number: self.number_format(&view.ty.element, sign)?,
            brackets: [self.format("[")?, self.format("]")?],
            separators: (0..rank)
                .map(|depth| self.format(&separator(depth)))
                .collect::<Lowered<_>>()?,
        };
        self.print_text(if rank == 0 { "[" } else { "" })?;
        printer.print(&mut self.builder, &[])?;
        self.print_text(if rank == 0 { "]\n" } else { "\n" })
    }
}

struct MemRefPrinter<'v> {
    view: &'v View,
    sign: Sign,
    number: Operand,
    brackets: [Operand; 2],
    /// What stands between two parts, for each dimension.
    separators: Vec<Operand>,
}

impl MemRefPrinter<'_> {
    /// Prints the elements whose first indices are `outer`.
    fn print(&self, builder: &mut Builder, outer: &[Operand]) -> Lowered<()> {
        let Some(size) = self.view.sizes.get(outer.len()) else {
            let element = self.view.load(builder, outer)?;
            return print_number(builder, &self.number, &element, self.sign);
        };
        printf(builder, &self.brackets[..1])?;
        builder.repeat(size, &mut |builder, index| {
            let is_later = builder.with_number(
                IntegerOp::Compare(Relation::GREATER, Sign::Signed),
                index,
                0,
            )?;
            builder
                .when(&is_later, |builder| printf(builder, &self.separators[outer.len()..][..1]))?;
            self.print(builder, &[outer, std::slice::from_ref(index)].concat())
        })?;
        printf(builder, &self.brackets[1..])
    }
}

fn printf(builder: &mut Builder, arguments: &[Operand]) -> Lowered<()> {
    builder.call_named("printf", arguments, Type::void()).map(drop)
}

fn print_number(
    builder: &mut Builder,
    format: &Operand,
    value: &Operand,
    sign: Sign,
) -> Lowered<()> {
    let widest = match value.ty {
        Type::Scalar(Scalar::Float(_)) => Scalar::Float(FloatFormat::Double),
        Type::Scalar(Scalar::Integer(..=64)) => INDEX,
        _ => return Err(Unsupported("printing a value of this type".into())),
    };
    let wide = builder.convert(sign, Flags::empty(), value, widest)?;
    printf(builder, &[format.clone(), wide])
}
