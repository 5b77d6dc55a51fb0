#include <random>
#include <set>

#include "genfft/kernel_name.hpp"
#include "genfft/reference_card.hpp"
#include "genfft/schedules.hpp"
#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/occupancy.hpp"
#include "lib/model/kernel/tile_program.hpp"
#include "tests/emulator/cards.hpp"
#include "tests/support/checks.hpp"

using namespace kilnfft::detail;
using Numbers = std::vector<std::int64_t>;

BOOST_AUTO_TEST_SUITE(model)

BOOST_AUTO_TEST_CASE(divisors_divide_exactly) {
  std::mt19937 random(1);
  int wrong = 0;
  for (std::uint32_t d = 1; d < 1 << 16; ++d) {
    const std::uint32_t multiple = 65535 / d * d;
    for (const std::uint32_t x : {0U, d - 1, d, multiple - 1, multiple, 65535U}) {
      if (x / kilnfft::device::Divisor(d) != x / d) ++wrong;
    }
    const auto wide = static_cast<std::uint32_t>(std::max(random() >> (1 + d % 31), 1UL));
    const std::uint32_t wide_multiple = INT32_MAX / wide * wide;
    for (const std::uint32_t x :
         {0U, wide - 1, wide, wide_multiple - 1, wide_multiple, 0x7fffffffU}) {
      if (x / kilnfft::device::WideDivisor(wide) != x / wide) ++wrong;
    }
  }
  BOOST_TEST(wrong == 0);
}

BOOST_AUTO_TEST_CASE(arithmetic_of_lengths) {
  BOOST_TEST(prime_factors(99999) == (Numbers{3, 3, 41, 271}));
  BOOST_TEST(divisors(72) == (Numbers{1, 2, 3, 4, 6, 8, 9, 12, 18, 24, 36, 72}));
  BOOST_TEST(smooth_numbers(2, 16384, 7).size() == 399U);
  BOOST_TEST(smooth_numbers(2, 16384, 13).size() == 905U);
  BOOST_TEST(primitive_root_powers(7) == (std::vector{1, 3, 2, 6, 4, 5}));
  BOOST_TEST((is_prime(1000003) && !is_prime(1) && !is_prime(10001)));
}

BOOST_AUTO_TEST_CASE(a_layout_gives_each_element_a_place_of_its_own) {
  const RadixSet radices{2, 3, 4, 5, 7, 8, 9, 16, 25};
  for (const std::int64_t length : smooth_numbers(2, 1500, 7)) {
    for (const Radices& each :
         genfft::candidate_radices({}, static_cast<int>(length), {radices, radices, radices})) {
      const Schedule schedule{.radices = each, .lanes = 3, .threads = 64};
      const Layout layout = choose_layout(schedule);
      const auto times = TileMap(schedule, layout).row_positions(false);
      const auto frequencies = TileMap(schedule, layout).row_positions(true);
      const std::set places(times.begin(), times.end());
      BOOST_TEST_CONTEXT(to_string(each)) {
        BOOST_TEST(std::ssize(places) == length);
        BOOST_TEST((places == std::set(frequencies.begin(), frequencies.end())));
        BOOST_TEST(*places.rbegin() < layout.lane_pitch);
        BOOST_TEST(shared_bytes(schedule, layout) <= shared_bytes_bound(schedule));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(powers_of_two_have_no_bank_conflicts) {
  for (const char* name : {"rows_f32_256_16x16_l1_t32_r64", "rows_f32_4096_16x16x16_l1_t256_r64",
                           "rows_f32_16384_32x32x16_l1_t512_r96"}) {
    const Schedule schedule = genfft::parse_kernel_name(name).schedule;
    for (const PlacedStage& placed : TileMap(schedule, choose_layout(schedule)).stages()) {
      const auto& stage = placed.stage;
      std::set<std::pair<std::uint32_t, std::uint32_t>> groups_and_banks;
      for (std::uint32_t item = 0; item < stage.butterflies.count; ++item) {
        groups_and_banks.emplace(item / 16, stage.position(stage.butterflies[item].index) % 16);
      }
      BOOST_TEST(groups_and_banks.size() == stage.butterflies.count, name);
    }
  }
}

BOOST_AUTO_TEST_CASE(occupancy_takes_the_scarcest_resource) {
  BOOST_TEST(resident_blocks(genfft::h200(), 256, 64, 1000) == 4);
  BOOST_TEST(resident_blocks(genfft::h200(), 256, 32, 64 << 10) == 3);
  BOOST_TEST(resident_blocks(genfft::h200(), 32, 24, 0) == 32);
  BOOST_TEST(resident_blocks(genfft::h200(), 1024, 72, 0) == 0);
  BOOST_TEST(resident_blocks(emulator::card("rtx5090"), 256, 64, 100 << 10) == 0);
}

BOOST_AUTO_TEST_CASE(an_interpreters_padding_costs_no_resident_block) {
  const KernelSpec kernel{.family = Family::any_transform, .registers = 64};
  const RadixSet radices{7, 8, 9, 10, 12, 13, 16, 18, 20};
  for (const std::int64_t length : smooth_numbers(3000, 6000, 13)) {
    for (const Radices& each :
         genfft::candidate_radices({}, static_cast<int>(length), {radices, radices, radices})) {
      const Schedule schedule{.radices = each, .threads = 128};
      const int planned = planned_shared_bytes(kernel, schedule, genfft::h200());
      const Layout layout = layout_for(kernel, schedule, planned, genfft::h200());
      BOOST_TEST(resident_blocks(genfft::h200(), 128, 64, shared_bytes(schedule, layout)) >=
                     resident_blocks(genfft::h200(), 128, 64, planned),
                 to_string(each));
    }
  }
}

BOOST_AUTO_TEST_CASE(launches_fetch_the_bodies_that_they_share_once) {
  const KernelSpec kernel{.family = Family::any_transform};
  const KernelSpec other = kernel;
  const auto launch = [](const KernelSpec& interpreter, int first, int last) {
    Bodies bodies;
    bodies.insert(0, first);
    bodies.insert(2, last);
    return Footprint(interpreter, bodies, 0.5, 0.3, 4);
  };
  const Footprint earlier = launch(kernel, 25, 27);
  const double same = earlier.cost_with(launch(kernel, 25, 27));
  const double half = earlier.cost_with(launch(kernel, 25, 18));
  const double swapped = earlier.cost_with(launch(kernel, 27, 25));
  BOOST_TEST(std::abs(same + earlier.microseconds()) < 1e-9);
  BOOST_TEST(same < half);
  BOOST_TEST(half < swapped);
  BOOST_TEST(swapped < earlier.cost_with(launch(other, 25, 27)));
}

BOOST_AUTO_TEST_SUITE_END()
