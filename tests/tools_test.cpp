// What kilnfft-verify and kilnfft-bench read, and what the benchmark writes.
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <fstream>
#include <sstream>

#include "genfft/reference_card.hpp"
#include "lib/gpu/cost_models.hpp"
#include "lib/model/kernel/number_theory.hpp"
#include "lib/problem/arrays.hpp"
#include "lib/problem/validate.hpp"
#include "perf/explain.hpp"
#include "perf/report.hpp"
#include "perf/workloads/drawn_problems.hpp"
#include "perf/workloads/random_lengths.hpp"
#include "perf/workloads/workload.hpp"
#include "tests/support/checks.hpp"

namespace {

using workloads::drawn_problems;
using workloads::LengthClass;
using workloads::random_lengths;
using workloads::Sizes;

std::vector<workloads::Workload> table_of(const std::string& text) {
  std::istringstream stream(text);
  return workloads::read_table(stream);
}

perf::Result result(const std::string& group, double ours, double theirs) {
  return {group,
          kilnfft::Problem::packed({4, 8}, 3),
          {.kilnfft = {ours, 0.5}, .cufft = perf::Timing{theirs, 2, 1e-7}, .copy_microseconds = 5}};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tools)

BOOST_AUTO_TEST_CASE(a_table_may_be_saved_in_other_ways) {
  for (const char* text :
       {"# needs kind,dims,batch\ngroup,kind,precision,dims,batch,note\ng,inv,f64,4x5,3,\"a\nb\"",
        "group,kind,precision,dims,batch\ng,inv,f64,4x5,3",
        "\xef\xbb\xbfGroup;Kind;Precision;Dims;Batch\r\ng;INV;F64;4X5;3\r\n;;;;\r\n",
        "My sizes\n\nbatch\tdims\tkind\tprecision\tgroup\n\n3\t4 x 5\tinv\tf64\tg\n",
        "\"group\",\"kind\",precision,dims,batch,us\n# note\n\"g\", inv ,f64,4x5,3,\"1,5\""}) {
    const auto table = table_of(text);
    BOOST_REQUIRE(table.size() == 1);
    BOOST_TEST(table[0].group == "g");
    BOOST_TEST(to_string(table[0].problem) == "inv f64 4x5 batch=3");
  }
}

BOOST_AUTO_TEST_CASE(layouts_are_read_as_cufft_reads_them) {
  const auto table = table_of(
      "kind,precision,dims,batch,place,inembed,istride,idist,onembed,ostride,odist,ioffset,"
      "ooffset\n"
      "c2c,f32,512x512,5,out,1x2240,2,432,1x512,1,262144,2,4");
  BOOST_TEST(to_string(table.at(0).problem) == "c2c f32 512@4480:512x512@2:1 batch=5@432:262144");
  BOOST_TEST((table[0].input_offset == 2 && table[0].output_offset == 4));
}

BOOST_AUTO_TEST_CASE(a_bad_table_names_its_line_and_cause) {
  const std::string header = "kind,precision,dims,batch,istride\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "no line names the columns"},
      {header, "no rows"},
      {header + "\nfft,f32,8,1", "line 3: kind is 'fft'"},
      {header + "c2c,f32,8", "line 2: it has no batch"},
      {header + "c2c,f32,8,1,024,7", "it has 6 cells"},
      {header + "c2c,f32,8,1.0E+6", "not a whole number"},
      {header + "c2c,f32,8,1,2", "it has no inembed"},
      {header + "c2c,f32,\"8,1\nc2c,f32,8,1", "line 2: a quotation mark is never closed"},
      {"kind,precision,dims,batch\rc2c,f32,8,1\r", "CR alone"},
      {"dims,dims\n", "two columns are named dims"}};
  for (const auto& [bad, cause] : cases) {
    support::check_refused(cause, [&text = bad] { table_of(text); });
  }
}

BOOST_AUTO_TEST_CASE(the_benchmarks_own_table_reads) {
  std::ifstream file("perf/workloads.csv");
  BOOST_TEST(
      std::ranges::count(workloads::read_table(file), "block", &workloads::Workload::group) == 20);
}

BOOST_AUTO_TEST_CASE(draws_are_seeded_and_of_their_class) {
  const workloads::Draw primes{LengthClass::prime, 50, 100, 5000};
  BOOST_TEST(random_lengths(primes) == random_lengths(primes));
  BOOST_TEST(random_lengths(primes) != random_lengths({LengthClass::prime, 50, 100, 5000, 13, 2}));
  for (const std::int64_t n : random_lengths(primes)) {
    BOOST_TEST((kilnfft::detail::is_prime(n) && n >= 100 && n <= 5000));
  }
  for (const std::int64_t n : random_lengths({LengthClass::smooth, 50, 100, 5000, 7})) {
    BOOST_TEST((kilnfft::detail::is_smooth(n, 7) && n >= 100 && n <= 5000));
  }
  const std::int64_t median = random_lengths({LengthClass::any, 1001, 1, 1 << 20})[500];
  BOOST_TEST((median > 500 && median < 2000));
  support::check_refused("no length", [] { random_lengths({LengthClass::prime, 1, 24, 28}); });
}

