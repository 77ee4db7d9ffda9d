# Written by sweepbench. In this folder, `gnuplot roofline.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 roofline.gp` draws PDF too.
set encoding utf8
data = "roofline.dat"
set terminal svg size 640,470 noenhanced font "sans-serif,13" background "white"
set output "roofline.svg"
size = 0.7

set lmargin at screen 0.1313
set rmargin at screen 0.9563
set tmargin at screen 0.8851
set bmargin at screen 0.2681
set border 3 linecolor rgb "#444444"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set label "Roofline" at screen 0.5000, screen 0.9660 center
set label "resolution=12000x12000, iterations=5000" at screen 0.5000, screen 0.9277 center textcolor rgb "#666666"
set label "Arithmetic intensity (FLOP/byte)" at screen 0.5437, screen 0.1681 center
set label "Rate (GFLOP/s)" at screen 0.0234, screen 0.5766 center rotate by 90
set xrange [0.713178857921:17893.813298]
set logscale x
set xtics nomirror out scale 0.5,0 ("1" 1, "10" 10, "100" 100, "1000" 1000, "10000" 10000)
set yrange [1.02398157995:60116.3551133]
set logscale y
set ytics nomirror out scale 0.5,0 ("10" 10, "100" 100, "1000" 1000, "10000" 10000)
set key Left reverse samplen 2.5

plot data index 0 using 1:2 with points pt 7 ps size*1.2 lc rgb "#222222" title "serial" at screen 0.0906, screen 0.1149, \
     data index 1 using 1:2 with points pt 5 ps size*1.2 lc rgb "#0072B2" title "openmp (threads=16)" at screen 0.4094, screen 0.1149, \
     data index 2 using 1:2 with points pt 9 ps size*1.2 lc rgb "#E69F00" title "simd (threads=16)" at screen 0.7281, screen 0.1149, \
     data index 2 using ($4 > $3 ? $1 : NaN):3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed lc rgb "#E69F00" notitle, \
     data index 3 using 1:2 with points pt 11 ps size*1.2 lc rgb "#D55E00" title "cuda" at screen 0.0906, screen 0.0723, \
     data index 4 using 1:2 with points pt 15 ps size*1.2 lc rgb "#56B4E9" title "cuda-tuned" at screen 0.4094, screen 0.0723, \
     data index 5 using 1:2 with lines lw 1.1 dt 1 lc rgb "#444444" title "limit, 1 thread" at screen 0.7281, screen 0.0723, \
     data index 6 using 1:2 with lines lw 1.1 dt 2 lc rgb "#444444" title "limit, 16 threads" at screen 0.0906, screen 0.0298, \
     data index 7 using 1:2 with lines lw 1.1 dt 3 lc rgb "#444444" title "limit, GPU" at screen 0.4094, screen 0.0298

set terminal pngcairo size 800,588 noenhanced font "sans-serif,12" linewidth 1.25
set output "roofline.png"
size = 1.3
replot

if (exists("pdf")) {
    set terminal pdfcairo size 5.82in,4.27in noenhanced font "sans-serif,12"
    set output "roofline.pdf"
    size = 0.6
    replot
}
unset output
