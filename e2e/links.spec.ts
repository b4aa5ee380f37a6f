// Links, embeds and saved pages, and `cutaway open`.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync, inflateSync } from "node:zlib";
import { ROOT } from "./support/hosts.ts";
import { expect, Server, test } from "./support/index.ts";
import { TWO } from "./support/samples.ts";

const LOAD = "load i32, ptr %k";

const fragment = (workspace: unknown) =>
  `#w=${deflateSync(JSON.stringify(workspace)).toString("base64url")}`;
const workspaceOf = (link: string) =>
  JSON.parse(inflateSync(Buffer.from(link.split("#w=")[1]!, "base64url")).toString());

test("a self-contained link opens with no server", async ({ app, stranger, server, staticSite }) => {
  await app.visit(server.url);
  await app.flags.fill("-O1 -DSHARED");
  const { hash } = new URL(await app.share("Self-contained link"));
  await stranger.visit(staticSite + hash);
  await expect(stranger.flags).toHaveValue("-O1 -DSHARED");
  await expect(stranger.section("Selected")).toContainText(LOAD);
  await expect(stranger.page.getByText("Unverified outputs")).toBeVisible();
});

test("outputs from elsewhere are marked until recompiled", async ({ app, page, server, stranger }) => {
  await stranger.visit(server.url);
  const workspace = workspaceOf(await stranger.share("Self-contained link"));
  const ir = workspace.compilation.outputs.find(({ name }: { name: string }) => name === "ir");
  ir.text = ir.text.replace("mul nsw", "xor    ");
  workspace.compilation.compiler = { id: "clang-3", name: "clang 3", version: "3" };
  workspace.input.compiler = "clang-3";
  const stored = await page.request.post(`${server.url}api/v1/links`, { data: workspace });

  for (const link of [fragment(workspace), `z/${(await stored.json()).id}`]) {
    await app.visit(server.url + link);
    await expect(app.view).toContainText("xor");
    await expect(app.notice).toContainText("not made by this server");
    await app.notice.getByRole("button", { name: /^Recompile with clang/ }).click();
    await expect(app.view).not.toContainText("xor");
    await expect(app.notice).toBeHidden();
    await expect(app.section("Selected")).toContainText(LOAD);
  }
});

test("a link outlives its compiler, and offers to recompile with a present one", async ({ app, stranger }) => {
  const server = new Server();
  const config = join(server.folder, "config.toml");
  const clang = execFileSync("sh", ["-c", "command -v clang"], { encoding: "utf8" }).trim();
  writeFileSync(config, `[[compilers]]\nfamily = "clang"\nid = "retired"\npath = ${JSON.stringify(clang)}\n`);
  try {
    await stranger.visit((await server.start("serve", "--config", config)).url);
    await stranger.page.getByRole("combobox", { name: "Compiler" }).selectOption("retired");
    const link = await stranger.share();
    await expect(stranger.page.getByRole("slider", { name: "Pass" })).not.toHaveAttribute("aria-valuemax", "0");
    await server.stop();
    await server.start();

    await app.visit(link);
    const compiler = app.page.getByRole("combobox", { name: "Compiler" });
    await expect(compiler).toHaveValue("retired");
    await expect(app.section("Selected")).toContainText(LOAD);
    await expect(app.notice).toContainText("which this server no longer has");
    await expect(app.page.getByText("Unverified outputs")).toBeHidden();
    await app.notice.getByRole("button", { name: /^Recompile with clang/ }).click();
    await expect(compiler).toHaveValue(/^clang/);
    await expect(app.notice).toBeHidden();
    await expect(app.section("Selected")).toContainText(LOAD);
  } finally {
    await server.dispose();
  }
});

// `cargo xtask test` installs the package in that folder.
test("a link that cexpl makes opens, and so does a client state", async ({ app, server }) => {
  const source = "int square(int n) { return n * n; }\n";
  const file = join(server.folder, "square.c");
  writeFileSync(file, source);
  const env = { ...process.env, PYTHONPATH: join(ROOT, "target/tmp/python"), NO_PROXY: "*" };
  const command = ["-m", "cexpl", "-H", server.url.slice(0, -1), "--cflags=-O2", "--link", file];
  const link = /URL: (\S+)/.exec(execFileSync("python3", command, { env, encoding: "utf8" }))![1]!;
  const state = { sessions: [{ language: "c", source, compilers: [{ options: "-O2" }] }] };
  for (const address of [link, `${server.url}clientstate/${Buffer.from(JSON.stringify(state)).toString("base64url")}`]) {
    await app.visit(address);
    await expect(app.source).toContainText("int square");
    await expect(app.flags).toHaveValue("-O2");
    await expect(app.view).toContainText("mul nsw i32 %n, %n");
    await expect(app.notice).toBeHidden();
  }
});

