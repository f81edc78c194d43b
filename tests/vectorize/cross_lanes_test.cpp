// Runs each row of the table on the host's CPU, at each size, against the row's own description.
#include "vectorize/target/cross_lanes.hpp"

#include <gtest/gtest.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/TargetSelect.h>

#include <cstring>
#include <random>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

using Register = std::array<std::uint8_t, 64>;
/// The result, the two operands and an accumulator.
using Registers = std::array<Register, 4>;

std::int64_t laneOf(const Register &bytes, CrossLane::Lane lane, unsigned index) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes.at(index * lane.bits / 8), lane.bits / 8);
  return lane.isSigned ? SignExtend64(bits, lane.bits) : static_cast<std::int64_t>(bits);
}

std::int64_t termOf(const CrossLane &row, const Registers &in, unsigned index) {
  if (row.term == CrossLane::Term::Pack) {
    const unsigned half = TargetDescription::blockBits / row.left.bits;
    return laneOf(in.at(1 + index / half % 2), row.left, index / (2 * half) * half + index % half);
  }
  const std::int64_t left = laneOf(in[1], row.left, index);
  const std::int64_t right = laneOf(in[2], row.right, index);
  switch (row.term) {
  case CrossLane::Term::Product:
    return left * right;
  case CrossLane::Term::Sum:
    return left + right;
  case CrossLane::Term::Difference:
    return left - right;
  default:
    return std::abs(left - right);
  }
}

std::int64_t described(const CrossLane &row, const Registers &in, unsigned index) {
  std::int64_t sum = row.bias + (row.accumulates ? laneOf(in[3], row.result, index) : 0);
  for (unsigned term = 0; term < row.terms(); ++term)
    sum += termOf(row, in, index * row.terms() + term);
  sum >>= row.shift;
  if (row.saturates)
    return std::clamp(sum, row.result.least(), row.result.most());
  return row.result.isSigned ? SignExtend64(sum, row.result.bits)
                             : sum & static_cast<std::int64_t>(maxUIntN(row.result.bits));
}

orc::ThreadSafeModule moduleFor(const CrossLane &row, unsigned bits, const std::string &name) {
  auto context = std::make_unique<LLVMContext>();
  auto module = std::make_unique<Module>(name, *context);
  IRBuilder<> ir(*context);
  Function *function = Function::Create(FunctionType::get(ir.getVoidTy(), ir.getPtrTy(), false),
                                        Function::ExternalLinkage, name, *module);
  ir.SetInsertPoint(BasicBlock::Create(*context, "", function));
  SmallVector<Value *> operands;
  for (const size_t number : row.accumulates ? std::vector{3, 1, 2} : std::vector{1, 2})
    operands.push_back(ir.CreateAlignedLoad(
        FixedVectorType::get(ir.getInt8Ty(), bits / 8),
        ir.CreatePtrAdd(function->getArg(0), ir.getInt64(number * sizeof(Register))), Align(1)));
  ir.CreateAlignedStore(row.apply(ir, operands), function->getArg(0), Align(1));
  ir.CreateRetVoid();
  return {std::move(module), std::move(context)};
}

void compare(const CrossLane &row, unsigned bits, void (*run)(Registers *)) {
  constexpr std::array<std::uint8_t, 4> edges{0, 0x7f, 0x80, 0xff};
  std::mt19937 random(bits);
  for (unsigned round = 0; round < 2000; ++round) {
    Registers registers{};
    for (Register &bytes : registers)
      for (std::uint8_t &byte : bytes)
        byte = round % 2 ? edges.at(random() % edges.size()) : random();
    run(&registers);
    for (unsigned lane = 0; lane < bits / row.result.bits; ++lane)
      ASSERT_EQ(laneOf(registers[0], row.result, lane), described(row, registers, lane))
          << "lane " << lane;
  }
}

TEST(CrossLanes, EachRowDoesWhatItsDescriptionSays) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  auto host = cantFail(orc::JITTargetMachineBuilder::detectHost());
  const auto target =
      TargetDescription::of(*cantFail(host.createTargetMachine())->getMCSubtargetInfo());
  const auto jit = cantFail(orc::LLJITBuilder().setJITTargetMachineBuilder(host).create());
  unsigned tested = 0;
  for (const CrossLane &row : crossLaneTable())
    for (unsigned bits = TargetDescription::blockBits;
         row.isOn(target) && bits <= target.vectorBits; bits *= 2) {
      const std::string name = row.name.str() + std::to_string(bits);
      SCOPED_TRACE(name);
      cantFail(jit->addIRModule(moduleFor(row, bits, name)));
      compare(row, bits, cantFail(jit->lookup(name)).toPtr<void(Registers *)>());
      ++tested;
    }
  EXPECT_GT(tested, 0U);
}

} // namespace
} // namespace lanewise::vectorize
