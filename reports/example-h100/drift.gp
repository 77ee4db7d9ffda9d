# Written by sweepbench. In this folder, `gnuplot drift.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 drift.gp` draws PDF too.
set encoding utf8
data = "drift.dat"
set terminal svg size 640,450 noenhanced font "sans-serif,13" background "white"
set output "drift.svg"
size = 0.7

set lmargin at screen 0.1062
set rmargin at screen 0.9563
set tmargin at screen 0.8800
set bmargin at screen 0.2356
set border 3 linecolor rgb "#444444"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set label "Samples in the order taken" at screen 0.5000, screen 0.9644 center
set label "Sample" at screen 0.5312, screen 0.1311 center
set label "Kernel time / case's median" at screen 0.0234, screen 0.5578 center rotate by 90
set xrange [0:413.4]
set x2range [0:413.4]
set xtics nomirror out scale 0.5,0 ("0" 0, "100" 100, "200" 200, "300" 300, "400" 400)
set x2tics nomirror scale 0 offset 0,-0.3 ("run 6" 144.5)
set yrange [0.784661837795:1.32398157822]
set ytics nomirror out scale 0.5,0 ("0.8" 0.8, "0.9" 0.9, "1" 1, "1.1" 1.1, "1.2" 1.2, "1.3" 1.3)
set arrow from first 144.5, graph 0 to first 144.5, graph 1 nohead back lc rgb "#BBBBBB"
set key Left reverse samplen 2.5

plot data index 0 using ($1-1.13):2:(2.261):(0) with vectors nohead lw 3 lc rgb "#222222" title "serial" at screen 0.1313, screen 0.0756, \
     data index 1 using ($1-1.13):2:(2.261):(0) with vectors nohead lw 3 lc rgb "#0072B2" title "openmp" at screen 0.3500, screen 0.0756, \
     data index 2 using ($1-1.13):2:(2.261):(0) with vectors nohead lw 3 lc rgb "#E69F00" title "simd" at screen 0.5687, screen 0.0756, \
     data index 3 using ($1-1.13):2:(2.261):(0) with vectors nohead lw 3 lc rgb "#009E73" title "simd-pruned" at screen 0.7875, screen 0.0756, \
     data index 4 using ($1-1.13):2:(2.261):(0) with vectors nohead lw 3 lc rgb "#D55E00" title "cuda" at screen 0.1313, screen 0.0311, \
     data index 5 using ($1-1.13):2:(2.261):(0) with vectors nohead lw 3 lc rgb "#56B4E9" title "cuda-tuned" at screen 0.3500, screen 0.0311, \
     data index 6 using ($1-1.13):2:(2.261):(0) with vectors nohead lw 3 lc rgb "#CC79A7" title "cuda-pruned" at screen 0.5687, screen 0.0311

set terminal pngcairo size 800,562 noenhanced font "sans-serif,12" linewidth 1.25
set output "drift.png"
size = 1.3
replot

if (exists("pdf")) {
    set terminal pdfcairo size 5.82in,4.09in noenhanced font "sans-serif,12"
    set output "drift.pdf"
    size = 0.6
    replot
}
unset output
