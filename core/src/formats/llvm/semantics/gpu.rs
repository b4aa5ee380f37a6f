//! The intrinsics of NVPTX and AMDGPU, and the functions with which HIP and OpenCL ask about threads.

use super::Lowering;
use super::calls::Intrinsic;
use super::function::Body;
use super::memory::combine;
use crate::program::action::{
    Action, Allocation, Flags, FloatOp, IntegerOp, Manner, Position, Relation, Sign,
};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Operand, Scalar, Space, Type};
use crate::text::Span;

const WORD: Scalar = Scalar::Integer(32);

/// Whether a function that is no intrinsic is lowered like one.
pub fn is_builtin(symbol: &str) -> bool {
    symbol == "__nvvm_reflect" || work_item_function(symbol).is_some()
}

/// The name of a function such as `get_local_id`, from its symbol.
fn work_item_function(symbol: &str) -> Option<&'static str> {
    const NAMES: [&str; 8] = [
        "get_local_id",
        "get_group_id",
        "get_local_size",
        "get_num_groups",
        "get_global_id",
        "get_global_size",
        "work_group_barrier",
        "barrier",
    ];
    let mangled =
        symbol.strip_prefix("_Z").map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit()));
    let name = symbol.strip_prefix("__ockl_").or(mangled.and_then(|it| it.strip_suffix('j')))?;
    NAMES.into_iter().find(|&known| known == name)
}

impl Lowering<'_> {
    /// The threads of a warp, for the function at `span`.
    pub(super) fn warp_size(&self, span: Span) -> u32 {
        let is_wide =
            self.triple.starts_with("amdgcn") && !self.features(span).contains("+wavefrontsize32");
        if is_wide { 64 } else { 32 }
    }
}

impl Body<'_, '_> {
    pub fn gpu_intrinsic(&mut self, call: &Intrinsic) -> Lowered<Option<Operand>> {
        let builder = &mut self.module.builder;
        if let Some(result) = arithmetic(builder, call)? {
            return Ok(Some(result));
        }
        let result = match call.name {
            ["nvvm", rest @ ..] => nvptx(builder, &Intrinsic { name: rest, ..*call })?,
            ["amdgcn", rest @ ..] => amdgpu(builder, &Intrinsic { name: rest, ..*call })?,
            [symbol] if let Some(name) = work_item_function(symbol) => {
                Some(work_item(builder, name, call)?)
            }
            _ => None,
        };
        self.module.has_threads |= result.is_some();
        Ok(result)
    }
}

/// What is the same in every thread. An approximation is computed exactly.
fn arithmetic(builder: &mut Builder, call: &Intrinsic) -> Lowered<Option<Operand>> {
    let (flags, result) = (Flags::empty(), call.result.clone());
    Ok(Some(match (call.name, call.arguments) {
        (["__nvvm_reflect"] | ["nvvm", "reflect"], _) => builder.number(result, 0)?,
        (["nvvm", "membar", ..] | ["amdgcn", "s", "waitcnt" | "sleep"], _) => {
            builder.fresh(result)?
        }
        (["nvvm", "ldg", ..], [pointer, ..]) => builder.load(pointer, result, Manner::default())?,
        (["nvvm", "atomic", name, "gen", kind, ..], [pointer, value]) => {
            let name = match (*name, *kind) {
                ("add", "f") => "fadd",
                ("exch", _) => "xchg",
                (name, _) => name,
            };
            builder.update(pointer, result, |builder, old| combine(builder, name, old, value))?
        }
        (["nvvm" | "amdgcn", "rcp", ..], [value]) => {
            let one = builder.number(result, 1)?;
            builder.float(FloatOp::Divide, flags, &[&one, value])?
        }
        (["nvvm", "div", "approx" | "rn" | "full", ..], [a, b]) => {
            builder.float(FloatOp::Divide, flags, &[a, b])?
        }
        (
            ["nvvm", name, ..] | ["amdgcn", name @ ("sqrt" | "rsq" | "exp2" | "log"), ..],
            [_, ..],
        ) => {
            let is_directed =
                call.name.iter().any(|part| matches!(*part, "rz" | "rm" | "rp" | "sat"));
            let name = match *name {
                "ex2" => "exp2",
                "lg2" | "log" => "log2",
                "rsq" => "rsqrt",
                name => name,
            };
            let Some(op) = FloatOp::named(name).filter(|_| !is_directed) else { return Ok(None) };
            builder.float(op, flags, &Vec::from_iter(call.arguments))?
        }
        _ => return Ok(None),
    }))
}

