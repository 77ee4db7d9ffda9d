"""A private Slurm of two nodes, on loopback in a network of its own. It needs root.

Each node is a slurmd with its own host name and local disk. Each seems to have 2 sockets of 2 cores
with SMT: hwloc is given that topology, and pretend_cpus.c keeps track of what is bound where.
"""

import contextlib
import ctypes
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from hardware import build_pretend_cpus, hwloc_xml, pretend_cores, server
from launchers import AS_ROOT

NODE = server(sockets=2, cores=2)
PORTS = (6817, 6818, 6819)
# Open MPI will not join two hosts through loopback, so it gets a device that leads nowhere.
MPI_ADDRESS = "192.0.2.1/24"
CLONE_NEWNS, CLONE_NEWNET = 0x20000, 0x40000000

CONFIG = """\
ClusterName=test
SlurmctldHost=login(127.0.0.1)
SlurmctldPort={ports[0]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
TmpFS={folder}/local
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=10
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
ReturnToService=2
MaxArraySize=3
GresTypes=gpu
NodeName=DEFAULT Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=500 Gres=gpu:1
NodeName=one Port={ports[1]}
NodeName=two Port={ports[2]}
PartitionName=main Nodes=ALL Default=YES State=UP
PartitionName=other Nodes=ALL State=UP
"""


def enter_private_network(folder):
    """This process and all that it starts stay there."""
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNS | CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "cannot make a private network")
    (folder / "hosts").write_text("127.0.0.1 localhost login one two\n")
    script = f"""mount --make-rprivate /; mount --bind "$0" /etc/hosts
        PATH=$PATH:/usr/sbin; ip link set lo up; ip link add mpi up type veth peer name mpi-peer
        ip link set mpi-peer up; ip address add {MPI_ADDRESS} dev mpi"""
    subprocess.run(["sh", "-ec", script, folder / "hosts"], check=True)


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.daemons = []
        self.is_up = False
        (folder / "node.xml").write_text(hwloc_xml(NODE))
        (folder / "local").mkdir()
        self.env = {
            "SLURM_CONF": str(folder / "slurm.conf"),
            "TMPDIR": str(folder / "local"),
            "HWLOC_XMLFILE": str(folder / "node.xml"),
            "HWLOC_THISSYSTEM": "1",
            "LD_PRELOAD": str(build_pretend_cpus(folder)),
            "PRETEND_CORES": pretend_cores(NODE),
            **AS_ROOT,
            "OMPI_MCA_if_base_do_not_resolve": "1",  # or both nodes would pass for this one
            "OMPI_MCA_pml": "ob1",
            "OMPI_MCA_btl": "self,vader,tcp",
            "OMPI_MCA_btl_tcp_if_include": "mpi",
            "OMPI_MCA_oob_tcp_if_include": "mpi",
            "OMPI_MCA_mpi_yield_when_idle": "1",
            "PRTE_MCA_prte_do_not_resolve": "1",
            "PRTE_MCA_prte_if_include": "mpi",
            "HYDRA_IFACE": "mpi",
        }

    def ask(self, *command):
        env = {**os.environ, **self.env}
        return subprocess.run(command, env=env, capture_output=True, text=True).stdout

    def wait_until(self, condition, what):
        deadline = time.monotonic() + 120
        while not condition():
            log = (self.folder / "log").read_text()[-3000:]
            assert time.monotonic() < deadline, f"gave up waiting for {what}\n{log}"
            time.sleep(0.1)

    def drain(self):
        self.wait_until(lambda: not self.ask("squeue", "--noheader"), "the queue to empty")

    def start_daemon(self, host, *command):
        # A daemon listens on the address of its host's name.
        become = f'hostname {host}; mount -t tmpfs none "$TMPDIR"; exec "$@"'
        renamed = ["unshare", "--uts", "--mount", "sh", "-ec", become, "sh"]
        env = {**os.environ, **self.env, "PATH": f"{os.environ['PATH']}:/usr/sbin"}
        with open(self.folder / "log", "a") as log:
            self.daemons.append(
                subprocess.Popen([*renamed, *command], env=env, stdout=log, stderr=log)
            )

    def start(self):
        folder = self.folder
        (folder / "slurm.conf").write_text(CONFIG.format(folder=folder, ports=PORTS))
        (folder / "gres.conf").write_text("Name=gpu File=/dev/zero\n")
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        files = {"key-file": "key", "socket": "socket", "pid-file": "pid", "seed-file": "seed"}
        options = [f"--{option}={folder}/munge.{name}" for option, name in files.items()]
        self.start_daemon("login", "munged", "--foreground", "--force", *options)
        self.wait_until((folder / "munge.socket").exists, "munged")
        self.start_daemon("login", "slurmctld", "-D")
        for node in "one", "two":
            self.start_daemon(node, "slurmd", "-D", "-N", node)
        idle = ["sinfo", "--partition=main", "--states=idle", "--noheader", "--format=%D"]
        self.wait_until(lambda: self.ask(*idle).strip() == "2", "the nodes")
        self.is_up = True

    def stop(self):
        if self.is_up:
            self.ask("scancel", "--user=root")
            self.drain()
        for daemon in reversed(self.daemons):
            daemon.terminate()
            daemon.wait()


def runs_of(project):
    """Each run's header and samples."""
    runs = []
    for path in sorted(project.results.glob("*.jsonl")):
        header, *lines = map(json.loads, path.read_text().splitlines())
        runs.append((header, [line for line in lines if line["type"] == "sample"]))
    return runs


@contextlib.contextmanager
def running_cluster():
    with tempfile.TemporaryDirectory(prefix="slurm-") as folder:
        enter_private_network(Path(folder))
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()
