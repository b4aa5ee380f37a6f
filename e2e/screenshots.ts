// `npm run screenshots`: takes the pictures in docs/images/, or those that are named.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { chromium as browsers, expect } from "@playwright/test";
import { chromium } from "../playwright.config.ts";
import { card } from "./support/driver.ts";
import { Explorer } from "./support/explorer.ts";
import { ROOT, Server } from "./support/hosts.ts";
import { Lesson, row } from "./support/lesson.ts";
import { Loops } from "./support/loops.ts";

const SCENES: Record<string, (app: Explorer) => Promise<void>> = {
  async graph(app) {
    await app.section("History").waitFor();
  },
  async loops(app) {
    const loops = new Loops(app);
    await app.example("Loops that are not vectorised");
    await loops.table.getByRole("row").filter({ hasText: "fixes" }).first().click();
    await loops.fixes.first().waitFor();
  },
  async driver(app) {
    await app.example("One kernel, two GPUs");
    await card(app.page, "12 backend").click();
    await app.inspector.getByText(".target sm_80").waitFor();
  },
  async compare(app) {
    await app.page.getByRole("button", { name: "Source", exact: true }).click();
    await app.tab("Compare").click();
    await app.page.getByRole("textbox", { name: "Compare with" }).fill("-O1 -fvectorize");
    await app.page.getByRole("button", { name: "Where they part" }).click();
    await app.view.getByText("after LoopVectorizePass").waitFor();
  },
  async run(app) {
    await app.example(/A bank conflict/);
    await app.section("Warp").waitFor();
  },
  async lesson(app) {
    const lesson = new Lesson(app);
    await lesson.open("6. Why this load stays");
    await lesson.press(/^Step 3/);
    await row("store i64 4")(app);
    await lesson.check("Not yet");
  },
  async error(app) {
    await app.page.emulateMedia({ colorScheme: "dark" });
    await app.example("Exceptions and destructors");
    await app.picker.getByText("parse_or").waitFor();
    await app.source.focus();
    await app.moveCaret("    return parse(text".length, 10);
    await app.section("Selected").waitFor();
    await app.page.getByRole("slider", { name: "Pass" }).waitFor();
    await app.page.keyboard.type(", 1");
    await app.page.getByText("Stale · does not compile").waitFor();
  },
};

const folder = join(ROOT, "docs/images");
mkdirSync(folder, { recursive: true });
const server = await new Server().start();
const browser = await browsers.launch({ executablePath: chromium(), args: ["--disable-lcd-text"] });
try {
  for (const [name, stage] of Object.entries(SCENES)) {
    if (process.argv.length > 2 && !process.argv.includes(name)) continue;
    const app = new Explorer(await browser.newPage({ viewport: { width: 1440, height: 780 } }));
    await app.visit(server.url);
    await stage(app);
    await expect(app.view).toHaveAttribute("aria-busy", "false");
    await app.page.mouse.move(0, 0);
    await app.page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
    await app.page.close();
  }
} finally {
  await browser.close();
  await server.dispose();
}
