// The optimiser's remarks, as signs in an editor's margin.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { EditorView, gutter, GutterMarker } from "@codemirror/view";

/** `Marker` in core/src/view/session/passes/remarks.rs. */
export interface Remark {
  line: number;
  column: number;
  tone: keyof typeof SIGNS;
  text: string;
}

const SIGNS = { Bad: "!", Good: "✓", Plain: "i" };

export const setRemarks = StateEffect.define<Remark[]>();

class Sign extends GutterMarker {
  constructor(readonly remark: Remark) {
    super();
  }

  override toDOM(): Node {
    const { tone, text } = this.remark;
    const look = { className: `cm-remark cm-remark-${tone}`, title: text, textContent: SIGNS[tone] };
    return Object.assign(document.createElement("span"), look);
  }
}

const signs = StateField.define({
  create: () => RangeSet.of<Sign>([]),
  update(shown, { effects, changes, state: { doc } }) {
    const wanted = effects.find((effect) => effect.is(setRemarks))?.value as Remark[] | undefined;
    const present = wanted?.filter(({ line }) => line >= 1 && line <= doc.lines);
    const placed = present?.map((remark) => new Sign(remark).range(doc.line(remark.line).from));
    return placed ? RangeSet.of(placed, true) : shown.map(changes);
  },
});

/** The signs lie over the padding of the line numbers, so that no text moves when they come. */
const look = EditorView.theme({
  ".cm-remarks, .cm-remarks .cm-gutterElement": { width: "0", overflow: "visible" },
  ".cm-remark": {
    position: "relative",
    display: "inline-block",
    width: "12px",
    marginLeft: "2px",
    borderRadius: "3px",
    font: "700 10px/14px var(--sans)",
    textAlign: "center",
    cursor: "pointer",
  },
  ".cm-remark-Bad": { background: "var(--bad-soft)", color: "var(--bad)" },
  ".cm-remark-Good": { background: "var(--good-soft)", color: "var(--good)" },
  ".cm-remark-Plain": { background: "var(--hover)" },
});

/** A click on a sign points at the place of its first remark, and tells the inspector to show it. */
export function remarks(pointed: (line: number, column: number) => void): Extension {
  const click = ({ state }: EditorView, { from }: { from: number }): boolean => {
    const { number } = state.doc.lineAt(from);
    state.field(signs).between(from, from, (_from, _to, { remark }) => pointed(number, remark.column));
    dispatchEvent(new Event("cutaway-remark"));
    return true;
  };
  const markers = ({ state }: EditorView) => state.field(signs);
  return [signs, look, gutter({ class: "cm-remarks", markers, domEventHandlers: { click } })];
}
