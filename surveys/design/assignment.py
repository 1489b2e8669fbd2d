"""Which arms a person sees, in which order and on which side.

Within each stratum, people take the plans of a permuted block in the order in which they start. A
plan never depends on who has finished, so drop-out steers nobody.
"""

import random
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

Screen = tuple[int, ...]  # one arm, or left and right
Plan = tuple[Screen, ...]  # of one round


def williams(size: int, length: int) -> list[list[int]]:
    """A Williams design: orders of the things 0 to `size` - 1, each cut to `length`.

    Each thing stands at each position, and directly after each other thing, equally often. The
    first order is 0, 1, -1, 2, -2, … modulo `size`, and each further one adds 1 to it. An odd size
    needs every order backwards as well.
    """
    first = []
    for position in range(size):
        distance = (position + 1) // 2
        first.append(distance if position % 2 else -distance % size)
    orders = [[(thing + shift) % size for thing in first] for shift in range(size)]
    if size % 2 and length > 1:
        orders += [order[::-1] for order in orders]
    return [order[:length] for order in orders]


def mirrored(plan: Plan) -> Plan:
    """With left and right swapped."""
    return tuple(screen[::-1] for screen in plan)


@lru_cache(maxsize=512)
def block(seed: str, arms: int, screens: int, paired: bool) -> tuple[Plan, ...]:
    """Plans that are balanced when taken together, in a random order."""
    rng = random.Random(seed)
    lists_per_screen = 2 if paired else 1
    possible: list[Screen] = list(combinations(range(arms), lists_per_screen))
    rng.shuffle(possible)  # so that, over blocks, a subset meets every other arm equally often
    plans = []
    for order in williams(len(possible), screens):
        with_random_sides = [rng.sample(possible[index], lists_per_screen) for index in order]
        plans.append(tuple(tuple(screen) for screen in with_random_sides))
    if paired:
        plans += [mirrored(plan) for plan in plans]
    rng.shuffle(plans)
    return tuple(plans)


def plan_for(
    seed: str, start: int, arms: int, screens: int, paired: bool = False, rounds: int = 1
) -> list[Plan]:
    """The screens of each round for a stratum's `start`-th starter, counting from 0.

    Each further round begins with the last one's second screen, and swaps the sides.
    """
    block_size = len(block(f"{seed}/0", arms, screens, paired))
    block_number, place = divmod(start, block_size)
    plans = [block(f"{seed}/{block_number}", arms, screens, paired)[place]]
    while len(plans) < rounds:
        last = plans[-1]
        plans.append(mirrored(last[1:] + last[:1]))
    return plans


def plan_in_groups(
    seed: str, start: int, groups: Sequence[Sequence[int]], screens: int, paired: bool, rounds: int
) -> list[Plan]:
    """As `plan_for`, where each person stays within one group of arms.

    The groups have permuted blocks of their own, and each group's starters take its plans in turn.
    """
    if len(groups) == 1:
        return plan_for(seed, start, len(groups[0]), screens, paired, rounds)
    [[(number,)]] = plan_for(f"{seed}/groups", start, arms=len(groups), screens=1)
    group = groups[number]
    start_in_group = start // len(groups)  # each block has one starter of every group
    plans = plan_for(f"{seed}/group-{number}", start_in_group, len(group), screens, paired, rounds)
    return [tuple(tuple(group[arm] for arm in screen) for screen in plan) for plan in plans]
