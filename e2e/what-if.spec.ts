// Edits on the graph, in each of the three formats.

import { readFileSync } from "node:fs";
import type { Route } from "@playwright/test";
import type { Explorer } from "./support/explorer.ts";
import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

const CHAIN = `define i32 @f(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
`;

/** Waits first, since the inspector has the buttons of the last selection until the worker answers. */
async function press(app: Explorer, label: string | RegExp): Promise<void> {
  await app.settled();
  await app.inspector.or(app.editBar).getByRole("button", { name: label, exact: true }).click();
}

/** Makes an edit, expects no fault, and undoes it once `shown` has seen its effect. */
async function attempt(app: Explorer, label: string | RegExp, shown: () => Promise<void>) {
  await press(app, label);
  await expect(app.section("Verifier")).toContainText("No fault found");
  await shown();
  await press(app, "Undo");
  await expect(app.section("Verifier")).toBeHidden();
}

test.beforeEach(({ app, staticSite }) => app.visit(staticSite));

const SAMPLES = [
  { extension: "ll", load: "%4 = load", store: "store i32 1", branch: "br i1 %5", join: "6", argument: "%8", mover: "store i32 1", passed: "%5 = icmp" },
  { extension: "mlir", load: "memref.load", store: "memref.store", branch: "%c, ^bb1, ^bb2", join: "bb2(%y, %unused)", argument: "%unused", mover: "memref.load", passed: "%c1 = arith" },
  { extension: "spvasm", load: "OpLoad", store: "OpStore %q", branch: "%c %then %join", join: "join", argument: "%y", mover: "%c = OpIEqual", passed: "%unused = OpIAdd" },
];

for (const { extension, load, store, branch, join, argument, mover, passed } of SAMPLES) {
  test(`each edit of a .${extension} file`, async ({ app, page }) => {
    await page.setViewportSize({ width: 1910, height: 1600 });
    const graph = new Graph(app);
    const sample = new URL(`../backend/tests/it/edits/sample.${extension}`, import.meta.url);
    await app.open(`sample.${extension}`, readFileSync(sample));
    const changed = graph.scene.locator(".wire.changed");
    const hasChangedEdges = () => expect(changed).not.toHaveCount(0);

    await graph.row(store).click();
    await attempt(app, /^Mark .* as not aliasing$/, () => expect(app.section("Edits")).toBeVisible());
    await graph.row(store).click();
    await attempt(app, "Erase", () => expect(graph.row(store)).toBeHidden());
    await graph.row(branch).click();
    await attempt(app, /^Split the critical edge to (%6|\^bb2|%join)$/, hasChangedEdges);
    await graph.title(join).click();
    await attempt(app, "Add an argument", hasChangedEdges);
    await graph.title(join).click();
    await attempt(app, `Erase the argument ${argument}`, hasChangedEdges);
    await graph.title("dead").click();
    await attempt(app, "Erase the unreachable block", () => expect(graph.title("dead")).toBeHidden());
    await graph.row(load).click();
    await attempt(app, "Split the block before it", hasChangedEdges);

    await graph.row(mover).click();
    const isAbove = async () => {
      const [moved, other] = await Promise.all([mover, passed].map((it) => graph.row(it).boundingBox()));
      return moved && other && moved.y < other.y;
    };
    await attempt(app, "Move up", () => expect.poll(isAbove).toBe(true));
    await press(app, "Redo");
    await expect(app.section("Edits")).toContainText("1. Move up");
  });
}

test("an erased store leaves a dirty scan, and the source as it was", async ({ app }) => {
  const graph = new Graph(app);
  await graph.show(CHAIN, "f");
  await graph.row("store i32 2").click();
  await press(app, "Erase");
  const cache = app.section("Cached dependences");
  await expect(cache).toContainText("1 cached scan had stopped at it, and went dirty");
  await expect(cache).toContainText("is now defined by store i32 1");
  await expect(app.source).toContainText("store i32 2");
  await app.tab("IR").click();
  await expect(app.irText).toContainText("store i32 1");
  await expect(app.irText).not.toContainText("store i32 2");
});

test("the verifier explains a move, which a link keeps with its undo and redo", async ({ app }) => {
  const graph = new Graph(app);
  await graph.show(CHAIN.replace("  ret", "  store i32 %v, ptr %q\n  ret"), "f");
  await graph.row("store i32 %v").click();
  await press(app, "Move up");
  await expect(app.section("Verifier")).toContainText("whose definition does not dominate it");

  const other = await app.inNewTab(await app.share());
  await expect(other.section("Verifier")).toContainText("does not dominate");
  await press(other, "Undo");
  await expect(other.section("Verifier")).toBeHidden();
  await press(other, "Redo");
  await expect(other.section("Edits")).toContainText("1. Move up");
  await press(other, "Drop the edits");
  await expect(other.editBar).toBeHidden();
});

