//! The ways in which text comes in: typed, pasted, opened or dropped.

use cutaway_core::formats::{MAX_INPUT, NotUtf8, OpenError};
use cutaway_core::lesson;
use cutaway_core::session::Identify;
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
        let name = self.edited_name();
        let pasted = pasted.filter(|_| name == self.file_name());
        let is_whole = pasted.as_ref() == Some(&text);
        let pasted = pasted.filter(|_| is_whole || self.language.get().needs_compiler());
        let files_before = (pasted.is_some() && !is_whole).then(|| self.input.read().files.clone());
        if is_whole {
            self.add_draft();
        }
        self.edit(|input| {
            if let Some(file) = input.files.iter_mut().find(|file| file.name == name) {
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
        let name = self.file_name();
        self.edit(|input| {
            (input.language, input.compiler) = (language, None);
            input.options.clear();
            if !old.shares_flags_with(language) {
                input.flags.clear();
            }
            input.rename(&name, language.file_name());
        });
        self.last_good.set(None);
        self.output.set(None);
        self.show_afresh();
    }

    /// Opens files together, with a source as the first. Headers alone join the source on screen.
    pub fn open_files(self, list: &web_sys::FileList) {
        let chosen = Vec::from_iter((0..list.length()).filter_map(|at| list.get(at)));
        spawn_local(async move {
            let mut files = Vec::new();
            for file in chosen {
                match read_file(&file).await {
                    Ok(file) => files.push(file),
                    Err(reason) => return self.refuse(&file.name(), &reason),
                }
            }
            files.sort_by_key(|file| (file.is_header(), Language::of_file(&file.name).is_none()));
            let Some(first) = files.first() else { return };
            if lesson::is_file_name(&first.name) {
                return Tutor(self).open_text(files.swap_remove(0).text).await;
            }
            if first.is_header() && self.language.get().shares_flags_with(Language::C) {
                return self.add_files(files);
            }
            match self.language_of(first).await {
                Ok(language) => {
                    let is_same = language == self.language.get() && language.needs_compiler();
                    let flags = if is_same { self.flags.get() } else { String::new() };
                    self.open_input(Input { files, ..Input::new(language, "", flags) });
                }
                Err(reason) => self.refuse(&first.name, &reason),
            }
        });
    }

    fn refuse(self, name: &str, reason: &str) {
        self.complain(format!("{name} was not opened: {reason}."));
    }

    /// A text is known by its name, or else by its content; a binary only by its content.
    async fn language_of(self, file: &File) -> Result<Language, String> {
        let File { name, encoding, .. } = file;
        let is_text = *encoding == Encoding::Utf8;
        let named = Language::of_source(name, &file.text);
        if let Some(language) = named.filter(|_| is_text) {
            return Ok(language);
        }

        if let Some(language) = self.identify(&file.text, *encoding).await {
            return Ok(language);
        }
        let bytes = file.bytes().unwrap_or_default();
        let Err(error) = str::from_utf8(&bytes) else { return Ok(self.language.get()) };
        match (NotUtf8::at(&bytes, error.valid_up_to()), named) {
            // A damaged binary is opened, so that its reader can say what is wrong.
            (NotUtf8::Binary, Some(Language::Spirv)) => Ok(Language::Spirv),
            (cause, _) => Err(cause.to_string()),
        }
    }
}

async fn read_file(file: &web_sys::File) -> Result<File, String> {
    if file.size() > MAX_INPUT as f64 {
        return Err(OpenError::TooLarge.to_string());
    }
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| "it cannot be read")?;
    let mut file = File::from_bytes(file.name(), Uint8Array::new(&buffer).to_vec());
    if file.text.starts_with('\u{feff}') {
        file.text.remove(0);
    }
    Ok(file)
}
