// An array as one of other elements. Structs are matched field by field, whatever their layouts.
#pragma once

#include <lanewise/value.hpp>

#include <optional>
#include <string>
#include <vector>

namespace lanewise {

/// How NumPy, which has no 128-bit integers, holds one: as a struct of `low` and `high`.
Element recordForWide(Kind kind);

class Conversion {
public:
  Conversion(const Element &from, Element to);

  /// Why there is no such conversion, such as "it has no field 'x'". Empty if there is one.
  [[nodiscard]] const std::string &obstacle() const { return obstacle_; }

  /// The first number whose type changes. Without one, bytes are only moved.
  struct Change {
    /// Empty, or such as "position.x".
    std::string field;
    Kind from;
    Kind to;
  };
  [[nodiscard]] const std::optional<Change> &change() const { return change_; }

  struct Misfit {
    std::size_t index;
    /// As in `Change`.
    std::string field;
    std::string number;
    Kind kind;
  };
  /// Fills `to` from `from`, which is as long, unless a number has no value of its new type.
  [[nodiscard]] std::optional<Misfit> apply(const Array &from, const Array &to) const;

private:
  /// Takes `count` elements from one offset to another: numbers, or structs by the steps within.
  struct Step {
    std::string field;
    Element from;
    Element to;
    std::size_t source = 0;
    std::size_t target = 0;
    std::size_t count = 1;
    std::vector<Step>
        within{}; // NOLINT(readability-redundant-member-init): so that it can be left out.
  };

  void plan(Step &step);
  void planFields(Step &step);
  static std::optional<Misfit> take(const Step &step, std::size_t count, const std::byte *source,
                                    std::byte *target);

  Step root_;
  std::string obstacle_;
  std::optional<Change> change_;
};

} // namespace lanewise
