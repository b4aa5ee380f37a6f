// Drafts, the browser's history, the panes and the examples.

import { readFileSync } from "node:fs";
import { expect, test } from "./support/index.ts";
import { TWO } from "./support/samples.ts";

test("a reload straight after a key loses nothing", async ({ app, page, server }) => {
  await app.visit(server.url);
  await app.flags.fill("-O1 -DN=1");
  await app.tab("IR").click();
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.type("not C");
  await page.reload();
  await expect(app.source).toContainText("not C");
  await expect(app.flags).toHaveValue("-O1 -DN=1");
  await expect(app.problems).toContainText("error");
  await expect(app.irText.locator(".cm-chosen")).toContainText("load i32, ptr %k");
});

test("a new tab continues from the draft, and does not write to it", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  await app.paste(TWO);
  await app.chooseFunction("second");
  await expect(app.picker).toHaveText("second(int*)");
  await app.page.reload();
  await expect(app.picker).toHaveText("second(int*)");

  const other = await app.inNewTab(staticSite);
  await expect(other.picker).toHaveText("second(int*)");
  await other.type("; other");
  await other.page.reload();
  await expect(other.source).toHaveText("; other");
  await app.page.reload();
  await expect(app.source).toContainText("@first");
});

test("Back and Forward go through views, functions and files", async ({ app, page, staticSite }) => {
  await app.visit(staticSite);
  await app.open("two.ll", TWO);
  await expect(app.picker).toHaveText("first");
  await app.chooseFunction("second");
  await expect(app.picker).toHaveText("second(int*)");
  await app.tab("IR").click();

  await page.goBack();
  await expect(app.tab("Graph")).toHaveAttribute("aria-selected", "true");
  await page.goBack();
  await expect(app.picker).toHaveText("first");
  await page.goBack();
  await expect(app.picker).toHaveText("scale");
  await expect(app.section("Selected")).toContainText("load i32, ptr %k");
  await page.goForward();
  await expect(app.picker).toHaveText("first");
  await page.goForward();
  await expect(app.picker).toHaveText("second(int*)");
});

test("panes resize and collapse, and stay as they were left", async ({ app, page, staticSite }) => {
  await app.visit(staticSite);
  const splitter = (await page.getByRole("separator", { name: "Source" }).boundingBox())!;
  await page.mouse.move(splitter.x, 400);
  await page.mouse.down();
  await page.mouse.move(520, 400);
  await page.mouse.up();
  await page.getByRole("button", { name: "Inspector" }).click();
  await page.reload();
  const source = page.getByRole("region", { name: "Source", exact: true });
  expect((await source.boundingBox())!.width).toBe(520);
  await expect(app.inspector).toBeHidden();
  await page.getByRole("separator", { name: "Inspector" }).press("Enter");
  await expect(app.inspector).toBeVisible();
});

test("on a phone, every pane and menu fits the screen", async ({ app, page, staticSite }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await app.visit(staticSite);
  for (const part of [app.flags, app.view, app.inspector, app.picker]) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
  for (const menu of ["Examples", "Share", "Commands", "scale", "More"]) {
    await page.getByRole("button", { name: menu, exact: true }).click();
    await expect(page.locator(".menu-panel, dialog")).toBeInViewport({ ratio: 0.99 });
    await page.keyboard.press("Escape");
  }
  expect((await app.view.boundingBox())!.height).toBeGreaterThan(250);
  await page.getByRole("button", { name: "Source", exact: true }).click();
  await expect(app.source).toBeInViewport();
  await expect(app.inspector).toBeHidden();
});

test("the gallery has an example of every language", async ({ app, page, staticSite }) => {
  await app.visit(staticSite);
  const languages = await app.language.getByRole("option").allTextContents();
  await page.getByRole("button", { name: "Examples" }).click();
  const shelves = app.dialog.locator("section", { has: page.getByRole("button") });
  await expect(shelves.getByRole("heading")).toHaveText(languages);
});

for (const host of ["a server", "no server"]) {
  test(`every example opens, with ${host}`, async ({ app, page, server, staticSite }) => {
    test.slow();
    const index = new URL("../static/examples/index.json", import.meta.url);
    await app.visit(host === "a server" ? server.url : staticSite);
    for (const { title, file, select, extras } of JSON.parse(readFileSync(index, "utf8"))) {
      await test.step(title, async () => {
        await app.example(title);
        await expect(page).toHaveTitle(`${file} · Cutaway`);
        await expect(app.view).toHaveAttribute("aria-busy", "false");
        await expect(app.view.locator(".empty")).toHaveCount(0);
        await expect(page.getByText(/^(error|not compiled)$/)).toBeHidden();
        if (select) await expect(app.source.locator(".cm-chosen")).toHaveCount(1);
        if (String(extras).startsWith("passes")) await expect(page.getByRole("slider", { name: "Pass" })).not.toHaveAttribute("aria-valuemax", "0");
      });
    }
  });
}
