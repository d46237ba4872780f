#include "sim/runtime/legacy.h"

#include "base/match.h"
#include "sim/runtime/host_value.h"
#include "sim/runtime/storage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <numeric>

namespace brooksim {
namespace {

/// Calls `visit(type, offset)` for each scalar of an element.
template <class Visit>
void for_each_scalar(const Element& element, const Visit& visit) {
  for (const auto& [leaf, offset] : element.parts)
    for (unsigned component = 0; component < leaf.type.width; ++component)
      visit(leaf.type, offset + component * size_of(leaf.type.scalar));
}

const StreamInfo& require_valid(const Stream& stream, Location site) {
  if (!stream.valid())
    throw Error(site, "this operation is given an invalid stream");
  return stream.info();
}

/// The elements of a stream, on the host.
struct Contents {
  /// Zeros, for a stream that is within the card's limits.
  explicit Contents(const StreamInfo& info) : info(info), bytes(count() * info.element.size) {}

  Contents(const Stream& stream, Location site) : info(require_valid(stream, site)) {
    stream.finish();
    const Storage& storage = *stream.state()->storage;
    if (!storage.is_allocated() && !storage.is_empty())
      throw Error(site, fmt::format("{} could not be allocated", describe(info)));
    bytes.resize(stream.size_in_bytes());
    if (!bytes.empty())
      stream.write(bytes.data(), site);
  }

  std::size_t count() const { return info.shape.count(); }
  std::byte* operator[](std::size_t index) { return bytes.data() + index * info.element.size; }

  const StreamInfo& info;
  std::vector<std::byte> bytes;
};

std::string format_number(double number) {
  if (std::isnan(number))
    return "NaN";
  if (std::isinf(number))
    return "inf";
  return fmt::format("{:.2f}", std::abs(number) < FLT_EPSILON ? 0.0 : number);
}

/// The running number in `array` that each element of `index` names. Indices round to nearest.
std::vector<std::size_t> resolve(const Stream& index, const StreamInfo& array,
                                 const StreamInfo& values, Location site) {
  Contents indices(index, site);
  if (!same_leaves(array.element, values.element))
    throw Error(site, fmt::format("{} and {} differ in type", describe(array), describe(values)));
  if (indices.info.shape != values.shape)
    throw Error(site, fmt::format("the indices in {} do not match {} one to one",
                                  describe(indices.info), describe(values)));
  const Numeric type = indices.info.element.parts.front().leaf.type;
  if (indices.info.element.parts.size() != 1 || type.width != array.shape.rank)
    throw Error(site, fmt::format("an index into {} has {} components, but {} holds the indices",
                                  describe(array), array.shape.rank, describe(indices.info)));

  std::vector<std::size_t> targets(indices.count());
  for (std::size_t i = 0; i < targets.size(); ++i)
    for (unsigned axis = type.width; axis-- > 0;) {
      const double number = number_at(type.scalar, indices[i] + axis * size_of(type.scalar));
      const double rounded = std::trunc(number + 0.5);
      if (std::isnan(rounded) || rounded < 0 || rounded >= array.shape.sizes[axis])
        throw Error(site, fmt::format("index {}, in element {} of {}, is outside {}", number, i,
                                      describe(indices.info), describe(array)));
      targets[i] = targets[i] * array.shape.sizes[axis] + static_cast<std::size_t>(rounded);
    }
  return targets;
}

/// Whether scattering by these indices, into so many elements, is the same as gathering by them.
bool is_own_inverse(std::span<const std::size_t> indices, std::size_t elements) {
  if (indices.size() != elements)
    return false;
  for (std::size_t i = 0; i < indices.size(); ++i)
    if (indices[indices[i]] != i)
      return false;
  return true;
}

/// One application of the operation: `accumulator` takes in `operand`.
struct Update {
  std::byte* accumulator;
  const std::byte* operand;
};

template <class T>
T combine(BuiltInOperation operation, T accumulator, T operand) {
  // Integers wrap.
  using Wide = std::conditional_t<std::is_integral_v<T>, std::uint32_t, T>;
  switch (operation) {
  case BuiltInOperation::Assign: return operand;
  case BuiltInOperation::Add: return static_cast<T>(Wide(accumulator) + Wide(operand));
  case BuiltInOperation::Multiply: return static_cast<T>(Wide(accumulator) * Wide(operand));
  case BuiltInOperation::Increment: return static_cast<T>(Wide(accumulator) + 1);
  case BuiltInOperation::Fetch: break;
  }
  return accumulator;
}

void apply(BuiltInOperation operation, const Element& element, const Update& update) {
  for_each_scalar(element, [&](Numeric type, std::size_t offset) {
    visit_scalar(type.scalar, update.accumulator + offset, [&](auto accumulator) {
      auto operand = accumulator;
      std::memcpy(&operand, update.operand + offset, sizeof operand);
      accumulator = combine(operation, accumulator, operand);
      std::memcpy(update.accumulator + offset, &accumulator, sizeof accumulator);
    });
  });
}

/// Runs the kernel once for each update, as the reduction of a stream of pairs to half its length.
void apply(Runtime& runtime, LoadedKernel& kernel, const StreamInfo& array,
           std::span<const Update> updates, Location site) {
  if (!kernel.source.is_reduction || kernel.parameters.size() != 2)
    throw Error(site, fmt::format("kernel '{}' is not a reduce kernel of two parameters",
                                  kernel.source.name));
  const std::size_t size = array.element.size;
  const auto count = static_cast<std::uint32_t>(updates.size());
  std::vector<std::byte> bytes(2 * size * count);
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&bytes[2 * i * size], updates[i].accumulator, size);
    std::memcpy(&bytes[(2 * i + 1) * size], updates[i].operand, size);
  }

