// IR that is pasted, opened or dropped, with no server.

import { expect, test } from "./support/index.ts";

const TWO = `define void @first(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define i32 @_Z6secondPi(ptr %q) {
  %v = load i32, ptr %q
  ret i32 %v
}
`;

test.beforeEach(async ({ app, staticSite }) => {
  await app.page.goto(staticSite);
  await expect(app.source).toContainText("void scale");
});

test("pasted IR is known for what it is", async ({ app }) => {
  await app.paste(TWO);
  await expect(app.language).toHaveValue("llvm");
  await expect(app.picker).toHaveText("first");
  await app.source.getByText("load").click();
  await expect(app.picker).toHaveText("second(int*)");
  await expect(app.section("Selected")).toContainText("%v = load i32, ptr %q");
  await app.tab("IR").click();
  await expect(app.irText.locator(".cm-chosen")).toContainText("%v = load");
  await app.page.reload();
  await expect(app.irText.locator(".cm-chosen")).toContainText("%v = load");
});
