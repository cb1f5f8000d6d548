"""An option that a request shares with a method reaches both, by every way in."""

import dataclasses
import json

import pytest

import ppi
from ppi.cli.building import build_command
from ppi.core.options import describe
from ppi.operations.table import OPERATIONS
from ppi.service.contract import RPCS
from ppi.service.messages import message_of
from ppi.service.requests import read_request, request_values
from tests.examples import NETWORK, ROOT


def shared_options(request):
    groups = [info.subject for info in describe(request, "group")]
    return {info.name: info for options in (request, *groups) for info in describe(options)}


def own_options(request):
    for holder in describe(request, "method_options"):
        for method in holder.subject:
            yield from ((holder, method, own) for own in describe(method.options))


CLASHES = [
    pytest.param(operation, holder, method, own, id=f"{operation.name}-{method.name}-{own.name}")
    for operation in OPERATIONS.values()
    for holder, method, own in own_options(operation.request)
    if own.name in shared_options(operation.request)
]
every_clash = pytest.mark.parametrize(("operation", "holder", "method", "own"), CLASHES)


def another_value(info):
    if info.choices:
        return next(choice for choice in info.choices if choice != info.default)
    return not info.default if info.kind is bool else (info.default or 0) + 1


def needed(operation):
    infos = describe(operation.request, "text", "source", "stored")
    return {info.name: "x" for info in infos if info.required or info.name == "domains"}


def as_sent(operation, request):
    values = request_values(request, lambda *_: {"text": "x"})
    return read_request(operation, message_of(RPCS[operation.stem].request, values))


def as_queued(operation, request):
    options = json.loads(json.dumps(request.flat_options()))
    return operation.request.from_flat(**options, **request.inputs())


@every_clash
def test_a_shared_value_reaches_the_method(operation, holder, method, own):
    value = another_value(own)
    keywords = needed(operation) | {holder.chosen_by: method.name, own.name: value}
    request = operation.request.from_flat(**keywords)
    for built in (request, as_sent(operation, request), as_queued(operation, request)):
        assert getattr(built, holder.name)[own.name] == value
        assert built.flat_options()[own.name] == value


@every_clash
def test_a_methods_own_value_wins(operation, holder, method, own):
    keywords = {holder.chosen_by: method.name, holder.name: {own.name: own.default}}
    keywords[own.name] = another_value(own)
    request = operation.request.from_flat(**needed(operation), **keywords)
    for built in (request, as_sent(operation, request), as_queued(operation, request)):
        assert getattr(built, holder.name)[own.name] == own.default
        assert built.flat_options()[own.name] == another_value(own)


@every_clash
def test_one_name_has_one_type_and_one_default(operation, holder, method, own):
    shared = shared_options(operation.request)[own.name]
    assert (own.annotation, own.default) == (shared.annotation, shared.default)


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=lambda row: row.name)
def test_nothing_else_takes_the_name_of_a_methods_option(operation):
    request = operation.request
    own = {own.name for _, _, own in own_options(request)}
    fields = {field.name for field in dataclasses.fields(request)}
    taken = {"out", "summary", "server", "ca_file", "no_wait", "request_id", "runtime"}
    taken |= {"operation", "each", *request.extra_tables}
    assert not own & (taken | fields) - shared_options(request).keys()
    flags = [parameter.name for parameter in build_command(request, "any").params]
    assert len(flags) == len(set(flags))


def test_a_batch_keeps_a_shared_option_that_only_some_methods_also_have():
    network = {"interactions": NETWORK[0], "domains": NETWORK[1]}
    alone = ppi.batch("evaluate", {"seed": [1, 2]}, method="em", **network)
    assert [request.evaluation.seed for request in alone] == [1, 2]
    both = ppi.batch("evaluate", {"method": ["em", "svm"]}, seed=3, **network)
    assert [(r.evaluation.seed, r.options) for r in both] == [(3, {}), (3, {"seed": 3})]


def test_a_selection_is_corrected_as_asked():
    study = (ROOT / "data/expression.tsv", ROOT / "data/labels.tsv")
    genes = ppi.select_genes(*study, method="t", genes=10**6).table
    sets = genes[["gene"]].assign(set=genes.index % 5).astype(str)
    result = ppi.enrich_selection(*study, sets=sets, method="t", correction="bonferroni")
    expected = genes["gene"][genes["p_value"] * len(genes) <= 0.05]
    assert 0 < len(expected) < (genes["q_value"] <= 0.05).sum()
    assert set(result.tables["selected"]["gene"]) == set(expected)
