// Memory dependences and their reasons, with no server.

import { Graph } from "./support/graph.ts";
import { expect, test } from "./support/index.ts";

const IR = `define void @f(ptr %k, ptr %o, ptr %f) {
entry:
  br label %loop
loop:
  %a = load i32, ptr %k, !tbaa !3
  store float 1.0, ptr %f, !tbaa !4
  %b = load i32, ptr %k, !tbaa !3
  store i32 0, ptr %o, !tbaa !3
  br label %loop
}
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
`;

test.beforeEach(async ({ app, staticSite }) => {
  await app.visit(staticSite);
  await new Graph(app).show(IR, "f");
});

test("a load shows both directions, the walk, and what keeps it in its loop", async ({ app }) => {
  const graph = new Graph(app);
  await graph.row("%b = load").click();
  await expect(app.section("Depends on")).toContainText(/Def\s*%a = load/);
  await expect(app.section("Depended on by")).toContainText("store i32 0");
  await expect(app.section("In its loop")).toContainText(/Stays.*Written by store i32 0/);
  await expect(graph.arrows).toHaveText(["def", "def"]);

  const story = app.section("Why");
  await expect(story).toContainText("float and int cannot alias");
  await story.getByRole("button", { name: "Next step" }).click();
  await expect(graph.scene.locator(".row.lit")).toContainText("store float");
  await story.getByRole("button", { name: "Next step" }).click();
  await expect(graph.scene.locator(".row.lit")).toContainText("%a = load");
});

test("two operations show their verdict, until its analysis is switched off", async ({ app }) => {
  const graph = new Graph(app);
  await graph.row("%b = load").click();
  await graph.row("store float").click({ modifiers: ["Shift"] });
  await expect(app.section("Alias")).toContainText(/No alias.*int and float cannot alias/);

  await app.section("Alias analyses").getByRole("button", { name: "types" }).click();
  await expect(app.section("Alias")).toContainText(/May alias.*both arguments/);
  await expect(app.section("Depends on")).toContainText(/Clobber\s*store float/);
  await expect(graph.arrows.filter({ hasText: "clobber" })).toBeVisible();
});

test("one switch shows every dependence", async ({ app }) => {
  const graph = new Graph(app);
  await expect(graph.arrows).toHaveCount(0);
  await graph.menu("All memory dependences");
  await expect(graph.arrows).toHaveCount(4);
});

test("opt's MemorySSA is shown beside the dependences, after an edit and in a link", async ({ app, page, server, staticSite, stranger }) => {
  await app.visit(server.url);
  await app.open("a.ll", "define i32 @f(ptr %p) {\n  store i32 1, ptr %p\n  store i32 2, ptr %p\n  %v = load i32, ptr %p\n  ret i32 %v\n}\n");
  await expect(app.picker).toHaveText("f");
  await page.getByRole("button", { name: "MemorySSA" }).click();
  const load = (of: typeof app) => of.view.locator(".row", { hasText: "%v = load" });
  await expect(load(app)).toHaveAttribute("data-tag", "Use(2)");
  await app.view.locator(".row", { hasText: "store i32 1" }).click();
  await app.settled();
  await app.inspector.getByRole("button", { name: "Erase", exact: true }).click();
  await expect(load(app)).toHaveAttribute("data-tag", "Use(1)");

  await stranger.visit(staticSite + new URL(await app.share("Self-contained link")).hash);
  await expect(load(stranger)).toHaveAttribute("data-tag", "Use(1)");
  await expect(stranger.section("MemorySSA")).toContainText("came with this workspace");
});
