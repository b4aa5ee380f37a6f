// axe-core, in every view and dialog and in both themes.

import { expectAccessible } from "./support/accessibility.ts";
import { card } from "./support/driver.ts";
import { Graph } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";

test.slow();
test.beforeEach(({ app, server }) => app.visit(server.url));

async function check(app: Explorer): Promise<void> {
  await expect(app.view).toHaveAttribute("aria-busy", "false");
  await expectAccessible(app.page);
}

test("the graph, its overlays and its other pictures", async ({ app, page }) => {
  const graph = new Graph(app);
  await graph.button("Values").click();
  await graph.button("Dominators").click();
  await graph.row("getelementptr").hover();
  await expect(page.getByRole("tooltip")).toBeVisible();
  await check(app);
  for (const picture of ["Data flow", "Dominator tree", "Call graph"]) {
    await graph.picture(picture);
    await check(app);
  }
});

test("a step of the timeline, and the views of text", async ({ app, page }) => {
  await expect(page.getByRole("slider", { name: "Pass" })).toHaveAttribute("aria-valuetext", /final/);
  await new Graph(app).press("t", "Home", "ArrowRight", "ArrowRight");
  await check(app);
  for (const view of ["Diff", "IR", "Assembly"]) {
    await app.tab(view).click();
    await expect(app.view.locator(".empty")).toBeHidden();
    await check(app);
  }
});

test("the driver", async ({ app, page }) => {
  await app.example("One kernel, two GPUs");
  await card(page, "2 compiler").click();
  await expect(app.section("Output")).not.toContainText("Running");
  await check(app);
  await app.example("A line from a build log");
  await new Graph(app).button("Jobs").click();
  await new Graph(app).button("Compare").click();
  await check(app);
});

test("MLIR, and a shader's module", async ({ app }) => {
  await app.example("A stencil in nested regions");
  await expect(app.section("Selected")).toContainText("affine.load");
  await check(app);
  await app.example("What legalisation removes");
  await expect(app.section("Words")).toBeVisible();
  await check(app);
  await app.tab("Module").click();
  await check(app);
});

test("the dialogs and menus", async ({ app, page }) => {
  for (const key of ["ControlOrMeta+k", "?", "e", "p", "ControlOrMeta+s"]) {
    await page.keyboard.press(key);
    await expect(page.locator("dialog, .menu-panel")).toBeVisible();
    await check(app);
    await page.keyboard.press("Escape");
  }
  await new Graph(app).button("More").click();
  await check(app);
});

test("errors, notices and an empty page", async ({ app, page }) => {
  await app.type("int broken(");
  await expect(page.getByText("Stale · does not compile")).toBeVisible();
  await check(app);
  await app.command("new file llvm");
  await app.open("wide.ll", Buffer.from("\ufeffx", "utf16le"));
  await expect(app.notice).toBeVisible();
  await check(app);
});

test("a phone's screen, and an embed", async ({ app, page, server }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await check(app);
  await page.setViewportSize({ width: 1000, height: 560 });
  await app.visit(`${server.url}?embed`);
  await check(app);
});
