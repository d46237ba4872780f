#include "tools/profile/sampler.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace brooksim::profile {
namespace {

// In instructions times threads, each of which takes a few nanoseconds here. These are estimates;
// `bench profile` measures what they come to.
constexpr double first_allowance = 1e6;
constexpr double share_of_work = 1.0 / 1500;
constexpr double per_byte = 1.0 / 16;
constexpr std::uint64_t most_for_one_team = 1 << 28;

constexpr std::size_t most_teams = 1024;

/// Steps of this size reach every number below `count`, and spread evenly from the start.
std::size_t golden_stride(std::size_t count) {
  auto stride = static_cast<std::size_t>(static_cast<double>(count) / std::numbers::phi);
  while (std::gcd(stride, count) != 1)
    ++stride;
  return stride;
}

} // namespace

Sampler::Sampler(const il::Shader& shader, const cost::Code& whole, const cost::Code& control_flow)
    : shader_(shader), whole_(whole), control_flow_(control_flow), runs_(whole.blocks.size(), 1),
      allowance_(first_allowance) {
  for (const cost::Block& block : control_flow.blocks)
    has_choices_ |= block.exit != cost::Block::Exit::Next;
  follows_position_ = shader.is_compute || !control_flow.blocks[0].instructions.empty();
}

void Sampler::sample(const cost::Teams& teams, cost::Surroundings& surroundings) {
  if (!has_choices_)
    return;
  const std::size_t wanted = follows_position_ ? teams.size() : 1,
                    stride = golden_stride(teams.size());
  std::vector<double> sums(runs_.size());
  std::size_t looked_at = 0, wavefronts = 0;
  for (; looked_at < std::min(wanted, most_teams) && allowance_ + earnings(teams) > 0;
       ++looked_at) {
    next_ = (next_ + stride) % teams.size();
    cost::Team team = teams[next_];
    if (!follows_position_)
      team.part.extent = {1, 1, 1};
    const cost::Paths paths = run(control_flow_, shader_, team, surroundings, most_for_one_team);
    allowance_ -= static_cast<double>(paths.effort);
    has_given_up_ |= paths.effort > most_for_one_team;
    wavefronts += team.wavefront_count();
    for (std::size_t block = 0; block < runs_.size(); ++block) {
      sums[block] += static_cast<double>(paths.runs[block]);
      runs_[block] = sums[block] / static_cast<double>(wavefronts);
    }
    ++revision_;
  }
  has_skipped_ |= looked_at < wanted;
  allowance_ += earnings(teams) - static_cast<double>(surroundings.bytes_downloaded()) * per_byte;
}

double Sampler::earnings(const cost::Teams& teams) const {
  double instructions = 0;
  for (std::size_t block = 0; block < runs_.size(); ++block)
    instructions += runs_[block] * static_cast<double>(whole_.blocks[block].instructions.size());
  return instructions * static_cast<double>(teams.size() * teams[0].thread_count()) * share_of_work;
}

} // namespace brooksim::profile
