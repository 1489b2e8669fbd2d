"""The estimator and everything built on it: arrays in, named results out.

docs/method.md gives the method. To follow it in the code, read these in order:

    scoring       answers become a score per person and list
    weighting     people get weights; the notation is set out there
    jackknife     weighted means and regressions, with their variances
    figures       an estimate and its variance become an interval
    comparisons   which differences between algorithms are clear
    contrasts     main effects and interactions, which `factors` sets out
"""
