/* Least-squares fits of the laws that timings are held against. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double x, y; /* both above 0 */
} FitPoint;

/* Any law passes through two points, so a fit is shown only if it has more. */
enum { FEWEST_POINTS_TO_FIT = 3 };

/* `parameter` and `misfit` are NAN unless the points have two different values of x. */
typedef struct {
    double parameter;
    double misfit; /* the largest distance of a point from the curve, as a fraction of the point */
    size_t points;
    bool includes_drift; /* its points are from runs that nothing links */
} Fit;

/* Speedup y on x processors; the parameter is the serial fraction, from 0 to 1. The law is
 * Amdahl's, or with `weak` Gustafson's, for the scaled speedup of a problem that grows with x. */
Fit fit_serial_fraction(const FitPoint *points, size_t count, bool weak);
double amdahl_speedup(double serial_fraction, double processors);
double gustafson_speedup(double serial_fraction, double processors);
/* The serial fraction that one speedup implies; negative if it is superlinear. */
double karp_flatt(double speedup, double processors);
/* y = c x^k; the parameter is k. */
Fit fit_power_law(const FitPoint *points, size_t count);
