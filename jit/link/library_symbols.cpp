#include "jit/link/library_symbols.hpp"

#include <cstdlib>
#include <cxxabi.h>
#include <dlfcn.h>
#include <map>
#include <memory>
#include <string_view>

// The helpers that x86-64 codegen calls. They come from the archives of libgcc and compiler-rt, and
// are hidden from `dlsym`. Only their addresses matter here, so their types do not.
// clang-format off
#define LANEWISE_BUILTINS(X) \
  X(__divti3) X(__udivti3) X(__modti3) X(__umodti3) X(__divmodti4) X(__udivmodti4) X(__multi3) \
  X(__muloti4) X(__mulodi4) X(__ashlti3) X(__ashrti3) X(__lshrti3) X(__clzti2) X(__ctzti2) \
  X(__popcountdi2) X(__popcountsi2) X(__popcountti2) X(__fixsfti) X(__fixdfti) X(__fixxfti) \
  X(__fixtfti) X(__fixunssfti) X(__fixunsdfti) X(__fixunsxfti) X(__fixunstfti) X(__floattisf) \
  X(__floattidf) X(__floattixf) X(__floattitf) X(__floatuntisf) X(__floatuntidf) \
  X(__floatuntixf) X(__floatuntitf) X(__extendhfsf2) X(__extendhfdf2) X(__extendhfxf2) \
  X(__extendhftf2) X(__truncsfhf2) X(__truncdfhf2) X(__truncxfhf2) X(__trunctfhf2) \
  X(__extendbfsf2) X(__truncsfbf2) X(__truncdfbf2) X(__trunctfbf2) X(__addtf3) X(__subtf3) \
  X(__multf3) X(__divtf3) X(__eqtf2) X(__netf2) X(__lttf2) X(__letf2) X(__gttf2) X(__getf2) \
  X(__unordtf2) X(__extendsftf2) X(__extenddftf2) X(__extendxftf2) X(__trunctfsf2) \
  X(__trunctfdf2) X(__trunctfxf2) X(__fixtfsi) X(__fixtfdi) X(__fixunstfsi) X(__fixunstfdi) \
  X(__floatsitf) X(__floatditf) X(__floatunsitf) X(__floatunditf) X(__mulsc3) X(__muldc3) \
  X(__mulxc3) X(__multc3) X(__divsc3) X(__divdc3) X(__divxc3) X(__divtc3) X(__powisf2) \
  X(__powidf2) X(__powixf2) X(__powitf2) X(__emutls_get_address) X(__fixhfti) X(__fixunshfti) \
  X(__floattihf) X(__floatuntihf) X(__cpu_indicator_init) X(__cpu_model) X(__cpu_features2)
// clang-format on

#define LANEWISE_DECLARE(name) extern "C" void builtin##name() __asm__(#name);
LANEWISE_BUILTINS(LANEWISE_DECLARE) // NOLINT(bugprone-reserved-identifier)

