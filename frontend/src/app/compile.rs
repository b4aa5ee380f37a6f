//! Compiling as the user types. A newer compile cancels the one before it.

use std::sync::Arc;

use cutaway_core::protocol::route;
use cutaway_core::workspace::{Compilation, Encoding, Identity, Language, OutputKind};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{AbortController, AbortSignal};

use super::server::{self, Refused};
use super::timer::sleep;
use super::work::CANCELLED;
use super::{App, Provenance};

/// How long after a key the compile starts, in milliseconds.
pub const TYPING_PAUSE: u32 = 250;

/// How often a busy server is asked again before the user is told.
const RETRIES: u32 = 5;

/// How the picture stands to the input.
#[derive(Clone, Default, PartialEq)]
pub enum Freshness {
    #[default]
    Fresh,
    Compiling,
    /// The compiler rejected the input.
    Failed,
    /// No compiler ran, for this reason.
    Refused(String),
}

impl Freshness {
    /// Whether the latest compilation is of the present input.
    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Fresh | Self::Failed)
    }
}

/// The compile that is waited for.
#[derive(Default)]
pub struct Compiler(Option<AbortController>);

impl App {
    /// The server's compilers for the language, its default first.
    pub fn compilers(self) -> Vec<Identity> {
        let (server, language) = (self.server.read(), self.language.get());
        let all = server.iter().flat_map(|server| &server.compilers);
        all.filter(|it| it.languages.contains(&language)).map(|it| it.identity.clone()).collect()
    }

    /// Whether flags mean anything. For IR they are a pipeline, if the server has a tool to run it.
    pub fn takes_flags(self) -> bool {
        let language = self.language.get();
        language.needs_compiler()
            || !self.flags.read().is_empty()
            || (language != Language::Command && !self.compilers().is_empty())
    }

    /// Whether what is shown is a compiler's output, rather than the file itself.
    pub fn needs_compiler(self) -> bool {
        self.input.read().needs_compiler()
    }

    /// Whether the file is not text, so that the editor holds its listing.
    pub fn is_binary(self) -> bool {
        self.input.read().files.first().is_some_and(|file| file.encoding != Encoding::Utf8)
    }

    /// Whether there is something to compile, and a compiler that the user may run on it.
    pub fn can_compile(self) -> bool {
        !self.embedded && self.needs_compiler() && !self.compilers().is_empty()
    }

    /// Compiles now, with a compiler that the server has.
    pub fn recompile(self) {
        self.begin_draft();
        self.refresh(0);
    }

    /// Brings the picture up to date with the input, compiling after `pause` if that is needed.
    pub(super) fn refresh(self, pause: u32) {
        self.cancel_compile();
        if !self.needs_compiler() {
            self.compilation.set(None);
            self.last_good.set(None);
            self.provenance.set(Provenance::Here);
            self.freshness.set(Freshness::Fresh);
            return self.show_revision();
        }
        let Ok(controller) = AbortController::new() else { return };
        let signal = controller.signal();
        self.compiler.set_value(Compiler(Some(controller)));
        self.freshness.set(Freshness::Compiling);
        spawn_local(async move {
            sleep(pause).await;
            match self.compile(&signal).await {
                _ if signal.aborted() => {}
                Ok(compilation) => {
                    let drawable = is_drawable(&compilation);
                    self.accept(compilation);
                    if drawable {
                        self.provenance.set(Provenance::Here);
                        self.show_revision();
                    }
                }
                Err(reason) => self.freshness.set(Freshness::Refused(reason)),
            }
        });
    }

    pub(super) fn cancel_compile(self) {
        if let Some(running) = self.compiler.write_value().0.take() {
            running.abort();
        }
    }

    /// Takes a compilation of the present input.
    pub(super) fn accept(self, mut compilation: Compilation) {
        let extras = compilation.take_extras();
        let compilation = Arc::new(compilation);
        if is_drawable(&compilation) {
            self.extras.replace(extras);
            self.last_good.set(Some(compilation.clone()));
        }
        let freshness = if compilation.succeeded { Freshness::Fresh } else { Freshness::Failed };
        self.freshness.set(freshness);
        self.compilation.set(Some(compilation));
    }

    async fn compile(self, signal: &AbortSignal) -> Result<Compilation, String> {
        if signal.aborted() {
            return Err(String::new());
        }
        if self.server.read().is_none() {
            // It may only have been down when the page started.
            self.server.set(server::describe().await);
        }
        self.post(self.request_body()?, signal).await
    }

    /// The input as JSON. A compiler that a link named, and that is gone, gives way to the default.
    fn request_body(self) -> Result<String, String> {
        let compilers = self.compilers();
        if compilers.is_empty() {
            let what = if self.is_binary() { "bitcode" } else { self.language.get().label() };
            return Err(match *self.server.read() {
                Some(_) => format!("this server has no tool for {what}"),
                None => format!("{what} needs a Cutaway server, and this page has none"),
            });
        }
        let named = self.input.read().compiler.clone();
        if named.is_some_and(|id| compilers.iter().all(|compiler| compiler.id != id)) {
            self.input.write().compiler = None;
        }
        serde_json::to_string(&*self.input.read()).map_err(|error| error.to_string())
    }

    /// Sends a compile request, and waits its turn if the server is busy.
    pub(super) async fn post(
        self,
        body: String,
        unwanted: &AbortSignal,
    ) -> Result<Compilation, String> {
        let errand = self.errands.start().ok_or(CANCELLED)?;
        let mut retries = 0..RETRIES;
        loop {
            let signal = errand.signal(unwanted);
            let reply = server::send(route::COMPILE, Some(body.clone()), Some(signal)).await;
            match reply.and_then(server::read) {
                _ if errand.is_cancelled() => return Err(CANCELLED.into()),
                Err(Refused { retry_after: Some(seconds), .. }) if retries.next().is_some() => {
                    errand.note_queueing();
                    sleep(seconds.clamp(1, 60) * 1000).await;
                }
                outcome => return outcome.map_err(|refused| refused.reason),
            }
        }
    }
}

fn is_drawable(compilation: &Compilation) -> bool {
    compilation.succeeded || compilation.outputs_of(OutputKind::Ir).next().is_some()
}
