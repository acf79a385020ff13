"""The connection that ADBC, pandas and polars share."""

import os
import sys
from pathlib import Path

from adbc_driver_flightsql import dbapi
from adbc_driver_manager.dbapi import Connection


def connect(url: str, password: str, certificate: Path | None = None) -> Connection:
    options = {
        "username": "root",
        "password": password,
        # A frame travels as one message, and the driver's own limit is 16 MiB.
        "adbc.flight.sql.client_option.with_max_msg_size": str(2**31 - 1),
    }
    if certificate:
        options["adbc.flight.sql.client_option.tls_root_certs"] = certificate.read_text()
    return dbapi.connect(url, db_kwargs=options, autocommit=True)


def connect_as_told() -> Connection:
    """Every example takes [URL [CERTIFICATE]], and the password from SHEAF_PASSWORD."""
    url = sys.argv[1] if len(sys.argv) > 1 else "grpc://127.0.0.1:9408"
    certificate = Path(sys.argv[2]) if len(sys.argv) > 2 else None
    return connect(url, os.environ["SHEAF_PASSWORD"], certificate)
