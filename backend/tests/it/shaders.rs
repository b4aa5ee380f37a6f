//! The real shader compilers and SPIRV-Tools, through the server.

use std::fs;
use std::process::Command;

use cutaway_core::session::{Inspect, Open, Request, Session};
use cutaway_core::text::Severity;
use cutaway_core::view::panel::Piece;
use cutaway_core::workspace::{Compilation, File, Focus, Input, Language};

use crate::support::server::Server;
use crate::support::{finish, run};

const GLSL: &str = include_str!("../../../static/examples/reduce.comp");
const HLSL: &str = include_str!("../../../static/examples/tint.hlsl");
const WGSL: &str = include_str!("../../../static/examples/count.wgsl");
const OPENCL: &str = include_str!("../../../static/examples/accumulate.cl");
const ASSEMBLY: &str = include_str!("../../../static/examples/aliased.spvasm");

fn with(mut input: Input, key: &str, value: &str) -> Input {
    input.options.insert(key.into(), value.into());
    input
}

#[track_caller]
fn listing(compilation: &Compilation, output: &str) -> String {
    let output = compilation.output(output).unwrap_or_else(|| panic!("{compilation:?}"));
    run(&["disassemble", "-"], output.bytes().unwrap()).stdout
}

/// Each error, with its file and line.
fn errors(compilation: &Compilation) -> Vec<(&str, u32, &str)> {
    let errors = compilation.diagnostics.iter().filter(|it| it.severity == Severity::Error);
    let placed = errors.map(|it| (it.position.as_ref(), &*it.message));
    placed
        .map(|(at, message)| at.map_or(("", 0, message), |at| (&at.file, at.line, message)))
        .collect()
}

#[test]
fn each_language_gives_valid_spirv_with_no_settings() {
    let server = Server::start();
    for (language, source, entry) in [
        (Language::Glsl, GLSL, "OpEntryPoint GLCompute %main"),
        (Language::Hlsl, HLSL, "OpEntryPoint Fragment %PSMain"),
        (Language::Wgsl, WGSL, "OpEntryPoint GLCompute %count"),
        (Language::Wgsl, "fn no_entry_point() {}", "OpCapability Linkage"),
        (Language::OpenCl, OPENCL, "OpEntryPoint Kernel"),
        (Language::Spirv, ASSEMBLY, "OpEntryPoint GLCompute"),
    ] {
        let compiled = server.compile(&Input::new(language, source, ""));
        assert_eq!((errors(&compiled), compiled.succeeded), (vec![], true));
        assert!(listing(&compiled, "ir").contains(entry), "{language:?}");
    }
}

