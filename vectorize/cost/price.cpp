#include "vectorize/cost/price.hpp"

#include <algorithm>
#include <numeric>

namespace lanewise::vectorize {

Price::Unit Price::unitOf(Work work) {
  switch (work) {
  case Work::Add:
  case Work::Multiply:
    return Scalar;
  case Work::Shift:
  case Work::Shuffle:
  case Work::Permute:
  case Work::Extend:
  case Work::ToScalar:
  case Work::FromScalar:
  case Work::Compress:
    return Shuffle;
  case Work::FloatAdd:
  case Work::Convert:
    return Add;
  case Work::Multiply16:
  case Work::Multiply32:
  case Work::Blend:
  case Work::FloatMultiply:
  case Work::MultiplyAdd:
  case Work::FloatCompare:
    return Multiply;
  case Work::Divide32:
  case Work::Divide64:
  case Work::DivideFloats:
  case Work::DivideDoubles:
  case Work::RootFloats:
  case Work::RootDoubles:
    return Divide;
  case Work::Load:
  case Work::VectorLoad:
  case Work::MaskedLoad:
    return Load;
  case Work::Store:
  case Work::VectorStore:
  case Work::MaskedStore:
    return Store;
  case Work::Gather4:
  case Work::Gather8:
  case Work::Gather16:
  case Work::Scatter16:
    return Stall;
  default:
    return Vector;
  }
}

void Price::add(const Price &other, double times) {
  instructions += other.instructions * times;
  for (unsigned unit = 0; unit < busy.size(); ++unit)
    busy[unit] += other.busy[unit] * times;
}

double Price::cycles(const CpuModel &model) const {
  const double issue = instructions * model[Work::Issue].cycles;
  // Each special unit is about half of the vector pipes.
  const double pipes = busy[Vector] + (busy[Shuffle] + busy[Add] + busy[Multiply]) / 2;
  const double bound = std::max({issue, pipes, *std::max_element(busy.begin(), &busy[Stall])});
  // No schedule is perfect, so work off the bottleneck is not quite free.
  constexpr double friction = 0.15;
  return bound + friction * (issue + pipes) + busy[Stall];
}

double Price::weight() const {
  constexpr double perInstruction = 0.55;
  return std::accumulate(busy.begin(), busy.end(),
                         perInstruction * instructions + busy[Divide] / 2);
}

} // namespace lanewise::vectorize
