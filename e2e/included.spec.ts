// A place in a file that the input lacks, such as a library's header.

import { expect, test } from "./support/index.ts";

const SOURCE = "#include <numeric>\nint first() { return 1; }\nfloat sum(float *x, int n) { return std::accumulate(x, x + n, 0.f); }\n";

test("a remark's place in a library's header opens it read-only, and a link keeps it", async ({ app, page, server, staticSite }) => {
  await app.visit(server.url);
  await app.open("sum.cpp", SOURCE);
  await expect(app.file("sum.cpp")).toBeVisible();
  await app.flags.fill("-O2");
  await app.settled();
  const said = app.section("The optimiser said");
  await said.getByRole("button", { name: /on this function/ }).click();
  await said.getByRole("combobox", { name: "Scope of remarks" }).selectOption({ label: "Whole file" });
  await said.getByRole("link", { name: /stl_numeric\.h:\d+/ }).first().click();
  await expect(page.getByRole("textbox", { name: "Included file" })).toContainText("__init");
  await expect(app.source).toBeHidden();

  const link = await app.share("Self-contained link");
  const reader = await app.inNewTab(staticSite + new URL(link).hash);
  await expect(reader.page.getByRole("textbox", { name: "Included file" })).toContainText("__init");

  await page.getByRole("button", { name: "Close stl_numeric.h" }).click();
  await expect(app.source).toContainText("std::accumulate");
});
