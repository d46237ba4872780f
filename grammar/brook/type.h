// The types of the kernel language, which are also the element types of streams.
#pragma once

#include "base/numeric.h"

#include <memory>
#include <variant>
#include <vector>

namespace brooksim {

struct Void {
  bool operator==(const Void&) const = default;
};

struct Struct;
using Type = std::variant<Void, Numeric, const Struct*>;

struct Field {
  std::string name;
  Type type;
};

struct Struct {
  std::string name;
  std::vector<Field> fields;
  /// If some field is `fixed`, the struct that kernels compute with in its place.
  std::shared_ptr<const Struct> computed;
};

/// The type with floats for whatever is `fixed`, which is only a way to store them.
Type computed_type(const Type& type);

/// One numeric part of a type. The runtime keeps one buffer for each.
struct Leaf {
  std::string path; ///< ".pos" or ".inner.mass"; empty if the type is itself numeric.
  Numeric type;
};

/// The numeric parts of `type`, depth first in declaration order.
std::vector<Leaf> leaves(const Type& type);

/// As a user would write it.
std::string to_string(const Type& type);

} // namespace brooksim
