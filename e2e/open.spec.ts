// `cutaway open`: who may read the user's files, and what a link takes along.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Server } from "./support/hosts.ts";
import { expect, test } from "./support/index.ts";

const SOURCE = '#include "mine.h"\nint answer(void) { return ANSWER; }\n';

async function opened(): Promise<Server> {
  const server = new Server();
  writeFileSync(join(server.folder, "mine.h"), "#define ANSWER 42\n");
  writeFileSync(join(server.folder, "mine.c"), SOURCE);
  return server.start("open", join(server.folder, "mine.c"), "--", "-O2");
}

test("Share lists the local files first, and a link's code reads none until the user agrees", async ({ app, page }) => {
  const server = await opened();
  try {
    await app.visit(server.entrance);
    expect(page.url()).toBe(server.url);
    await expect(app.flags).toHaveValue("-O2");
    await expect(app.view).toContainText("ret i32 42");

    const stored: string[] = [];
    page.on("request", (request) => request.url().endsWith("/links") && stored.push(request.url()));
    await page.getByRole("button", { name: "Share" }).click();
    await expect(page.getByRole("list", { name: "Local files" }).getByRole("listitem")).toHaveText(["mine.c", "mine.h"]);
    expect(stored).toEqual([]);
    await page.keyboard.press("Escape");
    const link = await app.share("Short link");
    expect(link).not.toContain("token");

    const reader = await app.inNewTab(link);
    await reader.type(SOURCE.replace("ANSWER;", "ANSWER + 1;"));
    await expect(reader.problems).toContainText("'mine.h' file not found");
    await reader.page.reload();
    await reader.notice.getByRole("button", { name: "Allow" }).click();
    await expect(reader.view).toContainText("ret i32 43");

    await app.type(SOURCE.replace("ANSWER;", "ANSWER + 2;"));
    await expect(app.view).toContainText("ret i32 44");
    await page.reload();
    await app.flags.fill("-O1");
    await app.type(SOURCE.replace("ANSWER;", "ANSWER + 3;"));
    await expect(app.view).toContainText("ret i32 45");
  } finally {
    await server.dispose();
  }
});

test("the address without its secret shows nothing of the file", async ({ app }) => {
  const server = await opened();
  try {
    await app.visit(server.url);
    await expect(app.notice).toContainText("needs the secret");
    await expect(app.source).not.toContainText("answer");
  } finally {
    await server.dispose();
  }
});

test("a short link opens with a full stop or a slash after it, and no other address does", async ({ app, server }) => {
  await app.visit(server.url);
  await app.type("int first(void) { return 1; }");
  await expect(app.picker).toHaveText("first");
  const link = await app.share();
  await app.type("int draft(void) { return 2; }");
  await expect(app.picker).toHaveText("draft");
  for (const ending of [".", "/"]) await expect((await app.inNewTab(link + ending)).picker).toHaveText("first");
  for (const ending of [".html", "/more/yet"]) await expect((await app.inNewTab(link + ending)).notice).toContainText("no such link");
});
