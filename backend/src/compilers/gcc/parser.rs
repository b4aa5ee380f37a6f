//! Has clang parse a unit as GCC did, for the loops of its syntax tree.

use crate::compilers::sysroot::Headers;
use crate::compilers::{Call, Job};

/// The flags that both compilers know, and that decide which code the preprocessor leaves. The
/// value of one of these may be the next word.
const WITH_VALUE: [&str; 7] = ["-D", "-U", "-I", "-include", "-isystem", "-iquote", "-idirafter"];
const JOINED: [&str; 8] =
    ["-std=", "-O", "-march=", "-mavx", "-msse", "-mfma", "-fopenmp", "-ffast-math"];

const DUMPING: [&str; 5] =
    ["-fsyntax-only", "-Wno-everything", "-ferror-limit=0", "-Xclang", "-ast-dump=json"];

/// The command that prints the tree of the unit that has this assembly, if clang is installed.
pub fn command(job: &Job, unit: &str, assembly: &str) -> Option<Call> {
    let clang = job.tool("clang").ok()?;
    let headers = Headers::find(&clang.program, &[], &[unit]);
    let call = headers.added_to(clang.arg("--no-default-config")).args(dialect(assembly));
    Some(call.args(shared(job.flags())).args(DUMPING).arg(unit))
}

/// The two compilers' default standards differ. GCC names its own in the debug information, as in
/// `"GNU C++20 16.2.0 -O2"`.
fn dialect(assembly: &str) -> Vec<String> {
    let named = assembly.split("\"GNU C").skip(1).filter_map(|rest| Some(rest.split_once(' ')?.0));
    let mut standards =
        named.filter(|it| it.trim_start_matches("++").starts_with(char::is_numeric));
    let Some(standard) = standards.next() else { return Vec::new() };
    let language = if standard.starts_with("++") { "-xc++" } else { "-xc" };
    vec![language.into(), format!("-std=gnu{}", standard.to_lowercase())]
}

fn shared(flags: &[String]) -> Vec<&String> {
    let (mut shared, mut words) = (Vec::new(), flags.iter());
    while let Some(word) = words.next() {
        if WITH_VALUE.iter().chain(&JOINED).any(|option| word.starts_with(option)) {
            shared.push(word);
        }
        if WITH_VALUE.contains(&word.as_str()) {
            shared.extend(words.next());
        }
    }
    shared
}
