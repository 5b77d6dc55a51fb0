// Ranks, strides, offsets and placements.
#include <fstream>
#include <random>

#include "tests/emulator/emulated_device.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/testbed.hpp"
#include "tests/workloads/workload.hpp"

namespace {

using namespace kilnfft;

class ProblemDrawer {
 public:
  explicit ProblemDrawer(std::uint64_t seed) : random_(seed) {}

  Problem draw(std::int64_t most_points) {
    Problem problem{.kind = below(2) == 0 ? Kind::forward : Kind::inverse,
                    .precision = support::precisions[below(2)],
                    .placement = below(3) == 0 ? Placement::in_place : Placement::out_of_place,
                    .scale = below(2) == 0 ? 1 : 0.01 * static_cast<double>(1 + below(200))};
    problem.axes.resize(1 + below(3));
    problem.loops.resize(below(4));
    std::vector<Dimension*> all;
    for (auto* list : {&problem.axes, &problem.loops}) {
      for (Dimension& dimension : *list) all.push_back(&dimension);
    }
    std::ranges::shuffle(all, random_);
    for (Dimension* dimension : all) {
      const double bits = std::log2(most_points) * static_cast<double>(1 + below(100)) / 100;
      dimension->length = std::max<std::int64_t>(1, std::lround(std::exp2(bits)) - below(2));
      most_points = std::max<std::int64_t>(most_points / dimension->length, 2);
    }
    lay_out(all, &Dimension::output_stride);
    lay_out(all, &Dimension::input_stride);
    for (Dimension* dimension : all) {
      if (problem.placement == Placement::in_place)
        dimension->input_stride = dimension->output_stride;
    }
    return problem;
  }

  std::int64_t below(std::uint64_t limit) { return static_cast<std::int64_t>(random_() % limit); }

 private:
  // In any order, with gaps, and now and then backwards.
  void lay_out(std::vector<Dimension*> all, std::int64_t Dimension::* stride) {
    std::ranges::shuffle(all, random_);
    std::int64_t next = below(4) == 0 ? 2 : 1;
    for (Dimension* dimension : all) {
      dimension->*stride = below(8) == 0 ? -next : next;
      next = next * dimension->length + (below(3) == 0 ? below(4) : 0);
    }
  }

  std::mt19937_64 random_;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(layouts)

BOOST_AUTO_TEST_CASE(seeded_random_layouts) {
  ProblemDrawer drawer(1);
  for (int i = 0; i < 300; ++i) {
    support::check_right(drawer.draw(i % 10 == 0 ? 200000 : 20000),
                         support::Offsets{2 * drawer.below(4), 2 * drawer.below(4)});
  }
}

// With so little L2, small batches already go through scratch in slices and rings.
BOOST_AUTO_TEST_CASE(seeded_random_layouts_on_a_tiny_card) {
  detail::DeviceDescription card = detail::h200();
  card.multiprocessors = 2;
  card.shared_bytes_per_block = 8 << 10;
  card.l2_bytes = 1 << 20;
  emulator::EmulatedDevice device(card);
  const support::DeviceOverride in_use(device);
  ProblemDrawer drawer(2);
  for (int i = 0; i < 60; ++i) support::check_right(drawer.draw(150000));
  for (const char* text : {"4096 batch=50 in-place", "1201 batch=5@1300:1201x17@7000:6100"}) {
    support::check_right(parse_problem(text));
  }
}

BOOST_AUTO_TEST_CASE(inputs_may_overlap) {
  support::check_right(parse_problem("400 batch=31@160:400"));
  support::check_right(parse_problem("f64 61 batch=70@0:61"));
}

BOOST_AUTO_TEST_CASE(more_loops_than_a_kernel_takes) {
  support::check_right(parse_problem(
      "8 batch=2@9:8x2@19:17x2@39:35x2@79:71x2@159:143x2@319:287x2@639:575x3@1279:1151"));
}

BOOST_AUTO_TEST_CASE(the_complex_cases_on_which_other_libraries_have_failed) {
  std::ifstream file("tests/cases.csv");
  BOOST_REQUIRE_MESSAGE(file.is_open(), "run this from the top of the source tree");
  int checked = 0;
  for (const workloads::Workload& row : workloads::read_table(file)) {
    if (!row.problem) continue;
    support::check_right(*row.problem, support::Offsets{row.input_offset, row.output_offset});
    ++checked;
  }
  BOOST_TEST(checked == 15);
}

BOOST_AUTO_TEST_SUITE_END()
