//! Compiles that a view wants for itself, and that leave the workspace as it is.

use std::sync::Arc;

use cutaway_core::workspace::{Compilation, Input};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::AbortController;

use super::App;
use super::compile::TYPING_PAUSE;
use super::timer::sleep;

/// A compiler's answer, or why none ran.
type Answer = Result<Arc<Compilation>, String>;

impl App {
    /// The answer for the input that `wanted` gives at present. There is none while it is awaited,
    /// nor without a server.
    pub fn compile_aside(
        self,
        wanted: impl Fn() -> Option<Input> + Send + Sync + 'static,
    ) -> Signal<Option<Answer>> {
        let wanted = Memo::new(move |_| {
            let compilers = self.compilers();
            let mut input = wanted().filter(|_| !compilers.is_empty())?;
            input.compiler.take_if(|id| compilers.iter().all(|compiler| compiler.id != *id));
            Some(input)
        });
        let latest = RwSignal::new(None::<(Input, Answer)>);
        Effect::new(move |running: Option<Option<AbortController>>| {
            running.flatten().inspect(|running| running.abort());
            let (input, controller) = (wanted.get()?, AbortController::new().ok()?);
            let (body, signal) = (serde_json::to_string(&input).ok()?, controller.signal());
            spawn_local(async move {
                sleep(TYPING_PAUSE).await;
                let answer = self.post(body, &signal).await;
                if !signal.aborted() {
                    latest.try_set(Some((input, answer.map(Arc::new))));
                }
            });
            Some(controller)
        });
        Signal::derive(move || {
            let latest = latest.read();
            let current =
                latest.as_ref().filter(|(input, _)| wanted.read().as_ref() == Some(input));
            current.map(|(_, answer)| answer.clone())
        })
    }
}
