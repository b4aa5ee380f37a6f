// How quickly a step of a million-step run is drawn, forward and back.

import { expect, test } from "../support/index.ts";
import { Run } from "../support/run.ts";
import { median, report, timeKey } from "./figures.ts";

/** Each iteration has ten steps, and reads and writes an array. */
const LOOP = `define i32 @mix(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %index = and i32 %i, 4095
  %at = getelementptr inbounds i32, ptr %p, i32 %index
  %v = load i32, ptr %at
  %t = add i32 %s, %v
  store i32 %t, ptr %at
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %t
}
`;

test("stepping through a run of a million steps", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  const run = new Run(app);
  await run.show(LOOP, "mix");
  await run.start();
  await run.give("%p", "i32[0..4096]");
  await run.give("%n", "100000");
  await expect(run.place).toHaveText("step 0 of 1000002");
  // With a load selected, each step also looks for the store that fed it.
  await run.row("%v = load").click();
  for (const [key, direction] of [[".", "forward"], [",", "back"]] as const) {
    const times = [];
    for (const step of [1_000, 333_333, 654_321, 999_900]) {
      await run.bar.getByRole("slider").fill(String(step));
      await expect(run.place).toContainText(`step ${step} `);
      await run.bar.focus();
      for (let press = 0; press < 6; press++) times.push(await timeKey(app, key));
      await expect(run.place).toContainText(`step ${step + (key === "." ? 6 : -6)} `);
    }
    const aside = `median of ${times.length}; the slowest took ${Math.max(...times).toFixed(0)} ms`;
    report(`From a key press to a step ${direction}`, median(times), 50, " ms", aside);
  }
});
