// A `SafeSum` is a reduction whose lanes are watched.
//
//     sum += x;  if (sum >> bits of a lane) stop
//
// A signed lane starts in the middle of its room, so one unsigned comparison tests both ends. A
// lane that is in its room before and after has had a small term, as a signed number. The terms
// that this says nothing about are tested themselves: unsigned ones, and those that a mask leaves
// out.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/safe_sums.hpp"
#include "vectorize/plan/combiner.hpp"

using namespace llvm;

namespace lanewise::vectorize {

bool lowerCheckedSum(Step &step, Recipe *scan) {
  const auto *found =
      find_if(scan->users(), [](const Recipe *user) { return user->is(Op::NearLimit); });
  if (found == scan->users().end())
    return false;
  Builder &build = step.build;
  const bool isSigned = (*found)->details.code;
  const unsigned bits = scan->bits();
  const auto middleOf = [&](unsigned room) { return isSigned ? std::int64_t{1} << (room - 1) : 0; };
  const unsigned room = SafeSum::bitsOfLane(bits, step.lanes());
  const unsigned roomAtStart = bits - SafeSum::spareBits(isSigned);
  Recipe *start = build.add(build.freeze(step.initial(scan)), middleOf(roomAtStart));
  Recipe *limit =
      build.select(build.isNonZero(build.binary(Op::LShr, start, roomAtStart)),
                   build.zero(scan->type()), build.integer(scan->type(), std::int64_t{1} << room));

  Recipes phis;
  Recipes sums;
  Recipes watched = step.eachPart([&](unsigned part) {
    Recipe *term = build.freeze(step.vector(scan->operand(1), part));
    Recipe *mask = scan->mask() ? build.freeze(step.vector(scan->mask(), part)) : nullptr;
    phis.push_back(step.carry(build.integer(term->type(), middleOf(room))));
    sums.push_back(build.add(phis.back(), build.select(mask, term, build.zero(term->type()))));
    return isSigned && !mask ? sums.back()
                             : build.binary(Op::Or, sums.back(), build.add(term, middleOf(room)));
  });
  // A whole step is given up for any lane, so it does not matter which one says so.
  Recipes isNear(step.parts, build.zero(build.vectorType(1, step.width)));
  for (; !step.isMasked && watched.size() > 1; watched.pop_back())
    watched.front() = build.binary(Op::Or, watched.front(), watched.back());
  for (auto [mask, value] : zip(isNear, watched))
    mask = build.compare(CmpInst::ICMP_UGE, value, build.splat(limit, step.width));
  step.define(*found, isNear);
  step.note("checked sum", phis.front());

  step.atEnd([=, &step, &build] {
    for (const auto [part, phi] : enumerate(phis))
      phi->addOperand(build.select(step.active(part), sums[part], phi));
  });
  step.finishWith(scan, [=, &step, &build, bias = middleOf(room) * step.lanes()] {
    return build.add(step.initial(scan),
                     build.add(reduceLanes(build, step.after(phis), Combiner::Add), -bias));
  });
  return true;
}

} // namespace lanewise::vectorize
