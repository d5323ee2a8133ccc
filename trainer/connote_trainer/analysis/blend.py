"""The root vectors that a `joint` model serves."""

import numpy as np

from connote.arrays import Array
from connote.tables import Predictor, unit_length
from connote_trainer.analysis.axes import Axes
from connote_trainer.analysis.company import by_place, by_review
from connote_trainer.analysis.relatives import root_with_relatives
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team


def blended_root(corpus: Corpus, fitted: Predictor, team: Team) -> Array:
    """Blend the fit with each term's company, and lay the result over the fitted rows.

    The views' errors are largely their own, so together they beat each. The result has the directions and
    the scale of the fit, so that the domains' offsets can be added to it.
    """
    axes, dim = Axes(corpus.counts), fitted.root.shape[1]
    root, contexts = axes.centred(fitted.root), axes.centred(fitted.contexts)
    features = axes.whitened(axes.reduced([root, contexts], dim))
    company = by_place(corpus, features, axes, team), 1.2 * by_review(corpus, features, axes, team)
    # Apart, a term's two rows find what could replace it. Their sum also finds what it occurs with.
    views = [root * 0.7, contexts * 0.7, unit_length(root + contexts), *company]
    blend = axes.rotated(axes.reduced(views, dim), root)
    del views, company, features, root, contexts
    blend = root_with_relatives(corpus, blend)
    lengths = np.linalg.norm(fitted.root - fitted.root.mean(axis=0), axis=1)
    return blend * np.maximum(lengths, np.median(lengths))[:, None]
