// A pack is drafted one register at a time, so a register whose lanes agree needs no alternate
// operation. Each goes at the first of its scalars, or after its operands if they come later. That
// is safe because no pack touches memory or traps.
//
// Nothing is deleted here. A scalar goes only once every user has been given its lane, so a user
// that cannot wait for the vector, or a cycle among packs, just keeps scalars alive, and the
// draft's balance shows the loss.
#include "vectorize/block/slp/emission.hpp"

#include "vectorize/block/lanes/assemble.hpp"
#include "vectorize/block/quiet/arms.hpp"
#include "vectorize/target/vector_math.hpp"

#include "vectorize/target/cross_lanes.hpp"
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

Type *laneTypeOfValue(const Value *value) { return value->getType()->getScalarType(); }

/// The flag of `abs` or `ctlz`, which stays scalar.
bool isFlag(const Instruction &operation, unsigned operand) {
  return isa<CallBase>(operation) &&
         operation.getOperand(operand)->getType() != operation.getType();
}

bool goesToLibrary(const Pack &pack, bool vectorMath) {
  const auto *call = dyn_cast<CallBase>(pack.state.main());
  return call && vectorMath && !mathFunctionOf(*call).empty();
}

} // namespace

Emission::Emission(PackGraph &graph, Workspace &work, Windows &windows)
    : graph_(graph), work_(work), draft_(work.draft), windows_(windows),
      schedule_(scheduleOf(graph)) {
  for (Pack *pack : schedule_) {
    const Draft::Mark start = draft_.mark();
    emit(*pack);
    charge(*pack, start);
  }
  for (const Pack *pack : schedule_)
    if (pack->kind == Pack::Kind::Phi) {
      const Draft::Mark start = draft_.mark();
      fillPhis(*pack);
      charge(*pack, start);
    }
}

void Emission::charge(const Pack &pack, Draft::Mark since) {
  append_range(charges_[&pack], draft_.createdSince(since));
}

unsigned Emission::lanesPerRegister(const Type *laneType) const {
  return draft_.target().vectorBits /
         (laneType->isIntegerTy(1) ? 32 : laneType->getScalarSizeInBits());
}

Type *Emission::laneTypeOf(const Pack &pack) const {
  const Instruction *main = pack.state.main();
  return pack.narrowBits && !isa<CmpInst>(main) ? draft_.ir().getIntNTy(pack.narrowBits)
                                                : main->getType();
}

Type *Emission::operandTypeOf(const Pack &pack, unsigned operand) const {
  if (pack.is(Instruction::Trunc))
    return laneTypeOf(pack);
  Type *type = pack.state.main()->getOperand(operand)->getType();
  return pack.narrowBits && type->getScalarSizeInBits() > pack.narrowBits
             ? draft_.ir().getIntNTy(pack.narrowBits)
             : type;
}

Value *Emission::gather(ArrayRef<Input> inputs, Type *laneType, unsigned width) {
  IRBuilderBase &ir = draft_.ir();
  // Lanes are moved in the type that they have, and then cast together.
  struct Group {
    Type *type;
    bool isSigned;
    LaneMap lanes;
  };
  SmallVector<Group, 2> groups;
  LaneMap whole(width);
  for (auto [index, input] : enumerate(inputs)) {
    if (!input.scalar)
      continue;
    Lane lane = results_.lookup({input.pack, input.scalar});
    const bool isSigned =
        lane.value && input.pack->widening == Instruction::SExt &&
        lane.value->getType()->getScalarSizeInBits() < laneType->getScalarSizeInBits();
    lane = trace(lane.value ? lane : Lane{input.scalar}, IsaPred<ExtractElementInst>);
    if (lane.value && !lane.isOfVector() && isa<ConstantInt>(lane.value))
      lane.value = ir.CreateIntCast(lane.value, laneType, isSigned);
    if (!lane.value || laneTypeOfValue(lane.value) == laneType) {
      whole[index] = lane;
      continue;
    }
    Group *group = find_if(groups, [&](const Group &each) {
      return each.type == laneTypeOfValue(lane.value) && each.isSigned == isSigned;
    });
    if (group == groups.end())
      group = &groups.emplace_back(Group{laneTypeOfValue(lane.value), isSigned, LaneMap(width)});
    group->lanes[index] = lane;
  }
  windows_.serve(whole);
  for (Group &group : groups) {
    windows_.serve(group.lanes);
    Value *cast =
        draft_.reuse(ir.CreateIntCast(assemble(draft_, group.lanes, group.type),
                                      FixedVectorType::get(laneType, width), group.isSigned));
    for (auto [index, lane] : enumerate(group.lanes))
      if (lane.value)
        whole[index] = {cast, static_cast<int>(index)};
  }
  return assemble(draft_, whole, laneType);
}

