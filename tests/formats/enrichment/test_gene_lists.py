import pandas as pd
import pytest

from ppi.core.errors import InputError
from ppi.formats.choices import choosing
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.formats.enrichment.id_maps import read_id_map
from ppi.formats.source import File

GENES = ["TP53", "NA", "007", "1e5", "SET"]


def typed(text):
    return File("genes.txt", text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nNA\n007\n1e5\nSET",
        "\ufeffTP53\r\nNA\r\n\r\n 007 \r\n1e5\r\nSET\r\n",
        "Genes up in the tumour, 2024\n\nTP53\nNA\n007\n1e5\nSET\n",
        "# from the paper\nGene Symbol\nTP53\nNA\n007\n1e5\nSET\n",
        "gene\nTP53\nNA\n007\n1e5\nSET\n",
        "TP53, NA, 007, 1e5, SET",
        "TP53 NA 007 1e5 SET\n",
        "TP53\tNA\t007\t1e5\tSET\n",
        "TP53,\nNA,\n007,\n1e5,\nSET\n",
        'TP53;;\n"NA";;\n007;;\n1e5;;\nSET;;\n',
        "rank,ID,Symbol\n1,a,TP53\n2,b,NA\n3,c,007\n4,d,1e5\n5,e,SET\n",
        '"","baseMean"\n"TP53",1.5\n"NA",2\n"007",3\n"1e5",4\n"SET",5.5\n',
        "logFC\tP\nTP53\t1\t0.1\nNA\t1\t0.1\n007\t1\t0.1\n1e5\t1\t0.1\nSET\t1\t0.1\n",
        "TP53\ttumor protein\nNA\ta b\n007\tc d\n1e5\te f\nSET\tnuclear oncogene\n",
        "TP53\nNA\n007\n1e5\nSET\nTotal\n",
        "TP53\nNA\n007\n1e5\nSET\n\nTotal: 5 genes\nThese are the hits of 3 screens\n",
        "gene,n\nTP53,1\nNA,1\n007,1\n1e5,1\nSET,1\nSum,5\nn is the number of hits\n",
        "1. TP53\n2. NA\n3. 007\n4. 1e5\n5. SET\n",
        "- TP53\n- NA\n- 007\n- 1e5\n- SET\n",
        "TP53 (p53)\nNA\n007 (maybe not)\n1e5\nSET\n",
        "TP53, NA\n007, 1e5\nSET\n",
        "TP53, NA, 007, 1e5 and SET\n",
        "['TP53', 'NA', '007', '1e5', 'SET']",
        'c("TP53", "NA", "007", "1e5", "SET")',
        '"","x"\n"1","TP53"\n"2","NA"\n"3","007"\n"4","1e5"\n"5","SET"\n',
        ",0\n7,TP53\n1,NA\n9,007\n3,1e5\n4,SET\n",
        ",0\n0,TP53\n1,NA\n2,007\n3,1e5\n4,SET\n",
    ],
)
def test_a_list_reads_the_same_however_it_is_saved(text):
    assert read_gene_lists(typed(text)).table.to_dict("list") == {"gene": GENES}


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "csv.gz"])
def test_spreadsheets_and_frames(ending, tmp_path):
    frame, path = pd.DataFrame({"my hits": GENES}), tmp_path / f"genes.{ending}"
    if ending == "xlsx":
        frame.to_excel(path, index=False)
    else:
        frame.to_parquet(path) if ending == "parquet" else frame.to_csv(path, index=False)
    for source in (path, frame):
        assert read_gene_lists(source).table["gene"].tolist() == GENES


@pytest.mark.parametrize(
    "source",
    [
        typed("Up\tDown\nTP53\tMYC\nEGFR\tKRAS\n\tBAX\n"),
        typed("The hits\n\nUp;Down\nTP53;MYC\nEGFR;KRAS\n;BAX\n"),
        pd.DataFrame({"Up": ["TP53", "EGFR", None], "Down": ["MYC", "KRAS", "BAX"]}),
    ],
)
def test_a_list_in_each_column(source):
    lists = read_gene_lists(source).table.groupby("list")["gene"].agg(list).to_dict()
    assert lists == {"Up": ["TP53", "EGFR"], "Down": ["MYC", "KRAS", "BAX"]}


@pytest.mark.parametrize("first", ["−2.5", "1,234.5", "2.5e−3"])
def test_an_oddly_written_first_score_is_no_header(first):
    read = read_gene_lists(typed(f"SET\t{first}\nMYC\t1.5\nEGFR\t-1\n"), scores=True)
    assert read.table["gene"].tolist() == ["SET", "MYC", "EGFR"]


@pytest.mark.parametrize(
    "text",
    [
        "YORF\tNAME\tGWEIGHT\ts\nEWEIGHT\t\t\t1\nA1\ta kinase\t1\t2\nB2\tunknown\t1\t3\n",
        "Description\tAccession\ts\t\n\tCH1\n2\na kinase\tA1\t5\tP\nunknown\tB2\t6\tA\n",
        '!Series_x\t"y"\n' * 70
        + '!series_matrix_table_begin\n"ID_REF"\t"s"\n"A1"\t1\n"B2"\t2\n!series_matrix_table_end\n',
        "Gene Description,Gene Accession Number,1,call\na kinase,A1,5,P\nunknown,B2,6,A\n",
    ],
)
def test_a_matrix_serves_as_a_background(text):
    assert read_gene_lists(typed(text), role="background").table["gene"].tolist() == ["A1", "B2"]


