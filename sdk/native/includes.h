// Makes the #include lines of an old project work, without touching its files.
//
// Such a line may name a header that brcc is yet to generate, in a folder that does not exist. If
// it was written on Windows it may have backslashes, or letters in the wrong case. For each we make
// a stand-in with exactly that name, in a folder that the compiler is told to search.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace brooksim {

/// From a file's name to its text.
using Files = std::map<std::string, std::string>;

struct GeneratedHeader {
  std::string name;  ///< "kernels.h"
  std::string guard; ///< The macro that guards it, as it did the one that AMD's brcc wrote.
  std::string text;
};

struct IncludeSearch {
  std::filesystem::path sdk_folder; ///< It has `brook/`; anything else in it is not for us.
  std::vector<std::filesystem::path> folders; ///< Those of `-I`.
  std::vector<std::filesystem::path> source_folders;
  std::vector<GeneratedHeader> generated;
  /// Whether the compiler has this header in folders of its own. Asking is slow.
  std::function<bool(const std::string&)> compiler_finds;
};

struct IncludeScan {
  /// The headers that were reached, on any branch of any #if.
  std::vector<std::filesystem::path> headers;
  Files quoted, angled; ///< Stand-ins for `"name"` and `<name>`.
  /// To be read before the source. It outdoes generated headers that an earlier build left behind.
  std::string preface;
  bool has_void_main = false;
};

/// Follows the #include lines of `text`, which is compiled as if it lay in `folder`.
IncludeScan scan_includes(std::string_view text, const std::filesystem::path& folder,
                          const IncludeSearch& search);

} // namespace brooksim