  const Stream pairs = runtime.create({array.element, {2 * count}, array.card, "pairs"});
  const Stream results = runtime.create({array.element, {count}, array.card, "results"});
  std::array<Argument, 2> arguments{&results, &results};
  arguments[kernel.reduced] = &pairs;
  pairs.read(bytes.data(), site);
  runtime.call(kernel, {.arguments = arguments, .card = array.card, .site = site});
  Contents folded(results, site);
  for (std::size_t i = 0; i < count; ++i)
    std::memcpy(updates[i].accumulator, folded[i], size);
}

/// Combines each `values[i]` into `array[targets[i]]`, with the effect of doing so in order.
/// `prepare(i)` runs just before each.
template <class Prepare>
void combine_in_order(Runtime& runtime, StreamOperation operation, Contents& array,
                      Contents& values, std::span<const std::size_t> targets, Location site,
                      const Prepare& prepare) {
  // A kernel does many updates at once, up to the first that would touch an element twice.
  std::vector<Update> batch;
  std::vector<bool> in_batch(array.count());
  for (std::size_t first = 0; first < targets.size(); first += batch.size()) {
    batch.clear();
    for (std::size_t i = first;
         i < targets.size() && !in_batch[targets[i]] && batch.size() < limits::side / 2; ++i) {
      in_batch[targets[i]] = true;
      prepare(i);
      batch.push_back({array[targets[i]], values[i]});
    }
    match(
        operation, [&](LoadedKernel* kernel) { apply(runtime, *kernel, array.info, batch, site); },
        [&](BuiltInOperation built_in) {
          for (const Update& update : batch)
            apply(built_in, array.info.element, update);
        });
    for (const std::size_t target : targets.subspan(first, batch.size()))
      in_batch[target] = false;
  }
}

} // namespace

