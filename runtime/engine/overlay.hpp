#pragma once

#include <lanewise/options.hpp>

namespace lanewise {

/// `options`, with `overrides` on top.
inline Options overlay(Options options, const Options &overrides) {
  for (const auto &[name, value] : overrides.settings())
    options.set(name, value);
  return options;
}

} // namespace lanewise
