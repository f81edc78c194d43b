#include "support/json_reader.hpp"
#include "tests/expect_error.hpp"

#include <cmath>

namespace lanewise {
namespace {

JsonRules withNumbers() {
  return {.maxDepth = 4, .maxValues = 8, .holdsNumbers = [](std::span<const std::string> path) {
            return path.back() == "data";
          }};
}

testing::AssertionResult refuses(const std::string &text, ErrorCode code, std::string_view cause) {
  return failsWith(code, {cause}, [&] { readJson(text, withNumbers()); });
}

TEST(Json, WritesMembersInOrderAndNumbersExactly) {
  const std::vector<double> reals{6, 0.1F, -0.0, 5e-324, NAN, -INFINITY};
  const std::array flags{true, false};
  EXPECT_EQ(writeJson({{"z", jsonOf(Array::view(reals))},
                       {"y", jsonOf(UINT64_MAX)},
                       {"x", {jsonOf({}), Json::object(), Json::array()}},
                       {"w\n", "\"\xff"}}),
            R"({"z":[6,0.10000000149011612,-0.0,5e-324,"NaN","-Infinity"],)"
            R"("y":18446744073709551615,"x":[null,{},[]],"w\n":"\")"
            "\uFFFD\"}");
  EXPECT_EQ(writeJson(jsonOf(Array::view(flags))), "[1,0]");
  EXPECT_EQ(writeJson(jsonOf(Array::view(flags), Booleans::AsWords)), "[true,false]");
}

TEST(Json, ACheckStopsALongArrayEarly) {
  const auto check = [](std::size_t size) {
    EXPECT_LT(size, 20000U);
    if (size > 1000)
      throw std::length_error("enough");
  };
  EXPECT_THROW(writeJson(jsonOf(Array::zeros(Kind::UInt8, 1 << 20)), check), std::length_error);
}

TEST(Json, ReadsListsOfNumbersExactly) {
  const Json json = readJson(
      R"({"data":[[18446744073709551615,-9223372036854775807,-0],[true,NaN,"-Infinity"]]})",
      withNumbers());
  const JsonNumbers &numbers = *JsonField(json).at("data").numbers();
  EXPECT_EQ(numbers.shape, (std::vector<std::size_t>{2, 3}));
  EXPECT_EQ(std::get<std::uint64_t>(numbers.element(0)), UINT64_MAX);
  EXPECT_EQ(std::get<std::int64_t>(numbers.element(1)), -INT64_MAX);
  EXPECT_TRUE(std::signbit(std::get<double>(numbers.element(2))));
  EXPECT_EQ(std::get<std::uint64_t>(numbers.element(3)), 1U);
  EXPECT_TRUE(std::isnan(std::get<double>(numbers.element(4))));
  EXPECT_EQ(std::get<double>(numbers.element(5)), -INFINITY);
}

TEST(Json, TextStaysText) {
  const std::string text = R"({"b":"NaN","a":["\"NaN\\","x = Infinity"],"b":1})";
  const Json json = readJson(text);
  EXPECT_EQ(writeJson(json), text);
  EXPECT_THROW(std::ignore = JsonField(json).find("b"), BadJson);
  EXPECT_THROW(std::ignore = JsonField(json).at("a").asText(), BadJson);
}

TEST(Json, RefusesWhatIsPastALimitOrRagged) {
  EXPECT_NO_THROW(readJson(R"({"data":[[[1,2,3,4,5,6,7,8,9]]]})", withNumbers()));
  EXPECT_TRUE(refuses(R"({"data":[[[[1]]]]})", ErrorCode::TooLarge, "limit of 4"));
  EXPECT_TRUE(refuses("[[[[[", ErrorCode::TooLarge, "limit of 4"));
  EXPECT_TRUE(refuses("[1,2,3,4,5,6,7,8]", ErrorCode::TooLarge, "8 values"));
  EXPECT_TRUE(refuses("{\"" + std::string(1025, 'k') + "\":1}", ErrorCode::TooLarge, "1024 bytes"));
  EXPECT_TRUE(refuses(R"({"data":[[1],[2,3]]})", ErrorCode::BadArguments, "rows of 'data'"));
  EXPECT_TRUE(refuses(R"({"data":[1,[2]]})", ErrorCode::BadArguments, "rows of 'data'"));
  EXPECT_TRUE(refuses(R"({"data":[1,{}]})", ErrorCode::BadArguments, "element 1 of 'data'"));
  EXPECT_THROW(readJson("{} {}"), BadJson);
}

TEST(Json, ChargesForTheNumbersThatItHolds) {
  std::string text = R"({"data":[0)";
  for (int index = 1; index < 100'000; ++index)
    text += ",0";
  std::size_t charged = 0;
  JsonRules rules = withNumbers();
  rules.charge = [&](std::size_t bytes) { charged += bytes; };
  const Json json = readJson(text + R"(],"a":1,"b":2})", rules);
  EXPECT_GE(charged, JsonField(json).at("data").numbers()->capacity());
  EXPECT_LT(charged, 19U * 100'000);
}

} // namespace
} // namespace lanewise
