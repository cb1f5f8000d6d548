import html
import re


def words(result):
    """The text of a result's report."""
    text = re.sub(r"<[^>]*>", " ", result.files["report"].decode().replace("<wbr>", ""))
    return " ".join(html.unescape(text).split())
