//! What a GLSL source tells of itself.

use super::{FRAGMENT, STAGES, Stage, words};
use crate::text::without_c_comments;
use crate::workspace::Language;

/// Words that only GLSL for Vulkan has, and that a shader would not use as names.
const VULKAN_WORDS: [&str; 5] =
    ["gl_VertexIndex", "gl_InstanceIndex", "push_constant", "subpassInput", "subpassLoad"];

/// Whether a text starts, after any comments, with `#version` and a number, as only GLSL does.
pub fn states_version(text: &str) -> bool {
    let code = without_c_comments(&text[..text.floor_char_boundary(64 << 10)]);
    let directive = code.trim_start_matches('\u{feff}').trim_start().strip_prefix('#');
    let version = directive.and_then(|directive| directive.trim_start().strip_prefix("version"));
    version.is_some_and(|rest| rest.trim_start().starts_with(|first: char| first.is_ascii_digit()))
}

/// The stages that code without comments may be for, the likeliest first; none, if it has no sign.
pub(super) fn possible_stages(code: &str) -> Vec<&'static Stage> {
    let Some(shown) = Stage::shown_by(code, Language::Glsl) else {
        // Every other stage with outputs has a sign. A parameter's `out` is within parentheses.
        let mut outside = code.split(')').filter_map(|part| part.split('(').next());
        let has_output = outside.any(|part| words(part).any(|word| word == "out"));
        return Vec::from_iter(has_output.then_some(FRAGMENT));
    };
    // A hit shader needs nothing that a miss shader lacks.
    let alike: &[&str] = match shown.id {
        "rmiss" => &["rchit", "rahit"],
        "rchit" => &["rahit"],
        _ => &[],
    };
    std::iter::once(shown).chain(STAGES.iter().filter(|it| alike.contains(&it.id))).collect()
}

/// Whether it uses something that OpenGL does not have.
pub fn needs_vulkan(source: &str) -> bool {
    let code = without_c_comments(source);
    let mut layouts = code.split("layout").skip(1).filter_map(|rest| rest.split(')').next());
    words(&code).any(|word| VULKAN_WORDS.contains(&word))
        || layouts.any(|qualifiers| words(qualifiers).any(|word| word == "set"))
}

/// If its version is too old for OpenGL's SPIR-V, the first that is not, as glslang spells it.
pub fn raised_version(source: &str) -> Option<&'static str> {
    let code = without_c_comments(source);
    let stated = code.lines().find_map(|line| {
        let mut directive = words(line.split_once('#')?.1);
        directive.next().filter(|&name| name == "version").and(directive.next())?.parse().ok()
    });
    match stated.unwrap_or(110_u32) {
        300 => Some("310es"),
        ..=150 => Some("330"),
        _ => None,
    }
}
