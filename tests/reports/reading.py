import html
import re


def words(result):
    """The text of a result's report."""
    text = re.sub(r"<[^>]*>", " ", result.files["report"].decode().replace("<wbr>", ""))
    return " ".join(html.unescape(text).split())


def opening(result):
    """Its first paragraph or list of facts, which must stand under "What was found"."""
    page = result.files["report"].decode()
    heading, first = re.search(r"<h2>(.*?)</h2>\s*(.*)", page).groups()
    assert heading == "What was found"
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", first)).split())
