//! What goes into a compiler.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::Language;

/// All that decides what a compile gives. It is also the body of a compile request to the API.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Input {
    /// What the first file is written in.
    pub language: Language,
    /// The file to compile, then any others: headers and, for clang, more sources.
    pub files: Vec<File>,
    /// The id of a compiler. Without one, the server takes its first for the language.
    #[serde(default)]
    pub compiler: Option<String>,
    /// The compiler's flags, quoted as for a POSIX shell.
    #[serde(default)]
    pub flags: String,
    /// Choices that are not flags, such as a shader's stage. Each compiler family has its own.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
}

impl Input {
    /// The option that asks for a module to be validated although it is not compiled.
    pub const VALIDATE_OPTION: &str = "validate";

    /// One file with the language's usual name, for the default compiler.
    pub fn new(language: Language, source: impl Into<String>, flags: impl Into<String>) -> Self {
        Self {
            language,
            files: vec![File::new(language.file_name(), source)],
            compiler: None,
            flags: flags.into(),
            options: BTreeMap::new(),
        }
    }

    /// Whether what is shown of it is a compiler's output, rather than the file itself.
    pub fn needs_compiler(&self) -> bool {
        let is_binary = self.files.first().is_some_and(|file| file.encoding != Encoding::Utf8);
        self.language.needs_compiler()
            || (self.language == Language::Llvm && is_binary)
            || self.options.contains_key(Self::VALIDATE_OPTION)
            || !self.flags.trim().is_empty()
    }
}

/// A source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct File {
    /// A relative path, with `/` between its parts.
    pub name: String,
    /// What it holds.
    pub text: String,
    /// How `text` stands for the file's bytes.
    #[serde(default)]
    pub encoding: Encoding,
}

impl File {
    /// A text file.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), encoding: Encoding::Utf8 }
    }

    /// A file of any content, such as bitcode.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        let (text, encoding) = Encoding::encode(bytes);
        Self { name: name.into(), text, encoding }
    }

    /// Its content, unless the encoding is damaged.
    pub fn bytes(&self) -> Option<Cow<'_, [u8]>> {
        self.encoding.decode(&self.text)
    }
}

/// How a text stands for bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// They are the text itself.
    #[default]
    Utf8,
    /// Standard Base64, with padding.
    Base64,
}

impl Encoding {
    /// Keeps text as it is, and encodes whatever else.
    pub fn encode(bytes: Vec<u8>) -> (String, Self) {
        match String::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => (text, Self::Utf8),
            Ok(text) => (BASE64_STANDARD.encode(text), Self::Base64),
            Err(error) => (BASE64_STANDARD.encode(error.as_bytes()), Self::Base64),
        }
    }

    /// The bytes that `text` stands for, unless it is damaged.
    pub fn decode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Utf8 => Some(text.as_bytes().into()),
            Self::Base64 => BASE64_STANDARD.decode(text).ok().map(Cow::Owned),
        }
    }
}
