// Colouring for the editors, by language id. It works a line at a time, so any size is cheap.

import { StreamLanguage, type StreamParser } from "@codemirror/language";
import { c, cpp } from "@codemirror/legacy-modes/mode/clike";
import { rust } from "@codemirror/legacy-modes/mode/rust";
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
  [/^(?:![\w.$]+|(?:[su]?i\d+|b?f\d+|index|memref|tensor|vector|complex|tuple)\b(?!\.))/, "type"],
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

/** A language like C, given the patterns of its own keywords, types and built-in names. */
function shading(keywords: RegExp, types: RegExp, builtins: RegExp): StreamParser<unknown> {
  const whole = (pattern: RegExp) => new RegExp(`^(?:${pattern.source})$`);
  const words: Rules = [
    [whole(keywords), "keyword"],
    [whole(types), "type"],
    [whole(builtins), "atom"],
  ];
  return {
    ...c,
    token(stream, state) {
      if (stream.match(/^@\w+/)) return "meta";
      const tag = c.token(stream, state);
      if (tag === "comment" || tag === "string") return tag;
      return words.find(([pattern]) => pattern.test(stream.current()))?.[1] ?? tag;
    },
  };
}

const glsl = shading(
  /layout|in|out|inout|uniform|buffer|shared|flat|discard|precise|precision|coherent|restrict|readonly|writeonly|(?:high|medium|low)p/,
  /uint|bool|(?:[biud]|[fiu]\d+)?vec[234]|d?mat[234](?:x[234])?|[iu]?(?:sampler|image|texture)(?:[123]D|Cube|Buffer)\w*|sampler/,
  /gl_\w+/,
);

const hlsl = shading(
  /in|out|inout|cbuffer|groupshared|discard|precise|uniform|class|namespace|numthreads|unroll|loop|branch|flatten/,
  /(?:bool|u?int|half|float|double)(?:[1-4](?:x[1-4])?)?|(?:RW)?(?:Texture\w+|\w*Buffer)|Sampler\w*State/,
  /SV_\w+/,
);

const wgsl = shading(
  /fn|let|var|override|alias|loop|continuing|discard|enable|storage|uniform|workgroup|private|read|read_write/,
  /bool|[iuf]32|f16|vec[234][iufh]?|mat[234]x[234][fh]?|array|atomic|ptr|sampler\w*|texture_\w+/,
  /\w+_invocation_(?:id|index)/,
);

const opencl = shading(
  /(?:__)?(?:kernel|global|local|constant|private|generic|read_only|write_only)|restrict/,
  /bool|size_t|(?:u?(?:char|short|int|long)|half|float|double)(?:[2348]|16)?|image\w+_t|sampler_t/,
  /CLK_\w+/,
);

const operands = byRules("//", [
  [/^(?:#(?=[\sA-Z]|$)|;\s+\S).*/, "comment"],
  [/^(?:[$.]L|LBB)[\w.$]+/, "labelName"],
  [/^%[\w.]+/, "type"],
  [STRING, "string"],
  [/^[#$]?-?(?:0x[\da-f]+|\d+)\b/i, "number"],
  [/^[\w.]+/, null],
]);

/** The first word of an indented line is a mnemonic or a directive. */
const assembly: StreamParser<unknown> = {
  ...operands,
  token(stream, state) {
    const isFirst = stream.pos > 0 && stream.pos < 80 && !stream.string.slice(0, stream.pos).trim();
    if (isFirst && stream.match(/^[a-z][\w.]*(?=\s|;|$)/)) return "keyword";
    if (isFirst && stream.match(/^\.\w+/)) return "meta";
    return operands.token(stream, state);
  },
};

const PARSERS: Record<string, StreamParser<unknown>> = {
  assembly,
  c,
  "c++": cpp,
  cuda: cpp,
  hip: cpp,
  glsl,
  hlsl,
  wgsl,
  opencl,
  llvm,
  mlir,
  rust,
  spirv,
};

export function syntax(language: string): Extension {
  if (language === "clang-command" || language === "markdown") return EditorView.lineWrapping;
  const parser = PARSERS[language];
  return parser ? StreamLanguage.define({ ...parser, name: language }) : [];
}
