// Builds cost tables into the library.
#pragma once

#include <string>
#include <vector>

namespace genfft {

// The definition of built_in_tables(). Throws std::invalid_argument if a file is not a sound table.
std::string print_cost_tables(const std::vector<std::string>& paths);

}  // namespace genfft
