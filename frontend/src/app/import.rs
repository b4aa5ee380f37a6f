//! The ways in which text comes in: typed, pasted, opened or dropped.

use cutaway_core::formats::{MAX_INPUT, OpenError};
use cutaway_core::lesson;
use cutaway_core::view::session::Identify;
use cutaway_core::workspace::{Encoding, File, Input, Language, Workspace};
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::{App, Provenance, Tutor};

impl App {
    /// Takes the editor's text, and what was `pasted` to make it so.
    ///
    /// Pasting over everything starts a draft, so that Back returns to the text before. IR that is
    /// pasted into the middle of a source file was surely meant to take its place.
    pub fn typed(self, text: String, pasted: Option<String>) {
        let is_whole = pasted.as_ref() == Some(&text);
        let pasted = pasted.filter(|_| is_whole || self.language.get().needs_compiler());
        let files_before = (pasted.is_some() && !is_whole).then(|| self.input.read().files.clone());
        if is_whole {
            self.add_draft();
        }
        self.edit(|input| {
            if let Some(file) = input.files.first_mut() {
                (file.text, file.encoding) = (text, Encoding::Utf8);
            }
        });
        let Some(pasted) = pasted else { return };
        spawn_local(async move {
            let Some(language) = self.identify(&pasted, Encoding::Utf8).await else { return };
            match files_before {
                Some(files) => {
                    self.edit(|input| input.files = files);
                    self.open_input(Input::new(language, pasted, ""));
                }
                None => self.set_language(language),
            }
        });
    }

    /// Opens a text if it is IR.
    pub async fn open_pasted(self, text: String) {
        match self.identify(&text, Encoding::Utf8).await {
            Some(language) => self.open_input(Input::new(language, text, "")),
            None => self.complain("What was pasted is not IR. Source code goes in the editor."),
        }
    }

    async fn identify(self, text: &str, encoding: Encoding) -> Option<Language> {
        self.ask(Identify { text: text.to_owned(), encoding }).await.flatten()
    }

    /// Starts a draft with this input.
    pub fn open_input(self, input: Input) {
        self.add_draft();
        self.load(Workspace::new(input), Provenance::Here, None);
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
            if !old.shares_flags_with(language) {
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
            Ok(mut input) if lesson::is_file_name(&file.name()) => {
                Tutor(self).open_text(input.files.swap_remove(0).text).await;
            }
            Ok(input) => self.open_input(input),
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
        let named = Language::of_source(name, &file.text);
        if let Some(language) = named.filter(|_| is_text) {
            return Ok(language);
        }

        let fallback = is_text.then(|| self.language.get());
        // A damaged binary of a known kind is opened, so that its reader can say what is wrong.
        let damaged = named.filter(|&it| !it.needs_compiler() && it != Language::Llvm);
        self.identify(&file.text, *encoding).await.or(fallback).or(damaged).ok_or_else(|| {
            "it is not UTF-8 text, nor a binary that Cutaway reads; \
             if it is text in another encoding, such as UTF-16, save it as UTF-8"
                .into()
        })
    }
}
