// Finds the sentence for an operation or a driver action, in the texts of static/glossary/.
//
// A text has headings, `# TITLE ADDRESS`, and under each the entries that the page at that address
// is the reference for: `NAME#ANCHOR: Sentence.` An entry may have several names. An anchor that is
// left out is the name, and `= OTHER` in place of a sentence borrows that of another entry.

export interface Entry {
  name: string;
  sentence: string;
  /** The reference's title, and the entry's address in it. */
  book: string;
  address: string;
}

/** After its results, if it has any, a line starts with the operation's name. */
const OPERATION = /^\s*(?:%[^=]*=\s*)?(?:(?:must|no)?tail\s+)?"?([\w.]+)(?![\w.:])/;
/** The first global in a call is what it calls. */
const INTRINSIC = /^[^@]*(@llvm\.[\w.]+)/;
/** What MLIR writes without its dialect. LLVM's `call` has a type before its `@`. */
const SHORT_FORMS: [RegExp, string][] = [
  [/^[^@]*\bcall\s+@/, "func.call"],
  [/^\s*return\b/, "func.return"],
  [/^\s*module\b/, "builtin.module"],
];

export class Glossary {
  readonly entries = new Map<string, Entry>();

  constructor(text: string) {
    let [book, page] = ["", ""];
    for (const line of text.split("\n")) {
      const [, title, address] = /^# (.*) (\S+)$/.exec(line) ?? [];
      if (title && address) [book, page] = [title, address];
      const [, names, sentence = ""] = /^([^#].*?): (.*)$/.exec(line) ?? [];
      for (const [name = "", anchor = name] of names?.split(" ").map((it) => it.split("#")) ?? []) {
        const borrowed = sentence.startsWith("= ") ? this.entries.get(sentence.slice(2)) : undefined;
        this.entries.set(name, { name, sentence: borrowed?.sentence ?? sentence, book, address: `${page}#${anchor}` });
      }
    }
  }

  /** The entry for a line of LLVM IR, MLIR or SPIR-V assembly, or for `action:NAME`. */
  find(line: string): Entry | undefined {
    if (line.startsWith("action:")) return this.entries.get(line);
    const name = SHORT_FORMS.find(([form]) => form.test(line))?.[1] ?? OPERATION.exec(line)?.[1];
    const callee = name === "call" || name === "invoke" ? INTRINSIC.exec(line)?.[1] : undefined;
    return this.intrinsic(callee ?? "") ?? this.entries.get(name ?? "");
  }

  /** An intrinsic's name goes on with the types that it is used at. */
  private intrinsic(name: string): Entry | undefined {
    if (!name.includes(".")) return undefined;
    return this.entries.get(name) ?? this.intrinsic(name.slice(0, name.lastIndexOf(".")));
  }
}
