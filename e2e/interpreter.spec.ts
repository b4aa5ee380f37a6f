// Stepping through a run of the interpreter in the Graph view.

import { expectAccessible } from "./support/accessibility.ts";
import { expect, test } from "./support/index.ts";
import { Run } from "./support/run.ts";

const SUM = `define i32 @sum(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %v = load i32, ptr %at
  %t = add nsw i32 %s, %v
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %big = icmp sgt i32 %t, 100
  br i1 %big, label %large, label %small
large:
  ret i32 100
small:
  ret i32 %t
}
`;

const STORES = `define i32 @f(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  %unused = add i32 %v, 1
  ret i32 %v
}
`;

test("pasted IR is stepped without a server, and a link opens at its step", async ({ app, staticSite, stranger }) => {
  await app.visit(staticSite);
  await app.paste(SUM);
  const run = new Run(app);
  await expect(run.scene).toHaveAttribute("data-function", "sum");
  await run.start();
  await run.give("%n", "3");
  await run.give("%p", "[5, 6, 7]");
  await expect(run.bar).toContainText("It returned 18");

  await run.button("Step forward").click();
  await run.press(".", ".", ".", ".");
  await expect(run.current).toContainText("%v = load");
  await expect(run.current).toHaveAttribute("data-tag", "= 5");
  await expect(run.memory.locator("td.read")).toHaveText("5");
  await run.press("k", "k", ".", ".");
  await expect(run.place).toHaveText("step 17 of 28");
  await expect(run.row("%s = phi")).toHaveAttribute("data-tag", "= 5 from loop");
  await expect(run.uses).toHaveText(["1×", "2×"]);
  await expectAccessible(app.page);

  await stranger.visit(await app.share());
  const linked = new Run(stranger);
  await expect(linked.place).toHaveText("step 17 of 28");
  await linked.button("Step back").click();
  await expect(linked.row("%t = add")).toHaveAttribute("data-tag", "= 5");

  await run.give("%n", "three");
  await expect(run.bar).toContainText("argument 2, column 1");
});

test("undefined behaviour leads to where its poison came from", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  const run = new Run(app);
  await run.show(SUM, "sum");
  await run.start();
  await run.give("%n", "2");
  await run.give("%p", "[2147483647, 1]");
  await expect(run.row("br i1 %big")).toHaveAttribute("data-tag", "undefined behaviour");
  await run.bar.getByRole("link", { name: "step 19" }).click();
  await expect(run.arrows).toHaveText("poison from");
  await run.bar.getByRole("link", { name: "%t = add nsw" }).click();
  await expect(run.selected).toHaveAttribute("data-tag", "= poison");
});

test("a load shows the store that fed it, and an edit says whether it changes the result", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  const run = new Run(app);
  await run.show(STORES, "f");
  await run.start();
  await run.button("To the end").click();
  await run.row("%v = load").click();
  await expect(run.arrows).toHaveText(["clobber", "fed by"]);
  await expect(app.section("In this run")).toContainText(/Did.*store i32 1.*May.*store i32 2.*did not/);
  await app.section("In this run").getByRole("link", { name: "step 1" }).click();
  await expect(run.current).toContainText("store i32 1");
  await expect(run.memory.locator("td.written")).toHaveText("1");

  await run.give("%p", "[7]");
  await run.row("%unused").click();
  await app.settled();
  await app.inspector.getByRole("button", { name: "Erase", exact: true }).click();
  await expect(run.bar).toContainText("Same result");
  await run.row("store i32 1").click();
  await app.settled();
  await app.inspector.getByRole("button", { name: "Erase", exact: true }).click();
  await expect(run.bar).toContainText("The original returns 1. With the edits it returns 7.");
});

