"""What opening a draft would draw, and what that sample would be worth."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Headcount:
    population: int  # eligible people
    invited: int  # in the first wave
    target: int  # completions wanted
    label: str = ""  # of the stratum


@dataclass(frozen=True)
class SamplePlan:
    rows: list[Headcount]  # one per stratum
    totals: Headcount
    effective: float  # the effective n, if everyone who is invited answers
    better: float | None  # the same from stratifying by importance, if that is clearly more
    notes: list[str]  # on the panel's columns
