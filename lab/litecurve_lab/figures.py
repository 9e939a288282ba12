"""Turns a Matplotlib figure into the same bytes each time, with a footnote if it needs one."""

import io

import matplotlib
from matplotlib.figure import Figure
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from litecurve.palette import INK

_DPI = 110
_NO_STAMP: dict[str, dict[str, None]] = {"png": {"Software": None}, "svg": {"Creator": None, "Date": None}}
_FOOTNOTE, _FOOTNOTE_PIXELS = "Footnote", 33


def render(figure: Figure, form: str, footnote: str | None = None) -> bytes:
    """`form` is png or svg."""
    if footnote:
        figure.supxlabel(footnote, x=0.01, ha="left", size="small", style="italic", color=INK)
    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "litecurve", "svg.fonttype": "none"}):
        figure.savefig(buffer, format=form, dpi=_DPI, metadata=_NO_STAMP[form])
    return buffer.getvalue()


def with_footnote(png: bytes, footnote: str | None) -> bytes:
    """For a picture that cannot be drawn again. The footnote is a strip below it, which None takes off."""
    picture: Image.Image = Image.open(io.BytesIO(png))
    if picture.info.get(_FOOTNOTE) == footnote:
        return png
    if _FOOTNOTE in picture.info:
        picture = ImageOps.crop(picture, (0, 0, 0, _FOOTNOTE_PIXELS))
    texts = PngInfo()
    if footnote:
        strip = Figure((picture.width / _DPI, _FOOTNOTE_PIXELS / _DPI), layout="constrained")
        top, picture = picture.height, ImageOps.expand(picture, (0, 0, 0, _FOOTNOTE_PIXELS), "white")
        picture.paste(Image.open(io.BytesIO(render(strip, "png", footnote))), (0, top))
        texts.add_text(_FOOTNOTE, footnote)
    buffer = io.BytesIO()
    picture.save(buffer, "png", pnginfo=texts)
    return buffer.getvalue()
