# Written by sweepbench. In this folder, `gnuplot scaling.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 scaling.gp` draws PDF too.
set encoding utf8
data = "scaling.dat"
set terminal svg size 640,468 noenhanced font "sans-serif,13" background "white"
set output "scaling.svg"
size = 0.7

set lmargin at screen 0.0938
set rmargin at screen 0.9563
set tmargin at screen 0.8462
set bmargin at screen 0.2265
set border 3 linecolor rgb "#444444"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set label "Strong scaling: speedup on kernel time" at screen 0.5000, screen 0.9658 center
set label "resolution=1000x1000, iterations=5000" at screen 0.5000, screen 0.9274 center textcolor rgb "#666666"
set label "Threads" at screen 0.5250, screen 0.1261 center
set label "Speedup (×)" at screen 0.0234, screen 0.5363 center rotate by 90
set xrange [0.1:16.9]
set x2range [0.1:16.9]
set xtics nomirror out scale 0.5,0 ("1" 1, "2" 2, "4" 4, "8" 8, "16" 16)
set x2tics nomirror scale 0 offset 0,-0.3 ("16 cores" 16)
set yrange [0:16.96]
set ytics nomirror out scale 0.5,0 ("0" 0, "5" 5, "10" 10, "15" 15)
set arrow from first 16, graph 0 to first 16, graph 1 nohead back lc rgb "#BBBBBB"
set key Left reverse samplen 2.5

plot data index 0 using 1:2 with linespoints lw 1.6 dt 1 pt 5 ps size lc rgb "#0072B2" title "openmp" at screen 0.2406, screen 0.0726, \
     data index 0 using ($4 > $3 ? $1 : NaN):3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed lc rgb "#0072B2" notitle, \
     data index 1 using 1:2 with linespoints lw 1.6 dt 1 pt 9 ps size lc rgb "#E69F00" title "simd" at screen 0.4594, screen 0.0726, \
     data index 1 using ($4 > $3 ? $1 : NaN):3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed lc rgb "#E69F00" notitle, \
     data index 2 using 1:2 with linespoints lw 1.6 dt 2 pt 13 ps size lc rgb "#009E73" title "simd-pruned" at screen 0.6781, screen 0.0726, \
     data index 2 using ($4 > $3 ? $1 : NaN):3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed lc rgb "#009E73" notitle, \
     data index 3 using 1:2 with lines lw 1.1 dt 2 lc rgb "#777777" title "ideal" at screen 0.2406, screen 0.0299, \
     data index 4 using 1:2 with lines lw 1.1 dt 3 lc rgb "#0072B2" title "Amdahl fit" at screen 0.4594, screen 0.0299, \
     data index 5 using 1:2 with lines lw 1.1 dt 3 lc rgb "#E69F00" notitle, \
     data index 6 using 1:2 with lines lw 1.1 dt 3 lc rgb "#009E73" notitle

set terminal pngcairo size 800,585 noenhanced font "sans-serif,12" linewidth 1.25
set output "scaling.png"
size = 1.3
replot

if (exists("pdf")) {
    set terminal pdfcairo size 5.82in,4.25in noenhanced font "sans-serif,12"
    set output "scaling.pdf"
    size = 0.6
    replot
}
unset output
