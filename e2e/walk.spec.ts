// A random walk over the page. After each action, the screen is the one that its link opens in a
// fresh profile, and at the end nothing that was typed is lost. $SEED and $STEPS choose another walk.

import type { Browser } from "@playwright/test";
import { Drafts } from "./support/drafts.ts";
import { expect, Explorer, test } from "./support/index.ts";
import { inputText, resultText } from "./support/screen.ts";
import { Walk } from "./support/walk.ts";

const SEED = process.env.SEED ?? "1";
const STEPS = Number(process.env.STEPS ?? 40);

/** A link says that a tool's report came with it, where the page that asked names the command. */
const ORIGIN_OF_A_REPORT = /^From .*\bopt\b.*|.*came with this workspace.*/;

// The screen is tall, so that a whole graph can be read on it.
test.use({ viewport: { width: 1810, height: 1400 }, reducedMotion: "reduce", actionTimeout: 20_000 });

/** A source that does not compile keeps its last picture, which a link leaves behind. */
async function screenOf(app: Explorer, isBroken: boolean): Promise<object> {
  await app.settled();
  const input = await inputText(app);
  if (isBroken) return { ...input, problems: await app.problems.getByRole("button").allInnerTexts() };
  const result = await resultText(app);
  return { ...input, ...result, inspector: result.inspector.map((line) => line.replace(ORIGIN_OF_A_REPORT, "(origin)")) };
}

async function expectSameAsLink(walk: Walk, browser: Browser): Promise<void> {
  const link = await walk.app.share();
  const profile = await browser.newContext();
  const stranger = new Explorer(await profile.newPage());
  await stranger.page.goto(link);
  await stranger.settled();
  await expect(async () => {
    const isBroken = await walk.isBroken();
    const [linked, own] = await Promise.all([screenOf(stranger, isBroken), screenOf(walk.app, isBroken)]);
    expect(linked, "the link's screen").toEqual(own);
  }).toPass({ timeout: 30_000 });
  await profile.close();
}

async function expectReachable(app: Explorer, marker: string): Promise<void> {
  await new Drafts(app).open(marker);
  await expect(async () => {
    const sources = [];
    for (const tab of await app.page.getByRole("group", { name: "Files" }).locator("[aria-pressed]").all()) {
      await tab.click();
      sources.push(await app.source.innerText());
    }
    expect(sources.join("\n")).toContain(marker);
  }).toPass({ timeout: 20_000 });
}

test("after any action the screen is that of its link, and no typed text is lost", async ({ app, browser, server }) => {
  test.setTimeout(60_000 + STEPS * 15_000);
  const walk = new Walk(app, SEED);
  const actions: string[] = [];
  await app.visit(server.url);
  try {
    while (actions.length < STEPS) {
      actions.push(`${actions.length + 1}. ${await walk.step()}`);
      await app.settled();
      await expectSameAsLink(walk, browser);
    }
    const later = await app.inNewTab(server.url);
    await app.page.close();
    for (const marker of walk.markers) await test.step(`find ${marker}`, () => expectReachable(later, marker));
  } catch (failure) {
    console.log(`With SEED=${SEED} STEPS=${STEPS}, the walk failed after:\n${actions.join("\n")}`);
    throw failure;
  }
});
