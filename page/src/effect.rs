//! What the browser is asked to do.

use cutaway_core::lesson::Progress;

use crate::protocol::Request;

/// Ties a reply to its request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ticket(u32);

impl Ticket {
    /// Gives out this ticket, and becomes the next.
    pub(crate) fn issue(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

/// Each says which event answers it, if one does.
#[derive(Debug)]
pub enum Effect {
    /// Answered by `Responded`.
    Send(Ticket, HttpRequest),
    /// Gives up an HTTP request.
    Abort(Ticket),
    /// Answered by `Answered`. The worker has at most one request at a time.
    Ask(Ticket, Box<Request>),
    /// Ends the worker. The next request starts an empty one.
    StopWorker,

    /// Answered by `DraftLoaded`.
    LoadDraft(Ticket, String),
    /// Answered by `DraftsListed`.
    ListDrafts(Ticket),
    /// A pristine draft has nothing that the user wrote, so it is not listed, and not kept for long.
    SaveDraft {
        key: String,
        text: String,
        is_pristine: bool,
    },
    DeleteDraft(String),

    /// Adds an entry to the browser's history. Without an address, it has the present one.
    PushEntry {
        entry: String,
        address: Option<String>,
    },
    ReplaceEntry(String),
    /// Keeps the entry from which a new tab continues.
    StoreLatest(String),
    /// Adds to the progress that is stored under a key.
    MergeProgress {
        key: String,
        progress: Progress,
    },
    /// Keeps the lesson that is being written. `AuthoringEvent::Stored` brings this text back.
    StoreLessonDraft(String),
    /// Answered by `SaveDue`, after this many milliseconds.
    ScheduleSave(u32),

    /// Answered by `ShareEvent::Copied`.
    CopyLink(String),
    Download {
        name: String,
        text: String,
    },
    /// Hands the user the app and a workspace's document, as one HTML file.
    SavePage {
        name: String,
        title: String,
        workspace: String,
    },
}

/// A request to the site that the page came from.
#[derive(Clone, Debug, PartialEq)]
pub struct HttpRequest {
    /// Relative to the app's own address.
    pub path: String,
    /// JSON, which makes the request a POST.
    pub body: Option<String>,
    /// Whether the secret of `cutaway open` goes with it.
    pub with_secret: bool,
    /// How long to wait before sending it, in milliseconds.
    pub delay: u32,
}

impl Effect {
    /// Whether it asks the worker for another step of a timeline, with its picture.
    pub fn asks_for_step(&self) -> bool {
        let Self::Ask(_, request) = self else { return false };
        matches!(&**request, Request::Ahead(first, _) if matches!(**first, Request::Turn(_)))
    }
}
