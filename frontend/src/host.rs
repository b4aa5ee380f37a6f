//! What the page's TypeScript lends to the app. Each item is documented in static/src/.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Blob, HtmlElement, KeyboardEvent};

#[wasm_bindgen(js_namespace = cutawayHost)]
extern "C" {
    pub fn ask(request: Uint8Array) -> Promise;
    #[wasm_bindgen(js_name = stopWorker)]
    pub fn stop_worker();

    pub fn prefetch();

    pub fn request(
        url: &str,
        body: Option<String>,
        with_secret: bool,
        delay: u32,
        signal: AbortSignal,
    ) -> Promise;
    #[wasm_bindgen(js_name = hasSecret)]
    pub fn has_secret() -> bool;

    #[wasm_bindgen(js_name = saveDraft)]
    pub fn save_draft(key: &str, text: &str, is_pristine: bool) -> Promise;
    #[wasm_bindgen(js_name = loadDraft)]
    pub fn load_draft(key: &str) -> Promise;
    #[wasm_bindgen(js_name = listDrafts)]
    pub fn list_drafts() -> Promise;
    #[wasm_bindgen(js_name = deleteDraft)]
    pub fn delete_draft(key: &str) -> Promise;
    #[wasm_bindgen(js_name = isDraftAtRisk)]
    pub fn is_draft_at_risk() -> bool;
    #[wasm_bindgen(js_name = randomSeed)]
    pub fn random_seed() -> u64;

    pub fn download(name: &str, content: &Blob);
    pub async fn copy(text: &str) -> JsValue;
    #[wasm_bindgen(js_name = revealChild)]
    pub fn reveal_child(list: &HtmlElement, place: usize);

    #[wasm_bindgen(js_name = isShown)]
    pub fn is_shown(selector: &str) -> bool;
    pub fn operate(selector: &str);
    pub fn enter(selector: &str);
    #[wasm_bindgen(js_name = isTyping)]
    pub fn is_typing(event: &KeyboardEvent) -> bool;
    #[wasm_bindgen(js_name = controlsOnScreen)]
    pub fn controls_on_screen() -> Vec<Control>;
    pub fn morph(glides: &[i32]);

    #[wasm_bindgen(js_name = savedWorkspace)]
    pub fn saved_workspace() -> Option<String>;
    #[wasm_bindgen(js_name = standalonePage)]
    pub fn standalone_page(title: &str, workspace: &str) -> Promise;

    #[derive(Clone)]
    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &HtmlElement, label: &str, pointed: JsValue, edited: JsValue) -> Editor;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str, fresh: bool);
    #[wasm_bindgen(method, js_name = turnTo)]
    pub fn turn_to(this: &Editor, leaving: &str, text: &str);
    #[wasm_bindgen(method)]
    pub fn revise(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = setSigns)]
    pub fn set_signs(this: &Editor, json: &str);
    #[wasm_bindgen(method, js_name = setMentions)]
    pub fn set_mentions(this: &Editor, json: &str);
    #[wasm_bindgen(method, js_name = setBands)]
    pub fn set_bands(this: &Editor, json: &str, numbered: bool);
    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &Editor, language: &str);
    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &Editor, json: &str);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, chosen: &[u32], echoes: &[u32]);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32);
    #[wasm_bindgen(method, js_name = revealStart)]
    pub fn reveal_start(this: &Editor, line: u32);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: u32, column: u32);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    /// What [`controls_on_screen`] gives.
    pub type Control;
    #[wasm_bindgen(method, getter)]
    pub fn title(this: &Control) -> String;
    #[wasm_bindgen(method)]
    pub fn operate(this: &Control);

    /// What [`request`] gives.
    pub type Reply;
    #[wasm_bindgen(method, getter)]
    pub fn status(this: &Reply) -> u16;
    #[wasm_bindgen(method, getter)]
    pub fn body(this: &Reply) -> String;
    #[wasm_bindgen(method)]
    pub fn header(this: &Reply, name: &str) -> Option<String>;
}
