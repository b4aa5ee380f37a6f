// The lines that the selection lights in an editor, and the expressions that its answer speaks of.

import { type EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutterLineClass } from "@codemirror/view";

/** Line numbers, from 1. */
export interface Marks {
  chosen: number[];
  echoes: number[];
}

export const setMarks = StateEffect.define<Marks>();

class ChosenNumber extends GutterMarker {
  override elementClass = "cm-chosen";
}

function starts(state: EditorState, lines: number[]): number[] {
  const present = lines.filter((line) => line >= 1 && line <= state.doc.lines);
  return present.map((line) => state.doc.line(line).from);
}

export const marks = StateField.define({
  create: () => ({ lines: Decoration.none, numbers: RangeSet.of<GutterMarker>([]) }),
  update({ lines, numbers }, { effects, changes, state }) {
    const wanted = effects.find((effect) => effect.is(setMarks))?.value as Marks | undefined;
    if (!wanted) return { lines: lines.map(changes), numbers: numbers.map(changes) };
    const chosen = starts(state, wanted.chosen);
    const light = (places: number[], name: string) =>
      places.map((at) => Decoration.line({ class: name }).range(at));
    const echoes = starts(state, wanted.echoes).filter((at) => !chosen.includes(at));
    const markers = chosen.map((at) => new ChosenNumber().range(at));
    return {
      lines: Decoration.set([...light(chosen, "cm-chosen"), ...light(echoes, "cm-echo")], true),
      numbers: RangeSet.of(markers, true),
    };
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ lines }) => lines),
    gutterLineClass.from(field, ({ numbers }) => numbers),
  ],
});

export const setMentions = StateEffect.define<{ from: number; to: number }[]>();

const mention = Decoration.mark({ class: "cm-mention" });

export const mentions = StateField.define({
  create: () => Decoration.none,
  update(shown, { effects, changes }) {
    const wanted = effects.find((effect) => effect.is(setMentions))?.value as { from: number; to: number }[] | undefined;
    const ranges = wanted?.filter(({ from, to }) => from < to).map(({ from, to }) => mention.range(from, to));
    return ranges ? Decoration.set(ranges, true) : shown.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
