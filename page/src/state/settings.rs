//! The views' options. Links hold them as strings, and this is where they get their types.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use cutaway_core::analysis::alias::{Analysis, Switches};
use cutaway_core::formats::spirv::disassemble::Naming;
use cutaway_core::overlays::OverlaySwitch;
use cutaway_core::session::what_if;
use cutaway_core::settings as key;
use cutaway_core::text::Span;
use cutaway_core::view::driver::{Fold, Level, Pick};
use cutaway_core::view::graph::{Options, Picture, toggle_fold};
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{Question, Subject, View};

use super::{Position, State};

const ON: &str = "on";
const OFF: &str = "off";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub(super) BTreeMap<String, String>);

/// An option that is on or off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    key: Cow<'static, str>,
    starts_on: bool,
}

impl Switch {
    pub const LOOPS: Self = Self::new(key::GRAPH_LOOPS, true);
    pub const FOCUS: Self = Self::new(key::GRAPH_FOCUS, false);
    pub const DATA_FOCUS: Self = Self::new(key::GRAPH_DATA_FOCUS, true);
    pub const DETAILS: Self = Self::new(key::GRAPH_DETAILS, false);
    pub const WHOLE_BLOCKS: Self = Self::new(key::GRAPH_WHOLE_BLOCKS, false);
    pub const FOLDED_LOOPS: Self = Self::new(key::GRAPH_FOLDED_LOOPS, false);
    pub const OVERVIEW: Self = Self::new(key::GRAPH_OVERVIEW, true);
    pub const INTERPRETER: Self = Self::new(key::INTERPRETER_ON, false);
    pub const ALGORITHM_VALUES: Self = Self::new(key::ALGORITHM_VALUES, false);
    pub const MACHINE_PASSES: Self = Self::new(key::PASSES_MACHINE, false);
    pub const COMPARE_TEXT: Self = Self::new(key::COMPARE_TEXT, false);
    pub const COMPARE_ASSEMBLY: Self = Self::new(key::COMPARE_ASSEMBLY, false);
    pub const ASSEMBLY_GRAPH: Self = Self::new(key::ASSEMBLY_GRAPH, false);
    pub const ASSEMBLY_IR: Self = Self::new(key::ASSEMBLY_IR, true);
    pub const WHOLE_ASSEMBLY: Self = Self::new(key::ASSEMBLY_WHOLE, false);
    pub const PROJECT_LOOPS: Self = Self::new(key::LOOPS_PROJECT, false);
    pub const INTEL: Self = Self::new(key::ASSEMBLY_INTEL, false);
    /// The whole output of the driver's selected action lies over the picture.
    pub const ACTION_OUTPUT: Self = Self::new(key::DRIVER_OUTPUT, false);

    pub(super) const fn loops_by_heat(starts_on: bool) -> Self {
        Self::new(key::LOOPS_BY_HEAT, starts_on)
    }

    const fn new(key: &'static str, starts_on: bool) -> Self {
        Self { key: Cow::Borrowed(key), starts_on }
    }
}

impl From<&OverlaySwitch> for Switch {
    fn from(overlay: &OverlaySwitch) -> Self {
        Self { key: overlay.setting.clone().into(), starts_on: overlay.starts_on }
    }
}

impl Settings {
    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// Without a value, the option goes back to its default.
    pub(crate) fn set(&mut self, key: &str, value: Option<impl ToString>) {
        match value {
            Some(value) => self.0.insert(key.to_owned(), value.to_string()),
            None => self.0.remove(key),
        };
    }

    pub(crate) fn unset(&mut self, key: &str) {
        self.0.remove(key);
    }

    /// A position at the last step stays there when an edit or a pass adds steps.
    pub(crate) fn set_step(&mut self, key: &str, step: u32, last: u32) {
        match step {
            0 => self.unset(key),
            _ if step >= last => self.set(key, Some(key::LAST_STEP)),
            _ => self.set(key, Some(step)),
        }
    }

