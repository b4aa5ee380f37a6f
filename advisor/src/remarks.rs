//! LLVM's optimisation record: the remarks of its passes, as YAML.

use cutaway_core::passes::Remark;
use cutaway_core::view::names::short_name;
use serde::Deserialize;
use serde_norway::{Mapping, Value};

/// The passes whose remarks are about a place in the source.
pub const PASSES: &[&str] = &[
    "gvn",
    "inline",
    "licm",
    "loop-delete",
    "loop-distribute",
    "loop-idiom",
    "loop-interchange",
    "loop-unroll",
    "loop-unroll-and-jam",
    "loop-vectorize",
    "slp-vectorizer",
    "tailcallelim",
];

/// A regular expression for these passes, and for the remarks that name none.
pub fn pattern(passes: &[&str]) -> String {
    format!("^({})?$", passes.join("|"))
}

/// One remark, with its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// `Passed`, `Missed`, or a kind of `Analysis`.
    pub kind: String,
    pub pass: String,
    pub name: String,
    /// The symbol of the function that the pass ran on.
    pub function: String,
    /// The innermost place only. The calls that it was inlined through are not recorded.
    pub location: Option<Location>,
    /// The message, in pieces.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// `String` for plain words.
    pub key: String,
    pub value: String,
    pub location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// One document of the file, without its tag.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Document {
    pass: String,
    name: String,
    function: String,
    debug_loc: Option<Location>,
    #[serde(default)]
    args: Vec<Mapping>,
}

/// The records in the order in which they were made. The file may be cut off.
pub fn read(yaml: &str) -> Vec<Record> {
    let documents = serde_norway::Deserializer::from_str(yaml);
    let documents = documents.map_while(|document| Value::deserialize(document).ok());
    documents.filter_map(record).collect()
}

fn record(document: Value) -> Option<Record> {
    let Value::Tagged(document) = document else { return None };
    let kind = document.tag.to_string().trim_start_matches('!').to_owned();
    let Document { pass, name, function, debug_loc, args } =
        Document::deserialize(document.value).ok()?;
    let arguments = args.iter().filter_map(argument).collect();
    let mut record = Record { kind, pass, name, function, location: debug_loc, arguments };
    // A pass leaves out its name where a pragma asked for it, so that it is always heard.
    if record.pass.is_empty() {
        let is_distribution = record.message().starts_with("loop not distributed");
        record.pass = if is_distribution { "loop-distribute" } else { "loop-vectorize" }.into();
    }
    Some(record)
}

fn argument(argument: &Mapping) -> Option<Argument> {
    let (key, value) = argument.iter().next()?;
    Some(Argument {
        key: key.as_str()?.to_owned(),
        value: value.as_str()?.to_owned(),
        location: argument.get("DebugLoc").and_then(|it| Location::deserialize(it).ok()),
    })
}

impl Record {
    /// The value of the first argument with this key.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.arguments.iter().find(|it| it.key == key).map(|it| &*it.value)
    }

    /// What it says, on one line.
    pub fn message(&self) -> String {
        let message = String::from_iter(self.arguments.iter().map(Argument::words));
        // A line break parts two sentences, of which the first may lack its full stop.
        message.trim().replace(".\n", ". ").replace('\n', ". ")
    }

    /// As it is listed, unless it has no place or tells nothing.
    pub fn to_remark(&self) -> Option<Remark> {
        // Every call of a function from elsewhere has a remark that it cannot be inlined.
        if self.name == "NoDefinition" {
            return None;
        }
        let Self { kind, pass, name, function, location, .. } = self.clone();
        let Location { file, line, column } = location?;
        Some(Remark { kind, pass, name, function, message: self.message(), file, line, column })
    }
}

impl Argument {
    /// An instruction is named by its opcode alone, so its line is added.
    fn words(&self) -> String {
        match (&*self.key, &self.location) {
            ("Callee" | "Caller", _) => short_name(&self.value).into_owned(),
            ("ClobberedBy" | "OtherAccess", Some(at)) => {
                format!("{} on line {}", self.value, at.line)
            }
            _ => self.value.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const YAML: &str = r#"--- !Missed
Pass:            gvn
Name:            LoadClobbered
DebugLoc:        { File: 'a, b.c',
                   Line: 3, Column: 15 }
Function:        "gr\u00F6\u00DFe"
Args:
  - String:          'it''s clobbered by '
  - ClobberedBy:     store
    DebugLoc:        { File: a.c, Line: 4, Column: 1 }
  - String:          "\nSee --- !Passed."
...
"#;

    #[test]
    fn a_record_becomes_a_remark() {
        let remark = read(YAML)[0].to_remark().unwrap();
        assert_eq!(remark.message, "it's clobbered by store on line 4. See --- !Passed.");
        assert_eq!(
            (&*remark.kind, &*remark.file, &*remark.function),
            ("Missed", "a, b.c", "größe")
        );
    }

    #[test]
    fn a_file_that_is_cut_off_gives_its_whole_documents() {
        let cut = &YAML[..YAML.find("clobbered by").unwrap()];
        assert_eq!(read(&format!("{YAML}{cut}")).len(), 1);
    }
}
