// hipFFT's interface: the common functions, and those that only it has.
#include "hipfft/hipfftXt.h"

#define FRONT(name) hipfft##name
using LibXtDesc = hipLibXtDesc;
#include "lib/front/entry_points.hpp"

hipfftResult hipfftGetVersion(int* version) {
  return answer(__func__, [&] {
    present(version) = 10000 * hipfftVersionMajor + 100 * hipfftVersionMinor + hipfftVersionPatch;
  });
}

hipfftResult hipfftGetProperty(hipfftLibraryPropertyType type, int* value) {
  return answer(__func__, [&] {
    constexpr int values[] = {hipfftVersionMajor, hipfftVersionMinor, hipfftVersionPatch};
    require(static_cast<unsigned>(type) < std::size(values), Code::invalid_type,
            "there is no such property");
    present(value) = values[type];
  });
}

hipfftResult hipfftExtPlanScaleFactor(hipfftHandle plan, double scale) {
  return answer(__func__, [&] { Borrowed(plan)->set_scale(scale); });
}
