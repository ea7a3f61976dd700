"""Starts Streamlit on the app, with the settings that keep it private."""

from collections.abc import Sequence

from mbcore.paths import site
from mbcore.ui.shell.patches.streamlit import forbid_address_lookups, run_command


def serve(
    address: str, hosts: Sequence[str], shown: str | None, port: int | None, headless: bool
) -> None:
    """Listen on `address`, answer only under `hosts`, and print `shown` as the network address."""
    forbid_address_lookups(shown)
    flags = [f"--server.address={address}", "--browser.gatherUsageStats=false"]
    flags += [f"--server.allowedHosts={host}" for host in hosts]
    # A proxy may put its own address in Host, which leaves the public name in Origin alone.
    flags += [f"--server.corsAllowedOrigins=https://{host}" for host in hosts]
    if port is not None:
        flags.append(f"--server.port={port}")
    if headless:
        flags.append("--server.headless=true")
    run_command(["run", str(site() / "app.py"), *flags], "mbcore app")
