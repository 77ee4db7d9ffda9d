"""Runs one Python variant of the Mandelbrot workload: options in, one result line out."""

import importlib
import sys
import time
from types import ModuleType
from typing import NoReturn

EXIT_FAILED = 1
EXIT_CANNOT_RUN = 77
OLDEST_PYTHON = (3, 9)

# Before the other modules are loaded, which an older interpreter cannot do.
if sys.version_info < OLDEST_PYTHON:
    print(f"{sys.executable} is too old: install Python 3.9 or later", file=sys.stderr)
    sys.exit(EXIT_CANNOT_RUN)

# This folder may be part of an installation, so it gets no __pycache__. The libraries keep
# theirs: without it they would be compiled anew inside every end-to-end time.
LIBRARIES_SKIP_BYTECODE, sys.dont_write_bytecode = sys.dont_write_bytecode, True

import image_file  # noqa: E402
import libraries  # noqa: E402
import options  # noqa: E402
from variant import CannotRun, Problem, Result, spread  # noqa: E402

sys.dont_write_bytecode = LIBRARIES_SKIP_BYTECODE

WARM_UP_SIDE = 32
WARM_UP_ITERATIONS = 16


def fail(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)


def load_variant(name: str) -> ModuleType:
    libraries.require(name)
    sys.dont_write_bytecode = True
    module = importlib.import_module("mandelbrot_" + name.replace("-", "_"))
    sys.dont_write_bytecode = LIBRARIES_SKIP_BYTECODE
    if hasattr(module, "check"):
        module.check()
    return module


def make_problem(given: options.Options, width: int, height: int, iterations: int) -> Problem:
    xmin, xmax, ymin, ymax = given.region
    xs, ys = spread(xmin, xmax, width), spread(ymin, ymax, height)
    return Problem(xs, ys, iterations, given.threads, given.block)


def warm_up(variant: ModuleType, given: options.Options) -> None:
    """Has the library create its context and compile its kernels before anything is timed."""
    width, height = (min(side, WARM_UP_SIDE) for side in given.resolution)
    variant.run(make_problem(given, width, height, WARM_UP_ITERATIONS))


def measure(given: options.Options) -> None:
    start = time.perf_counter()
    variant = load_variant(given.variant)
    warm_up(variant, given)
    problem = make_problem(given, *given.resolution, given.iterations)
    setup_s = time.perf_counter() - start

    result: Result = variant.run(problem)
    result.seconds["setup_s"] = setup_s
    if given.output:
        with result.timing("write_s"):
            write_output(given.output, problem, result)
    with result.timing("excluded_s"):
        value = image_file.total(result.counts)
    print_result(result, value)


def write_output(path: str, problem: Problem, result: Result) -> None:
    try:
        image_file.write_bin(path, problem, result.counts)
    except OSError as error:
        fail(EXIT_FAILED, f"cannot write {path}: {error.strerror}")


def print_result(result: Result, value: int) -> None:
    fields = [f"{key}={seconds:.9f}" for key, seconds in result.seconds.items()]
    if result.threads:
        fields.append(f"threads={result.threads}")
    print("sweepbench:", *fields, f"value={value}")


def main() -> None:
    given = options.parse(sys.argv[1:], list(libraries.NEEDED))
    try:
        if given.check:
            load_variant(given.variant)
        else:
            measure(given)
    except CannotRun as reason:
        # Only the last line of stderr is kept as the reason.
        fail(EXIT_CANNOT_RUN, " ".join(str(reason).split()))
    except MemoryError:
        fail(EXIT_FAILED, "out of memory for {}x{} pixels".format(*given.resolution))


if __name__ == "__main__":
    main()
