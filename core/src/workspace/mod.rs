//! The state that a link holds, and that every later release must be able to open.
//!
//! A workspace is text throughout: the sources, the settings, and what the compiler made of them.
//! So it shows the same picture when that compiler is gone. A place is a span in one of those
//! texts, never an index into something that a reader built.
//!
//! To extend the format, add a field with a default; a reader skips the fields that it does not
//! know. Raise [`VERSION`] only when skipping would show something false, and keep reading the
//! older versions. `docs/reference/links.md` is the specification.

mod capabilities;
mod codec;
mod compilation;
mod files;
mod input;
mod language;
mod lesson;
mod module_id;
mod names;
mod report;
mod request;
mod subject;
mod tool_analysis;
mod view;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::capabilities::Capabilities;
pub use self::codec::{FRAGMENT_PREFIX, LinkError, MAX_BYTES, VERSION};
pub use self::compilation::{Compilation, Identity, Message, Output, OutputKind, Position};
pub use self::input::{Encoding, File, Input};
pub use self::language::Language;
pub use self::lesson::{OpenLesson, Recorded};
pub use self::module_id::{ModuleId, ModuleRole};
pub use self::names::{ACTION_OPTION, ACTION_OUTPUT, RequestError};
pub use self::report::{ReportKey, ToolReport};
pub use self::request::{CompileRequest, Emit, Extra, FixScope, Variant, Want};
pub use self::subject::{Question, Subject};
pub use self::tool_analysis::ToolAnalysis;
pub use self::view::View;
use crate::heat::Profile;
use crate::text::Span;

/// Everything on the screen. Read and write it with its own methods, which handle the version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Workspace {
    /// What the user wrote and chose.
    pub input: Input,
    /// What a compiler made of exactly that input, if one ran.
    #[serde(default)]
    pub compilation: Option<Compilation>,
    /// What the user was looking at.
    #[serde(default)]
    pub focus: Focus,
    /// The lesson that this is a step of.
    #[serde(default)]
    pub lesson: Option<OpenLesson>,
    /// What real tools said of the function on screen, for its overlays.
    #[serde(default, deserialize_with = "report::read_stored")]
    pub reports: Vec<ToolReport>,
    /// The part of a profile that is about this code.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    pub profile: Option<Profile>,
}

/// What is shown, and what is selected in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Focus {
    /// The view's name, such as `graph`, `ir` or `driver`. An unknown one means the default view.
    pub view: String,
    /// The name of the output or file that is shown. Without one, it is the first IR.
    pub text: Option<String>,
    /// The function's symbol, without sigil or quotes.
    pub function: Option<String>,
    /// What is selected, as spans of that text.
    pub selection: Vec<Span>,
    /// The options of the views, under keys such as `graph.picture`.
    pub settings: BTreeMap<String, String>,
}

impl Workspace {
    /// A workspace that has not been compiled or looked at.
    pub fn new(input: Input) -> Self {
        Self {
            input,
            compilation: None,
            focus: Focus::default(),
            lesson: None,
            reports: Vec::new(),
            profile: None,
        }
    }

    /// A few words that tell this workspace from others, such as `scale in scale.c (C, -O1)`.
    pub fn title(&self) -> String {
        // The server asks this of any link, so the lesson is not read.
        let mut lines =
            self.lesson.iter().flat_map(|open| open.text.trim_start_matches('\u{feff}').lines());
        if let Some(heading) = lines.find_map(|line| line.strip_prefix("# ")) {
            return heading.trim().to_owned();
        }
        let Input { language, flags, files, .. } = &self.input;
        let file = files.first().map_or(language.file_name(), |file| &file.name);
        let function = self.focus.function.as_ref().map(|name| format!("{name} in "));
        let flags = Some(flags.trim()).filter(|flags| !flags.is_empty());
        format!(
            "{}{file} ({}{})",
            function.unwrap_or_default(),
            language.label(),
            flags.map(|flags| format!(", {flags}")).unwrap_or_default()
        )
    }
}
