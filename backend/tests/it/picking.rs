//! What a click in the source selects, in what the real compilers make of it. LLVM's own loop
//! analysis says where the selected operation is.

use std::path::Path;
use std::process::Command;

use cutaway_core::session::{Choose, Open, Pane, Pick, Place, Request, Session};
use cutaway_core::workspace::{File, Focus, Input, Language};

use crate::support::finish;
use crate::support::server::Server;

struct Page {
    session: Session,
    source: String,
    ir: String,
}

impl Page {
    fn open(server: &Server, language: Language, source: &str, flags: &str) -> Self {
        let made = server.compile(&Input::new(language, source, flags));
        let ir = made.output("ir").unwrap_or_else(|| panic!("{made:?}")).text.clone();
        let (mut session, name) = (Session::default(), language.file_name().to_owned());
        let open = Open { text: ir.clone(), source: Some(name), ..Open::default() };
        open.answer(&mut session).unwrap();
        Self { session, source: source.into(), ir }
    }

    /// Clicks at the start, in the middle or at the end of the line that has `words`.
    fn click(&mut self, words: &str, halves: u32) -> Place {
        let mut lines = self.source.lines().zip(1..);
        let (text, line) = lines.find(|(text, _)| text.contains(words)).unwrap();
        let column = 1 + halves * text.len() as u32 / 2;
        Pick { pane: Pane::Source, line, column }.answer(&mut self.session).unwrap()
    }

    fn turn_to(&mut self, name: &str) {
        let symbols = self.session.module().unwrap().symbols();
        let index = symbols.iter().position(|symbol| symbol.name.contains(name)).unwrap();
        Choose::Index(index).answer(&mut self.session).unwrap();
    }

    /// The label of the block that holds the selection.
    fn block(&self, place: &Place) -> &str {
        let before = &self.ir[..place.selection.first.unwrap().start as usize];
        let heading = before.lines().rfind(|line| !line.is_empty() && !line.starts_with(' '));
        heading.unwrap().split(':').next().unwrap()
    }

    /// How many loops `opt` finds around the selection.
    fn depth(&self, place: &Place) -> usize {
        let mut extract = Command::new("llvm-extract");
        let function =
            finish(extract.args(["-S", "-func", &place.function.name]), self.ir.as_bytes());
        let mut opt = Command::new("opt");
        opt.args(["-passes=print<loops>", "-disable-output"]);
        let loops = finish(&mut opt, function.stdout.as_bytes()).stderr;
        let block = format!("%{}", self.block(place));
        loops.lines().filter(|it| it.split([' ', ',', '<']).any(|word| word == block)).count()
    }
}

const LOOPS: &str = "\
void scale(int *out, const int *in, int n, int x, int y) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] + (x ^ y);
}
void chain(float *rows, int n, int m) {
  for (int r = 0; r < n; r++) {
    for (int c = 1; c < m; c++)
      rows[r * m + c] += rows[r * m + c - 1];
  }
}
int peeled(int *a, int n) {
  int sum = 0, before = 7;
  for (int k = 0; k < n; k++) {
    sum = sum / 3 + a[before];
    before = 1;
    a[k] = sum;
  }
  return sum;
}
";

#[test]
fn a_line_in_a_loop_selects_an_operation_in_the_main_loop() {
    let server = Server::start();
    for level in ["-O0", "-O1", "-O2", "-O3"] {
        let flags = format!("{level} -fno-discard-value-names");
        let mut page = Page::open(&server, Language::C, LOOPS, &flags);
        for (words, depth) in [("i < n", 1), ("x ^ y", 1), ("c < m", 2), ("+= rows", 2), ("/ 3", 1)]
        {
            for halves in [0, 2] {
                let place = page.click(words, halves);
                let block = page.block(&place);
                assert_eq!(page.depth(&place), depth, "{level}, `{words}`: {block}");
                assert!(
                    ![".prol", ".epil", ".peel"].iter().any(|it| block.contains(it)),
                    "{block}"
                );
            }
        }
        let place = page.click("x ^ y", 0);
        assert_eq!(page.block(&place) == "vector.body", level >= "-O2", "{level}");
    }
}

