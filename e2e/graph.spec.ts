// The Graph view: what it draws, and how one moves about in it.

import { readFile } from "node:fs/promises";
import { Graph, ladder } from "./support/graph.ts";
import { expect, test as base } from "./support/index.ts";

const SUM = `define i32 @sum(ptr %p, i32 %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %exit, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %v = load i32, ptr %p, align 4
  %next = add i32 %i, %v
  %more = icmp ult i32 %next, %n
  br i1 %more, label %body, label %exit
exit:
  %r = call i32 @"<b>twice</b>"(i32 %n)
  ret i32 %r
}

define i32 @"<b>twice</b>"(i32 %x) {
start:
  %y = shl i32 %x, 1
  ret i32 %y
}
`;

const test = base.extend<{ graph: Graph }>({
  graph: async ({ app, staticSite }, use) => {
    await app.page.goto(staticSite);
    await expect(app.source).toContainText("void scale");
    await use(new Graph(app));
  },
});

test("a click selects a row, a block or an edge", async ({ app, graph }) => {
  await graph.show(SUM, "sum");
  await expect(graph.titles).toHaveText(["entry", "body", "exit"]);
  await expect(graph.ports).toHaveText(["T", "F", "F", "T"]);

  await graph.row("= load").click();
  await expect(graph.selected).toHaveText("%v = load i32, ptr %p");
  await expect(app.section("Selected")).toContainText("align 4");
  await graph.row("= add").click({ modifiers: ["Shift"] });
  await expect(graph.selected).toHaveCount(2);

  await graph.title("body").click();
  await expect(app.section("Loop")).toContainText("header of a loop");

  await graph.clickPort(3);
  await expect(app.section("Selected")).toContainText("The edge from body to body");
  await expect(app.inspector).toContainText("back edge");
});

test("overlays shade values and dominators, and outlast a reload", async ({ app, graph }) => {
  await graph.show(SUM, "sum");
  await graph.button("Values").click();
  await graph.button("Dominators").click();
  await graph.row("= add").click();
  for (const again of [false, true]) {
    if (again) await app.page.reload();
    await expect(graph.row("= load")).toHaveAttribute("data-tag", "def");
    await expect(graph.row("icmp ult")).toHaveAttribute("data-tag", "use");
    await expect(graph.title("entry")).toHaveAttribute("data-tag", "dominator");
    await expect(graph.title("exit")).toHaveAttribute("data-tag", "post-dominator");
  }
  await graph.menu("Attributes and metadata");
  await expect(graph.row("= load")).toContainText("align 4");
});

test("a loop folds, and opens for a selection inside it", async ({ app, graph }) => {
  await graph.show(SUM, "sum");
  await graph.row("= load").click();
  await graph.button(/^loop 1/).click();
  await expect(graph.titles).toHaveText(["entry", "loop 1: body", "exit"]);
  await app.source.getByText("add").click();
  await expect(graph.selected).toHaveText("%next = add i32 %i, %v");
});

test("the keyboard walks through rows and along edges", async ({ app, graph }) => {
  await graph.show(SUM, "sum");
  await graph.title("entry").click();
  await graph.press("ArrowDown");
  await expect(graph.selected).toContainText("%empty =");
  await graph.press("End", "ArrowDown");
  await expect(app.section("Selected")).toContainText("The edge from entry to body");
  await graph.press("ArrowRight");
  await expect(app.section("Selected")).toContainText("The edge from entry to exit");
  await graph.press("Enter");
  await expect(graph.selected).toHaveText("exit");
  await graph.press("Backspace");
  await expect(app.section("Selected")).toContainText("The edge from entry to exit");
});

test("the other pictures are of the same selection and module", async ({ app, graph }) => {
  await graph.show(SUM, "sum");
  await graph.row("= load").click();
  await graph.picture("Data flow");
  await expect(graph.row("= add")).toBeVisible();
  await expect(graph.row("icmp eq")).toHaveCount(0);
  await graph.picture("Post-dominator tree");
  await expect(graph.titles).toHaveText(["any exit", "exit", "entry", "body"]);
  await graph.picture("Call graph");
  await graph.title("<b>twice</b>").click();
  await expect(app.picker).toHaveText("<b>twice</b>");
});

