//! The operations that give another view of a memref's elements.

use std::rc::Rc;

use super::maps::{Map, Term};
use super::memref::{View, require_equal, sizes};
use super::types::{INDEX, MlirType, dimensions};
use super::{Lowering, Operation, UNREADABLE};
use crate::formats::mlir::lexer::Cursor;
use crate::formats::mlir::syntax::integers;
use crate::program::Operand;
use crate::program::action::{Flags, IntegerOp};
use crate::program::builder::{Builder, Lowered, Unsupported};

impl<'a> Lowering<'a> {
    pub(super) fn derived_view(&mut self, operation: &Operation<'a>) -> Lowered<View> {
        let derive = match operation.verb() {
            "cast" | "memory_space_cast" => Self::cast_view,
            "subview" => Self::subview,
            "reinterpret_cast" => Self::reinterpret,
            "view" => Self::view_of_bytes,
            "expand_shape" => Self::expand,
            "collapse_shape" => Self::collapse,
            "type_cast" => Self::as_one_vector,
            "transpose" => Self::transpose,
            _ => return Err(operation.unknown()),
        };
        let source = operation.input(0)?.view()?;
        // A memref keeps its rank when its type loses it.
        let ty = match self.result_type(operation)? {
            MlirType::Unranked => Rc::new(source.ty.erased()),
            ranked => ranked.memref()?,
        };
        derive(self, operation, View { ty, ..source })
    }

    // Each of these is given the source, with the type of the result.

    fn cast_view(&mut self, _: &Operation<'a>, source: View) -> Lowered<View> {
        let known = source.ty.sizes.iter().zip(&source.sizes);
        let dynamic =
            known.filter(|(size, _)| size.is_none()).map(|(_, size)| size.clone()).collect();
        let promised = sizes(&mut self.builder, &source.ty, dynamic)?;
        require_equal(
            &mut self.builder,
            &promised,
            &source.sizes,
            "the memref does not have the sizes that it is cast to",
        )?;
        Ok(source)
    }

    fn subview(&mut self, operation: &Operation<'a>, source: View) -> Lowered<View> {
        let (maps, builder) = (layout_lists(operation)?, &mut self.builder);
        let [offsets, sizes, steps] = apply_all(builder, &maps, operation)?;
        if [&offsets, &sizes, &steps].iter().any(|list| list.len() != source.sizes.len()) {
            return Err(Unsupported::ILL_TYPED);
        }
        let mut view = View { sizes: Vec::new(), strides: Vec::new(), ..source.clone() };
        for (dimension, size) in maps[1].constants().enumerate() {
            let skipped = builder.plain(
                IntegerOp::MULTIPLY,
                &offsets[dimension],
                &source.strides[dimension],
            )?;
            view.first = builder.offset(
                &view.first,
                Some((&skipped, view.ty.element.bytes())),
                0,
                Flags::empty(),
            )?;
            view.offset = builder.plain(IntegerOp::ADD, &view.offset, &skipped)?;
            // A result of a lower rank leaves out dimensions of size 1.
            if size != Some(1) || view.ty.sizes.get(view.sizes.len()) == Some(&size) {
                view.sizes.push(sizes[dimension].clone());
                view.strides.push(builder.plain(
                    IntegerOp::MULTIPLY,
                    &steps[dimension],
                    &source.strides[dimension],
                )?);
            }
        }
        Ok(view)
    }

    fn reinterpret(&mut self, operation: &Operation<'a>, source: View) -> Lowered<View> {
        let builder = &mut self.builder;
        let [mut offsets, sizes, strides] =
            apply_all(builder, &layout_lists(operation)?, operation)?;
        let (base, offset) = (source.base(builder)?, offsets.pop().ok_or(UNREADABLE)?);
        let first =
            builder.offset(&base, Some((&offset, source.ty.element.bytes())), 0, Flags::empty())?;
        Ok(View { ty: source.ty, first, offset, sizes, strides })
    }

    fn view_of_bytes(&mut self, operation: &Operation<'a>, source: View) -> Lowered<View> {
        let builder = &mut self.builder;
        let base = builder.offset(
            &source.first,
            Some((&operation.input(1)?.operand, 1)),
            0,
            Flags::empty(),
        )?;
        let sizes = sizes(builder, &source.ty, operation.rest(2))?;
        View::over(builder, source.ty, &base, sizes)
    }

    fn as_one_vector(&mut self, operation: &Operation<'a>, source: View) -> Lowered<View> {
        if dimensions(&source.ty.element).len() != 1 {
            return Err(operation.unknown());
        }
        View::over(&mut self.builder, source.ty, &source.first, Vec::new())
    }

