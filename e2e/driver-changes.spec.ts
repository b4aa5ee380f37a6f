// What is opened from the Driver view follows the input, and so does its comparison.

import { card } from "./support/driver.ts";
import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

test.describe("a CUDA source for two GPUs", () => {
  const flagsFor = (...gpus: string[]) => ["-O2 -c", ...gpus].join(" --offload-arch=");

  test.beforeEach(async ({ app, server }) => {
    await app.visit(server.url);
    await app.example("One kernel, two GPUs");
    await expect(app.flags).toHaveValue(flagsFor("sm_70", "sm_80"));
  });

  test.describe("with a device's PTX open", () => {
    test.beforeEach(async ({ page }) => {
      await card(page, "12 backend").click();
      await page.getByRole("button", { name: "Open PTX" }).click();
      await expect(page.getByRole("region", { name: "Action output" })).toContainText(".target sm_80");
    });

    test("it follows the flags", async ({ app, page }) => {
      await app.flags.fill(flagsFor("sm_70", "sm_86"));
      await expect(page.getByRole("region", { name: "Action output" })).toContainText(".target sm_86");
    });

    test("it follows the source", async ({ app, page }) => {
      await app.type("__global__ void thrice(float *x) { *x *= 3; }");
      await expect(page.getByRole("region", { name: "Action output" })).toContainText(".entry _Z6thricePf");
    });
  });

  for (const action of ["11 compiler", "12 backend"]) {
    test(`the graph of "${action}" gives way to another module when its GPU goes`, async ({ app, page }) => {
      await card(page, action).click();
      await page.getByRole("button", { name: "Open its IR as a graph" }).click();
      await expect(app.picker).toHaveText("twice(float*, int)");
      await app.flags.fill(flagsFor("sm_70"));
      for (const again of [false, true]) {
        if (again) await page.reload();
        await app.settled();
        await expect(page.getByText(/^Stale/)).toBeHidden();
        await expect(new Graph(app).titles.first()).toBeVisible();
        await expect(page.getByRole("option", { name: /sm_80/ })).toHaveCount(0);
      }
    });
  }
});

test.describe("Compare, on a long line in a pasted log", () => {
  const definitions = Array.from({ length: 30 }, (_, number) => `-DFEATURE_${number}=1`).join(" ");

  test.beforeEach(async ({ app, page, staticSite }) => {
    await app.visit(staticSite);
    await app.paste(`ninja: Entering directory build\n[1/2] clang ${definitions} -O2 -c old.c\nninja: build stopped\n`);
    await expect(card(page, "0 input")).toContainText("old.c");
    await app.view.getByRole("button", { name: "Compare", exact: true }).click();
  });

  test("B starts as A, without the lines around it", async ({ app, page }) => {
    await expect(page.getByRole("textbox", { name: "Compare with" })).toHaveValue(/clang .* -O2 -c old\.c$/);
    await expect(page.getByRole("textbox", { name: "Compare with" })).not.toHaveValue(/ninja/);
    await expect(page.getByRole("status", { name: "Differences" })).toContainText("B is the same as A");
    await expect(card(page, "\\d+ input")).toHaveText([/old\.c/, /old\.c/]);
    await expect(app.view.locator(".step .change")).toHaveCount(0);
  });

  test("the flags that differ are named", async ({ page }) => {
    const differences = page.getByRole("status", { name: "Differences" });
    const second = page.getByRole("textbox", { name: "Compare with" });
    await page.getByRole("button", { name: "Try -flto" }).click();
    await expect(differences).toContainText(/Only in B.*-flto/);
    await second.fill((await second.inputValue()).replace("-O2", "-O3"));
    await expect(differences).toContainText(/Only in A.*-O2.*Only in B.*-O3/);
    await expect(differences).not.toContainText("FEATURE");
  });

  test("B does not outlive a new paste", async ({ app, page }) => {
    await expect(page.getByRole("textbox", { name: "Compare with" })).toHaveValue(/old\.c/);
    await app.paste("clang -c new.c");
    await expect(card(page, "0 input").first()).toContainText("new.c");
    await expect(app.view).not.toContainText("old.c");
  });
});
