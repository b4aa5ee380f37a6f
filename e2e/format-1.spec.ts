// Links of format 1, and what a browser had stored then, show what they showed. The first release
// made the files in samples/v1. They stand for users' own, so they are never recorded again.

import { readFileSync } from "node:fs";
import { card } from "./support/driver.ts";
import { Drafts } from "./support/drafts.ts";
import { Graph } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";
import { Lesson } from "./support/lesson.ts";

const sample = (name: string) => readFileSync(new URL(`samples/v1/${name}`, import.meta.url), "utf8").trim();

const SHOWN: Record<string, (app: Explorer, graph: Graph) => Promise<void>> = {
  async step(app, graph) {
    await expect(app.section("Pass")).toContainText("LoopRotatePass");
    await expect(graph.selected).toContainText("load i32, ptr %k");
    await expect(graph.scene.locator(".row.added").first()).toBeAttached();
    await expect(graph.button("Values")).toHaveAttribute("aria-pressed", "true");
    await expect(app.section("The optimiser said")).toContainText("licm missed");
  },
  async diff(app) {
    await expect(app.timeline).toHaveAttribute("aria-valuetext", /^SROAPass/);
    await expect(app.view.locator(".diff .removed").first()).toContainText("alloca");
  },
  async assembly(app) {
    await expect(app.flags).toHaveValue(/--target=riscv64/);
    await expect(app.assemblyText.locator(".cm-echo, .cm-chosen", { hasText: "mul " })).toBeVisible();
  },
  async compare(app) {
    await expect(app.page.getByRole("textbox", { name: "Compare with" })).toHaveValue("-O1 -fvectorize");
    await expect(app.view.getByRole("status")).toContainText("part at LoopVectorizePass, which changes only B");
    const second = app.view.getByRole("region", { name: "B", exact: true });
    await expect(second).toContainText("after LoopVectorizePass");
    await expect(second.locator(".tint.added")).toBeInViewport({ ratio: 0.99 });
  },
  async driver({ page }) {
    const second = page.getByRole("textbox", { name: "Compare with" });
    await expect(second).toHaveValue("clang++ -c k.hip --offload-arch=gfx90a --offload-new-driver");
    await expect(card(page, "\\d+ (clang-)?offload-packager")).toHaveAttribute("aria-pressed", "true");
    await expect(card(page, "\\d+ (clang-)?offload-packager")).toContainText("only B");
  },
  async divergence(app, graph) {
    await expect(graph.scene.locator(".row.divergent").first()).toContainText("workitem.id.x");
    await expect(app.section("Divergence")).toContainText("may part here");
    await expect(app.section("GPU cost")).toContainText("Vector registers");
  },
  async edits(app, graph) {
    await expect(graph.row("store")).toHaveText([/store i32 1/]);
    await expect(graph.selected).toContainText("%v = load");
    await expect(app.source).toContainText("store i32 2");
    await app.page.getByRole("button", { name: "Redo" }).click();
    await expect(app.section("Edits")).toContainText("2. Erase");
    await expect(graph.row("store")).toHaveCount(0);
  },
  async spirv(app, graph) {
    await expect(graph.selected).toHaveText(/^OpControlBarrier %\d+ %\d+ %\d+$/);
    await expect(app.source.locator(".cm-chosen")).toContainText("barrier();");
  },
  async mlir(app, graph) {
    await expect(app.timeline).toHaveAttribute("aria-valuetext", /^SCFToControlFlow/);
    await expect(graph.selected).toContainText("arith.addf");
    await expect(graph.row("cf.cond_br")).toBeVisible();
  },
  async files(app, graph) {
    await expect(app.file("lib.h")).toHaveAttribute("aria-pressed", "true");
    await expect(app.source.locator(".cm-chosen")).toContainText("x * 3");
    await expect(app.page.getByRole("combobox", { name: "Picture" })).toHaveValue("data-flow");
    await expect(graph.selected).toContainText("mul nsw");
  },
  async lesson(app) {
    const lesson = new Lesson(app);
    await expect(lesson.heading).toHaveText("A promise");
    await lesson.check("Not yet");
    await lesson.press("Show me");
    await lesson.check("Right");
  },
};

// There is no compiler here, so all that is shown comes from the link.
for (const [name, expectShown] of Object.entries(SHOWN)) {
  test(`the link "${name}"`, async ({ app, staticSite }) => {
    await app.visit(staticSite + sample(`${name}.txt`));
    await expectShown(app, new Graph(app));
    await expect(app.notice).toBeHidden();
  });
}

/** Runs in a page of the site. Stores things as the first release did. */
async function restore(stored: { localStorage: Record<string, string>; draft: object }): Promise<void> {
  Object.assign(localStorage, stored.localStorage);
  const opening = indexedDB.open("cutaway.drafts", 1);
  opening.onupgradeneeded = () => {
    const drafts = opening.result.createObjectStore("drafts", { keyPath: "key" });
    drafts.createIndex("age", ["time", "size"]);
    drafts.put(stored.draft);
  };
  await new Promise((opened) => (opening.onsuccess = opened));
  opening.result.close();
}

test("a stored draft goes on with its lesson, its progress and its edit", async ({ app, page, staticSite }) => {
  const lesson = new Lesson(app);
  await page.goto(`${staticSite}icon.svg`);
  await page.evaluate(restore, JSON.parse(sample("storage.json")));
  await app.visit(staticSite);
  await expect(lesson.heading).toHaveText("A promise");
  await expect(lesson.panel.getByRole("button", { name: /, answered$/ })).toHaveAccessibleName(/^Step 1/);
  await expect(app.source).toContainText("// my first try");
  await expect(app.irText).toContainText("define dso_local void @scale");

  await app.example("Two paths to one load");
  await expect(app.picker).toHaveText("pick");
  await new Drafts(app).open("my first try");
  await expect(app.source).toContainText("// my first try");
});