fn axis(name: &str) -> Lowered<usize> {
    ["x", "y", "z"].iter().position(|&axis| axis == name).ok_or(Unsupported::ILL_TYPED)
}

fn barrier(builder: &mut Builder) -> Lowered {
    builder.emit(Action::Barrier { orders_shared: true });
    builder.fresh(Type::void())
}

fn nvptx(builder: &mut Builder, call: &Intrinsic) -> Lowered<Option<Operand>> {
    Ok(Some(match (call.name, call.arguments) {
        (["read", "ptx", "sreg", register @ ..], _) => match *register {
            ["tid", name] => builder.position(Position::Thread(axis(name)?))?,
            ["ctaid", name] => builder.position(Position::Block(axis(name)?))?,
            ["ntid", name] => builder.position(Position::BlockSize(axis(name)?))?,
            ["nctaid", name] => builder.position(Position::GridSize(axis(name)?))?,
            ["laneid"] => builder.position(Position::Lane)?,
            ["warpsize"] => builder.number(WORD, 32)?,
            _ => return Ok(None),
        },
        (["barrier0"] | ["bar" | "barrier", "sync"] | ["barrier", "cta", "sync", .., "all"], _) => {
            barrier(builder)?
        }
        (["bar", "warp", "sync"], _) => {
            builder.synchronise_warp().and(builder.fresh(Type::void()))?
        }
        (["activemask"], _) => {
            builder.number(Scalar::BOOL, 1).and_then(|all| vote(builder, "ballot", &all))?
        }
        (["vote", kind, ..], [.., value]) => vote(builder, kind, value)?,
        (
            ["shfl", "sync", mode, "i32" | "f32"] | ["shfl", mode, "i32" | "f32"],
            [.., value, operand, bounds],
        ) => {
            let lane = source_lane(builder, mode, operand, bounds)?;
            builder.shuffle(value, &lane)?
        }
        _ => return Ok(None),
    }))
}

fn vote(builder: &mut Builder, kind: &str, value: &Operand) -> Lowered {
    let negated = builder.with_number(IntegerOp::Xor, value, 1)?;
    let (ayes, noes) = (builder.ballot(value)?, builder.ballot(&negated)?);
    let [no_aye, no_no] =
        [&ayes, &noes].map(|votes| builder.with_number(IntegerOp::EQUAL, votes, 0));
    match kind {
        "all" => no_no,
        "any" => builder.with_number(IntegerOp::Xor, &no_aye?, 1),
        "uni" => builder.plain(IntegerOp::Or, &no_aye?, &no_no?),
        _ => builder.resize(Sign::Unsigned, &ayes, 32),
    }
}

/// The lane that PTX's `shfl` reads. `bounds` has a limit, and in its second byte the bits that a
/// lane shares with all of its segment. A lane whose source is past the limit reads itself.
fn source_lane(builder: &mut Builder, mode: &str, operand: &Operand, bounds: &Operand) -> Lowered {
    use IntegerOp::{And, Or, Xor};
    let (own, operand) =
        (builder.position(Position::Lane)?, builder.with_number(And, operand, 31)?);
    let shared = builder.with_number(IntegerOp::ShiftRight(Sign::Unsigned), bounds, 8)?;
    let shared = builder.with_number(And, &shared, 31)?;
    let (free, segment) =
        (builder.with_number(Xor, &shared, 31)?, builder.plain(And, &own, &shared)?);
    let mut in_segment = |lane: &Operand| {
        builder.plain(And, lane, &free).and_then(|it| builder.plain(Or, &segment, &it))
    };
    let (limit, indexed) = (in_segment(bounds)?, in_segment(&operand)?);
    let (source, beyond) = match mode {
        "up" => (builder.plain(IntegerOp::SUBTRACT, &own, &operand)?, Relation::LESS),
        "down" => (builder.plain(IntegerOp::ADD, &own, &operand)?, Relation::GREATER),
        "bfly" => (builder.plain(Xor, &own, &operand)?, Relation::GREATER),
        _ => (indexed, Relation::GREATER),
    };
    let is_beyond = builder.plain(IntegerOp::Compare(beyond, Sign::Signed), &source, &limit)?;
    builder.select(&is_beyond, &own, &source)
}

