// The glossary: that it is complete beside the real tools' lists, and how it is shown.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Glossary } from "../static/src/glossary.ts";
import { card } from "./support/driver.ts";
import { Graph } from "./support/graph.ts";
import { ROOT } from "./support/hosts.ts";
import { expect, test } from "./support/index.ts";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");
const texts = ["llvm", "mlir", "spirv", "driver"].map((name) => read(ROOT, `static/glossary/${name}.txt`));
const glossary = new Glossary(texts.join("\n"));
const names = [...glossary.entries.keys()];
const includes = () => execFileSync("llvm-config", ["--includedir"], { encoding: "utf8" }).trim();
const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]!);

test("every entry is a sentence with a link", () => {
  expect(names.length).toBeGreaterThan(500);
  for (const { name, sentence, address } of glossary.entries.values()) {
    expect(`${name}: ${sentence} ${address}`).toMatch(/^\S+: [A-Z].*\. https:\/\/[^#\s]+#[\w-]+$/);
  }
});

test("every instruction of the installed LLVM is there", () => {
  const list = read(includes(), "llvm/IR/Instruction.def");
  const spelt: Record<string, string> = { AtomicCmpXchg: "cmpxchg", VAArg: "va_arg" };
  const opcodes = captures(list, /^HANDLE_(?!USER)\w+_INST\s*\(\s*\d+,\s*(\w+)/gm);
  expect(opcodes.length).toBeGreaterThan(60);
  expect(opcodes.filter((it) => !names.includes(spelt[it] ?? it.toLowerCase()))).toEqual([]);
});

test("every action of the driver is there", () => {
  const actions = captures(read(ROOT, "core/src/driver/action.rs"), /Self::.* => "(?:clang-)?([\w-]+)",/g);
  expect(actions.length).toBeGreaterThan(15);
  expect(actions.filter((it) => !glossary.find(`action:${it}`))).toEqual([]);
});

test("every MLIR operation in it is one that the installed MLIR has", () => {
  const search = ["-rhoP", "--include=*Ops.h.inc", String.raw`StringLiteral\("\K\w+\.[\w.]+`, `${includes()}/mlir`];
  const real = execFileSync("grep", search, { encoding: "utf8" }).split("\n");
  expect(names.filter((it) => /^\w+\./.test(it) && !real.includes(it))).toEqual([]);
});

test("a line is known by its operation", () => {
  const cases = {
    "  %0 = load i32, ptr %add, align 4": "load",
    "%call = tail call i32 @add(ptr @llvm.memcpy)": "call",
    "call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 4, i1 false)": "@llvm.memcpy",
    "%r = musttail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 1)": "@llvm.sadd.with.overflow",
    "call void @llvm.unheard.of()": "call",
    "%a, %b:2 = scf.for %i = %c0 to %n step %c1": "scf.for",
    '%0 = "arith.addi"(%a, %b) : (i32, i32) -> i32': "arith.addi",
    "%1 = llvm.trunc %0 : i64 to i32": "llvm.trunc",
    "%0 = call @f(%a) : (i32) -> i32": "func.call",
    "return %0 : i32": "func.return",
    "  %12 = OpLoad %float %11": "OpLoad",
    "add:": undefined,
    "; load": undefined,
    "mine.load %a": undefined,
  };
  const found = Object.keys(cases).map((line) => [line, glossary.find(line)?.name]);
  expect(found).toEqual(Object.entries(cases));
});

test("pointing at a row or at an opcode gives its sentence and link", async ({ app, page, staticSite }) => {
  await app.visit(staticSite);
  const tip = page.getByRole("tooltip");
  await new Graph(app).row("getelementptr").hover();
  await expect(tip).toContainText("It does not touch memory");
  await tip.getByRole("link").hover();
  await expect(tip.getByRole("link")).toHaveAttribute("href", /LangRef.html#getelementptr-instruction$/);
  await page.keyboard.press("Escape");
  await expect(tip).toBeHidden();

  await app.tab("IR").click();
  await app.irText.getByText("phi", { exact: true }).hover();
  await expect(tip).toContainText("how SSA merges");
  await app.tab("Driver").click();
  await card(page, "2 compiler").hover();
  await expect(tip).toContainText("the front end");
  await card(page, "2 compiler").click();
  await expect(app.section("Selected").getByRole("link", { name: "Reference" })).toHaveAttribute("href", /clang\.llvm/);
});

test("the inspector explains the selection, in each format", async ({ app, staticSite }) => {
  await app.visit(staticSite);
  await expect(app.section("Selected")).toContainText("load: Reads a value from memory");
  await app.example("A stencil in nested regions");
  await expect(app.section("Selected")).toContainText("affine.load: Reads an element");
  await app.example("Two views of one buffer");
  await expect(app.section("Selected")).toContainText("OpLoad: Reads a value through a pointer");
  await app.source.press("ControlOrMeta+Home");
  await app.source.getByText("OpMemoryModel").click();
  await expect(app.section("Selected")).toContainText("which memory model it follows");
});

test("a glossary that does not come is said to be missing, and asked for again", async ({ app, page, staticSite }) => {
  await page.route("**/glossary.js", (route) => route.abort());
  await app.visit(staticSite);
  await expect(app.section("Selected")).toContainText("The glossary could not be fetched");
  await page.unroute("**/glossary.js");
  await new Graph(app).row("store").click();
  await expect(app.section("Selected")).toContainText("store: Writes a value");
});
