//! A workspace as a versioned JSON document, and that document packed into a URL's fragment.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use super::{Compilation, Focus, Input, OpenLesson, ToolReport, Workspace};
use crate::heat::Profile;

/// The version of the format that this release writes. It reads all up to this one.
pub const VERSION: u32 = 1;

/// The most that a fragment may unpack to, in bytes.
pub const MAX_BYTES: usize = 64 << 20;

/// How a fragment that holds a workspace begins, after the `#`.
pub const FRAGMENT_PREFIX: &str = "w=";

/// Why a link cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    /// Its packing is broken.
    #[error("this link is damaged; it may have been cut short when it was copied")]
    Damaged,
    /// It unpacks, but not to a workspace.
    #[error("this link does not hold a workspace that can be opened: {0}")]
    Invalid(String),
    /// It has a version above [`VERSION`].
    #[error(
        "this link was made by a newer Cutaway (format {0}, and this one reads up to {VERSION})"
    )]
    Newer(u64),
    /// It unpacks to more than [`MAX_BYTES`].
    #[error("this link unpacks to more than {} MB", MAX_BYTES >> 20)]
    TooLarge,
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    input: &'a Input,
    compilation: &'a Option<Compilation>,
    focus: &'a Focus,
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<&'a OpenLesson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reports: Vec<ToolReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<&'a Profile>,
}

/// The one field that every version has.
#[derive(Deserialize)]
struct Header {
    version: u64,
}

impl Workspace {
    /// The document. Equal workspaces give equal text.
    pub fn to_json(&self) -> String {
        let (Self { input, compilation, focus, .. }, lesson) = (self, self.lesson.as_ref());
        let reports = self.reports.iter().cloned().map(ToolReport::stored).collect();
        // Strings, numbers and maps with string keys always serialise.
        serde_json::to_string(&Document {
            version: VERSION,
            input,
            compilation,
            focus,
            lesson,
            reports,
            profile: self.profile.as_ref(),
        })
        .unwrap_or_default()
    }

    /// Reads a document of this or any earlier version.
    pub fn from_json(json: &str) -> Result<Self, LinkError> {
        let invalid = |error: serde_json::Error| LinkError::Invalid(error.to_string());
        let Header { version } = serde_json::from_str(json).map_err(invalid)?;
        if version > VERSION.into() {
            return Err(LinkError::Newer(version));
        }
        let mut workspace: Self = serde_json::from_str(json).map_err(invalid)?;
        workspace.move_uniformity_setting();
        Ok(workspace)
    }

    /// What follows the `#` in a self-contained link.
    pub fn to_fragment(&self) -> String {
        pack(self.to_json().as_bytes())
    }

    /// Reads what follows the `#` in a self-contained link.
    pub fn from_fragment(fragment: &str) -> Result<Self, LinkError> {
        let packed = fragment.strip_prefix(FRAGMENT_PREFIX).ok_or(LinkError::Damaged)?;
        let packed = BASE64_URL_SAFE_NO_PAD.decode(packed).map_err(|_| LinkError::Damaged)?;
        let json = decompress_to_vec_zlib_with_limit(&packed, MAX_BYTES).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => LinkError::TooLarge,
                _ => LinkError::Damaged,
            }
        })?;
        Self::from_json(str::from_utf8(&json).map_err(|_| LinkError::Damaged)?)
    }
}

fn pack(json: &[u8]) -> String {
    const LEVEL: u8 = 6;
    format!("{FRAGMENT_PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json, LEVEL)))
}

#[cfg(test)]
mod tests {
    use super::super::{File, Language};
    use super::*;
    use crate::text::Span;

    fn example() -> Workspace {
        let mut workspace = Workspace::new(Input::new(Language::Cpp, "int é;\r\n", "-O1"));
        workspace.input.files.push(File::from_bytes("a.bc", b"BC\xc0\xde".to_vec()));
        workspace.focus.selection.push(Span::new(3, 9));
        workspace
    }

    #[test]
    fn a_fragment_gives_back_the_workspace() {
        let opened = Workspace::from_fragment(&example().to_fragment()).unwrap();
        assert_eq!(opened, example());
        assert_eq!(*opened.input.files[1].bytes().unwrap(), *b"BC\xc0\xde");
    }

    #[test]
    fn a_fragment_cut_anywhere_is_damaged() {
        let fragment = example().to_fragment();
        for length in 0..fragment.len() {
            assert_eq!(Workspace::from_fragment(&fragment[..length]), Err(LinkError::Damaged));
        }
    }

    #[test]
    fn a_newer_version_is_named_whatever_its_shape() {
        assert_eq!(Workspace::from_json(r#"{"panes":[],"version":7}"#), Err(LinkError::Newer(7)));
    }

    #[test]
    fn unknown_fields_are_skipped_and_missing_ones_have_defaults() {
        let json = r#"{"version":1,"later":[1],"input":{"language":"c","files":[]}}"#;
        assert_eq!(Workspace::from_json(json).unwrap().focus, Focus::default());
    }

    #[test]
    fn a_lesson_is_read_from_version_1() {
        let json = r##"{"version":1,"input":{"language":"c","files":[]},"lesson":{
            "text":"# T\n## A\n```c a.c\n```","step":0,"name":"course/t","outputs":[{
                "input":{"language":"c","files":[]},
                "compilation":{"compiler":{"id":"c","name":"c","version":"1"},"succeeded":true}}]}}"##;
        let workspace = Workspace::from_json(json).unwrap();
        assert_eq!(workspace.title(), "T");
        let lesson = workspace.lesson.as_ref().unwrap();
        assert_eq!((lesson.name.as_deref(), lesson.outputs.len()), (Some("course/t"), 1));
        assert_eq!(Workspace::from_fragment(&workspace.to_fragment()).as_ref(), Ok(&workspace));
    }

    #[test]
    fn an_unknown_language_is_named() {
        let json = r#"{"version":1,"input":{"language":"cobol","files":[]}}"#;
        let message = Workspace::from_json(json).unwrap_err().to_string();
        assert!(message.contains("no language `cobol`"), "{message}");
    }

    #[test]
    fn unpacking_stops_at_the_limit() {
        // A fixed-code block: one zero, then "copy 258 bytes from one back" over and over.
        let start = [0x78, 0x01, 0x63, 0x18, 0x05];
        let eight_copies =
            [0xa3, 0x60, 0x14, 0x8c, 0x82, 0x51, 0x30, 0x0a, 0x46, 0xc1, 0x28, 0x18, 0x05];
        let bomb = [&start[..], &eight_copies.repeat(MAX_BYTES / 2000)].concat();
        let fragment = format!("{FRAGMENT_PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(bomb));
        assert_eq!(Workspace::from_fragment(&fragment), Err(LinkError::TooLarge));
    }
}
