"""How a session is going, in words for the experimenter."""

from .plan import Plan
from .schedule import Schedule

_DOING = {
    "instructions": "Reading the instructions",
    "gap": "Between trials",
    "watch": "Watching",
    "choose": "Choosing",
    "confirm": "Asked whether all is clear",
    "rest": "Resting",
    "go_on": "WAITING for the participant to press and go on",
    "goodbye": "Finished",
    "over": "Stopped",
}
HELD_BECAUSE = {
    "experimenter": "by you",
    "saving": "saving fails",
    "dashboard": "the SteamVR dashboard is open",
    "headset_off": "the headset is off the head",
    "controller": "no controller is ready",
    "tracking": "the headset is not tracked",
    "not_shown": "SteamVR is not showing cubelab",
}


def status_lines(plan: Plan, schedule: Schedule, state: str, held: str) -> list[str]:
    done, total = len(schedule.completed), len(plan.order if schedule.testing else plan.training)
    lines = [
        f"{plan.participant}, session {plan.session}{', pilot' if plan.pilot else ''}",
        f"PAUSED: {HELD_BECAUSE[held]}" if held else _DOING[state],
        f"{'Test' if schedule.testing else 'Examples'}: {done} of {total} done",
    ]
    if schedule.spoilt_by:
        lines.append(f"The last trial was interrupted ({schedule.spoilt_by}), and comes again.")
    if schedule.testing and done:
        spent = sum(
            row["response_time"] + row["choice_time"] * (not row["choice_paused"]) for row in schedule.completed
        )
        left = (total - done) * (spent / done + plan.settings.timing.gap)
        lines.append(f"Time left: about {max(left / 60, 1):.0f} min")
        lines.append(f"Correct: {sum(row['correct'] for row in schedule.completed) / done:.0%}")
    return lines
