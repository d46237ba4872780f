// The files of one module: finds what an #include names, reads it and scans it.
#pragma once

#include "grammar/brook/module.h"
#include "grammar/brook/preprocess/token.h"

#include <map>
#include <set>

namespace brooksim {

/// The tokens of one reading of a file, as indices of `Sources::tokens()`.
struct Reading {
  std::size_t first = 0, last = 0;
};

class Sources {
public:
  /// Files and missing headers are added to `module`, whose first file is the `.br` file.
  Sources(Module& module, const FrontEndOptions& options, Spellings& spellings)
      : module_(module), options_(options), spellings_(spellings) {}

  /// The predefined macros, those of `-D`, the prelude, and then the `.br` file.
  Reading start();

  /// Follows the #include that starts at token `directive`. `header` has its quotes or brackets.
  /// There is nothing to read if the file is missing, or need be read only once and has been.
  std::optional<Reading> include(std::size_t directive, std::string_view header);

  /// `#pragma once`.
  void read_only_once(const SourceFile& file) { once_.insert(&file); }

  /// Of all readings so far.
  Tokens tokens() const { return tokens_; }

  /// The index just after the line that token `index` is on.
  std::size_t line_end(std::size_t index) const;

private:
  const SourceFile& add_file(std::string path, std::string text);
  const SourceFile* find_user_file(std::string_view name, const Token& directive, bool quoted);
  const SourceFile* find_builtin_file(const std::string& spelling);
  Reading read(const SourceFile& file, Location from);

  Module& module_;
  const FrontEndOptions& options_;
  Spellings& spellings_;
  std::vector<Token> tokens_;
  std::map<std::string, const SourceFile*> known_; ///< By canonical path.
  std::set<const SourceFile*> once_;
  std::set<const SourceFile*> scanned_; ///< So that a header warns only once.
  std::size_t bytes_read_ = 0;
  std::size_t includes_ = 0;
};

/// Whether the file is ours rather than the user's: a standard header or the predefined macros.
bool is_builtin(const SourceFile& file);

} // namespace brooksim
