// Asks LLVM's own MemorySSA through its API, with no printer between.
//
//   memory_ssa FILE   one line for each access: the function's index, block[.op], kind, number,
//                     and then where each access that it names is. liveOnEntry is at block 0.

#include <llvm/Analysis/MemorySSA.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>

#include <set>

using namespace llvm;

using Places = DenseMap<const Value *, std::string>;

static Places places_in(const Function &function) {
  Places places;
  for (const auto &[block_index, block] : enumerate(function)) {
    const std::string block_place = places[&block] = std::to_string(block_index);
    for (const auto &[op_index, op] : enumerate(block))
      places[&op] = block_place + "." + std::to_string(op_index);
  }
  return places;
}

static std::string place(const Places &places, const MemoryAccess *access) {
  const auto *use_or_def = dyn_cast<MemoryUseOrDef>(access);
  if (use_or_def && use_or_def->getMemoryInst())
    return places.at(use_or_def->getMemoryInst());
  return places.at(access->getBlock());
}

static void print(const Places &places, const MemoryAccess &access) {
  outs() << place(places, &access);
  std::set<std::string> named;
  if (const auto *phi = dyn_cast<MemoryPhi>(&access)) {
    outs() << " Phi " << phi->getID();
    for (unsigned index = 0; index < phi->getNumIncomingValues(); index++)
      named.insert(place(places, phi->getIncomingValue(index)));
  } else {
    if (const auto *def = dyn_cast<MemoryDef>(&access))
      outs() << " Def " << def->getID();
    else
      outs() << " Use -";
    named.insert(place(places, cast<MemoryUseOrDef>(access).getDefiningAccess()));
  }
  for (const std::string &each : named)
    outs() << ' ' << each;
  outs() << '\n';
}

int main(int, char **argv) {
  LLVMContext context;
  SMDiagnostic fault;
  const std::unique_ptr<Module> module = parseIRFile(argv[1], fault, context);
  if (!module)
    return fault.print(argv[0], errs()), 1;

  PassBuilder builder;
  FunctionAnalysisManager functions;
  ModuleAnalysisManager modules;
  builder.registerFunctionAnalyses(functions);
  builder.registerModuleAnalyses(modules);
  functions.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(modules); });

  unsigned index = 0;
  for (Function &function : *module) {
    if (function.isDeclaration())
      continue;
    MemorySSA &ssa = functions.getResult<MemorySSAAnalysis>(function).getMSSA();
    ssa.ensureOptimizedUses();
    const Places places = places_in(function);
    for (const BasicBlock &block : function)
      if (const MemorySSA::AccessList *accesses = ssa.getBlockAccesses(&block))
        for (const MemoryAccess &access : *accesses) {
          outs() << index << ' ';
          print(places, access);
        }
    index++;
  }
}
