//! The ways in which text comes in: typed, pasted, opened or dropped.

use cutaway_core::formats::{MAX_INPUT, OpenError};
use cutaway_core::view::session::Identify;
use cutaway_core::workspace::{Encoding, File, Input, Language, Workspace};
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::{App, Provenance};

impl App {
    /// Takes the editor's text. One that was pasted over everything may be in another language.
    pub fn typed(self, text: String, pasted_whole: bool) {
        let identify =
            pasted_whole.then(|| Identify { text: text.clone(), encoding: Encoding::Utf8 });
        if pasted_whole {
            self.add_draft();
        }
        self.edit(|input| {
            if let Some(file) = input.files.first_mut() {
                (file.text, file.encoding) = (text, Encoding::Utf8);
            }
        });
        if let Some(identify) = identify {
            spawn_local(async move {
                if let Some(language) = self.ask(identify).await.flatten() {
                    self.set_language(language);
                }
            });
        }
    }

    /// Reads the same text as another language. The old picture is of no use then.
    pub fn set_language(self, language: Language) {
        let old = self.language.get();
        if language == old {
            return;
        }
        self.edit(|input| {
            (input.language, input.compiler) = (language, None);
            input.options.clear();
            if !(old.needs_compiler() && language.needs_compiler()) {
                input.flags.clear();
            }
            if let Some(file) = input.files.first_mut() {
                file.name = language.file_name().to_owned();
            }
        });
        self.last_good.set(None);
        self.output.set(None);
        self.show_afresh();
    }

    pub async fn open_file(self, file: web_sys::File) {
        match self.read_file(&file).await {
            Ok(input) => {
                self.add_draft();
                self.load(Workspace::new(input), Provenance::Here, None);
            }
            Err(reason) => self.complain(format!("{} was not opened: {reason}.", file.name())),
        }
    }

    async fn read_file(self, file: &web_sys::File) -> Result<Input, String> {
        if file.size() > MAX_INPUT as f64 {
            return Err(OpenError::TooLarge.to_string());
        }
        let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| "it cannot be read")?;
        let mut file = File::from_bytes(file.name(), Uint8Array::new(&buffer).to_vec());
        if file.text.starts_with('\u{feff}') {
            file.text.remove(0);
        }
        let language = self.language_of(&file).await?;
        let flags = match language {
            _ if language == self.language.get() && language.needs_compiler() => self.flags.get(),
            _ => String::new(),
        };
        Ok(Input { files: vec![file], ..Input::new(language, "", flags) })
    }

    /// A text is known by its name, or else by its content; a binary only by its content.
    async fn language_of(self, file: &File) -> Result<Language, String> {
        let File { name, encoding, .. } = file;
        let is_text = *encoding == Encoding::Utf8;
        let named = Language::of_file(name);
        if let Some(language) = named.filter(|_| is_text) {
            return Ok(language);
        }
        let identify = Identify { text: file.text.clone(), encoding: *encoding };
        let fallback = is_text.then(|| self.language.get());
        // A damaged binary of a known kind is opened, so that its reader can say what is wrong.
        let damaged = named.filter(|&it| !it.needs_compiler() && it != Language::Llvm);
        self.ask(identify).await.flatten().or(fallback).or(damaged).ok_or_else(|| {
            "it is not UTF-8 text, nor a binary that Cutaway reads; \
             if it is text in another encoding, such as UTF-16, save it as UTF-8"
                .into()
        })
    }
}
