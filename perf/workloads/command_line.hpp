// The arguments by which kilnfft-verify and kilnfft-bench are both told what to run.
#pragma once

#include <boost/program_options.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "perf/workloads/workload.hpp"

namespace workloads {

struct CommandLine {
  boost::program_options::variables_map options;
  std::vector<std::string> files;
  std::vector<Workload> workloads;
};

// Throws "--NAME `reason`" if one of these options was given.
void refuse_any(const boost::program_options::variables_map& given,
                std::initializer_list<const char*> names, const char* reason);

// `own` holds the tool's usage and further options. A drawn length's batch fills `batch_bytes`
// unless told otherwise, and --drawn heeds an own option "warm". Returns nothing if it printed the
// help; throws if an argument is bad.
std::optional<CommandLine> read_command_line(int argc, char** argv,
                                             boost::program_options::options_description own,
                                             std::int64_t batch_bytes);

}  // namespace workloads
