// The Loops view: from a verdict to its reason, and to the fix that was tried.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expectAccessible } from "./support/accessibility.ts";
import { Graph } from "./support/graph.ts";
import { expect, Server, test } from "./support/index.ts";
import { Loops } from "./support/loops.ts";
import { inputText, resultText } from "./support/screen.ts";

const EXAMPLE = "Loops that are not vectorised";
const FLAGS = "-O3 -march=x86-64-v3";

const CLEAR = `void clear(int *cells, const int *length) {
  for (int i = 0; i < *length; i++)
    cells[i] ^= 5;
}
`;

test.slow();

test("a C loop goes from its reason to a fix that vectorises it, and back in three ways", async ({ app, page, server }) => {
  const loops = new Loops(app);
  await app.visit(server.url);
  await loops.show("clear.c", CLEAR, FLAGS);
  await expect(loops.headline).toHaveText("The loop is not vectorised. It can be.");
  await loops.signs("fixable").click();
  await expect(loops.selected).toContainText(/clear:2.*fix/);
  await expect(app.section("The loop at line 2")).toContainText(/\*length.*cells\[i\]/);
  await expect(app.section("Fixes")).toContainText("Fixes that clang accepted");
  await expect(loops.fixes.filter({ hasText: "restrict" }).first().locator(".added")).toContainText("restrict");

  const waysBack = [
    () => app.section("Applied").getByRole("button", { name: "Undo" }).click(),
    () => page.goBack(),
    () => app.source.press("ControlOrMeta+z"),
  ];
  for (const goBack of waysBack) {
    await loops.press("restrict", "Apply");
    await expect(app.source).toContainText("restrict");
    await expect(loops.selected).toContainText(/✓ 8 wide/);
    await expect(loops.signs("vectorized")).toHaveCount(1);
    await expect(loops.signs("fixable")).toHaveCount(0);
    await goBack();
    await expect(loops.headline).toHaveText("The loop is not vectorised. It can be.");
    expect((await inputText(app)).source.join("\n")).toBe(CLEAR);
  }
});

test("a fix is compared with the source as it is", async ({ app, server }) => {
  const loops = new Loops(app);
  await app.visit(server.url);
  await loops.show("two.c", `int first(void) { return 1; }\n${CLEAR}`, FLAGS);
  await loops.row("clear:3").click();
  await loops.press("restrict", "Compare");
  await expect(app.picker).toContainText("clear");
  await expect(app.view).toContainText(/B vectorises the loop at line 3/);
  await expect(app.source).not.toContainText("restrict");
  await app.settled();
  await expect((await app.inNewTab(await app.share())).notice).toBeHidden();
  await app.file("two.c (B)").click();
  await expect(app.source).toContainText("restrict");
});

test("the rows work by keyboard, follow the source and lead to the graph", async ({ app, page, server }) => {
  const loops = new Loops(app);
  await app.visit(server.url);
  await app.example(EXAMPLE);
  await expect(loops.headline).toHaveText("1 of 5 loops is vectorised. 2 more can be.", { timeout: 30_000 });
  await expect(page.locator(".cm-mention").first()).toBeVisible();
  await expectAccessible(page);

  await loops.table.press("End");
  await expect(loops.selected.getByRole("img")).toHaveAccessibleName("Each iteration depends on the one before");
  await loops.table.press("ArrowUp");
  await expect(loops.selected).toContainText(/smear:21.*outer/);
  await app.source.getByText("wave[i] * wave[i]").click();
  await expect(loops.selected).toContainText("energy:15");

  await app.source.press("ControlOrMeta+Home");
  await page.keyboard.insertText("// One more line.\n");
  await expect(loops.selected).toContainText("energy:16");
  await expect(app.source.locator(".cm-chosen")).toContainText("for (int i");

  await loops.table.press("Enter");
  await expect(app.picker).toContainText("energy");
  await expect(new Graph(app).selected).toContainText("for.body");
  await expect(app.section("The loop at line 16")).toBeVisible();
  await expect(loops.fixes.first()).toBeVisible();
  await expectAccessible(page);
});

test("the picture of a dependence has its distance", async ({ app, server }) => {
  const loops = new Loops(app);
  const lagging = (by: number) => `void lag${by}(long *v, int n) { for (int i = ${by}; i < n; i++) v[i] ^= v[i - ${by}] + 9; }\n`;
  await app.visit(server.url);
  await loops.show("lag.c", [3, 16].map(lagging).join(""), FLAGS);
  await expect(loops.row("lag3:1").getByRole("img").locator("text")).toHaveText(["1", "2", "3", "4", "5", "6"]);
  await expect(loops.row("lag16:2").getByRole("img").locator("text")).toHaveText(["1", "2", "3", "…", "17", "18", "19"]);
});

