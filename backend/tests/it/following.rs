//! The plugin that dumps one function. The judge is LLVM's own `-print-changed`, which prints the
//! whole module around every pass.

use std::process::Command;

use cutaway_core::passes::{Replay, Timeline};
use cutaway_core::workspace::{Extra, Input, Language};

use crate::support::finish;
use crate::support::server::Server;

const C: &str = r#"
struct pair { int key; long value; };
static const char *const names[] = {"one", "two"};
static _Thread_local int calls;
extern int report(const char *) __attribute__((cold));
static int real(int x) { return x * calls; }
int other(int) __attribute__((alias("real")));
static int twice(int x) { return 2 * x; }
int unrelated(int *p) { return *p + 1; }
long run(const unsigned char *code, struct pair *restrict pairs, int n) {
  static const void *const table[] = {&&add, &&stop};
  long sum = 0;
  goto *table[*code++];
add:
  for (int i = 0; i < n; i++) sum += twice(pairs[i].key) + pairs[i].value;
  calls++;
  goto *table[*code++];
stop:
  return sum + report(names[n & 1]) + other(n);
}"#;

const CPP: &str = r#"
struct Shape { virtual ~Shape() {} virtual int area() const { return 1; } };
template <int (*F)(int)> int through(int x) { return F(x); }
int measure(int);
extern "C" int run(int n) {
  Shape *shape = new Shape;
  int sum = 0;
  try {
    while (n > 0) sum += through<measure>(n--) + shape->area();
  } catch (int code) { sum = code; }
  delete shape;
  return sum;
}"#;

/// The lines of a snapshot in sorted order, without the numbers of metadata and attribute groups,
/// which depend on what else was printed.
fn unnumbered(snapshot: &str) -> Vec<String> {
    let strip = |line: &str| {
        let parts = line.split_inclusive(['!', '#']).enumerate();
        String::from_iter(parts.map(|(place, part)| match place {
            0 => part,
            _ => part.trim_start_matches(|it: char| it.is_ascii_digit()),
        }))
    };
    let mut lines = Vec::from_iter(snapshot.lines().map(strip));
    lines.sort();
    lines
}

#[test]
fn the_plugin_gives_the_steps_and_the_snapshots_of_llvms_own_dumps() {
    let server = Server::start();
    for (language, source, flags, extra) in [
        (Language::C, C, "-O2", "passes ir run"),
        (Language::C, C, "-O1 -g", "passes ir run"),
        (Language::C, C, "-O1 -fsanitize=signed-integer-overflow", "passes ir run"),
        (Language::Cpp, CPP, "-O2 -g", "passes ir run"),
        (Language::C, C, "-O1", "machine-passes ir run"),
    ] {
        let input = Input::new(language, source, flags);
        let mut made = server.compile(&Extra::named(extra).unwrap().request(&input));
        assert!(
            matches!(&made.commands[..], [only] if only.contains("-cutaway-follow")),
            "{made:?}"
        );
        let output = made.take_extras().remove(0);
        let ours: Timeline = serde_json::from_str(&output.text).unwrap();

        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(&input.files[0].name), source).unwrap();
        assert!(output.command.contains("-print-module-scope"));
        let ran = finish(Command::new("sh").current_dir(&folder), output.command.as_bytes());
        let theirs = Timeline::record(&ran.stderr, "run");

        let outline = |timeline: &Timeline| {
            let steps = timeline.steps.iter().cloned();
            Vec::from_iter(steps.map(|it| (it.next_dump(), it.pass, it.unit, it.tally)))
        };
        assert!(ours.steps.len() > 8);
        assert_eq!(outline(&ours), outline(&theirs), "{flags}");
        let steps = ours.steps.clone();
        let (mut ours, mut theirs) = (Replay::new(ours), Replay::new(theirs));
        for (index, step) in steps.iter().enumerate() {
            let [ours, theirs] = [&mut ours, &mut theirs].map(|it| it.snapshot(index).unwrap());
            assert_eq!(unnumbered(&ours), unnumbered(&theirs), "{flags}: {}", step.pass);
        }
    }
}
