// The `dcl_` lines. They may stand anywhere before their use, and are not run.
#include "grammar/il/atoms.h"
#include "grammar/il/checker.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

namespace brooksim::il {
namespace {

constexpr std::uint32_t last_constant_buffer = 14, last_output = 7, last_resource = 255;
constexpr std::uint32_t max_slots = 4096, max_group_size = 1024, max_words_per_thread = 64;

/// The N of the register that is declared, which must be of this file.
std::uint32_t declared_number(const syntax::Atom& name, std::string_view file,
                              std::uint32_t last = UINT32_MAX) {
  const RegisterName split = split_register_name(name);
  if (split.file != file || !split.number)
    reject(name.location, fmt::format("expected a register such as '{}0'", file));
  if (*split.number > last)
    reject(name.location,
           fmt::format("there is no '{}'; the last is '{}{}'", name.text, file, last));
  return *split.number;
}

/// `cb0[4]` or `x0[4]`. Of two declarations, the larger counts.
void declare_slots(const Command& command, std::string_view file, std::uint32_t last,
                   std::map<unsigned, std::uint32_t>& sizes) {
  command.allow("");
  command.expect_operands(1);
  const syntax::Operand& operand = command.line.operands[0];
  std::uint32_t& size = sizes[declared_number(operand.head, file, last)];
  if (operand.index.size() != 1)
    reject(operand.head.location, fmt::format("expected a size, as in '{}[4]'", operand.head.text));
  size = std::max(size, whole_number(bare(operand.index[0]), "the size", 0, max_slots));
}

std::uint32_t multiple_of_four(const syntax::Operand& operand, std::string_view what,
                               std::uint32_t least, std::uint32_t most) {
  const std::uint32_t number = whole_number(bare(operand), what, least, most);
  if (number % 4 != 0)
    reject(operand.head.location, fmt::format("{} must be a multiple of 4", what));
  return number;
}

Extent extent_of(const Command& command, std::uint32_t most) {
  command.allow("");
  command.expect_operands(1, 3);
  Extent extent{1, 1, 1};
  for (std::size_t axis = 0; axis < command.line.operands.size(); ++axis)
    extent[axis] = whole_number(bare(command.line.operands[axis]), "the size", 1, most);
  return extent;
}

} // namespace

void Checker::declare(const Command& command, Declaration declaration) {
  const Location location = command.line.location;
  switch (declaration) {
  case Declaration::Literal: return declare_literal(command);
  case Declaration::ConstantBuffer:
    return declare_slots(command, "cb", last_constant_buffer, shader_.constant_buffers);
  case Declaration::Array: return declare_slots(command, "x", UINT32_MAX, shader_.arrays);
  case Declaration::Resource: return declare_resource(command);
  case Declaration::Input: return declare_input(command);
  case Declaration::Output: return declare_output(command);
  case Declaration::GroupSize: return declare_group_size(command);
  case Declaration::RawUav: return declare_uav(command, false);
  case Declaration::StructUav: return declare_uav(command, true);
  case Declaration::GroupCount: // The launch decides.
    require_stage(true, location, command.name);
    extent_of(command, UINT32_MAX);
    return;
  case Declaration::LdsSize:
    require_stage(true, location, command.name);
    command.allow("");
    command.expect_operands(1);
    shader_.shared.location = location;
    shader_.shared.words_per_thread =
        multiple_of_four(command.line.operands[0], "the size in words", 0, max_words_per_thread);
    return;
  case Declaration::LdsMode:
    require_stage(true, location, command.name);
    command.allow("wavefrontrel wavefrontabs");
    command.expect_operands(0);
    if (command.controls.size() != 1)
      reject(location, "expected _wavefrontRel or _wavefrontAbs");
    shader_.shared.is_absolute = command.find("wavefrontabs") != nullptr;
    return;
  }
}

void Checker::declare_literal(const Command& command) {
  const std::vector<syntax::Operand>& operands = command.line.operands;
  if (operands.empty())
    command.expect_operands(1 + place_count);
  // It is declared even if the rest is wrong, so that its uses are not.
  auto& words = scopes_.back().literals[declared_number(bare(operands[0]), "l")];
  command.allow("");
  command.expect_operands(1 + place_count);
  for (unsigned place = 0; place < place_count; ++place)
    words[place] = literal_bits(bare(operands[1 + place]));
}

void Checker::declare_resource(const Command& command) {
  const std::uint32_t number =
      whole_number(only_argument(command.require("id")), "a resource's number", 0, last_resource);
  Texture& texture = shader_.textures[number] = {.location = command.line.location};
  command.allow("id type fmtx fmty fmtz fmtw");
  command.expect_operands(0);

  const syntax::Part& type = command.require("type");
  expect_arguments(type, 1, 2);
  texture.axes = one_of(type.arguments[0], "1d 2d buffer") == 1 ? 2 : 1;
  texture.is_normalized =
      type.arguments.size() == 1 || one_of(type.arguments[1], "unnorm norm") != 0;
  for (const syntax::Part& control : command.controls) // What is bound decides the format.
    if (control.name.text.starts_with("fmt"))
      one_of(only_argument(control), "float unknown sint uint snorm unorm srgb mixed");
}

void Checker::declare_input(const Command& command) {
  command.allow("position generic usage interp");
  command.expect_operands(1);
  const syntax::Atom& name = command.line.operands[0].head;
  if (split_register_name(name).file != "v") { // such as vWinCoord, which needs no declaration
    if (named_register(name).file < File::Position)
      reject(name.location, "expected a register such as 'v0' or 'vWinCoord0'");
    return;
  }
  const std::uint32_t number = declared_number(name, "v");
  positions_.insert(number);
  require_stage(false, name.location, name.text);
  const syntax::Part* usage = command.find("usage");
  const bool is_position = command.find("position") ||
                           (usage && one_of(only_argument(*usage), "generic pos position") != 0);
  if (number != 0 && !is_position)
    reject(name.location, fmt::format("nothing gives '{}' a value", name.text),
           "under CAL the only input is the pixel's position: write dcl_input_position");
}

void Checker::declare_output(const Command& command) {
  require_stage(false, command.line.location, command.name);
  command.expect_operands(1);
  shader_.outputs.try_emplace(declared_number(command.line.operands[0].head, "o", last_output),
                              command.line.location);
  command.allow("generic color usage");
  if (const syntax::Part* usage = command.find("usage"))
    one_of(only_argument(*usage), "generic color");
  destination(command.line.operands[0]);
}

void Checker::declare_group_size(const Command& command) {
  require_stage(true, command.line.location, command.name);
  has_group_size_ = true;
  const Extent size = extent_of(command, max_group_size);
  if (volume(size) > max_group_size)
    reject(command.line.location,
           fmt::format("a group has at most {} threads, not {}", max_group_size, volume(size)));
  shader_.group_size = size;
}

void Checker::declare_uav(const Command& command, bool is_structured) {
  const Location location = command.line.location;
  command.allow("id");
  const std::uint32_t number = whole_number(only_argument(command.require("id")), "a UAV's number");
  if (shader_.uav)
    throw Rejection{{.location = location,
                     .message = "an R700 has only one UAV",
                     .hint = "put the data in one buffer, or read some of it from resources",
                     .notes = {{shader_.uav->location, "the first is declared here"}}}};
  shader_.uav = {.number = number, .location = location};
  require_feature(features_.compute_shaders, location, "UAV");
  command.expect_operands(is_structured ? 1 : 0);
  if (is_structured)
    shader_.uav->stride = multiple_of_four(command.line.operands[0], "the stride", 4, UINT32_MAX);
}

} // namespace brooksim::il
