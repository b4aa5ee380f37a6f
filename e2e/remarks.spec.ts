// The list of the optimiser's remarks.

import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { expectAccessible } from "./support/accessibility.ts";
import { expect, type Explorer, test } from "./support/index.ts";

const said = (app: Explorer): Locator => app.section("The optimiser said");
const entries = (app: Explorer): Locator => said(app).getByRole("listitem");
const choose = (app: Explorer, name: string, label: string) => said(app).getByRole("combobox", { name }).selectOption({ label });

/** Compiles a file of backend/tests/copies, and opens the list for the whole of it. */
async function list(app: Explorer, url: string, file: string, flags: string): Promise<void> {
  await app.visit(url);
  await app.open(file, readFileSync(new URL(`../backend/tests/copies/${file}`, import.meta.url)));
  await expect(app.file(file)).toBeVisible();
  await app.flags.fill(flags);
  await app.settled();
  await expect(entries(app)).toHaveCount(0);
  await said(app).getByRole("button", { name: /on this function/ }).click();
  await choose(app, "Scope of remarks", "Whole file");
}

test("the file's remarks are filtered and searched, and each leads to its place", async ({ app, server, page }) => {
  await list(app, server.url, "loops.c", "-O3");
  await expect(entries(app)).toHaveCount(20);
  await expect(app.inspector.locator(".remarks .badge.bad")).toHaveCount(0);
  const all = Number(/of (\d+)/.exec((await said(app).getByRole("status").textContent())!)![1]);
  await said(app).getByRole("button", { name: "Show more remarks" }).click();
  await expect(entries(app)).toHaveCount(Math.min(all, 80));

  await choose(app, "Kind of remark", "Missed");
  await choose(app, "Remarks of pass", "loop-vectorize");
  await expect(entries(app).filter({ hasNotText: "loop-vectorize missed" })).toHaveCount(0);
  const search = said(app).getByRole("textbox", { name: "Search the remarks" });
  await search.fill("no such words");
  await expect(said(app).getByRole("status")).toHaveText("No remark matches.");
  await search.fill("MIX");
  await expect(entries(app)).toHaveCount(1);
  await expectAccessible(page);
  await entries(app).getByRole("link", { name: "loops.c:15:3" }).click();
  await expect(app.picker).toHaveText("mix");
  await expect(app.section("Selected")).toContainText("loops.c:15");
});

test("a remark on a library's code leads to the call that it came through", async ({ app, server }) => {
  await list(app, server.url, "loops.cpp", "-O3");
  await said(app).getByRole("textbox", { name: "Search the remarks" }).fill("stl_numeric.h inline");
  await expect(entries(app).first()).toContainText("std::accumulate");
  await expect(entries(app).filter({ hasNot: app.page.getByRole("link") })).toHaveCount(0);
  await expect(entries(app).first()).toContainText("inlined at loops.cpp:8:10");
});

test("remarks need no timeline, and rustc has them too", async ({ app, server, page }) => {
  await page.route("**/api/**", (route) => (route.request().postData()?.includes('"passes ir') ? route.abort() : route.fallback()));
  await list(app, server.url, "loops.rs", "-Copt-level=3");
  await expect(page.getByRole("button", { name: "Fetch the passes" })).toBeVisible();
  await choose(app, "Remarks of pass", "loop-vectorize");
  await choose(app, "Kind of remark", "Done");
  await expect(entries(app).first()).toContainText("vectorized loop");
});

test("the register allocator's remarks join the list with the machine passes", async ({ app, server, page }) => {
  await app.visit(server.url);
  await app.open("spill.c", "float g(void);\nfloat f(float x) { return g() * x; }\n");
  await app.flags.fill("-O1");
  await expect(app.picker).toHaveText("f");
  await page.getByRole("button", { name: "Machine" }).click();
  await said(app).getByRole("button", { name: /on this function/ }).click();
  await expect(entries(app).filter({ hasText: "regalloc" })).toContainText("spill");
});
