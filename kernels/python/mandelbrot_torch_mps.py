"""PyTorch on an Apple GPU, in single precision, since Metal has no doubles."""

import torch
from torch_steps import escape_counts
from variant import CannotRun, Problem, Result


def check() -> None:
    if not torch.backends.mps.is_available():
        raise CannotRun("PyTorch finds no Apple GPU: torch-mps needs macOS on Apple silicon")


def run(problem: Problem) -> Result:
    result = Result()
    with result.timing("h2d_s"):
        xs = torch.tensor(problem.xs, dtype=torch.float32, device="mps")
        ys = torch.tensor(problem.ys, dtype=torch.float32, device="mps")
        torch.mps.synchronize()
    with result.timing("kernel_s"):
        counts = escape_counts(xs, ys, problem.iterations)
        torch.mps.synchronize()
    with result.timing("d2h_s"):
        result.counts = counts.cpu().numpy()
    return result
