// Tests that every way of making a call by name must pass.
#pragma once

#include <lanewise/lanewise.hpp>

#include <gtest/gtest.h>

#include <functional>

namespace lanewise {

/// Calls a module's only kernel.
using Caller = std::function<CallResult(const Arguments &)>;
using Compiler = std::function<Caller(const std::string &source, const Options &)>;

/// For an `Engine`, a `Sandbox` or a `Client`, and what must live as long as it does.
Compiler compilerOf(const auto &place, const std::shared_ptr<void> &kept = {}) {
  return [place, kept](const std::string &source, const Options &options) -> Caller {
    return [module = place.compile(source, options)](const Arguments &arguments) {
      return module.call({}, arguments);
    };
  };
}

struct Way {
  const char *name;
  Compiler (*open)();
};

inline void PrintTo(const Way &way, std::ostream *stream) { *stream << way.name; }

class SameCall : public testing::TestWithParam<Way> {
protected:
  [[nodiscard]] Caller compile(const std::string &source, const Options &options = {}) const {
    return compiler_(source, options);
  }

private:
  Compiler compiler_ = GetParam().open();
};

} // namespace lanewise
