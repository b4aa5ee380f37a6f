// A learner's work is kept, and a server that fails is named as the cause.

import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./support/index.ts";
import { Lesson, row } from "./support/lesson.ts";

/** A step that needs no compiler, and asks for the operation of this name. */
const askFor = (opcode: string) => `## Find the ${opcode}

\`\`\`llvm copy.ll
define void @copy(ptr %from, ptr %to) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}
\`\`\`

### Question

Select the ${opcode}.

\`\`\`cutaway
answer: op ${opcode}
\`\`\`
`;

const finding = (...opcodes: string[]) => `# Operations\n\nTell them apart.\n\n${opcodes.map(askFor).join("\n")}`;

/** Its solution needs a compile that its start does not. */
const IN_C = `# Shifts

What a multiplication becomes.

## Times three

\`\`\`c times.c
int times(int x) { return x * 3; }
\`\`\`

\`\`\`cutaway
flags: -O1
\`\`\`

### Question

Make it a shift.

\`\`\`cutaway
goal: some op shl # It shifts
\`\`\`

### Solution

A power of two is a shift.

\`\`\`cutaway
replace: "* 3" "* 4"
\`\`\`
`;

const ticked = (lesson: Lesson): Locator => lesson.panel.getByRole("button", { name: /, answered$/ });

test("answers from two tabs are both kept", async ({ app, staticSite }) => {
  const title = "7. Dependences across blocks";
  await app.visit(staticSite);
  const [first, second] = [new Lesson(app), new Lesson(await app.inNewTab(staticSite))];
  await first.open(title);
  await second.open(title);
  await second.press("Next");
  for (const lesson of [first, second]) {
    await lesson.press("Show me");
    await lesson.check("Right");
  }
  const third = new Lesson(await app.inNewTab(staticSite));
  await expect(await third.listed(title)).toContainText("2 of 6");
});

test("in a revised lesson, a tick stays with its question", async ({ app, staticSite }) => {
  const lesson = new Lesson(app);
  await app.visit(staticSite);
  await app.open("operations.md", finding("load", "store"));
  await expect(lesson.heading).toHaveText("Find the load");
  await row("load")(app);
  await lesson.check("Right");

  await app.open("operations.md", finding("ret", "store", "load"));
  await expect(lesson.panel.getByRole("button", { name: /^Step / })).toHaveCount(3);
  await expect(ticked(lesson)).toHaveAccessibleName("Step 3: Find the load, answered");
});

test("a step keeps its edit while another is shown", async ({ app, staticSite }) => {
  const lesson = new Lesson(app);
  await app.visit(staticSite);
  await app.open("operations.md", finding("load", "store"));
  await expect(lesson.heading).toHaveText("Find the load");
  await app.append("; my own note");
  await lesson.press("Next");
  await expect(lesson.heading).toHaveText("Find the store");
  await expect(app.source).not.toContainText("my own note");
  await lesson.press(/^Step 1/);
  await expect(app.source).toContainText("my own note");
  await lesson.press("Restart");
  await expect(app.source).not.toContainText("my own note");
});

test.describe("while the server fails", () => {
  const REASON = "the disk is full";
  const saying = (page: Page, words: string) => page.getByText(new RegExp(`${words}.*${REASON}`)).first();

  test.beforeEach(async ({ app, page, server }) => {
    await app.visit(server.url);
    await app.open("shifts.md", IN_C);
    await expect(app.picker).toHaveText("times");
    await new Lesson(app).settled();
    await page.route("**/api/v1/compile", (route) => route.fulfill({ status: 500, json: { error: REASON } }));
  });

  test("a lesson is not saved without its outputs", async ({ page }) => {
    const saved: string[] = [];
    page.on("download", (download) => saved.push(download.suggestedFilename()));
    await page.getByRole("button", { name: "Share" }).click();
    await page.getByRole("button", { name: "Save as one HTML file" }).click();
    await expect(saying(page, "not saved")).toBeVisible();
    expect(saved).toEqual([]);
  });

  test("a lesson's link is not made without its outputs", async ({ page }) => {
    await page.getByRole("button", { name: "Share" }).click();
    await expect(saying(page, "not made")).toBeVisible();
    await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue("");
  });

  test("Check says that nothing was checked, and does not blame the code", async ({ app }) => {
    const lesson = new Lesson(app);
    await app.type("int times(int x) { return x * 8; }");
    await lesson.press("Check");
    await expect(lesson.verdict).toContainText(new RegExp(`Nothing was checked.*${REASON}`));
    await expect(lesson.verdict).not.toContainText("does not compile");
  });
});
