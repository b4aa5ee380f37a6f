// The Graph view while it steps through a run of the interpreter.

import { expect, type Locator } from "@playwright/test";
import type { Explorer } from "./explorer.ts";
import { Graph } from "./graph.ts";

export class Run extends Graph {
  readonly bar: Locator;
  /** The words "step N of M". */
  readonly place: Locator;
  /** The row that the run is at. */
  readonly current: Locator;
  /** How often each edge has been taken. */
  readonly uses: Locator;
  readonly memory: Locator;

  constructor(app: Explorer) {
    super(app);
    this.bar = app.page.getByRole("region", { name: "Interpreter" });
    this.place = this.bar.locator(".transport-place");
    this.current = this.scene.locator(".row.current");
    this.uses = this.scene.locator(".uses text");
    this.memory = app.section("Memory of the run");
  }

  override button(name: string | RegExp): Locator {
    return super.button(name).or(this.bar.getByRole("button", { name, exact: true }));
  }

  async start(): Promise<void> {
    await this.button("Step through").click();
    await this.button(/^Interpret/).click();
    await expect(this.place).toContainText("step 0 of");
  }

  /** The field of a parameter's argument. */
  field(parameter: string): Locator {
    return this.app.section("Arguments").getByRole("textbox", { name: parameter, exact: true });
  }

  /** Gives a parameter its argument. */
  async give(parameter: string, text: string): Promise<void> {
    await this.field(parameter).fill(text);
    await this.press("Enter");
    await this.app.settled();
  }
}
