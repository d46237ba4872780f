// What a random kernel may name at some point in its text.
#pragma once

#include "grammar/brook/type.h"
#include "tests/random/dice.h"

#include <optional>

namespace brooksim::fuzz {

inline constexpr Numeric int_type{Scalar::Int, 1}, float_type{Scalar::Float, 1};

constexpr unsigned widest(Scalar scalar) { return scalar == Scalar::Double ? 2 : 4; }

Numeric random_numeric(Dice& dice);

/// The Brook+ that a program is written for.
struct Manner {
  bool is_old = false;     ///< Before 1.3: declarations come first.
  bool has_quirks = false; ///< It must avoid what AMD's bugs would refuse, or never let end.
  /// AMD's brcc 1.4.1 must accept it, with `-a`, and it must do nothing that the card leaves open.
  bool is_for_brcc = false;
  bool is_for_card = false; ///< It will run as a shader, which has one global buffer.

  bool declares_first() const { return is_old || is_for_brcc; }
};

template <class T>
struct Named {
  std::string text; ///< "v3", or "p.a" for a field.
  T type;
  bool assignable = false;
  bool uniform = false; ///< The same in every instance.
};
using Name = Named<Numeric>;
using Record = Named<const Struct*>;

struct Array {
  std::string name;
  Type type;
  unsigned rank = 1;
  std::string only_subscript; ///< If not empty, no other element may be touched.
  std::uint32_t bound = 0;    ///< If not 0, each subscript must be below it.
};

struct SubKernel {
  std::string name;
  Type result;
  std::vector<Type> parameters;
  std::optional<Array> gather; ///< Passed after them,
  std::optional<Type> output;  ///< and then this.
  bool is_uniform = true;      ///< Equal arguments give equal results in every instance.
};

struct Scope {
  Manner manner;
  std::vector<const Struct*> structs;
  std::vector<Name> names;
  std::vector<Record> records;
  std::vector<Array> arrays; ///< Those that may be read.
  std::vector<SubKernel> sub_kernels;
  std::vector<Name> positions; ///< Such as `instance()`.

  /// Adds a variable and, if it is a struct, each of its fields.
  void declare(const Named<Type>& variable);

  /// Numeric or, so many times in a hundred, one of `structs`.
  Type random_type(Dice& dice, unsigned percent_struct = 25) const;
};

/// `[][]`, or `[5][5]`.
std::string brackets(unsigned rank, const std::string& size = "");

} // namespace brooksim::fuzz
