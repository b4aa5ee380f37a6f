//! Which stage a shader is for, and where it is entered.
//!
//! What the user chose counts first. After that come statements (`#pragma shader_stage`, DXC's
//! `-T` and `-E` in a comment), the file's name, and last what the source uses.

pub mod glsl;
pub mod hlsl;
mod paste;

use crate::text::without_c_comments;
use crate::workspace::{Input, Language};

/// The option that holds a [`Stage::id`].
pub const STAGE: &str = "stage";
/// The option that names the entry point.
pub const ENTRY: &str = "entry";
/// The option that holds flags for `spirv-opt`, which then runs after the compiler.
pub const OPTIMISE: &str = "spirv-opt";
/// The option that asks for a module to be validated although it is not compiled.
pub const VALIDATE: &str = Input::VALIDATE_OPTION;

/// A stage of a pipeline.
#[derive(Debug, PartialEq, Eq)]
pub struct Stage {
    /// glslang's name for it, which is also its files' extension.
    pub id: &'static str,
    /// Its name for people.
    pub label: &'static str,
    /// Its name in HLSL's `[shader("…")]`.
    pub hlsl: &'static str,
    /// How its DXC profiles start.
    pub profile: &'static str,
    /// What gives it away in GLSL, and in the head of an HLSL function.
    signs: [&'static str; 2],
}

const fn stage(
    id: &'static str,
    label: &'static str,
    hlsl: &'static str,
    profile: &'static str,
    signs: [&'static str; 2],
) -> Stage {
    Stage { id, label, hlsl, profile, signs }
}

const COMPUTE_SIGNS: &str = "local_size_x local_size_x_id gl_globalinvocationid gl_workgroupid \
    gl_localinvocationid gl_localinvocationindex";
const FRAGMENT_SIGNS: &str = "gl_fragcoord gl_fragcolor gl_fragdepth gl_frontfacing discard";

/// Every stage. One whose signs are also found in another comes after that one.
#[rustfmt::skip]
pub const STAGES: &[Stage] = &[
    stage("task", "Task", "amplification", "as", ["emitmeshtasksext", ""]),
    stage("mesh", "Mesh", "mesh", "ms", ["max_primitives", "vertices"]),
    stage("comp", "Compute", "compute", "cs", [COMPUTE_SIGNS, "numthreads"]),
    stage("geom", "Geometry", "geometry", "gs", ["emitvertex max_vertices", "maxvertexcount"]),
    stage("tese", "Tessellation evaluation", "domain", "ds", ["gl_tesscoord", "sv_domainlocation"]),
    stage("tesc", "Tessellation control", "hull", "hs", ["gl_tesslevelouter gl_out", "patchconstantfunc"]),
    stage("rint", "Intersection", "intersection", "lib", ["reportintersectionext", ""]),
    stage("rahit", "Any hit", "anyhit", "lib", ["ignoreintersectionext terminaterayext", ""]),
    stage("rchit", "Closest hit", "closesthit", "lib", ["hitattributeext gl_hittext", ""]),
    stage("rmiss", "Miss", "miss", "lib", ["raypayloadinext", ""]),
    stage("rcall", "Callable", "callable", "lib", ["callabledatainext", ""]),
    stage("rgen", "Ray generation", "raygeneration", "lib", ["raypayloadext gl_launchidext", ""]),
    stage("frag", "Fragment", "pixel", "ps", [FRAGMENT_SIGNS, ""]),
    stage("vert", "Vertex", "vertex", "vs", ["gl_position gl_vertexindex gl_vertexid", ""]),
];

const FRAGMENT: &Stage = &STAGES[STAGES.len() - 2];
const VERTEX: &Stage = &STAGES[STAGES.len() - 1];

impl Stage {
    /// The stage that has this id, or one of its other names.
    pub fn named(name: &str) -> Option<&'static Self> {
        let is_label = |stage: &Self| stage.label.eq_ignore_ascii_case(name);
        let name = match name {
            "tesscontrol" => "tesc",
            "tesseval" => "tese",
            other => other,
        };
        STAGES.iter().find(|stage| stage.id == name || stage.hlsl == name || is_label(stage))
    }

    /// The stage that a pragma in `code` names, or a DXC profile in the comments of its `text`.
    fn stated_in(text: &str, code: &str) -> Option<&'static Self> {
        let profile = || {
            let profile = after(text, " -T ")?.split('_').next();
            STAGES.iter().find(|stage| Some(stage.profile) == profile && stage.profile != "lib")
        };
        after(code, "shader_stage").and_then(Self::named).or_else(profile)
    }

    fn shown_by(code: &str, language: Language) -> Option<&'static Self> {
        let signs = |stage: &Self| stage.signs[usize::from(language == Language::Hlsl)].split(' ');
        let has = |sign: &str| words(code).any(|word| word.eq_ignore_ascii_case(sign));
        STAGES.iter().find(|stage| signs(stage).any(has))
    }
}

