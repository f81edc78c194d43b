#include "cli/repl/statements.hpp"
#include "tests/parsers/parsers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace lanewise::parsers {
namespace {

using namespace cli::repl;

const Workspace &prepared() {
  static const Workspace workspace = [] {
    Workspace made(Backend(cli::Request{}), {});
    made.define(splitDeclarations(
                    "float f(int n, const float x[n], signed char y[n]) {\n"
                    "  return n > 0 ? y[0] = x[0] > 0 : 0;\n"
                    "}\n"
                    "struct p { _Float16 h[2]; __int128 w; };\n"
                    "float _Complex h(int n, float _Complex z, struct p x[n]) { return z * n; }\n"
                    "long g(unsigned char a, double b) { return a + (b > 0); }")
                    .list);
    return made;
  }();
  return workspace;
}

/// Whether the line may name a file, or ask for an array that takes seconds to fill.
bool isOutOfBounds(llvm::StringRef line) {
  static const llvm::Regex pattern(R"(@|(rand|range|zeros)[^(]*\([^,)]*([^,)]{5}|[eEpP]))");
  return pattern.match(line);
}

} // namespace

void readReplLines(std::string_view input) {
  Program program = prepared().program();
  program.add(splitDeclarations(input).list);
  const std::string source = program.source(program.includesCpp());
  for (const Declaration &declaration : program.declarations())
    require(source.find(declaration.text) != std::string::npos, "the source has every declaration");

  Workspace workspace = prepared();
  for (const llvm::StringRef line : llvm::split(input, '\n'))
    if (isStatement(line, workspace) && !isOutOfBounds(line))
      execute(line, workspace);
}

} // namespace lanewise::parsers
