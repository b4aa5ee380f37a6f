//! A shader that is pasted over another does not inherit a stage or an entry point that it
//! contradicts.

use super::{ENTRY, STAGE, Stage, after, glsl, hlsl};
use crate::text::without_c_comments;
use crate::workspace::{Input, Language};

impl Input {
    /// Follows a paste that has replaced the whole first file. The stage in the file's name, and the
    /// stage and the entry point among the options, are dropped if the new text says otherwise.
    pub fn retitle_for_paste(&mut self) {
        let Some(file) = self.files.first() else { return };
        if !matches!(self.language, Language::Glsl | Language::Hlsl) {
            return;
        }
        let (name, code) = (file.name.clone(), without_c_comments(&file.text));
        let stated_entry = after(&file.text, " -E ");
        let chosen_entry = self.options.get(ENTRY).map(|entry| entry.trim()).filter(|&entry| {
            stated_entry.is_none_or(|stated| stated == entry) && hlsl::may_enter_at(&code, entry)
        });
        let stages = match (Stage::stated_in(&file.text, &code), self.language) {
            (Some(stated), _) => vec![stated],
            (None, Language::Hlsl) => hlsl::possible_stages(&code, chosen_entry.or(stated_entry)),
            (None, _) => glsl::possible_stages(&code),
        };
        let is_contradicted = |word: &str| {
            Stage::named(word).is_some_and(|stage| !stages.is_empty() && !stages.contains(&stage))
        };

        if chosen_entry.is_none() {
            self.options.remove(ENTRY);
        }
        if self.options.get(STAGE).is_some_and(|stage| is_contradicted(stage.trim())) {
            self.options.remove(STAGE);
        }
        let Some((stem, extensions)) = name.split_once('.') else { return };
        if !extensions.split('.').any(is_contradicted) {
            return;
        }
        let mut parts = vec![stem];
        parts.extend(extensions.split('.').filter(|&part| !is_contradicted(part)));
        if Language::of_file(&parts.join(".")).is_none() {
            parts.extend(self.language.extensions().first());
        }
        // Where another file has that name, an option overrides the old one.
        if !self.rename(&name, &parts.join(".")) {
            self.options.entry(STAGE.into()).or_insert_with(|| stages[0].id.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::Target;
    use crate::workspace::File;

    const FRAGMENT: &str = "#version 450
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(1); }";
    const PIXEL: &str = "float4 Tint(float4 p : SV_Position) : SV_Target { return p; }";
    const VERTEX: &str = "float4 Move(float4 p : POSITION) : SV_Position { return p; }";

    #[track_caller]
    fn check(name: &str, options: &[(&str, &str)], text: &str, expected: &str) {
        let language = Language::of_source(name, text).unwrap();
        let mut input =
            Input { files: vec![File::new(name, text)], ..Input::new(language, "", "") };
        input.options.extend(options.iter().map(|&(key, value)| (key.into(), value.into())));
        input.retitle_for_paste();
        let Target { stage, entry } = Target::of(&input);
        assert_eq!(format!("{} {} {entry}", input.files[0].name, stage.id), expected);
    }

    #[test]
    fn what_the_text_contradicts_is_dropped() {
        check("reduce.comp", &[], FRAGMENT, "reduce.glsl frag main");
        check("a.vert.glsl", &[(STAGE, "geom")], FRAGMENT, "a.glsl frag main");
        check("a.frag", &[], "void main() { gl_Position = vec4(0); }", "a.glsl vert main");
        check("a.frag", &[], "void main() { x[gl_WorkGroupID.x] = 0; }", "a.glsl comp main");
        check("a.glsl", &[(STAGE, "frag")], "#pragma shader_stage(vertex)", "a.glsl vert main");
        check("a.comp.hlsl", &[(STAGE, "comp"), (ENTRY, "Run")], PIXEL, "a.hlsl frag Tint");
        check("a.comp", &[], VERTEX, "a.hlsl vert Move");
    }

    #[test]
    fn what_the_text_allows_stays() {
        check("a.frag", &[], FRAGMENT, "a.frag frag main");
        check("a.comp", &[], "void f(out int x) {} void main() {}", "a.comp comp main");
        check("a.rchit", &[], "layout(location = 0) rayPayloadInEXT vec3 c;", "a.rchit rchit main");
        let both = format!("{VERTEX}\n{PIXEL}");
        check("a.hlsl", &[(STAGE, "frag")], &both, "a.hlsl frag Tint");
        check("a.hlsl", &[(ENTRY, "Tint")], &both, "a.hlsl frag Tint");
    }
}
