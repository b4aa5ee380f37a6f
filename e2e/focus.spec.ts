// Where the focus goes.

import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

test.beforeEach(({ app, staticSite }) => app.visit(staticSite));

test("Tab passes through the source of a shared link, both ways", async ({ app, stranger }) => {
  const link = await app.share();
  await stranger.visit(link);
  const source = await stranger.source.innerText();
  for (const [from, key] of [[stranger.flags, "Tab"], [stranger.tab("Graph"), "Shift+Tab"]] as const) {
    await from.focus();
    await expect(async () => {
      await stranger.page.keyboard.press(key);
      await expect(stranger.source).toBeFocused({ timeout: 1 });
    }).toPass({ intervals: [0], timeout: 20_000 });
    await stranger.page.keyboard.press(key);
    await expect(stranger.source).not.toBeFocused();
  }
  expect(await stranger.source.innerText()).toBe(source);
  await expect(stranger.page).toHaveURL(link);
});

test("Tab indents after a click or typing, until the focus has left", async ({ app, page }) => {
  const line = app.source.locator(".cm-line").first();
  await line.click();
  await page.keyboard.press("Tab");
  await expect.poll(() => line.textContent()).toMatch(/^ +void scale/);
  await page.keyboard.press("Shift+Tab");
  await expect.poll(() => line.textContent()).toMatch(/^void scale/);

  await app.flags.focus();
  await app.source.press("Tab");
  await expect(app.source).not.toBeFocused();

  await app.source.press("Home");
  await page.keyboard.type("extern ");
  await page.keyboard.press("Tab");
  await expect.poll(() => line.textContent()).toMatch(/^ +extern void scale/);
});

for (const [section, link, selected] of [
  ["Selected", /^for\.body/, /for\.body/],
  ["Depends on", /^store/, /^store i32/],
  ["In its loop", /^store/, /^store i32/],
] as const) {
  test(`Enter on a link in "${section}" leaves the focus in the page`, async ({ app, page }) => {
    await app.section(section).getByRole("link", { name: link }).first().press("Enter");
    await expect(new Graph(app).selected).toHaveText(selected);
    await app.settled();
    await expect(page.locator("main :focus")).toBeVisible();
  });
}
