import pandas as pd

from ppi.reports.figures import figure_bytes, new_figure
from ppi.reports.page import REMARK, Picture, render_page

SCRIPT = "<script>alert(1)</script>"


def test_users_text_stays_text_in_every_kind_of_block():
    table = pd.DataFrame({f"a_{SCRIPT}": [SCRIPT], REMARK: [SCRIPT]})
    picture = Picture(new_figure(1, 1), f'">{SCRIPT}')
    blocks = [f"{SCRIPT}`{SCRIPT}`", table, {SCRIPT: SCRIPT}, picture]
    page = render_page(SCRIPT, {SCRIPT: blocks}, {"input": {"reading": SCRIPT}}).decode()
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 13
    assert 'src="data:image/png;base64,iVBOR' in page


def test_numbers_are_rounded_and_missing_ones_blank():
    table = pd.DataFrame({"id": ["007", None], "n": [12345, 2], "p": [0.123456, float("nan")]})
    page = render_page("t", {"s": [table]}, {}).decode()
    assert (
        '<td class="short">007</td><td class="number">12,345</td><td class="number">0.123</td>'
        in page
    )
    assert '<td class="short"></td><td class="number">2</td><td class="number"></td>' in page


def test_dollar_signs_are_no_formula_and_logarithmic_ticks_are_plain_numbers():
    broken = r"$\nonsense{$"
    figure = new_figure()
    axes = figure.subplots()
    axes.barh([f"{broken} {number}" for number in range(12)], range(1, 13), label=broken)
    axes.set(title=broken, xlabel=broken, xscale="log")
    axes.legend()
    assert figure_bytes(figure, "svg").startswith(b"<?xml")
    assert {"1", "10"} <= {label.get_text() for label in axes.get_xticklabels()}


def test_a_wide_picture_keeps_a_width_that_grows_with_the_zoom():
    pictures = [Picture(new_figure(14, 1), "wide", wide=True), Picture(new_figure(14, 1), "plain")]
    page = render_page("t", {"s": pictures}, {}).decode()
    assert 'alt="wide" style="width: 98.0rem; min-width: 77.0rem">' in page
    assert 'alt="plain" style="width: 98.0rem">' in page
