//! The instructions in which the active threads of a subgroup work together.

use spirv::{GroupOperation, Op as Opcode, Scope};

use super::built_ins::SUBGROUP_SIZE;
use super::{Lowering, Operation};
use crate::program::action::Sign::{Signed, Unsigned};
use crate::program::action::{FloatOp, IntegerOp, Position, Relation};
use crate::program::builder::{Builder, Combiner, Lowered, Unsupported};
use crate::program::{Operand, Scalar};

fn combiner(name: &str) -> Option<Combiner> {
    Some(match name.strip_prefix("OpGroupNonUniform")? {
        "IAdd" => Combiner::Integer(IntegerOp::ADD),
        "IMul" => Combiner::Integer(IntegerOp::MULTIPLY),
        "SMin" => Combiner::Integer(IntegerOp::Minimum(Signed)),
        "UMin" => Combiner::Integer(IntegerOp::Minimum(Unsigned)),
        "SMax" => Combiner::Integer(IntegerOp::Maximum(Signed)),
        "UMax" => Combiner::Integer(IntegerOp::Maximum(Unsigned)),
        "BitwiseAnd" | "LogicalAnd" => Combiner::Integer(IntegerOp::And),
        "BitwiseOr" | "LogicalOr" => Combiner::Integer(IntegerOp::Or),
        "BitwiseXor" | "LogicalXor" => Combiner::Integer(IntegerOp::Xor),
        "FAdd" => Combiner::Float(FloatOp::Add),
        "FMul" => Combiner::Float(FloatOp::Multiply),
        "FMin" => Combiner::Float(FloatOp::MinimumNumber),
        "FMax" => Combiner::Float(FloatOp::MaximumNumber),
        _ => return None,
    })
}

impl<'a> Lowering<'a> {
    pub(super) fn subgroup(&mut self, operation: &Operation<'a>) -> Lowered {
        use Opcode::*;
        if self.scope(operation.word(0)?) != Some(Scope::Subgroup) {
            return Err(operation.unknown());
        }
        self.has_threads = true;
        let operands = self.operands(&Vec::from_iter(operation.instruction.in_ids().skip(1)))?;
        let (builder, ty) = (&mut self.builder, operation.ty.clone());
        let lane = builder.position(Position::Lane)?;
        let relative = |builder: &mut Builder, op, value, by| {
            let by = builder.resize(Unsigned, by, 32)?;
            let source = builder.plain(op, &lane, &by)?;
            builder.shuffle(value, &source)
        };
        match (operation.opcode, &operands[..]) {
            (GroupNonUniformElect, []) => {
                first_lane(builder).and_then(|first| builder.plain(IntegerOp::EQUAL, &first, &lane))
            }
            (GroupNonUniformAny, [vote]) => {
                let votes = builder.ballot(vote)?;
                builder.with_number(IntegerOp::Compare(!Relation::EQUAL, Unsigned), &votes, 0)
            }
            (GroupNonUniformAll, [vote]) => {
                let (votes, voters) = (builder.ballot(vote)?, active_lanes(builder)?);
                builder.plain(IntegerOp::EQUAL, &votes, &voters)
            }
            (GroupNonUniformBallot, [vote]) => {
                let votes = builder.ballot(vote)?;
                builder.resize(Unsigned, &votes, 128).and_then(|wide| builder.bitcast(&wide, ty))
            }
            (GroupNonUniformBallotBitCount, [ballot]) => {
                let (votes, among) = (
                    ballot.part(0).ok_or(Unsupported::ILL_TYPED)?,
                    lanes_for(builder, operation, &lane, None)?,
                );
                let counted = builder.plain(IntegerOp::And, &votes, &among)?;
                builder.plain(IntegerOp::CountOnes, &counted, &counted)
            }
            (GroupNonUniformBroadcastFirst, [value]) => {
                first_lane(builder).and_then(|first| builder.shuffle(value, &first))
            }
            (GroupNonUniformBroadcast | GroupNonUniformShuffle, [value, source]) => {
                builder.shuffle(value, source)
            }
            (GroupNonUniformShuffleXor, [value, mask]) => {
                relative(builder, IntegerOp::Xor, value, mask)
            }
            (GroupNonUniformShuffleUp, [value, delta]) => {
                relative(builder, IntegerOp::SUBTRACT, value, delta)
            }
            (GroupNonUniformShuffleDown, [value, delta]) => {
                relative(builder, IntegerOp::ADD, value, delta)
            }
            (_, [value, cluster @ ..]) if let Some(op) = combiner(operation.instruction.name()) => {
                let (among, active) = (
                    lanes_for(builder, operation, &lane, cluster.first())?,
                    active_lanes(builder)?,
                );
                let active = builder.resize(Unsigned, &active, SUBGROUP_SIZE)?;
                let among = builder.plain(IntegerOp::And, &among, &active)?;
                reduce(builder, op, value, &among)
            }
            _ => Err(operation.unknown()),
        }
    }
}

