#include <lanewise/lanewise.h>

#include <gmock/gmock.h>

#include <array>
#include <string_view>

namespace {

using testing::HasSubstr;

int twice(int x) { return 2 * x; }

class CApi : public testing::Test {
protected:
  void TearDown() override {
    lw_error_release(error);
    lw_module_release(module);
    lw_engine_release(engine);
  }

  void compile(std::string_view source) {
    module = lw_compile(engine, source.data(), source.size(), nullptr, &error);
  }

  /// "CODE: MESSAGE" of the last failure.
  std::string takeError() {
    std::string text = lw_error_code(error) + std::string(": ") + lw_error_message(error);
    lw_error_release(std::exchange(error, nullptr));
    return text;
  }

  lw_error *error = nullptr;
  lw_engine *engine = lw_engine_create(nullptr, nullptr);
  lw_module *module = nullptr;
};

constexpr std::string_view scale =
    "int scale(int n, const short x[n], double y[n]) {\n"
    "  for (int i = 0; i < n; i++) y[i] = 0.5 * x[i];\n  return -n;\n}";

TEST_F(CApi, CompilesOnlyTheGivenBytesAndOutlivesTheEngine) {
  ASSERT_TRUE(lw_engine_register_symbol(engine, "twice", reinterpret_cast<void *>(&twice), &error));
  const std::string_view source = "int twice(int); int f(int x) { return twice(x); } garbage";
  compile(source.substr(0, source.find("garbage")));
  ASSERT_NE(module, nullptr) << takeError();
  lw_engine_release(std::exchange(engine, nullptr));
  EXPECT_EQ(reinterpret_cast<int (*)(int)>(lw_module_symbol(module, "f"))(21), 42);
  EXPECT_EQ(lw_module_symbol(module, "g"), nullptr);
}

TEST_F(CApi, FailuresBecomeErrors) {
  compile("int f(");
  EXPECT_EQ(module, nullptr);
  EXPECT_THAT(takeError(), HasSubstr("compile_error: <source>:1:7: error"));
  lw_options *options = lw_options_create();
  EXPECT_FALSE(lw_options_set(options, "fp", "fast", &error));
  EXPECT_THAT(takeError(), HasSubstr("bad_option: 'fast'"));
  EXPECT_FALSE(lw_options_set(options, "fp", "fast", nullptr));
  lw_options_release(options);
}

TEST_F(CApi, NullIsAnErrorAndNeverACrash) {
  EXPECT_EQ(lw_compile(nullptr, "", 0, nullptr, &error), nullptr);
  EXPECT_THAT(takeError(), HasSubstr("engine is null"));
  EXPECT_EQ(lw_compile(engine, nullptr, 0, nullptr, nullptr), nullptr);
  EXPECT_FALSE(lw_options_set(nullptr, "fp", "strict", nullptr));
  EXPECT_EQ(lw_module_symbol(nullptr, "f"), nullptr);
  EXPECT_EQ(lw_module_kernel(nullptr, 0), nullptr);
  EXPECT_EQ(lw_call(nullptr, "f", nullptr, 0, nullptr), nullptr);
  EXPECT_EQ(lw_result_value(nullptr), nullptr);
}

TEST_F(CApi, Reflects) {
  compile(scale);
  ASSERT_EQ(lw_module_kernel_count(module), 1U);
  EXPECT_EQ(lw_module_kernel(module, 1), nullptr);
  const lw_signature &kernel = *lw_module_kernel(module, 0);
  EXPECT_STREQ(kernel.name, "scale");
  ASSERT_EQ(kernel.parameter_count, 3U);
  EXPECT_STREQ(kernel.parameters[1]->extent, "n");
  EXPECT_EQ(kernel.parameters[1]->type.kind, LW_INT16);
  EXPECT_TRUE(kernel.parameters[1]->type.read_only);
  EXPECT_THAT(lw_module_report(module, nullptr), HasSubstr(R"("line":2)"));
}

TEST_F(CApi, ChecksALookUp) {
  compile(scale);
  const lw_type integer{LW_INT32, 0, false, 0};
  std::array<lw_type, 3> types{integer, {LW_INT16, 1, true, 0}, {LW_FLOAT64, 1, false, 0}};
  EXPECT_EQ(lw_module_function(module, nullptr, integer, types.data(), 3, &error),
            lw_module_symbol(module, "scale"));
  types[2].kind = LW_FLOAT32;
  EXPECT_EQ(lw_module_function(module, "scale", integer, types.data(), 3, &error), nullptr);
  EXPECT_THAT(takeError(), HasSubstr("wrong_signature"));
}

TEST_F(CApi, CallsByName) {
  compile(scale);
  const std::array<short, 2> x{3, 8};
  const int tooMany = 3;
  const std::array<lw_value, 2> arguments{
      {{"x", LW_CONST_ARRAY, LW_INT16, x.data(), 2}, {"n", LW_NUMBER, LW_INT32, &tooMany, 1}}};
  lw_result *result = lw_call(module, "scale", arguments.data(), 1, &error);
  ASSERT_NE(result, nullptr) << takeError();
  EXPECT_EQ(*static_cast<const int *>(lw_result_value(result)->data), -2);
  const lw_value &y = *lw_result_output(result, "y");
  ASSERT_EQ(y.count, 2U);
  EXPECT_EQ(static_cast<const double *>(y.data)[0], 1.5);
  EXPECT_EQ(lw_result_output(result, "x"), nullptr);
  lw_result_release(result);

  EXPECT_EQ(lw_call(module, "scale", arguments.data(), 2, &error), nullptr);
  EXPECT_THAT(takeError(), HasSubstr("bad_arguments: 'x' has 2 elements"));
}

TEST_F(CApi, ChecksATensorsShapeAndMask) {
  compile("int f(int n, int m, const short a[n][m]) { return a[n - 1][0]; }");
  const std::array<short, 6> elements{1, 2, 3, 4, 5, 6};
  std::array<size_t, 2> shape{2, 3};
  std::array<bool, 6> mask{};
  const lw_tensor tensor{elements.data(), true, 2, shape.data(), mask.data()};
  const lw_value a{"a", LW_TENSOR, LW_INT16, &tensor, 6};
  lw_result *result = lw_call(module, "f", &a, 1, &error);
  ASSERT_NE(result, nullptr) << takeError();
  EXPECT_EQ(*static_cast<const int *>(lw_result_value(result)->data), 4);
  lw_result_release(result);

  shape[1] = 4;
  EXPECT_EQ(lw_call(module, "f", &a, 1, &error), nullptr);
  EXPECT_THAT(takeError(), HasSubstr("6 elements cannot have the shape [2, 4]"));
  mask[5] = true;
  EXPECT_EQ(lw_call(module, "f", &a, 1, &error), nullptr);
  EXPECT_THAT(takeError(), HasSubstr("1 of the 6 elements of 'a' is masked"));
}

} // namespace
