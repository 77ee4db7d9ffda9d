/* One tile, on vectors. tile.isa.c and tile_float.isa.c compile this in their precisions.
 *
 * Most pixels escape at once, so each first takes a few tested steps. The survivors are packed
 * into a list, which then advances in passes of untested steps. After each pass the list is packed
 * again, so no lane idles. An orbit that escaped during a pass is set aside as it was when the pass
 * began. Such orbits are later replayed in groups, with a test at every step. */
#ifndef KERNELS_MANDELBROT_TILE_KERNEL_H
#define KERNELS_MANDELBROT_TILE_KERNEL_H

#include "common/vector.h"
#include "mandelbrot/common/orbit.h"
#include "mandelbrot/common/tiles.h"

enum {
    /* Vectors in flight. A step's latency takes four to cover; the rest is slack. */
    FEWEST_PASS_VECTORS = 4,
    PASS_VECTORS = VEC_REGISTERS == 32 ? 6 : 5,
    TESTED_VECTORS = VEC_REGISTERS == 32 ? 4 : 2,
    TESTED_LANES = TESTED_VECTORS * VEC_LANES,
    /* Room for the last group of vectors to reach past the end. */
    LIST_CAPACITY = TILE_PIXELS + (PASS_VECTORS + 1) * VEC_LANES,

    /* This many orbits fill the lanes of a replay, and are still in the first-level cache. */
    REPLAY_FROM = 4 * TESTED_LANES,

    OPENING_STEPS = 12,
    /* Passes are multiples of this, as are the commonest periods of cycles. */
    PASS_UNIT = 12,
    /* A pass is at most this share of the orbits' age, which bounds what a replay wastes. */
    AGE_PER_PASS = 4,
    LONGEST_PASS = 40 * PASS_UNIT,
    LONGEST_CALM_PASS = 80 * PASS_UNIT,
    LONGEST_PRUNED_PASS = 10 * PASS_UNIT,
};
_Static_assert(TILE_WIDTH % TESTED_LANES == 0, "a row of a tile is whole groups of vectors");

/* Unfinished orbits. */
struct orbit_list {
    _Alignas(64) real x[LIST_CAPACITY];
    real y[LIST_CAPACITY], a[LIST_CAPACITY], b[LIST_CAPACITY];
    real slot[LIST_CAPACITY]; /* the pixel's index in the tile */
    int length;
};

struct tile_scratch {
    struct orbit_list running; /* advanced in passes, so all are of one age */
    struct orbit_list tested;  /* to be replayed; `counts` has the age of each */
    /* An earlier z of each running orbit. To meet it again is to be in a cycle. */
    _Alignas(64) real earlier_a[LIST_CAPACITY];
    real earlier_b[LIST_CAPACITY];
    real column_x[TILE_WIDTH];
    int32_t counts[TILE_PIXELS];
};
_Static_assert(sizeof(struct tile_scratch) <= TILE_SCRATCH_BYTES, "the scratch area is too small");

/* One vector of orbits; the fields are those of struct orbit. */
struct orbits {
    vec x, y, a, b;
};

#define ALWAYS_INLINE static inline __attribute__((always_inline))

static const real LANE_NUMBERS[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

ALWAYS_INLINE void step(struct orbits *orbits) {
#if VEC_BYTES >= 32
    /* In this order each FMA overwrites an operand that is no longer needed. Compilers choose
     * another, and add a copy or two to every four instructions. */
#define PACKED BY_PRECISION("ps ", "pd ")
    vec b = orbits->a + orbits->a;
    __asm__("vfmadd213" PACKED "%[y], %[old_b], %[b]\n\t"
            "vfnmadd213" PACKED "%[x], %[old_b], %[old_b]\n\t"
            "vfmadd213" PACKED "%[old_b], %[a], %[a]"
            : [a] "+&v"(orbits->a), [old_b] "+&v"(orbits->b), [b] "+&v"(b)
            : [x] "v"(orbits->x), [y] "v"(orbits->y));
    orbits->b = b;
#else
    vec partial = vec_fma(-orbits->b, orbits->b, orbits->x);
    orbits->b = vec_fma(orbits->a + orbits->a, orbits->b, orbits->y);
    orbits->a = vec_fma(orbits->a, orbits->a, partial);
#endif
}

ALWAYS_INLINE vec_mask norm_at_most(vec a, vec b, real limit) {
    return vec_at_most(vec_fma(a, a, b * b), vec_all(limit));
}

ALWAYS_INLINE vec_mask in_cardioid_or_bulb(vec x, vec y) {
    vec from_cusp = x - 0.25F;
    vec q = vec_fma(from_cusp, from_cusp, y * y);
    return vec_at_most(vec_fma(q, q + from_cusp, vec_all(INTERIOR_MARGIN)), 0.25F * y * y) |
           norm_at_most(x + 1, y, 0.0625F - INTERIOR_MARGIN);
}

/* Of a vector that starts at item `first`, the lanes that lie before item `end`. */
ALWAYS_INLINE vec_mask lanes_before(int first, int end) {
    return vec_at_most(vec_load(LANE_NUMBERS), vec_all((real)(end - first - 1)));
}

ALWAYS_INLINE struct orbits list_load(const struct orbit_list *list, int at) {
    return (struct orbits){vec_load(list->x + at), vec_load(list->y + at), vec_load(list->a + at),
                           vec_load(list->b + at)};
}

ALWAYS_INLINE void list_append(struct orbit_list *list, unsigned lanes, struct orbits orbits,
                               vec slots) {
    int at = list->length;
    list->length = at + __builtin_popcount(lanes);
    vec_store_packed(list->x + at, lanes, orbits.x);
    vec_store_packed(list->y + at, lanes, orbits.y);
    vec_store_packed(list->a + at, lanes, orbits.a);
    vec_store_packed(list->b + at, lanes, orbits.b);
    vec_store_packed(list->slot + at, lanes, slots);
}

/* Orbits that are tested after every step. A lane is alive until it escapes. */
struct tested_group {
    struct orbits orbits[TESTED_VECTORS];
    vec_counter counts[TESTED_VECTORS];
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
            group->counts[v] = vec_count_where(group->alive[v], group->counts[v], 1);
            group->alive[v] &= norm_at_most(orbits->a, orbits->b, ESCAPE_NORM);
            any |= group->alive[v];
        }
        if (!vec_bits(any))
            return false;
    }
    return true;
}