test("a run from main is followed in a callee, and a function runs at any step of the timeline", async ({ app, server }) => {
  await app.visit(server.url);
  await app.open("squares.c", `#include <stdio.h>
__attribute__((noinline)) int squares(int n) {
  int sum = 0;
  for (int i = 1; i <= n; i++)
    sum += i * i;
  return sum;
}
int main(void) { printf("%d\\n", squares(4)); }
`);
  const run = new Run(app);
  await expect(run.scene).toHaveAttribute("data-function", "squares");
  await run.start();
  await app.inspector.getByRole("combobox", { name: "Start at" }).selectOption("main");
  await expect(run.bar).toContainText("It returned 0");
  await run.button("Step forward").click();
  await expect(app.section("Call stack")).toContainText(/squares.*main at/);
  await run.button("To the end").click();
  await expect(app.section("Output")).toContainText("30");

  await app.inspector.getByRole("combobox", { name: "Start at" }).selectOption("squares");
  await run.give("%n", "5");
  await expect(run.bar).toContainText("It returned 55");
  await app.timeline.press("Home");
  await expect(run.row("%sum = alloca")).toBeVisible();
  await run.row("= mul").click();
  await app.page.getByRole("combobox", { name: "Stride" }).selectOption("selection");
  for (const square of [1, 4, 9]) {
    await run.button("Step forward").click();
    await expect(run.row("= mul")).toHaveAttribute("data-tag", `= ${square}`);
  }
  await expect(run.bar).toContainText("It returned 55");
});

test("at an early step of the timeline, a run goes through callees that are later inlined", async ({ app, server }) => {
  await app.visit(server.url);
  await app.open("cubes.c", `static int cube(int x) { return x * x * x; }
int cubes(int n) { return cube(n) + cube(n + 1); }
`);
  const run = new Run(app);
  await run.start();
  await run.give("%n", "2");
  await expect(run.bar).toContainText("It returned 35");
  await app.timeline.press("Home");
  await expect(app.inspector).toContainText("as they were at the first step");
  await run.button("To the end").click();
  await expect(run.row("%call1 = call")).toHaveAttribute("data-tag", "= 27");
  await expect(run.bar).toContainText("It returned 35");
});

test("a tiled multiplication shows its bank conflict, and none once the tile is padded", async ({ app, server }) => {
  await app.visit(server.url);
  await app.example(/A bank conflict/);
  const run = new Run(app);
  const findings = app.section("Findings");
  await expect(findings).toContainText("has a 32-way bank conflict");
  await expect(run.bar).toContainText(/Bank conflict.*load float.*32-way/);
  await expect(run.selected).toHaveAttribute("data-tag", /shared, 32-way bank conflict/);
  await expect(app.section("Warp").locator(".unit.costly")).toHaveText("Bank 0: 32 turns");
  await expectAccessible(app.page);

  await app.flags.fill(`${await app.flags.inputValue()} -DPADDING=1`);
  await expect(findings).toContainText("No bank conflict");
  await expect(run.bar).toContainText("Every thread has finished");
  await expect(run.selected).toHaveAttribute("data-tag", /shared, no bank conflict/);
  await expect(app.section("Warp").locator(".unit", { hasText: ": 1 turn" })).toHaveCount(32);
  await expect(run.scene.locator(".row[data-tag*='-way']")).toHaveCount(0);
});

test("MLIR's regions count their implicit edges", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  await app.open("odd.mlir", `func.func @odd(%a: memref<4xi1>, %out: memref<4xi1>) {
  affine.for %i = 0 to 4 {
    %is = affine.load %a[%i] : memref<4xi1>
    scf.if %is {
      memref.store %is, %out[%i] : memref<4xi1>
    }
  }
  return
}
`);
  const run = new Run(app);
  await expect(run.scene).toHaveAttribute("data-function", "odd");
  await run.start();
  await run.give("%a", "[false, true, false, false]");
  await run.give("%out", "[false; 4]");
  await run.bar.focus();
  await run.press("k", "k", ".", ".");
  await expect(run.bar).toContainText("Ran affine.yield (implicit), and went to for.i");
  await expect(run.row("%is =")).toHaveAttribute("data-tag", "= true");
  await run.press(")");
  await expect(run.memory.getByRole("table", { name: "%out" }).locator("td")).toHaveText(["false", "true", "false", "false"]);
  // Into the branch and out of it, past it, and round the loop.
  await expect.poll(async () => (await run.uses.allTextContents()).toSorted()).toEqual(["1×", "1×", "3×", "3×"]);
});

