// The cost model's constants, fitted to timings of random schedules on an H200. They change which
// plan is chosen, and never what it computes.
#pragma once

namespace kilnfft::detail::cost {

// Instructions of a warp, beside arithmetic and memory accesses.
inline constexpr double fixed_prologue = 33;
inline constexpr double interpreted_prologue = 36.7;
inline constexpr double fixed_butterfly = 9.07;
inline constexpr double interpreted_butterfly = 48.6;
inline constexpr double interpreted_leg = 3.4;
inline constexpr double interpreted_dispatch = 14.6;
inline constexpr double packed_element = 7;
inline constexpr double staged_element = 39.3;
inline constexpr double cycles_per_instruction = 0.302;
inline constexpr double fp64_share = 0.947;  // of the extra cycles that its slower pipe takes

// Cycles of the load/store unit.
inline constexpr double cycles_per_wavefront = 0.673;
inline constexpr double bank_conflicts = 1.11;  // more, where the first radix cannot avoid them
inline constexpr double rader_conflicts = 9.78;
inline constexpr double cycles_per_line = 0.508;

// Time in the memory system, as shares of a plain copy's.
inline constexpr double dram_efficiency = 0.916;
inline constexpr double wasted_load_sectors = 0.0317;
inline constexpr double wasted_store_sectors = 0.819;
inline constexpr double wasted_load_lines = 0.103;  // of scattered runs
inline constexpr double wasted_store_lines = 0.359;
inline constexpr double scattered_loads = 0.0187;
inline constexpr double scattered_stores = 0.257;
inline constexpr double long_table = 0.3;
inline constexpr double small_l1 = 0.0812;  // when tiles take all the shared memory

// A tile's chain of latencies, in cycles, and how much of its own work lengthens that.
inline constexpr double start_latency = 187;
inline constexpr double load_latency = 1150;
inline constexpr double scattered_load_latency = 112;  // more, as nothing prefetches it
inline constexpr double round_latency = 70.8;
inline constexpr double interpreted_latency = 186;
inline constexpr double instruction_latency = 0.901;
inline constexpr double own_issue = 0.485;
inline constexpr double own_load_store = 0.732;
inline constexpr double own_memory = 0.224;

// Fused launches.
inline constexpr double fused_memory = 0.803;
inline constexpr double fused_latency = 1920;
inline constexpr double l2_overflow = 0.317;  // per square of the share of L2 that a unit takes

inline constexpr double softness = 3.44;  // the power of the norm that stands for a maximum
inline constexpr double launch_microseconds = 2.5;
inline constexpr double drain = 0.503;  // chains that a launch waits for at its end

}  // namespace kilnfft::detail::cost
