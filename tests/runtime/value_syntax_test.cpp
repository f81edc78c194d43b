#include "runtime/data/npy.hpp"
#include "runtime/data/value_syntax.hpp"
#include "support/number.hpp"
#include "tests/expect_error.hpp"
#include "tests/scratch_folder.hpp"

#include <algorithm>

namespace lanewise {
namespace {

using namespace std::string_literals;

Parameter one(Kind kind) { return {"x", {kind, 0, false, sizeOf(kind), ""}, ""}; }
Parameter many(Kind kind, const char *extent = "n") {
  return {"x", {kind, 1, true, 8, ""}, extent};
}

Value parse(std::string_view text, const Parameter &parameter) {
  Signature signature;
  signature.parameters = {parameter};
  return parseValue(text, signature, parameter.name, Array::zeros);
}

std::string show(const Array &array) {
  std::string text(nameOf(array.kind()));
  for (std::size_t index = 0; index < array.size(); ++index)
    text += " " + formatNumber(elementAt(array, index), array.kind());
  return text;
}

std::string show(std::string_view text, const Parameter &parameter) {
  const Value value = parse(text, parameter);
  const auto *array = std::get_if<Array>(&value);
  return array ? show(*array) : formatNumber(value, parameter.type.kind);
}

testing::AssertionResult rejects(std::string_view text, const Parameter &parameter,
                                 std::string_view part, ErrorCode code = ErrorCode::BadArguments) {
  return failsWith(code, {part}, [&] { parse(text, parameter); });
}

TEST(ValueSyntax, NumbersAreExact) {
  EXPECT_EQ(show("18446744073709551615", one(Kind::UInt64)), "18446744073709551615");
  EXPECT_EQ(show("-9223372036854775808", one(Kind::Int64)), "-9223372036854775808");
  EXPECT_EQ(show(" 0xff ", one(Kind::UInt8)), "255");
  EXPECT_EQ(show("010", one(Kind::Int32)), "10");
  EXPECT_EQ(show("+1e6", one(Kind::Int32)), "1000000");
  EXPECT_EQ(show("-0", one(Kind::Float64)), "-0");
  EXPECT_EQ(show("-Infinity", one(Kind::Float32)), "-inf");
  EXPECT_EQ(show("true", one(Kind::Bool)), "1");
  // Just above a tie between two floats. Through a double, it would round down.
  EXPECT_EQ(show("1.000000059604644775390625001", one(Kind::Float32)), "1.0000001");

  EXPECT_TRUE(rejects("-9223372036854775809", one(Kind::Int64), "does not fit"));
  EXPECT_TRUE(rejects("1e39", one(Kind::Float32), "does not fit"));
  EXPECT_TRUE(rejects("1e999", one(Kind::Float64), "does not fit"));
  EXPECT_TRUE(rejects("1.5", one(Kind::Int32), "whole number"));
  EXPECT_TRUE(rejects("1,5", one(Kind::Float32), "not a number"));
  EXPECT_TRUE(rejects("", one(Kind::Float32), "not a number"));
}

TEST(ValueSyntax, ListsAndGenerators) {
  EXPECT_EQ(show("[1, -2.5 ,nan,]", many(Kind::Float32)), "float32 1 -2.5 nan");
  EXPECT_EQ(show("[]", many(Kind::Int8)), "int8");
  EXPECT_EQ(show("[[1, 2], [3, 4]]", many(Kind::Int8)), "int8 1 2 3 4");
  EXPECT_EQ(show("zeros(2)", many(Kind::Float64)), "float64 0 0");
  EXPECT_EQ(show("range(3)", many(Kind::UInt16)), "uint16 0 1 2");
  EXPECT_EQ(show("int16:[1,2]", many(Kind::Void)), "int16 1 2");

  EXPECT_TRUE(rejects("[1,,2]", many(Kind::Int32), "not a number"));
  EXPECT_TRUE(rejects("[1,2", many(Kind::Int32), "does not end"));
  EXPECT_TRUE(rejects("[[1],[2,3]]", many(Kind::Int32), "row"));
  EXPECT_TRUE(rejects("[1,2]", many(Kind::Void), "x=float32:"));
  EXPECT_TRUE(rejects("range(200)", many(Kind::Int8), "element 128"));
  EXPECT_TRUE(rejects("zeros(-1)", many(Kind::Int8), "number of elements"));
  EXPECT_TRUE(rejects("rand(1e15)", many(Kind::Int8), "4 GiB", ErrorCode::TooLarge));
  EXPECT_TRUE(rejects("rand(3,2,1)", many(Kind::Int8), "lower first"));
  EXPECT_TRUE(rejects("ones(3)", many(Kind::Int8), "not an array"));
}

TEST(ValueSyntax, RandomArraysRepeatAndDependOnTheirName) {
  Parameter other = many(Kind::Float32);
  other.name = "y";
  EXPECT_EQ(show("rand(5)", many(Kind::Float32)), show("rand(5)", many(Kind::Float32)));
  EXPECT_NE(show("rand(5)", many(Kind::Float32)), show("rand(5)", other));
  const auto drawn = std::get<Array>(parse("rand(500,-2,3)", many(Kind::Int32)));
  EXPECT_EQ(std::ranges::min(drawn.elements<int>()), -2);
  EXPECT_EQ(std::ranges::max(drawn.elements<int>()), 3);
}

TEST(ValueSyntax, TextEndsInZeroOnlyWithoutAnExtent) {
  EXPECT_EQ(show(R"("a\n\xff\"")", many(Kind::UInt8)), "uint8 97 10 255 34");
  EXPECT_EQ(show(R"("a")", many(Kind::Int8, "")), "int8 97 0");
  EXPECT_TRUE(rejects(R"("a")", many(Kind::Float32), "text is bytes"));
  EXPECT_TRUE(rejects(R"("\q")", many(Kind::Int8), "unknown escape"));
}

class Files : public testing::Test {
protected:
  /// Writes a file, and returns the value that names it.
  [[nodiscard]] std::string at(std::string_view name, std::string_view content) const {
    return "@" + folder.write(name, content).string();
  }

  ScratchFolder folder;
};

TEST_F(Files, AreRawOnlyWhenTheUserSaysSo) {
  const std::string bytes = "\1\0\2\0"s;
  EXPECT_EQ(show(at("a b.bin", bytes), many(Kind::Int16)), "int16 1 2");
  EXPECT_EQ(show(at("a.RAW", bytes), many(Kind::Int16)), "int16 1 2");
  EXPECT_EQ(show("raw:" + at("a.dat", bytes), many(Kind::Int16)), "int16 1 2");
  EXPECT_EQ(show("int16:raw:" + at("a.npy", bytes), many(Kind::Void)), "int16 1 2");
  EXPECT_EQ(show(at("a.bin", "12"), many(Kind::Int16)), "int16 12849");

  EXPECT_TRUE(rejects(at("a.dat", bytes), many(Kind::Int16), "write raw:@"));
  EXPECT_TRUE(rejects(at("a.bin", bytes), many(Kind::Float64), "4 bytes"));
  EXPECT_TRUE(rejects("raw:[1]", many(Kind::Int16), "names no file"));
  EXPECT_TRUE(rejects(at("a", "") + "c", many(Kind::Int16), "No such file", ErrorCode::FileError));
}

TEST_F(Files, AreTheirBytesForAParameterOfBytes) {
  for (const char *name : {"x", "x.txt", "x.csv", "x.json", "x.wav"})
    EXPECT_EQ(show(at(name, "1,2"), many(Kind::UInt8)), "uint8 49 44 50");
  EXPECT_EQ(show(at("x", "fLaC"), many(Kind::Void)), "uint8 102 76 97 67");
}

TEST_F(Files, HoldNumbersAsText) {
  for (const char *text :
       {"1.5\n-2\n3e3\n4\n", "1.5 -2\n3000\t4", "\n  1.5\t\t-2 \n\t\n+3000\t4\t\n",
        "\357\273\2771.5\r\n\r\n-2 3000\r\n4\r\n", "1.5\r-2\r3000\r4\r"})
    EXPECT_EQ(show(at("x.dat", text), many(Kind::Float32)), "float32 1.5 -2 3000 4") << text;
  EXPECT_EQ(show(at("x.txt", "1 2.500\n2 3.000\n"), many(Kind::Float64)), "float64 1 2.5 2 3");
  EXPECT_EQ(show(at("x.txt", "1.125 2 nan"), many(Kind::Float64)), "float64 1.125 2 nan");
  EXPECT_EQ(show("int64:" + at("x", "9007199254740993 1.0e+01"), many(Kind::Void)),
            "int64 9007199254740993 10");
}

TEST_F(Files, GiveTheLineAndTheValueThatIsUnclear) {
  const auto refuses = [&](std::string_view text, std::string_view line, std::string_view problem) {
    return failsWith(ErrorCode::BadArguments, {"x.txt", line, problem},
                     [&] { parse(at("x.txt", text), many(Kind::Int16)); });
  };
  EXPECT_TRUE(refuses("1\r\n\r\n1,5\r\n", "line 3", "'1,5' is not one number"));
  EXPECT_TRUE(refuses("größe\t\n1\t2", "line 1", "'größe' is not a number"));
  EXPECT_TRUE(refuses("1\n40000", "line 2", "'40000' does not fit int16"));
  EXPECT_TRUE(refuses("1\n2.5", "line 2", "whole number"));
  EXPECT_TRUE(refuses("950\n2.000", "line 2", "'2.000' may be in thousands"));
  EXPECT_TRUE(refuses("1\t2\t3\n4\t\t6", "line 2", "empty cell"));
  EXPECT_TRUE(refuses("[1, 2]", "line 1", "JSON"));
  EXPECT_TRUE(refuses(std::string(39, 'a') + "éa", "line 1", "aa...'"));
  EXPECT_TRUE(refuses(" \n", "", "no numbers"));
}

TEST_F(Files, HoldTablesAsPeopleSaveThem) {
  for (const char *text : {
           "item,price\na,1.5\nb,-2\nc,3000\n",
           "\357\273\277price,item\r\n1.5,a\r\n\r\n-2,b\r\n,\r\n3e3,c",
           "item;price\na;1,5\nb;-2\nc;3.000,0\n",
           "item\tprice\na\t1.5\nb\t-2\nc\t3000\n",
           "sep=;\nitem;price\na;1,5\nb;-2\nc;3000\n",
           "Prices, by item\n\nitem,Price\n\"a,\n\"\"b\",\"1.5\"\nb, -2 \nc,\"3,000.0\"\n",
           "price\n1,5\n-2\n3000\n",
       })
    EXPECT_EQ(show(at("x.CSV", text) + ":price", many(Kind::Float32)), "float32 1.5 -2 3000")
        << text;
  EXPECT_EQ(show(at("x.tsv", "1\t2\n3\t4\n") + ":2", many(Kind::UInt8)), "uint8 2 4");
  EXPECT_EQ(show(at("x.csv", "Title\na,b\n1,2\n3,4\n"), many(Kind::Int16)), "int16 1 2 3 4");
  EXPECT_EQ(show(at("x.json", "\357\273\277[[1, 2], [3, 4]]"), many(Kind::Int16)), "int16 1 2 3 4");
  EXPECT_EQ(show(at("x.txt", "\xff\xfe\x31\0"s), many(Kind::Int16)), "int16 1");
}

TEST_F(Files, GiveTheLineOfATableThatIsUnclear) {
  for (const auto &[text, line, problem] : std::initializer_list<std::array<const char *, 3>>{
           {"a,b\n1,2\n\n3,\n", "line 4", "no number in the column 'b'"},
           {"a,b\n1,2\n3\n", "line 3", "1 of the table's 2 cells"},
           {"a,b\n1,2\n3,4,5\n", "line 3", "in quotes"},
           {"a,b\n1,2\n3,4 kg\n", "line 3", "without a unit"},
           {"a;b\n1;1,234\n", "line 2", "in thousands"},
           {"a;b\n1;1.5\n2;2,5\n", "line 3", "decimal comma"},
           {"a,b\nx,1\ny,2\nTotal,3\n", "line 4", "sum up"},
           {"a,b\n1,2\n\"3,4\n", "line 3", "quote"},
           {"b,b\n1,2\n", "line 1", "2 columns called 'b'"},
           {"a,bb\n1,2\n", "no column 'b'", "bb"}})
    EXPECT_TRUE(failsWith(ErrorCode::BadArguments, {"x.csv", line, problem},
                          [&] { parse(at("x.csv", text) + ":b", many(Kind::Float64)); }));
}

TEST_F(Files, OfOtherFormatsAreRefused) {
  const Parameter samples = many(Kind::Int16);
  const std::string sound = "RIFF\x28\0\0\0WAVEfmt "s;
  for (const char *name : {"x.wav", "x.dat"})
    EXPECT_TRUE(rejects(at(name, sound), samples, "cannot be read as sound"));
  EXPECT_TRUE(rejects(at("x.raw", sound), samples, "is a sound file"));
  EXPECT_EQ(std::get<Array>(parse("raw:" + at("x.wav", sound), samples)).size(), 8U);
  EXPECT_TRUE(rejects(at("x.gz", "\x1f\x8b\x08\0"s), samples, "unpack it"));
  EXPECT_EQ(show(at("x.bin", "\x1f\x8b\x08\0"s), samples), "int16 -29921 8");
}

TEST_F(Files, OfNumpyKeepTheirType) {
  const std::vector<double> numbers{1.5, -2};
  saveNpy(folder.path() / "x.npy", Array::view(numbers));
  const std::string saved = "@" + (folder.path() / "x.npy").string();
  EXPECT_EQ(show(saved, many(Kind::Float64)), "float64 1.5 -2");
  EXPECT_EQ(show("float32:" + saved, many(Kind::Float32)), "float32 1.5 -2");
  EXPECT_TRUE(rejects(saved, many(Kind::Float32), "x=float32:@"));
  EXPECT_TRUE(rejects("int32:" + saved, many(Kind::Int32), "element 0 is 1.5"));
}

std::string npy(const std::string &type, const std::string &order, const std::string &shape,
                const std::string &data) {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }  \n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string showNpy(const std::string &bytes) {
  return show(parseNpy(bytes, "x.npy", Array::zeros));
}

TEST(Npy, ReadsAnyShapeAndOrder) {
  EXPECT_EQ(showNpy(npy("'<i2'", "False", "(2,)", "\1\0\2\0"s)), "int16 1 2");
  EXPECT_EQ(showNpy(npy("'>u2'", "False", "(2L,)", "\1\0\0\2"s)), "uint16 256 2");
  EXPECT_EQ(showNpy(npy("'|u1'", "True", "(2, 3)", "\1\4\2\5\3\6")), "uint8 1 2 3 4 5 6");
  EXPECT_EQ(showNpy(npy("'|b1'", "False", "()", "\1")), "bool 1");
  EXPECT_EQ(showNpy(npy("'<f4'", "False", "(0, 5)", "")), "float32");
}

TEST(Npy, WritesWhatNumpyWrites) {
  const ScratchFolder folder;
  const std::vector<short> numbers{1, 2};
  saveNpy(folder.path() / "x.npy", Array::view(numbers));
  std::string expected =
      "\x93NUMPY\1\0\x76\0{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }"s;
  expected.resize(127, ' ');
  EXPECT_EQ(folder.read("x.npy"), expected + "\n\1\0\2\0"s);
}

TEST(Npy, RefusesDamage) {
  const auto refuses = [](const std::string &bytes, std::string_view part) {
    return failsWith(ErrorCode::BadArguments, {"x.npy", part}, [&] { showNpy(bytes); });
  };
  const std::string whole = npy("'<i2'", "False", "(2,)", "\1\0\2\0"s);
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_TRUE(refuses(whole.substr(0, size), "not a valid")) << size;
  EXPECT_TRUE(refuses(whole + "x", "5 bytes"));
  EXPECT_TRUE(refuses("PK\3\4", "zip"));
  EXPECT_TRUE(refuses(npy("'<i2'", "Maybe", "(1,)", "ab"), "garbled"));
  EXPECT_TRUE(refuses(npy("'<i2'", "False", "(-1,)", "ab"), "garbled"));
  EXPECT_TRUE(refuses(npy("'<i2'", "False", "(4294967296, 4294967296)", ""), "0 bytes"));
  EXPECT_TRUE(refuses(npy("'<c32'", "False", "(0,)", ""), "'<c32'"));
  EXPECT_TRUE(refuses(npy("[('a', '|O')]", "False", "(0,)", ""), "'|O' in the field 'a'"));
}

} // namespace
} // namespace lanewise
