#include "tests/sim/lower/il/machine.h"

#include "gpu/gpu_engine.h"
#include "interp/kernel/reference_engine.h"
#include "sim/jit/jit_engine.h"
#include "tests/sim/cost/bundles.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

namespace brooksim::il_test {
namespace {

std::string small_literals() {
  std::string lines;
  for (int i = 0; i < 10; ++i)
    lines += fmt::format("dcl_literal l{0}, {0}, {0}, {0}, {0}\n", i);
  return lines;
}

core::Bits value_of(il::ConstantSource source, const Resources& resources, const Run& how) {
  using enum il::ConstantSource::Kind;
  switch (source.kind) {
  case DomainX: return how.domain.origin[0];
  case DomainY: return how.domain.origin[1];
  case DomainWidth: return how.domain.extent[0];
  case GridWidth: return how.grid[0];
  case GridHeight: return how.grid[1];
  case GridDepth: return how.grid[2];
  case Buffer: break;
  }
  return resources.at(fmt::format("cb{}", source.buffer)).words.at(source.word).bits;
}

std::unique_ptr<Engine> engine_named(std::string_view name) {
  const char* device = std::getenv("BROOKSIM_TEST_DEVICE");
  return name == "interp" ? make_reference_engine()
         : name == "sim"  ? make_jit_engine()
                          : make_gpu_engine(device ? device : "cpu", Arithmetic::R700);
}

} // namespace

std::ostream& operator<<(std::ostream& stream, Word word) {
  return stream << (word.bits < 0x10000 ? fmt::format("{}", word.bits)
                                        : fmt::format("{:#x} ({})", word.bits, word.real()));
}

Words doubles(const std::vector<double>& numbers) {
  Words words;
  for (const double number : numbers)
    for (const std::uint32_t half : std::bit_cast<std::array<std::uint32_t, 2>>(number))
      words.emplace_back(half);
  return words;
}

const Chip& chip_named(std::string_view name) {
  return *std::ranges::find(all_chips(), name, &Chip::name);
}

il::Shader compile(const std::string& text, std::string_view chip) {
  il::Shader shader = il::compile_shader({"test.il", text}, il::features_of(chip_named(chip)));
  if (has_errors(shader.diagnostics))
    throw Error(shader.diagnostics.front());
  return shader;
}

Resources run(Engine& engine, const std::string& text, Resources resources, const Run& how) {
  const il::Shader shader = compile(text, how.chip);
  il::RunState state{.mark_hazards = how.mark_hazards};
  for (const Binding binding : il::declared_bindings(shader))
    state.formats[binding] = resources.at(to_string(binding)).format;
  const il::LoweredShader lowered = il::lower(shader, chip_named(how.chip), state);

  std::map<std::string, std::unique_ptr<Buffer>> owned;
  std::vector<Buffer*> buffers;
  for (const auto [binding, view] : lowered.memories) {
    const Data& data = resources.at(to_string(binding));
    std::unique_ptr<Buffer>& buffer = owned[to_string(binding)];
    if (!buffer) {
      const Numeric format = lowered.kernel.memories[buffers.size()].format;
      const std::uint32_t elements = 4 * data.words.size() / size_of(format);
      const std::uint32_t height = view == il::View::Texels ? data.height : 1;
      buffer = engine.allocate(format, {elements / height, height, 1});
      engine.upload(std::as_bytes(std::span(data.words)), *buffer);
    }
    buffers.push_back(buffer.get());
  }
  std::vector<core::Bits> constants;
  constants.reserve(lowered.constants.size());
  for (const il::ConstantSource source : lowered.constants)
    constants.push_back(value_of(source, resources, how));

  const std::uint32_t groups = shader.is_compute ? volume(how.grid) : 0;
  const std::unique_ptr<Executable> executable = engine.compile(lowered.kernel);
  engine.launch({.executable = executable.get(),
                 .buffers = buffers,
                 .constants = constants,
                 .domain = shader.is_compute
                               ? Box{.extent = {groups * lowered.kernel.group_size, 1, 1}}
                               : how.domain,
                 .groups = groups});
  for (const auto& [name, buffer] : owned)
    engine.download(*buffer, std::as_writable_bytes(std::span(resources.at(name).words)));
  return resources;
}

Resources run(std::string_view engine, const std::string& text, Resources resources,
              const Run& how) {
  return engine == "bundles" ? run_bundles(text, std::move(resources), how)
                             : run(*engine_named(engine), text, std::move(resources), how);
}

std::string pixel_shader(std::string_view lines) {
  return fmt::format("il_ps_2_0\ndcl_input_position_interp(linear_noperspective) v0.xy__\n"
                     "dcl_output_generic o0\n{}{}\nend\n",
                     small_literals(), lines);
}

std::string compute_shader(std::string_view group_size, std::string_view lines) {
  return fmt::format("il_cs_2_0\ndcl_num_thread_per_group {}\n{}{}\nend\n", group_size,
                     small_literals(), lines);
}

std::string resource(unsigned number, std::string_view type) {
  return fmt::format(
      "dcl_resource_id({})_type({})_fmtx(float)_fmty(float)_fmtz(float)_fmtw(float)\n", number,
      type);
}

} // namespace brooksim::il_test
