//! The overlay of scalar evolution. LLVM's C++ API works out each formula for one run, and clang
//! checks that the formula on screen, read as C, gives the same number.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use cutaway_core::session::graph::ComputeOverlay;
use cutaway_core::session::{Choose, Request, Session};
use cutaway_core::text::Span;
use cutaway_core::view::panel::{Item, Piece, Prose};
use cutaway_core::view::selection::Selection;

use crate::overlays::{BY_HAND, answered, open, output_of};
use crate::support::build_with_llvm;
use crate::support::server::Server;

const SETTING: &str = "graph.scalar-evolution";
/// Every integer parameter. It leaves a remainder for each vectorised and unrolled loop.
const ARGUMENT: &str = "109";
const PRELUDE: &str = "#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))\n";

static ORACLE: LazyLock<PathBuf> =
    LazyLock::new(|| build_with_llvm("llvm/scalar_evolution.cpp", &["-Wall", "-Werror"]));

/// The function on screen, with the overlay on.
struct Screen<'a> {
    session: &'a mut Session,
    request: ComputeOverlay,
    /// Each block as `2`, and each operation as `2.0`.
    places: BTreeMap<String, Span>,
}

impl<'a> Screen<'a> {
    fn new(server: &Server, session: &'a mut Session) -> Self {
        let request = answered(server, session, SETTING);
        let function = &session.function().unwrap().1.function;
        let (ir, mut places) = (&function.code.ir, BTreeMap::new());
        for (number, block) in ir.blocks(function.body).enumerate() {
            places.insert(number.to_string(), ir.block_span(block));
            let ops = ir.ops(block).enumerate();
            places.extend(ops.map(|(at, op)| (format!("{number}.{at}"), ir.op_span(op))));
        }
        Self { session, request, places }
    }

    fn tags(&mut self) -> BTreeMap<Span, String> {
        let annotations = self.request.clone().answer(self.session);
        assert!(annotations.sections[0].to_string().contains("evolution finds"), "{annotations:?}");
        let tagged = annotations.marks.into_iter().filter(|mark| !mark.tag.is_empty());
        tagged.map(|mark| (mark.span, mark.tag)).collect()
    }

    /// The pieces of the inspector's sentences about what is at a span.
    fn words(&mut self, span: Span) -> Vec<Piece> {
        let selection = Selection { first: Some(span), second: None };
        let request = ComputeOverlay { selection, ..self.request.clone() };
        let items = request.answer(self.session).sections.remove(0).items.into_iter();
        items.flat_map(|item| if let Item::Line(line) = item { line.0 } else { vec![] }).collect()
    }
}

/// The formula that follows the words which end so.
fn formula_after<'a>(words: &'a [Piece], ending: &str) -> Option<&'a str> {
    let is_lead = |piece: &Piece| matches!(piece, Piece::Text(text) if text.ends_with(ending));
    words[words.iter().position(is_lead)?..].iter().find_map(|piece| match piece {
        Piece::Code(formula) => Some(&**formula),
        _ => None,
    })
}

/// That a formula is a number, as C. There is none if a number in it is not known.
fn assertion(formula: &str, number: &str, values: &BTreeMap<&str, &str>) -> Option<String> {
    let mut expression = String::new();
    for word in formula.split_inclusive([' ', '(', ')', ',']) {
        let (name, rest) = word.split_at(word.find([' ', '(', ')', ',']).unwrap_or(word.len()));
        expression += &match name.split_once('%') {
            Some((sign, local)) => {
                let value = values.get(&*format!("%{local}")).filter(|&&value| value != "?")?;
                format!("{sign}({value}LL){rest}")
            }
            None => word.to_owned(),
        };
    }
    let is_known = number != "?" && !formula.contains(['…', '@']);
    is_known.then(|| format!("_Static_assert(({expression}) == {number}, \"{formula}\");\n"))
}

