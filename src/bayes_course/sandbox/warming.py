"""Work that the fork server does once, so that no worker has to."""

import importlib
import io
import pickle

from ..checking.cases import Questions
from .ipython_shell import Shell
from .protocol import Call, Request, Reset, Resume, RunCell
from .worker import Worker

# Much of a library is imported, cached or optimised only on first use. So, for each library, this
# is a cell of the sort that students write. None of it is any exercise's answer.
_REHEARSALS = {
    "pandas": """
import io, math, numpy as np, pandas as pd
from bayes_course import DATA, check, hint
table = pd.read_csv(io.StringIO("a,b,c\\nx,u,1.5\\ny,v,2\\nx,,3"))
print(pd.crosstab(table["a"], table["b"], normalize="index", margins=True), table.describe())
table.groupby("a")["c"].agg(["mean", "size"]), table.query("c > 1").value_counts()
table[table["a"] == "x"].dropna().drop(columns="b").sample(1).to_dict("records")
%time total = sum(n for n in range(3))
""",
    "matplotlib.pyplot": """
import matplotlib.pyplot as plt
table["a"].value_counts().plot.bar()
figure, axes = plt.subplots()
axes.plot([0, 1], "o--", label="line"), axes.scatter([0], [1]), axes.bar(["a"], [1]), axes.legend()
axes.set(xlabel="x", xlim=(0, 1)), plt.show()
""",
    "statsmodels.graphics.mosaicplot": """
from statsmodels.graphics.mosaicplot import mosaic
mosaic(table.dropna(), ["a", "b"])
""",
    "sklearn.naive_bayes": """
from sklearn import feature_extraction, naive_bayes, preprocessing
codes = preprocessing.OrdinalEncoder().fit_transform(table[["a"]])
counts = feature_extraction.text.CountVectorizer().fit_transform(["to be", "or not", "to be"])
naive_bayes.CategoricalNB().fit(codes, table["a"]).predict_proba(codes)
naive_bayes.MultinomialNB().fit(counts, table["a"]).predict_proba(counts)
""",
    "pomegranate.distributions": """
import torch
from pomegranate.bayes_classifier import BayesClassifier
from pomegranate.distributions import Normal
(torch.masked.MaskedTensor(torch.ones(2), torch.tensor([True, False])) * 2).sum()
rows = torch.tensor([[1.0], [2.0], [4.0], [6.0]])
BayesClassifier([Normal(), Normal()]).fit(rows, torch.tensor([0, 0, 1, 1])).predict_proba(rows)
""",
}
_ANSWER = "def answer(data):\n    return {key: float(n) for key, n in data.items()}"
_QUESTIONS = Questions.of(["data"], "", [{"data": {"dict": [["a", 1]]}}] * 3)
ROUNDS = 2  # Python specialises code that it has run before


def warm_up(shell: Shell, libraries: list[str]) -> None:
    """Import the libraries, and play a small notebook to a worker in this very process."""
    for library in libraries:
        importlib.import_module(library)
    cells = [cell for name, cell in _REHEARSALS.items() if name in ("pandas", *libraries)]
    requests: list[Request] = [Reset(["answer"], {}), *map(RunCell, [*cells, _ANSWER])]
    requests += [RunCell("check(answer)"), Call("answer", _QUESTIONS), Resume(), RunCell("1 / 0")]
    script = b"".join(map(pickle.dumps, requests * ROUNDS))
    Worker(shell, io.BytesIO(script), io.BytesIO()).serve()
    shell.forget()
