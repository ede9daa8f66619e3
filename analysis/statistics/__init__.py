"""The steps of `cubelab analyze`, each from DataFrames to a DataFrame. A `note` says what could not be computed."""

from ..information import chain_columns, column_information, singling_out
from .accounts import left_out, not_computed
from .anova import power_anova, repeated_anova
from .comparison import compare_by_scenario, compare_with_machine, different_against_indifferent
from .controlled import controlled_cue_models
from .cue_models import cue_models
from .people import by_action, by_participant, confusions, learning_curves, learning_tests
from .selection import counted, mark_trials
from .standing import predictors_table, who_is_ahead
from .timing import timing_quality

__all__ = [
    "by_action",
    "by_participant",
    "chain_columns",
    "column_information",
    "compare_by_scenario",
    "compare_with_machine",
    "confusions",
    "controlled_cue_models",
    "counted",
    "cue_models",
    "different_against_indifferent",
    "learning_curves",
    "learning_tests",
    "left_out",
    "mark_trials",
    "not_computed",
    "power_anova",
    "predictors_table",
    "repeated_anova",
    "singling_out",
    "timing_quality",
    "who_is_ahead",
]
