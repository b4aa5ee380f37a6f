// Long work, cancelling it, crashes, and the states in which there is nothing to show.

import type { Page } from "@playwright/test";
import { expect, test } from "./support/index.ts";
import { TWO } from "./support/samples.ts";

/** Clang works on this until it is stopped. */
const ENDLESS = Array.from({ length: 13 }, (_, n) => `#define M${n} ${n ? `M${n - 1} `.repeat(10) : ""}\n`).join("") + "M12";

const progress = (page: Page) => page.locator(".work");

test("a long compile shows its time, and cancelling it stops the compiler", async ({ app, page, server }) => {
  const metrics = async () => (await page.request.get(`${server.url}metrics`)).text();
  await app.visit(server.url);
  await app.type(ENDLESS);
  await expect(progress(page)).toContainText(/Compiling\s*[1-9]\d* s/);
  await progress(page).getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("The compile was cancelled")).toBeVisible();
  await expect(progress(page)).toBeHidden();
  await expect.poll(metrics).toContain("cutaway_compiles_running 0");
  await expect(app.source).toContainText("M12");
  await expect(app.view).toContainText("load");

  await page.getByRole("button", { name: "Try again" }).click();
  await expect(progress(page)).toBeVisible();
  await page.keyboard.press("ControlOrMeta+.");
  await expect.poll(metrics).toContain("cutaway_compiles_running 0");
  await app.type("int quick(void) { return 0; }");
  await expect(app.picker).toHaveText("quick");
});

test("a busy server is waited for, and that is said", async ({ app, page, server }) => {
  await app.visit(server.url);
  await page.route("**/compile", (route) => route.fulfill({ status: 503, headers: { "retry-after": "5" } }));
  await app.type("int later(void) { return 0; }");
  await expect(progress(page)).toContainText("Waiting for the busy server");
  await page.unroute("**/compile");
  await expect(app.picker).toHaveText("later");
});

test("a compile that a view wants is cancelled and asked for again", async ({ app, page, server }) => {
  await app.visit(server.url);
  await page.route("**/compile", () => undefined);
  await app.tab("Assembly").click();
  await progress(page).getByRole("button", { name: "Cancel" }).click();
  await expect(app.view).toContainText("the compile was cancelled");
  await page.unroute("**/compile");
  await app.view.getByRole("button", { name: "Compile again" }).click();
  await expect(app.assemblyText).toContainText("scale:");
});

test("a cancelled timeline says so, and is fetched again", async ({ app, page, server }) => {
  await app.visit(server.url);
  await page.route("**/compile", (route) => (route.request().postData()?.includes('"passes ') ? undefined : route.continue()));
  await app.flags.fill("-O2");
  await progress(page).getByRole("button", { name: "Cancel" }).click();
  await expect(page.locator(".timeline-head")).toContainText("cancelled");
  await page.unroute("**/compile");
  await page.getByRole("button", { name: "Fetch the passes" }).click();
  await expect(page.locator(".timeline-head")).toContainText("final");
});

test.describe("with IR on screen", () => {
  test.beforeEach(async ({ app, staticSite }) => {
    await app.visit(staticSite);
    await app.paste(TWO);
    await expect(app.view).toContainText("store i32 1");
    await expect(app.view).toHaveAttribute("aria-busy", "false");
  });

  test("reading is cancelled with the text intact, and started again", async ({ app, page }) => {
    await app.hangWorker();
    await page.keyboard.insertText("; mine");
    await expect(progress(page)).toContainText(/Reading the IR\s*[1-9]\d* s/);
    await progress(page).getByRole("button", { name: "Cancel" }).click();
    await expect(app.view).toContainText("Your text is as you left it");
    await expect(app.source).toContainText("; mine");
    await app.view.getByRole("button", { name: "Start again" }).click();
    await expect(app.view).toContainText("store i32 1");
  });

  test("after drawing is cancelled, another function can be chosen", async ({ app, page }) => {
    await app.hangWorker();
    await page.getByRole("combobox", { name: "Picture" }).selectOption("data-flow");
    await expect(progress(page)).toContainText("Analysing and drawing");
    await app.command("cancel");
    await expect(app.view).toContainText("Choose a smaller function");
    await app.chooseFunction("second");
    await expect(app.view).toContainText("%v = load");
  });

  test("a panic in the worker is reported and recovered from", async ({ app, page }) => {
    await page.keyboard.insertText("; mine");
    await expect(app.view).toHaveAttribute("aria-busy", "false");
    // No request starts with this byte, so the Rust code really panics.
    await page.workers()[0]!.evaluate(() => {
      const hear = onmessage as (event: unknown) => void;
      onmessage = () => hear({ data: Uint8Array.of(99) });
    });
    await app.source.getByText("store").click();
    await expect(app.notice).toContainText(/Your text is safe.*request is readable/s);
    await expect(app.source).toContainText("; mine");
    await app.source.getByText("load").click();
    await expect(app.section("Selected")).toContainText("%v = load");
  });

  test("a worker that crashes each time is given up on, until the text changes", async ({ app, page }) => {
    await page.route("**/worker.js", (route) => route.abort());
    await page.workers()[0]!.evaluate(() => void setTimeout(() => postMessage({ crash: "staged" })));
    await app.source.getByText("store").click();
    await expect(app.view).toContainText("Change it, or open another file");
    await page.unroute("**/worker.js");
    await page.keyboard.insertText(" ");
    await expect(app.view).toContainText("ret void");
  });
});

test("each state with nothing to draw says what to do next", async ({ app, server }) => {
  await app.visit(server.url);
  for (const [name, text, advice] of [
    ["a.c", "int broken(", "Fix the errors"],
    ["b.c", "static int unused(void) { return 0; }", "Keep inline and static functions"],
    ["c.ll", "declare void @f()", "Paste or drop some IR"],
    ["d.c", "\n", "Type code, paste IR or drop a file"],
  ] as const) {
    await app.open(name, text);
    await expect(app.view).toContainText(advice);
  }
  await app.view.getByRole("button", { name: "Pick an example" }).click();
  await expect(app.dialog).toContainText("A load that stays in its loop");
});

test("a page whose program does not come says what to do", async ({ page, staticSite }) => {
  await page.route("**/cutaway.wasm", (route) => route.abort());
  await page.goto(staticSite);
  await expect(page.getByRole("status")).toContainText("Reload the page");
});
