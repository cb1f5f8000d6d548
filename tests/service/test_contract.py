"""The protos and the request types say the same thing."""

import dataclasses

import pytest
from google.protobuf.descriptor import FieldDescriptor

from ppi.core.options import describe
from ppi.operations.framework.request import TABLE_CHOICES
from ppi.operations.table import JOB_OPERATIONS, OPERATIONS
from ppi.operations.workspace.base import Workspace
from ppi.service.contract import RPCS

SERVED = [operation for operation in OPERATIONS.values() if not operation.request.local_only]
every_operation = pytest.mark.parametrize("operation", SERVED, ids=lambda row: row.name)
KINDS = {
    bool: {FieldDescriptor.CPPTYPE_BOOL},
    int: {FieldDescriptor.CPPTYPE_INT32, FieldDescriptor.CPPTYPE_INT64},
    float: {FieldDescriptor.CPPTYPE_DOUBLE},
    str: {FieldDescriptor.CPPTYPE_STRING, FieldDescriptor.CPPTYPE_ENUM},
}


def assert_same_fields(options, message):
    fields = message.fields_by_name
    declared = {field.name.removesuffix("_") for field in dataclasses.fields(options)}
    declared.discard(TABLE_CHOICES)  # which each Input carries
    assert declared == {name.removeprefix("more_") for name in fields} - {"typed"}, message.name
    for info in describe(options):
        field = fields[info.name]
        assert field.cpp_type in KINDS[info.kind], field.full_name
        takes_more = f"more_{field.name}" in message.fields_by_name
        assert (field.is_repeated or takes_more) == info.repeated, field.full_name
        # Without presence a zero cannot be told from the default.
        zero_is_impossible = info.limits.get("at_least", 0) > 0 or field.enum_type
        if not (field.has_presence or info.repeated or zero_is_impossible):
            assert info.default in (False, ""), field.full_name


@every_operation
def test_a_message_has_the_fields_of_its_request(operation):
    message = RPCS[operation.stem].method.input_type
    assert_same_fields(operation.request, message)
    for info in describe(operation.request, "group"):
        if info.name != TABLE_CHOICES:
            assert_same_fields(info.subject, message.fields_by_name[info.name].message_type)
    for role, expected in {"source": "Input", "method_options": "Struct"}.items():
        for info in describe(operation.request, role):
            held = message.fields_by_name[info.public_name].message_type
            parts = [held.fields_by_name[part].message_type for part in info.parts]
            assert {kind.name for kind in parts or [held]} == {expected}
            assert not parts or tuple(field.name for field in held.fields) == info.parts


@every_operation
def test_no_name_means_two_things_in_one_request(operation):
    groups = {info.name for info in describe(operation.request, "group")}
    names = [f.name for f in dataclasses.fields(operation.request) if f.name not in groups]
    names += [o.name for i in describe(operation.request, "group") for o in describe(i.subject)]
    assert len(names) == len(set(names))


def test_all_long_work_can_be_a_job():
    long = {row.name for row in SERVED if RPCS[row.stem].method.server_streaming}
    spec = RPCS["SubmitJobs"].method.input_type.fields_by_name["jobs"].message_type
    assert long == set(spec.fields_by_name) == JOB_OPERATIONS


def test_every_operation_is_a_method_of_a_workspace():
    assert set(OPERATIONS) <= set(dir(Workspace))
