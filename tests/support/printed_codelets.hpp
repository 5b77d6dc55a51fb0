// Every radix's codelet, as genfft prints it, compiled for the host.
#pragma once

#include <complex>
#include <vector>

namespace support {

// The radix is the number of values.
std::vector<std::complex<double>> run_printed_codelet(std::vector<std::complex<double>> values);

}  // namespace support
