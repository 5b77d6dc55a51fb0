// Runs a box that is spread over the shared memory of a cluster.
#pragma once

#include "codelets/device/box_interpreter.cuh"

namespace kilnfft::device {

// The legs of the crossing stage, each in the block that holds it.
template <class Real>
struct SeatedLegs {
  const BoxCluster& cluster;

  [[nodiscard]] KILNFFT_INLINE Complex<Real> read(Complex<Real>* first, int leg) const {
    Complex<Real> z;
    fetch_pair(cluster.seats[leg].rank, first + cluster.seats[leg].position, z.re, z.im);
    return z;
  }
  KILNFFT_INLINE void write(Complex<Real>* first, int leg, Complex<Real> z) const {
    send_pair(cluster.seats[leg].rank, first + cluster.seats[leg].position, z.re, z.im);
  }
};

template <class Radices, Port from, Port to, class Real, Traits traits>
KILNFFT_INLINE void cross(const Tile<Real, traits>& tile, const BoxStage& stage,
                          const BoxCluster& cluster) {
  Radices::dispatch(stage.radix, [&](auto radix) {
    static_assert(decltype(radix)::value <= max_crossing_radix);
    transform_listed<decltype(radix)::value, from, to>(tile, stage, SeatedLegs<Real>{cluster});
  });
}

template <class Real, Scope scope, class First, class Inner, class Last>
KILNFFT_DEVICE void run_cluster(const BoxArguments& arguments) {
  const auto& [pass, program] = arguments;
  const BoxCluster& cluster = program.cluster;
  const std::uint32_t box = block_index() / cluster.blocks;
  const std::uint32_t rank = block_index() - box * cluster.blocks.value();
  auto tile = locate_tile<Real, box_traits<scope>>(pass, box, program.shape);
  tile.index = block_index();
  tile.version = tile.version * cluster.blocks.value() + rank;
  const bool scatters = program.first.radix > 0;
  prefetch_ahead(tile, Moment::start);
  if (scatters) {
    expect_bytes(tile.lanes * cluster.arriving_bytes[rank + 1 < cluster.blocks.value() ? 0 : 1]);
    cross<First, Port::global, Port::shared>(tile, program.first, cluster);
    await_bytes();
  } else {
    load_runs(tile, program);
  }
  run_inner_stages<Inner>(tile, program);
  if (scatters) return store_box<Last>(tile, program);
  cluster_barrier();
  cross<Last, Port::shared, Port::global>(tile, program.last, cluster);
  meet_cluster();  // the others may still be reading this block's share
}

}  // namespace kilnfft::device
