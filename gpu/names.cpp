#include "gpu/names.h"

#include "sim/ir/walk.h"

#include <fmt/format.h>

#include <map>

namespace brooksim::opencl {
namespace {

/// "pos_x_" for "pos.x". It starts with a letter, since OpenCL reserves the underscore there.
std::string stem_of(std::string_view name) {
  constexpr std::size_t longest = 40;
  std::string stem;
  for (const char c : name.substr(0, longest))
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9' && !stem.empty()))
      stem += c;
    else if (!stem.empty() && !stem.ends_with('_'))
      stem += '_';
  return stem.empty() || stem.ends_with('_') ? stem : stem + '_';
}

/// What the names of two components, or two fields, have in common: "pos" for "pos.x" and "pos.y".
std::string_view enclosing_name(std::string_view a, std::string_view b) {
  while (!a.empty() && a != b && (!b.starts_with(a) || b[a.size()] != '.'))
    a = a.substr(0, a.rfind('.') == a.npos ? 0 : a.rfind('.'));
  return a;
}

} // namespace

Names::Names(const core::Kernel& lowered, const core::Kernel& prepared)
    : values_(prepared.values.size()), constants_(prepared.constants.size()) {
  for (const core::VariableInfo& variable : prepared.variables)
    variables_.push_back(stem_of(variable.name));
  for (const core::MemoryInfo& memory : prepared.memories)
    memories_.push_back(stem_of(memory.name));

  std::vector<const core::Stmt*> definitions(lowered.values.size());
  std::map<Location, std::string_view> assigned_at;
  for_each_statement(lowered.body, [&](const core::Stmt& stmt) {
    for_each_result(stmt, [&](core::Value result) { definitions[index(result)] = &stmt; });
    const auto* write = std::get_if<core::Write>(&stmt.node);
    if (!write)
      return;
    const core::VariableInfo& variable = lowered.variables[index(write->variable)];
    const core::Stmt& definition = *definitions[index(write->value)];
    if (const auto* constant = core::definition_in<core::Constant>(definition);
        constant && definition.location == variable.location)
      constants_[constant->slot] = variable.name;
    std::string_view& name =
        assigned_at.try_emplace(definition.location, variable.name).first->second;
    name = enclosing_name(name, variable.name);
  });

  for_each_statement(prepared.body, [&](const core::Stmt& stmt) {
    const auto assigned = assigned_at.find(stmt.location);
    std::string name(assigned == assigned_at.end() ? "" : assigned->second);
    if (const auto* read = core::definition_in<core::Read>(stmt))
      name = prepared.variables[index(read->variable)].name;
    else if (const auto* constant = core::definition_in<core::Constant>(stmt))
      name = constants_[constant->slot];
    else if (core::definition_in<core::Literal>(stmt)) // Later statements share it.
      name.clear();

    const auto* load = std::get_if<core::Load>(&stmt.node);
    if (load && name.empty())
      name = prepared.memories[index(load->memory)].name;
    const char* component = "xyzw";
    for_each_result(stmt, [&](core::Value result) {
      values_[index(result)] =
          stem_of(load && load->results.size() > 1 ? name + '.' + *component++ : name);
    });
  });
}

/// find_strided_loops() adds values, which have no names.
std::string Names::operator()(core::Value value) const {
  return fmt::format("{}v{}", index(value) < values_.size() ? values_[index(value)] : "",
                     index(value));
}

std::string Names::operator()(core::Variable variable) const {
  return fmt::format("{}a{}", variables_[index(variable)], index(variable));
}

std::string Names::operator()(core::Memory memory) const {
  return fmt::format("{}m{}", memories_[index(memory)], index(memory));
}

std::string Names::claims(core::Memory memory) const {
  return fmt::format("{}c{}", memories_[index(memory)], index(memory));
}

} // namespace brooksim::opencl
