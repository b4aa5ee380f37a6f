// Asks LLVM's pass builder which class each of opt's names stands for. It runs no pass.
//
//   pass_names   one line for each pass on IR: its name in -passes, and its class

#include <llvm/ADT/StringExtras.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

template <class Manager> static void print(PassBuilder &builder, StringRef name) {
  Manager manager;
  if (Error fault = builder.parsePassPipeline(manager, name))
    return consumeError(std::move(fault));
  SmallVector<std::string> classes;
  manager.printPipeline(nulls(), [&](StringRef each) {
    classes.emplace_back(each);
    return each;
  });
  // A name such as default<O2> stands for a whole pipeline.
  if (classes.size() == 1)
    outs() << name << ' ' << classes.front() << '\n';
}

int main() {
  PassBuilder builder;
  std::string listing;
  raw_string_ostream stream(listing);
  builder.printPassNames(stream);

  StringRef heading;
  for (StringRef line : split(listing, '\n')) {
    if (!line.consume_front("  ")) {
      heading = line;
      continue;
    }
    const StringRef name = line.split('<').first;
    if (!heading.contains(" passes") || name == "print")
      continue;
    if (heading.starts_with("Module"))
      print<ModulePassManager>(builder, name);
    else if (heading.starts_with("CGSCC"))
      print<CGSCCPassManager>(builder, name);
    else if (heading.starts_with("Function"))
      print<FunctionPassManager>(builder, name);
    else if (heading.starts_with("Loop"))
      print<LoopPassManager>(builder, name);
  }
}