test("a lowered memref is given an array", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  await app.example(/From scf to LLVM IR/);
  const run = new Run(app);
  await expect(run.scene).toHaveAttribute("data-function", "sum");
  await run.start();
  await expect(run.bar).toContainText("It returned");
});

test("a compute shader is run by its workgroup, and races without its barrier", async ({ app, server }) => {
  await app.visit(server.url);
  await app.example(/A barrier in a reduction/);
  const run = new Run(app);
  await expect(run.scene).toHaveAttribute("data-function", "main");
  await run.start();
  await run.give("values", "[0..64]");
  await expect(app.section("Findings")).toContainText("no race");
  await run.button("To the end").click();
  await expect(run.memory.getByRole("table", { name: "sums" }).locator("td").first()).toHaveText("2016.0");

  await app.source.locator(".cm-line", { hasText: "barrier()" }).click();
  await run.press("Home", "/", "/");
  await expect(run.bar).toContainText("Threads race in %partial");
});

test("a saved page steps on from where it was saved", async ({ app, staticSite, stranger }, info) => {
  await app.visit(staticSite);
  await app.example(/A bank conflict/);
  const run = new Run(app);
  await app.section("Findings").getByRole("link", { name: "step" }).click();
  await expect(run.selected).toHaveAttribute("data-tag", /= .*32-way/);
  const step = Number(await run.bar.getByRole("slider").inputValue());

  await stranger.visit(await app.saveAsPage(info.outputPath("tiled.html")));
  const saved = new Run(stranger);
  await saved.button("Step forward").click();
  await expect(saved.place).toContainText(`step ${step + 1} of`);
  await stranger.inspector.getByRole("button", { name: /more elements of .*bs$/ }).click();
  await expect(saved.memory.getByRole("table", { name: /bs$/ }).locator("td")).toHaveCount(1024);
});

test("a run is stopped at its limit of memory, and a slow one is cancelled", async ({ app, page, staticSite }) => {
  await app.visit(staticSite);
  const run = new Run(app);
  await run.show("define void @grow(i32 %n) {\n  %room = alloca i8, i32 %n\n  ret void\n}\n", "grow");
  await run.start();
  await run.give("%n", "100000000");
  await expect(run.bar).toContainText("it needs more than 16 MB of memory");

  await app.hangWorker();
  await run.field("%n").fill("4");
  await run.press("Enter");
  await page.locator(".work").getByRole("button", { name: "Cancel" }).click();
  await expect(run.row("alloca")).toBeVisible();
  await run.bar.getByRole("button", { name: "Run again" }).click();
  await expect(run.place).toHaveText("step 0 of 2");
  await run.bar.getByRole("button", { name: "Close the run" }).click();
  await expect(run.bar).toBeHidden();
});

test("a race and a divergent barrier lead to their steps", async ({ app, server }) => {
  await app.visit(server.url);
  await app.open("k.cu", `__global__ void k(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = tile[63 - threadIdx.x];
  if (threadIdx.x < 8) __syncthreads();
}
`);
  const run = new Run(app);
  await expect(run.row("tid.x").first()).toBeVisible();
  await run.start();
  const findings = app.section("Findings");
  await expect(findings).toContainText("Only 8 of 64 threads reach the barrier");
  await findings.locator("p", { hasText: "Race" }).first().getByRole("link", { name: "step" }).click();
  await expect(run.scene.locator(".row[data-tag$=race]")).toHaveText([/store/, /load/]);
  await expect(app.inspector.getByRole("spinbutton", { name: "Thread" })).toHaveValue("32");
  await expect(run.bar).toContainText("Warp 1 ran store");
});
