"""Images to try the Mandelbrot variants on, at the places where shortcuts could go wrong."""

import cmath
import math
import os
import random

WHOLE = (-2.5, 1, -1.25, 1.25)
BOUNDARY = (-0.7485, -0.7445, 0.098, 0.102)
SEED = int(os.environ.get("SWEEPBENCH_TEST_SEED", "1"))
BLOCKS = ["16x16", "8x16", "32x8", "128", "1x1", "7x3", "32x32", "1x64", "1024"]


def axis(low, high, pixels):
    return [low + (high - low) * i / (pixels - 1) for i in range(pixels)] if pixels > 1 else [low]


def cardioid_edge(rng):
    turn = cmath.exp(1j * rng.uniform(0, math.tau))
    return turn / 2 - turn * turn / 4, 10 ** rng.uniform(-12, -1)


def bulb_edge(rng):
    return cmath.rect(0.25, rng.uniform(0, math.tau)) - 1, 10 ** rng.uniform(-12, -1)


def tip(rng):
    return complex(-2), 10 ** rng.uniform(-14, -1)


def escape_circle(rng):
    return cmath.rect(2, rng.uniform(0, math.tau)), 10 ** rng.uniform(-14, 1)


def real_axis(rng):
    return complex(rng.uniform(-2, 0.3)), 10 ** rng.uniform(-8, 0)


def anywhere(rng):
    return complex(rng.uniform(-1.6, 0.4), rng.uniform(-1, 1)), rng.uniform(0.05, 1.5)


PLACES = [cardioid_edge, bulb_edge, tip, escape_circle, real_axis, anywhere]


def random_cases(count):
    rng = random.Random(SEED)
    for index in range(count):
        centre, radius = PLACES[index % len(PLACES)](rng)
        x, y = centre.real, centre.imag
        region = (x - radius, x + radius, y - radius, y + radius)
        iterations = rng.choice([rng.randint(1, 40), rng.randint(41, 400), rng.randint(401, 3000)])
        width = rng.randint(1, 300)
        height = rng.randint(1, max(2, min(90, 1_000_000 // (width * iterations))))
        yield width, height, iterations, region
