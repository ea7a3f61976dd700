"""Starts Streamlit on the app, with the settings that keep it private."""

import gc
from collections.abc import Sequence
from importlib import import_module

from mbcore.paths import site
from mbcore.ui.shell import jobs
from mbcore.ui.shell.patches.streamlit import (
    before_any_page,
    forbid_address_lookups,
    run_command,
    send_without_delay,
)


def serve(
    address: str, hosts: Sequence[str], shown: str | None, port: int | None, headless: bool
) -> None:
    """Listen on `address`, answer only under `hosts`, and print `shown` as the network address."""
    forbid_address_lookups(shown)
    send_without_delay()
    before_any_page(_prepare)
    flags = [f"--server.address={address}", "--browser.gatherUsageStats=false"]
    flags += [f"--server.allowedHosts={host}" for host in hosts]
    # A proxy may put its own address in Host, which leaves the public name in Origin alone.
    flags += [f"--server.corsAllowedOrigins=https://{host}" for host in hosts]
    if port is not None:
        flags.append(f"--server.port={port}")
    if headless:
        flags.append("--server.headless=true")
    run_command(["run", str(site() / "app.py"), *flags], "mbcore app")


def _prepare() -> None:
    """Load the first page's code while the browser loads its own.

    All that exists by then is code, so the garbage collector is told to pass it over for good.
    """
    jobs.share_the_process()
    gc.disable()
    try:
        import_module("mbcore.ui.explore.parts")
        gc.freeze()
    finally:
        gc.enable()
