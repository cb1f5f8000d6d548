import io
import re

import pandas as pd
from matplotlib.image import imread

from ppi.reports.figures import Plot, saying
from ppi.reports.page import REMARK, render_page

SCRIPT = "<script>alert(1)</script>"


def test_users_text_stays_text_in_every_kind_of_block():
    table = pd.DataFrame({f"a_{SCRIPT}": [SCRIPT], REMARK: [SCRIPT]})
    picture = saying(f'">{SCRIPT}')
    blocks = [f"{SCRIPT}`{SCRIPT}`", table, {SCRIPT: SCRIPT}, picture]
    page = render_page(SCRIPT, {SCRIPT: blocks}, {"input": {"reading": SCRIPT}}).decode()
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 13
    assert 'src="data:image/png;base64,iVBOR' in page


def test_numbers_are_rounded_and_missing_ones_blank():
    table = pd.DataFrame({"id": ["007", None], "n": [12345, 2], "p": [0.123456, float("nan")]})
    page = render_page("t", {"s": [table]}, {}).decode()
    assert (
        '<td><div>007</div></td><td class="number">12,345</td><td class="number">0.12</td>' in page
    )
    assert '<td><div></div></td><td class="number">2</td><td class="number"></td>' in page


def test_dollar_signs_are_no_formula_and_logarithmic_ticks_are_plain_numbers():
    broken = r"$\nonsense{$"
    figure = Plot("")
    axes = figure.subplots()
    axes.barh([f"{broken} {number}" for number in range(12)], range(1, 13), label=broken)
    axes.set(title=broken, xlabel=broken, xscale="log")
    axes.legend()
    assert figure.as_bytes("svg").startswith(b"<?xml")
    assert {"1", "10"} <= {label.get_text() for label in axes.get_xticklabels()}


def test_a_wide_picture_keeps_a_width_that_grows_with_the_zoom():
    pictures = [Plot("", inches, 1) for inches in (14, 4)]
    for picture in pictures:
        picture.add_subplot(xticks=[], yticks=[])
    page = render_page("t", {"s": pictures}, {}).decode()
    wide, plain = re.findall(r'<img .*? style="(.*?)"', page)
    assert page.count("scroll it sideways.</figcaption>") == 1
    assert (wide, plain) == ("width: 99.4rem; min-width: 71.0rem", "width: 29.4rem")


def test_the_image_grows_so_that_no_label_or_key_is_cut():
    axes = (figure := Plot("", 1, 1)).add_subplot(xlabel="W" * 40, ylabel="W" * 20)
    figure.with_legend(axes.plot([0, 1], label="W" * 60))
    pixels = imread(io.BytesIO(figure.as_bytes()))
    assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 1 > pixels.min()
