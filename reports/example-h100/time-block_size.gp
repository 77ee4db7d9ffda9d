# Written by sweepbench. In this folder, `gnuplot time-block_size.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 time-block_size.gp` draws PDF too.
set encoding utf8
data = "time-block_size.dat"
set terminal svg size 640,450 noenhanced font "sans-serif,13" background "white"
set output "time-block_size.svg"
size = 0.7

set lmargin at screen 0.0938
set rmargin at screen 0.9563
set tmargin at screen 0.8800
set bmargin at screen 0.2356
set border 3 linecolor rgb "#444444"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set label "Kernel time by block_size" at screen 0.5000, screen 0.9644 center
set label "resolution=12000x12000, iterations=5000" at screen 0.5000, screen 0.9244 center textcolor rgb "#666666"
set label "Block size (threads)" at screen 0.5250, screen 0.1311 center
set label "Kernel time (ms)" at screen 0.0234, screen 0.5578 center rotate by 90
set xrange [-0.6:3.6]
set xtics nomirror out scale 0.5,0 ("8x8" 0, "8x16" 1, "16x16" 2, "32x8" 3)
set yrange [1.76067677045:78.8913835888]
set logscale y
set ytics nomirror out scale 0.5,0 ("2" 2, "5" 5, "10" 10, "20" 20, "50" 50)
set key Left reverse samplen 2.5

plot data index 0 using 1:2 with linespoints lw 1.6 dt 1 pt 11 ps size lc rgb "#D55E00" title "cuda" at screen 0.1875, screen 0.0756, \
     data index 1 using 1:2 with linespoints lw 1.6 dt 1 pt 15 ps size lc rgb "#56B4E9" title "cuda-tuned" at screen 0.5687, screen 0.0756, \
     data index 2 using 1:2 with linespoints lw 1.6 dt 2 pt 6 ps size lc rgb "#CC79A7" title "cuda-pruned (skips work)" at screen 0.1875, screen 0.0311

set terminal pngcairo size 800,562 noenhanced font "sans-serif,12" linewidth 1.25
set output "time-block_size.png"
size = 1.3
replot

if (exists("pdf")) {
    set terminal pdfcairo size 5.82in,4.09in noenhanced font "sans-serif,12"
    set output "time-block_size.pdf"
    size = 0.6
    replot
}
unset output
