// The JIT: ORC's LLJIT, with one dylib for each module.
#pragma once

#include "jit/link/debug_tool.hpp"
#include "jit/link/initializers.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBufferRef.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace llvm::orc {
class JITDylib;
} // namespace llvm::orc

namespace lanewise::jit {

class Compilation;
class LoadedCode;

/// A handle that threads may share. The session lives until its last `LoadedCode` is gone. To make
/// one, or to load, the caller needs a `ForkDelay`.
class Session {
public:
  static llvm::Expected<Session> create(DebugTool tool = DebugTool::None);

  /// The process's one session for a tool.
  static llvm::Expected<Session> watchedBy(DebugTool tool);

  /// The address that a module gets for a name, ahead of the C library's; zero for none.
  using Imports = llvm::function_ref<std::uint64_t(llvm::StringRef)>;

  /// Optimizes, generates and links, with no thread of its own. `object` gets a copy of what was
  /// linked.
  llvm::Expected<std::unique_ptr<LoadedCode>> load(Compilation &compilation, Imports imports,
                                                   std::string &object) const;
  /// Links an object that `Compilation::generate` made, here or elsewhere. The caller has checked
  /// that this CPU runs it.
  llvm::Expected<std::unique_ptr<LoadedCode>> load(llvm::MemoryBufferRef object,
                                                   Imports imports) const;

  using Addresses = llvm::StringMap<void *>;
  /// For each name, a jump to its address, which `LoadedCode::redirect` can change.
  [[nodiscard]] llvm::Expected<std::unique_ptr<LoadedCode>>
  loadJumps(const Addresses &targets) const;

private:
  friend class LoadedCode;
  class Core;

  explicit Session(std::shared_ptr<Core> core) : core_(std::move(core)) {}

  std::shared_ptr<Core> core_;
};

/// One module in memory. Destroying it runs the module's destructors and frees its code and data.
class LoadedCode {
public:
  LoadedCode(const LoadedCode &) = delete;
  LoadedCode &operator=(const LoadedCode &) = delete;
  ~LoadedCode();

  /// Runs the module's constructors, which must come before any other use.
  void construct();

  /// The address of an external function or variable by its name in the IR, or null.
  [[nodiscard]] void *find(llvm::StringRef name) const { return addresses_.lookup(name); }

  /// The symbols that it needs and nobody has. Code that uses one traps.
  [[nodiscard]] const std::vector<std::string> &unknownSymbols() const { return unknown_; }

  /// For code from `loadJumps`. Other threads may be calling it.
  llvm::Error redirect(const Session::Addresses &targets);

private:
  friend class Session;

  explicit LoadedCode(std::shared_ptr<Session::Core> core);

  std::shared_ptr<Session::Core> core_;
  llvm::orc::JITDylib &dylib_;
  llvm::StringMap<void *> addresses_;
  std::vector<std::string> unknown_;
  Initializers initializers_;
  bool isConstructed_ = false;
};

} // namespace lanewise::jit
