// Large functions: how they open, and the outline beside them.

import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";
import { expectAccessible } from "./support/accessibility.ts";
import { Graph, ladder } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

const MACHINE = readFileSync(new URL("../backend/tests/landmarks/machine.c", import.meta.url), "utf8");

test("an interpreter opens as named cards, tied to its outline", async ({ app, server, stranger }) => {
  await app.page.setViewportSize({ width: 1600, height: 900 });
  await app.visit(server.url);
  await app.flags.fill("-O2");
  await app.type(MACHINE);
  const graph = new Graph(app);
  const outline = app.page.getByRole("navigation", { name: "Outline" });
  await expect(graph.scene).toHaveAttribute("data-function", "run");
  await expect(outline).toContainText("estimate");
  await expect(graph.names.filter({ hasText: "cold paths" })).toBeInViewport();
  await expect(graph.minimap).toBeHidden();
  await expectAccessible(app.page);

  await outline.getByRole("button", { name: /^case GCD/ }).click();
  await expect(graph.selected).toBeInViewport();
  await expect(outline.locator("[aria-current]")).toContainText("case GCD");
  await expect(app.view.getByRole("group", { name: "Enclosing frames" })).toContainText("loop at line 51");

  await graph.search(":20");
  await expect(graph.selected).toBeInViewport();
  await expect(outline.locator("[aria-current]")).toContainText("clamp, inlined");

  await stranger.visit(await app.share());
  await expect(new Graph(stranger).selected).toBeInViewport();
  await expect(stranger.page.getByRole("button", { name: "Overview" })).toBeVisible();

  await outline.getByRole("button", { name: "Overview" }).click();
  await expect(graph.names.filter({ hasText: "cold paths" })).toBeInViewport();
  const download = app.page.waitForEvent("download");
  await graph.menu("Save as PNG");
  const png = await readFile(await (await download).path());
  const screen = await app.view.locator(".viewport").boundingBox();
  expect(Math.abs(png.readUInt32BE(16) - 2 * screen!.width)).toBeLessThan(4);
});

test("a link that does not ask for an overview shows the whole function, with its folds", async ({ app, staticSite }) => {
  const input = { language: "llvm", files: [{ name: "a.ll", text: ladder(90) }] };
  const focus = { view: "graph", function: "ladder", settings: { "graph.folds.ladder": "loop loop1" } };
  const packed = deflateSync(JSON.stringify({ version: 1, input, focus })).toString("base64url");
  await app.visit(`${staticSite}#w=${packed}`);
  const graph = new Graph(app);
  await expect(graph.title("loop0")).toBeInViewport();
  await app.page.locator(".viewport").press("PageDown");
  await expect(graph.title("loop 2: loop1")).toBeAttached();
});

test("the source has 80 columns, and scrolls to the function that is chosen", async ({ app, server }) => {
  await app.page.setViewportSize({ width: 1600, height: 900 });
  await app.visit(server.url);
  await app.open("two.c", `int first(void) { return 1; }\n${"/".repeat(80)}${"\n".repeat(300)}int last(void) { return 2; }\n`);
  await expect(app.picker).toHaveText("first");
  const scroller = app.page.getByRole("region", { name: "Source", exact: true }).locator(".cm-scroller");
  expect(await scroller.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await app.chooseFunction("last");
  await expect(app.source.getByText("last")).toBeInViewport();
});

test("the IR opens at the main loop, or at the start of a function that has none", async ({ app, server }) => {
  await app.visit(server.url);
  const calls = "  note(n);\n".repeat(200);
  await app.open("late.c", `void note(int);\nvoid late(int n) {\n${calls}  while (n--) note(n);\n${calls}}\nvoid flat(int n) {\n${calls}}\n`);
  await expect(app.picker).toHaveText("late");
  await app.tab("IR").click();
  await expect(app.view.getByText(/^while\.(cond|body):/).first()).toBeInViewport();
  await app.chooseFunction("flat");
  await expect(app.view.getByText("@flat")).toBeInViewport();
});
