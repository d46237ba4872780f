// The front end's entry point: one `.br` file in, its checked kernels and the syntax of its host
// code out.
#pragma once

#include "base/diagnostic.h"
#include "grammar/brook/kernel/tree.h"
#include "grammar/brook/outline.h"
#include "grammar/brook/syntax.h"

#include <filesystem>
#include <map>

namespace brooksim {

/// The rules in which AMD's compilers differ from one another, or from ours.
struct Dialect {
  bool strict_types = false;           ///< No implicit conversions and no broadcast.
  bool declarations_first = false;     ///< Declarations only at the start of a block.
  bool refuses_brcc_failures = false;  ///< What else brcc 1.4 refused, crashed on or hung on.
  bool warns_of_vector_choice = false; ///< Its manual gives a vector before `?` another meaning.
  /// A literal above INT_MAX is an int unless it has a `u`; in C its size makes it unsigned. The
  /// first is for octal too.
  bool large_hex_is_int = false, large_decimal_is_int = false;
};

struct FrontEndOptions {
  Dialect dialect;
  std::vector<std::string> defines; ///< "NAME" or "NAME=VALUE".
  std::vector<std::filesystem::path> include_folders;
  bool outline = false; ///< Whether to fill in `Module::outline`.
  /// If the file has a kernel of this name, the kernels that it does not call are left out unread.
  std::string only_kernel;
};

/// An #include whose file was not found. It is skipped, since kernels seldom need it.
struct MissingHeader {
  std::string name;
  Location location;
};

/// Everything but the kernels' definitions. It may be C++, or need headers that we cannot read, so
/// what is wrong with it matters only to the interpreter.
struct HostSyntax {
  /// In source order, with those of the headers. A kernel's prototype is here (`is_kernel`), and so
  /// are the typedefs that kernels use. What does not parse is left out.
  std::vector<syntax::TopLevel> declarations;
  Diagnostics diagnostics;
  std::vector<MissingHeader> missing_headers;
  bool left_out_main = false; ///< Whether `main(` is in a piece that did not parse.
};

/// Owns everything that its trees and locations point to.
struct Module {
  std::vector<std::unique_ptr<SourceFile>> files; ///< The `.br` file first.
  std::vector<std::unique_ptr<Struct>> structs;
  std::vector<std::unique_ptr<typed::Kernel>> kernels; ///< Unfit to run if there are errors.
  /// Those of the checker's library that they call, by their text.
  std::map<std::string, typed::Kernel> library;
  Diagnostics diagnostics; ///< Of the preprocessor and the kernels.
  HostSyntax host;
  Outline outline; ///< Empty unless the options ask for it.
};

/// Preprocesses, parses and checks. Problems in the text become the module's diagnostics.
Module compile_module(SourceFile source, const FrontEndOptions& options);

/// The kernels again, from the `kernel_text` of a module's outline. Throws Error if it is not one.
Module compile_kernel_text(std::string_view kernel_text, Dialect dialect);

/// Throws Error if the file cannot be read.
SourceFile read_source(const std::filesystem::path& path);

} // namespace brooksim
