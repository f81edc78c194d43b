// Which CPUs get the gather instruction for a look-up.
#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

namespace lanewise {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string lookUpFor(std::string_view cpu) {
  const char *source = "void f(int n, const int *at, const float *table, float *restrict out) {\n"
                       "  for (int i = 0; i < n; i++) out[i] = 2 * table[at[i]];\n"
                       "}";
  const Options options{{"cpu", cpu}, {"width", "8"}, {"tail", "scalar"}};
  return Engine().emit(source, Format::Assembly, options).code;
}

TEST(Gather, IsAnInstructionWhereThatIsQuick) {
  for (const char *cpu : {"alderlake", "sapphirerapids"})
    EXPECT_THAT(lookUpFor(cpu), HasSubstr("vgather")) << cpu;
}

TEST(Gather, IsALoadForEachLaneElsewhere) {
  for (const char *cpu : {"znver4", "x86-64-v3", "skylake", "icelake-server"})
    EXPECT_THAT(lookUpFor(cpu), Not(HasSubstr("vgather"))) << cpu;
}

} // namespace
} // namespace lanewise
