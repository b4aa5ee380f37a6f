// The answers for a function and its operations, at the top of the Graph view's inspector.

import { expectAccessible } from "./support/accessibility.ts";
import { Graph } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";
import { Loops } from "./support/loops.ts";

test.slow();
test.beforeEach(({ app, server }) => app.visit(server.url));

async function show(app: Explorer, name: string, source: string, flags: string): Promise<void> {
  await app.open(name, source);
  await app.file(name).waitFor();
  await app.flags.fill(flags);
  await app.settled();
}

test("a load that stays in its loop is hoisted by its fix", async ({ app }) => {
  const [graph, loops] = [new Graph(app), new Loops(app)];
  await expect(app.inspector.getByRole("heading").first()).toHaveText("The load at line 3");
  await loops.press("restrict", "Apply");
  await expect(app.source).toContainText("restrict");
  await app.settled();
  await graph.row("load i32, ptr %k").click();
  await expect(app.section("Selected")).toContainText("%k");
  await expect(app.section("The load at line 3")).toBeHidden();

  await graph.row("store i32").click();
  await app.settled();
  await app.inspector.getByRole("link", { name: "the loop at line 2" }).click();
  await expect(app.section("The loop at line 2")).toBeVisible();
});

test("a mark of no-alias on the graph is carried to the source", async ({ app }) => {
  await new Graph(app).row("store i32").click();
  await app.settled();
  await app.section("What if").getByRole("button", { name: "Mark %out as not aliasing" }).click();
  await expect(app.section("Carry it to the source")).toBeVisible();
  await new Loops(app).press("restrict", "Apply");
  await expect(app.source).toContainText(/restrict\w* out/);
  await app.settled();
  await expect(app.editBar).toBeHidden();
  await expect(app.notice).toBeHidden();
});

test("a virtual call in C++ is made direct by its fix", async ({ app, page }) => {
  const source = `struct Shape { virtual int sides() const; };
struct Square : Shape { int sides() const override { return 4; } };
int corners(const Square &square) {
  return square.sides();
}
`;
  await show(app, "shapes.cpp", source, "-O2");
  await app.section("1 call").getByRole("link").click();
  await expect(app.section("The indirect call at line 4")).toContainText("virtual");
  await app.settled();
  await expectAccessible(page);
  await new Loops(app).press("final", "Apply");
  await expect(new Graph(app).row("ret i32 4")).toBeVisible();
});

test("a bounds check in Rust says what guards it", async ({ app }) => {
  const source = `#[unsafe(no_mangle)]
pub fn gather(table: &[u32], keys: &[usize]) -> u32 {
    let mut sum = 0;
    for &key in keys {
        sum ^= table[key];
    }
    sum
}
`;
  await show(app, "gather.rs", source, "-O");
  await expect(app.section("1 loop")).toContainText("line 4");
  await app.section("1 bounds check").getByRole("link", { name: "line 5" }).click();
  await expect(app.section("The bounds check at line 5")).toContainText(/key.*table/);
  await app.tab("Loops").click();
  await new Loops(app).row("gather:4").click();
  await expect(app.section("The loop at line 4")).toContainText("bounds check");
});

test("the summary of a function lists every call", async ({ app }) => {
  const calls = Array.from({ length: 12 }, (_, n) => `  note(${n});\n`).join("");
  await show(app, "notes.c", `void note(int);\nvoid all(void) {\n${calls}}\n`, "-O1");
  await app.section("12 calls").getByText("6 more").click();
  await expect(app.section("12 calls")).toContainText(/line 14: note\b/);
  await app.section("12 calls").getByRole("link", { name: "line 14" }).click();
  await expect(new Graph(app).selected).toContainText("11");
});
