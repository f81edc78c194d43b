// Keeps memory cells in registers, where another access might touch them.
//
//     for (; i < s->n; i++)             n = s->n, p = s->data, sum = *total;
//       *total += s->data[i];           for (; i < n, and p + i has not got to a cell; i++)
//                                         sum += p[i];
//                                       *total = sum;
//
// The stretch ends before any access could meet a cell that either of them writes, so within it the
// cell is a private variable. A cell is loaded early only if it is known to exist, and is stored
// only if the source would have stored it.
#include "vectorize/normalize/reshapings.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

using Accesses = SmallVector<Instruction *>;

struct Cell {
  bool isLoaded() const { return any_of(originals, IsaPred<LoadInst>); }
  bool isStored() const { return any_of(originals, IsaPred<StoreInst>); }
  Type *type() const { return getLoadStoreType(originals.front()); }

  Sweep sweep;
  Accesses originals;
};

class Promoter {
public:
  explicit Promoter(Stretch &stretch)
      : stretch_(stretch), source_(stretch.source()), body_(stretch.body()) {}

  bool run() {
    constexpr size_t maxCells = 24;
    while (cells_.size() < maxCells && promoteNext()) {
    }
    return all_of(cells_, [&](const Cell &cell) { return keepApart(cell); });
  }

private:
  bool promoteNext() {
    const Accesses accesses = body_.accesses();
    for (Instruction *first : accesses) {
      const auto course = stretch_.lines().courseOf(getLoadStorePointerOperand(first));
      if (!course || course->line.step != 0 || course->isLimited || !tried_.insert(first).second)
        continue;
      const Accesses copies = filter_to_vector(accesses, [&](Instruction *other) {
        const auto address = stretch_.lines().courseOf(getLoadStorePointerOperand(other));
        return address && !address->isLimited && address->line == course->line &&
               getLoadStoreType(other) == getLoadStoreType(first);
      });
      tried_.insert_range(copies);
      const Cell cell{{course->line, bytesOf(first)}, map_to_vector(copies, [&](Instruction *copy) {
                        return stretch_.originalOf(copy);
                      })};
      if (!makeLoadable(cell, copies))
        continue;
      if (isAnObstacle(cell, copies))
        stretch_.credit(isInArray(cell) ? "split range" : "promoted");
      promote(cell, copies);
      cells_.push_back(cell);
      stretch_.lines().forget();
      return true;
    }
    return false;
  }

  bool alwaysRuns(const Instruction *original) const { return source_.alwaysRuns(original); }

  bool isAlwaysStored(const Cell &cell) const {
    return any_of(cell.originals, [&](Instruction *access) {
      return isa<StoreInst>(access) && alwaysRuns(access);
    });
  }

  bool steers(const Instruction *load) const {
    return body_.feedsAddress(load) || body_.feeds(load, [&](const Use &use) {
      const auto *branch = dyn_cast<BranchInst>(use.getUser());
      return branch && any_of(stretch_.exits(), [&](const Stretch::Exit &exit) {
               return exit.from == branch->getParent();
             });
    });
  }

  /// Whether the cell is an element of an array that the loop writes.
  bool isInArray(const Cell &cell) const {
    const auto objectOf = [](const Instruction *access) {
      return getUnderlyingObject(getLoadStorePointerOperand(access));
    };
    return any_of(source_.body.accesses(), [&](const Instruction *other) {
      return isa<StoreInst>(other) && objectOf(other) == objectOf(cell.originals.front()) &&
             !source_.loop.isLoopInvariant(getLoadStorePointerOperand(other)) &&
             source_.mayAlias(other, cell.originals.front());
    });
  }

  /// The vectorizer itself can guard a load that is mere data, and sink a store that always runs.
  bool isAnObstacle(const Cell &cell, const Accesses &copies) const {
    if (cell.isStored())
      return cell.isLoaded() || !isAlwaysStored(cell);
    const auto mayOverwrite = [&](const Instruction *other) {
      return isa<StoreInst>(other) && source_.mayAlias(other, cell.originals.front());
    };
    return isInArray(cell) || (any_of(source_.body.accesses(), mayOverwrite) &&
                               any_of(copies, [&](Instruction *load) { return steers(load); }));
  }

