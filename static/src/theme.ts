// How the editors look. The colours are the page's tokens (static/styles/tokens.css).

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.standard(tags.variableName)], color: "var(--tok-opcode)" },
  { tag: tags.typeName, color: "var(--tok-type)" },
  { tag: tags.definition(tags.variableName), color: "var(--tok-global)" },
  { tag: tags.labelName, color: "var(--tok-label)", fontWeight: "700" },
  { tag: [tags.number, tags.atom], color: "var(--tok-constant)" },
  { tag: tags.string, color: "var(--tok-string)" },
  { tag: [tags.meta, tags.comment], color: "var(--tok-metadata)" },
]);

const raised = { background: "var(--bg)", color: "var(--text)", fontFamily: "var(--sans)" };
const control = { ...raised, border: "1px solid var(--line-strong)", borderRadius: "4px" };

const frame = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6", fontVariantLigatures: "none" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--bg)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "38px", padding: "0 4px 0 17px" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-chosen": { background: "var(--accent-soft)" },
  ".cm-gutterElement.cm-chosen": { boxShadow: "inset 2px 0 var(--accent)", color: "var(--text)" },
  ".cm-mention": { textDecoration: "underline dotted var(--accent) 2px", textUnderlineOffset: "3px" },
  ".cm-echo": { background: "var(--accent-faint)" },
  "&.cm-focused .cm-matchingBracket": { background: "none", outline: "1px solid var(--edge)" },
  ".cm-searchMatch": { background: "var(--unsure-soft)", outline: "1px solid var(--unsure)" },
  ".cm-panels": { ...raised, borderColor: "var(--line)" },
  ".cm-tooltip": { ...control, boxShadow: "var(--shadow)", overflow: "hidden" },
  ".cm-textfield, .cm-button": { ...control, fontSize: "inherit" },
});

export const theme: Extension = [frame, syntaxHighlighting(colours)];
