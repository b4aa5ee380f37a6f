// Each file that is opened shows its own content, and what is pasted is known for what it is.

import { execFileSync } from "node:child_process";
import { card } from "./support/driver.ts";
import { Graph } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";
import { TWO } from "./support/samples.ts";

const OTHER = "define i64 @other(i64 %n) {\n  %twice = shl i64 %n, 1\n  ret i64 %twice\n}\n";

const bitcode = (input: string): Buffer => execFileSync("opt", ["-o", "-"], { input });

async function expectOwnContentInEachTab(app: Explorer, first: string, second: string): Promise<void> {
  const graph = new Graph(app);
  await expect(graph.row("store i32 1")).toBeVisible();
  await app.file(second).click();
  await expect(app.source).toContainText("define i64 @other");
  await expect(graph.row("shl i64")).toBeVisible();
  await app.file(first).click();
  await expect(app.source).toContainText("define void @first");
  await expect(graph.row("store i32 1")).toBeVisible();
}

test("truncated bitcode shows its error, and nothing of the file before", async ({ app, server }) => {
  await app.visit(server.url);
  await app.open("two.ll", TWO);
  await expect(new Graph(app).row("store i32 1")).toBeVisible();
  await app.open("cut.bc", bitcode(OTHER).subarray(0, 600));
  await expect(app.file("cut.bc")).toBeVisible();
  await expect(app.problems).toContainText("error");
  await expect(app.source).not.toContainText("@first");
  await expect(app.view).not.toContainText("store i32 1");
});

test("two .ll files each show their own graph", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  await app.openAll({ "a.ll": TWO, "b.ll": OTHER });
  await expectOwnContentInEachTab(app, "a.ll", "b.ll");
});

test("bitcode beside an .ll file shows as IR", async ({ app, server }) => {
  await app.visit(server.url);
  await app.openAll({ "a.ll": TWO, "b.bc": bitcode(OTHER) });
  await expectOwnContentInEachTab(app, "a.ll", "b.bc");
});

test("a build log that quotes a brace is a command line", async ({ app, page, staticSite }) => {
  await app.visit(staticSite);
  await app.paste(`[3/8] clang++ -O2 -Wall -c src/tally.cpp -o tally.o
src/tally.cpp:4:19: warning: unused variable 'spare' [-Wunused-variable]
    4 | int tally() { int spare;
      |                   ^~~~~
1 warning generated.
`);
  await expect(app.language).toHaveValue("clang-command");
  await expect(card(page, "0 input")).toContainText("tally.cpp");
});

test("a fragment shader that is pasted over a compute shader is compiled as one", async ({ app, page, server }) => {
  await app.visit(server.url);
  await app.example("A barrier in a reduction");
  await expect(app.file("reduce.comp")).toBeVisible();
  await app.paste(`#version 450
layout(location = 0) out vec4 colour;
void main() {
  colour = vec4(gl_FragCoord.xy, 0.0, 1.0);
}
`);
  await expect(page.getByRole("combobox", { name: "Stage" }).locator("option:checked")).toHaveText("Fragment (inferred)");
  await expect(new Graph(app).row("OpStore %colour")).toBeVisible();
  await expect(app.problems).toBeHidden();
});
