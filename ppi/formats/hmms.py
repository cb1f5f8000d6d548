"""Reading profile HMMs, such as Pfam-A.hmm, for scanning sequences.

HMMER's parser can crash on a damaged file, which must not end a server, so a child process runs it.
"""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ppi.core.errors import InputError, StateError
from ppi.core.runtime import Runtime
from ppi.formats import File
from ppi.formats.unpacking import MIB, unpacked
from ppi_solvers.child import Child, ChildDiedError

if TYPE_CHECKING:
    from pyhmmer.plan7 import HMM, OptimizedProfileBlock

_NOT_HMMS = "It is not a whole HMMER3 file in text form."
_LARGEST_RECORD = 64 * MIB


def read_hmms(file: File, *, runtime: Runtime | None = None) -> "OptimizedProfileBlock":
    """The protein HMMs of a file, packed or not, or of a folder's .hmm files."""
    try:
        from pyhmmer.easel import Alphabet
        from pyhmmer.plan7 import Background, OptimizedProfileBlock
    except ImportError as error:
        raise StateError(
            'Scanning a new sequence needs pyhmmer. Install ppi with its "sequences" extra.'
        ) from error

    alphabet = Alphabet.amino()
    profiles, background = OptimizedProfileBlock(alphabet), Background(alphabet)
    parts = [file]
    if isinstance(file.content, Path) and file.content.is_dir():
        paths = [*file.content.glob("[!.]*.hmm"), *file.content.glob("[!.]*.hmm.gz")]
        parts = [File(str(path), path) for path in sorted(paths)]
    with Child() as child:
        for part in parts:
            for records in _records_in(part, runtime):
                try:
                    hmms = child.call(f"{__name__}:_parse", records, part.name)
                except ChildDiedError:
                    raise InputError(_NOT_HMMS, part.name) from None
                profiles.extend(hmm.to_profile(background).to_optimized() for hmm in hmms)
    if not profiles:
        raise InputError("It holds no HMM.", file.name)
    return profiles


def _records_in(file: File, runtime: Runtime | None) -> Iterator[list[bytes]]:
    """Split here, because HMMER takes some files that are cut short for whole ones."""
    rest = b""
    with unpacked(file, runtime) as (_, stream):
        while len(rest) < _LARGEST_RECORD and (block := stream.read(MIB)):
            *records, rest = (rest + block).split(b"\n//")
            yield records
    if rest.strip():
        raise InputError(_NOT_HMMS, file.name)


def _parse(records: list[bytes], name: str) -> list["HMM"]:
    from pyhmmer.plan7 import HMMFile

    hmms = []
    for record in records:
        lines = record.removeprefix(codecs.BOM_UTF8).strip().splitlines()
        try:
            [hmm] = HMMFile(io.BytesIO(b"\n".join(map(bytes.rstrip, lines)) + b"\n//\n"))
        except (ValueError, EOFError, RuntimeError, MemoryError):
            # HMMER's own message may quote memory that it never wrote.
            raise InputError(_NOT_HMMS, name) from None
        if not hmm.alphabet.is_amino():
            raise InputError(f"{hmm.name} is a model of DNA or RNA, not of protein.", name)
        if not hmm.cutoffs.gathering_available():
            raise InputError(f"{hmm.name} has no gathering cut-offs (a GA line).", name)
        hmms.append(hmm)
    return hmms
