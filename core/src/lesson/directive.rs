//! The lines of a `cutaway` code block, and what each does to a scene.

use std::collections::BTreeMap;

use super::error::{SyntaxError, UnknownName};
use super::{Condition, Query, Scene};
use crate::workspace::File;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DirectiveKey {
    Flags,
    Option,
    Replace,
    View,
    Output,
    Function,
    Set,
    At,
    Select,
    Claim,
    Answer,
    Goal,
    Predict,
}

const KEYS: [(DirectiveKey, &str); 13] = [
    (DirectiveKey::Flags, "flags"),
    (DirectiveKey::Option, "option"),
    (DirectiveKey::Replace, "replace"),
    (DirectiveKey::View, "view"),
    (DirectiveKey::Output, "output"),
    (DirectiveKey::Function, "function"),
    (DirectiveKey::Set, "set"),
    (DirectiveKey::At, "at"),
    (DirectiveKey::Select, "select"),
    (DirectiveKey::Claim, "claim"),
    (DirectiveKey::Answer, "answer"),
    (DirectiveKey::Goal, "goal"),
    (DirectiveKey::Predict, "predict"),
];

/// A line `key: value`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Directive {
    pub line: u32,
    pub key: DirectiveKey,
    pub value: String,
}

impl Directive {
    pub fn read(line: u32, text: &str) -> Result<Self, SyntaxError> {
        let (name, value) = text.split_once(':').ok_or(SyntaxError::MalformedDirective)?;
        let Some(&(key, _)) = KEYS.iter().find(|(_, known)| *known == name.trim()) else {
            return Err(UnknownName::new("directive", name.trim(), KEYS.map(|it| it.1)).into());
        };
        Ok(Self { line, key, value: value.trim().to_owned() })
    }

    /// Adds a line to its value.
    pub fn continue_with(&mut self, text: &str) {
        self.value.extend(["\n", text.strip_prefix(' ').unwrap_or(text)]);
    }

    /// The error for a directive under a heading that has no use for it.
    pub fn misplaced(&self) -> SyntaxError {
        let key = KEYS.iter().find(|(key, _)| *key == self.key).map_or("", |(_, name)| name);
        SyntaxError::MisplacedDirective { key }
    }

    /// The first word of its value, and the rest: what `option` and `set` take.
    pub fn name_and_value(&self) -> (&str, &str) {
        let end = self.value.find([' ', '\t', '\n']).unwrap_or(self.value.len());
        let (name, value) = self.value.split_at(end);
        (name, value.trim_start_matches([' ', '\t']))
    }

    /// An empty value goes back to the default.
    pub fn apply(&self, scene: &mut Scene) -> Result<(), SyntaxError> {
        let value = self.value.clone();
        match self.key {
            DirectiveKey::Flags => scene.input.flags = value,
            DirectiveKey::Option => self.set(&mut scene.input.options),
            DirectiveKey::Replace => replace(&mut scene.input.files, &value)?,
            DirectiveKey::View => scene.focus.view = value,
            DirectiveKey::Output => scene.focus.text = (!value.is_empty()).then_some(value),
            DirectiveKey::Function => scene.focus.function = (!value.is_empty()).then_some(value),
            DirectiveKey::Set => self.set(&mut scene.focus.settings),
            DirectiveKey::At => scene.at = Some(value),
            DirectiveKey::Select => scene.select = Some(self.query(scene)?),
            DirectiveKey::Claim => scene.claims.push(Condition::read(self.line, &value)?),
            DirectiveKey::Answer | DirectiveKey::Goal | DirectiveKey::Predict => {
                return Err(self.misplaced());
            }
        }
        Ok(())
    }

    /// Its value, as a query about `scene`.
    pub fn query(&self, scene: &Scene) -> Result<Query, SyntaxError> {
        let query = Query::read(self.line, &self.value)?;
        if query.finds_passes() && scene.at.is_none() {
            return Err(SyntaxError::PassQueryWithoutAt);
        }
        Ok(query)
    }

    fn set(&self, map: &mut BTreeMap<String, String>) {
        match self.name_and_value() {
            (name, "") => map.remove(name),
            (name, value) => map.insert(name.to_owned(), value.to_owned()),
        };
    }
}

/// Applies `"old" "new"`, in which `\n` is a line break.
fn replace(files: &mut [File], value: &str) -> Result<(), SyntaxError> {
    let words = shlex::split(value).unwrap_or_default();
    let words: Vec<_> = words.iter().map(|word| word.replace("\\n", "\n")).collect();
    let [old, new] = &words[..] else { return Err(SyntaxError::MalformedReplace) };
    let Some(file) = files.iter_mut().find(|file| file.text.contains(old)) else {
        return Err(SyntaxError::NothingToReplace { old: old.clone() });
    };
    file.text = file.text.replacen(old, new, 1);
    Ok(())
}
