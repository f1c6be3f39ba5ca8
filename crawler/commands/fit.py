"""Fit the weights on labelled pages.

Fit those of every kind and page type that has labels, and print figures on folds by owner. To use the weights, name DIR
in PAGE_TYPE_FOLDERS.
"""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.exceptions import UsageError

from crawler.console.command import TadoruCommand
from pipelines.errors import TadoruError


class Command(TadoruCommand):
    usage = "CORPUS... -o DIR [options]"
    takes_args = True

    def add_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="where the weights go")
        parser.add_argument("--folds", metavar="DIR", type=Path, help="keep each fold's weights, in DIR/0 to DIR/4")
        parser.add_argument("--seed", type=int, default=0, help="of the folds and the fitting (default: 0)")
        super().add_options(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        if not args:
            raise UsageError("name a folder of labelled pages")
        if not find_spec("sklearn"):
            raise TadoruError("fitting needs scikit-learn: pip install '.[fit]' in the project's folder")
        from crawler import planning
        from crawler.fitting.corpus import FOLDS, read_corpus
        from crawler.fitting.run import fit_all, measure_folds

        sites = [site for source in args for site in read_corpus(Path(source).expanduser())]
        own_types, least = self.settings.getlist("PAGE_TYPE_FOLDERS"), planning.min_confidence(self.settings)
        with TemporaryDirectory() as scratch:
            folders = [*((opts.folds or Path(scratch)) / str(fold) for fold in range(FOLDS)), opts.output]
            fit_all(planning.page_types(self.settings), sites, folders, opts.seed)
            print(f"Wrote the weights to {opts.output}. On folds, at a confidence of {least:g} or more:\n")
            print(f"{'':22}{'labels':>7}  {'precision (90% interval)':26}{'recall':20}mean confidence")
            for name, labels, *shares, claimed in measure_folds(own_types, sites, folders, least, opts.seed):
                precision, recall = ("{:.3f} ({:.2f}-{:.2f})".format(*each) for each in shares)
                print(f"{name:22}{labels:7}  {precision:26}{recall:20}{f'{claimed:.3f}' if claimed else ''}")
