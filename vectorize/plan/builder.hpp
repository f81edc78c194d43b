// Makes recipes. A speculatable one is folded if it can be, shared if an equal one is in scope, and
// placed ahead of every loop in which it is invariant. So transforms and lowerings say only what
// they compute, and the cost model never sees redundant work.
#pragma once

#include "vectorize/plan/plan.hpp"

#include <llvm/IR/DataLayout.h>

namespace lanewise::vectorize {

class Builder {
public:
  /// Appends to the plan's root.
  Builder(Plan &plan, const llvm::DataLayout &layout);

  Plan &plan() const { return plan_; }
  llvm::IntegerType *intType(unsigned bits) const;
  llvm::Type *vectorType(unsigned bits, unsigned width) const {
    return llvm::FixedVectorType::get(intType(bits), width);
  }
  /// `lane` with as many lanes as `like` has; a scalar if that is one.
  static llvm::Type *shapedLike(llvm::Type *lane, const Recipe *like);

  // Where recipes go.

  /// Moves into `region`, ahead of `next` or else to its end.
  void moveTo(Recipe *region, Recipe *next = nullptr);
  void moveBefore(Recipe *next) { moveTo(next->parent(), next); }
  /// Builds ahead of `loop`, which must be open, and comes back.
  Recipe *ahead(Recipe *loop, llvm::function_ref<Recipe *()> build);
  bool isInScope(const Recipe *recipe) const;
  Recipe *region() const { return scopes_.back().region; }

  // Structure.

  /// Later recipes go into the new loop, until `close`.
  Recipe *openLoop(Recipe *mask = nullptr);
  void close() { scopes_.pop_back(); }
  /// A phi at the head of `loop`; the caller adds its second operand.
  Recipe *phi(Recipe *loop, Recipe *initial);
  Recipe *breakIf(Recipe *condition) { return append(Op::Break, voidType(), {condition}); }
  Recipe *result(Recipe *region, llvm::ArrayRef<Recipe *> values);
  /// What `build` returns if the condition holds, and `otherwise` if not.
  Recipes when(Recipe *condition, llvm::ArrayRef<Recipe *> otherwise,
               llvm::function_ref<Recipes()> build, double frequency = 1);
  /// The same, for a condition that almost never holds.
  Recipes rarely(Recipe *condition, llvm::ArrayRef<Recipe *> otherwise,
                 llvm::function_ref<Recipes()> build);
  void yield(llvm::ArrayRef<Recipe *> values) { append(Op::Yield, voidType(), values); }

  // Constants.

  Recipe *integer(llvm::Type *type, std::int64_t value);
  Recipe *index(std::int64_t value) { return integer(intType(64), value); }
  Recipe *boolean(bool value) { return integer(intType(1), value ? -1 : 0); }
  Recipe *zero(llvm::Type *type) { return plan_.liveIn(llvm::Constant::getNullValue(type)); }
  Recipe *poison(llvm::Type *type) { return plan_.liveIn(llvm::PoisonValue::get(type)); }
  /// The vector whose lane k is `valueOf(k)`.
  Recipe *integers(unsigned bits, unsigned width, llvm::function_ref<std::int64_t(int)> valueOf);
  /// The vector <0, 1, 2...>.
  Recipe *laneNumbers(unsigned bits, unsigned width) {
    return integers(bits, width, [](int lane) { return lane; });
  }

  /// The address of a read-only copy of these bytes.
  Recipe *constants(llvm::ArrayRef<std::uint8_t> bytes);

  // Lane-wise operations.

