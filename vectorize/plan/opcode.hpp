// The operations of a plan, and the table that describes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace lanewise::vectorize {

enum class Op : std::uint8_t {
  /// A value from outside the plan: an IR value, a scalar evolution, or a predicate on some.
  LiveIn,

  /// Repeats its body until a `Break` in it fires.
  Loop,
  /// (condition) Runs its body once or not at all.
  If,
  /// (initial, next) A value carried around the enclosing loop.
  Phi,
  /// (condition) Leaves the enclosing loop.
  Break,
  /// (loop, a value for each break) or (if, value when taken, value when not).
  Result,
  /// (values...) What the plan hands back to the surrounding IR.
  Yield,

  // Lane-wise operations, which mean what they do in LLVM IR.
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  FAdd,
  FSub,
  FMul,
  FDiv,
  FRem,
  FNeg,
  Freeze,
  Trunc,
  ZExt,
  SExt,
  FPToUI,
  FPToSI,
  UIToFP,
  SIToFP,
  FPTrunc,
  FPExt,
  PtrToInt,
  IntToPtr,
  BitCast,
  Compare,
  Select,
  /// (pointer, index) The pointer moved by `scale` bytes times the signed index.
  Offset,
  Intrinsic,
  /// (arguments...) A call that touches no memory.
  Call,

  /// (address) With a vector of addresses, a gather.
  Load,
  /// (address, value) With a vector of addresses, a scatter in lane order.
  Store,
  /// (pointer) The same address, about whose object LLVM then knows nothing.
  Opaque,
  /// The address of `scale` bytes on the stack.
  Scratch,
  /// (constant) The address of a read-only copy of it.
  Constants,
  /// (to, from, bytes)
  Copy,
  /// The CPU's register of float flags; with a `code` of one, the register that enables traps.
  FloatState,
  /// (flags, witness) Writes the former, once the witness is computed.
  SetFloatState,

  Splat,
  /// (first, second) Lanes picked from both by constant numbers.
  Shuffle,
  /// (vector, index)
  Extract,
  /// (vector, scalar, index)
  Insert,

  // Classified cycles. Lowering replaces them; they never reach the emitter.
  /// (start, step) start + iteration * step.
  Induction,
  /// (initial, value) The value as the previous iteration computed it.
  Delay,
  /// (initial, term, link) The terms so far, folded by a `Combiner`. Lanes outside the mask add no
  /// term. The link is the factor of an affine scan; in any other, it is false where the scan
  /// starts afresh from this term.
  Scan,
  /// (coefficients...) A map of a tuple, in the `Algebra` that the `code` names. The maps of
  /// successive iterations compose.
  Compose,
  /// (initial, compose) The value of that tuple whose number is the `code`, after this iteration.
  Member,
  /// (scan or member) Its value before this iteration.
  Before,
  /// (scan) Set, in this iteration or an earlier one, if a sum leaves the bounds of `SafeSum`. The
  /// `code` is one if those are signed.
  NearLimit,
  /// (initial, value, scan) The value in the last iteration that changed a minimum or maximum.
  Pick,
};

enum class OpKind : std::uint8_t { Structure, Binary, Cast, LaneWise, Memory, Permute, Cycle };

struct OpInfo {
  static constexpr int variadic = -1;

  std::string_view name;
  OpKind kind;
  /// Not counting a mask.
  int operands;
  /// The IR instruction that means the same, or zero.
  unsigned instruction;
};

const OpInfo &infoOf(Op op);

/// The operation for a binary, unary or cast instruction's opcode.
std::optional<Op> opOfInstruction(unsigned opcode);

/// The associative operator of a scan. Of two floats that compare equal, `First` keeps the earlier
/// and `Last` takes the later; a NaN term never wins.
enum class Combiner : std::uint8_t {
  Add,
  Mul,
  And,
  Or,
  Xor,
  SMin,
  SMax,
  UMin,
  UMax,
  SaturatingAdd,
  FAdd,
  FMul,
  FirstFMin,
  LastFMin,
  FirstFMax,
  LastFMax,
  /// Of two zeros, the negative one is the lesser. The value must start as a number.
  MinimumNumber,
  MaximumNumber,
  /// The later term replaces the earlier.
  Replace,
  /// value * link + term, on integers or floats.
  Affine,
};

std::string_view nameOf(Combiner combiner);

/// A family of maps that is closed under composition.
enum class Algebra : std::uint8_t {
  /// A matrix, row by row, with a last column of constants.
  Linear,
  /// The same, with a maximum or minimum for the sum, and a sum for the product.
  MaxPlus,
  MinPlus,
  /// (term, low, high) min(max(value + term, low), high)
  Clamp,
};

std::string_view nameOf(Algebra algebra);

} // namespace lanewise::vectorize
