//! The outline: the function's loops, inlined calls, cases and cold paths, as a tree beside the graph.

use std::collections::{BTreeMap, BTreeSet};

use cutaway_core::heat::percent;
use cutaway_core::view::graph::{EntryKind, Outline, OutlineEntry, OutlineRow, fold_of};
use cutaway_core::view::panel::count;
use cutaway_page::event::{Go, Setting};
use leptos::html;
use leptos::prelude::*;

use super::canvas::Shown;
use crate::widgets::desk::Desk;

/// An outline with fewer entries than this says no more than the graph.
const LEAST_ENTRIES: usize = 3;
/// An entry with this share of the function's time, or of its operations, starts expanded.
const MAIN_SHARE: f64 = 0.3;

#[derive(Clone, Copy)]
struct Tree {
    desk: Desk,
    scene: Memo<Shown>,
    /// The listed entries around the selection, from the inside out.
    selected: Memo<Vec<usize>>,
    /// The fold of the row that was last clicked.
    clicked: RwSignal<String>,
    /// The rows that the user has expanded or collapsed, by their folds.
    chosen: RwSignal<BTreeMap<String, bool>>,
    /// The element that scrolls.
    list: NodeRef<html::Ul>,
}

#[component]
pub fn OutlinePanel() -> impl IntoView {
    let desk @ Desk { page, .. } = Desk::get();
    let drawn = page.select(|state| state.screen.answers.scene.clone());
    let scene = Memo::new(move |_| drawn.get().unwrap_or_default());
    let selection = page.select(|state| state.screen.selection.first);
    let clicked = RwSignal::new(String::new());
    // Several entries may start at the selection. Of those, the one that was clicked counts.
    let selected = Memo::new(move |_| {
        let (outline, Some(span)) = (&scene.read().outline, selection.get()) else {
            return Vec::new();
        };
        let mut around = Vec::from_iter(
            outline.around(span).filter(|&index| outline.entries[index].is_listed()),
        );
        let is_clicked = |&index: &usize| {
            let entry = &outline.entries[index];
            entry.start == span && fold_of(&entry.toggle) == *clicked.read()
        };
        around.drain(..around.iter().position(is_clicked).unwrap_or(0));
        around
    });
    let tree =
        Tree { desk, scene, selected, clicked, chosen: RwSignal::default(), list: NodeRef::new() };
    let function = Memo::new(move |_| scene.read().name.clone());
    Effect::new(move || function.with(|_| tree.chosen.set(BTreeMap::new())));

    let expanded = Memo::new(move |_| tree.expanded());
    let rows = move || {
        let scene = scene.get();
        let rows = scene.outline.rows(|index| expanded.read().contains(&index));
        Vec::from_iter(
            rows.into_iter().map(|row| (row, scene.outline.entries[row.entry].toggle.clone())),
        )
    };
    let is_worth_showing = Memo::new(move |_| {
        let Outline { entries, is_overview, .. } = &scene.read().outline;
        *is_overview || entries.iter().filter(|entry| entry.is_listed()).count() >= LEAST_ENTRIES
    });
    let refold = move |_| {
        page.send(Go::Select(Default::default()));
        page.send(Setting::ResetFolds);
        desk.wants_overview.set(true);
    };
    let is_open = RwSignal::new(true);
    view! {
        <Show when=move || is_worth_showing.get()>
            <nav class="outline-panel" aria-label="Outline" on:pointerleave=move |_| desk.pointed_part.set(None)>
                <header>
                    <h2>
                        <button aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|it| *it = !*it)>
                            "Outline"
                        </button>
                    </h2>
                    <button class="anchor" title="Fold the function as it opened" hidden=move || !scene.read().outline.is_overview on:click=refold>
                        "Overview"
                    </button>
                    <span class="size">"blocks"</span>
                    {move || scene.read().outline.basis.map(|basis| view! { <span class="heat">{basis.label()}</span> })}
                </header>
                <ul hidden=move || !is_open.get() node_ref=tree.list>
                    <For each=rows key=Clone::clone children=move |(row, _)| tree.row(row, expanded) />
                </ul>
            </nav>
        </Show>
    }
}

