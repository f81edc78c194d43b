#include "tests/differential/emulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <regex>
#include <sstream>

namespace lanewise::differential {
namespace {

struct Register {
  std::uint64_t at(unsigned lane) const {
    std::uint64_t value = 0;
    std::memcpy(&value, &bytes[lane * laneBytes], laneBytes);
    return value;
  }
  std::int64_t signedAt(unsigned lane) const {
    const unsigned unused = 64 - 8 * laneBytes;
    return static_cast<std::int64_t>(at(lane) << unused) >> unused;
  }
  /// For a mask: how many lanes before this one are set.
  unsigned rankOf(unsigned lane) const { return std::count(bytes.data(), &bytes[lane], 1); }

  std::array<std::uint8_t, 64> bytes;
  std::uint32_t lanes;
  std::uint32_t laneBytes;
};

/// As IR. A mask has a byte for each lane.
constexpr const char *registerType = "{ [64 x i8], i32, i32 }";

using Operands = const Register *;

std::uint64_t sumOver(unsigned lane, unsigned count, auto term) {
  std::uint64_t sum = 0;
  for (unsigned source = lane * count; source < (lane + 1) * count; ++source)
    sum += term(source);
  return sum;
}

/// Each block has its lanes of the first operand, and then those of the second.
std::int64_t packed(Operands in, unsigned lane) {
  const unsigned half = 16 / in[0].laneBytes;
  return in[lane / half % 2].signedAt(lane / (2 * half) * half + lane % half);
}

/// The estimates are as far off as they may be.
template <bool OfRoot> std::uint64_t estimated(Operands in, unsigned lane) {
  const bool isFloat = in[0].laneBytes == 4;
  const double x = isFloat ? std::bit_cast<float>(static_cast<std::uint32_t>(in[0].at(lane)))
                           : std::bit_cast<double>(in[0].at(lane));
  const double rough = (lane % 2 ? 1 + 0x1p-14 : 1 - 0x1p-14) / (OfRoot ? std::sqrt(x) : x);
  return isFloat ? std::bit_cast<std::uint32_t>(static_cast<float>(rough))
                 : std::bit_cast<std::uint64_t>(rough);
}

struct Instruction {
  std::string_view name;
  std::uint64_t (*valueOf)(Operands in, unsigned lane);
};

constexpr auto instructions = std::to_array<Instruction>({
    {"permvar.", [](Operands in, unsigned lane) { return in[0].at(in[1].at(lane) % in[0].lanes); }},
    {"vpermi2var.",
     [](Operands in, unsigned lane) {
       const std::uint64_t index = in[1].at(lane);
       return in[index & in[0].lanes ? 2 : 0].at(index % in[0].lanes);
     }},
    {"pshuf.b.",
     [](Operands in, unsigned lane) {
       return in[1].signedAt(lane) < 0 ? 0 : in[0].at(lane / 16 * 16 + in[1].at(lane) % 16);
     }},
    {"psad.bw.",
     [](Operands in, unsigned lane) {
       return sumOver(lane, 8,
                      [&](unsigned k) { return std::abs(in[0].bytes[k] - in[1].bytes[k]); });
     }},
    {"pmaddw.d.",
     [](Operands in, unsigned lane) {
       return sumOver(lane, 2, [&](unsigned k) { return in[0].signedAt(k) * in[1].signedAt(k); });
     }},
    {"pmaddubs.w.",
     [](Operands in, unsigned lane) -> std::uint64_t {
       return std::clamp<std::int64_t>(
           sumOver(lane, 2, [&](unsigned k) { return in[0].bytes[k] * in[1].signedAt(k); }),
           INT16_MIN, INT16_MAX);
     }},
    {"vpdpbusd.",
     [](Operands in, unsigned lane) {
       return in[0].at(lane) +
              sumOver(lane, 4, [&](unsigned k) { return in[1].bytes[k] * in[2].signedAt(k); });
     }},
    {"pavg.", [](Operands in, unsigned lane) { return (in[0].at(lane) + in[1].at(lane) + 1) / 2; }},
    {"pmulhu.w.", [](Operands in, unsigned lane) { return in[0].at(lane) * in[1].at(lane) >> 16; }},
    {"pmulh.w.",
     [](Operands in, unsigned lane) -> std::uint64_t {
       return in[0].signedAt(lane) * in[1].signedAt(lane) >> 16;
     }},
    {"pmul.hr.sw.",
     [](Operands in, unsigned lane) -> std::uint64_t {
       return (in[0].signedAt(lane) * in[1].signedAt(lane) + 16384) >> 15;
     }},
    {"packus",
     [](Operands in, unsigned lane) -> std::uint64_t {
       return std::clamp<std::int64_t>(packed(in, lane), 0, (1 << 4 * in[0].laneBytes) - 1);
     }},
    {"packss",
     [](Operands in, unsigned lane) -> std::uint64_t {
       const int limit = 1 << (4 * in[0].laneBytes - 1);
       return std::clamp<std::int64_t>(packed(in, lane), -limit, limit - 1);
     }},
    {"rcp14.", estimated<false>},
    {"rsqrt14.", estimated<true>},
    {"mask.compress.",
     [](Operands in, unsigned lane) {
       for (unsigned source = 0; source < in[0].lanes; ++source)
         if (in[2].at(source) && in[2].rankOf(source) == lane)
           return in[0].at(source);
       return in[1].at(lane);
     }},
    {"mask.expand.",
     [](Operands in, unsigned lane) {
       return in[2].at(lane) ? in[0].at(in[2].rankOf(lane)) : in[1].at(lane);
     }},
});

/// The result comes first in `registers`, then the operands.
void execute(int instruction, Register *registers) {
  Register &result = registers[0];
  for (unsigned lane = 0; lane < result.lanes; ++lane) {
    const std::uint64_t value = instructions[instruction].valueOf(&registers[1], lane);
    std::memcpy(&result.bytes[lane * result.laneBytes], &value, result.laneBytes);
  }
}

struct Vector {
  std::string spelling() const { return fmt::format("<{} x {}>", lanes, lane); }
  unsigned laneBytes() const {
    if (lane.front() == 'i')
      return (std::stoul(lane.substr(1)) + 7) / 8;
    return lane == "float" ? 4 : 8;
  }

