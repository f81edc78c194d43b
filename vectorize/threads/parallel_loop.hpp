// A loop whose iterations can run at the same time.
#pragma once

#include "vectorize/loop/assumption.hpp"
#include "vectorize/pass_context.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

#include <llvm/ADT/SmallVectorExtras.h>
#include <optional>
#include <variant>

namespace lanewise::vectorize::threads {

/// A value that pieces of the loop can gather apart, to be combined in order.
struct Reduction {
  static std::optional<Reduction> of(llvm::PHINode &phi, const llvm::Loop &loop);

  llvm::Constant *identity() const;
  llvm::Value *combine(llvm::IRBuilderBase &ir, llvm::Value *earlier, llvm::Value *later) const;

  llvm::PHINode *phi;
  /// A binary operation, or else an intrinsic.
  unsigned opcode = 0;
  llvm::Intrinsic::ID intrinsic = llvm::Intrinsic::not_intrinsic;
  /// The phi, and all that is computed from it.
  llvm::SmallSetVector<llvm::Instruction *, 8> steps;
};

struct ParallelLoop {
  llvm::Loop *loop;
  const llvm::SCEV *length;
  /// With their steps.
  llvm::SmallVector<std::pair<llvm::PHINode *, const llvm::SCEV *>> inductions;
  llvm::SmallVector<Reduction, 2> reductions;
  /// The variables whose life starts in each iteration.
  llvm::SmallSetVector<llvm::AllocaInst *, 2> privates;
  std::vector<Assumption> assumptions;
  /// Whether a pragma takes the place of the dependence test.
  bool isPromised = false;
};

struct Obstacle {
  std::string code;
  std::string reason;
  std::string hint;
};

// independence.cpp. The loop is in simplified and LCSSA form.
std::variant<ParallelLoop, Obstacle> analyze(llvm::Loop &loop, const PassContext &pass);

// piece.cpp

/// A function that runs some of the loop's iterations. It takes the inputs, the first iteration and
/// their number, and returns a structure of the reductions.
struct Piece {
  llvm::Function *function;
  llvm::SmallVector<llvm::Value *> inputs;
};

/// `steps` are the values of the inductions' steps. Nothing that the function can see points into
/// the objects in `sealed`, but what is computed from them.
std::optional<Piece> outline(const ParallelLoop &parallel, llvm::ArrayRef<llvm::Value *> steps,
                             const llvm::SmallPtrSetImpl<const llvm::Value *> &sealed);
/// An empty function for the same CPU as `parent`.
llvm::Function *functionBeside(llvm::Function &parent, llvm::FunctionType *type,
                               llvm::StringRef suffix);

// launch.cpp

struct Division {
  /// Zero for the runtime's own number.
  unsigned threads;
  unsigned pieces;
  /// A piece's length is a multiple of this.
  unsigned granule;
};

/// A function that runs all pieces, and waits for them. It takes the piece's inputs, the loop's
/// length and the initial values of the reductions, and returns as the piece does.
llvm::Function *makeLaunch(const ParallelLoop &parallel, const Piece &piece,
                           const Division &division);

} // namespace lanewise::vectorize::threads
