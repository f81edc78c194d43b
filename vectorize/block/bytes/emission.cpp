// A node becomes one instruction, spelled so that the back end selects that one. Bytes that do not
// matter may end up inside a lane that does, so none is ever poison: leaves are frozen, and a
// register is padded with `undef`.
#include "vectorize/block/bytes/emission.hpp"

#include "vectorize/block/lanes/assemble.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::bytes {
namespace {

class Emitter {
public:
  Emitter(const Formula &formula, const Network &network, Draft &draft)
      : formula_(formula), network_(network), draft_(draft), ir_(draft.ir()) {}

  Value *resultFor(Instruction &old, ArrayRef<int> registers) {
    anchor_ = &old;
    const int laneBytes = laneBytesOf(&old);
    const int size = widthOf(&old) * laneBytes;
    const int full = draft_.target().vectorBits / 8;
    SmallVector<Value *, 4> parts;
    for (const auto [index, node] : enumerate(registers))
      parts.push_back(as(node, std::min<int>(full, size - index * full), laneBytes));
    draft_.at(anchor_);
    return ir_.CreateBitCast(parts.size() == 1 ? parts.front() : concatenateVectors(ir_, parts),
                             old.getType());
  }

private:
  Type *typeOf(int size, int laneBytes) const {
    return FixedVectorType::get(ir_.getIntNTy(8 * laneBytes), size / laneBytes);
  }
  static int sizeOf(const Value *vector) { return widthOf(vector) * laneBytesOf(vector); }

  Value *reshape(Value *vector, int size, int laneBytes) {
    const int own = sizeOf(vector);
    if (own != size) {
      const int unit = std::min({laneBytes, own & -own, size & -size});
      vector = ir_.CreateBitCast(vector, typeOf(own, unit));
      vector = draft_.reuse(ir_.CreateShuffleVector(
          vector, UndefValue::get(vector->getType()),
          map_to_vector<64>(seq(size / unit), [&](int lane) {
            return lane < own / unit ? lane : own / unit + lane % (own / unit);
          })));
    }
    return ir_.CreateBitCast(vector, typeOf(size, laneBytes));
  }

  Value *as(int node, int size, int laneBytes) {
    Value *value = valueOf(node, laneBytes);
    moveTo(network_[node]);
    // Casts of constants fold only with a data layout.
    if (auto *constant = dyn_cast<Constant>(value))
      value = ConstantFoldCastOperand(
          Instruction::BitCast, constant,
          typeOf(sizeOf(value), std::min(laneBytes, sizeOf(value) & -sizeOf(value))),
          anchor_->getDataLayout());
    return reshape(value, size, laneBytes);
  }

  bool isInvariantIn(const Node &node, const Loop &loop) {
    if (node.kind == Node::Kind::Part || node.kind == Node::Kind::Splat)
      return loop.isLoopInvariant(formula_.sources[node.source].value);
    if (const auto known = invariance_.find({&node, &loop}); known != invariance_.end())
      return known->second;
    const bool result =
        all_of(node.inputs, [&](int input) { return isInvariantIn(network_[input], loop); });
    return invariance_[{&node, &loop}] = result;
  }

  /// Ahead of the loops that leave the node alone.
  void moveTo(const Node &node) {
    Instruction *place = anchor_;
    for (const Loop *loop = draft_.loops().getLoopFor(anchor_->getParent());
         loop && node.isInvariant && isInvariantIn(node, *loop); loop = loop->getParentLoop()) {
      Instruction *entry =
          draft_.dominators().getNode(loop->getHeader())->getIDom()->getBlock()->getTerminator();
      if (!isa<BranchInst>(entry))
        break;
      place = entry;
    }
    draft_.at(place);
  }

  Value *valueOf(int number, int laneBytes) {
    if (Value *known = values_.lookup(number))
      return known;
    Value *value = build(network_[number], laneBytes);
    return values_[number] = value;
  }

  Value *build(const Node &node, int laneBytes) {
    switch (node.kind) {
    case Node::Kind::Constant:
      return ConstantDataVector::get(
          ir_.getContext(),
          ArrayRef(reinterpret_cast<const std::uint8_t *>(node.bytes.data()), node.bytes.size()));
    case Node::Kind::Part:
      return part(node);
    case Node::Kind::Load:
      return load(node, std::min(laneBytes, node.size));
    case Node::Kind::Splat:
      moveTo(node);
      return splat(formula_.sources[node.source].value, node.size, node.offset);
    case Node::Kind::Shuffle:
      return shuffle(node);
    case Node::Kind::Join:
      return join(node);
    case Node::Kind::Widen: {
      const int to = node.operation.laneBytes;
      Value *narrow = as(node.inputs[0], node.size / to * node.offset, node.offset);
      return ir_.CreateIntCast(narrow, typeOf(node.size, to), node.source);
    }
    default:
      return compute(node);
    }
  }

