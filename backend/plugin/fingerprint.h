// A hash of all that LLVM's printer shows of a function, at a small part of the cost of printing
// it.
//
// A pass's own word on whether it changed anything will not do: `infer-alignment`, for one, says
// that it preserves everything. Types, constants, attributes and most metadata are uniqued, so
// their addresses stand for them.

#pragma once

#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace cutaway {
using namespace llvm;

class Fingerprint {
public:
  template <typename Unit> static uint64_t of(const Unit &U) {
    Fingerprint Print;
    Print.addUnit(U);
    return Print.Sum;
  }

private:
  // Predicates, alignments, orderings and calling conventions all live in this protected field.
  struct Packed : Value {
    static unsigned of(const Value &V) { return (V.*&Packed::getSubclassDataFromValue)(); }
  };

  uint64_t Sum = 0;

  void add(uint64_t Word) {
    Sum = (Sum ^ Word) * 0x9e3779b97f4a7c15;
    Sum ^= Sum >> 32;
  }

  void add(const void *Address) { add(reinterpret_cast<uintptr_t>(Address)); }

  void addValue(const Value &V) {
    add(&V);
    add(V.getType());
    add(uint64_t(V.getValueID()) << 32 | V.getRawSubclassOptionalData() << 16);
    // Looking up a name is slow, and a new name for an instruction is no step.
    if (V.hasName() && !isa<Instruction>(V))
      add(hash_value(V.getName()));
  }

  template <typename Range> void addAttachments(const Range &Attachments) {
    for (auto [Kind, Node] : Attachments) {
      add(Kind);
      add(Node);
    }
  }

  void addInstruction(const Instruction &I) {
    addValue(I);
    add(Packed::of(I));
    add(I.getDebugLoc().getAsMDNode());
    for (const Value *Operand : I.operand_values())
      add(Operand);
    if (I.hasMetadataOtherThanDebugLoc()) {
      SmallVector<std::pair<unsigned, MDNode *>> Attachments;
      I.getAllMetadataOtherThanDebugLoc(Attachments);
      addAttachments(Attachments);
    }
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
      add(Record.getRawLocation());
      add(Record.getRawVariable());
      add(Record.getRawExpression());
    }
    if (auto *Call = dyn_cast<CallBase>(&I)) {
      add(Call->getAttributes().getRawPointer());
      add(Call->getFunctionType());
    } else if (auto *Phi = dyn_cast<PHINode>(&I)) {
      for (const BasicBlock *From : Phi->blocks())
        add(From);
    } else if (auto *Address = dyn_cast<GetElementPtrInst>(&I)) {
      add(Address->getSourceElementType());
    } else if (auto *Slot = dyn_cast<AllocaInst>(&I)) {
      add(Slot->getAllocatedType());
    } else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
      add(Shuffle->getShuffleMaskForBitcode());
    } else if (auto *Extract = dyn_cast<ExtractValueInst>(&I)) {
      add(hash_value(Extract->getIndices()));
    } else if (auto *Insert = dyn_cast<InsertValueInst>(&I)) {
      add(hash_value(Insert->getIndices()));
    } else if (std::optional<SyncScope::ID> Scope = getAtomicSyncScopeID(&I)) {
      add(*Scope);
    }
  }

  void addGlobal(const GlobalValue &G) {
    addValue(G);
    add(hash_combine(G.getLinkage(), G.getVisibility(), G.getUnnamedAddr(), G.isDSOLocal()));
    add(G.getComdat());
    for (const Value *Operand : G.operand_values())
      add(Operand);
    if (auto *Object = dyn_cast<GlobalObject>(&G)) {
      SmallVector<std::pair<unsigned, MDNode *>> Attachments;
      Object->getAllMetadata(Attachments);
      addAttachments(Attachments);
    }
  }

  void addUnit(const Function &F) {
    addGlobal(F);
    add(F.getAttributes().getRawPointer());
    add(hash_combine(F.getCallingConv(), F.getAlign().valueOrOne().value(), F.getSection()));
    for (const BasicBlock &Block : F) {
      addValue(Block);
      for (const BasicBlock *From : predecessors(&Block))
        add(From);
      for (const Instruction &I : Block)
        addInstruction(I);
    }
  }

  void addUnit(const Module &M) {
    for (const GlobalVariable &Variable : M.globals()) {
      addGlobal(Variable);
      add(hash_combine(Variable.isConstant(), Variable.getAlign().valueOrOne().value()));
    }
    for (const GlobalAlias &Alias : M.aliases())
      addGlobal(Alias);
    for (const Function &F : M)
      addUnit(F);
    for (const NamedMDNode &List : M.named_metadata())
      add(List.getNumOperands());
  }
};

} // namespace cutaway