    pub fn is_on(&self, switch: &Switch) -> bool {
        self.get(&switch.key).map_or(switch.starts_on, |value| value == ON)
    }

    pub(crate) fn turn(&mut self, switch: &Switch, on: bool) {
        self.set(&switch.key, (on != switch.starts_on).then_some(if on { ON } else { OFF }));
    }

    /// Each option that has been turned on or off.
    pub(crate) fn switches(&self) -> BTreeMap<String, bool> {
        let switches = self.0.iter().filter(|(_, value)| [ON, OFF].contains(&value.as_str()));
        switches.map(|(key, value)| (key.clone(), value == ON)).collect()
    }

    pub fn aliasing(&self) -> Switches {
        let is_off = |&analysis: &Analysis| self.get(&key::alias(analysis)).is_some();
        Switches::without(Analysis::ALL.into_iter().filter(is_off))
    }

    pub(crate) fn flip_alias(&mut self, analysis: Analysis) {
        self.set(&key::alias(analysis), self.aliasing().uses(analysis).then_some(OFF));
    }

    pub(super) fn picture(&self) -> Picture {
        self.get(key::GRAPH_PICTURE).and_then(Picture::named).unwrap_or_default()
    }

    /// What the user has selected in the assembly that was made of the module.
    pub(crate) fn instruction(&self) -> Selection {
        let span = |word: &str| {
            let (start, end) = word.split_once('-')?;
            Some(Span { start: start.parse().ok()?, end: end.parse().ok()? })
        };
        self.get(key::ASSEMBLY_SELECTION).unwrap_or_default().split(' ').filter_map(span).collect()
    }

    pub(crate) fn select_instruction(&mut self, selection: Selection) {
        let words = Vec::from_iter(selection.spans().map(|it| format!("{}-{}", it.start, it.end)));
        self.set(key::ASSEMBLY_SELECTION, Some(words.join(" ")).filter(|words| !words.is_empty()));
    }

    /// Leaves it to the selection in the IR to say which instruction is selected.
    pub(crate) fn forget_instruction(&mut self) {
        self.unset(key::ASSEMBLY_SELECTION);
    }

    /// How ids are written, unless they are left as they came.
    pub fn naming(&self) -> Option<Naming> {
        Naming::from_id(self.get(Naming::SETTING)?)
    }

    /// The history of "What if" edits.
    pub(crate) fn edits(&self) -> Option<&str> {
        self.get(what_if::SETTING)
    }

    /// The row of the Loops view. The report may not have it.
    pub(crate) fn selected_loop(&self) -> Option<Subject> {
        let subject = Subject::named(self.get(key::LOOPS_SELECTED)?)?;
        (subject.question() == Some(Question::Loop)).then_some(subject)
    }

    pub(crate) fn select_loop(&mut self, subject: Option<&Subject>) {
        self.set(key::LOOPS_SELECTED, subject);
    }

    /// The id of the processor that the user has chosen for estimates.
    pub fn cpu(&self) -> Option<&str> {
        self.get(key::COST_CPU)
    }

    /// Side B's flags, unless they are A's.
    pub fn flags_of_b(&self) -> Option<&str> {
        self.get(key::COMPARE_FLAGS)
    }

    /// The id of side B's compiler, unless it is A's.
    pub fn compiler_of_b(&self) -> Option<&str> {
        self.get(key::COMPARE_COMPILER)
    }

    /// The program's arguments, as they were typed.
    pub fn arguments(&self) -> &str {
        self.get(key::RUN_ARGUMENTS).unwrap_or_default()
    }

    pub fn stdin(&self) -> &str {
        self.get(key::RUN_STDIN).unwrap_or_default()
    }

    pub(crate) fn pipeline_line(&self) -> Option<usize> {
        self.get(key::COMPARE_LINE)?.parse().ok()
    }

