#include "vectorize/report/remark.hpp"

namespace lanewise::vectorize {

std::string_view nameOf(Refusal refusal) {
  switch (refusal) {
  case Refusal::None:
    return "none";
  case Refusal::Disabled:
    return "disabled";
  case Refusal::OtherLoopChosen:
    return "other-loop-chosen";
  case Refusal::ControlFlow:
    return "control-flow";
  case Refusal::UnknownTripCount:
    return "unknown-trip-count";
  case Refusal::UnsafeReadAhead:
    return "unsafe-read-ahead";
  case Refusal::SideEffect:
    return "side-effect";
  case Refusal::UnsupportedType:
    return "unsupported-type";
  case Refusal::Dependence:
    return "dependence";
  case Refusal::Recurrence:
    return "recurrence";
  case Refusal::FloatOrder:
    return "float-order";
  case Refusal::Unprofitable:
    return "unprofitable";
  case Refusal::Budget:
    return "budget";
  case Refusal::InternalError:
    return "internal-error";
  }
  return {};
}

} // namespace lanewise::vectorize
