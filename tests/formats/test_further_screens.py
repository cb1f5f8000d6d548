"""The reading options hold for every screen, not only for the first."""

import pandas as pd
import pytest

import ppi
from ppi.core.errors import InputError

DOMAINS = pd.DataFrame({"protein": list("ABCDEF"), "domain": list("abcdef")})
PLAIN = "protein_a,protein_b\nA,B\nA,C\n"


@pytest.fixture
def infer(tmp_path):
    def run(*screens, **options):
        paths = [tmp_path / f"screen{number}.csv" for number in range(len(screens))]
        for path, text in zip(paths, screens, strict=True):
            path.write_text(text)
        further = [(path, DOMAINS) for path in paths[1:]]
        return ppi.infer(paths[0], DOMAINS, with_=further, method="association", **options)

    return run


def found(model):
    return sorted(model.domain_pairs["domain_a"] + model.domain_pairs["domain_b"])


@pytest.mark.parametrize(
    ("column", "kept", "dropped", "options"),
    [
        ("score", "0.9", "0.1", {"min_score": 0.5}),
        ("pBind", "0.9", "0.1", {"min_score": 0.5, "score_column": "pBind"}),
        ("observed", "3", "1", {"min_count": 2}),
        ("taxid", "559292", "9606", {"organism": "yeast"}),
        ("method", "two hybrid", "pull down", {"experiments": ["two hybrid"]}),
    ],
)
def test_a_filter_holds_for_each_screen_that_has_its_column(infer, column, kept, dropped, options):
    first, second = (
        f"protein_a,protein_b,{column}\n{a},{b},{kept}\n{a},{c},{dropped}\n"
        for a, b, c in ("ABC", "DEF")
    )
    assert found(infer(first, second, **options)) == ["ab", "de"]
    for screens, role in [
        ((PLAIN, second), "interactions"),
        ((second, PLAIN), "with.1.interactions"),
    ]:
        model = infer(*screens, **options)
        assert found(model) == ["ab", "ac", "de"]
        assert "read without that option" in model.summary["read"][role]["notes"][-1]
    with pytest.raises(InputError, match="No screen has the column"):
        infer(PLAIN, "protein_a,protein_b\nD,E\n", **options)


def test_mitab_without_any_score_is_not_emptied_by_another_screens_minimum(infer):
    kinds = ["psi-mi:MI:0018", *"--", "taxid:4932", "taxid:4932", "psi-mi:MI:0915", *"---"]
    mitab = "\t".join(["uniprotkb:A", "uniprotkb:B", *"----", *kinds]) + "\n"
    scored = "protein_a,protein_b,score\nD,E,0.9\nD,F,0.1\n"
    assert found(infer(mitab, scored, min_score=0.5)) == ["ab", "de"]


def test_screens_of_two_organisms_each_keep_their_own_pairs(infer):
    header = "protein_a,protein_b,taxid_a,taxid_b\n"
    yeast, human = "A,B,4932,4932\nA,C,4932,9606\n", "D,E,9606,9606\nD,F,9606,10090\n"
    assert found(infer(header + yeast, header + human, organism="yeast, human")) == ["ab", "de"]


@pytest.mark.parametrize(
    "further", ["fused,tagged,plate\nD,E,x\n", "protein_a,protein_b,score\nD,E,12\n"]
)
def test_the_advice_for_a_further_screen_works_beside_the_firsts_choices(infer, further):
    screens, own = ("one,other,score\nA,B,0.5\n", further), "protein_a=one,protein_b=other"
    with pytest.raises(InputError, match=r"columns='with\.1"):
        infer(PLAIN, further)
    with pytest.raises(InputError, match=r"columns='with\.1") as error:
        infer(*screens, columns=own)
    advice = str(error.value).split("columns='")[1].split("'")[0]
    advice = advice.replace("NAME", "fused", 1).replace("NAME", "tagged")
    model = infer(*screens, columns=f"{own},{advice}")
    assert found(model) == ["ab", "de"]
    assert model.tables["interactions"]["strength"].max() == 0.5
