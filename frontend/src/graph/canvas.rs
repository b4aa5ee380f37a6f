//! The state of the Graph view, and what the pointer and the keys do to it.

use cutaway_core::layout::Rect;
use cutaway_core::text::Span;
use cutaway_core::view::camera::Camera;
use cutaway_core::view::graph::overlay::{HotEdge, Mark, Shade};
use cutaway_core::view::graph::{Action, Cursor, Curve, Motion, Node, Picture, Scene};
use cutaway_core::view::selection::Selection;
use cutaway_page::Shared;
use cutaway_page::event::{Go, Setting};
use cutaway_page::state::Switch;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent, PointerEvent};

use super::run::select_from_run;
use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::viewport::Lens;

/// How near a wire, in screen pixels, a pointer has to be.
const WIRE_SLACK: f64 = 5.0;
const ARROW_ROOM: i32 = 90;
/// How many jumps can be gone back over.
const TRAIL: usize = 100;

/// A scene that is cheap to share and to compare.
pub type Shown = Shared<Scene>;

#[derive(Clone, Copy)]
pub struct Canvas {
    pub page: Page,
    pub selection: Memo<Selection>,
    /// Whether loops have frames.
    pub frames_loops: Memo<bool>,
    pub lens: Lens,
    pub scene: Memo<Option<Shown>>,
    /// All that is shaded. Of two marks in one place, the later shows.
    pub marks: Memo<Vec<Mark>>,
    pub curves: Memo<Vec<Curve>>,
    pub hot_edges: Memo<Vec<HotEdge>>,
    /// Where the keyboard is: on the selection, unless it has walked on to something unselectable.
    pub cursor: Memo<Option<Cursor>>,
    /// What a click would act on.
    pub hovered: RwSignal<Option<Cursor>>,
    /// The entry of the outline that the pointer is on.
    pub pointed_part: RwSignal<Option<usize>>,
    /// Where each jump started.
    pub trail: RwSignal<Vec<(Camera, Selection)>>,
    /// The fold that was last opened or closed by hand, until its scene arrives.
    pub last_fold: StoredValue<Option<String>>,
    /// Where the cursor was put. That holds while the scene and the selection do.
    pinned: RwSignal<Option<(Shown, Selection, Cursor)>>,
}

impl Canvas {
    pub fn new(Desk { page, lit, pointed_part, .. }: Desk) -> Self {
        let scene = page.select(|state| state.screen.answers.scene.clone());
        let selection = page.select(|state| state.screen.selection);
        let annotations = page.select(|state| state.screen.answers.annotations.clone());
        let inspection = page.select(|state| state.shown_inspection().cloned());
        let echoes =
            Memo::new(move |_| inspection.get().map(|it| it.echoes.clone()).unwrap_or_default());
        let found = page.select_from(|it| &it.matches, |it| it.spans.clone());
        let is_stepping = page.select(|state| state.is_stepping());
        let run_marks = select_from_run(page, |it| it.marks.clone());
        let run_arrows = select_from_run(page, |it| it.arrows.clone());
        let stepped = page.select(|state| state.screen.answers.algorithm.clone());
        let pinned = RwSignal::<Option<(Shown, Selection, Cursor)>>::default();

        let marks = Memo::new(move |_| {
            let shaded =
                |spans: Vec<Span>, shade| spans.into_iter().map(move |it| Mark::new(it, shade));
            let mut marks = Vec::from_iter(shaded(echoes.get(), Shade::Echo));
            if let Some(annotations) = annotations.get() {
                marks.extend(scene.get().unwrap_or_default().with_folded_heat(&annotations.marks));
            }
            // The sign of a remark would read as a row's value.
            if is_stepping.get() {
                marks.retain(|mark| mark.shade != Shade::Remarked);
            }
            marks.extend(run_marks.get());
            if let Some(Some(step)) = stepped.get().as_deref() {
                marks.extend(step.shown.iter().flat_map(|shown| shown.marks.iter().cloned()));
            }
            marks.extend(shaded(found.get(), Shade::Found));
            marks.extend(shaded(selection.get().spans().collect(), Shade::Selected));
            marks.extend(shaded(lit.get(), Shade::Lit));
            marks
        });
        let curves = Memo::new(move |_| match (scene.get(), annotations.get()) {
            (Some(scene), Some(annotations)) => {
                let arrows = [run_arrows.get(), annotations.arrows.clone()].concat();
                scene.route(&arrows, selection.get_untracked().first)
            }
            _ => Vec::new(),
        });
        let hot_edges = page.select_from(|it| &it.annotations, |it| it.hot_edges.clone());
        let cursor = Memo::new(move |_| {
            let (scene, selection) = (scene.get()?, selection.get());
            match pinned.get() {
                Some((on, with, cursor)) if on == scene && with == selection => Some(cursor),
                _ => scene.locate(selection.first?, selection.second),
            }
        });
        let bounds =
            move || scene.get().map_or(Rect::default(), |scene| with_arrow_room(scene.bounds()));
        let lens = Lens::new(Signal::derive(bounds));
        Self {
            selection,
            lens,
            curves,
            hot_edges,
            cursor,
            pinned,
            pointed_part,
            ..Self::still(page, scene, marks)
        }
    }

