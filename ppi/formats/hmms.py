"""Reading profile HMMs, such as Pfam-A.hmm, for scanning sequences."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ppi.core.errors import InputError, StateError
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.formats.tables.unpacking import unpacked

if TYPE_CHECKING:
    from pyhmmer.plan7 import HMM, OptimizedProfileBlock


def read_hmms(file: File, *, runtime: Runtime | None = None) -> "OptimizedProfileBlock":
    """The protein HMMs of a file, packed or not, or of a folder's .hmm files."""
    try:
        from pyhmmer.easel import Alphabet
        from pyhmmer.plan7 import Background, OptimizedProfileBlock
    except ImportError as error:
        raise StateError(
            "Scanning a new sequence needs pyhmmer. Install ppi with its `sequences` extra."
        ) from error

    runtime, alphabet = runtime or Runtime(), Alphabet.amino()
    profiles, background = OptimizedProfileBlock(alphabet), Background(alphabet)
    for part in _files_of(file):
        for hmm in _hmms_in(part):
            runtime.step("Reading HMMs", len(profiles))
            if hmm.alphabet != alphabet:
                raise InputError(f"{hmm.name} is a model of DNA or RNA, not of protein.", part.name)
            if not hmm.cutoffs.gathering_available():
                raise InputError(f"{hmm.name} has no gathering cut-offs (a GA line).", part.name)
            profiles.append(hmm.to_profile(background).to_optimized())
    if not profiles:
        raise InputError("It holds no HMM.", file.name)
    return profiles


def _files_of(file: File) -> list[File]:
    if not (isinstance(file.content, Path) and file.content.is_dir()):
        return [file]
    paths = [*file.content.glob("[!.]*.hmm"), *file.content.glob("[!.]*.hmm.gz")]
    return [File(str(path), path) for path in sorted(paths)]


def _hmms_in(file: File) -> Iterator["HMM"]:
    from pyhmmer.plan7 import HMMFile

    with unpacked(file) as (_, stream):
        try:
            with HMMFile(stream) as hmms:
                yield from hmms
        except InputError:
            raise
        except (ValueError, EOFError, RuntimeError) as error:
            raise InputError(f"It is not a whole HMMER3 file ({error}).", file.name) from error
