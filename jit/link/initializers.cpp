#include "jit/link/initializers.hpp"

#include <llvm/ExecutionEngine/JITLink/JITLink.h>

#include <algorithm>
#include <map>

namespace lanewise::jit {
namespace {

using llvm::jitlink::Block;
using llvm::jitlink::LinkGraph;

constexpr llvm::StringLiteral constructorSection = ".init_array";
constexpr llvm::StringLiteral destructorSection = ".fini_array";

/// The blocks of the sections `prefix.PRIORITY` by rising priority, and then those of `prefix`.
std::vector<Block *> tables(LinkGraph &graph, llvm::StringRef prefix) {
  std::multimap<unsigned, Block *> byPriority;
  for (llvm::jitlink::Section &section : graph.sections()) {
    llvm::StringRef suffix = section.getName();
    if (!suffix.consume_front(prefix))
      continue;
    unsigned priority = 65535;
    suffix.substr(1).getAsInteger(10, priority);
    for (Block *block : section.blocks())
      byPriority.emplace(priority, block);
  }
  const auto blocks = llvm::make_second_range(byPriority);
  return {blocks.begin(), blocks.end()};
}

std::vector<void (*)()> functionsIn(LinkGraph &graph, llvm::StringRef prefix) {
  std::vector<void (*)()> functions;
  for (const Block *block : tables(graph, prefix)) {
    if (block->isZeroFill())
      continue;
    for (auto rest = block->getContent(); rest.size() >= 8; rest = rest.drop_front(8)) {
      const llvm::orc::ExecutorAddr address(llvm::support::endian::read64le(rest.data()));
      functions.push_back(address.toPtr<void()>());
    }
  }
  return functions;
}

} // namespace

void collectInitializers(llvm::jitlink::PassConfiguration &passes, Initializers &found) {
  // Nothing refers to the tables, so the linker would drop them.
  passes.PrePrunePasses.emplace_back([](LinkGraph &graph) {
    for (const llvm::StringRef prefix : {constructorSection, destructorSection})
      for (Block *block : tables(graph, prefix))
        graph.addAnonymousSymbol(*block, 0, 0, /*IsCallable=*/false, /*IsLive=*/true);
    return llvm::Error::success();
  });
  passes.PostFixupPasses.emplace_back([&found](LinkGraph &graph) {
    found.constructors = functionsIn(graph, constructorSection);
    found.destructors = functionsIn(graph, destructorSection);
    std::ranges::reverse(found.destructors);
    return llvm::Error::success();
  });
}

} // namespace lanewise::jit
