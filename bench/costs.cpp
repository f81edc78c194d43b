// Writes a CPU's table for vectorize/target/cpus/: by measuring this one, or from LLVM's scheduling
// model of another. See docs/costs.md.

#include <fmt/core.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <stdexcept>

namespace {

/// Each probe runs 64 copies of its instruction 1000 times. Registers 0 to 2 hold 1.0, register 3
/// holds small indices, register 4 and k1 hold a mask, and rdi points to a page of zeros.
struct Probe {
  void (*run)(void *page) = nullptr;
  std::string_view text;
};

#define PROBE_AFTER(setUp, code)                                                                   \
  Probe {                                                                                          \
    [](void *page) {                                                                               \
      asm volatile(".intel_syntax noprefix\n"                                                      \
                   "mov eax, 0x3f800000; vmovd xmm0, eax; vpbroadcastd ymm0, xmm0\n"               \
                   "vmovaps ymm1, ymm0; vmovaps ymm2, ymm0; vpxor xmm3, xmm3, xmm3\n"              \
                   "vpcmpeqd ymm4, ymm4, ymm4; mov esi, 1; mov ecx, 1000\n" setUp "\n"             \
                   "2: .rept 64\n" code "\n.endr\n"                                                \
                   "dec ecx; jnz 2b; vzeroupper\n.att_syntax"                                      \
                   :                                                                               \
                   : "D"(page)                                                                     \
                   : "rax", "rcx", "rdx", "rsi", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5",   \
                     "memory", "cc");                                                              \
    },                                                                                             \
        code                                                                                       \
  }
#define PROBE(code) PROBE_AFTER("", code)
#define WIDE(code)                                                                                 \
  PROBE_AFTER("vpbroadcastd zmm0, eax; vmovaps zmm1, zmm0; vmovaps zmm2, zmm0; kxnorw k1, k1, k1", \
              code)

struct Row {
  /// As in `vectorize::Work`.
  const char *name;
  /// Independent copies, and copies that each need the one before; the second may be missing.
  Probe throughput;
  Probe latency = {};
  /// Whether scheduling models know how long it takes. They leave out microcode and memory order.
  bool isModelled = true;
};

#define BINARY(row, probe, name, r)                                                                \
  Row { row, probe(name " " r "0, " r "1, " r "2"), probe(name " " r "0, " r "0, " r "2") }
#define UNARY(row, name)                                                                           \
  Row { row, PROBE(name " ymm0, ymm1"), PROBE(name " ymm0, ymm0") }
#define GATHER(name, index)                                                                        \
  PROBE("vpxor xmm0, xmm0, xmm0; vmovaps ymm5, ymm4; " name " ymm0, [rdi + 4 * " index "], ymm5")

const auto avx2 = std::to_array<Row>({
    {"Issue", PROBE("xor eax, eax")}, // Some CPUs fuse a nop with its neighbour.
    {"Add", PROBE("cmp esi, edi"), PROBE("add rax, rsi")},
    {"Multiply", PROBE("imul eax, esi, 77"), PROBE("imul rax, rsi")},
    {"Divide32", PROBE("mov eax, 0x7fffffff; xor edx, edx; div ecx"),
     PROBE("or eax, 0x7fffffff; xor edx, edx; div ecx"), false},
    {"Divide64", PROBE("mov rax, rdi; xor edx, edx; div rcx"),
     PROBE("or rax, rdi; xor edx, edx; div rcx"), false},
    {"Load", PROBE("mov eax, [rdi]"), PROBE_AFTER("xor eax, eax", "mov eax, [rdi + rax]")},
    {"Store", PROBE("mov [rdi], eax")},
    BINARY("VectorAdd", PROBE, "vpaddd", "ymm"),
    {"Shift", PROBE("vpslld ymm0, ymm1, 3"), PROBE("vpslld ymm0, ymm0, 3")},
    BINARY("Multiply16", PROBE, "vpmaddwd", "ymm"),
    BINARY("Multiply32", PROBE, "vpmulld", "ymm"),
    {"Blend", PROBE("vblendvps ymm0, ymm1, ymm2, ymm4"), PROBE("vblendvps ymm0, ymm0, ymm2, ymm4")},
    BINARY("Shuffle", PROBE, "vpshufb", "ymm"),
    {"Permute", PROBE("vpermd ymm0, ymm3, ymm2"), PROBE("vpermd ymm0, ymm3, ymm0")},
    {"Extend", PROBE("vpmovzxbd ymm0, xmm1"), PROBE("vpmovzxbd ymm0, xmm0")},
    // A round trip takes twice as long as either half.
    {"ToScalar", PROBE("vmovd eax, xmm1"), PROBE("vmovd eax, xmm0; vmovd xmm0, eax")},
    {"FromScalar", PROBE("vmovd xmm0, eax"), PROBE("vmovd eax, xmm0; vmovd xmm0, eax")},
    BINARY("FloatAdd", PROBE, "vaddps", "ymm"),
    BINARY("FloatMultiply", PROBE, "vmulps", "ymm"),
    {"MultiplyAdd", PROBE("vmovaps ymm0, ymm1; vfmadd213ps ymm0, ymm1, ymm3"),
     PROBE("vfmadd213ps ymm0, ymm1, ymm3")},
    BINARY("FloatCompare", PROBE, "vmaxps", "ymm"),
    UNARY("Convert", "vcvtdq2ps"),
    BINARY("DivideFloats", PROBE, "vdivps", "ymm"),
    BINARY("DivideDoubles", PROBE, "vdivpd", "ymm"),
    UNARY("RootFloats", "vsqrtps"),
    UNARY("RootDoubles", "vsqrtpd"),
    {"VectorLoad", PROBE("vmovups ymm0, [rdi]")},
    {"VectorStore", PROBE("vmovups [rdi], ymm0")},
    {"MaskedLoad", PROBE("vmaskmovps ymm0, ymm4, [rdi]")},
    {"MaskedStore", PROBE("vmaskmovps [rdi], ymm4, ymm0")},
    {"Gather4", GATHER("vpgatherdq", "xmm3")},
    {"Gather8", GATHER("vpgatherdd", "ymm3")},
    {"Reload", PROBE("vmovups [rdi], ymm3; vmovups ymm3, [rdi]"), {}, false},
    {"BlockedReload", PROBE("vmovups [rdi], ymm3; vmovups ymm3, [rdi + 4]"), {}, false},
});

const auto avx512 = std::to_array<Row>({
    BINARY("WideAdd", WIDE, "vpaddd", "zmm"),
    BINARY("WideDivide", WIDE, "vdivps", "zmm"),
    {"WideLoad", WIDE("vmovups zmm0, [rdi]")},
    {"WideStore", WIDE("vmovups [rdi], zmm0")},
    {"Compress", WIDE("vpcompressd zmm0%{k1%}%{z%}, zmm1"), WIDE("vpcompressd zmm0%{k1%}, zmm0")},
    {"Gather16",
     WIDE("vpxor xmm0, xmm0, xmm0; kmovw k2, k1; vpgatherdd zmm0%{k2%}, [rdi + 4 * zmm3]")},
    {"Scatter16", WIDE("kmovw k2, k1; vpscatterdd [rdi + 4 * zmm3]%{k2%}, zmm3")},
});

/// In turns with a chain of additions, which takes one cycle each at whatever the clock is then.
double measure(const Probe &probe) {
  const auto secondsOf = [](const Probe &timed) {
    alignas(4096) std::array<std::uint8_t, 4096> page{};
    const auto start = std::chrono::steady_clock::now();
    timed.run(page.data());
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  double own = HUGE_VAL;
  double additions = HUGE_VAL;
  for (int round = 0; round < 200; ++round) {
    own = std::min(own, secondsOf(probe));
    additions = std::min(additions, secondsOf(PROBE("add rax, rsi")));
  }
  return own / additions;
}

/// Nothing if llvm-mca fails.
std::optional<double> simulate(const Probe &probe, const std::string &cpu) {
  constexpr int iterations = 1000;
  llvm::SmallString<64> input;
  llvm::SmallString<64> output;
  int file = -1;
  if (llvm::sys::fs::createTemporaryFile("probe", "s", file, input) ||
      llvm::sys::fs::createTemporaryFile("probe", "txt", output))
    throw std::runtime_error("no temporary file can be made");
  const llvm::FileRemover inputRemover(input);
  const llvm::FileRemover outputRemover(output);
  std::string text(probe.text);
  std::erase(text, '%');
  llvm::raw_fd_ostream(file, /*shouldClose=*/true) << ".intel_syntax noprefix\n" << text << '\n';
  if (llvm::sys::ExecuteAndWait(
          LLVM_MCA, {LLVM_MCA, "-mcpu=" + cpu, fmt::format("-iterations={}", iterations), input},
          std::nullopt, {std::nullopt, output.str(), ""}) != 0)
    return std::nullopt;
  double cycles = 0;
  const auto report = llvm::MemoryBuffer::getFile(output);
  if (!report || (*report)
                     ->getBuffer()
                     .split("Total Cycles:")
                     .second.split('\n')
                     .first.trim()
                     .getAsDouble(cycles))
    throw std::runtime_error("llvm-mca gave no count of cycles");
  return cycles / iterations;
}

/// With an empty `cpu`, it measures.
void print(const Row &row, const std::string &cpu) {
  const auto cyclesOf = [&](const Probe &probe) {
    return cpu.empty() ? measure(probe) : simulate(probe, cpu);
  };
  const std::string_view name = row.name;
  const auto cycles = row.isModelled || cpu.empty() ? cyclesOf(row.throughput) : std::nullopt;
  // A model that has a gather as quick as a few loads has only guessed.
  constexpr double quickestGather = 2.5;
  if (!cycles ||
      ((name.starts_with("Gather") || name.starts_with("Scatter")) && *cycles < quickestGather))
    return;
  // No chain of vector loads can be timed by itself. They take about twice as long as scalar ones.
  const double untimed = name.ends_with("Load") ? 8 : 0;
  const double latency = row.latency.run ? cyclesOf(row.latency).value_or(0) : untimed;
  fmt::print("{{{}, {:.2f}, {:.0f}}},\n", name, *cycles,
             name.ends_with("Scalar") ? latency / 2 : latency);
}

} // namespace

int main(int count, char **arguments) try {
  const std::string cpu = count > 1 ? arguments[1] : "";
  if (count > 2 || (!cpu.empty() && llvm::X86::parseArchX86(cpu, true) == llvm::X86::CK_None))
    throw std::runtime_error("give no argument to measure this CPU, or a name that -march takes");
  if (cpu.empty() && !__builtin_cpu_supports("x86-64-v3"))
    throw std::runtime_error("the measurement needs a CPU with AVX2");
  fmt::print("// Written by lanewise_costs, from {} {}.\n",
             cpu.empty() ? "measurements on" : "LLVM's model of",
             cpu.empty() ? llvm::sys::getHostCPUName().str() : cpu);
  for (const Row &row : avx2)
    print(row, cpu);
  llvm::SmallVector<llvm::StringRef> features;
  if (!cpu.empty())
    llvm::X86::getFeaturesForCPU(cpu, features);
  if (cpu.empty() ? __builtin_cpu_supports("x86-64-v4") : llvm::is_contained(features, "avx512f"))
    for (const Row &row : avx512)
      print(row, cpu);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
