// When a recording counts as the same as the program's output.
#include "tests/support/catch.h"
#include "tools/diff/recording_report.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <random>

namespace brooksim::diff {
namespace {

using Catch::Contains;

std::size_t differing_cells(std::string simulated, std::string recorded,
                            const Tolerance& tolerance = {}) {
  remove_console_text(simulated, recorded);
  return compare({simulated, recorded, tolerance}).cells.different;
}

std::string report_on(std::string simulated, std::string recorded) {
  const Ignored ignored = remove_console_text(simulated, recorded);
  return to_text(compare({simulated, recorded}), ignored, "card.txt");
}

TEST_CASE("text from Windows or a forum reads as the same numbers") {
  const auto [simulated, recorded] = GENERATE(table<const char*, const char*>({
      {"a: 1 2\n3\n", "\xEF\xBB\xBF\r\n a:\t1\xC2\xA0\xA0 2\r\n\r\n3\r\n\x1A"},
      {"1.500000e+10 2.5E-07", "1.500000e+010 2.5E-007"},
      {"1e+10 12ms", "1e+010 12 ms"},
      {"inf -inf -nan nan nan", "1.#INF00 -1.#INF -1.#IND00 1.#QNAN0 -1.#IND"},
      {"inf -nan", "1.#INF00e+000 -1.#IND00e+000"},
      {"inf -inf -nan inf nan nan", "1.#J -1.#J -1.#J 1.#IO 1.#R 1.$"},
      {"x=3.140000, y=2", "x = 3.14, y = 2.0"},
      {"340282346638528859811704183484516925440.00", "340282346638528860000000000000000000000.00"},
      {"0.10000000000000000555", "0.10000000000000001000"},
      {"\t# #\n", "        # #  \r\n"},
  }));
  CAPTURE(simulated, recorded);
  CHECK(differing_cells(simulated, recorded) == 0);
}

TEST_CASE("what a console adds is ignored") {
  const char* recorded = GENERATE(
      "C:\\Brook+ 1.4\\bin>sum.exe -x 2\r\n1 2\r\n\r\nC:\\Brook+ 1.4\\bin>",
      "C:\\>cd x\r\n\r\nC:\\x>sum\r\n1 2\r\nC:\\x>pause\r\nPress any key to continue . . . \r\n",
      "\xEF\xBB\xBFPS C:\\x> .\\a.exe\r\n1 2\r\nPS C:\\x> ", "PS /home/me> ./a\n1 2\nPS>",
      "1 2Press any key to continue . . . ", "1\nPress any key to continue\n2",
      "$ ./sum 2\n1 2\n$ ", "$ make run\n1 2\n", "# ./sum\n1 2\n",
      "bash-3.2$ ./sum\n1 2\nbash-3.2$", "me@box:~/x$ ./sum\n1 2me@box:~/x$ ", "1 2 me@box:~/x$ ",
      "[me@box x]$ ./sum\n1 2\n[me@box x]$", "(gpu) me@box:~$ ./sum\n1 2\n(gpu) me@box:~$",
      "me@box MINGW64 ~/x\n$ ./sum\n1 2\n",
      "\33]0;me@box: ~\a\33[01;32mme@box\33[00m:\33[01;34m~\33[00m$ ./sum\r\n\33[?2004l\r1 2\r\n",
      "\33[1;32m1\33[0m \33[31m2\33[m\33[K");
  CAPTURE(recorded);
  CHECK(differing_cells("1 2\n", recorded) == 0);
  CHECK(differing_cells("1 3\n", recorded) == 1);
}

TEST_CASE("what the program prints is its own, whatever it looks like") {
  const char* line = GENERATE("C:\\data>sum 5\n", "$ total 5\n", "Press any key to continue 5\n",
                              "\33[31mFailed\33[0m 5\n");
  const std::string output = line + std::string("1 2\n");
  std::string changed = output;
  changed[changed.find('5')] = '6';
  CAPTURE(line);
  CHECK(differing_cells(output, "C:\\x>a\n" + output + "Press any key to continue . . .") == 0);
  CHECK(differing_cells(output, "C:\\x>a\n" + changed) == 1);
  CHECK(differing_cells(output, "1 2\n") > 0);
  CHECK(differing_cells("\33[32m1\33[0m", "1") == 0);
}

TEST_CASE("a line that only resembles a prompt is output") {
  const char* recorded =
      GENERATE("1\nC:\\x>error\n2", "C:\\in.txt -> bad\n1 2", "1 2\nC:\\x> 5", "$ 5\n1 2",
               "1 2\n$ lost", "# errors\n1 2", "> 3\n1 2", "me@box:~$ ./a\n1 2\nfailedme@box:~$ ",
               "1 2\nPress any key to continue . . . 3");
  CAPTURE(recorded);
  CHECK(differing_cells("1 2\n", recorded) > 0);
}

TEST_CASE("one changed cell is one difference") {
  const auto [a, b] = GENERATE(table<const char*, const char*>({
      {"1.000000 2.000000", "1.000000 2.000001"},
      {"3.146000", "3.14"},
      {"1.5e+10", "1.5e+011"},
      {"inf 1", "-1.#INF 1"},
      {"inf 1", "-1.#IND 1"},
      {"nan", "1.#J"},
      {"1.000000", "1.#INF00"},
      {"18446744073709551615", "18446744073709551614"},
      {"10000000000000000001", "10000000000000000000"},
      {"123456789012345678901234567890", "123456789012345678901234567891"},
      {"1e+999", "2e+999"},
      {"1.5e+999", "inf"},
      {"1.5e-999", "0.0"},
      {"Passed.", "Failed."},
      {"1 2 3 4 5", "1 2 4 5"},
      {"sum 1 2", "C sum 1 2"},
      // %g prints each of these for one value alone.
      {"0.125 1.4 0.5", "0.125 1 0.5"},
      {"0 0.5", "0.25 0.5"},
      {"0.5", "0"},
      {"0.33", "0.333333"},
      {"1.5", "1.500001"},
      {"1e+06", "1.4e+06"},
      {"-0.000000", "0.000000"},
      {"1+2", "1 2"},
      {"1.4.1", "1.4.10"},
      {"00000e10", "00000e20"},
      {"0x0e1", "0x0e2"},
      {"\33[41m \33[0m", "\33[42m \33[0m"},
      {"##\n #\n", "##\n#\n"},
      {"X  X", "X X"},
  }));
  CAPTURE(a, b);
  CHECK(differing_cells(a, b) == 1);
  CHECK(differing_cells(b, a) == 1);
}

TEST_CASE("not everything after 1.# is a NaN") { CHECK(differing_cells("nan", "1.#OK") > 0); }

TEST_CASE("tolerances apply to printed numbers") {
  CHECK(differing_cells("0.12", "0.13", {.absolute = 0.01}) == 0);
  CHECK(differing_cells("0.12", "0.14", {.absolute = 0.01}) == 1);
  CHECK(differing_cells("3.141593", "3.14", {.absolute = 0.005}) == 0);
  CHECK(differing_cells("1.00000000", "1.00000024", {.ulp = 2}) == 0);
  CHECK(differing_cells("1.00000000", "1.00000024", {.ulp = 1}) == 1);
  CHECK(differing_cells("-0.0 -0", "0.0 0", {.ulp = 0}) == 0);
  CHECK(differing_cells("-0.0 -0", "0.0 0", {.absolute = 0}) == 0);
}

TEST_CASE("a tolerance does not reach bits, or numbers that no float holds") {
  CHECK(differing_cells("3f800000 0x1.8p+1", "4f800000 0x1.9p+1", {.absolute = 1}) == 2);
  CHECK(differing_cells("16777216 1e+300 1e-60", "16777217 2e+300 2e-60", {.ulp = 1}) == 3);
}

TEST_CASE("an undetermined number does not stand for a word") {
  CHECK(agree({"1 0", "1 7", {}, {false, true}}));
  CHECK_FALSE(agree({"1 0", "1 error", {}, {false, true}}));
}

TEST_CASE("the report says what was ignored") {
  CHECK(report_on("1e+10 2", "C:\\x>a\n\33[1m1e+010\n2") ==
        "ignored      1 | C:\\x>a\n"
        "ignored: 1 terminal code\n"
        "ignored: the spelling of 1 equal number\n"
        "ignored: the spacing before 1 cell\n"
        "same as card.txt: 2 cells\n");
}

TEST_CASE("a recording's control characters do not reach the terminal") {
  const std::string report = report_on("a\33[1J", "C:\\x>a\33c\n\33[2J\33");
  CHECK_THAT(report, Contains("?[2J") && !Contains("\33"));
}

TEST_CASE("a line more at each end of a long table is those lines' cells") {
  std::string exact, nearby;
  for (int i = 0; i < 5000; ++i) {
    exact += fmt::format("{:f}{}", i * 0.25, i % 10 == 9 ? '\n' : ' ');
    nearby += fmt::format("{:f}{}", i * 0.25 + 0.001, i % 10 == 9 ? '\n' : ' ');
  }
  CHECK(differing_cells(exact, "Device 0\n" + exact + "took 3 ms\n") == 5);
  CHECK(differing_cells(exact, "Device 0\n" + nearby + "took 3 ms\n", {.absolute = 0.002}) == 5);
  CHECK(differing_cells(exact + "7 7\n", "8 8\n" + exact) == 4);
  CHECK_THAT(report_on("0.0 1\n", "Device 0\n0.0 1\nend"), Contains("| ^^^^^^ ^\n"));
}

TEST_CASE("random tables differ just if a C library prints them differently") {
  std::mt19937 random(11);
  constexpr std::array formats{"%g", "%.9g", "%f", "%.1f", "%.0f", "%e", "%+.3g", "%a"};
  const auto draw = [&] {
    const double size =
        random() % 40 == 0 ? INFINITY : std::ldexp(random() % 64, random() % 40) / 65536;
    return random() % 2 ? size : -size;
  };
  for (int round = 0; round < 1000; ++round) {
    std::string simulated, recorded, on_windows = "C:\\x>a.exe\r\n";
    for (unsigned cell = 0, cells = 1 + random() % 6; cell < cells; ++cell) {
      const char* format = formats[random() % formats.size()];
      const auto print = [&](double value) {
        std::array<char, 64> text{};
        std::snprintf(text.data(), text.size(), format, value);
        return std::string(text.data());
      };
      const double value = draw();
      const std::array others{value,         value, value, -value, std::trunc(value),
                              value * 1.001, draw()};
      std::string theirs = print(others[random() % others.size()]);
      simulated += print(value) + "\n";
      recorded += theirs + "\n";
      if (theirs.ends_with("inf"))
        theirs.replace(theirs.size() - 3, 3, "1.#INF00");
      else if (const std::size_t e = theirs.find('e'); e != theirs.npos && format != formats.back())
        theirs.insert(e + 2, "0");
      on_windows += theirs + "\r\n";
    }
    CAPTURE(simulated, on_windows);
    REQUIRE((differing_cells(simulated, on_windows + "Press any key to continue . . . ") == 0) ==
            (simulated == recorded));
  }
}

} // namespace
} // namespace brooksim::diff
