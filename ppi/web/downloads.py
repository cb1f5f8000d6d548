"""Tables and AlphaFold's jobs as files to save."""

import io
import re
import zipfile

import pandas as pd
from starlette.responses import Response

from ppi.formats.alphafold import COLABFOLD_FILE
from ppi.formats.writing import write_stream
from ppi.operations.framework.result import Result
from ppi.web.request import ViewRequest


def as_table(request: ViewRequest, table: pd.DataFrame, title: str) -> Response:
    write_stream(table.reset_index(drop=True), content := io.BytesIO(), request.ending)
    return _as_file(request, content, title)


def as_jobs(request: ViewRequest, result: Result, title: str) -> Response:
    """At an address that ends in .zip the jobs, with any notes. Without it, what they hold."""
    content, notes = io.BytesIO(result.files["alphafold"]), result.summary["notes"]
    with zipfile.ZipFile(content, "a") as archive:
        if not request.ending:
            jobs = re.findall(">(.*)", archive.read(COLABFOLD_FILE).decode())
            return request.show("alphafold.html", jobs=jobs, notes=notes)
        if notes:
            archive.writestr("READ_THIS_FIRST.txt", "\n".join([*notes, ""]))
    return _as_file(request, content, f"alphafold_{title}")


def _as_file(request: ViewRequest, content: io.BytesIO, title: str) -> Response:
    name = re.sub(r"[^A-Za-z0-9]+", "_", title)[:60]
    headers = {"Content-Disposition": f'attachment; filename="{name}.{request.ending}"'}
    return Response(content.getvalue(), headers=headers, media_type="application/octet-stream")
