// All that a generated kernel calls, but for its codelets.
#pragma once

#include "codelets/device/cluster.cuh"
#include "codelets/device/fused.cuh"
#include "codelets/device/interpreter.cuh"
#include "codelets/device/packed.cuh"
#include "codelets/device/real.cuh"
#include "codelets/device/stage.cuh"
#include "codelets/device/staged.cuh"
#include "codelets/device/tables.cuh"
