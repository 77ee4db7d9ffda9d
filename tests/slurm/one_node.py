"""A private Slurm of one node, listening on loopback only. It needs root."""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

CONFIG = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
MaxArraySize=3
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        return [each.getsockname()[1] for each in sockets]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.ports = free_ports(2)
        self.env = {"SLURM_CONF": str(folder / "slurm.conf")}
        self.daemons = []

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

    def start_daemon(self, *command):
        # In a namespace of its own the daemon's host name is localhost, which is what it binds to.
        renamed = ["unshare", "--uts", "sh", "-c", 'hostname localhost && exec "$@"', "sh"]
        env = {**os.environ, **self.env, "PATH": f"{os.environ['PATH']}:/usr/sbin"}
        with open(self.folder / "log", "a") as log:
            self.daemons.append(
                subprocess.Popen([*renamed, *command], env=env, stdout=log, stderr=log)
            )

    def start(self):
        folder = self.folder
        (folder / "slurm.conf").write_text(CONFIG.format(folder=folder, ports=self.ports))
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        files = {"key-file": "key", "socket": "socket", "pid-file": "pid", "seed-file": "seed"}
        options = [f"--{option}={folder}/munge.{name}" for option, name in files.items()]
        self.start_daemon("munged", "--foreground", "--force", *options)
        self.wait_until((folder / "munge.socket").exists, "munged")
        self.start_daemon("slurmctld", "-D")
        self.start_daemon("slurmd", "-D")
        self.wait_until(lambda: self.ask("sinfo", "-ho", "%T").strip() == "idle", "the node")

    def stop(self):
        if len(self.daemons) == 3:
            self.ask("scancel", "--partition=main")
            self.drain()
        for daemon in reversed(self.daemons):
            daemon.terminate()
            daemon.wait()


@contextlib.contextmanager
def running_cluster():
    with tempfile.TemporaryDirectory(prefix="slurm-") as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()
