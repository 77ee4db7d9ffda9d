# Written by sweepbench. In this folder, `gnuplot efficiency.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 efficiency.gp` draws PDF too.
set encoding utf8
data = "efficiency.dat"
set terminal svg size 640,448 noenhanced font "sans-serif,13" background "white"
set output "efficiency.svg"
size = 0.7

set lmargin at screen 0.1062
set rmargin at screen 0.9563
set tmargin at screen 0.8393
set bmargin at screen 0.1920
set border 3 linecolor rgb "#444444"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set label "Strong scaling: efficiency on kernel time" at screen 0.5000, screen 0.9643 center
set label "resolution=1000x1000, iterations=5000" at screen 0.5000, screen 0.9241 center textcolor rgb "#666666"
set label "Threads" at screen 0.5312, screen 0.0871 center
set label "Efficiency (%)" at screen 0.0234, screen 0.5156 center rotate by 90
set xrange [0.1:16.9]
set x2range [0.1:16.9]
set xtics nomirror out scale 0.5,0 ("1" 1, "2" 2, "4" 4, "8" 8, "16" 16)
set x2tics nomirror scale 0 offset 0,-0.3 ("16 cores" 16)
set yrange [0:108.542640066]
set ytics nomirror out scale 0.5,0 ("0" 0, "20" 20, "40" 40, "60" 60, "80" 80, "100" 100)
set arrow from first 16, graph 0 to first 16, graph 1 nohead back lc rgb "#BBBBBB"
set key Left reverse samplen 2.5

plot data index 0 using 1:2 with linespoints lw 1.6 dt 1 pt 5 ps size lc rgb "#0072B2" title "openmp" at screen 0.1313, screen 0.0312, \
     data index 0 using ($4 > $3 ? $1 : NaN):3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed lc rgb "#0072B2" notitle, \
     data index 1 using 1:2 with linespoints lw 1.6 dt 1 pt 9 ps size lc rgb "#E69F00" title "simd" at screen 0.3500, screen 0.0312, \
     data index 1 using ($4 > $3 ? $1 : NaN):3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed lc rgb "#E69F00" notitle, \
     data index 2 using 1:2 with linespoints lw 1.6 dt 2 pt 13 ps size lc rgb "#009E73" title "simd-pruned" at screen 0.5687, screen 0.0312, \
     data index 2 using ($4 > $3 ? $1 : NaN):3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed lc rgb "#009E73" notitle, \
     data index 3 using 1:2 with lines lw 1.1 dt 2 lc rgb "#777777" title "ideal" at screen 0.7875, screen 0.0312

set terminal pngcairo size 800,560 noenhanced font "sans-serif,12" linewidth 1.25
set output "efficiency.png"
size = 1.3
replot

if (exists("pdf")) {
    set terminal pdfcairo size 5.82in,4.07in noenhanced font "sans-serif,12"
    set output "efficiency.pdf"
    size = 0.6
    replot
}
unset output
