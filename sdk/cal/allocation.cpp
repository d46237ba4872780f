#include "sdk/cal/allocation.h"

#include "sdk/cal/error.h"

#include <algorithm>

namespace brooksim::cal {
namespace {

using il::View;

Surface surface_for(const Allocation::Description& description) {
  const auto [width, height, depth] = description.shape.extent();
  const bool is_padded = description.place != Allocation::Place::Pinned;
  return {width, height,
          static_cast<std::uint32_t>(is_padded ? round_up(width, limits::pitch_alignment) : width)};
}

/// Copies `rows` rows, each as long as the shorter of its two versions.
void copy_rows(std::span<const std::byte> from, std::span<std::byte> to, std::size_t rows) {
  const std::size_t from_step = from.size() / rows, to_step = to.size() / rows;
  for (std::size_t row = 0; row < rows; ++row)
    std::copy_n(&from[row * from_step], std::min(from_step, to_step), &to[row * to_step]);
}

} // namespace

Allocation::Allocation(Device& device, Description description)
    : device_(device), description_(std::move(description)), surface_(surface_for(description_)) {
  if (description_.place == Place::Pinned) {
    bytes_are_current_ = true;
    is_blank_ = false;
  }
  if (description_.place != Place::Local)
    return;

  const Numeric format = description_.format.storage;
  const bool is_linear = description_.is_linear && size_of(format) == global_cell_size;
  const Texture texture = (is_linear ? Texture::global_buffer : Texture::tiled)(
      format, surface_, description_.shape.count());
  Resource* texels =
      device.allocate(description_.card, texture, label_for(format, description_.shape));
  if (texels == nullptr) {
    const Card& card = device.card(description_.card);
    fail(CAL_RESULT_ERROR, "the resource needs {} bytes, and only {} of the card's {} are free",
         texture.size_in_bytes(), card.capacity() - card.bytes_in_use(), card.capacity());
  }
  copy_for(View::Texels) = {texels, true};
}

Allocation::~Allocation() {
  for (const Copy& copy : copies_) {
    if (copy.resource != nullptr) {
      device_.release(*copy.resource);
      device_.destroy(*copy.resource);
    }
  }
}

std::byte* Allocation::map() {
  is_mapped_ = true;
  // A program maps a new resource in order to fill it.
  return update_bytes(is_blank_ ? Reader::Driver : Reader::Program).data();
}

void Allocation::unmap() {
  is_mapped_ = is_blank_ = false;
  bytes_are_current_ = true;
  for (Copy& copy : copies_)
    copy.is_current = false;
  if (has_address())
    resource(View::Texels);
}

const Resource& Allocation::resource(View view) {
  Copy& copy = copy_for(view);
  if (copy.resource == nullptr) {
    const Numeric format = view == View::Texels
                               ? description_.format.storage
                               : Numeric{Scalar::UInt, view == View::Cells ? 4U : 1U};
    const auto length =
        static_cast<std::uint32_t>(round_up(size_in_bytes(), size_of(format)) / size_of(format));
    copy.resource = &device_.allocate_remote(
        format, label_for(format, view == View::Texels ? description_.shape : Shape{length}));
    // Padding that stayed unwritten would be reported when the program maps the resource.
    copy.is_current =
        is_blank_ && !has_address() && (view == View::Texels || is_packed(View::Texels));
  }
  if (!copy.is_current || description_.place == Place::Pinned)
    upload(view);
  return *copy.resource;
}

void Allocation::written(View view) {
  for (Copy& copy : copies_)
    copy.is_current = &copy == &copy_for(view);
  bytes_are_current_ = is_blank_ = false;
  if (description_.place == Place::Pinned)
    update_bytes(Reader::Program);
  else if (has_address())
    resource(View::Texels);
}

ResourceLabel Allocation::label_for(Numeric format, const Shape& shape) const {
  return {"resource", description_.name, "", to_string(format), shape};
}

/// Under `--vram`, video memory is filled from the texture, which must therefore stay current.
bool Allocation::has_address() const {
  const Resource* texels = copies_[core::index(View::Texels)].resource;
  return texels != nullptr && texels->reservation.address;
}

std::size_t Allocation::size_in_bytes() const {
  return size_of(description_.format.storage) * surface_.pitch * surface_.height;
}

/// Whether the view's buffer is laid out just as the mapped bytes are.
bool Allocation::is_packed(View view) const {
  const Resource* made = copies_[core::index(view)].resource;
  return view == View::Texels ? surface_.width == surface_.pitch
                              : made->buffer->size_in_bytes() == size_in_bytes();
}

std::span<std::byte> Allocation::bytes() {
  if (description_.place == Place::Pinned)
    return {description_.memory, size_in_bytes()};
  own_bytes_.resize(size_in_bytes());
  return own_bytes_;
}

std::span<std::byte> Allocation::update_bytes(Reader reader) {
  for (const View view : {View::Texels, View::Cells, View::Words})
    if (!bytes_are_current_ && copy_for(view).is_current)
      download(view, reader);
  return bytes();
}

void Allocation::download(View view, Reader reader) {
  const Resource& from = *copy_for(view).resource;
  std::vector<std::byte> unpadded(is_packed(view) ? 0 : from.buffer->size_in_bytes());
  const std::span<std::byte> to = is_packed(view) ? bytes() : unpadded;
  if (reader == Reader::Program)
    device_.download(from, to.data(), size_of(from.buffer->format), {});
  else
    device_.engine().download(*from.buffer, to);
  if (!is_packed(view))
    copy_rows(unpadded, bytes(), from.buffer->extent[1]);
  bytes_are_current_ = true;
}

void Allocation::upload(View view) {
  const Resource& to = *copy_for(view).resource;
  std::span<const std::byte> from = update_bytes(Reader::Driver);
  std::vector<std::byte> unpadded;
  if (!is_packed(view)) {
    unpadded.resize(to.buffer->size_in_bytes());
    copy_rows(from, unpadded, to.buffer->extent[1]);
    from = unpadded;
  }
  device_.upload(from.data(), size_of(to.buffer->format), to, {});
  copy_for(view).is_current = true;
}

std::uint32_t word_at(std::span<const std::byte> bytes, std::size_t word) {
  std::uint32_t bits = 0;
  if (sizeof bits * (word + 1) <= bytes.size())
    std::memcpy(&bits, &bytes[sizeof bits * word], sizeof bits);
  return bits;
}

} // namespace brooksim::cal
