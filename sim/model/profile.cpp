#include "sim/model/profile.h"

#include <array>

namespace brooksim {

std::span<const Chip> all_chips() {
  static constexpr std::array<Chip, 4> chips{{
      {"rv770", "Radeon HD 4850, 4870", true, true, 64},
      {"rv730", "Radeon HD 4650, 4670", false, true, 32},
      {"rv710", "Radeon HD 4350, 4550", false, true, 32},
      {"rv670", "Radeon HD 3870, FireStream 9170", true, false, 64},
  }};
  return chips;
}

std::span<const Sdk> all_sdks() {
  static constexpr std::array<Sdk, 3> sdks{{
      {.name = "default"},
      {.name = "1.4",
       .dialect = {.strict_types = true, .declarations_first = true, .sdk_1_4 = true},
       .refuses_aliasing = true,
       .resize_is_error = true,
       .sized_arrays_take_streams = false,
       .has_quirks = true},
      {.name = "1.2",
       .dialect = {.declarations_first = true},
       .max_inputs = 8,
       .max_reduction_factor = 8},
  }};
  return sdks;
}

Dialect Profile::dialect() const {
  Dialect result = sdk.dialect;
  result.strict_types = result.strict_types && !weak_types;
  return result;
}

} // namespace brooksim
