// MLIR: nested regions, and dependences across them.

import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

test("regions nest, and show the flow that they imply", async ({ app, staticSite }) => {
  const graph = new Graph(app);
  await app.visit(staticSite);
  await app.example(/A stencil in nested regions/);
  await expect(graph.title("for.j(%j)")).toBeVisible();
  await expect(graph.title("end (%new)")).toBeVisible();
  await expect(graph.ports.filter({ hasText: "(%low)" })).toBeVisible();
  await expect(graph.row("affine.yield (implicit)")).toHaveCount(2);
  await expect(app.section("Depends on")).toContainText(/affine\.store.*in an earlier iteration/);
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
