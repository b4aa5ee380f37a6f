//! Reads the files that the user has chosen or dropped.

use cutaway_core::formats::{MAX_INPUT, OpenError};
use cutaway_core::workspace::File;
use cutaway_page::state::{ChosenAs, Opening};
use cutaway_page::{Event, Shared};
use js_sys::Uint8Array;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use crate::page::Page;

/// Opens files together. The page is busy from now until it has them.
pub fn open_files(page: Page, list: &web_sys::FileList, chosen_as: ChosenAs) {
    let chosen = Vec::from_iter((0..list.length()).filter_map(|at| list.get(at)));
    if chosen.is_empty() {
        return;
    }
    let choice = Shared::from(chosen_as);
    page.send(Opening::Reading(choice.clone()));
    spawn_local(async move { page.send(Event::FilesRead(choice, read_files(&chosen).await)) });
}

async fn read_files(chosen: &[web_sys::File]) -> Result<Vec<File>, String> {
    let mut files = Vec::new();
    for file in chosen {
        let sentence = |why| format!("{} was not opened: {why}.", file.name());
        files.push(read_file(file).await.map_err(sentence)?);
    }
    Ok(files)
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
