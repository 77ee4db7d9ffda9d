"""Plain loops in the interpreter, in double precision."""

from array import array

from variant import Problem, Result


def escape_count(x: float, y: float, iterations: int) -> int:
    a = b = 0.0
    for count in range(iterations):
        aa, bb = a * a, b * b
        if aa + bb > 4.0:
            return count
        a, b = aa - bb + x, 2.0 * a * b + y
    return iterations


def run(problem: Problem) -> Result:
    xs, ys, iterations = problem.xs, problem.ys, problem.iterations
    result = Result()
    with result.timing("kernel_s"):
        result.counts = array("I", (escape_count(x, y, iterations) for y in ys for x in xs))
    return result
