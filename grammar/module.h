// The front end's entry point: one `.br` file in, its checked kernels and the syntax of its host
// code out.
#pragma once

#include "grammar/diagnostic.h"
#include "grammar/kernel_tree.h"
#include "grammar/outline.h"
#include "grammar/syntax.h"

#include <filesystem>

namespace brooksim {

/// Which of the restrictions of AMD's compiler apply.
struct Dialect {
  bool strict_types = false;       ///< No implicit conversions and no broadcast.
  bool declarations_first = false; ///< Declarations only at the start of a block.
  bool sdk_1_4 = false;            ///< Whatever else brcc 1.4 refuses is refused.
};

struct FrontEndOptions {
  Dialect dialect;
  std::vector<std::string> defines; ///< "NAME" or "NAME=VALUE".
  std::vector<std::filesystem::path> include_folders;
  bool outline = false; ///< Whether to fill in `Module::outline`.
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
};

/// Owns everything that its trees and locations point to.
struct Module {
  std::vector<std::unique_ptr<SourceFile>> files; ///< The `.br` file first.
  std::vector<std::unique_ptr<Struct>> structs;
  std::vector<std::unique_ptr<typed::Kernel>> kernels; ///< Unfit to run if there are errors.
  Diagnostics diagnostics;                             ///< Of the preprocessor and the kernels.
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
