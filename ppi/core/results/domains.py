"""The tables about domains and proteins."""

from ppi.core.results.layout import Columns, Layout, Summary

_PROTEIN_PAIR: Columns = {
    "protein_[ab]": (str, "The two proteins."),
    "name_[ab]": (str, "Their names."),
    "known": (bool, "Whether the model's network lists the interaction."),
}
_PAIR_NAMES = {"protein_a": "name_a", "protein_b": "name_b"}
_DOMAIN_NAMES = {"domain_a": "domain_name_a", "domain_b": "domain_name_b"}
_PREDICTION: Columns = {
    "probability": (float, "The chance that a screen would list the pair. Empty if not known."),
    "strength": (float, "From a numerical method: the strength, given that they interact."),
    "above_threshold": (bool, "From a method with a threshold: the side on which the pair falls."),
}
_REASON: Columns = {"reason": (str, "Why a row has no answer, or what stood in for a name.")}
_INTERFACE: Columns = {
    "direct": (float, "The chance that the two proteins touch."),
    "domain_[ab]": (str, "The likeliest interface: a domain of each protein."),
    "domain_name_[ab]": (str, "The two domains' names."),
    "confidence": (float, "The chance that this is the interface, if the proteins touch."),
    "basis": (str, "What speaks most for that domain pair."),
    "start_[ab]": (int, "The domain's first residue, counted from 1."),
    "end_[ab]": (int, "The domain's last residue."),
    "in_structure": (bool, "Whether the two families touch in some proteins' structure."),
    "tie": (bool, "Whether another domain pair has at least two thirds of that confidence."),
    "runner_up_[ab]": (str, "The next best domain pair."),
    "runner_up_confidence": (float, "Its confidence."),
    "interface": (str, "The interface in a sentence."),
    "source": (str, "Where these two proteins were solved, predicted or cross-linked."),
    "motif": (str, "The class of the likeliest short motif."),
    "motif_side": (str, "Whether the motif lies in protein a or b."),
    "motif_start": (int, "The motif's first residue."),
    "motif_end": (int, "The motif's last residue."),
    "motif_confidence": (float, "The chance that the motif is the interface, if they touch."),
    "screens": (str, "The screens that list the pair, if the model has several."),
}
_GIVEN_PAIR: Columns = {
    "id_[ab]": (str, "For given pairs: the proteins that the names meant."),
    **_REASON,
}
_PULLDOWN: Columns = {
    "bait": (str, "For a pull-down: the bait, as the table has it. It is side a of the interface."),
    "prey": (str, "The prey, which is side b."),
    "call": (str, "Bridged if another prey is likelier to carry it, or else direct or bait."),
    "bridge": (str, "The prey through which a bridged one most likely hangs on."),
    "bridge_direct": (float, "The chance that it touches its bridge."),
    "bridge_interface": (str, "The interface of the bridge and the prey, in a sentence."),
    "*_name": (str, "The name of the bait, the prey or the bridge."),
    "*_id": (str, "The protein that the bait or the prey meant."),
}
_SHORT_INTERFACE = ("domain_a", "domain_b", "confidence")
_DOMAIN_PAIR_FIGURES: Columns = {
    "probability": (float, "The chance that the domains interact; by default, that they touch."),
    "score": (float, "What the method ranks by."),
    "interacting": (int, "The interacting protein pairs that hold the domain pair."),
    "pairs": (int, "All the protein pairs in use that hold it."),
    "group": (int, "The same number for domain pairs that the network cannot tell apart."),
    "score_low": (float, "The lower end of the score's 95% interval."),
    "score_high": (float, "The upper end of that interval."),
    "from_*": (float, "What this kind of evidence adds to the probability."),
    "evidence": (float, "All the evidence, counted in typical independent interactions."),
    "q_value": (float, "The false discovery rate of interacting more often than degrees explain."),
    "expected": (float, "The interactions that would hold it by chance."),
    "effect": (float, "From blend: what the pair adds to a strength."),
    "in_structure": _INTERFACE["in_structure"],
}
_SHORT_DOMAIN_PAIR = ("probability", "score", "interacting", "pairs", "q_value", "in_structure")
_EXAMPLES: Columns = {"examples": (str, "Three interactions that hold the domain pair.")}
_SUPPORT: Columns = {
    "share": (float, "The part of the probability that is put down to it."),
    "support": (int, "The observed interactions that hold the domain pair."),
}
_PROTEIN: Columns = {
    "protein": (str, "The protein."),
    "name": (str, "Its name."),
    "description": (str, "What it is."),
}


