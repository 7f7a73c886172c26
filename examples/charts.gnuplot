# Draws tracking.csv, calibration.csv and timeline.csv of the current directory, which hold the rows
# of btydti_backtest_tracking, btydti_backtest_calibration and btydti_decode with a header.
set terminal pngcairo size 800, 440 font 'sans,11'
set datafile separator ','
set border 3 linecolor rgb '#666666'
set tics nomirror out
set grid ytics linetype 1 linecolor rgb '#e6e6e6'
set key top left reverse Left
set timefmt '%Y-%m-%d'
set yrange [0:]

blue = '#0072b2'
orange = '#e69f00'
grey = '#a0a0a0'
set style line 1 linecolor rgb 'black' pointtype 7 pointsize 0.9
set style line 2 linecolor rgb blue linewidth 2.5
set style line 3 linecolor rgb orange linewidth 2.5
set style line 4 linecolor rgb grey linewidth 2 dashtype 2

set output 'calibration.png'
set title 'Purchases after the cut-off, by purchases before it'
set xlabel 'Repeat purchase days before the cut-off (the last group includes all above it)'
set ylabel 'Mean purchase days after it'
set xtics 1
set offsets 0.2, 0.2, 0, 0
set autoscale xfix
plot 'calibration.csv' using 'past_purchases':'naive' with lines linestyle 4 title 'past rate', \
     '' using 'past_purchases':'classic' with lines linestyle 3 title 'classic Buy Till You Die', \
     '' using 'past_purchases':'btydti' with lines linestyle 2 title 'with dormancy', \
     '' using 'past_purchases':'actual' with points linestyle 1 title 'actual'

unset offsets
unset xlabel
set xdata time
set xtics autofreq format '%b %Y' time
month = 30.44 * 24 * 60 * 60

set output 'tracking.png'
set title 'Purchases after the cut-off, by the customers known before it'
set ylabel 'Cumulative purchase days'
set xtics month
plot 'tracking.csv' using 1:'naive' with lines linestyle 4 title 'past rate', \
     '' using 1:'classic' with lines linestyle 3 title 'classic Buy Till You Die', \
     '' using 1:'btydti' with lines linestyle 2 title 'with dormancy', \
     '' using 1:'actual' with points linestyle 1 title 'actual'

set terminal pngcairo size 800, 320 font 'sans,11'
set output 'timeline.png'
set title "One customer's state, day by day"
set ylabel 'Probability'
set yrange [0:1.12]
set ytics 0, 0.25, 1
set xtics 3 * month
set bmargin 4.5
set key at screen 0.5, 0.09 center top horizontal maxrows 1 samplen 2
set style fill solid noborder
unset grid
plot 'timeline.csv' skip 1 using 1:($3 + $4 + $5) with filledcurves y=0 linecolor rgb grey title 'gone', \
     '' skip 1 using 1:($3 + $4) with filledcurves y=0 linecolor rgb orange title 'dormant', \
     '' skip 1 using 1:3 with filledcurves y=0 linecolor rgb blue title 'alive', \
     '' skip 1 using 1:($2 > 0 ? 1.06 : NaN) with points linestyle 1 pointsize 0.7 title 'purchase'
