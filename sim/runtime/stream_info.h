// What never changes about a stream: its element, its shape and its name.
#pragma once

#include "grammar/brook/type.h"
#include "sim/device/resource.h"

namespace brooksim {

/// The type of a stream's elements, and how the host lays one out.
struct Element {
  struct Part {
    Leaf leaf;
    std::size_t offset = 0;
  };

  std::string name;        ///< As the user would write it.
  std::vector<Part> parts; ///< One for each leaf. Each has a buffer of its own.
  std::size_t size = 0;    ///< Bytes from one element to the next.
};

/// Lays the type out as a C compiler does. A vector is aligned as its scalar is.
Element element_of(const Type& type);

struct StreamInfo {
  Element element;
  Shape shape;
  unsigned card = 0;
  std::string name;     ///< If the host gives none, the runtime makes one up: "#3".
  Location declaration; ///< Nowhere if the host does not know.
};

/// "stream 'a' (float4, 640x480)"
std::string describe(const StreamInfo& stream);

/// For the resource that holds one of its leaves.
ResourceLabel label_of(const StreamInfo& stream, std::size_t leaf);

} // namespace brooksim
