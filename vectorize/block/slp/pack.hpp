// The pack graph: scalars that become the lanes of vectors, and where their operands come from.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Instructions.h>

#include <deque>

namespace lanewise::vectorize::slp {

struct Pack;

/// One lane of an operand. Without a scalar, the lane is unused.
struct Input {
  llvm::Value *scalar = nullptr;
  /// The pack that computes it. Constants, loads and stray scalars have none.
  Pack *pack = nullptr;
};

using Inputs = llvm::SmallVector<Input, 16>;

/// The operations of a bundle of scalars, each given by an instruction that performs it.
class BundleState {
public:
  BundleState() = default;
  explicit BundleState(llvm::Instruction *main, llvm::Instruction *alternate = nullptr)
      : main_(main), alternate_(alternate) {}

  llvm::Instruction *main() const { return main_; }
  /// Null if all lanes perform the main operation.
  llvm::Instruction *alternate() const { return alternate_; }

private:
  llvm::Instruction *main_ = nullptr;
  llvm::Instruction *alternate_ = nullptr;
};

/// One lane of a pack.
struct Slot {
  enum class Form : std::uint8_t {
    /// The scalar is written as the pack's operation.
    Same,
    /// It equals that operation on other operands, as a shift equals a product.
    Rewritten,
    /// The same, but for the bits of a NaN.
    Loose,
    /// It passes through the operation, beside an identity operand.
    Copy,
  };

  /// Null for an unused lane, and in a sink.
  llvm::Value *scalar = nullptr;
  llvm::SmallVector<Input, 3> inputs;
  Form form = Form::Same;
  bool isAlternate = false;

  /// Whether the lane can stand in for the scalar everywhere.
  bool replacesScalar() const { return scalar && form <= Form::Rewritten; }
};

struct Pack {
  enum class Kind : std::uint8_t {
    Operation,
    Phi,
    /// Each lane is a * b + c * d of 16-bit factors, and has those four inputs.
    PairSum,
    /// A seed's demand for a vector: one input in each lane, and no result.
    Sink,
  };

  Kind kind = Kind::Operation;
  BundleState state;
  llvm::SmallVector<Slot, 8> slots;
  /// Whether the lanes must stay in this order.
  bool isPinned = false;
  /// Whether copied lanes bypass the operation, to keep the bits of a NaN.
  bool blendsCopies = false;
  /// The lane size if the pack is narrowed, or for a sink if it takes only that many bits.
  unsigned narrowBits = 0;
  /// The cast that gives a narrowed pack's whole values back, if one does.
  std::optional<llvm::Instruction::CastOps> widening;
  /// Whether its scalars are better left as they are.
  bool isCut = false;

  unsigned operandCount() const;
  /// A pair sum's operands have two lanes for each of its own.
  Inputs operand(unsigned index) const;
  /// The place of lane `lane` of that operand.
  Input &input(unsigned index, unsigned lane);
  bool is(unsigned opcode) const {
    return kind == Kind::Operation && state.main()->getOpcode() == opcode;
  }
};

struct PackGraph {
  std::deque<Pack> packs;
  /// The pack that replaces each scalar.
  llvm::DenseMap<const llvm::Value *, Pack *> owners;
};

/// The packs that the sinks need, each after those that it uses. A phi uses none.
std::vector<Pack *> scheduleOf(PackGraph &graph);

} // namespace lanewise::vectorize::slp