    fn expand(&mut self, operation: &Operation<'a>, source: View) -> Lowered<View> {
        let shape = match operation.syntax.attribute("static_output_shape") {
            Some(list) => Map::mixed(list),
            None => Map::inline(&mut operation.syntax.after("output_shape").ok_or(UNREADABLE)?)?,
        };
        let builder = &mut self.builder;
        let sizes = shape.apply(builder, &mut &operation.rest(1)[..])?;
        let (mut strides, mut rest) =
            (vec![builder.number(INDEX, 1)?; sizes.len()], 0..sizes.len());
        for (count, (whole, stride)) in
            groups(operation)?.into_iter().zip(source.sizes.iter().zip(&source.strides))
        {
            let mut inner = builder.number(INDEX, 1)?;
            for dimension in Vec::from_iter(rest.by_ref().take(count)).into_iter().rev() {
                strides[dimension] = builder.plain(IntegerOp::MULTIPLY, stride, &inner)?;
                inner = builder.plain(IntegerOp::MULTIPLY, &inner, &sizes[dimension])?;
            }
            require_equal(
                builder,
                &[inner],
                std::slice::from_ref(whole),
                "the new sizes do not multiply to the old one",
            )?;
        }
        Ok(View { sizes, strides, ..source })
    }

    fn collapse(&mut self, operation: &Operation<'a>, source: View) -> Lowered<View> {
        let (builder, mut dimensions) =
            (&mut self.builder, source.sizes.iter().zip(&source.strides));
        let (mut sizes, mut strides) = (Vec::new(), Vec::new());
        for count in groups(operation)? {
            let (mut whole, mut innermost) = (builder.number(INDEX, 1)?, None);
            for (size, stride) in dimensions.by_ref().take(count) {
                whole = builder.plain(IntegerOp::MULTIPLY, &whole, size)?;
                // The stride of a dimension of size 1 means nothing.
                let is_unit = builder.with_number(IntegerOp::EQUAL, size, 1)?;
                innermost =
                    Some(builder.select(&is_unit, innermost.as_ref().unwrap_or(stride), stride)?);
            }
            sizes.push(whole);
            strides.extend(innermost);
        }
        Ok(View { sizes, strides, ..source })
    }

    fn transpose(&mut self, operation: &Operation<'a>, source: View) -> Lowered<View> {
        let permutation = match operation.syntax.attribute("permutation") {
            Some(map) => self.map(map)?,
            None => Map::bare(operation.syntax.find(|at| at.at(b'(')).ok_or(UNREADABLE)?)?,
        };
        if !permutation.results.iter().all(|result| matches!(result[..], [Term::Input(_)])) {
            return Err(UNREADABLE);
        }
        let sizes = permutation.apply(&mut self.builder, &mut &source.sizes[..])?;
        let strides = permutation.apply(&mut self.builder, &mut &source.strides[..])?;
        Ok(View { sizes, strides, ..source })
    }
}

/// An operation's offsets, sizes and strides.
fn layout_lists(operation: &Operation<'_>) -> Lowered<[Map; 3]> {
    let mut at = operation.syntax.name();
    let [offsets, sizes, strides] =
        ["static_offsets", "static_sizes", "static_strides"].map(|name| {
            if operation.syntax.is_generic() {
                return operation.attribute(name).map(Map::mixed);
            }
            let start = at.token.span.start;
            at = operation
                .syntax
                .find(|it| it.at(b'[') && it.token.span.start >= start)
                .ok_or(UNREADABLE)?;
            Map::inline(&mut at)
        });
    Ok([offsets?, sizes?, strides?])
}

fn apply_all(
    builder: &mut Builder,
    maps: &[Map; 3],
    operation: &Operation<'_>,
) -> Lowered<[Vec<Operand>; 3]> {
    let operands = operation.rest(1);
    let mut unread = &operands[..];
    let [offsets, sizes, strides] = maps.each_ref().map(|map| map.apply(builder, &mut unread));
    Ok([offsets?, sizes?, strides?])
}

/// How many dimensions each group of `[[0, 1], [2]]` has.
fn groups(operation: &Operation<'_>) -> Lowered<Vec<usize>> {
    let list = operation
        .syntax
        .attribute("reassociation")
        .or_else(|| operation.syntax.find(|at| at.at(b'[')));
    let (mut at, mut counts) = (list.map(Cursor::ahead).ok_or(UNREADABLE)?, Vec::new());
    while at.at(b'[') {
        counts.push(integers(at).len());
        at.skip();
        at.eat(b',');
    }
    Ok(counts)
}
