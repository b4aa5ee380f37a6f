//! What the page has asked of the server, of the browser's storage and of the worker.
//!
//! After each event the page says anew what it wants, by [`Table::want`]. What is wanted for the
//! first time is requested, and what is no longer wanted is withdrawn. So code that needs several
//! things in turn is a plain function: it returns early while one is [pending](Missing::Pending),
//! and runs again from its start when that has come.

use cutaway_core::protocol::{Opened, Refusal, RunRequest, RunResult, route};
use cutaway_core::workspace::{Compilation, CompileRequest};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::DraftSummary;
use crate::effect::{Effect, HttpRequest, Ticket};
use crate::protocol::{Task, TaskResult};
use crate::shared::Shared;

/// How many compiles are kept although they are no longer wanted, for undoing and stepping back.
const KEPT_COMPILES: usize = 8;
/// How often a busy server is asked again before the user is told.
const RETRIES: u32 = 5;

/// Why something is not at hand.
#[derive(Clone, Debug, PartialEq)]
pub enum Missing {
    Pending,
    /// The reason is a phrase for the user.
    Failed(String),
}

impl From<&str> for Missing {
    fn from(reason: &str) -> Self {
        Self::Failed(reason.to_owned())
    }
}

impl Missing {
    pub(crate) fn because(error: impl ToString) -> Self {
        Self::Failed(error.to_string())
    }
}

pub type Outcome<T> = Result<T, Missing>;

/// Waits for something that the page can do without.
pub(crate) fn optional<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Missing::Pending) => Err(Missing::Pending),
        outcome => Ok(outcome.ok()),
    }
}

/// What came of an [`HttpRequest`].
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// 0 if no server answered.
    pub status: u16,
    pub body: String,
    /// When the server would like to be asked again, in seconds.
    pub retry_after: Option<u32>,
    /// Whether the server says that it made a link's outputs itself.
    pub made_here: bool,
}

impl Response {
    fn accepted(self) -> Result<Self, String> {
        match (self.status, serde_json::from_str(&self.body)) {
            (200..300, _) => Ok(self),
            (0, _) => Err("the server does not answer".into()),
            (_, Ok(Refusal { error })) => Err(error),
            (status, Err(_)) => Err(format!("the server answered {status}")),
        }
    }

    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T, String> {
        let unreadable = |error| format!("the server's answer cannot be read: {error}");
        serde_json::from_str(&self.body).map_err(unreadable)
    }
}

/// The requests of one kind, by what they ask for. The one that was last wanted comes last.
pub(crate) struct Table<K, V>(Vec<Row<K, V>>);

struct Row<K, V> {
    key: K,
    status: Status<V>,
    is_wanted: bool,
    retries: u32,
}

