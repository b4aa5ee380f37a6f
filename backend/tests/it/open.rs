//! `cutaway open`: what a compile is given of the user's files, and who may ask for it.

use std::fs;
use std::path::PathBuf;

use cutaway_core::protocol::{Ending, Opened, route};
use cutaway_core::workspace::{Compilation, File, Input, Language, Workspace};
use tempfile::TempDir;

use crate::support::cutaway;
use crate::support::server::Server;

const CANARY: &str = "canary_4417";

/// A home folder with secrets in it.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        for name in
            [".ssh/id", "notes.txt", "diary.h", "work/.env", "work/.git/config", "work/keys"]
        {
            home.write(name, &format!("{CANARY} here"));
        }
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).and(fs::write(path, text)).unwrap();
    }

    /// Runs `cutaway open` in one of its folders. The toolchain stays where it is.
    fn open(&self, folder: &str, args: &[&str]) -> Server {
        let database = format!("sqlite://{}", self.path("links.db").display());
        let mut command = cutaway();
        command.arg("open").args(args).current_dir(self.path(folder));
        Server::launch(command.env("HOME", self.0.path()).env("CUTAWAY_DATABASE", database))
    }

    /// Whether a compile can read a file, by its absolute path or from `folder`.
    fn leaks(&self, server: &Server, name: &str, relative: &str) -> bool {
        [self.path(name).display().to_string(), relative.to_owned()].iter().any(|path| {
            let text = format!("const char bytes[] = {{\n#embed \"{path}\"\n}};");
            server.compile(&with_source(server, &text)).succeeded
        })
    }
}

fn opened(server: &Server) -> Opened {
    server.get(route::OPENED).json()
}

fn with_source(server: &Server, text: &str) -> Input {
    let input = opened(server).input;
    Input { files: vec![File::new(&input.files[0].name, text)], ..input }
}

fn ir(made: &Compilation) -> &str {
    &made.output("ir").unwrap_or_else(|| panic!("{made:?}")).text
}

fn project(home: &Home) -> Server {
    let main = "#include \"../own.h\"\n#include <library.h>\n#include <stdio.h>\n\
        int x = OWN + LIBRARY;\nconst char *at(void) { return where(); }";
    home.write("work/src/main.c", main);
    home.write("work/own.h", "#define OWN 1\nstatic const char *where(void) { return __FILE__; }");
    home.write("work/src/spare.h", "#define SPARE 5");
    home.write("my library/library.h", "#define LIBRARY 20");
    home.write("work/flags", &format!("'-I{}'\r\n", home.path("my library").display()));
    home.open("work", &["src/main.c", "--", "-g", "@flags"])
}

#[test]
fn the_build_has_its_headers_and_follows_them() {
    let home = Home::new();
    let server = project(&home);
    let Opened { revision, input } = opened(&server);
    assert_eq!(input.flags, "-g '-I../../my library'");
    assert!(ir(&server.compile(&input)).contains("i32 21"));
    let edited = with_source(&server, "#include \"spare.h\"\nint y = SPARE;");
    assert!(ir(&server.compile(&Input { flags: String::new(), ..edited })).contains("i32 5"));

    home.write("work/deep/new.h", "#define OWN 2\n#define where() 0");
    home.write("work/next.h", "#include \"deep/new.h\"");
    fs::rename(home.path("work/next.h"), home.path("work/own.h")).unwrap();
    let changed: Opened = server.get(&format!("{}?after={revision}", route::OPENED)).json();
    assert!(ir(&server.compile(&changed.input)).contains("i32 22"));
}

#[test]
fn nothing_else_of_the_project_or_the_home_folder_is_read() {
    let home = Home::new();
    let server = project(&home);
    assert!(home.leaks(&server, "work/own.h", "../own.h"), "the trial itself works");
    for name in ["work/.env", "work/.git/config", "work/keys", ".ssh/id", "diary.h", "links.db"] {
        assert!(!home.leaks(&server, name, &format!("../../{name}")), "{name}");
    }
}

#[test]
fn gcc_tells_which_local_files_it_read() {
    let home = Home::new();
    let server = project(&home);
    let input = opened(&server).input;
    let by_gcc = Input { compiler: Some(server.compiler("gcc", Language::C)), ..input.clone() };
    let read = server.compile(&by_gcc).local_files;
    assert_eq!((read.len(), read), (2, server.compile(&input).local_files));
}

#[test]
fn a_program_is_built_with_the_headers_and_cannot_read_them() {
    let home = Home::new();
    let server = project(&home);
    let absolute = home.path("work/own.h");
    let source = format!(
        r#"#include <stdio.h>
        #include "../own.h"
        int main(void) {{
          return OWN + (fopen("../own.h", "r") || fopen("spare.h", "r") || fopen({absolute:?}, "r"));
        }}"#
    );
    let result = server.run(with_source(&server, &source), "", "");
    assert_eq!(result.execution.map(|it| it.ending), Some(Ending::Exited { status: 1 }));
}

#[test]
fn a_file_in_the_home_folder_opens_none_of_it() {
    let home = Home::new();
    home.write("mine.h", "int mine;");
    home.write("a.c", "#include \"mine.h\"\n#include \".ssh/id\"\n#include \"links.db\"");
    home.write("links.db", "");
    let server = home.open("", &["a.c", "--", "-I.", "-I..", "--sysroot=."]);
    assert!(home.leaks(&server, "mine.h", "mine.h"));
    for name in [".ssh/id", "notes.txt", "diary.h", "links.db", "work/keys"] {
        assert!(!home.leaks(&server, name, name), "{name}");
    }
}

#[test]
fn a_request_without_the_secret_gets_no_local_file() {
    let home = Home::new();
    let mut server = project(&home);
    let input = opened(&server).input;
    assert!(server.compile(&input).succeeded);
    for token in [None, Some("guess".to_owned())] {
        server.token = token;
        server.get(route::OPENED).assert_refused(403, "secret");
        assert!(server.compile(&input).log.contains("'../own.h' file not found"));
    }

    home.write("lesson.md", "# Mine\n## Step\n```c a.c\n```");
    home.write("private.md", CANARY);
    let mut server = home.open("", &["lesson.md"]);
    assert!(server.get("course/lesson.md").body.contains("Mine"));
    server.token = None;
    server.get("course/private.md").assert_refused(403, "secret");
    server.get("course/index.json").assert_refused(403, "secret");
}

#[test]
fn a_link_names_the_local_files_and_has_no_absolute_path() {
    let home = Home::new();
    let server = project(&home);
    let input = opened(&server).input;
    for flags in ["", " -E", " -DOWN=2 -Werror -fsanitize=undefined"] {
        let input = Input { flags: input.flags.clone() + flags, ..input.clone() };
        let made = server.compile(&input);
        assert_eq!(made.local_files, ["../../my library/library.h", "../own.h"], "{flags}");
        let link = server.share(&Workspace { compilation: Some(made), ..Workspace::new(input) });
        let stored = server.link(&link.id).body;
        assert!(link.made_here && !stored.contains(home.0.path().to_str().unwrap()), "{stored}");
    }
}
