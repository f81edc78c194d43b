// The lowerings of single recipes. Each defines the recipe's value in the step. Those that return
// bool or a pointer are special cases: they build nothing and say so when they do not apply.
#pragma once

#include "vectorize/loop/lower/step.hpp"

namespace lanewise::vectorize {

// memory.cpp
void lowerLoad(Step &step, Recipe *load);
void lowerStore(Step &step, Recipe *store);
/// One part of the step at consecutive addresses from `address`. The mask may be null.
Recipe *loadVector(Step &step, llvm::Type *type, Recipe *address, Recipe *mask,
                   const Details &details);
Recipe *storeVector(Step &step, Recipe *address, Recipe *value, Recipe *mask,
                    const Details &details);
/// For a CPU that masks no load: an address at which all lanes can be read, and where those in the
/// mask have their first `bytes`. Lanes within one page can be read if any of them is.
Recipe *readableLanes(Step &step, Recipe *address, Recipe *mask, unsigned bytes, unsigned pitch);
/// The address of lane zero. Reading ahead, it is one whose object LLVM does not know.
Recipe *firstAddress(Step &step, const Recipe *access);

// forwarding.cpp
bool lowerForwarded(Step &step, Recipe *load);
/// Whether whole steps of this width take the load from registers.
bool isForwarded(const Access &load, unsigned width);
/// How many steps LLVM is to put in one pass through the loop of this stage.
unsigned copiesOfStep(const LoopPlan &source, const Stage &stage);

// head.cpp
/// The access that some first iterations could align for vectors of this width, or null.
const Access *accessToAlign(const LoopPlan &source, unsigned width);
/// Those iterations, from iteration zero, if `end` is far enough away.
Progress lowerHead(Lowered &lowered, const Progress &start, Recipe *end);

// gather.cpp
Recipe *gather(Step &step, Recipe *load, unsigned part, Recipe *mask);
void scatter(Step &step, Recipe *store, unsigned part, Recipe *mask);
/// Accesses one address for each lane. Lanes outside the mask are sent to scratch memory.
Recipe *loadLanes(Step &step, llvm::Type *lane, llvm::ArrayRef<Recipe *> addresses, Recipe *mask,
                  const Details &details);
void storeLanes(Step &step, llvm::ArrayRef<Recipe *> addresses, Recipe *value, Recipe *mask,
                const Details &details);

// interleave.cpp
bool lowerInterleaved(Step &step, Recipe *access, std::int64_t stride);
/// The fields of the access's group. One that is in none is a group by itself.
Group groupOf(const LoopPlan &source, const Recipe *access);

// rows.cpp
/// One part of these fields, interleaved, in as many vectors as there are fields. Only the
/// rows in `lanes` matter.
Recipes computeRows(Step &step, llvm::ArrayRef<Recipe *> fields, unsigned part, Recipe *lanes,
                    bool descends);
/// One of the vectors of such rows, in which each of the fields has its record's lane of `value`.
Recipe *spreadOverRows(Step &step, Recipe *value, unsigned fields, unsigned vector, bool descends);

// row_scans.cpp
bool lowerRowScan(Step &step, Recipe *scan);

// wide_lanes.cpp
/// Null unless the recipe takes or gives a vector of the source.
Recipe *widenVector(Step &step, Recipe *recipe, unsigned part);
void lowerVectorLoad(Step &step, Recipe *load);
void lowerVectorStore(Step &step, Recipe *store);
void lowerVectorReduction(Step &step, Recipe *scan);

// near_loads.cpp
/// Each part of a load without a mask, or nothing.
Recipes loadNearby(Step &step, Recipe *load);

// windows.cpp
/// Each part of a load whose index is a scaled counter, or nothing.
Recipes loadFromWindows(Step &step, Recipe *load, Recipe *mask);

// rings.cpp
bool lowerRingLoad(Step &step, Recipe *load);
bool lowerRingStore(Step &step, Recipe *store);

// transpose.cpp
bool lowerTransposed(Step &step, Recipe *access);

// packing.cpp
bool lowerCompress(Step &step, Recipe *store);
bool lowerExpand(Step &step, Recipe *load);
/// The most iterations in one run if stores are packed in a buffer first.
std::optional<unsigned> packingLimit(const LoopPlan &source, const Recipe *store);

// tables.cpp
bool lowerTableLookup(Step &step, Recipe *load);

// periodic.cpp
/// The period of a counter taken modulo a constant.
std::optional<unsigned> periodOf(const LoopPlan &source, Recipe *recipe);
Recipe *lowerPeriodic(Step &step, Recipe *recipe, unsigned part);

// bitmaps.cpp
/// Defines the tests of single bits in a loaded word, which leaves the load itself unused.
void lowerBitTests(Step &step, Recipe *load);
bool lowerBitPacking(Step &step, Recipe *scan);

// bit_updates.cpp
bool lowerBitUpdate(Step &step, llvm::ArrayRef<Recipe *> cycle);

// scans.cpp
void lowerDelay(Step &step, Recipe *delay);
void lowerScan(Step &step, Recipe *scan);
/// The last lane of `earlier`, then all but the last lane of `later`.
Recipe *shiftIn(Builder &build, Recipe *earlier, Recipe *later);
Recipe *splatLast(Builder &build, Recipe *vector);
/// The lane whose total a round of a scan adds to this one, if any. Shuffles are cheapest within a
/// block, so the first rounds stay there; then each half takes the total of the half before it.
std::optional<unsigned> sourceInRound(unsigned lane, unsigned distance, unsigned bits);

// compositions.cpp
void lowerComposition(Step &step, Recipe *compose);

// reductions.cpp
bool lowerReduction(Step &step, Recipe *scan);
/// How many iterations one run of the stages may cover, if there is a limit.
std::optional<unsigned> runLimitOf(const LoopPlan &source);

// sums.cpp
bool lowerNarrowSum(Step &step, Recipe *scan);
std::optional<unsigned> narrowSumLimit(const Recipe *scan);

// checked_sums.cpp
bool lowerCheckedSum(Step &step, Recipe *scan);

// running_sums.cpp
bool lowerSumOfSums(Step &step, Recipe *scan);

// choices.cpp
bool lowerChoice(Step &step, Recipe *scan);
std::optional<unsigned> choiceLimit(const Recipe *scan);

// inner_loop.cpp
void lowerInnerLoop(Step &step, Recipe *loop);

// replicate.cpp
void lowerSerial(Step &step, llvm::ArrayRef<Recipe *> cycle);
/// A uniform recipe that is not speculatable: once, if any lane wants it.
void lowerOnce(Step &step, Recipe *recipe);
/// Once for each active lane, behind a branch.
void replicate(Step &step, Recipe *recipe);
void lowerCall(Step &step, Recipe *call);

// repairs.cpp
void lowerRepair(Step &step, Recipe *call);
/// One iteration of it, on the scalars that `valueOf` gives for its operands.
Recipe *repairScalar(Builder &build, const Recipe *call,
                     llvm::function_ref<Recipe *(Recipe *)> valueOf);

// estimates.cpp
/// Defines a quotient or a square root, if the stage estimates it.
void lowerEstimate(Step &step, Recipe *recipe);

// division.cpp
void lowerDivision(Step &step, Recipe *division);
/// Whether this divides 64-bit lanes by a constant, which LLVM would do lane by lane.
bool isWideDivision(const Step &step, const Recipe &recipe);

} // namespace lanewise::vectorize