enum Status<V> {
    /// To be requested after this many milliseconds.
    Due(u32),
    Running(Ticket),
    Done(Result<V, String>),
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq, V: Clone> Table<K, V> {
    pub fn want(&mut self, key: K) -> Outcome<V> {
        self.want_after(0, key)
    }

    /// A new request is sent only if it is still wanted after `delay` milliseconds.
    pub fn want_after(&mut self, delay: u32, key: K) -> Outcome<V> {
        let row = match self.0.iter().position(|row| row.key == key) {
            Some(place) => self.0.remove(place),
            None => Row { key, status: Status::Due(delay), is_wanted: true, retries: 0 },
        };
        let outcome = match &row.status {
            Status::Done(result) => result.clone().map_err(Missing::Failed),
            _ => Err(Missing::Pending),
        };
        self.0.push(Row { is_wanted: true, ..row });
        outcome
    }

    /// What is wanted, and has not come.
    pub fn pending(&self) -> impl Iterator<Item = &K> {
        let is_pending = |row: &&Row<K, V>| row.is_wanted && !matches!(row.status, Status::Done(_));
        self.0.iter().filter(is_pending).map(|row| &row.key)
    }

    /// Takes a reply, unless its request has been withdrawn.
    pub fn finish(&mut self, ticket: Ticket, result: impl FnOnce() -> Result<V, String>) {
        if let Some(row) = self.running(ticket) {
            row.status = Status::Done(result());
        }
    }

    /// Marks the next request that is due as running under this ticket.
    pub fn start(&mut self, tickets: &mut Ticket) -> Option<(Ticket, &K, u32)> {
        self.0.iter_mut().filter(|row| row.is_wanted).find_map(|row| {
            let Status::Due(delay) = row.status else { return None };
            let ticket = tickets.issue();
            row.status = Status::Running(ticket);
            Some((ticket, &row.key, delay))
        })
    }

    /// Forgets a result, so that it is requested again if it is wanted.
    pub fn forget(&mut self, result: &V)
    where
        V: PartialEq,
    {
        self.0.retain(|row| !matches!(&row.status, Status::Done(Ok(it)) if it == result));
    }

    /// Forgets each failure, so that it is requested again if it is wanted.
    pub fn forget_failures(&mut self) {
        self.0.retain(|row| !matches!(row.status, Status::Done(Err(_))));
    }

    /// Forgets everything, also what is on its way.
    pub fn clear(&mut self, effects: &mut Vec<Effect>) {
        self.0.drain(..).for_each(|row| row.abort(effects));
    }

    fn cancel(&mut self, reason: &str, effects: &mut Vec<Effect>) {
        for row in self.0.iter_mut().filter(|row| !matches!(row.status, Status::Done(_))) {
            row.abort(effects);
            row.status = Status::Done(Err(reason.to_owned()));
        }
    }

    fn running(&mut self, ticket: Ticket) -> Option<&mut Row<K, V>> {
        self.0.iter_mut().find(|row| matches!(row.status, Status::Running(own) if own == ticket))
    }

    fn unmark(&mut self) {
        self.0.iter_mut().for_each(|row| row.is_wanted = false);
    }

    /// Withdraws what is not wanted, but for the results that are `worth_keeping`, newest first.
    fn sweep(&mut self, effects: &mut Vec<Effect>, mut worth_keeping: impl FnMut(&V) -> bool) {
        for place in (0..self.0.len()).rev() {
            let row = &self.0[place];
            if !row.is_wanted && !matches!(&row.status, Status::Done(Ok(it)) if worth_keeping(it)) {
                self.0.remove(place).abort(effects);
            }
        }
    }
}

impl<K, V> Row<K, V> {
    fn abort(&self, effects: &mut Vec<Effect>) {
        if let Status::Running(ticket) = self.status {
            effects.push(Effect::Abort(ticket));
        }
    }
}

/// A request about the project of `cutaway open`.
#[derive(Clone, PartialEq)]
pub(crate) struct ProjectCall {
    pub path: &'static str,
    pub body: Option<String>,
    /// Tells a request from an equal one that has been answered.
    pub round: u32,
}

impl ProjectCall {
    pub fn post(path: &'static str, body: &impl Serialize, round: u32) -> Self {
        Self { path, body: serde_json::to_string(body).ok(), round }
    }
}

#[derive(Default)]
pub(crate) struct Resources {
    /// The site's files and the API's answers, by path.
    pub files: Table<String, Shared<Response>>,
    pub compiles: Table<CompileRequest, Shared<Compilation>>,
    /// Those of a lesson's other steps. The user has not seen their code, so they get no local files.
    pub step_compiles: Table<CompileRequest, Shared<Compilation>>,
    pub runs: Table<Shared<RunRequest>, Shared<RunResult>>,
    /// The answers to storing each document as a short link.
    pub links: Table<String, Shared<Response>>,
    /// The file of `cutaway open`, once it has another revision than this.
    pub revisions: Table<u32, Opened>,
    /// These may take any time, and the page is not busy with them.
    pub project: Table<ProjectCall, Shared<Response>>,
    pub drafts: Table<String, Shared<String>>,
    pub draft_list: Table<(), Shared<Vec<DraftSummary>>>,
    /// These wait their turn among the worker's other requests.
    pub tasks: Table<Task, TaskResult>,
}

impl Resources {
    pub fn json<T: DeserializeOwned>(&mut self, path: &str) -> Outcome<T> {
        self.files.want(path.to_owned())?.json().map_err(Missing::Failed)
    }

    /// The answer to a request that is sent after `delay` milliseconds.
    pub fn ask_project<T: DeserializeOwned>(
        &mut self,
        delay: u32,
        call: ProjectCall,
    ) -> Outcome<T> {
        self.project.want_after(delay, call)?.json().map_err(Missing::Failed)
    }

    /// Whether anything is pending but compiles and the next change of a file.
    pub fn is_fetching(&self) -> bool {
        self.files.pending().next().is_some()
            || self.links.pending().next().is_some()
            || self.drafts.pending().next().is_some()
    }

    pub fn is_compiling(&self) -> bool {
        self.compiles.pending().chain(self.step_compiles.pending()).next().is_some()
    }