/// The stage is right if glslang and `spirv-val` accept it: only a pixel shader has derivatives, and
/// only a vertex shader a vertex's number.
#[test]
fn ordinary_shaders_compile_and_are_valid() {
    use Language::{Glsl, Hlsl, Wgsl};
    let server = Server::start();
    let lit = "#version 330 core
        struct Material { sampler2D colour; float gain; };
        uniform Material material; uniform bool on = true; in vec2 uv; out vec4 result;
        void main() { result = on ? texture(material.colour, uv) * material.gain : vec4(0); }";
    let placed = "#version 410\nuniform mat4 m; void main() { gl_Position = m[gl_VertexID]; }";
    let web_1 = "precision mediump float; uniform sampler2D image; varying vec2 uv;
        void main() { gl_FragColor = texture2D(image, uv); }";
    let web_2 =
        "#version 300 es\nuniform mediump vec4 u; out mediump vec4 c; void main() { c = u; }";
    let targets = "struct In { float4 p : SV_Position; }; struct Out { float4 n : SV_Target2; };
        Out Shade(In i) { Out o; o.n = ddy(i.p); return o; }";
    let direct3d_9 =
        "sampler2D s; float4 main(float2 uv : TEXCOORD0) : COLOR0 { return tex2D(s, uv); }";
    let coloured =
        "float4 main(uint i : SV_VertexID, out float4 c : COLOR) : SV_Position { return c = i; }";
    let tiled = "struct Cell { at: vec2f, mass: f32 }
        var<workgroup> tile: array<Cell, 8>;
        @group(0) @binding(0) var<storage, read_write> cells: array<Cell, 8>;
        @compute @workgroup_size(8) fn flip(@builtin(local_invocation_index) i: u32) {
            tile[i] = cells[i]; workgroupBarrier(); cells[i] = tile[7 - i];
        }";
    for (language, source, flags, expected) in [
        (Glsl, lit, "", "OpEntryPoint Fragment"),
        (Glsl, placed, "", "OpEntryPoint Vertex"),
        (Glsl, web_1, "", "OpEntryPoint Fragment"),
        (Glsl, &format!("#version 330\n{web_1}"), "", "OpEntryPoint Fragment"),
        (Glsl, web_2, "", "OpEntryPoint Fragment"),
        (Glsl, GLSL, "--target-env spirv1.5", "; Version: 1.5"),
        (Glsl, lit, "--target-env spirv1.3", "; Version: 1.3"),
        (Hlsl, targets, "", "OpEntryPoint Fragment %Shade"),
        (Hlsl, direct3d_9, "", "OpEntryPoint Fragment"),
        (Hlsl, coloured, "", "OpEntryPoint Vertex"),
        (Wgsl, tiled, "", "OpEntryPoint GLCompute"),
    ] {
        let compiled = server.compile(&Input::new(language, source, flags));
        assert_eq!((errors(&compiled), compiled.succeeded), (vec![], true), "{source}");
        assert!(compiled.commands.last().unwrap().starts_with("spirv-val"));
        assert!(listing(&compiled, "ir").contains(expected), "{source}");
    }
}

#[test]
fn a_mistake_is_reported_under_the_rules_that_the_shader_is_written_for() {
    let server = Server::start();
    for (source, expected) in [
        ("#version 330\nuniform float k;\nvoid main() { k2; }", "'k2'"),
        ("#version 120\n\nvoid main() { k2; }", "'k2'"),
        ("#version 120\nuniform float k;\nvoid main() { k2; }", "'k2'"),
        ("#version 450\n\nout int i;\nvoid main() { gl_Position.x = gl_VertexIndex; }", "location"),
    ] {
        let compiled = server.compile(&Input::new(Language::Glsl, source, ""));
        let (_, line, message) = errors(&compiled)[0];
        assert!(line == 3 && message.contains(expected), "{compiled:?}");
    }
}

#[test]
fn a_helpers_card_has_its_plain_name() {
    let source = "#version 450\nfloat halve(vec2 a, int b) { return a[b] / 2; }
        void main() { gl_FragDepth = halve(gl_FragCoord.xy, 1); }";
    let input = Input::new(Language::Glsl, source, "");
    let focus = Focus { function: Some("halve(vf2;i1;".into()), ..Focus::default() };
    let open = Open::of(&input, Some(&Server::start().compile(&input)), &focus).unwrap();
    let mut session = Session::default();
    assert_eq!(open.answer(&mut session).unwrap().place.unwrap().function.label, "halve");
    let card = format!("{:?}", Inspect::default().answer(&mut session).sections[0]);
    assert!(card.contains(&format!("{:?}", Piece::Strong("halve".into()))), "{card}");
}

#[test]
fn an_error_is_on_its_line() {
    let server = Server::start();
    for (language, source) in [
        (Language::Glsl, "#version 450\nvoid main() { unknown = 1; }"),
        (Language::Hlsl, "void main() {\n unknown = 1; }"),
        (Language::Wgsl, "\u{feff}fn f() {\r\n let x = unknown; }"),
        (Language::OpenCl, "kernel void k() {\n unknown = 1; }"),
        (Language::Spirv, "OpNop\nOpCapability unknown"),
    ] {
        let compiled = server.compile(&Input::new(language, source, ""));
        let (file, line, message) = errors(&compiled)[0];
        assert_eq!((file, line, compiled.succeeded), (language.file_name(), 2, false));
        assert!(message.contains("unknown"), "{message}");
    }
}

