// The app as a user sees it.

import { pathToFileURL } from "node:url";
import { expect, type Locator, type Page } from "@playwright/test";

/** Also outside the test runner, whose settings scripts do not get. */
const PATIENTLY = { timeout: 30_000 };

export class Explorer {
  readonly page: Page;
  readonly source: Locator;
  readonly irText: Locator;
  readonly assemblyText: Locator;
  readonly flags: Locator;
  readonly language: Locator;
  readonly view: Locator;
  readonly inspector: Locator;
  readonly problems: Locator;
  readonly picker: Locator;
  readonly notice: Locator;
  readonly dialog: Locator;
  readonly timeline: Locator;
  readonly editBar: Locator;

  constructor(page: Page) {
    this.page = page;
    this.source = page.getByRole("textbox", { name: "Source text" });
    this.irText = page.getByRole("textbox", { name: "IR text" });
    this.assemblyText = page.getByRole("textbox", { name: "Assembly text" });
    this.flags = page.getByRole("textbox", { name: "Flags" });
    this.language = page.getByRole("combobox", { name: "Language" });
    this.view = page.getByRole("tabpanel");
    this.inspector = page.getByRole("region", { name: "Inspector" });
    this.problems = page.getByRole("region", { name: "Source", exact: true }).getByRole("region", { name: "Problems" });
    this.picker = page.getByTitle("Choose a function");
    this.notice = page.locator(".notice");
    this.dialog = page.getByRole("dialog");
    this.timeline = page.getByRole("slider", { name: "Pass" });
    this.editBar = page.getByRole("group", { name: "Edits" });
  }

  /** Goes to an address, and waits for a function to be on screen. */
  async visit(url: string): Promise<void> {
    await this.page.goto(url);
    await expect(this.inspector.getByRole("heading").first()).toBeVisible(PATIENTLY);
    await this.settled();
  }

  /** Waits until everything on screen is final. */
  async settled(): Promise<void> {
    // After a step of a timeline, the page waits on a timer of 10 ms before it says that it is busy.
    await this.page.evaluate(() => new Promise((done) => setTimeout(done, 10)));
    await expect(this.view).toHaveAttribute("aria-busy", "false", PATIENTLY);
  }

  /** Makes the worker's next request one that never ends. */
  async hangWorker(): Promise<void> {
    await this.page.workers().at(-1)!.evaluate(() => {
      onmessage = () => {
        for (;;);
      };
    });
  }

  async inNewTab(url: string): Promise<Explorer> {
    const other = new Explorer(await this.page.context().newPage());
    await other.visit(url);
    return other;
  }

  tab(name: string): Locator {
    return this.page.getByRole("tab", { name, exact: true });
  }

  /** A section of the inspector. */
  section(name: string): Locator {
    return this.inspector.getByRole("region", { name, exact: true });
  }

  /** Adds a tab to the source pane, and types its text. */
  async addFile(name: string, text: string): Promise<void> {
    await this.page.getByRole("button", { name: "Add a file" }).click();
    await this.page.getByRole("textbox", { name: "File name" }).fill(name);
    await this.page.keyboard.press("Enter");
    await expect(this.file(name)).toHaveAttribute("aria-pressed", "true");
    await this.type(text);
  }

  file(name: string): Locator {
    return this.page.getByRole("group", { name: "Files" }).getByRole("button", { name, exact: true });
  }

  async example(title: string | RegExp): Promise<void> {
    await this.startExample(title);
    await this.settled();
  }

  /** Picks an example, and does not wait for it. */
  async startExample(title: string | RegExp): Promise<void> {
    await this.page.getByRole("button", { name: "Examples" }).click();
    await this.dialog.getByRole("button", { name: title }).click();
  }

  /** Runs the first command that the palette finds for some words. */
  async command(words: string): Promise<void> {
    await this.page.keyboard.press("ControlOrMeta+k");
    await this.dialog.getByRole("combobox").fill(words);
    await this.page.keyboard.press("Enter");
    await expect(this.page.getByRole("dialog", { name: "Commands" })).toBeHidden();
  }

  async chooseFunction(words: string): Promise<void> {
    await this.picker.click();
    await this.page.getByRole("combobox", { name: "Find a function" }).fill(words);
    await this.page.keyboard.press("Enter");
  }

  /** Moves the source's caret from the start of the text, by keys. */
  async moveCaret(right: number, down = 0): Promise<void> {
    const keys = [...Array(down).fill("ArrowDown"), ...Array(right).fill("ArrowRight")];
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Replaces the source, as typing would. */
  async type(text: string): Promise<void> {
    await this.source.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Types at the end of the source. */
  async append(text: string): Promise<void> {
    await this.source.press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
  }

  /** Replaces the source from the clipboard. */
  async paste(text: string): Promise<void> {
    await this.source.press("ControlOrMeta+a");
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.source.press("ControlOrMeta+v");
    await this.settled();
  }

  /** Opens a file with the Open… button. */
  async open(name: string, content: string | Uint8Array): Promise<void> {
    await this.openAll({ [name]: content });
  }

  /** Opens files together, by their names. */
  async openAll(contents: Record<string, string | Uint8Array>): Promise<void> {
    const files = Object.entries(contents).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) }));
    const chooser = this.page.waitForEvent("filechooser");
    await this.page.getByRole("button", { name: "Open…" }).click();
    await (await chooser).setFiles(files);
    await this.settled();
  }

  /** Drops a file on the editor. */
  async drop(name: string, content: string | Uint8Array): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      ({ name, base64 }) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
        return transfer;
      },
      { name, base64: Buffer.from(content).toString("base64") },
    );
    await this.source.dispatchEvent("drop", { dataTransfer });
    await this.settled();
  }

  /** Makes a link with the Share menu: the usual one, or the one that `way` names. */
  async share(way?: string): Promise<string> {
    await this.page.getByRole("button", { name: "Share" }).click();
    if (way) await this.page.getByRole("button", { name: way }).click();
    const field = this.page.getByRole("textbox", { name: "Link" });
    await expect(field).not.toHaveValue("");
    const link = await field.inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  /** Saves the page as one HTML file, and gives that file's address. */
  async saveAsPage(path: string): Promise<string> {
    await this.page.getByRole("button", { name: "Share" }).click();
    const download = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: "Save as one HTML file" }).click();
    await (await download).saveAs(path);
    await this.page.keyboard.press("Escape");
    return pathToFileURL(path).href;
  }
}
