// What the graph and the timeline say of loops.

import { readFileSync } from "node:fs";
import { expectAccessible } from "./support/accessibility.ts";
import { Graph } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";

const AVX2 = "--target=x86_64-linux -O3 -march=x86-64-v3";

/** Compiles a file of backend/tests/copies, and turns to one of its functions. */
async function show(app: Explorer, url: string, file: string, flags: string, name: string): Promise<Graph> {
  await app.visit(url);
  await app.open(file, readFileSync(new URL(`../backend/tests/copies/${file}`, import.meta.url)));
  await expect(app.file(file)).toBeVisible();
  await app.flags.fill(flags);
  await app.settled();
  await app.chooseFunction(name);
  await expect(app.picker).toContainText(name);
  await app.settled();
  return new Graph(app);
}

test("each copy of a loop has its title, in C and in Rust", async ({ app, server }) => {
  const graph = await show(app, server.url, "loops.c", AVX2, "widen");
  await graph.search("vector.body");
  await expect(graph.frame("loop at line 9 · vector body, 8 wide")).toBeVisible();
  await expect(app.section("Loop")).toContainText("the vectoriser's main loop, with 8 iterations");
  await graph.menu("Fold all loops");
  await expect(graph.titles.filter({ hasText: "loop at line 9: vector.body" })).toContainText("vector body, 8 wide");

  await show(app, server.url, "loops.rs", "-Copt-level=3", "total");
  await graph.search("vector.body");
  await expect(graph.frame("loop at line 12 · vector body")).toBeVisible();
  await expect(app.section("Loop")).toContainText(/whose code comes from \w+\.rs:\d+/);
});

test("scalar evolution is tagged and explained, also in a link", async ({ app, server, page, stranger, staticSite }) => {
  const graph = await show(app, server.url, "loops.c", "-O1", "shift");
  await page.getByRole("button", { name: "SCEV" }).click();
  await graph.search("%arrayidx2");
  await expect(graph.row("%arrayidx2 =")).toHaveAttribute("data-tag", "{to,+,4}");
  await expect(graph.title("for.body")).toHaveAttribute("data-tag", "trip count n");
  const sentence = "starts at to and grows by 4 bytes in each iteration of the loop at line 4";
  await expect(app.section("SCEV")).toContainText(sentence);

  await stranger.visit(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(stranger.section("SCEV")).toContainText(sentence);
});

test("a carried dependence is an arrow with its distance", async ({ app, server }) => {
  const graph = await show(app, server.url, "carried.c", "-O2 -fno-unroll-loops -fno-vectorize", "near");
  await graph.search("udiv");
  await expect(graph.arrows.filter({ hasText: "distance 3" })).toHaveCount(1);
  await graph.row("store").click();
  await expect(app.section("Carried dependences")).toContainText(/Distance 3.*The later access is %\d+ = load/);
  await app.view.getByRole("button", { name: "More" }).click();
  await app.view.getByRole("checkbox", { name: "Carried dependences" }).uncheck();
  await expect(graph.arrows.filter({ hasText: "distance" })).toHaveCount(0);
});

test("the timeline names its landmarks, and no two names collide", async ({ app, server, page }) => {
  await show(app, server.url, "loops.c", AVX2, "shift");
  const passes = page.getByRole("region", { name: "Passes" });
  await expect(app.timeline.locator("[data-housekeeping]").first()).toBeVisible();
  for (const width of [1600, 1000]) {
    await page.setViewportSize({ width, height: 800 });
    await expect(passes.getByRole("button", { name: "vectorising", exact: true })).toBeVisible();
    await expect(async () => {
      const boxes = await passes.locator(".timeline-labels button").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON() as DOMRect));
      expect(boxes.length).toBeGreaterThan(1);
      boxes.slice(1).forEach((box, before) => expect(box.left).toBeGreaterThan(boxes[before]!.right));
    }).toPass();
  }
  await passes.getByRole("button", { name: "vectorising", exact: true }).click();
  await expect(app.section("Pass")).toContainText("LoopVectorizePass");
  await expectAccessible(page);
});

test("a pass is found by its name for opt, and the matches are counted", async ({ app, server, page }) => {
  await show(app, server.url, "loops.c", AVX2, "shift");
  const [field, found] = [page.getByRole("textbox", { name: "Find a pass" }), page.getByLabel("Passes found")];
  await field.fill("indvars");
  await expect(found).toHaveText("1 match");
  await field.press("Enter");
  await expect(app.section("Pass")).toContainText("IndVarSimplifyPass");
  await field.fill("simplifycfg");
  await expect(found).toHaveText(/^\d+ matches$/);
  await field.fill("loop-interchange");
  await expect(found).toHaveText("No pass that changed this function matches");
});