fn amdgpu(builder: &mut Builder, call: &Intrinsic) -> Lowered<Option<Operand>> {
    let bits = call.result.lane().map_or(32, Scalar::bits);
    Ok(Some(match (call.name, call.arguments) {
        (["workitem", "id", name], _) => builder.position(Position::Thread(axis(name)?))?,
        (["workgroup", "id", name], _) => builder.position(Position::Block(axis(name)?))?,
        (["implicitarg", "ptr"], _) => launch_record(builder, false)?,
        (["dispatch", "ptr"], _) => launch_record(builder, true)?,
        (["s", "barrier"], _) => barrier(builder)?,
        (["wave", "barrier"], _) => builder.synchronise_warp().and(builder.fresh(Type::void()))?,
        (["ballot", ..], [value]) => {
            builder.ballot(value).and_then(|it| builder.resize(Sign::Unsigned, &it, bits))?
        }
        (["readlane", ..], [value, lane]) => builder.shuffle(value, lane)?,
        (["readfirstlane", ..], [value]) => {
            let active = builder.number(Scalar::BOOL, 1).and_then(|all| builder.ballot(&all))?;
            let first = builder.plain(IntegerOp::TrailingZeros, &active, &active)?;
            builder.shuffle(value, &first)?
        }
        (["ds", "bpermute"], [address, value]) => {
            let lane = builder.with_number(IntegerOp::ShiftRight(Sign::Unsigned), address, 2)?;
            let lane = builder.with_number(IntegerOp::And, &lane, 63)?;
            builder.shuffle(value, &lane)?
        }
        // The bits of one half of a mask that are for lanes below this one are counted.
        (["mbcnt", half], [mask, start]) => {
            let lane = builder
                .position(Position::Lane)
                .and_then(|it| builder.resize(Sign::Unsigned, &it, 64))?;
            let own = builder
                .number(lane.ty.clone(), 1)
                .and_then(|one| builder.plain(IntegerOp::SHIFT_LEFT, &one, &lane))?;
            let below = builder.with_number(IntegerOp::SUBTRACT, &own, 1)?;
            let below = builder.with_number(
                IntegerOp::ShiftRight(Sign::Unsigned),
                &below,
                if *half == "hi" { 32 } else { 0 },
            )?;
            let counted = builder
                .resize(Sign::Unsigned, &below, 32)
                .and_then(|it| builder.plain(IntegerOp::And, &it, mask))?;
            let count = builder.plain(IntegerOp::CountOnes, &counted, &counted)?;
            builder.plain(IntegerOp::ADD, &count, start)?
        }
        _ => return Ok(None),
    }))
}

/// The hidden arguments of a kernel or else its dispatch packet, with the sizes of the launch.
fn launch_record(builder: &mut Builder, is_packet: bool) -> Lowered {
    let record = Allocation { space: Space::Stack, element: WORD.into(), stride: 256, align: 8 };
    let record = builder.allocate(record, None)?;
    let none = builder.number(Scalar::Integer(16), 0)?;
    for axis in 0..3 {
        let (size, blocks) = (
            builder.position(Position::BlockSize(axis))?,
            builder.position(Position::GridSize(axis))?,
        );
        let (short, place) = (builder.resize(Sign::Unsigned, &size, 16)?, axis as i64);
        if is_packet {
            let threads = builder.plain(IntegerOp::MULTIPLY, &size, &blocks)?;
            builder.store_at(&record, 4 + 2 * place, &short)?;
            builder.store_at(&record, 12 + 4 * place, &threads)?;
        } else {
            builder.store_at(&record, 4 * place, &blocks)?;
            builder.store_at(&record, 12 + 2 * place, &short)?;
            builder.store_at(&record, 18 + 2 * place, &none)?;
        }
    }
    Ok(record)
}

fn work_item(builder: &mut Builder, name: &str, call: &Intrinsic) -> Lowered {
    if name.ends_with("barrier") {
        return barrier(builder);
    }
    let mut along = |axis: usize| {
        let [thread, block, size, blocks] =
            [Position::Thread, Position::Block, Position::BlockSize, Position::GridSize]
                .map(|it| builder.position(it(axis)));
        match name {
            "get_local_id" => thread,
            "get_group_id" => block,
            "get_local_size" => size,
            "get_num_groups" => blocks,
            "get_global_size" => builder.plain(IntegerOp::MULTIPLY, &size?, &blocks?),
            _ => builder
                .plain(IntegerOp::MULTIPLY, &size?, &block?)
                .and_then(|it| builder.plain(IntegerOp::ADD, &it, &thread?)),
        }
    };
    let axes = [along(0)?, along(1)?, along(2)?];
    let axes = builder.compose(Type::sequence(WORD, 3), &axes)?;
    let chosen = builder.extract(&axes, call.arguments.first().ok_or(Unsupported::ILL_TYPED)?)?;
    builder.resize(Sign::Unsigned, &chosen, call.result.lane().map_or(32, Scalar::bits))
}
