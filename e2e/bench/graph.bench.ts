// How quickly the page draws. $SQLITE_IR names the large module, and $CUTAWAY the server.

import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { Graph, ladder } from "../support/graph.ts";
import { PROGRAM } from "../support/hosts.ts";
import { expect, Explorer, test } from "../support/index.ts";
import { MAIN, median, processorTime, report, tasksDuring } from "./figures.ts";

const SQLITE = process.env.SQLITE_IR ?? "";

/** The median time of a program, in ms. */
function peer(program: string, flags: string[], input = ""): number {
  const once = () => {
    const start = performance.now();
    execFileSync(program, flags, { input, stdio: ["pipe", "ignore", "ignore"] });
    return performance.now() - start;
  };
  return median([once(), once(), once()]);
}

/** The ms from the next `event` until a frame is painted with `text` in a row of the graph. */
async function stopwatch(page: Page, event: string, text: string): Promise<() => Promise<number>> {
  const handle = await page.evaluateHandle(
    ({ event, text }) => {
      let start = NaN;
      addEventListener(event, (it) => (start = it.timeStamp), { capture: true, once: true });
      const time = new Promise<number>((done, failed) => {
        const watcher = new MutationObserver(() => {
          if (!document.querySelector(".scene")?.textContent.includes(text)) return;
          watcher.disconnect();
          requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
        });
        watcher.observe(document.body, { childList: true, subtree: true });
        setTimeout(() => failed(new Error(`the graph never showed ${text}`)), 30_000);
      });
      return { time };
    },
    { event, text },
  );
  return () => handle.evaluate(({ time }) => time);
}

/** Drops a file from the disk, as a user would. */
async function drop(app: Explorer, path: string): Promise<void> {
  const input = await app.page.evaluateHandle(() =>
    Object.assign(document.createElement("input"), { type: "file" }),
  );
  await input.setInputFiles(path);
  const dataTransfer = await input.evaluateHandle(({ files }) => {
    const transfer = new DataTransfer();
    transfer.items.add(files![0]!);
    return transfer;
  });
  await app.source.dispatchEvent("drop", { dataTransfer });
}

test("an edit of 200 blocks", async ({ app, server }) => {
  const { page } = app;
  await app.visit(server.url);
  await new Graph(app).showWhole(ladder(200), "ladder");
  await app.source.getByText("%low0").first().click();
  await page.keyboard.press("End");
  const edit = async (round: number) => {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.waitForTimeout(150);
    const time = await stopwatch(page, "keydown", `%old0, 25${round % 5}`);
    const press = () => page.keyboard.press(`${round % 5}`).then(time);
    return round < 21 ? press() : processorTime(page, press);
  };
  const [times, work]: [number[], number[]] = [[], []];
  for (let round = 0; round < 24; round++) (round < 21 ? times : work).push(await edit(round));
  const llvm = peer("opt", ["-disable-output", "-passes=print<loops>"], ladder(200));
  const aside = `median of 21; ${median(work).toFixed(0)} ms on the processor; opt finds its loops in ${llvm.toFixed(0)} ms`;
  report("From a key press in 200 blocks to the new picture", median(times), 16, " ms", aside);
});

test("an edit of a small C file", async ({ app, server }) => {
  const { page } = app;
  const source = (factor: number) => `void scale(int *a, int n) {\n  for (int i = 0; i < n; i++) a[i] *=\n  ${factor}\n  ;\n}\n`;
  await app.visit(server.url);
  await app.open("small.c", source(1001));
  await app.flags.fill("-O1");
  await app.source.getByText("1001").click();
  await page.keyboard.press("End");
  const [times, bare]: [number[], number[]] = [[], []];
  // Each number is new, so that no cache answers.
  for (let factor = 1002; factor < 1010; factor++) {
    await page.keyboard.press("Shift+ArrowLeft");
    await app.settled();
    await page.waitForTimeout(500);
    bare.push(peer("clang", ["-O1", "-xc", "-S", "-emit-llvm", "-o", "-", "-"], source(factor)));
    const time = await stopwatch(page, "keydown", `${factor}`);
    times.push(await page.keyboard.press(`${factor % 10}`).then(time));
  }
  const aside = `median of ${times.length}; bare clang takes ${median(bare).toFixed(0)} ms`;
  report("From a key press in a small C file to the picture, less clang's time", median(times) - median(bare), 100, " ms", aside);
});

test("dropping SQLite", async ({ browser, server }) => {
  const svg = execFileSync(PROGRAM, ["graph", SQLITE]).toString();
  const firstRow = /xml:space="preserve">(?:<tspan[^>]*>)?([^<]+)/.exec(svg)![1]!;
  const times = [];
  for (let round = 0; round < 4; round++) {
    const app = new Explorer(await browser.newPage());
    await app.visit(server.url);
    await expect(new Graph(app).titles.first()).toBeVisible();
    const time = await stopwatch(app.page, "drop", firstRow);
    const load = () => drop(app, SQLITE).then(time);
    times.push(await (round < 3 ? load() : processorTime(app.page, load)));
    await app.page.close();
  }
  const work = times.pop()!;
  const llvm = peer("opt", ["-disable-output", "-disable-verify", SQLITE]);
  const aside = `median of 3; ${work.toFixed(0)} ms on the processor; opt reads it in ${llvm.toFixed(0)} ms`;
  report("From dropping SQLite to its first graph", median(times), 2000, " ms", aside);
});

test("panning sqlite3VdbeExec", async ({ app, server }) => {
  const [{ page }, graph] = [app, new Graph(app)];
  await app.visit(server.url);
  await drop(app, SQLITE);
  await expect(app.picker).toContainText("sqlite3");
  await app.chooseFunction("sqlite3VdbeExec");
  await expect(graph.scene).toHaveAttribute("data-function", "sqlite3VdbeExec");
  await graph.search("sw.bb");
  await page.waitForTimeout(3000);

  const { x, y, width, height } = (await app.view.boundingBox())!;
  const drag = async (dx: number, dy: number) => {
    await page.mouse.move(x + width / 2 - dx / 2, y + height / 2 - dy / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + dx / 2, y + height / 2 + dy / 2, { steps: 4 });
    await page.mouse.up();
  };
  const tasks = await tasksDuring(page, MAIN, async () => {
    // Out from reading size to the whole function, with a round trip at each scale.
    for (let zoom = 0; zoom < 8; zoom++) {
      for (const way of [-1, 1]) {
        await drag(0, 500 * way);
        await drag(500 * way, 0);
      }
      await graph.press("-", "-");
    }
  });
  const longest = (time: "dur" | "tdur") => Math.max(...tasks.map((it) => it[time] ?? 0)) / 1000;
  const aside = `of ${tasks.length} tasks at 8 scales; at most ${longest("tdur").toFixed(0)} ms on the processor`;
  report("The longest task while panning sqlite3VdbeExec", longest("dur"), 50, " ms", aside);
});
