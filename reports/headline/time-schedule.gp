# Written by sweepbench. In this folder, `gnuplot time-schedule.gp` draws SVG and PNG;
# `gnuplot -e pdf=1 time-schedule.gp` draws PDF too.
# The next report replaces this file, so edit a copy, and give it another `output`.
set encoding utf8
data = "time-schedule.dat"
output = "time-schedule"
width = 5.833   # inches
height = 4.375
font_size = 10   # points
dpi = 144
font = "sans-serif"

set title "Kernel time by schedule\nresolution=2000x2000, iterations=5000"
set key below Left reverse samplen 1.5 maxcols 1 height 0.8
set border 3 linecolor rgb "#444444"
set tics textcolor rgb "black"
set grid noxtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#DDDDDD"
set errorbars 0.5
set pointintervalbox 0.01   # or whiskers blank out their symbols

set xlabel "Schedule" offset 0,0.5
set xrange [-0.5:1.5]
set xtics nomirror out scale 0 offset 0,0.3 ("dynamic" 0, "static" 1)
set ylabel "Kernel time (s)" offset 0.5,0
set yrange [0:2.12040553781]
set ytics nomirror out scale 0.5,0 offset 0.5,0 ("0" 0, "0.5" 0.5, "1" 1, "1.5" 1.5, "2" 2)

face(size) = sprintf("%s,%g", font, size * point)
scale = font_size / 10.0
point = 96 / 72.0   # SVG's fonts are in pixels
set terminal svg size 96 * width, 96 * height noenhanced font face(font_size) \
    linewidth scale background "white"
set output output.".svg"
set pointsize 0.7 * scale

plot data index 0 using 1:2:($1-0.352):($1+0.352):5:2 with boxxyerror fill solid noborder lc rgb "#0072B2" title "openmp", \
     data index 0 using 1:2:3:4 with yerrorbars ps 0 lc rgb "#888888" notitle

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