test("a link that cannot be opened says why, and the draft stays", async ({ app, server }) => {
  await app.visit(server.url);
  await app.paste(TWO);
  await expect(app.picker).toHaveText("first");
  const cutShort = new URL(await app.share("Self-contained link")).hash.slice(0, -9);
  for (const [link, reason] of [
    [cutShort, "damaged"],
    [fragment({ version: 99 }), "newer Cutaway"],
    ["z/aaaaaaaaaaaa", "not opened"],
    [cutShort, "damaged"],
  ] as const) {
    await app.visit(server.url + link);
    await expect(app.notice).toContainText(reason);
    await expect(app.source).toContainText("@first");
  }
});

test("looking at a link leaves the draft, and editing leaves the link", async ({ app, server }) => {
  await app.visit(server.url);
  const link = await app.share();
  await app.paste(TWO);
  await expect(app.picker).toHaveText("first");
  await app.visit(link);
  await expect(app.picker).toHaveText("scale");
  await app.visit(server.url);
  await expect(app.picker).toHaveText("first");

  await app.visit(link);
  await app.type("int mine(void) { return 1; }");
  await expect(app.picker).toHaveText("mine");
  await expect(app.page).toHaveURL(server.url);
  await app.page.goBack();
  await expect(app.page).toHaveURL(link);
  await expect(app.picker).toHaveText("scale");
});

test("an embed can be explored, and not changed", async ({ app, page, server, staticSite }) => {
  await app.visit(server.url);
  const html = await app.share("Embed");
  await page.goto(`${staticSite}icon.svg/`);
  await page.setContent(html);
  const frame = page.frameLocator("iframe");
  const source = frame.getByRole("textbox", { name: "Source text" });
  await expect(frame.getByRole("region", { name: "Selected" })).toContainText(LOAD);
  await source.getByText("for").click();
  await expect(source.locator(".cm-chosen")).toContainText("for (");
  await page.keyboard.type("zzz");
  await expect(source).not.toContainText("zzz");
  await expect(frame.getByRole("button", { name: "Share" })).toHaveCount(0);
  await expect(frame.getByRole("link", { name: "Open in Cutaway" })).toHaveAttribute("href", /z\/\w+$/);
});

test("a saved page works offline", async ({ app, page, server, stranger }, { outputDir }) => {
  await app.visit(server.url);
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.insertText("// </script><!-- é");
  await page.getByRole("button", { name: "Share" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as one HTML file" }).click();
  const file = join(outputDir, (await download).suggestedFilename());
  await (await download).saveAs(file);

  await stranger.page.context().setOffline(true);
  await stranger.visit(pathToFileURL(file).href);
  await expect(stranger.source).toContainText("// </script><!-- é");
  await expect(stranger.section("Selected")).toContainText(LOAD);
  await expect(stranger.section("Selected")).toContainText("Reads a value from memory");
  await stranger.source.getByText("for").click();
  await expect(stranger.source.locator(".cm-chosen")).toContainText("for (");
  await stranger.open("two.ll", TWO);
  await expect(stranger.picker).toHaveText("first");
});

test("`cutaway open` follows its file, and Back has the page's edits", async ({ app, page }) => {
  const server = new Server();
  const file = join(server.folder, "mine.c");
  writeFileSync(join(server.folder, "mine.h"), "#define ANSWER 42\n");
  writeFileSync(file, '#include "mine.h"\nint before(void) { return ANSWER; }\n');
  try {
    await app.visit((await server.start("open", file, "--", "-O2")).entrance);
    await expect(app.flags).toHaveValue(/^-O2/);
    await expect(app.view).toContainText("ret i32 42");
    await app.type("int edited(void) { return 0; }");
    await expect(app.picker).toHaveText("edited");

    writeFileSync(file, "int after(void) { return 7; }\n");
    await expect(app.picker).toHaveText("after");
    await expect(app.source).toContainText("int after");
    await page.goBack();
    await expect(app.source).toContainText("int edited");
  } finally {
    await server.dispose();
  }
});
