//! What LLVM knows of its intrinsics, whatever their declarations say.
//!
//! Today's compilers write an intrinsic's attributes out in full, so one that is not listed here is
//! still understood. The list adds what attributes cannot say, and serves old IR and lone functions.

use super::attributes::Flags;
use super::call::CallSite;
use super::function::Reader;
use super::types::Type;
use crate::ir::meaning::{Arithmetic, Captures, Footprint, ModRef, NoWrap, Origin, Role, Size};

const BOTH: ModRef = ModRef::all();
const HIDDEN: Footprint = Footprint { hidden: BOTH, ..Footprint::NONE };

/// The families that touch no memory.
#[rustfmt::skip]
const PURE: &[&str] = &[
    "abs", "acos", "amdgcn.workgroup.id", "amdgcn.workitem.id", "asin", "atan", "atan2",
    "bitreverse", "bswap", "canonicalize", "ceil", "copysign", "cos", "cosh", "ctlz", "ctpop",
    "cttz", "donothing", "eh.typeid.for", "exp", "exp10", "exp2", "expect",
    "experimental.gc.relocate", "experimental.gc.result", "experimental.vector", "fabs", "floor",
    "fma", "fmuladd", "fptosi.sat", "fptoui.sat", "frameaddress", "frexp", "fshl", "fshr",
    "get.active.lane.mask", "is.constant", "is.fpclass", "ldexp", "llrint", "llround", "log",
    "log10", "log2", "lrint", "lround", "maximum", "maximumnum", "maxnum", "minimum", "minimumnum",
    "minnum", "modf", "nearbyint", "nvvm.fabs", "nvvm.read.ptx.sreg.ctaid",
    "nvvm.read.ptx.sreg.nctaid", "nvvm.read.ptx.sreg.ntid", "nvvm.read.ptx.sreg.tid", "objectsize",
    "pow", "powi", "returnaddress", "rint", "round", "roundeven", "sadd", "scmp", "sdiv.fix", "sin",
    "sincos", "sinh", "smax", "smin", "smul", "sqrt", "ssa.copy", "sshl.sat", "ssub", "stepvector",
    "tan", "tanh", "trunc", "uadd", "ucmp", "udiv.fix", "umax", "umin", "umul", "ushl.sat", "usub",
    "vector", "vscale",
];

impl CallSite {
    /// Says what the callee does through one argument, which it does not keep.
    fn accesses(&mut self, index: usize, access: ModRef, size: Size) {
        if let Some(argument) = self.call.arguments.get_mut(index) {
            (argument.access, argument.size, argument.captures) = (access, size, Captures::NEVER);
        }
    }

    /// Says that the result is the first argument over again, or points into the same object.
    fn passes_on(&mut self, origin: fn(crate::ir::Value) -> Origin) {
        if let Some(argument) = self.call.arguments.first_mut() {
            argument.captures = Captures::IN_RESULT;
            self.origin = origin(argument.value);
        }
    }
}

