// Stepping through the textbook algorithms in the Graph view.

import type { Locator } from "@playwright/test";
import { expectAccessible } from "./support/accessibility.ts";
import { expect, type Explorer, test } from "./support/index.ts";
import { Run } from "./support/run.ts";

/** A loop whose variables are stack slots, as at -O0. */
const SLOTS = `define i32 @count(i32 %n) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, %n
  br i1 %more, label %body, label %exit
body:
  %next = add i32 %now, 1
  store i32 %next, ptr %i
  br label %test
exit:
  %last = load i32, ptr %i
  ret i32 %last
}
`;

/** `%x` is 1, but only to an analysis that finds that `never` is not reached. */
const CONSTANT = `define i32 @one(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = icmp ne i32 %x, 1
  br i1 %odd, label %never, label %latch
never:
  br label %latch
latch:
  %y = phi i32 [ 2, %never ], [ %x, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %y
}
`;

class Algorithm extends Run {
  readonly panel: Locator;
  readonly step: Locator;
  /** What is written above and below the blocks. */
  readonly labels: Locator;

  constructor(app: Explorer) {
    super(app);
    this.panel = app.inspector.locator(".algorithm");
    this.step = this.panel.locator(".transport-place");
    this.labels = this.scene.locator(".block-label");
  }

  async choose(title: string): Promise<void> {
    await this.button("Step through").click();
    await this.button(title).click();
    await expect(this.app.section(title)).toContainText("step 0 of");
  }

  async finish(): Promise<void> {
    await this.press(")");
    await expect(this.step).toHaveText(/step (\d+) of \1$/);
    await this.app.settled();
  }
}

test("liveness is stepped without a server, in any order, and a link opens at its step", async ({ app, staticSite, stranger }) => {
  await app.visit(staticSite);
  const graph = new Algorithm(app);
  await graph.show(SLOTS, "count");
  await graph.choose("Liveness");
  await expect(graph.panel.locator(".worklists")).toContainText(/Worklist.*test, entry/);
  await expect(graph.labels.filter({ hasText: "{" })).toHaveCount(0);
  await graph.finish();
  const sets = await graph.labels.allTextContents();
  expect(sets.filter((it) => it === "in {i}")).toHaveLength(2);
  await expectAccessible(app.page);

  const usual = await graph.step.textContent();
  await graph.panel.getByRole("button", { name: /^Reverse postorder/ }).click();
  await expect(graph.panel.locator(".worklists")).toContainText(/Worklist\s*entry, test/);
  await graph.finish();
  await expect(graph.step).not.toHaveText(usual!);
  expect((await graph.labels.allTextContents()).toSorted()).toEqual(sets.toSorted());

  await graph.press("(", ".", ".", ".", ",");
  await expect(graph.step).toContainText("step 2 of");
  await expect(graph.panel.locator(".told")).toContainText(/in of test gains i/);
  await expect(graph.scene.locator(".block-label.new").first()).toHaveText("in {i}");
  await stranger.visit(await app.share());
  await expect(new Algorithm(stranger).panel).toHaveText((await graph.panel.textContent())!);
});

test("each algorithm ends with its result on the graph", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  const graph = new Algorithm(app);
  await graph.show(SLOTS, "count");
  for (const [title, label] of [
    ["Reaching definitions", "in {d1, d2}"],
    ["Dominators by iteration", /entry, test, body/],
    ["Building SSA", /i₂ = φ\(i₁, i₃\)/],
  ] as const) {
    await graph.choose(title);
    await graph.finish();
    await expect(graph.labels.filter({ hasText: label }).first()).toBeVisible();
  }

  await graph.choose("Available expressions");
  await graph.panel.getByRole("button", { name: "SSA values as variables" }).click();
  await graph.finish();
  await expect(graph.labels.filter({ hasText: /^in \{/ })).toHaveCount(2);

  await graph.show(CONSTANT, "one");
  await graph.choose("Sparse conditional constant propagation");
  await expect(graph.row("%y = phi")).toHaveAttribute("data-tag", "⊤");
  await graph.finish();
  await expect(graph.row("%y = phi")).toHaveAttribute("data-tag", "1");
  await expect(graph.row("%next = add")).toHaveAttribute("data-tag", "⊥");
  await expect(graph.scene.locator(".executable")).toHaveCount(1);
});

test("the textbook allocator spills when it has few registers, beside what LLVM chose", async ({ app, server }) => {
  await app.visit(server.url);
  const graph = new Algorithm(app);
  const registers = graph.panel.getByRole("combobox", { name: "Registers" });
  await graph.choose("Textbook register allocation");
  await graph.finish();
  await registers.selectOption("8");
  await expect(graph.panel.locator(".conclusion")).toContainText("nothing is spilled");
  await expect(graph.row("%mul = mul")).toHaveAttribute("data-tag", /^r\d$/);
  await expect(app.section("What LLVM chose")).toContainText(/registers/);
  await expectAccessible(app.page);
  await registers.selectOption("2");
  await expect(graph.panel.locator(".range.spilled").first()).toBeVisible();
  await graph.panel.locator(".range", { hasText: "%mul" }).locator(".register").click();
  await expect(graph.selected).toContainText("%mul = mul");
});

test("a run and an algorithm share their keys, and close each other", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  const graph = new Algorithm(app);
  await graph.press("w", "Tab", "Tab", "Enter");
  await expect(app.section("Liveness")).toBeVisible();
  await graph.press(".");
  await expect(graph.step).toContainText("step 1 of");
  await graph.press("y", ".", ".");
  await expect(graph.place).toContainText("step 2 of");
  await expect(graph.panel).toBeHidden();
  await app.command("step through dominators");
  await expect(graph.bar).toBeHidden();
  await graph.panel.getByRole("button", { name: "Close the algorithm" }).click();
  await expect(graph.labels).toHaveCount(0);
});
