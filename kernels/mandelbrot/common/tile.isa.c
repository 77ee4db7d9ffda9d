/* One tile, on vectors.
 *
 * Most pixels escape at once, so each first takes a few tested steps. The survivors are packed
 * into a list, which then advances in passes of untested steps. After each pass the list is packed
 * again, so no lane idles; an orbit that escaped during the pass is taken back to where the pass
 * began and replayed with a test at every step. */
#include "common/vector.h"
#include "mandelbrot/common/orbit.h"
#include "mandelbrot/common/tiles.h"

enum {
    /* Vectors in flight. A step's latency takes four to cover; the rest is slack. */
    PASS_VECTORS = VEC_REGISTERS == 32 ? 6 : 5,
    TESTED_VECTORS = VEC_REGISTERS == 32 ? 4 : 2,
    PASS_LANES = PASS_VECTORS * VEC_LANES,
    TESTED_LANES = TESTED_VECTORS * VEC_LANES,
    /* Room for the last group of vectors to reach past the end. */
    LIST_CAPACITY = TILE_PIXELS + PASS_LANES + VEC_LANES,

    OPENING_STEPS = 12,
    /* Passes are multiples of this, as are the commonest periods of cycles. */
    PASS_UNIT = 12,
    LONGEST_PASS = 40 * PASS_UNIT,
    LONGEST_PRUNED_PASS = 10 * PASS_UNIT,
};
_Static_assert(TILE_WIDTH % TESTED_LANES == 0, "a row of a tile is whole groups of vectors");

/* Unfinished orbits that have all taken the same number of steps. */
struct orbit_list {
    _Alignas(64) double x[LIST_CAPACITY];
    double y[LIST_CAPACITY], a[LIST_CAPACITY], b[LIST_CAPACITY];
    double slot[LIST_CAPACITY]; /* the pixel's index in the tile */
    int length;
};

struct tile_scratch {
    struct orbit_list running; /* advanced in passes */
    struct orbit_list tested;  /* to be finished with a test at every step */
    /* An earlier z of each running orbit. To meet it again is to be in a cycle. */
    _Alignas(64) double earlier_a[LIST_CAPACITY];
    double earlier_b[LIST_CAPACITY];
    double column_x[TILE_WIDTH];
    int32_t counts[TILE_PIXELS];
};
_Static_assert(sizeof(struct tile_scratch) <= TILE_SCRATCH_BYTES, "the scratch area is too small");

/* One vector of orbits; the fields are those of struct orbit. */
struct orbits {
    vec x, y, a, b;
};

#define ALWAYS_INLINE static inline __attribute__((always_inline))

static const double LANE_NUMBERS[8] = {0, 1, 2, 3, 4, 5, 6, 7};

ALWAYS_INLINE void step(struct orbits *orbits) {
    vec partial = vec_fma(-orbits->b, orbits->b, orbits->x);
    orbits->b = vec_fma(orbits->a + orbits->a, orbits->b, orbits->y);
    orbits->a = vec_fma(orbits->a, orbits->a, partial);
}

ALWAYS_INLINE vec_mask norm_at_most(vec real, vec imaginary, double limit) {
    return vec_at_most(vec_fma(real, real, imaginary * imaginary), vec_all(limit));
}

ALWAYS_INLINE vec_mask in_cardioid_or_bulb(vec x, vec y) {
    vec from_cusp = x - 0.25;
    vec q = vec_fma(from_cusp, from_cusp, y * y);
    return vec_at_most(vec_fma(q, q + from_cusp, vec_all(INTERIOR_MARGIN)), 0.25 * y * y) |
           norm_at_most(x + 1.0, y, 0.0625 - INTERIOR_MARGIN);
}

/* Of a vector that starts at item `first`, the lanes that lie before item `end`. */
ALWAYS_INLINE vec_mask lanes_before(int first, int end) {
    return vec_at_most(vec_load(LANE_NUMBERS), vec_all(end - first - 1));
}

ALWAYS_INLINE struct orbits list_load(const struct orbit_list *list, int at) {
    return (struct orbits){vec_load(list->x + at), vec_load(list->y + at), vec_load(list->a + at),
                           vec_load(list->b + at)};
}

ALWAYS_INLINE void list_append(struct orbit_list *list, unsigned lanes, struct orbits orbits,
                               vec slots) {
    int at = list->length;
    vec_store_packed(list->x + at, lanes, orbits.x);
    vec_store_packed(list->y + at, lanes, orbits.y);
    vec_store_packed(list->a + at, lanes, orbits.a);
    vec_store_packed(list->b + at, lanes, orbits.b);
    vec_store_packed(list->slot + at, lanes, slots);
    list->length = at + __builtin_popcount(lanes);
}

/* Orbits that are tested after every step. A lane is alive until it escapes. */
struct tested_group {
    struct orbits orbits[TESTED_VECTORS];
    vec counts[TESTED_VECTORS];
    vec_mask alive[TESTED_VECTORS];
};

