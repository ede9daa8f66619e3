from itertools import product

import pytest
import torch

from cubelab.analysis.models.crf import TreeCrf


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("sizes", "parents"),
    [([4, 4, 3, 5, 4], [None, 0, 0, 1, 0]), ([2, 3, 1, 2], [None, 0, 1, 2]), ([6], [None])],
    ids=["the paper's tree", "a chain", "one slot"],
)
def test_partition_function_and_decoding_against_brute_force(sizes, parents, seed):
    generator = torch.Generator().manual_seed(seed)
    crf = TreeCrf(sizes, parents).requires_grad_(False)
    for edge in crf.edges:
        edge.normal_(0, 2, generator=generator)
    scores, combinations = torch.randn(3, sum(sizes), generator=generator), list(product(*map(range, sizes)))
    edges = [edge.tolist() for edge in crf.edges]

    def total(row, labels):
        own = sum(row[sum(sizes[:slot]) + label] for slot, label in enumerate(labels))
        return own + sum(edges[s][0 if p is None else labels[p]][labels[s]] for s, p in enumerate(parents))

    totals = torch.tensor([[total(row, labels) for labels in combinations] for row in scores.tolist()])
    torch.testing.assert_close(crf.log_partition(scores), totals.logsumexp(1))
    assert list(map(tuple, crf.decode(scores).tolist())) == [combinations[best] for best in totals.argmax(1)]
    torch.testing.assert_close(crf.total(scores, crf.decode(scores)), totals.amax(1))