    /// Which of a database's or a log's command lines is drawn.
    pub fn driver_entry(&self) -> usize {
        self.get(key::DRIVER_ENTRY).and_then(|entry| entry.parse().ok()).unwrap_or(0)
    }

    pub fn driver_b(&self) -> Option<&str> {
        self.get(key::DRIVER_COMPARE)
    }

    pub(crate) fn driver_pick(&self) -> Option<Pick> {
        self.get(Pick::SETTING)?.parse().ok()
    }

    pub(crate) fn driver_level(&self) -> Level {
        if self.get(key::DRIVER_LEVEL).is_some() { Level::Jobs } else { Level::Actions }
    }

    pub(crate) fn set_driver_level(&mut self, level: Level) {
        self.set(key::DRIVER_LEVEL, (level == Level::Jobs).then_some("jobs"));
    }

    pub(crate) fn driver_fold(&self) -> Option<Fold> {
        let parts = self.get(key::DRIVER_FOLD)?;
        Some(Fold { inputs: parts.contains("inputs"), devices: parts.contains("devices") })
    }

    pub(crate) fn set_driver_fold(&mut self, Fold { inputs, devices }: Fold) {
        let parts = [inputs.then_some("inputs"), devices.then_some("devices")];
        self.set(key::DRIVER_FOLD, Some(Vec::from_iter(parts.into_iter().flatten()).join(",")));
    }
}

impl State {
    /// The switch that narrows the current picture to the selection's neighbourhood.
    pub fn focus_switch(&self) -> Option<Switch> {
        match self.picture() {
            Picture::ControlFlow => Some(Switch::FOCUS),
            Picture::DataFlow => Some(Switch::DATA_FOCUS),
            _ => None,
        }
    }

    /// How the graph is drawn, with this selected in it.
    pub(crate) fn graph_options(&self, selection: Selection) -> Options {
        let settings = self.settings();
        let is_focused = self.focus_switch().is_some_and(|switch| settings.is_on(&switch));
        Options {
            picture: self.picture(),
            details: settings.is_on(&Switch::DETAILS),
            values: self.view() == View::Graph && settings.steps_through_run(),
            whole_blocks: settings.is_on(&Switch::WHOLE_BLOCKS),
            folded_loops: settings.is_on(&Switch::FOLDED_LOOPS),
            outline: true,
            overview: settings.is_on(&Switch::OVERVIEW),
            toggled: self.document.position.toggled_folds(),
            around: selection.first.filter(|_| is_focused),
        }
    }
}

impl Position {
    /// Writes out that large functions start folded. In a link, that is not the default.
    pub(crate) fn prepare_for_link(&mut self) {
        if self.settings.is_on(&Switch::OVERVIEW) {
            self.settings.set(key::GRAPH_OVERVIEW, Some(ON));
        }
    }

    /// A link to a function that does not ask for an overview was made of the whole function.
    pub(crate) fn read_from_link(&mut self) {
        let is_on = self.settings.get(key::GRAPH_OVERVIEW).map(|value| value == ON);
        self.settings.turn(&Switch::OVERVIEW, is_on.unwrap_or(self.function.is_none()));
    }

    pub(crate) fn toggle_fold(&mut self, fold: String) {
        let mut toggled = self.toggled_folds();
        toggle_fold(&mut toggled, fold);
        let names = Some(Vec::from_iter(toggled).join("\n")).filter(|names| !names.is_empty());
        self.settings.set(&self.folds_key(), names);
    }

    pub(crate) fn reset_folds(&mut self) {
        self.settings.unset(&self.folds_key());
    }

    fn toggled_folds(&self) -> BTreeSet<String> {
        let names = self.settings.get(&self.folds_key()).unwrap_or_default();
        names.lines().map(str::to_owned).collect()
    }

    /// Each function has its own folds.
    fn folds_key(&self) -> String {
        key::folds(self.function.as_deref().unwrap_or_default())
    }
}
