// What LLVM makes of the loads and stores of a module, by their source lines.
//
//   accesses paths   a line "LOAD EARLIER" for each access from which some path leads to the load
//                    past no store that LLVM knows to overlap it. Line 0 is the function's entry.
//   accesses trace   the module, changed to print "LINE r|w ADDRESS SIZE" at each access, and
//                    "enter" at the start of each function
//
// The module comes on standard input.

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include <set>

using namespace llvm;

static unsigned lineOf(const Instruction &op) {
  return op.getDebugLoc() ? op.getDebugLoc().getLine() : 0;
}

static void printPaths(LoadInst &load, AAResults &aliases, const DominatorTree &dominators) {
  const auto *address = dyn_cast<Instruction>(load.getPointerOperand());
  // Around a loop that computes the address, its name is another address, and LLVM knows nothing.
  using Start = std::pair<Instruction *, bool>;
  std::vector<Start> work{{&load, true}};
  std::set<Start> seen;
  while (!work.empty()) {
    const auto [start, sameAddress] = work.back();
    work.pop_back();
    Instruction *op = start->getPrevNode();
    for (; op; op = op->getPrevNode()) {
      if (isa<LoadInst, StoreInst>(op))
        outs() << lineOf(load) << ' ' << lineOf(*op) << '\n';
      if (auto *store = dyn_cast<StoreInst>(op); store && sameAddress) {
        const AliasResult lie =
            aliases.alias(MemoryLocation::get(store), MemoryLocation::get(&load));
        if (lie == AliasResult::MustAlias || lie == AliasResult::PartialAlias)
          break;
      }
    }
    if (op)
      continue;
    BasicBlock *block = start->getParent();
    if (block->isEntryBlock())
      outs() << lineOf(load) << " 0\n";
    for (BasicBlock *earlier : predecessors(block)) {
      const bool changes = address && dominators.dominates(block, earlier) &&
                           dominators.dominates(block, address->getParent());
      const Start next{earlier->getTerminator(), sameAddress && !changes};
      if (seen.insert(next).second)
        work.push_back(next);
    }
  }
}

static void printPaths(Function &function) {
  const TargetLibraryInfoImpl library(function.getParent()->getTargetTriple());
  const TargetLibraryInfo libraryInfo(library);
  AssumptionCache assumptions(function);
  DominatorTree dominators(function);
  BasicAAResult basic(function.getDataLayout(), function, libraryInfo, assumptions, &dominators);
  AAResults aliases(libraryInfo);
  aliases.addAAResult(basic);
  for (Instruction &op : instructions(function))
    if (auto *load = dyn_cast<LoadInst>(&op))
      printPaths(*load, aliases, dominators);
}

static void addTracing(Function &function) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
  const FunctionCallee print = function.getParent()->getOrInsertFunction(
      "printf", FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(), true));
  builder.CreateCall(print, builder.CreateGlobalString("enter\n"));
  for (Instruction &op : instructions(function)) {
    if (!isa<LoadInst, StoreInst>(op))
      continue;
    const uint64_t size = function.getDataLayout().getTypeStoreSize(getLoadStoreType(&op));
    const std::string format = std::to_string(lineOf(op)) + (isa<LoadInst>(op) ? " r" : " w") +
                               " %zu " + std::to_string(size) + "\n";
    builder.SetInsertPoint(&op);
    builder.CreateCall(print,
                       {builder.CreateGlobalString(format), getLoadStorePointerOperand(&op)});
  }
}

int main(int argc, char **argv) {
  const bool tracing = argc == 2 && StringRef(argv[1]) == "trace";
  LLVMContext context;
  SMDiagnostic fault;
  const std::unique_ptr<Module> module = parseIRFile("-", fault, context);
  if (!module)
    return fault.print(argv[0], errs()), 1;
  for (Function &function : *module)
    if (!function.isDeclaration())
      tracing ? addTracing(function) : printPaths(function);
  if (tracing)
    outs() << *module;
}
