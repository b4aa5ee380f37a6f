// From real source code to a graph, a job tree and a link, with the real clang.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { card, lanes } from "./support/driver.ts";
import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

const LOAD = "load i32, ptr %k";

test.beforeEach(({ app, server }) => app.visit(server.url));

test("the load of *k is clobbered by the store, until out is restrict", async ({ app, page }) => {
  const graph = new Graph(app);
  await expect(graph.selected).toContainText(LOAD);
  await graph.row("icmp sgt").click();
  await expect(app.source.locator(".cm-chosen")).toContainText("for (");
  await expect(graph.arrows).toHaveCount(0);

  await graph.row(LOAD).click();
  await expect(app.source.locator(".cm-chosen")).toContainText("*k;");
  await expect(graph.arrows.filter({ hasText: "clobber" })).toBeVisible();
  await expect(app.section("Depends on")).toContainText(/Clobber\s*store i32 %mul/);

  await app.source.focus();
  await app.moveCaret("void scale(int *".length);
  await page.keyboard.type("restrict ");
  await expect(app.source).toContainText("int *restrict out");
  await expect(graph.arrows.filter({ hasText: "clobber" })).toHaveCount(0);
  await expect(graph.selected).toContainText(LOAD);
  await expect(app.section("Depends on")).toContainText("Caller");
  await expect(app.section("Depends on")).not.toContainText("Clobber");
});

test("two device lanes meet in a fatbin", async ({ app, page }) => {
  await app.example("One kernel, two GPUs");
  await expect(app.flags).toHaveValue(/--offload-arch=sm_70 --offload-arch=sm_80/);
  await expect(lanes(page)).toHaveText(["host · x86_64", "device · sm_70", "device · sm_80"]);
  await expect(page.getByText(/same as clang \d+/)).toBeVisible();
  await expect(card(page, "15 linker")).toContainText("cuda-fatbin");
  const top = async (name: string) => (await card(page, name).boundingBox())!.y;
  for (const end of ["8 offload", "14 offload"]) {
    expect(await top(end)).toBeLessThan(await top("15 linker"));
  }

  await app.tab("Graph").click();
  await page.getByRole("combobox", { name: "Module" }).selectOption("ir:sm_80");
  await expect(app.picker).toHaveText("twice(float*, int)");
  await expect(app.view).toContainText("tid.x");
});

test("a link outlives the server, and the browser", async ({ app, server, stranger }) => {
  await app.type("int one(void) { return 1; }\nvoid put(int *p) { *p = N; }\n");
  await app.flags.fill("-O2 -DN=77");
  await expect(app.picker).toHaveText("one");
  await app.chooseFunction("put");
  await new Graph(app).row("store i32 77").click();
  await app.tab("IR").click();
  const link = await app.share();
  expect(await app.page.evaluate(() => navigator.clipboard.readText())).toBe(link);

  await expect(app.page.getByRole("slider", { name: "Pass" })).not.toHaveAttribute("aria-valuemax", "0");
  await server.stop();
  await server.start();
  await stranger.visit(link);
  await expect(stranger.source).toContainText("void put(int *p) { *p = N; }");
  await expect(stranger.flags).toHaveValue("-O2 -DN=77");
  await expect(stranger.tab("IR")).toHaveAttribute("aria-selected", "true");
  await expect(stranger.picker).toHaveText("put");
  await expect(stranger.irText.locator(".cm-chosen")).toContainText("store i32 77");
  await expect(stranger.notice).toBeHidden();
});

test("a syntax error is marked, and the last good graph stays", async ({ app, page }) => {
  const graph = new Graph(app);
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.type("/* é */ int x = oops;");
  await expect(app.source.locator(".cm-lintRange-error")).toHaveText("oops");
  await expect(app.problems).toContainText("undeclared identifier 'oops'");
  await expect(page.getByText("Stale · does not compile")).toBeVisible();
  await expect(graph.selected).toContainText(LOAD);

  await app.source.press("Shift+Home");
  await page.keyboard.press("Backspace");
  await expect(app.problems).toBeHidden();
  await expect(page.getByText("Stale")).toBeHidden();
  await expect(graph.selected).toContainText(LOAD);
});

test("a file outside the sandbox is not read", async ({ app, page, server }) => {
  const outside = join(server.folder, "outside.h");
  writeFileSync(outside, "#error canary_4f1c\n");
  const answer = page.waitForResponse("**/compile");
  await app.type(`#include "${outside}"\n`);
  await expect(app.problems).toContainText(/error.*line 1.*outside\.h/);
  expect(await (await answer).text()).not.toContain("canary_4f1c");
  await expect(page.locator("body")).not.toContainText("canary_4f1c");
});

test("a place in the source selects its operation, and the walk can be stepped", async ({ app, page }) => {
  await app.source.focus();
  await app.moveCaret("    out[i] ".length, 2);
  await expect(app.section("Selected")).toContainText("load i32, ptr %arrayidx");
  await app.section("Why").getByRole("button", { name: "Next step" }).click();
  await expect(app.section("Why")).toContainText(/1 of \d/);
  await expect(page.locator(".scene .lit").first()).toBeVisible();
});

test("bitcode is read through the server", async ({ app }) => {
  const input = "define i32 @packed() {\n  ret i32 5\n}\n";
  await app.drop("a.bc", execFileSync("llvm-as", { input }));
  await expect(app.picker).toHaveText("packed");
  await app.source.getByText("ret").click();
  await expect(app.section("Selected")).toContainText("ret i32 5");
});

test("a server that is down is said to be, and can be tried again", async ({ app, page, server }) => {
  // A history shows only once the whole app has been fetched.
  await expect(app.section("History")).toBeVisible();
  await server.stop();
  await app.type("int later(void) { return 0; }");
  await expect(page.getByText("The server does not answer")).toBeVisible();
  await server.start();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(app.picker).toHaveText("later");
});
