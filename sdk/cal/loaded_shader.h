// A shader on the device: it turns bound resources and a domain into a launch.
#pragma once

#include "sdk/cal/allocation.h"
#include "session/session.h"

#include <deque>

namespace brooksim::cal {

using BoundAllocations = std::map<Binding, Allocation*>;

/// The pixels of a pixel shader, or the groups of a compute shader.
struct Grid {
  Box pixels;
  Extent groups{1, 1, 1};
};

class LoadedShader {
public:
  /// The shader has no errors. Both it and this must last as long as the session's tools.
  LoadedShader(const il::Shader& shader, Session& session);

  const il::Shader& shader() const { return shader_; }
  std::span<const Binding> names() const { return names_; }

  /// Throws CallError if what is bound, or the grid, does not do.
  void run(const BoundAllocations& bound, const Grid& grid);

private:
  struct Compiled {
    il::RunState state;
    il::LoweredShader lowered;
    std::unique_ptr<Executable> executable;
  };

  void check(const BoundAllocations& bound, const Grid& grid) const;
  const Compiled& compile(const BoundAllocations& bound);

  const il::Shader& shader_;
  Session& session_;
  std::vector<Binding> names_;
  std::deque<Compiled> variants_;
};

} // namespace brooksim::cal
