// CodeMirror, behind the few calls that the app needs. Places cross this boundary as compilers
// count them: a line from 1, and a column from 1 in UTF-8 bytes.

import { defaultKeymap, history, historyKeymap, indentLess, indentMore, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import { type Band, bands, setBands } from "./bands.ts";
import { marks, mentions, setMarks, setMentions } from "./marks.ts";
import { type Pointed, setSigns, type Sign, signs } from "./signs.ts";
import { syntax } from "./syntax.ts";
import { theme } from "./theme.ts";

/** A text longer than this is reported after a pause in typing, since each report copies it. */
const LONG_TEXT = 500_000;
const PAUSE_MS = 300;

/** The kind of event of a change that the app has made. */
const REVISION = "revision";

/** `Mention` in page/src/state/loops.rs. */
interface Mention {
  line: number;
  column: number;
  length: number;
}

/** `Problem` in core/src/view/problem.rs. */
interface Problem {
  severity: "note" | "warning" | "error";
  message: string;
  line: number;
  /** 0 stands for the whole line. */
  column: number;
  /** In bytes; 0 stands for the word or the sign at that place. */
  length: number;
}

/** The room above a line that is scrolled to the top, in pixels. */
const START_MARGIN = 40;

/** An editor that the user is not in scrolls only itself. On a phone the page around it scrolls too. */
const scrollingInPlace = EditorView.scrollHandler.of((view, { head }, { y, yMargin }) => {
  if (view.dom.matches(":focus-within")) return false;
  const above = y === "start" ? yMargin : view.scrollDOM.clientHeight / 2;
  view.scrollDOM.scrollTo({ top: view.lineBlockAt(head).top - above, left: 0 });
  return true;
});

/** Left to itself, Chromium carries the selection's look over in a style that the policy forbids. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export class Editor {
  private readonly view: EditorView;
  private readonly language = new Compartment();
  private syntax: Extension = [];
  /** The user has clicked or typed here since the focus came. Until then, Tab moves the focus on. */
  private tabIndents = false;
  /** No line has been revealed since the text was replaced. */
  private isNew = true;
  private unreported: ReturnType<typeof setTimeout> | undefined;
  /** The states that have been left for another file's, by the name of their own. */
  private readonly left = new Map<string, EditorState>();
  private readonly listening = new AbortController();

  /** `edited` also hears what was pasted, if anything was. Without it, nothing is editable. */
  constructor(
    parent: HTMLElement,
    private readonly label: string,
    private readonly pointed: Pointed,
    private readonly edited?: (text: string, pasted?: string) => void,
  ) {
    // In a shadow root CodeMirror needs no <style> element, which the security policy forbids.
    const root = parent.attachShadow({ mode: "open" });
    this.view = new EditorView({ root, parent: root, state: this.stateOf("") });
    const { signal } = this.listening;
    addEventListener("beforeunload", () => this.flush(), { signal, capture: true });
    parent.addEventListener("pointerdown", () => (this.tabIndents = true));
    parent.addEventListener("focusout", () => {
      // Turning to another window is not leaving the editor.
      if (document.hasFocus()) this.tabIndents = false;
      this.flush();
    });
  }

  /** Shows another text. With `fresh`, it starts at the top; otherwise it keeps its scroll. */
  setText(text: string, fresh: boolean): void {
    const { scrollTop, scrollLeft } = this.view.scrollDOM;
    clearTimeout(this.unreported);
    this.unreported = undefined;
    this.view.setState(this.stateOf(text));
    this.isNew = true;
    this.view.scrollDOM.scrollTo(fresh ? {} : { top: scrollTop, left: scrollLeft });
    if (fresh) this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  /** Leaves a file for another's text. A file that comes back as it was keeps its caret and undo. */
  turnTo(leaving: string, text: string): void {
    const doc = Text.of(text.split(/\r?\n/));
    const [name, known] = [...this.left].find(([, state]) => state.doc.eq(doc)) ?? [];
    if (name) this.left.delete(name);
    this.left.set(leaving, this.view.state);
    // A file that is only renamed, as when pasted IR changes its language, keeps them too.
    if (!known && doc.eq(this.view.state.doc)) return;
    if (!known) return this.setText(text, true);
    this.view.setState(known);
    this.view.dispatch({ scrollIntoView: true });
  }

  /** Changes the text as one step of the undo history. The app knows of it, so it is not reported. */
  revise(text: string): void {
    const [before, after] = [this.view.state.doc.toString(), text.replaceAll("\r\n", "\n")];
    if (before === after) return;
    const shorter = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < shorter && before[head] === after[head]) head++;
    while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) },
      userEvent: REVISION,
      annotations: isolateHistory.of("full"),
    });
  }

  setSigns(json: string): void {
    this.view.dispatch({ effects: setSigns.of(JSON.parse(json) as Sign[]) });
  }

  /** Underlines the expressions that an answer speaks of. */
  setMentions(json: string): void {
    const range = ({ line, column, length }: Mention) => ({ from: this.offset(line, column), to: this.offset(line, column + length) });
    this.view.dispatch({ effects: setMentions.of((JSON.parse(json) as Mention[]).map(range)) });
  }

  /** Colours lines by the source line that they come from. With `numbered`, the margin names that. */
  setBands(json: string, numbered: boolean): void {
    this.view.dispatch({ effects: setBands.of({ bands: JSON.parse(json) as Band[], numbered }) });
  }

  setLanguage(language: string): void {
    const invitation = language === "markdown" ? "# The lesson's title" : "Type code, paste IR, or drop a file.";
    this.syntax = [syntax(language), this.edited ? placeholder(invitation) : []];
    this.view.dispatch({ effects: this.language.reconfigure(this.syntax) });
  }

  setProblems(json: string): void {
    const diagnostics = (JSON.parse(json) as Problem[]).map((problem) => this.underline(problem));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /** Lights lines, and shows the first of them unless the user is at work here. */
  setMarks(chosen: Uint32Array, echoes: Uint32Array): void {
    // Even an update that changes nothing makes the browser lay out the page.
    if (chosen.length + echoes.length + this.view.state.field(marks).lines.size === 0) return;
    this.view.dispatch({ effects: setMarks.of({ chosen: [...chosen], echoes: [...echoes] }) });
    if (chosen[0] !== undefined && !this.view.hasFocus) this.reveal(chosen[0]);
  }

  /** Scrolls to a line, unless it can be seen already. */
  reveal(line: number): void {
    // A new text has only guesses for its heights. Asking by height has them measured first.
    if (this.isNew) this.view.lineBlockAtHeight(0);
    this.isNew = false;
    const at = this.offset(line, 1);
    const { top, bottom } = this.view.lineBlockAt(at);
    const { scrollTop, clientHeight } = this.view.scrollDOM;
    if (top >= scrollTop && bottom + 10 <= scrollTop + clientHeight) return;
    this.view.dispatch({ effects: EditorView.scrollIntoView(at, { y: "center" }) });
  }

  /** Scrolls the line on which something starts to the top, unless the user is in the editor. */
  revealStart(line: number): void {
    if (this.view.hasFocus) return;
    const { top } = this.view.lineBlockAt(this.offset(line, 1));
    const { scrollTop, clientHeight } = this.view.scrollDOM;
    if (top >= scrollTop && top <= scrollTop + clientHeight / 2) return;
    this.view.dispatch({ effects: EditorView.scrollIntoView(this.offset(line, 1), { y: "start", yMargin: START_MARGIN }) });
  }

  /** Puts the caret at a place. */
  goTo(line: number, column: number): void {
    this.view.dispatch({ selection: { anchor: this.offset(line, column) }, scrollIntoView: true });
    this.view.focus();
  }

  destroy(): void {
    this.listening.abort();
    this.view.destroy();
  }

  private stateOf(text: string): EditorState {
    const editing = [
      history(),
      indentOnInput(),
      typingOverSelection,
      keymap.of(historyKeymap),
      keymap.of([
        { key: "Tab", run: (view) => this.tabIndents && indentMore(view) },
        { key: "Shift-Tab", run: (view) => this.tabIndents && indentLess(view) },
      ]),
    ];
    return EditorState.create({
      doc: Text.of(text.split(/\r?\n/)),
      extensions: [
        this.edited ? editing : EditorState.readOnly.of(true),
        this.language.of(this.syntax),
        [signs(this.pointed), lineNumbers(), bracketMatching(), search({ top: true }), marks, mentions, theme, bands],
        scrollingInPlace,
        keymap.of([...defaultKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": this.label, tabindex: "0" }),
        EditorView.updateListener.of((update) => this.updated(update)),
        // A dropped file is opened by the page, not inserted here.
        EditorView.domEventHandlers({ drop: (event) => !!event.dataTransfer?.files.length }),
      ],
    });
  }

  private updated({ docChanged, transactions, state, changes }: ViewUpdate): void {
    const by = (event: string) => transactions.some((each) => each.isUserEvent(event));
    if (by(REVISION)) return;
    if (docChanged) {
      this.tabIndents = true;
      let pasted: string | undefined;
      if (by("input.paste")) changes.iterChanges((...change) => (pasted = change[4].toString()));
      clearTimeout(this.unreported);
      this.unreported = setTimeout(() => this.flush(), PAUSE_MS);
      if (pasted || state.doc.length < LONG_TEXT) this.flush(pasted);
    } else if (by(state.selection.main.empty ? "select" : "select.search") && this.unreported === undefined) {
      const { from } = state.selection.main;
      const line = state.doc.lineAt(from);
      const before = new TextEncoder().encode(line.text.slice(0, from - line.from));
      this.pointed(line.number, before.length + 1);
    }
  }

  private flush(pasted?: string): void {
    if (this.unreported === undefined) return;
    clearTimeout(this.unreported);
    this.unreported = undefined;
    this.edited?.(this.view.state.doc.toString(), pasted);
  }

  private offset(line: number, column: number): number {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    return from + new TextEncoder().encodeInto(text, new Uint8Array(Math.max(column - 1, 0))).read;
  }

  private underline({ severity, message, line, column, length }: Problem): Diagnostic {
    const from = this.offset(line, column);
    const about = { message, severity: severity === "note" ? ("info" as const) : severity };
    if (length) return { from, to: this.offset(line, column + length), ...about };
    const { text, from: start } = this.view.state.doc.lineAt(from);
    if (column === 0) {
      const indent = Math.max(text.search(/\S/), 0);
      return { from: start + indent, to: start + text.trimEnd().length, ...about };
    }
    const token = /^(?:[%@!#]?[\p{L}\p{N}_]+|\S)/u.exec(text.slice(from - start))?.[0] ?? "";
    return { from, to: from + token.length, ...about };
  }
}
