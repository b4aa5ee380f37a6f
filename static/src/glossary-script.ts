// The whole of glossary.js, which terms.ts fetches.

import driver from "../glossary/driver.txt";
import llvm from "../glossary/llvm.txt";
import mlir from "../glossary/mlir.txt";
import spirv from "../glossary/spirv.txt";
import { Glossary } from "./glossary.ts";

// An entry can borrow only from those before it.
Object.assign(globalThis, { cutawayGlossary: new Glossary([llvm, mlir, spirv, driver].join("\n")) });
