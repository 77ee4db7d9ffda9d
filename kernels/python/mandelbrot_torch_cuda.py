"""PyTorch on an NVIDIA GPU, in double precision."""

import torch
from libraries import driver_cuda
from torch_steps import escape_counts
from variant import CannotRun, Problem, Result


def check() -> None:
    if not torch.backends.cuda.is_built():
        raise CannotRun("this PyTorch was built without CUDA: install a CUDA build of torch")
    driver, built = driver_cuda(), int((torch.version.cuda or "0").partition(".")[0])
    if driver and driver < built:
        raise CannotRun(
            f"this PyTorch needs CUDA {built}, and the driver runs CUDA {driver}: "
            f"install the torch for CUDA {driver} from pytorch.org, or update the driver"
        )
    if not torch.cuda.is_available():
        raise CannotRun("PyTorch finds no NVIDIA GPU with a working driver")


def run(problem: Problem) -> Result:
    result = Result()
    with result.timing("h2d_s"):
        xs = torch.tensor(problem.xs, dtype=torch.float64, device="cuda")
        ys = torch.tensor(problem.ys, dtype=torch.float64, device="cuda")
        torch.cuda.synchronize()

    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    counts = escape_counts(xs, ys, problem.iterations)
    stop.record()
    stop.synchronize()
    result.seconds["kernel_s"] = start.elapsed_time(stop) / 1000

    with result.timing("d2h_s"):
        result.counts = counts.cpu().numpy()
    return result
