"""Turns a plot into SVG, and that into PNG or PDF.

Altair and the renderer are large, and a page of drawn charts needs neither, so they load on use.
"""

from analysis.report.charts.plots import Plot

PNG_SCALE = 3  # pixels per unit of the SVG, for print


def svg_of(plot: Plot) -> str:
    import vl_convert

    from analysis.report.charts.kinds import specification

    return vl_convert.vegalite_to_svg(specification(plot), allowed_base_urls=[])


def png_of(svg: str) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(svg, scale=PNG_SCALE)


def pdf_of(svg: str) -> bytes:
    import vl_convert

    return vl_convert.svg_to_pdf(svg)
