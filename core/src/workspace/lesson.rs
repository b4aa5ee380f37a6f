//! The lesson that a workspace is a step of.

use serde::{Deserialize, Serialize};

use super::{Compilation, Input};

/// A [lesson](crate::lesson), and the learner's place in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct OpenLesson {
    /// Its Markdown.
    pub text: String,
    /// The step, from 0.
    pub step: usize,
    /// What the site that it came from calls it, such as `lessons/03-dominators`.
    pub name: Option<String>,
    /// The outputs of its steps, so that it can be read with no compiler.
    pub outputs: Vec<Recorded>,
}

/// What a compiler once made of an input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Recorded {
    /// What went in.
    pub input: Input,
    /// What came out, with any timeline among the outputs.
    pub compilation: Compilation,
}

impl Recorded {
    /// What came of exactly this input.
    pub fn find<'a>(all: &'a [Self], input: &Input) -> Option<&'a Compilation> {
        all.iter().find(|it| it.input == *input).map(|it| &it.compilation)
    }

    /// Adds what came of an input, in place of anything that came of it before.
    pub fn keep(all: &mut Vec<Self>, input: &Input, compilation: Compilation) {
        all.retain(|it| it.input != *input);
        all.push(Self { input: input.clone(), compilation });
    }
}
