"""`make api`, or `python -m ppi.codegen` in a checkout."""

from pathlib import Path

from ppi.codegen.page import reference_page
from ppi.codegen.protos import updated_protos
from ppi.codegen.stubs import calls_stub, functions_stub

ROOT = Path(__file__).parents[2]


def outdated_files() -> dict[Path, str]:
    """The files that do not say what the request types say, and what they should hold."""
    wanted = {
        ROOT / "ppi/operations/workspace/calls.pyi": calls_stub(),
        ROOT / "ppi/operations/workspace/functions.pyi": functions_stub(),
        ROOT / "docs/reference.md": reference_page(),
        **updated_protos(ROOT / "proto"),
    }
    return {
        path: text
        for path, text in wanted.items()
        if not path.exists() or path.read_text("utf-8") != text
    }


if __name__ == "__main__":
    for path, text in outdated_files().items():
        path.write_text(text, "utf-8")
        print(f"Wrote {path.relative_to(ROOT)}")
