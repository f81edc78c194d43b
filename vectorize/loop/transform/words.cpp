// Chooses the units in which a record moves between memory and lanes.
//
//     a = load i8 p;  b = load i8 p + 1        w = load i16 p;  a = trunc w;  b = trunc (w >> 8)
//
// Fields of one type in records of up to eight are a group as they are. Other records that follow
// each other closely become a group of equal *words*, which fields are cut from or joined into.
// Where each lane needs an access of its own, words are as large as they can be.
//
// A word that is loaded lies between the first and the last byte of the record's fields. One that
// is stored consists of fields alone.
#include "vectorize/loop/transform/groups.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr std::int64_t maxWordBytes = 8;

/// One byte of a value.
struct Byte {
  Recipe *value;
  unsigned index;
};
using Bytes = SmallVector<Byte, 8>;

/// Builds values from the bytes of others. What it has cut or joined before, it looks through.
class Cutter {
public:
  explicit Cutter(Builder &build) : build_(build) {}

  Bytes bytesOf(Recipe *value) const {
    if (const auto known = made_.find(value); known != made_.end())
      return known->second;
    const unsigned size = value->bits() / 8;
    if (value->is(Op::Trunc) && is_contained({16U, 32U, 64U}, value->operand(0)->bits())) {
      Recipe *whole = value->operand(0);
      const APInt *shift =
          whole->is(Op::LShr) || whole->is(Op::AShr) ? whole->operand(1)->integer() : nullptr;
      const unsigned start = shift ? shift->getLimitedValue(64) : 0;
      const bool isCut = shift && start % 8 == 0 && start + value->bits() <= whole->bits();
      const Bytes all = bytesOf(isCut ? whole->operand(0) : whole);
      return Bytes(ArrayRef(all).slice(isCut ? start / 8 : 0, size));
    }
    return map_to_vector<8>(seq(size), [&](unsigned index) { return Byte{value, index}; });
  }

  Recipe *make(ArrayRef<Byte> bytes, Type *type) {
    Recipe *value = bytes.front().value;
    if (!isRun(bytes) || value->type() != type)
      value = build_.cast(type->isPointerTy() ? Op::IntToPtr : Op::BitCast, join(bytes), type);
    made_.try_emplace(value, bytes);
    return value;
  }

private:
  static bool isRun(ArrayRef<Byte> bytes) {
    return all_of(seq<unsigned>(bytes.size()), [&](unsigned index) {
      return bytes[index].value == bytes.front().value &&
             bytes[index].index == bytes.front().index + index;
    });
  }

  /// Half by half, so that neighbouring fields share the work on the widest lanes.
  Recipe *cut(Recipe *word, unsigned start, unsigned size) {
    const unsigned half = word->bits() / 16;
    if (size > half)
      return word;
    const bool straddles = start < half && start + size > half;
    const unsigned shift = straddles ? start : alignDown(start, half);
    return cut(build_.resize(build_.binary(Op::LShr, word, 8 * shift), 8 * half), start - shift,
               size);
  }

  Recipe *join(ArrayRef<Byte> bytes) {
    if (Recipe *whole = bytes.front().value; isRun(bytes))
      return cut(build_.cast(whole->type()->isPointerTy() ? Op::PtrToInt : Op::BitCast, whole,
                             build_.intType(whole->bits())),
                 bytes.front().index, bytes.size());
    const auto widened = [&](ArrayRef<Byte> half) {
      // A field that is poison must not spoil its neighbours.
      Recipe *value = join(half);
      const bool isSafe = !isRun(half) || half.front().value->is(Op::Load) || value->constant();
      return build_.resize(isSafe ? value : build_.freeze(value), 8 * bytes.size());
    };
    const size_t half = bytes.size() / 2;
    Recipe *low = widened(bytes.take_front(half));
    return build_.binary(Op::Or, build_.binary(Op::Shl, widened(bytes.drop_front(half)), 8 * half),
                         low);
  }

  Builder &build_;
  DenseMap<const Recipe *, Bytes> made_;
};

class Layout {
public:
  Layout(LoopPlan &plan, Cutter &cutter, const Record &record)
      : plan_(plan), build_(plan.builder), target_(plan.analyses.target), cutter_(cutter),
        leader_(record.leader), access_(plan.accessOf(leader_)), size_(record.size),
        stores_(leader_->is(Op::Store)) {
    for (const auto &[offset, recipe] : record.fields) {
      fields_.push_back({offset, plan.accessOf(recipe).bytes, recipe});
      access_.hasDependence |= plan.accessOf(recipe).hasDependence;
    }
    low_ = fields_.front().offset;
    high_ = fields_.back().end();
  }

