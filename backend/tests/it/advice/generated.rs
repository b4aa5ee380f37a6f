//! Random loops over one array. Their trip counts and distances are judged by running them.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use super::loops;
use crate::llvm_tools::random::Dice;
use crate::support::finish;

const LOOPS: usize = 60;

/// `for (long i = first; i < n + beyond; i += step) a[i + written] = a[i + read] * 3 + b[i];`
struct Shape {
    first: i64,
    beyond: i64,
    step: i64,
    written: i64,
    read: i64,
}

impl Shape {
    fn head(&self) -> String {
        format!("for (long i = {}; i < n + {}; i += {})", self.first, self.beyond, self.step)
    }

    /// How many iterations apart the store and the load meet.
    fn distances(&self) -> BTreeSet<u32> {
        let pairs = (0..50i64).flat_map(|i| (0..50).map(move |j| (i, j)));
        let meeting = pairs
            .filter(|(i, j)| i != j && i * self.step + self.written == j * self.step + self.read);
        meeting.map(|(i, j)| i.abs_diff(j) as u32).collect()
    }
}

#[test]
fn trip_counts_and_distances_are_those_of_a_run() {
    let mut random = Dice(17);
    let mut number = |below: usize| random.below(below) as i64;
    let shapes = Vec::from_iter((0..LOOPS).map(|_| Shape {
        first: number(5),
        beyond: number(4),
        step: 1 + number(3),
        written: number(20),
        read: number(20),
    }));
    let function = |(shape, name): (&Shape, usize)| {
        let Shape { written, read, .. } = shape;
        let body = format!("a[i + {written}] = a[i + {read}] * 3 + b[i];");
        format!(
            "void f{name}(int *restrict a, int *restrict b, long n) {{ {} {body} }}\n",
            shape.head()
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("random.c");
    fs::write(&file, String::from_iter(shapes.iter().zip(0..).map(function))).unwrap();
    let listed = loops(&file, &["--no-fixes"], &["-O2"]);
    assert_eq!(listed.len(), LOOPS);

    let mut program = "#include <stdio.h>\n#define max(a, b) ((a) > (b) ? (a) : (b))\n\
        int main(void) { for (long n = 5; n < 40; n++) { long runs;\n"
        .to_owned();
    for (shape, found) in shapes.iter().zip(&listed) {
        let distances = BTreeSet::from_iter(found.carried.iter().map(|it| it.distance));
        assert_eq!(distances, shape.distances(), "{found:#?}");
        let formula = found.trip_count.as_deref().unwrap().trim_matches('`');
        let complaint = format!("printf(\"line {}: %ld runs for %ld\\n\", runs, n)", found.line);
        program +=
            &format!("runs = 0; {} runs++; if (runs != {formula}) {complaint};\n", shape.head());
    }
    assert_eq!(output_of(&(program + "} puts(\"done\"); }")), "done\n");
}

/// Each starts its body with `tick()`, and may use `n`, the ends `p` and `e` of `n` numbers, and
/// the bytes `from`, `to`, `zero` and `negative`, of which `from` is the greatest.
const IRREGULAR: [&str; 18] = [
    "for (; p != e; p++) { tick(); *p >>= 1; }",
    "for (; p < e; p += 2) { tick(); *p >>= 1; }",
    "int i = 0; while (1) { tick(); if (++i == 100) break; other(); }",
    "int i = 0; for (;;) { tick(); if (++i >= n) break; other(); }",
    "int i = 0; for (;;) { tick(); if (++i >= n) break; }",
    "int i = 0; do { tick(); if (i == 900) break; } while (++i < n);",
    "for (int i = 0;; i++) { tick(); if (i == n) break; }",
    "for (int i = 0; i < n; i++) { tick(); if (i == n - 1) break; other(); }",
    "for (int i = 0; i < 4; i++) { tick(); if (i == n) return; }",
    "for (int i = 0; i < 4 && other(); i++) { tick(); }",
    "for (int i = 0; i < (n & 3); i++) { tick(); }",
    "for (int i = 0; i < 4; i++) { tick(); }",
    "while (from != to) { tick(); from++; }",
    "do { tick(); } while (++from != to);",
    "do { tick(); } while (--zero);",
    "while (negative--) { tick(); }",
    "for (int i = 0; i < (signed char)from + 100; i++) { tick(); }",
    "for (unsigned char i = to; i < from; i++) { tick(); }",
];

#[test]
fn trip_counts_of_irregular_loops_are_those_of_a_run() {
    let parameters = "int *p, int *e, int n, unsigned char from, unsigned char to, \
        unsigned char zero, signed char negative";
    let function = |(body, name)| format!("void f{name}({parameters}) {{ {body} }}\n");
    let source = "void tick(void); int other(void);\n".to_owned()
        + &String::from_iter(IRREGULAR.iter().zip(0..).map(function));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("irregular.c");
    fs::write(&file, &source).unwrap();

    let mut checks = Vec::new();
    for level in ["-O1", "-O2", "-O3", "-Oz"] {
        for found in loops(&file, &["--no-fixes"], &[level]) {
            let words = found.trip_count.filter(|it| !it.contains("known when it starts"));
            let Some(words) = words.map(|it| it.replace('`', "")) else { continue };
            let (relation, formula) =
                words.strip_prefix("at most ").map_or(("==", &*words), |it| ("<=", it));
            checks.push(format!(
                "runs = 0; f{0}(p, e, n, from, to, zero, negative); if (runs && !(runs {relation} ({formula}))) puts(\"f{0} {level}\");\n",
                found.line - 2
            ));
        }
    }
    assert!(checks.len() >= 20, "{checks:#?}");
    let program = format!(
        "#include <stdio.h>
        #define max(a, b) ((a) > (b) ? (a) : (b))
        #define min(a, b) ((a) < (b) ? (a) : (b))
        {source}
        long runs;
        void tick(void) {{ runs++; }}
        int other(void) {{ return runs < 2; }}
        int main(void) {{
            static int p[16];
            for (int n = 1; n < 12; n++) {{ int *e = p + n, from = 250, to = n, zero = 0, negative = -3; {} }}
            puts(\"done\");
        }}",
        checks.concat()
    );
    assert_eq!(output_of(&program), "done\n", "{checks:#?}");
}

fn output_of(program: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let executable = folder.path().join("count");
    let mut clang = Command::new("clang");
    let built = finish(clang.args(["-xc", "-", "-o"]).arg(&executable), program.as_bytes());
    assert_eq!(built.stderr, "");
    finish(&mut Command::new(executable), b"").stdout
}
