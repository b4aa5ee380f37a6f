// registers TRIPLE CPU FEATURES: assembles the instructions on standard input, one to a line, and
// prints `LINE reads NAME` and `LINE writes NAME` from LLVM's own description of each. A register
// comes with all of its sub-registers.

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace {

struct Describer : MCStreamer {
  const MCInstrInfo &instructions;

  Describer(MCContext &context, const MCInstrInfo &instructions)
      : MCStreamer(context), instructions(instructions) {}

  void emitInstruction(const MCInst &instruction, const MCSubtargetInfo &) override {
    const MCInstrDesc &description = instructions.get(instruction.getOpcode());
    for (unsigned index = 0; index < instruction.getNumOperands(); index++) {
      const MCOperand &operand = instruction.getOperand(index);
      if (operand.isReg() && operand.getReg())
        print(index < description.getNumDefs() ? "writes" : "reads", operand.getReg());
    }
    for (MCPhysReg implied : description.implicit_uses())
      print("reads", implied);
    for (MCPhysReg implied : description.implicit_defs())
      print("writes", implied);
  }

  void print(const char *verb, MCRegister whole) {
    const MCRegisterInfo &registers = *getContext().getRegisterInfo();
    unsigned line = getContext().getSourceManager()->FindLineNumber(getStartTokLoc());
    for (MCPhysReg part : registers.subregs_inclusive(whole))
      outs() << line << ' ' << verb << ' ' << registers.getName(part) << '\n';
  }

  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}
};

} // namespace

int main(int, char **arguments) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllAsmParsers();
  std::string name = arguments[1], error;
  const Target &target = *TargetRegistry::lookupTarget(name, error);

  SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*MemoryBuffer::getSTDIN()), SMLoc());
  MCTargetOptions options;
  MCRegisterInfo *registers = target.createMCRegInfo(name);
  MCAsmInfo *syntax = target.createMCAsmInfo(*registers, name, options);
  MCSubtargetInfo *processor = target.createMCSubtargetInfo(name, arguments[2], arguments[3]);
  MCInstrInfo *instructions = target.createMCInstrInfo();
  MCContext context(Triple(name), syntax, registers, processor, &sources);
  context.setObjectFileInfo(target.createMCObjectFileInfo(context, false));

  Describer describer(context, *instructions);
  target.createNullTargetStreamer(describer);
  MCAsmParser *parser = createMCAsmParser(sources, context, describer, *syntax);
  parser->setTargetParser(*target.createMCAsmParser(*processor, *parser, *instructions, options));
  // The instructions come without their labels, so the end is not checked.
  return parser->Run(false, true);
}
