// Small screens: the graph can be read, and no control lies over it or out of reach.

import type { Locator } from "@playwright/test";
import { Graph, ladder } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";

/** The classes of the controls that lie over the picture. */
function controlsOver(app: Explorer): Promise<string[]> {
  return app.view.evaluate((view) => {
    const picture = view.querySelector(".viewport")!.getBoundingClientRect();
    const overlaps = (control: Element) => {
      const { left, right, top, bottom } = control.getBoundingClientRect();
      return left < picture.right && right > picture.left && top < picture.bottom && bottom > picture.top;
    };
    return [...view.querySelectorAll(".graph-tools, .zoom, .minimap")].filter(overlaps).map((it) => it.className);
  });
}

/** How many rows are at a size to read, and are the topmost thing at their start and their middle. */
function readableRows(app: Explorer): Promise<number> {
  return app.view.locator(".scene .row").evaluateAll((rows) => {
    const isReadable = (row: Element) => {
      const { x, y, width, height } = row.getBoundingClientRect();
      return height >= 12 && [x + 12, x + width / 2].every((at) => row.contains(document.elementFromPoint(at, y + height / 2)));
    };
    return rows.filter(isReadable).length;
  });
}

async function expectReadable(app: Explorer): Promise<void> {
  // A row is as wide as its block, which may be wider than the screen. Its text has to be in sight.
  await expectAllInSight(new Graph(app).selected.locator("span"));
  await expect.poll(() => controlsOver(app)).toEqual([]);
  await expect.poll(() => readableRows(app)).toBeGreaterThanOrEqual(4);
}

async function expectAllInSight(controls: Locator): Promise<void> {
  await expect(controls.first()).toBeVisible();
  for (const control of await controls.filter({ visible: true }).all()) await expect(control).toBeInViewport({ ratio: 0.99 });
}

const SCREENS = [
  { name: "a phone in landscape", width: 844, height: 390, query: "" },
  { name: "a small phone in landscape", width: 667, height: 375, query: "" },
  { name: "an upright phone", width: 375, height: 700, query: "" },
  { name: "an embed 560 pixels wide", width: 560, height: 560, query: "?embed" },
  { name: "an embed 560 pixels high", width: 1000, height: 560, query: "?embed" },
];

for (const { name, width, height, query } of SCREENS) {
  test(`rows are readable on ${name}`, async ({ app, page, server }) => {
    await page.setViewportSize({ width, height });
    await app.visit(server.url + query);
    await expect(app.timeline).toBeInViewport();
    await expectReadable(app);

    const graph = new Graph(app);
    await graph.button("Fit").click();
    await graph.button("More").click();
    await expect(page.locator(".menu-panel")).toBeInViewport({ ratio: 0.99 });
  });
}

test("rows are readable when the graph's toolbar wraps", async ({ app, page, staticSite }) => {
  const graph = new Graph(app);
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.visit(staticSite);
  await app.example("Shared memory and a barrier");
  await expect(graph.button("Divergence")).toBeVisible();
  const top = async (control: Locator) => (await control.boundingBox())!.y;
  expect(await top(graph.button("More"))).toBeGreaterThan((await top(graph.button("Memory"))) + 10);
  await expectReadable(app);

  // With no rows to cover, the minimap is back.
  await graph.showWhole(ladder(300), "ladder");
  for (let step = 0; step < 3; step++) await graph.button("Zoom out").click();
  await expect(graph.minimap).toBeVisible();
});

for (const [width, height] of [[1280, 720], [800, 600], [667, 375], [360, 700]] as const) {
  test(`the toolbar fits a screen of ${width} by ${height}`, async ({ app, page, server }) => {
    await page.setViewportSize({ width, height });
    await app.visit(server.url);
    await expect(page.getByRole("button", { name: "Drafts", exact: true })).toBeVisible();
    await expectAllInSight(page.locator(".toolbar :is(button, select, input)"));
    expect((await app.flags.boundingBox())!.width).toBeGreaterThanOrEqual(80);
    expect((await page.locator(".toolbar").boundingBox())!.height).toBeLessThan(90);
  });
}
