# Written by sweepbench. In this folder, `gnuplot time-block_size.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 time-block_size.gp` draws PDF too.
# The next report replaces this file, so edit a copy, and give it another `output`.
set encoding utf8
data = "time-block_size.dat"
output = "time-block_size"
width = 5.833   # inches
height = 4.583
font_size = 10   # points
dpi = 144
font = "sans-serif"

set title "Kernel time by block_size\nresolution=12000x12000, iterations=5000"
set key below Left reverse samplen 1.5 maxcols 2 height 0.8
set border 3 linecolor rgb "#444444"
set tics textcolor rgb "black"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set errorbars 0.5
set pointintervalbox 0.01   # or whiskers blank out their symbols

set xlabel "Block size (threads)" offset 0,0.5
set xrange [-0.5:3.5]
set xtics nomirror out scale 0 offset 0,0.3 ("8x8" 0, "8x16" 1, "16x16" 2, "32x8" 3)
set ylabel "Kernel time (ms)" offset 0.5,0
set yrange [1.76067677045:78.8913835888]
set logscale y
set ytics nomirror out scale 0.5,0 offset 0.5,0 ("2" 2, "5" 5, "10" 10, "20" 20, "50" 50)

face(size) = sprintf("%s,%g", font, size * point)
scale = font_size / 10.0
point = 96 / 72.0   # SVG's fonts are in pixels
set terminal svg size 96 * width, 96 * height noenhanced font face(font_size) \
    linewidth scale background "white"
set output output.".svg"
set pointsize 0.7 * scale

plot data index 0 using 1:2 with linespoints lw 1.6 dt 1 pt 11 lc rgb "#D55E00" title "cuda", \
     data index 1 using 1:2 with linespoints lw 1.6 dt 1 pt 15 lc rgb "#56B4E9" title "cuda-tuned", \
     data index 2 using 1:2 with linespoints lw 1.6 dt 2 pt 6 lc rgb "#CC79A7" title "cuda-pruned (skips work)"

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
