//! Finds which modules of a crate name which others.
//!
//! Every path counts, in a `use`, in code or among a macro's arguments, and is followed through
//! re-exports and globs. Code that is only compiled for tests or documentation is left out. A
//! method call names no module, so it is not seen.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMacro, ItemMod, ItemUse, Macro, UseTree};

/// The segments of a path. A module's path starts at the crate's root, without `crate`.
type Segments = Vec<String>;

/// For each `(from, to)` among the children of one module, the files in which `from` names `to`.
pub type Imports = BTreeMap<(String, String), BTreeSet<String>>;

#[derive(Default)]
pub struct Crate {
    modules: BTreeMap<Segments, Module>,
}

/// The paths that are written in one module.
#[derive(Default)]
struct Module {
    file: String,
    paths: BTreeSet<Segments>,
    /// The names that its `use` declarations bind.
    bindings: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    exported_macros: Vec<String>,
    children: Vec<ItemMod>,
}

impl Crate {
    /// Reads the library in a `src` folder, or else the program.
    pub fn read(source: &Path) -> Self {
        let (mut this, file) = (Self::default(), existing(source, ["lib.rs", "main.rs"]));
        this.add(source, Vec::new(), file, &parse(&source.join(file)));
        this
    }

    fn add(&mut self, source: &Path, path: Segments, file: &str, items: &[Item]) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        items.iter().for_each(|item| module.visit_item(item));
        let children = std::mem::take(&mut module.children);
        let macros = std::mem::take(&mut module.exported_macros);
        self.modules.insert(path.clone(), module);
        for name in macros {
            let home = [vec!["crate".to_owned()], path.clone(), vec![name.clone()]].concat();
            self.modules.entry(Vec::new()).or_default().bindings.insert(name, home);
        }
        for child in children {
            let path = [path.clone(), vec![child.ident.to_string()]].concat();
            if let Some((_, items)) = &child.content {
                self.add(source, path, file, items);
            } else {
                let stem = path.join("/");
                let file = existing(source, [format!("{stem}.rs"), format!("{stem}/mod.rs")]);
                self.add(source, path, &file, &parse(&source.join(&file)));
            }
        }
    }

    pub fn top_level_modules(&self) -> BTreeSet<&str> {
        self.modules.keys().filter_map(|path| path.first()).map(String::as_str).collect()
    }

    /// The imports between the children of `parent`, each with all that is nested in it.
    pub fn imports_within(&self, parent: &[&str]) -> Imports {
        let child = |path: &[String]| {
            let (start, rest) = path.split_at_checked(parent.len())?;
            if start == parent { rest.first().cloned() } else { None }
        };
        let mut imports = Imports::new();
        for (home, module) in &self.modules {
            let Some(from) = child(home) else { continue };
            for path in &module.paths {
                let mut resolver =
                    Resolver { modules: &self.modules, named: Vec::new(), pending: Vec::new() };
                resolver.resolve(home, path);
                for to in resolver.named.iter().filter_map(|it| child(it)).filter(|to| *to != from)
                {
                    imports.entry((from.clone(), to)).or_default().insert(module.file.clone());
                }
            }
        }
        imports
    }
}

fn existing<Name: AsRef<str>>(folder: &Path, [first, second]: [Name; 2]) -> Name {
    if folder.join(first.as_ref()).exists() { first } else { second }
}

fn parse(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|it| panic!("{}: {it}", file.display()));
    syn::parse_file(&text).unwrap_or_else(|it| panic!("{}: {it}", file.display())).items
}

/// Follows one path.
struct Resolver<'a> {
    modules: &'a BTreeMap<Segments, Module>,
    /// The modules that the path goes through by name.
    named: Vec<Segments>,
    /// The lookups that are under way, so that globs which import each other end.
    pending: Vec<(Segments, String)>,
}

impl Resolver<'_> {
    /// The module that `path` names when it is written in `home`, if it names one of the crate.
    fn resolve(&mut self, home: &Segments, path: &[String]) -> Option<Segments> {
        let mut module = home.clone();
        for segment in path {
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                name => module = self.look_up(&module, name)?,
            }
        }
        Some(module)
    }

    fn look_up(&mut self, home: &Segments, name: &str) -> Option<Segments> {
        let child = [home.clone(), vec![name.to_owned()]].concat();
        if self.modules.contains_key(&child) {
            self.named.push(child.clone());
            return Some(child);
        }
        let lookup = (home.clone(), name.to_owned());
        if self.pending.contains(&lookup) {
            return None;
        }
        self.pending.push(lookup);
        let module = &self.modules[home];
        let found = match module.bindings.get(name) {
            Some(path) => self.resolve(home, path),
            None => module.globs.iter().find_map(|glob| {
                // A module that is only searched is not one that the path goes through.
                let named = self.named.len();
                let source = self.resolve(home, glob);
                self.named.truncate(named);
                self.look_up(&source?, name)
            }),
        };
        self.pending.pop();
        found
    }
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (path, binding) = match tree {
            UseTree::Path(path) => return self.add_use(&extended(&path.ident), &path.tree),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.add_use(prefix, it));
            }
            UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                (prefix.to_vec(), None)
            }
            UseTree::Name(it) if it.ident == "self" => (prefix.to_vec(), prefix.last().cloned()),
            UseTree::Name(it) => (extended(&it.ident), Some(it.ident.to_string())),
            UseTree::Rename(it) => (extended(&it.ident), Some(it.rename.to_string())),
        };
        self.bindings.extend(binding.map(|name| (name, path.clone())));
        self.paths.insert(path);
    }

    /// Adds a path from code. A single lower-case word there is taken for a local variable.
    fn add_path(&mut self, path: Segments) {
        if path.len() > 1 || path.iter().any(|name| name.starts_with(char::is_uppercase)) {
            self.paths.insert(path);
        }
    }

    /// Adds each run of names with `::` between them.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Segments::new(), 0);
        for token in tokens {
            if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 || !matches!(token, TokenTree::Ident(_)) {
                self.add_path(std::mem::take(&mut path));
            }
            colons = 0;
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
        }
        self.add_path(path);
    }
}

impl<'ast> Visit<'ast> for Module {
    fn visit_item(&mut self, item: &'ast Item) {
        let attributes = match item {
            Item::Fn(item) => &item.attrs[..],
            Item::Impl(item) => &item.attrs,
            Item::Mod(item) => &item.attrs,
            Item::Use(item) => &item.attrs,
            _ => &[],
        };
        if !attributes.iter().any(is_for_tests_or_docs) {
            visit::visit_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, child: &'ast ItemMod) {
        self.children.push(child.clone());
    }

    fn visit_item_use(&mut self, item: &'ast ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_item_macro(&mut self, item: &'ast ItemMacro) {
        if item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export")) {
            self.exported_macros.extend(item.ident.as_ref().map(ToString::to_string));
        }
        visit::visit_item_macro(self, item);
    }

    fn visit_macro(&mut self, call: &'ast Macro) {
        self.add_tokens(call.tokens.clone());
        visit::visit_macro(self, call);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        self.add_path(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

fn is_for_tests_or_docs(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg")
        && attribute.parse_args::<syn::Ident>().is_ok_and(|it| it == "test" || it == "doc")
}
