// A lesson as a learner sees it, and the things that a learner does to answer.

import { expect, type Locator } from "@playwright/test";
import { card as driverCard } from "./driver.ts";
import type { Explorer } from "./explorer.ts";
import { Graph } from "./graph.ts";

export class Lesson {
  readonly app: Explorer;
  readonly panel: Locator;
  readonly heading: Locator;
  readonly verdict: Locator;

  constructor(app: Explorer) {
    this.app = app;
    this.panel = app.page.getByRole("region", { name: "Lesson", exact: true });
    this.heading = this.panel.getByRole("heading", { level: 3 });
    this.verdict = this.panel.getByRole("status");
  }

  /** Its entry in the list of lessons, which this opens. */
  async listed(title: string | RegExp): Promise<Locator> {
    await this.app.page.getByRole("button", { name: "Lessons", exact: true }).click();
    return this.app.dialog.getByRole("button", { name: title });
  }

  async open(title: string | RegExp): Promise<void> {
    await (await this.listed(title)).click();
    await this.settled();
  }

  async press(name: string | RegExp): Promise<void> {
    await this.panel.getByRole("button", { name, exact: true }).click();
    await this.settled();
  }

  async check(outcome: string): Promise<void> {
    await this.press("Check");
    await expect(this.verdict).toContainText(new RegExp(`^${outcome}`));
  }

  async settled(): Promise<void> {
    await expect(this.panel.locator(".pages")).toHaveAttribute("aria-busy", "false");
    await expect(this.app.view).toHaveAttribute("aria-busy", "false");
  }
}

/** One way to answer. */
export type Move = (app: Explorer) => Promise<void>;

export const card = (words: string, nth = 0): Move => (app) => driverCard(app.page, `\\d+ ${words}`).nth(nth).click();

export const row = (text: string, nth = 0): Move => (app) => new Graph(app).row(text).nth(nth).click();

export const block = (name: string | RegExp): Move => (app) =>
  new Graph(app).titles.filter({ has: app.page.getByText(name, { exact: true }) }).getByText(name).first().click();

export const flags = (text: string): Move => (app) => app.flags.fill(text);

/** Replaces a piece of the source. */
export const edit = (old: string, text: string): Move => async (app) => {
  const source = (await app.source.locator(".cm-line").allTextContents()).join("\n");
  expect(source).toContain(old);
  await app.type(source.replace(old, text));
};

/** Goes to the next run of a pass on the timeline. */
export const pass = (name: string): Move => async (app) => {
  const field = app.page.getByRole("textbox", { name: "Find a pass" });
  await field.fill(name);
  await field.press("Enter");
  await expect(app.section("Pass")).toContainText(name);
};

/** Types a prediction. */
export const predict = (text: string): Move => (app) => app.page.getByRole("textbox", { name: "Your prediction" }).fill(text);

/** Clicks some of a prediction's choices. */
export const pick = (...names: string[]): Move => async (app) => {
  const choices = app.page.getByRole("group", { name: "Choices" });
  for (const name of names) await choices.getByRole("button", { name, exact: true }).click();
};