    /// One that shows a scene with marks, and has no cursor and no arrows.
    pub fn still(page: Page, scene: Memo<Option<Shown>>, marks: Memo<Vec<Mark>>) -> Self {
        let bounds = move || scene.get().map_or(Rect::default(), |scene| scene.bounds());
        Self {
            page,
            selection: Memo::new(|_| Selection::default()),
            frames_loops: page.select(|state| state.settings().is_on(&Switch::LOOPS)),
            lens: Lens::new(Signal::derive(bounds)),
            scene,
            marks,
            curves: Memo::new(|_| Vec::new()),
            hot_edges: Memo::new(|_| Vec::new()),
            cursor: Memo::new(|_| None),
            hovered: RwSignal::default(),
            pointed_part: RwSignal::default(),
            trail: RwSignal::default(),
            last_fold: StoredValue::default(),
            pinned: RwSignal::default(),
        }
    }

    /// Whether the selection was made here, where the user is looking already.
    pub fn made(self, selection: Selection) -> bool {
        self.pinned.with_untracked(|pinned| pinned.as_ref().is_some_and(|it| it.1 == selection))
    }

    pub fn toggle_fold(self, fold: &str) {
        self.last_fold.set_value(Some(fold.to_owned()));
        self.page.send(Setting::Fold(fold.to_owned()));
    }

    /// Selects something that may be far away, so that [`Self::go_back`] can return.
    pub fn jump_to(self, span: Span) {
        self.remember();
        self.pinned.set(None);
        self.select([span].into_iter().collect());
    }

    fn select(self, selection: Selection) {
        self.page.send(Go::Select(selection));
    }

    pub fn go_back(self) {
        let Some((before, selection)) = self.trail.try_update(Vec::pop).flatten() else { return };
        self.select(selection);
        self.lens.steer(|now| Camera { width: now.width, height: now.height, ..before });
    }

    pub fn hover(self, event: &PointerEvent) {
        let is_free = event.buttons() == 0 && !is_on_button(event);
        let under = is_free.then(|| self.under(event)).flatten().map(|under| under.1);
        if under != self.hovered.get_untracked() {
            self.hovered.set(under);
        }
    }

    /// A click selects, and a second click on a wire follows it.
    pub fn click(self, event: &MouseEvent) {
        if is_on_button(event) {
            return;
        }
        let Some((scene, cursor)) = self.under(event) else {
            return self.select(Selection::default());
        };
        let on_same_wire =
            cursor.wire().is_some() && self.cursor.get().and_then(Cursor::wire) == cursor.wire();
        match scene.selection_at(cursor) {
            Some((span, None)) if event.shift_key() => self.page.send(Go::Toggle(span)),
            _ if event.detail() > 1 && !on_same_wire => {}
            _ if on_same_wire => self.follow(&scene, cursor),
            None if cursor.wire().is_none() => self.activate(&scene, cursor),
            Some((span, None))
                if let Some(register) = scene.register_at(cursor, self.lens.point(event)) =>
            {
                self.pin(&scene, cursor, [span, register].into_iter().collect());
            }
            _ => self.rest_on(&scene, cursor),
        }
    }

    /// From afar, a double click goes in to read.
    pub fn double_click(self, event: &MouseEvent) {
        if !is_on_button(event) && self.cursor.get().is_none_or(|cursor| cursor.wire().is_none()) {
            let point = Rect::around([self.lens.point(event)]);
            self.lens
                .steer(|camera| if camera.is_legible() { camera } else { camera.reading(point) });
        }
    }

    pub fn key(self, event: &KeyboardEvent) {
        if is_on_button(event)
            || event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
            || event.default_prevented()
        {
            return;
        }
        let Some(scene) = self.scene.get() else { return };
        match event.key().as_str() {
            "ArrowUp" => self.walk(&scene, Motion::Up),
            "ArrowDown" => self.walk(&scene, Motion::Down),
            "ArrowLeft" => self.walk(&scene, Motion::Left),
            "ArrowRight" => self.walk(&scene, Motion::Right),
            "Home" => self.walk(&scene, Motion::Top),
            "End" => self.walk(&scene, Motion::Bottom),
            "Enter" => {
                self.cursor.get().into_iter().for_each(|cursor| self.activate(&scene, cursor))
            }
            " " => self.fold_here(&scene),
            "Backspace" => self.go_back(),
            "Escape" => self.select(Selection::default()),
            "f" => {
                let focus = self.page.peek(|state| state.focus_switch());
                focus.into_iter().for_each(|switch| self.page.send(Setting::Flip(switch)));
            }
            _ => return,
        }
        event.prevent_default();
    }

