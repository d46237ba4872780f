// Each order is that of the descriptor which AMD's brcc 1.4.1 writes for the kernel.

#include "sim/lower/brook/bindings.h"
#include "tests/support/catch.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

/// "i0=a o0=b | c shape(a)": the streams, then the slots of the last constant buffer.
std::string bindings_of(const std::string& head, const Technique& technique) {
  const Module module = compile_module({"k.br", head + " {}"}, {});
  const typed::Kernel& kernel = *module.kernels.at(0);
  const Bindings bindings = bind_shader(kernel, {}, technique);
  std::string text;
  for (const BoundStream& stream : bindings.streams)
    text +=
        fmt::format("{}={} ", to_string(stream.binding), kernel.parameters[stream.parameter]->name);
  text += '|';
  for (const auto& [contents, parameter, leaf] : bindings.constants) {
    constexpr std::array forms{" {}", " shape({})", " buffer({})", " pitch({})", " factor({})"};
    text += fmt::format(fmt::runtime(forms.at(static_cast<std::size_t>(contents))),
                        parameter ? kernel.parameters[*parameter]->name : "");
  }
  return text;
}

TEST_CASE("a constant array has a buffer, and no texture") {
  const std::string head =
      "kernel void k(float c, float a<>, float t[4], float b[][], out float2 d<>)";
  CHECK(bindings_of(head, {false, {2}}) == "i0=a i1=b o0=d | c");
  CHECK(bindings_of(head, {true, {2}}) == "i0=a i1=b o0=d | c shape(b) buffer(b) shape() buffer()");
}

TEST_CASE("a kernel that scatters needs the shapes of its inputs too") {
  const std::string head = "kernel void k(float a<>, float c, float g[], out float4 o[][])";
  CHECK(bindings_of(head, {}) == "i0=a i1=g g[]=o | c pitch(o)");
  CHECK(bindings_of(head, {true}) ==
        "i0=a i1=g g[]=o | shape(a) buffer(a) c shape(g) buffer(g) pitch(o) shape() buffer()");
}

TEST_CASE("a reduction's factor stands where its input does") {
  const std::string head = "reduce void k(float a<>, float c, reduce float t<>)";
  CHECK(bindings_of(head, {}) == "i0=a o0=t | factor(a) c");
  CHECK(bindings_of(head, {true}) == "i0=a o0=t | factor(a) shape(a) buffer(a) c shape() buffer()");
}

} // namespace
} // namespace brooksim
