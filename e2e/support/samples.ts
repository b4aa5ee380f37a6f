import { readFileSync } from "node:fs";

/** Two functions, the second with a C++ name. */
export const TWO = `define void @first(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define i32 @_Z6secondPi(ptr %q) {
  %v = load i32, ptr %q
  ret i32 %v
}
`;

/** A module of the functions f0, f1 and so on, each of about 1 KB. */
export function largeModule(functions: number): string {
  const body = Array.from({ length: 40 }, (_, n) => `  %v${n} = load i32, ptr %p\n`).join("");
  const define = (_: unknown, n: number) => `define i32 @f${n}(ptr %p) {\n${body}  ret i32 ${n}\n}\n`;
  return Array.from({ length: functions }, define).join("\n");
}

/** Two C functions of the same length, which share no operation. */
export const TWO_IN_C = `void add(int *sum, int x) {
  *sum += x;
}

void flip(long *bits, long y) {
  *bits ^= y;
}
`;

/** The examples, as their index lists them. */
export const EXAMPLES: { title: string; file: string }[] = JSON.parse(
  readFileSync(new URL("../../static/examples/index.json", import.meta.url), "utf8"),
);
