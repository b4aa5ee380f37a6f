//! Carries out the page's effects, and lets a test choose when each reply comes.

use std::collections::BTreeMap;

use cutaway_core::session::Session;
use cutaway_core::text::Span;
use cutaway_core::view::graph::Action;

use super::server;
use crate::event::{AuthoringEvent, Edit, Go, ShareEvent};
use crate::protocol::Request;
use crate::state::{Opening, Response, ShareStep, Site, Visit, Way};
use crate::{Effect, Event, State, update};

pub const ADDRESS: &str = "https://example.org/";

pub struct Browser {
    pub state: State,
    /// The effects that have not been answered, oldest first. Those that the page has withdrawn stay
    /// here, as if their replies were already on their way.
    pub pending: Vec<Effect>,
    /// Each draft's text, and whether it is pristine.
    pub drafts: BTreeMap<String, (String, bool)>,
    /// The history's entries, each with its address.
    pub entries: Vec<(Option<String>, String)>,
    current: usize,
    latest: Option<String>,
    lesson_draft: String,
    session: Session,
    has_server: bool,
}

impl Browser {
    /// A fresh profile, once it shows an address.
    pub fn open(address: &str) -> Self {
        Self::new(address, true)
    }

    pub fn open_without_server(address: &str) -> Self {
        Self::new(address, false)
    }

    fn new(address: &str, has_server: bool) -> Self {
        let mut browser = Self {
            state: State::new(Site::default()),
            pending: Vec::new(),
            drafts: BTreeMap::new(),
            entries: vec![(None, address.into())],
            current: 0,
            latest: None,
            lesson_draft: String::new(),
            session: Session::default(),
            has_server,
        };
        browser.start(1);
        browser
    }

    pub fn reload(&mut self) {
        self.send(Event::SaveDue);
        self.start((self.drafts.len() as u64 + 1) << 32);
    }

    fn start(&mut self, seed: u64) {
        self.state = State::new(Site { address: ADDRESS.into(), seed, ..Site::default() });
        (self.pending, self.session) = Default::default();
        self.travel(0);
        self.send(AuthoringEvent::Stored(self.lesson_draft.clone()));
        self.settle();
    }

    /// Goes Back or Forward, as far as there are entries.
    pub fn travel(&mut self, steps: isize) {
        self.current = self.current.saturating_add_signed(steps).min(self.entries.len() - 1);
        let (entry, address) = self.entries[self.current].clone();
        self.send(Opening::Visit(Visit { address, entry, latest: self.latest.clone() }));
    }

    pub fn send(&mut self, event: impl Into<Event>) {
        for effect in update(&mut self.state, event.into()) {
            match effect {
                Effect::SaveDraft { key, text, is_pristine } => {
                    self.drafts.insert(key, (text, is_pristine));
                }
                Effect::DeleteDraft(key) => _ = self.drafts.remove(&key),
                Effect::PushEntry { entry, address } => {
                    let address = address.unwrap_or(self.entries[self.current].1.clone());
                    self.current += 1;
                    self.entries.splice(self.current.., [(Some(entry), address)]);
                }
                Effect::ReplaceEntry(entry) => self.entries[self.current].0 = Some(entry),
                Effect::StoreLatest(entry) => self.latest = Some(entry),
                Effect::StoreLessonDraft(text) => self.lesson_draft = text,
                Effect::StopWorker => {
                    self.session = Session::default();
                    self.pending.retain(|effect| !matches!(effect, Effect::Ask(..)));
                }
                Effect::Abort(_) | Effect::CopyLink(_) | Effect::MergeProgress { .. } => {}
                effect => self.pending.push(effect),
            }
        }
    }

    /// Answers the pending effect at this place.
    pub fn answer(&mut self, place: usize) {
        let event = match self.pending.remove(place) {
            Effect::Send(ticket, _) if !self.has_server => {
                Event::Responded(ticket, Response::default())
            }
            Effect::Send(ticket, request) => Event::Responded(ticket, server::respond(&request)),
            Effect::Ask(ticket, request) => {
                let reply = through_postcard::<Request>(&request).answer(&mut self.session);
                Event::Answered(ticket, Ok(through_postcard(&reply)))
            }
            Effect::LoadDraft(ticket, key) => {
                Event::DraftLoaded(ticket, self.drafts.get(&key).map(|draft| draft.0.clone()))
            }
            Effect::ScheduleSave(_) => Event::SaveDue,
            other => panic!("the simulation does not have {other:?}"),
        };
        self.send(event);
    }

    /// Makes the worker crash on the request that it is at.
    pub fn crash(&mut self) {
        let place = self.pending.iter().position(|it| matches!(it, Effect::Ask(..))).unwrap();
        let Effect::Ask(ticket, _) = self.pending.remove(place) else { unreachable!() };
        self.session = Session::default();
        self.send(Event::Answered(ticket, Err("staged".into())));
    }

    /// Answers all in order, but for those that `is_held`.
    pub fn settle_except(&mut self, is_held: impl Fn(&Effect) -> bool) {
        for _ in 0..200 {
            let Some(place) = self.pending.iter().position(|it| !is_held(it)) else { return };
            self.answer(place);
        }
        panic!("the page keeps asking: {:?}", self.pending);
    }

    pub fn settle(&mut self) {
        self.settle_except(|_| false);
        assert!(!self.state.is_busy(), "the page waits, and has asked for nothing");
    }

    pub fn type_text(&mut self, text: &str) {
        self.send(Edit::Typed { text: text.into(), pasted: None });
    }

    pub fn paste(&mut self, text: &str) {
        self.send(Edit::Typed { text: text.into(), pasted: Some(text.into()) });
    }

    pub fn click_line(&mut self, line: u32) {
        self.send(Go::Caret { line, column: 1 });
        self.settle();
    }

    pub fn link(&mut self) -> String {
        self.send(ShareEvent::Opened);
        self.send(ShareEvent::Make(Way::SelfContained));
        self.settle();
        let ShareStep::Made { text, .. } = self.state.share.clone().unwrap().step else { panic!() };
        self.send(ShareEvent::Closed);
        text
    }

    /// The symbol of the function on screen.
    pub fn function(&self) -> Option<&str> {
        Some(&self.state.screen.function.as_ref()?.name)
    }

    /// The spans of the graph's rows.
    pub fn rows(&self) -> Vec<Span> {
        let nodes = self.state.screen.answers.scene.iter().flat_map(|scene| &scene.nodes);
        let span =
            |action: &Action| if let Action::Select(span) = action { Some(*span) } else { None };
        nodes.flat_map(|node| &node.rows).filter_map(|row| span(&row.action)).collect()
    }
}

fn through_postcard<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()
}
