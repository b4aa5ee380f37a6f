//! `cutaway open` on a project.

use std::fs;
use std::os::unix::fs::symlink;

use cutaway_core::advice::Survey;
use cutaway_core::protocol::project::{
    FileChange, Listing, OpenedUnit, SurveyProgress, SurveyRequest, UnitRequest, WriteRequest,
};
use cutaway_core::protocol::route;
use cutaway_core::workspace::{Extra, File, Input, Language, Want, Workspace};
use serde::Serialize;
use serde_json::json;

use super::{ADD, SUM, Tree};
use crate::support::cutaway;
use crate::support::server::{Reply, Server};

fn post(server: &Server, route: &str, body: &impl Serialize) -> Reply {
    server.post(route, &serde_json::to_string(body).unwrap())
}

fn request(unit: &str) -> UnitRequest {
    UnitRequest { unit: Some(unit.into()), ..UnitRequest::default() }
}

fn unit(server: &Server, request: &UnitRequest) -> OpenedUnit {
    post(server, route::PROJECT_UNIT, request).json()
}

fn names(opened: &OpenedUnit) -> Vec<&str> {
    opened.input.files.iter().map(|file| &*file.name).collect()
}

fn ir(server: &Server, input: &Input) -> String {
    let made = server.compile(input);
    made.output("ir").unwrap_or_else(|| panic!("{made:?}")).text.clone()
}

/// All the units that have been surveyed since `after`, once none remains.
fn survey(server: &Server, after: u32) -> SurveyProgress {
    let request = SurveyRequest { after, recheck: true, ..SurveyRequest::default() };
    let ask = || post(server, route::PROJECT_SURVEY, &request).json::<SurveyProgress>();
    std::iter::repeat_with(ask).find(|progress| progress.remaining == 0).unwrap()
}

#[test]
fn the_database_is_found_from_a_folder_a_unit_or_a_header() {
    let tree = Tree::sample();
    for (path, files) in [
        (".", &["a/util.c"][..]),
        ("b", &["b/util.c"]),
        ("b/util.c", &["b/util.c"]),
        ("include/fill.h", &["a/util.c", "include/fill.h"]),
    ] {
        let opened = unit(&tree.open(path), &UnitRequest::default());
        assert_eq!((names(&opened), opened.stands_for_project), (files.into(), path.len() == 1));
    }
    let bare = Tree::new(&[("a.c", ADD)]).run(cutaway().args(["open", "."]));
    assert!(bare.status == 1 && bare.stderr.contains("CMAKE_EXPORT_COMPILE_COMMANDS"), "{bare:?}");
}

#[test]
fn a_unit_has_its_flags_and_headers_with_either_compiler() {
    let tree = Tree::sample();
    let (before, server) = (tree.fingerprint(), tree.open("."));
    let listing: Listing = server.get(route::PROJECT).json();
    assert_eq!(
        listing.files,
        ["a/util.c", "b/util.c", "build/gen/step.h", "include/fill.h", "include/spare.h"]
    );
    let opened = unit(&server, &request("a/util.c"));
    assert_eq!(opened.input.flags, "-Iinclude -Ibuild/gen -O2");
    assert_eq!(opened.dropped_flags, ["-fipa-pta", "-Wlogical-op"]);
    let made = server.compile(&opened.input);
    assert_eq!(made.local_files, ["build/gen/step.h", "include/fill.h"]);
    let header = Extra::new(Want::File("include/fill.h".into())).request(&opened.input);
    assert_eq!(server.compile(&header).outputs[0].text, tree.read("include/fill.h"));

    let link = server.share(&Workspace { compilation: Some(made), ..Workspace::new(opened.input) });
    let stored = server.link(&link.id).body;
    assert!(link.made_here && !stored.contains(tree.0.path().to_str().unwrap()), "{stored}");

    let compiler = Some(server.compiler("gcc", Language::C));
    let by_gcc = Input { compiler, ..unit(&server, &request("b/util.c")).input };
    let made = server.compile(&by_gcc);
    assert!(
        made.succeeded && made.diagnostics[0].message.ends_with("out: -Weverything"),
        "{made:?}"
    );
    let misspelt = Input { flags: by_gcc.flags.clone() + " -fno-such", ..by_gcc };
    assert!(!server.compile(&misspelt).succeeded);
    assert_eq!(tree.fingerprint(), before);
}