const TAIL = `define i32 @f(ptr %p) {
entry:
  store i32 1, ptr %p
  store i32 2, ptr %p
  %r = musttail call i32 @f(ptr %p)
  ret i32 %r
}
`;

const badge = (app: Explorer) => app.section("Verifier").locator(".badge");

test("without a server, every function is checked, and the page says for what", async ({ app }) => {
  const graph = new Graph(app);
  await graph.show(CHAIN + TAIL.replaceAll("@f", "@g"), "f");
  await graph.row("store i32 2").click();
  await press(app, "Erase");
  await expect(app.section("Verifier")).toContainText("own checks pass in 2 functions");
  await expect(app.section("Verifier")).toContainText("Only opt can call the text valid");

  await graph.row("%v = load").click();
  await press(app, "Erase");
  await expect(badge(app)).toHaveText("Broken");
  await app.chooseFunction("g");
  await expect(app.picker).toHaveText("g");
  await graph.row("store i32 1").click();
  await press(app, "Erase");
  await expect(app.section("Edits")).toContainText("3. Erase");
  await expect(app.section("Verifier")).toContainText("In f: `%v` is not defined");
  await expect(badge(app)).toHaveText("Broken");
});

test.describe("with a server", () => {
  test.beforeEach(({ app, server }) => app.visit(server.url));

  test("opt is the judge, and a late reply is no verdict on a newer text", async ({ app, page }) => {
    const graph = new Graph(app);
    await graph.show(TAIL, "f");
    const held: Route[] = [];
    await page.route("**/api/v1/compile", (route) =>
      route.request().postData()?.includes("edited.ll") ? void held.push(route) : route.continue(),
    );
    await graph.row("store i32 1").click();
    await press(app, "Erase");
    await expect.poll(() => held.length).toBe(1);
    await graph.row("store i32 2").click();
    // The page is busy for as long as a reply is held.
    await expect(app.section("Selected")).toContainText("store i32 2");
    await app.inspector.getByRole("button", { name: "Move down" }).click();
    await expect.poll(() => held.length).toBe(2);

    // The older text is valid, and its reply comes first.
    await held[0]?.fulfill({ response: await held[0].fetch() });
    await expect(badge(app)).toHaveText("Checking");
    await held[1]?.continue();
    await expect.poll(() => held.length).toBe(3);
    await expect(badge(app)).toHaveText("Checking");
    await held[2]?.continue();
    await expect(badge(app)).toHaveText("Broken");
    await expect(app.section("Verifier")).toContainText("musttail call must precede a ret");

    await page.unrouteAll();
    await press(app, "Undo");
    await expect(app.section("Verifier")).toContainText(/Valid opt [\d.]+ accepts the whole edited text/);
  });

  test("a server that does not answer can be asked again", async ({ app, page }) => {
    const graph = new Graph(app);
    await graph.show(TAIL, "f");
    await page.route("**/api/v1/compile", (route) => route.abort());
    await graph.row("store i32 1").click();
    await press(app, "Erase");
    await expect(app.section("Verifier")).toContainText("opt gave no verdict: the server does not answer");
    await expect(badge(app)).toHaveText("No fault found");
    await page.unrouteAll();
    await press(app, "Ask again");
    await expect(badge(app)).toHaveText("Valid");
  });

  test("a use that moves to a sibling region stays on its value", async ({ app }) => {
    const graph = new Graph(app);
    await app.open("two.mlir", `func.func @f(%m: memref<4xi32>, %c: i1, %k: i32, %i: index) {
  scf.if %c {
    %0 = arith.muli %k, %k : i32
    memref.store %0, %m[%i] : memref<4xi32>
  } else {
    %0 = arith.subi %k, %k : i32
    vector.print %0 : i32
  }
  return
}`);
    await graph.row("vector.print").click();
    await graph.row("memref.store").click({ modifiers: ["Shift"] });
    await press(app, "Move before the other");
    await expect(app.section("Verifier")).toContainText("whose definition does not dominate it");
    await expect(app.section("Verifier")).toContainText(/mlir-opt [\d.]+ refuses the edited text/);
  });

  test("Validate is about the edited module", async ({ app, page }) => {
    const graph = new Graph(app);
    await app.open("a.spvasm", readFileSync("static/examples/aliased.spvasm"));
    await graph.row("%q = OpAccessChain").click();
    await press(app, "Erase");
    const validation = page.getByRole("status", { name: "Validation" });
    await expect(badge(app)).toHaveText("Broken");
    await page.getByRole("button", { name: "Validate" }).click();
    await expect(validation).toHaveText("Broken spirv-val refuses the edited text for Vulkan 1.4.");
    await expect(app.section("Edits")).toContainText("1. Erase");
    await press(app, "Undo");
    await expect(validation).toBeHidden();
  });

  test("the edited output of a compiler is judged too", async ({ app }) => {
    await new Graph(app).row("store ").first().click();
    await press(app, "Erase");
    await expect(app.section("Verifier")).toContainText(/Valid opt [\d.]+ accepts/);
  });
});
