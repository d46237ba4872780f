// Registers, with their indices, swizzles, masks and modifiers.
#include "grammar/il/atoms.h"
#include "grammar/il/checker.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::il {
namespace {

constexpr std::pair<std::string_view, File> special_registers[] = {
    {"vwincoord", File::Position},       {"vobjindex", File::ObjectIndex},
    {"vabstid", File::AbsoluteThread},   {"vtidingrp", File::ThreadInGroup},
    {"vthreadgrpid", File::Group},       {"vabstidflat", File::AbsoluteThreadFlat},
    {"vatid", File::AbsoluteThreadFlat}, {"vtidingrpflat", File::ThreadInGroupFlat},
    {"vtid", File::ThreadInGroupFlat},   {"vthreadgrpidflat", File::GroupFlat},
    {"vtgroupid", File::GroupFlat},
};

std::optional<Pick> pick_of(char letter) {
  if (const std::size_t place = std::string_view("xyzwrgba").find(letter); place < 8)
    return all_places[place % place_count];
  if (const std::size_t sign = std::string_view("01_").find(letter); sign < 3)
    return std::array{Pick::Zero, Pick::One, Pick::Keep}[sign];
  return std::nullopt;
}

const syntax::Atom* components_of(const syntax::Operand& operand) {
  if (operand.components.size() > 1)
    reject(operand.components[1].location, "a register takes only one swizzle or mask");
  return operand.components.empty() ? nullptr : &operand.components.front();
}

/// A short one repeats its last letter.
Places<Pick> swizzle_of(const syntax::Atom& letters) {
  const std::string_view text = letters.text;
  if (text.empty() || text.size() > place_count ||
      text.find_first_not_of("xyzwrgba01") != std::string_view::npos)
    reject(letters.location, fmt::format("'.{:.40}' is not a swizzle", text),
           "a source takes one to four of x, y, z, w, 0 and 1");
  Places<Pick> swizzle{};
  for (std::size_t place = 0; place < place_count; ++place)
    swizzle[place] = *pick_of(text[std::min(place, text.size() - 1)]);
  return swizzle;
}

/// A letter means its own place, and any other sign the next.
Places<Pick> mask_of(const syntax::Atom& letters) {
  const auto refuse = [&] {
    reject(letters.location, fmt::format("'.{:.40}' is not a write mask", letters.text),
           "a destination takes x, y, z and w in that order, or in a letter's place _, 0 or 1");
  };
  if (letters.text.empty())
    refuse();
  Places<Pick> mask{Pick::Keep, Pick::Keep, Pick::Keep, Pick::Keep};
  unsigned next = 0;
  for (const char letter : letters.text) {
    const std::optional<Pick> pick = pick_of(letter);
    const unsigned place = pick && *pick <= Pick::W ? static_cast<unsigned>(*pick) : next;
    if (!pick || place < next || place >= place_count)
      refuse();
    mask[place] = *pick;
    next = place + 1;
  }
  return mask;
}

void add_modifier(const syntax::Part& part, Type type, Modifiers& modifiers) {
  const std::string_view name = part.name.text;
  one_of(part.name, "neg abs invert bias x2 bx2 sign divcomp sat");
  if ((type == Type::Int && name != "neg") ||
      (type == Type::Double && name != "neg" && name != "abs"))
    reject(part.name.location, fmt::format("'_{}' is for floats, and this is read as {}", name,
                                           type == Type::Int ? "an integer" : "a double"));
  if (name == "divcomp") {
    modifiers.divisor = 1 + one_of(only_argument(part), "y z w");
  } else if (name == "neg" && !part.arguments.empty()) {
    const syntax::Atom& letters = only_argument(part);
    if (letters.text.find_first_not_of("xyzwrgba") != std::string_view::npos)
      reject(letters.location, "expected the places to negate, as in _neg(xyzw)");
    for (const char letter : letters.text)
      modifiers.negate[static_cast<std::size_t>(*pick_of(letter))] = true;
  } else {
    expect_arguments(part, 0, 0);
    if (name == "neg")
      modifiers.negate.fill(true);
    modifiers.abs |= name == "abs";
    modifiers.invert |= name == "invert";
    modifiers.bias |= name == "bias" || name == "bx2";
    modifiers.x2 |= name == "x2" || name == "bx2";
    modifiers.sign |= name == "sign";
    modifiers.clamp |= name == "sat";
  }
}

} // namespace

Source Checker::source(const syntax::Operand& operand, Type type) {
  Source result{.from = register_of(operand), .type = type};
  if (result.from.file == File::Output || result.from.file == File::Memory)
    reject(operand.head.location, fmt::format("'{}' cannot be read", operand.head.text),
           "keep the value in a temporary, such as r0");
  if (const syntax::Atom* letters = components_of(operand))
    result.swizzle = swizzle_of(*letters);
  for (const syntax::Part& modifier : operand.modifiers)
    add_modifier(modifier, type, result.modifiers);
  return result;
}

