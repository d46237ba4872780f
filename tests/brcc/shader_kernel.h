// A Brook+ kernel run from the IL that AMD's compiler made of it, bound as AMD's runtime would.
#pragma once

#include "sim/lower/brook/bindings.h"
#include "sim/lower/il/lower.h"
#include "tests/brcc/card_stream.h"

#include <deque>

namespace brooksim::amd {

/// What a parameter is given: a stream, or the cells of a constant or of a constant array.
using ShaderArgument = std::variant<const CardStream*, std::vector<Cell>>;

struct ShaderCall {
  std::vector<ShaderArgument> arguments;
  /// In the first output. Where that is folded, or the kernel has groups, only its volume counts.
  Box domain;
  Extent factor{1, 1, 1}; ///< For one pass of a reduction.
};

/// The parameter whose stream gives a launch its shape.
std::size_t first_output(const typed::Kernel& kernel);

class ShaderKernel {
public:
  /// `passes` is the IL of the technique. Throws Error if our front end refuses it.
  ShaderKernel(Engine& engine, const typed::Kernel& source, const Profile& profile,
               const Technique& technique, const std::vector<std::string>& passes);

  /// brcc numbers its constant buffers by addresses in its heap, so now and then they are out of
  /// order, and a card would read the wrong ones. We tell them apart by their sizes.
  bool has_shuffled_buffers() const { return has_shuffled_buffers_; }

  void launch(const ShaderCall& call) const;

private:
  struct Pass {
    il::Shader shader;
    std::map<Binding, BoundStream> streams;
    std::map<unsigned, std::size_t> constant_buffers; ///< For each `cbN`, the N that was meant.
    il::LoweredShader lowered;
    std::unique_ptr<Executable> executable;
  };

  void identify_constant_buffers(Pass& pass);
  PassArguments arguments_of(const ShaderCall& call) const;
  Launch geometry(const ShaderCall& call) const;

  Engine& engine_;
  const typed::Kernel& source_;
  Bindings bindings_;
  std::deque<Pass> passes_;
  bool has_shuffled_buffers_ = false;
};

} // namespace brooksim::amd
