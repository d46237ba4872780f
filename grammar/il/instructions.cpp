// The lines that compute or move data, checked against their rows in opcodes.cpp.
#include "grammar/il/atoms.h"
#include "grammar/il/checker.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace brooksim::il {
namespace {

std::string_view result_modifiers(Type result) {
  return result == Type::Double                          ? "x2 x4 x8 d2 d4 d8"
         : result == Type::Float || result == Type::Bits ? "x2 x4 x8 d2 d4 d8 sat"
                                                         : "";
}

float half_steps(const syntax::Atom& atom, std::string_view what, float least, float most) {
  const float number = real_number(atom);
  if (number < least || number > most || std::floor(2 * number) != 2 * number)
    reject(atom.location,
           fmt::format("{} must be a multiple of 0.5 from {} to {}", what, least, most));
  return number;
}

/// Returns false if the control is not one that takes values.
bool read_valued_control(const syntax::Part& part, Controls& controls) {
  const std::string_view name = part.name.text;
  if (name == "zeroop") {
    const std::size_t choice = one_of(only_argument(part), "zero fltmax infinity inf_else_max");
    controls.zero_op = std::min(static_cast<ZeroOp>(choice), ZeroOp::Infinity);
  } else if (name == "relop") {
    controls.relation = relation_of(part);
  } else if (name == "cmpval") {
    controls.compared_with = half_steps(only_argument(part), "the value", -1, 1);
  } else if (name == "resource" || name == "id") {
    controls.resource = whole_number(only_argument(part), "a resource's number");
  } else if (name == "sampler") {
    whole_number(only_argument(part), "a sampler's number");
  } else if (name == "aoffimmi") {
    expect_arguments(part, 1, 3);
    for (std::size_t axis = 0; axis < part.arguments.size(); ++axis)
      if (const float offset = half_steps(part.arguments[axis], "an offset", -8, 7.5); axis < 2)
        controls.texel_offset[axis] = offset;
  } else if (name == "loffset") {
    controls.lds_offset = whole_number(only_argument(part), "the offset");
  } else if (name == "sharingmode") {
    controls.is_absolute = one_of(only_argument(part), "rel abs") == 1;
  } else {
    return false;
  }
  return true;
}

Controls controls_of(const Command& command, const OpcodeInfo& info) {
  if (!info.required.empty())
    command.require(info.required);
  Controls controls;
  if (command.controls.empty())
    return controls;
  command.allow(fmt::format("{}{}{}", info.controls, info.controls.empty() ? "" : " ",
                            result_modifiers(info.result())));
  for (const syntax::Part& part : command.controls) {
    if (read_valued_control(part, controls))
      continue;
    expect_arguments(part, 0, 0);
    const std::string_view name = part.name.text;
    if (name.size() == 2 && (name[0] == 'x' || name[0] == 'd')) {
      if (controls.scale != 1)
        reject(part.name.location, "a result can be scaled only once");
      const float factor = name[1] - '0';
      controls.scale = name[0] == 'x' ? factor : 1 / factor;
    }
    controls.saturate |= name == "sat";
    controls.ieee |= name == "ieee";
    controls.as_integers |= name == "uint";
    controls.exchanges |= name == "neighborexch";
    controls.waits_for_group |= name == "threads";
  }
  return controls;
}

} // namespace

Instruction Checker::instruction(const Command& command, const OpcodeInfo& info) {
  if (info.uses_doubles() && !features_.doubles)
    require_feature(false, command.line.location,
                    fmt::format("doubles, which '{}' needs", command.name));
  Instruction result{info.opcode, controls_of(command, info)};
  const std::size_t first_source = info.result() == Type::None ? 0 : 1;
  const std::vector<syntax::Operand>& operands = command.line.operands;
  command.expect_operands(first_source + info.source_count());

  if (info.result() != Type::None) {
    result.destination = destination(operands[0]);
    if ((result.destination.to.file == File::Memory) != (info.result() == Type::Memory))
      reject(operands[0].head.location,
             fmt::format("the destination of '{}' {} be 'mem'", command.name,
                         info.result() == Type::Memory ? "must" : "cannot"));
  }
  result.sources.reserve(info.source_count());
  for (std::size_t i = 0; i < info.source_count(); ++i)
    result.sources.push_back(source(operands[first_source + i], info.source(i)));
  if (info.opcode >= Opcode::Sample)
    check_memory_access(command, result);
  return result;
}

void Checker::check_memory_access(const Command& command, const Instruction& instruction) {
  const Location location = command.line.location;
  const Controls& controls = instruction.controls;
  if (instruction.opcode == Opcode::Fence) {
    if (command.controls.empty())
      reject(location, "'fence' needs one or more of _threads, _lds, _memory and _sr");
    shader_.shared.leans_on_lockstep |= !controls.waits_for_group;
  } else if (command.name.starts_with("lds")) {
    require_stage(true, location, command.name);
    const std::uint32_t words = shader_.shared.words_per_thread;
    if (words == 0)
      reject(location, "no shared memory is declared",
             "add a line such as: dcl_lds_size_per_thread 4");
    if (controls.lds_offset % 4 != 0 || controls.lds_offset >= words)
      reject(location,
             fmt::format("the offset must be a multiple of 4 below {}, the thread's size", words));
  } else if (command.name.starts_with("uav")) {
    const bool is_structured = command.name.starts_with("uav_struct");
    if (!shader_.uav || shader_.uav->number != controls.resource ||
        is_structured != (shader_.uav->stride != 0))
      reject(location,
             fmt::format("no {} UAV {} is declared", is_structured ? "structured" : "raw",
                         controls.resource),
             fmt::format("add dcl_{}_uav_id({})", is_structured ? "struct" : "raw",
                         controls.resource));
    shader_.uav->is_written |= instruction.destination.to.file == File::Memory;
  } else if (!shader_.textures.contains(controls.resource)) {
    reject(location, fmt::format("resource {} is not declared", controls.resource),
           fmt::format("add dcl_resource_id({})_type(2d,unnorm)_fmtx(float)_fmty(float)_fmtz(float)"
                       "_fmtw(float)",
                       controls.resource));
  }
}

} // namespace brooksim::il
