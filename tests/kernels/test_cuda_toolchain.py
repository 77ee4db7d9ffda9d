"""An nvcc that does not suit the compiler, driver or card costs at most the CUDA variants."""

import os
import shutil
import subprocess

import pytest
from kernel_programs import CANNOT_RUN
from support import REPO

# Answers as CUDA 12.6 does where the default compiler is gcc 14, and accepts only g++-$ACCEPTED.
FUSSY_NVCC = """#!/bin/sh
case "$*" in
--version) echo 'Cuda compilation tools, release 12.6' ;;
--list-gpu-code) printf 'sm_%s\\n' 50 70 90 ;;
*compute_120*) echo "nvcc fatal   : Unsupported gpu architecture 'compute_120'" >&2; exit 1 ;;
*-ccbin=g++-$ACCEPTED*) ;;
*) echo 'host_config.h:143:2: error: #error -- unsupported GNU version!' \\
    'gcc versions later than 13 are not supported!' >&2; exit 1 ;;
esac
"""


def planned_build(folder, accepted, *settings):
    """What `make kernels` would run and say, with that nvcc and two further compilers."""
    for name, text in {"nvcc": FUSSY_NVCC, "g++-98": "", "g++-99": ""}.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    env = {"PATH": f"{folder}:{os.environ['PATH']}", "ACCEPTED": accepted}
    command = ["make", "-n", "kernels", f"BUILD={folder}/build", *settings]
    return subprocess.run(command, cwd=REPO, env=env, capture_output=True, text=True, check=True)


def test_a_host_compiler_that_nvcc_accepts_is_found(tmp_path):
    for _ in ("tried", "remembered"):
        build = planned_build(tmp_path, "98")
        (line,) = [line for line in build.stdout.splitlines() if "-c kernels/saxpy/cuda.cu" in line]
        assert "-ccbin=g++-98" in line
        assert build.stderr == ""


@pytest.mark.parametrize(
    ("accepted", "settings", "advice"),
    [
        ("none", [], "Install g++-13"),
        ("98", ["NVCCFLAGS=-ccbin=g++-99"], "Install g++-13"),
        ("98", ["CUDA_ARCH=120"], "Choose CUDA_ARCH among 50 70 90"),
    ],
)
def test_otherwise_the_rest_is_built_with_advice(tmp_path, accepted, settings, advice):
    build = planned_build(tmp_path, accepted, *settings)
    assert "kernels/mandelbrot-simd" in build.stdout
    assert "cuda.cu" not in build.stdout
    assert "The CUDA variants are left out" in build.stderr
    assert advice in build.stderr


# Stands in for the CUDA runtime on a machine with the driver and the card that argv describes.
RUNTIME = """
#include "common/gpu.cu"
#include <stdio.h>
static int driver, arch;
cudaError_t cudaDriverGetVersion(int *version) { *version = driver; return cudaSuccess; }
cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return driver < CUDART_VERSION ? cudaErrorInsufficientDriver : cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
    *value = attribute == cudaDevAttrComputeCapabilityMajor ? arch / 10 : arch % 10;
    return cudaSuccess;
}
const char *cudaGetErrorString(cudaError_t) { return ""; }
int main(int, char **argv) { driver = atoi(argv[1]); arch = atoi(argv[2]); gpu_require(); }
"""


@pytest.fixture(scope="module")
def gpu_check(tmp_path_factory):
    nvcc = shutil.which("nvcc")
    if not nvcc:
        pytest.skip("built without nvcc")
    folder = tmp_path_factory.mktemp("runtime")
    (folder / "runtime.cpp").write_text(RUNTIME)
    flags = [f"-I{REPO}/kernels", "-D_GNU_SOURCE", "-DOLDEST_CUDA_ARCH=75", "--cudart=none"]
    unused_is_dropped = ["-Xcompiler=-ffunction-sections,-fdata-sections", "-Xlinker=--gc-sections"]
    sources = ["runtime.cpp", REPO / "kernels/common/process.c"]
    command = [nvcc, *flags, *unused_is_dropped, "--no-device-link", *sources, "-o", "check"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "check"


@pytest.mark.parametrize(
    ("driver", "arch", "status", "advice"),
    [
        (99000, 75, 0, ""),
        (
            99000,
            61,
            CANNOT_RUN,
            "cannot build for this GPU (compute capability 6.1): run make with",
        ),
        (11040, 80, CANNOT_RUN, "NVCC= naming the nvcc of CUDA 11"),
    ],
)
def test_an_old_card_or_driver_is_told_to_use_an_older_cuda(
    gpu_check, driver, arch, status, advice
):
    command = [gpu_check, str(driver), str(arch)]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.returncode == status
    assert advice in process.stderr
