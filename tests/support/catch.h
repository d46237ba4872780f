// Catch2 of version 2 or 3. The tests use the names of version 2.
#pragma once

#include <memory>
#include <string>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <catch2/matchers/catch_matchers_vector.hpp>

namespace Catch {
using Matchers::EndsWith, Matchers::Equals, Matchers::StartsWith;

// NOLINTNEXTLINE(readability-identifier-naming)
inline auto Contains(const std::string& part) { return Matchers::ContainsSubstring(part); }

using OwnedInvoker = Detail::unique_ptr<ITestInvoker>;
} // namespace Catch
#else
#include <catch2/catch.hpp>

namespace Catch {
using OwnedInvoker = ITestInvoker*;
}
#endif

namespace brooksim {

/// Adds a test case that is known only at run time. Call it before `main`.
inline void add_test_case(const std::string& name, const std::string& tags,
                          std::unique_ptr<Catch::ITestInvoker> test) {
  Catch::AutoReg(Catch::OwnedInvoker{test.release()}, CATCH_INTERNAL_LINEINFO, {}, {name, tags});
}

} // namespace brooksim
