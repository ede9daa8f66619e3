"""Whether `run` would accept the study, and whether it has as many trials as the paper's."""

from collections import Counter
from collections.abc import Iterator

from ...experiment.admission import changes_since_first_session
from ...experiment.catalog import Entry
from ...experiment.creation import TEST_TRIALS
from ...experiment.plan import design_problems, stimuli_of
from ...experiment.study import Study
from ...stimuli.errors import UserError
from .finding import Finding, fault, remark


def design_findings(study: Study, entries: list[Entry]) -> Iterator[Finding]:
    try:
        scenarios = stimuli_of(study, entries)
    except (UserError, OSError):
        yield remark("design", "The design cannot be judged until every scenario file in use can be read.")
        return
    problems = design_problems(study, scenarios)
    try:
        problems += changes_since_first_session(study, scenarios)
    except UserError as damaged_session:
        problems.append(str(damaged_session))
    yield from (fault("design", problem) for problem in problems)

    tests = Counter(entry.action for entry in entries if entry.use == "test")
    counts = {action: tests[action] for action in study.settings.actions}
    few = [f"{action} has {count}" for action, count in counts.items() if count < TEST_TRIALS]
    if tests and few:
        yield remark("counts", f"The paper has {TEST_TRIALS} test trials of each action, but here {', '.join(few)}.")
    if study.settings.allow.unequal_counts and len(set(counts.values())) > 1:
        spread = f"{min(counts.values())} to {max(counts.values())}"
        yield remark("counts", f"The actions have from {spread} test trials, which study.yaml allows.")