test("of a large function only what is in sight is drawn", async ({ app, graph }) => {
  await graph.showWhole(ladder(1500), "ladder");
  await expect(app.page.getByText("1501 blocks")).toBeVisible();
  expect(await graph.titles.count()).toBeLessThan(20);

  await graph.search("%sum400");
  await expect(graph.selected).toContainText("%sum400 =");
  await expect(graph.selected).toBeInViewport();
  await graph.button(/Back/).click();
  await expect(graph.title("head0")).toBeInViewport();

  await graph.minimap.click();
  await expect(graph.title("head0")).toHaveCount(0);
  await expect(graph.titles.first()).toHaveText(/2[45]\d$/);

  for (let step = 0; step < 4; step++) await graph.button("Zoom out").click();
  await expect(graph.titles).toHaveCount(0);
  await expect(graph.names.first()).toHaveText(/2[45]\d$/);
  await graph.button("Fit").click();
  await expect(graph.minimap).toBeHidden();
});

test("focus keeps to the selection's neighbours", async ({ graph }) => {
  await graph.showWhole(ladder(300), "ladder");
  await graph.search("join50");
  await graph.button("Focus").click();
  await expect(graph.app.page.getByText(/^\d+ of 301 blocks/)).toBeVisible();
  await graph.button("Fit").click();
  await expect(graph.minimap).toBeHidden();
});

test("an edit keeps the camera where it was", async ({ app, graph }) => {
  await graph.showWhole(ladder(60), "ladder");
  await graph.search("join10");
  await expect(graph.selected).toHaveText("join10");
  const before = await graph.title("join10").boundingBox();
  await app.type(ladder(60).replace("head0:\n", "head0:\n  fence acquire\n"));
  await expect(app.page.getByText("81 memory operations")).toBeVisible();
  await expect.poll(() => graph.title("join10").boundingBox()).toEqual(before);
});

test("a mouse, a trackpad and fingers pan and zoom", async ({ app, graph }) => {
  await graph.showWhole(ladder(60), "ladder");
  const { page } = app;
  const box = async () => (await graph.title("head0").boundingBox())!;
  const { x, y, width } = await box();
  await page.mouse.move(x + 20, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 60, y + 110, { steps: 3 });
  await page.mouse.up();
  await expect.poll(box).toMatchObject({ x: x + 40, y: y + 100 });
  await expect(graph.selected).toHaveCount(0);

  await page.mouse.wheel(0, 50);
  await expect.poll(box).toMatchObject({ y: y + 50 });
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -20);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await box()).width / width).toBeCloseTo(1.22, 1);

  const screen = await page.context().newCDPSession(page);
  const fingers = (gap: number) => [-gap, gap].map((dx, id) => ({ id, x: x + 150 + dx, y: y + 150 }));
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(100) });
  await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(50) });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(async () => (await box()).width / width).toBeCloseTo(0.61, 1);
});

test("the picture is saved as SVG, PNG and DOT", async ({ app, graph }) => {
  await graph.show(SUM, "sum");
  const save = async (format: string) => {
    const download = app.page.waitForEvent("download");
    await graph.menu(`Save as ${format}`);
    expect((await download).suggestedFilename()).toBe(`sum.${format.toLowerCase()}`);
    return readFile(await (await download).path());
  };
  const svg = (await save("SVG")).toString();
  expect(svg).toContain("&lt;b&gt;twice");
  expect((await save("DOT")).toString()).toContain('n1 -> n1 [taillabel="T"');
  const png = await save("PNG");
  expect(png.readUInt32BE(16)).toBe(2 * Number(/width="(\d+)"/.exec(svg)?.[1]));
  expect(png.length).toBeGreaterThan(20_000);
});