  Value *splat(Value *scalar, int size, int laneBytes) {
    scalar = ir_.CreateBitCast(scalar, ir_.getIntNTy(8 * laneBytesOf(scalar)));
    return ir_.CreateVectorSplat(size / laneBytes,
                                 ir_.CreateZExtOrTrunc(scalar, ir_.getIntNTy(8 * laneBytes)));
  }

  Value *part(const Node &node) {
    const Source &source = formula_.sources[node.source];
    const int laneBytes = source.size / widthOf(source.value);
    const int size = std::min(node.size, source.size - node.offset);
    moveTo(node);
    Value *lanes =
        ir_.CreateFreeze(slice(draft_, source.value, node.offset / laneBytes, size / laneBytes));
    return isMask(lanes) ? ir_.CreateSExt(lanes, typeOf(size, laneBytes)) : lanes;
  }

  /// It goes where it is needed, unless memory may have changed by then.
  Value *load(const Node &node, int laneBytes) {
    const Source &source = formula_.sources[node.source];
    auto *first = cast<LoadInst>(source.value);
    constexpr int maxDistance = 200;
    Instruction *place = first;
    for (int steps = 0; place != anchor_ && steps < maxDistance && !place->mayWriteToMemory();
         ++steps)
      place = place->getNextNode();
    draft_.at(place == anchor_ ? place : first);
    const int distance = node.offset - source.offset;
    Value *pointer = distance ? ir_.CreatePtrAdd(first->getPointerOperand(), ir_.getInt64(distance))
                              : first->getPointerOperand();
    return ir_.CreateAlignedLoad(typeOf(node.size, laneBytes), pointer,
                                 commonAlignment(first->getAlign(), distance));
  }

  Value *shuffle(const Node &node) {
    const int unit = std::min(node.offset, 8);
    SmallVector<Value *, 2> inputs;
    for (const int input : node.inputs)
      inputs.push_back(as(input, node.size, unit));
    moveTo(node);
    const auto positions = seq(node.size);
    const bool staysPut =
        all_of(positions, [&](int at) { return node.bytes[at] < 0 || node.bytes[at] == at; });
    const bool staysInBlocks = all_of(positions, [&](int at) {
      return node.bytes[at] < 0 || node.bytes[at] / blockBytes == at / blockBytes;
    });
    Type *bytes = typeOf(node.size, 1);
    const auto table = [&](auto entryAt) {
      return ConstantVector::get(map_to_vector<64>(
          positions, [&](int at) -> Constant * { return ir_.getInt8(entryAt(at)); }));
    };
    if (staysPut)
      return ir_.CreateAnd(ir_.CreateBitCast(inputs[0], bytes),
                           table([&](int at) { return node.bytes[at] < 0 ? 0 : UINT8_MAX; }));
    // As a plain shuffle, the back end would join it with its neighbours and take them apart anew.
    if (inputs.size() == 1 && staysInBlocks && (unit < 4 || is_contained(node.bytes, -1))) {
      constexpr std::array forms{Intrinsic::x86_ssse3_pshuf_b_128, Intrinsic::x86_avx2_pshuf_b,
                                 Intrinsic::x86_avx512_pshuf_b_512};
      return ir_.CreateIntrinsic(forms[Log2_32(node.size / blockBytes)],
                                 {ir_.CreateBitCast(inputs[0], bytes), table([&](int at) {
                                    return node.bytes[at] < 0 ? 0x80 : node.bytes[at] % blockBytes;
                                  })});
    }
    if (inputs.size() == 1)
      inputs.push_back(is_contained(node.bytes, -1) ? Constant::getNullValue(inputs[0]->getType())
                                                    : PoisonValue::get(inputs[0]->getType()));
    return ir_.CreateShuffleVector(
        inputs[0], inputs[1], map_to_vector<64>(seq(node.size / unit), [&](int lane) {
          return node.bytes[lane * unit] < 0 ? node.size / unit + lane
                                             : node.bytes[lane * unit] / unit;
        }));
  }

