# Written by sweepbench. In this folder, `gnuplot roofline.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 roofline.gp` draws PDF too.
# The next report replaces this file, so edit a copy, and give it another `output`.
set encoding utf8
data = "roofline.dat"
output = "roofline"
width = 5.833   # inches
height = 5
font_size = 10   # points
dpi = 144
font = "sans-serif"

set title "Roofline\nresolution=2000x2000, iterations=5000"
set key below Left reverse samplen 1.5 maxcols 2 height 0.8
set border 3 linecolor rgb "#444444"
set tics textcolor rgb "black"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set errorbars 0.5
set pointintervalbox 0.01   # or whiskers blank out their symbols

set xlabel "Arithmetic intensity (FLOP/byte)" offset 0,0.5
set xrange [0.826885459332:17730.1082173]
set logscale x
set xtics nomirror out scale 0.5,0 offset 0,0.3 ("1" 1, "10" 10, "100" 100, "1000" 1000, "10000" 10000)
set ylabel "Rate (GFLOP/s)" offset 0.5,0
set yrange [1.29275442254:59347.5891475]
set logscale y
set ytics nomirror out scale 0.5,0 offset 0.5,0 ("10" 10, "100" 100, "1000" 1000, "10000" 10000)

face(size) = sprintf("%s,%g", font, size * point)
scale = font_size / 10.0
point = 96 / 72.0   # SVG's fonts are in pixels
set terminal svg size 96 * width, 96 * height noenhanced font face(font_size) \
    linewidth scale background "white"
set output output.".svg"
set pointsize 0.7 * scale

plot data index 0 using 1:2 with points pt 7 lc rgb "#222222" title "serial", \
     data index 1 using 1:2 with points pt 5 lc rgb "#0072B2" title "openmp (threads=16)", \
     data index 2 using 1:2 with points pt 9 lc rgb "#E69F00" title "simd (threads=16)", \
     data index 3 using 1:2 with points pt 15 lc rgb "#56B4E9" title "cuda", \
     data index 4 using 1:2 with points pt 6 lc rgb "#CC79A7" title "cuda-tuned", \
     data index 5 using 1:2 with lines lw 1.1 dt 1 lc rgb "#444444" title "limit, 1 thread", \
     data index 6 using 1:2 with lines lw 1.1 dt 2 lc rgb "#444444" title "limit, 16 threads", \
     data index 7 using 1:2 with lines lw 1.1 dt 3 lc rgb "#444444" title "limit, GPU"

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
