# Written by sweepbench. In this folder, `gnuplot phases.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 phases.gp` draws PDF too.
set encoding utf8
data = "phases.dat"
set terminal svg size 640,352 noenhanced font "sans-serif,13" background "white"
set output "phases.svg"
size = 0.7

set lmargin at screen 0.1688
set rmargin at screen 0.8688
set tmargin at screen 0.8466
set bmargin at screen 0.2443
set border 3 linecolor rgb "#444444"
set grid xtics noytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set label "Where the time goes" at screen 0.5000, screen 0.9545 center
set label "resolution=12000x12000, iterations=5000" at screen 0.5000, screen 0.9034 center textcolor rgb "#666666"
set label "Share of end-to-end time (%)" at screen 0.5188, screen 0.1108 center
set xrange [0:100]
set xtics nomirror out scale 0.5,0 ("0" 0, "20" 20, "40" 40, "60" 60, "80" 80, "100" 100)
set yrange [6.6:-0.6]
set y2range [6.6:-0.6]
set ytics nomirror out scale 0.5,0 ("serial" 0, "openmp" 1, "simd" 2, "simd-pruned" 3, "cuda" 4, "cuda-tuned" 5, "cuda-pruned" 6)
set y2tics nomirror scale 0 ("541.5 s" 0, "35.23 s" 1, "1.40 s" 2, "82 ms" 3, "330 ms" 4, "300 ms" 5, "273 ms" 6)
set key Left reverse samplen 2.5

plot data index 0 using 1:2:5:6:7:8 with boxxyerror fill solid noborder lc rgb "#CCCCCC" title "start-up" at screen 0.2062, screen 0.0398, \
     data index 1 using 1:2:5:6:7:8 with boxxyerror fill solid noborder lc rgb "#EEDD88" title "set-up" at screen 0.3875, screen 0.0398, \
     data index 2 using 1:2:5:6:7:8 with boxxyerror fill solid noborder lc rgb "#4477AA" title "kernel" at screen 0.5687, screen 0.0398, \
     data index 3 using 1:2:5:6:7:8 with boxxyerror fill solid noborder lc rgb "#44BB99" title "copy out" at screen 0.7500, screen 0.0398

set terminal pngcairo size 800,440 noenhanced font "sans-serif,12" linewidth 1.25
set output "phases.png"
size = 1.3
replot

if (exists("pdf")) {
    set terminal pdfcairo size 5.82in,3.20in noenhanced font "sans-serif,12"
    set output "phases.pdf"
    size = 0.6
    replot
}
unset output
