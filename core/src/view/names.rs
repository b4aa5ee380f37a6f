//! Demangles symbols.

use std::borrow::Cow;
use std::fmt;

use cpp_demangle::DemangleOptions;

/// A few bytes of a mangled name can stand for gigabytes. Past this, the symbol is shown as it is.
const LONGEST: usize = 4096;

/// A symbol of Rust, C++ or glslang, demangled; any other, as it is.
pub fn demangle(symbol: &str) -> Cow<'_, str> {
    let cpp = || demangle_cpp(symbol, &DemangleOptions::new());
    demangle_rust(symbol).or_else(cpp).map_or_else(|| without_signature(symbol).into(), Cow::Owned)
}

/// A symbol demangled, without its parameters and generic arguments: `std::vector<…>::clear`.
pub fn short_name(symbol: &str) -> Cow<'_, str> {
    let cpp = || demangle_cpp(symbol, &DemangleOptions::new().no_params().no_return_type());
    match demangle_rust(symbol).or_else(cpp) {
        Some(name) => without_generics(&name).into(),
        None => without_signature(symbol).into(),
    }
}

/// glslang puts `(` after a function's name, and then a code and a `;` for each parameter.
fn without_signature(symbol: &str) -> &str {
    match symbol.split_once('(') {
        Some((name, codes)) if !name.is_empty() && (codes.is_empty() || codes.ends_with(';')) => {
            name
        }
        _ => symbol,
    }
}

/// Rust's leading `<T as Trait>` stays, and so do the brackets of `operator<<` and `->`.
fn without_generics(name: &str) -> String {
    let (mut short, mut depth, mut previous) = (String::new(), 0, ' ');
    for next in name.chars() {
        let opens = previous.is_alphanumeric() && !short.ends_with("operator");
        match (next, depth) {
            ('<', 0) if opens => depth = 1,
            (_, 0) => short.push(next),
            ('<', _) => depth += 1,
            ('>', _) if previous != '-' => {
                depth -= 1;
                short.push_str(if depth == 0 { "<…>" } else { "" });
            }
            _ => {}
        }
        previous = next;
    }
    if depth == 0 { short } else { name.to_owned() }
}

/// Whether a symbol starts as mangled ones do. A C function called `f` is not the type `float`.
fn has_prefix(symbol: &str, prefixes: &[&str]) -> bool {
    let rest = symbol.strip_prefix("__").or_else(|| symbol.strip_prefix('_'));
    rest.is_some_and(|rest| prefixes.iter().any(|prefix| rest.starts_with(prefix)))
}

fn demangle_rust(symbol: &str) -> Option<String> {
    if !has_prefix(symbol, &["ZN", "R"]) {
        return None;
    }
    let mut name = Bounded::default();
    let parsed = rustc_demangle::try_demangle(symbol).ok()?;
    fmt::write(&mut name, format_args!("{parsed:#}")).ok().map(|()| name.0)
}

fn demangle_cpp(symbol: &str, options: &DemangleOptions) -> Option<String> {
    if !has_prefix(symbol, &["Z"]) {
        return None;
    }
    let mut name = Bounded::default();
    let parsed = cpp_demangle::Symbol::new(symbol).ok()?;
    parsed.structured_demangle(&mut name, options).ok().map(|()| name.0)
}

#[derive(Default)]
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.0.push_str(more);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mangling_is_read() {
        assert_eq!(demangle("_Z5twicePfi"), "twice(float*, int)");
        assert_eq!(demangle("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
        assert_eq!(demangle("_RNvCs123_5crate4item"), "crate::item");
        assert_eq!(["shade(vf3;f1;", "noise("].map(demangle), ["shade", "noise"]);
    }

    #[test]
    fn short_names_keep_operators() {
        assert_eq!(short_name("_ZNSt6vectorIiSaIiEE5clearEv"), "std::vector<…>::clear");
        assert_eq!(short_name("_ZN3BoxIiElsEi"), "Box<…>::operator<<");
    }

    #[test]
    fn other_names_stay() {
        for name in ["f", "main", "_Z", "_Zebra", "f(int)", ""] {
            assert_eq!(demangle(name), name);
        }
    }
}
