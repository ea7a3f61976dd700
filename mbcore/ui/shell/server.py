"""Starts Streamlit on the app, with the settings that keep it private."""

from collections.abc import Sequence

from streamlit import net_util
from streamlit.web import cli

from mbcore.paths import site


def serve(
    address: str, hosts: Sequence[str], shown: str | None, port: int | None, headless: bool
) -> None:
    """Listen on `address`, answer only under `hosts`, and print `shown` as the network address."""
    # Streamlit would ask outside servers for this machine's addresses, to print them and to
    # judge foreign origins.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    net_util.get_internal_ip = lambda: shown
    flags = [f"--server.address={address}", "--browser.gatherUsageStats=false"]
    flags += [f"--server.allowedHosts={host}" for host in hosts]
    if port is not None:
        flags.append(f"--server.port={port}")
    if headless:
        flags.append("--server.headless=true")
    cli.main(["run", str(site() / "app.py"), *flags], prog_name="mbcore app")
