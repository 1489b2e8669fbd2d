"""Turns a plot into SVG, and that into PNG or PDF.

Altair and the renderer are large, and a page of drawn charts needs neither, so they load on use.
"""

import logging

from analysis.report.charts.plots import Plot

PNG_SCALE = 3  # pixels per unit of the SVG, for print


logger = logging.getLogger(__name__)


def svg_of(plot: Plot) -> str:
    """Empty if the renderer fails, since one chart must not keep back a report or an export."""
    import vl_convert

    from analysis.report.charts.kinds import specification

    try:
        return vl_convert.vegalite_to_svg(specification(plot), allowed_base_urls=[])
    except ValueError:
        logger.exception("A chart of the kind %s could not be drawn", plot.kind)
        return ""


def png_of(svg: str) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(svg, scale=PNG_SCALE)


def pdf_of(svg: str) -> bytes:
    import vl_convert

    return vl_convert.svg_to_pdf(svg)
