// A plan is SSA in a tree of loops and ifs, with no control-flow graph.
//
// Every recipe is a value and a user of values, and the two directions of that relation are kept in
// step. The same form holds a scalar loop as imported, where masks stand for its branches, and the
// vector code that lowering makes of it.
#pragma once

#include "vectorize/plan/opcode.hpp"

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/simple_ilist.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/FMF.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/Support/Allocator.h>

namespace llvm {
class SCEV;
class SCEVPredicate;
} // namespace llvm

namespace lanewise::vectorize {

/// What a recipe needs besides its operands. Each operation uses a few of these.
struct Details {
  /// A comparison's predicate, an intrinsic's id, or a scan's combiner.
  unsigned code = 0;
  /// Bytes for each unit of an offset's index.
  std::int64_t scale = 0;
  llvm::FastMathFlags math;
  /// For a zero extension: the operand's sign bit is clear wherever the result matters.
  bool nonNegative = false;
  /// For an addition: no bit is set in both operands, wherever the result matters.
  bool disjoint = false;
  /// For a load: it may run past the end of its object, but stays in a mapped page.
  bool readsAhead = false;
  /// For a load, a division or a call: it is safe and gives the same value wherever its operands
  /// are known, so it counts as speculatable.
  bool floats = false;
  /// For an if: it is so seldom taken that its code may be far away, and costs nothing.
  bool isRare = false;
  /// The scalar instruction that lends its source location, alignment and alias tags.
  llvm::Instruction *origin = nullptr;
  /// A shuffle's lanes, of which -1 is any value; or the fields of a `Repair`.
  llvm::ArrayRef<int> lanes;
  /// The library function that a call goes to in place of the one its origin calls.
  llvm::StringRef symbol;
  /// For a loop that later passes still work on: its metadata.
  llvm::MDNode *loopTag = nullptr;
  /// For an access: the alias scopes that it is in, and those that it is apart from.
  llvm::MDNode *scopes = nullptr;
  llvm::MDNode *apartFrom = nullptr;
};

class Recipe : public llvm::ilist_node<Recipe> {
public:
  using List = llvm::simple_ilist<Recipe>;

  Recipe(Op op, llvm::Type *type, unsigned id) : op_(op), type_(type), id_(id) {}

  Op op() const { return op_; }
  bool is(Op op) const { return op_ == op; }
  bool is(llvm::Intrinsic::ID id) const { return is(Op::Intrinsic) && details.code == id; }
  OpKind kind() const { return infoOf(op_).kind; }
  llvm::Type *type() const { return type_; }
  /// Unique in the plan, and greater for recipes made later.
  unsigned id() const { return id_; }

  /// One for a scalar.
  unsigned width() const;
  /// The size of one lane.
  unsigned bits() const;

  /// The operands, then the mask if there is one.
  llvm::ArrayRef<Recipe *> inputs() const { return inputs_; }
  llvm::ArrayRef<Recipe *> operands() const { return inputs().drop_back(masked_ ? 1 : 0); }
  Recipe *operand(unsigned index) const { return inputs_[index]; }
  /// The lanes that run this recipe, among those that run its region; null for all of them.
  Recipe *mask() const { return masked_ ? inputs_.back() : nullptr; }
  /// One entry for each use, so a recipe that uses this twice is there twice.
  llvm::ArrayRef<Recipe *> users() const { return users_; }

  void addOperand(Recipe *value);
  void setOperand(unsigned index, Recipe *value);
  void setMask(Recipe *mask);
  void replaceAllUsesWith(Recipe *replacement);

  /// The loop or if that holds this recipe; null for live-ins, the root and erased recipes.
  Recipe *parent() const { return parent_; }
  List &body() { return body_; }
  const List &body() const { return body_; }
  bool isRegion() const { return is(Op::Loop) || is(Op::If); }
  bool isInside(const Recipe *region) const;
  /// The recipe after this in its region, or null.
  Recipe *next();
  /// Puts this recipe into `region` ahead of `next`, or at its end if that is null.
  void moveTo(Recipe *region, Recipe *next = nullptr);
  /// Takes the recipe out of the plan. It stays allocated, so stale pointers can ask for `parent`.
  void erase();

