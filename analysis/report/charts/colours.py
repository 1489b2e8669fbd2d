"""Every colour of the charts. They are written out, since a downloaded chart has no style sheet."""

INK = "#1c2130"
SOFT = "#565e73"  # for axes and legends
LINE = "#e3e5ee"
PAPER = "#fff"
TINT = "#eef0fb"
WARNING = "#b35806"

# Okabe and Ito's palette without its yellow, then colours from Paul Tol's muted scheme.
SERIES = [
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#332288",
    "#882255",
    "#999933",
    "#44aa99",
    "#117733",
    "#555555",
]

# An answer scale's colours, as red, green and blue.
LOWEST = (179, 88, 6)
MIDDLE = (228, 229, 235)
HIGHEST = (33, 102, 172)


def of_series(index: int) -> str:
    return SERIES[index % len(SERIES)]


def of_lean(lean: float) -> str:
    """A blend, from -1 for a scale's lowest answer, through 0 for its middle, to 1."""
    end = HIGHEST if lean > 0 else LOWEST
    red, green, blue = (
        round(near + (far - near) * abs(lean)) for near, far in zip(MIDDLE, end, strict=True)
    )
    return f"#{red:02x}{green:02x}{blue:02x}"
