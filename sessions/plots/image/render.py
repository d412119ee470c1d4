"""Renders any plot as an image for a paper. Importing this imports matplotlib, which is slow."""

from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text

from gpengine import InputError
from sessions.plots.image.marks import HEIGHT, WIDTH, draw_chart, draw_forest, draw_heat_map
from sessions.plots.image.studies import draw_box_plot, draw_panels, draw_rank_diagram
from sessions.plots.model import BoxPlot, Chart, Forest, HeatMap, Panels, Plot, RankDiagram

FONT = "DejaVu Sans"
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # A name such as $x$ is text.
    "text.usetex": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "savefig.dpi": 200,
}

DRAWERS: dict[type, Callable[[Any, Figure], None]] = {
    Chart: draw_chart,
    Forest: draw_forest,
    HeatMap: draw_heat_map,
    BoxPlot: draw_box_plot,
    RankDiagram: draw_rank_diagram,
    Panels: draw_panels,
}


def as_image(plot: Plot, format: str) -> bytes:
    """Return the bytes of an image file. The format is pdf, svg or png."""
    with rc_context(STYLE):
        figure = Figure((WIDTH, HEIGHT), layout="constrained")
        DRAWERS[type(plot)](plot, figure)
        texts = figure.findobj(Text)
        fonts = list(_fonts_for({letter for text in texts for letter in text.get_text()}))
        for text in texts:
            text.set_fontfamily(fonts)
        image = BytesIO()
        figure.savefig(image, format=format)
    return image.getvalue()


def _fonts_for(letters: set[str]) -> Iterator[str]:
    """The usual font, then others for the letters that it lacks."""
    letters = letters - {"\n"}
    fonts = sorted(
        font_manager.fontManager.ttflist,
        key=lambda font: (font.name != FONT, "Sans" not in font.name, font.name),
    )
    for font in fonts:
        if "Last Resort" in font.name:
            continue
        face = font_manager.get_font(font.fname)
        if found := {letter for letter in letters if face.get_char_index(ord(letter))}:
            yield font.name
        letters -= found
        if not letters:
            return
    missing = "".join(sorted(letters))
    raise InputError(f'no installed font has "{missing}"; install one, or rename the experiment')
