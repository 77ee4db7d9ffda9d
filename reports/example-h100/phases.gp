# Written by sweepbench. In this folder, `gnuplot phases.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 phases.gp` draws PDF too.
# The next report replaces this file, so edit a copy, and give it another `output`.
set encoding utf8
data = "phases.dat"
output = "phases"
width = 5.833   # inches
height = 4.198
font_size = 10   # points
dpi = 144
font = "sans-serif"

set title "Where the time goes\nresolution=12000x12000, iterations=5000,\nthreads=16 († skips work)"
set key below Left reverse samplen 1.5 maxcols 2 height 0.8
set border 3 linecolor rgb "#444444"
set tics textcolor rgb "black"
set grid xtics noytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set errorbars 0.5
set pointintervalbox 0.01   # or whiskers blank out their symbols

set xlabel "Share of end-to-end time (%)" offset 0,0.5
set xrange [0:100]
set xtics nomirror out scale 0.5,0 offset 0,0.3 ("0" 0, "20" 20, "40" 40, "60" 60, "80" 80, "100" 100)
set yrange [6.5:-0.5]
set y2range [6.5:-0.5]
set ytics nomirror out scale 0 offset 0.5,0 ("serial" 0, "openmp" 1, "simd" 2, "simd-pruned†" 3, "cuda" 4, "cuda-tuned" 5, "cuda-pruned†" 6)
set y2tics nomirror scale 0 ("541 s" 0, "35.2 s" 1, "1.40 s" 2, "82 ms" 3, "345 ms" 4, "300 ms" 5, "276 ms" 6)

face(size) = sprintf("%s,%g", font, size * point)
scale = font_size / 10.0
point = 96 / 72.0   # SVG's fonts are in pixels
set terminal svg size 96 * width, 96 * height noenhanced font face(font_size) \
    linewidth scale background "white"
set output output.".svg"
set pointsize 0.7 * scale

plot data index 0 using 2:1:5:2:($1-0.352):($1+0.352) with boxxyerror fill solid noborder lc rgb "#CCCCCC" title "start-up", \
     data index 1 using 2:1:5:2:($1-0.352):($1+0.352) with boxxyerror fill solid noborder lc rgb "#EEDD88" title "set-up", \
     data index 2 using 2:1:5:2:($1-0.352):($1+0.352) with boxxyerror fill solid noborder lc rgb "#4477AA" title "kernel", \
     data index 3 using 2:1:5:2:($1-0.352):($1+0.352) with boxxyerror fill solid noborder lc rgb "#44BB99" title "copy out"

point = 1
set terminal pngcairo size dpi * width, dpi * height noenhanced font face(font_size) \
    fontscale dpi / 96.0 linewidth scale * dpi / 96.0 dashlength 0.6
set output output.".png"
set pointsize scale * dpi / 90.0
replot

if (exists("pdf")) {
    set terminal pdfcairo size width, height noenhanced font face(font_size) fontscale 0.75 linewidth 1.5 * scale
    set output output.".pdf"
    set pointsize 0.72 * scale
    replot
}
unset output
