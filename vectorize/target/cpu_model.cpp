#include "vectorize/target/cpu_model.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/MC/MCSubtargetInfo.h>

namespace lanewise::vectorize {
namespace {

using enum Work;

struct Row {
  Work work;
  float cycles;
  float latency;
};

constexpr CpuModel changed(CpuModel model, std::initializer_list<Row> rows) {
  for (const Row &row : rows)
    model.timings[static_cast<unsigned>(row.work)] = {row.cycles, row.latency};
  return model;
}

constexpr CpuModel withCaches(CpuModel model, unsigned ownKilobytes, unsigned sharedMegabytes) {
  model.ownCache = ownKilobytes << 10;
  model.sharedCache = sharedMegabytes << 20;
  return model;
}

// Each family takes the rows that its own file lacks from an earlier one.
constexpr CpuModel zen3 = changed(withCaches({}, 512, 32), {
#include "vectorize/target/cpus/zen3.inc"
                                                           });
constexpr CpuModel zen4 = changed(withCaches(zen3, 1024, 32), {
#include "vectorize/target/cpus/zen4.inc"
                                                              });
/// LLVM has no model of Zen 5, which is wider than Zen 4 and does 512 bits in one pass.
constexpr CpuModel zen5 = changed(zen4, {
                                            {Issue, 0.125, 0},
                                            {Add, 0.17, 1},
                                            {Gather4, 3.5, 0},
                                            {WideAdd, 0.25, 2},
                                            {WideDivide, 2.5, 10},
                                            {WideLoad, 0.5, 8},
                                            {WideStore, 1, 0},
#include "vectorize/target/cpus/zen5.inc"
                                        });
constexpr CpuModel intelAvx2 = changed(withCaches(zen3, 256, 12), {
#include "vectorize/target/cpus/intel_avx2.inc"
                                                                  });
constexpr CpuModel intelAvx512 =
    changed(withCaches(intelAvx2, 1024, 24), {
#include "vectorize/target/cpus/intel_avx512.inc"
                                                 // Measured on Ice Lake.
                                                 {Reload, 7, 0},
                                                 {Scatter16, 16, 0},
                                             });

/// From Skylake to Rocket Lake, the microcode against Gather Data Sampling makes every gather take
/// as long as one of 16 lanes does on Ice Lake.
constexpr CpuModel withSlowGathers(const CpuModel &model) {
  return changed(model, {{Gather4, 30, 40}, {Gather8, 30, 40}, {Gather16, 29, 40}});
}
constexpr CpuModel skylake = withSlowGathers(intelAvx2);
constexpr CpuModel iceLake = withSlowGathers(intelAvx512);

} // namespace

const CpuModel &CpuModel::usual() { return zen3; }

const CpuModel &CpuModel::of(const llvm::MCSubtargetInfo &cpu) {
  if (!cpu.getTargetTriple().isX86())
    return usual();
  const llvm::StringRef name = cpu.getCPU();
  const bool isWide = cpu.checkFeatures("+avx512f");
  // Code for a generic level may run on either maker's CPUs, and AMD's have more slow forms.
  if (name.starts_with("x86-64") || cpu.checkFeatures("+sse4a")) {
    if (!isWide)
      return zen3;
    return cpu.checkFeatures("+avx512vp2intersect") ? zen5 : zen4;
  }
  if (llvm::is_contained({"skylake", "skylake-avx512", "cascadelake", "cooperlake",
                          "icelake-client", "icelake-server", "tigerlake", "rocketlake"},
                         name))
    return isWide ? iceLake : skylake;
  return isWide ? intelAvx512 : intelAvx2;
}

} // namespace lanewise::vectorize
