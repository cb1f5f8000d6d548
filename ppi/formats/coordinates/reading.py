"""From a structure's files to its chains, their contacts and a predictor's scores."""

import io
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import msgspec
import numpy as np

from ppi.core.account import Account
from ppi.core.errors import InputError, StateError
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats
from ppi.domains.queries.structures.complexes import CONTACT_DISTANCE, Complex, ipsae
from ppi.formats.coordinates.jobs import NO_SCORES, Job, find_jobs
from ppi.formats.coordinates.members import members_of
from ppi.formats.source import File
from ppi.formats.unpacking import failing_as_damaged

try:
    import gemmi
except ImportError:
    raise StateError("Reading structures needs gemmi. Install ppi's extra `structures`.") from None

# A virus's shell repeats a few contacts many times, so its chains are taken as they were deposited.
_MOST_ASSEMBLED_ATOMS = 500_000
# Beyond this, a jump in the numbers marks a fused protein and no unseen residues.
_LONGEST_GAP = 300
_FEW_RISES = 0.1


class _UnusableError(Exception):
    """Its message is the reason under which the structure is counted."""


class _Scores(msgspec.Struct):
    """The keys that are needed of any predictor's JSON files."""

    pae: list[list[float]] | None = None
    iptm: float | None = None
    chain_pair_iptm: list[list[float | None]] | None = None
    pair_chains_iptm: dict[int, dict[int, float]] | None = None


def read_complexes(files: Sequence[File], account: Account, runtime: Runtime) -> Iterator[Complex]:
    """One at a time, so that a thousand jobs take no more memory than one."""
    jobs = find_jobs((member for file in files for member in members_of(file)), account)
    for done, job in enumerate(jobs):
        runtime.step("Reading structures", done, len(jobs))
        try:
            with failing_as_damaged(job.name):
                found = _complex_of(job)
        except _UnusableError as reason:
            account.leave_out(str(reason), 1, [job.model.path])
        except InputError:
            account.leave_out("damaged", 1, [job.model.path])
        else:
            account.taken += 1
            yield found


def _complex_of(job: Job) -> Complex:
    structure = _structure_of(job)
    model = structure[0]
    numbered = {chain.name: found for chain in model if (found := _numbered(structure, chain))}
    scores = _scores_of(job, model, list(numbered)) if job.predictor else {}
    source = f"{job.predictor} {job.name}".strip()
    places = {chain: own for chain, (_, own) in numbered.items()}
    chains = {chain: sequence for chain, (sequence, _) in numbered.items()}
    numbers = {chain: np.zeros(len(chains[chain]), int) for chain in chains}
    for chain, own in places.items():
        numbers[chain][list(own.values())] = [number for number, _ in own]
    return Complex(source, chains, numbers, _contacts(model, places), scores)


def _structure_of(job: Job) -> Any:
    """Of a solved structure the first biological assembly, without the crystal's contacts."""
    content = job.model.read()
    if b"_atom_site." not in content:
        # Old entries have their id where newer ones have the element and its charge.
        structure = gemmi.read_pdb_string(content, max_line_length=72)
    else:
        block = gemmi.cif.read_string(content)[0]
        if not job.predictor and "_ma_qa_metric." in block.get_mmcif_category_names():
            raise _UnusableError(NO_SCORES)
        structure = gemmi.make_structure_from_block(block)
    if not len(structure) or not structure[0].count_atom_sites():
        raise ValueError("no atoms")
    structure.merge_chain_parts()
    structure.setup_entities()
    structure.remove_alternative_conformations()
    structure.remove_hydrogens()
    if not job.predictor:
        if _looks_predicted(structure):
            raise _UnusableError(NO_SCORES)
        structure.assign_label_seq_id()
        for assembly in structure.assemblies[:1]:
            copies = max(len(generator.operators) for generator in assembly.generators)
            if copies * structure[0].count_atom_sites() <= _MOST_ASSEMBLED_ATOMS:
                structure.transform_to_assembly(assembly.name, gemmi.HowToNameCopiedChain.AddNumber)
    return structure


