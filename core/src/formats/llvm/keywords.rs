//! The words of the language, from LLVM 3.7 to 22.

use crate::ir::meaning::Arithmetic;

/// The grammar that follows an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Two operands of one type. Only integer arithmetic is followed.
    Binary(Option<Arithmetic>),
    Compare,
    Cast,
    /// Operands that each have their type.
    Operands,
    ExtractValue,
    InsertValue,
    Select,
    Phi,
    Address,
    Alloca,
    Load,
    Store,
    Fence,
    Update,
    Exchange,
    VaArg,
    Call,
    Invoke,
    CallBranch,
    Return,
    Branch,
    Switch,
    IndirectBranch,
    Resume,
    Unreachable,
    LandingPad,
    Pad,
    PadExit,
}

impl Form {
    /// Whether some version of LLVM has constant expressions of this form.
    pub fn can_be_constant(self) -> bool {
        use Form::*;
        matches!(
            self,
            Binary(_) | Compare | Cast | Operands | ExtractValue | InsertValue | Select | Address
        )
    }

    pub fn ends_block(self) -> bool {
        use Form::*;
        matches!(
            self,
            Invoke
                | CallBranch
                | Return
                | Branch
                | Switch
                | IndirectBranch
                | Resume
                | Unreachable
                | PadExit
        )
    }
}

macro_rules! opcodes {
    ($($($word:literal)|+ => $form:expr,)*) => {
        /// An opcode's name and grammar.
        pub(super) fn opcode(word: &str) -> Option<(&'static str, Form)> {
            use Arithmetic::*;
            use Form::*;
            match word {
                $($($word => Some(($word, $form)),)+)*
                "tail" | "musttail" | "notail" => Some(("call", Call)),
                _ => None,
            }
        }
    };
}

opcodes! {
    "load" => Load,
    "store" => Store,
    "br" => Branch,
    "getelementptr" => Address,
    "call" => Call,
    "phi" => Phi,
    "icmp" | "fcmp" => Compare,
    "add" => Binary(Some(Add)),
    "sub" => Binary(Some(Subtract)),
    "mul" => Binary(Some(Multiply)),
    "udiv" => Binary(Some(DivideUnsigned)),
    "sdiv" => Binary(Some(DivideSigned)),
    "urem" => Binary(Some(RemainderUnsigned)),
    "srem" => Binary(Some(RemainderSigned)),
    "shl" => Binary(Some(ShiftLeft)),
    "lshr" => Binary(Some(ShiftRightUnsigned)),
    "ashr" => Binary(Some(ShiftRightSigned)),
    "and" => Binary(Some(And)),
    "or" => Binary(Some(Or)),
    "xor" => Binary(Some(Xor)),
    "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => Binary(None),
    "trunc" | "zext" | "sext" | "bitcast" | "addrspacecast" | "ptrtoint" | "ptrtoaddr" => Cast,
    "inttoptr" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp" => Cast,
    "fneg" | "freeze" | "extractelement" | "insertelement" | "shufflevector" => Operands,
    "extractvalue" => ExtractValue,
    "insertvalue" => InsertValue,
    "select" => Select,
    "alloca" => Alloca,
    "fence" => Fence,
    "atomicrmw" => Update,
    "cmpxchg" => Exchange,
    "va_arg" => VaArg,
    "invoke" => Invoke,
    "callbr" => CallBranch,
    "ret" => Return,
    "switch" => Switch,
    "indirectbr" => IndirectBranch,
    "resume" => Resume,
    "unreachable" => Unreachable,
    "landingpad" => LandingPad,
    "catchpad" | "cleanuppad" => Pad,
    "catchswitch" | "catchret" | "cleanupret" => PadExit,
}

/// Whether a constant starts with this word.
pub(super) fn starts_constant(word: &str) -> bool {
    is_literal(word)
        || matches!(word, "c" | "asm" | "blockaddress" | "dso_local_equivalent" | "no_cfi")
        || matches!(word, "splat" | "ptrauth")
        || opcode(word).is_some()
}

