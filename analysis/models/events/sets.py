"""The feature sets by name, with the precision that the paper gives for its own, in percent."""

from ..training import Training

BEST = "context"
PAPERS = {
    "3d-raw": 43,
    "3d-quant": 44,
    "3d-qual": 52,
    "2d-quant": 48,
    "2d-qual": 60,
    "3d-event-qual": 20,
    "2d-event-qual": 23,
}
FEATURE_SETS = (*PAPERS, BEST)


def usual_training(features: str) -> Training:
    if features == BEST:
        return Training(
            layers=1, hidden=128, epochs=20, batch=128, learning_rate=0.004, decay=0.88, noise=0.4, members=3
        )
    return Training()
