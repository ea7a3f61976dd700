"""The models that a user can name. Nothing here imports NumPy, so `--help` is instant."""

from mbcore.options import Option

CLASSIFIERS = {
    "nb": "naive Bayes",
    "knn": "10 nearest neighbours",
    "tree": "decision tree",
    "svm": "SVM",
    "mlp": "MLP",
    "boosted": "boosted trees",
}
CLASSIFIER = Option(
    "classifier",
    str,
    "nb",
    "The model whose accuracy on held-out rows chooses k.",
    choices=tuple(CLASSIFIERS),
    estimator=True,
)
