//! Chooses how far MLIR is lowered, by writing the pipeline into the flags.

use cutaway_core::view::lowering;
use leptos::prelude::*;

use super::menu::Select;
use crate::app::App;

#[component]
pub fn LoweringChoice() -> impl IntoView {
    let app = App::get();
    let value = Signal::derive(move || lowering::chosen(&app.flags.read()).to_owned());
    let options = Signal::derive(move || {
        lowering::choices(&app.flags.read()).map(|label| (label.into(), label.into())).collect()
    });
    let chosen = move |label: String| {
        // Each pipeline is shown by its first output, whichever was picked of another.
        app.output.set(None);
        app.edit(|input| input.flags = lowering::flags_of(&label));
    };
    view! { <Select label="Lowering" options value chosen=Callback::new(chosen) /> }
}
