"""A study's colour, as the shades that its pages need."""

import colorsys

Rgb = tuple[float, float, float]  # each from 0 to 1

TINT_SHARE = 0.1  # of the colour, on white
LEAST_CONTRAST = 4.6  # WCAG asks for 4.5 of text, and rounding to whole numbers can take some
DARKENING = 0.97


def style_sheet(hex_digits: str) -> str:
    """A colour that is too light to read, or to read white on, is darkened until it is not."""
    red, green, blue = (part / 255 for part in bytes.fromhex(hex_digits))
    brand = (red, green, blue)
    tint = on_white(brand, TINT_SHARE)
    # The brand's text also stands on the page's pale ground, so a near-white tint is no guide.
    darkest_ground = min(tint, on_white((0, 0, 0), TINT_SHARE / 2), key=luminance)
    while contrast(brand, darkest_ground) < LEAST_CONTRAST:
        brand = darker(brand)
    return f":root {{\n  --brand: {as_hex(brand)};\n  --tint: {as_hex(tint)};\n}}\n"


def on_white(colour: Rgb, share: float) -> Rgb:
    red, green, blue = (1 - share * (1 - part) for part in colour)
    return red, green, blue


def darker(colour: Rgb) -> Rgb:
    hue, saturation, value = colorsys.rgb_to_hsv(*colour)
    return colorsys.hsv_to_rgb(hue, saturation, value * DARKENING)


def luminance(colour: Rgb) -> float:
    """Relative luminance, as WCAG 2 defines it."""
    red, green, blue = map(linear, colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def linear(part: float) -> float:
    if part <= 0.04045:
        return part / 12.92
    return ((part + 0.055) / 1.055) ** 2.4


def contrast(dark: Rgb, light: Rgb) -> float:
    return (luminance(light) + 0.05) / (luminance(dark) + 0.05)


def as_hex(colour: Rgb) -> str:
    return "#" + bytes(round(part * 255) for part in colour).hex()
