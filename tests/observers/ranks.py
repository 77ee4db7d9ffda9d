"""ranks.c for mpi4py. Rank 0 works three times as long as the others, and a reduction sleeps."""

import os
import time
from array import array

import mpi4py

mpi4py.rc.initialize = False
from mpi4py import MPI  # noqa: E402

MPI.Init()
start = MPI.Wtime()
time.sleep(0.1 if MPI.COMM_WORLD.rank else 0.3)
useful = MPI.Wtime() - start
slow = MPI.Op.Create(lambda *_: time.sleep(0.1), commute=True)
MPI.COMM_WORLD.Allreduce(MPI.IN_PLACE, array("i", [0]), slow)
MPI.COMM_WORLD.Barrier()
os.write(1, f"account {useful} {MPI.Wtime() - start}\n".encode())
MPI.Finalize()
