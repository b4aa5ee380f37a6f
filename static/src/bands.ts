// The colour bands that tie lines of IR and of assembly to lines of the source, and overlays' tags.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, gutterLineClass } from "@codemirror/view";

/** `Band` in page/src/state/bands.rs. */
export interface Band {
  line: number;
  origin: [line: number, colour: number] | null;
  tag: [text: string, shade: string] | null;
}

/** With `numbered`, the margin has each line's source line in place of its own number. */
export const setBands = StateEffect.define<{ bands: Band[]; numbered: boolean }>();

class BandMarker extends GutterMarker {
  constructor(override elementClass: string) {
    super();
  }
}

class OriginMarker extends GutterMarker {
  constructor(readonly origin: number) {
    super();
  }

  override toDOM(): Node {
    const look = { title: `From line ${this.origin} of the source`, textContent: String(this.origin) };
    return Object.assign(document.createElement("span"), look);
  }
}

const none = RangeSet.of<GutterMarker>([]);

const placed = StateField.define({
  create: () => ({ lines: Decoration.none, margins: none, origins: none, classes: "" }),
  update(shown, { effects, changes, state: { doc } }) {
    const wanted = effects.find((effect) => effect.is(setBands))?.value as { bands: Band[]; numbered: boolean } | undefined;
    if (!wanted) {
      return changes.empty ? shown : { ...shown, lines: shown.lines.map(changes), margins: shown.margins.map(changes) };
    }
    const bands = wanted.bands.filter(({ line }) => line >= 1 && line <= doc.lines);
    const start = ({ line }: Band) => doc.line(line).from;
    const colour = ({ origin }: Band) => (origin ? `cm-band cm-band-${origin[1]}` : "");
    const decoration = (band: Band) => {
      const attributes: Record<string, string> = band.tag ? { "data-tag": band.tag[0], "data-shade": band.tag[1] } : {};
      return Decoration.line({ class: colour(band), attributes }).range(start(band));
    };
    const origin = (band: Band) => (band.origin && wanted.numbered ? [new OriginMarker(band.origin[0]).range(start(band))] : []);
    return {
      lines: Decoration.set(bands.map(decoration), true),
      margins: RangeSet.of<GutterMarker>(bands.map((band) => new BandMarker(colour(band)).range(start(band))), true),
      origins: RangeSet.of<GutterMarker>(bands.flatMap(origin), true),
      classes: wanted.numbered ? "cm-banded cm-by-origin" : bands.length ? "cm-banded" : "",
    };
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ lines }) => lines),
    gutterLineClass.from(field, ({ margins }) => margins),
    EditorView.editorAttributes.from(field, ({ classes }) => ({ class: classes })),
  ],
});

const colours = Array.from({ length: 6 }, (_, colour) => [`.cm-band-${colour}`, { "--band": `var(--band-${colour})` }]);

const look = EditorView.theme({
  ...Object.fromEntries(colours),
  ".cm-band": { background: "color-mix(in srgb, var(--band) 9%, var(--bg))" },
  ".cm-line.cm-band": { boxShadow: "inset 3px 0 var(--band)" },
  "&.cm-banded .cm-line": { paddingLeft: "8px" },
  "&.cm-banded :is(.cm-echo, .cm-chosen)": { background: "var(--accent-soft)" },
  "&.cm-by-origin .cm-line.cm-chosen": { outline: "1px solid var(--accent)", outlineOffset: "-1px" },
  "&.cm-by-origin .cm-lineNumbers": { width: "0", visibility: "hidden" },
  "&.cm-by-origin .cm-origins .cm-gutterElement": { minWidth: "30px", padding: "0 5px 0 4px", textAlign: "right" },
  "[data-tag]::after": { content: "attr(data-tag)", marginLeft: "1.5ch", color: "var(--unsure)", font: "600 0.9em var(--sans)" },
  "[data-shade=definition]::after": { color: "var(--tok-opcode)" },
  "[data-shade=use]::after": { color: "var(--tok-type)" },
});

export const bands: Extension = [placed, look, gutter({ class: "cm-origins", markers: ({ state }) => state.field(placed).origins })];
