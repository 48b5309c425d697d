"""Charts in the style that all reports share, embedded in the page."""

import base64
import io

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, GREEN, ORANGE, GREY = "#0072b2", "#009e73", "#d55e00", "#6b7280"


def new_chart(x_label: str, y_label: str) -> Axes:
    """Return empty, labelled axes in the style that all reports share."""
    axes = Figure(figsize=(5.2, 3.6), layout="constrained").add_subplot()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def chart_url(axes: Axes) -> str:
    """Return the chart as a ``data:`` URL, with the same bytes on every run."""
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "lexrel-dist"}):
        axes.figure.savefig(svg, format="svg", metadata={"Date": None})  # type: ignore[union-attr]
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
