//! The controls and the view that only shaders and SPIR-V have.

use cutaway_core::formats::spirv::disassemble::Naming;
use cutaway_core::session::ModuleOverview;
use cutaway_core::session::Pane;
use cutaway_core::shader::{ENTRY, OPTIMISE, STAGE, STAGES, Target, VALIDATE};
use cutaway_core::workspace::Language;
use leptos::prelude::*;

use super::editor::{CodeEditor, Handle};
use super::inspector::{Sections, prose};
use super::menu::Select;
use crate::app::{App, Verifier};

/// The stage, the entry point and what is done to the module afterwards, under the source's tab.
#[component]
pub fn ShaderSettings() -> impl IntoView {
    let app = App::get();
    let is = move |languages: &[Language]| languages.contains(&app.language.get());
    let has_stage = Memo::new(move |_| is(&[Language::Glsl, Language::Hlsl]));
    let inferred = Memo::new(move |_| {
        let mut input = has_stage.get().then(|| app.input.get())?;
        let entry = Target::of(&input).entry;
        input.options.remove(STAGE);
        Some((Target::of(&input).stage.label, entry))
    });
    let stages = Signal::derive(move || {
        let Some((stage, _)) = inferred.get() else { return Vec::new() };
        let each = STAGES.iter().map(|stage| (stage.id.into(), stage.label.into()));
        [(String::new(), format!("{stage} (inferred)"))].into_iter().chain(each).collect()
    });
    let entry = Signal::derive(move || inferred.get().map_or("all".into(), |(_, entry)| entry));
    let is_compiled = move || app.language.get().gives_spirv() && !is(&[Language::Spirv]);
    let can_validate = move || is(&[Language::Spirv]) && !app.compilers().is_empty();
    // An edited text is always validated. The option would put a listing in its place.
    let verifier = Verifier::get();
    let validates = move || app.is_edited() || !app.option(VALIDATE).is_empty();
    let validate = move |_| match app.is_edited() {
        true => verifier.ask_again(),
        false => app.set_option(VALIDATE, if validates() { "" } else { "yes" }.into()),
    };
    let verdict = move || {
        let verdict = verifier.verdict.get().filter(|_| can_validate())?;
        Some(
            view! { <span role="status" aria-label="Validation">{prose(app, verdict.headline)}</span> },
        )
    };
    view! {
        <div class="shader-settings" hidden=move || !is_compiled() && !can_validate()>
            <Select
                label="Stage"
                options=stages
                value=Signal::derive(move || app.option(STAGE))
                chosen=Callback::new(move |stage| app.set_option(STAGE, stage))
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
                hidden=move || !can_validate()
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
    let app = App::get();
    view! {
        <input
            class="field mono"
            list=key
            placeholder=placeholder
            spellcheck="false"
            autocapitalize="off"
            prop:value=move || app.option(key)
            on:input=move |event| app.set_option(key, event_target_value(&event))
        />
    }
}

/// Friendly names or raw ids. Assembly can also stay as it was written.
#[component]
pub fn NamingChoice() -> impl IntoView {
    let app = App::get();
    let is_assembly = Memo::new(move |_| app.outline(|outline| outline.is_assembly));
    let options = Signal::derive(move || {
        let all = [("", "Ids as written"), ("friendly", "Friendly names"), ("raw", "Raw ids")];
        let first = is_assembly.get().map_or(all.len(), |is_assembly| usize::from(!is_assembly));
        all[first..].iter().map(|&(id, label)| (id.into(), label.into())).collect()
    });
    let value = Signal::derive(move || {
        let usual = (is_assembly.get() != Some(true)).then_some(Naming::Friendly);
        app.naming().or(usual).map_or("", Naming::id).to_owned()
    });
    let chosen = Callback::new(move |id: String| app.set_naming(Naming::from_id(&id)));
    view! { <Select label="Ids" options value chosen /> }
}

/// The name and the text of the source inside a SPIR-V file.
pub fn embedded_source(app: App) -> Memo<Option<(String, String)>> {
    Memo::new(move |_| {
        let source = || app.outline(|outline| outline.source.clone())?;
        (app.language.get() == Language::Spirv).then(source)?
    })
}

/// That source, linked to the selection like a compiled one.
#[component]
pub fn EmbeddedSource(source: Memo<Option<(String, String)>>) -> impl IntoView {
    let handle = Handle::new();
    Effect::new(move || source.read().iter().for_each(|(_, text)| handle.fill(text, true)));
    let language = Memo::new(move |_| {
        let named = source.read().as_ref().and_then(|(name, text)| Language::of_source(name, text));
        named.unwrap_or(Language::Hlsl).id()
    });
    let (pane, problems) = (Memo::new(|_| Some(Pane::Source)), Memo::new(|_| Vec::new()));
    view! { <CodeEditor handle label="Embedded source" language pane problems /> }
}

/// The Module view.
#[component]
pub fn ModuleView() -> impl IntoView {
    let app = App::get();
    let overview = app.query(move || app.module.read().as_ref().map(|_| ModuleOverview));
    let sections = Signal::derive(move || overview.get().as_deref().cloned().unwrap_or_default());
    view! { <div class="inspector overview" tabindex="0"><Sections sections /></div> }
}
