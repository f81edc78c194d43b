#include "vectorize/target/workarounds.hpp"

#include "vectorize/target/mask_extensions.hpp"
#include "vectorize/target/one_lane_stores.hpp"
#include "vectorize/target/sign_masks.hpp"
#include "vectorize/target/wide_masked_loads.hpp"

namespace lanewise::vectorize {

void protectBackEnd() {
  protectMaskExtensions();
  protectOneLaneStores();
  protectSignMasks();
  protectWideMaskedLoads();
}

} // namespace lanewise::vectorize
