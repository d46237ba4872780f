#include "tests/sim/cost/bundles.h"

#include "sim/cost/compile.h"
#include "sim/cost/print.h"
#include "sim/cost/run.h"
#include "sim/lower/il/texel_reader.h"
#include "tests/sim/cost/rules.h"

#include <fmt/format.h>

namespace brooksim::il_test {
namespace {

class BoundResources : public cost::Surroundings {
public:
  BoundResources(const il::Shader& shader, Resources& resources)
      : resources_(resources),
        linear_(shader.uav ? fmt::format("uav{}", shader.uav->number) : "g[]") {}

  std::optional<cost::Words4> constant(unsigned buffer, cost::Word slot) override {
    const Words& words = named("cb", buffer).words;
    return slot < words.size() / 4 ? std::optional(cells_at(words, 4 * slot, 4)) : std::nullopt;
  }

  Extent size(unsigned texture) override {
    const Data& data = named("i", texture);
    return {width_of(data), data.height, 1};
  }

  cost::Words4 texel(unsigned texture, std::uint32_t x, std::uint32_t y) override {
    const Data& data = named("i", texture);
    const unsigned count = data.format.storage.width;
    return il::TexelReader(data.format)(
        cells_at(data.words, (y * width_of(data) + x) * count, count));
  }

  cost::Word* linear(std::uint64_t word) override {
    Words& words = resources_.at(linear_).words;
    return word < words.size() ? &words[word].bits : nullptr;
  }

  void output(unsigned number, Point pixel, unsigned place, cost::Word word) override {
    Data& data = named("o", number);
    if (const unsigned count = data.format.storage.width;
        place < count && pixel[0] < width_of(data) && pixel[1] < data.height)
      data.words[(pixel[1] * width_of(data) + pixel[0]) * count + place] = word;
  }

private:
  Data& named(std::string_view kind, unsigned number) {
    return resources_.at(fmt::format("{}{}", kind, number));
  }

  static std::uint32_t width_of(const Data& data) {
    return data.words.size() / data.format.storage.width / data.height;
  }

  static cost::Words4 cells_at(const Words& words, std::size_t first, unsigned count) {
    cost::Words4 cells{};
    for (unsigned i = 0; i < count; ++i)
      cells[i] = words[first + i].bits;
    return cells;
  }

  Resources& resources_;
  std::string linear_;
};

} // namespace

Resources run_bundles(const std::string& text, Resources resources, const Run& how) {
  const il::Shader shader = compile(text, how.chip);
  const Chip& chip = chip_named(how.chip);
  const cost::Code code = cost::compile(shader, chip), control = cost::compile_control_flow(shader);
  if (const std::string rule = cost_test::broken_rule(code, chip); !rule.empty())
    FAIL(rule << '\n' << to_string(code, [](const Location& place) { return place.line; }));

  const cost::Teams teams(shader, shader.is_compute ? Box{.extent = how.grid} : how.domain,
                          chip.wavefront);
  constexpr std::uint64_t effort = 100'000'000;
  for (std::size_t team = 0; team < teams.size(); ++team) {
    Resources scrap = resources;
    BoundResources bound(shader, resources), bound_to_scrap(shader, scrap);
    REQUIRE(cost::run(code, shader, teams[team], bound, effort).runs ==
            cost::run(control, shader, teams[team], bound_to_scrap, effort).runs);
  }
  return resources;
}

} // namespace brooksim::il_test
