//! Finds the entry points of an HLSL source, and their stages.
//!
//! One file may hold several stages, so each function is looked at by itself. Most stages have an
//! attribute of their own. Vertex and pixel shaders differ only in their semantics, and in which
//! way those go: both may take a `COLOR` or return one, but only a vertex shader returns a position.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FRAGMENT, STAGES, Stage, Target, VERTEX, after, words};
use crate::text::without_c_comments;
use crate::workspace::Language;

/// Whether a shader is HLSL, whatever its file is called. GLSL for Vulkan has to state its version.
pub fn is_hlsl(text: &str) -> bool {
    let is_sign = |word: &str| word.starts_with("SV_") || ["float4", "numthreads"].contains(&word);
    !text.contains("#version") && words(text).any(is_sign)
}

/// Whether it samples with `tex2D` and its kin, whose samplers are textures too.
pub fn samples_as_direct3d_9(source: &str) -> bool {
    let code = without_c_comments(source);
    let mut called = code.split_inclusive('(').filter_map(|part| words(part).next_back());
    called.any(|name| ["tex1D", "tex2D", "tex3D", "texCUBE"].iter().any(|it| name.starts_with(it)))
}

/// The target of code without comments, given what is known of it already.
pub(super) fn target(code: &str, stage: Option<&'static Stage>, entry: Option<&str>) -> Target {
    let functions = functions(code);
    let named = |wanted| functions.iter().find(|function| function.name == wanted);
    let called: FxHashSet<_> = functions.iter().flat_map(|it| calls(it.body)).collect();
    let fits = |function: &&Function| {
        function.stage.is_some_and(|its| stage.is_none_or(|wanted| its == wanted))
            && !called.contains(function.name)
    };
    let function = match entry {
        Some(entry) => named(entry),
        None => named("main").or_else(|| functions.iter().find(fits)).or(functions.last()),
    };
    let stage = stage.or_else(|| function?.stage).or_else(|| Stage::shown_by(code, Language::Hlsl));
    let entry = entry.or(function.map(|it| it.name)).unwrap_or("main").into();
    Target { stage: stage.unwrap_or(FRAGMENT), entry }
}

/// Whether code without comments defines this function, and does not call it.
pub(super) fn may_enter_at(code: &str, entry: &str) -> bool {
    let functions = functions(code);
    functions.iter().any(|function| function.name == entry)
        && functions.iter().flat_map(|function| calls(function.body)).all(|name| name != entry)
}

/// The stages of the functions at which code without comments may be entered.
pub(super) fn possible_stages(code: &str, entry: Option<&str>) -> Vec<&'static Stage> {
    let functions = functions(code);
    if let Some(named) = functions.iter().find(|it| it.name == entry.unwrap_or("main")) {
        return Vec::from_iter(named.stage);
    }
    let called: FxHashSet<_> = functions.iter().flat_map(|it| calls(it.body)).collect();
    functions.iter().filter(|it| !called.contains(it.name)).filter_map(|it| it.stage).collect()
}

struct Function<'a> {
    name: &'a str,
    body: &'a str,
    /// The stage that it would be the entry point of.
    stage: Option<&'static Stage>,
}

/// The kinds of semantic that tell a vertex shader from a pixel shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Semantic {
    /// The position after the vertex shader.
    ClipPosition,
    /// Direct3D 9's name for that, and the usual one for a vertex's own position.
    Position,
    /// What only a vertex shader is given.
    VertexInput,
    /// What only a pixel shader is given.
    PixelInput,
    /// What only a pixel shader returns.
    PixelOutput,
    /// Direct3D 9's names for a pixel shader's results. Other stages may pass values under them.
    OldPixelOutput,
}

type Semantics = FxHashSet<Semantic>;

impl Semantic {
    /// Case does not matter, and an index may follow the name.
    fn named(name: &str) -> Option<Self> {
        Some(match &*name.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_lowercase() {
            "sv_position" => Self::ClipPosition,
            "position" => Self::Position,
            "sv_vertexid" => Self::VertexInput,
            "sv_isfrontface" | "sv_sampleindex" | "vpos" | "vface" => Self::PixelInput,
            "sv_target" | "sv_coverage" | "sv_stencilref" => Self::PixelOutput,
            "sv_depth" | "sv_depthgreaterequal" | "sv_depthlessequal" => Self::PixelOutput,
            "color" | "depth" => Self::OldPixelOutput,
            _ => return None,
        })
    }
}

/// The semantics in each struct so far, those of its members' structs too.
#[derive(Default)]
struct Structs<'a>(FxHashMap<&'a str, Semantics>);

