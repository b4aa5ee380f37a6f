//! From a lesson's file to a [`Lesson`]. A fault is refused with its place, since only the author
//! can mend it.

use super::markdown::{self, Part};
use super::{Condition, Fault, Lesson, Query, Question, Scene, Step, Task};
use crate::view::panel::Item;
use crate::workspace::{File, Focus, Input, Language};

/// The longest lesson that is read, in bytes.
pub const MAX_BYTES: usize = 256 << 10;
const MAX_STEPS: usize = 64;

/// The language of the code blocks that hold settings.
const SETTINGS: &str = "cutaway";
const KEYS: &str = "flags, option, replace, view, output, function, set, at, select, claim, \
    answer and goal";

type Parts<'a> = &'a [(u32, Part)];

/// Whether a file of this name is a lesson.
pub fn is_file_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("md"))
}

impl Lesson {
    /// Reads a lesson's file.
    pub fn read(text: &str) -> Result<Self, Fault> {
        let whole = |message: String| Fault::new(1, message);
        if text.len() > MAX_BYTES {
            return Err(whole(format!("a lesson may have up to {} KB", MAX_BYTES >> 10)));
        }
        let parts = markdown::parts(text);
        let [(_, Part::Heading(1, title)), rest @ ..] = &parts[..] else {
            return Err(whole("a lesson starts with its title, as `# Title`".into()));
        };
        let (opening, sections) = sections(rest, 2);
        let mut steps: Vec<Step> = Vec::new();
        for (line, title, parts) in sections {
            if steps.len() == MAX_STEPS {
                let message = format!("a lesson may have up to {MAX_STEPS} steps");
                return Err(Fault::new(line, message));
            }
            steps.push(step(line, title, parts, steps.last().map(|last| &last.scene))?);
        }
        if steps.is_empty() {
            return Err(whole("a lesson needs a step, which starts with `## Title`".into()));
        }
        Ok(Self { title: title.clone(), summary: summary(opening)?, steps })
    }
}

