"""What only a side-by-side study has: position bias, and each pair's own results."""

from dataclasses import dataclass

import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import Analysis


@dataclass(frozen=True)
class PairTables:
    position_bias: pd.DataFrame
    win_shares: pd.DataFrame
    head_to_head: pd.DataFrame
    ranking_fit: pd.DataFrame


def tables_of(analysis: Analysis) -> PairTables:
    algorithms = analysis.algorithms
    watched_alpha = analysis.settings.watched_alpha
    position_bias = {}
    win_shares = {}
    head_to_head = {}
    ranking_fit = {}
    for construct, strengths in analysis.strengths.items():
        if strengths.side:
            position_bias[construct] = strengths.side
        win_shares[construct] = strengths.win_shares(algorithms)
        if len(algorithms) > 2:  # with two, the strengths are the head-to-head result
            head_to_head[construct] = strengths.head_to_head(algorithms, watched_alpha)
            ranking_fit[construct] = strengths.test_of_fit()
    return PairTables(
        position_bias=tabulate.position_bias(position_bias),
        win_shares=tabulate.win_shares(win_shares),
        head_to_head=tabulate.head_to_head(head_to_head),
        ranking_fit=tabulate.ranking_fit(ranking_fit),
    )
