// Machine code: its text beside the source and the IR, its registers, its graph, and its diff.

import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { expectAccessible } from "./support/accessibility.ts";
import { Graph } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";

const LISTING = `\t.text
\t.globl\t_Z3sumPKii
\t.type\t_Z3sumPKii,@function
_Z3sumPKii:
\txorl\t%eax, %eax
\ttestl\t%esi, %esi
\tjle\t.LBB0_2
.LBB0_1:
\taddl\t(%rdi), %eax
\tmovl\t%eax, -4(%rsp)                  # 4-byte Spill
\taddq\t$4, %rdi
\tdecl\t%esi
\tjne\t.LBB0_1
.LBB0_2:
\tretq
`;

const SOURCE = `int area(int w, int h, int border) {
  int inner = w * h;
  return inner ^ border;
}`;

const ir = (app: Explorer) => app.view.getByRole("textbox", { name: "IR of the function" });
const line = (text: Locator, words: string) => text.locator(".cm-line", { hasText: words });
const chip = (app: Explorer, name: string) => app.view.getByRole("button", { name, exact: true });

async function showArea(app: Explorer, url: string): Promise<void> {
  await app.visit(url);
  await app.flags.fill("-O1 --target=x86_64-linux-gnu");
  await app.type(SOURCE);
  await expect(app.picker).toHaveText("area");
  await app.tab("Assembly").click();
  await expect(app.assemblyText).toContainText("imull");
  await app.settled();
}

test("a pasted listing is a graph, with no server", async ({ app, page, staticSite }) => {
  const graph = new Graph(app);
  await app.visit(staticSite);
  await app.paste(LISTING);
  await expect(app.language).toHaveValue("assembly");
  await expect(app.picker).toHaveText("sum(int const*, int)");
  await expect(graph.frame("loop")).toBeVisible();
  await expect(graph.row("-4(%rsp)")).toHaveAttribute("data-tag", "spill");

  await graph.row("decl").click({ position: { x: 15, y: 9 } });
  await expect(app.section("Selected")).toContainText("Subtracts 1");
  await expect(graph.row("jne")).toHaveAttribute("data-tag", "use ZF");
  await expect(app.section("Registers")).toContainText("Reads %esi, as it was when the function was entered, or from:");

  await graph.button("Dominators").click();
  await expect(graph.title(".LBB0_2")).toHaveAttribute("data-tag", "post-dominator");
  await graph.search("xorl");
  await expect(graph.selected).toContainText("xorl");
  const download = page.waitForEvent("download");
  await graph.menu("Save as DOT");
  expect(readFileSync(await (await download).path(), "utf8")).toContain("addq");
  await graph.frame("loop").click();
  await expect(graph.row("addq")).toBeHidden();
});

test("the listing opens at the selection", async ({ app, page, staticSite }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.visit(staticSite);
  await app.paste(LISTING.replace("\txorl", `${"\tnop\n".repeat(28)}\txorl`));
  await expect(app.language).toHaveValue("assembly");
  await app.settled();
  await new Graph(app).search("decl");
  await app.tab("Assembly").click();
  await expect(app.assemblyText.locator(".cm-chosen", { hasText: "decl" })).toBeInViewport();
});

test("the source, the IR and the assembly have one selection", async ({ app, server }) => {
  await showArea(app, server.url);
  await line(app.source, "w * h").click();
  await expect(ir(app).locator(".cm-chosen")).toContainText("mul nsw");
  await expect(app.assemblyText.locator(".cm-echo, .cm-chosen").filter({ hasText: "imull" })).toBeVisible();
  for (const banded of [line(app.source, "w * h"), line(ir(app), "mul nsw"), line(app.assemblyText, "imull")]) {
    const colour = /cm-band-\d/.exec((await line(app.source, "w * h").getAttribute("class")) ?? "")?.[0];
    await expect(banded).toContainClass(colour ?? "no band");
  }

  await line(app.assemblyText, "xorl").click();
  await expect(app.source.locator(".cm-chosen")).toContainText("inner ^ border");
  await expect(ir(app).locator(".cm-chosen")).toContainText("xor i32");
  await expect(app.section("Selected")).toContainText("Keeps the bits in which two values differ");
  await expectAccessible(app.page);

  await line(ir(app), "mul nsw").click();
  await expect(app.source.locator(".cm-chosen")).toContainText("w * h");
  await app.tab("Graph").click();
  await expect(new Graph(app).selected).toContainText("mul nsw");
});

