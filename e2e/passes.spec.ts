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

const MLIR = `func.func @f(%m: memref<8xf32>, %x: f32) {
  %a = arith.addf %x, %x : f32
  %b = arith.addf %x, %x : f32
  affine.for %i = 0 to 8 {
    %c = arith.mulf %a, %b : f32
    affine.store %c, %m[%i] : memref<8xf32>
  }
  return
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

test("a link shows its step without a compiler", async ({ app, server, stranger, staticSite }) => {
  await app.visit(server.url);
  await find(app, "SROAPass");
  const link = await app.share("Self-contained link");
  await stranger.visit(staticSite + new URL(link).hash);
  await expect(stranger.section("Pass")).toContainText("SROAPass");
  await expect(stranger.section("Selected")).toContainText("load i32, ptr %k");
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

test("an MLIR pipeline is stepped through", async ({ app, server }) => {
  await app.visit(server.url);
  await app.paste(MLIR);
  await expect(app.language).toHaveValue("mlir");
  await app.flags.fill("--cse --affine-loop-invariant-code-motion");
  await find(app, "CSE");
  await expect(app.section("Pass")).toContainText("1 removed, 1 changed");
  await slider(app).press("ArrowRight");
  await expect(rows(app, '[data-tag="moved"]')).toHaveText([/arith.mulf/]);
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

test("machine passes are graphs, and take the selection along", async ({ app, server }) => {
  await app.visit(server.url);
  await app.page.getByRole("button", { name: "Machine" }).click();
  await expect(slider(app).locator("[data-machine]").first()).toBeVisible();
  await find(app, "Register Coalescer");
  await expect(rows(app, "").filter({ hasText: "IMUL32rm" })).toBeAttached();
  await expect(app.view.locator(".frame > button", { hasText: "loop" })).toBeAttached();
  await expect(app.source.locator(".cm-chosen")).toContainText("out[i]");
  await expect(app.section("Registers")).toContainText(/Reads %\d+, from:/);
  await app.page.getByRole("button", { name: "Before" }).click();
  await expect(rows(app, ".removed").filter({ hasText: "COPY" }).first()).toBeAttached();
  await app.tab("Diff").click();
  await expect(app.view.locator(".diff .removed").filter({ hasText: "COPY" }).first()).toBeVisible();
});

test("assembly follows the target and the selected line", async ({ app, server, page }) => {
  await app.visit(server.url);
  await app.tab("Assembly").click();
  await page.getByRole("combobox", { name: "Target" }).selectOption("RISC-V");
  await expect(app.assemblyText.locator(".cm-echo, .cm-chosen", { hasText: "mul " })).toBeVisible();
  await page.getByText("The command behind this").click();
  await expect(app.inspector.locator("pre")).toContainText("--target=riscv64");
  await app.settled();
  await slider(app).press("Home");
  await expect(app.view).toContainText("after all the passes, not that of this step");
  await expect(app.assemblyText.locator(".cm-echo, .cm-chosen", { hasText: "mul " })).toBeInViewport();
});

test("spirv-opt's pipeline is stepped through on the server", async ({ app, server, page }) => {
  await app.visit(server.url);
  await app.open("shader.frag", GLSL);
  await page.getByRole("combobox", { name: "spirv-opt" }).fill("-O");
  await find(app, "ssa-rewrite");
  await expect(rows(app, ".added")).toHaveText([/OpPhi/]);
  await rows(app, ".added").click();
  await expect(app.section("History")).toContainText("created ssa-rewrite");
  await slider(app).press("ArrowLeft");
  await expect(rows(app).filter({ hasText: "OpPhi" })).toHaveCount(0);
});

test("a step keeps the selection's block in place, and glides unless asked not to", async ({ app, server, page }) => {
  await page.addInitScript(() => {
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (...rest) {
      if (this.matches(".node")) document.body.dataset.glided = "yes";
      return animate.apply(this, rest);
    };
  });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.visit(server.url);
  await find(app, "LoopRotatePass");
  const top = async () => (await app.view.locator(".node:has(.selected)").boundingBox())?.y;
  await expect(rows(app, ".added").first()).toBeVisible();
  const [before, blocks] = [await top(), await app.view.locator(".header").allTextContents()];
  await slider(app).press("ArrowLeft");
  await expect(app.view.locator(".header")).not.toHaveText(blocks);
  expect(await top()).toBeCloseTo(before!, -0.5);
  await expect(page.locator("body")).not.toHaveAttribute("data-glided");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await slider(app).press("ArrowRight");
  await expect(page.locator("body")).toHaveAttribute("data-glided");
});

test("dragging along the bars steps", async ({ app, server, page }) => {
  await app.visit(server.url);
  await expect(app.section("History")).toBeVisible();
  const { x, y, width, height } = (await slider(app).boundingBox())!;
  await page.mouse.move(x + width - 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 1, y + height / 2, { steps: 8 });
  await expect(app.section("Pass")).toContainText("start");
  await expect(rows(app, ".selected")).toContainText("load i32");
});

test("a remark sits on its line and its operation, next to what blocked it", async ({ app, server, page }) => {
  await app.visit(server.url);
  await app.flags.fill("-O2 -fno-vectorize -fno-unroll-loops");
  // Against a call there is no fix, which would take the sign's place.
  await app.open("note.c", "void note(int);\nvoid all(const int *k, int n) { for (int i = 0; i < n; i++)\n  note(*k);\n}\n");
  await expect(app.picker).toHaveText("all");
  await app.settled();
  const sign = page.locator(".cm-sign[title*='gvn:']");
  await expect(sign).toBeVisible();
  await app.view.getByRole("application").press("Escape");
  await expect(rows(app, ".remarked").filter({ hasText: "load i32, ptr %k" })).toBeVisible();
  await sign.click();
  await expect(app.section("Depends on")).toBeVisible();
  await expect(app.section("The optimiser said")).toBeInViewport();
  await expect(app.section("The optimiser said")).toContainText(/licm missed.*Its loop may write it at line 3 \(call/);
  await expect(app.section("The optimiser said")).toContainText(/gvn missed.*It is clobbered by line 3 \(call/);
});

test("a pass that destroys its loop has its own bar, and a log that cannot tell says so", async ({ app, server }) => {
  const source = "void f(int *a) { for (int i = 0; i < 3; i++) a[9 * i] += 7; }";
  await app.visit(server.url);
  await app.flags.fill("-O2");
  await app.type(source);
  await expect(rows(app).filter({ hasText: "store" })).toHaveCount(3);
  await expect(app.view).toHaveAttribute("aria-busy", "false");
  await find(app, "LoopFullUnrollPass");
  await expect(rows(app).filter({ hasText: "store" })).toHaveCount(3);
  await app.page.getByRole("button", { name: "Before" }).click();
  await expect(rows(app).filter({ hasText: "store" })).toHaveCount(1);

  const flags = ["-xc", "-O2", "-S", "-emit-llvm", "-mllvm", "-print-changed", "-o", "-", "-"];
  await app.paste(spawnSync("clang", flags, { input: source, encoding: "utf8" }).stderr);
  await expect(app.language).toHaveValue("llvm");
  await expect(async () => {
    await app.page.getByRole("textbox", { name: "Find a pass" }).fill("unknown");
    await app.page.keyboard.press("Enter");
    await expect(app.section("Pass")).toContainText(/cannot tell.*LoopFullUnrollPass/, { timeout: 2000 });
  }).toPass();
});

test("one click keeps a class's methods, and an inlined function says where it went", async ({ app, server }) => {
  await app.visit(server.url);
  await app.language.selectOption({ label: "C++" });
  await app.flags.fill("-O2");
  await app.type("struct Box {\n  int side;\n  int area() const { return side * side; }\n};\n");
  await app.view.getByRole("button", { name: "Keep inline and static functions" }).click();
  await expect(app.picker).toContainText("Box::area() const");
  await expect(app.source).toContainText("#pragma clang attribute pop");

  await app.flags.fill("-O0");
  await app.type("static int cube(int x) { return x * x * x; }\nint odd(int n) { return cube(n) | 1; }\n");
  await expect(app.picker).toContainText("odd");
  await app.chooseFunction("cube");
  await expect(app.picker).toContainText("cube");
  await app.flags.fill("-O2");
  await expect(app.notice).toContainText("cube has no body of its own now. It was inlined into odd.");
  await expect(app.section("Inlined")).toContainText("cube");
  await app.picker.click();
  await expect(app.page.getByRole("option", { name: "cube, inlined into odd(int)" })).toBeVisible();
});
