// What a first visit downloads. These hold for a release build only.

import { lanes } from "./support/driver.ts";
import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

test("the first graph needs only the first part of the app", async ({ app, context, server }) => {
  // These are held back for good, so the graph cannot have needed them.
  await context.route(/rest\.wasm|editor\.js|glossary\.js/, () => undefined);
  await app.page.goto(server.url);
  await expect(new Graph(app).arrows.filter({ hasText: "clobber" })).toBeVisible();
  await expect(app.notice).toBeHidden();
  await expect(app.page.locator(".plain-source")).toContainText("void scale(");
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
