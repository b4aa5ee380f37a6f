// Whatever was typed can be found again.

import type { Page } from "@playwright/test";
import { expectAccessible } from "./support/accessibility.ts";
import { Drafts } from "./support/drafts.ts";
import { expect, test } from "./support/index.ts";
import { TWO } from "./support/samples.ts";

const returning = (name: string, value: number) => `define i32 @${name}() {\n  ret i32 ${value}\n}\n`;

/** Makes one kind of write to IndexedDB last until the page is left. */
async function stall(page: Page, write: "put" | "delete"): Promise<void> {
  await page.evaluate((write) => {
    IDBObjectStore.prototype[write] = function (this: IDBObjectStore) {
      const keepBusy = () => Object.assign(this.count(), { onsuccess: keepBusy });
      return keepBusy() as IDBRequest;
    };
  }, write);
}

test.beforeEach(({ app, staticSite }) => app.visit(staticSite));

test("pasted code can be reached after Back, a click in the source, and Forward", async ({ app, page }) => {
  await app.open("two.ll", TWO);
  await expect(app.picker).toHaveText("first");
  await app.paste(returning("mine", 1));
  await expect(app.picker).toHaveText("mine");
  await page.goBack();
  await app.source.getByText("load").click();
  await expect(app.picker).toHaveText("second(int*)");
  await page.goForward();
  await expect(app.picker).toHaveText("mine");
});

test("pasted code is in the list once Forward no longer leads to it", async ({ app, page }) => {
  await app.paste(returning("mine", 1));
  await expect(app.picker).toHaveText("mine");
  await page.goBack();
  await expect(app.picker).toHaveText("scale");
  await app.tab("IR").click();
  await new Drafts(app).open("@mine");
  await expect(app.source).toContainText("@mine");
});

test("typed code can be reached after an example was opened and the tab was closed", async ({ app, page, staticSite }) => {
  await app.type("int mine(void) { return 1; }");
  await app.example("Two paths to one load");
  await expect(app.picker).toHaveText("pick");
  await page.close({ runBeforeUnload: true });

  const later = await app.inNewTab(staticSite);
  await new Drafts(later).open("mine(void)");
  await expect(later.source).toHaveText("int mine(void) { return 1; }");
  await expect(later.language).toHaveValue("c");
});

async function refuseWrites(page: Page): Promise<void> {
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
}

for (const [what, hinder] of [
  ["is still writing", (page: Page) => stall(page, "put")],
  ["refuses to write", refuseWrites],
] as const) {
  test(`typed code outlasts a tab that is closed while the database ${what}`, async ({ app, page, staticSite }) => {
    await hinder(page);
    await app.type("int mine(void) { return 1; }");
    await app.example("Two paths to one load");
    await expect(app.picker).toHaveText("pick");
    await page.close();

    const later = await app.inNewTab(staticSite);
    await new Drafts(later).open("mine(void)");
    await expect(later.source).toHaveText("int mine(void) { return 1; }");
    await expect.poll(() => later.page.evaluate(() => Object.keys(localStorage).join())).not.toContain("unwritten");
  });
}

test("closing the tab asks first while only an unfinished write holds the typed code", async ({ app, page }) => {
  await stall(page, "put");
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  });
  await app.type("int mine(void) { return 1; }");
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).accept();
});

test("drafts are found by name and by text, and deleted for good", async ({ app, page }) => {
  const drafts = new Drafts(app);
  for (const [name, value] of [["apple", 1111], ["pear", 2222], ["plum", 3333]] as const) {
    await app.open(`${name}-tree.ll`, returning(name, value));
    await expect(app.picker).toHaveText(name);
  }
  await drafts.show();
  await expect(drafts.items.getByRole("button", { name: /pear-tree\.ll.*define i32 @pear/ }).first()).toBeVisible();
  await expectAccessible(page);
  await drafts.search("apple-tree");
  await expect(drafts.items).toHaveText([/apple-tree\.ll/]);
  await drafts.search("ret i32 2222");
  await expect(drafts.items).toHaveText([/pear-tree\.ll/]);
  await stall(page, "delete");
  await drafts.items.getByRole("button", { name: /^Delete/ }).click();
  await drafts.items.getByRole("button", { name: /for good$/ }).click();
  await expect(drafts.items).toHaveCount(0);

  await page.reload();
  await drafts.show();
  await drafts.search("-tree.ll");
  await expect(drafts.items).toHaveText([/plum-tree\.ll/, /apple-tree\.ll/]);
});
