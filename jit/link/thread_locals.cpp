// Under emulated TLS, a variable is a descriptor in its module's data, and each use is a call:
//
//     counter += 1;    ->    *(int *)__emutls_get_address(&__emutls_v.counter) += 1;
//
// Compiler-rt's version of that function expects code to stay loaded: it frees a copy only when its
// thread ends, and never uses an index again. This one knows every thread's table, so that a module
// can take its copies and indices with it.
//
// A thread reads its own table without the lock. Only it changes the table's size, and others write
// only to the slots of modules that no thread uses any more.
#include "jit/link/thread_locals.hpp"

#include "support/failure.hpp"
#include "support/fork_delay.hpp"

#include <atomic>
#include <cstring>
#include <pthread.h>
#include <set>

namespace lanewise::jit {
namespace {

/// As LLVM lays it out.
struct Descriptor {
  std::size_t size;
  std::size_t alignment;
  /// Zero until the first use.
  std::atomic<std::size_t> index;
  /// Null for zeros.
  const void *initialValue;
};

using Copy = std::unique_ptr<void, decltype([](void *bytes) { std::free(bytes); })>;
/// One thread's copies, by index.
using Table = std::vector<Copy>;

/// Guarded by `lockOutForks`.
struct Registry {
  std::set<Table *> tables;
  /// Those that have an index.
  std::set<Descriptor *, std::less<>> variables;
  std::vector<std::size_t> freeIndices;
  std::size_t lastIndex = 0;
};

// Both are set before any module can call `findCopy`. They stay, since threads may outlast `exit`.
Registry *registry = nullptr;
pthread_key_t tableKey;

Table *ownTable() { return static_cast<Table *>(pthread_getspecific(tableKey)); }

void freeTable(void *address) {
  const std::unique_ptr<Table> table(static_cast<Table *>(address));
  const std::unique_lock lock = lockOutForks();
  registry->tables.erase(table.get());
}

/// A kernel cannot be told that memory has run out, so that ends the process.
[[gnu::noinline]] void *makeCopy(Descriptor &variable) noexcept {
  void *bytes = nullptr;
  if (posix_memalign(&bytes, std::max(variable.alignment, sizeof(void *)),
                     std::max<std::size_t>(variable.size, 1)) != 0)
    std::abort();
  if (variable.initialValue)
    std::memcpy(bytes, variable.initialValue, variable.size);
  else
    std::memset(bytes, 0, variable.size);

  const std::unique_lock lock = lockOutForks();
  if (!ownTable()) {
    if (pthread_setspecific(tableKey, std::make_unique<Table>().release()) != 0)
      std::abort();
    registry->tables.insert(ownTable());
  }
  if (variable.index == 0) {
    if (registry->freeIndices.empty())
      registry->freeIndices.push_back(++registry->lastIndex);
    variable.index = registry->freeIndices.back();
    registry->freeIndices.pop_back();
    registry->variables.insert(&variable);
  }
  Table &table = *ownTable();
  table.resize(std::max(table.size(), variable.index + 1));
  table[variable.index].reset(bytes);
  return bytes;
}

void *findCopy(Descriptor *variable) {
  const std::size_t index = variable->index;
  const Table *table = ownTable();
  return table && index < table->size() && (*table)[index] ? (*table)[index].get()
                                                           : makeCopy(*variable);
}

} // namespace

llvm::Expected<void *> threadLocalFinder() {
  const std::unique_lock lock = lockOutForks();
  if (!registry) {
    if (pthread_key_create(&tableKey, freeTable) != 0)
      return fail(ErrorCode::LoadError,
                  "the module has thread-local variables, and the process has no pthread key left "
                  "for them; delete one of the host's, or make the variables static");
    registry = new Registry;
  }
  return reinterpret_cast<void *>(&findCopy);
}

void freeThreadLocals(std::span<char> pages) {
  // Ahead of the lock, so that they are freed after it.
  std::vector<Copy> copies;
  const std::unique_lock lock = lockOutForks();
  if (!registry)
    return;
  const auto first = registry->variables.lower_bound(static_cast<void *>(pages.data()));
  const auto last =
      registry->variables.lower_bound(static_cast<void *>(pages.data() + pages.size()));
  for (auto variable = first; variable != last; ++variable) {
    const std::size_t index = (*variable)->index;
    for (Table *table : registry->tables)
      if (index < table->size())
        copies.push_back(std::move((*table)[index]));
    registry->freeIndices.push_back(index);
  }
  registry->variables.erase(first, last);
}

} // namespace lanewise::jit
