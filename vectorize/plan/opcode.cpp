#include "vectorize/plan/opcode.hpp"

#include <llvm/IR/Instruction.h>

#include <array>

namespace lanewise::vectorize {
namespace {

using Ir = llvm::Instruction;
using enum OpKind;
constexpr int variadic = OpInfo::variadic;

// In the order of `Op`.
constexpr auto table = std::to_array<OpInfo>({
    {"live-in", Structure, 0, 0},
    {"loop", Structure, 0, 0},
    {"if", Structure, 1, 0},
    {"phi", Structure, 2, 0},
    {"break", Structure, 1, 0},
    {"result", Structure, variadic, 0},
    {"yield", Structure, variadic, 0},
    {"add", Binary, 2, Ir::Add},
    {"sub", Binary, 2, Ir::Sub},
    {"mul", Binary, 2, Ir::Mul},
    {"udiv", Binary, 2, Ir::UDiv},
    {"sdiv", Binary, 2, Ir::SDiv},
    {"urem", Binary, 2, Ir::URem},
    {"srem", Binary, 2, Ir::SRem},
    {"shl", Binary, 2, Ir::Shl},
    {"lshr", Binary, 2, Ir::LShr},
    {"ashr", Binary, 2, Ir::AShr},
    {"and", Binary, 2, Ir::And},
    {"or", Binary, 2, Ir::Or},
    {"xor", Binary, 2, Ir::Xor},
    {"fadd", Binary, 2, Ir::FAdd},
    {"fsub", Binary, 2, Ir::FSub},
    {"fmul", Binary, 2, Ir::FMul},
    {"fdiv", Binary, 2, Ir::FDiv},
    {"frem", Binary, 2, Ir::FRem},
    {"fneg", LaneWise, 1, Ir::FNeg},
    {"freeze", LaneWise, 1, Ir::Freeze},
    {"trunc", Cast, 1, Ir::Trunc},
    {"zext", Cast, 1, Ir::ZExt},
    {"sext", Cast, 1, Ir::SExt},
    {"fptoui", Cast, 1, Ir::FPToUI},
    {"fptosi", Cast, 1, Ir::FPToSI},
    {"uitofp", Cast, 1, Ir::UIToFP},
    {"sitofp", Cast, 1, Ir::SIToFP},
    {"fptrunc", Cast, 1, Ir::FPTrunc},
    {"fpext", Cast, 1, Ir::FPExt},
    {"ptrtoint", Cast, 1, Ir::PtrToInt},
    {"inttoptr", Cast, 1, Ir::IntToPtr},
    {"bitcast", Cast, 1, Ir::BitCast},
    {"compare", LaneWise, 2, 0},
    {"select", LaneWise, 3, 0},
    {"offset", LaneWise, 2, 0},
    {"intrinsic", LaneWise, variadic, 0},
    {"call", LaneWise, variadic, 0},
    {"load", Memory, 1, 0},
    {"store", Memory, 2, 0},
    {"opaque", Memory, 1, 0},
    {"scratch", Memory, 0, 0},
    {"constants", LaneWise, 1, 0},
    {"copy", Memory, 3, 0},
    {"float-state", Memory, 0, 0},
    {"set-float-state", Memory, 2, 0},
    {"splat", Permute, 1, 0},
    {"shuffle", Permute, 2, 0},
    {"extract", Permute, 2, 0},
    {"insert", Permute, 3, 0},
    {"induction", Cycle, 2, 0},
    {"delay", Cycle, 2, 0},
    {"scan", Cycle, 3, 0},
    {"compose", Cycle, variadic, 0},
    {"member", Cycle, 2, 0},
    {"before", Cycle, 1, 0},
    {"near-limit", Cycle, 1, 0},
    {"pick", Cycle, 3, 0},
});
static_assert(table.size() == static_cast<size_t>(Op::Pick) + 1);

constexpr auto combinerNames = std::to_array<std::string_view>({"add",
                                                                "mul",
                                                                "and",
                                                                "or",
                                                                "xor",
                                                                "smin",
                                                                "smax",
                                                                "umin",
                                                                "umax",
                                                                "saturating-add",
                                                                "fadd",
                                                                "fmul",
                                                                "first-fmin",
                                                                "last-fmin",
                                                                "first-fmax",
                                                                "last-fmax",
                                                                "minimum-number",
                                                                "maximum-number",
                                                                "replace",
                                                                "affine"});
static_assert(combinerNames.size() == static_cast<size_t>(Combiner::Affine) + 1);

} // namespace

const OpInfo &infoOf(Op op) { return table[static_cast<size_t>(op)]; }

std::optional<Op> opOfInstruction(unsigned opcode) {
  for (size_t index = 0; index < table.size(); ++index)
    if (table[index].instruction == opcode)
      return static_cast<Op>(index);
  return std::nullopt;
}

std::string_view nameOf(Algebra algebra) {
  constexpr auto names =
      std::to_array<std::string_view>({"linear", "max-plus", "min-plus", "clamp"});
  return names[static_cast<size_t>(algebra)];
}

std::string_view nameOf(Combiner combiner) { return combinerNames[static_cast<size_t>(combiner)]; }

} // namespace lanewise::vectorize
