// IR that is pasted, opened or dropped, with no server.

import { expect, test } from "./support/index.ts";
import { largeModule, TWO } from "./support/samples.ts";

test.beforeEach(({ app, staticSite }) => app.visit(staticSite));

test("pasted IR is known for what it is, and its lines select", async ({ app }) => {
  await app.paste(TWO);
  await expect(app.language).toHaveValue("llvm");
  await expect(app.picker).toHaveText("first");
  await app.source.getByText("load").click();
  await expect(app.picker).toHaveText("second(int*)");
  await expect(app.section("Selected")).toContainText("%v = load i32, ptr %q");
  await app.tab("IR").click();
  await expect(app.irText.locator(".cm-chosen")).toContainText("%v = load");
});

test("IR pasted into the middle of C takes its place, and Back returns", async ({ app, page }) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), TWO);
  await app.source.getByText("for").click();
  await page.keyboard.press("ControlOrMeta+v");
  await expect(app.picker).toHaveText("first");
  await expect(app.source).not.toContainText("scale");
  await page.goBack();
  await expect(app.source).toContainText("void scale");
  await expect(app.source).not.toContainText("define");
});

test("IR can be pasted with no editor in focus", async ({ app, page }) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), TWO);
  await page.getByRole("heading", { name: "Cutaway" }).click();
  await page.keyboard.press("ControlOrMeta+v");
  await expect(app.picker).toHaveText("first");
});

test("a dropped file is known by its content, however it was saved", async ({ app }) => {
  await app.drop("dump.txt", `\ufeff; né\r\n${TWO.trimEnd().replaceAll("\n", "\r\n")}`);
  await expect(app.language).toHaveValue("llvm");
  await app.source.getByText("store").click();
  await expect(app.section("Selected")).toContainText("store i32 1");
  await expect(app.source.locator(".cm-chosen")).toContainText("store i32 1");
  await expect(app.problems).toBeHidden();
});

test("a file that is not UTF-8 is refused, and the text stays", async ({ app }) => {
  await app.open("wide.ll", Buffer.from(`\ufeff${TWO}`, "utf16le"));
  await expect(app.notice).toContainText("save it as UTF-8");
  await expect(app.source).toContainText("void scale");
});

test("a file in Latin-1 is refused with the line of its first such byte", async ({ app }) => {
  await app.open("a.spvasm", Buffer.from("OpCapability Shader\n; na\u00efve\n", "latin1"));
  await expect(app.notice).toContainText("line 2, column 5");
  await expect(app.notice).not.toContainText("UTF-16");
  await expect(app.source).toContainText("void scale");
});

test("IR that is pasted with line numbers is known, and the cause is named", async ({ app }) => {
  await app.paste("1\tfunc.func @f() {\n2\t  return\n3\t}\n");
  await expect(app.language).toHaveValue("mlir");
  await expect(app.problems).toContainText("line numbers");
});

test("coloured SPIR-V assembly in a fence is drawn", async ({ app }) => {
  const lines = [
    "%void = OpTypeVoid",
    "%type = OpTypeFunction %void",
    "%main = OpFunction %void None %type",
    "%entry = OpLabel",
    "OpReturn",
    "OpFunctionEnd",
  ];
  const coloured = lines.map((line) => `\x1b[32m${line}\x1b[0m`);
  await app.drop("answer.txt", ["```", ...coloured, "```"].join("\n"));
  await expect(app.language).toHaveValue("spirv");
  await expect(app.view).toContainText("OpReturn");
  await expect(app.problems).toBeHidden();
});

test("a fault in IR is underlined where it is", async ({ app }) => {
  await app.open("a.ll", 'define void @f() {\n  br i1 @"éé", label %gone, label %gone\n}\n');
  await expect(app.source.locator(".cm-lintRange-error").first()).toHaveText(/^%?gone$/);
  await expect(app.problems).toContainText("line 2");
});

test("markup in a name stays text", async ({ app, page }) => {
  await app.paste('define void @"<img src=x onerror=alert(1)>"() {\n  ret void\n}\n');
  await app.picker.click();
  await expect(page.getByRole("option", { name: "<img src=x onerror=alert(1)>" })).toBeVisible();
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a module of 19 MB opens, is searched, and survives a reload", async ({ app, page }) => {
  page.on("dialog", (leaving) => void leaving.accept());
  await app.open("large.ll", largeModule(17_500));
  await expect(app.picker).toHaveText("f0");
  await app.picker.click();
  await expect(page.getByText("200 of 17500")).toBeVisible();
  await page.keyboard.press("Escape");
  await app.chooseFunction("f17499");
  await app.tab("IR").click();
  await app.irText.getByText("ret i32 17499").or(app.irText.getByText("@f17499")).first().waitFor();

  await expect.poll(() => page.evaluate("cutawayHost.isDraftAtRisk()")).toBe(false);
  await page.reload();
  await expect(app.picker).toHaveText("f17499");
  await expect(app.irText).toContainText("@f17499");
});

test("with no compiler, an edit of C says so and keeps the picture", async ({ app, page }) => {
  await app.source.press("End");
  await page.keyboard.type(" ");
  await expect(page.getByText("C needs a Cutaway server")).toBeVisible();
  await expect(page.getByText("Stale")).toBeVisible();
  await expect(app.view).toContainText("load");
});
