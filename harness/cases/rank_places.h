/* Tells mpirun or srun where a case's ranks go, and what they are to be given.
 *
 * Each rank gets a core for each of its threads, and OMP_PLACES=cores then works within those. The
 * launcher is left to itself where the user has placed the ranks, and where the number of ranks or
 * of threads is not known: a guess could give a rank fewer cores than the launcher would. */
#pragma once

#include "cases/resources.h"
#include "model/topology.h"

/* Where the ranks go. Counts are 0 where they do not fit or cannot be known. */
typedef struct {
    int threads;
    int nodes, per_node;
    int sockets, per_socket; /* the most on one socket, if they are shared out among the sockets */
    bool fills_sockets;      /* so packing the ranks would share them out too */
    bool spans_sockets;      /* some rank cannot have all its cores on one socket */
} RankLayout;

/* The ranks go evenly on as few nodes as hold them. */
RankLayout ranks_lay_out(Resources wanted, const Topology *topology, Placement placement);

/* The command of a variant that has an MPI launcher, with its NAME=VALUE variables. */
typedef struct {
    const Variant *variant;
    Arena *arena;
    Strings *argv, *env;
} RankCommand;

void ranks_place(RankCommand command, Resources wanted, const Topology *topology);
/* Takes back the binding of threads, unless it is the user's. Ranks that share their cores would
 * all bind their threads to the same ones. */
void ranks_unbind_threads(RankCommand command);
/* Has the launcher give the variables to ranks on other hosts too. */
void ranks_forward_variables(RankCommand command);

/* Whether the variant's launcher or "env" has a mapping or a binding. */
bool variant_places_its_ranks(const Variant *variant);
/* Whether its mpirun is given hosts or a file of them. */
bool variant_names_hosts(const Variant *variant);
/* A digest of the mappings and bindings that its launcher inherits; 0 if there are none. */
Hash inherited_rank_places(const Variant *variant);
