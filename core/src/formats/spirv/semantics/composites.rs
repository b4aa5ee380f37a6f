//! Vectors, matrices, arrays and structs as values. A matrix is a sequence of its columns.

use spirv::Op as Opcode;

use super::floats::Floats;
use super::{Lowering, Operation};
use crate::program::action::FloatOp;
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Cause, Operand, Type};

/// The component of an `OpVectorShuffle` that has no source.
const NO_COMPONENT: u32 = u32::MAX;
/// The most columns of a matrix that is inverted.
const MOST_COLUMNS: usize = 4;

fn part(whole: &Operand, indices: &[u32]) -> Lowered {
    indices
        .iter()
        .try_fold(whole.clone(), |whole, &index| whole.part(index as usize))
        .ok_or(Unsupported::ILL_TYPED)
}

/// A sequence of these.
pub fn sequence(builder: &mut Builder, parts: &[Operand]) -> Lowered {
    let element = parts.first().ok_or(Unsupported::ILL_TYPED)?.ty.clone();
    builder.compose(Type::sequence(element, parts.len() as u64), parts)
}

impl<'a> Lowering<'a> {
    /// The instructions that name parts with literal indices.
    pub(super) fn pick(&mut self, operation: &Operation<'a>) -> Lowered {
        let (first, words) = (self.value(operation.word(0)?)?, operation.words);
        if operation.opcode == Opcode::CompositeExtract {
            return part(&first, &words[1..]);
        }
        let (second, builder) = (self.value(operation.word(1)?)?, &mut self.builder);
        if operation.opcode == Opcode::CompositeInsert {
            let result = builder.copy(&second)?;
            return builder.assign(&part(&result, &words[2..])?, &first).map(|()| result);
        }
        let components = [first.parts(), second.parts()].concat();
        let component = |&index: &u32| match index {
            NO_COMPONENT => builder.tainted(
                operation.ty.lane().ok_or(Unsupported::ILL_TYPED)?,
                Cause::UndefinedConstant,
            ),
            _ => components.get(index as usize).cloned().ok_or(Unsupported::ILL_TYPED),
        };
        let chosen: Vec<_> = words[2..].iter().map(component).collect::<Lowered<_>>()?;
        sequence(builder, &chosen)
    }

    pub(super) fn composite(&mut self, operation: &Operation<'a>, operands: &[Operand]) -> Lowered {
        let builder = &mut self.builder;
        match (operation.opcode, operands) {
            (Opcode::CompositeConstruct, _) => builder.compose(operation.ty.clone(), operands),
            (Opcode::VectorExtractDynamic, [vector, index]) => builder.extract(vector, index),
            (Opcode::VectorInsertDynamic, [vector, component, index]) => {
                builder.insert(vector, component, index)
            }
            (Opcode::Dot, [left, right]) => Floats(builder).dot(left, right),
            (Opcode::Transpose, [matrix]) => transpose(builder, matrix),
            (Opcode::VectorTimesMatrix, [vector, matrix]) => {
                by_column(builder, matrix, |builder, column| Floats(builder).dot(vector, column))
            }
            (Opcode::MatrixTimesVector, [matrix, vector]) => transform(builder, matrix, vector),
            (Opcode::MatrixTimesMatrix, [left, right]) => {
                by_column(builder, right, |builder, column| transform(builder, left, column))
            }
            (Opcode::OuterProduct, [column, row]) => {
                by_column(builder, row, |builder, scale| Floats(builder).multiply(column, scale))
            }
            _ => Err(operation.unknown()),
        }
    }
}

/// What `each` makes of each part of a sequence.
fn by_column(
    builder: &mut Builder,
    matrix: &Operand,
    each: impl Fn(&mut Builder, &Operand) -> Lowered,
) -> Lowered {
    let results: Vec<_> =
        matrix.parts().iter().map(|column| each(builder, column)).collect::<Lowered<_>>()?;
    sequence(builder, &results)
}

fn transpose(builder: &mut Builder, matrix: &Operand) -> Lowered {
    let mut rows = Vec::new();
    for row in 0..part(matrix, &[0])?.ty.words() {
        rows.push(by_column(builder, matrix, |_, column| part(column, &[row]))?);
    }
    sequence(builder, &rows)
}

fn transform(builder: &mut Builder, matrix: &Operand, vector: &Operand) -> Lowered {
    let rows = transpose(builder, matrix)?;
    by_column(builder, &rows, |builder, row| Floats(builder).dot(row, vector))
}

/// The scalars of a square matrix, by column.
struct Square(Vec<Vec<Operand>>);

impl Square {
    fn of(matrix: &Operand) -> Lowered<Self> {
        let columns = Vec::from_iter(matrix.parts().iter().map(Operand::parts));
        let fits = (2..=MOST_COLUMNS).contains(&columns.len())
            && columns.iter().all(|it| it.len() == columns.len());
        if fits { Ok(Self(columns)) } else { Err(Unsupported::ILL_TYPED) }
    }

    /// The determinant of what is left without a column and a row, with its sign.
    fn cofactor(&self, builder: &mut Builder, column: usize, row: usize) -> Lowered {
        let mut rest = self.0.clone();
        rest.remove(column);
        rest.iter_mut().for_each(|column| _ = column.remove(row));
        let minor = Self(rest).determinant(builder)?;
        if (column + row).is_multiple_of(2) {
            Ok(minor)
        } else {
            Floats(builder).apply(FloatOp::Negate, &[&minor])
        }
    }

    fn cofactors(&self, builder: &mut Builder, place: impl Fn(usize) -> (usize, usize)) -> Lowered {
        let each =
            (0..self.0.len()).map(place).map(|(column, row)| self.cofactor(builder, column, row));
        let each: Vec<_> = each.collect::<Lowered<_>>()?;
        sequence(builder, &each)
    }

    fn determinant(&self, builder: &mut Builder) -> Lowered {
        if let [only] = &self.0[0][..] {
            return Ok(only.clone());
        }
        let (first, cofactors) =
            (sequence(builder, &self.0[0])?, self.cofactors(builder, |row| (0, row))?);
        Floats(builder).dot(&first, &cofactors)
    }
}

pub fn determinant(builder: &mut Builder, matrix: &Operand) -> Lowered {
    Square::of(matrix)?.determinant(builder)
}

pub fn inverse(builder: &mut Builder, matrix: &Operand) -> Lowered {
    let square = Square::of(matrix)?;
    let columns = (0..square.0.len()).map(|row| square.cofactors(builder, |column| (column, row)));
    let columns: Vec<_> = columns.collect::<Lowered<_>>()?;
    let (adjugate, determinant) = (sequence(builder, &columns)?, square.determinant(builder)?);
    Floats(builder).apply(FloatOp::Divide, &[&adjugate, &determinant])
}
