// Asks LLVM's own MemoryDependenceAnalysis, which no LLVM tool can print.
//
//   oracle FILE          one line for each finding: function, block.op, kind, block[.op]
//   oracle FILE --time   seconds to parse, and to answer every query with one cache a function

#include <llvm/Analysis/MemoryDependenceAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/Timer.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

static std::vector<NonLocalDepEntry> findings(MemoryDependenceResults &analysis, Instruction &op) {
  const MemDepResult nearby = analysis.getDependency(&op);
  std::vector<NonLocalDepEntry> all;
  if (auto *call = dyn_cast<CallBase>(&op); call && nearby.isNonLocal()) {
    all = analysis.getNonLocalCallDependency(call);
    erase_if(all, [](const NonLocalDepEntry &each) { return each.getResult().isNonLocal(); });
  } else if (nearby.isNonLocal() && isa<LoadInst, StoreInst, VAArgInst>(op)) {
    SmallVector<NonLocalDepResult> paths;
    analysis.getNonLocalPointerDependency(&op, paths);
    for (const NonLocalDepResult &path : paths)
      all.emplace_back(path.getBB(), path.getResult());
  } else {
    all.emplace_back(op.getParent(), nearby);
  }
  return all;
}

static std::string place(const BasicBlock *block, const Instruction *op) {
  std::string text =
      std::to_string(std::distance(block->getParent()->begin(), block->getIterator()));
  return op ? text + "." + std::to_string(std::distance(block->begin(), op->getIterator())) : text;
}

static void print(const Instruction &op, const NonLocalDepEntry &finding) {
  const MemDepResult &result = finding.getResult();
  const char *kind = result.isDef()        ? "def"
                     : result.isClobber()  ? "clobber"
                     : result.isUnknown()  ? "unknown"
                     : result.isNonLocal() ? "non_local"
                                           : "non_func_local";
  outs() << op.getFunction()->getName() << ' ' << place(op.getParent(), &op) << ' ' << kind << ' '
         << place(finding.getBB(), result.getInst()) << '\n';
}

static double now() { return TimeRecord::getCurrentTime().getWallTime(); }

int main(int argc, char **argv) {
  const bool timing = argc == 3;
  const double start = now();
  LLVMContext context;
  SMDiagnostic fault;
  const std::unique_ptr<Module> module = parseIRFile(argv[1], fault, context);
  if (!module)
    return fault.print(argv[0], errs()), 1;
  const double parsed = now();

  // A GPU's target machine adds the alias analysis for its address spaces.
  std::unique_ptr<TargetMachine> machine;
  if (const Triple &triple = module->getTargetTriple(); triple.isAMDGCN() || triple.isNVPTX()) {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    std::string unused;
    machine.reset(
        TargetRegistry::lookupTarget(triple, unused)->createTargetMachine(triple, "", "", {}, {}));
  }
  PassBuilder builder(machine.get());
  FunctionAnalysisManager functions;
  ModuleAnalysisManager modules;
  builder.registerFunctionAnalyses(functions);
  builder.registerModuleAnalyses(modules);
  functions.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(modules); });

  for (Function &function : *module) {
    for (Instruction &op : instructions(function)) {
      if (!op.mayReadOrWriteMemory() ||
          !functions.getResult<DominatorTreeAnalysis>(function).isReachableFromEntry(
              op.getParent()))
        continue;
      if (timing) {
        findings(functions.getResult<MemoryDependenceAnalysis>(function), op);
        continue;
      }
      // LLVM's cached answers depend on the order of the queries, so each gets a new analysis.
      MemoryDependenceResults fresh = MemoryDependenceAnalysis().run(function, functions);
      for (const NonLocalDepEntry &finding : findings(fresh, op))
        print(op, finding);
    }
  }
  if (timing)
    outs() << "{\"parse\":" << parsed - start << ",\"memdep\":" << now() - parsed << "}\n";
}
