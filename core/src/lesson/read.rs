//! Reads a lesson's file, or gives the first error with its line.
//!
//! Names of views, settings, outputs and functions are left to the [audit](Lesson::audit), so that
//! a stored lesson opens although a release does not know one of them.

use super::directive::{Directive, DirectiveKey};
use super::error::{LessonError, SyntaxError, UnknownName};
use super::markdown::{self, Element};
use super::{Condition, Lesson, Measure, Question, Scene, Step, Task};
use crate::view::panel::Item;
use crate::workspace::{File, Focus, Input, Language};

/// The longest lesson that is read, in bytes.
pub const MAX_BYTES: usize = 256 << 10;
const MAX_STEPS: usize = 64;

/// The language of the code blocks that hold directives.
const DIRECTIVES: &str = "cutaway";

/// Elements, each with its line.
type Elements<'a> = &'a [(u32, Element)];
type ReadError = LessonError<SyntaxError>;

/// Whether a file of this name is a lesson.
pub fn is_file_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("md"))
}

impl Lesson {
    /// Reads a lesson's file.
    pub fn read(text: &str) -> Result<Self, LessonError<SyntaxError>> {
        if text.len() > MAX_BYTES {
            return Err(ReadError::new(1, SyntaxError::TooLong { limit: MAX_BYTES }));
        }
        let elements = markdown::elements(text);
        let [(_, Element::Heading(1, title)), rest @ ..] = &elements[..] else {
            return Err(ReadError::new(1, SyntaxError::NoTitle));
        };
        let (opening, sections) = sections(rest, 2);
        let mut steps: Vec<Step> = Vec::new();
        for (line, title, elements) in sections {
            if steps.len() == MAX_STEPS {
                return Err(ReadError::new(line, SyntaxError::TooManySteps { limit: MAX_STEPS }));
            }
            steps.push(step(line, title, elements, steps.last().map(|last| &last.scene))?);
        }
        if steps.is_empty() {
            return Err(ReadError::new(1, SyntaxError::NoSteps));
        }
        Ok(Self { title: title.clone(), summary: summary(opening)?, steps })
    }
}

/// What comes before the first heading of a level, and each such heading with what follows it.
fn sections(
    elements: Elements<'_>,
    level: usize,
) -> (Elements<'_>, Vec<(u32, &str, Elements<'_>)>) {
    let is_heading =
        |(_, element): &(u32, Element)| matches!(element, Element::Heading(it, _) if *it == level);
    let first = elements.iter().position(is_heading).unwrap_or(elements.len());
    let (opening, rest) = elements.split_at(first);
    let sections = rest.chunk_by(|_, next| !is_heading(next)).filter_map(|section| match section {
        [(line, Element::Heading(_, title)), body @ ..] => Some((*line, title.as_str(), body)),
        _ => None,
    });
    (opening, sections.collect())
}

fn summary(elements: Elements) -> Result<String, ReadError> {
    let paragraph = |(line, element): &(u32, Element)| match element {
        Element::Text(Item::Line(prose) | Item::Aside(prose)) => Ok(prose.plain()),
        _ => Err(ReadError::new(*line, SyntaxError::OutsideStep)),
    };
    Ok(elements.iter().map(paragraph).collect::<Result<Vec<_>, _>>()?.join(" "))
}

fn step(
    line: u32,
    title: &str,
    elements: Elements,
    before: Option<&Scene>,
) -> Result<Step, ReadError> {
    let (opening, sections) = sections(elements, 3);
    let [mut question, mut hint, mut solution] = [None, None, None];
    for (line, title, elements) in sections {
        let slot = match title {
            "Question" if question.is_none() => &mut question,
            "Hint" if hint.is_none() => &mut hint,
            "Solution" if solution.is_none() => &mut solution,
            _ => return Err(ReadError::new(line, SyntaxError::UnexpectedHeading)),
        };
        *slot = Some(HeadingBody::read(line, elements)?);
    }
    let mut own = HeadingBody::read(line, opening)?;
    let mut scene = own.scene(before)?;
    let question = match (question, hint.as_ref().or(solution.as_ref())) {
        (Some(question), _) => Some(question.question(hint, solution, &mut scene)?),
        (None, Some(stray)) => return Err(ReadError::new(stray.line, SyntaxError::NoQuestion)),
        (None, None) => None,
    };
    Ok(Step { title: title.to_owned(), text: own.finish()?, scene, question })
}

/// What is written under one heading. Files and directives are taken out as they are used.
#[derive(Default)]
struct HeadingBody {
    line: u32,
    text: Vec<Item>,
    files: Vec<(u32, Language, File)>,
    directives: Vec<Directive>,
}

impl HeadingBody {
    fn read(line: u32, elements: Elements) -> Result<Self, ReadError> {
        let mut body = Self { line, ..Self::default() };
        for (line, element) in elements {
            match element {
                Element::Text(item) => body.text.push(item.clone()),
                Element::Code(words, code) => body.add_code(*line, words, code)?,
                Element::Heading(..) => {
                    return Err(ReadError::new(*line, SyntaxError::SecondTitle));
                }
            }
        }
        Ok(body)
    }

