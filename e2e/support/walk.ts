// A user who does things at random. The same seed does the same things.

import { createHash } from "node:crypto";
import { expect, type Locator } from "@playwright/test";
import type { Explorer } from "./explorer.ts";
import { EXAMPLES } from "./samples.ts";
import { inputText } from "./screen.ts";

/** Gives what it did, or nothing if the screen has no place for it. */
type Action = (walk: Walk) => Promise<string | undefined>;

/** Whole texts, each with a word in it that no other has. */
const PROGRAMS = {
  c: (marker: string) => `// ${marker}
int total(int *sum, const int *x, int n) {
  for (int i = 0; i < n; i++)
    *sum += x[i];
  return *sum;
}

void order(int *a, int *b) {
  int first = *a;
  if (first > *b) {
    *a = *b;
    *b = first;
  }
}
`,
  llvm: (marker: string) => `; ${marker}
define i32 @choose(ptr %p, ptr %q, i1 %c) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  store i32 2, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 3, ptr %q
  br label %join
join:
  %a = load i32, ptr %slot
  %b = load i32, ptr %p
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @double(ptr %p) {
  %x = load i32, ptr %p
  %y = mul i32 %x, 2
  ret i32 %y
}
`,
};

type Language = keyof typeof PROGRAMS;

const FLAGS = {
  c: ["-O0", "-O1", "-Os", "-O1 -fno-strict-aliasing", "-O2 -fno-vectorize -fno-unroll-loops"],
  llvm: ["", "-passes=sroa", "-passes=sroa,instcombine,simplifycfg"],
};

const SMALL_EXAMPLES = EXAMPLES.filter(({ file }) => ["scale.c", "fields.c", "pick.ll", "irreducible.ll"].includes(file));

export class Walk {
  readonly app: Explorer;
  /** The words that have been typed, and not typed over. */
  readonly markers = new Set<string>();
  private readonly seed: string;
  private draws = 0;
  private deck: Action[] = [];

  constructor(app: Explorer, seed: string) {
    this.app = app;
    this.seed = seed;
  }

  /** Does one thing, and says what. Actions are dealt from a deck, so a short walk has most kinds. */
  async step(): Promise<string> {
    // A broken source leaves little to compare, so it does not stay for long.
    if ((await this.isBroken()) && this.below(2)) return typeOver(this);
    // Most actions end the way forward, so the deck alone would seldom take it.
    const forward = this.below(3) === 0 && (await travel("Forward")(this));
    if (forward) return forward;
    for (;;) {
      const untried = [...this.deck];
      while (untried.length) {
        const [action] = untried.splice(this.below(untried.length), 1);
        const done = await action!(this);
        if (done === undefined) continue;
        this.deck.splice(this.deck.indexOf(action!), 1);
        return done;
      }
      this.deck.push(...DECK);
    }
  }

  /** Whether the compiler has refused the source, so that any picture is of an earlier one. */
  async isBroken(): Promise<boolean> {
    const isCompiled = (await this.language()) === "c" || (await this.app.flags.inputValue()) !== "";
    return isCompiled && (await this.app.problems.locator(".badge.bad").count()) > 0;
  }

  async language(): Promise<Language> {
    return (await this.app.language.inputValue()) as Language;
  }

  below(limit: number): number {
    return createHash("sha256").update(`${this.seed} ${this.draws++}`).digest().readUInt32BE() % limit;
  }

  choose<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }

  /** All are equally long, so that none is a part of another. */
  newMarker(): string {
    const marker = `marker_${String(this.draws++).padStart(6, "0")}`;
    this.markers.add(marker);
    return marker;
  }

  /** Clicks one of some things, if any is shown. */
  async clickAny(kind: string, things: Locator): Promise<string | undefined> {
    const shown = things.filter({ visible: true });
    const count = await shown.count();
    if (!count) return undefined;
    const chosen = shown.nth(this.below(count));
    const text = await chosen.textContent();
    // An arrow's label may lie over a row, and then takes the click, as it would a user's.
    await chosen.click({ force: true });
    return `click the ${kind} "${text?.trim()}"`;
  }
}

const fileTabs = (app: Explorer) => app.page.getByRole("group", { name: "Files" }).locator("[aria-pressed]");

const showView: Action = (walk) => walk.clickAny("view", walk.app.page.getByRole("tab", { selected: false }));

const showGraph: Action = (walk) => walk.clickAny("view", walk.app.page.getByRole("tab", { name: "Graph", selected: false }));

const showLoops: Action = (walk) => walk.clickAny("view", walk.app.page.getByRole("tab", { name: "Loops", selected: false }));

const showFile: Action = (walk) => walk.clickAny("file", fileTabs(walk.app).and(walk.app.page.getByRole("button", { pressed: false })));

const selectInView: Action = (walk) => walk.clickAny("part", walk.app.view.locator(".scene :is(.row, .header), .step button, .loops tbody tr"));

const selectInSource: Action = (walk) => walk.clickAny("line", walk.app.source.locator(".cm-line", { hasText: /[=;]|store/ }));

const followLink: Action = (walk) => walk.clickAny("inspector's link", walk.app.inspector.locator("a.anchor"));

const flipSwitch: Action = (walk) => walk.clickAny("switch", walk.app.view.locator(".chip[aria-pressed]:enabled"));

