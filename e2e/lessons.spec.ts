// Every lesson, completed as a learner would: for each question a wrong answer, and then a right one.

import { readFileSync } from "node:fs";
import { expect, test } from "./support/index.ts";
import { block, card, edit, flags, Lesson, type Move, pass, pick, predict, row } from "./support/lesson.ts";

const optimiser = (text: string): Move => (app) => app.page.getByRole("combobox", { name: "spirv-opt" }).fill(text);

const whatIf = (text: string, label: string): Move => async (app) => {
  await row(text)(app);
  await app.inspector.getByRole("button", { name: label, exact: true }).click();
  await expect(app.section("Verifier")).toBeVisible();
};

const applyFix: Move = (app) => app.inspector.getByRole("button", { name: /^Apply/ }).first().click();

const TO_CF = "--lower-affine --convert-scf-to-cf";

/** The right answer goes on from where the wrong one left off. Many differ from the lesson's own. A step with no question has `null`. */
const ANSWERS: Record<string, ([wrong: Move, right: Move] | null)[]> = {
  "1. What the driver does": [
    [card("compiler"), card("backend")],
    [edit("clang", "clang -S"), edit("-S", "-c")],
    [card("linker"), card("assembler")],
    [edit("clang", "clang -fno-integrated-as"), edit("-fno-integrated-as", "-save-temps")],
    [card("input fast.s"), card("input util.o")],
  ],
  "2. One source, many devices": [
    [card("linker"), card("offload ir \\+ fatbin")],
    [edit("gfx90a", "gfx1100"), edit("-c", "-c --offload-arch=gfx90a")],
    [edit("-c", "-c -O2"), edit("-O2", "-fgpu-rdc")],
    [card("offload-unbundler"), card("linker image")],
    [card("offload-packager"), card("compiler")],
  ],
  "3. Blocks, edges and dominators": [
    [block("if.else"), block("if.end")],
    [block("entry"), block("if.then")],
    [block("if.else"), block(/^if\.end\d+$/)],
    [edit("total -= 20", "total -= 30"), edit("total -= 30", "return 1")],
  ],
  "4. SSA: phis and block arguments": [
    [block("for.body"), block("for.cond")],
    [pass("SimplifyCFGPass"), pass("SROAPass")],
    [row("%inc = add"), row("%add = add")],
    [edit("ret i32 %minus", "ret i32 %x"), edit("ret i32 %x", "%y = phi i32 [%x, %entry], [%minus, %flip]\nret i32 %y")],
    [row("%added = arith.addi"), row("cf.br ^test(%next")],
  ],
  "5. Loops, natural and irreducible": [
    [block("a"), block("d")],
    [row("store i32 %"), row("store i32 -1")],
    [block("entry"), block("second")],
    [edit("if (serve) goto second;", ""), edit("  while", "  if (serve) pong();\n  while")],
  ],
  "6. Why this load stays": [
    [row("load i32, ptr %k"), row("store")],
    [edit("const int *k", "const volatile int *k"), edit("const volatile int *k", "const int *restrict k")],
    [row("store i64 4"), row("store i8 2")],
    [flags("-O0"), flags("-O1 -fno-strict-aliasing")],
  ],
  "7. Dependences across blocks": [
    [row("store i32 2"), row("store i32 1")],
    [row("store i32 4"), row("store i32 3")],
    [row("@fill"), row("@log")],
    [edit("@log()", "@log() nounwind"), edit("nounwind", "memory(inaccessiblemem: readwrite)")],
    [row("%x = load"), row("%y = load")],
    [edit("i32 3", "i32 5"), whatIf("store i32 5", "Erase")],
  ],
  "8. MLIR regions, lowered": [
    [row("arith.addf"), row("%total = affine.for")],
    [flags(TO_CF), flags("--lower-affine")],
    [block(/^bb1/), block(/^bb3/)],
    [flags(TO_CF), flags(`${TO_CF} --convert-to-llvm --mlir-to-llvmir`)],
  ],
  "9. SPIR-V, word by word": [
    [row("OpFAdd"), row("OpStore")],
    [row("OpLoad"), row("OpFMul")],
    [block("30"), block("31")],
    [block("31"), block("18")],
  ],
  "10. From HLSL to legal SPIR-V": [
    [row("OpFunctionCall"), row("OpStore %_entryPointOutput")],
    [row("OpSampledImage"), row("OpStore")],
    [optimiser("--strip-debug"), optimiser("--legalize-hlsl")],
    [pass("eliminate-local-single-block"), pass("inline-entry-points-exhaustive")],
  ],
  "11. Follow one load through -O2": [
    [row("load ptr, ptr %k.addr"), row("%6 = load i32, ptr %5")],
    [pass("LoopRotatePass"), pass("LICMPass")],
    [pass("SROAPass"), pass("EarlyCSEPass")],
    [edit("/ *k", "% *k"), edit("% *k", "^ *k")],
  ],
  "12. Running IR": [
    [pick("done"), pick("step")],
    [predict("30"), predict("12")],
    [predict("7"), predict("6")],
    [predict("9"), predict("12")],
    [edit("ret i32 %sum", "ret i32 10"), edit("ret i32 10", "ret i32 %added")],
  ],
  "13. Poison and undefined behaviour": [
    [predict("false"), pick("poison")],
    [row("store i32 %bit"), row("br i1 %has")],
    [edit("%has = icmp ne i32 %masked, 0", "%fits = icmp ult i32 %n, 32\n%any = icmp ne i32 %masked, 0\n%has = and i1 %fits, %any"), edit("and i1 %fits, %any", "select i1 %fits, i1 %any, i1 false")],
    [flags("-O2"), flags("-O1 -fwrapv")],
    [row("getelementptr"), row("load i32")],
  ],
  "14. Liveness": [
    [pick("a", "b", "t", "n"), pick("t")],
    [predict("n"), predict("{b, n, a}")],
    [row("store i32 1, ptr %b"), row("store i32 0, ptr %t")],
    [pick("∅"), pick("s")],
    [edit("x <= 0", "x < 1"), edit("int s,", "int s = 0,")],
  ],
  "15. Reaching definitions": [
    [predict("d1 d2 d3"), pick("d1")],
    [pick("d3", "d4"), pick("d1", "d2")],
    [predict("d1, d2, d3, d4, d5"), pick("d3")],
    [edit("w = 8;", ""), edit("    h = 3;", "w = 8;")],
  ],
  "16. Building SSA": [
    [predict("if.end"), predict("while.cond")],
    [pick("if.end"), pick("while.cond")],
    [pick("while.cond"), pick("∅")],
    [edit("most = x;", "most = x + 1;"), edit("if (x > most)\n      most = x + 1;", "most = most < x ? x : most;")],
    [row("icmp sgt"), row("call i32 @next")],
  ],
  "17. Constant propagation": [
    [pick("⊥"), predict("6")],
    [predict("3"), pick("⊥")],
    [predict("bottom"), predict("1")],
    [edit("%x, 2", "%x, 3"), edit("ne i32 %x, 1", "ne i32 %x, 0")],
    [pass("SROAPass"), pass("IPSCCPPass")],
  ],
  "18. Register allocation": [
    [pick("%a", "%b", "%c"), pick("%b")],
    [predict("a"), predict("none")],
    [predict("c"), predict("a")],
    [edit("%a, 1", "%a, 01"), edit("%r = add i32 %a, 3\n  %s = add i32 %a, 4\n  %pq = mul i32 %p, %q", "%pq = mul i32 %p, %q\n%s = add i32 %a, 4\n%r = add i32 %a, 3")],
    [pick("%a", "%b"), pick("%a")],
  ],
  "19. Why a loop is not vectorised": [
    null,
    [row("%indvars.iv = phi"), row("%0 = phi")],
    [predict("0.5"), predict("4")],
    [flags("-O3 -march=x86-64-v3 -fno-unroll-loops"), applyFix],
    [edit("x < row->width", "x != row->width"), edit("struct row *row", "struct row *restrict row")],
  ],
  "20. Coalescing and bank conflicts": [
    [predict("32"), predict("4")],
    [predict("4"), predict("12")],
    [row("store float"), row("load float, ptr", 1)],
    [predict("1"), predict("32")],
    [edit("tile[32][32]", "tile[32][34]"), edit("tile[32][34]", "tile[32][35]")],
  ],
};

test.use({ viewport: { width: 1910, height: 1800 }, actionTimeout: 20_000 });

test("there are answers here for every lesson", () => {
  const index = JSON.parse(readFileSync(new URL("../static/lessons/index.json", import.meta.url), "utf8"));
  const listed = index.map((entry: { title: string; questions: number }) => [entry.title, entry.questions]);
  expect(Object.entries(ANSWERS).map(([title, answers]) => [title, answers.filter(Boolean).length])).toEqual(listed);
});

for (const [title, answers] of Object.entries(ANSWERS)) {
  test(`lesson ${title}`, async ({ app, server }) => {
    test.slow();
    const lesson = new Lesson(app);
    await app.visit(server.url);
    await lesson.open(title);
    for (const [step, moves] of answers.entries()) {
      await test.step(await lesson.heading.innerText(), async () => {
        for (const [place, move] of (moves ?? []).entries()) {
          await move(app);
          await lesson.check(place === 0 ? "Not yet" : "Right");
        }
        if (step + 1 < answers.length) await lesson.press("Next");
      });
    }
    await expect(await lesson.listed(title)).toContainText("✓ done");
  });
}
