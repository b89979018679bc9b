"""Figures, drawn without pyplot so that no display or global state is involved."""

import io
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from fevet.phonology.features import FEATURES


def heatmap(co_occurrence: np.ndarray) -> Figure:
    figure = Figure(figsize=(9, 8), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(co_occurrence, cmap="Blues", vmin=0, vmax=co_occurrence.max() or 1)
    axes.set_xticks(range(len(FEATURES)), FEATURES, rotation=90, fontsize=9)
    axes.set_yticks(range(len(FEATURES)), FEATURES, fontsize=9)
    axes.set_title("Features that are wrong in the same sound")
    figure.colorbar(image, shrink=0.7, label="Share of all such pairs")
    return figure


def reliability(words: Sequence[int], claimed: Sequence[float], right: Sequence[float]) -> Figure:
    """A point for each band of probability."""
    figure = Figure(figsize=(4.8, 4.8), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="grey", label="Perfect calibration")
    axes.scatter(
        claimed,
        right,
        15 + 250 * np.array(words) / max(words),
        clip_on=False,
        alpha=0.8,
        label="Predictions (area: their number)",
    )
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Claimed probability", ylabel="Share that was right")
    axes.legend(loc="lower right", markerscale=0.6)
    return figure


def as_bytes(figure: Figure, kind: str) -> bytes:
    """`kind` is "svg" or "png"."""
    file = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "fevet"}):
        figure.savefig(
            file, format=kind, dpi=150, metadata={"Date": None} if kind == "svg" else None
        )
    return file.getvalue()
