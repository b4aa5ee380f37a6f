//! The dialects that work on plain pointers: `llvm` and `spirv`.

use super::affine::Linear;
use super::globals::Qualifiers;
use super::types::{self, Extent};
use super::{Describer, Operation, promises, touches};
use crate::formats::mlir::lexer::Cursor;
use crate::formats::mlir::syntax::{Syntax, integers};
use crate::ir::Value;
use crate::ir::meaning::{
    Access, Effect, Location, ModRef, NoWrap, Object, ObjectKind, Ordering, Origin, Role, Size,
};

/// How the generic form marks an index that is an operand.
const DYNAMIC: i64 = i32::MIN as i64;

/// Each ordering's keyword, and its number in the generic form.
const ORDERINGS: [(&str, i64, Ordering); 6] = [
    ("unordered", 1, Ordering::Unordered),
    ("monotonic", 2, Ordering::Monotonic),
    ("acquire", 4, Ordering::Acquire),
    ("release", 5, Ordering::Release),
    ("acq_rel", 6, Ordering::AcquireRelease),
    ("seq_cst", 7, Ordering::Sequential),
];

/// What is in the name of each other operation that may read or write memory.
const LLVM_SIGNS: [&str; 15] = [
    "load",
    "store",
    "gather",
    "scatter",
    "coro.",
    "stack",
    "trap",
    "annotation",
    "invariant",
    "intr.va",
    "va_arg",
    "call_intrinsic",
    "inline_asm",
    "landingpad",
    "ptrmask",
];
/// What is in the name of each intrinsic that takes a pointer, and leaves its memory alone.
const ADDRESS_INTRINSICS: [&str; 6] =
    ["dbg.", "assume", "prefetch", "threadlocal.address", "is.constant", "ssa.copy"];
const SPIRV_SIGNS: [&str; 9] =
    ["Atomic", "Load", "Store", "Read", "Write", "Memory", "Barrier", "Emit", "printf"];
/// The operations that take or give a pointer, and leave its memory alone.
const SPIRV_ADDRESS_OPERATIONS: [&str; 10] = [
    "Bitcast",
    "Select",
    "Undef",
    "ConvertPtrToU",
    "ConvertUToPtr",
    "PtrCastToGeneric",
    "GenericCastToPtr",
    "GenericCastToPtrExplicit",
    "mlir.selection",
    "mlir.loop",
];

impl<'a> Describer<'a> {
    pub(super) fn llvm(&mut self, operation: Operation<'a>, verb: &str) -> Option<Effect> {
        let op = operation.op;
        match verb {
            "load" => self.load(operation),
            "store" => {
                let access = self.pointer_access(operation, 1, self.types(operation).next()?)?;
                Some(Effect::Store(Access { stored: self.operand(op, 0), ..access }))
            }
            "atomicrmw" | "cmpxchg" => {
                let access = self.pointer_access(operation, 0, self.types(operation).nth(1)?)?;
                Some(Effect::Update(Access { stored: self.ir.operands(op).last(), ..access }))
            }
            "fence" => Some(Effect::Fence(ordering(operation.syntax))),
            "alloca" => self.gives_pointer(op, on_stack()),
            "getelementptr" => {
                let base = self.pointer(op, 0)?;
                let origin = self.element_pointer(operation, base);
                self.gives_pointer(op, origin.unwrap_or(Origin::Within(base)))
            }
            "mlir.addressof" => self.gives_global(operation),
            "addrspacecast" => self.derives_pointer(op, Origin::Copy),
            "inttoptr" => self.gives_pointer(op, Origin::Foreign),
            "intr.memcpy" | "intr.memmove" => self.fill(operation, &[ModRef::WRITE, ModRef::READ]),
            "intr.memset" => self.fill(operation, &[ModRef::WRITE]),
            "intr.lifetime.start" => self.lifetime(operation, Role::LifetimeStart(0)),
            "intr.lifetime.end" => self.lifetime(operation, Role::LifetimeEnd(0)),
            _ if verb.starts_with("intr.mem") => None,
            _ if LLVM_SIGNS.iter().any(|sign| verb.contains(sign)) => None,
            _ if verb.starts_with("intr.")
                && !ADDRESS_INTRINSICS.iter().any(|it| verb.contains(it)) =>
            {
                self.unlisted(operation)
            }
            _ => self.compute(operation, verb),
        }
    }

    pub(super) fn spirv(&mut self, operation: Operation<'a>, verb: &str) -> Option<Effect> {
        let op = operation.op;
        match verb {
            "Load" => self.load(operation),
            "Store" => {
                let access = self.pointer_access(operation, 0, self.types(operation).last()?)?;
                Some(Effect::Store(Access { stored: self.operand(op, 1), ..access }))
            }
            "Variable" => self.gives_pointer(op, on_stack()),
            "mlir.addressof" => self.gives_global(operation),
            "ControlBarrier" | "MemoryBarrier" => Some(Effect::Fence(Ordering::AcquireRelease)),
            _ if verb.ends_with("AccessChain") => {
                if let Some(&qualifiers) = self.qualifiers.get(&self.operand(op, 0)?) {
                    self.qualifiers.insert(self.ir.result(op)?, qualifiers);
                }
                self.derives_pointer(op, Origin::Within)
            }
            _ if SPIRV_SIGNS.iter().any(|sign| verb.contains(sign)) => None,
            _ if SPIRV_ADDRESS_OPERATIONS.contains(&verb) => Some(Effect::None),
            _ => self.unlisted(operation),
        }
    }