Value *Emission::sumDifferences(Value *left, Value *right) {
  IRBuilderBase &ir = draft_.ir();
  if (const CrossLane *row =
          findCrossLane(draft_.target(), CrossLane::Term::Distance, {8, false}, {8, false}, 64))
    return row->apply(ir, {left, right});
  Value *sums = ir.CreateBinaryIntrinsic(Intrinsic::aarch64_neon_uabd, left, right);
  for (const unsigned bits : {16, 32, 64})
    sums = ir.CreateIntrinsic(FixedVectorType::get(ir.getIntNTy(bits), widthOf(sums) / 2),
                              Intrinsic::aarch64_neon_uaddlp, {sums});
  return sums;
}

Value *Emission::sumPairs(Value *left, Value *right) {
  IRBuilderBase &ir = draft_.ir();
  if (const CrossLane *row =
          findCrossLane(draft_.target(), CrossLane::Term::Product, {16, true}, {16, true}, 32))
    return row->apply(ir, {left, right});
  const unsigned half = widthOf(left) / 2;
  const auto productsFrom = [&](unsigned start) {
    return ir.CreateIntrinsic(
        FixedVectorType::get(ir.getInt32Ty(), half), Intrinsic::aarch64_neon_smull,
        {slice(draft_, left, start, half), slice(draft_, right, start, half)});
  };
  Value *low = productsFrom(0);
  return ir.CreateBinaryIntrinsic(Intrinsic::aarch64_neon_addp, low, productsFrom(half));
}

Value *Emission::callLibrary(const CallBase &call, ArrayRef<Value *> operands) {
  Type *type = operands.front()->getType();
  const FunctionCallee callee = draft_.ir().GetInsertBlock()->getModule()->getOrInsertFunction(
      vectorMathSymbol(mathFunctionOf(call), call, type->getPrimitiveSizeInBits()),
      FunctionType::get(type, SmallVector<Type *>(operands.size(), type), false));
  CallInst *made = draft_.ir().CreateCall(callee, operands);
  made->setDoesNotAccessMemory();
  made->setDoesNotThrow();
  made->addFnAttr(Attribute::WillReturn);
  return made;
}

/// One of the pack's two operations, with the flags that all of its lanes have.
Value *Emission::apply(const Pack &pack, bool alternate, ArrayRef<Slot> slots,
                       ArrayRef<Value *> operands) {
  Instruction &model = *(alternate ? pack.state.alternate() : pack.state.main());
  if (isa<ZExtInst, SExtInst, TruncInst>(model))
    return draft_.ir().CreateIntCast(operands[0],
                                     operands[0]->getType()->getWithNewType(laneTypeOf(pack)),
                                     isa<SExtInst>(model));
  if (goesToLibrary(pack, work_.vectorMath))
    return callLibrary(cast<CallBase>(model), operands);
  const Draft::Mark start = draft_.mark();
  Value *vector = repeatOn(draft_, model, operands);
  for (Instruction *made : draft_.createdSince(start))
    for (const Slot &slot : slots) {
      if (!slot.scalar || slot.isAlternate != alternate)
        continue;
      if (slot.form == Slot::Form::Same && !pack.narrowBits) {
        made->andIRFlags(slot.scalar);
        continue;
      }
      made->dropPoisonGeneratingFlags();
      if (isa<FPMathOperator>(made))
        made->copyFastMathFlags(FastMathFlags());
    }
  return vector;
}

