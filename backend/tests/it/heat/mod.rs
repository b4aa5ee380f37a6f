//! Profiles, estimates and inline stacks, against LLVM's own tools.

mod counters;
mod estimates;
mod samples;
mod stacks;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ran, cutaway, finish};

const MIX: &str = "static inline unsigned fold(unsigned x) {
  return x ^ x >> 7;
}
static inline unsigned mix(unsigned x) {
  return fold(x * 2654435761u) % 1000003;
}
";

/// Both `a/util.c` and `b/util.c`, with their letter for `NAME`. The loops are on lines 3 and 5.
const UTIL: &str = "#include \"../mix.h\"
__attribute__((noinline)) static unsigned work(unsigned s, int n, int m) {
  for (int i = 0; i < n; i++)
    s = mix(s + i);
  for (int i = 0; i < m; i++)
    s = mix(s ^ i);
  return s;
}
unsigned NAME(unsigned s, int n, int m) { return work(s, n, m) + 1; }
";

const MAIN: &str = "unsigned a(unsigned, int, int), b(unsigned, int, int);
int main(int count, char **words) { return a(count, 1000, 9000) + b(count, 4000, 0) == 1; }
";

const UNITS: [&str; 3] = ["main.c", "a/util.c", "b/util.c"];

/// A project whose program has been built, as `prog`.
struct Built(TempDir);

/// A function, and a line in it.
type Frame = (String, String, u32);

impl Built {
    /// `flags` are in its compilation database, and `more` only in the build.
    fn new(flags: &str, more: &str) -> Self {
        let built = Self(tempfile::tempdir().unwrap());
        built.write("mix.h", MIX);
        built.write("main.c", MAIN);
        for name in ["a", "b"] {
            fs::create_dir(built.root().join(name)).unwrap();
            built.write(&format!("{name}/util.c"), &UTIL.replace("NAME", name));
        }
        let entry = |file| json!({ "directory": built.root(), "file": file, "command": format!("cc {flags} -c {file}") });
        built.write("compile_commands.json", &json!(UNITS.map(entry)).to_string());
        built.shell(&format!("clang -g {flags} {more} {} -o prog", UNITS.join(" ")));
        built
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.root().join(name), text).unwrap();
    }

    fn shell(&self, line: &str) -> String {
        let ran = finish(Command::new("sh").args(["-c", line]).current_dir(self.root()), b"");
        assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
        ran.stdout
    }

    /// Each instruction of the functions `work`: its offset, and the stack that `llvm-symbolizer` gives it.
    fn instructions(&self) -> Vec<(u64, Vec<Frame>)> {
        let listing = self.shell("llvm-objdump --disassemble-symbols=work --no-show-raw-insn prog");
        let (mut start, mut addresses) = (0, Vec::new());
        for line in listing.lines() {
            let first = line.split_whitespace().next().unwrap_or_default();
            match u64::from_str_radix(first.trim_end_matches(':'), 16) {
                Ok(address) if line.ends_with("<work>:") => start = address,
                Ok(address) if !line.contains("nop") && !line.contains("int3") => {
                    addresses.push((address - start, format!("{address:#x}")));
                }
                _ => {}
            }
        }
        let (offsets, words): (Vec<_>, Vec<_>) = addresses.into_iter().unzip();
        let said =
            self.shell(&format!("llvm-symbolizer --output-style=JSON -e prog {}", words.join(" ")));
        let frame = |it: &Value| {
            let text = |field: &str| it[field].as_str().unwrap().to_owned();
            (text("FunctionName"), text("FileName"), it["Line"].as_u64().unwrap() as u32)
        };
        let stack = |it: Value| it["Symbol"].as_array().unwrap().iter().map(frame).collect();
        let stacks = serde_json::from_str::<Vec<Value>>(&said).unwrap().into_iter().map(stack);
        offsets.into_iter().zip(stacks).collect()
    }

    fn loops(&self, arguments: &str) -> Ran {
        let mut command = cutaway();
        command.args(["loops", "--no-fixes"]).args(arguments.split(' '));
        finish(command.current_dir(self.root()), b"")
    }

    /// The heat of each loop by its file and its line, and what was said on standard error.
    fn heat(&self, arguments: &str) -> (BTreeMap<String, f64>, String) {
        let ran = self.loops(&format!("--format json {arguments}"));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        let listing: Value = serde_json::from_str(&ran.stdout).unwrap();
        let entry = |it: &Value| {
            (
                format!("{}:{}", it["file"].as_str().unwrap(), it["line"]),
                it["heat"].as_f64().unwrap(),
            )
        };
        (listing["loops"].as_array().unwrap().iter().map(entry).collect(), ran.stderr)
    }
}