  void choose() {
    if (leader_->data()->type()->isVectorTy()) {
      if (areAlike(fields_) && bytesIn(fields_) == size_)
        addGroup(fields_);
      return;
    }
    if (const std::int64_t bytes = fields_.front().bytes;
        areAlike(fields_) && isNear(bytes) && mayMoveWhole(bytes) && !packedWordBytes()) {
      addGroup(fields_);
      return;
    }
    if (any_of(fields_, [&](const Field &field) { return isReloaded(field.recipe); }))
      return;
    takeBlocks();
    build_.moveBefore(leader_);
    if (!fields_.empty() && !takeEqualWords())
      takeLargeWords();
    for (Recipe *recipe : replaced_) {
      plan_.accesses.erase(recipe);
      recipe->erase();
    }
  }

private:
  struct Field {
    std::int64_t end() const { return offset + bytes; }

    std::int64_t offset;
    std::int64_t bytes;
    Recipe *recipe;
  };

  static bool areAlike(ArrayRef<Field> fields) {
    return all_of(fields, [&](const Field &field) {
      return field.recipe->data()->type() == fields.front().recipe->data()->type() &&
             (field.offset - fields.front().offset) % field.bytes == 0;
    });
  }

  static std::int64_t bytesIn(ArrayRef<Field> fields) {
    return sum_of(map_range(fields, std::mem_fn(&Field::bytes)), std::int64_t{0});
  }

  bool isNear(std::int64_t word) const {
    return size_ && size_ % word == 0 && size_ / word <= maxGroupFactor;
  }
  bool isMasked() const { return leader_->mask() && leader_->mask()->varying; }

  /// Whether the CPU masks no such words, but does mask some that the record could have.
  bool needsWiderMask(std::int64_t word) const {
    return isMasked() && !access_.packing && !target_.masksMemory(8 * word) &&
           target_.masksMemory(32) && size_ % 4 == 0 && high_ - low_ >= 4;
  }

  /// Whether whole vectors of such words can leave the gaps alone.
  bool mayMoveWhole(std::int64_t word) const {
    if (needsWiderMask(word))
      return false;
    if (bytesIn(fields_) == size_)
      return true;
    return !access_.packing && (!stores_ || target_.masksStoresQuickly(8 * word) ||
                                (isMasked() && target_.masksMemory(8 * word)));
  }

  /// A filter or an expand is quickest with one lane for each record.
  std::int64_t packedWordBytes() const {
    return access_.packing && size_ <= maxWordBytes && isPowerOf2_64(size_) ? size_ : 0;
  }

  /// Lowering looks for such accesses as they are.
  bool isReloaded(const Recipe *recipe) const {
    return is_contained(make_first_range(plan_.reloads), recipe) ||
           plan_.accessOf(recipe).forwarding ||
           any_of(make_second_range(plan_.accesses), [&](const Access &other) {
             return other.forwarding && other.forwarding->store == recipe;
           });
  }

  void addGroup(ArrayRef<Field> fields) {
    if (fields.size() <= 1)
      return;
    const Field &lowest = fields.front();
    Group group{nullptr, Recipes((fields.back().end() - lowest.offset) / lowest.bytes)};
    for (const Field &field : fields) {
      group.members[(field.offset - lowest.offset) / lowest.bytes] = field.recipe;
      plan_.accesses[field.recipe].group = plan_.groups.size();
    }
    for (Recipe &recipe : leader_->parent()->body())
      if ((stores_ || !group.leader) && is_contained(group.members, &recipe))
        group.leader = &recipe;
    plan_.groups.push_back(std::move(group));
  }

  /// Those that fill a block are transposed in registers.
  void takeBlocks() {
    constexpr std::int64_t block = TargetDescription::blockBits / 8;
    if (isMasked() || !plan_.breaks().empty())
      return;
    for (size_t first = 0; first < fields_.size();) {
      const ArrayRef<Field> run =
          ArrayRef(fields_).drop_front(first).take_front(block / fields_[first].bytes);
      if (isInFarRows(plan_.accessOf(run.front().recipe)) && areAlike(run) &&
          bytesIn(run) == block && run.back().end() - run.front().offset == block) {
        addGroup(run);
        fields_.erase(run.begin(), run.end());
      } else {
        ++first;
      }
    }
  }

