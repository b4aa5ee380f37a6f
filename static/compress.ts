// Puts .br and .gz copies beside a site's files. Without --release it removes those of an earlier
// build, which a server would prefer. `cargo xtask web` runs it:
//   node static/compress.ts SITE [--release]

import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";

const [site = "", release] = process.argv.slice(2);

const COMPRESSIBLE = /\.(css|html|js|json|md|svg|wasm)$/;

const ENCODINGS: Record<string, (bytes: Buffer) => Promise<Buffer>> = {
  br: (bytes) => promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } }),
  gz: (bytes) => promisify(gzip)(bytes, { level: constants.Z_BEST_COMPRESSION }),
};

async function refresh(path: string): Promise<void> {
  for (const [extension, encode] of Object.entries(ENCODINGS)) {
    const copy = `${path}.${extension}`;
    await (release ? writeFile(copy, await encode(await readFile(path))) : rm(copy, { force: true }));
  }
}

const names = await readdir(site, { recursive: true });
await Promise.all(names.filter((name) => COMPRESSIBLE.test(name)).map((name) => refresh(join(site, name))));
