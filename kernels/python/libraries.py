"""The libraries that each variant needs, and what to tell a user who lacks one."""

import ctypes
import importlib
import importlib.util
import sys

from variant import CannotRun

# For each variant: its modules, in the order of import, and the command that installs them.
# {cuda} stands for the version of CUDA that the driver runs.
NEEDED: dict[str, tuple[list[str], str]] = {
    "python": ([], ""),
    "numpy": (["numpy"], "pip install numpy"),
    "torch-cpu": (["torch", "numpy"], "pip install torch numpy"),
    "torch-cuda": (
        ["torch", "numpy"],
        "pip install numpy, and the torch for CUDA {cuda} from pytorch.org",
    ),
    "torch-mps": (["torch", "numpy"], "pip install torch numpy"),
    "mlx": (["mlx.core", "numpy"], "pip install 'mlx[cpu]' numpy (on a Mac: mlx numpy)"),
    "numba-cuda": (["numpy", "numba.cuda"], "pip install 'numba-cuda[cu{cuda}]'"),
    "cupy": (["cupy"], "pip install cupy-cuda{cuda}x"),
}


def driver_cuda() -> int | None:
    """The newest major version of CUDA that the NVIDIA driver runs, if there is a driver."""
    version = ctypes.c_int()
    try:
        ctypes.CDLL("libcuda.so.1").cuDriverGetVersion(ctypes.byref(version))
    except OSError:
        return None
    return version.value // 1000 or None


def remedy(variant: str) -> str:
    return NEEDED[variant][1].format(cuda=driver_cuda() or 13)


def restore_row_stack() -> None:
    """numba-cuda refers to this alias of vstack on import, and NumPy 2.5 no longer has it."""
    numpy = importlib.import_module("numpy")
    vars(numpy).setdefault("row_stack", numpy.vstack)


def require(variant: str) -> None:
    """Imports the libraries of a variant, or raises CannotRun."""
    for module in NEEDED[variant][0]:
        package = module.partition(".")[0]
        if importlib.util.find_spec(package) is None:
            raise CannotRun(f"{package} is not installed for {sys.executable}: {remedy(variant)}")
        if package == "numba":
            restore_row_stack()
        try:
            importlib.import_module(module)
        except (ImportError, OSError) as error:
            raise CannotRun(f"{module} cannot be loaded ({error}): {remedy(variant)}") from error