/* Takes up to `steps` steps and returns whether any lane is still alive. */
ALWAYS_INLINE bool follow_group(struct tested_group *group, int steps) {
    for (int taken = 0; taken < steps; taken++) {
        vec_mask any = {0};
        UNROLLED
        for (int v = 0; v < TESTED_VECTORS; v++) {
            struct orbits *orbits = &group->orbits[v];
            step(orbits);
            group->counts[v] = vec_add_where(group->alive[v], group->counts[v], vec_all(1));
            group->alive[v] &= norm_at_most(orbits->a, orbits->b, ESCAPE_NORM);
            any |= group->alive[v];
        }
        if (!vec_bits(any))
            return false;
    }
    return true;
}

/* Lists the lanes that outlived the opening. They count as inside until they are seen to escape. */
ALWAYS_INLINE void list_survivors(struct tile_scratch *scratch, struct orbits orbits,
                                  vec_mask alive, int slot) {
    vec slots = vec_load(LANE_NUMBERS) + (double)slot;
    unsigned deferrable = vec_bits(norm_at_most(orbits.x, orbits.y, DEFERRABLE_NORM));
    list_append(&scratch->running, vec_bits(alive) & deferrable, orbits, slots);
    if (vec_bits(alive) & ~deferrable)
        list_append(&scratch->tested, vec_bits(alive) & ~deferrable, orbits, slots);
}

struct opening {
    int width, iterations, steps;
    bool prune;
};

/* The first steps of TESTED_LANES neighbouring pixels, from `column` of the tile's row `row`. */
ALWAYS_INLINE void open_group(struct tile_scratch *scratch, struct opening opening, int column,
                              int row, double y) {
    struct tested_group group;
    UNROLLED
    for (int v = 0; v < TESTED_VECTORS; v++) {
        int first = column + v * VEC_LANES;
        vec x = vec_load(scratch->column_x + first);
        group.orbits[v] = (struct orbits){x, vec_all(y), vec_all(0), vec_all(0)};
        group.counts[v] = vec_all(0);
        group.alive[v] = lanes_before(first, opening.width);
        if (opening.prune) {
            vec_mask inside = in_cardioid_or_bulb(x, vec_all(y));
            group.counts[v] = vec_add_where(inside, vec_all(0), vec_all(opening.iterations));
            group.alive[v] &= (vec_mask)~inside;
        }
    }

    bool survivors = follow_group(&group, opening.steps);
    vec remaining = vec_all(opening.iterations - opening.steps);
    UNROLLED
    for (int v = 0; v < TESTED_VECTORS; v++) {
        int slot = row * TILE_WIDTH + column + v * VEC_LANES;
        vec_store_integers(scratch->counts + slot,
                           vec_add_where(group.alive[v], group.counts[v], remaining));
        if (survivors)
            list_survivors(scratch, group.orbits[v], group.alive[v], slot);
    }
}

/* Empties the tested list, whose orbits have taken `done` steps, into the tile's counts. */
static void finish_tested(struct tile_scratch *scratch, int done, int iterations) {
    struct orbit_list *list = &scratch->tested;
    for (int first = 0; first < list->length; first += TESTED_LANES) {
        struct tested_group group;
        UNROLLED
        for (int v = 0; v < TESTED_VECTORS; v++) {
            group.orbits[v] = list_load(list, first + v * VEC_LANES);
            group.counts[v] = vec_all(done);
            group.alive[v] = lanes_before(first + v * VEC_LANES, list->length);
        }
        follow_group(&group, iterations - done);

        int32_t counts[TESTED_VECTORS][VEC_LANES];
        UNROLLED
        for (int v = 0; v < TESTED_VECTORS; v++)
            vec_store_integers(counts[v], group.counts[v]);
        for (int lane = 0; lane < TESTED_LANES && first + lane < list->length; lane++)
            scratch->counts[(int)list->slot[first + lane]] =
                counts[lane / VEC_LANES][lane % VEC_LANES];
    }
    list->length = 0;
}

struct pass {
    int steps;
    int length; /* of the running list when the pass began */
    bool prune;
    bool remember; /* make the new z the one that later passes look for */
};

/* Drops the lanes that have come back to their earlier z, and packs that z for the others. */
ALWAYS_INLINE unsigned drop_cycles(struct tile_scratch *scratch, struct pass pass, int at,
                                   unsigned lanes, struct orbits now) {
    vec a = vec_load(scratch->earlier_a + at);
    vec b = vec_load(scratch->earlier_b + at);
    lanes &= ~vec_bits(vec_equal(now.a, a) & vec_equal(now.b, b));
    int to = scratch->running.length;
    vec_store_packed(scratch->earlier_a + to, lanes, pass.remember ? now.a : a);
    vec_store_packed(scratch->earlier_b + to, lanes, pass.remember ? now.b : b);
    return lanes;
}

