// The Run view.

import type { Locator, Page } from "@playwright/test";
import { expectAccessible } from "./support/accessibility.ts";
import { expect, type Explorer, test } from "./support/index.ts";

const GREETER = `#include <stdio.h>
int main(int count, char **words) {
  char name[20];
  if (scanf("%19s", name) != 1) return 2;
  printf("%s, <b>%s</b>\\n", words[count - 1], name);
}
`;

const ending = (app: Explorer): Locator => app.view.getByRole("status");
const stream = (app: Explorer, name: string): Locator => app.view.getByRole("region", { name }).locator("pre");

/** The runs that a page asks for from now on. */
function watchRuns(page: Page): string[] {
  const runs: string[] = [];
  page.on("request", (request) => request.url().endsWith("/api/v1/run") && runs.push(request.url()));
  return runs;
}

test("a program runs when asked, and its link runs nothing", async ({ app, server, page, stranger, staticSite }) => {
  const runs = watchRuns(page);
  await app.visit(server.url);
  await expect(app.tab("Run")).toBeHidden();
  await app.type(GREETER);
  await app.tab("Run").click();
  await page.getByRole("textbox", { name: "Standard input" }).fill("Ada\n");
  await page.getByRole("textbox", { name: "Arguments" }).fill("'Good day'");
  await app.settled();
  expect(runs).toHaveLength(0);

  await page.keyboard.press("Enter");
  await expect(stream(app, "Standard output")).toHaveText("Good day, <b>Ada</b>");
  await expect(ending(app)).toContainText("Exit status 0");
  await expectAccessible(page);
  await app.flags.fill("-O2");
  await expect(ending(app).getByText("Stale")).toBeVisible();
  await app.settled();
  expect(runs).toHaveLength(1);

  const strangersRuns = watchRuns(stranger.page);
  await stranger.visit(await app.share());
  await expect(ending(stranger)).toContainText("Nothing runs until you press Run.");
  await expect(stranger.page.getByRole("textbox", { name: "Standard input" })).toHaveValue("Ada\n");
  expect(strangersRuns).toHaveLength(0);
  await stranger.visit(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(stranger.tab("Run")).toBeHidden();
});

test("a crash, a flood and a failed build each say what happened", async ({ app, server }) => {
  await app.visit(server.url);
  await app.command("Run the program");
  await expect(ending(app)).toContainText("There is no `main` function to run.");

  await app.type("#include <assert.h>\nint main(int count, char **words) { assert(count == 5); }\n");
  await app.command("Run the program");
  await expect(ending(app)).toContainText("SIGABRT");
  await expect(stream(app, "Standard error")).toContainText("count == 5");

  await app.type('#include <stdio.h>\nint main(void) { for (;;) puts("more"); }\n');
  await app.command("Run the program");
  await expect(ending(app)).toContainText("It reached the output limit");
  await expect(app.view.getByText("Only the start is shown")).toBeVisible();
});