impl Structs<'_> {
    /// The semantics that declarations state, or that their types hold.
    fn semantics(&self, declarations: &str) -> Semantics {
        let stated = declarations.split(':').skip(1).filter_map(|rest| words(rest).next());
        let held = words(declarations).filter_map(|word| self.0.get(word)).flatten();
        stated.filter_map(Semantic::named).chain(held.copied()).collect()
    }

    fn stage_by_semantics(&self, signature: &Signature<'_>) -> Option<&'static Stage> {
        let mut outputs = self.semantics(signature.before);
        outputs.extend(self.semantics(signature.after));
        let mut inputs = Semantics::default();
        for parameter in signature.parameters.split(',') {
            let is_output = words(parameter).any(|word| word == "out" || word == "inout");
            let side = if is_output { &mut outputs } else { &mut inputs };
            side.extend(self.semantics(parameter));
        }
        // The surest sign first.
        let signs = [
            (&outputs, Semantic::PixelOutput, FRAGMENT),
            (&inputs, Semantic::PixelInput, FRAGMENT),
            (&inputs, Semantic::VertexInput, VERTEX),
            (&outputs, Semantic::ClipPosition, VERTEX),
            (&outputs, Semantic::Position, VERTEX),
            (&outputs, Semantic::OldPixelOutput, FRAGMENT),
            (&inputs, Semantic::ClipPosition, FRAGMENT),
            (&inputs, Semantic::Position, VERTEX),
        ];
        signs.into_iter().find(|(side, semantic, _)| side.contains(semantic)).map(|sign| sign.2)
    }
}

fn functions(code: &str) -> Vec<Function<'_>> {
    let (mut functions, mut structs) = (Vec::new(), Structs::default());
    for (head, body) in definitions(code) {
        if let Some(signature) = Signature::read(head) {
            let name = signature.name;
            let stage =
                stage_by_head(name, head).or_else(|| structs.stage_by_semantics(&signature));
            functions.push(Function { name, body, stage });
        } else if let Some(name) = words(head).skip_while(|&word| word != "struct").nth(1) {
            let semantics = structs.semantics(body);
            structs.0.insert(name, semantics);
        }
    }
    functions
}

/// The stage that a function's attributes or its name give it.
fn stage_by_head(name: &str, head: &str) -> Option<&'static Stage> {
    let stated = after(head, "[shader").and_then(Stage::named);
    let by_name = || {
        let name = name.to_ascii_lowercase();
        let starts = |start: &str| {
            name.strip_prefix(start).is_some_and(|rest| ["", "main", "_main"].contains(&rest))
        };
        STAGES.iter().find(|stage| [stage.id, stage.hlsl, stage.profile].into_iter().any(starts))
    };
    // A parameter may be called anything. Only attributes and semantics are signs.
    let signs = head.split([':', '[']).skip(1).filter_map(|part| words(part).next());
    let is_mesh = head.contains("outputtopology") && head.contains("numthreads");
    let signs: Vec<_> = signs.chain(is_mesh.then_some("vertices")).collect();
    stated.or_else(by_name).or_else(|| Stage::shown_by(&signs.join(" "), Language::Hlsl))
}

/// The names that stand before a parenthesis.
fn calls(body: &str) -> impl Iterator<Item = &str> {
    let heads = body.split_inclusive('(').filter(|part| part.ends_with('('));
    heads.filter_map(|part| words(part).next_back())
}

/// What is inside each outermost pair of braces, after what stands before it in its declaration.
fn definitions(code: &str) -> Vec<(&str, &str)> {
    let (mut found, mut depth, mut start, mut open) = (Vec::new(), 0_usize, 0, 0);
    for (at, mark) in code.match_indices(['{', '}', ';']) {
        match (mark, depth) {
            ("{", 0) => (depth, open) = (1, at),
            ("{", _) => depth += 1,
            ("}", 1) => {
                found.push((&code[start..open], &code[open + 1..at]));
                (depth, start) = (0, at + 1);
            }
            (_, 0) => start = at + 1,
            ("}", _) => depth -= 1,
            _ => {}
        }
    }
    // While it is being typed, the last one may not be closed.
    if depth > 0 {
        found.push((&code[start..open], &code[open + 1..]));
    }
    found
}

/// The head of a function, in its parts.
struct Signature<'a> {
    /// The return type.
    before: &'a str,
    name: &'a str,
    parameters: &'a str,
    /// The result's semantic.
    after: &'a str,
}

impl<'a> Signature<'a> {
    /// The parameters start at the first parenthesis that is not in an attribute or a directive.
    fn read(head: &'a str) -> Option<Self> {
        let (mut start, mut is_skipping_to) = (0, None);
        for (at, mark) in head.char_indices() {
            match (is_skipping_to, mark) {
                (Some(end), _) if mark == end => (start, is_skipping_to) = (at + 1, None),
                (None, '[') => is_skipping_to = Some(']'),
                (None, '#') => is_skipping_to = Some('\n'),
                (None, ':' | '=') => return None,
                (None, '(') => {
                    let before = head[start..at].trim_end();
                    let name = words(before).next_back()?;
                    let (parameters, after) = head[at + 1..].rsplit_once(')')?;
                    return Some(Self {
                        before: before.strip_suffix(name)?,
                        name,
                        parameters,
                        after,
                    });
                }
                _ => {}
            }
        }
        None
    }
}
