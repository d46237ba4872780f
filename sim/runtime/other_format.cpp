#include "sim/runtime/other_format.h"

#include "sim/runtime/host_value.h"
#include "sim/runtime/storage.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {
namespace {

Numeric only_leaf(const Element& element) { return element.parts.front().leaf.type; }

Scalar computed_scalar(const Element& element) {
  return std::get<Numeric>(computed_type(only_leaf(element))).scalar;
}

void warn_of_format(const Invocation& invocation, const LoadedKernel::Parameter& parameter,
                    const StreamInfo& stream) {
  const unsigned has = only_leaf(stream.element).width, wants = only_leaf(parameter.element).width;
  const bool is_read =
      parameter.source.role == typed::Role::Input || parameter.source.role == typed::Role::Gather;
  const char* effect = has == wants               ? "each value is converted"
                       : (has > wants) == is_read ? "only the leading components are used"
                                                  : "missing components are those of (0, 0, 0, 1)";
  invocation.runtime.report_once(
      "format of " + parameter.source.name,
      {Severity::Warning, invocation.place(),
       fmt::format("parameter '{}' of kernel '{}' takes {}, and is given {}: {}",
                   parameter.source.name, invocation.kernel.source.name, parameter.element.name,
                   describe(stream), effect),
       "give the stream and the parameter one type"});
}

void copy_converted(const Storage& from, const Storage& to, Location site) {
  const Numeric stored = only_leaf(from.info.element), wanted = only_leaf(to.info.element);
  std::vector<std::byte> source(from.buffer(0).size_in_bytes());
  std::vector<std::byte> target(to.buffer(0).size_in_bytes());
  download(from, source.data(), site);
  for (std::size_t i = 0; i < from.info.shape.count() * wanted.width; ++i) {
    const std::size_t element = i / wanted.width, component = i % wanted.width;
    double number = component == 3 ? 1 : 0;
    if (component < stored.width)
      number =
          value_at(stored, &source[(element * stored.width + component) * size_of(stored.scalar)]);
    if (wanted.is_fixed)
      number = scaled_to_fixed(number, fixed_one(wanted));
    std::byte* place = &target[i * size_of(wanted.scalar)];
    visit_scalar(wanted.scalar, place, [&]<class T>(T /*old*/) {
      const auto value = static_cast<T>(number);
      std::memcpy(place, &value, sizeof value);
    });
  }
  upload(target.data(), to, site);
}

} // namespace

bool may_stand_for(const Element& stream, const Element& parameter) {
  return stream.parts.size() == 1 && parameter.parts.size() == 1 &&
         computed_scalar(stream) == computed_scalar(parameter);
}

void adapt_other_formats(const Invocation& invocation, std::optional<Storage>& copy) {
  Workspace& workspace = invocation.runtime.workspace;
  workspace.variant.other_formats.clear();
  for (std::size_t index = 0; index < workspace.operands.size(); ++index) {
    const LoadedKernel::Parameter& parameter = invocation.kernel.parameters[index];
    const Storage* storage = workspace.operands[index].storage;
    if (!storage || same_leaves(storage->info.element, parameter.element))
      continue;
    warn_of_format(invocation, parameter, storage->info);
    if (!invocation.kernel.source.is_reduction || parameter.source.role != typed::Role::Input) {
      workspace.variant.other_formats.emplace_back(index, only_leaf(storage->info.element));
      continue;
    }
    StreamInfo converted = storage->info;
    converted.element = parameter.element;
    workspace.operands[index].storage = &copy.emplace(invocation.runtime, std::move(converted));
    if (!allocate(*copy, invocation.call.site))
      throw Error(invocation.place(), "there is no room to convert " + describe(storage->info));
    copy_converted(*storage, *copy, invocation.call.site);
    copy->written = true;
  }
}

} // namespace brooksim
