//! What the tokens of a Rust file tell of its crate.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// What may stand between `pub` and `fn`, apart from the name of an ABI.
const QUALIFIERS: [&str; 4] = ["const", "async", "unsafe", "extern"];

#[derive(Default)]
pub struct Outline {
    /// The names of the crate's own attributes, such as `no_std` for `#![no_std]`.
    attributes: Vec<String>,
    /// Whether a `fn main` that is not `pub` is at the top level.
    has_private_main: bool,
    /// Whether a `pub fn` is at any level.
    pub has_public_function: bool,
}

impl Outline {
    /// A text with unbalanced brackets has an empty outline. rustc will say what is wrong with it.
    pub fn of(source: &str) -> Self {
        let mut outline = Self::default();
        let mut pending = vec![(source.parse::<TokenStream>().unwrap_or_default(), true)];
        while let Some((tokens, is_top_level)) = pending.pop() {
            let tokens = Vec::from_iter(tokens);
            if is_top_level {
                outline.attributes.extend(tokens.windows(3).filter_map(inner_attribute));
            }
            let mut is_public = false;
            for (at, token) in tokens.iter().enumerate() {
                match token {
                    TokenTree::Ident(word) if word == "pub" => is_public = true,
                    TokenTree::Ident(word) if QUALIFIERS.iter().any(|it| word == it) => {}
                    TokenTree::Literal(_) => {}
                    TokenTree::Ident(word) if word == "fn" => {
                        let is_main = matches!(tokens.get(at + 1), Some(TokenTree::Ident(name)) if name == "main");
                        outline.has_private_main |= is_top_level && is_main && !is_public;
                        outline.has_public_function |= is_public;
                        is_public = false;
                    }
                    TokenTree::Group(group) => {
                        pending.push((group.stream(), false));
                        is_public = false;
                    }
                    _ => is_public = false,
                }
            }
        }
        outline
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute == name)
    }

    /// Whether it has a `main` that would be dead code in a library.
    pub fn is_program(&self) -> bool {
        self.has_private_main && !self.has_attribute("no_main")
    }
}

/// The name in `#![name …]`.
fn inner_attribute(tokens: &[TokenTree]) -> Option<String> {
    let [TokenTree::Punct(hash), TokenTree::Punct(bang), TokenTree::Group(group)] = tokens else {
        return None;
    };
    if (hash.as_char(), bang.as_char(), group.delimiter()) != ('#', '!', Delimiter::Bracket) {
        return None;
    }
    match group.stream().into_iter().next()? {
        TokenTree::Ident(name) => Some(name.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_private_main_at_the_top_makes_a_program() {
        let is_program = |source| Outline::of(source).is_program();
        assert!(is_program("\u{feff}const A: &str = \"/* {\";\r\npub struct B; fn\nmain() {}"));
        for source in [
            "// fn main() {}",
            "const A: &str = \"fn main() {}\";",
            "mod inner { fn main() {} }",
            "pub fn main() {}",
            "#![no_main] fn main() {}",
        ] {
            assert!(!is_program(source), "{source}");
        }
    }

    #[test]
    fn a_public_function_is_found_at_any_depth() {
        let has_one = |source: &str| Outline::of(source).has_public_function;
        assert!(has_one("impl A { pub const unsafe extern \"C\" fn f() {} }"));
        assert!(!has_one("pub struct A { pub f: fn() } pub(crate) fn g() {}"));
        assert!(has_one(&format!(
            "{} pub fn f() {{}} {}",
            "{".repeat(100_000),
            "}".repeat(100_000)
        )));
    }
}
