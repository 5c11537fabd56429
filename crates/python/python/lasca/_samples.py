"""What a run's learner is given."""

import os
from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from lasca import _lasca


def samples(
    run: str | os.PathLike[str], batch_size: int = 4096, games: int | None = None
) -> Iterator[dict[str, NDArray[Any]]]:
    """Streams the samples of all the games that a run keeps, or of so many of the newest, in batches.

    A batch has the tensors of `lasca export samples`, each padded to its own longest entry. The samples are in order,
    newest game first, so shuffle them before training. A damaged shard is passed over with a warning.
    """
    return _lasca.Samples(run, batch_size, games)
