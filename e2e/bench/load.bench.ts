// How long a first visit takes to show its graph, on a slow network and with an empty cache.

import type { Browser } from "@playwright/test";
import { fileHost } from "../support/hosts.ts";
import { test } from "../support/index.ts";
import { median, report } from "./figures.ts";
import { MEGABITS_PER_SECOND, ROUND_TRIP_MS, slowNetwork } from "./network.ts";

const VISITS = 5;
const BUDGET_MS = 1000;

/** Runs in the page. Notes when a frame with a row of the graph has been painted. */
function watchForGraph(): void {
  const note = () => (document.documentElement.dataset.painted = String(performance.now()));
  const watcher = new MutationObserver(() => {
    if (!document.querySelector(".scene .row")) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(note));
  });
  watcher.observe(document, { childList: true, subtree: true });
}

async function firstVisit(browser: Browser, url: string): Promise<{ ms: number; bytes: number }> {
  const [network, profile] = [await slowNetwork(url), await browser.newContext()];
  const page = await profile.newPage();
  await page.addInitScript(watchForGraph);
  await page.goto(network.url, { waitUntil: "commit" });
  const ms = Number(await page.locator("html[data-painted]").getAttribute("data-painted"));
  const bytes = network.bytesBefore((await page.evaluate(() => performance.timeOrigin)) + ms);
  await profile.close();
  network.close();
  return { ms, bytes };
}

async function measure(host: string, browser: Browser, url: string): Promise<void> {
  const visits = [];
  for (let round = 0; round < VISITS; round++) visits.push(await firstVisit(browser, url));
  const times = visits.map(({ ms }) => ms);
  const kilobytes = median(visits.map(({ bytes }) => bytes)) / 1000;
  const aside =
    `median of ${VISITS}, from ${Math.min(...times).toFixed(0)} to ${Math.max(...times).toFixed(0)} ms; ` +
    `${kilobytes.toFixed(0)} KB transferred at ${MEGABITS_PER_SECOND} Mbit/s, with a round trip of ${ROUND_TRIP_MS} ms`;
  report(`The first graph from ${host}`, median(times), BUDGET_MS, " ms", aside);
}

test("the first graph from a server", ({ browser, server }) => measure("a server", browser, server.url));

test("the first graph from the static site", async ({ browser }) => {
  const host = await fileHost({ compressed: true });
  await measure("the static site", browser, host.url);
  host.close();
});