/* Sorts the vector at `at`, now that it has reached z = a + ib, into the two lists. Packing in
 * place is safe because the running list never grows back past `at`. */
ALWAYS_INLINE void sort_vector(struct tile_scratch *scratch, struct pass pass, int at, vec a,
                               vec b) {
    struct orbits before = list_load(&scratch->running, at);
    struct orbits now = {before.x, before.y, a, b};
    vec slots = vec_load(scratch->running.slot + at);
    unsigned listed = vec_bits(lanes_before(at, pass.length));
    unsigned going_on = listed & vec_bits(norm_at_most(a, b, ESCAPE_NORM));

    if (going_on != listed)
        list_append(&scratch->tested, listed & ~going_on, before, slots);
    if (pass.prune)
        going_on = drop_cycles(scratch, pass, at, going_on, now);
    list_append(&scratch->running, going_on, now, slots);
}

/* Nearly all of the time goes into this inner loop: four instructions a vector, and no test. */
__attribute__((noinline)) static void run_pass(struct tile_scratch *scratch, struct pass pass) {
    scratch->running.length = 0;
    for (int first = 0; first < pass.length; first += PASS_LANES) {
        struct orbits group[PASS_VECTORS];
        UNROLLED
        for (int v = 0; v < PASS_VECTORS; v++)
            group[v] = list_load(&scratch->running, first + v * VEC_LANES);

        /* Over two steps the registers can swap roles, which saves copying them back. */
        UNROLLED_TWICE
        for (int taken = 0; taken < pass.steps; taken++) {
            UNROLLED
            for (int v = 0; v < PASS_VECTORS; v++)
                step(&group[v]);
        }

        UNROLLED
        for (int v = 0; v < PASS_VECTORS; v++)
            sort_vector(scratch, pass, first + v * VEC_LANES, group[v].a, group[v].b);
    }
}

/* A pass adds about a quarter to the steps done, which bounds the share that a replay wastes. */
static int pass_steps(int done, int iterations, bool prune) {
    int longest = prune ? LONGEST_PRUNED_PASS : LONGEST_PASS;
    int steps = (done / (4 * PASS_UNIT) + 1) * PASS_UNIT;
    if (steps > longest)
        steps = longest;
    return steps < iterations - done ? steps : iterations - done;
}

static void finish_running(struct tile_scratch *scratch, int done, int iterations, bool prune) {
    struct orbit_list *running = &scratch->running;
    if (prune) {
        memcpy(scratch->earlier_a, running->a, (size_t)running->length * sizeof(double));
        memcpy(scratch->earlier_b, running->b, (size_t)running->length * sizeof(double));
    }
    /* Brent's method: the gap between remembered points grows, so any period fits in one. */
    int remembered_at = done;
    while (running->length > 0 && done < iterations) {
        struct pass pass = {pass_steps(done, iterations, prune), running->length, prune, false};
        pass.remember = done + pass.steps - remembered_at > remembered_at / 4;
        run_pass(scratch, pass);
        finish_tested(scratch, done, iterations);
        done += pass.steps;
        if (pass.remember)
            remembered_at = done;
    }
    running->length = 0;
}

static void copy_row(const struct image *image, struct window window, int row,
                     const int32_t *counts) {
    size_t first = image_index(image, window.column, row);
    if (image->wide) {
        memcpy((uint32_t *)image->counts + first, counts, (size_t)window.width * sizeof *counts);
        return;
    }
    uint16_t *narrow = (uint16_t *)image->counts + first;
    for (int column = 0; column < window.width; column++)
        narrow[column] = (uint16_t)counts[column];
}

void ISA_NAME(fill_tile)(const struct image *image, struct window window, bool prune,
                         struct tile_scratch *scratch) {
    int iterations = image->iterations;
    struct opening opening = {window.width, iterations,
                              iterations < OPENING_STEPS ? iterations : OPENING_STEPS, prune};
    for (int column = 0; column < window.width; column++)
        scratch->column_x[column] = column_x(image, window.column + column);

    int twins[TILE_HEIGHT];
    for (int row = 0; row < window.height; row++) {
        twins[row] = prune ? mirror_row(image, window.row + row) : window.row + row;
        if (twins[row] < window.row + row)
            continue;
        double y = row_y(image, window.row + row);
        for (int column = 0; column < window.width; column += TESTED_LANES)
            open_group(scratch, opening, column, row, y);
    }
    finish_tested(scratch, opening.steps, iterations);
    finish_running(scratch, opening.steps, iterations, prune);

    for (int row = 0; row < window.height; row++) {
        const int32_t *counts = scratch->counts + (size_t)row * TILE_WIDTH;
        if (twins[row] >= window.row + row)
            copy_row(image, window, window.row + row, counts);
        if (twins[row] > window.row + row)
            copy_row(image, window, twins[row], counts);
    }
}
