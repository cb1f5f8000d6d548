"""What every request is made of: its `fields`, its inputs, a context and a result."""

from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.kinds import Kind, Product
from ppi.operations.framework.paging import PageRequest
from ppi.operations.framework.request import Request, Response, SavingRequest
from ppi.operations.framework.result import Result

__all__ = ["Context", "Kind", "PageRequest", "Product", "Request", "Response", "Result"]
__all__ += ["SavingRequest", "Source"]
