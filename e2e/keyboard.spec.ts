// The shortcuts and the palette. No test here uses the pointer.

import { readFileSync } from "node:fs";
import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

test.beforeEach(({ app, staticSite }) => app.visit(staticSite));

test("the palette narrows, runs what is chosen, and gives the focus back", async ({ app, page }) => {
  await app.source.focus();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("no such thing");
  await expect(app.dialog).toContainText("No command has those words");
  await page.keyboard.press("Escape");
  await expect(app.source).toBeFocused();

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("show view");
  await expect(app.dialog.getByRole("option")).toContainText(["Driver", "Graph", "IR"]);
  await new Graph(app).press("ArrowDown", "ArrowDown", "Enter");
  await expect(app.irText).toBeFocused();
  await expect(app.source).not.toContainText("show");
});

test("the palette has the switches and lists on screen, and the examples", async ({ app, page }) => {
  await app.command("turn on dominators");
  await expect(new Graph(app).button("Dominators")).toHaveAttribute("aria-pressed", "true");
  await app.command("picture data flow");
  await expect(page.getByRole("combobox", { name: "Picture" })).toHaveValue("data-flow");
  await app.command("browse");
  await expect(page.getByRole("dialog", { name: "Examples" })).toBeVisible();
  await page.keyboard.press("Escape");
  await app.command("example two paths");
  await expect(page).toHaveTitle("pick.ll · Cutaway");

  await app.command("new file llvm");
  await expect(app.view).toContainText("There is nothing here yet");
  await expect(app.source).toBeFocused();
});

test("single keys move about the page, and are text in a field", async ({ app, page }) => {
  const graph = new Graph(app);
  await graph.press("d");
  await expect(app.tab("Driver")).toHaveAttribute("aria-selected", "true");
  await graph.press("g");
  await expect(page.getByRole("application", { name: /^Graph/ })).toBeFocused();
  await graph.press("ArrowDown");
  await expect(app.section("Selected")).toContainText("getelementptr");
  await graph.press("}");
  await expect(app.inspector).toBeHidden();
  await graph.press("n");
  await expect(app.inspector.locator(".inspector")).toBeFocused();
  await graph.press("p");
  await expect(page.getByRole("combobox", { name: "Find a function" })).toBeFocused();
  await graph.press("Escape", "s");
  await expect(app.source).toBeFocused();
  await page.keyboard.type("/*dig?[]<>*/");
  await expect(app.source).toContainText("/*dig?[]<>*/void scale");
  await graph.press("Escape", "Tab", "o");
  await expect(app.flags).toBeFocused();
});

test("two operations are paired", async ({ app, page }) => {
  const graph = new Graph(app);
  await graph.press("v");
  await expect(page.getByRole("application")).toBeFocused();
  await graph.press("x", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "x");
  await expect(graph.selected).toHaveText([/load i32, ptr %k/, /store i32 %mul/]);
  await expect(app.inspector).toContainText(/may alias/i);
});

test("chords open a file and share, also from the editor", async ({ app, page }) => {
  const chooser = page.waitForEvent("filechooser");
  await app.source.focus();
  await page.keyboard.press("ControlOrMeta+o");
  await (await chooser).setFiles([]);
  await page.keyboard.press("ControlOrMeta+s");
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#w=/);
});

test("the gallery is walked with Tab", async ({ app, page }) => {
  await page.keyboard.press("e");
  await expect(app.dialog.getByRole("button", { name: "A load that stays" })).toBeFocused();
  await new Graph(app).press("Tab", "Enter");
  await expect(page).toHaveTitle("fields.c · Cutaway");
  await expect(app.dialog).toBeHidden();
});

test("the manual has every shortcut in the list", async ({ app, page }) => {
  await page.keyboard.press("?");
  await expect(app.dialog).toContainText("Find a command");
  const rows = await app.dialog.locator("dl > div").evaluateAll((rows) =>
    rows.map((row) => {
      const keys = [...row.querySelectorAll("kbd")].map((key) => `\`${key.textContent}\``);
      return `| ${keys.join(" ")} | ${row.querySelector("dt")!.textContent} |`;
    }),
  );
  const manual = readFileSync(new URL("../docs/reference/keyboard.md", import.meta.url), "utf8");
  expect(rows.filter((row) => !manual.includes(row))).toEqual([]);
});

test("text grows in every pane, stays so, and rows are still hit", async ({ app, page }) => {
  const graph = new Graph(app);
  await graph.press("g");
  await expect(page.getByRole("application")).toBeFocused();
  await graph.press("1");
  const parts = [graph.selected, app.source.locator(".cm-line").first(), app.tab("IR").locator("..")];
  const heights = () => Promise.all(parts.map(async (part) => (await part.boundingBox())!.height));
  const usual = await heights();
  await graph.press(">", ">");
  const growth = async () => (await heights()).map((now, at) => Math.round((10 * now) / usual[at]!));
  await expect.poll(growth).toEqual([15, 15, 15]);

  await page.reload();
  await graph.row("getelementptr").click();
  await expect(app.section("Selected")).toContainText("getelementptr");
  await expect(page.locator("html")).toHaveCSS("font-size", "24px");
  await app.command("usual size");
  await expect(page.locator("html")).toHaveCSS("font-size", "16px");
});
