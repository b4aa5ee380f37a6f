//! The words in which memory dependences are explained, where formats differ.

/// What a format calls the things that an explanation mentions.
#[derive(Clone, Copy, Debug)]
pub struct MemoryTerms {
    /// The mark of an object that may overlap others.
    pub aliased: &'static str,
    /// The mark of an argument that overlaps nothing.
    pub noalias: &'static str,
    /// Why nothing changes what a load reads.
    pub invariant: &'static str,
    /// An operation whose effect is a [`Call`](crate::ir::meaning::Call).
    pub call: &'static str,
    /// That such an operation is not given the memory in question.
    pub other_arguments: &'static str,
    /// That it is given that memory. The pointer follows.
    pub through_argument: &'static str,
    /// That two of them only read.
    pub both_read: &'static str,
    /// One that touches only what it is given is described by a list of that.
    pub lists_touched: bool,
}

impl MemoryTerms {
    /// LLVM's words, which most formats share.
    pub const USUAL: Self = Self {
        aliased: "aliased",
        noalias: "noalias",
        invariant: "the load is marked invariant",
        call: "call",
        other_arguments: "the call touches only what it is given, and is not given that memory",
        through_argument: "the call reaches it through ",
        both_read: "both calls only read",
        lists_touched: false,
    };
}
