"""Files to tables and back. A reader takes a `Source`, and perhaps options, and gives a `Read`."""

from ppi.formats.options import ReadOptions
from ppi.formats.result import ENDS, Read
from ppi.formats.source import File, Source

__all__ = ["ENDS", "File", "Read", "ReadOptions", "Source"]
