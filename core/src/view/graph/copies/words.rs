//! What a loop's frame and the inspector say of it.

use super::siblings::{Kinship, Siblings};
use super::{LoopCopy, Role, place};
use crate::ir::Lanes;
use crate::view::function::base_name;
use crate::view::graph::FunctionContext;

impl LoopCopy {
    /// The title of its frame, such as `loop at line 8 · vector body, 4 wide`.
    pub fn title(&self) -> String {
        let name = match &self.inlined_at {
            Some(call) => format!("{}, inlined at {call}", self.name),
            None => self.name.clone(),
        };
        let parts = [Some(name), self.siblings.map(Siblings::label), self.role.map(Role::label)];
        Vec::from_iter(parts.into_iter().flatten()).join(" · ")
    }

    /// The line in its title.
    pub fn line(&self, function: FunctionContext) -> Option<u32> {
        Some(place::users_frames(function, &self.start).first()?.line)
    }

    /// What its title means, in sentences.
    pub fn explanation(&self, function: FunctionContext) -> Vec<String> {
        let mut sentences = Vec::new();
        if let Some(written) = self.start.first() {
            let is_users = place::users_frames(function, &self.start).len() == self.start.len();
            let (name, file, line) = (&self.name, base_name(&written.file), written.line);
            sentences.push(match is_users {
                true => format!("That is the {name}."),
                false => format!("That is the {name}, whose code comes from {file}:{line}."),
            });
        }
        let inlined = self.inlined_at.as_ref();
        sentences.extend(inlined.map(|call| format!("It was inlined through the call at {call}.")));
        sentences.extend(self.siblings.map(Siblings::meaning));
        sentences.extend(self.role.map(Role::meaning));
        sentences
    }
}

impl Siblings {
    fn label(self) -> String {
        let noun = match self.kinship {
            Kinship::Version => "version",
            Kinship::Part => "part",
            Kinship::Copy => "copy",
        };
        format!("{noun} {} of {}", self.number, self.count)
    }

    fn meaning(self) -> String {
        let count = self.count;
        match self.kinship {
            Kinship::Version => format!(
                "It has {count} versions here, and a branch before them chooses one, as \
                 after unswitching."
            ),
            Kinship::Part => format!(
                "It is split into {count} that run in turn, each with some of its stores, \
                 as after distribution."
            ),
            Kinship::Copy => format!("It has {count} copies here."),
        }
    }
}

impl Role {
    fn label(self) -> String {
        match self {
            Self::VectorBody(lanes) => format!("vector body, {} wide", width(lanes)),
            Self::VectorRemainder(lanes) => format!("vector remainder, {} wide", width(lanes)),
            Self::Interleaved => "interleaved body".into(),
            Self::ScalarRemainder(None) => "scalar remainder".into(),
            Self::ScalarRemainder(Some(factor)) => format!("scalar remainder, unrolled ×{factor}"),
            Self::ScalarFallback => "scalar fallback".into(),
            Self::Unrolled(factor) => format!("unrolled ×{factor}"),
            Self::UnrollRemainder => "remainder of unrolling".into(),
        }
    }

    fn meaning(self) -> String {
        match self {
            Self::VectorBody(lanes) => {
                format!("This copy is the vectoriser's main loop, with {} iterations to a vector.", width(lanes))
            }
            Self::VectorRemainder(lanes) => format!(
                "This copy does iterations that are too few for the vector body, with {} iterations to a \
                 vector. LLVM calls it the vector epilogue.",
                width(lanes)
            ),
            Self::Interleaved => {
                "This copy is the vectoriser's main loop. It does several iterations in one, without \
                 vectors."
                    .into()
            }
            Self::ScalarRemainder(_) => {
                "This copy does the iterations that the vectoriser's loops leave over, and all of them \
                 if a check before those fails."
                    .into()
            }
            Self::ScalarFallback => {
                "This copy runs in place of the vector body if a check before that fails.".into()
            }
            Self::Unrolled(factor) => format!("Its body is repeated {factor} times."),
            Self::UnrollRemainder => {
                "This copy does the iterations that do not fill one of the unrolled loop's.".into()
            }
        }
    }
}

fn width(Lanes { count, is_scalable }: Lanes) -> String {
    if is_scalable { format!("vscale × {count}") } else { count.to_string() }
}
