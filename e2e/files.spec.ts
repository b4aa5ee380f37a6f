// Several files as tabs.

import { expectAccessible } from "./support/accessibility.ts";
import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

test("a header is edited in its own tab, linked to the graph and kept in links", async ({ app, server, page, stranger }) => {
  const graph = new Graph(app);
  await app.visit(server.url);
  await app.type('#include "lib.h"\nint f(int x) { return triple(x); }');
  await expect(app.problems).toContainText("'lib.h' file not found");
  await app.addFile("lib.h", "static int triple(int x) {\n  return x * 3;\n}");
  await expect(graph.row("mul nsw i32 %x, 3")).toBeVisible();
  await app.source.getByText("return").click();
  await expect(graph.selected).toContainText("mul");
  await expectAccessible(page);

  await app.file("scale.c").click();
  await expect(app.source.locator(".cm-chosen")).toContainText("return triple(x)");
  await app.file("lib.h").click();
  await stranger.visit(await app.share());
  await expect(stranger.source.locator(".cm-chosen")).toContainText("x * 3");

  await app.source.press("ControlOrMeta+z");
  await expect(app.source).not.toContainText("triple");
  await app.source.press("ControlOrMeta+Shift+z");
  await app.file("lib.h").press("F2");
  await page.getByRole("textbox", { name: "File name" }).fill("other.h");
  await page.keyboard.press("Enter");
  await expect(app.problems).toContainText("'lib.h' file not found");
  await page.getByRole("button", { name: "Remove other.h" }).click();
  await expect(app.source).toContainText("#include");
  await page.goBack();
  await expect(app.source).toContainText("x * 3");
});

test("two HIP sources are compiled and linked with -fgpu-rdc", async ({ app, server, page }) => {
  await app.visit(server.url);
  await app.openAll({
    "twice.h": "__device__ float twice(float);",
    "a.hip": '#include "twice.h"\n__global__ void k(float *x) { *x = twice(*x); }',
    "b.hip": "__device__ float twice(float x) { return 2 * x; }",
  });
  await expect(app.language).toHaveValue("hip");
  await app.flags.fill("-O1 -fgpu-rdc --offload-arch=gfx90a");
  await expect(page.getByRole("combobox", { name: "Module" })).toHaveValue("ir:gfx90a");
  await app.file("b.hip").click();
  await expect(app.picker).toHaveText("twice(float)");
  await app.tab("Driver").click();
  await expect(app.view).toContainText(/same as clang/);
  await expect(app.view).toContainText("b.hip");
});
