//! Reads the files that the user has chosen or dropped.

use cutaway_core::formats::{MAX_INPUT, OpenError};
use cutaway_core::workspace::File;
use cutaway_page::Event;
use js_sys::Uint8Array;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use crate::page::Page;

/// Sends the page one event for all the files, once they have been read.
pub fn read_files(page: Page, list: &web_sys::FileList, event: fn(Vec<File>) -> Event) {
    let chosen = Vec::from_iter((0..list.length()).filter_map(|at| list.get(at)));
    spawn_local(async move {
        let mut files = Vec::new();
        for file in chosen {
            match read_file(&file).await {
                Ok(file) => files.push(file),
                Err(why) => {
                    return page
                        .send(Event::Failed(format!("{} was not opened: {why}.", file.name())));
                }
            }
        }
        page.send(event(files));
    });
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
