#!/usr/bin/env bash
# check_exports.sh LIBRARY NVCC...: it exports the functions of cufftXt.h, versioned, and no more,
# and needs nothing but the C library.
set -euo pipefail
library=$1
shift

declared=$("$@" -E -x c++ -DCUFFTAPI= --pre-include cufftXt.h /dev/null |
  grep -oP '^\s*cufftResult\s+\K\w+(?=\s*\()' | sed 's/$/@@libcufft.so.12/' | sort -u)
exported=$(nm --dynamic --defined-only "$library" | awk '$2 != "A" { print $3 }' | sort)
diff <(echo "$declared") <(echo "$exported")
diff /dev/null <(objdump -p "$library" | awk '$1 == "NEEDED" && $2 !~ /^(lib(c|m|dl|rt|pthread)\.|ld-)/')