Value *Emission::emitOperation(const Pack &pack, unsigned first, unsigned count) {
  const ArrayRef<Slot> slots = ArrayRef(pack.slots).slice(first, count);
  const Instruction &main = *pack.state.main();
  const bool isLibrary = goesToLibrary(pack, work_.vectorMath);
  unsigned width = PowerOf2Ceil(count);
  if (isLibrary || pack.kind == Pack::Kind::PairSum)
    width = std::max(width, TargetDescription::blockBits / main.getType()->getScalarSizeInBits());
  SmallVector<Value *, 3> operands;
  for (const unsigned index : seq(pack.operandCount())) {
    const Inputs all = pack.operand(index);
    if (pack.kind == Pack::Kind::PairSum) {
      operands.push_back(
          gather(ArrayRef(all).slice(2 * first, 2 * count), draft_.ir().getInt16Ty(), 2 * width));
      continue;
    }
    Inputs lanes(ArrayRef<Input>(all).slice(first, count));
    // An unused lane must not divide by zero, nor send a library down its slow path.
    if (isLibrary || (main.isIntDivRem() && index == 1)) {
      const Input used = *find_if(lanes, [](const Input &input) { return input.scalar; });
      lanes.resize(width);
      for (Input &input : lanes)
        input = input.scalar ? input : used;
    }
    operands.push_back(isFlag(main, index) ? draft_.ir().getFalse()
                                           : gather(lanes, operandTypeOf(pack, index), width));
  }
  if (pack.kind == Pack::Kind::PairSum)
    return sumPairs(operands[0], operands[1]);
  for (const unsigned arm : seq(1U, isa<SelectInst>(main) ? 3U : 1U)) {
    SmallPtrSet<Value *, 8> own;
    for (const Slot &slot : slots)
      if (const auto *select = dyn_cast_or_null<SelectInst>(slot.scalar))
        for (Instruction *scalar : computedOnlyFor(select->getOperandUse(arm)))
          if (const auto made = charges_.find(graph_.owners.lookup(scalar)); made != charges_.end())
            own.insert_range(made->second);
    operands[arm] = quietArm(draft_.ir(), operands[arm], operands[0], /*taken=*/arm == 1, own);
  }

  Value *vector = nullptr;
  const auto overlay = [&](auto takes, auto make) {
    const auto takesLane = [&](unsigned lane) {
      return lane < count && slots[lane].scalar && takes(slots[lane]);
    };
    if (any_of(seq(count), takesLane))
      vector = vector ? blend(draft_, vector, make(), takesLane) : make();
  };
  const auto bypasses = [&](const Slot &slot) {
    return pack.blendsCopies && slot.form == Slot::Form::Copy;
  };
  for (const bool alternate : {false, true})
    overlay([&](const Slot &slot) { return slot.isAlternate == alternate && !bypasses(slot); },
            [&] { return apply(pack, alternate, slots, operands); });
  overlay(bypasses, [&] { return operands[0]; });
  return vector;
}

void Emission::emit(Pack &pack) {
  Instruction *main = pack.state.main();
  // A mask has as many lanes as the data that is compared.
  const unsigned step =
      lanesPerRegister(isa<CmpInst>(main) ? operandTypeOf(pack, 0) : laneTypeOf(pack));
  for (unsigned first = 0; first < pack.slots.size(); first += step) {
    const ArrayRef<Slot> slots = ArrayRef(pack.slots).drop_front(first).take_front(step);
    Instruction *earliest = nullptr;
    for (const Slot &slot : slots)
      if (auto *scalar = dyn_cast_or_null<Instruction>(slot.scalar);
          scalar && slot.form != Slot::Form::Copy &&
          (!earliest || draft_.precedes(scalar, earliest)))
        earliest = scalar;
    IRBuilderBase &ir = draft_.at(earliest ? earliest : main);
    Value *vector = nullptr;
    if (pack.kind == Pack::Kind::Phi)
      vector = phis_[&pack].emplace_back(ir.CreatePHI(
          FixedVectorType::get(main->getType(), PowerOf2Ceil(slots.size())), pack.operandCount()));
    else if (any_of(slots, [](const Slot &slot) { return slot.scalar; }))
      vector = emitOperation(pack, first, slots.size());
    for (auto [lane, slot] : enumerate(slots))
      if (slot.scalar)
        results_[{&pack, slot.scalar}] = {vector, static_cast<int>(lane)};
  }
}

void Emission::fillPhis(const Pack &pack) {
  const auto *main = cast<PHINode>(pack.state.main());
  const unsigned step = lanesPerRegister(main->getType());
  for (auto [index, from] : enumerate(main->blocks())) {
    const Inputs lanes = pack.operand(index);
    for (auto [part, phi] : enumerate(phis_[&pack])) {
      draft_.at(from->getTerminator());
      const int earlier = phi->getBasicBlockIndex(from);
      phi->addIncoming(earlier >= 0
                           ? phi->getIncomingValue(earlier)
                           : gather(ArrayRef(lanes).drop_front(part * step).take_front(step),
                                    main->getType(), widthOf(phi)),
                       from);
    }
  }
}

