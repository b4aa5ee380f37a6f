//! Symbols as their programmers wrote them.

use std::borrow::Cow;
use std::fmt;

/// A few bytes of a mangled name can stand for gigabytes. Past this, the symbol is shown as it is.
const LONGEST: usize = 4096;

/// A Rust or C++ symbol, demangled; any other, as it is.
pub fn demangle(symbol: &str) -> Cow<'_, str> {
    demangle_rust(symbol).or_else(|| demangle_cpp(symbol)).map_or(symbol.into(), Cow::Owned)
}

fn demangle_rust(symbol: &str) -> Option<String> {
    let mut name = Bounded::default();
    let parsed = rustc_demangle::try_demangle(symbol).ok()?;
    fmt::write(&mut name, format_args!("{parsed:#}")).ok().map(|()| name.0)
}

fn demangle_cpp(symbol: &str) -> Option<String> {
    // Without the prefix, a C function called `f` would be read as the type `float`.
    if !symbol.starts_with("_Z") && !symbol.starts_with("__Z") {
        return None;
    }
    let mut name = Bounded::default();
    let parsed = cpp_demangle::Symbol::new(symbol).ok()?;
    parsed.structured_demangle(&mut name, &Default::default()).ok().map(|()| name.0)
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
    }

    #[test]
    fn other_names_stay() {
        for name in ["f", "main", "_Z", "_Zoo", ""] {
            assert_eq!(demangle(name), name);
        }
    }
}
