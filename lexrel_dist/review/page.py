"""What all reports share: escaping templates, and charts embedded in the page."""

import base64
import hashlib
import io
import json
from typing import Any

import jinja2
import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, GREEN, ORANGE, GREY = "#0072b2", "#009e73", "#d55e00", "#6b7280"

_LOADER = jinja2.PackageLoader("lexrel_dist", ".")
_TEMPLATES = jinja2.Environment(
    loader=_LOADER,
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
_TEMPLATES.filters["thousands"] = "{:,}".format
_TEMPLATES.filters["setting"] = lambda v: " | ".join(v) if isinstance(v, list) else v
_TEMPLATES.filters["decimals"] = lambda value, n=2: "n/a" if value is None else f"{value:.{n}f}"


def render(template: str, **values: Any) -> bytes:
    """Fill in a template, named by its path in the package, and return the page in UTF-8."""
    return _TEMPLATES.get_template(template).render(values).encode()


def load_script(*files: str) -> dict[str, str]:
    """Return the files as one script with its hash, so that a page can allow it alone to run."""
    script = "\n".join(_LOADER.get_source(_TEMPLATES, file)[0] for file in files)
    checksum = hashlib.sha256(script.encode()).digest()
    return {"script": script, "script_hash": base64.b64encode(checksum).decode()}


def identify_report(*content: Any) -> str:
    """Return the name under which a browser keeps the work done on a report with this content."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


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