test("trials are cancelled and asked for again", async ({ app, page, server }) => {
  const loops = new Loops(app);
  await app.visit(server.url);
  await page.route("**/compile", (route) => (route.request().postData()?.includes('"fixes ir') ? undefined : route.continue()));
  await app.startExample(EXAMPLE);
  await expect(loops.headline).toHaveText("1 of 5 loops is vectorised.");
  await app.view.getByRole("button", { name: "Cancel" }).click();
  await expect(app.section("Fixes")).toContainText("cancelled");
  await page.unroute("**/compile");
  await app.view.getByRole("button", { name: "Try again" }).click();
  await expect(loops.headline).toContainText("2 more can be.", { timeout: 30_000 });
});

test("a link and a saved page show the verdicts and the fixes with no server", async ({ app, server, staticSite, stranger }) => {
  await app.visit(server.url);
  await new Loops(app).show("clear.c", CLEAR, FLAGS);
  await new Loops(app).row("clear:2").click();
  await app.settled();
  const shown = (await resultText(app)).content;
  const link = (await app.share("Self-contained")).replace(server.url, staticSite);
  for (const address of [link, await app.saveAsPage(test.info().outputPath("saved.html"))]) {
    await stranger.visit(address);
    expect((await resultText(stranger)).content).toEqual(shown);
    await expect(stranger.section("The loop at line 2")).toContainText("*length");
    const fix = new Loops(stranger).fixes.first();
    await expect(fix.locator(".added").first()).toBeVisible();
    await expect(fix).toContainText("Applying a fix needs a Cutaway server.");
  }
});

test("under `cutaway open`, a fix changes the page's copy alone", async ({ app }) => {
  const server = new Server();
  const [path, text] = [join(server.folder, "clear.c"), CLEAR.replaceAll("\n", "\r\n")];
  writeFileSync(path, text);
  try {
    await server.start("open", path, "--", ...FLAGS.split(" "));
    await app.visit(server.entrance);
    const loops = new Loops(app);
    await app.command("loops view");
    await loops.row("clear:2").click();
    await loops.press("restrict", "Apply");
    await expect(loops.headline).toHaveText("The loop is vectorised.");
    expect(readFileSync(path, "utf8")).toBe(text);
  } finally {
    await server.dispose();
  }
});

test("on a phone, the rows fit and a tap shows the answer", async ({ app, page, server }) => {
  await page.setViewportSize({ width: 375, height: 720 });
  await app.visit(server.url);
  await app.example(EXAMPLE);
  await new Loops(app).row("energy:15").click();
  await expect(app.section("The loop at line 15")).toBeInViewport();
  await app.settled();
  expect(await app.view.locator(".loops").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
});

test("a loop's cost leads to the chain that bounds it, and a fix and a comparison have theirs", async ({ app, page, server, staticSite, stranger }) => {
  const loops = new Loops(app);
  const sum = "float total(const float *x, int n) {\n  float s = 0;\n  for (int i = 0; i < n; i++) s += x[i];\n  return s;\n}\n";
  await app.visit(server.url);
  await loops.show("total.c", sum, FLAGS);
  await loops.row("total:3").click();
  await expect(loops.selected).toContainText(/4\.0\d → 0\.\d\d/);
  await expect(app.section("The loop at line 3")).toContainText(/On Skylake it takes an estimated 4\.0\d cycles an element.*chain of 8 additions/);
  await expect(loops.fixes.first()).toContainText(/Estimated on Skylake: 4\.0\d → 0\.\d\d cycles an element/);
  await page.getByRole("combobox", { name: "Processor" }).selectOption("haswell");
  await expect(loops.selected).toContainText(/3\.0\d → /);
  await app.settled();
  await expectAccessible(page);
  await stranger.visit((await app.share("Self-contained")).replace(server.url, staticSite));
  await expect(new Loops(stranger).selected).toContainText(/3\.0\d → /);

  await app.inspector.getByRole("button", { name: "Show its instructions" }).click();
  await expect(app.section("Cost")).toContainText(/estimated 24\.\d\d cycles an iteration.*chain of 8 additions/);
  await expect(app.view.getByText("next iteration").first()).toBeAttached();

  await app.tab("Loops").click();
  await loops.press("reassociation", "Compare");
  await expect(app.section("Estimates for Haswell")).toContainText(/takes 3\.0\d cycles an element in A, and 0\.\d\d cycles an element in B\. B is faster/);
});

test("pasted assembly has its cost too", async ({ app, server }) => {
  await app.visit(server.url);
  await app.open("mix.s", "\t.text\n\t.globl mix\nmix:\n.L1:\n\timull %esi, %eax\n\taddl $1, %eax\n\tdecl %edi\n\tjne .L1\n\tret\n");
  await expect(app.section("Cost")).toContainText(/estimated 4\.0\d cycles an iteration.*chain of 2 instructions/);
});