def _queries(summary: Summary) -> dict[str, tuple[str, str]]:
    return {q["query"]: (q.get("protein") or q["query"], q.get("name")) for q in summary["queries"]}


def _about_query(summary: Summary) -> str:
    [query] = summary["queries"]
    if not query.get("protein"):
        return f"The likeliest partners of a protein with {', '.join(query['domains'])}."
    known = f"Known partners: {query['known_partners']:,}."
    what = query.get("description", "").partition(" (")[0]
    return ", ".join(filter(None, [query.get("name"), query["protein"], what])) + f". {known}"


LAYOUTS = (
    Layout(
        ("infer", "update", "list_domain_pairs"),
        key=("domain_a", "domain_b", "group"),
        columns={
            "domain_[ab]": (str, "The two domains."),
            **_DOMAIN_PAIR_FIGURES,
            "name_[ab]": (str, "The domains' names."),
        },
        short=("domain_a", "domain_b", *_SHORT_DOMAIN_PAIR),
        names={"domain_a": "name_a", "domain_b": "name_b"},
        headline=(
            "Domain pairs by the method {0[method]}, from {0[interactions]:,} interactions among "
            "{0[proteins]:,} proteins."
        ).format,
        edge=("domain_a", "domain_b"),
    ),
    Layout(
        ("predict", "screen"),
        key=("protein_a", "protein_b", "probability"),
        columns={**_PROTEIN_PAIR, **_PREDICTION, **_REASON},
        short=("protein_a", "protein_b", "probability", "above_threshold", "known", "reason"),
        names=_PAIR_NAMES,
        edge=("protein_a", "protein_b"),
    ),
    Layout(
        ("interfaces",),
        key=("protein_a", "protein_b", "direct", "interface"),
        columns={**_PROTEIN_PAIR, **_INTERFACE, **_GIVEN_PAIR},
        short=("protein_a", "protein_b", "direct", *_SHORT_INTERFACE, "basis", "source", "reason"),
        names=_PAIR_NAMES | _DOMAIN_NAMES,
        edge=("protein_a", "protein_b"),
    ),
    Layout(
        ("complex",),
        key=("protein_a", "protein_b", "direct", "interface", "wired"),
        columns={
            **_PROTEIN_PAIR,
            **_INTERFACE,
            **_GIVEN_PAIR,
            **_PULLDOWN,
            "direct": (float, "The chance that the two touch, given that they come down together."),
            "wired": (bool, "Whether the likeliest way to connect all the subunits has this pair."),
            "complex": (str, "For a table of complexes: the one that holds the pair."),
        },
        short=(
            *("complex", "protein_a", "protein_b", "direct", "wired", *_SHORT_INTERFACE),
            *("source", "reason"),
        ),
        names=_PAIR_NAMES | _DOMAIN_NAMES,
        explained=("direct", "wired", "confidence"),
        edge=("protein_a", "protein_b"),
    ),
    Layout(
        key=("bait", "prey", "direct", "bridge", "call", "interface"),
        columns={
            **_INTERFACE,
            **_PULLDOWN,
            "direct": (float, "The chance that it touches the bait."),
        },
        short=(
            *("bait", "prey", "call", "direct", "bridge", "bridge_direct"),
            *(*_SHORT_INTERFACE, "source", "reason"),
        ),
        names={"prey": "prey_name", "bridge": "bridge_name"} | _DOMAIN_NAMES,
        parts="bait",
        explained=("call", "direct", "bridge_direct", "confidence"),
        edge=("bait", "prey"),
    ),
    Layout(
        ("structures",),
        key=("protein_a", "protein_b", "touch"),
        columns={
            "protein_[ab]": (str, "The two proteins. A chain that is none keeps its own name."),
            "touch": (int, "1 if five or more pairs of their residues are within 5 Å, or else 0."),
            "source": (str, "The structure's file, or the predictor and its job."),
            "residues_[ab]": (str, "The residues in contact, in the protein's own numbering."),
            "ipsae": (float, "A predicted interface's ipSAE, from 0 to 1. Higher is surer."),
            "iptm": (float, "The predictor's ipTM for the two chains."),
            "domain_[ab]": (
                str,
                "The domain with most of those residues. Empty if a linker or a tail has more.",
            ),
            "expected_direct": (float, "The model's chance that the two touch."),
            "expected_domain_[ab]": (str, "The interface that the model named."),
            "expected_confidence": (float, "The model's confidence in that interface."),
            "borne_out": (bool, "Whether the domains that the model named do meet."),
            "name_[ab]": _PROTEIN_PAIR["name_[ab]"],
            "domain_name_[ab]": _INTERFACE["domain_name_[ab]"],
            "chain_[ab]": (str, "The chains' names in the structure."),
        },
        short=(
            *("protein_a", "protein_b", "touch", "ipsae", "iptm", "domain_a", "domain_b"),
            *("borne_out", "source"),
        ),
        names=_PAIR_NAMES | _DOMAIN_NAMES,
        explained=("ipsae", "borne_out"),
        edge=("protein_a", "protein_b"),
    ),
    Layout(
        ("link_genes",),
        key=("gene_a", "gene_b", "protein_a", "protein_b", "probability"),
        columns={
            "gene_[ab]": (str, "The two genes, as the matrix names them."),
            **_PROTEIN_PAIR,
            **_PREDICTION,
            **_INTERFACE,
            "correlation": (float, "Pearson's correlation of the two genes."),
            "correlation_within_classes": (float, "The same without the classes' difference."),
        },
        short=("gene_a", "gene_b", "known", "probability", "direct", "correlation*"),
        edge=("gene_a", "gene_b"),
    ),
    Layout(
        ("lookup",),
        key=("protein", "known", "explanation"),
        columns={
            **_PROTEIN,
            "known": _PROTEIN_PAIR["known"],
            **_PREDICTION,
            "explanation": (str, "The causes of that probability, the main one first."),
            **_INTERFACE,
            **_SUPPORT,
            **_EXAMPLES,
            "lost": (float, "For a variant's sequence: the chance that it loses the partner."),
            "query": (str, "For a FASTA file: the sequence's title."),
        },
        short=(
            *("query", "protein", "direct", "known", "lost", *_SHORT_INTERFACE),
            *("source", "probability", "description"),
        ),
        names={"protein": "name"} | _DOMAIN_NAMES,
        parts="query",
        headline=_about_query,
        edge=("query", "protein"),
        queries=_queries,
    ),
    Layout(
        ("explain_pair",),
        key=("cause", "share"),
        columns={
            "cause": (str, "A domain pair, or another cause of the probability."),
            **_SUPPORT,
            "name_[ab]": (str, "The domains' names."),
            "score": (float, "The domain pair's score in the model."),
            **{name: _INTERFACE[name] for name in ("domain_[ab]", "confidence", "basis", "tie")},
            **{name: column for name, column in _INTERFACE.items() if name.startswith("motif")},
        },
        short=("cause", *_SHORT_INTERFACE, "basis", "share", "support"),
        names={"domain_a": "name_a", "domain_b": "name_b"},
    ),
    Layout(
        ("lookup_domain",),
        key=("domain", "score", "group"),
        columns={
            "domain": (str, "The partner domain."),
            "name": _PROTEIN["name"],
            "description": _PROTEIN["description"],
            **_DOMAIN_PAIR_FIGURES,
            **_EXAMPLES,
        },
        short=("domain", "probability", "score", "interacting", "in_structure", "examples"),
        names={"domain": "name"},
        headline=lambda s: f"{s['name'] or s['domain']} is in {s['proteins']:,} of the proteins.",
        edge=("query", "domain"),
        queries=lambda summary: {"": (summary["domain"], summary["name"])},
    ),
    Layout(
        ("search_proteins",),
        key=("protein", "aliases"),
        columns={
            **_PROTEIN,
            "aliases": (str, "Its other names."),
            "domains": (str, "Its domains."),
            "known_partners": (int, "How many partners the network lists."),
        },
        short=("name", "protein", "known_partners", "description", "domains"),
        headline="Matches: {0[proteins]:,} among proteins, {0[domains]:,} among domains.".format,
    ),
    Layout(
        ("variants",),
        key=("variant", "partner", "lost"),
        columns={
            "variant": (str, "The variant."),
            "protein": (str, "The protein of which it is a variant."),
            "name": _PROTEIN["name"],
            "partner": (str, "A known partner of that protein."),
            "partner_name": (str, "The partner's name."),
            "lost": (float, "The chance that it no longer binds. Empty for a point mutation."),
            "change": (str, "What differs, in the protein's own numbering."),
            "at_interface": (str, "Where the change lies: in a solved interface, a likely domain…"),
            "missing": (float, "The share of the protein's residues that are missing or changed."),
            "at_stake": (float, "The chance that it binds through an interface that is destroyed."),
            "interface_at_stake": (str, "The domain pair or motif that adds most to that chance."),
            "affected": (float, "The share of domain_a that is missing or changed."),
            **_INTERFACE,
        },
        short=(
            "variant",
            "partner",
            "lost",
            "at_interface",
            "direct",
            "interface_at_stake",
            "change",
        ),
        names={"partner": "partner_name"},
        parts="variant",
        edge=("variant", "partner"),
    ),
    Layout(
        ("evaluate",),
        key=("method", "baseline"),
        columns={
            "method": (str, "The method or the baseline."),
            "baseline": (bool, "Whether it is a baseline."),
            "average_precision": (float, "Average precision on held-out interactions."),
            "roc_auc": (float, "How often an interaction ranks above another pair. Chance: 0.5."),
            "screen_precision_*": (float, "The held-out share among so many best of all pairs."),
            "calibrated_bins": (int, "Of ten groups of pairs, those predicted to within 25%."),
            "expected_over_observed": (
                float,
                "Predicted interactions over true ones. 1 is right.",
            ),
            "rmse": (float, "The root mean square error of held-out strengths."),
            "mae": (float, "Their mean absolute error."),
            "reference_average_precision": (float, "Average precision on domain pairs that touch."),
            "reference_self_average_precision": (float, "The same for a domain with itself."),
            "precision_at_*": (
                float,
                "The share in the reference among so many best domain pairs.",
            ),
            "named_pair_accuracy": (float, "How often the interface that it names is a contact."),
            "direct_average_precision": (float, "Average precision on protein pairs that touch."),
            "direct_top_five": (float, "The direct partners found among each protein's best five."),
            "*_low": (float, "The lower end of a figure's 95% interval."),
            "*_high": (float, "The upper end of that interval."),
        },
        short=(
            *("method", "baseline", "average_precision", "roc_auc", "rmse", "mae"),
            *("reference_average_precision", "named_pair_accuracy", "direct_average_precision"),
            "screen_precision_*",
        ),
        uncut=("method",),
    ),
    Layout(
        ("simulate",),
        key=("protein_a", "protein_b"),
        columns={**_PROTEIN_PAIR, "strength": (float, "The interaction's strength.")},
        names=_PAIR_NAMES,
        edge=("protein_a", "protein_b"),
    ),
    # Further tables, and users' own.
    Layout(key=("domain_a", "domain_b"), edge=("domain_a", "domain_b")),
)