#[test]
fn a_unit_is_cached_until_it_or_one_of_its_headers_changes() {
    let tree = Tree::sample();
    let server = tree.open(".");
    let OpenedUnit { revision, input, .. } = unit(&server, &request("a/util.c"));
    let cached = || server.metric("cutaway_compiles_total{outcome=\"cached\"}");
    let (first, surveyed) = (ir(&server, &input), survey(&server, 0));
    let loops = Survey::merged_loops(surveyed.units.iter().map(|it| (&*it.name, &it.survey)));
    let loops =
        Vec::from_iter(loops.iter().map(|(_, it)| (&*it.function, it.verdict.is_vectorized())));
    assert_eq!(loops, [("add", true), ("sum", false), ("fill", true)]);

    tree.write("include/spare.h", "#define SPARE 22\n");
    assert_eq!((ir(&server, &input), cached()), (first, 1));
    assert_eq!(survey(&server, surveyed.serial).units, []);

    tree.write("build/gen/step.h", "#define STEP 4417\n");
    let changed = unit(&server, &UnitRequest { after: Some(revision), ..request("a/util.c") });
    assert!(changed.revision != revision && ir(&server, &input).contains("4417"));
    let again = survey(&server, surveyed.serial).units;
    assert_eq!(Vec::from_iter(again.iter().map(|it| &*it.name)), ["a/util.c"]);
}

#[test]
fn a_header_that_the_build_has_yet_to_generate_is_noticed_when_it_comes() {
    let tree = Tree::sample();
    fs::remove_dir_all(tree.path("build/gen")).unwrap();
    let server = tree.open(".");
    let input = unit(&server, &request("a/util.c")).input;
    assert!(server.compile(&input).log.contains("'step.h' file not found"));
    tree.write("build/gen/step.h", "#define STEP 4417\n");
    assert!(ir(&server, &input).contains("4417"));
}

#[test]
fn a_file_is_written_only_if_it_is_the_projects_and_as_the_fix_expects() {
    let (tree, outside) = (Tree::sample(), Tree::new(&[("theirs.h", "old")]));
    symlink(outside.path("theirs.h"), tree.path("include/link.h")).unwrap();
    let mut server = tree.open(".");
    let write = |server: &Server, name: &str, before: &str| {
        let changes =
            vec![FileChange { name: name.into(), before: before.into(), after: ADD.into() }];
        post(server, route::PROJECT_WRITE, &WriteRequest { unit: request("b/util.c"), changes })
    };
    let (before, absolute) = (tree.fingerprint(), outside.path("theirs.h"));
    write(&server, "b/util.c", "other").assert_refused(409, "b/util.c on disk");
    write(&server, "include/link.h", "old").assert_refused(422, "outside the project");
    for name in
        [".env", "build/inner.rsp", "include/../include/spare.h", absolute.to_str().unwrap()]
    {
        write(&server, name, "old").assert_refused(404, "has no file");
        let asked = UnitRequest { headers: vec![name.into()], ..request("b/util.c") };
        post(&server, route::PROJECT_UNIT, &asked).assert_refused(404, "has no file");
    }
    let token = server.token.take();
    write(&server, "b/util.c", SUM).assert_refused(403, "secret");
    server.get(route::PROJECT).assert_refused(403, "secret");
    for route in [route::PROJECT_UNIT, route::PROJECT_SURVEY] {
        server.post(route, "{}").assert_refused(403, "secret");
    }
    write(&Server::start(), "b/util.c", SUM).assert_refused(404, "no project");
    assert_eq!((tree.fingerprint(), &*outside.read("theirs.h")), (before, "old"));

    server.token = token;
    assert_eq!(write(&server, "b/util.c", SUM).json::<OpenedUnit>().input.files[0].text, ADD);
    assert_eq!(tree.read("b/util.c"), ADD);
}

#[test]
fn the_builds_flags_cannot_write_and_a_request_cannot_read_the_rest_of_the_project() {
    let tree = Tree::new(&[("a.c", ADD), ("notes.txt", "private")]);
    let command = "cc -O2 -Xclang -header-include-file -Xclang written.txt -c a.c";
    tree.write_database(json!([{ "directory": tree.path(""), "file": "a.c", "command": command }]));
    let (before, server) = (tree.fingerprint(), tree.open("."));
    let input = unit(&server, &UnitRequest::default()).input;
    assert_eq!((survey(&server, 0).units.len(), tree.fingerprint()), (1, before));

    for path in ["notes.txt".into(), tree.path("notes.txt").display().to_string()] {
        let files = vec![File::new("a.c", format!("char text[] = {{\n#embed \"{path}\"\n}};"))];
        assert!(!server.compile(&Input { files, ..input.clone() }).succeeded, "{path}");
        assert_eq!(server.compile(&Extra::new(Want::File(path)).request(&input)).outputs, []);
    }
}
