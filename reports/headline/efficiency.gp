# Written by sweepbench. In this folder, `gnuplot efficiency.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 efficiency.gp` draws PDF too.
# The next report replaces this file, so edit a copy, and give it another `output`.
set encoding utf8
data = "efficiency.dat"
output = "efficiency"
width = 5.833   # inches
height = 5
font_size = 10   # points
dpi = 144
font = "sans-serif"

set title "Strong scaling: efficiency in kernel time\nresolution=1000x1000, iterations=5000"
set key below Left reverse samplen 1.5 maxcols 2 height 0.8
set border 3 linecolor rgb "#444444"
set tics textcolor rgb "black"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set errorbars 0.5
set pointintervalbox 0.01   # or whiskers blank out their symbols

set xlabel "Threads" offset 0,0.5
set xrange [0.1:16.9]
set x2range [0.1:16.9]
set xtics nomirror out scale 0.5,0 offset 0,0.3 ("1" 1, "2" 2, "4" 4, "8" 8, "16" 16)
set x2tics nomirror scale 0 offset 0,-0.4 ("16 cores" 16)
set ylabel "Efficiency (%)" offset 0.5,0
set yrange [0:111.892799741]
set ytics nomirror out scale 0.5,0 offset 0.5,0 ("0" 0, "20" 20, "40" 40, "60" 60, "80" 80, "100" 100)
set arrow from first 16, graph 0 to first 16, graph 1 nohead back lc rgb "#BBBBBB"

face(size) = sprintf("%s,%g", font, size * point)
scale = font_size / 10.0
point = 96 / 72.0   # SVG's fonts are in pixels
set terminal svg size 96 * width, 96 * height noenhanced font face(font_size) \
    linewidth scale background "white"
set output output.".svg"
set pointsize 0.7 * scale

plot data index 0 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#0072B2" notitle, \
     data index 0 using 1:2 with linespoints lw 1.6 dt 1 pt 5 lc rgb "#0072B2" title "openmp, dynamic", \
     data index 1 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#E69F00" notitle, \
     data index 1 using 1:2 with linespoints lw 1.6 dt 1 pt 9 lc rgb "#E69F00" title "openmp, static", \
     data index 2 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#009E73" notitle, \
     data index 2 using 1:2 with linespoints lw 1.6 dt 1 pt 13 lc rgb "#009E73" title "simd", \
     data index 3 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#D55E00" notitle, \
     data index 3 using 1:2 with linespoints lw 1.6 dt 2 pt 11 lc rgb "#D55E00" title "simd-pruned", \
     data index 4 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#56B4E9" notitle, \
     data index 4 using 1:2 with linespoints lw 1.6 dt 2 pt 15 lc rgb "#56B4E9" title "simd-float", \
     data index 5 using 1:2 with lines lw 1.1 dt 2 lc rgb "#777777" title "ideal"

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