/// Whether this word is a whole constant.
pub(super) fn is_literal(word: &str) -> bool {
    matches!(word, "null" | "true" | "false" | "undef" | "poison" | "zeroinitializer" | "none")
        || word.starts_with("u0x")
        || word.starts_with("s0x")
}

/// Whether this word, after a function's parameters or a call's arguments, is past the attributes.
pub(super) fn ends_attributes(word: &str) -> bool {
    matches!(word, "to" | "personality" | "prefix" | "prologue") || starts_entity(word)
}

/// Whether an entity of the module always starts with this word.
pub(super) fn starts_entity(word: &str) -> bool {
    matches!(word, "define" | "declare" | "attributes" | "source_filename")
}

/// Whether this word qualifies an operation: `nsw`, `inbounds`, `fast`.
pub(super) fn is_flag(word: &str) -> bool {
    matches!(word, "nuw" | "nsw" | "inbounds" | "nusw" | "exact" | "disjoint" | "nneg" | "samesign")
        || matches!(
            word,
            "fast" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn" | "reassoc"
        )
}

/// Whether this word is an attribute, a linkage, a calling convention or the like.
pub(super) fn is_attribute(word: &str) -> bool {
    const CONVENTIONS: [&str; 5] = ["amdgpu_", "ptx_", "spir_", "aarch64_", "sanitize_"];
    word.ends_with("cc")
        || word.starts_with("cc")
        || is_listed_attribute(word)
        || is_flag(word)
        || CONVENTIONS.iter().any(|prefix| word.starts_with(prefix))
}

#[rustfmt::skip]
fn is_listed_attribute(word: &str) -> bool {
    matches!(
        word,
        "addrspace" | "align" | "alignstack" | "allocalign" | "allockind" | "allocptr"
        | "allocsize" | "alwaysinline" | "appending" | "argmemonly" | "available_externally"
        | "builtin" | "byref" | "byval" | "captures" | "cold" | "comdat" | "common" | "convergent"
        | "coro_elide_safe" | "coro_only_destroy_when_complete" | "dead_on_return"
        | "dead_on_unwind" | "default" | "denormal_fpenv" | "dereferenceable"
        | "dereferenceable_or_null" | "disable_sanitizer_instrumentation" | "dllexport"
        | "dllimport" | "dso_local" | "dso_preemptable" | "elementtype" | "extern_weak"
        | "external" | "fn_ret_thunk_extern" | "gc" | "hidden" | "hot" | "hybrid_patchable"
        | "immarg" | "inaccessiblemem_or_argmemonly" | "inaccessiblememonly" | "inalloca"
        | "initializes" | "inlinehint" | "inreg" | "internal" | "jumptable" | "linkonce"
        | "linkonce_odr" | "local_unnamed_addr" | "memory" | "minsize" | "mustprogress" | "naked"
        | "nest" | "noalias" | "nobuiltin" | "nocallback" | "nocapture" | "nocf_check"
        | "nocreateundeforpoison" | "nodivergencesource" | "noduplicate" | "noext" | "nofpclass"
        | "nofree" | "noimplicitfloat" | "noinline" | "nomerge" | "nonlazybind" | "nonnull"
        | "nooutline" | "noprofile" | "norecurse" | "noredzone" | "noreturn" | "nosanitize_bounds"
        | "nosanitize_coverage" | "nosync" | "noundef" | "nounwind" | "null_pointer_is_valid"
        | "optdebug" | "optforfuzzing" | "optnone" | "optsize" | "partition" | "preallocated"
        | "presplitcoroutine" | "private" | "protected" | "range" | "readnone" | "readonly"
        | "returned" | "returns_twice" | "safestack" | "section" | "shadowcallstack" | "signext"
        | "skipprofile" | "speculatable" | "speculative_load_hardening" | "sret" | "ssp"
        | "sspreq" | "sspstrong" | "strictfp" | "swiftasync" | "swifterror" | "swiftself"
        | "unnamed_addr" | "uwtable" | "vscale_range" | "weak" | "weak_odr" | "willreturn"
        | "writable" | "writeonly" | "zeroext"
    )
}
