#include "tools/analyze/costed_shader.h"

#include "sim/chip/texture.h"
#include "sim/cost/bundle_rules.h"
#include "sim/cost/compile.h"
#include "sim/cost/print.h"
#include "sim/lower/emit/emit.h"
#include "sim/lower/il/lower.h"
#include "tools/wording.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

cost::ElementSizes element_sizes(const typed::Kernel& kernel, const Bindings& bindings,
                                 unsigned pass) {
  cost::ElementSizes sizes;
  for (const BoundStream& bound : bindings.streams) {
    const unsigned bytes =
        texel_size_of(leaves(kernel.parameters[bound.parameter]->stored_type())[bound.leaf].type);
    if (bound.binding.kind == Binding::Kind::Input)
      sizes.inputs[bound.binding.number] = bytes;
    else if (bound.binding.kind == Binding::Kind::Output && bound.pass == pass)
      sizes.outputs[bound.binding.number] = bytes;
  }
  return sizes;
}

} // namespace

CostedShader::CostedShader(const il::Shader& shader, const Chip& chip, cost::ElementSizes sizes)
    : shader_(&shader), chip_(&board_of(chip).chip), sizes_(std::move(sizes)),
      code_(cost::compile(shader, chip)) {}

CostedShader::CostedShader(const typed::Kernel& kernel, const Profile& profile,
                           const Technique& technique, unsigned pass)
    : chip_(&board_of(profile.chip).chip),
      sizes_(element_sizes(kernel, bind_shader(kernel, profile, technique), pass)) {
  EmittedShader il = emit_il(kernel, profile, technique, pass);
  origins_ = std::move(il.origins);
  emitted_ = std::make_shared<il::Shader>(
      il::compile_shader({kernel.name + ".il", std::move(il.text)}, il::features_of(profile.chip)));
  shader_ = emitted_.get();
  for (const Diagnostic& diagnostic : shader_->diagnostics)
    if (diagnostic.severity == Severity::Error)
      throw Error(origin(diagnostic.location), diagnostic.message);
  code_ = cost::compile(*shader_, profile.chip);
}

Location CostedShader::origin(const Location& in_il) const {
  return emitted_ && in_il.line - 1 < origins_.size() ? origins_[in_il.line - 1] : in_il;
}

cost::Work CostedShader::work(std::span<const double> runs) const {
  return work_of(code_, *chip_, runs, sizes_);
}

void CostedShader::add_lines(std::span<const double> runs, LineCosts& lines) const {
  const auto width = [](const cost::Instruction& one) {
    return width_of(describe(one.opcode).slots);
  };
  for (std::size_t block = 0; block < runs.size(); ++block)
    for (const cost::Bundle bundle :
         runs[block] > 0 ? bundles_of(code_.blocks[block]) : std::vector<cost::Bundle>{}) {
      double slots = 0;
      for (const cost::Instruction& one : bundle)
        slots += width(one);
      for (const cost::Instruction& one : bundle) {
        const Location location = origin(one.location);
        if (!location.file)
          continue;
        LineCost& line = lines.try_emplace({location.file->path, location.line}, LineCost{location})
                             .first->second;
        line.bundles += slots > 0 ? runs[block] * width(one) / slots : 0;
        line.t_operations += slots_on(*chip_, one.opcode) == cost::Slots::T ? runs[block] : 0;
        line.fetches += one.unit() == cost::Unit::Fetch ? runs[block] : 0;
      }
    }
}

std::string CostedShader::listing() const {
  const cost::Work counts = work(each_block_once(code_));
  return fmt::format("; For the {}: {}, {}, {}, {}. A source line ends each row.\n; {}\n{}",
                     chip_->name, counted(counts.bundles, "bundle"),
                     counted(counts.fetches, "fetch", "fetches"), counted(counts.exports, "export"),
                     counted(code_.registers, "register"), estimate_notice,
                     to_string(code_, [&](const Location& place) { return origin(place).line; }));
}

std::vector<CostedShader> costed_passes(const typed::Kernel& kernel, const Profile& profile,
                                        const Technique& technique) {
  std::vector<CostedShader> passes;
  for (unsigned pass = 0, count = bind_shader(kernel, profile, technique).passes; pass < count;
       ++pass)
    passes.emplace_back(kernel, profile, technique, pass);
  return passes;
}

} // namespace brooksim
