"""PyTorch on the CPU's threads, in double precision."""

import torch
from torch_steps import escape_counts
from variant import Problem, Result


def run(problem: Problem) -> Result:
    if problem.threads:
        torch.set_num_threads(problem.threads)
    xs = torch.tensor(problem.xs, dtype=torch.float64)
    ys = torch.tensor(problem.ys, dtype=torch.float64)
    result = Result()
    with result.timing("kernel_s"):
        result.counts = escape_counts(xs, ys, problem.iterations).numpy()
    result.threads = torch.get_num_threads()
    return result
