// The Compare view.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { expectAccessible } from "./support/accessibility.ts";
import { ROOT } from "./support/hosts.ts";
import { expect, type Explorer, Server, test } from "./support/index.ts";

const side = (app: Explorer, name: string): Locator => app.view.getByRole("region", { name, exact: true });
const verdict = (app: Explorer): Locator => app.view.getByRole("status");
const headline = (app: Explorer): Locator => verdict(app).locator(".headline");

async function compare(app: Explorer, url: string): Promise<void> {
  await app.visit(url);
  await app.tab("Compare").click();
  await expect(verdict(app)).toContainText("B is just like A");
}

test("two sets of flags part at a pass, which a link shows again", async ({ app, server, page, stranger, staticSite }) => {
  await compare(app, server.url);
  await page.getByRole("textbox", { name: "Compare with" }).fill("-O1 -fvectorize");
  await expect(verdict(app)).toHaveText(/part at \w+, which changes only B/);
  await expect(side(app, "B").locator(".tint.added")).toBeInViewport({ ratio: 0.99 });
  await app.section("Pipelines").getByRole("button", { name: "SROAPass SROAPass" }).first().click();
  await expect(page.locator(".status")).toContainText("The operations are the same");
  await page.getByRole("button", { name: "Where they part" }).click();
  await expect(side(app, "B")).toContainText("after LoopVectorizePass");
  await expectAccessible(page);

  await stranger.visit(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(verdict(stranger)).toContainText("LoopVectorizePass");
  await expect(side(stranger, "B")).toContainText("after LoopVectorizePass");
});

test("two sources are compared, and a selection lights both", async ({ app, server, page, stranger }) => {
  await compare(app, server.url);
  const source = (await app.source.locator(".cm-line").allTextContents()).join("\n");
  await page.getByRole("button", { name: "Edit source" }).click();
  await expect(app.file("scale.c (B)")).toHaveAttribute("aria-pressed", "true");
  await app.type("int broken(");
  await expect(verdict(app)).toContainText("B was not made: scale.c:1:");
  await app.type(source.replace("int *out", "int *restrict out"));
  await expect(verdict(app)).toContainText("LICMPass");
  await expect(side(app, "B").locator(".selected")).toContainText("load i32, ptr %k");
  await side(app, "B").locator(".row", { hasText: "store" }).click();
  await expect(side(app, "A").locator(".selected")).toContainText("store");
  await page.getByRole("button", { name: "Text", exact: true }).click();
  await expect(app.view.locator(".added").filter({ hasText: "noalias" }).first()).toBeVisible();

  await stranger.visit(await app.share());
  await expect(verdict(stranger)).toContainText("LICMPass");
  await expect(stranger.notice).toBeHidden();
});

test("two versions of clang are compared, once one has been added", async ({ app, page }) => {
  // The first time, that is a download.
  test.setTimeout(600_000);
  const server = new Server();
  server.environment = { XDG_CACHE_HOME: join(ROOT, "target/tmp/cache") };
  execFileSync(join(ROOT, "run"), ["add-clang", "20"], { env: { ...process.env, ...server.environment }, stdio: "pipe" });
  try {
    await compare(app, (await server.start()).url);
    await expect(page.getByRole("combobox", { name: "Compiler", exact: true })).toHaveValue(/^clang-21/);
    await app.type("int version(void) { return __clang_major__; }\n");
    await expect(app.picker).toHaveText("version");
    const choice = page.getByRole("combobox", { name: "Compiler of B" });
    await choice.selectOption({ label: await choice.getByRole("option", { name: "clang 20." }).innerText() });
    await expect(side(app, "A")).toContainText("ret i32 21");
    await expect(side(app, "B")).toContainText("ret i32 20");
  } finally {
    await server.dispose();
  }
});

test("two versions of some IR need no server", async ({ app, staticSite, page }) => {
  const ir = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 2\n  ret i32 %y\n}\n";
  await app.visit(staticSite);
  await app.open("f.ll", ir);
  await expect(app.picker).toHaveText("f");
  await app.tab("Compare").click();
  await page.getByRole("button", { name: "Edit source" }).click();
  await expect(app.file("f.ll (B)")).toHaveAttribute("aria-pressed", "true");
  await app.type(ir.replace("mul i32 %x, 2", "shl i32 %x, 1"));
  await expect(side(app, "A").locator(".row.removed")).toHaveText([/mul/]);
  await expect(side(app, "B").locator(".row.added")).toHaveText([/shl/]);
});

test("the headline is the outcome, although B's lines have moved", async ({ app, server, page, stranger, staticSite }) => {
  const source = "void raise(int *values, const int *count) {\n  for (int i = 0; i < *count; i++)\n    values[i] += 2;\n}\n";
  await compare(app, server.url);
  await app.flags.fill("-O3");
  await app.type(source);
  await expect(app.picker).toHaveText("raise");
  await page.getByRole("button", { name: "Edit source" }).click();
  await expect(app.file("scale.c (B)")).toHaveAttribute("aria-pressed", "true");
  await app.type(`// Reads the bound once.\n\n${source.replace("  for", "  int n = *count;\n  for").replace("< *count", "< n")}`);
  await expect(headline(app)).toContainText("B vectorises the loop at line 2; A does not.");
  await expect(verdict(app)).toContainText("pipelines part at");
  await expect(app.section("Remarks of A and B").locator("p").first()).toContainText(/^Only [AB]/);
  await expectAccessible(page);

  await stranger.visit(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(headline(stranger)).toContainText("B vectorises the loop at line 2; A does not.");

  await app.type(`\n\n${source}`);
  await expect(headline(app)).toHaveText("This function's loops, calls and bounds checks come out the same.");
});

test("the headline tells of a call that only one side inlines", async ({ app, server, page }) => {
  await compare(app, server.url);
  await app.flags.fill("-O2");
  await app.type("static int cube(int x) { return x * x * x; }\nint odd(int n) {\n  return cube(n) | 1;\n}\n");
  await expect(app.picker).toHaveText("odd");
  await page.getByRole("textbox", { name: "Compare with" }).fill("-O2 -fno-inline");
  await expect(headline(app)).toHaveText("A inlines cube at line 3; B does not.");
});
