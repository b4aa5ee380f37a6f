// The timeline of passes, and the views that go with it.

import { execFileSync, spawnSync } from "node:child_process";
import type { Locator } from "@playwright/test";
import { expect, type Explorer, test } from "./support/index.ts";

const LLVM = `define i32 @f(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  %w = mul i32 %v, 2
  ret i32 %w
}
`;

const GLSL = `#version 450
layout(location = 0) in float x;
layout(location = 0) out float y;
void main() { float t = x; if (x > 0.0) t = t * 2.0; y = t; }
`;

const slider = (app: Explorer): Locator => app.page.getByRole("slider", { name: "Pass" });
const rows = (app: Explorer, mark = ""): Locator => app.view.locator(`.row${mark}`);

/** Waits for the timeline, and goes to the next run of a pass. */
async function find(app: Explorer, pass: string): Promise<void> {
  await expect(slider(app)).not.toHaveAttribute("aria-valuemax", "0");
  const field = app.page.getByRole("textbox", { name: "Find a pass" });
  await field.fill(pass);
  await field.press("Enter");
  await expect(app.section("Pass")).toContainText(pass);
}

test("clang's passes are stepped through, with the selection and its analyses", async ({ app, server }) => {
  await app.visit(server.url);
  await expect(app.section("The optimiser said")).toContainText("loop-invariant address");
  await expect(app.section("History")).toContainText("present start");
  await slider(app).press("Home");
  await expect(rows(app).filter({ hasText: "alloca" }).first()).toBeVisible();
  await expect(app.section("Selected")).toContainText("load i32");
  await find(app, "LoopRotatePass");
  await expect(rows(app, ".added").first()).toBeVisible();
  await expect(app.section("Selected")).toContainText("load i32, ptr %k");
  await expect(app.section("Depends on")).toContainText("store");
  await app.tab("Diff").click();
  await expect(app.view.locator(".added").first()).toBeVisible();
  await slider(app).press("End");
  await expect(app.section("Pass")).toBeHidden();
});

test("opt runs the user's pipeline", async ({ app, server }) => {
  await app.visit(server.url);
  await app.paste(LLVM);
  await expect(app.language).toHaveValue("llvm");
  await app.flags.fill("-passes=sroa,instcombine");
  await find(app, "SROAPass");
  await app.page.getByRole("button", { name: "Before" }).click();
  await expect(rows(app, ".removed")).toHaveText([/alloca/, /store/, /load/]);
  await rows(app, ".removed").last().click();
  await expect(app.section("History")).toContainText("removed SROAPass");
});

test("a dropped log of LLVM's needs no server", async ({ app, staticSite }) => {
  const flags = ["-passes=sroa,instcombine", "-print-changed", "-disable-output"];
  await app.visit(staticSite);
  await app.drop("passes.log", spawnSync("opt", flags, { input: LLVM }).stderr);
  await find(app, "InstCombinePass");
  await expect(rows(app, ".added")).toHaveText([/shl/]);
});

test("a log of spirv-opt's is stepped through", async ({ app, staticSite }, { outputDir }) => {
  const shader = test.info().outputPath("shader.spv");
  execFileSync("glslang", ["-V", "--stdin", "-S", "frag", "-o", shader], { input: GLSL });
  const log = spawnSync("spirv-opt", ["-O", "--print-all", shader, "-o", "-"], { cwd: outputDir });
  await app.visit(staticSite);
  await app.drop("passes.log", log.stderr);
  await find(app, "ssa-rewrite");
  await expect(rows(app, ".added")).toHaveText([/OpPhi/]);
});

test("machine passes are shown as text", async ({ app, server }) => {
  await app.visit(server.url);
  await app.page.getByRole("button", { name: "Machine" }).click();
  await expect(slider(app).locator("[data-machine]").first()).toBeVisible();
  await find(app, "Register Coalescer");
  await expect(app.view.locator(".removed").filter({ hasText: "COPY" }).first()).toBeVisible();
});

test("assembly follows the target and the selected line", async ({ app, server, page }) => {
  await app.visit(server.url);
  await app.tab("Assembly").click();
  await page.getByRole("combobox", { name: "Target" }).selectOption("RISC-V");
  await expect(app.view.locator(".cm-echo").filter({ hasText: "mul " })).toBeVisible();
  await page.getByText("The command behind this").click();
  await expect(app.inspector.locator("pre")).toContainText("--target=riscv64");
});
