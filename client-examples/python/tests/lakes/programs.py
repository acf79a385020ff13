"""Starts the real servers that catalogs read from, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import boto3
from harness import ROOT, program

HERE = Path(__file__).parent
HOST = "127.0.0.1"
ACCESS_KEY, SECRET_KEY, REGION = "lake-reader", "open-sesame-0123456789", "us-east-1"
# These JVMs live too briefly for the optimizing compiler to pay.
BRIEF_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def toolchain(script: str, *arguments: str | Path) -> str:
    command = ["bash", "-c", f"source bin/toolchain.sh; find_jdk; {script}", "-", *arguments]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@cache
def jars(profile: str) -> list[str]:
    listing = ROOT / "client-examples" / "target" / f"{profile}.classpath"
    goal = ["dependency:build-classpath", f"-Dmdep.outputFile={listing}"]
    toolchain('maven "$@"', "-q", "-f", HERE / "peers.xml", "-P", profile, *goal)
    return listing.read_text().split(":")


def java(profile: str) -> list[str]:
    launcher = toolchain('printf %s "$JAVA_HOME/bin/java"')
    return [launcher, *BRIEF_JVM, "-cp", ":".join(jars(profile))]


@contextmanager
def listening(port: int, folder: Path, *command: str | Path) -> Iterator[subprocess.Popen[bytes]]:
    log = folder / "output.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            while not accepts(port):
                assert process.poll() is None, log.read_text()[-3000:]
                time.sleep(0.1)
            yield process
        finally:
            process.kill()


def accepts(port: int) -> bool:
    with socket.socket() as caller:
        return caller.connect_ex((HOST, port)) == 0


@dataclass
class Listener:
    process: subprocess.Popen[bytes]
    port: int


@dataclass
class Store(Listener):
    """An S3 server with one bucket, `lake`."""

    checks_keys: bool

    @property
    def endpoint(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def properties(self) -> dict[str, str]:
        return {
            "aws.s3.endpoint": self.endpoint,
            "aws.s3.access_key": ACCESS_KEY,
            "aws.s3.secret_key": SECRET_KEY,
        }

    def client(self):
        return boto3.client(
            "s3",
            endpoint_url=self.endpoint,
            region_name=REGION,
            aws_access_key_id=ACCESS_KEY,
            aws_secret_access_key=SECRET_KEY,
        )

    def upload(self, folder: Path, prefix: str) -> None:
        client = self.client()
        for file in filter(Path.is_file, folder.rglob("*")):
            key = f"{prefix}/{file.relative_to(folder)}"
            client.put_object(Bucket="lake", Key=key, Body=file.read_bytes())


@contextmanager
def s3_server(folder: Path) -> Iterator[Store]:
    """SeaweedFS if it is installed, and otherwise moto, which takes any key."""
    port, weed = free_port(), shutil.which("weed")
    command = [sys.executable, "-m", "moto.server", "--host", HOST, "--port", str(port)]
    if weed:
        keys = {"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}
        user = {
            "name": "test",
            "credentials": [keys],
            "actions": ["Admin", "Read", "Write", "List"],
        }
        (folder / "users.json").write_text(json.dumps({"identities": [user]}))
        command = [
            weed,
            "server",
            "-dir=.",
            f"-ip={HOST}",
            f"-ip.bind={HOST}",
            "-master.peers=none",
        ]
        command += ["-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=50"]
        command += ["-s3", "-s3.config=users.json", f"-s3.port={port}", "-s3.port.iceberg=0"]
        command += [f"-{part}.port={free_port()}" for part in ("master", "volume", "filer")]
        command += [f"-{p}.port.grpc={free_port()}" for p in ("master", "volume", "filer", "s3")]
    with listening(port, folder, *command) as process:
        store = Store(process, port, checks_keys=bool(weed))
        store.client().create_bucket(Bucket="lake")
        yield store


@contextmanager
def mariadb_server(folder: Path) -> Iterator[Listener]:
    port = free_port()
    own = ["--no-defaults", f"--datadir={folder / 'data'}", "--innodb-log-file-size=8M"]
    own += ["--user=root"] if os.geteuid() == 0 else []
    install = [program("mariadb-install-db"), *own, "--auth-root-authentication-method=normal"]
    subprocess.run([*install, "--skip-test-db"], check=True, capture_output=True)
    serve = [program("mariadbd"), *own, f"--port={port}", f"--bind-address={HOST}"]
    with listening(port, folder, *serve, "--socket=socket") as process:
        yield Listener(process, port)


@contextmanager
def metastore_server(folder: Path, warehouse: Path) -> Iterator[Listener]:
    port = free_port()
    settings = {
        "metastore.thrift.bind.host": HOST,
        "metastore.warehouse.dir": warehouse.as_uri(),
        "metastore.schema.verification": "false",
        "datanucleus.schema.autoCreateAll": "true",
        "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
        # The usual ones are in Hive's query engine, which is not here.
        "metastore.expression.proxy": "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",  # noqa: E501
        "metastore.task.threads.always": "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
        "metastore.housekeeping.threads.on": "false",
        "metastore.metadata.transformer.class": " ",
    }
    flags = [f"-D{name}={value}" for name, value in settings.items()]
    main = ["org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", str(port)]
    with listening(port, folder, *java("metastore"), *flags, *main) as process:
        yield Listener(process, port)


@contextmanager
def rest_server(folder: Path, warehouse: Path) -> Iterator[Listener]:
    port = free_port()
    command = [*java("rest"), HERE / "RestServer.java", str(port), warehouse.as_uri()]
    with listening(port, folder, *command) as process:
        yield Listener(process, port)
