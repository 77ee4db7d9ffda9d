"""Machines that are not there: as hwloc's XML, and as the CPUs that pretend_cpus.c shows."""

import subprocess
from collections import namedtuple
from itertools import groupby

from support import REPO

Core = namedtuple("Core", "socket numa cpus kind", defaults=[None])


def server(sockets, cores, smt=2, numa=1, interleaved=False):
    """`cores` and `numa` are for each socket. Interleaved, CPUs' numbers alternate sockets."""
    machine = []
    for socket in range(sockets):
        for core in range(cores):
            first = core * sockets + socket if interleaved else socket * cores + core
            cpus = tuple(first + lap * sockets * cores for lap in range(smt))
            machine.append(Core(socket, socket * numa + core * numa // cores, cpus))
    return machine


def _bitmap(numbers):
    mask = sum(1 << number for number in set(numbers))
    return f"0x{mask >> 32:08x},0x{mask & 0xFFFFFFFF:08x}"


def _cpus(cores):
    return _bitmap(cpu for core in cores for cpu in core.cpus)


def _object(kind, index, cores, inside="", extra=""):
    cpus, nodes = _cpus(cores), _bitmap(core.numa for core in cores)
    sets = f'cpuset="{cpus}" complete_cpuset="{cpus}" nodeset="{nodes}" complete_nodeset="{nodes}"'
    return f'<object type="{kind}" os_index="{index}" {sets}{extra}>\n{inside}</object>\n'


def _numa_node(index, cores):
    inside = _object("NUMANode", index, cores, extra=' local_memory="1073741824"')
    for core in cores:
        threads = "".join(_object("PU", cpu, [core._replace(cpus=[cpu])]) for cpu in core.cpus)
        inside += _object("Core", core.cpus[0], [core], threads)
    return _object("Group", index, cores, inside)


def hwloc_xml(machine, allowed=None):
    """A core's `kind` is the name and value of what hwloc knows of it."""
    sockets = ""
    for socket, cores in groupby(machine, lambda core: core.socket):
        cores = list(cores)
        nodes = [_numa_node(n, list(own)) for n, own in groupby(cores, lambda core: core.numa)]
        sockets += _object("Package", socket, cores, "".join(nodes))
    kinds = "".join(
        f'<cpukind cpuset="{_cpus(core for core in machine if core.kind == kind)}">\n'
        f'<info name="{kind[0]}" value="{kind[1]}"/>\n</cpukind>\n'
        for kind in {core.kind for core in machine} - {None}
    )
    usable = _bitmap(allowed) if allowed else _cpus(machine)
    extra = f' allowed_cpuset="{usable}" allowed_nodeset="{_bitmap(c.numa for c in machine)}"'
    root = _object("Machine", 0, machine, sockets, extra)
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE topology SYSTEM "hwloc2.dtd">\n'
    return f'{head}<topology version="2.0">\n{root}{kinds}</topology>\n'


def pretend_cores(machine):
    return " ".join(",".join(map(str, core.cpus)) for core in machine)


def build_pretend_cpus(folder):
    library = folder / "pretend_cpus.so"
    source = REPO / "tests/pretend_cpus.c"
    command = ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library, "-ldl"]
    subprocess.run(command, check=True)
    return library


def threads_shown(output):
    """What show_places.c printed: (host, rank, CPUs) for each thread, by rank and thread."""
    rows = [line.split()[1:] for line in output.splitlines() if line.startswith("thread ")]
    rows.sort(key=lambda row: (int(row[1]), int(row[2])))
    return [(host, int(rank), tuple(map(int, cpus))) for host, rank, _, *cpus in rows]
