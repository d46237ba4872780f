// What each value of a kernel is in one launch.
//
// The kernel is run once on symbols, with the launch's real constants and sizes. A value is known
// as a * x + b * y + c * z + something in a range, or not at all. In a loop whose trips can be
// counted, that range covers every trip.
//
// What is known holds for all instances, even those that a branch or a loop's test keeps away from
// the value. Vector code relies on that, since its idle lanes load too.
#pragma once

#include "base/geometry.h"
#include "sim/ir/core.h"

#include <span>

namespace brooksim::core {

/// What is known of a launch before it runs.
struct LaunchFacts {
  Box positions; ///< Those of the instances are all different, and lie in here.
  std::span<const Bits> constants;
  std::span<const Extent> extents; ///< For each memory but the Shared ones.
};

/// That a value has these bits in every instance of a launch.
struct Assumption {
  Value value;
  Bits bits;
  std::optional<Value> base; ///< If given, the value is this Int plus the bits.
  auto operator<=>(const Assumption&) const = default;
};

struct Range {
  std::int64_t low = 0, high = 0;
};

/// A whole number: of any kind, without wrapping or rounding. Positions count from the first one.
/// A Bool lies within [0, 1].
struct Affine {
  std::array<std::int64_t, 3> steps{};
  Range rest;

  static Affine constant(std::int64_t number) { return {{}, {number, number}}; }
  bool is_constant() const { return steps == decltype(steps){} && rest.low == rest.high; }
};
using Known = std::optional<Affine>;

Affine operator+(Affine a, const Affine& b);
Affine operator*(Affine a, std::int64_t factor);

/// Covers everything that has been added to it.
struct KnownUnion {
  bool is_written = false;
  Known contents;

  void add(const Known& value);
};

/// It points into the kernel, which has been through split_variables(), and into the facts.
class LaunchValues {
public:
  LaunchValues(const Kernel& kernel, const LaunchFacts& launch);

  /// For a loop's induction variable, that is what it may be once it has passed the loop's test.
  const Known& operator[](Value value) const { return values_[index(value)]; }
  /// The same, but an induction variable may also be what fails the test, as it is in the
  /// statements before that.
  const Known& in_any_trip(Value value) const { return as_defined_[index(value)]; }
  /// The one number that the value is in every instance, if there is one.
  std::optional<std::int64_t> number(Value value) const;
  /// Those of a value that is made of literals and constants alone. It need not be whole.
  const std::optional<Bits>& bits(Value value) const { return bits_[index(value)]; }
  Range range_of(const Affine& value) const;
  bool lies_in(const Affine& value, std::int64_t low, std::int64_t high) const;

  template <class Definition>
  const Definition* defined_as(Value value) const {
    return std::get_if<Definition>(definitions_[index(value)]);
  }

  /// The statements that may run, in order, each before those inside it.
  const std::vector<const Stmt*>& reached() const { return reached_; }

private:
  /// A variable to which each trip of a loop adds the same number.
  struct Induction {
    Variable variable;
    Value read; ///< At the top of the loop.
    Affine first;
    std::int64_t step;
  };

  void statements(std::span<const Stmt> block);
  void define(const Let& let);
  void loop(const Block& body);
  std::vector<Induction> find_inductions(const Block& body);
  std::optional<std::int64_t> count_trips(const If& test,
                                          std::span<const Induction> inductions) const;
  Known after_steps(const Induction& induction, std::int64_t at_most) const;
  std::optional<Bits> fold(const Let::Definition& definition) const;
  Known definition(Kind kind, const Let::Definition& definition) const;
  Known operation(const Apply& apply) const;
  Known arithmetic(Op op, const Affine& a, const Affine& b) const;
  Known bound(Op op, const Affine& a, const Affine& b) const;
  Known condition(Op op, const Affine& a, const Affine& b) const;
  Known exact(Kind kind, const Known& value) const;
  bool is_natural(const Affine& value) const { return range_of(value).low >= 0; }

  const Kernel& kernel_;
  const LaunchFacts& launch_;
  std::vector<Known> values_, as_defined_;
  std::vector<std::optional<Bits>> bits_;
  std::vector<const Let::Definition*> definitions_; ///< By value; null for a loaded one.
  std::vector<KnownUnion> variables_;
  std::vector<const Stmt*> reached_;
};

} // namespace brooksim::core
