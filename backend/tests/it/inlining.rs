//! Functions that the optimiser drops: keeping them, and saying where they went.

use std::process::Command;

use cutaway_core::session::{Find, Inspect, Open, Opened, Request, Session};
use cutaway_core::view::keep;
use cutaway_core::workspace::{Input, Language};

use crate::support::finish;
use crate::support::server::Server;

const CLASS: &str = "#include <vector>
class Stack {
  std::vector<int> items;
public:
  int top() const { return items.back(); }
  int total() const { int sum = 0; for (int item : items) sum += item; return sum; }
};";

const CALLERS: &str = "namespace geo {
static int square(int x) {
  return x * x;
}
struct Box { int side; int area() const { return square(side) + 1; } };
}
int first(const geo::Box &box) { return box.area(); }
int second(int n) { return geo::square(n) ^ n; }
int third(int n) { return n + 3; }";

fn open(server: &Server, input: &Input, function: Option<&str>) -> (Session, Opened) {
    let made = server.compile(input);
    let text = made.output("ir").unwrap_or_else(|| panic!("{made:?}")).text.clone();
    let (source, function) = (Some("example.cpp".into()), function.map(Into::into));
    let mut session = Session::default();
    let opened = Open { text, source, function, ..Open::default() }.answer(&mut session).unwrap();
    (session, opened)
}

fn listed(session: &mut Session) -> Vec<String> {
    Find(String::new()).answer(session).entries.into_iter().map(|entry| entry.label).collect()
}

#[test]
fn methods_defined_in_their_class_are_kept_and_the_librarys_are_not() {
    let (server, input) = (Server::start(), Input::new(Language::Cpp, CLASS, "-O2"));
    assert_eq!(open(&server, &input, None).1.functions, 0);
    let (mut session, _) = open(&server, &keep::functions(&input, "example.cpp").unwrap(), None);
    assert_eq!(listed(&mut session), ["Stack::top() const", "Stack::total() const"]);
}

#[test]
fn a_function_that_was_inlined_away_says_where_it_went() {
    let input = Input::new(Language::Cpp, CALLERS, "-O2");
    let (mut session, opened) = open(&Server::start(), &input, Some("_ZN3geoL6squareEi"));
    let said = "geo::square has no body of its own now. It was inlined into first, second.";
    assert_eq!(opened.whereabouts.as_deref(), Some(said));
    assert_eq!(opened.place.unwrap().function.name, "_Z5firstRKN3geo3BoxE");
    let inlined = [
        "square, inlined into first(geo::Box const&)",
        "square, inlined into second(int)",
        "area, inlined into first(geo::Box const&)",
    ];
    assert_eq!(listed(&mut session)[3..], inlined);
    let section = Inspect::default().answer(&mut session).sections.pop().unwrap().to_string();
    assert!(section.contains("`square`, from `line 2`") && section.contains("`area`"), "{section}");

    // The inliner's own account, which does not come from debug information.
    let mut clang = Command::new("clang");
    clang.args(["-xc++", "-O2", "-Rpass=inline", "-S", "-o", "-", "-"]);
    let remarks = finish(&mut clang, CALLERS.as_bytes()).stderr;
    for (callee, caller) in [("squareEi", "_Z6second"), ("areaEv", "_Z5first")] {
        assert!(remarks.contains(&format!("{callee}' inlined into '{caller}")), "{remarks}");
    }
    assert!(!remarks.contains("into '_Z5third"));
}