    /// Whether the server has said to ask again later.
    pub fn is_queueing(&self) -> bool {
        let mut rows = self.compiles.0.iter().chain(&self.step_compiles.0);
        rows.any(|row| row.retries > 0 && !matches!(row.status, Status::Done(_)))
    }

    pub fn respond(&mut self, ticket: Ticket, response: Response) {
        if let Some(row) = self.compiles.running(ticket).or(self.step_compiles.running(ticket)) {
            row.status = match response.retry_after {
                Some(seconds) if row.retries < RETRIES => Status::Due(seconds.clamp(1, 60) * 1000),
                _ => Status::Done(response.accepted().and_then(|it| it.json())),
            };
            row.retries += 1;
        } else if self.revisions.running(ticket).is_some() {
            self.revisions.finish(ticket, || response.accepted()?.json());
        } else if self.runs.running(ticket).is_some() {
            self.runs.finish(ticket, || response.accepted()?.json());
        } else if self.project.running(ticket).is_some() {
            self.project.finish(ticket, || response.accepted().map(Shared::from));
        } else if self.links.running(ticket).is_some() {
            self.links.finish(ticket, || response.accepted().map(Shared::from));
        } else {
            self.files.finish(ticket, || response.accepted().map(Shared::from));
        }
    }

    pub fn cancel(&mut self, effects: &mut Vec<Effect>) {
        self.compiles.cancel("the compile was cancelled", effects);
        self.step_compiles.cancel("the compile was cancelled", effects);
        self.runs.cancel("it was cancelled", effects);
        self.files.cancel("it was cancelled", effects);
        self.links.cancel("it was cancelled", effects);
        self.tasks.cancel("it was cancelled", effects);
    }

    /// Starts a round in which nothing is wanted yet.
    pub fn unmark(&mut self) {
        self.files.unmark();
        self.compiles.unmark();
        self.step_compiles.unmark();
        self.runs.unmark();
        self.links.unmark();
        self.revisions.unmark();
        self.project.unmark();
        self.drafts.unmark();
        self.draft_list.unmark();
        self.tasks.unmark();
    }

    /// Ends the round: withdraws what was not wanted in it, and requests what is new.
    pub fn request(&mut self, tickets: &mut Ticket, local_files: bool, effects: &mut Vec<Effect>) {
        let mut kept = 0;
        self.compiles.sweep(effects, |compilation| {
            kept += 1;
            compilation.succeeded && kept <= KEPT_COMPILES
        });
        self.step_compiles.sweep(effects, |_| false);
        self.runs.sweep(effects, |_| false);
        self.files.sweep(effects, |_| false);
        self.links.sweep(effects, |_| false);
        self.revisions.sweep(effects, |_| false);
        self.project.sweep(effects, |_| false);
        self.drafts.sweep(effects, |_| false);
        self.draft_list.sweep(effects, |_| false);
        self.tasks.sweep(effects, |_| false);

        let mut send = |ticket, path: &str, body, with_secret, delay| {
            let request = HttpRequest { path: path.to_owned(), body, with_secret, delay };
            effects.push(Effect::Send(ticket, request));
        };
        while let Some((ticket, path, delay)) = self.files.start(tickets) {
            send(ticket, path, None, true, delay);
        }
        while let Some((ticket, seen, delay)) = self.revisions.start(tickets) {
            send(ticket, &format!("{}?after={seen}", route::OPENED), None, true, delay);
        }
        while let Some((ticket, call, delay)) = self.project.start(tickets) {
            send(ticket, call.path, call.body.clone(), true, delay);
        }
        // The secret lets code read local files, so it goes only with code that the user trusts.
        while let Some((ticket, request, delay)) = self.compiles.start(tickets) {
            send(ticket, route::COMPILE, Some(request.to_json()), local_files, delay);
        }
        while let Some((ticket, request, delay)) = self.runs.start(tickets) {
            send(ticket, route::RUN, serde_json::to_string(&**request).ok(), local_files, delay);
        }
        while let Some((ticket, document, delay)) = self.links.start(tickets) {
            send(ticket, route::LINKS, Some(document.clone()), local_files, delay);
        }
        while let Some((ticket, request, delay)) = self.step_compiles.start(tickets) {
            send(ticket, route::COMPILE, Some(request.to_json()), false, delay);
        }
        while let Some((ticket, key, _)) = self.drafts.start(tickets) {
            effects.push(Effect::LoadDraft(ticket, key.clone()));
        }
        while let Some((ticket, ..)) = self.draft_list.start(tickets) {
            effects.push(Effect::ListDrafts(ticket));
        }
    }
}
