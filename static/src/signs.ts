// The signs in an editor's margin: loops' verdicts, fixes, and the optimiser's remarks.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { EditorView, gutter, GutterMarker } from "@codemirror/view";

/** `Sign` in core/src/view/advice/signs.rs. */
export interface Sign {
  line: number;
  column: number;
  kind: keyof typeof GLYPHS;
  subject: string | null;
  text: string;
}

/** Hears a place that the user has pointed at, and the name of its subject if it was by a sign. */
export type Pointed = (line: number, column: number, subject?: string) => void;

const GLYPHS = { vectorized: "✓", fixable: "!", loop: "○", remarked: "·" };

export const setSigns = StateEffect.define<Sign[]>();

class SignMarker extends GutterMarker {
  constructor(readonly sign: Sign) {
    super();
  }

  override toDOM(): Node {
    const { kind, text } = this.sign;
    const look = { className: `cm-sign cm-sign-${kind}`, title: text, textContent: GLYPHS[kind] };
    return Object.assign(document.createElement("span"), look);
  }
}

const placed = StateField.define({
  create: () => RangeSet.of<SignMarker>([]),
  update(shown, { effects, changes, state: { doc } }) {
    const wanted = effects.find((effect) => effect.is(setSigns))?.value as Sign[] | undefined;
    const present = wanted?.filter(({ line }) => line >= 1 && line <= doc.lines);
    const markers = present?.map((sign) => new SignMarker(sign).range(doc.line(sign.line).from));
    return markers ? RangeSet.of(markers, true) : shown.map(changes);
  },
});

/** The signs lie over the padding of the line numbers, so that no text moves when they come. */
const look = EditorView.theme({
  ".cm-signs, .cm-signs .cm-gutterElement": { width: "0", overflow: "visible" },
  ".cm-sign": {
    position: "relative",
    display: "inline-block",
    width: "12px",
    marginLeft: "3px",
    borderRadius: "3px",
    font: "700 10px/14px var(--sans)",
    textAlign: "center",
    cursor: "pointer",
  },
  ".cm-sign:hover": { outline: "1px solid" },
  ".cm-sign-fixable": { background: "var(--bad-soft)", color: "var(--bad)" },
  ".cm-sign-vectorized": { background: "var(--good-soft)", color: "var(--good)" },
  ".cm-sign-loop": { fontWeight: "400" },
});

/** A click on a sign selects its subject. One for remarks tells the inspector to show them. */
export function signs(pointed: Pointed): Extension {
  const click = ({ state }: EditorView, { from }: { from: number }): boolean => {
    const { number } = state.doc.lineAt(from);
    state.field(placed).between(from, from, (_from, _to, { sign }) => {
      pointed(number, sign.column, sign.subject ?? undefined);
      if (!sign.subject) dispatchEvent(new Event("cutaway-remark"));
    });
    return true;
  };
  const markers = ({ state }: EditorView) => state.field(placed);
  return [placed, look, gutter({ class: "cm-signs", markers, domEventHandlers: { click } })];
}