  /// Any operation; those that are not speculatable go at the current place as they are.
  Recipe *make(Op op, llvm::Type *type, llvm::ArrayRef<Recipe *> operands,
               const Details &details = {});
  Recipe *binary(Op op, Recipe *left, Recipe *right, llvm::FastMathFlags math = {});
  Recipe *binary(Op op, Recipe *left, std::int64_t right) {
    return binary(op, left, integer(left->type(), right));
  }
  template <typename Right> Recipe *add(Recipe *left, Right right) {
    return binary(Op::Add, left, right);
  }
  template <typename Right> Recipe *sub(Recipe *left, Right right) {
    return binary(Op::Sub, left, right);
  }
  template <typename Right> Recipe *mul(Recipe *left, Right right) {
    return binary(Op::Mul, left, right);
  }
  Recipe *negate(Recipe *value);
  Recipe *freeze(Recipe *value) { return make(Op::Freeze, value->type(), {value}); }
  /// Casts each lane to `lane`.
  Recipe *cast(Op op, Recipe *value, llvm::Type *lane);
  Recipe *bitCast(Recipe *value, llvm::Type *type) { return make(Op::BitCast, type, {value}); }
  /// The same bits, cut into integer lanes of another size.
  Recipe *relane(Recipe *vector, unsigned bits) {
    return bitCast(vector, vectorType(bits, vector->bits() * vector->width() / bits));
  }
  /// Truncates or extends each lane.
  Recipe *resize(Recipe *value, unsigned bits, bool isSigned = false);
  Recipe *compare(llvm::CmpInst::Predicate predicate, Recipe *left, Recipe *right);
  Recipe *compare(llvm::CmpInst::Predicate predicate, Recipe *left, std::int64_t right) {
    return compare(predicate, left, integer(left->type(), right));
  }
  Recipe *isNonZero(Recipe *value) {
    return compare(llvm::CmpInst::ICMP_NE, value, zero(value->type()));
  }
  /// Whether two scalars of any type have different bits.
  Recipe *differs(Recipe *left, Recipe *right);
  /// A null condition is true.
  Recipe *select(Recipe *condition, Recipe *taken, Recipe *otherwise);
  Recipe *offset(Recipe *pointer, Recipe *index, std::int64_t scale = 1);
  /// The result has the first operand's type unless `type` is given.
  Recipe *intrinsic(llvm::Intrinsic::ID id, llvm::ArrayRef<Recipe *> operands,
                    llvm::Type *type = nullptr);

  // Masks. Null stands for all lanes. Where `first` decides the result, `second` may be poison.

  Recipe *both(Recipe *first, Recipe *second);
  Recipe *either(Recipe *first, Recipe *second);
  Recipe *invert(Recipe *mask) { return binary(Op::Xor, mask, -1); }
  /// An integer with one bit for each lane.
  Recipe *maskBits(Recipe *mask) { return bitCast(mask, intType(mask->width())); }
  Recipe *any(Recipe *mask);
  /// The number of lanes that are set, as an index.
  Recipe *count(Recipe *mask);

  // Memory. Lanes outside a load's mask are zero.

  Recipe *load(llvm::Type *type, Recipe *address, Recipe *mask = nullptr,
               const Details &details = {});
  Recipe *store(Recipe *address, Recipe *value, Recipe *mask = nullptr,
                const Details &details = {});

  /// The address of this many bytes on the stack.
  Recipe *scratch(std::int64_t bytes);

  // Lanes.

  /// A vector is repeated whole.
  Recipe *splat(Recipe *scalar, unsigned width);
  Recipe *shuffle(Recipe *first, Recipe *second, llvm::ArrayRef<int> lanes);
  /// Lane k of the result is lane `pick(k)` of the two; `second` may be null.
  Recipe *shuffle(Recipe *first, Recipe *second, unsigned width, llvm::function_ref<int(int)> pick);
  /// Lanes past the end of `vector` are poison.
  Recipe *slice(Recipe *vector, unsigned start, unsigned width);
  Recipe *reversed(Recipe *vector);
  /// Joins vectors of one type.
  Recipe *concat(llvm::ArrayRef<Recipe *> vectors);
  Recipe *extract(Recipe *vector, Recipe *lane);
  Recipe *extract(Recipe *vector, unsigned lane) { return extract(vector, index(lane)); }
  Recipe *vectorOf(llvm::ArrayRef<Recipe *> scalars);

private:
  struct Scope {
    Recipe *region;
    /// Recipes go ahead of this, or at the end if it is null.
    Recipe *next;
  };

  llvm::Type *voidType() const { return llvm::Type::getVoidTy(plan_.context()); }
  Recipe *append(Op op, llvm::Type *type, llvm::ArrayRef<Recipe *> operands,
                 const Details &details = {});
  void place(Recipe *recipe);

  // In fold.cpp. Each gives a simpler recipe with the same value, or null.
  Recipe *fold(Op op, llvm::Type *type, llvm::ArrayRef<Recipe *> operands, const Details &details);
  Recipe *foldConstants(Op op, llvm::Type *type, llvm::ArrayRef<Recipe *> operands,
                        const Details &details);
  Recipe *foldBinary(Op op, Recipe *left, Recipe *right);
  Recipe *foldCast(Op op, llvm::Type *type, Recipe *value);
  Recipe *foldSelect(Recipe *condition, Recipe *taken, Recipe *otherwise);
  Recipe *foldSlice(llvm::Type *type, Recipe *whole, llvm::ArrayRef<int> lanes);
  Recipe *foldExtract(Recipe *vector, Recipe *lane);

  Plan &plan_;
  const llvm::DataLayout &layout_;
  llvm::SmallVector<Scope, 8> scopes_;
  /// Speculatable recipes by their hash.
  llvm::DenseMap<size_t, llvm::SmallVector<Recipe *, 1>> shared_;
};

} // namespace lanewise::vectorize
