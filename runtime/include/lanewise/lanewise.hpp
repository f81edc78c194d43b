// Lanewise's C++ API.
//
//     lanewise::Engine engine;
//     lanewise::Module module = engine.compile(source);
//     auto saxpy = module.function<void(size_t, float, const float *, float *)>("saxpy");
//     saxpy(n, 2.0f, x, y);
//
// Failures throw `lanewise::Error`. `Engine`, `Module` and `Function` are handles: cheap to copy,
// and safe to share among threads.
#pragma once

#include <lanewise/error.hpp>     // IWYU pragma: export
#include <lanewise/export.h>      // IWYU pragma: export
#include <lanewise/options.hpp>   // IWYU pragma: export
#include <lanewise/report.hpp>    // IWYU pragma: export
#include <lanewise/signature.hpp> // IWYU pragma: export
#include <lanewise/value.hpp>     // IWYU pragma: export

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace lanewise {

/// The library's version, such as "0.1.0". It ends in a null character.
LANEWISE_API std::string_view version();

/// A value of the option `cpu` with which another computer compiles code that runs on this one.
LANEWISE_API std::string hostCpu();

template <typename Prototype> class Function;

template <typename T> inline constexpr bool isSpan = false;
template <typename T> inline constexpr bool isSpan<std::span<T>> = true;

/// Loaded code. It is freed when the last `Module` and `Function` that refer to it are gone, which
/// may be after the engine is.
class LANEWISE_API Module {
public:
  /// The kernels' signatures, each loop's verdict, warnings and timings.
  /// Under `effort=tiered` it is that of the code that runs now. An earlier one stays valid.
  [[nodiscard]] const Report &report() const;

  /// Under `effort=tiered`, returns once calls run the full code. It throws if that cannot be
  /// compiled or loaded, and the quick code then stays.
  void wait() const;

  /// A kernel's signature. Here and below, an empty name stands for the module's only kernel.
  [[nodiscard]] const Signature &signature(std::string_view name = {}) const;

  /// Checks `Prototype`, such as `float(size_t, const float *)`, against the kernel's signature.
  template <typename Prototype>
  [[nodiscard]] Function<Prototype> function(std::string_view name = {}) const {
    return {*this, checkedSymbol(name, Function<Prototype>::signature())};
  }

  /// The address of an external function or variable, unchecked, or null if there is none or it
  /// needs an unknown symbol. It is valid while the module lives.
  [[nodiscard]] void *symbol(std::string_view name) const noexcept;

  /// A kernel's address, after the check of `function`, for a host that learns types at run time.
  /// Of `wanted`, only each type's kind, indirection, `readOnly` and size matter.
  [[nodiscard]] void *checkedSymbol(std::string_view name, const Signature &wanted) const;

  /// Calls a kernel with values by name. Checks types, ranges, stated extents, shapes and overlap,
  /// infers a missing size from an array, and supplies a missing output as zeros. The kernel writes
  /// to the arrays that are given. Only one that lacks its parameter's alignment is copied.
  CallResult call(std::string_view name, const Arguments &arguments) const;

private:
  friend class Engine;
  friend class BoundCall;
  friend class DirectCall;
  friend class Upgrade;
  struct State;

  explicit Module(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// A kernel of a known type, which keeps its module alive. A call is a bare indirect call.
template <typename Result, typename... Parameters> class Function<Result(Parameters...)> {
public:
  using Pointer = Result (*)(Parameters...);

  Result operator()(Parameters... arguments) const { return pointer_(arguments...); }

  /// Valid while the module lives.
  [[nodiscard]] Pointer pointer() const { return pointer_; }
  [[nodiscard]] const Module &module() const { return module_; }

private:
  friend class Module;

  Function(Module module, void *address)
      : pointer_(reinterpret_cast<Pointer>(address)), module_(std::move(module)) {}

  template <typename T> static Type typeOf() {
    Type type;
    if constexpr (std::is_reference_v<T>) {
      type = typeOf<std::remove_reference_t<T> *>();
    } else if constexpr (isSpan<T>) {
      type = typeOf<typename T::pointer>();
      type.size = sizeof(T);
    } else if constexpr (std::is_pointer_v<T>) {
      using Element = std::remove_all_extents_t<std::remove_pointer_t<T>>;
      if constexpr (std::is_pointer_v<Element>)
        type = typeOf<Element>();
      else
        type.kind = kindOf<Element>();
      ++type.indirection;
      type.readOnly = std::is_const_v<Element>;
      type.size = sizeof(void *);
    } else if constexpr (!std::is_void_v<T>) {
      static_assert(std::is_trivially_copyable_v<T>, "C takes only trivially copyable values");
      type.kind = kindOf<T>();
      type.size = sizeof(T);
    }
    return type;
  }

  static Signature signature() {
    Signature signature;
    signature.result = typeOf<Result>();
    signature.parameters = {Parameter{{}, typeOf<Parameters>(), {}}...};
    return signature;
  }

  Pointer pointer_;
  Module module_;
};

enum class Format : std::uint8_t {
  /// Optimized LLVM IR, as text.
  Ir,
  Assembly,
  /// The position-independent ELF object that `Engine::compile` would load.
  Object,
};

/// Code that was compiled and not loaded.
struct Emission {
  std::string code;
  Report report;
};

/// What `Engine::tune` found.
struct Tuning {
  struct Candidate {
    /// The lanes and vectors of each loop, in words.
    std::string plan;
    std::chrono::duration<double, std::nano> callTime{};
    /// Whether it gave the scalar code's results. No other can win.
    bool agrees = false;
  };

  /// The winner's code.
  Module module;
  /// The first is the cost model's choice.
  std::vector<Candidate> candidates;
  std::size_t winner = 0;
};

/// The compiler. Several threads may compile with one engine at once.
class LANEWISE_API Engine {
public:
  /// `options` apply to every compile, unless that compile overrides them.
  explicit Engine(const Options &options = {});

  /// Compiles and loads C or C++ source, IR text or bitcode, and runs its constructors.
  [[nodiscard]] Module compile(std::string_view source, const Options &options = {}) const;
  /// The same for a source that calls other modules' kernels, or uses their variables. They come
  /// ahead of registered symbols, in order, and live as long as the new module.
  [[nodiscard]] Module compile(std::string_view source, const Options &options,
                               std::span<const Module> imports) const;
  /// The same for a file. Diagnostics name it, and `#include "..."` looks beside it.
  [[nodiscard]] Module compileFile(const std::filesystem::path &path,
                                   const Options &options = {}) const;

  /// Compiles several plans, checks each against scalar code and times it, on copies of the
  /// arguments of a call to the kernel `name`. With the option `cache`, later compiles of this
  /// source with these options get the winner. No compile or round of timing starts after the
  /// budget.
  [[nodiscard]] Tuning tune(std::string_view source, std::string_view name,
                            const Arguments &arguments, const Options &options = {},
                            std::chrono::milliseconds budget = std::chrono::seconds(1)) const;

  /// Compiles without loading, so the code may be for any CPU or target and use any symbol.
  [[nodiscard]] Emission emit(std::string_view source, Format format,
                              const Options &options = {}) const;
  [[nodiscard]] Emission emitFile(const std::filesystem::path &path, Format format,
                                  const Options &options = {}) const;

  /// Loads what a server compiled: the answers to `GET /v1/kernels/ID/object` and to
  /// `GET /v1/kernels/ID`. The code runs in this process, so the server must be trusted.
  [[nodiscard]] Module load(std::string_view object, std::string_view description) const;

  /// Lets modules compiled from now on use a function or variable of the host under `name`. It
  /// hides a library function or an earlier symbol of that name. A function must not throw.
  template <typename T> void registerSymbol(std::string_view name, T *address) {
    registerAddress(name, reinterpret_cast<std::uintptr_t>(address));
  }

  /// Calls `work(job)` at least once, on up to `threads` threads at a time, and returns when all
  /// those calls have. It must not throw.
  using Executor = std::function<void(unsigned threads, void (*work)(void *), void *job)>;
  /// Has modules compiled from now on run their `threads` through the host's executor.
  void setExecutor(Executor executor);

private:
  struct State;

  void registerAddress(std::string_view name, std::uintptr_t address);

  std::shared_ptr<State> state_;
};

} // namespace lanewise