test("a register shows its definitions and uses, in the text, the graph and a link", async ({ app, server, stranger, staticSite }) => {
  const graph = new Graph(app);
  await showArea(app, server.url);
  await line(app.assemblyText, "xorl").getByText("%eax").click();
  await expect(line(app.assemblyText, "imull")).toHaveAttribute("data-tag", "def %eax");
  await expect(app.section("Registers")).not.toContainText("Reads %edx");

  await chip(app, "As a graph").click();
  await expect(graph.selected).toContainText("xorl");
  await expect(graph.row("imull")).toHaveAttribute("data-tag", "def %eax");
  await graph.row("imull").getByText("%esi").click({ position: { x: 8, y: 6 } });
  await expect(app.section("Registers")).toContainText("Reads %esi, as it was when the function was entered.");
  await expect(app.section("Registers")).not.toContainText("Writes");

  const link = await app.share("Self-contained link");
  await stranger.visit(staticSite + new URL(link).hash);
  await expect(new Graph(stranger).selected).toContainText("imull");
  await expect(stranger.section("Registers")).not.toContainText("Writes");
});

test("the compiler writes Intel's syntax, and defers its code under -flto", async ({ app, page, server }) => {
  await showArea(app, server.url);
  await chip(app, "Intel syntax").click();
  await expect(app.assemblyText).toContainText("imul    eax, esi");
  await page.getByText("The command behind this").click();
  await expect(app.inspector.locator("pre")).toContainText("--x86-asm-syntax=intel");
  await app.flags.fill("-O1 -flto");
  await expect(app.view).toContainText("code generation is deferred");
});

test("LLVM IR gets its assembly from llc, and a link holds it", async ({ app, server, stranger, staticSite }) => {
  await app.visit(server.url);
  await app.open("a.ll", 'target triple = "aarch64-linux-gnu"\ndefine i32 @f(i32 %a) {\n  %b = mul i32 %a, %a\n  ret i32 %b\n}\n');
  await expect(app.picker).toHaveText("f");
  await app.tab("Assembly").click();
  await expect(app.assemblyText).toContainText("mul     w0, w0, w0");
  await expect(chip(app, "Intel syntax")).toBeHidden();
  await stranger.visit(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(stranger.assemblyText).toContainText("mul     w0, w0, w0");
});

test("a saved page has the assembly and its cost", async ({ app, server, stranger }) => {
  await app.visit(server.url);
  await app.tab("Assembly").click();
  await expect(app.section("Cost")).toContainText("cycles an iteration");
  const listing = await app.assemblyText.innerText();
  const [estimate] = (await app.section("Cost").innerText()).match(/The loop at .*/)!;
  await stranger.visit(await app.saveAsPage(test.info().outputPath("assembly.html")));
  await expect(stranger.assemblyText).toHaveText(listing, { useInnerText: true });
  await expect(stranger.section("Cost")).toContainText(estimate);
});

test("Compare has a diff of the assembly", async ({ app, page, server }) => {
  await showArea(app, server.url);
  await app.tab("Compare").click();
  await page.getByRole("textbox", { name: "Compare with" }).fill("-O1 --target=x86_64-linux-gnu -fno-omit-frame-pointer");
  await chip(app, "Assembly").click();
  await expect(app.view.locator(".diff .added").first()).toContainText("pushq   %rbp");
  await expect(app.view.locator(".diff .same", { hasText: "imull" })).toBeVisible();
});
