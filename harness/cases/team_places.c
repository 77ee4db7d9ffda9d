#include "cases/team_places.h"

/* Some of a topology's cores, in its order. */
typedef struct {
    const Core **items;
    size_t count;
} Cores;

typedef enum { BY_SOCKET, BY_NUMA_NODE, BY_CORE } Level;

typedef struct {
    Arena *arena;
    const Topology *topology;
    int *team;
    bool shares_cores; /* every core has a thread already */
} Dealer;

static void give_thread(const Dealer *dealer, const Core *core) {
    dealer->team[core - dealer->topology->cores.items]++;
}

/* This and take_first choose as GCC's runtime does, so that on a machine of one NUMA node the
 * threads are where OMP_PLACES=cores would put them. */
static void space_out(const Dealer *dealer, Cores cores, size_t threads) {
    for (size_t i = 0, at = 0; i < threads; i++) {
        give_thread(dealer, cores.items[at]);
        at += cores.count / threads + (i < cores.count % threads);
    }
}

static void take_first(const Dealer *dealer, Cores cores, size_t threads) {
    for (size_t i = 0; i < threads; i++)
        give_thread(dealer, cores.items[i]);
}

static int domain_of(const Core *core, Level level) {
    return level == BY_SOCKET ? core->socket : core->numa_node;
}

/* There are no more threads than cores. A domain that is full passes its turn. */
static void spread(const Dealer *dealer, Cores cores, size_t threads, Level level) {
    if (level == BY_CORE) {
        (dealer->shares_cores ? take_first : space_out)(dealer, cores, threads);
        return;
    }
    Cores *domains = arena_array(dealer->arena, cores.count, sizeof *domains);
    size_t count = 0;
    for (size_t i = 0; i < cores.count; i++) {
        if (i == 0 || domain_of(cores.items[i], level) != domain_of(cores.items[i - 1], level))
            domains[count++].items = &cores.items[i];
        domains[count - 1].count++;
    }
    size_t *shares = arena_array(dealer->arena, count, sizeof *shares);
    for (size_t turn = 0; count && threads; turn = (turn + 1) % count) {
        bool has_room = shares[turn] < domains[turn].count;
        shares[turn] += has_room;
        threads -= has_room;
    }
    for (size_t i = 0; i < count; i++)
        spread(dealer, domains[i], shares[i], level + 1);
}

static Cores no_cores(const Dealer *dealer) {
    return (Cores){arena_array(dealer->arena, dealer->topology->cores.count, sizeof(void *)), 0};
}

/* Returns the number of threads that it placed. */
static size_t deal_lap(const Dealer *dealer, Placement placement, size_t lap, bool slow,
                       size_t threads) {
    Cores cores = no_cores(dealer);
    LIST_EACH (core, dealer->topology->cores)
        if (core->slow == slow && core->cpus.count > lap)
            cores.items[cores.count++] = core;
    threads = threads < cores.count ? threads : cores.count;
    if (placement == PLACE_CLOSE)
        take_first(dealer, cores, threads);
    else
        spread(dealer, cores, threads, BY_SOCKET);
    return threads;
}

const int *team_on_cores(Arena *arena, const Topology *topology, Placement placement, int threads) {
    Dealer dealer = {arena, topology, arena_array(arena, topology->cores.count, sizeof(int)),
                     false};
    for (size_t lap = 0, left = (size_t)threads; left; lap++) {
        dealer.shares_cores = lap > 0;
        size_t placed = deal_lap(&dealer, placement, lap, false, left);
        placed += deal_lap(&dealer, placement, lap, true, left - placed);
        if (!placed)
            return NULL;
        left -= placed;
    }
    return dealer.team;
}

static void add_place(Text *text, const Core *core) {
    LIST_EACH (cpu, core->cpus)
        text_printf(text, "%c%u", cpu == core->cpus.items ? '{' : ',', *cpu);
    text_add_char(text, '}');
}

/* Fast cores come first, so that the main thread, which runs the serial parts, is on one. */
void team_describe(Text *text, const Topology *topology, const int *team) {
    const char *separator = "";
    for (int slow = 0; slow < 2; slow++) {
        LIST_EACH (core, topology->cores) {
            for (int i = 0; core->slow == slow && i < team[core - topology->cores.items]; i++) {
                text_add(text, separator);
                add_place(text, core);
                separator = ",";
            }
        }
    }
}
