import { expect, test } from "./support/index.ts";

test.beforeEach(({ app, server }) => app.visit(server.url));

test("Rust opens on the user's function, and can show its MIR", async ({ app, page }) => {
  await app.open("a.rs", "pub fn longest(words: &[&str]) -> Option<usize> {\n  words.iter().map(|w| w.len()).max()\n}");
  await expect(app.picker).toContainText("example::longest");
  await app.flags.fill("--emit=mir");
  await expect(page.getByRole("textbox", { name: "Compiler's output" })).toContainText("fn longest(_1:");
  await app.flags.fill("-O");
  await expect(app.picker).toContainText("example::longest");
  await app.type('pub fn f() -> u8 { let _ = "é😀"; größe }');
  await expect(app.source.locator(".cm-lintRange-error")).toHaveText("größe");
});

test("opt's errors are underlined, those of its verifier too", async ({ app }) => {
  const underlined = app.source.locator(".cm-lintRange-error");
  await app.open("a.ll", "define i8 @f() {\n  ret i8 %gone\n}\n");
  await app.flags.fill("-passes=sroa");
  await expect(app.problems).toContainText("use of undefined value");
  await expect(underlined).toHaveText("%gone");
  await app.type("define i8 @f() {\n  %a = add i8 %a, 1\n  ret i8 %a\n}\n");
  await expect(app.problems).toContainText("Only PHI nodes may reference their own value");
  await expect(underlined).toHaveText("%a = add i8 %a, 1");
});
