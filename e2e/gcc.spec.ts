// GCC as the compiler, and beside clang.

import type { Page } from "@playwright/test";
import { expectAccessible } from "./support/accessibility.ts";
import { expect, test } from "./support/index.ts";

const SOURCE = `void blend(float *to, const float *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}
`;

async function chooseGcc(page: Page, name: string): Promise<void> {
  const choice = page.getByRole("combobox", { name, exact: true });
  await choice.selectOption({ label: await choice.getByRole("option", { name: "gcc" }).first().innerText() });
}

test("GCC has verdicts and assembly, and the views that need LLVM say so", async ({ app, server, page }) => {
  await app.visit(server.url);
  await app.flags.fill("-O2");
  await app.type(SOURCE);
  await chooseGcc(page, "Compiler");
  await app.tab("Loops").click();
  await expect(app.view.getByRole("row", { name: "blend:2" })).toContainText("It would need a check that its arrays do not overlap");
  await app.flags.fill("-O3");
  await expect(app.view.getByRole("row", { name: "blend:2" })).toContainText("4 wide");
  await app.view.getByRole("row", { name: "blend:2" }).click();
  await expect(app.inspector).toContainText("What gcc said");
  await expect(page.getByRole("combobox", { name: "Target" })).toBeHidden();
  await app.tab("Assembly").click();
  await expect(app.view).toContainText("addps");

  for (const name of ["Driver", "Diff", "IR"]) {
    await app.tab(name).click();
    await expect(app.view.getByRole("status")).toContainText(new RegExp(`The ${name} view .* gcc is not built on LLVM`));
  }
  await expectAccessible(page);
  await app.view.getByRole("button", { name: "Compile with clang" }).click();
  await expect(app.irText.getByText("vector.body:")).toBeInViewport();
});

test("GCC is compared with clang, which a link shows again", async ({ app, server, page, stranger, staticSite }) => {
  await app.visit(server.url);
  await app.flags.fill("-O2");
  await app.type(SOURCE);
  await expect(app.picker).toHaveText("blend");
  await app.tab("Compare").click();
  await chooseGcc(page, "Compiler of B");
  await expect(app.view.locator(".headline")).toHaveText("A vectorises the loop at line 2; B does not.");
  await expect(app.view.locator(".removed").filter({ hasText: "addps" }).first()).toBeVisible();
  await expect(app.view.locator(".added").filter({ hasText: "addss" }).first()).toBeAttached();
  await expectAccessible(page);

  await stranger.visit(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(stranger.view.locator(".headline")).toHaveText("A vectorises the loop at line 2; B does not.");

  await page.getByRole("textbox", { name: "Compare with" }).fill("-O2 -fvect-cost-model=dynamic");
  await expect(app.view.locator(".headline")).toHaveText("A interleaves the loop at line 2 by 2; B does not.");
});