  Value *join(const Node &node) {
    constexpr int unit = 8;
    const Node &first = network_[node.inputs[0]];
    if (node.inputs.size() > 1 && all_equal(node.inputs) && first.size <= blockBytes &&
        first.size >= 4) {
      const int each = std::min(unit, first.size);
      Value *small = as(node.inputs[0], first.size, each);
      return ir_.CreateShuffleVector(small, map_to_vector<16>(seq(node.size / each), [&](int lane) {
                                       return lane % (first.size / each);
                                     }));
    }
    SmallVector<Value *, 4> blocks;
    for (const auto [input, block] : zip_equal(node.inputs, node.bytes)) {
      Value *whole =
          as(input, std::max<int>(network_[input].size, bit_ceil<unsigned>(block + 1) * blockBytes),
             unit);
      blocks.push_back(slice(draft_, whole, block * blockBytes / unit, blockBytes / unit));
    }
    moveTo(node);
    return blocks.size() == 1 ? blocks.front() : concatenateVectors(ir_, blocks);
  }

  /// The mask that these lanes are the extension of, or null.
  static Value *maskIn(Value *lanes) {
    Value *mask = nullptr;
    return match(lanes, m_SExt(m_Value(mask))) && isMask(mask) ? mask : nullptr;
  }

  Value *binary(Instruction::BinaryOps opcode, Value *left, Value *right) {
    Value *other = match(right, m_AllOnes()) && maskIn(left)
                       ? Constant::getAllOnesValue(maskIn(left)->getType())
                       : maskIn(right);
    if (Instruction::isBitwiseLogicOp(opcode) && maskIn(left) && other)
      return ir_.CreateSExt(ir_.CreateBinOp(opcode, maskIn(left), other), left->getType());
    Value *result = ir_.CreateBinOp(opcode, left, right);
    return Instruction::isShift(opcode) && !isa<Constant>(right) && !getSplatValue(right)
               ? ir_.CreateFreeze(result)
               : result;
  }

  Value *compute(const Node &node) {
    const Operation &operation = node.operation;
    SmallVector<Value *, 3> in;
    for (const int input : node.inputs) {
      in.push_back(as(input, node.size, operation.laneBytes));
    }
    moveTo(node);
    Type *type = in[0]->getType();
    switch (operation.kind) {
    case Operation::Kind::Binary:
      return binary(Instruction::BinaryOps(operation.code), in[0],
                    operation.amount ? splat(operation.amount, node.size, operation.laneBytes)
                                     : in[1]);
    case Operation::Kind::Compare:
      return ir_.CreateSExt(ir_.CreateICmp(CmpInst::Predicate(operation.code), in[0], in[1]), type);
    case Operation::Kind::Select:
      return ir_.CreateSelect(maskIn(in[0]) ? maskIn(in[0]) : ir_.CreateIsNeg(in[0]), in[1], in[2]);
    case Operation::Kind::HalfProduct:
      for (Value *&half : in)
        half = operation.code ? ir_.CreateAShr(ir_.CreateShl(half, 32), 32)
                              : ir_.CreateAnd(half, UINT32_MAX);
      return ir_.CreateMul(in[0], in[1]);
    case Operation::Kind::Cross:
      return operation.row().apply(ir_, in);
    case Operation::Kind::Clamp:
      return clamp(in[0], operation);
    default:
      if (operation.code == Intrinsic::abs)
        in.push_back(ir_.getFalse());
      return ir_.CreateIntrinsic(type, operation.code, in);
    }
  }

  Value *clamp(Value *value, const Operation &operation) {
    const auto [low, high] = operation.limits;
    const auto limit = [&](std::int64_t number) {
      return ConstantInt::get(value->getType(), number, operation.code);
    };
    if (low != INT64_MIN)
      value = ir_.CreateBinaryIntrinsic(operation.code ? Intrinsic::smax : Intrinsic::umax, value,
                                        limit(low));
    if (high != INT64_MAX)
      value = ir_.CreateBinaryIntrinsic(operation.code ? Intrinsic::smin : Intrinsic::umin, value,
                                        limit(high));
    return value;
  }

  const Formula &formula_;
  const Network &network_;
  Draft &draft_;
  IRBuilderBase &ir_;
  Instruction *anchor_ = nullptr;
  DenseMap<int, Value *> values_;
  DenseMap<std::pair<const Node *, const Loop *>, bool> invariance_;
};

} // namespace

void emit(const Region &region, const Formula &formula, const Layout &layout, Draft &draft) {
  Emitter emitter(formula, layout.network, draft);
  SmallVector<Value *, 4> values;
  for (const auto [result, registers] : zip_equal(region.results, layout.results))
    values.push_back(emitter.resultFor(*result, registers));
  for (const auto [result, value] : zip_equal(region.results, values))
    draft.replace(*result, value);
}

} // namespace lanewise::vectorize::bytes