def test_a_frame_of_one_column_is_one_list():
    assert read_gene_lists(pd.DataFrame(["A1", "B2"])).table.to_dict("list") == {
        "gene": ["A1", "B2"]
    }


def test_a_late_word_like_a_header_is_a_gene_and_commas_can_be_in_ids():
    ids = ["A1", "B2", "ID", "ADE5,7", "C3"]
    assert read_gene_lists(typed("\r\n".join(ids))).table["gene"].tolist() == ids


def test_what_is_skipped_is_counted():
    read = read_gene_lists(typed("my best genes\nTP53\n#N/A\nMYC\n"))
    assert {reason: omission.count for reason, omission in read.account.left_out.items()} == {
        "above the first row of data": 1,
        "an id is missing": 1,
    }


@pytest.mark.parametrize(
    "text",
    [
        ",logFC,padj\nTP53,-1.5,0.01\nMYC,2.5,0.2\nNA,NA,NA\n",
        "Results\nlogFC padj\nTP53 -1.5 0.01\nMYC 2.5 0.2\nNA NA NA\n",
        ",,logFC,padj\n,TP53,-1.5,0.01\n,MYC,2.5,0.2\n,NA,NA,NA\n",
        "logFC,padj,\n-1.5,0.01,TP53\n2.5,0.2,MYC\nNA,NA,NA\n",
        "hit\tlogFC\tpadj\n1\tTP53\t-1.5\t0.01\n2\tMYC\t2.5\t0.2\n3\tNA\tNA\tNA\n",
    ],
)
def test_results_whose_genes_have_no_heading(text):
    table = read_gene_lists(typed(text), statistics=True).table
    assert table[["gene", "score", "q_value"]].dropna().to_numpy().tolist() == [
        ["TP53", -1.5, 0.01],
        ["MYC", 2.5, 0.2],
    ]


def test_lists_and_scores():
    text = "Cluster;Gene;log2FoldChange;padj\n1;TP53;-1,5;0,1\n2;MYC;NA;0,2\n2;EGFR;2;0,3\n"
    assert read_gene_lists(typed(text)).table.to_dict("list") == {
        "gene": ["TP53", "MYC", "EGFR"],
        "list": ["1", "2", "2"],
    }
    scored = read_gene_lists(typed(text), scores=True)
    assert (
        scored.table["score"].tolist() == [-1.5, 2]
        and scored.account.left_out["no score"].count == 1
    )
    ranked = read_gene_lists(typed("TP53\tNA\nMYC\t2.5\nEGFR\t-1\n"), scores=True)
    assert ranked.table.to_dict("list") == {"gene": ["MYC", "EGFR"], "score": [2.5, -1]}


@pytest.mark.parametrize(
    ("text", "scores", "message"),
    [
        ("", False, "genes.txt: The file is empty"),
        ("gene\n", False, "no rows"),
        ("# nothing\n", False, "no rows"),
        ("list\tscore\nup\t1.5\nup\t2.5\n", False, "Expected a column called gene"),
        ("TP53\tMYC\nEGFR\tKRAS\nBAX\tBID\n", False, "line 1: Several columns hold ids"),
        ("TP53\thigh\nMYC\t1\n", True, "line 1: Expected a signed score.*'TP53', 'high'"),
        ("my hits\tothers\nTP53\tMYC\nEGFR\tKRAS\n", False, "Several columns hold ids"),
        ("hit\tfold\nTP53\t2\n", False, "found 'hit', 'fold'.*gene=NAME"),
        ("logFC,hit,\n1.5,TP53,1\n2.5,MYC,2\n", False, "gene=NAME"),
        ("TP53\nMYC\n", True, "Expected a signed score"),
        ("gene\ta\tb\nTP53\t1\t2\n", True, "'a', 'b'.*score=NAME"),
        ("gene\tscore\nTP53\thigh\n", True, "line 2: In column score, 'high' is not a number"),
    ],
)
def test_refusals(text, scores, message):
    with pytest.raises(InputError, match=message):
        read_gene_lists(typed(text), scores=scores)


def test_an_id_map_keeps_the_columns_that_may_hold_ids():
    about = "a long description of what this gene is thought to do"
    text = f"#ID = probe\nID,Title,Gene Symbol\n1_at,{about},TP53\n2_at,{about},---\n"
    assert read_id_map(typed(text)).table.to_dict("list") == {
        "ID": ["1_at", "2_at"],
        "Gene Symbol": ["TP53", ""],
    }
    assert read_id_map(typed("1_at\tTP53\n2_at\tMYC\n")).table.shape == (2, 2)
    with pytest.raises(InputError, match="at least two columns"):
        read_id_map(typed("1_at\n2_at\n"))


def test_columns_of_ids_are_asked_about_and_read_as_told():
    text = typed("Liver\tKidney\nALB\tREN\nAPOB\tUMOD\n")
    with pytest.raises(InputError, match=r"list=header.*gene=all"):
        read_gene_lists(text)
    with choosing("list=header"):
        assert read_gene_lists(text).table["list"].tolist() == ["Liver", "Kidney"] * 2
    with choosing("gene=all"):
        assert len(read_gene_lists(text).table) == 6
