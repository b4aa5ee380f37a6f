// The main paths, in the system's Firefox or $FIREFOX. Playwright drives only a patched Firefox, so
// Puppeteer drives this one.

import { type Browser, launch, type Page } from "puppeteer-core";
import { findProgram } from "../playwright.config.ts";
import { expect, test as base } from "./support/index.ts";

const SOURCE = "[aria-label=Source] .editor";

const test = base.extend<{ tab: Page }, { firefox: Browser }>({
  firefox: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
      if (!executablePath) throw new Error("Firefox is missing. Run scripts/install-test-tools, or set FIREFOX.");
      const firefox = await launch({ browser: "firefox", executablePath, defaultViewport: { width: 1440, height: 860 } });
      await use(firefox);
      await firefox.close();
    },
    { scope: "worker", timeout: 90_000 },
  ],
  tab: async ({ firefox }, use) => {
    const profile = await firefox.createBrowserContext();
    const tab = await profile.newPage();
    const errors: unknown[] = [];
    tab.on("pageerror", (error) => errors.push(error));
    await use(tab);
    await profile.close();
    expect(errors).toEqual([]);
  },
});

async function expectText(tab: Page, selector: string, text: string): Promise<void> {
  // An editor's text is in its shadow root.
  const read = (selector: string) =>
    Array.from(document.querySelectorAll(selector), (it) => (it.shadowRoot?.querySelector(".cm-content") ?? it).textContent).join("\n");
  await expect.poll(() => tab.evaluate(read, selector), { message: selector }).toContain(text);
}

async function click(tab: Page, selector: string, text: string): Promise<void> {
  await expectText(tab, selector, text);
  for (const element of await tab.$$(selector)) {
    if ((await element.evaluate((it) => it.textContent)).includes(text)) return element.click();
  }
}

test("the first graph is drawn and explained, and its passes are stepped through", async ({ tab, server }) => {
  await tab.goto(server.url);
  await expectText(tab, ".pill", "clobber");
  await click(tab, ".scene .row", "store i32");
  await expectText(tab, "[aria-label=Selected]", "store i32");
  await expectText(tab, ".timeline", "final");
  await tab.focus("[role=slider]");
  await tab.keyboard.press("Home");
  await expectText(tab, "[aria-label=Pass] p", "start");
  await click(tab, "[role=tab]", "Diff");
  await expectText(tab, ".diff", "alloca");
});

test("typed code is compiled, and outlasts a reload", async ({ tab, server }) => {
  await tab.goto(server.url);
  await expectText(tab, SOURCE, "void scale");
  await tab.waitForSelector(".plain-source", { hidden: true });
  await tab.click(SOURCE);
  await tab.keyboard.down("Control");
  await tab.keyboard.press("a");
  await tab.keyboard.up("Control");
  await tab.keyboard.type("int mine(int x) { return x ^ 5; }");
  await expectText(tab, ".scene", "xor i32 %x, 5");
  await tab.reload();
  await expectText(tab, SOURCE, "int mine(int x) { return x ^ 5; }");
  await expectText(tab, ".scene", "xor i32 %x, 5");
});

test("the static site shows MLIR and the driver, and Back returns", async ({ tab, staticSite }) => {
  await tab.goto(staticSite);
  await expectText(tab, ".scene", "load i32");
  await click(tab, ".toolbar button", "Examples");
  await click(tab, "dialog button", "A stencil in nested regions");
  await expectText(tab, ".scene", "affine.load");
  await click(tab, ".toolbar button", "Examples");
  await click(tab, "dialog button", "One kernel, two GPUs");
  await expectText(tab, ".lane", "device · sm_80");
  await tab.evaluate(() => history.back());
  await expectText(tab, ".scene", "affine.load");
});

test("a link and a saved page from Chromium open", async ({ app, tab, staticSite }) => {
  await app.visit(staticSite);
  await app.example("A barrier in a reduction");
  await expect(app.section("Selected")).toContainText("OpControlBarrier");
  for (const address of [await app.share(), await app.saveAsPage(test.info().outputPath("saved.html"))]) {
    await tab.goto(address);
    await expectText(tab, ".scene .selected", "OpControlBarrier");
    await expectText(tab, SOURCE, "barrier();");
    // Firefox reports a font that is still on its way when the tab leaves.
    await tab.evaluate(async () => void (await document.fonts.ready));
  }
});
