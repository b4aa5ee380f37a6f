// The Graph view as a user sees it.

import { expect, type Locator } from "@playwright/test";
import type { Explorer } from "./explorer.ts";

export class Graph {
  readonly app: Explorer;
  readonly scene: Locator;
  /** The headers of the blocks that are drawn with their text. */
  readonly titles: Locator;
  /** What is written on the blocks that are drawn as shapes. */
  readonly names: Locator;
  readonly ports: Locator;
  readonly selected: Locator;
  /** The labels of the dependence arrows. */
  readonly arrows: Locator;
  readonly minimap: Locator;

  constructor(app: Explorer) {
    this.app = app;
    this.scene = app.view.locator(".scene");
    this.titles = this.scene.locator(".header");
    this.names = this.scene.locator(".names text");
    this.ports = this.scene.locator(".ports text");
    this.selected = this.scene.locator(".node .selected");
    this.arrows = this.scene.locator(".pill");
    this.minimap = app.view.locator(".minimap");
  }

  /** Opens LLVM IR, and waits for the picture of its first function. */
  async show(ir: string, name: string): Promise<void> {
    await this.app.open("test.ll", ir);
    await expect(this.scene).toHaveAttribute("data-function", name);
  }

  /** The same for a large function, with nothing folded. */
  async showWhole(ir: string, name: string): Promise<void> {
    await this.show(ir, name);
    await this.menu("Fold large functions");
    await this.press("Escape");
    await expect(this.scene.locator(".header").first()).toBeVisible();
    await this.app.settled();
  }

  row(text: string): Locator {
    return this.scene.locator(".row", { hasText: text });
  }

  title(name: string): Locator {
    return this.titles.filter({ has: this.app.page.getByText(name, { exact: true }) });
  }

  /** The title of each frame with this name. A click on it folds the frame. */
  frame(name: string): Locator {
    return this.scene.locator(".frame > button", { hasText: name });
  }

  button(name: string | RegExp): Locator {
    return this.app.view.getByRole("button", { name, exact: true });
  }

  async menu(item: string): Promise<void> {
    await this.button("More").click();
    await this.app.view.getByText(item).click();
  }

  async picture(label: string): Promise<void> {
    await this.app.view.getByRole("combobox", { name: "Picture" }).selectOption({ label });
  }

  async search(query: string): Promise<void> {
    await this.app.view.getByRole("searchbox").fill(query);
    await this.press("Enter");
    await this.app.settled();
  }

  async clickPort(index: number): Promise<void> {
    await this.ports.nth(index).click({ force: true });
  }

  async press(...keys: string[]): Promise<void> {
    const { page } = this.app;
    for (const key of keys) {
      // A graph has the focus as soon as its view is shown, and takes no key until it is drawn.
      await expect(page.locator('.viewport:focus .scene[data-function=""]')).toHaveCount(0);
      await page.keyboard.press(key);
    }
  }
}

/** An LLVM function of about so many blocks, of six operations each: a row of conditional loops. */
export function ladder(blocks: number): string {
  const rungs = Math.ceil(blocks / 3);
  const rung = (_: unknown, n: number) => `head${n}:
  %at${n} = getelementptr inbounds i32, ptr %p, i64 ${n}
  %old${n} = load i32, ptr %at${n}, align 4
  %low${n} = and i32 %old${n}, 255
  %skip${n} = icmp eq i32 %low${n}, 0
  br i1 %skip${n}, label %join${n}, label %loop${n}
loop${n}:
  %i${n} = phi i32 [ 0, %head${n} ], [ %next${n}, %loop${n} ]
  %k${n} = load i32, ptr %q, align 4
  %sum${n} = add nsw i32 %k${n}, %i${n}
  store i32 %sum${n}, ptr %at${n}, align 4
  %next${n} = add nuw nsw i32 %i${n}, 1
  %more${n} = icmp ult i32 %next${n}, %low${n}
  br i1 %more${n}, label %loop${n}, label %join${n}
join${n}:
  %last${n} = phi i32 [ 0, %head${n} ], [ %sum${n}, %loop${n} ]
  %mixed${n} = xor i32 %last${n}, %old${n}
  %wide${n} = shl i32 %mixed${n}, 3
  store i32 %wide${n}, ptr %q, align 4
  %stop${n} = icmp slt i32 %wide${n}, 0
  br i1 %stop${n}, label %head${rungs}, label %head${n + 1}
`;
  const body = Array.from({ length: rungs }, rung).join("");
  return `define void @ladder(ptr %p, ptr %q) {\n${body}head${rungs}:\n  ret void\n}\n`;
}
