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
    let counter = folder.path().join("count");
    let built = finish(
        Command::new("clang").args(["-xc", "-", "-o"]).arg(&counter),
        (program + "} puts(\"done\"); }").as_bytes(),
    );
    assert_eq!(built.stderr, "");
    assert_eq!(finish(&mut Command::new(counter), b"").stdout, "done\n");
}
