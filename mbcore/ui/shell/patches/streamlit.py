"""What the app changes in Streamlit, and reads from it, beyond its public interface."""

from collections.abc import Sequence

from streamlit import net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mbcore.ui.shell.patches import internal, patch


def forbid_address_lookups(shown: str | None) -> None:
    """Stop Streamlit from asking outside servers for this machine's addresses.

    It would do so to print them, and to judge foreign origins. It prints `shown` instead.
    """
    patch(net_util, "get_external_ip", lambda: None)
    patch(net_util, "get_internal_ip", lambda: shown)


def run_command(words: Sequence[str], name: str) -> None:
    """Run the `streamlit` command in this process, where the patches hold."""
    from streamlit.web import cli

    internal(cli, "main")(list(words), prog_name=name)


def came_by_history() -> bool:
    """Say whether Back or Forward started this run."""
    return internal(get_script_run_ctx(), "is_history_navigation")
