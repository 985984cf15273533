"""Each peer's side of a job.

A peer gets its input ready in the form that suits it best, outside its time.
"""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Arrays = Mapping[str, Array]

GRADES = np.arange(1, 5)
RATE = 16_000


@dataclass(frozen=True)
class Peer:
    """The timed work, and whether its result agrees with our answer."""

    run: Callable[[], Any]
    agrees: Callable[[Any], bool]


def close_to(ours: Array, tolerance: float) -> Callable[[Any], bool]:
    def agrees(theirs: ArrayLike) -> bool:
        flat = np.ravel(theirs)
        return flat.size == ours.size and bool(
            np.abs(flat - ours.ravel()).max() <= tolerance
        )

    return agrees


def kappa(data: Arrays) -> Peer:
    from sklearn.metrics import cohen_kappa_score

    # Labels from 0 spare scikit-learn a look-up of every label in Python.
    first, second = data["first"] - 1, data["second"] - 1
    return Peer(
        lambda: cohen_kappa_score(
            first, second, labels=GRADES - 1, weights="quadratic"
        ),
        close_to(data["answer"], 1e-12),
    )


def kappa_by_bincount(data: Arrays) -> Peer:
    """The least that NumPy can do: no check of the labels, and no standard error."""
    first, second = data["first"] - 1, data["second"] - 1
    weights = np.subtract.outer(GRADES, GRADES) ** 2

    def run() -> object:
        table = np.bincount(first * 4 + second, minlength=16).reshape(4, 4)
        chance = np.outer(table.sum(axis=1), table.sum(axis=0) / first.size)
        return 1 - (weights * table).sum() / (weights * chance).sum()

    return Peer(run, close_to(data["answer"], 1e-12))


def by_rater(data: Arrays) -> Array:
    """A complete table of labels, with a row for each rater."""
    matrix = np.zeros((data["raters"].max() + 1, data["items"].max() + 1), np.int64)
    matrix[data["raters"], data["items"]] = data["labels"]
    return matrix


def alpha(data: Arrays) -> Peer:
    import krippendorff

    matrix = by_rater(data)
    return Peer(
        lambda: krippendorff.alpha(
            matrix, value_domain=GRADES, level_of_measurement="ordinal"
        ),
        close_to(data["answer"], 1e-10),
    )


def fleiss(data: Arrays) -> Peer:
    from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

    matrix = np.ascontiguousarray(by_rater(data).T) - 1
    return Peer(
        lambda: fleiss_kappa(aggregate_raters(matrix, GRADES.size)[0]),
        close_to(data["answer"], 1e-10),
    )


def pearson(data: Arrays) -> Peer:
    return Peer(
        lambda: np.corrcoef(data["x"], data["y"])[0, 1], close_to(data["answer"], 1e-10)
    )


def spearman(data: Arrays) -> Peer:
    from scipy.stats import spearmanr

    return Peer(
        lambda: spearmanr(data["x"], data["y"]).statistic,
        close_to(data["answer"], 1e-10),
    )


def workerrank(data: Arrays) -> Peer:
    """Quadratic kappas from four sparse products of moments, then equation 3 as a linear system."""
    from scipy.sparse import csr_array

    items = data["items"].astype(np.int32)
    raters = np.unique(data["raters"], return_inverse=True)[1].astype(np.int32)
    labels = data["labels"].astype(float)
    damping = 0.99

    def run() -> Array:
        grade = csr_array((labels, (items, raters)))
        rated = csr_array((np.ones(grade.nnz), grade.indices, grade.indptr))
        flipped = grade.T.tocsr()
        shared, sums, squares = (
            (csr_array((values, flipped.indices, flipped.indptr)) @ rated).toarray()
            for values in (rated.data, flipped.data, flipped.data**2)
        )
        products = (flipped @ grade).toarray()
        expected = shared * (squares + squares.T) - 2 * sums * sums.T
        kappas = 2 * (shared * products - sums * sums.T) / np.maximum(expected, 1)
        edges = np.maximum(kappas, 0)
        np.fill_diagonal(edges, 0)
        flow = edges / np.maximum(edges.sum(axis=0), 1e-300)
        size = len(edges)
        return np.linalg.solve(
            np.eye(size) - damping * flow, np.full(size, (1 - damping) / size)
        )

    return Peer(run, close_to(data["answer"], 1e-8))


def dawid_skene(data: Arrays) -> Peer:
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    frame = pd.DataFrame(
        {"task": data["items"], "worker": data["raters"], "label": data["labels"]}
    )
    close = close_to(data["answer"], 1e-6)
    return Peer(
        lambda: DawidSkene(n_iter=8, tol=-np.inf).fit_predict_proba(frame),
        lambda found: close(found.sort_index().sort_index(axis=1).to_numpy()),
    )


def strings(codes: Array) -> list[str]:
    return codes.astype(np.uint8).tobytes().decode("ascii").split("\0")[:-1]


