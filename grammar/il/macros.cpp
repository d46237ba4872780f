// A call of a macro becomes moves into its `inN`, its lines, and moves out of its `outN`.
#include "grammar/brook/input_limits.h"
#include "grammar/il/atoms.h"
#include "grammar/il/checker.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::il {
namespace {

std::uint32_t macro_number(const Command& command) {
  return whole_number(only_argument(command.line.parts.front()), "a macro's number");
}

} // namespace

void Checker::define_macro(const Command& command) {
  const Location location = command.line.location;
  if (recording_)
    reject(location, "expected 'mend' before 'mdef'");
  const auto [macro, is_new] = macros_.try_emplace(macro_number(command), Macro{location});
  recording_ = &macro->second;
  if (!is_new)
    reject(location, fmt::format("there is a macro {} already", macro->first));
  command.allow("out in");
  command.expect_operands(0);
  const auto count = [&](std::string_view control) {
    const syntax::Part* part = command.find(control);
    return part ? whole_number(only_argument(*part), "a count of arguments", 0, max_parameters) : 0;
  };
  recording_->outputs = count("out");
  recording_->inputs = count("in");
}

void Checker::expand_macro(const Command& command) {
  const syntax::Line& line = command.line;
  const std::uint32_t number = macro_number(command);
  if (!macros_.contains(number))
    reject(line.location, fmt::format("there is no macro {}", number),
           "define it with mdef, before the shader's first line");
  const Macro& macro = macros_.at(number);
  if (line.outputs != macro.outputs || line.operands.size() - line.outputs != macro.inputs)
    throw Rejection{{.location = line.location,
                     .message = fmt::format("macro {} takes {} out and {} in, not {} and {}",
                                            number, macro.outputs, macro.inputs, line.outputs,
                                            line.operands.size() - line.outputs),
                     .notes = {{macro.location, "it is defined here"}}}};
  if (std::ranges::count(scopes_, &macro, &Scope::macro) != 0)
    reject(line.location, fmt::format("macro {} calls itself", number));
  if (scopes_.size() > max_nesting)
    reject(line.location, fmt::format("macros are nested more than {} deep", max_nesting));

  std::vector<Destination> outputs;
  std::vector<Source> inputs;
  for (const syntax::Operand& operand : line.operands)
    if (outputs.size() < macro.outputs)
      outputs.push_back(destination(operand));
    else
      inputs.push_back(source(operand, Type::Bits));

  const auto first_output = static_cast<std::uint32_t>(shader_.temporaries.size());
  const std::uint32_t first_input = first_output + macro.outputs;
  const auto move = [&](Destination to, Source from) {
    append({Instruction{Opcode::Mov, {}, std::move(to), {std::move(from)}}, line.location});
  };
  for (std::uint32_t i = 0; i < macro.outputs; ++i)
    shader_.temporaries.push_back(fmt::format("m{}:out{}", number, i));
  for (std::uint32_t i = 0; i < macro.inputs; ++i) {
    shader_.temporaries.push_back(fmt::format("m{}:in{}", number, i));
    move({{File::Temporary, first_input + i}}, inputs[i]);
  }

  scopes_.push_back({.macro = &macro,
                     .prefix = fmt::format("m{}:", number),
                     .call_site = line.location,
                     .first_output = first_output,
                     .first_input = first_input});
  // After an error, more expansion would only find the same again, and exceptions are slow.
  try {
    for (std::size_t i = 0; i < macro.body.size() && !has_ended_; ++i)
      check(macro.body[i]);
  } catch (Rejection& rejection) {
    complain(std::move(rejection.diagnostic));
    has_ended_ = true;
  }
  scopes_.pop_back();

  for (std::uint32_t i = 0; i < macro.outputs && !has_ended_; ++i)
    move(outputs[i], {{File::Temporary, first_output + i}});
}

} // namespace brooksim::il