void fill_iterator(const Stream& stream, std::span<const float> first, std::span<const float> last,
                   Location site) {
  const StreamInfo& info = require_valid(stream, site);
  const Numeric type = info.element.parts.front().leaf.type;
  const Shape& shape = info.shape;
  if (info.element.parts.size() != 1 || type.scalar != Scalar::Float ||
      (shape.rank > 1 && type.width != shape.rank))
    throw Error(site, fmt::format("{} cannot be an iterator", describe(info)),
                "a 1D iterator is a float to float4, and a 2D one a float2");
  if (first.size() != type.width || last.size() != type.width)
    throw Error(site, fmt::format("both ends of the iterator {} must be a {}", describe(info),
                                  info.element.name));

  std::vector<float> values(stream.size_in_bytes() / sizeof(float));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t component = i % type.width, axis = shape.rank > 1 ? component : 0;
    std::size_t position = i / type.width;
    for (std::size_t faster = 0; faster < axis; ++faster)
      position /= shape.sizes[faster];
    const double span = double{last[component]} - first[component];
    values[i] = first[component] + span * (position % shape.sizes[axis]) / shape.sizes[axis];
  }
  stream.finish();
  if (!values.empty())
    stream.read(values.data(), site);
}

std::string format_stream(const Stream& stream, Location site) {
  Contents contents(stream, site);
  const Element& element = contents.info.element;
  const bool is_scalar = element.parts.size() == 1 && element.parts.front().leaf.type.width == 1;
  std::string text;
  for (std::size_t i = 0; i < contents.count(); ++i) {
    const char* separator = is_scalar ? "" : "{";
    for_each_scalar(element, [&](Numeric type, std::size_t offset) {
      text += std::exchange(separator, ", ");
      text += format_number(value_at(type, contents[i] + offset));
    });
    text += is_scalar ? ' ' : '}';
    if ((i + 1) % contents.info.shape.sizes[0] == 0)
      text += '\n';
  }
  return text;
}

std::array<float, 4> stream_size(const Stream& stream, Location site) {
  const Shape& shape = require_valid(stream, site).shape;
  std::array<float, 4> size{};
  std::copy_n(shape.sizes.begin(), shape.rank, size.begin());
  return size;
}

void gather_op(Runtime& runtime, const Stream& to, const Stream& index, const Stream& from,
               StreamOperation operation, Location site) {
  Contents array(from, site);
  const StreamInfo& result = require_valid(to, site);
  const std::vector<std::size_t> targets = resolve(index, array.info, result, site);
  Contents fetched(result);
  combine_in_order(runtime, operation, array, fetched, targets, site, [&](std::size_t i) {
    std::memcpy(fetched[i], array[targets[i]], result.element.size);
  });
  from.read(array[0], site);
  to.read(fetched[0], site);
}

void scatter_op(Runtime& runtime, const Stream& to, const Stream& index, const Stream& from,
                StreamOperation operation, Location site) {
  Contents array(to, site), values(from, site);
  LoadedKernel* const* kernel = std::get_if<LoadedKernel*>(&operation);
  if (kernel && (*kernel)->profile.sdk.scatter_kernel_gathers) {
    const std::vector<std::size_t> sources = resolve(index, values.info, array.info, site);
    std::vector<std::size_t> in_order(array.count());
    std::iota(in_order.begin(), in_order.end(), 0);
    Contents fetched(array.info);
    combine_in_order(runtime, operation, array, fetched, in_order, site, [&](std::size_t i) {
      std::memcpy(fetched[i], values[sources[i]], array.info.element.size);
    });
  } else {
    const std::vector<std::size_t> targets = resolve(index, array.info, values.info, site);
    if (kernel && !is_own_inverse(targets, array.count())) {
      RuntimeState& state = to.state()->storage->runtime;
      const std::scoped_lock lock(state.device.mutex());
      state.notify(&RuntimeObserver::differs, difference::scatter_kernel, site);
    }
    combine_in_order(runtime, operation, array, values, targets, site, [](std::size_t) {});
  }
  to.read(array[0], site);
}

} // namespace brooksim