const stepThrough: Action = async (walk) => {
  const menu = walk.app.view.getByRole("button", { name: "Step through" });
  if (!(await menu.isVisible())) return undefined;
  await menu.click();
  const chosen = await walk.clickAny("menu item", walk.app.view.locator(".menu-item").filter({ hasText: walk.choose([/interpret/i, /./]) }));
  if (!chosen) await walk.app.page.keyboard.press("Escape");
  await walk.app.settled();
  const key = walk.choose([".", ")"]);
  await walk.app.page.keyboard.press(key);
  return `${chosen ?? "close the menu"}, and press ${key}`;
};

const editGraph: Action = (walk) => walk.clickAny("edit", walk.app.section("What if").getByRole("button"));

const undoOrRedo: Action = (walk) => walk.clickAny("button", walk.app.editBar.getByRole("button", { disabled: false }));

const stepThroughPasses: Action = async (walk) => {
  if (!(await walk.app.timeline.isVisible())) return undefined;
  const key = walk.choose(["Home", "ArrowLeft", "ArrowLeft", "ArrowRight"]);
  await walk.app.timeline.press(key);
  return `press ${key} on the timeline`;
};

const chooseFunction: Action = async (walk) => {
  const { picker, page } = walk.app;
  if (!(await picker.isVisible())) return undefined;
  await picker.click();
  const functions = page.getByRole("listbox", { name: "Found" }).getByRole("option");
  await functions.first().waitFor();
  return walk.clickAny("function", functions);
};

const setFlags: Action = async (walk) => {
  const flags = walk.choose(FLAGS[await walk.language()]);
  await walk.app.flags.fill(flags);
  return `set the flags to "${flags}"`;
};

const compare: Action = async (walk) => {
  const field = walk.app.page.getByRole("textbox", { name: "Compare with" });
  await walk.app.tab("Compare").click();
  await walk.app.settled();
  if (!(await field.isVisible())) return 'click the view "Compare"';
  const flags = walk.choose(FLAGS[await walk.language()]);
  await field.fill(flags);
  return `compare with the flags "${flags}"`;
};

const typeComment: Action = async (walk) => {
  const comment = `${(await walk.language()) === "c" ? "//" : ";"} ${walk.newMarker()}`;
  await walk.app.source.press("ControlOrMeta+Home");
  await walk.app.page.keyboard.insertText(`${comment}\n`);
  return `type "${comment}" at the top`;
};

const typeFunction: Action = async (walk) => {
  const name = walk.newMarker();
  const inC = (await walk.language()) === "c";
  await walk.app.append(inC ? `\nint ${name}(int *p) { return *p + 1; }` : `\ndefine void @${name}() {\n  ret void\n}`);
  return `type the function ${name} at the end`;
};

const typeMistake: Action = async (walk) => {
  const word = walk.newMarker();
  await walk.app.append(`\n${word}`);
  return `type the stray word ${word} at the end`;
};

async function typeOver(walk: Walk): Promise<string> {
  const source = (await inputText(walk.app)).source.join("\n");
  for (const marker of walk.markers) if (source.includes(marker)) walk.markers.delete(marker);
  const marker = walk.newMarker();
  await walk.app.type(PROGRAMS[await walk.language()](marker));
  return `select all, and type a program with ${marker}`;
}

const pasteIr: Action = async (walk) => {
  if ((await fileTabs(walk.app).first().getAttribute("aria-pressed")) !== "true") return undefined;
  const marker = walk.newMarker();
  await walk.app.paste(PROGRAMS.llvm(marker));
  await expect(walk.app.language).toHaveValue("llvm");
  return `paste IR with ${marker} over the source`;
};

const openFile = (language: Language, name: string): Action => async (walk) => {
  const marker = walk.newMarker();
  await walk.app.open(name, PROGRAMS[language](marker));
  await expect(walk.app.source).toContainText(marker);
  return `open ${name}, with ${marker}`;
};

const addHeader: Action = async (walk) => {
  if ((await walk.language()) !== "c") return undefined;
  const marker = walk.newMarker();
  await walk.app.addFile(`h${marker.slice(-4)}.h`, `// ${marker}`);
  return `add a header with ${marker}`;
};

const openExample: Action = async (walk) => {
  const shown = await walk.app.page.title();
  const { title, file } = walk.choose(SMALL_EXAMPLES.filter(({ file }) => !shown.startsWith(file)));
  await walk.app.example(title);
  await expect(walk.app.file(file)).toBeVisible();
  return `open the example "${title}"`;
};

const travel = (way: "Back" | "Forward"): Action => async ({ app }) => {
  if (!(await app.page.evaluate(`navigation.canGo${way}`))) return undefined;
  await app.page[`go${way}`]();
  return way;
};

const twice = (...actions: Action[]) => [...actions, ...actions];

const DECK: Action[] = [
  ...twice(showView, showGraph, selectInView, stepThroughPasses, flipSwitch, editGraph, setFlags, travel("Back")),
  ...[showView, showLoops, showFile, selectInSource, followLink, undoOrRedo, chooseFunction, compare, travel("Forward")],
  ...[typeComment, typeFunction, typeMistake, typeOver, pasteIr, addHeader, openExample, stepThrough],
  ...[openFile("c", "mine.c"), openFile("llvm", "mine.ll")],
];
