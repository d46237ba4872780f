// Control flow for a wavefront: which statement comes next, and which lanes run it.
//
// A cursor is a stack of the blocks that are open, each with the lanes that are still inside it.
// The stack is explicit so that a wavefront can stop at a barrier and go on later.
#pragma once

#include "interp/kernel/probe.h"

#include <algorithm>
#include <ranges>

namespace brooksim {

class Cursor {
public:
  /// The lanes run `block` next, and then go on from where they are.
  void enter(const core::Block& block, Mask lanes) { frames_.push_back({&block, lanes}); }

  void enter(const core::Region& region, const Location& location, Mask lanes) {
    frames_.push_back({&region.body, lanes, &region, {location}});
  }

  /// Takes the lanes out of every open block, up to and including the labelled region.
  void leave(core::Label label, Mask lanes) {
    for (Frame& frame : std::views::reverse(frames_)) {
      frame.lanes &= ~lanes;
      if (frame.region && frame.region->label == label)
        return;
    }
  }

  /// Moves to the next statement that some lane runs. Null when every lane has ended.
  const core::Stmt* advance() {
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.lanes != 0 && frame.next < frame.block->size())
        return &(*frame.block)[frame.next++];
      if (frame.lanes != 0 && frame.region && frame.region->repeats) {
        frame.next = 0;
        ++frame.loop.iterations;
      } else {
        frames_.pop_back();
      }
    }
    return nullptr;
  }

  /// The lanes that run the statement which advance() returned.
  Mask lanes() const { return frames_.back().lanes; }

  OpenLoop busiest_loop() const {
    return std::ranges::max(frames_, {}, [](const Frame& frame) { return frame.loop.iterations; })
        .loop;
  }

private:
  struct Frame {
    const core::Block* block;
    Mask lanes;
    const core::Region* region = nullptr; ///< If the block is the body of one.
    OpenLoop loop;                        ///< If that region repeats.
    std::size_t next = 0;
  };

  std::vector<Frame> frames_;
};

} // namespace brooksim
