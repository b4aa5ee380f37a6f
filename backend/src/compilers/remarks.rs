//! LLVM's optimisation remarks: the flags that record them, and the YAML that they are written in.

use std::collections::HashSet;

use cutaway_core::passes::Remark;
use cutaway_core::view::names::short_name;
use serde::Deserialize;
use serde_norway::{Mapping, Value};

/// Where they are written.
pub const FILE: &str = "remarks.yaml";

/// The passes whose remarks are about a place in the source.
const PASSES: &str = "inline|licm|gvn|loop-.*|slp-vectorizer|tailcallelim|regalloc";

/// The most that are kept for one function.
const MAX_REMARKS: usize = 5000;

/// One document of the file. Its tag is the kind of remark.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Record {
    pass: String,
    name: String,
    function: String,
    debug_loc: Option<Location>,
    /// The message in pieces, each a key with its words, and perhaps a `DebugLoc`.
    #[serde(default)]
    args: Vec<Mapping>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Location {
    file: String,
    line: u32,
    column: u32,
}

/// The flags that have the file written, given a program's options for the file and for the passes.
pub fn flags(file_option: &str, passes_option: &str) -> Vec<String> {
    vec![format!("{file_option}={FILE}"), format!("{passes_option}={PASSES}")]
}

/// The remarks about one function that have a place, each once. The file may be cut off.
pub fn read(yaml: &str, function: &str) -> Vec<Remark> {
    let documents = serde_norway::Deserializer::from_str(yaml);
    let documents = documents.map_while(|document| Value::deserialize(document).ok());
    let mut seen = HashSet::new();
    let remarks = documents.filter_map(|document| remark(document, function));
    remarks.filter(|remark| seen.insert(remark.clone())).take(MAX_REMARKS).collect()
}

fn remark(document: Value, function: &str) -> Option<Remark> {
    let Value::Tagged(document) = document else { return None };
    let kind = document.tag.to_string().trim_start_matches('!').to_owned();
    let record = Record::deserialize(document.value).ok()?;
    // Every call of a function from elsewhere has a remark that it cannot be inlined.
    if record.function != function || record.name == "NoDefinition" {
        return None;
    }
    let Location { file, line, column } = record.debug_loc?;
    let message = String::from_iter(record.args.iter().filter_map(argument));
    // A line break parts two sentences, of which the first may lack its full stop.
    let message = message.trim().replace(".\n", ". ").replace('\n', ". ");
    let Record { pass, name, function, .. } = record;
    Some(Remark { kind, pass, name, function, message, file, line, column })
}

/// The words of one argument. An instruction is named by its opcode alone, so its line is added.
fn argument(argument: &Mapping) -> Option<String> {
    let (key, words) = argument.iter().next()?;
    let words = words.as_str()?;
    let line = argument.get("DebugLoc").and_then(|location| location["Line"].as_u64());
    Some(match (key.as_str()?, line) {
        ("Callee" | "Caller", _) => short_name(words).into_owned(),
        ("ClobberedBy" | "OtherAccess", Some(line)) => format!("{words} on line {line}"),
        _ => words.to_owned(),
    })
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
    fn remarks_are_read_for_one_function() {
        let [remark] = &read(&YAML.repeat(2), "größe")[..] else { panic!() };
        assert_eq!(remark.message, "it's clobbered by store on line 4. See --- !Passed.");
        assert_eq!((&*remark.kind, &*remark.file, remark.column), ("Missed", "a, b.c", 15));
        assert_eq!(read(YAML, "g"), []);
    }

    #[test]
    fn a_file_that_is_cut_off_gives_its_whole_documents() {
        let cut = &YAML[..YAML.find("clobbered by").unwrap()];
        assert_eq!(read(&format!("{YAML}{}", cut.replace("15", "16")), "größe").len(), 1);
    }
}