    fn load(&mut self, operation: Operation<'a>) -> Option<Effect> {
        let written = self.types(operation).last()?;
        if let Some(result) = self.ir.result(operation.op) {
            self.meaning.shapes[result] = types::shape(written);
            self.meaning.origins[result] = Origin::Foreign;
        }
        self.pointer_access(operation, 0, written).map(Effect::Load)
    }

    /// An access through the operand at `index`, to a value of the type that is `written`.
    fn pointer_access(
        &mut self,
        operation: Operation<'a>,
        index: usize,
        written: Cursor<'a>,
    ) -> Option<Access> {
        let Operation { op, syntax, .. } = operation;
        let extent = Extent::of(written, self.aliases);
        let size = extent.map_or(Size::Onward, |extent| Size::Exact(extent.stored));
        let pointer = self.pointer(op, index)?;
        let Qualifiers { volatile, coherent } = if operation.name.starts_with("spirv.") {
            Qualifiers::of(syntax).union(self.qualifiers.get(&pointer).copied().unwrap_or_default())
        } else {
            Qualifiers {
                volatile: syntax.has("volatile") || syntax.has("volatile_"),
                coherent: false,
            }
        };
        let ordering = ordering(syntax);
        Some(Access {
            ordering,
            volatile,
            coherent: coherent || ordering > Ordering::Unordered,
            invariant: promises(syntax, "invariant"),
            ..Access::new(Location::new(pointer, size))
        })
    }

    /// A copy or a fill, whose third operand is its length.
    fn fill(&mut self, Operation { op, .. }: Operation<'a>, accesses: &[ModRef]) -> Option<Effect> {
        let length = self.constant(self.operand(op, 2)?).and_then(|bytes| bytes.try_into().ok());
        let size = length.map_or(Size::Onward, Size::Exact);
        let part = |(index, &how)| Some((self.pointer(op, index)?, how, size));
        let parts: Vec<_> = accesses.iter().enumerate().map(part).collect::<Option<_>>()?;
        touches(op, &parts, Role::Ordinary)
    }

    fn lifetime(&mut self, Operation { op, .. }: Operation<'a>, role: Role) -> Option<Effect> {
        touches(op, &[(self.pointer(op, 0)?, ModRef::all(), Size::Onward)], role)
    }

    fn element_pointer(&mut self, operation: Operation<'a>, base: Value) -> Option<Origin> {
        let syntax = operation.syntax;
        let (indices, element) = if syntax.is_generic() {
            let written = integers(syntax.attribute("rawConstantIndices")?);
            (self.mixed_indices(operation.op, written, DYNAMIC)?, syntax.attribute("elem_type")?)
        } else {
            (self.written_indices(operation)?, self.types(operation).last()?)
        };
        let mut bytes = Linear::default();
        let mut extent = Extent::array_of(element);
        for index in &indices {
            if let Some(element) = extent.element {
                extent = Extent::of(element, self.aliases)?;
                bytes = bytes.plus(index, extent.size.try_into().ok()?)?;
            } else {
                let (offset, field) =
                    *extent.fields.get(usize::try_from(index.as_constant()?).ok()?)?;
                extent = Extent::of(field, self.aliases)?;
                bytes = bytes.plus(&Linear::constant(offset.try_into().ok()?), 1)?;
            }
        }
        let mut origin = bytes.bytes_from(base);
        let flags = syntax.attribute("noWrapFlags").and_then(|mut at| at.integer());
        let in_bounds = promises(syntax, "inbounds") || flags.is_some_and(|flags| flags & 1 != 0);
        if let (Origin::Offset(offset), false) = (&mut origin, in_bounds) {
            offset.no_wrap = NoWrap::empty();
        }
        Some(origin)
    }
}

fn on_stack() -> Origin {
    Origin::Object(Object::new(ObjectKind::Stack, None))
}

fn ordering(syntax: Syntax<'_>) -> Ordering {
    let attribute = syntax.attribute("ordering").or_else(|| syntax.attribute("success_ordering"));
    let number = attribute.and_then(|mut at| at.integer());
    let written = syntax.find(|at| ORDERINGS.iter().any(|each| each.0 == at.written()));
    let word = written.map(|at| at.written());
    let found = ORDERINGS.iter().find(|each| Some(each.1) == number || Some(each.0) == word);
    found.map_or(Ordering::Plain, |each| each.2)
}