def _looks_predicted(structure: Any) -> bool:
    """It names no experiment, and its B factors are pLDDT, which ends at 100. That is one number
    for a residue, or falls along its side chain, where a true B factor tends to rise."""
    if "_exptl.method" in structure.info or structure.cell.is_crystal():
        return False
    factors, rises = set(), []
    for residue in (residue for chain in structure[0] for residue in chain.get_polymer()):
        factors.update(own := [atom.b_iso for atom in residue])
        rises.append(fmean(own) > fmean(own[:3]) + 0.01)  # N, Cα and C come first.
    return len(factors) > 1 and max(factors) <= 100 and fmean(rises) < _FEW_RISES


def _numbered(structure: Any, chain: Any) -> tuple[str, dict[Any, int]] | None:
    """A protein chain's sequence, and the place in it of each residue that is seen."""
    polymer = chain.get_polymer()
    if polymer.check_polymer_type() != gemmi.PolymerType.PeptideL:
        return None
    letters, places, before = "", {}, None
    for residue in polymer:
        number = residue.label_seq or residue.seqid.num
        if before is not None and number - before <= _LONGEST_GAP:
            letters += "X" * (number - before - 1)
        places[residue.seqid.num, residue.seqid.icode], before = len(letters), number
        known = gemmi.find_tabulated_residue(residue.name)
        letters += known.one_letter_code.upper().strip() or "X"
    return letters, places


def _contacts(model: Any, places: dict[str, dict[Any, int]]) -> dict[tuple[str, str], Any]:
    search = gemmi.ContactSearch(CONTACT_DISTANCE)
    search.ignore = gemmi.ContactSearch.Ignore.SameChain
    # An empty cell keeps the crystal's neighbours out.
    grid = gemmi.NeighborSearch(model, gemmi.UnitCell(), CONTACT_DISTANCE).populate()
    order, found = list(places), defaultdict(set)
    for contact in search.find_contacts(grid):
        ends = []
        for end in (contact.partner1, contact.partner2):
            chain, id = end.chain.name, end.residue.seqid
            if (place := places.get(chain, {}).get((id.num, id.icode))) is not None:
                ends.append((order.index(chain), place))
        if len(ends) == 2:
            (first, here), (second, there) = sorted(ends)
            found[order[first], order[second]].add((here, there))
    return {pair: np.array(sorted(rows)) for pair, rows in found.items()}


def _scores_of(job: Job, model: Any, proteins: list[str]) -> dict[tuple[str, str], Any]:
    files = {file: file.read() for file in {job.errors, job.summary} if file}
    parsed = {
        file: msgspec.json.decode(content.replace(b"NaN", b"null"), type=_Scores)
        for file, content in files.items()
        if file.path.suffix == ".json"
    }
    summary, errors = parsed[job.summary] if job.summary else _Scores(), None
    if job.errors in parsed:
        errors = np.array(parsed[job.errors].pae or (), dtype=float)
    elif job.errors:
        errors = np.load(io.BytesIO(files[job.errors]))["pae"]
    tokens = {} if errors is None else _tokens(model, errors)
    by_pair: Any = summary.chain_pair_iptm or summary.pair_chains_iptm
    numbers, scores = {chain.name: number for number, chain in enumerate(model)}, {}
    for a, b in itertools.combinations(proteins, 2):
        # The whole model's ipTM says nothing of one pair among several chains.
        iptm = summary.iptm if len(model) == 2 else by_pair and by_pair[numbers[a]][numbers[b]]
        aligned = np.nan
        if errors is not None:
            aligned = ipsae(errors[tokens[a]][:, tokens[b]], errors[tokens[b]][:, tokens[a]])
        elif iptm is None:
            raise _UnusableError(NO_SCORES)
        scores[a, b] = aligned, np.nan if iptm is None else iptm
    return scores


def _tokens(model: Any, errors: Floats) -> dict[str, list[int]]:
    """Each chain's rows in the matrix of errors. A standard residue has one, and a ligand one for
    each atom. A modified residue has either, depending on the predictor."""
    for modified_by_atom in (True, False):
        tokens, count = defaultdict(list), 0
        for chain in model:
            for residue in chain:
                is_polymer = residue.entity_type == gemmi.EntityType.Polymer
                is_standard = gemmi.find_tabulated_residue(residue.name).is_standard()
                by_atom = not is_polymer or (modified_by_atom and not is_standard)
                if is_polymer:
                    tokens[chain.name].append(count + by_atom)  # the second atom is Cα
                count += len(residue) if by_atom else 1
        if errors.shape == (count, count):
            return tokens
    raise ValueError("The errors are not those of this model.")
