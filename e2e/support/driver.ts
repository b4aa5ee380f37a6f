// The parts of the Driver view.

import type { Locator, Page } from "@playwright/test";

/** The titles of the lanes, from left to right. */
export function lanes(page: Page): Locator {
  return page.getByRole("application", { name: "Driver graph" }).getByRole("heading");
}

/** The action or job whose card starts with these words. */
export function card(page: Page, words: string): Locator {
  const graph = page.getByRole("application", { name: "Driver graph" });
  return graph.getByRole("button", { name: new RegExp(`^${words}`) });
}
