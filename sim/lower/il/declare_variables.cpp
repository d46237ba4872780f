#include "sim/ir/walk.h"
#include "sim/lower/il/variables.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>

namespace brooksim::il {
namespace {

using core::index;

/// Backwards, so that a chain of unused values goes at once. Unlike core::remove_unused(), it keeps
/// every Write, for the trace.
void drop_unused_values(core::Block& block, std::vector<bool>& is_used) {
  const auto is_needed = [&](const core::Stmt& stmt) {
    bool has_result = false, has_user = false;
    core::for_each_result(stmt, [&](core::Value result) {
      has_result = true;
      has_user = has_user || is_used[index(result)];
    });
    return has_user || !has_result;
  };
  for (auto stmt = block.rbegin(); stmt != block.rend(); ++stmt) {
    core::for_each_block(*stmt, [&](core::Block& inner) { drop_unused_values(inner, is_used); });
    if (is_needed(*stmt))
      core::for_each_operand(*stmt, [&](core::Value operand) { is_used[index(operand)] = true; });
  }
  std::erase_if(block, std::not_fn(is_needed));
}

core::Variable* variable_in(core::Stmt& stmt) {
  if (auto* write = std::get_if<core::Write>(&stmt.node))
    return &write->variable;
  auto* let = std::get_if<core::Let>(&stmt.node);
  auto* read = let ? std::get_if<core::Read>(&let->definition) : nullptr;
  return read ? &read->variable : nullptr;
}

/// Numbers variables in rows of x, y, z and w, which is how a trace knows a vector.
class VariableRows {
public:
  core::Variable place(const core::VariableInfo& info, bool is_read) {
    const std::size_t dot = info.name.size() - 2;
    const bool is_word = info.name.size() > 2 && info.name[dot] == '.';
    const std::size_t column = is_word ? std::string_view("xyzw").find(info.name.back()) : 0;
    const std::string stem = is_word ? info.name.substr(0, dot + 1) : info.name;

    Rows& rows = rows_[{stem, info.scalar, is_read}];
    const std::size_t row = is_read ? rows.taken[column]++ : 0;
    if (row == rows.starts.size()) {
      rows.starts.push_back(variables.size());
      for (const char letter : std::string_view(is_word ? "xyzw" : " "))
        variables.push_back({is_word ? stem + letter : stem, info.scalar, info.location});
    }
    return static_cast<core::Variable>(rows.starts[row] + column);
  }

  std::vector<core::VariableInfo> variables;

private:
  struct Rows {
    std::vector<std::size_t> starts;
    std::array<std::size_t, 4> taken{};
  };

  std::map<std::tuple<std::string, Scalar, bool>, Rows> rows_;
};

} // namespace

void declare_variables(core::Kernel& kernel) {
  std::vector<bool> is_used(kernel.values.size());
  drop_unused_values(kernel.body, is_used);

  std::vector<bool> is_read(kernel.variables.size());
  core::for_each_statement(kernel.body, [&](const core::Stmt& stmt) {
    if (const auto* read = core::definition_in<core::Read>(stmt))
      is_read[index(read->variable)] = true;
  });

  VariableRows rows;
  std::vector<std::optional<core::Variable>> placed(kernel.variables.size());
  core::for_each_statement(kernel.body, [&](core::Stmt& stmt) {
    if (core::Variable* variable = variable_in(stmt)) {
      const std::size_t old = index(*variable);
      if (!placed[old])
        placed[old] = rows.place(kernel.variables[old], is_read[old]);
      *variable = *placed[old];
    }
  });
  kernel.variables = std::move(rows.variables);

  std::ranges::sort(placed);
  placed.erase(std::unique(placed.begin(), placed.end()), placed.end());
  core::Block declarations;
  for (const std::optional<core::Variable> variable : placed)
    if (variable)
      declarations.push_back(
          {core::Declare{*variable}, kernel.variables[index(*variable)].location});
  kernel.body.insert(kernel.body.begin(), declarations.begin(), declarations.end());
}

} // namespace brooksim::il
