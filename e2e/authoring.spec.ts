// Writing a lesson in the app.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { expectAccessible } from "./support/accessibility.ts";
import { PROGRAM } from "./support/hosts.ts";
import { expect, type Explorer, test } from "./support/index.ts";
import { Lesson, pass, predict, row } from "./support/lesson.ts";
import { Run } from "./support/run.ts";

test.use({ actionTimeout: 20_000 });

const SOURCE = "int triangle(int n) {\n  int sum = 0;\n  while (n) sum += n--;\n  return sum;\n}\n";

class LessonEditor {
  readonly app: Explorer;
  readonly markdown: Locator;
  readonly preview: Locator;
  readonly errors: Locator;

  constructor(app: Explorer) {
    this.app = app;
    this.markdown = app.dialog.getByRole("textbox", { name: "The lesson's Markdown" });
    this.preview = app.dialog.getByRole("region", { name: "Preview" });
    this.errors = app.dialog.getByRole("list", { name: "Errors" });
  }

  async press(name: string): Promise<void> {
    await this.app.dialog.getByRole("button", { name, exact: true }).click();
  }

  async addView(heading: string): Promise<void> {
    await this.app.page.getByRole("region", { name: "Your lesson" }).getByRole("button", { name: "Add this view" }).click();
    await expect(this.preview.getByRole("heading", { name: heading })).toBeVisible();
  }

  async append(text: string): Promise<void> {
    await this.markdown.press("ControlOrMeta+End");
    await this.app.page.keyboard.insertText(text);
  }
}

test("a lesson is written from views, checked, tried and saved", async ({ app, page, server }) => {
  test.slow();
  const [editor, lesson] = [new LessonEditor(app), new Lesson(app)];
  await app.visit(server.url);
  await page.getByRole("button", { name: "Lessons", exact: true }).click();
  await editor.press("Write a lesson");
  await editor.append("# Triangles\n\nA sum, <b>twice</b>.\n");
  await expect(editor.errors).toContainText("Line 1: a lesson needs a step");
  await editor.press("Close");

  await app.open("triangle.c", SOURCE);
  await app.flags.fill("-O1");
  await app.settled();
  await pass("SROAPass")(app);
  await row("%add = add")(app);
  await editor.addView("Step 1");
  await expect(editor.preview).toContainText("A sum, <b>twice</b>.");
  await editor.press("Close");

  await new Run(app).start();
  await app.inspector.getByRole("textbox", { name: "%n" }).fill("4");
  await page.keyboard.press("Enter");
  await editor.addView("Step 2");
  await editor.append("\n```cutaway\nclaim: run count op phi is 4\n```\n\n### Question\n\nWhat does it *return*?\n\n```cutaway\npredict: run result\n```\n");
  await expect(editor.preview).toContainText("What does it return?");

  await page.reload();
  await page.getByRole("button", { name: "Edit the lesson" }).click();
  await editor.press("Check the lesson");
  await expect(editor.errors).toContainText(/Line \d+: this is untrue. It is `5`/);
  await expectAccessible(page);
  await editor.errors.getByRole("button").click();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("5");
  await editor.press("Check the lesson");
  await expect(app.dialog.getByRole("status")).toContainText("each claim is true");

  const download = page.waitForEvent("download");
  await editor.press("Save as Markdown");
  const file = join(server.folder, (await download).suggestedFilename());
  await (await download).saveAs(file);
  expect(readFileSync(file, "utf8")).toContain(
    "```c triangle.c\n" + SOURCE + '```\n\n```cutaway\nflags: -O1\nat: SROAPass\nselect: op add | with "%add ="\n```\n\n' +
      "## Step 2\n\n```cutaway\nset: interpreter.arguments 4\nset: interpreter.on on\nat: SROAPass\n",
  );
  expect(execFileSync(PROGRAM, ["lessons", "check", file], { encoding: "utf8" })).toContain("triangles.md: sound (steps: 2, claims: 1, questions: 1)");

  await editor.press("Try step 2");
  await expect(lesson.heading).toHaveText("Step 2");
  await predict("10")(app);
  await lesson.check("Right");
});

test("the static build edits a copy of a lesson, and every tab has the same draft", async ({ app, page, staticSite }) => {
  const editor = new LessonEditor(app);
  await app.visit(`${staticSite}#lesson=lessons/07-dependences`);
  const other = await app.inNewTab(staticSite);
  await app.command("Write a lesson");
  await editor.press("Start from the open lesson");
  await expect(editor.markdown).toContainText("# 7. Dependences across blocks");
  await editor.press("Check the lesson");
  await expect(app.dialog.getByRole("status")).toContainText("each claim is true");

  await new LessonEditor(other).addView("Step 7");
  await expect(editor.preview.getByRole("heading", { name: "Step 7" })).toBeAttached();
  await editor.markdown.press("ControlOrMeta+End");
  await expect(editor.preview.getByRole("heading", { name: "Step 7" })).toBeInViewport();
  await editor.press("Check the lesson");
  await expect(app.dialog.getByRole("status")).toContainText("a step needs a compiler, and this page has no server");

  await page.setViewportSize({ width: 390, height: 844 });
  await expect(editor.markdown).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
