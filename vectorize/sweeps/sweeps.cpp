#include "vectorize/sweeps/sweeps.hpp"

#include "vectorize/loop/inductions.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace lanewise::vectorize {

PreservedAnalyses tileSweeps(const PassContext &pass) {
  if (const LoopInfo &loops = pass.get<LoopAnalysis>();
      loops.empty() || (loops.getTopLevelLoops().size() == 1 && (*loops.begin())->isInnermost()))
    return PreservedAnalyses::all();
  bool isChanged = simplifyLoops(pass);
  // Loops are known by their headers, since each change rebuilds the analyses.
  const auto headers = map_to_vector(pass.get<LoopAnalysis>().getLoopsInPreorder(),
                                     [](const Loop *loop) { return WeakVH(loop->getHeader()); });
  SmallPtrSet<const Value *, 16> taken;
  constexpr unsigned maxChanges = 4;
  unsigned changes = 0;
  for (Value *header : headers) {
    Loop *loop = pass.get<LoopAnalysis>().getLoopFor(cast_or_null<BasicBlock>(header));
    if (!loop || taken.contains(header))
      continue;
    auto series = sweeps::repeatedBy(*loop, pass);
    // Inside another loop, the arrays are mostly rows, which are in the cache anyway.
    if (!series && loop->isOutermost())
      series = sweeps::startingAt(*loop, pass);
    if (!series)
      continue;
    if (++changes > maxChanges) {
      pass.runOutAt(loop->getHeader()->front());
      break;
    }
    const size_t count = series->sweeps.size();
    pass.remark(*loop, Twine(count) + (count == 1 ? " sweep" : " sweeps") +
                           ", over arrays that outgrow the cache")
        .addTechnique(series->time ? "time tiles" : "fusion");
    for (const sweeps::Sweep &sweep : series->sweeps)
      taken.insert_range(sweep.loop->blocks());
    sweeps::runInBands(*series, pass);
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
    simplifyLoops(pass);
    isChanged = true;
  }
  return isChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
