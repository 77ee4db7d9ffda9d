# Written by sweepbench. In this folder, `gnuplot time-e2e.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 time-e2e.gp` draws PDF too.
# The next report replaces this file, so edit a copy, and give it another `output`.
set encoding utf8
data = "time-e2e.dat"
output = "time-e2e"
width = 5.833   # inches
height = 4.792
font_size = 10   # points
dpi = 144
font = "sans-serif"

set title "End-to-end time by resolution\niterations=5000, threads=16 († skips work; ‡ less precise)"
set key below Left reverse samplen 1.5 maxcols 3 height 0.8
set border 3 linecolor rgb "#444444"
set tics textcolor rgb "black"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set errorbars 0.5
set pointintervalbox 0.01   # or whiskers blank out their symbols

set xlabel "Resolution (pixels)" offset 0,0.5
set xrange [211686.328091:4723970.64572]
set logscale x
set xtics nomirror out scale 0.5,0 offset 0,0.3 ("500²" 250000, "1000²" 1000000, "2000²" 4000000)
set ylabel "End-to-end time (s)" offset 0.5,0
set yrange [0.00202786311539:19.7321572649]
set logscale y
set ytics nomirror out scale 0.5,0 offset 0.5,0 ("0.01" 0.01, "0.1" 0.1, "1" 1, "10" 10)

face(size) = sprintf("%s,%g", font, size * point)
scale = font_size / 10.0
point = 96 / 72.0   # SVG's fonts are in pixels
set terminal svg size 96 * width, 96 * height noenhanced font face(font_size) \
    linewidth scale background "white"
set output output.".svg"
set pointsize 0.7 * scale

plot data index 0 using 1:2 with linespoints lw 1.6 dt 1 pt 7 lc rgb "#222222" title "serial", \
     data index 1 using 1:2 with linespoints lw 1.6 dt 1 pt 5 lc rgb "#0072B2" title "openmp", \
     data index 2 using 1:2 with linespoints lw 1.6 dt 1 pt 9 lc rgb "#E69F00" title "simd", \
     data index 3 using 1:2 with linespoints lw 1.6 dt 2 pt 13 lc rgb "#009E73" title "simd-pruned†", \
     data index 4 using 1:2 with linespoints lw 1.6 dt 2 pt 11 lc rgb "#D55E00" title "simd-float‡", \
     data index 5 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#56B4E9" notitle, \
     data index 5 using 1:2 with linespoints lw 1.6 dt 1 pt 15 lc rgb "#56B4E9" title "cuda", \
     data index 6 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#CC79A7" notitle, \
     data index 6 using 1:2 with linespoints lw 1.6 dt 1 pt 6 lc rgb "#CC79A7" title "cuda-tuned", \
     data index 7 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#332288" notitle, \
     data index 7 using 1:2 with linespoints lw 1.6 dt 2 pt 4 lc rgb "#332288" title "cuda-pruned†", \
     data index 8 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#999933" notitle, \
     data index 8 using 1:2 with linespoints lw 1.6 dt 2 pt 8 lc rgb "#999933" title "cuda-float‡"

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
