//! Demangles symbols.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::fmt;

use cpp_demangle::DemangleOptions;
use msvc_demangler::DemangleFlags;
use rustc_hash::FxHashMap;

/// A few bytes of a mangled name can stand for gigabytes. Past this, the symbol is shown as it is.
const LONGEST: usize = 4096;
/// How many short names are kept.
const REMEMBERED: usize = 1024;

/// A symbol of Rust, C++ or glslang, demangled; any other, as it is.
pub fn demangle(symbol: &str) -> Cow<'_, str> {
    let cpp = || demangle_cpp(symbol, &DemangleOptions::new());
    let name =
        demangle_rust(symbol).or_else(cpp).or_else(|| demangle_msvc(symbol, DemangleFlags::llvm()));
    name.map_or_else(|| without_signature(symbol).into(), Cow::Owned)
}

/// A symbol demangled, without its parameters and generic arguments: `std::vector<…>::clear`.
pub fn short_name(symbol: &str) -> Cow<'_, str> {
    // A function of C++ names the same few symbols in many rows, and is drawn again and again.
    thread_local!(static RECENT: RefCell<FxHashMap<String, String>> = RefCell::default());
    RECENT.with_borrow_mut(|recent| {
        if let Some(name) = recent.get(symbol) {
            return name.clone().into();
        }
        let cpp = || demangle_cpp(symbol, &DemangleOptions::new().no_params().no_return_type());
        let msvc = || demangle_msvc(symbol, DemangleFlags::NAME_ONLY);
        let Some(name) = demangle_rust(symbol).or_else(cpp).or_else(msvc) else {
            return without_signature(symbol).into();
        };
        if recent.len() == REMEMBERED {
            recent.clear();
        }
        recent.entry(symbol.to_owned()).or_insert(without_generics(&name)).clone().into()
    })
}

/// IR with the [`short_name`] of each symbol that follows an `@`. A function's static variable
/// loses the function's name.
pub fn with_short_names(text: &str) -> String {
    let mut pieces = text.split('@');
    let mut short = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (symbol, rest) =
            piece.split_at(piece.find(|it| !is_in_symbol(it)).unwrap_or(piece.len()));
        let name = short_name(symbol);
        short.extend(["@", name.rsplit_once(")::").map_or(&*name, |(_, local)| local), rest]);
    }
    short
}

/// Demangles the symbols of one module. The names that the libraries fail on may be in comments at
/// its end, where the server puts what `llvm-cxxfilt` makes of them.
pub struct Demangler<'a> {
    text: &'a str,
    supplied: OnceCell<FxHashMap<&'a str, &'a str>>,
}

impl<'a> Demangler<'a> {
    const MARK: &'static str = " llvm-cxxfilt: ";

    /// For the module with this text.
    pub fn of(text: &'a str) -> Self {
        Self { text, supplied: OnceCell::new() }
    }

    /// The line that supplies a name, as a comment that starts with `mark`, if the name is of use.
    pub fn comment(mark: &str, symbol: &str, name: &str) -> Option<String> {
        (name != symbol && name.len() <= LONGEST)
            .then(|| format!("{mark}{}{symbol} is {name}\n", Self::MARK))
    }

    /// A symbol's name, if it is mangled and can be read.
    pub fn demangled(&self, symbol: &str) -> Option<String> {
        match demangle(symbol) {
            Cow::Owned(name) => Some(name),
            Cow::Borrowed(_) => self.supplied(symbol).map(str::to_owned),
        }
    }

    /// Like [`demangle`].
    pub fn label(&self, symbol: &str) -> String {
        self.demangled(symbol).unwrap_or_else(|| without_signature(symbol).to_owned())
    }

    /// Like [`short_name`].
    pub fn short_name(&self, symbol: &str) -> String {
        match short_name(symbol) {
            Cow::Owned(name) => name,
            Cow::Borrowed(same) => {
                self.supplied(symbol).map_or_else(|| same.to_owned(), without_types)
            }
        }
    }

