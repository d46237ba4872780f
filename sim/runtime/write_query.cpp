#include "sim/runtime/write_query.h"

#include <algorithm>

namespace brooksim {
namespace {

std::uint64_t& count_of_query(RuntimeState& runtime, std::size_t query, Location site) {
  if (query >= runtime.query_counts.size())
    throw Error(site, "this write_query was never created", "assign it write_query::create()");
  return runtime.query_counts[query];
}

std::uint64_t instances_within(const Box& box, const Extent& extent) {
  std::uint64_t count = 1;
  for (unsigned axis = 0; axis < 3; ++axis)
    count *= std::min(box.extent[axis], extent[axis] - std::min(box.origin[axis], extent[axis]));
  return count;
}

} // namespace

WriteCounter::WriteCounter(const Invocation& invocation, const Extent& output)
    : runtime_(invocation.runtime), output_(output) {
  if (!invocation.marks_writes())
    return;
  marks_ = runtime_.scratch.take({Scalar::UChar}, output).get();
  runtime_.device.engine().upload(std::vector<std::byte>(volume(output)), *marks_);
  runtime_.workspace.bookkeeping.push_back(marks_);
}

void WriteCounter::add_to_queries() const {
  if (runtime_.open_queries.empty())
    return;
  std::uint64_t writes = 0;
  if (marks_) {
    std::vector<std::byte> marks(volume(output_));
    runtime_.device.engine().download(*marks_, marks);
    writes = std::ranges::count(marks, std::byte{1});
  } else {
    for (const Box& domain : runtime_.workspace.domains)
      writes += instances_within(domain, output_);
  }
  for (const std::size_t query : runtime_.open_queries)
    runtime_.query_counts[query] += writes;
}

std::size_t Runtime::create_query() {
  const std::scoped_lock lock(state_->device.mutex());
  state_->query_counts.push_back(0);
  return state_->query_counts.size() - 1;
}

void Runtime::begin_query(std::size_t query, Location site) {
  const std::scoped_lock lock(state_->device.mutex());
  count_of_query(*state_, query, site) = 0;
  state_->open_queries.insert(query);
}

void Runtime::end_query(std::size_t query, Location site) {
  const std::scoped_lock lock(state_->device.mutex());
  if (state_->open_queries.erase(query) == 0)
    throw Error(site, "this write query ends, but has not begun");
}

std::uint64_t Runtime::query_count(std::size_t query, Location site) const {
  const std::scoped_lock lock(state_->device.mutex());
  return count_of_query(*state_, query, site);
}

} // namespace brooksim
