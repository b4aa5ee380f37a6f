// Edits on the graph are not lost unnoticed, and the way back is in sight.

import { readFileSync } from "node:fs";
import { expectAccessible } from "./support/accessibility.ts";
import { Graph } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";

async function erase(app: Explorer, text: string): Promise<void> {
  const row = new Graph(app).row(text);
  await row.click();
  await app.settled();
  await app.inspector.getByRole("button", { name: "Erase", exact: true }).click();
  await expect(row).toBeHidden();
}

test.beforeEach(({ app, staticSite }) => app.visit(staticSite));

test.describe("one of two stores is erased", () => {
  async function expectKeptOrRestored(app: Explorer): Promise<void> {
    const stores = new Graph(app).row("OpStore");
    await app.settled();
    if ((await stores.count()) === 2) {
      await expect(app.notice).toContainText("edits were set aside");
      await app.notice.getByRole("button", { name: "Undo" }).click();
    }
    await expect(stores).toHaveCount(1);
    await expect(app.section("Edits")).toContainText("1. Erase");
  }

  test.beforeEach(async ({ app }) => {
    await app.open("a.spvasm", readFileSync("static/examples/aliased.spvasm"));
    await erase(app, "OpStore %q");
  });

  test("with raw ids, the edit stays or can be had back", async ({ app, page }) => {
    await page.getByRole("combobox", { name: "Ids" }).selectOption("Raw ids");
    await expect(new Graph(app).row("OpLoad")).toHaveText(/^%\d+ = OpLoad %\d+ %\d+$/);
    await expectKeptOrRestored(app);
  });

  test("after typing in the source, the edit stays or can be had back", async ({ app, page }) => {
    await app.source.press("ControlOrMeta+Home");
    await page.keyboard.insertText("; a remark\n");
    await expectKeptOrRestored(app);
  });
});

test.describe("an edit breaks the IR, on a small laptop", () => {
  const LOAD = "load i32, ptr %k";

  test.use({ viewport: { width: 1280, height: 720 } });
  test.beforeEach(({ app }) => erase(app, LOAD));

  test("the verdict and Undo are in sight", async ({ app, page }) => {
    const [verdict, undo] = [app.editBar.getByRole("status"), app.editBar.getByRole("button", { name: "Undo" })];
    await expect(verdict).toContainText("Broken");
    await expect(verdict).toBeInViewport({ ratio: 1 });
    await expect(undo).toBeInViewport({ ratio: 1 });
    await expectAccessible(page);
    await undo.click();
    await expect(new Graph(app).row(LOAD)).toBeVisible();
  });

  test("Ctrl+Z undoes it and Ctrl+Shift+Z redoes it, outside text fields", async ({ app, page }) => {
    const row = new Graph(app).row(LOAD);
    await page.keyboard.press("ControlOrMeta+z");
    await expect(row).toBeVisible();
    await page.keyboard.press("ControlOrMeta+Shift+z");
    await expect(row).toBeHidden();
    await app.source.press("ControlOrMeta+z");
    await app.settled();
    await expect(app.editBar).toContainText("Broken");
  });
});
