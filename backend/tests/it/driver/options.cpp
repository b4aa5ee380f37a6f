// Prints the table that core/src/driver/args/table.txt holds, from the clang
// that this program is linked to. The format is described in table.rs there.
#include <llvm/Option/OptTable.h>
#include <llvm/Option/Option.h>
#include <llvm/Support/raw_ostream.h>

namespace clang::driver {
const llvm::opt::OptTable &getDriverOptTable();
}
using llvm::opt::Option;

// Bits of clang::driver::options::ClangFlags, whose header is not installed.
constexpr unsigned LinkerInput = 1 << 5, Unsupported = 1 << 7;

static std::string shape(const Option &option) {
  switch (option.getKind()) {
  case Option::FlagClass:
    return "f";
  case Option::JoinedClass:
    return "j";
  case Option::CommaJoinedClass:
    return "c";
  case Option::SeparateClass:
    return "1";
  case Option::MultiArgClass:
    return std::to_string(option.getNumArgs());
  case Option::JoinedOrSeparateClass:
    return "e";
  case Option::JoinedAndSeparateClass:
    return "b";
  default:
    return "";
  }
}

int main() {
  const llvm::opt::OptTable &table = clang::driver::getDriverOptTable();
  unsigned debugGroup = 0;
  for (unsigned id = 1; id <= table.getNumOptions(); ++id)
    if (table.getOptionPrefixedName(id) == "-g")
      debugGroup = table.getOption(id).getGroup().getID();
  for (unsigned id = 1; id <= table.getNumOptions(); ++id) {
    Option option = table.getOption(id), meant = option.getUnaliasedOption();
    if (shape(option).empty() || !option.hasVisibilityFlag(llvm::opt::DefaultVis))
      continue;
    llvm::SmallVector<llvm::StringRef> prefixes;
    table.appendOptionPrefixes(id, prefixes);
    for (llvm::StringRef prefix : prefixes) {
      std::string spelling = (prefix + option.getName()).str();
      if (prefix == "/")
        continue;
      llvm::outs() << spelling << ' ' << shape(option) << (meant.hasFlag(LinkerInput) ? "L" : "")
                   << (meant.hasFlag(Unsupported) ? "U" : "")
                   << (meant.matches(debugGroup) ? "G" : "");
      if (meant.getPrefixedName() != spelling)
        llvm::outs() << ' ' << meant.getPrefixedName();
      if (const char *value = option.getAliasArgs())
        llvm::outs() << ' ' << value;
      llvm::outs() << '\n';
    }
  }
}
