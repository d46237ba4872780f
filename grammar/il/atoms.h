// Reads the numbers, names and lists of a line. Each function throws Rejection for what is not one.
#pragma once

#include "grammar/il/syntax.h"
#include "grammar/il/tree.h"

namespace brooksim::il {

/// A whole number in [least, most]. `what` names it in an error.
std::uint32_t whole_number(const syntax::Atom& atom, std::string_view what, std::uint32_t least = 0,
                           std::uint32_t most = UINT32_MAX);

/// A signed or unsigned integer of 32 bits.
std::uint32_t integer_bits(const syntax::Atom& atom);

float real_number(const syntax::Atom& atom);

/// Those of an integer or a float, as it is written.
std::uint32_t literal_bits(const syntax::Atom& atom);

/// "cb" and 3 for `cb3`.
struct RegisterName {
  std::string_view file;
  std::optional<std::uint32_t> number;
};

RegisterName split_register_name(const syntax::Atom& atom);

/// The words of a list with blanks between them.
std::vector<std::string_view> words_of(std::string_view list);

/// Which word of the list the atom is.
std::size_t one_of(const syntax::Atom& atom, std::string_view list);

/// The operand must be a bare word or number.
const syntax::Atom& bare(const syntax::Operand& operand);

void expect_arguments(const syntax::Part& part, std::size_t least, std::size_t most);
const syntax::Atom& only_argument(const syntax::Part& part);

/// Of a `_relop(..)`.
Relation relation_of(const syntax::Part& part);

} // namespace brooksim::il
