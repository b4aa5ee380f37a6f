// CodeMirror is a seventh of the app, and the first picture does not need it. Until it arrives,
// an editor shows its text plainly and keeps what it is told.

import type { Editor } from "./editor.ts";
import { runScript } from "./late-script.ts";

/** editor.js leaves its class here. */
const arrived = globalThis as { cutawayEditor?: typeof Editor };
const waiting: (() => void)[] = [];

/** Fetches CodeMirror, once, and gives every editor its real form. */
export async function fetchEditor(): Promise<void> {
  if (await runScript("editor.js")) waiting.splice(0).forEach((start) => start());
}

type Calls = Pick<Editor, keyof Editor>;

export class LateEditor implements Calls {
  private real: Editor | undefined;
  private readonly told: ((editor: Editor) => void)[] = [];
  private readonly plain = document.createElement("pre");

  constructor(...parts: ConstructorParameters<typeof Editor>) {
    const start = () => {
      if (!arrived.cutawayEditor) return;
      const real = (this.real = new arrived.cutawayEditor(...parts));
      this.plain.remove();
      this.told.splice(0).forEach((call) => call(real));
    };
    this.plain.className = "plain-source";
    parts[0].append(this.plain);
    if (arrived.cutawayEditor) start();
    else waiting.push(start);
  }

  private tell(call: (editor: Editor) => void): void {
    if (this.real) call(this.real);
    else this.told.push(call);
  }

  setText(text: string, fresh: boolean): void {
    if (!this.real) this.plain.textContent = text.split("\n", 100).join("\n");
    this.tell((editor) => editor.setText(text, fresh));
  }

  turnTo(leaving: string, text: string): void {
    if (this.real) this.real.turnTo(leaving, text);
    else this.setText(text, true);
  }

  revise(text: string): void {
    if (this.real) this.real.revise(text);
    else this.setText(text, false);
  }

  setSigns(json: string): void {
    this.tell((editor) => editor.setSigns(json));
  }

  setMentions(json: string): void {
    this.tell((editor) => editor.setMentions(json));
  }

  setBands(json: string, numbered: boolean): void {
    this.tell((editor) => editor.setBands(json, numbered));
  }

  setLanguage(language: string): void {
    this.tell((editor) => editor.setLanguage(language));
  }

  setProblems(json: string): void {
    this.tell((editor) => editor.setProblems(json));
  }

  setMarks(chosen: Uint32Array, echoes: Uint32Array): void {
    // These are views of the wasm's memory, which hold only during the call.
    const copies = [chosen.slice(), echoes.slice()] as const;
    this.tell((editor) => editor.setMarks(...copies));
  }

  reveal(line: number): void {
    this.tell((editor) => editor.reveal(line));
  }

  revealStart(line: number): void {
    this.tell((editor) => editor.revealStart(line));
  }

  goTo(line: number, column: number): void {
    this.tell((editor) => editor.goTo(line, column));
  }

  destroy(): void {
    this.tell((editor) => editor.destroy());
  }
}