/* Notes the age of the tested list's orbits from `first` on, in place of their counts. */
static void note_ages(struct tile_scratch *scratch, int first, int age) {
    for (int at = first, end = scratch->tested.length; at < end; at++)
        scratch->counts[(int)scratch->tested.slot[at]] = age;
}

/* Lists the lanes that outlived the opening. They count as inside until they are seen to escape. */
ALWAYS_INLINE void list_survivors(struct tile_scratch *scratch, struct orbits orbits,
                                  vec_mask alive, int slot) {
    vec slots = vec_load(LANE_NUMBERS) + (real)slot;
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
                              int row, real y) {
    struct tested_group group;
    UNROLLED
    for (int v = 0; v < TESTED_VECTORS; v++) {
        int first = column + v * VEC_LANES;
        vec x = vec_load(scratch->column_x + first);
        /* The first step from zero gives c itself. */
        group.orbits[v] = (struct orbits){x, vec_all(y), x, vec_all(y)};
        group.counts[v] = 1 + (vec_counter){0};
        group.alive[v] =
            lanes_before(first, opening.width) & norm_at_most(x, vec_all(y), ESCAPE_NORM);
        if (opening.prune) {
            vec_mask inside = in_cardioid_or_bulb(x, vec_all(y));
            group.counts[v] = vec_count_where(inside, group.counts[v], opening.iterations - 1);
            group.alive[v] &= (vec_mask)~inside;
        }
    }

    int remaining = opening.iterations - opening.steps;
    bool survivors = follow_group(&group, opening.steps - 1) && remaining > 0;
    UNROLLED
    for (int v = 0; v < TESTED_VECTORS; v++) {
        int slot = row * TILE_WIDTH + column + v * VEC_LANES;
        vec_store_counter(scratch->counts + slot,
                          vec_count_where(group.alive[v], group.counts[v], remaining));
        if (survivors)
            list_survivors(scratch, group.orbits[v], group.alive[v], slot);
    }
}

/* Empties the tested list, and adds the steps that its orbits still take to their counts. The limit
 * is that of the youngest; any that are older were seen to escape before they reach theirs. */