  unsigned lanes;
  std::string lane;
};

/// The result's type, then the operands'.
std::vector<Vector> typesIn(const std::string &declaration) {
  static const std::regex type(R"(<(\d+) x (\w+)>)");
  std::vector<Vector> types;
  for (std::sregex_iterator found(declaration.begin(), declaration.end(), type), end; found != end;
       ++found)
    types.push_back({static_cast<unsigned>(std::stoul(found->str(1))), found->str(2)});
  return types;
}

/// An estimate ends with a mask in an integer, which is always full.
std::string define(const std::string &name, std::span<const Vector> types,
                   const std::string &body) {
  std::vector<std::string> parameters;
  for (size_t index = 1; index < types.size(); ++index)
    parameters.push_back(fmt::format("{} %in{}", types[index].spelling(), index));
  if (name.find("14.p") != std::string::npos)
    parameters.push_back(fmt::format("i{} %mask", std::max(types[0].lanes, 8U)));
  return fmt::format("define internal {0} @{1}({2}) noinline {{\n{3}ret {0} %out\n}}",
                     types[0].spelling(), name, fmt::join(parameters, ", "), body);
}

/// Of the comparisons, only the quiet `<` and `<=`, whose codes are 17 and 18.
std::string defineComparison(const std::string &name, std::span<const Vector> types) {
  return fmt::format("define internal {0} @emulated.{2}({1} %a, {1} %b, i32 %code, {0} %mask, "
                     "i32 %rounding) noinline {{\n"
                     "switch i32 %code, label %other [i32 17, label %lt i32 18, label %le]\n"
                     "lt:\n%less = fcmp olt {1} %a, %b\n%x = and {0} %less, %mask\nret {0} %x\n"
                     "le:\n%most = fcmp ole {1} %a, %b\n%y = and {0} %most, %mask\nret {0} %y\n"
                     "other:\nret {0} zeroinitializer\n}}",
                     types[0].spelling(), types[1].spelling(), name);
}

std::string callModel(std::string_view name, std::span<const Vector> types) {
  const auto *instruction = std::ranges::find_if(
      instructions, [&](const Instruction &known) { return name.starts_with(known.name); });
  if (instruction == instructions.end())
    throw std::runtime_error(fmt::format("add a model of {} to emulation.cpp", name));
  std::string body = fmt::format("%all = alloca {}, i32 {}\n", registerType, types.size());
  for (size_t index = 0; index < types.size(); ++index) {
    const Vector &type = types[index];
    body += fmt::format("%r{0} = getelementptr {1}, ptr %all, i32 {0}\n"
                        "%shape{0} = getelementptr {1}, ptr %r{0}, i32 0, i32 1\n"
                        "store <2 x i32> <i32 {2}, i32 {3}>, ptr %shape{0}, align 4\n",
                        index, registerType, type.lanes, type.laneBytes());
    if (type.lane == "i1")
      body += fmt::format("%mask = zext {0} %in{1} to <{2} x i8>\n"
                          "store <{2} x i8> %mask, ptr %r{1}, align 1\n",
                          type.spelling(), index, type.lanes);
    else if (index > 0)
      body += fmt::format("store {0} %in{1}, ptr %r{1}, align 1\n", type.spelling(), index);
  }
  return body + fmt::format("call void @execute(i32 {}, ptr %all)\n"
                            "%out = load {}, ptr %all, align 1\n",
                            instruction - instructions.begin(), types[0].spelling());
}

std::string laneList(unsigned first, unsigned count) {
  std::vector<unsigned> lanes(count);
  std::iota(lanes.begin(), lanes.end(), first);
  return fmt::format("<{} x i32> <i32 {}>", count, fmt::join(lanes, ", i32 "));
}

std::string halfOf(const std::string &name, std::span<const Vector> types) {
  return fmt::format("_ZGVdN{}{}", types[0].lanes / 2, name.substr(name.find('v')));
}

/// A 512-bit function of libmvec is its 256-bit form on each half.
std::string splitMathCall(const std::string &name, std::span<const Vector> types) {
  const Vector half{types[0].lanes / 2, types[0].lane};
  const std::string callee = halfOf(name, types);
  std::string body;
  for (const unsigned side : {0U, 1U}) {
    std::vector<std::string> arguments;
    for (size_t index = 1; index < types.size(); ++index) {
      body += fmt::format("%in{0}.{1} = shufflevector {2} %in{0}, {2} poison, {3}\n", index, side,
                          types[0].spelling(), laneList(side * half.lanes, half.lanes));
      arguments.push_back(fmt::format("{} %in{}.{}", half.spelling(), index, side));
    }
    body += fmt::format("%out.{} = call {} @{}({})\n", side, half.spelling(), callee,
                        fmt::join(arguments, ", "));
  }
  body += fmt::format("%out = shufflevector {0} %out.0, {0} %out.1, {1}\n", half.spelling(),
                      laneList(0, types[0].lanes));
  return body;
}

void copyLanes(std::byte *to, const std::byte *from, const bool *mask, int lanes, int laneBytes) {
  for (int lane = 0; lane < lanes; ++lane, to += laneBytes, from += laneBytes)
    if (mask[lane])
      std::memcpy(to, from, laneBytes);
}

/// AVX2 cannot mask bytes or words. LLVM would branch for each lane, and take minutes to compile.
std::string defineMaskedAccess(bool isLoad, const Vector &type) {
  const std::string copy =
      fmt::format("%lanes = alloca {0}\nstore {0} %value, ptr %lanes\n"
                  "%bytes = zext <{1} x i1> %mask to <{1} x i8>\n"
                  "%flags = alloca <{1} x i8>\nstore <{1} x i8> %bytes, ptr %flags\n"
                  "call void @copyLanes({2}, ptr %flags, i32 {1}, i32 {3})\n",
                  type.spelling(), type.lanes,
                  isLoad ? "ptr %lanes, ptr %at" : "ptr %at, ptr %lanes", type.laneBytes());
  if (isLoad)
    return fmt::format("define internal {0} @emulated.load.v{1}{2}.p0(ptr %at, <{1} x i1> %mask, "
                       "{0} %value) noinline {{\n{3}%out = load {0}, ptr %lanes\nret {0} %out\n}}",
                       type.spelling(), type.lanes, type.lane, copy);
  return fmt::format("define internal void @emulated.store.v{1}{2}.p0({0} %value, ptr %at, "
                     "<{1} x i1> %mask) noinline {{\n{3}ret void\n}}",
                     type.spelling(), type.lanes, type.lane, copy);
}

std::string withNarrowAccessesEmulated(const std::string &line) {
  static const std::regex access(R"(@llvm\.masked\.((load|store)\.v\d+i(8|16)\.p0))");
  std::smatch parts;
  if (line.find("@llvm.masked.") == std::string::npos || !std::regex_search(line, parts, access))
    return line;
  return line.starts_with("declare") ? defineMaskedAccess(parts[2] == "load", typesIn(line).front())
                                     : parts.format("$`@emulated.$1$'");
}

} // namespace

Module compileEmulated(Engine engine, const std::string &ir) {
  static const std::regex declaration(R"(declare .*@(llvm\.x86\.avx512\.|_ZGVeN)([\w.]+)\(.*)");
  constexpr std::string_view intrinsic = "@llvm.x86.avx512.";
  std::string text;
  std::istringstream lines(ir);
  for (std::string line; std::getline(lines, line); text += line + '\n') {
    if (std::smatch parts;
        line.starts_with("declare") && std::regex_match(line, parts, declaration)) {
      const std::vector<Vector> types = typesIn(line);
      const std::string name = parts[2];
      const bool isMath = parts[1] == "_ZGVeN";
      if (name.starts_with("mask.cmp."))
        line = defineComparison(name, types);
      else
        line = isMath ? define("_ZGVeN" + name, types, splitMathCall(name, types))
                      : define("emulated." + name, types, callModel(name, types));
      if (isMath && ir.find(halfOf(name, types) + '(') == std::string::npos) {
        const std::vector halves(types.size() - 1,
                                 Vector{types[0].lanes / 2, types[0].lane}.spelling());
        line += fmt::format("\ndeclare {} @{}({})", halves[0], halfOf(name, types),
                            fmt::join(halves, ", "));
      }
    } else if (const size_t call = line.find(intrinsic); call != std::string::npos) {
      line.replace(call, intrinsic.size(), "@emulated.");
    } else if (static const std::regex fence(R"re(call <\d+ x i1> asm "", "=k,0"\((.*)\).*)re");
               line.find("=k,0") != std::string::npos) {
      line = std::regex_replace(line, fence, "freeze $1");
    } else {
      line = withNarrowAccessesEmulated(line);
    }
  }
  text += "declare void @execute(i32, ptr)\n";
  text += "declare void @copyLanes(ptr, ptr, ptr, i32, i32)\n";
  engine.registerSymbol("execute", execute);
  engine.registerSymbol("copyLanes", copyLanes);
  return engine.compile(text, {{"language", "ir"}, {"cpu", emulatingCpu}, {"vectorizer", "none"}});
}

} // namespace lanewise::differential
