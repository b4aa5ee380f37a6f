// How the benchmarks take, sum up and print their figures.

import { appendFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import type { Explorer } from "../support/index.ts";

/** Prints a figure beside its budget, and adds it to the table of `cargo xtask bench all`. */
export function report(what: string, figure: number, limit: number, unit: string, aside: string): void {
  const shown = figure.toFixed(figure < 10 ? 1 : 0);
  const line = `| ${what} | ${shown}${unit} | at most ${limit}${unit} | ${figure <= limit ? "met" : "MISSED"} |\n`;
  console.log(`\n${line}${aside}`);
  if (process.env.CUTAWAY_FIGURES) appendFileSync(process.env.CUTAWAY_FIGURES, line);
}

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;
}

/** The ms from a key until the last change that it makes to the graph has been painted. */
export async function timeKey(app: Explorer, key: string): Promise<number> {
  const watch = await app.page.evaluateHandle(() => {
    const times = { start: NaN, painted: NaN };
    addEventListener("keydown", (it) => (times.start = it.timeStamp), { capture: true, once: true });
    const note = () => requestAnimationFrame(() => setTimeout(() => (times.painted = performance.now())));
    const watcher = new MutationObserver(note);
    watcher.observe(document.querySelector(".scene")!, { childList: true, subtree: true, attributes: true });
    return { times, watcher };
  });
  await app.page.keyboard.press(key);
  await app.page.waitForTimeout(300);
  await expect(app.view).toHaveAttribute("aria-busy", "false");
  await app.page.waitForTimeout(100);
  return watch.evaluate(({ times, watcher }) => (watcher.disconnect(), times.painted - times.start));
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** On the clock, and on the processor, in microseconds. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

export const MAIN = /^CrRendererMain$/;
const MAIN_AND_WORKER = /^(CrRendererMain|DedicatedWorker thread)$/;

/** The tasks that some of the browser's threads run during `work`. */
export async function tasksDuring(page: Page, names: RegExp, work: () => Promise<void>): Promise<TraceEvent[]> {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  const events: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  const threads = events.filter((it) => it.name === "thread_name" && names.test(it.args?.name ?? ""));
  const counts = (it: TraceEvent) => threads.some(({ pid, tid }) => pid === it.pid && tid === it.tid);
  return events.filter((it) => it.name === "RunTask" && counts(it));
}

/** The ms of processor time that the page and its worker spend on `work`. Load changes it less. */
export async function processorTime(page: Page, work: () => Promise<unknown>): Promise<number> {
  const tasks = await tasksDuring(page, MAIN_AND_WORKER, async () => void (await work()));
  return tasks.reduce((sum, task) => sum + (task.tdur ?? 0), 0) / 1000;
}
