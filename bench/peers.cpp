#include "bench/peers.hpp"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <dlfcn.h>

#include <stdexcept>

namespace lanewise::bench {
namespace {

namespace fs = std::filesystem;

std::string findCompiler(const std::string &name) {
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  if (!path || !llvm::sys::fs::can_execute(*path))
    throw std::runtime_error(
        fmt::format("there is no compiler {}; install it or name another", name));
  return *path;
}

void *open(const std::string &library, const std::string &name) {
  void *handle = dlopen(library.c_str(), RTLD_NOW);
  void *kernel = handle ? dlsym(handle, name.c_str()) : nullptr;
  if (!kernel)
    throw std::runtime_error(fmt::format("cannot load {}: {}", name, dlerror()));
  return kernel;
}

} // namespace

Peers::Peers(const std::string &gcc, std::string cpu)
    : clang_(findCompiler("clang-22")), gcc_(findCompiler(gcc)), cpu_(std::move(cpu)) {
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("lanewise-bench", folder))
    throw std::system_error(error, "cannot make a temporary folder");
  scratch_ = folder.c_str();
}

Peers::~Peers() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

std::string Peers::run(const Command &command) const {
  const std::string log = scratch_ / "log";
  fs::remove(log);
  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  const int status = llvm::sys::ExecuteAndWait(command[0], words, {}, {std::nullopt, log, log});
  const auto buffer = llvm::MemoryBuffer::getFile(log);
  std::string output = buffer ? (*buffer)->getBuffer().str() : "";
  if (status != 0)
    throw std::runtime_error(fmt::format("{} failed:\n{}", fmt::join(command, " "), output));
  return output;
}

std::string Peers::majorVersion(const std::string &compiler) const {
  const std::string version = run({compiler, "-dumpversion"});
  return version.substr(0, version.find_first_of(".\n"));
}

void *Peers::load(Command command, const fs::path &source, const std::string &name) {
  const std::string object = scratch_ / "kernel.o";
  const std::string library = scratch_ / fmt::format("{}.so", libraries_++);
  command.insert(command.end(), {"-march=" + cpu_, "-fno-math-errno", "-fPIC", "-c", "-x", "c",
                                 fs::absolute(source), "-o", object});
  run(command);
  // Linking with -ffast-math would make the library flush subnormals for the whole process.
  run({clang_, "-shared", object, "-o", library, "-lmvec", "-lm"});
  return open(library, name);
}

void *Peers::buildInOneStep(const rig::KernelFile &file) {
  const std::string library = scratch_ / fmt::format("{}.so", libraries_++);
  run({clang_, "-O3", "-march=" + cpu_, "-fno-math-errno", "-fPIC", "-shared", file.path, "-o",
       library});
  return open(library, file.name);
}

std::map<Contender, void *> Peers::build(const rig::KernelFile &file) {
  const Command scalar{clang_, "-O2", "-fno-vectorize", "-fno-slp-vectorize"};
  Command clang{clang_, "-O3"};
  Command gcc{gcc_, "-O3", "-fno-trapping-math"};
  if (file.isRelaxed()) {
    clang.insert(clang.end(), {"-ffast-math", "-fveclib=libmvec"});
    gcc.emplace_back("-ffast-math");
  }
  std::map<Contender, void *> kernels{{Contender::Scalar, load(scalar, file.path, file.name)},
                                      {Contender::Clang, load(clang, file.path, file.name)},
                                      {Contender::Gcc, load(gcc, file.path, file.name)}};
  const fs::path twin = fs::path(file.path).replace_extension(".avx512");
  if (fs::exists(twin) && cpu_ == "native" && __builtin_cpu_supports("avx512vbmi2"))
    kernels[Contender::Intrinsics] = load({clang_, "-O3"}, twin, file.name);
  return kernels;
}

} // namespace lanewise::bench
