// `npm run examples`: records what the compilers make of each example, for the static build.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ROOT, Server } from "./support/hosts.ts";

const READ_AS_THEY_ARE = ["assembly", "clang-command", "llvm", "mlir", "spirv"];

const examples = join(ROOT, "static/examples");
const recorded = join(examples, "recorded");
const read = (name: string) => readFileSync(join(examples, name), "utf8");

const server = await new Server().start();

async function compile(input: object) {
  const response = await fetch(`${server.url}api/v1/compile`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(input),
  });
  const compilation = await response.json();
  if (!compilation.succeeded) throw new Error(compilation.error ?? compilation.log);
  return compilation;
}

try {
  rmSync(recorded, { recursive: true, force: true });
  mkdirSync(recorded);
  for (const { file, language, flags, extras = [] } of JSON.parse(read("index.json"))) {
    if (!flags && READ_AS_THEY_ARE.includes(language)) continue;
    const input = { language, flags, files: [{ name: file, text: read(file) }] };
    const compilation = await compile(input);
    for (const extra of extras) {
      compilation.outputs.push(...(await compile({ ...input, options: { extra } })).outputs);
    }
    const json = JSON.stringify(compilation).replaceAll(`${homedir()}/`, "~/");
    writeFileSync(join(recorded, `${file}.json`), `${json}\n`);
  }
} finally {
  await server.dispose();
}
