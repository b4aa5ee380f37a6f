// The Driver view with a server: the real clang's graph, commands and outputs.

import { card, lanes } from "./support/driver.ts";
import { expect, test } from "./support/index.ts";

test.beforeEach(async ({ app, server }) => {
  await app.visit(server.url);
});

test("a CUDA example has a host lane and two device lanes that meet in a fatbin", async ({ app, page }) => {
  await app.example("One kernel, two GPUs");
  await expect(lanes(page)).toHaveText(["host · x86_64", "device · sm_70", "device · sm_80"]);
  await expect(app.view).toContainText(/same as clang 21/);
  await card(page, "15 linker cuda-fatbin").click();
  await expect(app.section("As clang prints it")).toContainText("linker, {8, 14}, cuda-fatbin");
  await expect(app.section("Real command")).toContainText("fatbinary");
});

test("an action opens its real output, and its IR as a graph", async ({ app, page }) => {
  await app.example("One kernel, two GPUs");
  await card(page, "12 backend").click();
  await expect(app.section("Output")).toContainText(".target sm_80");
  await expect(app.section("Real command")).toContainText("-target-cpu sm_80");
  await page.getByRole("button", { name: "Open PTX" }).click();
  await expect(page.getByRole("region", { name: "Action output" })).toContainText(".entry _Z5twicePfi");
  await page.getByRole("button", { name: "Back to the graph" }).click();

  await card(page, "11 compiler").click();
  await expect(app.section("Output")).toContainText("define");
  await page.getByRole("button", { name: "Open its IR as a graph" }).click();
  await expect(app.tab("Graph")).toHaveAttribute("aria-selected", "true");
  await expect(app.view).toContainText("alloca");
  await expect(app.picker).toContainText("twice");
});

test("a pasted command line is checked against clang, whose files are elsewhere", async ({ app, page }) => {
  await app.example("A line from a build log");
  await expect(app.view).toContainText(/same as clang 21/);
  await card(page, "10 backend").click();
  await expect(app.section("Real command")).toContainText("-x hip src/solver.hip");
});

test("where the model is wrong, clang's graph is shown", async ({ app, page }) => {
  await app.paste("clang -c -fsycl a.cpp");
  await expect(app.view).toContainText("'-fsycl' is not modelled");
  await expect(app.view).toContainText(/model differs: showing clang 21/);
  await expect(lanes(page)).toHaveText(["host · x86_64", "device · sycl"]);
});
