//! A workspace while it is being worked on.

use cutaway_core::heat::Profile;
use cutaway_core::passes::Stop;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{
    Compilation, Extra, File, Focus, Input, Language, Output, OutputKind, ToolReport, View,
    Workspace,
};
use serde::{Deserialize, Serialize};

use super::{LessonInProgress, Missing, Outcome, Settings};
use crate::shared::Shared;

#[derive(Clone)]
pub struct Document {
    pub input: Shared<Input>,
    pub position: Position,
    pub freshness: Freshness,
    /// The latest compile, which is of the present input only while [`Freshness::is_settled`].
    pub compilation: Option<Shared<Compilation>>,
    /// The latest compile that gave something to draw.
    pub drawable: Option<Drawable>,
    /// The outputs that views have asked for since, newest first, or why they were not made.
    pub(crate) extras: Vec<(Extra, Result<Shared<Output>, String>)>,
    /// An extra of the present input that has come before its compile.
    pub(crate) early_extra: Option<(Extra, Shared<Output>)>,
    /// The tools' reports that came with a link.
    pub(crate) reports: Vec<ToolReport>,
    /// The profile that came with one.
    pub(crate) profile: Option<Shared<Profile>>,
    pub provenance: Provenance,
    /// Whether compiles may read the headers of `cutaway open`.
    pub reads_local_files: bool,
    pub lesson: Option<LessonInProgress>,
    /// How the user had set up the other languages.
    pub(crate) setups: Vec<Setup>,
    /// Whether all of it can be had again: it is an example, a link, or a copy of a draft.
    pub(crate) is_pristine: bool,
}

/// What is looked at.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    pub view: Option<View>,
    /// The name of the output that is shown; without one, the first IR.
    pub output: Option<String>,
    /// The function's symbol.
    pub function: Option<String>,
    /// Where on the function's timeline, unless at its end.
    pub stop: Option<Stop>,
    /// Spans of the text at that stop.
    pub selection: Selection,
    pub settings: Settings,
}

/// How the latest compile stands to the input.
#[derive(Clone, Debug, PartialEq)]
pub enum Freshness {
    Fresh,
    /// A compile is wanted.
    Compiling(Pause),
    /// The compiler rejected the input.
    Failed,
    /// No compiler ran, for this reason.
    Refused(String),
}

/// How long a compile waits for the next key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    None,
    /// Hardly at all. It is for the user's own machine, where a wasted compile costs nobody else.
    Key,
    /// Until the typing has stopped.
    Typing,
}

impl Pause {
    pub const fn milliseconds(self) -> u32 {
        match self {
            Self::None => 0,
            Self::Key => 20,
            Self::Typing => 250,
        }
    }
}

#[derive(Clone)]
pub struct Drawable {
    pub compilation: Shared<Compilation>,
    /// What was compiled. A draft of the first release does not say.
    pub input: Option<Shared<Input>>,
}

/// Where the outputs on screen come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Provenance {
    /// This site: its server's compiler, or an example's recorded outputs.
    #[default]
    Here,
    /// A link whose outputs this server once made.
    Stored,
    /// A link or a file that anyone could have written.
    Foreign,
}

/// An input without its text, as it was when the user left its language.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    pub file_name: String,
    pub input: Input,
}

impl Freshness {
    /// Whether the latest compile is of the present input.
    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Fresh | Self::Failed)
    }

    pub fn is_compiling(&self) -> bool {
        matches!(self, Self::Compiling(_))
    }
}

impl From<Focus> for Position {
    fn from(Focus { view, text, function, selection, mut settings }: Focus) -> Self {
        Self {
            view: View::from_id(&view),
            output: text,
            function,
            stop: settings.remove(Stop::SETTING).and_then(|stop| Stop::read(&stop)),
            selection: selection.into_iter().collect(),
            settings: Settings(settings),
        }
    }
}

impl Position {
    pub fn to_focus(&self) -> Focus {
        let mut settings = self.settings.0.clone();
        settings.extend(self.stop.map(|stop| (Stop::SETTING.to_owned(), stop.to_string())));
        Focus {
            view: self.view.map_or("", View::id).to_owned(),
            text: self.output.clone(),
            function: self.function.clone(),
            selection: self.selection.spans().collect(),
            settings,
        }
    }
}

impl Default for Document {
    fn default() -> Self {
        Self::new(Workspace::new(Input::new(Language::C, "", "")), Provenance::Here)
    }
}

impl Document {
    pub fn new(workspace: Workspace, provenance: Provenance) -> Self {
        let Workspace { mut input, compilation, focus, lesson, reports, profile } = workspace;
        if input.files.is_empty() {
            input.files = Input::new(input.language, "", "").files;
        }
        let mut document = Self {
            input: input.into(),
            position: focus.into(),
            freshness: Freshness::Fresh,
            compilation: None,
            drawable: None,
            extras: Vec::new(),
            early_extra: None,
            reports,
            profile: profile.map(Shared::from),
            provenance,
            reads_local_files: false,
            lesson: lesson.map(LessonInProgress::new),
            setups: Vec::new(),
            is_pristine: true,
        };
        match compilation {
            Some(mut compilation) => {
                let extras = compilation.take_extras().into_iter();
                if compilation.outputs.is_empty() && !document.input.needs_compiler() {
                    // It only says who made the extras of IR that is read as it is written.
                    document.compilation = Some(compilation.into());
                } else {
                    document.accept(compilation.into());
                }
                let entry = |output: Output| Some((Extra::named(&output.name)?, Ok(output.into())));
                document.extras = extras.filter_map(entry).collect();
            }
            None => document.invalidate(Pause::None),
        }
        document.provenance = provenance;
        document
    }

