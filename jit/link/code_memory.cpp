// Linux allows a process 65,530 mappings, and counts each run of pages with the same rights as one.
// So modules get their pages from arenas, which keep like pages together:
//
//     | code and constants of each module ... | variables of each module ... |
//       read and execute                        read and write
//
// Pages of code are writable, and not executable, only while their module is being linked. An arena
// is small enough that code reaches its variables by 32-bit offsets.
#include "jit/link/code_memory.hpp"

#include "jit/link/thread_locals.hpp"

#include <llvm/ExecutionEngine/JITLink/JITLink.h>

#include <list>
#include <map>
#include <mutex>
#include <span>
#include <sys/mman.h>
#include <unistd.h>

namespace lanewise::jit {
namespace {

using llvm::jitlink::BasicLayout;
using llvm::jitlink::JITLinkMemoryManager;
using Pages = std::span<char>;

constexpr std::size_t usualHalfBytes = std::size_t{16} << 20;

llvm::Error protect(Pages pages, int rights) {
  return mprotect(pages.data(), pages.size(), rights) == 0
             ? llvm::Error::success()
             : llvm::errorCodeToError(llvm::errnoAsErrorCode());
}

/// What a module needs in one half of an arena.
struct Need {
  std::size_t bytes = 0;
  llvm::Align alignment{static_cast<std::uint64_t>(getpagesize())};
};

/// The pages of one half that no module has. They hold zeros.
class FreePages {
public:
  /// Null if there is no room.
  char *take(Need need) {
    for (auto run = runs_.begin(); run != runs_.end(); ++run) {
      const auto [start, size] = *run;
      char *first = start + llvm::offsetToAlignedAddr(start, need.alignment);
      if (first + need.bytes > start + size)
        continue;
      runs_.erase(run);
      give({start, first});
      give({first + need.bytes, start + size});
      return first;
    }
    return nullptr;
  }

  void give(Pages pages) {
    if (pages.empty())
      return;
    auto run = runs_.emplace(pages.data(), pages.size()).first;
    const auto joinsNext = [&](auto left) {
      const auto right = std::next(left);
      if (right != runs_.end() && left->first + left->second == right->first) {
        left->second += right->second;
        runs_.erase(right);
      }
    };
    joinsNext(run);
    if (run != runs_.begin())
      joinsNext(std::prev(run));
  }

private:
  std::map<char *, std::size_t> runs_;
};

struct Arena {
  Pages all;
  FreePages code;
  FreePages variables;
  std::size_t tenants = 0;
};

struct Tenant {
  std::list<Arena>::iterator arena;
  Pages code;
  Pages variables;
  std::vector<llvm::orc::shared::WrapperFunctionCall> lastActions;
};

class CodeMemory final : public JITLinkMemoryManager {
public:
  ~CodeMemory() override {
    for (const Arena &arena : arenas_)
      munmap(arena.all.data(), arena.all.size());
  }

  using JITLinkMemoryManager::allocate;
  using JITLinkMemoryManager::deallocate;

  void allocate(const llvm::jitlink::JITLinkDylib * /*dylib*/, llvm::jitlink::LinkGraph &graph,
                OnAllocatedFunction done) override {
    done(place(graph));
  }

  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) override {
    llvm::Error errors = llvm::Error::success();
    for (FinalizedAlloc &allocation : allocations) {
      const std::unique_ptr<Tenant> tenant(allocation.release().toPtr<Tenant *>());
      errors = joinErrors(std::move(errors), runDeallocActions(tenant->lastActions));
      evict(*tenant);
    }
    done(std::move(errors));
  }

private:
  class Linking final : public InFlightAlloc {
  public:
    Linking(CodeMemory &memory, llvm::jitlink::LinkGraph &graph, Tenant tenant)
        : memory_(memory), graph_(graph), tenant_(std::move(tenant)) {}

    using InFlightAlloc::finalize;

    void abandon(OnAbandonedFunction done) override {
      memory_.evict(tenant_);
      done(llvm::Error::success());
    }

    void finalize(OnFinalizedFunction done) override {
      llvm::Error error = protect(tenant_.code, PROT_READ | PROT_EXEC);
      if (!error)
        error = runFinalizeActions(graph_.allocActions()).moveInto(tenant_.lastActions);
      if (error) {
        memory_.evict(tenant_);
        done(std::move(error));
        return;
      }
      done(FinalizedAlloc(llvm::orc::ExecutorAddr::fromPtr(new Tenant(std::move(tenant_)))));
    }

