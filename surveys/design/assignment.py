"""Which arms a person sees, in which order and on which side: permuted blocks within the stratum,
counting starts.

A plan depends only on how many people started before, never on who finished, so drop-out steers
nobody.
"""

import random
from functools import lru_cache
from itertools import combinations

Screen = tuple[int, ...]  # one arm, or left and right
Plan = tuple[Screen, ...]


def williams(size: int, length: int) -> list[list[int]]:
    """Orders in which each thing stands at each position, and directly after each other thing,
    equally often.
    """
    first = [(step + 1) // 2 if step % 2 else -(step // 2) % size for step in range(size)]
    rows = [[(thing + shift) % size for thing in first] for shift in range(size)]
    if size % 2 and length > 1:
        rows += [row[::-1] for row in rows]
    return [row[:length] for row in rows]


def mirrored(plan: Plan) -> Plan:
    return tuple(screen[::-1] for screen in plan)


@lru_cache(maxsize=512)
def block(seed: str, arms: int, screens: int, paired: bool) -> tuple[Plan, ...]:
    rng = random.Random(seed)
    things: list[Screen] = list(combinations(range(arms), 2 if paired else 1))
    rng.shuffle(things)  # so that, over blocks, a subset meets every other arm equally often
    plans = [
        tuple(tuple(rng.sample(things[thing], len(things[thing]))) for thing in row)
        for row in williams(len(things), screens)
    ]
    if paired:
        plans += [mirrored(plan) for plan in plans]
    rng.shuffle(plans)
    return tuple(plans)


def plan_for(
    seed: str, start: int, arms: int, screens: int, paired: bool = False, rounds: int = 1
) -> list[Plan]:
    """The screens of each round for a stratum's `start`-th starter, counting from 0."""
    number, place = divmod(start, len(block(f"{seed}/0", arms, screens, paired)))
    plans = [block(f"{seed}/{number}", arms, screens, paired)[place]]
    while len(plans) < rounds:
        plans.append(mirrored(plans[-1][1:] + plans[-1][:1]))
    return plans
