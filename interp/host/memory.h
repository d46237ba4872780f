// The host program's memory, in which every access is checked.
//
// Each variable whose address is taken, and each allocation, is a block with a number of its own. A
// pointer is 64 plain bits, the block's number above an offset, so it survives memcpy, unions and
// casts to `size_t`, and memory needs no shadow: an array costs its own bytes. Numbers are not
// reused for a billion allocations, so a dangling pointer stays dangling. The table of blocks is
// indexed by the low bits of the number, and one range check tests both the number and the bounds.
#pragma once

#include "base/diagnostic.h"
#include "grammar/brook/host/tree.h"

#include <cstring>

namespace brooksim::host {

/// Stops the program. The call stack is added where it is caught.
struct Fault {
  Diagnostic diagnostic;
};

[[noreturn]] void fault(const Location& at, std::string message, std::string hint = {});

/// From Function on, the program can neither read nor write the block.
enum class BlockKind : std::uint8_t {
  Local,
  Static,
  Heap,
  Literal,
  Arguments,
  Function,
  File,
  Stream
};

/// Blocks that exist at one time. It stops a leak before the table takes all the machine's memory.
constexpr std::size_t max_blocks = 7'000'000;

/// Where a block came from, for reports. The text and the place outlive the memory.
struct Origin {
  BlockKind kind = BlockKind::Static;
  const char* name = "";
  const Location* place = nullptr;
};

enum class Access { Read, Write };

class Memory {
public:
  Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// A block of zeros; the null pointer if there is no room.
  Word allocate(std::uint64_t size, const Origin& origin);
  /// A block over bytes that the caller owns until it releases the block.
  Word adopt(std::byte* bytes, std::uint64_t size, const Origin& origin);
  /// A block that cannot be written, with a copy of `bytes`.
  Word constant(std::string_view bytes, const Origin& origin);
  /// Ends a live block, and returns its size. `start` is what created it returned.
  std::uint64_t release(Word start, const Location* at = nullptr);

  /// C's free and realloc. The second always gives the block a new number.
  void free(Word pointer, const Location& at);
  Word reallocate(Word pointer, std::uint64_t size, const Location& at);

  /// The `size` bytes at `base + displacement`, which must lie in the block that `base` points
  /// into.
  template <Access access>
  std::byte* bytes(Word base, Word displacement, std::uint64_t size, const Location& at) const {
    const MemoryBlock& block = block_of(base);
    const Word address = base + displacement, offset = address - block.start;
    const Word limit = access == Access::Read ? block.readable : block.writable;
    if (offset >= limit || limit - offset < size) [[unlikely]]
      fail_access(access, base, address, size, at);
    return block.data + offset;
  }

  /// What a stream variable holds (see Streams).
  Word& ticket(Word pointer, const Location& at) const;

  /// Whether there is a byte to read at `pointer`.
  bool holds(Word pointer) const {
    return pointer - block_of(pointer).start < block_of(pointer).readable;
  }

  /// For the library. With a size of 0, any pointer will do. `user` names who asks, for the report.
  std::byte* range(Access access, Word pointer, std::uint64_t size, const Location& at,
                   std::string_view user = {}) const;
  /// Up to the final zero, which follows the result in memory unless `limit` was reached first.
  std::string_view string(Word pointer, const Location& at, std::string_view user,
                          std::uint64_t limit = UINT64_MAX) const;
  /// From `pointer`, which must be readable, to the end of its block.
  std::string_view rest(Word pointer, const Location& at, std::string_view user) const;

  void copy(Word to, Word from, std::uint64_t size, const Location& at) const {
    const std::byte* source = range(Access::Read, from, size, at);
    std::memmove(range(Access::Write, to, size, at), source, size);
  }

  /// `pointer + bytes`, which must not stray so far as to take another block's number.
  Word advance(Word pointer, Word bytes, const Location& at) const {
    if ((pointer + bytes) >> offset_bits != pointer >> offset_bits) [[unlikely]]
      fail_advance(pointer, bytes, at);
    return pointer + bytes;
  }

  /// `to - from`, in bytes. Both must point into one block.
  Word distance(Word from, Word to, const Location& at) const;

  /// Stops the program with `action`, followed by what the pointer points to.
  [[noreturn]] void fail(std::string_view action, Word pointer, const Location& at) const;

private:
  static constexpr unsigned offset_bits = 34;

  enum class State : std::uint8_t {
    Vacant, ///< Never used, or ended and ready to be used again.
    Live,
    Freed, ///< Ended, but kept for the report.
  };

  struct MemoryBlock {
    Word start = 0;
    std::uint64_t readable = 0, writable = 0; ///< Both 0 once the block has ended.
    std::byte* data = nullptr;
    const char* name = "";
    const Location *place = nullptr, *ended = nullptr;
    std::uint64_t size : 40 = 0;
    BlockKind kind = BlockKind::Static;
    State state = State::Vacant;
    bool owns_data = false;
  };

  const MemoryBlock& block_of(Word pointer) const {
    return blocks_[(pointer >> offset_bits) & mask_];
  }
  MemoryBlock& block_of(Word pointer) { return blocks_[(pointer >> offset_bits) & mask_]; }
  /// Null if the table no longer has it, or never did.
  const MemoryBlock* find(Word pointer) const;
  MemoryBlock& heap_block(Word pointer, std::string_view user, const Location& at);
  void grow();

  static std::string describe(const MemoryBlock& block);
  [[noreturn]] static void fail_about(const MemoryBlock& block, std::string message,
                                      const Location& at);
  [[noreturn]] void fail_access(Access access, Word base, Word address, std::uint64_t size,
                                const Location& at, std::string_view user) const;
  /// Its arguments fit in registers, which keeps the steps that call it short.
  [[noreturn]] void fail_access(Access access, Word base, Word address, std::uint64_t size,
                                const Location& at) const;
  [[noreturn]] void fail_advance(Word pointer, Word bytes, const Location& at) const;

  std::vector<MemoryBlock> blocks_; ///< A power of two of them, never all taken.
  Word mask_;
  std::size_t taken_ = 0;
  Word last_number_ = 0;
  std::deque<Word> freed_; ///< The Freed blocks, oldest first.
};

} // namespace brooksim::host
