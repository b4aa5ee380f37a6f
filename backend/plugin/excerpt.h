// Prints a function as a module of its own, with all that it mentions and no other body.
//
// LLVM prints types, attribute groups and metadata only as parts of a module. So the function
// is lent to a small module for as long as that is printed. Its operands still point into its own
// module, and are printed by name; the small module has a stand-in under each of those names.

#pragma once

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace cutaway {
using namespace llvm;

// The globals that a function mentions, directly or through constants and metadata.
class Mentions {
public:
  explicit Mentions(const Function &F) {
    noteParts(F);
    for (const Instruction &I : instructions(F)) {
      noteParts(I);
      for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
        note(Record.getRawLocation());
        note(Record.getRawVariable());
        note(Record.isDbgAssign() ? Record.getRawAddress() : nullptr);
      }
    }
    while (!Constants.empty() || !Nodes.empty()) {
      if (!Constants.empty())
        follow(*Constants.pop_back_val());
      else
        for (const Metadata *Operand : Nodes.pop_back_val()->operands())
          note(Operand);
    }
  }

  bool has(const GlobalValue &G) const { return Seen.contains(&G); }

  // Such a global is printed as its number among those of its own module.
  bool HasUnnamed = false;

private:
  SmallPtrSet<const void *, 32> Seen;
  SmallVector<const Constant *> Constants;
  SmallVector<const MDNode *> Nodes;

  template <typename Holder> void noteParts(const Holder &H) {
    for (const Value *Operand : H.operand_values())
      note(Operand);
    SmallVector<std::pair<unsigned, MDNode *>> Attachments;
    H.getAllMetadata(Attachments);
    for (auto [Kind, Node] : Attachments)
      note(Node);
  }

  void note(const Value *V) {
    if (auto *Wrapper = dyn_cast_or_null<MetadataAsValue>(V))
      note(Wrapper->getMetadata());
    else if (isa_and_nonnull<Constant>(V) && !isa<ConstantData>(V) && Seen.insert(V).second)
      Constants.push_back(cast<Constant>(V));
  }

  void note(const Metadata *MD) {
    if (auto *Wrapper = dyn_cast_or_null<ValueAsMetadata>(MD))
      note(Wrapper->getValue());
    else if (auto *List = dyn_cast_or_null<DIArgList>(MD))
      for (const Metadata *Argument : List->getArgs())
        note(Argument);
    else if (isa_and_nonnull<MDNode>(MD) && Seen.insert(MD).second)
      Nodes.push_back(cast<MDNode>(MD));
  }

  void follow(const Constant &C) {
    HasUnnamed |= isa<GlobalValue>(C) && !C.hasName();
    if (auto *Address = dyn_cast<BlockAddress>(&C))
      note(Address->getFunction());
    else if (auto *Variable = dyn_cast<GlobalVariable>(&C))
      noteParts(*Variable);
    else if (auto *F = dyn_cast<Function>(&C); F && F->isDeclaration())
      noteParts(*F);
    else if (!F)
      for (const Value *Operand : C.operand_values())
        note(Operand);
  }
};

inline void addStandIn(Module &Excerpt, GlobalVariable &G) {
  auto *Copy = new GlobalVariable(Excerpt, G.getValueType(), G.isConstant(), G.getLinkage(),
                                  G.hasInitializer() ? G.getInitializer() : nullptr, G.getName(),
                                  nullptr, G.getThreadLocalMode(), G.getAddressSpace());
  Copy->copyAttributesFrom(&G);
  Copy->copyMetadata(&G, 0);
  Copy->setComdat(G.getComdat());
}

inline void addStandIn(Module &Excerpt, GlobalAlias &G) {
  GlobalAlias::create(G.getValueType(), G.getAddressSpace(), G.getLinkage(), G.getName(),
                      G.getAliasee(), &Excerpt)
      ->copyAttributesFrom(&G);
}

inline void addStandIn(Module &Excerpt, GlobalIFunc &G) {
  GlobalIFunc::create(G.getValueType(), G.getAddressSpace(), G.getLinkage(), G.getName(),
                      G.getResolver(), &Excerpt)
      ->copyAttributesFrom(&G);
}

// A function that has a body keeps its header, over an empty one.
inline void addStandIn(Module &Excerpt, Function &G) {
  auto *Copy = Function::Create(G.getFunctionType(), G.getLinkage(), G.getAddressSpace(),
                                G.getName(), &Excerpt);
  Copy->copyAttributesFrom(&G);
  if (G.isDeclaration())
    return Copy->copyMetadata(&G, 0);
  Copy->setComdat(G.getComdat());
  for (auto [Argument, Original] : zip(Copy->args(), G.args()))
    Argument.setName(Original.getName());
  new UnreachableInst(G.getContext(), BasicBlock::Create(G.getContext(), "", Copy));
}

inline std::string print(const Module &M) {
  std::string Text;
  raw_string_ostream Stream(Text);
  // The printer writes a few bytes at a time, and counts columns at each unbuffered write.
  Stream.SetBufferSize(1 << 14);
  M.print(Stream, nullptr);
  Stream.flush();
  return Text;
}

inline std::string printExcerpt(Function &F) {
  Module &Home = *F.getParent();
  Mentions Mentioned(F);
  if (Mentioned.HasUnnamed)
    return print(Home);

  Module Excerpt(Home.getModuleIdentifier(), F.getContext());
  Excerpt.setSourceFileName(Home.getSourceFileName());
  Excerpt.setDataLayout(Home.getDataLayout());
  Excerpt.setTargetTriple(Home.getTargetTriple());
  auto AddStandIns = [&](auto &&Globals) {
    for (auto &G : Globals)
      if (Mentioned.has(G))
        addStandIn(Excerpt, G);
  };
  AddStandIns(Home.globals());
  AddStandIns(Home.aliases());
  AddStandIns(Home.ifuncs());

  Module::iterator Next = std::next(F.getIterator());
  AddStandIns(make_range(Home.begin(), F.getIterator()));
  Excerpt.getFunctionList().splice(Excerpt.end(), Home.getFunctionList(), F);
  AddStandIns(make_range(Next, Home.end()));
  std::string Text = print(Excerpt);
  Home.getFunctionList().splice(Next, Excerpt.getFunctionList(), F);
  return Text;
}

} // namespace cutaway