  bool isKnownToExist(const Cell &cell) const {
    Instruction *access = cell.originals.front();
    Value *pointer = getLoadStorePointerOperand(access);
    if (isDereferenceablePointer(pointer, cell.type(), access->getDataLayout()))
      return true;
    const auto hasTouched = [&](const User *user) {
      const auto *earlier = dyn_cast<Instruction>(user);
      return earlier && getLoadStorePointerOperand(earlier) == pointer && !earlier->isVolatile() &&
             earlier->getFunction() == access->getFunction() && !body_.contains(earlier) &&
             bytesOf(earlier) >= cell.sweep.bytes &&
             source_.dominators.properlyDominates(earlier->getParent(), source_.body.header());
    };
    const auto mayFree = [](const Instruction &instruction) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      return call && !call->onlyReadsMemory() && !call->hasFnAttr(Attribute::NoFree);
    };
    return isa<Argument, Instruction>(pointer) && any_of(pointer->users(), hasTouched) &&
           none_of(instructions(*access->getFunction()), mayFree);
  }

  bool makeLoadable(const Cell &cell, const Accesses &copies) {
    const bool hasFixedAddress = all_of(cell.originals, [&](const Instruction *access) {
      return source_.loop.isLoopInvariant(getLoadStorePointerOperand(access));
    });
    // An address that comes from another cell is right only until the iteration stores something.
    if (!hasFixedAddress) {
      const Accesses all = source_.body.accesses();
      return alwaysRuns(cell.originals.front()) &&
             find(all, cell.originals.front()) <= find_if(all, IsaPred<StoreInst>);
    }
    if (any_of(cell.originals, [&](Instruction *access) { return alwaysRuns(access); }) ||
        isKnownToExist(cell))
      return true;
    if (!cell.isLoaded() || !isAnObstacle(cell, copies))
      return false;
    stretch_.waitFor(cell.originals);
    return true;
  }

  void promote(const Cell &cell, const Accesses &copies) {
    Limits &limits = stretch_.limits();
    Value *address = limits.startOf(cell.sweep.line);
    Value *initial = limits.ir.CreateAlignedLoad(cell.type(), address, Align(1));
    const auto update = [&](Instruction &access, Value *value) {
      if (!is_contained(copies, &access))
        return value;
      if (isa<StoreInst>(access))
        value = access.getOperand(0);
      else
        access.replaceAllUsesWith(value);
      tried_.erase(&access);
      access.eraseFromParent();
      return value;
    };
    if (!cell.isStored()) {
      body_.trace(initial, update);
      return;
    }
    const Body::Values values = body_.carry(initial, update);
    auto *own = cast<PHINode>(&body_.header()->front());
    const Value *object = getUnderlyingObject(address);
    const bool mayStore = isAlwaysStored(cell) || isa<AllocaInst>(object) || isNoAliasCall(object);
    for (const Stretch::Exit &exit : stretch_.exits()) {
      IRBuilder<> ir(exit.place);
      Value *value = values.lookup(exit.from);
      if (!mayStore) {
        Type *bits = ir.getIntNTy(8 * cell.sweep.bytes);
        Value *before = ir.CreateBitOrPointerCast(initial, bits);
        Value *differs = ir.CreateICmpNE(ir.CreateBitOrPointerCast(value, bits), before);
        ir.SetInsertPoint(SplitBlockAndInsertIfThen(ir.CreateFreeze(differs), exit.place, false));
      }
      ir.CreateAlignedStore(value, address, Align(1));
    }
    if (!cell.isLoaded() && !cell.type()->isPointerTy() && !mayStore)
      mergeWithTwin(*own, initial);
  }

  /// LICM may have carried the cell's value in a phi already, while leaving the stores.
  void mergeWithTwin(PHINode &own, Value *initial) {
    for (PHINode &twin : body_.header()->phis()) {
      if (&twin == &own || twin.getType() != own.getType() || own.use_empty() ||
          !areCongruent(body_.next(own), body_.next(twin), own, twin))
        continue;
      Limits &limits = stretch_.limits();
      Type *bits = limits.ir.getIntNTy(own.getDataLayout().getTypeSizeInBits(own.getType()));
      Value *start = limits.ir.CreateBitCast(twin.getIncomingValueForBlock(body_.preheader), bits);
      stretch_.limitTo(
          limits.ifTrue(limits.ir.CreateICmpEQ(start, limits.ir.CreateBitCast(initial, bits)),
                        limits.unlimited()));
      own.replaceAllUsesWith(&twin);
      own.eraseFromParent();
      return;
    }
  }

  bool areCongruent(Value *first, Value *second, const PHINode &own, const PHINode &twin,
                    unsigned depth = 0) const {
    constexpr unsigned maxDepth = 4;
    if (first == second || (first == &own && second == &twin))
      return true;
    const auto *a = dyn_cast<PHINode>(first);
    const auto *b = dyn_cast<PHINode>(second);
    return a && b && a->getParent() == b->getParent() && body_.contains(a) &&
           a->getParent() != body_.header() && depth < maxDepth &&
           all_of(
               a->blocks(),
               [&](const BasicBlock *from) {
                 return areCongruent(a->getIncomingValueForBlock(from),
                                     b->getIncomingValueForBlock(from), own, twin, depth + 1);
               });
  }

  bool conflicts(const Cell &cell, ArrayRef<Instruction *> others) const {
    return any_of(others, [&](const Instruction *other) {
      return any_of(cell.originals, [&](const Instruction *own) {
        return (cell.isStored() || isa<StoreInst>(other)) && source_.mayAlias(own, other);
      });
    });
  }

  bool keepApart(const Cell &cell) {
    Limits &limits = stretch_.limits();
    for (const Cell *other = cells_.begin(); other != &cell; ++other)
      if (conflicts(cell, other->originals))
        stretch_.limitTo(limits.whileApart(cell.sweep, other->sweep));
    for (Instruction *access : body_.accesses()) {
      if (!conflicts(cell, stretch_.originalOf(access)))
        continue;
      const auto line = stretch_.lines().addressOf(access);
      if (!line)
        return false;
      stretch_.relyOn(getLoadStorePointerOperand(access));
      stretch_.limitTo(limits.whileApart(cell.sweep, {*line, bytesOf(access)}));
    }
    return true;
  }

  Stretch &stretch_;
  const SourceLoop &source_;
  const Body &body_;
  SmallVector<Cell, 4> cells_;
  SmallPtrSet<const Instruction *, 16> tried_;
};

} // namespace

bool promoteCells(Stretch &stretch) { return Promoter(stretch).run(); }

} // namespace lanewise::vectorize
