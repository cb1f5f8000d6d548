"""Network addresses as users type them."""

import ipaddress
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from ppi.core.errors import InputError

DEFAULT_ADDRESS = "127.0.0.1:50051"


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            parts = urlsplit(f"//{text}")
            if parts.hostname and parts.port is not None and not (parts.path or parts.username):
                return cls(parts.hostname, parts.port)
        except ValueError:
            pass
        raise InputError(f"{text!r} is not an address of the form HOST:PORT.")

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def numeric(self) -> "Address":
        """With one meaning for localhost: of its two addresses, a stranger may hold the other."""
        return Address("127.0.0.1", self.port) if self.host == "localhost" else self

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
