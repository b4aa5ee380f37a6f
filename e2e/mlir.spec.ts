// MLIR: nested regions, dependences across them, and a real pipeline.

import { readFileSync } from "node:fs";
import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

test("regions nest and fold, and show the flow that they imply", async ({ app, staticSite }) => {
  const graph = new Graph(app);
  await app.visit(staticSite);
  await app.example(/A stencil in nested regions/);
  await expect(graph.title("for.j(%j)")).toBeVisible();
  await expect(graph.title("end (%new)")).toBeVisible();
  await expect(graph.ports.filter({ hasText: "(%low)" })).toBeVisible();
  await expect(graph.row("affine.yield (implicit)")).toHaveCount(2);
  await expect(app.section("Depends on")).toContainText(/affine\.store.*in an earlier iteration/);

  await graph.frame("scf.if").click();
  await expect(graph.title("if.then")).toBeHidden();
  await graph.row("2 blocks, 3 operations").click();
  await graph.row("scf.yield %low").click();
  await expect(app.section("Implicit flow")).toContainText("%low becomes %new");
});

test("an unknown dialect is drawn, and marked as inferred", async ({ app, staticSite }) => {
  const graph = new Graph(app);
  await app.visit(staticSite);
  await app.paste("hw.module @m(in %a : i1) {\n  %x = comb.not %y\n  %y = comb.and %a, %x\n}\n");
  await expect(app.language).toHaveValue("mlir");
  await graph.row("comb.not %y (inferred)").click();
  await expect(app.section("Inferred")).toBeVisible();
  await graph.picture("Data flow");
  await expect(graph.scene).toContainText("comb.and");
});

test("mlir-opt lowers a loop, and mlir-translate goes on", async ({ app, server }) => {
  const graph = new Graph(app);
  await app.visit(server.url);
  await app.example(/From scf to LLVM IR/);
  await expect(graph.row("llvm.cond_br")).toBeVisible();
  await app.source.getByText("arith.addf").click();
  await expect(app.section("Selected")).toContainText("llvm.fadd");
  await app.page.getByRole("combobox", { name: "Module" }).selectOption({ label: "LLVM IR" });
  await expect(graph.row("phi float")).toBeVisible();
});

test("a matrix multiplication is followed down to LLVM IR", async ({ app, page, server }) => {
  const graph = new Graph(app);
  await app.visit(server.url);
  await app.example(/A matrix multiplication, down to LLVM IR/);
  await graph.row("implied: 1 block, 3 operations").click();
  await expect(graph.row("%v0 = arith.mulf %in0, %in1 (implicit)")).toBeVisible();
  await graph.press("]");
  await expect(graph.frame("scf.for")).toHaveCount(3);

  await page.getByRole("combobox", { name: "Module" }).selectOption({ label: "LLVM IR" });
  await expect(graph.row("phi i64").first()).toBeVisible();
  await graph.search("store float");
  await expect(app.section("Selected")).toContainText("from matmul.mlir:11");

  const lowering = page.getByRole("combobox", { name: "Lowering" });
  await lowering.selectOption("As written");
  await expect(graph.row("linalg.matmul")).toBeInViewport({ ratio: 1 });
  await lowering.selectOption("To loops");
  await expect(graph.frame("scf.for")).toHaveCount(3);
});

test("the static build has the multiplication's passes too", async ({ app, staticSite }) => {
  const graph = new Graph(app);
  await app.visit(staticSite);
  await app.example(/A matrix multiplication, down to LLVM IR/);
  await graph.row("linalg.matmul").click();
  await graph.press("]");
  await expect(graph.frame("scf.for")).toHaveCount(3);
});

test("mlir-opt's complaint is on its operation", async ({ app, server }) => {
  const graph = new Graph(app);
  await app.visit(server.url);
  await app.example(/From scf to LLVM IR/);
  await expect(graph.row("llvm.cond_br")).toBeVisible();
  await app.type(readFileSync("static/examples/sum.mlir", "utf8").replace("addf", "addi"));
  await expect(graph.row("arith.addi")).toHaveAttribute("data-tag", "error");
  await graph.row("arith.addi").click();
  await expect(app.section("Problems")).toContainText("must be signless-integer-like");
  await expect(app.source.locator(".cm-chosen")).toContainText("arith.addi");
});
