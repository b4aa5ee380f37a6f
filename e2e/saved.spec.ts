// A page that is saved as one HTML file shows its picture, from the disk and with no network.

import { card } from "./support/driver.ts";
import { Graph } from "./support/graph.ts";
import { expect, type Explorer, test } from "./support/index.ts";
import { EXAMPLES } from "./support/samples.ts";
import { viewContent } from "./support/screen.ts";

const picture = (app: Explorer) => app.view.locator(".scene .row, .step button, .loops tbody tr").first();

async function expectSameWhenSaved(app: Explorer, stranger: Explorer): Promise<void> {
  await expect(picture(app)).toBeAttached();
  await app.settled();
  const address = await app.saveAsPage(test.info().outputPath("saved.html"));
  await stranger.page.context().setOffline(true);
  await stranger.page.goto(address);
  await expect(picture(stranger)).toBeAttached();
  await stranger.settled();
  await expect(stranger.notice).toBeHidden();
  const [saved, shown] = await Promise.all([stranger, app].map(viewContent));
  expect(saved).toEqual(shown);
}

for (const { title, file } of EXAMPLES) {
  test(`the example "${title}"`, async ({ app, page, staticSite, stranger }) => {
    await app.visit(staticSite);
    await app.example(title);
    await expect(page).toHaveTitle(`${file} · Cutaway`);
    await expectSameWhenSaved(app, stranger);
  });
}

test("the graph of a CUDA kernel", async ({ app, page, server, stranger }) => {
  await app.visit(server.url);
  await app.example("One kernel, two GPUs");
  await card(page, "12 backend").click();
  await page.getByRole("button", { name: "Open its IR as a graph" }).click();
  await expect(new Graph(app).row("fmul")).toBeVisible();
  await expectSameWhenSaved(app, stranger);
});

test("a Compare view", async ({ app, page, server, stranger }) => {
  await app.visit(server.url);
  await app.tab("Compare").click();
  await page.getByRole("textbox", { name: "Compare with" }).fill("-O1 -fvectorize");
  await expect(app.view.getByRole("status")).toContainText("LoopVectorizePass");
  await expectSameWhenSaved(app, stranger);
});
