"""Which files belong to one structure, by the names that the predictors give them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ppi.core.account import Account
from ppi.formats.coordinates.members import Member


@dataclass(frozen=True)
class Predictor:
    """Patterns of file names. The scores' may use the groups of the best model's."""

    name: str
    best_model: str
    errors: str
    summary: str
    # Any file of a job, finished or not, with the job's name as the group `job`.
    any_file: str


PREDICTORS = (
    Predictor(
        "AlphaFold Server",
        r"fold_(?P<job>.+)_model_0\.cif",
        r"fold_\g<job>_full_data_0.json",
        r"fold_\g<job>_summary_confidences_0.json",
        r"fold_(?P<job>.+)_(job_request|(model|full_data|summary_confidences)_\d+)\.(cif|json)",
    ),
    Predictor(
        "ColabFold",
        r"(?P<job>.+)_unrelaxed_(?P<model>rank_0*1_.+)\.pdb",
        r"\g<job>_scores_\g<model>.json",
        r"\g<job>_scores_\g<model>.json",
        r"(?P<job>.+)_((un)?relaxed|scores)_(rank_|alphafold2).+\.(pdb|json)",
    ),
    Predictor(
        "Boltz",
        r"(?P<job>.+)_model_0\.(cif|pdb)",
        r"pae_\g<job>_model_0.npz",
        r"confidence_\g<job>_model_0.json",
        r"(confidence_|pae_|pde_|plddt_)?(?P<job>.+)_model_\d+\.(cif|pdb|json|npz)",
    ),
    Predictor(
        "AlphaFold 3",
        r"(?P<job>.+)_model\.cif",
        r"\g<job>_confidences.json",
        r"\g<job>_summary_confidences.json",
        r"(?P<job>.+?)_(model\.cif|(summary_)?confidences\.json|data\.json)",
    ),
)
_COORDINATES = re.compile(r"(?P<job>.+)\.(pdb\d*|ent|cif|mmcif)", re.IGNORECASE)
# AlphaFold 3's other samples, and the templates that a predictor was given.
_SIDE_FOLDER = re.compile(r"seed-\d+_sample-\d+|templates(_\d+)?|.+_env")
# AlphaFold 2's and Chai's models, whose scores are not read, must not pass for solved structures.
_OTHER_PREDICTION = re.compile(r"(ranked_\d+|(un)?relaxed_model_.+|pred\.model_idx_\d+)\.(pdb|cif)")
NO_SCORES = "a prediction without its scores"


@dataclass(frozen=True)
class Job:
    """A solved structure is a job without a predictor."""

    name: str
    model: Member
    predictor: str = ""
    errors: Member | None = None
    summary: Member | None = None


def find_jobs(members: Iterable[Member], account: Account) -> list[Job]:
    """Of each prediction the best model. What cannot be used is counted in the account."""
    by_path = {member.path: member for member in members}
    jobs: list[Job] = []
    unfinished: dict[object, object] = {}
    finished = set()
    for path, member in by_path.items():
        if any(map(_SIDE_FOLDER.fullmatch, path.parent.parts[1:])):
            continue
        predictor = next((p for p in PREDICTORS if re.fullmatch(p.any_file, path.name)), None)
        if predictor:
            name = re.sub(predictor.any_file, r"\g<job>", path.name)
            unfinished[path.parent, name] = name
            if best := re.fullmatch(predictor.best_model, path.name):
                wanted = (best.expand(each) for each in (predictor.errors, predictor.summary))
                errors, summary = (by_path.get(path.with_name(file)) for file in wanted)
                if errors or summary:
                    finished.add((path.parent, name))
                    jobs.append(Job(name, member, predictor.name, errors, summary))
        elif _OTHER_PREDICTION.fullmatch(path.name):
            account.leave_out(NO_SCORES, 1, [path])
        elif (named := _COORDINATES.fullmatch(path.name)) or len(path.parts) == 1:
            jobs.append(Job(named["job"] if named else path.name, member))
        elif path.suffix == ".zip":
            account.leave_out("damaged", 1, [path])
    names = [name for key, name in unfinished.items() if key not in finished]
    account.leave_out(
        "an unfinished job, which lacks its best model or its scores", len(names), names
    )
    return jobs