#[test]
fn the_stage_and_the_entry_point_can_be_chosen() {
    let server = Server::start();
    let two = "float4 A() : SV_Position { return 0; } float4 B() : SV_Target { return 1; }";
    let wgsl = "@compute @workgroup_size(1) fn a() {} @compute @workgroup_size(1) fn b() {}";
    for (language, source, key, value, entry) in [
        (Language::Glsl, "#version 450\nvoid main() {}", "stage", "vert", "Vertex %main"),
        (Language::Hlsl, two, "entry", "B", "Fragment %B"),
        (Language::Wgsl, wgsl, "entry", "b", "GLCompute %b"),
    ] {
        let text =
            listing(&server.compile(&with(Input::new(language, source, ""), key, value)), "ir");
        assert!(text.contains(entry) && text.matches("OpEntryPoint").count() == 1, "{text}");
    }
}

#[test]
fn legalisation_mends_what_the_validator_points_at() {
    let server = Server::start();
    let input = Input::new(Language::Hlsl, HLSL, "-Od");
    let raw = server.compile(&input);
    let (file, line, message) = errors(&raw)[0];
    let instruction = listing(&raw, "ir").lines().nth(line as usize - 1).unwrap().to_owned();
    assert!(file == "ir" && message.starts_with("spirv-val: "), "{message}");
    assert!(raw.log.contains(instruction.trim()), "{instruction} is not in {}", raw.log);

    let legal = server.compile(&with(input, "spirv-opt", "--legalize-hlsl"));
    assert_eq!(errors(&legal), []);
    assert!(!listing(&legal, "ir").contains("OpFunctionCall"));
    assert!(listing(&legal, "ir:input").contains("OpFunctionCall"));
}

#[test]
fn a_binary_is_optimised_by_its_flags_and_a_bad_flag_is_named() {
    let server = Server::start();
    let binary = server.compile(&Input::new(Language::Glsl, GLSL, ""));
    let file = File::from_bytes("a.spv", binary.outputs[0].bytes().unwrap().into());
    let input =
        |flags| Input { files: vec![file.clone()], ..Input::new(Language::Spirv, "", flags) };
    assert!(listing(&server.compile(&input("-O")), "ir").contains("OpPhi"));
    let refused = server.compile(&input("--no-such-pass"));
    assert!(errors(&refused)[0].2.contains("no-such-pass"), "{refused:?}");
}

/// DXC itself is in no package, so this is a mock of it, which hands back what glslang made.
#[test]
fn dxc_is_used_where_it_is_installed() {
    let prefix = tempfile::tempdir().unwrap();
    fs::create_dir(prefix.path().join("bin")).unwrap();
    let mock = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/fixtures/dxc.c");
    let built =
        finish(Command::new("clang").args([mock, "-o"]).arg(prefix.path().join("bin/dxc")), b"");
    assert_eq!(built.status, 0, "{built:?}");
    let server = Server::with(&[("toolchains", &format!("[{:?}]", prefix.path()))]);

    let made = server.compile(&Input::new(Language::Hlsl, HLSL, ""));
    let made = File::from_bytes("made.spv", made.outputs[0].bytes().unwrap().into());
    let compile = |source, flags| {
        let mut input = Input::new(Language::Hlsl, source, flags);
        input.files.push(made.clone());
        server.compile(&Input { compiler: Some("dxc-1.8".into()), ..input })
    };
    let compiled = compile(HLSL, "-fcgl");
    assert!(listing(&compiled, "ir").contains("OpEntryPoint Fragment %PSMain"));
    assert!(compiled.commands[0].contains("-T ps_6_6 -E PSMain -fcgl"), "{compiled:?}");
    assert!(compiled.succeeded && compiled.commands[1].contains("spirv-val"), "{compiled:?}");

    let undeclared = ("example.hlsl", 2, "use of undeclared identifier 'unknown'");
    assert_eq!(errors(&compile("void main() {\n unknown = 1; }", "")), [undeclared]);
    assert!(errors(&compile(HLSL, "-fno-such"))[0].2.contains("Unknown argument: '-fno-such'"));
}
