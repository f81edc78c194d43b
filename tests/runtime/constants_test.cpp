#include "tests/expect_error.hpp"

#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

namespace lanewise {
namespace {

using enum ErrorCode;

constexpr std::string_view weigh = "int weigh(int k, const short taps[k], int a) {\n"
                                   "  int sum = 0;\n"
                                   "  for (int i = 0; i < k; i++) sum += taps[i] * a;\n"
                                   "  return sum;\n"
                                   "}";

std::int64_t resultOf(const Module &module, const Arguments &arguments) {
  return std::get<std::int64_t>(module.call("", arguments).result);
}

TEST(Constants, AreCompiledInAndTheSignatureStays) {
  const Options options{{"const", "k=2"}, {"const", "taps=[1, -2, 0x10]"}, {"const", "k=3"}};
  const Module module = Engine().compile(weigh, options);
  EXPECT_EQ(module.function<int(int, const short *, int)>()(3, nullptr, 2), 30);
  EXPECT_THAT(Engine().emit(weigh, Format::Ir, options).code,
              testing::Not(testing::HasSubstr("load")));
  EXPECT_EQ(resultOf(module, {{"a", 2}}), 30);
  std::vector<short> taps{1, -2, 16};
  EXPECT_EQ(resultOf(module, {{"k", 3}, {"taps", Array::view(taps)}, {"a", 1}}), 15);
  EXPECT_TRUE(failsWith(BadArguments, {"k=3"}, [&] { resultOf(module, {{"k", 2}, {"a", 1}}); }));
  taps[1] = 0;
  EXPECT_TRUE(failsWith(BadArguments, {"other elements of 'taps'"},
                        [&] { resultOf(module, {{"taps", Array::view(taps)}, {"a", 1}}); }));
}

TEST(Constants, WorkInIr) {
  const Module module = Engine().compile("define i32 @f(ptr %0, i32 %d, i32 %i) {\n"
                                         "  %p = getelementptr i32, ptr %0, i32 %i\n"
                                         "  %v = load i32, ptr %p\n"
                                         "  %q = sdiv i32 %v, %d\n"
                                         "  ret i32 %q\n}",
                                         {{"const", "arg0=[70,140]"}, {"const", "d=7"}});
  EXPECT_EQ(resultOf(module, {{"i", 1}}), 20);
}

TEST(Constants, FindParametersOfEachKindAmongStructs) {
  struct Pair {
    double first, second;
  };
  const Module module = Engine().compile(
      "typedef struct { double first, second; } Pair;\n"
      "double f(Pair p, _Bool b, float x, unsigned long u) { return p.second + b + x + (u >> 60); "
      "}",
      {{"const", "b=true"}, {"const", "x=0.5"}, {"const", "u=0xffffffffffffffff"}});
  EXPECT_EQ(module.function<double(Pair, bool, float, unsigned long)>()({1, 100}, false, 0, 0),
            116.5);
}

TEST(Constants, DoNotReachCallsFromWithinTheModule) {
  const Module module = Engine().compile("int fact(int n) { return n < 2 ? 1 : n * fact(n - 1); }\n"
                                         "int three(void) { return fact(3); }",
                                         {{"const", "n=5"}});
  EXPECT_EQ(module.function<int(int)>("fact")(5), 120);
  EXPECT_EQ(module.function<int()>("three")(), 6);
}

TEST(Constants, ThatDoNotFitAreRefused) {
  std::string many = "taps=[1";
  for (int count = 0; count < 4096; ++count)
    many += ",1";
  for (const auto &[binding, cause] :
       std::initializer_list<std::pair<std::string, std::string>>{{"tap=[1]", "taps"},
                                                                  {"k=1.5", "1.5 does not fit"},
                                                                  {"k=1,2", "one number"},
                                                                  {"taps=1", "it is an array"},
                                                                  {"taps=[1,99999,3]", "32767"},
                                                                  {"taps=[]", "no elements"},
                                                                  {"taps=[1,2]", "its extent is 3"},
                                                                  {many + "]", "4096"}})
    EXPECT_TRUE(failsWith(BadArguments, {cause}, [&] {
      std::ignore = Engine().compile(weigh, {{"const", "k=3"}, {"const", binding}});
    }));
  EXPECT_TRUE(failsWith(BadArguments, {"const arrays"}, [] {
    std::ignore = Engine().compile("void f(int *p) { *p = 1; }", {{"const", "p=[1]"}});
  }));
  EXPECT_TRUE(failsWith(BadOption, {"NAME=NUMBER"}, [] { Options().set("const", "k"); }));
}

} // namespace
} // namespace lanewise