namespace lanewise::jit {
namespace {

constexpr std::string_view cLibraryNames =
    " malloc calloc realloc reallocarray aligned_alloc posix_memalign free "
    "memcpy memmove memset memcmp memchr memrchr memmem mempcpy memccpy bcmp bcopy bzero "
    "strlen strnlen wcslen strcmp strncmp strcasecmp strncasecmp strcoll strxfrm strcpy strncpy "
    "stpcpy stpncpy strcat strncat strdup strndup strchr strrchr strchrnul strstr strcasestr "
    "strspn strcspn strpbrk strtok strtok_r strsep strerror "
    "atoi atol atoll atof strtol strtoll strtoul strtoull strtof strtod strtold "
    "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
    "isxdigit tolower toupper __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc "
    "printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf puts fputs putchar putc "
    "fputc fwrite fflush stdout stderr "
    "__memcpy_chk __memmove_chk __memset_chk __strcpy_chk __strncpy_chk __strcat_chk __printf_chk "
    "__fprintf_chk __sprintf_chk __snprintf_chk __stack_chk_fail "
    "abs labs llabs div ldiv lldiv __isnan __isnanf __isnanl __isinf __isinff __isinfl isnan "
    "isnanf isinf isinff "
    "__assert_fail abort exit __errno_location perror getenv qsort qsort_r bsearch ffs ffsl ffsll "
    "rand srand rand_r random srandom drand48 srand48 lrand48 memalign explicit_bzero "
    "strtoimax strtoumax sscanf __isoc99_sscanf __isoc23_sscanf __isoc23_strtol __isoc23_strtoll "
    "__isoc23_strtoul __isoc23_strtoull wmemchr wmemcmp wmemcpy wmemmove wmemset "
    "time clock clock_gettime gettimeofday sysconf getauxval _setjmp longjmp "
    "pthread_once pthread_mutex_lock pthread_mutex_unlock call_once "
    "__cxa_atexit __cxa_finalize __libc_single_threaded ";

void *findBuiltin(std::string_view name) {
#define LANEWISE_ENTRY(name) {#name, reinterpret_cast<void *>(&builtin##name)},
  static const std::map<std::string_view, void *> builtins{LANEWISE_BUILTINS(LANEWISE_ENTRY)};
  const auto found = builtins.find(name);
  return found == builtins.end() ? nullptr : found->second;
}

/// What rustc's IR calls when a check fails. Nothing here unwinds, so each is a crash.
bool isRustPanic(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  const bool isInCore = name.starts_with("_ZN4core") || (name.starts_with("_R") && has("_4core"));
  // Only a panic can reach the code that formats its message, unless `fmt::write` is there too.
  const bool formats = has("4core3fmt") && !has("3fmt5write");
  return name == "rust_eh_personality" ||
         (isInCore && (has("9panicking") || has("_fail") || formats));
}

[[noreturn]] void panic() { __builtin_trap(); }

/// A symbol of the library itself. `dlsym` alone also searches the libraries that it depends on.
void *findOwnSymbol(void *library, const std::string &name) {
  void *address = library ? dlsym(library, name.c_str()) : nullptr;
  Dl_info info;
  void *holder = nullptr;
  void *wanted = nullptr;
  if (!address || !dladdr1(address, &info, &holder, RTLD_DL_LINKMAP) ||
      dlinfo(library, RTLD_DI_LINKMAP, static_cast<void *>(&wanted)) != 0)
    return nullptr;
  return holder == wanted ? address : nullptr;
}

void *findCppSymbol(const std::string &name) {
  static void *const library = dlopen("libstdc++.so.6", RTLD_LAZY);
  // A thread's end would call the destructor of a variable whose module may be gone.
  if (name == "__cxa_thread_atexit" || (name != "_Unwind_Resume" && !findOwnSymbol(library, name)))
    return nullptr;
  // As for malloc: the host may have its own operator new, and its own copy of std::cout.
  void *preferred = dlsym(RTLD_DEFAULT, name.c_str());
  return preferred ? preferred : dlsym(library, name.c_str());
}

} // namespace

void *findLibrarySymbol(const std::string &name) {
  if (void *builtin = findBuiltin(name))
    return builtin;
  // The process's own search order finds the allocator that the host really uses.
  if (cLibraryNames.find(' ' + name + ' ') != std::string_view::npos)
    return dlsym(RTLD_DEFAULT, name.c_str());
  if (name.starts_with("_ZGV")) {
    static void *const vectorMath = dlopen("libmvec.so.1", RTLD_LAZY);
    return findOwnSymbol(vectorMath, name);
  }
  // LLVM's runtime, unlike GCC's, goes on working in the child of a fork.
  if (name == "GOMP_parallel") {
    static void *const openMp = dlopen("libomp.so.5", RTLD_NOW);
    return findOwnSymbol(openMp, name);
  }
  if (isRustPanic(name))
    return reinterpret_cast<void *>(&panic);
  static void *const math = dlopen("libm.so.6", RTLD_LAZY);
  void *address = findOwnSymbol(math, name);
  return address ? address : findCppSymbol(name);
}

std::string describeUnknown(std::span<const std::string> names) {
  constexpr std::size_t longest = 1000;
  std::string list;
  for (const std::string &name : names) {
    const std::unique_ptr<char, decltype(&std::free)> plain(
        name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
        std::free);
    list += (list.empty() ? "'" : ", '") + (plain ? plain.get() : name) + "'";
  }
  return (names.size() > 1 ? "unknown symbols " : "unknown symbol ") + list.substr(0, longest) +
         ": kernels see libm, libstdc++, and the C library without its files and processes";
}

} // namespace lanewise::jit
