// What is on the screen, as text, so that two pages can be compared. Nothing in it depends on where
// a page has been scrolled, panned or zoomed, or on where the pointer and the focus are.

import type { Locator } from "@playwright/test";
import type { Explorer } from "./explorer.ts";

/** What the user has put in. */
export interface InputText {
  language: string;
  flags: string[];
  files: string[];
  source: string[];
  view: string[];
}

/** What the page makes of it. */
export interface ResultText {
  function: string[];
  step: string[];
  controls: string[];
  content: string[];
  litSource: string[];
  inspector: string[];
  status: string[];
}

export async function inputText(app: Explorer): Promise<InputText> {
  return {
    language: await app.language.inputValue(),
    flags: await controlsIn(app.page.locator(".toolbar .setup")),
    files: await controlsIn(app.page.getByRole("group", { name: "Files" })),
    source: (await editorLines(app.source)).map(({ text }) => text),
    view: await app.page.getByRole("tab", { selected: true }).allInnerTexts(),
  };
}

export async function resultText(app: Explorer): Promise<ResultText> {
  const describeStep = (sliders: Element[]) =>
    sliders.map((it) => `${it.ariaValueNow} of ${it.ariaValueMax}: ${it.ariaValueText}`);
  return {
    function: await linesIn(app.picker),
    step: await app.timeline.evaluateAll(describeStep),
    controls: [...(await controlsIn(app.page.locator(".pane.middle"))), ...(await linesIn(app.editBar))],
    content: await viewContent(app),
    litSource: (await editorLines(app.source)).filter(({ lit }) => lit).map(({ text }) => text),
    inspector: await linesIn(app.inspector),
    status: [...(await linesIn(app.problems)), ...(await linesIn(app.page.locator(".status .counts")))],
  };
}

/** The graphs, the loops, the listing or the words that the view shows. */
export async function viewContent(app: Explorer): Promise<string[]> {
  if (await app.view.locator(".graph").count()) {
    return [...(await linesIn(app.view.locator(".verdict-bar, .compared .badge"))), ...(await graphLines(app))];
  }
  if (await app.view.locator(".loops").count()) {
    const selected = await linesIn(app.view.getByRole("row", { selected: true }));
    return [...(await linesIn(app.view.locator(".loops"))), ...selected.map((line) => `> ${line}`)];
  }
  const editors = await app.view.locator(".cm-content").all();
  const listing = (await Promise.all(editors.map(editorLines))).flat();
  if (listing.length) return listing.map(({ lit, text }) => `${lit ? ">" : " "} ${text}`);
  return linesIn(app.view.locator(".driver-controls, .world, .opened-output, .view > :not(.driver)"));
}

/** The lines of text that are shown. The glossary is left out: it is fetched when the page has time. */
function linesIn(parts: Locator): Promise<string[]> {
  return parts.filter({ visible: true }).evaluateAll((all: HTMLElement[]) =>
    all.flatMap((part) => {
      let text = part.innerText;
      for (const term of part.querySelectorAll<HTMLElement>("cutaway-term")) text = text.replace(term.innerText, "");
      return text.split("\n").filter((line) => line.trim());
    }),
  );
}

/** Each switch, list and field, with its state. Search fields are no part of a link. */
function controlsIn(part: Locator): Promise<string[]> {
  const controls = part.locator("[aria-pressed], select, input.field:not([aria-label^=Find])");
  return controls.filter({ visible: true }).evaluateAll((all: HTMLInputElement[]) =>
    all.map((it) => `${it.ariaLabel ?? it.textContent}: ${it.ariaPressed ?? it.value}`),
  );
}

/** Every line of an editor. It draws only those near the screen, so this scrolls through it. */
function editorLines(content: Locator): Promise<{ text: string; lit: boolean }[]> {
  return content.filter({ visible: true }).evaluateAll(async ([content]) => {
    const scroller = content?.closest(".cm-scroller");
    if (!scroller) return [];
    const lines: { text: string; lit: boolean }[] = [];
    const { scrollTop } = scroller;
    for (let top = 0; top < scroller.scrollHeight; top += scroller.clientHeight) {
      if (scroller.scrollTop !== top) {
        scroller.scrollTop = top;
        await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      }
      const numbers = [...scroller.querySelectorAll<HTMLElement>(".cm-lineNumbers .cm-gutterElement")];
      const numberAt = new Map(numbers.map((it) => [Math.round(it.getBoundingClientRect().top), Number(it.textContent)]));
      for (const line of scroller.querySelectorAll(".cm-line")) {
        const number = numberAt.get(Math.round(line.getBoundingClientRect().top));
        if (number) lines[number - 1] = { text: line.textContent, lit: line.matches(".cm-chosen") };
      }
    }
    scroller.scrollTop = scrollTop;
    return Array.from(lines, (line) => line ?? { text: "(never drawn)", lit: false });
  });
}

/**
 * Fits each graph to the screen, and lists its blocks and rows with their marks, and its arrows.
 * Of one that is then too small to read, it lists the shapes.
 */
function graphLines(app: Explorer): Promise<string[]> {
  return app.view.locator(".graph").evaluateAll(async (graphs) => {
    // What is painted is kept over a small change of scale, so come to the fit from further off.
    for (const button of ["[title^=Fit]", "[aria-label='Zoom out']", "[title^=Fit]"]) {
      for (const graph of graphs) graph.querySelector<HTMLElement>(`.zoom ${button}`)?.click();
      await new Promise(requestAnimationFrame);
    }
    const describe = (part: Element) => {
      const classes = [...part.classList].filter((name) => name !== "cursor");
      return [classes.join("."), part.getAttribute("data-tag"), part.getAttribute("d"), part.textContent].filter(Boolean).join(" ");
    };
    const parts = ".scene :is(.frame, .header, .row, .pill, .arrow, .tint), .scene.far .shapes";
    return graphs.flatMap((graph) => [...graph.querySelectorAll(parts)].map(describe));
  });
}
