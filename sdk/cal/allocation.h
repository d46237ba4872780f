// The memory behind a CALresource.
//
// A program sees the same bytes in several ways: mapped, with padded rows; as a texture; as the
// cells of `g[]`; as the words of a UAV. An engine's buffer has one format and no padding, so each
// view is a buffer of its own. Whichever was written last is current, and the others are brought up
// to date, by way of the mapped bytes, when they are next used.
#pragma once

#include "sim/device/device.h"
#include "sim/lower/il/lower.h"

namespace brooksim::cal {

class Allocation {
public:
  enum class Place {
    Local,  ///< On the card.
    Remote, ///< In the host's memory, and the driver's to manage.
    Pinned, ///< The program's own, which it may read and write at any time.
  };

  struct Description {
    std::string name;
    TexelFormat format;
    Shape shape; ///< Of rank 1 or 2.
    Place place = Place::Local;
    unsigned card = 0;
    bool is_linear = false;      ///< It is not tiled, which only `--vram` can show.
    std::byte* memory = nullptr; ///< If it is Pinned.
  };

  /// Throws CallError if the card is full.
  Allocation(Device& device, Description description);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  const Description& description() const { return description_; }
  const Surface& surface() const { return surface_; }
  bool is_mapped() const { return is_mapped_; }

  /// For the program to read and write until unmap().
  std::byte* map();
  void unmap();

  /// The bytes as map() would show them, for the driver's own eyes.
  std::span<const std::byte> peek() { return update_bytes(Reader::Driver); }

  /// The view, up to date. Call written() once something has stored to it.
  const Resource& resource(il::View view);
  void written(il::View view);

private:
  /// The sanitizer objects if unwritten elements reach the program.
  enum class Reader { Program, Driver };

  struct Copy {
    Resource* resource = nullptr;
    bool is_current = false;
  };

  Copy& copy_for(il::View view) { return copies_[core::index(view)]; }
  ResourceLabel label_for(Numeric format, const Shape& shape) const;
  bool has_address() const;
  std::size_t size_in_bytes() const;
  bool is_packed(il::View view) const;
  std::span<std::byte> bytes();
  std::span<std::byte> update_bytes(Reader reader);
  void download(il::View view, Reader reader);
  void upload(il::View view);

  Device& device_;
  const Description description_;
  const Surface surface_;
  std::vector<std::byte> own_bytes_; ///< Empty until they are needed, and if it is Pinned.
  std::array<Copy, 3> copies_;       ///< By view.
  bool bytes_are_current_ = false;
  bool is_blank_ = true; ///< Nothing has written it.
  bool is_mapped_ = false;
};

/// A word of a constant buffer; zero past its end.
std::uint32_t word_at(std::span<const std::byte> bytes, std::size_t word);

} // namespace brooksim::cal
