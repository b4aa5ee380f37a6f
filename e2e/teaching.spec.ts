// Lessons with no server, progress, and a teacher's own lesson.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expectAccessible } from "./support/accessibility.ts";
import { expect, Server, test } from "./support/index.ts";
import { Lesson, predict, row } from "./support/lesson.ts";

const read = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");

/** The sample in the manual. */
const OWN = /````markdown\n(.*?)````/s.exec(read("docs/reference/lessons.md"))?.[1] ?? "";

test("the static build shows every step, and every solution is right", async ({ app, staticSite }) => {
  test.setTimeout(600_000);
  const lesson = new Lesson(app);
  const index: { title: string; question_ids: { step: number }[] }[] = JSON.parse(read("static/lessons/index.json"));
  await app.page.goto(`${staticSite}#lesson=lessons/01-driver`);
  for (const [place, { title, question_ids }] of index.entries()) {
    await expect(lesson.panel.getByRole("heading", { level: 2 })).toHaveText(title);
    let shown = 0;
    for (const { step } of question_ids) {
      for (; shown < step; shown++) await lesson.press("Next");
      await lesson.press("Show me");
      await lesson.check("Right");
    }
    if (place + 1 < index.length) await lesson.press("Next lesson");
  }
  await expect(app.page.getByText("Unverified outputs")).toBeHidden();
});

test("the static build has a lesson's fixes, estimates and registers", async ({ app, staticSite }) => {
  const lesson = new Lesson(app);
  await app.page.goto(`${staticSite}#lesson=lessons/19-vectorising`);
  await lesson.press("Step 4: Another order");
  await expect(app.inspector).toContainText(/reassociate.*4\.\d\d → 0\.5\d cycles an element/s);
  await lesson.open("18. Register allocation");
  await lesson.press("Step 5: Beside the real one");
  await expect(app.section("What LLVM chose")).toContainText("bx");
});

test("a prediction keeps the outcome off the screen until it is right", async ({ app, page, staticSite }) => {
  const lesson = new Lesson(app);
  await page.goto(`${staticSite}#lesson=lessons/20-gpu-memory`);
  await lesson.press("Step 4: How bad");
  await row("load float, ptr", 1)(app);
  await predict("16")(app);
  await lesson.check("Not yet");
  await page.reload();
  await expect(page.getByRole("textbox", { name: "Your prediction" })).toHaveValue("16");
  await expect(page.getByRole("region", { name: "Interpreter" })).toContainText("not shown yet");
  await expect(page.getByText("32-way")).toHaveCount(0);
  await expectAccessible(page);
  await predict("32")(app);
  await page.keyboard.press("Enter");
  await expect(lesson.verdict).toContainText(/^Right/);
  await expect(app.section("Findings")).toContainText("32-way");
});

test("progress and edits outlast a reload, and Back undoes a step", async ({ app, page, server }) => {
  const lesson = new Lesson(app);
  await app.visit(server.url);
  await lesson.open("6. Why this load stays");
  await lesson.check("No answer");
  await row("store")(app);
  await lesson.check("Right");
  await expectAccessible(page);
  await lesson.press("Next");
  await app.flags.fill("-O1 -g0");
  await lesson.settled();
  await page.reload();
  await expect(lesson.heading).toHaveText("A promise");
  await expect(app.flags).toHaveValue("-O1 -g0");
  await page.goBack();
  await expect(lesson.heading).toHaveText("A load in a loop");

  await lesson.panel.getByRole("button", { name: "Leave the lesson" }).click();
  await expect(lesson.panel).toBeHidden();
  const entry = await lesson.listed("6. Why this load stays");
  await expect(entry).toContainText("1 of 4");
  await expectAccessible(page);
  await entry.click();
  await expect(lesson.heading).toHaveText("A promise");
});

test("a dropped lesson is shared, and done on a phone", async ({ app, server, stranger }) => {
  await app.visit(server.url);
  await app.drop("loads.md", OWN);
  await new Lesson(app).settled();
  const link = await app.share();

  const lesson = new Lesson(stranger);
  await stranger.page.setViewportSize({ width: 390, height: 844 });
  await stranger.page.goto(link);
  await expect(lesson.heading).toHaveText("A load in a loop");
  await expect(stranger.notice).toBeHidden();
  await expect(stranger.source).toContainText("void scale");
  await lesson.settled();
  await expect(lesson.heading).toBeInViewport();
  await row("store")(stranger);
  await lesson.check("Right");
  await lesson.press("Next");
  await expect(lesson.heading).toHaveText("A promise");
  await expect(lesson.heading).toBeInViewport();
  expect(await stranger.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("a link and a saved page hold the outputs of every step", async ({ app, server, staticSite, stranger }) => {
  await app.visit(server.url);
  await app.open("loads.md", OWN);
  await new Lesson(app).settled();
  const link = await app.share("Self-contained link");
  const download = app.page.waitForEvent("download");
  await app.page.getByRole("button", { name: "Share" }).click();
  await app.page.getByRole("button", { name: "Save as one HTML file" }).click();
  const saved = join(server.folder, "lesson.html");
  await (await download).saveAs(saved);

  const lesson = new Lesson(stranger);
  for (const address of [staticSite + new URL(link).hash, pathToFileURL(saved).href]) {
    await stranger.page.goto(address);
    await lesson.press("Next");
    await lesson.check("Not yet");
    await lesson.press("Show me");
    await lesson.check("Right");
    await expect(stranger.page.getByText("Unverified outputs")).toBeVisible();
  }
});

test("a folder's lessons are served as they are edited", async ({ app }) => {
  const server = new Server();
  const file = join(server.folder, "loads.md");
  writeFileSync(file, OWN.replace("# Why this load stays", "# <b>Mine</b>"));
  await server.start("open", file);
  try {
    const lesson = new Lesson(app);
    await app.visit(server.entrance);
    await expect(lesson.panel.getByRole("heading", { level: 2 })).toHaveText("<b>Mine</b>");
    writeFileSync(file, OWN.replace("A load in a loop", "Edited"));
    await lesson.open(/^Why this load stays/);
    await expect(lesson.heading).toHaveText("Edited");
  } finally {
    await server.dispose();
  }
});

test("a faulty lesson is refused with its line, and the screen stays", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  await app.open("loads.md", OWN.replace("loop-writers", "writers"));
  await expect(app.notice).toContainText(/line 25: `writers` is none of the words/);
  await expect(app.source).toContainText("void scale");
});
