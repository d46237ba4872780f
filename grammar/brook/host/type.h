// The types of host code: those of C, laid out as on 64-bit Linux, and streams.
//
// `long long` is `long`, `long double` is `double`, and an enum is an `int`. A vector such as
// `float4` is a struct, as it was in AMD's headers.
#pragma once

#include "base/source.h"
#include "grammar/brook/type.h"

#include <deque>
#include <optional>

namespace brooksim::host {

// clang-format off
/// The arithmetic kinds are in rank order.
enum class Kind : std::uint8_t {
  Void, Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Float, Double,
  Pointer, Array, Record, Function, Stream,
};
// clang-format on

/// Of one variable or one allocation.
constexpr std::uint64_t max_object_bytes = std::uint64_t{8} << 30;

/// Of the types that spell one type, of a struct's members, of structs within structs, and of the
/// bytes in a stream's element. It bounds every walk over a type.
constexpr std::size_t max_type_parts = 4096;

struct Record;
struct Variable;

struct Type {
  Kind kind = Kind::Void;
  const Type* base = nullptr; ///< What is pointed to, the element, or the result.
  bool is_const = false;
  bool unsigned_enum = false; ///< No enumerator is negative, so a bit-field of it has no sign.

  std::optional<std::uint64_t> length; ///< Of an array; none for `[]` and for a variable length.
  const Variable* bytes = nullptr;     ///< Holds the size of an array of variable length.
  const Record* record = nullptr;

  std::vector<const Type*> parameters;
  bool variadic = false;
  bool unspecified = false; ///< A function declared with `()`.

  std::size_t parts = 1; ///< This one and those it is derived from, counted by Types::add.

  bool is(Kind other) const { return kind == other; }
  bool is_integer() const { return kind >= Kind::Bool && kind <= Kind::ULong; }
  bool is_floating() const { return kind == Kind::Float || kind == Kind::Double; }
  bool is_arithmetic() const { return is_integer() || is_floating(); }
  bool is_scalar() const { return is_arithmetic() || kind == Kind::Pointer; }
  /// A function's parameter, which takes a stream of any type.
  bool is_untyped_stream() const { return kind == Kind::Stream && base->is(Kind::Void); }
  bool is_aggregate() const { return kind == Kind::Array || kind == Kind::Record; }
  bool is_signed() const {
    return kind == Kind::Char || kind == Kind::Short || kind == Kind::Int || kind == Kind::Long;
  }
};

/// Where a bit-field lies within a unit of its type. A width of 0 stands for "no bit-field".
struct BitRange {
  unsigned shift = 0, width = 0;
};

struct Field {
  std::string name; ///< Empty for an anonymous struct or union.
  const Type* type = nullptr;
  std::uint64_t offset = 0;
  BitRange bits;
};

/// A struct or a union.
struct Record {
  std::string name; ///< Its tag, or else its first typedef.
  Location location;
  bool is_union = false;
  bool complete = false;
  std::optional<Numeric> vector; ///< Set if this is `float4` or the like.
  std::vector<Field> fields;
  std::uint64_t bits = 0; ///< Taken so far, without the padding at the end.
  std::uint64_t alignment = 1;
  std::size_t depth = 1; ///< Of records within records.

  /// `fixed4` or the like, whose fields hold the raw integers.
  bool is_fixed() const { return vector && vector->is_fixed; }
  /// Lays out one more member. An unnamed bit-field takes room, but is not a field.
  void add(std::string name, const Type* type, std::optional<unsigned> bit_width = {});
  /// Looks inside anonymous members too; the offset is from the start of this record.
  std::optional<Field> find(std::string_view field_name) const;
};

/// Void and the arithmetic types.
const Type* basic(Kind kind);

/// Owns the other types of a program.
class Types {
public:
  const Type* add(Type type);
  const Type* pointer_to(const Type* base) { return add({Kind::Pointer, base}); }
  const Type* array_of(const Type* element, std::optional<std::uint64_t> length);
  /// The qualifier of an array goes to its elements.
  const Type* const_of(const Type* type);

  Record& add_record(std::string name, Location location, bool is_union);
  const Type* type_of(const Record& record) {
    return add({.kind = Kind::Record, .record = &record});
  }

  /// How host code sees a type of the kernel language.
  const Type* from_kernel(const brooksim::Type& type);
  /// Stanford's class of that name, as a struct that holds the library's number for the query.
  const Type* write_query();
  /// The reverse; nothing if kernels have no such type.
  std::optional<brooksim::Type> to_kernel(const Type* type);

private:
  std::deque<Type> types_;
  std::deque<Record> records_;
  std::deque<Struct> kernel_structs_;
  const Type* write_query_ = nullptr;
};

/// The element of an array of any rank; any other type itself.
const Type* innermost(const Type* type);

/// Whether it has a size, if only at run time.
bool is_complete(const Type* type);

/// In bytes. Not for arrays of variable length. Void counts as 1, for arithmetic on `void*`.
std::uint64_t size_of(const Type* type);

/// Whether two declarations may name one thing. `const` is ignored, and records from two files are
/// matched by their members.
bool compatible(const Type* a, const Type* b);

/// Whether both are streams, and one may stand for the other. The runtime checks an untyped one.
bool streams_mix(const Type* a, const Type* b);

/// As a user would write it, in quotes: `'const char*'`.
std::string quoted(const Type* type);

} // namespace brooksim::host
