#include "vectorize/passes.hpp"

#include <lanewise/lanewise.hpp>

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace lanewise {
namespace {

TEST(PassTable, IsTheOneInTheManual) {
  std::string table = "| pass | contract | serves |\n| --- | --- | --- |\n";
  for (const vectorize::Pass &pass : vectorize::passTable()) {
    const std::string serves = pass.serves.empty() ? "" : " `" + pass.serves.str() + "`";
    table += ("| `" + pass.shortName() + "` | " + pass.contract + " |" + serves + " |\n").str();
  }
  const std::string manual =
      (std::ostringstream() << std::ifstream(LANEWISE_ROOT "/docs/options.md").rdbuf()).str();
  EXPECT_NE(manual.find(table + "\n"), std::string::npos) << "docs/options.md needs:\n" << table;
}

TEST(PassTable, DisableLeavesOutThePassAndThoseThatServeIt) {
  const Engine engine;
  for (const vectorize::Pass &disabled : vectorize::passTable()) {
    const Report report =
        engine
            .emit("static int next(int k) { return k + 1; }"
                  "void f(long n, int *x) { for (long i = 0; i < n; i++) x[i] = next(x[i]); }",
                  Format::Ir, {{"disable", disabled.shortName()}})
            .report;
    for (const vectorize::Pass &pass : vectorize::passTable())
      EXPECT_EQ(llvm::is_contained(report.passes, pass.fullName),
                &pass != &disabled && pass.serves != disabled.shortName())
          << pass.fullName.str() << " under disable=" << disabled.shortName().str();
  }
}

} // namespace
} // namespace lanewise
