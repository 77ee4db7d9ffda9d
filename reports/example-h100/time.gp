# Written by sweepbench. In this folder, `gnuplot time.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 time.gp` draws PDF too.
set encoding utf8
data = "time.dat"
set terminal svg size 640,490 noenhanced font "sans-serif,13" background "white"
set output "time.svg"
size = 0.7

set lmargin at screen 0.1437
set rmargin at screen 0.9563
set tmargin at screen 0.8898
set bmargin at screen 0.2980
set border 3 linecolor rgb "#444444"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set label "Kernel time by resolution" at screen 0.5000, screen 0.9673 center
set label "iterations=5000" at screen 0.5000, screen 0.9306 center textcolor rgb "#666666"
set label "Resolution (pixels)" at screen 0.5500, screen 0.2020 center
set label "Kernel time (s)" at screen 0.0234, screen 0.5939 center rotate by 90
set xrange [742161.207987:194027926.076]
set logscale x
set xtics nomirror out scale 0.5,0 ("1000²" 1000000, "2000²" 4000000, "4000²" 16000000, "8000²" 64000000, "12000²" 144000000)
set yrange [5.41531209481e-05:1348.1840135]
set logscale y
set ytics nomirror out scale 0.5,0 ("0.0001" 0.0001, "0.001" 0.001, "0.01" 0.01, "0.1" 0.1, "1" 1, "10" 10, "100" 100, "1000" 1000)
set key Left reverse samplen 2.5

plot data index 0 using 1:2 with linespoints lw 1.6 dt 1 pt 7 ps size lc rgb "#222222" title "serial, k = 1.00" at screen 0.2250, screen 0.1510, \
     data index 1 using 1:2 with linespoints lw 1.6 dt 1 pt 5 ps size lc rgb "#0072B2" title "openmp, k = 1.00" at screen 0.5687, screen 0.1510, \
     data index 2 using 1:2 with linespoints lw 1.6 dt 1 pt 9 ps size lc rgb "#E69F00" title "simd, k = 1.01" at screen 0.2250, screen 0.1102, \
     data index 2 using ($4 > $3 ? $1 : NaN):3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed lc rgb "#E69F00" notitle, \
     data index 3 using 1:2 with linespoints lw 1.6 dt 2 pt 13 ps size lc rgb "#009E73" title "simd-pruned, k = 0.81" at screen 0.5687, screen 0.1102, \
     data index 3 using ($4 > $3 ? $1 : NaN):3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed lc rgb "#009E73" notitle, \
     data index 4 using 1:2 with linespoints lw 1.6 dt 1 pt 11 ps size lc rgb "#D55E00" title "cuda, k = 0.92" at screen 0.2250, screen 0.0694, \
     data index 5 using 1:2 with linespoints lw 1.6 dt 1 pt 15 ps size lc rgb "#56B4E9" title "cuda-tuned, k = 0.92" at screen 0.5687, screen 0.0694, \
     data index 6 using 1:2 with linespoints lw 1.6 dt 2 pt 6 ps size lc rgb "#CC79A7" title "cuda-pruned, k = 0.58" at screen 0.2250, screen 0.0286

set terminal pngcairo size 800,612 noenhanced font "sans-serif,12" linewidth 1.25
set output "time.png"
size = 1.3
replot

if (exists("pdf")) {
    set terminal pdfcairo size 5.82in,4.45in noenhanced font "sans-serif,12"
    set output "time.pdf"
    size = 0.6
    replot
}
unset output