    /// The workspace, with these extras, and with outputs only if they are of the present input.
    pub(crate) fn to_workspace(&self, extras: impl Fn(&Extra, &Output) -> bool) -> Workspace {
        let mut compilation = self.settled_compilation().cloned();
        if let Some(compilation) = compilation.as_mut().filter(|_| !self.is_stale()) {
            let made =
                self.extras.iter().filter_map(|(extra, made)| Some((extra, made.as_ref().ok()?)));
            let chosen = made.filter(|(extra, output)| extras(extra, output));
            let mut outputs = Vec::from_iter(chosen.map(|(_, output)| Output::clone(output)));
            outputs.sort_by(|a, b| a.name.cmp(&b.name));
            compilation.outputs.extend(outputs);
        }
        compilation.take_if(|it| it.outputs.is_empty() && !self.input.needs_compiler());
        Workspace {
            input: Input::clone(&self.input),
            compilation,
            focus: self.position.to_focus(),
            lesson: self.lesson.as_ref().map(|lesson| (*lesson.open).clone()),
            reports: self.reports.clone(),
            profile: self.profile.as_deref().cloned(),
        }
    }

    /// Notes that the outputs are no longer of the input. A compile starts after `pause`.
    pub(crate) fn invalidate(&mut self, pause: Pause) {
        self.early_extra = None;
        if self.input.needs_compiler() {
            self.freshness = Freshness::Compiling(pause);
        } else {
            (self.compilation, self.drawable) = (None, None);
            (self.freshness, self.provenance) = (Freshness::Fresh, Provenance::Here);
            self.extras.clear();
        }
    }

    /// Takes a compile of the present input, which this site made.
    pub(crate) fn accept(&mut self, compilation: Shared<Compilation>) {
        let early = self.early_extra.take();
        if compilation.succeeded || compilation.outputs_of(OutputKind::Ir).next().is_some() {
            let keeps_side_a = self.has_only_side_b_changed(&compilation);
            self.extras.retain(|(extra, _)| keeps_side_a && extra.variant.is_none());
            self.extras.splice(..0, early.map(|(extra, output)| (extra, Ok(output))));
            let input = Some(self.input.clone());
            self.drawable = Some(Drawable { compilation: compilation.clone(), input });
            self.provenance = Provenance::Here;
        }
        self.freshness = if compilation.succeeded { Freshness::Fresh } else { Freshness::Failed };
        self.compilation = Some(compilation);
    }

    /// Whether the files of side B have changed since this site's last compile, and nothing else has.
    fn has_only_side_b_changed(&self, next: &Compilation) -> bool {
        let Some(Drawable { compilation, input: Some(drawn) }) = &self.drawable else {
            return false;
        };
        let [mut old, mut new] = [drawn, &self.input].map(|input| Input::clone(input));
        self.provenance == Provenance::Here
            && old.take_variants() != new.take_variants()
            && old == new
            && (&compilation.compiler, &compilation.outputs) == (&next.compiler, &next.outputs)
    }

    /// The latest compile, if it is of the present input.
    pub fn settled_compilation(&self) -> Option<&Compilation> {
        self.compilation.as_deref().filter(|_| self.freshness.is_settled())
    }

    /// The compile that the picture is of.
    pub fn drawn_compilation(&self) -> Option<&Compilation> {
        self.drawable.as_ref().map(|drawable| &*drawable.compilation)
    }

    /// Whether that compile is of an earlier input than the present one.
    pub fn is_stale(&self) -> bool {
        self.drawable.as_ref().is_some_and(|drawable| {
            !self.freshness.is_settled() || self.compilation.as_ref() != Some(&drawable.compilation)
        })
    }

    /// The IR output that is looked at, if a compiler made it.
    pub fn output(&self) -> Option<&Output> {
        self.drawn_compilation()?.shown(self.position.output.as_deref())
    }

    pub fn extra(&self, wanted: &Extra) -> Outcome<Shared<Output>> {
        match (self.extras.iter().find(|(extra, _)| extra == wanted), &self.freshness) {
            (Some((_, made)), _) => made.clone().map_err(Missing::Failed),
            (None, Freshness::Fresh | Freshness::Compiling(_)) => Err(Missing::Pending),
            (None, Freshness::Failed) => Err("the source does not compile".into()),
            (None, Freshness::Refused(reason)) => Err(Missing::Failed(reason.clone())),
        }
    }

    /// The source. There is always one.
    pub fn first_file(&self) -> &File {
        &self.input.files[0]
    }

    /// The file in the editor.
    pub fn edited_file(&self) -> &File {
        let named =
            self.position.settings.get(File::SETTING).and_then(|name| self.input.file(name));
        named.unwrap_or(self.first_file())
    }
}