    /// Puts a short name in place of each symbol of a text that the libraries fail on.
    pub fn supply(&self, text: &mut String) {
        if !text.contains("_Z") {
            return;
        }
        let named = |piece: &str| {
            // A dot may be part of a symbol, start a block's suffix, or end a sentence.
            let whole = piece.trim_end_matches(|it| !is_in_symbol(it));
            let mut ends =
                [whole.len()].into_iter().chain(whole.rmatch_indices('.').map(|it| it.0));
            let found = ends.find_map(|end| Some((self.supplied(&whole[..end])?, &piece[end..])));
            found.map_or_else(|| piece.to_owned(), |(name, rest)| without_types(name) + rest)
        };
        *text = text.split_inclusive(|it| !is_in_symbol(it)).map(named).collect();
    }

    fn supplied(&self, symbol: &str) -> Option<&'a str> {
        if !has_prefix(symbol, &["Z"]) {
            return None;
        }
        let pair = |line: &'a str| line.split_once(Self::MARK)?.1.split_once(" is ");
        let read = || self.text.trim_end().lines().rev().map_while(pair).collect();
        self.supplied.get_or_init(read).get(symbol).copied()
    }
}

/// Whether the Itanium ABI's symbols can have a character.
pub fn is_in_symbol(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.$".contains(character)
}

/// `twice<…>`, from `int twice<int>(int)`.
fn without_types(name: &str) -> String {
    let name =
        without_generics(name).replace("(anonymous namespace)", "(anonymous\u{a0}namespace)");
    let mut depth = 0;
    let closes_list = |&(_, mark): &(usize, &str)| {
        depth += if mark == ")" { 1 } else { -1 };
        depth == 0
    };
    let parameters = name.rmatch_indices(['(', ')']).find(closes_list);
    let name = &name[..parameters.map_or(name.len(), |(at, _)| at)];
    let own = name.find("operator").into_iter().chain(name.find('(')).min().unwrap_or(name.len());
    name[name[..own].rfind(' ').map_or(0, |at| at + 1)..].replace('\u{a0}', " ")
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

/// The library has no limits of its own. Each digit may repeat all that has been read so far, so
/// their counts bound the name's length.
fn demangle_msvc(symbol: &str, flags: DemangleFlags) -> Option<String> {
    if !symbol.starts_with('?') || symbol.len() > LONGEST / 4 {
        return None;
    }
    let repeats =
        symbol.split(['@', 'Z']).map(|piece| piece.bytes().filter(u8::is_ascii_digit).count());
    let growth = repeats.fold(1, |growth: usize, digits| growth.saturating_mul(1 + digits));
    if growth > 1 << 16 {
        return None;
    }
    msvc_demangler::demangle(symbol, flags).ok().filter(|name| name.len() <= LONGEST)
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
    fn microsoft_names_are_read_within_bounds() {
        let area = "?area@Box@geo@@QEBAHXZ";
        assert_eq!(demangle(area), "public: int __cdecl geo::Box::area(void) const");
        assert_eq!(short_name(area), "geo::Box::area");
        let levels: String =
            (0..9).map(|level| format!("P6AX{}@Z", level.to_string().repeat(20))).collect();
        let bomb = format!("?f@@YAXPAH{levels}@Z");
        assert_eq!(demangle(&bomb), bomb);
    }

    #[test]
    fn supplied_names_fill_the_gaps() {
        let (symbol, name) =
            ("_Zunknown", "Pair<int> (anonymous namespace)::twice<int>(void (*)(int))");
        let text = format!("ret\n{}", Demangler::comment("#", symbol, name).unwrap());
        let demangler = Demangler::of(&text);
        assert_eq!(demangler.label(symbol), name);
        assert_eq!(demangler.short_name(symbol), "(anonymous namespace)::twice<…>");
        assert_eq!(["_Z1fv", "_Zother"].map(|it| demangler.label(it)), ["f()", "_Zother"]);
        let mut words = "'_Zunknown' is in _Zunknown.exit, not _Zother.".to_owned();
        demangler.supply(&mut words);
        let short = demangler.short_name(symbol);
        assert_eq!(words, format!("'{short}' is in {short}.exit, not _Zother."));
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