fn active_lanes(builder: &mut Builder) -> Lowered {
    let yes = builder.number(Scalar::BOOL, 1)?;
    builder.ballot(&yes)
}

fn first_lane(builder: &mut Builder) -> Lowered {
    let active = active_lanes(builder)?;
    let first = builder.plain(IntegerOp::TrailingZeros, &active, &active)?;
    builder.resize(Unsigned, &first, 32)
}

/// A bit for each lane that counts towards the result in this one.
fn lanes_for(
    builder: &mut Builder,
    operation: &Operation<'_>,
    lane: &Operand,
    cluster: Option<&Operand>,
) -> Lowered {
    let (wide, lane) = (Scalar::Integer(64), builder.resize(Unsigned, lane, 64)?);
    let (zero, one) = (builder.number(wide, 0)?, builder.number(wide, 1)?);
    let (first, count) = match (GroupOperation::from_u32(operation.word(1)?), cluster) {
        (Some(GroupOperation::Reduce), _) => (zero, builder.number(wide, SUBGROUP_SIZE.into())?),
        (Some(GroupOperation::InclusiveScan), _) => {
            (zero, builder.plain(IntegerOp::ADD, &lane, &one)?)
        }
        (Some(GroupOperation::ExclusiveScan), _) => (zero, lane),
        (Some(GroupOperation::ClusteredReduce), Some(size)) => {
            let size = builder.resize(Unsigned, size, 64)?;
            let place = builder.plain(IntegerOp::Remainder(Unsigned), &lane, &size)?;
            (builder.plain(IntegerOp::SUBTRACT, &lane, &place)?, size)
        }
        _ => return Err(operation.unknown()),
    };
    let above = builder.plain(IntegerOp::SHIFT_LEFT, &one, &count)?;
    let ones = builder.plain(IntegerOp::SUBTRACT, &above, &one)?;
    let mask = builder.plain(IntegerOp::SHIFT_LEFT, &ones, &first)?;
    builder.resize(Unsigned, &mask, SUBGROUP_SIZE)
}

/// Combines the values of the lanes whose bits are set, from the lowest.
fn reduce(builder: &mut Builder, op: Combiner, value: &Operand, among: &Operand) -> Lowered {
    let mut so_far = builder.identity(op, value)?;
    for lane in 0..SUBGROUP_SIZE {
        let lane = builder.number(among.ty.clone(), lane.into())?;
        let (offered, bits) = (
            builder.shuffle(value, &lane)?,
            builder.plain(IntegerOp::ShiftRight(Unsigned), among, &lane)?,
        );
        let (counts, combined) =
            (builder.resize(Unsigned, &bits, 1)?, builder.combine(op, &so_far, &offered)?);
        so_far = builder.select(&counts, &combined, &so_far)?;
    }
    Ok(so_far)
}
