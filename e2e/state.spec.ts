// Every part of the screen is about the same function, step and selection.

import type { Route } from "@playwright/test";
import { Graph } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";
import { TWO, TWO_IN_C } from "./support/samples.ts";

test.describe("the IR view at the start of the timeline", () => {
  /** Before any pass, `*k` is loaded through a pointer that was itself loaded from the stack. */
  async function expectFirstStep(app: Explorer): Promise<void> {
    await expect(app.timeline).toHaveAttribute("aria-valuetext", /^start/);
    await expect(app.irText).toContainText("%k.addr = alloca ptr");
    const lit = app.irText.locator(".cm-chosen");
    const load = /%\d+ = load i32, ptr %\d+/;
    await expect(lit).toContainText(load);
    await expect(app.section("Selected")).toContainText(load.exec(await lit.innerText())![0]);
  }

  test.beforeEach(async ({ app, server }) => {
    await app.visit(server.url);
    await app.tab("IR").click();
    await expect(app.section("History")).toBeVisible();
    await app.timeline.press("Home");
    await expect(app.section("Pass")).toContainText("start");
  });

  test("shows that step's IR", ({ app }) => expectFirstStep(app));

  test("shows it in a link", async ({ app, stranger }) => {
    await stranger.visit(await app.share());
    await expectFirstStep(stranger);
  });

  test("shows it after a reload", async ({ app, page }) => {
    await page.reload();
    await expectFirstStep(app);
  });
});

test("moving the caret between functions adds no step to the history", async ({ app, page, staticSite }) => {
  await app.visit(staticSite);
  await app.open("two.ll", TWO);
  await expect(app.picker).toHaveText("first");
  const steps = await page.evaluate(() => history.length);
  for (let round = 0; round < 5; round++) {
    await app.source.getByText("load").click();
    await expect(app.picker).toHaveText("second(int*)");
    await app.source.getByText("store").click();
    await expect(app.picker).toHaveText("first");
  }
  expect(await page.evaluate(() => history.length)).toBe(steps);
});

test("a click in a broken source selects its own statement, or nothing", async ({ app, page, server }) => {
  await app.visit(server.url);
  await app.open("two.c", TWO_IN_C);
  await expect(app.picker).toHaveText("add");
  // The statement of `add` is now on the line that the one of `flip` had.
  await app.source.press("ControlOrMeta+Home");
  await page.keyboard.insertText("not C;\n\n\n\n");
  await expect(page.getByText("Stale · does not compile")).toBeVisible();
  await app.source.getByText("+= x").click();
  await app.settled();
  await expect(app.picker).toHaveText("add");
  await expect(app.inspector).not.toContainText(/%bits|xor/);
  await expect(app.source.locator(".cm-chosen", { hasNotText: "*sum += x" })).toHaveCount(0);
});

test("each language keeps its flags", async ({ app, server }) => {
  await app.visit(server.url);
  await app.language.selectOption({ label: "C++" });
  await app.flags.fill("-O2 -std=c++20");
  await app.language.selectOption({ label: "Rust" });
  await expect(app.flags).not.toHaveValue(/c\+\+/);
  await app.language.selectOption({ label: "C++" });
  await expect(app.flags).toHaveValue("-O2 -std=c++20");
});

test("a line of a method that is also inlined elsewhere selects that method", async ({ app, server }) => {
  await app.visit(server.url);
  await app.open("box.cpp", `struct Box { int side; int area() const; };
int twice(const Box &box) {
  return 2 * box.area();
}
int Box::area() const {
  return side * side;
}
`);
  await expect(app.language).toHaveValue("c++");
  await app.flags.fill("-O2");
  await expect(new Graph(app).row("shl")).toBeVisible();
  await expect(app.picker).toContainText("twice");
  await app.source.getByText("side * side").click();
  await expect(app.picker).toHaveText("Box::area() const");
  await expect(app.source.locator(".cm-chosen")).toContainText("side * side");
});

test("a line in a loop selects an operation in the loop, and not one before it", async ({ app, server }) => {
  const graph = new Graph(app);
  await app.visit(server.url);
  // The load of `*k` is hoisted, and the loop gets a guard that has the line of the `for`.
  await app.open("loop.c", `void loop(int *restrict out, const int *k, int n) {
  for (int i = 0; i < n; i++)
    out[i] *= *k;
}
`);
  await expect(app.picker).toHaveText("loop");
  const block = graph.scene.locator(".node:has(.selected) .header");
  for (const line of ["out[i] *= *k", "for (int"]) {
    await app.source.locator(".cm-line", { hasText: line }).click({ position: { x: 8, y: 8 } });
    await expect(app.source.locator(".cm-chosen")).toContainText(line);
    await expect(block).toHaveText("for.body");
  }
});

test.describe("only the timeline is missing", () => {
  let held: Route[];

  async function cancelAndExpectGraph(app: Explorer): Promise<void> {
    await app.page.locator(".work").getByRole("button", { name: "Cancel" }).click();
    await app.settled();
    await new Graph(app).row("= xor").click();
    await expect(app.section("Selected")).toContainText("xor");
  }

  test.beforeEach(async ({ app, page, server }) => {
    await app.visit(server.url);
    await app.open("two.c", TWO_IN_C);
    await expect(app.picker).toHaveText("add");
    await expect(app.timeline).toHaveAttribute("aria-valuetext", /final/);
    // Both functions are compiled, so all that is asked for from here on is a timeline.
    held = [];
    await page.route("**/api/v1/compile", (route) => void held.push(route));
    await app.chooseFunction("flip");
    await expect(new Graph(app).row("= xor")).toBeVisible();
    await expect(page.locator(".work")).toContainText("Compiling");
  });

  test("cancelling its compile leaves the graph", ({ app }) => cancelAndExpectGraph(app));

  test("cancelling while it is read leaves the graph", async ({ app, page }) => {
    // The worker's next request never ends.
    await page.workers().at(-1)!.evaluate(() => {
      onmessage = () => {
        for (;;);
      };
    });
    const answered = page.waitForEvent("requestfinished", (request) => request.url().endsWith("/compile"));
    await page.route("**/api/v1/compile", (route) => route.continue());
    for (const route of held) await route.continue();
    await answered;
    await expect(page.locator(".work")).not.toContainText("Compiling");
    await cancelAndExpectGraph(app);
  });
});
