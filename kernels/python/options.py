"""The driver's command line, which follows that of the C kernels."""

from __future__ import annotations

import argparse
import math
import re

LARGEST_COUNT = 2**31 - 1


class Options(argparse.Namespace):
    variant: str
    resolution: tuple[int, int]
    iterations: int
    region: tuple[float, ...]
    threads: int | None
    block: tuple[int, int]
    output: str | None
    check: bool


def count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text) or not 1 <= int(text) <= LARGEST_COUNT:
        raise argparse.ArgumentTypeError(
            f"expected a whole number from 1 to {LARGEST_COUNT}, not '{text}'"
        )
    return int(text)


def resolution(text: str) -> tuple[int, int]:
    width, cross, height = text.partition("x")
    return count(width), count(height if cross else width)


def block(text: str) -> tuple[int, int]:
    width, cross, height = text.partition("x")
    return count(width), count(height) if cross else 1


def region(text: str) -> tuple[float, ...]:
    try:
        xmin, xmax, ymin, ymax = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected xmin,xmax,ymin,ymax, not '{text}'") from None
    if not (0 < xmax - xmin < math.inf and 0 < ymax - ymin < math.inf):
        raise argparse.ArgumentTypeError(
            f"expected finite bounds, each minimum below its maximum, not '{text}'"
        )
    return xmin, xmax, ymin, ymax


def bin_path(text: str) -> str:
    if not text.endswith(".bin"):
        raise argparse.ArgumentTypeError(
            f"expected a name ending in .bin (mandelbrot-view draws it), not '{text}'"
        )
    return text


def attach_region(arguments: list[str]) -> list[str]:
    """Joins --region to its value, whose minus sign argparse would take for an option's."""
    attached: list[str] = []
    for argument in arguments:
        if attached[-1:] == ["--region"]:
            attached[-1] += "=" + argument
        else:
            attached.append(argument)
    return attached


def parse(arguments: list[str], variants: list[str]) -> Options:
    parser = argparse.ArgumentParser(description="Time one Python variant of the Mandelbrot set.")
    add = parser.add_argument
    add("variant", choices=variants)
    add("--resolution", type=resolution, default="1000", metavar="WxH", help="default: %(default)s")
    add("--iterations", type=count, default="1000", metavar="N", help="default: %(default)s")
    add("--region", type=region, default="-2.5,1,-1.25,1.25", help="default: %(default)s")
    add("--threads", type=count, metavar="N", help="for torch-cpu; default: PyTorch's choice")
    add("--block", type=block, default="16x16", help="for numba-cuda; default: %(default)s")
    add("--output", type=bin_path, metavar="FILE.bin", help="write the counts")
    add("--check", action="store_true", help="only exit 0 if the variant can run here, else 77")
    return parser.parse_args(attach_region(arguments), Options())
