"""The libraries that each variant needs, and what to tell a user who lacks one."""

import importlib
import importlib.util
import sys

from variant import CannotRun

# For each variant: its modules, in the order of import, and the command that installs them.
NEEDED: dict[str, tuple[list[str], str]] = {
    "python": ([], ""),
    "numpy": (["numpy"], "pip install numpy"),
    "torch-cpu": (["torch", "numpy"], "pip install torch numpy"),
    "torch-cuda": (["torch", "numpy"], "pip install torch numpy"),
    "torch-mps": (["torch", "numpy"], "pip install torch numpy"),
    "mlx": (["mlx.core", "numpy"], "pip install 'mlx[cpu]' numpy (on a Mac: mlx numpy)"),
    "numba-cuda": (["numpy", "numba.cuda"], "pip install 'numba-cuda[cu13]' (or [cu12])"),
    "cupy": (["cupy"], "pip install cupy-cuda13x (or cupy-cuda12x)"),
}


def restore_row_stack() -> None:
    """numba-cuda refers to this alias of vstack on import, and NumPy 2.5 no longer has it."""
    numpy = importlib.import_module("numpy")
    vars(numpy).setdefault("row_stack", numpy.vstack)


def require(variant: str) -> None:
    """Imports the libraries of a variant, or raises CannotRun."""
    modules, remedy = NEEDED[variant]
    for module in modules:
        package = module.partition(".")[0]
        if importlib.util.find_spec(package) is None:
            raise CannotRun(f"{package} is not installed for {sys.executable}: {remedy}")
        if package == "numba":
            restore_row_stack()
        try:
            importlib.import_module(module)
        except (ImportError, OSError) as error:
            raise CannotRun(f"{module} cannot be loaded ({error}): {remedy}") from error