/// Checks each function of `shown` against LLVM's reading of `clean`, and counts the formulas.
fn compare(server: &Server, shown: &str, clean: &str) -> usize {
    let theirs = output_of(Command::new(&*ORACLE).args(["-", ARGUMENT]), clean);
    let theirs = Vec::from_iter(theirs.lines().map(|line| Vec::from_iter(line.split(' '))));
    let (mut session, mut assertions) = (open(shown), Vec::new());
    for index in 0..session.module().unwrap().symbols().len() {
        Choose::Index(index).answer(&mut session).unwrap();
        let mut screen = Screen::new(server, &mut session);
        let mut tags = screen.tags();
        let facts = theirs.iter().filter(|fact| fact[0] == index.to_string());
        let values = facts.clone().filter(|fact| fact[1] == "value");
        let values = BTreeMap::from_iter(values.map(|fact| (fact[2], fact[3])));
        let mut check = |formula: Option<&str>, number| {
            assertions.extend(formula.and_then(|formula| assertion(formula, number, &values)));
        };
        for fact in facts {
            match fact[1..] {
                ["loop", header, kind, trips] => {
                    let span = screen.places[header];
                    let tag = tags.remove(&span).unwrap();
                    let count = tag.strip_prefix("trip count ").unwrap();
                    assert_eq!(count == "unknown", kind == "unknown", "{tag}");
                    assert_eq!(count.starts_with('≤'), kind == "most", "{tag}");
                    check(Some(count.trim_start_matches("≤ ")), trips);
                    check(formula_after(&screen.words(span), " runs "), trips);
                }
                ["recurrence", place, header, start, step, last] => {
                    let span = screen.places[place];
                    let tag = tags.remove(&span).unwrap_or_else(|| panic!("no tag: {fact:?}"));
                    let mut terms = tag.trim_matches(['{', '}']).split(",+,");
                    check(terms.next(), start);
                    check(terms.next(), step);
                    let words = screen.words(span);
                    let innermost = words.iter().rfind(|piece| matches!(piece, Piece::Anchor(..)));
                    let header = screen.places[header];
                    assert!(matches!(innermost, Some(Piece::Anchor(at, _)) if *at == header));
                    check(formula_after(&words, " starts at "), start);
                    check(formula_after(&words, "In the last iteration it is "), last);
                }
                _ => {}
            }
        }
        assert_eq!(tags, BTreeMap::new(), "LLVM knows nothing of these");
    }
    let program = format!("{PRELUDE}{}", assertions.concat());
    output_of(Command::new("clang").args(["-xc", "-fsyntax-only", "-"]), &program);
    assertions.len()
}

fn clang(file: &str, flags: &str) -> String {
    let mut clang = Command::new("clang");
    output_of(clang.args(flags.split(' ')).args(["-S", "-emit-llvm", "-o-", file]), "")
}

#[test]
fn formulas_give_the_numbers_that_llvm_works_out() {
    let server = Server::start();
    for flags in ["-O1 -fno-discard-value-names", "-O3 --target=x86_64-linux -march=x86-64-v3"] {
        for file in ["counting.c", "../copies/loops.c"] {
            let ir = clang(file, flags);
            let checked = compare(&server, &ir, &ir);
            assert!(checked > 50, "{checked} formulas of {file} at {flags}");
        }
    }
}

#[test]
fn the_report_fits_any_ir() {
    let server = Server::start();
    for file in ["machine.c", "ledger.cpp"] {
        let ir = clang(file, "-O2 -gline-tables-only");
        compare(&server, &ir, &ir);
    }
    compare(&server, &format!("\u{feff}{BY_HAND}").replace('\n', "\r\n"), BY_HAND);
}

#[test]
fn numbers_with_gaps_and_quoted_names_are_those_on_screen() {
    let ir = r#"define void @f(i64 %7) {
      br label %"a b"
    "a b":
      %20 = phi i64 [ %7, %8 ], [ %"i + 1", %"a b" ]
      %"i + 1" = add nsw i64 %20, -3
      %30 = icmp sgt i64 %"i + 1", 0
      br i1 %30, label %"a b", label %40
    40:
      ret void
    }"#;
    let mut session = open(ir);
    let tags = Screen::new(&Server::start(), &mut session).tags();
    assert_eq!(Vec::from_iter(tags.values().skip(1)), ["{%7,+,-3}", "{%7 - 3,+,-3}"]);
}

#[test]
fn a_value_is_explained_in_the_names_of_its_source() {
    let (server, ir) = (Server::start(), clang("counting.c", "-O1 -g -fno-discard-value-names"));
    let mut session = open(&ir);
    let mut said = |function: &str, row: &str| {
        let symbols = session.module().unwrap().symbols();
        let index = symbols.iter().position(|symbol| symbol.name == function).unwrap();
        Choose::Index(index).answer(&mut session).unwrap();
        let mut screen = Screen::new(&server, &mut session);
        let span = *screen.places.values().find(|span| span.of(&ir).starts_with(row)).unwrap();
        Prose(screen.words(span)).to_string()
    };
    let address = said("search", "%arrayidx");
    let expected = "`%arrayidx` starts at `values + 10` and grows by 2 bytes in each iteration of \
        the loop at counting.c:37";
    assert!(address.starts_with(expected), "{address}");
    let counter = said("down", "%indvars.iv =");
    assert!(counter.contains("which holds `i`, starts at `n` and falls by 2 in each"), "{counter}");
    let header = said("search", "for.body:");
    assert!(header.contains("runs at most `max(6, 2 * n) - 5` times"), "{header}");
    let byte = said("bytes", "%indvars.iv =");
    assert!(byte.contains("it is `199`.It is at least 0 and at most 199."), "{byte}");
}
