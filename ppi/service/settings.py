"""A server's settings."""

from typing import Literal

from ppi.core.addresses import DEFAULT_ADDRESS, Address
from ppi.core.errors import InputError
from ppi.core.options import option
from ppi.operations.workspace.limits import Limits


class Settings(Limits):
    address: str = option(DEFAULT_ADDRESS, "Where gRPC listens. Port 0 picks a free one.")
    web_address: str | None = option(
        None,
        "Where the page listens. Default: port 8050 on loopback, or a free one if it is taken.",
    )
    web: bool = option(True, "Serve the lookup page.")
    allowed_hosts: tuple[str, ...] = option((), "Further host names by which the page is reached.")
    certificate: str | None = option(None, "The TLS certificate chain, a PEM file.")
    key: str | None = option(None, "The certificate's private key, a PEM file.")
    scheduler: str | None = option(None, "Run jobs on this Dask scheduler's cluster.")
    workers: int | None = option(
        None,
        "Jobs that run at once. Default: the cores, up to 4, or the cluster's threads.",
        at_least=1,
    )
    log_level: Literal["debug", "info", "warning", "error"] = option(
        "info", "The least that is logged. debug adds a line for every call."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.certificate) != bool(self.key):
            raise InputError("TLS needs both a certificate and a key.")
        for address in filter(None, (self.address, self.web_address)):
            if not Address.parse(address).is_loopback and not self.certificate:
                raise InputError(
                    f"{address} is beyond loopback, where the token and the data need TLS. "
                    "Give --certificate and --key."
                )
        if self.scheduler:
            scheme, _, place = self.scheduler.rpartition("://")
            if scheme != "tls" and not (scheme in ("", "tcp") and Address.parse(place).is_loopback):
                raise InputError(
                    "A scheduler runs whatever it is sent, so one beyond loopback must be tls://."
                )