impl Reader<'_> {
    /// Describes a call of `llvm.NAME`.
    pub fn intrinsic(&self, name: &str, site: &mut CallSite) {
        let is = |family: &str| {
            name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let family = name.split('.').next().unwrap_or(name);
        let (footprint, role) = match family {
            "memcpy" | "memmove" | "memset" => {
                (self.block_operation(site, family == "memset"), Role::Ordinary)
            }
            "lifetime" | "invariant" => {
                (Footprint::through_arguments(BOTH), self.marker(name, site))
            }
            "masked" if is("masked.load") => {
                site.accesses(0, ModRef::READ, self.at_most(Some(site.result_type)));
                (Footprint::through_arguments(ModRef::READ), Role::MaskedLoad(0))
            }
            "masked" if is("masked.store") => {
                site.accesses(1, BOTH, self.at_most(site.argument_types.first().copied()));
                (Footprint::through_arguments(ModRef::WRITE), Role::MaskedStore(1))
            }
            "masked" if is("masked.gather") => {
                (Footprint::everywhere(ModRef::READ), Role::Ordinary)
            }
            "masked" if is("masked.scatter") => {
                (Footprint::everywhere(ModRef::WRITE), Role::Ordinary)
            }
            "assume" => (Footprint { hidden: ModRef::WRITE, ..Footprint::NONE }, Role::Assume),
            "stackrestore" => (Footprint::ANY, Role::RestoreStack),
            "stacksave" | "va_start" | "va_end" | "va_copy" => (Footprint::ANY, Role::Ordinary),
            "prefetch" => {
                site.accesses(0, ModRef::READ, Size::Anywhere);
                (Footprint { arguments: BOTH, ..HIDDEN }, Role::Ordinary)
            }
            "trap" => {
                site.call.footprint = Footprint { hidden: ModRef::WRITE, ..Footprint::NONE };
                return;
            }
            _ if is("experimental.guard") || is("experimental.deoptimize") => {
                site.call.footprint = Footprint::everywhere(ModRef::READ).union(HIDDEN);
                site.call.role =
                    if is("experimental.guard") { Role::Guard } else { Role::Ordinary };
                return;
            }
            "launder" | "strip" | "threadlocal" => {
                site.passes_on(Origin::Copy);
                (if family == "launder" { HIDDEN } else { Footprint::NONE }, Role::Ordinary)
            }
            "ptrmask" => {
                site.passes_on(Origin::Within);
                (Footprint::NONE, Role::Ordinary)
            }
            "sideeffect" | "annotation" | "ptr" | "var" | "pseudoprobe" => (HIDDEN, Role::Ordinary),
            _ if is("experimental.noalias.scope.decl") || is("experimental.constrained") => {
                (HIDDEN, Role::Ordinary)
            }
            _ if PURE.iter().any(|family| is(family)) => {
                site.origin = extreme(family, site).unwrap_or(Origin::Foreign);
                (Footprint::NONE, Role::Ordinary)
            }
            _ => return,
        };
        (site.call.footprint, site.call.role) = (footprint, role);
        site.attributes.flags |= Flags::NO_UNWIND | Flags::WILL_RETURN;
    }

    /// `memcpy`, `memmove` and `memset`.
    fn block_operation(&self, site: &mut CallSite, only_writes: bool) -> Footprint {
        let size = self.length(site, 2).map_or(Size::Onward, Size::Exact);
        site.accesses(0, ModRef::WRITE, size);
        site.accesses(1, ModRef::READ, size);
        let last = site.argument_types.len().saturating_sub(1);
        site.call.volatile = site.argument_types.last() == Some(&Type::Integer(1))
            && self.length(site, last) != Some(0);
        let footprint =
            Footprint::through_arguments(if only_writes { ModRef::WRITE } else { BOTH });
        if site.call.volatile { footprint.union(HIDDEN) } else { footprint }
    }

    /// The start or the end of a lifetime or an invariant. Its last argument is the pointer and,
    /// before LLVM 22, the one before that is the size.
    fn marker(&self, name: &str, site: &mut CallSite) -> Role {
        let last = site.argument_types.len().saturating_sub(1);
        let length = last.checked_sub(1).and_then(|index| self.length(site, index));
        site.accesses(last, BOTH, length.map_or(Size::Onward, Size::Exact));
        let role = match (name.starts_with("lifetime"), name.contains(".start")) {
            (true, true) => Role::LifetimeStart,
            (true, false) => Role::LifetimeEnd,
            (false, true) => Role::InvariantStart,
            (false, false) => {
                site.accesses(0, BOTH, Size::Exact(0));
                Role::InvariantEnd
            }
        };
        u8::try_from(last).map_or(Role::Ordinary, role)
    }

    fn at_most(&self, ty: Option<Type>) -> Size {
        let bytes = ty.and_then(|ty| self.parser.tables.types.access_size(ty).upper_bound());
        bytes.map_or(Size::Onward, Size::AtMost)
    }
}

fn extreme(family: &str, site: &CallSite) -> Option<Origin> {
    let arithmetic = match (family, site.result_type) {
        ("umin", Type::Integer(_)) => Arithmetic::MinUnsigned,
        ("smin", Type::Integer(_)) => Arithmetic::MinSigned,
        ("umax", Type::Integer(_)) => Arithmetic::MaxUnsigned,
        ("smax", Type::Integer(_)) => Arithmetic::MaxSigned,
        _ => return None,
    };
    Some(Origin::Arithmetic(arithmetic, site.argument(0)?, site.argument(1)?, NoWrap::empty()))
}