const METHODS: &str = "\
struct Counter {
  int *values, size;
  int total() const;
};
static int twice(int x) {
  return x * x + 1;
}
int Counter::total() const {
  auto weigh = [](int value) {
    return value / 7;
  };
  int sum = twice(size);
  for (int i = 0; i < size; i++)
    sum += weigh(values[i]);
  return sum;
}
int caller(const Counter &counter) {
  return counter.total() ^ 5;
}
";

const RUST: &str = "\
pub struct Counter(pub Vec<u32>);
impl Counter {
    #[unsafe(no_mangle)]
    pub fn total(&self) -> u32 {
        let mut sum = 1u32;
        for value in &self.0 {
            sum = sum / 3 ^ value;
        }
        sum
    }
}
#[unsafe(no_mangle)]
pub fn caller(counter: &Counter) -> u32 {
    counter.total() ^ 5
}
";

#[test]
fn a_line_of_a_method_selects_that_method_and_not_its_caller() {
    let server = Server::start();
    for level in 0..=3 {
        for (language, source, flags, words) in [
            (Language::Cpp, METHODS, format!("-O{level}"), "sum += weigh"),
            (Language::Rust, RUST, format!("-Copt-level={level}"), "sum / 3"),
        ] {
            let mut page = Page::open(&server, language, source, &flags);
            page.turn_to("caller");
            let place = page.click(words, 1);
            assert!(place.function.name.contains("total"), "{flags}: {}", place.function.name);
            assert!(page.click("^ 5", 2).function.name.contains("caller"), "{flags}");
        }
    }
}

#[test]
fn a_line_of_a_function_without_a_body_selects_one_that_holds_its_code() {
    let mut page = Page::open(&Server::start(), Language::Cpp, METHODS, "-O2");
    page.turn_to("caller");
    assert!(page.click("x * x", 1).function.name.contains("caller"));
    // A closure is part of the function around it.
    assert!(page.click("value / 7", 1).function.name.contains("total"));
}

#[derive(serde::Deserialize)]
struct Example {
    language: Language,
    file: String,
    #[serde(default)]
    flags: String,
    #[serde(default)]
    focus: Focus,
    select: Option<(u32, u32)>,
}

#[test]
fn each_compiled_example_opens_on_what_its_description_speaks_of() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../static/examples");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let examples: Vec<Example> = serde_json::from_str(&read("index.json")).unwrap();
    let (server, mut misses) = (Server::start(), Vec::new());
    for (name, expected) in [
        ("scale.c", "load i32, ptr %k"),
        ("fields.c", "load i32, ptr %hits"),
        ("matmul.c", "store float"),
        ("virtual.cpp", "load ptr, ptr %this"),
        ("reverse.hip", "load float, ptr addrspace(3)"),
        ("reduce.comp", "OpControlBarrier"),
        ("tint.hlsl", "OpLoad %float"),
        ("count.wgsl", "OpAtomicLoad"),
    ] {
        let example = examples.iter().find(|example| example.file == name).unwrap();
        let files = vec![File::new(name, read(name))];
        let input = Input { files, ..Input::new(example.language, "", &*example.flags) };
        let mut session = Session::default();
        let open = Open::of(&input, Some(&server.compile(&input)), &example.focus).unwrap();
        open.answer(&mut session).unwrap();
        let (line, column) = example.select.unwrap();
        let place = Pick { pane: Pane::Source, line, column }.answer(&mut session).unwrap();
        let selected = place.selection.first.unwrap().of(session.module().unwrap().text());
        if !selected.contains(expected) {
            misses.push(format!("{name}: {selected}"));
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}