    /// A code block holds directives, or a file if it has a name, or else text to show.
    fn add_code(&mut self, line: u32, words: &str, code: &str) -> Result<(), ReadError> {
        match words.split_whitespace().collect::<Vec<_>>()[..] {
            [DIRECTIVES] => {
                for (text, line) in code.lines().zip(line + 1..).filter(|it| !it.0.is_empty()) {
                    self.add_directive(line, text).map_err(|cause| ReadError::new(line, cause))?;
                }
            }
            [] | [_] => self.text.push(Item::Listing(code.trim_end().to_owned())),
            [id, name] => {
                let Some(language) = Language::from_id(id) else {
                    let valid = Language::ALL.iter().map(|language| language.id());
                    return Err(ReadError::new(line, UnknownName::new("language", id, valid)));
                };
                self.files.push((line, language, File::new(name, code)));
            }
            _ => return Err(ReadError::new(line, SyntaxError::MalformedFile)),
        }
        Ok(())
    }

    fn add_directive(&mut self, line: u32, text: &str) -> Result<(), SyntaxError> {
        match text.strip_prefix('|') {
            Some(more) => {
                self.directives
                    .last_mut()
                    .ok_or(SyntaxError::NothingToContinue)?
                    .continue_with(more);
            }
            None => self.directives.push(Directive::read(line, text)?),
        }
        Ok(())
    }

    /// New files start a new workspace. Without any, the scene continues from the one `before`.
    fn scene(&mut self, before: Option<&Scene>) -> Result<Scene, ReadError> {
        let (input, focus) = match (self.files.first(), before) {
            (Some(&(_, language, _)), _) => {
                let files = self.files.drain(..).map(|(.., file)| file).collect();
                (Input { files, ..Input::new(language, "", "") }, Focus::default())
            }
            (None, Some(before)) => (before.input.clone(), before.focus.clone()),
            (None, None) => return Err(ReadError::new(self.line, SyntaxError::NoFile)),
        };
        let (at, select, claims, asks_of_loops, directives) = Default::default();
        let mut scene =
            Scene { line: self.line, input, focus, at, select, claims, asks_of_loops, directives };
        for directive in std::mem::take(&mut self.directives) {
            directive.apply(&mut scene).map_err(|cause| ReadError::new(directive.line, cause))?;
            scene.directives.push(directive);
        }
        Ok(scene)
    }

    fn question(
        mut self,
        hint: Option<Self>,
        solution: Option<Self>,
        scene: &mut Scene,
    ) -> Result<Question, ReadError> {
        let task = self.task(scene)?;
        scene.asks_of_loops = task.asks_of_loops();
        let mut written = solution.unwrap_or(Self { line: self.line, ..Self::default() });
        let same = || Scene { claims: Vec::new(), directives: Vec::new(), ..scene.clone() };
        let solution = match &task {
            Task::Click(answer) => Scene { select: Some(answer.clone()), ..same() },
            Task::Predict(_) => same(),
            Task::Change(_) => {
                Scene { asks_of_loops: scene.asks_of_loops, ..written.scene(Some(scene))? }
            }
        };
        if matches!(task, Task::Change(_)) && solution.input == scene.input {
            return Err(ReadError::new(written.line, SyntaxError::NoSolution));
        }
        let (hint, explanation) = (hint.unwrap_or_default().finish()?, written.finish()?);
        Ok(Question { text: self.finish()?, hint, explanation, task, solution })
    }

    fn task(&mut self, scene: &Scene) -> Result<Task, ReadError> {
        let take = |key| self.directives.extract_if(.., |it| it.key == key).collect::<Vec<_>>();
        let [answers, predictions, goals] =
            [DirectiveKey::Answer, DirectiveKey::Predict, DirectiveKey::Goal].map(take);
        match (&answers[..], &predictions[..], &goals[..]) {
            ([], [Directive { line, value, .. }], []) => match Measure::read(*line, value) {
                Ok(measure) if measure.is_on_screen() => {
                    Err(ReadError::new(*line, SyntaxError::PredictionOnScreen))
                }
                read => read.map(Task::Predict).map_err(|cause| ReadError::new(*line, cause)),
            },
            ([answer], [], []) => {
                let query = answer.query(scene);
                query.map(Task::Click).map_err(|cause| ReadError::new(answer.line, cause))
            }
            ([], [], goals @ [_, ..]) => {
                let read = |Directive { line, value, .. }: &Directive| {
                    Condition::read(*line, value).map_err(|cause| ReadError::new(*line, cause))
                };
                goals.iter().map(read).collect::<Result<_, _>>().map(Task::Change)
            }
            _ => Err(ReadError::new(self.line, SyntaxError::NoTask)),
        }
    }

    /// Its text. A file or a directive that is still here is an error.
    fn finish(self) -> Result<Vec<Item>, ReadError> {
        match (self.files.first(), self.directives.first()) {
            (Some((line, ..)), _) => Err(ReadError::new(*line, SyntaxError::MisplacedFile)),
            (_, Some(directive)) => Err(ReadError::new(directive.line, directive.misplaced())),
            (None, None) => Ok(self.text),
        }
    }
}
