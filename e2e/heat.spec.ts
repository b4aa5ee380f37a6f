// A profile, LLVM's estimate, and inline stacks.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expectAccessible } from "./support/accessibility.ts";
import { Graph } from "./support/graph.ts";
import { expect, Server, test } from "./support/index.ts";
import { Loops } from "./support/loops.ts";

const SOURCE = `static int mix(int x) {
  return x * 77 % 1003;
}
int rare(int s, int n) {
  for (int i = 0; i < n; i++) s = s * 3 ^ i;
  return s;
}
int work(int s, int n) {
  for (int i = 0; i < n; i++)
    s = mix(s + i);
  return s;
}
`;

const PROFILE = `# Overhead  Symbol      Source:Line
    70.00%  [.] work    /home/me/hot.c:2
    10.00%  [.] work    /home/me/hot.c:9
    15.00%  [.] secret  /home/me/other.c:1
     5.00%  [.] rare    /home/me/hot.c:5
`;

test.slow();

test("a dropped profile orders the loops and shades the graph, and a link keeps it", async ({ app, page, server, staticSite }) => {
  const loops = new Loops(app);
  await app.visit(server.url);
  await loops.show("hot.c", SOURCE, "-O1");
  await app.drop("perf.txt", PROFILE);
  await expect(loops.table.getByRole("row")).toHaveText([/Heat/, /work:9.*80%/, /rare:5.*5\.0%/]);
  await expect(app.view).toContainText("85% of the samples of perf.txt");
  await expectAccessible(page);

  await app.view.getByRole("list", { name: "The hottest functions" }).getByRole("button", { name: "work" }).click();
  await expect(app.view.locator(".header.hot")).toHaveCount(1);
  await expect(app.view.locator(".glow.hot")).toHaveCount(1);
  const download = page.waitForEvent("download");
  await new Graph(app).menu("Save as SVG");
  expect(readFileSync(await (await download).path(), "utf8")).toContain('class="glow hot"');
  await expect(app.section("Heat")).toContainText("The function has 80% of perf.txt");
  await app.settled();
  await expectAccessible(page);
  const reader = await app.inNewTab(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(reader.section("Heat")).toContainText("The function has 80% of perf.txt");

  await app.tab("Loops").click();
  await app.view.getByRole("button", { name: "Remove the profile" }).click();
  await expect(loops.table.getByRole("rowheader")).toHaveText(["rare:5", "work:9"]);
  await app.view.getByRole("button", { name: "Hottest first" }).click();
  await expect(loops.table.getByRole("row")).toHaveText([/Heat, estimated/, /work:9/, /rare:5/]);

  const chooser = page.waitForEvent("filechooser");
  await app.view.getByRole("button", { name: "Load a profile…" }).click();
  await (await chooser).setFiles({ name: "perf.data", mimeType: "", buffer: Buffer.from("PERFILE2") });
  await expect(app.notice).toContainText("perf script");
});

test("cutaway open orders a project's loops by its --profile", async ({ app }) => {
  const server = new Server();
  const entry = { directory: server.folder, file: "hot.c", command: "cc -O1 -c hot.c" };
  const files = { "hot.c": SOURCE, "perf.txt": PROFILE.replace(" 5.00%", "95.00%"), "compile_commands.json": JSON.stringify([entry]) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(server.folder, name), text);
  await server.start("open", server.folder, "--profile", join(server.folder, "perf.txt"));
  try {
    await app.visit(server.entrance);
    await app.tab("Loops").click();
    await expect(app.view.getByRole("grid").getByRole("row")).toHaveText([/Heat$/, /rare.*95%/, /work.*80%/]);
    await app.view.getByRole("list", { name: "The hottest functions" }).getByRole("button", { name: "work" }).click();
    await expect(app.picker).toContainText("work");
  } finally {
    await server.dispose();
  }
});

test("a dropped .profdata orders the loops of every unit of a project", async ({ app }) => {
  const server = new Server();
  const main = "int rare(int, int), work(int, int);\nint main(int n, char **words) {\n  for (int i = 0; i < 300 * n; i++) n += rare(i, 900) == 7;\n  return work(n, 3) == 7;\n}\n";
  const entries = ["hot.c", "main.c"].map((file) => ({ directory: server.folder, file, command: `cc -O1 -std=c99 -c ${file}` }));
  const files = { "hot.c": SOURCE, "main.c": main, "compile_commands.json": JSON.stringify(entries) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(server.folder, name), text);
  const counting = "clang -O1 -fprofile-generate hot.c main.c && LLVM_PROFILE_FILE=raw ./a.out && llvm-profdata merge raw -o run.profdata";
  execFileSync("sh", ["-c", counting], { cwd: server.folder });
  await server.start("open", server.folder);
  try {
    await app.visit(server.entrance);
    await expect(app.view).toContainText("Compiled 2 units.");
    const rows = app.view.getByRole("grid").getByRole("row");
    await app.drop("run.profdata", readFileSync(join(server.folder, "run.profdata")));
    await expect(rows).toHaveText([/Heat$/, /rare.*(99|100)%/, /main.*0\.\d%/, /work.*<0\.1%/]);
    await app.view.getByRole("button", { name: "Remove the profile" }).click();
    await expect(rows.first()).toContainText("Heat, estimated");
  } finally {
    await server.dispose();
  }
});

test("each frame of an inline stack has its function, and leads to its line", async ({ app, page, server }) => {
  await app.visit(server.url);
  await app.open("sum.cpp", "#include <numeric>\nfloat sum(float *x) {\n  return std::accumulate(x, x + 1, 2.f);\n}\n");
  await expect(app.file("sum.cpp")).toBeVisible();
  await app.flags.fill("-O2");
  await new Graph(app).row("fadd").click();
  const stack = app.section("Inline stack");
  await expect(stack).toContainText(/In accumulate.* at stl_numeric\.h:\d+.*inlined in sum at sum\.cpp:3/);
  await stack.getByRole("link", { name: /stl_numeric/ }).click();
  await expect(page.getByRole("textbox", { name: "Included file" })).toContainText("__init");
  await stack.getByRole("link", { name: "sum.cpp:3" }).click();
  await expect(app.source).toBeVisible();
});