  /// Whether it is a call or an intrinsic that is there for its effect, having no value.
  bool isVoidCall() const { return (is(Op::Call) || is(Op::Intrinsic)) && type_->isVoidTy(); }
  bool isRepair() const { return is(Op::Call) && !details.lanes.empty(); }
  /// Whether it can run anywhere, for any lanes, with no effect but its value.
  bool isSpeculatable() const;
  bool isDivision() const { return op_ >= Op::UDiv && op_ <= Op::SRem; }
  /// Whether lanes are folded into those after them.
  bool isScan() const { return is(Op::Scan) || is(Op::Compose); }
  bool isExtension() const { return is(Op::ZExt) || is(Op::SExt); }
  bool isMultiplyAdd() const { return is(llvm::Intrinsic::fmuladd) || is(llvm::Intrinsic::fma); }
  /// Whether it is an induction that goes up by one.
  bool countsUp() const { return is(Op::Induction) && operand(1)->isOne(); }
  /// What a store writes; any other recipe itself.
  const Recipe *data() const { return is(Op::Store) ? operand(1) : this; }

  llvm::Constant *constant() const { return llvm::dyn_cast_or_null<llvm::Constant>(value); }
  /// The value of an integer constant, or of a vector that repeats one.
  const llvm::APInt *integer() const;
  bool isZero() const { return constant() && constant()->isNullValue(); }
  bool isOne() const { return integer() && integer()->isOne(); }
  bool isAllOnes() const { return constant() && constant()->isAllOnesValue(); }

  llvm::CmpInst::Predicate predicate() const {
    return static_cast<llvm::CmpInst::Predicate>(details.code);
  }
  Combiner combiner() const { return static_cast<Combiner>(details.code); }
  Algebra algebra() const { return static_cast<Algebra>(details.code); }

  Details details;

  /// A live-in has one of these three.
  llvm::Value *value = nullptr;
  const llvm::SCEV *expression = nullptr;
  const llvm::SCEVPredicate *condition = nullptr;

  /// Whether the value may differ between iterations of the loop being vectorized. For a loop:
  /// whether its trip count may.
  bool varying = false;
  /// For a region: how often its body is expected to run each time that it is reached.
  double frequency = 1;

private:
  void dropUse(Recipe *user);

  Op op_;
  bool masked_ = false;
  llvm::Type *type_;
  unsigned id_;
  llvm::SmallVector<Recipe *, 3> inputs_;
  llvm::SmallVector<Recipe *, 2> users_;
  Recipe *parent_ = nullptr;
  List body_;
};

using Recipes = llvm::SmallVector<Recipe *, 4>;

/// The operands of a call that the source seldom makes. Where the condition holds, it gives new
/// values in place of the usual ones. Each is a field of its result, and has a recipe of its own,
/// whose `code` is its position among the usual values and among the fields in `lanes`.
struct Repair {
  explicit Repair(const Recipe *call)
      : arguments(call->operands().drop_back(call->details.lanes.size() + 1)),
        usual(call->operands().drop_back().take_back(call->details.lanes.size())),
        condition(call->operands().back()) {}

  llvm::ArrayRef<Recipe *> arguments;
  llvm::ArrayRef<Recipe *> usual;
  Recipe *condition;
};

/// Owns recipes.
class Plan {
public:
  explicit Plan(llvm::LLVMContext &context);

  llvm::LLVMContext &context() const { return context_; }
  /// The outermost region, which runs once.
  Recipe *root() const { return root_; }
  /// How many recipes were ever made; an upper bound on their ids.
  unsigned size() const { return size_; }

  /// A recipe that is in no region yet.
  Recipe *create(Op op, llvm::Type *type, llvm::ArrayRef<Recipe *> operands = {},
                 const Details &details = {});

  Recipe *liveIn(llvm::Value *value);
  Recipe *liveIn(const llvm::SCEV *expression);
  /// True at run time where the predicate holds.
  Recipe *liveIn(const llvm::SCEVPredicate *condition);

  /// Erases every recipe that no store, yield or member of `kept` needs.
  void prune(llvm::ArrayRef<Recipe *> kept = {});

private:
  llvm::LLVMContext &context_;
  llvm::SpecificBumpPtrAllocator<Recipe> recipes_;
  llvm::BumpPtrAllocator details_;
  llvm::DenseMap<const void *, Recipe *> liveIns_;
  unsigned size_ = 0;
  Recipe *root_;
};

/// Everything in `region` at any depth, in order, each region ahead of its body.
llvm::SmallVector<Recipe *, 32> recipesIn(Recipe *region);

/// The size of one lane of a type.
unsigned laneBits(const llvm::Type *type);

} // namespace lanewise::vectorize
