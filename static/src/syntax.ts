// Colouring for the editors, by language id. It works a line at a time, so any size is cheap.

import { StreamLanguage, type StreamParser } from "@codemirror/language";
import { c, cpp } from "@codemirror/legacy-modes/mode/clike";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** What a token looks like from its first character on, and its tag. The first match wins. */
type Rules = [RegExp, string | null][];

function byRules(comment: string, rules: Rules): StreamParser<unknown> {
  return {
    languageData: { commentTokens: { line: comment } },
    token(stream) {
      if (stream.eatSpace()) return null;
      if (stream.match(comment)) {
        stream.skipToEnd();
        return "comment";
      }
      const rule = rules.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  };
}

const STRING = /^"(?:[^"\\]|\\.)*"?/;
const NUMBER = /^-?(?:0x[\da-f]+|\d+(?:\.\d*)?(?:e[-+]?\d+)?)/i;

const llvm = byRules(";", [
  [/^(?:[-\w.$]+|"[^"]*"):(?=\s*(?:;|$))/, "labelName"],
  [/^%(?:[-\w.$]+|"[^"]*")/, null],
  [/^[@$](?:[-\w.$]+|"[^"]*")/, "def"],
  [/^[!#][-\w.$]*/, "meta"],
  [/^c?"[^"]*"?/, "string"],
  [NUMBER, "number"],
  [/^(?:i\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|label|token|metadata)\b/, "type"],
  [/^(?:true|false|null|undef|poison|zeroinitializer|none)\b/, "atom"],
  [/^\w+:/, null],
  [/^\w+/, "keyword"],
]);

const mlir = byRules("//", [
  [/^\^[-\w.$]+/, "labelName"],
  [/^%[-\w.$#]+/, null],
  [/^@(?:[-\w.$]+|"[^"]*")/, "def"],
  [/^#[\w.$]+/, "meta"],
  [/^(?:![\w.$]+|(?:[su]?i\d+|b?f\d+|index|memref|tensor|vector|complex|tuple)\b)/, "type"],
  [/^(?:"\w+\.[\w.]+"(?=\()|[a-z_]\w*\.[\w.]+|(?:module|return|call)\b)/i, "keyword"],
  [STRING, "string"],
  [NUMBER, "number"],
  [/^\w+/, null],
]);

const spirv = byRules(";", [
  [/^%[-\w.]+/, null],
  [/^Op[A-Z]\w*/, "keyword"],
  [STRING, "string"],
  [NUMBER, "number"],
  [/^\w+/, "type"],
]);

const PARSERS: Record<string, StreamParser<unknown>> = {
  c,
  "c++": cpp,
  cuda: cpp,
  hip: cpp,
  llvm,
  mlir,
  spirv,
};

export function syntax(language: string): Extension {
  if (language === "clang-command") return EditorView.lineWrapping;
  const parser = PARSERS[language];
  return parser ? StreamLanguage.define(parser) : [];
}
