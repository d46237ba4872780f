#include "grammar/il/keywords.h"

#include "base/match.h"
#include "grammar/il/atoms.h"
#include "grammar/rejection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

namespace brooksim::il {
namespace {

using Meaning = std::variant<const OpcodeInfo*, Declaration, Steering, const RefusedOpcodes*>;
using Dictionary = std::unordered_map<std::string_view, Meaning>;

Dictionary make_dictionary() {
  using enum Structure;
  Dictionary names{
      {"dcl_literal", Declaration::Literal},
      {"dcl_cb", Declaration::ConstantBuffer},
      {"dcl_indexed_temp_array", Declaration::Array},
      {"dcl_resource", Declaration::Resource},
      {"dcl_input", Declaration::Input},
      {"dcl_output", Declaration::Output},
      {"dcl_num_thread_per_group", Declaration::GroupSize},
      {"dcl_total_num_thread_group", Declaration::GroupCount},
      {"dcl_lds_size_per_thread", Declaration::LdsSize},
      {"dcl_lds_sharing_mode", Declaration::LdsMode},
      {"dcl_raw_uav", Declaration::RawUav},
      {"dcl_struct_uav", Declaration::StructUav},

      {"il_ps", Steering{PixelShader}},
      {"il_cs", Steering{ComputeShader}},
      {"mdef", Steering{Mdef}},
      {"mend", Steering{Mend}},
      {"mcall", Steering{Mcall}},
      {"func", Steering{Func}},
      {"ret", Steering{Ret}},
      {"endfunc", Steering{EndFunc}},
      {"endmain", Steering{EndMain}},
      {"end", Steering{End}},
      {"nop", Steering{Nop}},

      {"if_logicalz", Steering{If, Test::Zero}},
      {"if_logicalnz", Steering{If, Test::NonZero}},
      {"ifnz", Steering{If, Test::NonZeroFloat}},
      {"ifc", Steering{If, Test::Relation}},
      {"else", Steering{Else}},
      {"endif", Steering{EndIf}},
      {"whileloop", Steering{WhileLoop}},
      {"endloop", Steering{EndLoop}},
      {"switch", Steering{Switch}},
      {"case", Steering{Case}},
      {"default", Steering{Default}},
      {"endswitch", Steering{EndSwitch}},

      {"break", Steering{Break}},
      {"break_logicalz", Steering{Break, Test::Zero}},
      {"break_logicalnz", Steering{Break, Test::NonZero}},
      {"breakc", Steering{Break, Test::Relation}},
      {"continue", Steering{Continue}},
      {"continue_logicalz", Steering{Continue, Test::Zero}},
      {"continue_logicalnz", Steering{Continue, Test::NonZero}},
      {"continuec", Steering{Continue, Test::Relation}},
      {"ret_dyn", Steering{Return}},
      {"ret_logicalz", Steering{Return, Test::Zero}},
      {"ret_logicalnz", Steering{Return, Test::NonZero}},
      {"discard_logicalz", Steering{Discard, Test::Zero}},
      {"discard_logicalnz", Steering{Discard, Test::NonZero}},
      {"call", Steering{Call}},
      {"call_logicalz", Steering{Call, Test::Zero}},
      {"call_logicalnz", Steering{Call, Test::NonZero}},
  };
  for (const OpcodeInfo& info : all_opcodes())
    names.emplace(info.name, &info);
  for (const RefusedOpcodes& refused : all_refused_opcodes())
    for (const std::string_view name : words_of(refused.names))
      names.emplace(name, &refused);
  return names;
}

/// For what a newcomer to IL looks for in vain.
std::string_view substitute_for(std::string_view opcode) {
  constexpr std::pair<std::string_view, std::string_view> hints[] = {
      {"gt le igt ile ugt ule dgt dle", "swap the operands, and test for 'lt' or 'ge'"},
      {"isub dsub", "add, with _neg(xyzw) on the second source"},
      {"iabs", "take imax of the value and of its _neg(xyzw)"},
      {"idiv imod", "only unsigned division exists: use udiv or umod on the magnitudes"},
      {"or xor not", "write ior, ixor or inot"},
      {"if", "write if_logicalz, if_logicalnz or ifc_relop(..)"},
      {"loop while for", "write whileloop, with a break inside"}};
  for (const auto& [names, hint] : hints)
    if (std::ranges::count(words_of(names), opcode) != 0)
      return hint;
  return {};
}

} // namespace

Command identify(const syntax::Line& line) {
  static const Dictionary dictionary = make_dictionary();
  const Dictionary::value_type* longest = nullptr;
  std::size_t name_parts = 0;
  std::string name;
  for (std::size_t i = 0; i < line.parts.size() && (i == 0 || line.parts[i].arguments.empty());) {
    name.append(i == 0 ? "" : "_").append(line.parts[i].name.text);
    ++i;
    if (const auto found = dictionary.find(name); found != dictionary.end()) {
      longest = &*found;
      name_parts = i;
    }
  }
  if (!longest)
    reject(line.location, fmt::format("unknown opcode '{:.60}'", name),
           std::string(substitute_for(name)));
  return match(
      longest->second,
      [&](const RefusedOpcodes* refused) -> Command {
        reject(line.location, fmt::format("'{:.60}' {}", name, refused->reason),
               std::string(refused->hint));
      },
      [&](auto meaning) -> Command {
        if (name != "mdef" && name != "mcall")
          expect_arguments(line.parts.front(), 0, 0);
        return {line, longest->first, meaning, std::span(line.parts).subspan(name_parts)};
      });
}

void Command::allow(std::string_view list) const {
  for (const syntax::Part& control : controls) {
    const std::vector<std::string_view> allowed = words_of(list);
    if (std::ranges::count(allowed, control.name.text) == 0)
      reject(control.name.location,
             fmt::format("'{}' has no suffix '_{:.40}'", name, control.name.text),
             allowed.empty() ? "" : fmt::format("it takes _{}", fmt::join(allowed, ", _")));
    if (find(control.name.text) != &control)
      reject(control.name.location, fmt::format("'_{}' comes twice", control.name.text));
  }
}

const syntax::Part* Command::find(std::string_view control) const {
  const auto found = std::ranges::find_if(
      controls, [&](const syntax::Part& part) { return part.name.text == control; });
  return found == controls.end() ? nullptr : &*found;
}

const syntax::Part& Command::require(std::string_view control) const {
  const syntax::Part* found = find(control);
  if (!found)
    reject(line.location, fmt::format("'{}' needs the suffix '_{}(..)'", name, control));
  return *found;
}

void Command::expect_operands(std::size_t least, std::size_t most) const {
  const std::size_t count = line.operands.size();
  if (count < least || count > most)
    reject(count > most ? line.operands[most].head.location : line.location,
           fmt::format("'{}' takes {}{} operand{}, not {}", name,
                       least == most ? "" : fmt::format("{} to ", least), most,
                       most == 1 ? "" : "s", count));
}

} // namespace brooksim::il
