//! Projects: `cutaway open` and `cutaway loops` on a compilation database.

mod command;
mod served;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::server::Server;
use crate::support::{Ran, cutaway, finish};

const ADD: &str = "void add(int *restrict a, const int *restrict b, int n) {
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}
";

const SUM: &str = "float sum(const float *x, int n) {
  float s = 0;
  for (int i = 0; i < n; i++)
    s += x[i];
  return s;
}
";

/// A project's folder.
struct Tree(TempDir);

impl Tree {
    fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(TempDir::with_prefix("project-").unwrap());
        files.iter().for_each(|(name, text)| tree.write(name, text));
        tree
    }

    /// Two units of one name, a header of the project's and a generated one. The flags are GCC's.
    fn sample() -> Self {
        let clear = "static inline void fill(int *p, int n) {\n  \
            for (int i = 0; i < n; i++) p[i] = i * STEP;\n}\n";
        let tree = Self::new(&[
            (
                "a/util.c",
                &format!(
                    "{ADD}#include <step.h>\n#include \"fill.h\"\nvoid ramp(int *p, int n) {{ fill(p, n); }}\n"
                ),
            ),
            ("b/util.c", SUM),
            ("include/fill.h", clear),
            ("include/spare.h", "#define SPARE 1\n"),
            ("build/gen/step.h", "#define STEP 3\n"),
            ("build/outer.rsp", "@inner.rsp -Igen\r\n"),
            ("build/inner.rsp", "-I../include"),
            (".env", "SECRET=1"),
        ]);
        tree.write_database(json!([
            { "directory": tree.path("build"), "file": "../a/util.c",
              "command": "ccache gcc @outer.rsp -O2 -Werror -Wlogical-op -fipa-pta -MD -MF a.d -o a.o -c ../a/util.c" },
            { "directory": tree.path("b"), "file": "util.c",
              "arguments": ["clang", "-O2", "-Weverything", "-ftime-trace", "-c", "util.c"] },
        ]));
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).and(fs::write(path, text)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write_database(&self, entries: Value) {
        self.write("build/compile_commands.json", &entries.to_string());
    }

    fn run(&self, program: &mut Command) -> Ran {
        finish(program.current_dir(self.0.path()), b"")
    }

    fn open(&self, path: &str) -> Server {
        Server::launch(cutaway().args(["open", path]).current_dir(self.0.path()))
    }

    /// The name, the size and the time of each file.
    fn fingerprint(&self) -> String {
        self.run(Command::new("find").args([".", "-type", "f", "-printf", "%p %s %T@\\n"])).stdout
    }
}