BOOST_AUTO_TEST_CASE(the_drawn_tables_have_the_groups_that_can_be_drawn) {
  for (const auto& [path, rows] :
       {std::pair{"perf/drawn_cold.csv", 30}, {"perf/drawn_warm.csv", 20}}) {
    std::ifstream file(path);
    const auto table = workloads::read_table(file);
    for (const std::string& group : workloads::drawn_groups())
      BOOST_TEST(std::ranges::count(table, group, &workloads::Workload::group) == rows);
  }
}

BOOST_AUTO_TEST_CASE(drawn_problems_are_sound_and_of_their_size_and_class) {
  using namespace kilnfft::detail;
  for (const Sizes sizes : {Sizes::cold(), Sizes::warm(), Sizes::cold(1 << 20)}) {
    for (const workloads::Workload& each : drawn_problems(450, sizes, 1)) {
      const kilnfft::Problem& problem = each.problem;
      BOOST_TEST_INFO_SCOPE(each.group << ": " << to_string(problem));
      BOOST_CHECK_NO_THROW(validate(problem));
      std::int64_t bytes = element_bytes(problem.precision) * problem.loops.at(0).length;
      for (const kilnfft::Dimension& axis : problem.axes) {
        bytes *= axis.length;
        if (each.group == "half") BOOST_TEST(is_smooth(axis.length, 2));
        if (each.group == "volumes") BOOST_TEST(is_smooth(axis.length, 7));
      }
      if (is_real(problem.kind)) bytes /= 2;
      BOOST_TEST((2 * bytes > sizes.least_bytes && bytes <= sizes.most_bytes));
      BOOST_TEST((problem.axes.back().input_stride > 1) == (each.group == "columns"));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_drawn_group_depends_on_the_seed_alone) {
  const auto last_half = [](int count, int seed, const std::vector<std::string>& groups) {
    return to_string(drawn_problems(count, Sizes::warm(), seed, groups).back().problem);
  };
  BOOST_TEST(last_half(27, 1, {}) == last_half(3, 1, {"half"}));
  BOOST_TEST(last_half(27, 1, {}) != last_half(27, 2, {}));
  support::check_refused("'cubes' is not one of rows,", [&] { last_half(1, 1, {"cubes"}); });
}

BOOST_AUTO_TEST_CASE(the_summary_has_a_geometric_mean_for_each_group) {
  const std::string text =
      perf::summary({result("a", 10, 20), result("b", 10, 5), result("a", 10, 80)});
  BOOST_TEST(text.starts_with(
      "a: geometric mean 4.000x cuFFT over 2 rows, lowest 2.000x (c2c f32 4x8 batch=3)\n"
      "b: geometric mean 0.500x cuFFT over 1 rows, lowest 0.500x (c2c f32 4x8 batch=3)\n"
      "overall: geometric mean 2.000x cuFFT over 3 rows, lowest 0.500x"));
}

BOOST_AUTO_TEST_CASE(a_groups_name_stays_text_in_the_csv) {
  BOOST_TEST(perf::csv_row(result("g", 10, 20)).starts_with("g,c2c,f32,4x8,3,10.00,20.00,,5.00,"));
  BOOST_TEST(perf::csv_row(result("=a,\"b\"", 10, 20)).starts_with("\"'=a,\"\"b\"\"\",c2c,"));
}

BOOST_AUTO_TEST_CASE(the_csv_has_the_prediction_in_its_column) {
  perf::Result predicted = result("g", 10, 20);
  predicted.measurement.predicted_microseconds = 12.5;
  std::vector<std::string> names;
  std::vector<std::string> cells;
  boost::split(names, perf::csv_header(), boost::is_any_of(","));
  boost::split(cells, perf::csv_row(predicted), boost::is_any_of(","));
  BOOST_TEST(cells.at(std::ranges::find(names, "predicted_us") - names.begin()) == "12.50");
}

BOOST_AUTO_TEST_CASE(an_explanation_has_the_choice_its_costs_and_the_runners_up) {
  const auto model = kilnfft::detail::cost_model_for(genfft::h200());
  const std::string text = perf::explain(kilnfft::parse_problem("1024 batch=65536"), *model, 3);
  for (const char* part :
       {"on the NVIDIA H200", "chosen: 1024 = direct(", "trips through DRAM: 1.0",
        "workspace: 0 bytes", "predicted: ", "runners-up:"}) {
    BOOST_TEST(boost::contains(text, part), part << " is not in " << text);
  }
}

BOOST_AUTO_TEST_CASE(a_wrong_result_is_a_disagreement) {
  perf::Result compared = result("g", 10, 20);
  BOOST_TEST(!perf::disagrees(compared));
  compared.measurement.cufft = perf::Timing{.difference = std::nan("")};
  BOOST_TEST(perf::disagrees(compared));
}

BOOST_AUTO_TEST_SUITE_END()
