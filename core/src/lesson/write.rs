//! Writes a workspace as the next step of a lesson, with no directive that it can do without.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::evaluator::Evaluator;
use super::query::Selectable;
use super::{Lesson, Query, Scene};
use crate::passes::Stop;
use crate::session::{Request, Session};
use crate::settings;
use crate::view::selection::Target;
use crate::workspace::{Encoding, File, Focus, Input, Language, View, Workspace};

/// The title of a lesson that starts with an added step.
const UNTITLED: &str = "# Untitled lesson";

/// Asks for a lesson's text with one more step, which shows a workspace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AddStep {
    /// The text so far. It may be blank, or have errors.
    pub text: String,
    /// The workspace's document.
    pub workspace: String,
}

/// Why a workspace cannot be a step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum WriteError {
    #[error("`{name}` is binary, and a lesson holds only text")]
    BinaryFile { name: String },
    #[error("a lesson's file cannot be called `{name}`")]
    FileName { name: String },
    #[error("a lesson cannot name this place of the timeline")]
    Place,
}

impl Request for AddStep {
    /// The new text and the line of the step's heading, or else why there is none, as a phrase.
    type Reply = Result<(String, u32), String>;

    fn answer(self, _: &mut Session) -> Self::Reply {
        let workspace = Workspace::from_json(&self.workspace).map_err(|it| it.to_string())?;
        add_step(&self.text, &workspace).map_err(|it| it.to_string())
    }
}

fn add_step(text: &str, workspace: &Workspace) -> Result<(String, u32), WriteError> {
    let text = Some(text.trim_end()).filter(|it| !it.is_empty()).unwrap_or(UNTITLED);
    let steps = Lesson::read(text).map(|lesson| lesson.steps).unwrap_or_default();
    let heading = format!("{text}\n\n## Step {}\n", steps.len() + 1);
    let input = &workspace.input;
    let blank = Input { files: input.files.clone(), ..Input::new(input.language, "", "") };
    let files: Result<String, _> = input.files.iter().map(|it| file(input.language, it)).collect();
    let anew =
        heading.clone() + &files? + &block(&directives(&blank, &Focus::default(), workspace)?);

    let mut shortest = anew.clone();
    if let Some(Scene { input: before, focus, .. }) = steps.last().map(|step| &step.scene) {
        let replacements = before.files.iter().zip(&input.files).filter_map(replacement);
        let lines = Vec::from_iter(replacements.chain(directives(before, focus, workspace)?));
        let continued = heading + &block(&lines);
        // The files may differ in a way that `replace` cannot say.
        let last_input = |text| Some(Lesson::read(text).ok()?.steps.pop()?.scene.input);
        if continued.len() < anew.len() && last_input(&continued) == last_input(&anew) {
            shortest = continued;
        }
    }
    Ok((shortest, text.lines().count() as u32 + 2))
}

fn fenced(words: &str, text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    let ending = if text.ends_with('\n') || text.is_empty() { "" } else { "\n" };
    format!("\n{fence}{words}\n{text}{ending}{fence}\n")
}

fn file(language: Language, File { name, text, encoding }: &File) -> Result<String, WriteError> {
    if *encoding != Encoding::Utf8 {
        return Err(WriteError::BinaryFile { name: name.clone() });
    }
    if name.is_empty() || name.contains(|it: char| it.is_whitespace() || it == '`') {
        return Err(WriteError::FileName { name: name.clone() });
    }
    Ok(fenced(&format!("{} {name}", language.id()), text.trim_start_matches('\u{feff}')))
}

fn block(directives: &[String]) -> String {
    if directives.is_empty() { String::new() } else { fenced("cutaway", &directives.join("\n")) }
}

