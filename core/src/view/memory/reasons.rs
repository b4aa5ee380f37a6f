//! A phrase for each rule that an analysis can give as its reason.

use super::words::{Words, ordering_word};
use crate::analysis::alias::{Alias, Cause, Escape, Reason, Verdict};
use crate::analysis::memdep::{Obstacle, Why};
use crate::ir::Value;
use crate::ir::meaning::{Binding, ObjectKind, TagId};
use crate::prose;
use crate::view::format::{self, MemoryTerms};
use crate::view::panel::{Prose, code, count};

impl Words<'_> {
    /// Why two locations lie as they do.
    pub fn verdict(self, verdict: Verdict) -> Prose {
        let reason = self.reason(verdict.reason, verdict.alias);
        match verdict.compatible {
            Some((a, b)) => prose![reason, ", and ", self.compatible(a, b)],
            None => reason,
        }
    }

    fn compatible(self, a: TagId, b: TagId) -> Prose {
        let (first, second) = (self.accessed_type(a), self.accessed_type(b));
        if first == second {
            prose!["both are accessed as ", first]
        } else {
            prose!["the types ", first, " and ", second, " may alias"]
        }
    }

    fn reason(self, reason: Reason, alias: Alias) -> Prose {
        let name = |value| self.value(value);
        let based = |base, rest: &str| prose!["both are based on ", name(base), ", ", rest];
        match reason {
            Reason::Empty => "one of them has no bytes".into(),
            Reason::Invalid(pointer) => prose!["nothing can be accessed through ", name(pointer)],
            Reason::DistinctObjects(a, b) => {
                prose![self.introduce(a, b), ", so they are separate objects"]
            }
            Reason::NotAliased(a, b) => prose![
                name(a),
                " and ",
                name(b),
                " are separate declarations, which overlap only if both are ",
                code("Aliased")
            ],
            Reason::BothAliased(a, b) => {
                prose![name(a), " and ", name(b), " are both ", code(self.terms().aliased)]
            }
            Reason::SameBinding(a, b, Binding { set, number, .. }) => prose![
                name(a),
                " and ",
                name(b),
                format!(" both stand for what is bound at set {set}, binding {number}")
            ],
            Reason::GlobalAlias(a, b) => prose![
                "an alias is another name for a global, so ",
                name(a),
                " and ",
                name(b),
                " may be the same memory"
            ],
            Reason::SameArgument(a, b) => prose![
                "what a call passes to this function may make ",
                name(a),
                " and ",
                name(b),
                " the same memory"
            ],
            Reason::Descriptors(array) => prose![
                name(array),
                " is an array of descriptors, and the host may bind one buffer to several of them"
            ],
            Reason::LocalAndArgument { local, argument } => {
                prose![
                    name(local),
                    " is ",
                    self.kind_of(local),
                    ", which the argument ",
                    name(argument),
                    " cannot point into"
                ]
            }
            Reason::NotEscaped { object, source } => prose![
                name(source),
                " is ",
                self.kind_of(source),
                ", and the address of ",
                name(object),
                " has not escaped by then"
            ],
            Reason::TooSmall { object, size, needed } => prose![
                name(object),
                format!(
                    " has {}, too few for a pointer that is good for {needed}",
                    count(size as usize, "byte")
                )
            ],
            Reason::BeforeObject(object) => {
                prose![
                    "to overlap, the other pointer would have to be based before the start of ",
                    name(object)
                ]
            }
            Reason::Assumed(a, b) => prose![
                "the program assumes that ",
                name(a),
                " and ",
                name(b),
                " are in separate storage"
            ],
            Reason::Distance { base, distance, fields } => {
                let apart = format!("{} apart", count(distance as usize, "byte"));
                match (alias, fields) {
                    (Alias::No, true) => prose![
                        "they are different fields of the same struct at ",
                        name(base),
                        ", ",
                        apart
                    ],
                    (Alias::No, false) => based(base, &apart),
                    _ => based(base, &format!("only {apart}")),
                }
            }
            Reason::Interleaved { base, stride } => {
                based(base, &format!("and take different parts of every {stride} bytes"))
            }
            Reason::OutOfRange(base) => {
                based(base, "and no value of the indices brings them together")
            }
            Reason::DifferentIndices(base) => based(base, "at indices that are known to differ"),
            Reason::Types(a, b) if self.accessed_type(a) != self.accessed_type(b) => {
                prose![self.accessed_type(a), " and ", self.accessed_type(b), " cannot alias"]
            }
            Reason::Types(a, b) => {
                prose![self.access_path(a), " and ", self.access_path(b), " cannot alias"]
            }
            Reason::Fields(a, b) => prose![
                "they are different fields of the same struct: ",
                self.access_path(a),
                " and ",
                self.access_path(b)
            ],
            Reason::Scopes(list) => {
                let mut scopes = self.body.meaning.tags.scope_lists[list].iter();
                let scope = scopes
                    .find(|scope| !scope.name.is_empty())
                    .map(|scope| prose![" ", code(&*scope.name)]);
                prose![
                    "one is in a no-alias scope",
                    scope.unwrap_or_default(),
                    " that the other is declared apart from"
                ]
            }
            Reason::Spaces(a, b) => {
                format!("{} and {} memory do not overlap", self.space(a), self.space(b)).into()
            }
            Reason::FromHost { pointer, space } => {
                prose![
                    name(pointer),
                    format!(
                        " comes from the host, which cannot point into {} memory",
                        self.space(space)
                    )
                ]
            }
            Reason::EveryChoice(pointer) => {
                prose!["that holds for each pointer that ", name(pointer), " may be"]
            }
            Reason::SameAddress => "they are the same address".into(),
            Reason::WholeObject(object) => {
                prose!["both are in ", name(object), ", and one covers all of it"]
            }
            Reason::Unrelated(a, b) => self.unrelated(a, b),
            Reason::Escaped { object, source, how } => {
                prose![
                    name(source),
                    " is ",
                    self.kind_of(source),
                    ", and ",
                    self.escape(object, how)
                ]
            }
            Reason::UnknownDistance(base) => based(base, "at a distance that is not known"),
            Reason::SomeChoice(pointer) => {
                prose![
                    name(pointer),
                    " is one of several pointers, and they cannot all be told apart from the other"
                ]
            }
            Reason::TooDeep => "the pointers are computed in too many steps to follow".into(),
            Reason::SwitchedOff => "basic alias analysis is switched off".into(),
        }
    }

    fn terms(self) -> &'static MemoryTerms {
        format::of(self.context.module).memory_terms()
    }

    /// "`a` is a global and `b` is an argument".
    fn introduce(self, a: Value, b: Value) -> Prose {
        match (self.kind_of(a), self.kind_of(b)) {
            (first, second) if first == second => {
                prose![self.value(a), " and ", self.value(b), " are each ", first]
            }
            (first, second) => {
                prose![self.value(a), " is ", first, " and ", self.value(b), " is ", second]
            }
        }
    }

    fn unrelated(self, a: Value, b: Value) -> Prose {
        let is_argument =
            |root| self.body.object(root).is_some_and(|object| object.kind == ObjectKind::Argument);
        if is_argument(a) && is_argument(b) {
            prose![
                self.value(a),
                " and ",
                self.value(b),
                " are both arguments, neither is ",
                self.terms().noalias
            ]
        } else {
            prose![self.introduce(a, b), ", nothing tells them apart"]
        }
    }

    fn escape(self, object: Value, how: Escape) -> Prose {
        match how {
            Escape::At(op) => {
                prose!["the address of ", self.value(object), " escaped at ", self.place(op)]
            }
            Escape::TooManyUses => {
                prose![self.value(object), " has too many uses to tell whether it escapes"]
            }
        }
    }

    /// Why an operation can or cannot touch a location.
    pub fn cause(self, cause: Cause) -> Prose {
        let name = |value| self.value(value);
        match cause {
            Cause::Pure => "it touches no memory".into(),
            Cause::Access(verdict) => self.verdict(verdict),
            Cause::Orders(ordering) => format!(
                "its {} ordering lets another thread's writes show",
                ordering_word(ordering)
            )
            .into(),
            Cause::OrdersOthers(space) => {
                format!("its semantics do not name {} memory", self.space(space)).into()
            }
            Cause::Handler => "an exception handler may do anything".into(),
            Cause::NotUnderstood => {
                "Cutaway does not know this operation, so it may do anything".into()
            }
            Cause::Constant => "that memory is constant".into(),
            Cause::TailCall => "a tail call cannot touch its caller's stack".into(),
            Cause::RestoresStack => "it frees the stack objects that were made at run time".into(),
            Cause::Hidden => "the call touches only memory that this code cannot name".into(),
            Cause::Allocates => "the call only allocates new memory".into(),
            Cause::Tagged(reason) => self.reason(reason, Alias::No),
            Cause::OtherArguments => self.terms().other_arguments.into(),
            Cause::Private(object) => prose![
                "the address of ",
                name(object),
                " has not escaped, and the call cannot touch it through an argument"
            ],
            Cause::Argument(pointer, verdict) => {
                prose![self.terms().through_argument, name(pointer), ": ", self.verdict(verdict)]
            }
            Cause::Escaped(object, how) => self.escape(object, how),
            Cause::Shared(root) => prose![
                name(root),
                " is ",
                self.kind_of(root),
                ", so other functions may reach that memory too"
            ],
            Cause::BothRead => self.terms().both_read.into(),
            Cause::Unlimited => "neither call is limited to the memory that it is given".into(),
        }
    }

    /// Why a scan went past an operation, or stopped at it.
    pub fn why(self, why: Why) -> Prose {
        match why {
            Why::Access(verdict) => self.verdict(verdict),
            Why::Touches(touch) | Why::Conflicts(touch) => self.cause(touch.cause),
            Why::BothRead => "one read does not depend on another".into(),
            Why::ReadsConstant => "it reads constant memory, which no write can be to".into(),
            Why::Volatile => {
                "a volatile access keeps its place among others, and among calls".into()
            }
            Why::Atomic(ordering) => {
                format!("it is a {} atomic, which this may not move above", ordering_word(ordering))
                    .into()
            }
            Why::ReleaseFence => {
                "a release fence holds back earlier writes, not later reads".into()
            }
            Why::Invariant => {
                prose![
                    self.terms().invariant,
                    ", so nothing changes what it reads"
                ]
            }
            Why::Grouped => {
                "both are in one invariant group, so nothing between them can change the value"
                    .into()
            }
            Why::WritesBack(load) => prose![
                "it stores what ",
                self.op(load),
                " just read from there, so nothing changes"
            ],
            Why::Allocates => "the memory is new here, so nothing earlier matters".into(),
            Why::StartsLifetime => {
                "the contents are undefined here, so nothing earlier matters".into()
            }
            Why::OtherLifetime => {
                "it writes nothing, and is not known to start at this address".into()
            }
            Why::ChoosesAddress => "GVN can go on from here with each of the two addresses".into(),
            Why::SameCall => {
                prose![
                    "it is the same ",
                    self.terms().call,
                    ", which only reads, so its result can be reused"
                ]
            }
            Why::OtherArguments => {
                "it only reads, and in an earlier iteration its operands may have had other values"
                    .into()
            }
            Why::Unrepeatable => "it reads coherent memory, a clock or other invocations' values, \
                so a second run may give another result"
                .into(),
            Why::Partly => {
                "both start at the same address, but it is not sure to write every byte of this access"
                    .into()
            }
            Why::Coherent => {
                "the load is coherent or atomic, so it may see what another invocation wrote since"
                    .into()
            }
        }
    }

    /// Why the analysis gave up.
    pub fn obstacle(self, obstacle: Obstacle) -> Prose {
        match obstacle {
            Obstacle::ScanLimit(limit) => format!("gave up after {limit} instructions").into(),
            Obstacle::BlockLimit(limit) => format!("gave up after {limit} blocks").into(),
            Obstacle::FindingLimit(limit) => {
                format!("gave up with more than {limit} dependences").into()
            }
            Obstacle::TranslationLimit(limit) => {
                format!("gave up after translating the address {limit} times").into()
            }
            Obstacle::NoLocation => {
                "the analysis does not look into volatile or ordered accesses, fences or atomic updates"
                    .into()
            }
            Obstacle::Ordered => {
                "a volatile or ordered access is not followed out of its block".into()
            }
            Obstacle::Untranslatable(pointer) => {
                prose![
                    "the address ",
                    code(self.ir_name(pointer)),
                    " does not exist above this block"
                ]
            }
            Obstacle::Unavailable(pointer) => {
                prose![
                    "nothing here computes the address that ",
                    code(self.ir_name(pointer)),
                    " would be"
                ]
            }
            Obstacle::TwoAddresses(block) => {
                prose![self.block(block), " would have to be searched for two different addresses"]
            }
        }
    }
}
