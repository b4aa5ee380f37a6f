//! Waiting.

use wasm_bindgen_futures::JsFuture;

pub async fn sleep(milliseconds: u32) {
    let elapsed = js_sys::Promise::new(&mut |resolve, _| {
        let _ = leptos::prelude::window()
            .set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds as i32);
    });
    let _ = JsFuture::from(elapsed).await;
}
