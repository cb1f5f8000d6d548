"""The tables about genes, samples and gene sets."""

from ppi.core.results.layout import Columns, Layout

_GENE: Columns = {"gene": (str, "The gene or probe.")}
_SYMBOL: Columns = {"symbol": (str, "Its symbol, from the id map.")}
_SAMPLE: Columns = {"sample": (str, "The sample.")}
_TEST: Columns = {
    "p_value": (float, "The chance of so strong a result if there were no effect."),
    "q_value": (
        float,
        "The p value, corrected for the number of tests. Up to 0.05, 5% may be false.",
    ),
}
_SET: Columns = {
    "term": (str, "The gene set."),
    "name": (str, "Its name."),
    "namespace": (str, "The branch of the ontology, or the file, that it comes from."),
}

LAYOUTS = (
    Layout(
        ("check_samples",),
        key=("sample", "finding"),
        columns={
            **_SAMPLE,
            "finding": (str, "Swapped, outlying, shallow or duplicated; empty if it is sound."),
            "detail": (str, "What shows it."),
            "label": (str, "Its class."),
            "measured": (int, "Its genes with a value other than 0."),
            "reads": (int, "Of counts: its total."),
            "nearest": (str, "The sample that is most like it."),
            "distance": (float, "The root mean square of its differences from that one, in log2."),
        },
        short=("sample", "finding", "label", "reads", "nearest", "distance", "measured"),
        headline="Found: {0[found]}.".format,
    ),
    Layout(
        ("normalize",), key=("gene",), columns={**_GENE, "*": (float, "A column for each sample.")}
    ),
    Layout(
        ("select_genes",),
        key=("gene", "rank", "score"),
        columns={
            "contrast": (str, "The contrast that was tested, if there are several."),
            **_GENE,
            **_SYMBOL,
            "rank": (int, "Its place, the best first."),
            "score": (float, "What the method ranks by."),
            **_TEST,
            "t": (float, "The difference over its standard error."),
            "f": (float, "For over two classes: the variance between them, over that within them."),
            "spread": (
                float,
                "For over two classes: the highest class's mean less the lowest's. Of an "
                "interaction, the range of what it adds to the fit.",
            ),
            "df": (float, "The degrees of freedom."),
            "difference": (
                float,
                "The mean in one class minus that in the other. In log2, 1 is twofold. With trend, "
                "the slope.",
            ),
            "higher_in": (str, "The class in which the gene is highest."),
            "r": (float, "The correlation with the outcome."),
            "pair": (int, "The number of the pair of genes in which it was chosen."),
            "class": (str, "The tissue in which it stands out."),
            "direction": (str, "Whether it is up or down there."),
        },
        short=(
            *("contrast", "symbol", "gene", "difference", "higher_in", "class", "q_value"),
            *("p_value", "score"),
        ),
        parts="contrast",
    ),
    Layout(
        key=("gene", "absent_from"),
        columns={
            **_GENE,
            **_SYMBOL,
            "contrast": (str, "The contrast that it cannot be tested in, if there are several."),
            "measured_in": (str, "The classes that have values of it."),
            "absent_from": (str, "Those that have none."),
            "samples": (int, "The samples that have a value."),
            "mean": (float, "Their mean."),
        },
    ),
    Layout(
        ("classify", "apply_classifier"),
        key=("sample", "predicted"),
        columns={
            **_SAMPLE,
            "predicted": (str, "The class that it is called."),
            "label": (str, "Its true class."),
            "probability_*": (float, "The probability of each class."),
        },
    ),
    Layout(
        ("reduce",),
        key=("sample", "PC1"),
        columns={**_SAMPLE, "PC*": (float, "The sample's place on each component.")},
        headline="Components: {0[components]:,}.".format,
    ),
    Layout(
        ("cluster",),
        key=("cluster", "order"),
        columns={
            **_GENE,
            **_SYMBOL,
            **_SAMPLE,
            "cluster": (int, "The number of its cluster."),
            "order": (int, "Its place in the heat map."),
            "term": (str, "From the guided method: the term that is the cluster."),
            "name": _SET["name"],
            "spread": (float, "How loosely that term's genes are expressed together."),
        },
        parts="cluster",
        headline=lambda s: f"Clusters: {(s.get('genes') or s['samples'])['clusters']:,}.",
    ),
    *(
        Layout(
            ("distances",) * (kind == "gene"),
            key=(f"{kind}_a", f"{kind}_b"),
            columns={
                "*_[ab]": (str, "With top: two close genes or samples. Else the table is square."),
                "distance": (float, "Their distance."),
                "correlation": (float, "From clarity: the rank correlation in the best window."),
                "shift": (int, "How far the second series is shifted."),
                "start": (int, "Where the window starts."),
                "window": (int, "Its length."),
                "p_value": _TEST["p_value"],
                "q_value": _TEST["q_value"],
            },
            short=("*_[ab]", "distance", "q_value", "correlation", "shift", "start", "window"),
            edge=(f"{kind}_a", f"{kind}_b"),
        )
        for kind in ("gene", "sample")
    ),
    Layout(
        ("enrich", "enrich_clusters", "enrich_selection", "enrich_partners", "enrich_domains"),
        key=("term", "p_value"),
        columns={
            **_SET,
            "overlap": (int, "The genes that are in both the list and the set."),
            "query_size": (int, "The genes in the list."),
            "set_size": (int, "The set's genes among those that could have been listed."),
            "universe_size": (int, "The genes in the universe. Others are not counted."),
            **_TEST,
            "fold_enrichment": (float, "The overlap, divided by what chance would give."),
            "expected": (float, "The overlap that proteins of like degree would give."),
            "odds_ratio*": (float, "The conditional odds ratio, and the ends of its interval."),
            "direction": (str, "Whether the set goes up or down."),
            "t": (float, "From CAMERA: the set's shift, in standard errors. Above 0 is up."),
            "correlation": (float, "The mean correlation between the set's genes."),
            "es": (float, "From GSEA: the enrichment score."),
            "nes": (float, "That score, normalised for size. Above 0, the set's genes score high."),
            "leading_edge_size": (int, "The set's genes up to the peak of the running sum."),
            "mean_score": (float, "From the z test: the set's mean score."),
            "z": (float, "How many standard errors that lies above the mean of all genes."),
            "adjusted_z": (
                float,
                "The set's z, allowing for correlation. Above 0, it scores high.",
            ),
            "genes": (str, "The genes behind the result."),
            "folded": (str, "The redundant terms that this one stands for."),
            "list": (str, "The list that was tested, if there are several."),
        },
        # Both term and name, since GMT files give them in either order.
        short=(
            *("list", "term", "name", "q_value", "direction", "nes", "adjusted_z", "overlap"),
            *("set_size", "fold_enrichment"),
        ),
        uncut=("term", "name"),
        best_by="p_value",
        headline="{0[sets][significant]:,} of {0[sets][tested]:,} tests have q ≤ 0.05.".format,
    ),
    Layout(
        ("add_gene_sets",),
        key=("term", "size"),
        columns={**_SET, "size": (int, "Its number of genes.")},
    ),
)
