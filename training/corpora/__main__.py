"""Turn the corpora, or your own manuscripts, into papers: `python -m training.corpora DATA PAPERS`."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from citelsp.errors import CitelspError
from training.corpora.extraction import FIELDS, corpus_papers, own_papers
from training.corpora.papers import write_paper


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.corpora", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, or with --own a folder of manuscripts")
    parser.add_argument("papers", type=Path, help="the folder to write")
    parser.add_argument("--own", action="store_true", help="read LaTeX and Markdown manuscripts instead of the corpora")
    parser.add_argument("--corpus", action="append", choices=FIELDS, help="only this corpus")
    options = parser.parse_args()
    if options.own:
        sources = {"manuscripts": own_papers(options.data)}
    else:
        sources = {corpus: corpus_papers(options.data, corpus) for corpus in options.corpus or FIELDS}
    try:
        for name, papers in sources.items():
            for paper in tqdm(papers, desc=name, unit=" papers"):
                # Where no citation is seen, the paper's way of citing is unknown, and its sentences would mislead.
                if any(sentence.keys for sentence in paper.sentences):
                    write_paper(options.papers, paper)
    except CitelspError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
