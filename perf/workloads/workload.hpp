// A problem as kilnfft-verify and kilnfft-bench are given it: with a group, and perhaps from a
// file.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

#include "kilnfft/problem.hpp"

namespace workloads {

struct Workload {
  std::string group;
  kilnfft::Problem problem;
  std::int64_t input_offset = 0;  // in real scalars past a well-aligned address
  std::int64_t output_offset = 0;
};

// Reads a table like perf/workloads.csv; docs/tools.md has its columns. Throws
// std::invalid_argument, naming the line, if it cannot.
std::vector<Workload> read_table(std::istream& text);

}  // namespace workloads
