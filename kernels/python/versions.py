"""Prints the versions of Python and of the distributions named, for a case's key.

A name is a glob, with _ for -. No library is imported, since this runs before every plan.
"""

import sys
from pathlib import Path


def describe(path: Path) -> str:
    try:
        from importlib.metadata import Distribution
    except ImportError:  # an interpreter so old that the driver skips its variants
        return path.name
    metadata = Distribution.at(path).metadata
    return f"{metadata['Name']} {metadata['Version']}"


def installed(pattern: str) -> "list[Path]":
    # Matching the folders' names spares parsing the metadata of every other distribution.
    name = f"{pattern}[-.]*-info"
    return [path for folder in sys.path for path in sorted(Path(folder).glob(name))]


def main() -> None:
    interpreter = f"{sys.implementation.name} {sys.version.split()[0]}"
    libraries = [describe(path) for pattern in sys.argv[1:] for path in installed(pattern)]
    print(", ".join([interpreter, *libraries]))


if __name__ == "__main__":
    main()
