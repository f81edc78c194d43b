// A second copy of a loop, for the stretches of iterations in which some facts hold.
//
//     for (; i < n; i++)              for (; i < n; i++) {
//       body(i);                        length = how long, from i on, the facts hold;
//                                       for (j = 0; j < length; j++)
//                                         simplerBody(i++);
//                                       body(i);
//                                     }
//
// The original body steps over whatever is irregular: a border, a wrap, an overlap, and the last
// iteration. So one copy serves for any number of ranges, and correctness never rests on a guess.
// While stretches turn out short, the length is worked out ever more seldom.
//
// The copy is edited while nothing leads to it, and is thrown away unless it is committed.
#pragma once

#include "vectorize/normalize/lines.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace llvm {
class AAResults;
class DominatorTree;
} // namespace llvm

namespace lanewise::vectorize {

/// A loop as the source has it, and what LLVM knows about it.
struct SourceLoop {
  /// Whether the two accesses may meet, in whichever iterations.
  bool mayAlias(const llvm::Instruction *first, const llvm::Instruction *second) const;
  /// Whether every iteration that starts gets to it.
  bool alwaysRuns(const llvm::Instruction *instruction) const;

  llvm::Loop &loop;
  Body body;
  llvm::AAResults &aliases;
  const llvm::DominatorTree &dominators;
};

class Stretch {
public:
  /// A place just after the copy, which is reached from the end of one of its blocks.
  struct Exit {
    llvm::BasicBlock *from;
    llvm::Instruction *place;
  };

  explicit Stretch(const SourceLoop &source);
  Stretch(const Stretch &) = delete;
  Stretch &operator=(const Stretch &) = delete;
  ~Stretch();

  const SourceLoop &source() const { return source_; }
  const Body &body() const { return body_; }
  Lines &lines() { return lines_; }
  Limits &limits() { return *limits_; }
  llvm::ArrayRef<Exit> exits() const { return exits_; }
  /// Counts the copy's iterations from zero.
  llvm::PHINode *counter() const { return counter_; }
  /// How many iterations of the source the stretch covers.
  llvm::Value *length() const { return length_; }
  /// Null for what was added to the copy.
  llvm::Instruction *originalOf(const llvm::Instruction *copy) const;

  void limitTo(llvm::Value *limit);
  /// Ends the stretch where the value leaves its course.
  void limitToCourseOf(llvm::Value *value);
  /// The same, and simplifies the copy to match.
  void relyOn(llvm::Value *value);
  /// Starts no stretch, and runs no code ahead of one, until the source has run one of these.
  void waitFor(llvm::ArrayRef<llvm::Instruction *> originals);
  /// The line's value after so many steps.
  llvm::Value *valueAt(const Line &line, llvm::Value *steps, llvm::IRBuilderBase &ir);
  /// Makes the copy run this many times for each iteration of the source.
  void repeat(unsigned times);
  /// Ends the copy after an iteration in which the condition holds.
  void stopIf(llvm::Value *condition);
  /// Gives the source this value to go on with, in place of the next value of the copy's phi.
  void resumeWith(const llvm::PHINode &phi, llvm::Value *value);

  /// Names what the copy gains. Without any such gain, it is not worth committing.
  void credit(llvm::StringRef technique);
  bool isWorthwhile() const;
  /// Leaves LLVM's analyses of the function out of date.
  void commit();

private:
  void copyBlocks();
  llvm::Value *copyOf(llvm::Value *original) const;
  llvm::Value *reachedAll();

  const SourceLoop &source_;
  llvm::BasicBlock *check_;
  Body body_;
  std::optional<Limits> limits_;
  Lines lines_;
  llvm::ValueToValueMapTy copies_;
  struct KeepsKeys : llvm::ValueMapConfig<const llvm::Value *> {
    static constexpr bool FollowRAUW = false; // NOLINT(readability-identifier-naming)
  };
  /// An entry goes when its key is erased.
  llvm::ValueMap<const llvm::Value *, llvm::Instruction *, KeepsKeys> originals_;
  /// The first follows the last iteration; the others match `sourceExits_`.
  llvm::SmallVector<Exit> exits_;
  llvm::SmallVector<std::pair<llvm::BasicBlock *, llvm::BasicBlock *>> sourceExits_;
  llvm::PHINode *counter_ = nullptr;
  llvm::Instruction *length_ = nullptr;
  llvm::Value *limit_;
  llvm::SmallSetVector<llvm::Value *, 16> reliedOn_;
  llvm::SmallVector<llvm::SmallVector<llvm::Instruction *>> awaited_;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> resumed_;
  llvm::SmallVector<llvm::StringRef> techniques_;
  bool isCommitted_ = false;
};

} // namespace lanewise::vectorize
