//! Which stage a shader is for, and where it is entered.
//!
//! What the user chose counts first. After that come statements (`#pragma shader_stage`, DXC's
//! `-T` and `-E` in a comment), the file's name, and last what the source uses.

use crate::text::without_c_comments;
use crate::workspace::{Input, Language};

/// The option that holds a [`Stage::id`].
pub const STAGE: &str = "stage";
/// The option that names the entry point.
pub const ENTRY: &str = "entry";
/// The option that holds flags for `spirv-opt`, which then runs after the compiler.
pub const OPTIMISE: &str = "spirv-opt";
/// The option that asks for a module to be validated although it is not compiled.
pub const VALIDATE: &str = "validate";

/// How the names of GLSL files end: with the language, or with a [`Stage::id`].
pub const GLSL_EXTENSIONS: &[&str] = &[
    "glsl", "vert", "frag", "comp", "geom", "tesc", "tese", "task", "mesh", "rgen", "rint",
    "rahit", "rchit", "rmiss", "rcall",
];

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

/// Every stage. One whose signs are also found in another comes after that one.
#[rustfmt::skip]
pub const STAGES: &[Stage] = &[
    stage("task", "Task", "amplification", "as", ["emitmeshtasksext", ""]),
    stage("mesh", "Mesh", "mesh", "ms", ["max_primitives", "vertices"]),
    stage("comp", "Compute", "compute", "cs", ["local_size_x local_size_x_id", "numthreads"]),
    stage("geom", "Geometry", "geometry", "gs", ["emitvertex max_vertices", "maxvertexcount"]),
    stage("tese", "Tessellation evaluation", "domain", "ds", ["gl_tesscoord", "sv_domainlocation"]),
    stage("tesc", "Tessellation control", "hull", "hs", ["gl_tesslevelouter gl_out", "patchconstantfunc"]),
    stage("rint", "Intersection", "intersection", "lib", ["reportintersectionext", ""]),
    stage("rahit", "Any hit", "anyhit", "lib", ["ignoreintersectionext terminaterayext", ""]),
    stage("rchit", "Closest hit", "closesthit", "lib", ["hitattributeext gl_hittext", ""]),
    stage("rmiss", "Miss", "miss", "lib", ["raypayloadinext", ""]),
    stage("rcall", "Callable", "callable", "lib", ["callabledatainext", ""]),
    stage("rgen", "Ray generation", "raygeneration", "lib", ["raypayloadext gl_launchidext", ""]),
    stage("frag", "Fragment", "pixel", "ps", ["gl_fragcoord discard", "sv_target sv_target0 sv_depth"]),
    stage("vert", "Vertex", "vertex", "vs", ["gl_position", "sv_position sv_vertexid position"]),
];

const FRAGMENT: &Stage = &STAGES[STAGES.len() - 2];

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
        let pragma = || after(&code, "shader_stage").and_then(Stage::named);
        let profile = || {
            let profile = after(text, " -T ")?.split('_').next();
            STAGES.iter().find(|stage| Some(stage.profile) == profile && stage.profile != "lib")
        };
        let extension = || name.split('.').skip(1).filter_map(Stage::named).last();
        let stage = option(STAGE).and_then(Stage::named);
        let stage = stage.or_else(pragma).or_else(profile).or_else(extension);
        if input.language == Language::Hlsl {
            return Self::of_hlsl(&code, stage, option(ENTRY).or_else(|| after(text, " -E ")));
        }
        let stage = stage.or_else(|| Stage::shown_by(&code, Language::Glsl));
        Self { stage: stage.unwrap_or(FRAGMENT), entry: "main".into() }
    }

    /// One file may hold several stages, so each function is looked at by itself.
    fn of_hlsl(code: &str, stage: Option<&'static Stage>, entry: Option<&str>) -> Self {
        let functions: Vec<_> = heads(code)
            .filter_map(|head| Some((function_name(head)?, head)))
            .map(|(name, head)| (name, stage_of_function(name, head)))
            .collect();
        let named = |wanted| functions.iter().find(|(name, _)| Some(*name) == wanted);
        let fitting = |wanted: Option<&Stage>| {
            functions
                .iter()
                .find(|it| it.1.is_some() && wanted.is_none_or(|wanted| it.1 == Some(wanted)))
        };
        let function = match entry {
            Some(_) => named(entry),
            None => named(Some("main")).or_else(|| fitting(stage)).or(functions.last()),
        };
        let stage = stage.or_else(|| function?.1).or_else(|| Stage::shown_by(code, Language::Hlsl));
        let entry = entry.or(function.map(|it| it.0)).unwrap_or("main").into();
        Self { stage: stage.unwrap_or(FRAGMENT), entry }
    }
}

/// Whether a shader is HLSL, whatever its file is called. GLSL for Vulkan has to state its version.
pub fn is_hlsl(text: &str) -> bool {
    let is_sign = |word: &str| word.starts_with("SV_") || ["float4", "numthreads"].contains(&word);
    !text.contains("#version") && words(text).any(is_sign)
}

fn stage_of_function(name: &str, head: &str) -> Option<&'static Stage> {
    let stated = after(head, "[shader").and_then(Stage::named);
    let by_name = || {
        let starts = |start: &str| {
            name.to_ascii_lowercase()
                .strip_prefix(start)
                .is_some_and(|rest| ["", "main", "_main"].contains(&rest))
        };
        STAGES.iter().find(|stage| [stage.id, stage.hlsl, stage.profile].into_iter().any(starts))
    };
    // A parameter may be called anything. Only attributes and semantics are signs.
    let signs = head.split([':', '[']).skip(1).filter_map(|part| words(part).next());
    let is_mesh = head.contains("outputtopology") && head.contains("numthreads");
    let signs: Vec<_> = signs.chain(is_mesh.then_some("vertices")).collect();
    stated.or_else(by_name).or_else(|| Stage::shown_by(&signs.join(" "), Language::Hlsl))
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|each: char| !each.is_alphanumeric() && each != '_').filter(|word| !word.is_empty())
}

/// The first word after `mark`.
fn after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    words(text.split_once(mark)?.1).next()
}

/// What stands before each outermost `{`, back to the end of the declaration before it.
fn heads(code: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0usize;
    code.split_inclusive(['{', '}', ';']).filter(move |piece| {
        let is_head = depth == 0 && piece.ends_with('{');
        depth += usize::from(piece.ends_with('{'));
        depth = depth.saturating_sub(usize::from(piece.ends_with('}')));
        is_head
    })
}

/// The word before the first parenthesis that is not in an attribute or a directive.
fn function_name(head: &str) -> Option<&str> {
    let lines = head.lines().filter(|line| !line.trim_start().starts_with('#'));
    let outside = lines.flat_map(|line| line.split(']')).filter_map(|part| part.split('[').next());
    let (before, _) = outside.into_iter().find_map(|part| part.split_once('('))?;
    words(before).next_back().filter(|_| !before.contains([':', '=']))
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
}
