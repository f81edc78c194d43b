// Splits a loop's range where a test on its counter changes, an index wraps, or two indices cross.
//
//     left = i > 0 ? x[i - 1] : 0;          left = x[i - 1];
//     right = x[(i + 1) % n];               right = x[i + 1];       while 0 < i < n - 1
//
// A value that the first iterations take from elsewhere, such as `previous = n - 1`, is the same
// case: its line starts late. Each value is replaced only for as long as it keeps to its line.
#include "vectorize/normalize/reshapings.hpp"
#include "vectorize/normalize/usual_outcome.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether the value depends on a phi that only joins a line after the first iteration.
bool startsLate(Stretch &stretch, Value *value, SmallPtrSetImpl<Value *> &seen) {
  if (!stretch.body().contains(value) || !seen.insert(value).second)
    return false;
  const Course course = *stretch.lines().courseOf(value);
  if (const auto *phi = dyn_cast<PHINode>(value); phi && course.limit)
    return !stretch.body().feeds(phi, [&](const Use &use) { return use.getUser() == phi; });
  return any_of(course.premises,
                [&](Value *premise) { return startsLate(stretch, premise, seen); });
}

void straighten(Stretch &stretch, Value *value) {
  SmallPtrSet<Value *, 8> seen;
  stretch.credit(startsLate(stretch, value, seen) ? "peeled" : "split range");
  stretch.relyOn(value);
}

bool bends(Stretch &stretch, Value *value) {
  const auto course = stretch.lines().courseOf(value);
  return course && course->bends && course->line.isExact;
}

/// A select on data costs a vector little, but a branch costs masks and the work of both sides.
bool isCostly(const Body &body, const Instruction *test) {
  const auto isBranch = [](const Use &use) { return isa<BranchInst>(use.getUser()); };
  SmallVector<const Value *> pending{test};
  while (!pending.empty())
    for (const Use &use : pending.pop_back_val()->uses()) {
      if (isBranch(use) || (isa<SelectInst>(use.getUser()) && body.feedsAddress(use.getUser())))
        return true;
      if (use.getUser()->getType()->isIntegerTy(1) && use.getUser()->hasOneUse() &&
          !isa<PHINode>(use.getUser()))
        pending.push_back(use.getUser());
    }
  return false;
}

void foldTests(Stretch &stretch) {
  const Body &body = stretch.body();
  SmallVector<Instruction *> cheap;
  for (Instruction *test : body.instructions()) {
    if (!test->getType()->isIntegerTy(1) || !isa<ICmpInst, PHINode>(test) || test->use_empty() ||
        test->getParent() == body.latch() || !bends(stretch, test))
      continue;
    if (outcomeToStay(body, test))
      cheap.push_back(test);
    else if (isCostly(body, test))
      straighten(stretch, test);
  }
  for (Instruction *test : cheap)
    stretch.relyOn(test);
}

/// In x[i] = f(x[n - 1 - i]), each half of the range is free of dependences.
void stopAtCrossings(Stretch &stretch) {
  Lines &lines = stretch.lines();
  const auto accesses = stretch.body().accesses();
  const auto objectOf = [](const Line &line) { return getUnderlyingObject(line.base); };
  const auto opposes = [&](Instruction *store, const Line &read) {
    const auto line = isa<StoreInst>(store) ? lines.addressOf(store) : std::nullopt;
    return line && line->step != 0 && read.step != 0 && (line->step < 0) != (read.step < 0) &&
           objectOf(*line) == objectOf(read);
  };
  for (Instruction *load : make_filter_range(accesses, IsaPred<LoadInst>)) {
    const auto read = lines.addressOf(load);
    // A loop that writes at both ends stops in the middle anyway.
    if (!read || any_of(accesses, [&](Instruction *other) {
          return isa<StoreInst>(other) && lines.addressOf(other) == read;
        }))
      continue;
    for (Instruction *store : accesses) {
      if (!opposes(store, *read))
        continue;
      stretch.limitTo(stretch.limits().whileApart({*read, bytesOf(load)},
                                                  {*lines.addressOf(store), bytesOf(store)}));
      stretch.credit("split range");
    }
  }
}

} // namespace

void splitRange(Stretch &stretch) {
  for (Instruction *access : stretch.body().accesses())
    if (Value *address = getLoadStorePointerOperand(access); bends(stretch, address))
      straighten(stretch, address);
  foldTests(stretch);
  stopAtCrossings(stretch);
}

} // namespace lanewise::vectorize
