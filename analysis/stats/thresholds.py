"""The thresholds that the weights, the jackknife and the notes on them must agree on."""

# A number this small, relative to its scale, is a zero that floating point has missed.
ROUNDING = 1e-9

# With a smaller effective n, an estimate stands alone: no interval and no p-value.
FEWEST_EFFECTIVE = 5


def enough_for_interval(n_eff: float) -> bool:
    """Five equal weights are enough, although their effective n may come out a hair below 5."""
    return n_eff >= FEWEST_EFFECTIVE - ROUNDING