impl Tree {
    /// The main entries and those around the selection, unless the user has chosen otherwise.
    fn expanded(self) -> BTreeSet<usize> {
        let (scene, chosen, selected) =
            (self.scene.read(), self.chosen.read(), self.selected.read());
        let entries = &scene.outline.entries;
        let ops: usize = entries.iter().filter(|it| it.parent.is_none()).map(|it| it.ops).sum();
        let is_expanded = |&index: &usize| {
            let entry = &entries[index];
            let is_main = entry.weight.max(entry.ops as f64 / ops as f64) >= MAIN_SHARE;
            let usual = (is_main && entry.kind != EntryKind::Cold)
                || selected.iter().skip(1).any(|&it| it == index);
            chosen.get(fold_of(&entry.toggle)).copied().unwrap_or(usual)
        };
        (0..entries.len()).filter(is_expanded).collect()
    }

    fn row(self, row: OutlineRow, expanded: Memo<BTreeSet<usize>>) -> impl IntoView {
        let (Self { desk, scene, .. }, index) = (self, row.entry);
        let entry = Memo::new(move |_| scene.read().outline.entries.get(index).cloned());
        let is_expanded = move || expanded.read().contains(&index);
        // The innermost row that is listed stands for those under it.
        let is_current =
            Memo::new(move |_| match self.selected.read().iter().position(|&it| it == index) {
                Some(0) => true,
                Some(_) => !is_expanded(),
                None => false,
            });
        let is_pointed = move || {
            let outline = &scene.read().outline;
            let pointed = desk.pointed_part.get().filter(|&it| it < outline.entries.len());
            let is_in_run = |part: usize| {
                !outline.entries[part].is_listed()
                    && outline.outward(Some(index)).any(|it| it == part)
            };
            index < outline.entries.len()
                && pointed.is_some_and(|part| part == index || is_in_run(part))
        };
        let is_drawn = move || {
            let outline = &scene.read().outline;
            index < outline.entries.len()
                && !outline.outward(Some(index)).any(|it| outline.entries[it].is_folded)
        };
        let element = NodeRef::<html::Li>::new();
        Effect::new(move || {
            if let (true, Some(row), Some(list)) =
                (is_current.get(), element.get(), self.list.get())
            {
                let above = row.offset_top() - list.scroll_top();
                if above < 0 || above + row.offset_height() > list.client_height() {
                    list.set_scroll_top(row.offset_top() - list.client_height() / 2);
                }
            }
        });
        let content = move |entry: OutlineEntry| {
            let OutlineEntry { kind, title, line, blocks, ops, weight, start, toggle, .. } = entry;
            let (fold, folded) = (fold_of(&toggle).to_owned(), toggle.clone());
            let expand = move |_| {
                let now = is_expanded();
                self.chosen.update(|chosen| _ = chosen.insert(fold.clone(), !now));
            };
            let choose = move |_| {
                self.clicked.set(fold_of(&toggle).to_owned());
                desk.wanted_part.set(Some(toggle.clone()));
                desk.page.send(Go::Select([start].into_iter().collect()));
            };
            let line =
                line.filter(|line| !title.contains(&format!("{line}")) && kind != EntryKind::Cold);
            let heat = move || {
                let width = format!("{:.0}%", 100.0 * weight);
                scene.read().outline.basis.map(|_| view! { <span class="heat" style=("--share", width)>{percent(weight)}</span> })
            };
            view! {
                <button
                    class="twisty"
                    aria-label=format!("What is in {title}")
                    aria-expanded=move || is_expanded().to_string()
                    disabled=!row.has_children
                    on:click=expand
                ></button>
                <button
                    class=format!("entry {}", kind.class())
                    title=format!("{title}: {}, {}", count(blocks, "block"), count(ops, "operation"))
                    aria-current=move || is_current.get().then_some("true")
                    on:click=choose
                >
                    <span class="name">{title.clone()}</span>
                    <span class="place">{line.map(|line| format!(":{line}"))}</span>
                    <span class="size">{blocks}</span>
                    {heat}
                </button>
                <button
                    class="fold"
                    title="Fold"
                    aria-label=format!("Fold {title}")
                    disabled=move || !is_drawn()
                    on:click=move |_| desk.page.send(Setting::Fold(folded.clone()))
                >
                    "−"
                </button>
            }
        };
        view! {
            <li
                node_ref=element
                class:current=is_current
                class:pointed=is_pointed
                style=("--depth", row.depth.to_string())
                on:pointerenter=move |_| desk.pointed_part.set(Some(index))
            >
                {move || entry.get().map(content)}
            </li>
        }
    }
}
