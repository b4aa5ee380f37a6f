//! The controls and the view that only shaders and SPIR-V have.

use cutaway_core::formats::spirv::disassemble::Naming;
use cutaway_core::session::Pane;
use cutaway_core::shader::{ENTRY, OPTIMISE, STAGE, STAGES, Target, VALIDATE};
use cutaway_core::workspace::{Input, Language};
use cutaway_page::Event;
use cutaway_page::event::{Edit, Go, Setting};
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::desk::Desk;
use crate::widgets::editor::{CodeEditor, Handle};
use crate::widgets::menu::Select;
use crate::widgets::sections::{Sections, prose};

/// One of the input's options; empty if it is not set.
fn option(page: Page, key: &'static str) -> Memo<String> {
    page.select(move |state| state.document.input.options.get(key).cloned().unwrap_or_default())
}

/// The stage, the entry point and what is done to the module afterwards, under the source's tab.
#[component]
pub fn ShaderSettings() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let input = page.select(|state| state.document.input.clone());
    let is = move |languages: &[Language]| languages.contains(&input.read().language);
    let inferred = Memo::new(move |_| {
        let mut input =
            is(&[Language::Glsl, Language::Hlsl]).then(|| Input::clone(&input.read()))?;
        let entry = Target::of(&input).entry;
        input.options.remove(STAGE);
        Some((Target::of(&input).stage.label, entry))
    });
    let stages = Memo::new(move |_| {
        let Some((stage, _)) = inferred.get() else { return Vec::new() };
        let each = STAGES.iter().map(|stage| (stage.id.into(), stage.label.into()));
        [(String::new(), format!("{stage} (inferred)"))].into_iter().chain(each).collect()
    });
    let entry = Signal::derive(move || inferred.get().map_or("all".into(), |(_, entry)| entry));
    let is_compiled = move || input.read().language.gives_spirv() && !is(&[Language::Spirv]);
    let can_validate = page.select(|state| {
        state.document.input.language == Language::Spirv && !state.compilers().is_empty()
    });
    // An edited text is always validated. The option would put a listing in its place.
    let is_edited = page.select(|state| state.screen.is_edited());
    let validates = move || is_edited.get() || input.read().options.contains_key(VALIDATE);
    let validate = move |_| match is_edited.get() {
        true => page.send(Event::Retry),
        false => {
            let value = if validates() { "" } else { "yes" }.into();
            page.send(Edit::Option { key: VALIDATE, value });
        }
    };
    let headline = page.select(|state| state.verdict().map(|verdict| verdict.headline));
    let verdict = move || {
        let headline = headline.get().filter(|_| can_validate.get())?;
        Some(view! { <span role="status" aria-label="Validation">{prose(desk, headline)}</span> })
    };
    view! {
        <div class="shader-settings" hidden=move || !is_compiled() && !can_validate.get()>
            <Select
                label="Stage"
                options=stages
                value=option(page, STAGE)
                chosen=move |value| page.send(Edit::Option { key: STAGE, value })
            />
            <label hidden=move || !is(&[Language::Hlsl, Language::Wgsl])>
                "Entry" <OptionField key=ENTRY placeholder=entry />
            </label>
            <label class="grows" hidden=move || !is_compiled()>
                "spirv-opt"
                <OptionField key=OPTIMISE placeholder=Signal::stored("off".into()) />
                <datalist id=OPTIMISE>
                    <option value="-O">"for speed"</option>
                    <option value="-Os">"for size"</option>
                    <option value="--legalize-hlsl">"legalise HLSL"</option>
                </datalist>
            </label>
            <button
                class="chip"
                hidden=move || !can_validate.get()
                aria-pressed=move || validates().to_string()
                on:click=validate
            >
                "Validate"
            </button>
            {verdict}
        </div>
    }
}

#[component]
fn OptionField(key: &'static str, placeholder: Signal<String>) -> impl IntoView {
    let page = Page::get();
    view! {
        <input
            class="field mono"
            list=key
            placeholder=placeholder
            spellcheck="false"
            autocapitalize="off"
            prop:value=option(page, key)
            on:input=move |event| page.send(Edit::Option { key, value: event_target_value(&event) })
        />
    }
}

/// Friendly names or raw ids. Assembly can also stay as it was written.
#[component]
pub fn NamingChoice() -> impl IntoView {
    let page = Page::get();
    let options = page.select(|state| {
        let option = |&naming: &Option<Naming>| {
            let label = match naming {
                None => "Ids as written",
                Some(Naming::Friendly) => "Friendly names",
                Some(Naming::Raw) => "Raw ids",
            };
            (naming.map_or("", Naming::id).to_owned(), label.to_owned())
        };
        state.screen.opened().iter().flat_map(|module| &module.namings).map(option).collect()
    });
    let value = page.select(|state| {
        let usual = state.screen.opened().and_then(|module| *module.namings.first()?);
        state.settings().naming().or(usual).map_or("", Naming::id).to_owned()
    });
    let chosen = move |id: String| page.send(Setting::Naming(Naming::from_id(&id)));
    view! { <Select label="Ids" options value chosen /> }
}

/// The source inside a SPIR-V file, linked to the selection like a compiled one.
#[component]
pub fn EmbeddedSource(source: Memo<Option<(String, String)>>) -> impl IntoView {
    let (page, handle) = (Page::get(), Handle::new());
    Effect::new(move || source.read().iter().for_each(|(_, text)| handle.fill(text, true)));
    let language = Memo::new(move |_| {
        let named = source.read().as_ref().and_then(|(name, text)| Language::of_source(name, text));
        named.unwrap_or(Language::Hlsl).id()
    });
    let marks = page.select(|state| state.marks(Pane::Source));
    let pointed = Callback::new(move |(line, column)| {
        page.send(Go::Place { pane: Pane::Source, line, column });
    });
    view! { <CodeEditor handle label="Embedded source" language marks pointed /> }
}

/// The Module view.
#[component]
pub fn ModuleView() -> impl IntoView {
    let sections = Page::get().select_from(|it| &it.module_overview, Vec::clone);
    view! { <div class="inspector overview" tabindex="0"><Sections sections /></div> }
}
