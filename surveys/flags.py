"""The names of the flags for careless answers, as settings and exports have them. No Django."""

ATTENTION = "attention"
SPEEDING = "speeding"
STRAIGHT_LINING = "straight-lining"
NAMES = [ATTENTION, SPEEDING, STRAIGHT_LINING]
