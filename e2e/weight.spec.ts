// What a first visit downloads. These hold for a release build only.

import type { Request } from "@playwright/test";
import { lanes } from "./support/driver.ts";
import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

test("the first graph needs at most 800 KB", async ({ app, context, server }) => {
  const finished: Request[] = [];
  context.on("requestfinished", (request) => finished.push(request));
  // These are held back for good, so the graph cannot have needed them.
  await context.route(/rest\.wasm|editor\.js|glossary\.js/, () => undefined);
  await app.page.goto(server.url);
  await expect(new Graph(app).arrows.filter({ hasText: "clobber" })).toBeVisible();
  await expect(app.notice).toBeHidden();
  await expect(app.page.locator(".plain-source")).toContainText("void scale(");
  const sizes = await Promise.all(finished.map((request) => request.sizes()));
  const bytes = sizes.reduce((sum, it) => sum + it.responseBodySize + it.responseHeadersSize, 0);
  test.info().annotations.push({ type: "bytes", description: String(bytes) });
  expect(bytes).toBeGreaterThan(100_000);
  expect(bytes).toBeLessThanOrEqual(800_000);
});

test("code that is called before it has arrived is fetched", async ({ app, context, server }) => {
  await context.route("**/rest.wasm", (route) =>
    route.request().resourceType() === "xhr" ? route.continue() : route.abort(),
  );
  await app.visit(server.url);
  await app.example("One kernel, two GPUs");
  await expect(lanes(app.page)).toHaveCount(3);
  await app.tab("Graph").click();
  await expect(app.picker).toContainText("(float*");
});