void Emission::extractFor(ArrayRef<Use *> uses, const Pack &pack, Instruction *scalar) {
  const Lane lane = results_.lookup({&pack, scalar});
  auto *vector = dyn_cast<Instruction>(lane.value);
  // A loop's results are extracted after it.
  const Loop *loop = draft_.loops().getLoopFor(scalar->getParent());
  for (Use *use : uses) {
    auto *user = cast<Instruction>(use->getUser());
    Instruction *place = vector && vector->getParent() == scalar->getParent()
                             ? vector->getNextNode()
                             : &*scalar->getParent()->getFirstInsertionPt();
    if (loop && !loop->contains(user) && !isa<PHINode>(user) && !user->isEHPad())
      place = user;
    draft_.at(place);
    Value *value = extract(draft_, lane, scalar->getType());
    if (value->getType() != scalar->getType())
      value = draft_.reuse(draft_.ir().CreateCast(*pack.widening, value, scalar->getType()));
    draft_.replace(*use, value);
  }
}

void Emission::serveOutsiders() {
  const Draft::Balance before = draft_.balance();
  const SmallPtrSet<const Pack *, 32> drafted(from_range, schedule_);
  const auto isOutside = [&](User *user) {
    return !before.dead.contains(cast<Instruction>(user)) &&
           !drafted.contains(graph_.owners.lookup(user));
  };
  for (const Pack *pack : schedule_) {
    const Draft::Mark start = draft_.mark();
    for (const Slot &slot : pack->slots) {
      auto *scalar = dyn_cast_or_null<Instruction>(slot.scalar);
      if (!slot.replacesScalar())
        continue;
      for (User *user : scalar->users())
        if (isOutside(user))
          outsiders_.push_back(cast<Instruction>(user));
      // Old phis would keep each other alive around a loop.
      if ((pack->narrowBits && !pack->widening) ||
          (pack->kind != Pack::Kind::Phi && none_of(scalar->users(), isOutside)))
        continue;
      const Lane lane = results_.lookup({pack, scalar});
      const auto isServed = [&](const Use &use) {
        const auto *user = cast<Instruction>(use.getUser());
        const auto *phi = dyn_cast<PHINode>(user);
        return draft_.dominates(lane.value,
                                phi ? phi->getIncomingBlock(use)->getTerminator() : user);
      };
      // If one user needs the scalar, the others may as well have it.
      const SmallVector<Use *> outside(make_pointer_range(make_filter_range(
          scalar->uses(), [&](const Use &use) { return isOutside(use.getUser()); })));
      if (!work_.scheduler.serve(outside, lane.value))
        continue;
      const SmallVector<Use *> uses(
          make_pointer_range(make_filter_range(scalar->uses(), isServed)));
      extractFor(uses, *pack, scalar);
    }
    charge(*pack, start);
  }
}

bool Emission::cutLosses(const Draft::Balance &balance) {
  DenseMap<const Pack *, SmallSetVector<const Pack *, 2>> users;
  for (const Pack &user : graph_.packs)
    for (const Slot &slot : user.slots)
      for (const Input &input : slot.inputs)
        if (input.pack && (user.kind == Pack::Kind::Sink || charges_.contains(&user)))
          users[input.pack].insert(&user);

  // What each pack costs, with the packs that only it uses, beyond the scalars that it replaces.
  DenseMap<const Pack *, double> losses;
  SmallPtrSet<const Value *, 32> credited;
  bool cuts = false;
  for (Pack *pack : schedule_) {
    double loss = losses.lookup(pack);
    for (Instruction *instruction : charges_[pack])
      loss += balance.dead.contains(instruction) ? 0 : draft_.weigh(*instruction);
    double inserts = 0;
    const auto credit = [&](Value *scalar) {
      if (auto *instruction = dyn_cast<Instruction>(scalar);
          instruction && balance.dead.contains(instruction) && credited.insert(scalar).second)
        loss -= draft_.weigh(*instruction);
    };
    for (const Slot &slot : pack->slots) {
      if (!slot.scalar)
        continue;
      inserts += slot.scalar->getType()->isIntegerTy() ? 1.7 : 1;
      credit(slot.scalar);
      for (const Input &input : slot.inputs)
        if (!input.pack)
          credit(input.scalar);
    }
    inserts *= draft_.frequencyOf(*pack->state.main()->getParent());
    if (users[pack].size() != 1 || pack->kind == Pack::Kind::Phi)
      continue;
    pack->isCut = loss > inserts;
    cuts |= pack->isCut;
    losses[users[pack].front()] += std::min(loss, inserts);
  }
  return cuts;
}

} // namespace lanewise::vectorize::slp
