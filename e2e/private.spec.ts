// What is pasted stays in the browser until the user asks for something that needs a real tool.

import { execFileSync } from "node:child_process";
import { Graph, ladder } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

const LOOP = "void f(int *a, int *k, int n) { for (int i = 0; i < n; i++) a[i] *= *k; }";
const compiled = (...flags: string[]) => execFileSync("clang", ["-O1", "-S", "-xc", "-o", "-", "-", ...flags], { input: LOOP, encoding: "utf8" });

const TEXTS: Record<string, () => string> = {
  "large.ll": () => ladder(200),
  "gpu.ll": () => compiled("-emit-llvm", "--target=nvptx64-nvidia-cuda", "-nogpulib"),
  "loop.s": () => compiled(),
  "loop.mlir": () => "func.func @f(%m: memref<i32>) -> i32 {\n  %x = memref.load %m[] : memref<i32>\n  return %x : i32\n}\n",
};

for (const [name, text] of Object.entries(TEXTS)) {
  test(`${name} is drawn and searched without being sent`, async ({ app, page, server }) => {
    const sent: string[] = [];
    // The page takes a server of any other name for someone else's.
    await app.visit(server.url.replace("127.0.0.1", "shared.localhost"));
    await app.settled();
    page.on("request", (request) => request.postData()?.includes("scale") === false && sent.push(request.postData()!));
    await app.open(name, text());
    await expect(app.picker).not.toContainText("scale");
    await new Graph(app).search(name === "loop.s" ? "imull" : "load");
    await app.settled();
    // Requests that nothing waits for start after a pause.
    await page.waitForTimeout(1000);
    expect(sent).toEqual([]);
    if (name !== "loop.s") return;
    await app.view.getByRole("button", { name: "Cost", exact: true }).click();
    await expect(app.section("Cost")).toContainText("cycles an iteration");
  });
}
