"""What a chart shows, as data. A page can make these quickly, and a job can be handed them."""

import hashlib
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from analysis.report.charts import colours


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings")


class Titled(Data):
    title: str

    @property
    def key(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()


class Point(Data):
    """An estimate with its interval. Either may be NaN."""

    label: str
    estimate: float
    low: float
    high: float
    text: str = ""  # the estimate, as it is written
    colour: str = colours.INK
    filled: bool = True


class Intervals(Titled):
    """A row per estimate."""

    kind: Literal["intervals"] = "intervals"
    points: list[Point]
    span: list[float] = []  # values that the axis takes in, such as 0 or a scale's two ends
    threshold: float | None = None  # marked with a dashed line


class Lines(Titled):
    """A line per series, through its estimates at a few labelled places."""

    kind: Literal["lines"] = "lines"
    x_label: str
    series_label: str = ""  # what the lines differ in
    series: dict[str, list[Point]]
    places: list[str] = []  # in their order, where the series do not all begin at the first
    breaks: list[str] = []  # places to which no line leads


class Diverging(Titled):
    """Stacked bars, with the scale's midpoint on one vertical line."""

    kind: Literal["diverging"] = "diverging"
    answers: list[str]
    bars: dict[str, list[float]]  # by label, a share for each of the answers


class Radar(Titled):
    kind: Literal["radar"] = "radar"
    spokes: list[str]
    series: dict[str, list[float]]  # shares of each scale, from the centre to the rim


class Scatter(Titled):
    """A numbered dot per series, at the end of a curve where the series has several points."""

    kind: Literal["scatter"] = "scatter"
    x_label: str
    y_label: str
    series: dict[str, list[tuple[float, float]]]


class Arrow(Data):
    start: int  # both are places among the diagram's boxes
    end: int
    text: str
    solid: bool


class Diagram(Titled):
    """Boxes from top to bottom, each below all that lead to it."""

    kind: Literal["diagram"] = "diagram"
    boxes: list[str]
    arrows: list[Arrow]


Plot = Intervals | Lines | Diverging | Radar | Scatter | Diagram
PLOT: TypeAdapter[Plot] = TypeAdapter(Annotated[Plot, Field(discriminator="kind")])
