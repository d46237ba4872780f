// A buffer that has a place in a card's memory. CAL, the driver's interface, calls it a resource.
#pragma once

#include "base/shape.h"
#include "base/source.h"
#include "sim/chip/texture.h"
#include "sim/device/engine.h"

namespace brooksim {

/// What the program calls a resource. The device only passes it on, for reports.
struct ResourceLabel {
  std::string_view noun; ///< The program's word for such a thing. It is a literal.
  std::string name;
  std::string field; ///< ".mass", if the resource holds just one field of what is named.
  std::string type;  ///< Of a whole element.
  Shape shape;
  Location declaration; ///< Nowhere if the program does not say.
};

/// "stream 'a'"
std::string mention(const ResourceLabel& label);
/// "stream 'a' (float4, 640x480)"
std::string describe(const ResourceLabel& label);

/// Memory that the driver has handed out.
struct Reservation {
  Texture texture;
  std::optional<std::uint64_t> address; ///< Only with `--vram`.
};

struct Resource {
  /// Its owner may swap it for another of the same format and extent.
  std::unique_ptr<Buffer> buffer;
  ResourceLabel label;
  unsigned card = 0;
  Reservation reservation;
  std::uint64_t number = 0; ///< In order of creation.
};

} // namespace brooksim
