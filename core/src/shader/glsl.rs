//! What a GLSL source tells of the API that it is for.

use super::words;
use crate::text::without_c_comments;

/// Words that only GLSL for Vulkan has, and that a shader would not use as names.
const VULKAN_WORDS: [&str; 5] =
    ["gl_VertexIndex", "gl_InstanceIndex", "push_constant", "subpassInput", "subpassLoad"];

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
