# Written by sweepbench. In this folder, `gnuplot drift.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 drift.gp` draws PDF too.
# The next report replaces this file, so edit a copy, and give it another `output`.
set encoding utf8
data = "drift.dat"
output = "drift"
width = 5.833   # inches
height = 4.792
font_size = 10   # points
dpi = 144
font = "sans-serif"

set title "Samples in the order taken"
set key below Left reverse samplen 1.5 maxcols 3 height 0.8
set border 3 linecolor rgb "#444444"
set tics textcolor rgb "black"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set errorbars 0.5
set pointintervalbox 0.01   # or whiskers blank out their symbols

set xlabel "Sample" offset 0,0.5
set xrange [0:1855]
set x2range [0:1855]
set xtics nomirror out scale 0.5,0 offset 0,0.3 ("0" 0, "500" 500, "1000" 1000, "1500" 1500)
set x2tics nomirror scale 0 offset 0,-0.4 ("run 2" 1742.5)
set ylabel "Kernel time over its case's median" offset 0.5,0
set yrange [0.679698761161:2.66539842125]
set ytics nomirror out scale 0.5,0 offset 0.5,0 ("1" 1, "1.5" 1.5, "2" 2, "2.5" 2.5)
set arrow from first 1742.5, graph 0 to first 1742.5, graph 1 nohead back lc rgb "#BBBBBB"

face(size) = sprintf("%s,%g", font, size * point)
scale = font_size / 10.0
point = 96 / 72.0   # SVG's fonts are in pixels
set terminal svg size 96 * width, 96 * height noenhanced font face(font_size) \
    linewidth scale background "white"
set output output.".svg"
set pointsize 0.7 * scale

plot data index 0 using ($1-5.742):2:(11.48):(0) with vectors nohead lw 3 lc rgb "#222222" title "serial", \
     data index 1 using ($1-5.742):2:(11.48):(0) with vectors nohead lw 3 lc rgb "#0072B2" title "openmp", \
     data index 2 using ($1-5.742):2:(11.48):(0) with vectors nohead lw 3 lc rgb "#E69F00" title "simd", \
     data index 3 using ($1-5.742):2:(11.48):(0) with vectors nohead lw 3 lc rgb "#009E73" title "simd-pruned", \
     data index 4 using ($1-5.742):2:(11.48):(0) with vectors nohead lw 3 lc rgb "#D55E00" title "simd-float", \
     data index 5 using ($1-5.742):2:(11.48):(0) with vectors nohead lw 3 lc rgb "#56B4E9" title "cuda", \
     data index 6 using ($1-5.742):2:(11.48):(0) with vectors nohead lw 3 lc rgb "#CC79A7" title "cuda-tuned", \
     data index 7 using ($1-5.742):2:(11.48):(0) with vectors nohead lw 3 lc rgb "#332288" title "cuda-pruned", \
     data index 8 using ($1-5.742):2:(11.48):(0) with vectors nohead lw 3 lc rgb "#999933" title "cuda-float"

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
