// `cutaway open` on a project: its loops, its files, its functions, and Apply.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Locator } from "@playwright/test";
import { expectAccessible } from "./support/accessibility.ts";
import { Server } from "./support/hosts.ts";
import { test as base, expect, type Explorer } from "./support/index.ts";

const FILES = {
  "a/util.c": '#include "fill.h"\nvoid ramp(int *p, int n) { fill(p, n); }\nint answer(void) { return STEP; }\n',
  "b/util.c": [
    "float total(const float *x, int rows, int n) {",
    "  float s = 0;",
    "  for (int r = 0; r < rows; r++)",
    "    for (int i = 0; i < n; i++)",
    "      s += x[r * n + i];",
    "  return s;",
    "}\n",
  ].join("\n"),
  "include/fill.h": "#define STEP 3\nstatic inline void fill(int *p, int n) {\n  for (int i = 0; i < n; i++) p[i] = i * STEP;\n}\n",
};

interface Project {
  server: Server;
  path(name: string): string;
}

const test = base.extend<{ project: Project }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  project: async ({}, use) => {
    const server = new Server();
    const path = (name: string) => join(server.folder, "sample", name);
    const entry = (file: string) => ({ directory: path("build"), file, command: `gcc -I../include -O2 -fipa-pta -c ${file}` });
    const database = JSON.stringify(["../a/util.c", "../b/util.c"].map(entry));
    for (const [name, text] of Object.entries({ ...FILES, "build/compile_commands.json": database })) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), text);
    }
    await use({ server: await server.start("open", path("")), path });
    await server.dispose();
  },
});

const rows = (app: Explorer): Locator => app.view.getByRole("grid", { name: "Loops of the project" }).locator("tbody tr");
const menu = (app: Explorer): Locator => app.page.getByRole("button", { name: "sample", exact: true });
const found = (app: Explorer): Locator => app.page.getByRole("listbox", { name: "Found" }).getByRole("option");

test("one click leads from the project to its hottest loop, and Apply and Undo write the file", async ({ app, page, project }) => {
  await app.visit(project.server.entrance);
  await expect(app.view).toContainText("Compiled 2 units.");
  await expect(app.view).toContainText("1 of 3 loops is vectorised.");
  await expect(page.getByText("Left out, since clang lacks them")).toContainText("-fipa-pta");
  await expect(rows(app).first()).toContainText("b/util.c:4");
  await rows(app).first().click();
  await expect(app.file("b/util.c")).toBeVisible();
  await expect(app.inspector).toContainText("its additions must keep their order");
  await expect(app.inspector).toContainText("Apply writes to b/util.c.");
  await expectAccessible(page);

  const onDisk = () => readFileSync(project.path("b/util.c"), "utf8");
  await app.inspector.getByRole("button", { name: "Apply" }).first().click();
  await expect.poll(onDisk).toContain("reassociate");
  await expect(app.view).toContainText("2 of 3 loops are vectorised.");
  await app.inspector.getByRole("button", { name: "Undo" }).click();
  await expect.poll(onDisk).toBe(FILES["b/util.c"]);

  // The user's own edits never reach the disk, not even together with a fix.
  await app.type(`// mine\n${FILES["b/util.c"]}`);
  await expect(app.inspector).toContainText("Apply changes only this page, since b/util.c differs on disk.");
  await app.settled();
  await app.inspector.getByRole("button", { name: "Apply" }).first().click();
  await expect(app.notice).toContainText("in this page only");
  expect(onDisk()).toBe(FILES["b/util.c"]);

  await rows(app).filter({ hasText: "include/fill.h:3" }).click();
  await expect(app.file("include/fill.h")).toHaveAttribute("aria-pressed", "true");
  await expect(app.inspector).toContainText("Each iteration of the vector loop");
});

test("the tree and the search open files and functions, which follow the disk and can be shared", async ({ app, page, project, stranger, staticSite }) => {
  await app.visit(project.server.entrance);
  await menu(app).click();
  await expect(found(app)).toHaveText(["▾ a/", "util.c", "▸ b/", "▸ include/"]);
  await expectAccessible(page);
  await found(app).filter({ hasText: "b/" }).click();
  await found(app).nth(3).click();
  await expect(app.source).toContainText("float total");

  await menu(app).click();
  await page.getByRole("combobox", { name: "Find a file or a function" }).fill("answ");
  await found(app).filter({ hasText: "a/util.c:3" }).click();
  await expect(app.picker).toHaveText("answer");
  await expect(app.view).toContainText("ret i32 3");
  writeFileSync(project.path("include/fill.h"), FILES["include/fill.h"].replace("STEP 3", "STEP 44"));
  await expect(app.view).toContainText("ret i32 44");

  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("list", { name: "Local files" }).getByRole("listitem")).toHaveText(["a/util.c", "include/fill.h"]);
  await page.keyboard.press("Escape");
  await stranger.visit(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(stranger.view).toContainText("ret i32 44");
  await expect(menu(stranger)).toHaveCount(0);

  await page.reload();
  await expect(app.picker).toHaveText("answer");
  await page.goBack();
  await page.goBack();
  await expect(app.source).toContainText("float total");
});
