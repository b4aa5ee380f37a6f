// Asks LLVM's own ScalarEvolution through its API, with no printer between. Each formula is worked
// out for one run, in which every integer parameter is the given number.
//
//   scalar_evolution FILE NUMBER
//
// Each line starts with a function's index. A number that the parameters do not decide is "?".
//
//   value NAME NUMBER                                a parameter or an instruction
//   recurrence BLOCK.OP HEADER START STEP LAST       the step is that of the first iteration
//   loop HEADER exact|most|unknown TRIPS

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

struct Run {
  ScalarEvolution &evolution;
  ValueToSCEVMapTy parameters;

  std::string number(const SCEV *formula) {
    if (isa<SCEVCouldNotCompute>(formula))
      return "?";
    formula = SCEVParameterRewriter::rewrite(formula, evolution, parameters);
    const auto *constant = dyn_cast<SCEVConstant>(formula);
    return constant ? std::to_string(constant->getAPInt().getSExtValue()) : "?";
  }

  std::string trips(const SCEV *backedges) {
    if (isa<SCEVCouldNotCompute>(backedges))
      return "?";
    return number(evolution.getTripCountFromExitCount(backedges));
  }
};

static std::string name(const Value &value) {
  std::string text;
  raw_string_ostream stream(text);
  value.printAsOperand(stream, false);
  return text;
}

static void print(unsigned index, Function &function, LoopInfo &loops, Run &run) {
  ScalarEvolution &evolution = run.evolution;
  DenseMap<const BasicBlock *, size_t> places;
  for (const auto &[place, block] : enumerate(function))
    places[&block] = place;

  for (BasicBlock &block : function) {
    Loop *loop = loops.getLoopFor(&block);
    if (loops.isLoopHeader(&block)) {
      const SCEV *exact = evolution.getBackedgeTakenCount(loop);
      const SCEV *most = evolution.getSymbolicMaxBackedgeTakenCount(loop);
      outs() << index << " loop " << places[&block];
      if (!isa<SCEVCouldNotCompute>(exact))
        outs() << " exact " << run.trips(exact) << '\n';
      else
        outs() << (isa<SCEVCouldNotCompute>(most) ? " unknown " : " most ") << run.trips(most) << '\n';
    }
    for (auto [place, op] : enumerate(block)) {
      if (!evolution.isSCEVable(op.getType()) || isa<CmpInst>(op))
        continue;
      const SCEV *formula = evolution.getSCEV(&op);
      outs() << index << " value " << name(op) << ' ' << run.number(formula) << '\n';
      const auto *recurrence = dyn_cast<SCEVAddRecExpr>(formula);
      if (!recurrence)
        continue;
      const SCEV *last = loop ? evolution.getSCEVAtScope(formula, loop->getParentLoop()) : formula;
      outs() << index << " recurrence " << places[&block] << '.' << place << ' '
             << places[recurrence->getLoop()->getHeader()] << ' '
             << run.number(recurrence->getStart()) << ' ' << run.number(recurrence->getOperand(1))
             << ' ' << run.number(last) << '\n';
    }
  }
}

int main(int, char **argv) {
  LLVMContext context;
  SMDiagnostic fault;
  const std::unique_ptr<Module> module = parseIRFile(argv[1], fault, context);
  if (!module)
    return fault.print(argv[0], errs()), 1;

  PassBuilder builder;
  FunctionAnalysisManager functions;
  builder.registerFunctionAnalyses(functions);

  unsigned index = 0;
  for (Function &function : *module) {
    if (function.isDeclaration())
      continue;
    Run run{functions.getResult<ScalarEvolutionAnalysis>(function), ValueToSCEVMapTy()};
    for (Argument &parameter : function.args())
      if (parameter.getType()->isIntegerTy()) {
        const APInt given = APInt(64, atoll(argv[2])).zextOrTrunc(parameter.getType()->getIntegerBitWidth());
        run.parameters[&parameter] = run.evolution.getConstant(given);
        outs() << index << " value " << name(parameter) << ' ' << given.getSExtValue() << '\n';
      }
    print(index++, function, functions.getResult<LoopAnalysis>(function), run);
  }
}
