// A plugin for clang and `opt` that dumps one function after each pass that changes it.
//
// `-print-changed` finds a change by printing the whole module before and after every pass. This
// compares fingerprints, and prints only the function, and only when it has changed. It adds no
// pass. Its log has the headers of `-print-changed -print-before-changed`, so that as a rule
// dumps have the same numbers in both. A header with nothing under it means that the function is as
// last dumped.

#include "excerpt.h"
#include "fingerprint.h"

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PrintPasses.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

namespace cutaway {
namespace {

cl::opt<std::string> Followed("cutaway-follow", cl::desc("The function to dump when it changes"));

// A module of up to so many instructions is first dumped whole, for the bodies of the callees.
constexpr unsigned SmallModule = 10000;

template <typename Unit> const Unit *as(const Any &IR) {
  auto *Pointer = any_cast<const Unit *>(&IR);
  return Pointer ? *Pointer : nullptr;
}

// What a pass runs on, in the words of LLVM's own dumps.
std::string nameOf(const Any &IR) {
  if (auto *F = as<Function>(IR))
    return F->getName().str();
  if (auto *Component = as<LazyCallGraph::SCC>(IR))
    return Component->getName();
  if (auto *L = as<Loop>(IR))
    return ("loop %" + L->getName() + " in function " + Followed.getValue()).str();
  return "[module]";
}

// Such a pass only runs others.
bool isManager(StringRef Pass) {
  return isSpecialPass(Pass, {"PassManager", "PassAdaptor", "AnalysisManagerProxy",
                              "DevirtSCCRepeatedPass", "ModuleInlinerWrapperPass"});
}

class Follower {
public:
  void before(StringRef Pass, const Any &IR) {
    if (!Home && as<Module>(IR)) {
      Home = const_cast<Module *>(as<Module>(IR));
      StringRef Dump = takeChange();
      bool IsWhole = !Dump.empty() && Home->getInstructionCount() <= SmallModule;
      errs() << "*** IR Dump At Start ***\n" << (IsWhole ? print(*Home) : Dump.str());
    }
    Run &Started = Runs.emplace_back();
    Started.IsWatched = Home && !isManager(Pass) && mayChangeFunction(IR);
    if (!Started.IsWatched)
      return;
    Started.Unit = nameOf(IR);
    if (function() && (as<Module>(IR) || holdsFunction(as<LazyCallGraph::SCC>(IR))))
      Started.Module = Fingerprint::of(*Home);
  }

  void after(StringRef Pass, const Any &IR) {
    Run Ended = Runs.pop_back_val();
    // A pass on another part of the call graph can make the function, by splitting a coroutine.
    if (!Ended.IsWatched && (isManager(Pass) || !holdsFunction(as<LazyCallGraph::SCC>(IR))))
      return;
    StringRef Dump = takeChange();
    if (Dump.empty() && (!Ended.Module || *Ended.Module == Fingerprint::of(*Home)))
      return;
    std::string Subject = (Pass + " on " + nameOf(IR) + " ***\n").str();
    errs() << "*** IR Dump Before " + Subject + "*** IR Dump After " + Subject << Dump;
  }

  void afterInvalidating(StringRef Pass) {
    Run Ended = Runs.pop_back_val();
    if (StringRef Dump = Ended.IsWatched ? takeChange() : ""; !Dump.empty())
      errs() << "*** IR Dump After " + Pass + " on " + Ended.Unit + " (invalidated) ***\n" << Dump;
  }

private:
  struct Run {
    bool IsWatched = false;
    std::string Unit;
    // Set for a pass that has headers if it changes any part of the module.
    std::optional<uint64_t> Module;
  };

  Module *Home = nullptr;
  // The passes that have started and not ended, the outermost first.
  SmallVector<Run> Runs;
  uint64_t LastFingerprint = 0;
  std::string LastDump;

  // A pass may put a new function in its place, so it is always looked up by name.
  Function *function() const {
    Function *F = Home ? Home->getFunction(Followed) : nullptr;
    return F && !F->isDeclaration() ? F : nullptr;
  }

  bool holdsFunction(const LazyCallGraph::SCC *Component) const {
    const Function *F = function();
    return Component && any_of(*Component, [&](auto &Node) { return &Node.getFunction() == F; });
  }

  // A pass on a part of the call graph may rewrite the calls to that part.
  bool mayChangeFunction(const Any &IR) const {
    const Function *F = function();
    if (auto *Unit = as<Function>(IR))
      return Unit == F;
    if (auto *L = as<Loop>(IR))
      return L->getHeader()->getParent() == F;
    auto *Component = as<LazyCallGraph::SCC>(IR);
    if (!Component)
      return as<Module>(IR);
    auto IsInFunction = [&](const User *U) {
      return isa<Instruction>(U) && cast<Instruction>(U)->getFunction() == F;
    };
    auto IsUsed = [&](auto &Node) { return any_of(Node.getFunction().users(), IsInFunction); };
    return holdsFunction(Component) || any_of(*Component, IsUsed);
  }

  // The function's dump if it has changed since the last one, and otherwise nothing.
  StringRef takeChange() {
    Function *F = function();
    if (!F)
      return "";
    uint64_t Now = Fingerprint::of(*F);
    if (std::exchange(LastFingerprint, Now) == Now)
      return "";
    std::string Dump = printExcerpt(*F);
    if (Dump == LastDump)
      return "";
    return LastDump = std::move(Dump);
  }
};

void watch(PassBuilder &Builder) {
  PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks();
  if (!Callbacks)
    return;
  auto Shared = std::make_shared<Follower>();
  Callbacks->registerBeforeNonSkippedPassCallback(
      [=](StringRef Pass, Any IR) { Shared->before(Pass, IR); });
  Callbacks->registerAfterPassCallback(
      [=](StringRef Pass, Any IR, const PreservedAnalyses &) { Shared->after(Pass, IR); });
  Callbacks->registerAfterPassInvalidatedCallback(
      [=](StringRef Pass, const PreservedAnalyses &) { Shared->afterInvalidating(Pass); });
  // The optimiser has read this option by now, and the code generator has not. So only machine
  // passes heed it, and those print one function at a time.
  PrintChanged = ChangePrinter::Verbose;
}

} // namespace
} // namespace cutaway

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cutaway", "1", cutaway::watch};
}