/// What to compile a GLSL or an HLSL source as.
#[derive(Debug, PartialEq, Eq)]
pub struct Target {
    /// The stage.
    pub stage: &'static Stage,
    /// The function at which it is entered.
    pub entry: String,
}

impl Target {
    /// What the input's options say, and otherwise what its file suggests.
    pub fn of(input: &Input) -> Self {
        let (name, text) = input.files.first().map_or(("", ""), |file| (&file.name, &file.text));
        let option = |key| input.options.get(key).map(|it| it.trim()).filter(|it| !it.is_empty());
        let code = without_c_comments(text);
        let extension = || name.split('.').skip(1).filter_map(Stage::named).last();
        let stage = option(STAGE).and_then(Stage::named);
        let stage = stage.or_else(|| Stage::stated_in(text, &code)).or_else(extension);
        if input.language == Language::Hlsl {
            return hlsl::target(&code, stage, option(ENTRY).or_else(|| after(text, " -E ")));
        }
        let stage = stage.or_else(|| Stage::shown_by(&code, Language::Glsl));
        Self { stage: stage.unwrap_or(FRAGMENT), entry: "main".into() }
    }
}

impl Language {
    /// The language of a file, given its text too: HLSL files are often named for their stage, as
    /// GLSL's are.
    pub fn of_source(name: &str, text: &str) -> Option<Self> {
        let named = Self::of_file(name)?;
        Some(if named == Self::Glsl && hlsl::is_hlsl(text) { Self::Hlsl } else { named })
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|each: char| !each.is_alphanumeric() && each != '_').filter(|word| !word.is_empty())
}

/// The first word after `mark`.
fn after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    words(text.split_once(mark)?.1).next()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::File;

    fn check(name: &str, options: &[(&str, &str)], text: &str, expected: &str) {
        let language = if name.contains("hlsl") { Language::Hlsl } else { Language::Glsl };
        let mut input =
            Input { files: vec![File::new(name, text)], ..Input::new(language, "", "") };
        input.options.extend(options.iter().map(|&(key, value)| (key.into(), value.into())));
        let Target { stage, entry } = Target::of(&input);
        assert_eq!(format!("{} {entry}", stage.id), expected, "{text}");
    }

    #[test]
    fn glsl_is_known_by_pragma_name_or_content() {
        check("a.frag", &[], "#pragma shader_stage(vertex)", "vert main");
        check("mesh.tesc.glsl", &[], "gl_Position", "tesc main");
        check("mesh.glsl", &[], "layout(local_size_x = 1) in;", "comp main");
        check("a.glsl", &[], "EmitVertex(); gl_Position", "geom main");
        check("a.glsl", &[], "/* gl_Position */ // local_size_x", "frag main");
        check("a.vert", &[(STAGE, "comp")], "", "comp main");
    }

    #[test]
    fn hlsl_is_known_by_its_entry_points_head() {
        let both = "cbuffer C : register(b0) { float4 c; }; float f(float3 position) { return 1; }
            float4 Shade(float4 p : POSITION) : SV_Position { if (p.x) { return p; } }
            float4 Tint(float4 p : SV_Position) : SV_Target { return c; }";
        check("a.hlsl", &[], both, "vert Shade");
        check("a.hlsl", &[(STAGE, "frag")], both, "frag Tint");
        check("a.hlsl", &[(ENTRY, "Tint")], both, "frag Tint");
        check("a.hlsl", &[], "[numthreads(1, 1, 1)] void Run() {}", "comp Run");
        check("a.hlsl", &[], "[shader(\"miss\")]\nvoid Sky(inout P p) {}", "rmiss Sky");
        check("a.hlsl", &[], "Out PSMain(In i) {}", "frag PSMain");
        check("a.hlsl", &[], "// RUN: dxc -T hs_6_0 -E go\nvoid main() {}", "tesc go");
    }

    #[test]
    fn the_direction_of_a_semantic_tells_vertices_from_pixels() {
        let types = "struct V { float4 p : SV_Position; float4 c : COLOR0; };
            struct Inner { float4 c : sv_target3; }; struct P { Inner inner; };
            #define SQUARE(x) x * x
            V moved(V v) { return v; }";
        for (function, expected) in [
            ("float4 f(float4 p : SV_Position) : SV_Target1 { moved(v); }", "frag f"),
            ("float4 f(V v) : COLOR { moved(v); }", "frag f"),
            ("P f(V v) { moved(v); }", "frag f"),
            ("void f(V v, out float d : DEPTH) { moved(v); }", "frag f"),
            ("void f(V v) { moved(v);", "frag f"),
            ("V f(float4 c : COLOR) { moved(v); }", "vert f"),
            ("float4 f(out float4 p : POSITION0) : COLOR { moved(v); }", "vert f"),
        ] {
            check("a.hlsl", &[], &format!("{types}\n{function}"), expected);
        }
    }
}
