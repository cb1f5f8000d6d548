"""Enrichment of what people really give it: tables of results, rankings, several libraries."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ppi
from ppi.core.errors import InputError

GENES = [f"G{number}" for number in range(200)]
MEMBERS = {"up": GENES[:20], "down": GENES[20:40], "null": GENES[60:120]}
MEMBERS["unmeasured"] = [f"U{number}" for number in range(500)]
SETS = pd.DataFrame(
    [(name, gene) for name, genes in MEMBERS.items() for gene in genes], columns=["set", "gene"]
)
Z = np.r_[np.linspace(5, 6, 20), np.linspace(-6, -5, 20), np.linspace(-1.5, 1.5, 160)]
Z[40:] = np.random.default_rng(0).permutation(Z[40:])
P = 2 * stats.norm.sf(np.abs(Z))
Q = stats.false_discovery_control(P)
# Each tool's columns, and how R or pandas writes them.
TOOLS = {
    "DESeq2": ({"baseMean": 9.5, "log2FoldChange": Z / 3, "stat": Z, "pvalue": P, "padj": Q}, {}),
    "DESeq2 LRT": ({"log2FoldChange": Z / 3, "stat": Z**2, "pvalue": P, "padj": Q}, {}),
    "limma": (
        {"logFC": Z / 3, "AveExpr": 7.5, "t": Z, "P.Value": P, "adj.P.Val": Q, "B": 1.5},
        {"sep": "\t", "index_label": False},
    ),
    "edgeR": ({"logFC": Z / 3, "F": Z**2, "PValue": P, "FDR": Q}, {"sep": ";", "decimal": ","}),
    "Seurat": ({"p_val": P, "avg_log2FC": Z / 3, "pct.1": 0.5, "p_val_adj": Q}, {}),
    "scanpy": ({"scores": Z, "logfoldchanges": Z / 3, "pvals": P, "pvals_adj": Q}, {}),
    "select": (
        {"score": -np.log10(P), "p_value": P, "q_value": Q, "t": Z},
        {"index_label": "gene"},
    ),
    "named": ({"KO_vs_WT_log2FC": Z, "KO_vs_WT_padj": Q}, {"index_label": "Symbol"}),
    "raw p": ({"Fold Change": 2**Z, "t": Z, "p": P}, {"index_label": "gene"}),
}


def written(folder, tool, rows=slice(None)):
    columns, form = TOOLS[tool]
    pd.DataFrame(columns, GENES)[rows].to_csv(folder / "results.csv", **form)
    return folder / "results.csv"


def counts(table):
    return (
        table.filter(["list", "term", "overlap", "query_size", "universe_size"]).to_numpy().tolist()
    )


@pytest.mark.parametrize("tool", TOOLS)
def test_a_table_is_cut_against_its_tested_genes_up_and_down_apart(tmp_path, tool):
    table = ppi.enrich(written(tmp_path, tool), sets=SETS).table
    assert counts(table) == [["up", "up", 20, 20, 200], ["down", "down", 20, 20, 200]]
    assert table["p_value"].tolist() == pytest.approx([stats.hypergeom.pmf(20, 200, 20, 20)] * 2)


@pytest.mark.parametrize(("test", "effect"), [("z", "z"), ("gsea", "nes")])
@pytest.mark.parametrize("tool", TOOLS)
def test_statistics_keep_their_sign(tmp_path, tool, test, effect):
    table = ppi.enrich(written(tmp_path, tool), sets=SETS, test=test).table.set_index("term")
    assert table[effect]["up"] > 1.5 and table[effect]["down"] < -1.5
    assert table["q_value"]["down"] < 0.05 < table["q_value"]["null"]


@pytest.mark.parametrize("above", ["sep=,", "Details,Values,,,,", "Knockout against wild type"])
def test_a_line_above_the_header_does_not_hide_the_p_values(tmp_path, above):
    file = written(tmp_path, "DESeq2")
    file.write_text(f"{above}\n{file.read_text()}")
    assert counts(ppi.enrich(file, sets=SETS).table)[0] == ["up", "up", 20, 20, 200]


def test_a_signed_statistic_comes_before_an_unsigned_score(tmp_path):
    table = ppi.enrich(written(tmp_path, "select"), sets=SETS, test="z").table.set_index("term")
    assert table["mean_score"]["down"] == pytest.approx(-5.5)


def test_genes_without_an_adjusted_p_were_not_tested():
    results = pd.DataFrame(
        {"gene": GENES, "logFC": Z, "pvalue": P, "padj": [*Q[:150], *[None] * 50]}
    )
    found = ppi.enrich(results, sets=SETS, directions="together")
    assert counts(found.table) == [["up", 20, 40, 150], ["down", 20, 40, 150]]
    assert found.summary["cut"] == {"tested": 150, "untested": 50, "passing": 40}


@pytest.mark.parametrize("tool", ["DESeq2", "raw p"])
def test_a_table_that_was_already_cut_is_not_its_own_background(tmp_path, tool):
    hits = written(tmp_path, tool, slice(40))
    found = ppi.enrich(hits, sets=SETS)
    assert counts(found.table)[0] == ["up", "up", 20, 20, 600]
    assert any("only genes with a small p" in note for note in found.summary["notes"])
    assert counts(ppi.enrich(hits, sets=SETS, background=GENES).table)[0][-1] == 200


def test_each_cluster_s_markers_are_cut_and_split():
    markers = pd.DataFrame({"gene": GENES, "avg_log2FC": Z, "p_val_adj": Q})
    both = pd.concat([markers.assign(cluster=0), markers.assign(cluster=1, avg_log2FC=-Z)])
    found = [row[:2] for row in counts(ppi.enrich(both, sets=SETS).table)]
    assert found == [["0 up", "up"], ["0 down", "down"], ["1 up", "down"], ["1 down", "up"]]


def test_a_ranking_is_not_taken_for_a_list_of_hits(tmp_path):
    ranking = pd.DataFrame({"gene": GENES, "t": Z})
    ranking.to_csv(tmp_path / "genes.rnk", sep="\t", index=False, header=False)
    for given in (ranking, tmp_path / "genes.rnk"):
        with pytest.raises(InputError, match="a ranking of all genes"):
            ppi.enrich(given, sets=SETS)
    hits = ranking[np.abs(Z) > 0.5]
    assert ppi.enrich(hits, sets=SETS, background=GENES).table["query_size"][0] == len(hits)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"padj": 0.6}, {}, "No gene has an adjusted p up to 0.05; the smallest is 0.6"),
        ({"padj": Z}, {}, "A p value lies from 0 to 1"),
        ({"a_padj": Q, "b_padj": Q}, {}, "Several columns could be the q_value: a_padj, b_padj"),
        ({"t": Z}, {"test": "camera"}, "needs the expression matrix"),
    ],
)
def test_refusals(columns, options, message):
    with pytest.raises(InputError, match=message):
        ppi.enrich(pd.DataFrame({"gene": GENES, **columns}), sets=SETS, **options)


@pytest.mark.parametrize("test", ["enrichment", "z"])
def test_a_background_does_not_hide_ids_that_match_no_set(run_ppi, tmp_path, test):
    (tmp_path / "sets.gmt").write_text("mhc\t\tHLA-A\tB2M\nblood\t\tALB\tHBB\n")
    (tmp_path / "genes.tsv").write_text("gene\tscore\nHLA.A\t3\nB2M\t2\nTPYO1\t1\n")
    (tmp_path / "all.txt").write_text("HLA.A\nB2M\nTPYO1\nALB\nHBB\n")
    files = ["--sets", tmp_path / "sets.gmt", "--background", tmp_path / "all.txt"]
    done = run_ppi("enrich", tmp_path / "genes.tsv", *files, "--test", test, "--min-size", 1)
    assert "1 of 3 ids are in no gene set (such as TPYO1)" in done.stderr
    assert "HLA.A|B2M" in done.stdout


@pytest.fixture
def two_libraries(tmp_path):
    (tmp_path / "first.gmt").write_text("S1\t\tA\tB\tC\nS2\t\tD\tE\n")
    (tmp_path / "second.gmt").write_text("S1\t\tA\tF\nS3\t\tB\tC\tG\n")
    return [tmp_path / "first.gmt", tmp_path / "second.gmt"]


def test_a_repeated_sets_adds_a_library(two_libraries, client):
    ppi.add_gene_sets(sets=two_libraries, save="both")
    for found in (
        ppi.enrich(["A", "B", "C"], sets=two_libraries),
        ppi.enrich(["A", "B", "C"], library="both"),
        client.enrich(["A", "B", "C"], sets=two_libraries),
    ):
        assert found.table[["namespace", "term", "overlap", "set_size"]].to_numpy().tolist() == [
            ["first", "S1", 3, 3],
            ["second", "S3", 2, 3],
            ["second", "S1", 1, 2],
        ]
        assert found.table["q_value"][0] == pytest.approx(4 / 35)
    assert len(ppi.enrich(["A", "B"], library="both", namespaces="second").table) == 2
    report = ppi.enrich(["A", "B"], sets=two_libraries, report="html").files["report"]
    assert b"first.gmt" in report and b"second.gmt" in report


def test_the_command_takes_sets_twice(two_libraries, run_ppi, tmp_path):
    (tmp_path / "genes.txt").write_text("A\nB\n")
    flags = [part for file in two_libraries for part in ("--sets", file)]
    done = run_ppi("enrich", tmp_path / "genes.txt", *flags)
    assert "\tfirst\t" in done.stdout and "\tsecond\t" in done.stdout
    assert run_ppi("datasets", "add", "both", *flags).exit_code == 0
    assert run_ppi("enrich", tmp_path / "genes.txt", "--library", "both").stdout == done.stdout


def test_libraries_with_two_kinds_of_id_do_not_double_the_universe(two_libraries):
    two_libraries[1].write_text("S9\t\t7157\t4609\t1956\n")
    with pytest.raises(InputError, match="first and second share 0 genes"):
        ppi.enrich(["A"], sets=two_libraries)


def test_the_notes_say_what_up_means_which_column_scores_and_how_many_genes_are_left():
    table = pd.DataFrame({"gene": GENES, "score": Z**2, "t": Z, "q_value": Q})
    table["higher_in"] = np.where(Z > 0, "tumor", "normal")
    listed = ppi.enrich(pd.concat([table, table[:3]]), sets=SETS).summary
    assert "higher in tumor than in normal" in listed["read"]["genes"]["notes"][0]
    assert "Distinct genes that were tested: 20 in 'up', 20 in 'down'." in listed["notes"]
    assert any("co-expressed" in note for note in listed["notes"])
    ranked = ppi.enrich(table, sets=SETS, test="z").summary
    assert "The scores are those of 't'." in ranked["read"]["genes"]["notes"]


def test_rank_1_is_the_top_and_unnamed_ranks_are_asked_about(tmp_path):
    ranks = pd.DataFrame({"Gene": GENES, "Rank": stats.rankdata(-Z).astype(int)})
    for columns in ((), "score=Rank"):
        table = ppi.enrich(ranks, sets=SETS, test="gsea", columns=columns).table.set_index("term")
        assert table["es"][["up", "down"]].tolist() == pytest.approx([1, -1])
    signed = ppi.enrich(ranks.assign(Rank=Z), sets=SETS, test="z").table.set_index("term")
    assert signed["mean_score"]["up"] == pytest.approx(5.5)
    ranks.to_csv(tmp_path / "ranks.rnk", sep="\t", index=False, header=False)
    with pytest.raises(InputError, match="count up like ranks"):
        ppi.enrich(tmp_path / "ranks.rnk", sets=SETS, test="gsea")


def test_infinite_scores_go_to_the_ends():
    scores = np.r_[np.inf, Z[1:20], -np.inf, Z[21:]]
    found = ppi.enrich(pd.DataFrame({"gene": GENES, "score": scores}), sets=SETS, test="gsea")
    table = found.table.set_index("term")
    assert table["es"][["up", "down"]].tolist() == pytest.approx([1, -1])
    assert [table["genes"][term].split("|")[0] for term in ("up", "down")] == ["G0", "G20"]
    assert "Infinite scores (2)" in found.summary["read"]["genes"]["notes"][0]


def test_a_fold_change_on_a_log_scale_is_a_score():
    results = pd.DataFrame({"Symbol": GENES, "Old": 1.5, "Fold change (log2 scale)": Z})
    table = ppi.enrich(results, sets=SETS, test="z").table.set_index("term")
    assert table["mean_score"]["down"] == pytest.approx(-5.5)


@pytest.mark.parametrize("named", [0, 10])
def test_genes_without_a_symbol_go_by_their_ids(named):
    symbols = GENES[:named] + ["-"] * (len(GENES) - named)
    columns = {"test_id": GENES, "gene_id": GENES, "gene": symbols, "test_stat": Z, "q_value": Q}
    found = ppi.enrich(pd.DataFrame(columns), sets=SETS)
    assert counts(found.table)[0] == ["up", "up", 20, 20, 200]
    assert "gene from gene and gene_id" in found.summary["read"]["genes"]["reading"]


def test_either_half_of_an_id_with_its_symbol_matches():
    joined = [f"ENSG{number:011}|{gene}" for number, gene in enumerate(GENES)]
    found = ppi.enrich(pd.DataFrame({"gene": joined, "logFC": Z, "padj": Q}), sets=SETS)
    assert counts(found.table)[0] == ["up", "up", 20, 20, 200]


def test_a_number_that_describes_a_set_is_no_gene(tmp_path):
    (tmp_path / "sets.gmt").write_text("71_growth\t71\t5\t6\t7\n92_death\t92\t8\t9\n")
    table = ppi.enrich(["5", "6"], sets=tmp_path / "sets.gmt").table
    assert table[["name", "set_size", "universe_size"]].to_numpy().tolist() == [["71", 3, 5]]


def test_where_no_id_matches_the_column_that_would_is_named():
    table = pd.DataFrame({"probe": [f"{number}_at" for number in range(20)], "hugo": GENES[:20]})
    with pytest.raises(InputError, match=r"probe.*hugo.*`columns='gene=hugo'`"):
        ppi.enrich(table, sets=SETS)
    assert ppi.enrich(table, sets=SETS, columns="gene=hugo").table["overlap"][0] == 20
