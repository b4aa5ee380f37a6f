// SPIR-V binaries with no server, and shaders with one.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

/** An example as glslang compiles it, with its source inside. */
function binary(): Buffer {
  const module = test.info().outputPath("reduce.spv");
  execFileSync("glslang", ["-V", "-g", "static/examples/reduce.comp", "-o", module]);
  return readFileSync(module);
}

test("a dropped binary is drawn, explained and linked to its source", async ({
  app,
  page,
  staticSite,
}) => {
  const graph = new Graph(app);
  await app.page.goto(staticSite);
  await expect(app.source).toContainText("void scale");
  await app.drop("reduce.spv", binary());
  await expect(app.language).toHaveValue("spirv");
  await expect(app.section("Function")).toContainText("GLCompute entry point");

  const source = page.getByRole("textbox", { name: "Embedded source" });
  await source.getByText("barrier").click();
  await expect(graph.selected).toContainText("OpControlBarrier %uint_2");
  await expect(app.section("Words")).toContainText("000400e0");
  await expect(app.section("Words")).toContainText("AcquireRelease, WorkgroupMemory");
  await expect(source.locator(".cm-chosen")).toContainText("barrier();");

  await page.getByRole("combobox", { name: "Ids" }).selectOption("Raw ids");
  await expect(graph.selected).toHaveText(/^OpControlBarrier %\d+ %\d+ %\d+$/);

  await app.tab("Module").click();
  await expect(app.view.getByRole("region", { name: "Descriptor bindings" })).toContainText(
    "struct Output { sums: array<float> }",
  );
});

test("a truncated binary shows what came before its fault", async ({ app, staticSite }) => {
  await app.page.goto(staticSite);
  await expect(app.source).toContainText("void scale");
  await app.drop("cut.spv", binary().subarray(0, -6));
  await expect(app.problems).toContainText(/at word \d+: the module ends inside a word/);
  await expect(new Graph(app).scene).toHaveAttribute("data-function", "main");
});

test("words pasted as a C array are read", async ({ app, staticSite }) => {
  await app.page.goto(staticSite);
  await expect(app.source).toContainText("void scale");
  await app.paste(`const unsigned char spv[] = { ${[...binary()].join(", ")} };`);
  await expect(app.language).toHaveValue("spirv");
  await expect(app.picker).toHaveText("main");
});

test("a typed shader is compiled for its stage, and optimised", async ({ app, page, server }) => {
  const graph = new Graph(app);
  await app.visit(server.url);
  await app.language.selectOption("GLSL");
  await app.type(`#version 450
layout(location = 0) in vec4 place;
void main() {
  float half_way = place.x * 0.5;
  gl_Position = vec4(half_way);
}`);
  const stage = page.getByRole("combobox", { name: "Stage" });
  await expect(stage.locator("option:checked")).toHaveText("Vertex (inferred)");
  await graph.row("OpLoad %float %half_way").click();
  await expect(app.section("Depends on")).toContainText("OpStore %half_way");
  await expect(app.source.locator(".cm-chosen")).toContainText("gl_Position");

  await page.getByRole("combobox", { name: "spirv-opt" }).fill("-O");
  await expect(graph.row("%half_way")).toHaveCount(0);

  await stage.selectOption("Fragment");
  await expect(app.problems).toContainText("'gl_Position' : undeclared identifier");
});

test("the validator's complaint is on its instruction", async ({ app, page, server }) => {
  await app.visit(server.url);
  const assembly = readFileSync("static/examples/aliased.spvasm", "utf8");
  await app.open("bad.spvasm", assembly.replace("%x = OpLoad %int", "%x = OpLoad %Data"));
  await page.getByRole("button", { name: "Validate" }).click();
  await expect(app.problems).toContainText("spirv-val");
  await new Graph(app).row("OpLoad").click();
  await expect(app.section("Problems")).toContainText("does not match Pointer");
});
