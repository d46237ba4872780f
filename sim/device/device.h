// The simulated hardware: one or more cards, and the engine that computes for them.
//
// A runtime allocates resources here, moves data and launches core trees. The device has the engine
// do each of these, and tells the observers. It knows no source language.
#pragma once

#include "sim/device/card.h"
#include "sim/device/observer.h"

#include <deque>
#include <filesystem>
#include <map>
#include <mutex>

namespace brooksim {

struct CardOptions {
  unsigned count = 1;
  /// `--vram`: the file that keeps the first card's memory from one run to the next.
  std::filesystem::path vram_file;
  /// `--vram-size`: bytes of video memory on each card; 0 for no limit.
  std::uint64_t vram_size = 0;
  /// `--vram-place`: the addresses of the first allocations, in order.
  std::vector<std::uint64_t> vram_places;
};

class Device {
public:
  /// The engine outlives the device. Throws Error if the `--vram` file is damaged.
  explicit Device(Engine& engine, const CardOptions& options = {});

  /// A runtime holds this while it calls anything below. It is recursive, since a destructor may
  /// free a resource while the runtime is at work.
  std::recursive_mutex& mutex() { return mutex_; }

  /// For compiling, and for work on buffers that no program can see.
  Engine& engine() { return engine_; }
  unsigned card_count() const { return cards_.size(); }
  Card& card(unsigned number) { return cards_[number]; }

  /// Observers are added before the first allocation, and outlive the device.
  void add_observer(Observer& observer) { observers_.push_back(&observer); }

  /// Null if the card is full. The buffer has the shape of the label.
  Resource* allocate(unsigned card, const Texture& texture, ResourceLabel label);
  /// One that takes none of a card's memory.
  Resource& allocate_remote(Numeric format, ResourceLabel label);
  /// The program is done with the resource. It keeps its memory until recycle() or destroy().
  void release(const Resource& resource);
  /// Hands a released resource, with all that it holds, to a new owner of the same shape.
  void recycle(Resource& resource, ResourceLabel label);
  void destroy(Resource& resource);

  /// As if the resource had been copied from a temporary that nothing has written. Without
  /// `--vram` that holds zeros, and it is up to the caller that the resource does too.
  void fill_from(const Reservation& temporary, const Resource& resource);

  /// The host's elements are `stride` bytes apart.
  void upload(const std::byte* from, std::size_t stride, const Resource& to, Location site);
  void download(const Resource& from, std::byte* to, std::size_t stride, Location site);
  /// See Engine::copy.
  void copy(const Resource& from, Box source, const Resource& to, Box target, Location site);

  /// Starts what is one call to the program, and may be several launches here. Returns its number,
  /// from 1.
  std::uint64_t begin_call() { return ++calls_; }
  /// `kernel` is what the executable was compiled from.
  void launch(const core::Kernel& kernel, const Launch& launch, std::span<const Backing> backings);
  void reduce(const core::Kernel& kernel, const Reduction& reduction, const ResourceLabel& input,
              const ResourceLabel& output, std::span<const Backing> gathers = {});
  void skip(const SkipEvent& event) const { notify(&Observer::skipped, event); }

  /// Call when the program ends, however it ends; resources may still be alive. It takes the mutex
  /// itself. Writes the `--vram` file, and throws Error if it cannot.
  void finish();

private:
  template <class Method, class... Arguments>
  void notify(Method method, const Arguments&... arguments) const {
    for (Observer* observer : observers_)
      (observer->*method)(arguments...);
  }

  Resource& add(Numeric format, ResourceLabel label, unsigned card, const Reservation& reservation);
  void inherit(const Reservation& memory, const Resource& resource, bool from_temporary);
  void bequeath(const Resource& resource);

  Engine& engine_;
  std::recursive_mutex mutex_;
  std::filesystem::path vram_file_; ///< Absolute, since the program may change its folder.
  std::deque<Card> cards_;
  std::map<std::uint64_t, Resource> resources_; ///< By number.
  std::vector<Observer*> observers_;
  std::uint64_t resources_made_ = 0, calls_ = 0;
};

} // namespace brooksim