/// What comes before the first heading of a level, and each such heading with what follows it.
fn sections(parts: Parts<'_>, level: usize) -> (Parts<'_>, Vec<(u32, &str, Parts<'_>)>) {
    let is_heading = |(_, part): &(u32, Part)| matches!(part, Part::Heading(it, _) if *it == level);
    let (opening, rest) = parts.split_at(parts.iter().position(is_heading).unwrap_or(parts.len()));
    let sections = rest.chunk_by(|_, next| !is_heading(next)).filter_map(|section| match section {
        [(line, Part::Heading(_, title)), body @ ..] => Some((*line, title.as_str(), body)),
        _ => None,
    });
    (opening, sections.collect())
}

fn summary(parts: Parts<'_>) -> Result<String, Fault> {
    let paragraph = |(line, part): &(u32, Part)| match part {
        Part::Text(Item::Line(prose) | Item::Aside(prose)) => Ok(prose.plain()),
        _ => Err(Fault::new(*line, "this belongs in a step, which starts with `## Title`")),
    };
    Ok(parts.iter().map(paragraph).collect::<Result<Vec<_>, _>>()?.join(" "))
}

fn step(line: u32, title: &str, parts: Parts<'_>, before: Option<&Scene>) -> Result<Step, Fault> {
    let (opening, sections) = sections(parts, 3);
    let [mut question, mut hint, mut solution] = [None, None, None];
    for (line, title, parts) in sections {
        let slot = match title {
            "Question" => Some(&mut question),
            "Hint" => Some(&mut hint),
            "Solution" => Some(&mut solution),
            _ => None,
        };
        let wrong = "a step may have one each of `### Question`, `### Hint` and `### Solution`";
        let slot = slot.filter(|slot| slot.is_none()).ok_or(Fault::new(line, wrong))?;
        *slot = Some(Section::read(line, parts)?);
    }
    let mut own = Section::read(line, opening)?;
    let scene = own.scene(before)?;
    let question = match (question, hint.as_ref().or(solution.as_ref())) {
        (Some(question), _) => Some(question.question(hint, solution, &scene)?),
        (None, Some(stray)) => {
            return Err(Fault::new(stray.line, "this step has no `### Question`"));
        }
        (None, None) => None,
    };
    Ok(Step { title: title.to_owned(), text: own.finish()?, scene, question })
}

/// What is written under one heading. Files and settings are taken out as they are used.
#[derive(Default)]
struct Section {
    line: u32,
    text: Vec<Item>,
    files: Vec<(u32, Language, File)>,
    settings: Vec<Setting>,
}

/// A line `key: value`.
struct Setting {
    line: u32,
    key: String,
    value: String,
}

impl Section {
    fn read(line: u32, parts: Parts<'_>) -> Result<Self, Fault> {
        let mut section = Self { line, ..Self::default() };
        for (line, part) in parts {
            match part {
                Part::Text(item) => section.text.push(item.clone()),
                Part::Code(words, code) => section.add_code(*line, words, code)?,
                Part::Heading(..) => {
                    let wrong = "a lesson has one title; a step starts with `## Title`";
                    return Err(Fault::new(*line, wrong));
                }
            }
        }
        Ok(section)
    }

    /// A code block is settings, or a file if it has a name, or else only something to read.
    fn add_code(&mut self, line: u32, words: &str, code: &str) -> Result<(), Fault> {
        match words.split_whitespace().collect::<Vec<_>>()[..] {
            [SETTINGS] => {
                for (text, line) in code.lines().zip(line + 1..).filter(|it| !it.0.is_empty()) {
                    let wrong = || Fault::new(line, "a setting is written `key: value`");
                    let (key, value) = text.split_once(':').ok_or_else(wrong)?;
                    let (key, value) = (key.trim().to_owned(), value.trim().to_owned());
                    self.settings.push(Setting { line, key, value });
                }
            }
            [] | [_] => self.text.push(Item::Listing(code.trim_end().to_owned())),
            [id, name] => {
                let language = Language::try_from(id.to_owned());
                let language = language.map_err(|why| Fault::new(line, why))?;
                self.files.push((line, language, File::new(name, code)));
            }
            _ => return Err(Fault::new(line, "a file starts with its language and name")),
        }
        Ok(())
    }

    /// New files start afresh. Without any, the scene goes on from the one `before`.
    fn scene(&mut self, before: Option<&Scene>) -> Result<Scene, Fault> {
        let (input, focus) = match (self.files.first(), before) {
            (Some(&(_, language, _)), _) => {
                let files = self.files.drain(..).map(|(.., file)| file).collect();
                (Input { files, ..Input::new(language, "", "") }, Focus::default())
            }
            (None, Some(before)) => (before.input.clone(), before.focus.clone()),
            (None, None) => {
                let wrong = "the first step needs a file: a code block that opens as ```c a.c";
                return Err(Fault::new(self.line, wrong));
            }
        };
        let (at, select, claims) = Default::default();
        let mut scene = Scene { line: self.line, input, focus, at, select, claims };
        for setting in self.settings.extract_if(.., |it| !matches!(&*it.key, "answer" | "goal")) {
            setting.apply(&mut scene).map_err(|why| Fault::new(setting.line, why))?;
        }
        Ok(scene)
    }

    fn question(
        mut self,
        hint: Option<Self>,
        solution: Option<Self>,
        scene: &Scene,
    ) -> Result<Question, Fault> {
        let task = self.task(scene)?;
        let mut written = solution.unwrap_or(Self { line: self.line, ..Self::default() });
        let solution = match &task {
            Task::Click(answer) => {
                Scene { select: Some(answer.clone()), claims: Vec::new(), ..scene.clone() }
            }
            Task::Change(_) => written.scene(Some(scene))?,
        };
        if matches!(task, Task::Change(_)) && solution.input == scene.input {
            let wrong = "a goal needs a `### Solution` that changes the code or the flags";
            return Err(Fault::new(written.line, wrong));
        }
        let (hint, explanation) = (hint.unwrap_or_default().finish()?, written.finish()?);
        Ok(Question { text: self.finish()?, hint, explanation, task, solution })
    }

    fn task(&mut self, scene: &Scene) -> Result<Task, Fault> {
        let mut take =
            |key: &str| self.settings.extract_if(.., |it| it.key == key).collect::<Vec<_>>();
        match (&take("answer")[..], &take("goal")[..]) {
            ([answer], []) => {
                answer.query(scene).map(Task::Click).map_err(|why| Fault::new(answer.line, why))
            }
            ([], goals @ [_, ..]) => {
                let goal = |it: &Setting| {
                    Condition::read(it.line, &it.value).map_err(|why| Fault::new(it.line, why))
                };
                goals.iter().map(goal).collect::<Result<_, _>>().map(Task::Change)
            }
            _ => Err(Fault::new(self.line, "a question has one `answer`, or else `goal`s")),
        }
    }

    /// Its text, once all else has found its use.
    fn finish(self) -> Result<Vec<Item>, Fault> {
        match (self.files.first(), self.settings.first()) {
            (Some((line, ..)), _) => Err(Fault::new(*line, "a file has no use here")),
            (_, Some(Setting { line, key, .. })) => {
                Err(Fault::new(*line, format!("`{key}` has no use under this heading")))
            }
            (None, None) => Ok(self.text),
        }
    }
}

impl Setting {
    fn apply(&self, scene: &mut Scene) -> Result<(), String> {
        let value = self.value.clone();
        let pair = || {
            let (name, rest) = self.value.split_once(' ').unwrap_or((&self.value, ""));
            (name.to_owned(), rest.trim().to_owned())
        };
        let set = |all: &mut std::collections::BTreeMap<String, String>| {
            all.extend([pair()]);
            all.retain(|_, value| !value.is_empty());
        };
        match &*self.key {
            "flags" => scene.input.flags = value,
            "option" => set(&mut scene.input.options),
            "replace" => replace(&mut scene.input.files, &value)?,
            "view" => scene.focus.view = value,
            "output" => scene.focus.text = Some(value),
            "function" => scene.focus.function = Some(value),
            "set" => set(&mut scene.focus.settings),
            "at" => scene.at = Some(value),
            "select" => scene.select = Some(self.query(scene)?),
            "claim" => scene.claims.push(Condition::read(self.line, &value)?),
            other => return Err(format!("there is no setting `{other}`, only {KEYS}")),
        }
        Ok(())
    }

    fn query(&self, scene: &Scene) -> Result<Query, String> {
        let query = Query::read(self.line, &self.value)?;
        match query.finds_passes() && scene.at.is_none() {
            true => Err("a query about passes needs an `at` before it, such as `at: start`".into()),
            false => Ok(query),
        }
    }
}

/// `"old" "new"`, in which `\n` is a line break.
fn replace(files: &mut [File], value: &str) -> Result<(), String> {
    let words = shlex::split(value).unwrap_or_default();
    let [old, new] = &words.iter().map(|word| word.replace("\\n", "\n")).collect::<Vec<_>>()[..]
    else {
        return Err("`replace` takes the old text and the new, each in quotes".into());
    };
    let found = files.iter_mut().find(|file| file.text.contains(old));
    let file = found.ok_or_else(|| format!("no file has `{old}`"))?;
    file.text = file.text.replacen(old, new, 1);
    Ok(())
}
