// The list of drafts.

import { expect, type Locator } from "@playwright/test";
import type { Explorer } from "./explorer.ts";

export class Drafts {
  readonly app: Explorer;
  readonly dialog: Locator;
  readonly items: Locator;

  constructor(app: Explorer) {
    this.app = app;
    this.dialog = app.page.getByRole("dialog", { name: "Drafts" });
    this.items = this.dialog.getByRole("listitem");
  }

  async show(): Promise<void> {
    await this.app.page.getByRole("button", { name: "Drafts", exact: true }).click();
    await expect(this.dialog).toBeVisible();
  }

  async search(words: string): Promise<void> {
    await this.dialog.getByRole("searchbox", { name: "Find a draft" }).fill(words);
  }

  /** Opens the first draft that the list finds for some words. */
  async open(words: string): Promise<void> {
    await this.show();
    await this.search(words);
    await this.items.getByRole("button").first().click();
    await expect(this.dialog).toBeHidden();
    await this.app.settled();
  }
}
