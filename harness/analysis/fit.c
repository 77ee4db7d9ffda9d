#include "analysis/fit.h"

#include <math.h>

static bool spans_two_values(const FitPoint *points, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (points[i].x != points[0].x)
            return true;
    return false;
}

double amdahl_speedup(double serial_fraction, double processors) {
    return 1 / (serial_fraction + (1 - serial_fraction) / processors);
}

double gustafson_speedup(double serial_fraction, double processors) {
    return processors - serial_fraction * (processors - 1);
}

double karp_flatt(double speedup, double processors) {
    return processors > 1 ? (1 / speedup - 1 / processors) / (1 - 1 / processors) : NAN;
}

/* Both laws are linear in the fraction. Residuals are relative, as the noise of timings is. */
Fit fit_serial_fraction(const FitPoint *points, size_t count, bool weak) {
    if (!spans_two_values(points, count))
        return (Fit){NAN, NAN, .points = count};
    double products = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double x = points[i].x, y = points[i].y;
        double slope = weak ? (x - 1) / y : (1 - 1 / x) * y;
        products += slope * (weak ? x / y - 1 : 1 - y / x);
        squares += slope * slope;
    }
    Fit fit = {fmin(fmax(products / squares, 0), 1), .points = count};
    for (size_t i = 0; i < count; i++) {
        double fitted = (weak ? gustafson_speedup : amdahl_speedup)(fit.parameter, points[i].x);
        fit.misfit = fmax(fit.misfit, fabs(fitted / points[i].y - 1));
    }
    return fit;
}

Fit fit_power_law(const FitPoint *points, size_t count) {
    if (!spans_two_values(points, count))
        return (Fit){NAN, NAN, .points = count};
    double mean_x = 0, mean_y = 0, products = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        mean_x += log(points[i].x) / (double)count;
        mean_y += log(points[i].y) / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        double x = log(points[i].x) - mean_x;
        products += x * (log(points[i].y) - mean_y);
        squares += x * x;
    }
    Fit fit = {products / squares, .points = count};
    for (size_t i = 0; i < count; i++) {
        double fitted = exp(mean_y + fit.parameter * (log(points[i].x) - mean_x));
        fit.misfit = fmax(fit.misfit, fabs(fitted / points[i].y - 1));
    }
    return fit;
}
