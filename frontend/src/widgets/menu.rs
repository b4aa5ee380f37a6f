//! Things that open a list.

use leptos::ev::{FocusEvent, KeyboardEvent};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

/// A button that opens a panel, which closes on Escape or when the focus leaves it.
#[component]
pub fn Menu(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] open: Signal<bool>,
    /// Hears whether the user wants it open.
    toggled: impl Fn(bool) + Copy + 'static,
    /// What the button does, if its label does not say.
    #[prop(optional)]
    title: Option<&'static str>,
    /// The id of the button, by which a command presses it.
    #[prop(optional)]
    id: Option<&'static str>,
    #[prop(optional)] primary: bool,
    children: ChildrenFn,
) -> impl IntoView {
    let (whole, button) = (NodeRef::<html::Div>::new(), NodeRef::<html::Button>::new());
    let left = move |event: FocusEvent| {
        let next = event.related_target().map(JsCast::unchecked_into::<web_sys::Node>);
        let has_left = |whole: web_sys::HtmlDivElement| !whole.contains(next.as_ref());
        if open.try_get_untracked() == Some(true) && whole.get_untracked().is_some_and(has_left) {
            toggled(false);
        }
    };
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            button.get_untracked().map(|button| button.focus());
            toggled(false);
        }
    };
    let toggle = move |_| {
        // Safari does not focus a button that is clicked.
        button.get_untracked().map(|button| button.focus());
        toggled(!open.get_untracked());
    };
    let is_open = Memo::new(move |_| open.get());
    // A choice in the panel takes away the control that has the focus.
    Effect::new(move |was_open: Option<bool>| {
        if was_open == Some(true) && !is_open.get() {
            request_animation_frame(move || {
                let is_lost = document().active_element().is_none_or(|it| it.tag_name() == "BODY");
                button.try_get_untracked().flatten().filter(|_| is_lost).map(|it| it.focus());
            });
        }
        is_open.get()
    });
    let panel = move || {
        is_open.get().then(|| view! { <div class="menu-panel" tabindex="-1">{children()}</div> })
    };
    view! {
        <div class="menu" node_ref=whole on:focusout=left on:keydown=pressed>
            <span class:drops=!primary>
                <button
                    class="button"
                    class:primary=primary
                    id=id
                    node_ref=button
                    title=title
                    aria-expanded=move || open.get().to_string()
                    on:click=toggle
                >
                    {label}
                </button>
            </span>
            {panel}
        </div>
    }
}

/// A row of a [`Menu`].
#[component]
pub fn MenuItem(
    #[prop(into)] title: String,
    #[prop(into)] about: String,
    #[prop(into)] chosen: Callback<()>,
) -> impl IntoView {
    view! {
        <button class="menu-item" on:click=move |_| chosen.run(())>
            {title}
            <small>{about}</small>
        </button>
    }
}

/// Each is a value and its label.
pub type Options = Vec<(String, String)>;

/// A choice between options. With no option, it is not there.
#[component]
pub fn Select(
    label: &'static str,
    #[prop(into)] options: Signal<Options>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] chosen: Callback<(String,)>,
) -> impl IntoView {
    let options = Memo::new(move |_| options.get());
    let option = move |(id, label): (String, String)| {
        let own = id.clone();
        view! { <option value=id prop:selected=move || value.get() == own>{label}</option> }
    };
    view! {
        <span class="drops" hidden=move || options.read().is_empty()>
            <select
                class="button"
                aria-label=label
                on:change=move |event| chosen.run((event_target_value(&event),))
            >
                {move || options.get().into_iter().map(option).collect_view()}
            </select>
        </span>
    }
}
