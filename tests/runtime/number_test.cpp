// Our own halves and wide integers, against LLVM's.
#include "support/number.hpp"
#include "support/number_syntax.hpp"

#include <gtest/gtest.h>
#include <llvm/ADT/APFloat.h>

#include <cmath>

namespace lanewise {
namespace {

using llvm::APFloat;

/// The text as a number of this kind, and written out again.
std::string reread(const std::string &text, Kind kind) {
  Slot slot{};
  const std::optional<Value> number = parseNumber(text, kind);
  return number && storeNumber(*number, kind, false, &slot)
             ? formatNumber(loadNumber(kind, &slot), kind)
             : "refused";
}

void checkEveryHalf(Kind kind, const llvm::fltSemantics &format) {
  const auto exact = [&](unsigned bits) {
    return APFloat(format, llvm::APInt(16, bits)).convertToDouble();
  };
  const auto stored = [&](const Value &number) {
    std::uint16_t bits = 0;
    return storeNumber(number, kind, false, &bits) ? bits : -1;
  };
  for (unsigned bits = 0; bits <= 0xffff; ++bits) {
    const double number = std::get<double>(loadNumber(kind, &bits));
    ASSERT_EQ(std::isnan(number), std::isnan(exact(bits))) << bits;
    if (std::isnan(number))
      continue;
    ASSERT_EQ(number, exact(bits));
    ASSERT_EQ(stored(parseNumber(formatNumber(number, kind), kind).value()), bits);
    if (std::isinf(number) || std::isinf(exact(bits + 1)))
      continue;
    const double tie = (number + exact(bits + 1)) / 2;
    ASSERT_EQ(stored(tie), bits + bits % 2);
    ASSERT_EQ(stored(std::nextafter(tie, 0)), bits);
    ASSERT_EQ(stored(std::nextafter(tie, 2 * tie)), bits + 1);
  }
}

TEST(Numbers, EveryHalfLoadsRoundsAndReadsBack) {
  checkEveryHalf(Kind::Float16, APFloat::IEEEhalf());
  checkEveryHalf(Kind::BFloat16, APFloat::BFloat());
  EXPECT_EQ(reread("0.1", Kind::Float16), "0.1");
  EXPECT_EQ(reread("0.015625", Kind::Float16), "0.01563");
  EXPECT_EQ(reread("65519", Kind::Float16), "65500");
  EXPECT_EQ(reread("65520", Kind::Float16), "refused");
  EXPECT_EQ(reread("1e39", Kind::BFloat16), "refused");
}

TEST(Numbers, RoundOnlyOnce) {
  EXPECT_EQ(reread("1.00048828125000000001", Kind::Float16), "1.001");
  // One more than a tie between two floats.
  float single = 0;
  ASSERT_TRUE(storeNumber(UInt128(1UL << 63 | 1UL << 39, 1), Kind::Float32, false, &single));
  EXPECT_EQ(single, 0x1.000002p127F);
}

TEST(Numbers, WideIntegersKeepEveryDigit) {
  for (const char *text :
       {"170141183460469231731687303715884105727", "-170141183460469231731687303715884105728"})
    EXPECT_EQ(reread(text, Kind::Int128), text);
  for (const char *text : {"170141183460469231731687303715884105728",
                           "-170141183460469231731687303715884105729", "1e39", "0.5", "inf"})
    EXPECT_EQ(reread(text, Kind::Int128), "refused") << text;
  EXPECT_EQ(reread("0x" + std::string(32, 'f'), Kind::UInt128),
            "340282366920938463463374607431768211455");
  EXPECT_EQ(reread("340282366920938463463374607431768211456", Kind::UInt128), "refused");
  EXPECT_EQ(reread("-1.5e30", Kind::Int128), "-15" + std::string(29, '0'));
}

TEST(Numbers, ComplexNumbersAreReadAsOthersWriteThem) {
  for (const auto &[text, shown] :
       std::vector<std::pair<std::string, std::string>>{{"1+2j", "1+2j"},
                                                        {"(1e-3-2E+2J)", "0.001-200j"},
                                                        {"0.1 - 0.2i", "0.1-0.2j"},
                                                        {"-2j", "0-2j"},
                                                        {"1e+2j", "0+100j"},
                                                        {"3", "3+0j"},
                                                        {"inf", "inf+0j"},
                                                        {"-0-0j", "-0-0j"},
                                                        {"nan-infj", "nan-infj"}})
    EXPECT_EQ(reread(text, Kind::Complex64), shown);
  for (const char *text : {"j", "1+j", "1+2", "1+-2j", "2j+1", "1j+2j", "(1+2j", "1+1e39j", ""})
    EXPECT_EQ(reread(text, Kind::Complex64), "refused") << text;
}

} // namespace
} // namespace lanewise
