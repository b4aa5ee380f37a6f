// What the first graph waits for. Its time is measured by e2e/bench/load.bench.ts.

import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

test("the first graph does not wait for the editor or the glossary", async ({ app, context, server }) => {
  // These are held back for good, so the graph cannot have needed them.
  await context.route(/editor\.js|glossary\.js/, () => undefined);
  await app.page.goto(server.url);
  await expect(new Graph(app).arrows.filter({ hasText: "clobber" })).toBeVisible();
  await expect(app.notice).toBeHidden();
  await expect(app.page.locator(".plain-source")).toContainText("void scale(");
});
