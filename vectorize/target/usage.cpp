#include "vectorize/target/usage.hpp"

#include <algorithm>

namespace lanewise::vectorize {

Usage &Usage::operator+=(const Usage &other) {
  instructions += other.instructions;
  scalar += other.scalar;
  vector += other.vector;
  shuffle += other.shuffle;
  multiply += other.multiply;
  load += other.load;
  store += other.store;
  divide += other.divide;
  stall += other.stall;
  return *this;
}

Usage Usage::operator*(double times) const {
  return {instructions * times, scalar * times, vector * times, shuffle * times, multiply * times,
          load * times,         store * times,  divide * times, stall * times};
}

double Usage::cycles() const {
  const double issue = instructions / 6;
  const double pipes = (vector + shuffle + multiply) / 4;
  const double bound =
      std::max({issue, scalar / 4, pipes, shuffle / 2, multiply / 2, load, store, divide});
  // No schedule is perfect, so work off the bottleneck is not quite free.
  constexpr double friction = 0.15;
  return bound + friction * (issue + pipes) + stall;
}

} // namespace lanewise::vectorize
