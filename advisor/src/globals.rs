//! What a module of LLVM IR says outside its functions' bodies, one line for each thing.

use rustc_hash::FxHashMap;

pub struct Globals<'a> {
    /// The line of each variable, function, attribute group and list of functions, by its name
    /// with its sigil and without quotes.
    lines: FxHashMap<(char, &'a str), &'a str>,
    /// The symbols of the variables, in the module's order.
    pub variables: Vec<&'a str>,
}

impl<'a> Globals<'a> {
    pub fn read(module: &'a str) -> Self {
        let (mut lines, mut variables) = (FxHashMap::default(), Vec::new());
        for line in module.lines() {
            let Some((first, rest)) = line.split_once(' ') else { continue };
            if line.starts_with('@') || first == "define" || first == "declare" {
                let Some(symbol) = symbols_in(line).next() else { continue };
                lines.insert(('@', symbol), line);
                variables.extend(line.starts_with('@').then_some(symbol));
            } else if first == "attributes" {
                lines.extend(rest.split(['#', ' ']).nth(1).map(|group| (('#', group), line)));
            } else if first.starts_with('!') && rest.starts_with("= !{ptr @") {
                lines.insert(('!', &first[1..]), line);
            }
        }
        Self { lines, variables }
    }

    fn line(&self, sigil: char, name: &str) -> &'a str {
        self.lines.get(&(sigil, name)).copied().unwrap_or_default()
    }

    /// The words of a function's header and of its attribute group.
    fn words(&self, symbol: &str) -> impl Iterator<Item = &'a str> {
        let header = self.line('@', symbol);
        let group = header.split(' ').rev().find_map(|word| word.strip_prefix('#'));
        header.split(' ').chain(group.map_or("", |it| self.line('#', it)).split(' '))
    }

    /// Whether a global has a linkage or an attribute, such as `internal` or `cold`.
    pub fn has(&self, symbol: &str, keyword: &str) -> bool {
        self.words(symbol).any(|word| word == keyword)
    }

    /// The processor features that a function is compiled for.
    pub fn features(&self, symbol: &str) -> Vec<&'a str> {
        let list = self.words(symbol).find_map(|it| it.strip_prefix("\"target-features\"="));
        let all = list.unwrap_or_default().trim_matches('"').split(',');
        all.filter_map(|feature| feature.strip_prefix('+')).collect()
    }

    /// The text of a constant string, up to its first escape.
    pub fn string(&self, symbol: &str) -> Option<&'a str> {
        self.line('@', symbol).split_once(" c\"")?.1.split(['\\', '"']).next()
    }

    /// The functions whose addresses a variable starts with.
    pub fn functions_in(&self, variable: &str) -> impl Iterator<Item = &'a str> {
        let held = symbols_in(self.line('@', variable)).skip(1);
        held.filter(|symbol| self.line('@', symbol).starts_with("de"))
    }

    /// The functions that the `!callees` of a call lists.
    pub fn callees(&self, call: &str) -> Vec<&'a str> {
        let list = call.split_once("!callees !").and_then(|it| it.1.split(',').next());
        symbols_in(list.map_or("", |it| self.line('!', it.trim()))).collect()
    }
}

/// The global names in some IR, without their sigils and quotes.
pub fn symbols_in(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        // A quote within a string is escaped, so each one opens or closes a string.
        while let Some(string) = rest[rest.find(['@', '"'])?..].strip_prefix('"') {
            rest = string.split_once('"')?.1;
        }
        let name = rest.split_once('@')?.1;
        let is_end = |it: char| !it.is_ascii_alphanumeric() && !"-$._".contains(it);
        let symbol;
        (symbol, rest) = match name.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => name.split_at(name.find(is_end).unwrap_or(name.len())),
        };
        Some(symbol)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_holds_the_functions_that_it_names() {
        let globals = Globals::read(
            "@t = constant <{ [2 x i8], ptr, ptr }> <{ [2 x i8] c\"@g\", ptr @\"a b\", ptr @t }>\n\
             declare void @g()\n\
             define internal void @\"a b\"() #1 {\n\
             attributes #1 = { cold \"target-features\"=\"+avx,-fma\" }",
        );
        assert_eq!(Vec::from_iter(globals.functions_in("t")), ["a b"]);
        assert!(globals.has("a b", "cold") && !globals.has("g", "cold"));
        assert_eq!(globals.features("a b"), ["avx"]);
    }
}
