// How soon the verdicts and the fixes of a file are on screen, beside a plain compile of it.
// $LOOPS may name a C file, and $LOOPS_FLAGS its flags.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "../support/hosts.ts";
import { expect, type Explorer, test } from "../support/index.ts";
import { Loops } from "../support/loops.ts";
import { median, report } from "./figures.ts";

const FILE = process.env.LOOPS ?? join(ROOT, "static/examples/pixels.c");
const FLAGS = process.env.LOOPS_FLAGS ?? "-O3 -march=x86-64-v3";
const ROUNDS = 9;

function timePlainCompile(): number {
  const start = performance.now();
  execFileSync("clang", [...FLAGS.split(" "), "-c", FILE, "-o", "/dev/null"]);
  return performance.now() - start;
}

/**
 * The ms from Ctrl+Enter until the verdicts are painted, and until all fixes are. The flags are new
 * each time, so that no cache answers.
 */
async function timeRecompile(app: Explorer, round: number): Promise<{ verdicts: number; fixes: number }> {
  const watch = await app.page.evaluateHandle((flags) => {
    const field = document.querySelector<HTMLInputElement>(".flags input")!;
    field.value = flags;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    const start = performance.now();
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
    const painted = (selector: string) =>
      new Promise<number>((done) => {
        const look = () => (document.querySelector(selector) ? setTimeout(() => done(performance.now() - start)) : requestAnimationFrame(look));
        requestAnimationFrame(look);
      });
    const table = ".middle:not(.stale) .loops";
    return { times: Promise.all([painted(`${table} tbody tr`), painted(`${table}:not(:has(.trials.pending))`)]) };
  }, `${FLAGS} -DROUND=${round}`);
  const [verdicts, fixes] = await watch.evaluate(({ times }) => times);
  await app.settled();
  return { verdicts, fixes };
}

test("the verdicts and the fixes of a file's loops", async ({ app, server }) => {
  const loops = new Loops(app);
  await app.visit(server.url);
  await loops.show(basename(FILE), readFileSync(FILE, "utf8"), FLAGS);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push({ plain: timePlainCompile(), ...(await timeRecompile(app, round)) });
    await expect(app.view.locator(".trials").first()).toBeHidden();
  }
  const plain = median(rounds.map((it) => it.plain));
  console.log(`\n${basename(FILE)}: ${await loops.headline.innerText()} A plain compile takes ${plain.toFixed(0)} ms.`);
  for (const [what, limit] of [["verdicts", 2], ["fixes", 10]] as const) {
    const time = median(rounds.map((it) => it[what]));
    report(`All ${what} of a file on screen, beside a compile`, time / plain, limit, "×", `${time.toFixed(0)} ms; median of ${ROUNDS}`);
  }
});
