//! What each of an input's files is for. Names and `#include`s decide, so a link needs no more.
//!
//! A *unit* is given to the compiler as an input. A *variant* stands in for another file on the
//! second side of a comparison. Any other file is there to be included.

use super::{File, Input, Language};

/// How a variant's name goes on from that of its file.
const VARIANT: &str = " (B)";
const UNIT_EXTENSIONS: [&str; 6] = ["c", "cc", "cpp", "cxx", "cu", "hip"];
const HEADER_EXTENSIONS: [&str; 11] =
    ["cuh", "def", "h", "h++", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc"];
/// Shaders include files with these endings too, though most such files are whole shaders.
const SHADER_INCLUDE_EXTENSIONS: [&str; 3] = ["glsl", "hlsl", "hlsli"];

impl File {
    /// The setting that names the file in the editor, unless that is the first.
    pub const SETTING: &str = "source.file";

    /// The name of the file whose lines the IR is linked to while this one is in the editor.
    pub fn linked_name(&self) -> &str {
        self.original().unwrap_or(&self.name)
    }

    /// The name of the file that this one is a variant of.
    pub fn original(&self) -> Option<&str> {
        self.name.strip_suffix(VARIANT)
    }

    /// The name of a variant of the file with this name.
    pub fn variant_name(name: &str) -> String {
        format!("{name}{VARIANT}")
    }

    /// Whether it is named as a header of C or its kin.
    pub fn is_header(&self) -> bool {
        self.name.rsplit_once('.').is_some_and(|it| HEADER_EXTENSIONS.contains(&it.1))
    }

    /// Whether files with this ending are commonly included by others, in any language.
    pub fn is_include_extension(extension: &str) -> bool {
        HEADER_EXTENSIONS.contains(&extension) || SHADER_INCLUDE_EXTENSIONS.contains(&extension)
    }

    /// Whether it includes another file, or declares it as a Rust module.
    pub fn uses(&self, other: &Self) -> bool {
        let path = other.name.strip_suffix(".rs").map(|path| path.trim_end_matches("/mod"));
        let module = path.and_then(|path| path.rsplit('/').next());
        self.includes(other) || module.is_some_and(|it| self.text.contains(&format!("mod {it};")))
    }

    fn includes(&self, other: &Self) -> bool {
        let name = other.name.rsplit('/').next().unwrap_or_default();
        let mut included = self.text.lines().filter_map(|line| {
            let path = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
            path.split(['"', '<', '>']).nth(1)?.rsplit('/').next()
        });
        included.any(|included| included == name)
    }
}

impl Input {
    /// The file with this name.
    pub fn file(&self, name: &str) -> Option<&File> {
        self.files.iter().find(|file| file.name == name)
    }

    /// The file in the editor, given the value of [`File::SETTING`].
    pub fn edited(&self, setting: Option<&String>) -> Option<&File> {
        setting.and_then(|name| self.file(name)).or(self.files.first())
    }

    /// The names of the units: the first file and, for clang, each source that no file includes.
    pub fn units(&self) -> Vec<&str> {
        use Language::{C, Cpp, Cuda, Hip};
        let is_unit = |file: &&File| {
            matches!(self.language, C | Cpp | Cuda | Hip)
                && file.name.rsplit_once('.').is_some_and(|it| UNIT_EXTENSIONS.contains(&it.1))
                && !self.files.iter().any(|other| other.includes(file))
        };
        let others = self.files.iter().skip(1).filter(is_unit);
        self.files.first().into_iter().chain(others).map(|file| &*file.name).collect()
    }

    /// The units to write after the flags, which may name some already.
    pub fn operands(&self, flags: &str) -> Vec<&str> {
        let mut units = self.units();
        units.retain(|unit| flags.split_whitespace().all(|word| word != *unit));
        units
    }

    /// Whether some file has a variant.
    pub fn has_variants(&self) -> bool {
        self.files.iter().skip(1).any(|file| file.original().is_some())
    }

    /// Takes the variants out.
    pub fn take_variants(&mut self) -> Vec<File> {
        let others = self.files.len().min(1)..;
        self.files.extract_if(others, |file| file.original().is_some()).collect()
    }

    /// Puts each variant in the place of its file.
    pub fn apply_variants(&mut self) {
        for variant in self.take_variants() {
            if let Some(file) =
                self.files.iter_mut().find(|it| variant.original() == Some(&it.name))
            {
                (file.text, file.encoding) = (variant.text, variant.encoding);
            }
        }
    }

    /// Gives a file, and its variant, another name. A name that is empty or taken is refused.
    pub fn rename(&mut self, old: &str, new: &str) -> bool {
        let is_free = !new.is_empty() && !new.ends_with(VARIANT) && self.file(new).is_none();
        for file in self.files.iter_mut().filter(|_| is_free) {
            if file.name == old {
                file.name = new.to_owned();
            } else if file.original() == Some(old) {
                file.name = File::variant_name(new);
            }
        }
        is_free
    }

    /// Removes a file with its variant.
    pub fn remove(&mut self, name: &str) {
        self.files.retain(|file| file.name != name && file.original() != Some(name));
    }

    /// A name for one more file, which no file has yet.
    pub fn free_name(&self) -> String {
        let extension = self.language.extensions().first().unwrap_or(&"txt");
        let mut names = (2..).map(|number| format!("file{number}.{extension}"));
        names.find(|name| self.file(name).is_none()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(files: &[(&str, &str)]) -> Input {
        let files = files.iter().map(|&(name, text)| File::new(name, text)).collect();
        Input { files, ..Input::new(Language::C, "", "") }
    }

    #[test]
    fn a_source_is_a_unit_unless_it_is_included() {
        let main = ("a.c", "# include \"lib/table.c\"\r\n// b c.c");
        let input =
            input(&[main, ("a.h", ""), ("lib/table.c", ""), ("b c.c", ""), ("a.c (B)", "")]);
        assert_eq!(input.units(), ["a.c", "b c.c"]);
        assert_eq!(input.operands("-O1 a.c"), ["b c.c"]);
    }

    #[test]
    fn a_file_uses_what_it_includes_or_declares() {
        let user = File::new("a", "pub mod util;\n#include \"lib/common.glsl\"\n// mod other");
        let names = ["util.rs", "util/mod.rs", "common.glsl", "other.rs", "util.frag"];
        assert_eq!(names.map(|it| user.uses(&File::new(it, ""))), [true, true, true, false, false]);
    }

    #[test]
    fn a_variant_goes_with_its_file() {
        let mut both = input(&[("a.c", "old"), ("a.c (B)", "new"), ("a.h", "")]);
        assert!(!both.rename("a.c", "a.h") && both.rename("a.c", "b.c"));
        both.apply_variants();
        assert_eq!(both, input(&[("b.c", "new"), ("a.h", "")]));
    }
}
