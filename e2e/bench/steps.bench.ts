// How quickly a step of a timeline is drawn. $LUA may name the folder of Lua's sources.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, type Explorer, test } from "../support/index.ts";
import { median, processorTime, report, timeKey } from "./figures.ts";

const LUA = process.env.LUA;

/** The time of each step from the start that changes what is in sight. */
async function timeSteps(app: Explorer, files: string[], flags: string, name: string): Promise<number[]> {
  await app.page.locator("input[type=file]").setInputFiles(files);
  await expect(app.picker).not.toContainText("scale");
  await app.flags.fill(flags);
  await app.chooseFunction(name);
  await expect(app.section("The optimiser said")).toBeVisible({ timeout: 120_000 });
  const slider = app.page.getByRole("slider", { name: "Pass" });
  await slider.press("Home");
  await expect(app.section("Pass")).toBeVisible();
  const times = [];
  const steps = Number(await slider.getAttribute("aria-valuemax"));
  for (let step = 0; step < steps; step++) times.push(await timeKey(app, "ArrowRight"));
  return times.filter((time) => time > 0);
}

const spread = (times: number[]) => `median of ${times.length}; the slowest took ${Math.max(...times).toFixed(0)} ms`;

test("stepping through a sum of a std::vector", async ({ app, server }) => {
  await app.visit(server.url);
  const times = await timeSteps(app, [join(import.meta.dirname, "sum.cpp")], "-O3", "sum");
  // Without the animation, whose frames would count too.
  await app.page.emulateMedia({ reducedMotion: "reduce" });
  const work = [];
  const back = () => app.page.keyboard.press("ArrowLeft").then(() => app.page.waitForTimeout(400));
  for (let round = 0; round < 15; round++) work.push(await processorTime(app.page, back));
  const aside = `${spread(times)}; ${median(work).toFixed(0)} ms on the processor`;
  report("A step of a timeline", median(times), 16, " ms", aside);
});

if (LUA) {
  test("stepping through luaV_execute", async ({ app, server }) => {
    await app.visit(server.url);
    const names = ["lvm.c", ...readdirSync(LUA).filter((name) => name.endsWith(".h"))];
    const times = await timeSteps(app, names.map((name) => join(LUA, name)), "-O2", "luaV_execute");
    report("A step of the timeline of `luaV_execute`", median(times), 50, " ms", spread(times));
  });
}
