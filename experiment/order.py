"""The order of a session's test trials."""

import random
from collections import Counter

from ..stimuli.errors import UserError


def trial_order(actions: dict[str, str], seed: str, longest_run: int = 0) -> list[str]:
    """Every scenario once, in random order. `actions` gives each scenario's action.

    With `longest_run`, each trial is drawn evenly from those that keep the runs of one action within
    that length and leave a way to finish.
    """
    rng = random.Random(seed)
    left = sorted(actions)
    rng.shuffle(left)
    if not longest_run:
        return left
    counts = Counter(actions.values())
    order: list[str] = []
    last, run = "", 0
    while left:
        allowed = {name for name in counts if _can_follow(name, counts, run + 1 if name == last else 1, longest_run)}
        if not allowed:
            raise UserError(
                f"study.yaml, order.longest_run: {counts.most_common(1)[0][0]} has too many trials for runs of "
                f"at most {longest_run}. Raise it, or set it to 0."
            )
        scenario = rng.choice([scenario for scenario in left if actions[scenario] in allowed])
        left.remove(scenario)
        order.append(scenario)
        last, run = actions[scenario], run + 1 if actions[scenario] == last else 1
        counts[last] -= 1
    return order


def _can_follow(action: str, counts: Counter[str], run: int, longest: int) -> bool:
    """Whether `action` can come next, as trial number `run` of a run, with enough left to part all runs."""
    if not counts[action] or run > longest:
        return False
    total = counts.total() - 1
    for name, count in counts.items():
        count, used = (count - 1, run) if name == action else (count, 0)
        if count > longest * (total - count + 1) - used:
            return False
    return True
