"""What the bibliography says about each sentence and each of its candidate places, as numbers."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from citelsp.predict.library import MATCH, Library

_REACH = 3  # a citation follows its name within this many words


def entry_evidence(
    library: Library | None,
    cited_keys: Collection[str],
    texts: Sequence[str],
    rows: NDArray[np.intp],
    words: NDArray[np.int64],
) -> tuple[list[NDArray[np.generic]], list[NDArray[np.generic]]]:
    """Columns for the `rows` of the uncited `texts`, and for their candidate `words`.

    All are 0 where nothing matches, as they are without a bibliography: that no entry fits says little, since the
    writer may not have added it yet.
    """
    matches = library.matches(texts) if library else np.zeros((len(texts), 1), MATCH)
    size = library.size if library else 0
    is_cited = (library.among(cited_keys) if library else np.zeros(1, bool))[matches["entry"]]
    topics, names = matches["topic"] * ~is_cited, matches["name"] * ~is_cited
    # One entry explains one citation, so it counts most for the sentence that fits it best, or names it first.
    best, first = np.zeros(size + 1, np.float32), np.full(size + 1, len(texts))
    np.maximum.at(best, matches["entry"].ravel(), (topics + names).ravel())
    np.minimum.at(first, matches["entry"][names > 0], np.nonzero(names)[0])

    matches, topics, names, is_cited = matches[rows], topics[rows], names[rows], is_cited[rows]
    is_best, is_first = topics + names >= best[matches["entry"]], rows[:, None] == first[matches["entry"]]
    answered = matches["name"] * is_cited
    crowding = np.log1p(size) / 4  # in a large bibliography, some entry fits by chance
    topic, name = 2 * topics.max(1), names.max(1)
    of_sentences = [
        topic,
        name,
        topic * crowding,
        name * crowding,
        2 * (topics * is_best).max(1),
        (names * is_best).max(1),
        (names * is_first).max(1),
        4 * (names * topics).max(1),
        topics.sum(1) / 2,
        names.sum(1) / 2,
        2 * (matches["topic"] * is_cited).max(1),
        answered.max(1),
    ]
    behind = words[:, :, None] - matches["word"][:, None]
    at, near = behind == 0, (behind >= 0) & (behind < _REACH)
    pairs = (at, names), (near, names), (near, names * is_first), (near, answered)
    return of_sentences, [(where * values[:, None]).max(2) for where, values in pairs]
