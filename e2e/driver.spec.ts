// The Driver view with no server: the model alone.

import type { Page } from "@playwright/test";
import { expect, test } from "./support/index.ts";
import { card, lanes } from "./support/driver.ts";

const chip = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test.beforeEach(async ({ app, staticSite }) => {
  await app.page.goto(staticSite);
  await expect(app.source).toContainText("void scale");
});

test("the plan follows the flags, and flags and actions light each other", async ({ app, page }) => {
  await app.example("One kernel, two GPUs");
  await expect(lanes(page)).toHaveText(["host · x86_64", "device · sm_70", "device · sm_80"]);

  await app.flags.fill("--offload-arch=sm_90 -c");
  await expect(lanes(page)).toHaveText(["host · x86_64", "device · sm_90"]);
  await expect(app.view).toContainText("model of clang 21");
  await app.flags.hover({ position: { x: 40, y: 12 } });
  await expect(page.locator(".step .lit")).toHaveText([/^3 /, /^4 /, /^5 /, /^6 /, /^7 /, /^8 /]);

  await card(page, "6 backend").click();
  await expect(page.locator(".flags mark")).toHaveText("--offload-arch=sm_90");
  await expect(app.section("Why it is here")).toContainText("adds one device pipeline");
  await expect(app.section("Runs as")).toContainText("One clang -cc1 job with 4 and 5");
  await expect(app.section("Output")).toContainText("need a server");

  await chip(page, "Jobs").click();
  await expect(card(page, "clang k-sm_90.s")).toHaveAttribute("aria-pressed", "true");
  await page.reload();
  await expect(app.section("Writes")).toContainText("k-sm_90.s");
});

test("a refusal gives its reason, and the last plan stays", async ({ app, page }) => {
  await app.example("One kernel, two GPUs");
  await expect(lanes(page)).toHaveCount(3);
  await app.flags.fill("-c --offload-arch=gfx90a");
  await expect(app.view).toContainText("refused unsupported CUDA gpu architecture: gfx90a");
  await expect(lanes(page)).toHaveCount(3);
});

test("the old and the new driver are compared", async ({ app, page }) => {
  await app.paste("clang++ -c k.hip --offload-arch=gfx90a");
  await chip(page, "Compare").click();
  await page.getByRole("button", { name: "Try --offload-new-driver" }).click();
  await expect(page.getByRole("textbox", { name: "Compare with" })).toHaveValue(/new-driver$/);
  await expect(app.section("Only in A")).toContainText("hip-fatbin");
  await expect(app.section("Only in B")).toContainText("offload-packager");
});

test("a line from a build log is known for what it is", async ({ app, page }) => {
  await app.paste("[7/9] ccache /opt/clang++ -I inc '-DA=<b> c' @more.rsp \\\r\n  -flto -c src/a.c\r\n");
  await expect(app.language).toHaveValue("clang-command");
  await expect(card(page, "1 preprocessor")).toContainText("c++-cpp-output");
  await expect(app.view).toContainText("'@more.rsp' is not modelled");
  const flags = page.getByRole("group", { name: "Arguments" }).getByRole("code");
  await expect(flags).toHaveText(["-flto", "-c", "src/a.c"]);
  await flags.first().hover();
  await expect(page.locator(".step .lit")).toHaveText(["3 backend lto-bc"]);
});

test("a compilation database has a picker", async ({ app, page }) => {
  const entries = [
    { directory: "/b", file: "a.c", command: "cc -c a.c" },
    { directory: "/b", file: "k.cu", arguments: ["clang++", "-c", "k.cu", "--cuda-gpu-arch=sm_86"] },
  ];
  await app.open("compile_commands.json", JSON.stringify(entries, null, 2));
  await expect(lanes(page)).toHaveText(["host · x86_64"]);
  await page.getByRole("combobox", { name: "Command line" }).selectOption({ label: "k.cu" });
  await expect(lanes(page)).toHaveText(["host · x86_64", "device · sm_86"]);
});

test("clang's own output is drawn", async ({ app, page }) => {
  await app.paste('0: input, "a.m", objective-c\n1: migrator, {0}, remap\n');
  await expect(card(page, "1 migrator")).toBeVisible();
  await expect(chip(page, "Jobs")).toBeDisabled();
  await app.paste(' "/bin/clang" "-cc1" "-o" "/t/a.o" "a.c"\n "/bin/ld" "-o" "a.out" "/t/a.o"\n');
  await card(page, "ld a.out").click();
  await expect(app.section("Reads")).toContainText("/t/a.o");
  await expect(app.view).toContainText("clang's own output");
});

test("twenty inputs on eight architectures are folded", async ({ app, page }) => {
  const files = Array.from({ length: 20 }, (_, number) => `k${String(number)}.cu`).join(" ");
  await app.paste(`clang --offload-arch=sm_52,sm_60,sm_61,sm_70,sm_75,sm_80,sm_86,sm_90 ${files}`);
  await expect(lanes(page)).toHaveText(["host · x86_64", "8 devices · sm_52 … sm_90"]);
  await expect(card(page, "6 backend")).toContainText("×160");
  await chip(page, "Fold devices").click();
  await expect(lanes(page)).toHaveCount(9);
});
