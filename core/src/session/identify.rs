//! What a pasted or dropped text is.

use serde::{Deserialize, Serialize};

use super::{Request, Session};
use crate::formats::{self, Module, OpenError};
use crate::passes;
use crate::shader::glsl;
use crate::view::driver;
use crate::workspace::{Encoding, Language};

/// Asks for the language of something that was pasted or dropped, if its content tells: IR, a
/// command line, or GLSL. It changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identify {
    /// The content, as a workspace holds it.
    pub text: String,
    /// How `text` stands for its bytes.
    pub encoding: Encoding,
}

impl Request for Identify {
    type Reply = Option<Language>;

    fn answer(mut self, _: &mut Session) -> Option<Language> {
        if passes::log::is_log(&self.text) {
            self.text = passes::final_state(&self.text);
        } else if glsl::states_version(&self.text) {
            return Some(Language::Glsl);
        }
        let is_command = driver::recognises(&self.text);
        match formats::open(self.encoding.decode(&self.text)?.into_owned()) {
            // IR is often pasted below the command that printed it.
            Ok(module) if module.is_ir() && (!is_command || has_whole_function(&*module)) => {
                Language::of_format(module.format())
            }
            Err(OpenError::Bitcode) => Some(Language::Llvm),
            _ => is_command.then_some(Language::Command),
        }
    }
}

/// Whether a function ends as a tool prints it, which the words of a log do not by chance.
fn has_whole_function(module: &dyn Module) -> bool {
    let mut texts = module.symbols().iter().map(|symbol| symbol.span.of(module.text()));
    texts.any(|text| text.lines().next_back().is_some_and(|last| last.trim() == "}"))
}
