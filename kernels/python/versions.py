"""Prints the versions of Python and of the distributions named, for a case's key.

A name is a glob, with _ for -. No library is imported, since this runs before every plan.
"""

import sys
from collections.abc import Iterator
from importlib.metadata import Distribution
from pathlib import Path


def installed(pattern: str) -> Iterator[str]:
    # Matching the folders' names spares parsing the metadata of every other distribution.
    for folder in sys.path:
        for path in sorted(Path(folder).glob(f"{pattern}[-.]*-info")):
            metadata = Distribution.at(path).metadata
            yield f"{metadata['Name']} {metadata['Version']}"


def main() -> None:
    interpreter = f"{sys.implementation.name} {sys.version.split()[0]}"
    libraries = [found for pattern in sys.argv[1:] for found in installed(pattern)]
    print(", ".join([interpreter, *libraries]))


if __name__ == "__main__":
    main()