Destination Checker::destination(const syntax::Operand& operand) {
  Destination result{register_of(operand)};
  const File file = result.to.file;
  if (file == File::Literal || file == File::Constant || file >= File::Position)
    reject(operand.head.location, fmt::format("'{}' cannot be written", operand.head.text));
  if (!operand.modifiers.empty())
    reject(operand.modifiers[0].name.location, "a destination takes no modifier",
           "_sat and scaling follow the opcode, as in add_sat");
  if (const syntax::Atom* letters = components_of(operand))
    result.mask = mask_of(*letters);
  if (file == File::Global)
    shader_.global->is_written = true;
  return result;
}

Register Checker::register_of(const syntax::Operand& operand) {
  const syntax::Atom& name = operand.head;
  Register result = named_register(name);
  const bool is_indexed =
      result.file == File::Constant || result.file == File::Array || result.file == File::Global;
  if (is_indexed == operand.index.empty())
    reject(name.location, fmt::format(fmt::runtime(is_indexed ? "'{0}' needs an index, as in {0}[0]"
                                                              : "'{0}' takes no index"),
                                      name.text));
  add_index(operand, result);
  if (is_indexed && result.file != File::Global && !result.index) {
    const auto& sizes = result.file == File::Array ? shader_.arrays : shader_.constant_buffers;
    if (const std::uint32_t size = sizes.at(result.number); result.offset >= size)
      reject(operand.index[0].head.location,
             fmt::format("index {} is outside '{}', which is declared with {} slot{}",
                         static_cast<std::int32_t>(result.offset), name.text, size,
                         size == 1 ? "" : "s"));
  }
  return result;
}

Register Checker::named_register(const syntax::Atom& name) {
  const auto [file, written_number] = split_register_name(name);
  const std::uint32_t number = written_number.value_or(0);
  const auto declared = [&](File found, bool is_declared, std::string_view example) {
    if (!is_declared)
      reject(name.location, fmt::format("'{}' is not declared", name.text),
             "add a line before this, such as: " + fmt::format(fmt::runtime(example), name.text));
    return Register{found, number};
  };

  Scope& scope = scopes_.back();
  if (written_number) {
    if (file == "r") {
      const auto [entry, is_new] =
          scope.temporaries.try_emplace(number, shader_.temporaries.size());
      if (is_new)
        shader_.temporaries.push_back(fmt::format("{}r{}", scope.prefix, number));
      return {File::Temporary, entry->second};
    }
    if (file == "l") {
      declared(File::Literal, scope.literals.contains(number), "dcl_literal {}, 0, 1, 2.0, 0x3");
      return {.file = File::Literal, .literal = scope.literals.at(number)};
    }
    if (file == "cb")
      return declared(File::Constant, shader_.constant_buffers.contains(number), "dcl_cb {}[1]");
    if (file == "x")
      return declared(File::Array, shader_.arrays.contains(number), "dcl_indexed_temp_array {}[4]");
    if (file == "o" || file == "v")
      require_stage(false, name.location, name.text);
    if (file == "o")
      return declared(File::Output, shader_.outputs.contains(number), "dcl_output_generic {}");
    if (file == "v")
      return declared(File::Position, positions_.contains(number),
                      "dcl_input_position_interp(linear_noperspective) {}.xy__");
    if (scope.macro && file == "in" && number < scope.macro->inputs)
      return {File::Temporary, scope.first_input + number};
    if (scope.macro && file == "out" && number < scope.macro->outputs)
      return {File::Temporary, scope.first_output + number};
    if (file == "sr")
      reject(name.location, "the registers that wavefronts share are not simulated");
  }
  if (number == 0) {
    if (file == "g" && !shader_.global)
      shader_.global = {.location = name.location};
    if (file == "g" || file == "mem")
      return {file == "g" ? File::Global : File::Memory};
    for (const auto& [spelling, special] : special_registers)
      if (file == spelling) {
        require_stage(special >= File::AbsoluteThread, name.location, name.text);
        return {special};
      }
  }
  reject(name.location, fmt::format("unknown register '{:.40}'", name.text),
         file == "vpos" ? "IL calls it vWinCoord" : "");
}

/// A number and a place of a literal are fixed parts of it.
void Checker::add_index(const syntax::Operand& operand, Register& indexed) {
  for (const syntax::Operand& term : operand.index) {
    if (term.head.is_number) {
      indexed.offset += integer_bits(term.head);
      continue;
    }
    Source word = source(term, Type::Int);
    if (term.head.is_negative || !term.modifiers.empty())
      reject(term.head.location, "a register in an index cannot be negated");
    if (word.from.file == File::Literal && word.swizzle[0] <= Pick::W)
      indexed.offset += word.from.literal[static_cast<std::size_t>(word.swizzle[0])];
    else if (!indexed.index)
      indexed.index = std::make_shared<const Source>(std::move(word));
    else
      reject(term.head.location, "an index takes only one register", "add the two with iadd first");
  }
}

} // namespace brooksim::il
