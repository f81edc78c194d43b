// Carries a stored value to the iteration that would reload it, which makes the recurrence a phi.
//
//     a[i] = a[i - 1] + b[i];           a[i] = last += b[i];
//
// It is right if no other store touches the element in between. Stores to the same array are
// compared by their offsets, and a stretch ends before any other store could come near.
#include "vectorize/loop/hints.hpp"
#include "vectorize/normalize/reshapings.hpp"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Forwarder {
public:
  /// Without a stretch, it works on the source itself.
  Forwarder(const SourceLoop &source, Stretch *stretch, Lines &lines, Limits &limits)
      : source_(source), stretch_(stretch), body_(stretch ? stretch->body() : source.body),
        lines_(lines), limits_(limits) {}

  bool run() {
    const auto accesses = body_.accesses();
    for (Instruction *store : make_filter_range(accesses, IsaPred<StoreInst>))
      for (Instruction *load : make_filter_range(accesses, IsaPred<LoadInst>))
        if (const auto distance = distanceOf(store, load); distance && !load->use_empty())
          forward(store, load, *distance);
    for (Instruction *load : forwarded_)
      load->eraseFromParent();
    lines_.forget();
    return !forwarded_.empty();
  }

private:
  Instruction *originalOf(Instruction *access) const {
    return stretch_ ? stretch_->originalOf(access) : access;
  }

  std::optional<Line> lineOf(Instruction *access) {
    const auto course = lines_.courseOf(getLoadStorePointerOperand(access));
    return course && (stretch_ || !course->isLimited) ? std::optional(course->line) : std::nullopt;
  }

  void relyOn(Instruction *access) {
    if (stretch_)
      stretch_->relyOn(getLoadStorePointerOperand(access));
  }

  /// How many iterations later the load reads what the store wrote.
  std::optional<std::int64_t> distanceOf(Instruction *store, Instruction *load) {
    // Further apart, whole vectors can pass through memory.
    constexpr std::int64_t maxDistance = 3;
    const auto written = lineOf(store);
    const auto read = written ? lineOf(load) : std::nullopt;
    if (!read || !read->isParallelTo(*written) || load->getType() != getLoadStoreType(store) ||
        std::abs(read->step) < bytesOf(load))
      return std::nullopt;
    for (std::int64_t distance = 1; distance <= maxDistance; ++distance)
      if (read->movedBy(distance * read->step) == *written)
        return distance;
    return std::nullopt;
  }

  bool touches(Instruction &access, Instruction *store) {
    return isa<LoadInst, StoreInst>(access) && lineOf(&access) == lineOf(store) &&
           getLoadStoreType(&access) == getLoadStoreType(store);
  }

  bool isTouchedOnEveryPath(Instruction *store) {
    SmallPtrSet<const BasicBlock *, 8> touched;
    const auto isTouched = [&](const BasicBlock *block) { return touched.contains(block); };
    for (BasicBlock *block : body_.blocks)
      if (any_of(*block, [&](Instruction &access) { return touches(access, store); }) ||
          (block != body_.header() && all_of(predecessors(block), isTouched)))
        touched.insert(block);
    return isTouched(body_.latch());
  }

  /// The stores that must be kept away at run time. Nothing if one is sure to interfere.
  std::optional<SmallVector<Instruction *>> rivalsOf(Instruction *store, Instruction *load,
                                                     std::int64_t distance) {
    const Line written = *lineOf(store);
    SmallVector<Instruction *> rivals;
    for (Instruction *other : body_.accesses()) {
      if (!isa<StoreInst>(other) || touches(*other, store) ||
          !source_.mayAlias(originalOf(other), originalOf(load)))
        continue;
      const auto line = lineOf(other);
      if (!line)
        return std::nullopt;
      rivals.push_back(other);
      for (std::int64_t later = 0; later <= distance && line->isParallelTo(written); ++later) {
        const std::int64_t past = line->movedBy(later * line->step).movedBy(-written.offset).offset;
        if (past > -bytesOf(other) && past < bytesOf(store))
          return std::nullopt;
      }
    }
    return rivals;
  }

  /// Whether the elements that the first iterations reload may be loaded ahead of the loop. Those
  /// between two that the first iteration touches belong to the same object.
  bool existsAhead(Instruction *load, std::int64_t distance) {
    return source_.alwaysRuns(originalOf(load)) &&
           (distance == 1 || source_.loop.getExitingBlock() == source_.body.latch());
  }

  /// Whether the source's previous iteration, if there was one, has touched the element.
  bool followsSource(Instruction *load, std::int64_t distance) const {
    Limits limits(source_.body.preheader->getTerminator());
    const auto course =
        Lines(source_.body, limits).courseOf(getLoadStorePointerOperand(originalOf(load)));
    return distance == 1 && course && !course->isLimited;
  }

  void forward(Instruction *store, Instruction *load, std::int64_t distance) {
    const Line written = *lineOf(store);
    const Line read = *lineOf(load);
    const bool isCycle = body_.feeds(load, [&](const Use &use) {
      return isa<StoreInst>(use.getUser()) && touches(*cast<Instruction>(use.getUser()), store);
    });
    // Off a cycle, the vectorizer can order the two accesses by itself.
    if ((!isCycle && (stretch_ || distance > 1)) || !isTouchedOnEveryPath(store))
      return;
    const auto rivals = rivalsOf(store, load, distance);
    const auto isParallel = [&](Instruction *rival) {
      return lineOf(rival)->isParallelTo(written);
    };
    if (!rivals || (!stretch_ && !all_of(*rivals, isParallel)))
      return;
    if (!existsAhead(load, distance)) {
      if (!stretch_ || !followsSource(load, distance))
        return;
      stretch_->waitFor(source_.body.latch()->getTerminator());
    }

    const Sweep window{read.step > 0 ? read : written,
                       distance * std::abs(read.step) + bytesOf(load)};
    for (Instruction *rival : *rivals) {
      if (!isParallel(rival))
        stretch_->limitTo(limits_.whileApart(window, {*lineOf(rival), bytesOf(rival)}));
      relyOn(rival);
    }
    relyOn(load);
    Value *value = body_.trace(nullptr, [&](Instruction &access, Value *known) -> Value * {
      if (!touches(access, store))
        return known;
      relyOn(&access);
      return isa<StoreInst>(access) ? access.getOperand(0) : &access;
    })[body_.latch()];
    for (std::int64_t ahead = distance - 1; ahead >= 0; --ahead) {
      Value *initial = limits_.ir.CreateAlignedLoad(
          load->getType(), limits_.startOf(read.movedBy(ahead * read.step)), Align(1));
      PHINode *phi = PHINode::Create(load->getType(), 2, "forwarded", body_.header()->begin());
      for (BasicBlock *from : predecessors(body_.header()))
        phi->addIncoming(from == body_.latch() ? value : initial, from);
      value = phi;
    }
    load->replaceAllUsesWith(value);
    forwarded_.push_back(load);
  }

  const SourceLoop &source_;
  Stretch *stretch_;
  const Body &body_;
  Lines &lines_;
  Limits &limits_;
  SmallVector<Instruction *> forwarded_;
};

constexpr StringLiteral technique = "forwarded";

} // namespace

void forwardStores(Stretch &stretch) {
  if (Forwarder(stretch.source(), &stretch, stretch.lines(), stretch.limits()).run())
    stretch.credit(technique);
}

bool forwardStores(const SourceLoop &source) {
  Limits limits(source.body.preheader->getTerminator());
  Lines lines(source.body, limits);
  const bool changed = Forwarder(source, nullptr, lines, limits).run();
  if (changed)
    addTechnique(source.loop, technique);
  return changed;
}

} // namespace lanewise::vectorize