/// A value of several lines continues after a `|`.
fn directive(key: &str, value: &str) -> String {
    let text = format!("{key}: {value}").replace('\n', "\n| ");
    Vec::from_iter(text.lines().map(str::trim_end)).join("\n")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

/// The directive that changes the lines in which two versions of a file differ.
fn replacement((old, new): (&File, &File)) -> Option<String> {
    let [old, new] = [old, new].map(|it| Vec::from_iter(it.text.lines().map(str::trim_end)));
    if old == new {
        return None;
    }
    // It keeps a line on each side, since there has to be something to replace.
    let most = old.len().min(new.len()).checked_sub(1)?;
    let head = old.iter().zip(&new).take(most).take_while(|(a, b)| a == b).count();
    let ends = old.iter().rev().zip(new.iter().rev()).take(most - head);
    let tail = ends.take_while(|(a, b)| a == b).count();
    let [old, new] = [old, new].map(|lines| quoted(&lines[head..lines.len() - tail].join("\n")));
    Some(format!("replace: {old} {new}"))
}

/// The directives that lead from an input and a focus to a workspace, apart from its files.
fn directives(input: &Input, focus: &Focus, to: &Workspace) -> Result<Vec<String>, WriteError> {
    let compilation = to.compilation.as_ref();
    let mut lines = Vec::new();
    if input.flags.trim() != to.input.flags.trim() {
        lines.push(directive("flags", to.input.flags.trim()));
    }
    lines.extend(differences("option", &input.options, &to.input.options));

    let usual = if to.input.language == Language::Command { View::Driver } else { View::Graph };
    let [old, new] = [focus, &to.focus].map(|it| View::from_id(&it.view).unwrap_or(usual));
    lines.extend((old != new).then(|| directive("view", new.id())));

    let output = |name: Option<&str>| Some(&compilation?.shown(name)?.name);
    let mut inherited = focus.clone();
    let shown = output(to.focus.text.as_deref());
    if focus.text.as_ref().or(output(None)) != shown {
        inherited.text = shown.filter(|_| shown != output(None)).cloned();
        lines.push(directive("output", inherited.text.as_deref().unwrap_or_default()));
    }

    let mut evaluator = Evaluator::new(&to.input, compilation, &to.focus);
    let function = evaluator.function_name();
    let unnamed = Focus { function: None, ..inherited };
    let first = Evaluator::new(&to.input, compilation, &unnamed).function_name();
    if focus.function.as_ref().or(first.as_ref()) != function.as_ref() {
        let named = function.as_deref().filter(|_| function != first);
        lines.push(directive("function", named.unwrap_or_default()));
    }
    lines.extend(differences("set", &focus.settings, &lasting(&to.focus, function.as_deref())));

    if let Some(stop) = to.focus.settings.get(Stop::SETTING).and_then(|stop| Stop::read(stop)) {
        lines.push(directive("at", &evaluator.place_name(stop).ok_or(WriteError::Place)?));
    }
    let selected = to.focus.selection.first();
    let target = selected.and_then(|&span| evaluator.context()?.state.target(span));
    let query = target.and_then(|target| query_for(&mut evaluator, target));
    lines.extend(query.map(|query| directive("select", &query)));
    Ok(lines)
}

fn differences(
    key: &str,
    old: &BTreeMap<String, String>,
    new: &BTreeMap<String, String>,
) -> Vec<String> {
    let removed = old.keys().filter(|name| !new.contains_key(*name)).map(|it| directive(key, it));
    let changed = new.iter().filter(|&(name, value)| old.get(name) != Some(value));
    removed.chain(changed.map(|(name, value)| directive(key, &format!("{name} {value}")))).collect()
}

/// The settings of a focus that a step has to state, where `function` is on screen.
fn lasting(focus: &Focus, function: Option<&str>) -> BTreeMap<String, String> {
    let is_running = settings::is_on(&focus.settings, settings::INTERPRETER_ON);
    let has_algorithm = settings::algorithm(&focus.settings).is_some();
    let is_needed = |key: &str, value: &str| match key {
        Stop::SETTING | settings::LESSON_CONCEALED | settings::LESSON_PREDICTION => false,
        settings::INTERPRETER_FUNCTION => is_running && Some(value) != function,
        _ if key.starts_with("interpreter.") => is_running,
        _ if key.starts_with("algorithm.") => has_algorithm,
        _ => !value.is_empty() && settings::values(key).is_some_and(|it| it.contains(value)),
    };
    let mut settings = focus.settings.clone();
    settings.retain(|key, value| is_needed(key, value));
    settings
}

/// A short query that finds `target` first. It counts only where no name tells it from the others.
fn query_for(evaluator: &mut Evaluator, target: Target) -> Option<String> {
    let context = evaluator.context()?;
    let word =
        |text: &str| match text.contains(|it: char| !it.is_alphanumeric() && !"._-".contains(it)) {
            true => quoted(text),
            false => text.to_owned(),
        };
    let (kind, named) = match target {
        Target::Block(block) => {
            ("block".to_owned(), Some(format!("block {}", word(context.block_name(block)))))
        }
        Target::Op(op) => {
            let code = &context.state.function.code;
            let kind = format!("op {}", word(code.ir.op_name(op)));
            let result = code.ir.result(op).map(|it| quoted(&format!("{} =", code.value_name(it))));
            (kind.clone(), result.map(|result| format!("{kind} | with {result}")))
        }
    };
    let mut place = |text: &str| {
        let found = Query::read(0, text).ok()?.find(evaluator);
        found.iter().position(|&it| it == Selectable::Code(target))
    };
    let number = place(&kind)? + 1;
    let plain = target.op().map(|_| kind.clone());
    let mut candidates = plain.into_iter().chain(named).chain([format!("{kind} | last")]);
    Some(candidates.find(|it| place(it) == Some(0)).unwrap_or(format!("{kind} | nth {number}")))
}
