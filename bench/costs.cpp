// Measures the instructions behind vectorize/target/prices.cpp. See docs/costs.md.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>

namespace {

/// Each probe runs 64 copies of its instruction 1000 times. Registers 0 to 2 hold 1.0, register 3
/// holds small indices, register 4 and k1 hold a mask, and rdi points to a page of zeros.
using Probe = void (*)(void *page);

#define PROBE_AFTER(setUp, code)                                                                   \
  [](void *page) {                                                                                 \
    asm volatile(".intel_syntax noprefix\n"                                                        \
                 "mov eax, 0x3f800000; vmovd xmm0, eax; vpbroadcastd ymm0, xmm0\n"                 \
                 "vmovaps ymm1, ymm0; vmovaps ymm2, ymm0; vpxor xmm3, xmm3, xmm3\n"                \
                 "vpcmpeqd ymm4, ymm4, ymm4; mov esi, 1; mov ecx, 1000\n" setUp "\n"               \
                 "2: .rept 64\n" code "\n.endr\n"                                                  \
                 "dec ecx; jnz 2b; vzeroupper\n.att_syntax"                                        \
                 :                                                                                 \
                 : "D"(page)                                                                       \
                 : "rax", "rcx", "rdx", "rsi", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5",     \
                   "memory", "cc");                                                                \
  }
#define PROBE(code) PROBE_AFTER("", code)
#define WIDE(code)                                                                                 \
  PROBE_AFTER("vpbroadcastd zmm0, eax; vmovaps zmm1, zmm0; vmovaps zmm2, zmm0; kxnorw k1, k1, k1", \
              code)

struct Row {
  const char *name;
  /// Independent copies, and copies that each need the one before; the second may be null.
  Probe throughput;
  Probe latency;
};

#define BINARY(probe, name, r)                                                                     \
  Row { name " " r, probe(name " " r "0, " r "1, " r "2"), probe(name " " r "0, " r "0, " r "2") }

const auto avx2 = std::to_array<Row>({
    {"load 32", PROBE("mov eax, [rdi]"), PROBE_AFTER("xor eax, eax", "mov eax, [rdi + rax]")},
    {"store 32", PROBE("mov [rdi], eax"), nullptr},
    {"div 32", PROBE("mov eax, 0x7fffffff; xor edx, edx; div ecx"), nullptr},
    BINARY(PROBE, "vpaddd", "ymm"),
    BINARY(PROBE, "vpmulld", "ymm"),
    BINARY(PROBE, "vpmaddwd", "ymm"),
    BINARY(PROBE, "vpsadbw", "ymm"),
    BINARY(PROBE, "vpsllvd", "ymm"),
    BINARY(PROBE, "vpshufb", "ymm"),
    {"vpermd ymm", PROBE("vpermd ymm0, ymm3, ymm2"), PROBE("vpermd ymm0, ymm3, ymm0")},
    {"vpermq ymm", PROBE("vpermq ymm0, ymm2, 27"), PROBE("vpermq ymm0, ymm0, 27")},
    {"vpmovzxbd ymm", PROBE("vpmovzxbd ymm0, xmm1"), PROBE("vpmovzxbd ymm0, xmm0")},
    {"vpmovzxbd ymm, load", PROBE("vpmovzxbd ymm0, [rdi]"), nullptr},
    {"vblendvps ymm", PROBE("vblendvps ymm0, ymm1, ymm2, ymm4"),
     PROBE("vblendvps ymm0, ymm0, ymm2, ymm4")},
    BINARY(PROBE, "vaddps", "ymm"),
    BINARY(PROBE, "vmulps", "ymm"),
    BINARY(PROBE, "vdivps", "ymm"),
    BINARY(PROBE, "vdivpd", "ymm"),
    {"vsqrtps ymm", PROBE("vsqrtps ymm0, ymm1"), PROBE("vsqrtps ymm0, ymm0")},
    {"vpmovmskb ymm", PROBE("vpmovmskb eax, ymm1"), nullptr},
    {"vpextrd", PROBE("vpextrd eax, xmm1, 1"), nullptr},
    {"vpinsrd, load", PROBE("vpinsrd xmm0, xmm1, [rdi], 1"), nullptr},
    {"load ymm", PROBE("vmovups ymm0, [rdi]"), nullptr},
    {"store ymm", PROBE("vmovups [rdi], ymm0"), nullptr},
    {"masked load ymm", PROBE("vmaskmovps ymm0, ymm4, [rdi]"), nullptr},
    {"masked store ymm", PROBE("vmaskmovps [rdi], ymm4, ymm0"), nullptr},
    {"gather 8 x 32",
     PROBE("vpxor xmm0, xmm0, xmm0; vmovaps ymm5, ymm4; vpgatherdd ymm0, [rdi + 4 * ymm3], ymm5"),
     nullptr},
    {"reload ymm, whole", PROBE("vmovups [rdi], ymm3; vmovups ymm3, [rdi]"), nullptr},
    {"reload ymm, shifted", PROBE("vmovups [rdi], ymm3; vmovups ymm3, [rdi + 4]"), nullptr},
});

const auto avx512 = std::to_array<Row>({
    BINARY(WIDE, "vpaddd", "zmm"),
    BINARY(WIDE, "vpmulld", "zmm"),
    BINARY(WIDE, "vpermd", "zmm"),
    BINARY(WIDE, "vaddps", "zmm"),
    BINARY(WIDE, "vdivps", "zmm"),
    {"vpcompressd zmm", WIDE("vpcompressd zmm0%{k1%}%{z%}, zmm1"),
     WIDE("vpcompressd zmm0%{k1%}, zmm0")},
    {"vpcmpd zmm", WIDE("vpcmpeqd k2, zmm0, zmm1"), WIDE("vpcmpeqd k1%{k1%}, zmm0, zmm1")},
    {"load zmm", WIDE("vmovups zmm0, [rdi]"), nullptr},
    {"masked store zmm", WIDE("vmovups [rdi]%{k1%}, zmm0"), nullptr},
    {"gather 16 x 32",
     WIDE("vpxor xmm0, xmm0, xmm0; kmovw k2, k1; vpgatherdd zmm0%{k2%}, [rdi + 4 * zmm3]"),
     nullptr},
    {"scatter 16 x 32", WIDE("kmovw k2, k1; vpscatterdd [rdi + 4 * zmm3]%{k2%}, zmm3"), nullptr},
});

/// In turns with a chain of additions, which takes one cycle each at whatever the clock is then.
double cyclesOf(Probe probe) {
  const auto secondsOf = [](Probe timed) {
    alignas(4096) std::array<std::uint8_t, 4096> page{};
    const auto start = std::chrono::steady_clock::now();
    timed(page.data());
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

void print(const Row &row) {
  fmt::print("{:22}{:12.2f}{:>10}\n", row.name, cyclesOf(row.throughput),
             row.latency ? fmt::format("{:.1f}", cyclesOf(row.latency)) : "");
}

} // namespace

int main() try {
  if (!__builtin_cpu_supports("x86-64-v3")) {
    fmt::print(stderr, "The measurement needs a CPU with AVX2.\n");
    return 1;
  }
  fmt::print("{:22}{:>12}{:>10}\n", "cycles", "throughput", "latency");
  std::ranges::for_each(avx2, print);
  if (__builtin_cpu_supports("x86-64-v4"))
    std::ranges::for_each(avx512, print);
} catch (const std::exception &) {
  return 1;
}