  bool takeEqualWords() {
    const auto [smallest, largest] = std::ranges::minmax(fields_, {}, &Field::bytes);
    const bool leavesGaps = stores_ && bytesIn(fields_) != size_;
    std::int64_t word = leavesGaps ? smallest.bytes : std::max(largest.bytes, packedWordBytes());
    while (size_ % word != 0)
      word /= 2;
    while (!leavesGaps && word < maxWordBytes &&
           (size_ / word > maxGroupFactor || needsWiderMask(word)))
      word *= 2;
    const auto isAligned = [&](const Field &field) { return (field.offset - low_) % word == 0; };
    if (!isNear(word) || word > high_ - low_ || !mayMoveWhole(word) ||
        (word < 4 && !target_.byteShuffle) || (leavesGaps && !all_of(fields_, isAligned)))
      return false;
    // Words start where a field that fills one does, unless they are to be the whole record.
    const bool startsLow = stores_ || access_.packing || largest.bytes < word;
    SmallVector<Field> words;
    SmallVector<Field> moved;
    for (std::int64_t at = startsLow ? low_ : low_ - mod(low_ - largest.offset, word); at < high_;
         at += word) {
      const std::int64_t inside = std::clamp(at, low_, high_ - word);
      if (any_of(fields_,
                 [&](const Field &field) { return field.offset < at + word && at < field.end(); }))
        (inside == at ? words : moved).push_back(addWord(inside, word));
    }
    addGroup(words);
    append_range(words, moved);
    replace(fields_, words);
    return true;
  }

  void takeLargeWords() {
    const auto bytesFor = [](ArrayRef<Field> run) -> std::int64_t {
      return PowerOf2Ceil(run.back().end() - run.front().offset);
    };
    for (ArrayRef<Field> rest = fields_; !rest.empty();) {
      ArrayRef<Field> run = rest;
      while (run.size() > 1 && (bytesFor(run) > std::min(maxWordBytes, high_ - low_) ||
                                (stores_ && bytesFor(run) != bytesIn(run))))
        run = run.drop_back();
      if (run.size() > 1)
        replace(run, addWord(std::min(run.front().offset, high_ - bytesFor(run)), bytesFor(run)));
      rest = rest.drop_front(run.size());
    }
  }

  /// The bytes from `offset` on of what these accesses move.
  Bytes bytesAt(std::int64_t offset, std::int64_t count, ArrayRef<Field> fields) const {
    return map_to_vector<8>(seq(offset, offset + count), [&](std::int64_t at) {
      const Field &field =
          *find_if(fields, [&](const Field &each) { return each.offset <= at && at < each.end(); });
      return cutter_.bytesOf(stores_ ? field.recipe->operand(1) : field.recipe)[at - field.offset];
    });
  }

  Field addWord(std::int64_t offset, std::int64_t bytes) {
    ScalarEvolution &evolution = plan_.analyses.evolution;
    Type *type = build_.intType(8 * bytes);
    Recipe *address = build_.offset(leader_->operand(0), build_.index(offset));
    // The fields' alias tags and alignments may differ, so the word has none.
    const Details details{.readsAhead = leader_->details.readsAhead};
    Recipe *word = stores_
                       ? build_.store(address, cutter_.make(bytesAt(offset, bytes, fields_), type),
                                      leader_->mask())
                       : build_.load(type, address, leader_->mask(), details);
    const auto moved = [&](const SCEV *place) {
      return evolution.getAddExpr(place, evolution.getSCEV(build_.index(offset)->value));
    };
    Access access{.pointer = moved(access_.pointer),
                  .bytes = static_cast<unsigned>(bytes),
                  .affine = access_.affine,
                  .packing = access_.packing,
                  .hasDependence = access_.hasDependence};
    if (access.affine)
      access.affine->start = moved(access.affine->start);
    if (access.packing)
      access.packing->start = moved(access.packing->start);
    plan_.accesses.insert({word, access});
    return {offset, bytes, word};
  }

  void replace(ArrayRef<Field> fields, ArrayRef<Field> words) {
    for (const Field &field : fields) {
      if (!stores_)
        field.recipe->replaceAllUsesWith(
            cutter_.make(bytesAt(field.offset, field.bytes, words), field.recipe->type()));
      replaced_.push_back(field.recipe);
    }
    plan_.credit("fields in words");
  }

  LoopPlan &plan_;
  Builder &build_;
  const TargetDescription &target_;
  Cutter &cutter_;
  Recipe *leader_;
  Access access_;
  std::int64_t size_;
  bool stores_;
  /// Those that are in no group yet, from the lowest address.
  SmallVector<Field> fields_;
  std::int64_t low_ = 0;
  std::int64_t high_ = 0;
  Recipes replaced_;
};

} // namespace

void formGroups(LoopPlan &plan, ArrayRef<Record> records) {
  Cutter cutter(plan.builder);
  for (const Record &record : records)
    Layout(plan, cutter, record).choose();
}

} // namespace lanewise::vectorize
