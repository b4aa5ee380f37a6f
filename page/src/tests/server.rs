//! A server whose C compiler takes lines such as `name 3`: a function with that many stores, which
//! all come from that line. Its one pass erases an `alloca`. [`advisor`] makes its extras `advice`
//! and `fixes`.

use cutaway_core::passes::Timeline;
use cutaway_core::protocol::{
    Compiler, Ending, Execution, RunRequest, RunResult, Server, Stream, route,
};
use cutaway_core::workspace::{
    Capabilities, Compilation, CompileRequest, Encoding, Identity, Language, Output, OutputKind,
    Want,
};

use super::advisor;
use crate::HttpRequest;
use crate::state::Response;

const EXAMPLES: &str = r#"[{"title": "", "about": "", "language": "c", "file": "a.c"}]"#;

const CAPABILITIES: Capabilities = Capabilities {
    timeline: true,
    machine_timeline: false,
    assembly: true,
    remarks: true,
    assembly_only: false,
};

pub fn respond(request: &HttpRequest) -> Response {
    let body = match (request.path.as_str(), &request.body) {
        (route::SERVER, _) => {
            let languages = vec![Language::C, Language::Cpp, Language::Rust];
            let runs = languages.clone();
            let compilers = vec![Compiler {
                identity: identity(),
                languages,
                capabilities: CAPABILITIES,
                runs,
            }];
            serde_json::to_string(&Server { compilers, ..Server::default() }).unwrap()
        }
        (route::COMPILE, Some(body)) => {
            let request = CompileRequest::decode(serde_json::from_str(body).unwrap()).unwrap();
            serde_json::to_string(&compile(&request)).unwrap()
        }
        // Each program prints its input.
        (route::RUN, Some(body)) => {
            let RunRequest { input, stdin, .. } = serde_json::from_str(body).unwrap();
            let (stdout, stderr) = (Stream { text: stdin, truncated: false }, Stream::default());
            let ending = Ending::Exited { status: 0 };
            let execution = Some(Execution { ending, stdout, stderr, milliseconds: 1 });
            let build = compile(&CompileRequest::new(input, Want::Compile));
            serde_json::to_string(&RunResult { build, execution }).unwrap()
        }
        ("examples/index.json", _) => EXAMPLES.into(),
        ("examples/a.c", _) => "example 1\n".into(),
        _ => return Response { status: 404, ..Response::default() },
    };
    Response { status: 200, body, ..Response::default() }
}

fn identity() -> Identity {
    Identity { id: "toy".into(), name: "toy".into(), version: "1".into() }
}

fn compile(request: &CompileRequest) -> Compilation {
    let module = |is_optimised| module(request, is_optimised);
    let made = match &request.want {
        Want::Timeline { function, .. } => module(false).zip(module(true)).map(|(start, end)| {
            let log = format!(
                "*** IR Dump At Start ***\n{start}*** IR Dump After SROAPass on [module] ***\n{end}"
            );
            (OutputKind::Passes, serde_json::to_string(&Timeline::record(&log, function)).unwrap())
        }),
        Want::Compile | Want::Module(_) => module(true).map(|text| (OutputKind::Ir, text)),
        Want::Assembly(_) | Want::IntelAssembly(_) => {
            module(true).map(|_| (OutputKind::Assembly, assembly(request)))
        }
        Want::Advice(_) => {
            module(true).map(|_| (OutputKind::Text, advisor::report(&request.input)))
        }
        Want::Fixes { subject, .. } => module(true)
            .map(|_| (OutputKind::Text, advisor::trials(&request.input, subject.as_ref()))),
        _ => None,
    };
    let output = |(kind, text)| Output {
        name: request.output_name(),
        label: String::new(),
        kind,
        text,
        encoding: Encoding::Utf8,
        command: String::new(),
        capabilities: CAPABILITIES,
    };
    Compilation {
        compiler: identity(),
        succeeded: made.is_some(),
        outputs: made.map(output).into_iter().collect(),
        diagnostics: Vec::new(),
        log: String::new(),
        commands: Vec::new(),
        local_files: Vec::new(),
    }
}

/// Each flag adds a store to every function.
fn module(request: &CompileRequest, is_optimised: bool) -> Option<String> {
    let file = &request.input.files[0];
    let (mut code, mut metadata) = (String::new(), String::new());
    for (text, line) in file.text.lines().zip(1..).filter(|(text, _)| !text.is_empty()) {
        let (name, stores) = text.split_once(' ')?;
        let stores = stores.parse::<usize>().ok()? + request.input.flags.split_whitespace().count();
        let (scope, at) = (2 * line, 2 * line + 1);
        code += &format!("define void @{name}(ptr %p) !dbg !{scope} {{\nentry:\n");
        if !is_optimised {
            code += "  %slot = alloca i32\n";
        }
        code.extend((0..stores).map(|value| format!("  store i32 {value}, ptr %p, !dbg !{at}\n")));
        code += "  ret void\n}\n";
        metadata += &format!(
            "!{scope} = distinct !DISubprogram(name: \"{name}\", file: !0, line: {line})\n\
             !{at} = !DILocation(line: {line}, column: 1, scope: !{scope})\n"
        );
    }
    let name = &file.name;
    Some(format!(
        "; ModuleID = 'toy'\n{code}!0 = !DIFile(filename: \"{name}\", directory: \"\")\n{metadata}"
    ))
}

/// Each store of [`module`] is two instructions. With `-flto` it is that module.
fn assembly(request: &CompileRequest) -> String {
    let (file, flags) = (&request.input.files[0], &request.input.flags);
    if flags.contains("-flto") {
        return module(request, true).unwrap_or_default();
    }
    let is_intel = matches!(request.want, Want::IntelAssembly(_));
    let syntax = if is_intel { "\t.intel_syntax noprefix\n" } else { "" };
    let mut code = format!("{syntax}\t.text\n\t.file\t1 \"{}\"\n", file.name);
    for (text, line) in file.text.lines().zip(1..) {
        let Some((name, stores)) = text.split_once(' ') else { continue };
        code += &format!("\t.type\t{name},@function\n{name}:\n\t.loc\t1 {line} 1\n");
        code.extend((0..stores.parse().unwrap_or(0) + flags.split_whitespace().count()).map(
            |value| match is_intel {
                true => format!("\tmov\teax, {value}\n\tmov\tdword ptr [rdi], eax\n"),
                false => format!("\tmovl\t${value}, %eax\n\tmovl\t%eax, (%rdi)\n"),
            },
        ));
        code += &format!("\t.loc\t1 0 0\n\tret\n\t.size\t{name}, .-{name}\n");
    }
    code
}
