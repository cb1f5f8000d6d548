import pytest


@pytest.fixture
def drawn(monkeypatch):
    """The figures that go into reports, in place of their pixels."""
    figures = []
    monkeypatch.setattr(
        "ppi.reports.page.figure_bytes", lambda figure, _: figures.append(figure) or b""
    )
    return figures
