// The Loops view, and the answers and fixes in the inspector, as a user sees them.

import type { Locator } from "@playwright/test";
import type { Explorer } from "./explorer.ts";

export class Loops {
  readonly app: Explorer;
  readonly table: Locator;
  readonly headline: Locator;
  readonly selected: Locator;
  /** The card of each fix that is offered. */
  readonly fixes: Locator;

  constructor(app: Explorer) {
    this.app = app;
    this.table = app.view.getByRole("grid", { name: "Loops" });
    this.headline = app.view.locator(".headline");
    this.selected = this.table.getByRole("row", { selected: true });
    this.fixes = app.inspector.locator(".fix");
  }

  /** Opens a file with these flags, and waits for its verdicts and fixes. */
  async show(name: string, source: string, flags: string): Promise<void> {
    await this.app.open(name, source);
    await this.app.flags.fill(flags);
    await this.app.tab("Loops").click();
    await this.app.settled();
  }

  /** By its function and its line, as `dot:8`. */
  row(name: string): Locator {
    return this.table.getByRole("row").filter({ has: this.app.page.getByRole("rowheader", { name, exact: true }) });
  }

  /** The signs of one kind in the source's margin. */
  signs(kind: "vectorized" | "fixable" | "loop" | "remarked"): Locator {
    return this.app.page.locator(`.cm-sign-${kind}`);
  }

  /** Unfolds the first fix whose card has these words, and presses one of its buttons. */
  async press(words: string | RegExp, button: "Apply" | "Compare"): Promise<void> {
    const card = this.fixes.filter({ hasText: words }).first();
    if ((await card.getAttribute("open")) === null) await card.locator("summary").click();
    await card.getByRole("button", { name: button }).click();
  }
}
