#include "tools/explain/explain.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace brooksim::explain {
namespace {

using Json = nlohmann::ordered_json;

Json start_event(std::string_view event) {
  return {{"format", "brooksim-explain"}, {"version", 1}, {"event", event}};
}

std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

void add_site(Json& json, const Location& site) {
  json["file"] = site.file != nullptr ? Json(site.file->path) : Json();
  json["line"] = site.file != nullptr ? Json(site.line) : Json();
}

Json json_of(const Shape& shape) {
  return std::vector(shape.sizes.begin(), shape.sizes.begin() + shape.rank);
}

/// JSON has no infinity and no NaN, so those are strings.
Json json_of(double value, Scalar scalar) {
  if (is_integer(scalar))
    return static_cast<std::int64_t>(value);
  return std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value));
}

Json json_of(const CardPass& pass) {
  Json domain = Json::array(), buffers = Json::array(), constants = Json::array();
  for (const Rectangle& part : pass.domain)
    domain.push_back(
        {{"x", part.x}, {"y", part.y}, {"width", part.width}, {"height", part.height}});
  for (const PassBuffer& buffer : pass.buffers)
    buffers.push_back({{"role", role_of(buffer)},
                       {"binding", to_string(buffer.binding)},
                       {"parameter", buffer.parameter},
                       {"stream", buffer.stream.empty() ? Json() : Json(buffer.stream)},
                       {"type", to_string(buffer.format)},
                       {"shape", json_of(buffer.shape)},
                       {"width", buffer.surface.width},
                       {"height", buffer.surface.height},
                       {"pitch", buffer.surface.pitch},
                       {"remarks", buffer.remarks}});
  for (const Slot& slot : pass.constants) {
    Json values = Json::array();
    for (const double value : slot.values)
      values.push_back(json_of(value, slot.scalar));
    constants.push_back({{"slot", fmt::format("cb{}[{}]", slot.buffer, slot.index)},
                         {"values", values},
                         {"meaning", slot.meaning}});
  }
  return {{"pass", pass.number},   {"domain", domain},
          {"groups", pass.groups}, {"block", pass.block ? json_of(*pass.block) : Json()},
          {"buffers", buffers},    {"constants", constants}};
}

} // namespace

std::string to_json(const CardCall& call) {
  Json json = start_event(call.is_reduction ? "reduction" : "launch");
  json["call"] = call.number;
  json["kernel"] = call.kernel;
  add_site(json, call.site);
  json["address_translation"] = call.translated;
  json["group_size"] = call.group_size;
  json["pass_count"] = call.pass_count;
  for (const CardPass& pass : call.passes)
    json["passes"].push_back(json_of(pass));
  return line_of(json);
}

std::string to_json(const AllocationEvent& event) {
  Json json = start_event("allocation");
  const ResourceLabel& label = event.resource.label;
  json["stream"] = label.name;
  json["field"] = label.field;
  json["shape"] = json_of(label.shape);
  json["scatter_temporary"] = event.from_temporary;
  json["address"] = event.address ? Json(*event.address) : Json();
  json["holds"] = what_it_holds(event);
  return line_of(json);
}

std::string to_json(const RefusalEvent& event) {
  Json json = start_event("error");
  add_site(json, event.diagnostic.location);
  json["code"] = name(event.code);
  json["message"] = event.diagnostic.message;
  return line_of(json);
}

} // namespace brooksim::explain
