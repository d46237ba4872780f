#include "tools/sanitize/shadow.h"

#include <algorithm>

namespace brooksim {

Shadow::Shadow(const Buffer& buffer, std::uint32_t cause)
    : width_(buffer.format.width), extent_(buffer.extent), initial_cause_(cause),
      undefined_(cause == no_cause ? 0 : volume(extent_) * width_) {}

Taint Shadow::taint(std::size_t component) const {
  const std::uint32_t its_cause = cause(component);
  const Taint* details = details_.find(component);
  return details && details->cause == its_cause ? *details : Taint{its_cause};
}

void Shadow::set(std::size_t component, const Taint& taint) {
  if (causes_.empty())
    causes_.assign(volume(extent_) * width_, initial_cause_);
  undefined_ += std::size_t{taint.cause != no_cause} - std::size_t{causes_[component] != no_cause};
  causes_[component] = taint.cause;
  if (taint.cause != no_cause && (taint != Taint{taint.cause} || details_.find(component)))
    details_[component] = taint;
}

Shadow::Spread Shadow::spread(std::uint32_t wanted) const {
  Spread spread;
  Point low{}, high{};
  for (std::size_t cell = 0; cell < volume(extent_); ++cell) {
    bool has_it = false;
    for (unsigned part = 0; part < width_; ++part)
      has_it |= cause(cell * width_ + part) == wanted;
    if (!has_it)
      continue;
    const Point point = point_at(cell, extent_);
    if (spread.count++ == 0)
      spread.first = low = high = point;
    for (unsigned axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
  spread.bounds = {low, {high[0] - low[0] + 1, high[1] - low[1] + 1, high[2] - low[2] + 1}};
  return spread;
}

std::map<std::uint32_t, Shadow::Tally> Shadow::tallies() const {
  std::map<std::uint32_t, Tally> tallies;
  for (std::size_t component = 0; component < volume(extent_) * width_; ++component)
    if (cause(component) != no_cause) {
      ++tallies.try_emplace(cause(component), Tally{component}).first->second.elements;
      component += width_ - 1 - component % width_;
    }
  return tallies;
}

Shadow* Shadows::find(const Buffer& buffer) {
  const auto entry = shadows_.find(&buffer);
  return entry == shadows_.end() ? nullptr : &entry->second;
}

Shadow& Shadows::at(const Buffer& buffer) {
  return shadows_.try_emplace(&buffer, buffer, no_cause).first->second;
}

void Shadows::fill(const Buffer& buffer, std::uint32_t cause) {
  shadows_.erase(&buffer);
  if (cause != no_cause)
    shadows_.try_emplace(&buffer, buffer, cause);
}

void Shadows::copy(const Buffer& from, Box source, const Buffer& to, Box target) {
  Shadow* original = find(from);
  if (!original && !find(to))
    return;
  Shadow& copy = at(to);
  if (original && original->writer)
    copy.writer = original->writer;

  const unsigned width = to.format.width;
  for (std::size_t number = 0; number < volume(target.extent); ++number) {
    const Point offset = point_at(number, target.extent);
    std::size_t from_cell = 0, to_cell = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const auto scaled = std::uint64_t{offset[axis]} * source.extent[axis] / target.extent[axis];
      from_cell = from_cell * from.extent[axis] + source.origin[axis] + scaled;
      to_cell = to_cell * to.extent[axis] + target.origin[axis] + offset[axis];
    }
    for (unsigned part = 0; part < width; ++part)
      copy.set(to_cell * width + part,
               original ? original->taint(from_cell * width + part) : Taint{});
  }
  tidy(to);
}

void Shadows::tidy(const Buffer& buffer) {
  if (const Shadow* shadow = find(buffer); shadow && shadow->undefined() == 0)
    shadows_.erase(&buffer);
}

} // namespace brooksim
