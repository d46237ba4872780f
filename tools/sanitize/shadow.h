// Which components of which buffers hold tainted values, and why.
#pragma once

#include "tools/sanitize/dataflow.h"
#include "tools/sanitize/sparse_table.h"

#include <map>
#include <unordered_map>

namespace brooksim {

/// The cause of a component that is defined.
inline constexpr std::uint32_t no_cause = 0;

/// A taint for each component of one buffer.
class Shadow {
public:
  Shadow(const Buffer& buffer, std::uint32_t cause);

  std::uint32_t cause(std::size_t component) const {
    return causes_.empty() ? initial_cause_ : causes_[component];
  }
  Taint taint(std::size_t component) const;
  void set(std::size_t component, const Taint& taint);

  /// How many components have a cause.
  std::size_t undefined() const { return undefined_; }

  /// The elements in which some component has the cause: how many, the first, and a box round them.
  struct Spread {
    std::size_t count = 0;
    Point first{};
    Box bounds;
  };
  Spread spread(std::uint32_t wanted) const;

  struct Tally {
    std::size_t first_component;
    std::uint64_t elements = 0;
  };
  /// By cause. An element counts once, for the first of its components that has any.
  std::map<std::uint32_t, Tally> tallies() const;

  /// The last kernel to have had the buffer as an output, if there was one.
  struct Writer {
    std::string kernel;
    Location output; ///< Its parameter.
    Box domain;
  };
  std::optional<Writer> writer;

private:
  unsigned width_;
  Extent extent_;
  std::uint32_t initial_cause_;
  std::vector<std::uint32_t> causes_; ///< Empty until the first change.
  SparseTable<Taint> details_;        ///< Where a taint says more than its cause.
  std::size_t undefined_;
};

/// Only a buffer with something undefined in it has a shadow, so clean ones cost nothing.
class Shadows {
public:
  Shadow* find(const Buffer& buffer);
  /// Makes a clean shadow if there is none.
  Shadow& at(const Buffer& buffer);

  void fill(const Buffer& buffer, std::uint32_t cause);
  /// As Engine::copy.
  void copy(const Buffer& from, Box source, const Buffer& to, Box target);
  /// Drops the shadow if all is defined now.
  void tidy(const Buffer& buffer);

private:
  std::unordered_map<const Buffer*, Shadow> shadows_;
};

} // namespace brooksim
