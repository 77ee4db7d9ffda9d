! ranks.c in Fortran: through mpif.h, or with -DMODULE=mpi or -DMODULE=mpi_f08 -DF08.
! Rank 0 works three times as long as the others, and a reduction sleeps.
module sleeping
    use iso_c_binding
    interface
        subroutine usleep(microseconds) bind(c)
            import c_int
            integer(c_int), value :: microseconds
        end subroutine
    end interface
contains
    subroutine slow_operation(in, out, count, type)
#ifdef F08
        use mpi_f08
        type(c_ptr), value :: in, out
        type(MPI_Datatype) :: type
#else
        integer :: in, out, type
#endif
        integer :: count
        call usleep(100000)
    end subroutine
end module

program ranks
    use sleeping
#ifdef MODULE
    use MODULE
#else
    include "mpif.h"
#endif
#ifdef F08
    type(MPI_Op) :: slow
#else
    integer :: slow
#endif
    integer :: rank, error, word = 0, total
    double precision :: start, useful

    call MPI_Init(error)
    start = MPI_Wtime()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call usleep(merge(300000, 100000, rank == 0))
    useful = MPI_Wtime() - start
    call MPI_Op_create(slow_operation, .true., slow, error)
    call MPI_Allreduce(word, total, 1, MPI_INTEGER, slow, MPI_COMM_WORLD, error)
    call MPI_Barrier(MPI_COMM_WORLD, error)
    print "(a, 2f10.6)", "account", useful, MPI_Wtime() - start
    call MPI_Finalize(error)
end program