    /// What a screen reader says of the cursor.
    pub fn announcement(self) -> Option<String> {
        Some(self.scene.get()?.describe(self.cursor.get()?))
    }

    /// Names what the pointer is on, where that cannot be read: a wire's ends, or a shape.
    pub fn hint(self) -> Option<String> {
        let (scene, cursor) = (self.scene.get()?, self.hovered.get()?);
        match cursor {
            Cursor::Spot(_) if self.lens.camera.get_untracked().is_legible() => None,
            Cursor::Spot(spot) => {
                let Node { title, sign, note, .. } = scene.nodes.get(spot.node)?;
                let words = [&sign.title, if *title == sign.title { note } else { title }];
                Some(
                    Vec::from_iter(words.into_iter().filter(|it| !it.is_empty()).cloned())
                        .join(" · "),
                )
            }
            _ => scene.wires.get(cursor.wire()?).map(|_| scene.describe(cursor)),
        }
    }

    /// What the pointer is on.
    pub fn under(self, event: &MouseEvent) -> Option<(Shown, Cursor)> {
        let scene = self.scene.get_untracked()?;
        let slack = (WIRE_SLACK / self.lens.camera.get_untracked().scale).ceil() as i32;
        let cursor = scene.pick(self.lens.point(event), slack)?;
        Some((scene, cursor))
    }

    fn rest_on(self, scene: &Shown, cursor: Cursor) {
        let chosen = scene
            .selection_at(cursor)
            .map(|(first, second)| Selection { first: Some(first), second });
        self.pin(scene, cursor, chosen.unwrap_or(self.selection.get()));
    }

    fn pin(self, scene: &Shown, cursor: Cursor, selection: Selection) {
        self.pinned.set(Some((scene.clone(), selection, cursor)));
        self.select(selection);
    }

    fn move_to(self, scene: &Shown, cursor: Cursor) {
        self.rest_on(scene, cursor);
        self.lens.steer(|camera| camera.reading(scene.extent(cursor)));
    }

    fn walk(self, scene: &Shown, motion: Motion) {
        let next = match self.cursor.get() {
            Some(cursor) => scene.step(cursor, motion),
            None => scene.start(),
        };
        let Some(next) = next else { return };
        if !self.lens.camera.get().window().overlaps(scene.extent(next)) && next.row().is_none() {
            self.remember();
        }
        self.move_to(scene, next);
    }

    /// Follows a wire or the selection's first arrow, opens a fold, or enters a function.
    fn activate(self, scene: &Shown, cursor: Cursor) {
        let Cursor::Spot(spot) = cursor else { return self.follow(scene, cursor) };
        match scene.action(spot) {
            Action::None => {}
            Action::Toggle(fold) => self.toggle_fold(fold),
            // A second click on the function in the middle shows its blocks.
            Action::Open(index)
                if self.page.peek(|it| {
                    it.screen.function.as_ref().is_some_and(|it| it.index == *index)
                }) =>
            {
                self.page.send(Setting::Picture(Picture::ControlFlow));
            }
            Action::Open(index) => self.page.send(Go::Function(*index)),
            Action::Select(span) => {
                let far = self
                    .curves
                    .with(|all| all.iter().find_map(|it| it.arrow.far_from(Some(*span))));
                far.into_iter().for_each(|far| self.jump_to(far));
            }
        }
    }

    fn follow(self, scene: &Shown, cursor: Cursor) {
        if let Some(end) = scene.far_end(cursor) {
            self.remember();
            self.move_to(scene, end);
        }
    }

    fn fold_here(self, scene: &Scene) {
        if let Some(fold) = self.cursor.get().and_then(|cursor| scene.fold_at(cursor)) {
            self.toggle_fold(fold);
        }
    }

    fn remember(self) {
        let place = (self.lens.camera.get_untracked(), self.selection.get_untracked());
        self.trail.update(|trail| {
            trail.drain(..(trail.len() + 1).saturating_sub(TRAIL));
            trail.push(place);
        });
    }
}

/// Wider on the left, where dependences are drawn.
pub fn with_arrow_room(rect: Rect) -> Rect {
    Rect { x: rect.x - ARROW_ROOM, width: rect.width + ARROW_ROOM, ..rect }
}

/// Buttons in the picture, and the zoom buttons beside it, see to their own events.
pub fn is_on_button(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.closest("button").is_ok_and(|found| found.is_some()))
}
