//! The inspector of the views that show IR.

mod algorithm;
mod aliasing;
mod answer;
mod fixes;
mod interference;
mod passes;
mod remarks;
mod what_if;

use leptos::prelude::*;

use self::algorithm::AlgorithmPanel;
use self::aliasing::AliasSwitches;
pub use self::answer::AnswerCard;
use self::answer::{CarriedMarks, EnclosingLoop};
pub use self::fixes::{AppliedFix, TrialProgress};
pub use self::passes::GpuCost;
use self::passes::PassDetails;
pub use self::what_if::EditBar;
use self::what_if::{EditsOffered, EditsSoFar};
use crate::page::Page;
use crate::widgets::sections::Sections;

#[component]
pub fn IrInspector() -> impl IntoView {
    let page = Page::get();
    view! {
        <p class="empty" hidden=page.select(|state| state.screen.function.is_some())>
            "Once a function is on screen, select a part of it, and it is explained here."
        </p>
        <AlgorithmPanel />
        <Sections sections=page.select_from(|it| &it.account, |it| it.pass.clone()) />
        <AppliedFix />
        <CarriedMarks />
        <AnswerCard />
        <EnclosingLoop />
        <Sections sections=page.select_from(|it| &it.annotations, |it| it.sections.clone()) />
        <EditsSoFar />
        <Sections sections=page.select_from(|it| &it.inspection, |it| it.sections.clone()) />
        <EditsOffered />
        <AliasSwitches />
        <PassDetails />
    }
}
