#include "sim/lower/brook/limits.h"

#include "sim/ir/passes/simplify.h"
#include "sim/ir/walk.h"
#include "sim/lower/brook/lower.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {
namespace {

using typed::Role;

std::optional<Location> first_use_of_doubles(const core::Kernel& kernel) {
  std::optional<Location> first;
  const core::Kernel folded = simplify(kernel); // `float x = 0.5;` needs no double at run time
  for_each_statement(folded.body, [&](const core::Stmt& stmt) {
    for_each_operand(stmt, [&](core::Value value) {
      if (!first && folded.kind(value) == core::Kind::Double)
        first = stmt.location;
    });
  });
  return first;
}

class LimitChecker {
public:
  LimitChecker(const typed::Kernel& kernel, const Profile& profile, Diagnostics& diagnostics)
      : kernel_(kernel), profile_(profile), diagnostics_(diagnostics) {}

  void check(bool lowers_all) {
    inputs();
    outputs();
    if (groups())
      for (const auto& local : kernel_.locals)
        if (local->role == Role::Shared)
          shared_memory(*local);
    const bool may_refuse = !profile_.chip.has_doubles || profile_.has(Quirk::NestedSubscript) ||
                            profile_.has(Quirk::SharedWriteSlot);
    if (std::holds_alternative<Void>(kernel_.result) && (lowers_all || may_refuse))
      lowered();
  }

private:
  void error(Location location, std::string message, std::string hint,
             const std::string& options = {}) {
    diagnostics_.push_back({.location = location,
                            .message = std::move(message),
                            .hint = std::move(hint),
                            .offer = {options, options.empty() ? "" : ", or pass " + options}});
  }

  std::size_t buffers(Role role) const {
    std::size_t count = 0;
    for (const auto& parameter : kernel_.parameters)
      count += parameter->role == role ? leaves(parameter->type).size() : 0;
    return count;
  }

  void inputs() {
    const std::size_t count = buffers(Role::Input);
    const unsigned limit = profile_.max_inputs.value_or(profile_.sdk.max_inputs);
    if (count <= limit)
      return;
    const std::string origin = profile_.max_inputs
                                   ? "set by --max-inputs"
                                   : fmt::format("of {}", profile_.sdk.max_inputs_source);
    error(kernel_.location,
          fmt::format("kernel '{}' has {} input streams, over the limit of {} {}", kernel_.name,
                      count, limit, origin),
          "pack inputs into vectors", fmt::format("--max-inputs {}", count));
  }

  void outputs() {
    const std::size_t count = buffers(Role::Output);
    if (count > limits::outputs_per_pass && profile_.sdk.warns_of_extra_passes)
      diagnostics_.push_back(
          {Severity::Warning, kernel_.location,
           fmt::format("kernel '{}' has {} outputs and the chip writes {} a pass, so its body runs "
                       "{} times",
                       kernel_.name, count, limits::outputs_per_pass,
                       (count + limits::outputs_per_pass - 1) / limits::outputs_per_pass)});
  }

  /// Returns whether the kernel has groups that the chip can run.
  bool groups() {
    if (kernel_.group_size > 0 && !profile_.chip.has_groups)
      error(
          kernel_.location,
          fmt::format("kernel '{}' has a GroupSize, but the {} ({}) has no groups or shared memory",
                      kernel_.name, profile_.chip.name, profile_.chip.cards),
          "do without groups", "--chip rv770");
    else if (kernel_.group_size > limits::group_size)
      error(kernel_.location,
            fmt::format("a group of {} instances is over the chip's limit of {}",
                        kernel_.group_size, limits::group_size),
            "use a smaller GroupSize");
    else
      return kernel_.group_size > 0;
    return false;
  }

  void shared_memory(const typed::Variable& array) {
    const std::uint32_t length = array.dimensions[0];
    const std::uint32_t group = kernel_.group_size;
    if (length > limits::shared_elements)
      error(array.location,
            fmt::format("shared array '{}' has {} elements, over the limit of {} that fit in the "
                        "chip's 16 KB",
                        array.name, length, limits::shared_elements),
            "use a shorter array");
    else if (length % group != 0)
      error(array.location,
            fmt::format("shared array '{}' has {} elements, but the chip gives each of the group's "
                        "{} instances an equal share",
                        array.name, length, group),
            fmt::format("make its length a multiple of {}", group));
    else if (length / group > limits::shared_elements_per_instance)
      error(
          array.location,
          fmt::format("shared array '{}' has {} elements an instance, over the chip's limit of {}",
                      array.name, length / group, limits::shared_elements_per_instance),
          "use a shorter array or a larger GroupSize");
  }

  void lowered() {
    try {
      const core::Kernel kernel = lower(kernel_, profile_);
      if (!profile_.chip.has_doubles)
        doubles(kernel);
    } catch (const Error& error) {
      // A sub-kernel's fault shows again in each of its callers.
      if (std::ranges::count(diagnostics_, error.diagnostic().location, &Diagnostic::location) == 0)
        diagnostics_.push_back(error.diagnostic());
    }
  }

  void doubles(const core::Kernel& kernel) {
    if (const std::optional<Location> use = first_use_of_doubles(kernel))
      error(*use,
            fmt::format("kernel '{}' computes in double precision, which the {} "
                        "({}) does not have",
                        kernel_.name, profile_.chip.name, profile_.chip.cards),
            "use float, and write literals as 1.0f", "--chip rv770");
  }

  const typed::Kernel& kernel_;
  const Profile& profile_;
  Diagnostics& diagnostics_;
};

} // namespace

Diagnostics check_limits(const Module& module, const Profile& profile, bool lowers_all) {
  Diagnostics diagnostics;
  for (const auto& kernel : module.kernels)
    LimitChecker(*kernel, profile, diagnostics).check(lowers_all);
  return diagnostics;
}

} // namespace brooksim