def count_edits(canonical: str, heard: str, ops: str) -> int:
    """The edits in one of our alignments, or -1 if it does not cover both strings."""
    if (len(ops) - ops.count("I"), len(ops) - ops.count("D")) != (
        len(canonical),
        len(heard),
    ):
        return -1
    left, right = iter(canonical), iter(heard)
    return sum((op == "I" or next(left)) != (op == "D" or next(right)) for op in ops)


def alignment(data: Arrays, share: float) -> Peer:
    """At least `share` of our alignments must have as few edits as the peer's."""
    from rapidfuzz.distance.Levenshtein import editops

    canonical, heard = strings(data["canonical"]), strings(data["heard"])

    def agrees(_: None) -> bool:
        ours = np.array(
            list(map(count_edits, canonical, heard, strings(data["answer"])))
        )
        theirs = np.array(list(map(len, map(editops, canonical, heard))))
        return bool((ours >= theirs).all() and (ours == theirs).mean() >= share)

    return Peer(lambda: deque(map(editops, canonical, heard), maxlen=0), agrees)


def linear(data: Arrays) -> Peer:
    """lsqr, stopped at the first iteration whose residual is as small as ours."""
    from scipy.sparse import csr_array, hstack
    from scipy.sparse.linalg import lsqr

    grades = data["grades"]
    indices = (data[name].astype(np.int32) for name in ("rules", "starts"))
    rules = csr_array((np.ones(data["rules"].size), *indices))
    matrix = hstack([rules, np.ones((grades.size, 1))], format="csr")

    def squares(solution: Array) -> float:
        return float(np.square(grades - matrix @ solution).sum())

    # lsqr reports no progress. Conjugate gradients take the same steps, so they count them.
    ours, slack = squares(data["answer"]), 1e-6 * grades.var() * grades.size
    residual, iterations = grades.copy(), 0
    direction = matrix.T @ residual
    size = direction @ direction
    while residual @ residual > ours * (1 + 1e-12) and iterations < 100_000:
        image = matrix @ direction
        residual -= size / (image @ image) * image
        gradient = matrix.T @ residual
        size, before = gradient @ gradient, size
        direction = gradient + size / before * direction
        iterations += 1
    return Peer(
        lambda: lsqr(matrix, grades, atol=0, btol=0, conlim=0, iter_lim=iterations)[0],
        lambda found: abs(squares(found) - ours) <= slack,
    )


def mfcc(data: Arrays) -> Peer:
    import librosa

    # librosa centres the 400-sample window in the 512-point transform.
    samples = np.pad(data["samples"].astype(np.float32), 56)

    def run() -> object:
        mel = librosa.feature.melspectrogram(
            y=samples,
            sr=RATE,
            n_fft=512,
            win_length=400,
            hop_length=160,
            n_mels=40,
            center=False,
        )
        return librosa.feature.mfcc(
            S=librosa.power_to_db(mel, top_db=None), n_mfcc=13
        ).T

    return Peer(run, close_to(data["answer"], 1e-2))


def lpc(data: Arrays) -> Peer:
    from parselmouth import Sound
    from parselmouth.praat import call

    # One more sample keeps Praat's frame starts off rounding ties.
    sound = Sound(np.append(data["samples"], 0), RATE)
    close = close_to(data["answer"].reshape(-1, 17)[:, 1:], 1e-2)
    return Peer(
        lambda: call(sound, "To LPC (autocorrelation)", 16, 0.025, 0.01, 50),
        lambda found: close(call(found, "Down to Matrix (lpc)").values.T),
    )


def ctc(data: Arrays) -> Peer:
    """One batch for each recording: its best reading with each token in each slot."""
    import torch

    torch.set_num_threads(1)
    sizes = data["sizes"].reshape(-1, 3)
    tokens = data["logits"].size // sizes[:, 0].sum()
    columns = (
        data["logits"].reshape(-1, tokens),
        data["sounds"],
        data["slots"].reshape(-1, 2),
    )
    parts = [
        np.split(own, ends[:-1])
        for own, ends in zip(columns, sizes.T.cumsum(axis=1), strict=True)
    ]
    batches = []
    for logits, sounds, slots in zip(*parts, strict=True):
        readings = [
            np.r_[sounds[:start], np.full(int(token > 0), token), sounds[end:]]
            for start, end in slots
            for token in range(tokens)
        ]
        lengths = [len(reading) for reading in readings]
        batches.append(
            (
                torch.tensor(logits).float(),
                torch.tensor(np.concatenate(readings)),
                lengths,
            )
        )

    def run() -> object:
        found = []
        for logits, targets, lengths in batches:
            frames = logits.log_softmax(1)[:, None].expand(-1, len(lengths), -1)
            losses = torch.nn.functional.ctc_loss(
                frames, targets, [len(logits)] * len(lengths), lengths, reduction="none"
            )
            found.append((-losses).view(-1, tokens).softmax(1))
        return torch.cat(found).numpy()

    return Peer(run, close_to(data["answer"], 1e-3))