  private:
    CodeMemory &memory_;
    llvm::jitlink::LinkGraph &graph_;
    Tenant tenant_;
  };

  AllocResult place(llvm::jitlink::LinkGraph &graph) {
    using llvm::orc::MemProt;
    const auto has = [](llvm::orc::AllocGroup group, MemProt right) {
      return (llvm::to_underlying(group.getMemProt()) & llvm::to_underlying(right)) != 0;
    };
    BasicLayout layout(graph);
    Need code;
    Need variables;
    for (auto &[group, segment] : layout.segments()) {
      if (has(group, MemProt::Write) && has(group, MemProt::Exec))
        return llvm::createStringError("a section is both writable and executable");
      Need &need = has(group, MemProt::Write) ? variables : code;
      need.alignment = std::max(need.alignment, segment.Alignment);
      segment.Addr.setValue(alignTo(need.bytes, segment.Alignment));
      need.bytes = segment.Addr.getValue() + segment.ContentSize + segment.ZeroFillSize;
    }
    for (Need *need : {&code, &variables})
      need->bytes = llvm::alignTo(need->bytes, getpagesize());

    llvm::Expected<Tenant> tenant = admit(code, variables);
    if (!tenant)
      return tenant.takeError();
    for (auto &[group, segment] : layout.segments()) {
      const Pages pages = has(group, MemProt::Write) ? tenant->variables : tenant->code;
      segment.WorkingMem = pages.data() + segment.Addr.getValue();
      segment.Addr = llvm::orc::ExecutorAddr::fromPtr(segment.WorkingMem);
    }
    llvm::Error error = protect(tenant->code, PROT_READ | PROT_WRITE);
    if (!error)
      error = layout.apply();
    if (error) {
      evict(*tenant);
      return error;
    }
    return std::make_unique<Linking>(*this, graph, std::move(*tenant));
  }

  llvm::Expected<Tenant> admit(Need code, Need variables) {
    const std::scoped_lock lock(mutex_);
    for (auto arena = arenas_.begin();; ++arena) {
      if (arena == arenas_.end()) {
        if (llvm::Error error = addArena(code, variables))
          return error;
        --arena;
      }
      char *codeStart = arena->code.take(code);
      if (!codeStart)
        continue;
      if (char *start = variables.bytes ? arena->variables.take(variables) : arena->all.data()) {
        ++arena->tenants;
        return Tenant{arena, {codeStart, code.bytes}, {start, variables.bytes}, {}};
      }
      arena->code.give({codeStart, code.bytes});
    }
  }

  llvm::Error addArena(Need code, Need variables) {
    const auto halfFor = [](Need need) {
      return std::max(usualHalfBytes, need.bytes + need.alignment.value());
    };
    const std::size_t size = halfFor(code) + halfFor(variables);
    void *start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
      return llvm::errorCodeToError(llvm::errnoAsErrorCode());
    Arena &arena = arenas_.emplace_back();
    arena.all = {static_cast<char *>(start), size};
    arena.code.give(arena.all.first(halfFor(code)));
    arena.variables.give(arena.all.last(halfFor(variables)));
    // A huge page would cost a host with one kernel megabytes.
    madvise(start, size, MADV_NOHUGEPAGE);
    // Linux joins the parts of a mapping again only if it was written to before it was split.
    *static_cast<volatile char *>(start) = 0;
    return llvm::Error::success();
  }

  /// The pages keep their rights, so that their neighbours stay one mapping.
  void evict(const Tenant &tenant) {
    freeThreadLocals(tenant.variables);
    for (const Pages pages : {tenant.code, tenant.variables})
      // A host may have locked its pages in memory.
      if (madvise(pages.data(), pages.size(), MADV_DONTNEED) != 0 &&
          !errorToBool(protect(pages, PROT_READ | PROT_WRITE)))
        std::ranges::fill(pages, 0);
    const std::scoped_lock lock(mutex_);
    Arena &arena = *tenant.arena;
    arena.code.give(tenant.code);
    arena.variables.give(tenant.variables);
    if (--arena.tenants == 0 && (arenas_.size() > 1 || arena.all.size() > 2 * usualHalfBytes)) {
      munmap(arena.all.data(), arena.all.size());
      arenas_.erase(tenant.arena);
    }
  }

  std::mutex mutex_;
  std::list<Arena> arenas_;
};

} // namespace

std::unique_ptr<JITLinkMemoryManager> createCodeMemory() { return std::make_unique<CodeMemory>(); }

} // namespace lanewise::jit
