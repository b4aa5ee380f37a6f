//! What the page does with edits, without a browser.

use cutaway_core::formats::Naming;
use cutaway_core::protocol::{self, route};
use cutaway_core::session::what_if::{Choice, Replies, Verify, WhatIf};
use cutaway_core::session::{Choose, Listing, Open, Request, Session};
use cutaway_core::text::Span;
use cutaway_core::workspace::Encoding;

use crate::support::server::Server;

pub struct Page {
    pub session: Session,
    open: Open,
    serial: u32,
}

impl Page {
    pub fn open(bytes: impl Into<Vec<u8>>) -> Self {
        let (text, encoding) = Encoding::encode(bytes.into());
        let open = Open { text, encoding, ..Open::default() };
        let mut page = Self { session: Session::default(), open, serial: 0 };
        page.set_history(None);
        page
    }

    pub fn history(&self) -> Option<String> {
        self.open.edits.clone()
    }

    pub fn set_naming(&mut self, naming: Option<Naming>) {
        self.open.spirv.naming = naming;
        self.set_history(self.history());
    }

    pub fn set_history(&mut self, history: Option<String>) {
        self.open.edits = history;
        let opened = self.open.clone().answer(&mut self.session).unwrap();
        assert_eq!(opened.edited, self.open.edits.is_some());
        self.serial = opened.place.unwrap().function.serial;
    }

    /// Turns to a function, and gives the places of its blocks and operations.
    pub fn turn_to(&mut self, function: usize) -> Vec<Span> {
        self.serial = Choose::Index(function).answer(&mut self.session).unwrap().function.serial;
        let state = self.session.function().unwrap().1;
        state.targets().iter().map(|&target| state.span(target)).collect()
    }

    pub fn edits(&mut self, selection: &[Span]) -> Vec<Choice> {
        WhatIf(selection.iter().copied().collect()).answer(&mut self.session).edits
    }

    /// Selects the first rows of a function that start with these words, and presses a button.
    #[track_caller]
    pub fn press(&mut self, function: usize, rows: &[&str], label: &str) {
        let (places, text) = (self.turn_to(function), self.text());
        let find = |row: &&str| *places.iter().find(|it| it.of(&text).starts_with(row)).unwrap();
        let edits = self.edits(&rows.iter().map(find).collect::<Vec<_>>());
        self.set_history(edits.into_iter().find(|it| it.label == label).unwrap().history);
    }

    pub fn text(&mut self) -> String {
        Listing.answer(&mut self.session)
    }

    /// The Verifier section, once the server has answered all that it is asked.
    pub fn verdict(&mut self, server: Option<&Server>) -> String {
        let described = server.map(|it| it.get(route::SERVER).json::<protocol::Server>());
        let compilers = described.map(|it| it.compilers).unwrap_or_default();
        let report = Verify { compilers, chosen: None }.answer(&mut self.session).unwrap();
        let mut replies = Replies::default();
        while let Some(question) = report.question(&replies) {
            replies.add(question.clone(), Ok(server.unwrap().compile(question)));
        }
        report.verdict(self.serial, &replies).unwrap().section.to_string()
    }
}