static void finish_tested(struct tile_scratch *scratch, int iterations) {
    struct orbit_list *list = &scratch->tested;
    for (int first = 0; first < list->length; first += TESTED_LANES) {
        struct tested_group group;
        UNROLLED
        for (int v = 0; v < TESTED_VECTORS; v++) {
            group.orbits[v] = list_load(list, first + v * VEC_LANES);
            group.counts[v] = (vec_counter){0};
            group.alive[v] = lanes_before(first + v * VEC_LANES, list->length);
        }
        follow_group(&group, iterations - OPENING_STEPS);

        int32_t steps[TESTED_VECTORS][VEC_LANES];
        UNROLLED
        for (int v = 0; v < TESTED_VECTORS; v++)
            vec_store_counter(steps[v], group.counts[v]);
        for (int lane = 0; lane < TESTED_LANES && first + lane < list->length; lane++)
            scratch->counts[(int)list->slot[first + lane]] +=
                steps[lane / VEC_LANES][lane % VEC_LANES];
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
    struct orbit_list *running = &scratch->running;
    unsigned bounded = vec_bits(norm_at_most(a, b, ESCAPE_NORM));
    /* Until the first escape of a pass, every orbit stays where it is. */
    if (running->length == at && !pass.prune && bounded == VEC_ALL_BITS &&
        at + VEC_LANES <= pass.length) {
        vec_store(running->a + at, a);
        vec_store(running->b + at, b);
        running->length += VEC_LANES;
        return;
    }

    struct orbits before = list_load(running, at);
    struct orbits now = {before.x, before.y, a, b};
    vec slots = vec_load(running->slot + at);
    unsigned listed =
        at + VEC_LANES <= pass.length ? VEC_ALL_BITS : vec_bits(lanes_before(at, pass.length));
    unsigned going_on = listed & bounded;
    if (going_on != listed)
        list_append(&scratch->tested, listed & ~going_on, before, slots);
    if (pass.prune)
        going_on = drop_cycles(scratch, pass, at, going_on, now);
    list_append(running, going_on, now, slots);
}

ALWAYS_INLINE void step_group(struct orbits *group, int vectors) {
    UNROLLED
    for (int v = 0; v < vectors; v++)
        step(&group[v]);
}

/* Nearly all of the time goes into this inner loop: four instructions a vector, and no test. */
ALWAYS_INLINE void advance_group(struct tile_scratch *scratch, struct pass pass, int first,
                                 int vectors) {
    struct orbits group[PASS_VECTORS];
    UNROLLED
    for (int v = 0; v < vectors; v++)
        group[v] = list_load(&scratch->running, first + v * VEC_LANES);

    if (pass.steps % 2 == 1)
        step_group(group, vectors);
    /* Over two steps the registers can swap roles, which saves copying them back. */
    for (int pairs = pass.steps / 2; pairs > 0; pairs--) {
        step_group(group, vectors);
        step_group(group, vectors);
    }

    UNROLLED
    for (int v = 0; v < vectors; v++)
        sort_vector(scratch, pass, first + v * VEC_LANES, group[v].a, group[v].b);
}

/* The first groups are smaller, where that makes the last one end with the list. */
__attribute__((noinline)) static void run_pass(struct tile_scratch *scratch, struct pass pass) {
    scratch->running.length = 0;
    for (int first = 0; first < pass.length;) {
        int left = (pass.length - first + VEC_LANES - 1) / VEC_LANES;
        if (left % PASS_VECTORS == 0) {
            advance_group(scratch, pass, first, PASS_VECTORS);
            first += PASS_VECTORS * VEC_LANES;
        } else if (left % PASS_VECTORS == PASS_VECTORS - 1) {
            advance_group(scratch, pass, first, PASS_VECTORS - 1);
            first += (PASS_VECTORS - 1) * VEC_LANES;
        } else {
            advance_group(scratch, pass, first, FEWEST_PASS_VECTORS);
            first += FEWEST_PASS_VECTORS * VEC_LANES;
        }
    }
}

/* `calm` says that no orbit escaped in the last pass. The next is then unlikely to be replayed, so
 * it may double the orbits' age. */
static int pass_steps(int done, int iterations, bool prune, bool calm) {
    int longest = prune ? LONGEST_PRUNED_PASS : LONGEST_PASS;
    int steps = (done / (AGE_PER_PASS * PASS_UNIT) + 1) * PASS_UNIT;
    if (calm && !prune) {
        longest = LONGEST_CALM_PASS;
        steps = done;
    }
    if (steps > longest)
        steps = longest;
    return steps < iterations - done ? steps : iterations - done;
}

static void finish_running(struct tile_scratch *scratch, int done, int iterations, bool prune) {
    struct orbit_list *running = &scratch->running;
    if (prune) {
        memcpy(scratch->earlier_a, running->a, (size_t)running->length * sizeof(real));
        memcpy(scratch->earlier_b, running->b, (size_t)running->length * sizeof(real));
    }
    /* Brent's method: the gap between remembered points grows, so any period fits in one. */
    int remembered_at = done;
    bool calm = false;
    while (running->length > 0 && done < iterations) {
        struct pass pass = {pass_steps(done, iterations, prune, calm), running->length, prune,
                            false};
        pass.remember = done + pass.steps - remembered_at > remembered_at / 4;
        int set_aside = scratch->tested.length;
        run_pass(scratch, pass);
        note_ages(scratch, set_aside, done);
        calm = scratch->tested.length == set_aside;
        if (scratch->tested.length >= REPLAY_FROM)
            finish_tested(scratch, iterations);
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

ALWAYS_INLINE void compute_tile(const struct image *image, struct window window, bool prune,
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
        real y = row_y(image, window.row + row);
        for (int column = 0; column < window.width; column += TESTED_LANES)
            open_group(scratch, opening, column, row, y);
    }
    note_ages(scratch, 0, opening.steps);
    finish_running(scratch, opening.steps, iterations, prune);
    finish_tested(scratch, iterations);

    for (int row = 0; row < window.height; row++) {
        const int32_t *counts = scratch->counts + (size_t)row * TILE_WIDTH;
        if (twins[row] >= window.row + row)
            copy_row(image, window, window.row + row, counts);
        if (twins[row] > window.row + row)
            copy_row(image, window, twins[row], counts);
    }
}

#endif
