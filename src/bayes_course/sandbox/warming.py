"""Work that the fork server does once, so that no worker has to."""

import importlib
import io
import warnings

from .shell import Shell


def warm_up(shell: Shell, libraries: list[str]) -> None:
    for library in libraries:
        importlib.import_module(library)
    _rehearse(libraries)


def _rehearse(libraries: list[str]) -> None:
    """Much of these libraries is only imported, or cached, on first use."""
    import pandas as pd

    table = pd.read_csv(io.StringIO("a,b,c\nx,u,1\ny,v,2"))
    str(pd.crosstab(table["a"], table["b"], normalize="index", margins=True))
    table.groupby("a")["c"].agg(["mean", "size"])
    table.query("c > 1").value_counts()
    if "pomegranate.distributions" in libraries:
        import torch

        with warnings.catch_warnings(action="ignore"):
            (torch.masked.MaskedTensor(torch.ones(2), torch.tensor([True, False])) * 2).sum()
    if "matplotlib.pyplot" in libraries:
        import matplotlib.pyplot as plt

        figure, axes = plt.subplots()
        axes.plot([0, 1], label="line")
        axes.legend()
        figure.savefig(io.BytesIO())
        plt.close(figure)
